//! The cells in which two states of a world differ.

use glam::{IVec2, Vec3Swizzles};

use super::cells::Slice;
use super::layout::Band;
use super::{Cells, RowCursor, WorldError};
use crate::gpu::{Binding, Shader, Work, shared_struct, wgsl};

pub(super) static DIFFERENCE: Shader = Shader::new(
    "difference",
    wgsl!("world/cells", "world/unpaged", "world/difference"),
    &[Band::LAYOUT, DifferenceUniforms::LAYOUT],
);

shared_struct! {
    struct DifferenceUniforms {
        first: IVec2,
        end: IVec2,
        state_first: IVec2,
        state_end: IVec2,
    }
}

/// Compares two states of a world. The result's textures are reused from one comparison to the next.
#[derive(Default)]
pub struct Difference {
    result: Option<Cells>,
    /// The unfinished comparison. For pools, it has the slots of each of the result's tiles in the two states.
    progress: Option<(RowCursor, Option<wgpu::Buffer>)>,
}

impl Difference {
    /// Continues comparing two states with the same board, edges and planes, which must not change meanwhile. When it
    /// is done, it returns cells that are alive wherever the states differ.
    pub fn compare(
        &mut self,
        work: &mut Work,
        [one, other]: [&Cells; 2],
    ) -> Result<Option<&Cells>, WorldError> {
        let (mut cursor, source_slots) = match self.progress.take() {
            Some(progress) => progress,
            None if one.pool.is_some() => {
                let result = Cells::pool_covering(&work.gpu, [one, other], self.result.take())?;
                (
                    RowCursor::default(),
                    Some(self.result.insert(result).slots_in(&work.gpu, [one, other])),
                )
            }
            None => {
                let result = self.result.take().filter(|result| result.has_layout_of(one));
                self.result = Some(result.map_or_else(|| one.blank_like(&work.gpu), Ok)?);
                (RowCursor::default(), None)
            }
        };
        let result = self.result.as_ref().expect("it was made when the comparison began");
        let is_done = match &source_slots {
            Some(slots) => result.subtract_pools(work, ([one, other], slots), &mut cursor),
            None => result.subtract(work, [one, other], &mut cursor),
        };
        self.progress = (!is_done).then_some((cursor, source_slots));
        Ok(self.cells())
    }

    /// Discards an unfinished comparison, after its cells have changed.
    pub fn abandon(&mut self) {
        self.progress = None;
    }

    /// Returns the result of the last comparison, or `None` while another is unfinished.
    pub fn cells(&self) -> Option<&Cells> {
        self.result.as_ref().filter(|_| self.progress.is_none())
    }
}

impl Cells {
    /// Continues filling these dense cells with live ones wherever the two differ, and returns whether that is done.
    fn subtract(&self, work: &mut Work, [one, other]: [&Self; 2], cursor: &mut RowCursor) -> bool {
        while let Some(Slice { band, region }) = cursor.take(&one.layout, work, 3) {
            let state = one.state().moved(-one.corner);
            let layers = work.gpu.uniform(&DifferenceUniforms {
                first: region.min.yz(),
                end: region.end().yz(),
                state_first: state.min.xy(),
                state_end: state.end().xy(),
            });
            let bindings = [
                one.bands[band].uniform(),
                one.bands[band].source(),
                self.bands[band].destination(),
                Binding::Buffer(3, &layers),
                other.bands[band].source_at(4),
            ];
            let invocations = region.size.with_x(one.layout.columns());
            work.run((&DIFFERENCE, "subtract"), &bindings, invocations);
        }
        cursor.is_done(&one.layout)
    }
}
