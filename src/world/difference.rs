//! The cells in which two states of a world differ.

use glam::{IVec2, Vec3Swizzles};

use super::cells::Slice;
use super::layout::Band;
use super::{Cells, RowCursor, WorldError};
use crate::gpu::{Binding, Shader, Work, shared_struct, wgsl};

pub(super) static DIFFERENCE: Shader = Shader::new(
    "difference",
    wgsl!("world/cells", "world/difference"),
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
    /// The unfinished comparison. If the world grew between the states, this has copies of both in common bounds.
    progress: Option<(RowCursor, Option<[Cells; 2]>)>,
}

impl Difference {
    /// Continues comparing two states with the same board, edges and planes, which must not change meanwhile. When it
    /// is done, it returns cells that are alive wherever the states differ.
    pub fn compare(
        &mut self,
        work: &mut Work,
        [one, other]: [&Cells; 2],
    ) -> Result<Option<&Cells>, WorldError> {
        let (mut cursor, reframed) = match self.progress.take() {
            Some(progress) => progress,
            None if one.has_layout_of(other) => (RowCursor::default(), None),
            None => {
                let both = one.bounds().union(other.bounds());
                let copies = [one.reframed(work, both)?, other.reframed(work, both)?];
                (RowCursor::default(), Some(copies))
            }
        };
        let [one, other] = reframed.as_ref().map_or([one, other], <[_; 2]>::each_ref);
        let result = self.result.take().filter(|result| result.has_layout_of(one));
        let result = self.result.insert(result.map_or_else(|| one.blank_like(&work.gpu), Ok)?);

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
                result.bands[band].destination(),
                Binding::Buffer(3, &layers),
                other.bands[band].source_at(4),
            ];
            let invocations = region.size.with_x(one.layout.columns());
            work.run((&DIFFERENCE, "subtract"), &bindings, invocations);
        }
        if !cursor.is_done(&one.layout) {
            self.progress = Some((cursor, reframed));
        }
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
