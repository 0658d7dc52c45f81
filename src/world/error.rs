//! Why a world cannot be made, changed or stepped.

use glam::UVec3;

use crate::gpu::{Bytes, GpuError};
use crate::pattern::{Edges, FURTHEST, SizeText};
use crate::words::{Count, Message, ToMessage, message};

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum WorldError {
    OverBudget {
        size: UVec3,
        needs: Bytes,
        budget: Bytes,
        largest: Option<UVec3>,
    },
    TooLong {
        size: UVec3,
        most: u32,
        largest: Option<UVec3>,
    },
    WouldCrop {
        size: UVec3,
        needs: UVec3,
    },
    Unsuitable {
        edges: Edges,
        needs: Message,
    },
    NoRoom {
        feature: Message,
        needs: Bytes,
        budget: Bytes,
    },
    /// `budget` is `None` if the limit is the size of the adapter's textures.
    TooManyTiles {
        tiles: u64,
        most: u32,
        budget: Option<Bytes>,
    },
    TooFar,
    Outgrown {
        generation: u64,
        cause: Box<WorldError>,
    },
    /// A jump found that a generation would not fit.
    WouldNotFit {
        generation: u64,
        cause: Box<WorldError>,
    },
    Closed,
    Gpu(#[from] GpuError),
}

impl ToMessage for WorldError {
    fn message(&self) -> Message {
        match self {
            Self::OverBudget { size, needs, budget, largest } => {
                let offer = offer(*largest);
                message!("over-budget", size = SizeText(*size), needs, budget, offer)
            }
            Self::TooLong { size, most, largest } => {
                message!("side-too-long", size = SizeText(*size), most, offer = offer(*largest))
            }
            Self::WouldCrop { size, needs } => {
                message!("would-crop", size = SizeText(*size), needs = SizeText(*needs))
            }
            Self::Unsuitable { edges, needs } => message!("edges-unsuitable", edges, needs),
            Self::NoRoom { feature, needs, budget } => message!("no-room", feature, needs, budget),
            &Self::TooManyTiles { tiles, most, budget } => {
                let [tiles, most] = [tiles, most.into()].map(Count);
                budget.map_or(message!("tiles-over-adapter", tiles, most), |budget| {
                    message!("tiles-over-budget", tiles, most, budget)
                })
            }
            Self::TooFar => message!("too-far", furthest = FURTHEST),
            Self::Outgrown { generation, cause } => {
                message!("outgrown", generation, cause = **cause)
            }
            Self::WouldNotFit { generation, cause } => {
                message!("would-not-fit", generation, cause = **cause)
            }
            Self::Closed => message!("world-closed"),
            Self::Gpu(error) => error.message(),
        }
    }
}

fn offer(largest: Option<UVec3>) -> Message {
    largest
        .map_or(message!("nothing-fits"), |it| message!("largest-that-fits", size = SizeText(it)))
}
