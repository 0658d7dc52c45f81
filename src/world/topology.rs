//! The uniform that describes a topology to shaders.

use glam::{IVec2, IVec3, IVec4, UVec3, Vec4};

use crate::gpu::shared_struct;
use crate::pattern::{Gluing, Topology};

shared_struct! {
    pub struct TopologyUniform {
        first: IVec3,
        is_joined: u32,
        size: UVec3,
        _padding: u32,
        turns: [IVec4; 4],
        shift: IVec2,
        odd_shift: IVec2,
    }
}

impl TopologyUniform {
    /// The shader's coordinates will be relative to `origin`.
    pub fn of(topology: Topology, origin: IVec3) -> Self {
        let (Gluing { turns, shift, odd_shift }, board) = (topology.gluing(), topology.board());
        Self {
            first: board.min - origin,
            is_joined: topology.edges().is_joined().into(),
            size: board.size,
            _padding: 0,
            turns: turns.map(|turn| Vec4::from(turn.as_mat2().to_cols_array()).as_ivec4()),
            shift,
            odd_shift,
        }
    }
}
