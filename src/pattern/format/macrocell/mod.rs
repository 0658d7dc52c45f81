//! Golly's macrocell format: a quadtree in which equal squares are written once.
//!
//! Each line is a node, numbered from 1, and the last is the root. A leaf draws 8×8 cells. Any other node gives its
//! level and the numbers of its four quarters, with 0 for an empty one. Under a rule with more than two states there are
//! no leaves, and at level 1 the numbers are states. The corner of the root's last quarter is the cell (0, 1).

mod read;
mod write;

pub use read::{is_signature, read};
pub use write::write;
