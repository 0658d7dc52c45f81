//! Captions and read-outs over a frame, for the window and for exports alike.

mod fonts;
mod ink;
mod painter;
mod titles;

pub use fonts::{context, missing_letters};
pub use ink::{colour, gradient};
pub use painter::{Layer, Painter};
pub use titles::Titles;
