//! Vida: a Game of Life explorer that lives on the GPU.
//!
//! The program is the product, so the library exports only its entry point.
//! `docs/architecture.md` is the map of the modules.

mod analysis;
mod app;
mod cli;
mod export;
mod gpu;
mod overlay;
mod pattern;
mod player;
mod rule;
mod scene;
#[cfg(test)]
mod testing;
mod timeline;
mod view;
mod world;

pub use cli::main;
