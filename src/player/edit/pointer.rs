//! What a click or a drag does with each tool.

use std::sync::Arc;

use glam::{DVec2, IVec3};

use super::carrying::{CarryAction, Carrying};
use super::patterns::place;
use super::{Editor, Tool, strokes};
use crate::pattern::{Edges, Pattern, Region};
use crate::player::session::Purpose;
use crate::player::{Context, Status};
use crate::scene::View;
use crate::view::{Picked, is_inverted};
use crate::words::message;
use crate::world::{Brush, Edit};

/// Returns the tool's brush. Where the view shows live and dead cells swapped, drawing and erasing swap too.
fn brush_for(context: &Context, tool: &Tool) -> Brush {
    let is_swapped = context.timeline().is_some_and(is_inverted);
    if (*tool == Tool::Draw) != is_swapped { Brush::Draw } else { Brush::Erase }
}

/// The most cells to a point at which a line can be drawn. Further out, one drag could make millions of cells.
const MOST_CELLS_TO_A_POINT: f64 = 4096.0;

/// What a drag does with the selection tool.
#[derive(Clone, Copy)]
pub enum Drag {
    /// Dragging out a box from this corner.
    Selecting(IVec3),
    /// Moving the selection, held by this cell.
    Moving(IVec3),
}

impl Editor {
    /// Returns whether the tool draws lines and the view is too far out for that. If so, tells the user.
    fn is_too_far_to_draw(&self, context: &mut Context) -> bool {
        let (view, viewer) = (context.view(), &context.viewing.viewer);
        let is_too_far = matches!(self.tool(view), Tool::Draw | Tool::Erase)
            && !view.is_voxels()
            && viewer.cameras.sheet.cell_points(&viewer.viewport) * MOST_CELLS_TO_A_POINT < 1.0;
        if is_too_far {
            context.tell(message!("zoom-in-to-draw"));
        }
        is_too_far
    }

    /// Returns the cells that the brush covers along a path.
    pub(super) fn brushed(
        &self,
        context: &Context,
        path: impl IntoIterator<Item = IVec3>,
    ) -> Pattern {
        let tip = (self.brush, self.pen_state(&context.status().rule));
        strokes::brushed(path, tip, context.viewing.viewer.cameras.sheet.lattice())
    }

    /// Handles a click in a 3D world: on a cube's face, or in the space at the middle of the view.
    pub(super) fn click_cube(&self, context: &mut Context, tool: &Tool, picked: Picked) {
        let (cell, face) = match picked {
            Picked::Cube { cell, face } => (cell, face),
            Picked::Miss(Some(cell)) => (cell, IVec3::ZERO),
            Picked::Miss(None) => return,
        };
        let (brush, cell) = match tool {
            Tool::Erase if face != IVec3::ZERO => (Brush::Erase, cell),
            Tool::Draw => (Brush::Draw, cell + face),
            // The pattern goes far enough from the face that the clicked cube does not disturb it.
            Tool::Place(pattern) => {
                return place(context, pattern, cell + 6 * face, self.stamp_mode);
            }
            _ => return,
        };
        let mut cube = Pattern::default();
        cube.add_cells(cell, 1, self.pen_state(&context.status().rule));
        context.world_mut().queue_edit(Edit::Cells(brush, cube.into()), false);
    }

    pub(super) fn click(&mut self, context: &mut Context, pixel: DVec2) {
        let view = context.view();
        let tool = self.tool(view).clone();
        if view == View::Life3d {
            return self.picks.extend(context.pick(pixel).zip(Some(tool)));
        }
        match (&tool, context.viewing.viewer.cell_at(pixel).filter(|_| view != View::Stack)) {
            (Tool::Select, _) => self.selection = None,
            (Tool::Place(pattern), Some(cell)) => place(context, pattern, cell, self.stamp_mode),
            (Tool::Butterfly, Some(cell)) => {
                self.drop_pattern(view);
                context.world_mut().set_butterfly(Some(cell));
            }
            (Tool::Draw | Tool::Erase, Some(cell)) => {
                let toggles = tool == Tool::Draw && self.brush == 1;
                let brush = if toggles { Brush::Toggle } else { brush_for(context, &tool) };
                let cells = self.brushed(context, [cell]);
                context.world_mut().queue_edit(Edit::Cells(brush, cells.into()), false);
            }
            _ => {}
        }
    }

    pub(super) fn stroke(&mut self, context: &mut Context, path: &[DVec2], begins: bool) {
        let (Some(&first), Some(&last)) = (path.first(), path.last()) else { return };
        if self.is_too_far_to_draw(context) {
            return;
        }
        let (view, viewer) = (context.view(), &context.viewing.viewer);
        self.has_stroked &= !begins;
        match self.tool(view) {
            Tool::Erase if view.is_voxels() => self.click(context, last),
            _ if view.is_voxels() => {}
            tool @ (Tool::Draw | Tool::Erase) => {
                let cells = self.brushed(context, strokes::traced(viewer, path));
                if !cells.is_empty() {
                    let edit = Edit::Cells(brush_for(context, tool), cells.into());
                    context
                        .world_mut()
                        .queue_edit(edit, std::mem::replace(&mut self.has_stroked, true));
                }
            }
            Tool::Select => {
                if begins || self.drag.is_none() {
                    let is_selected = |cell| self.is_selected(cell, context.status());
                    self.drag = viewer.reach(first).map(|cell| {
                        if is_selected(cell) { Drag::Moving(cell) } else { Drag::Selecting(cell) }
                    });
                }
                match self.drag.zip(viewer.reach(last)) {
                    Some((Drag::Selecting(from), to)) => {
                        self.select(context, Region::cell(from).union(Region::cell(to)))
                    }
                    Some((Drag::Moving(from), to)) if from != to => {
                        let by = context.status().topology().way(from, to);
                        let has_moved = self.carry(context, CarryAction::Move(by));
                        self.drag = Some(Drag::Moving(if has_moved { to } else { from }));
                    }
                    _ => {}
                }
            }
            Tool::Move | Tool::Place(_) | Tool::Butterfly => {}
        }
    }

    pub(super) fn take_back_stroke(&mut self, context: &mut Context) {
        if std::mem::take(&mut self.has_stroked) {
            context.world_mut().change(Purpose::ChangeThePresent, async |history| {
                let now = history.destination();
                history.undo().await?;
                history.forget_future();
                history.goal = now;
                Ok(None)
            });
        }
    }

    pub(super) fn draw_line(&mut self, context: &mut Context, ends: [DVec2; 2], is_done: bool) {
        self.line = None;
        if self.is_too_far_to_draw(context) {
            return;
        }
        let (view, viewer) = (context.view(), &context.viewing.viewer);
        if let tool @ (Tool::Draw | Tool::Erase) = self.tool(view)
            && !view.is_voxels()
        {
            let cells = Arc::new(self.brushed(context, strokes::straight(viewer, ends, view)));
            match is_done {
                _ if cells.is_empty() => {}
                true => {
                    let edit = Edit::Cells(brush_for(context, tool), cells);
                    context.world_mut().queue_edit(edit, false)
                }
                false => self.line = Some(cells),
            }
        }
    }

    pub fn is_selected(&self, cell: IVec3, status: &Status) -> bool {
        self.selection.is_some_and(|selection| {
            let cell = status.topology().cut_open_at(selection.min).wrap(cell);
            selection.contains(Region::cell(cell))
        })
    }

    pub(super) fn select(&mut self, context: &Context, mut region: Region) {
        if context.status().edges == Edges::Torus {
            region.size = region.size.min(context.status().size);
        }
        (self.selection, self.carrying) = (Some(region), Carrying::default());
    }
}
