//! Moving and resizing a slide's marks with the pointer.

use std::sync::Arc;

use glam::{DMat2, DVec2, DVec3, IVec3};

use super::Slides;
use crate::pattern::Region;
use crate::player::{Context, Event, Viewing};
use crate::scene::{Mark, Part, Revision};

/// What a mark is held by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    Whole,
    Corner,
    /// Its text or its arrow's tail, whose middle was at this pixel.
    Label(DVec2),
}

/// A drag so far, in pixels. The deck is revised when it `is_done`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MarkDrag {
    /// The mark's index among those that are shown.
    pub index: usize,
    pub grip: Grip,
    pub from: DVec2,
    pub to: DVec2,
    pub is_done: bool,
}

/// How pixels map to cells near a mark.
struct LocalAxes {
    middle: DVec2,
    /// The pixels that one cell along each axis covers.
    axes: [DVec2; 3],
}

impl LocalAxes {
    fn of(mark: &Mark, context: &Context) -> Option<Self> {
        let (Viewing { viewer, look, .. }, status) = (&context.viewing, context.status());
        let pixel = |offset| {
            let way = mark.way_to(status.generation) + offset;
            viewer.project(look, status.topology(), mark.cells, way).map(|it| it.middle)
        };
        let middle = pixel(DVec3::ZERO)?;
        let step = if look.view.is_voxels() {
            1.0
        } else {
            4.0 / viewer.cameras.sheet.cell_points(&viewer.viewport)
        };
        // One of the two directions may cross a seam.
        let axis = |unit: DVec3| {
            let both =
                [step, -step].into_iter().filter_map(|by| Some((pixel(unit * by)? - middle) / by));
            both.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default()
        };
        let depth = if status.rule.is_3d() { axis(DVec3::Z) } else { DVec2::ZERO };
        Some(Self { middle, axes: [axis(DVec3::X), axis(DVec3::Y), depth] })
    }

    /// Returns the shortest way through the world that covers `pixels`. In 3D it lies in the plane of the screen.
    fn cells(&self, pixels: DVec2) -> DVec3 {
        let gram: DMat2 = self.axes.iter().map(|&it| DMat2::from_cols(it * it.x, it * it.y)).sum();
        let weights = gram.inverse_or_zero() * pixels;
        DVec3::from(self.axes.map(|it| it.dot(weights)))
    }
}

impl Slides {
    /// Returns where the deck has the mark with this index among those that are shown.
    pub fn mark_part(&self, index: usize) -> Option<Part> {
        let page = self.deck.as_ref()?.pages.get(self.place).filter(|_| self.is_on_slide())?;
        let keys = [&page.keys].into_iter().chain(page.scene.steps.iter().map(|it| &it.keys));
        let parts = keys.take(self.step + 1).enumerate().flat_map(|(step, keys)| {
            let count = keys.mark.as_ref().map_or(0, Vec::len);
            (0..count).map(move |mark| Part { step, mark: Some(mark), ..self.part() })
        });
        // The marks that are shown are the last ones, since a step may have cleared the others.
        let parts = Vec::from_iter(parts);
        let cleared = parts.len().checked_sub(self.shown.as_ref()?.marks.len())?;
        parts.get(cleared + index).copied()
    }

    pub(super) fn drag_mark(&mut self, drag: MarkDrag, context: &mut Context) -> Option<()> {
        let (part, dragged) = (self.mark_part(drag.index)?, self.marking.dragged.take());
        let scene = Arc::make_mut(self.shown.as_mut()?);
        let before = dragged.unwrap_or_else(|| scene.marks[drag.index].clone());
        let (axes, pixels) = (LocalAxes::of(&before, context)?, drag.to - drag.from);
        let (mut mark, cells) = (before.clone(), before.cells);
        let way = axes.cells(pixels).clamp_length_max(1e8).round().as_ivec3();
        match drag.grip {
            Grip::Whole => mark.cells = cells.moved(way),
            Grip::Corner => {
                let holds_end = axes.cells(drag.from - axes.middle).cmpgt(DVec3::ZERO);
                let min =
                    IVec3::select(holds_end, cells.min, (cells.min + way).min(cells.end() - 1));
                let end =
                    IVec3::select(holds_end, (cells.end() + way).max(cells.min + 1), cells.end());
                mark.cells = Region::between(min, end);
            }
            Grip::Label(middle) => {
                let offset = (middle + pixels - axes.middle) / context.viewing.viewport.unit();
                mark.offset = Some(offset.clamp_length_max(199.0).round());
            }
        }
        if drag.is_done && mark != before {
            let keys = mark.keys(&scene.setup.rule, mark.since);
            context.events.push(Event::Revise(Revision::MoveMark(part, keys)));
        }
        scene.marks[drag.index] = mark;
        self.marking.dragged = (!drag.is_done).then_some(before);
        Some(())
    }
}
