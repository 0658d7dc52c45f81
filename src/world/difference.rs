//! The cells in which two states of a world differ.

use glam::{IVec2, Vec3Swizzles};

use super::cells::Slice;
use super::layout::Band;
use super::{Cells, RowCursor, WorldError};
use crate::gpu::{Binding, Shader, Work, shared_struct, wgsl};

pub(super) static DIFFERENCE: Shader = Shader::new(
    "difference",
    wgsl!("world/cells", "world/difference"),
    &[Band::LAYOUT, Layers::LAYOUT],
);

shared_struct! {
    struct Layers {
        first: IVec2,
        end: IVec2,
        state_first: IVec2,
        state_end: IVec2,
    }
}

/// It keeps its textures from one comparison to the next.
#[derive(Default)]
pub struct Difference {
    result: Option<Cells>,
    /// The comparison under way, and its two states in one frame if a world has grown between them.
    progress: Option<(RowCursor, Option<[Cells; 2]>)>,
}

impl Difference {
    /// Continues comparing two states with the same board, edges and planes. Once that is done, it
    /// answers cells that are alive where those differ. Until then, they must not change.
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
                (
                    RowCursor::default(),
                    Some([one.reframed(work, both)?, other.reframed(work, both)?]),
                )
            }
        };
        let [one, other] = reframed.as_ref().map_or([one, other], <[_; 2]>::each_ref);
        let result = self.result.take().filter(|result| result.has_layout_of(one));
        let result = self.result.insert(result.map_or_else(|| one.blank_like(&work.gpu), Ok)?);

        while let Some(Slice { band, region }) = cursor.take(&one.layout, work, 3) {
            let state = one.state().moved(-one.corner);
            let layers = work.gpu.uniform(&Layers {
                first: region.min.yz(),
                end: region.end().yz(),
                state_first: state.min.xy(),
                state_end: state.end().xy(),
            });
            let bindings = [
                one.bands[band].description(),
                one.bands[band].source(),
                result.bands[band].destination(),
                Binding::Buffer(3, &layers),
                other.bands[band].source_at(4),
            ];
            work.run(
                (&DIFFERENCE, "subtract"),
                &bindings,
                region.size.with_x(one.layout.columns()),
            );
        }
        if !cursor.is_done(&one.layout) {
            self.progress = Some((cursor, reframed));
        }
        Ok(self.cells())
    }

    /// Forgets a comparison whose cells have changed under it.
    pub fn abandon(&mut self) {
        self.progress = None;
    }

    /// What the last comparison found, unless another is under way.
    pub fn cells(&self) -> Option<&Cells> {
        self.result.as_ref().filter(|_| self.progress.is_none())
    }
}
