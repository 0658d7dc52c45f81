//! Captions and read-outs over a frame, for the window and for exports alike.

mod painter;
mod titles;

pub use painter::{Layer, Painter};
pub use titles::{Titles, colour};
