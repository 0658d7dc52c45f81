//! Run-length encoded patterns: RLE for 2D, and Golly's RLE3 for 3D.

mod body;
mod read;
mod runs;
mod write;

pub use body::Body;
pub use read::{read, read_margin, restore_line_breaks, with_margin};
pub use write::{snippet, write, write_directives, write_open_board};
