//! Captions, marks and read-outs over a frame, for the window and for exports alike.

mod caption;
mod code;
mod ink;
mod marks;
mod painter;
mod pen;
mod rich_text;
mod titles;

pub use ink::{colour, gradient};
pub use marks::MarkShape;
pub use painter::{Layer, Painter};
pub use rich_text::RichText;
pub use titles::{Change, Titles, caveats};
