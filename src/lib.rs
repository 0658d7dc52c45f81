//! Vida: a Game of Life explorer that lives on the GPU.
//!
//! The `vida` program is the product. This library is the little that another program needs to make a
//! world, step it, read it and draw it:
//!
//! ```
//! use vida::{Gpu, View, World};
//!
//! let gpu = Gpu::new()?;
//! let mut world = World::from_pattern(&gpu, "b2o$2o$bo!")?;
//! world.step(1103)?;
//! assert_eq!(world.population()?, 116);
//! let picture = world.render(View::Flat, [320, 180])?;
//! assert_eq!(picture.pixels().len(), 320 * 180);
//! # Ok::<(), vida::Error>(())
//! ```
//!
//! Every call waits for the GPU.

// Some items of the lower layers are used only by the command line, which is not built for wasm.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

mod analysis;
mod api;
mod app;
mod bidi;
#[cfg(not(target_family = "wasm"))]
mod cli;
mod export;
mod fonts;
mod gpu;
mod hashlife;
mod overlay;
#[cfg(target_family = "wasm")]
mod page;
mod pattern;
mod platform;
mod player;
mod rule;
mod scene;
#[cfg(test)]
mod testing;
mod text;
mod timeline;
mod view;
mod words;
mod world;

pub use api::{Cell, Error, Gpu, Picture, View, World};
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use cli::main;
