//! Marks in the window: placing one with the pointer, and finding the ships that they follow.

use std::sync::Arc;

use glam::{DVec2, DVec3, IVec3, UVec3};

use super::Slides;
use crate::analysis::{follow_ships, objects_at, ship_velocity};
use crate::pattern::{Region, Topology};
use crate::platform::{Task, Tasks};
use crate::player::session::Purpose;
use crate::player::{Context, Event, Viewing};
use crate::scene::{Mark, MarkKind, Part, Revision, Scene, View};
use crate::view::{Pick, Picked};
use crate::words::{Message, message};

/// The longest side of an object that a label covers whole. In a larger one it points at the clicked cell.
const LARGEST_LABELLED: u32 = 64;

/// A click or a drag, in pixels. A box is dragged over its cells, and a label or an arrow towards them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub kind: MarkKind,
    pub from: DVec2,
    pub to: DVec2,
}

impl Placement {
    pub fn is_area(&self) -> bool {
        matches!(self.kind, MarkKind::Box | MarkKind::Spotlight)
    }
}

/// A mark that is being placed: its placement, its slide and step, and the generation that its keys refer to.
type PendingMark = (Placement, Part, u64);

/// Marks updated with the velocities of their ships, and an optional notice about the search.
type TrackedMarks = (Vec<Mark>, Option<Message>);

#[derive(Default)]
pub struct Marking {
    /// The search for the ships that marks follow. Its result is `None` if the world has gone.
    seeking: Option<Task<Option<TrackedMarks>>>,
    picking: Option<(Pick, PendingMark)>,
    placing: Tasks<Revision>,
    /// The mark that is being dragged, as it was before the drag.
    pub(super) dragged: Option<Mark>,
}

impl Slides {
    pub(super) fn place_mark(&mut self, placement: Placement, context: &mut Context) {
        let Some(slide) = self.slide(self.place).filter(|_| self.is_on_slide()) else {
            return context.tell(message!("no-deck-open"));
        };
        // A step's marks refer to the generation before the step runs.
        let since = self.step.checked_sub(1).map_or(slide.opening_generation(), |place| {
            let step = &slide.steps[place];
            step.scene.opening_generation() - step.keys.generations.unwrap_or(0)
        });
        let (pending, Placement { from, to, .. }) = ((placement, self.part(), since), placement);
        let from = if placement.is_area() { from } else { to };
        if context.view() == View::Life3d {
            self.marking.picking = context.pick(from.midpoint(to)).zip(Some(pending));
            return;
        }
        let Viewing { viewer, look, .. } = &context.viewing;
        match [from, to].map(|pixel| viewer.markable_cell(look, pixel)) {
            [Some(first), Some(last)] => {
                self.marking.place(pending, Region::cell(first).union(Region::cell(last)), context)
            }
            _ => context.tell(message!("mark-off-world")),
        }
    }
}

impl Marking {
    #[cfg(test)]
    pub fn is_working(&self) -> bool {
        self.seeking.is_some() || !self.placing.is_empty()
    }

    pub(super) fn seek_ships(&mut self, scene: Option<&Scene>, context: &mut Context) {
        self.seeking =
            scene.filter(|it| it.marks.iter().any(|mark| mark.seeks_ship)).map(|scene| {
                let past = context.world_mut().read(Purpose::Read, async |it| Ok(it.past()));
                let mut marks = scene.marks.clone();
                Task::spawn(async move |_| {
                    let notice = follow_ships(&past.wait().await.ok()?, &mut marks).await.ok()?;
                    Some((marks, notice))
                })
            });
    }

    /// Starts a task that makes the mark. A label or an arrow covers the whole object that it is put on, and so keeps
    /// clear of it. Any mark that is put on a ship follows the ship.
    fn place(&mut self, pending: PendingMark, cells: Region, context: &mut Context) {
        let (placement, part, since) = pending;
        let (rule, now) = (context.status().rule, context.status().generation);
        let offset = ((placement.from - placement.to) / context.viewing.viewport.unit()).round();
        let offset = Some(offset.clamp_length_max(200.0))
            .filter(|it| !placement.is_area() && it.length() > 3.0);
        let past = context.world_mut().read(Purpose::Read, async |it| Ok(it.past()));
        self.placing.push(Task::spawn(async move |_| {
            let objects = async { objects_at(past.wait().await.ok()?, now, cells).await.ok() };
            let objects = objects.await.unwrap_or_default();
            let is_ship_sized = cells.size.max_element() <= 12;
            let drift = ship_velocity(&objects).filter(|_| is_ship_sized).unwrap_or_default();
            let is_covered =
                |it: &Region| !placement.is_area() && it.size.max_element() <= LARGEST_LABELLED;
            let whole = objects.first().map(|it| {
                if it.moves() { it.bounds } else { it.reach_after(0.0, Topology::PLANE) }
            });
            let cells = whole.filter(is_covered).unwrap_or(cells);
            let mark = Mark {
                kind: placement.kind,
                text: Default::default(),
                cells,
                since: now,
                offset,
                drift,
                seeks_ship: false,
            };
            Revision::AddMark(part, mark.keys(&rule, since))
        }));
    }

    pub(super) fn collect(&mut self, shown: &mut Option<Arc<Scene>>, context: &mut Context) {
        if let Some((Some((marks, notice)), scene)) =
            Task::take_ended(&mut self.seeking).zip(shown.as_mut())
        {
            Arc::make_mut(scene).marks = marks;
            notice.into_iter().for_each(|it| context.tell(it));
            context.needs_frame = true;
        }
        let picked = self.picking.as_ref().and_then(|(pick, _)| pick.try_result());
        match picked.and_then(|it| Some((it, self.picking.take()?.1))) {
            Some((Picked::Cube { cell, .. } | Picked::Miss(Some(cell)), pending)) => {
                let cells = shown.as_ref().map_or(Region::cell(cell), |scene| {
                    cube_under(pending.0, cell, scene, context)
                });
                self.place(pending, cells, context)
            }
            Some(_) => context.tell(message!("mark-off-world")),
            None => {}
        }
        for revision in self.placing.take_ended() {
            context.events.push(Event::Revise(revision));
            context.needs_frame = true;
        }
    }
}

/// Returns a cube round `cell` that is about as wide on screen as the drag was.
fn cube_under(placement: Placement, cell: IVec3, scene: &Scene, context: &Context) -> Region {
    let Viewing { viewer, look, .. } = &context.viewing;
    let seen = viewer.project(look, scene.setup.topology(), Region::cell(cell), DVec3::ZERO);
    let radius = seen
        .iter()
        .flat_map(|it| it.edges.iter().flatten().map(|corner| corner.distance(it.middle)))
        .fold(0.0, f64::max);
    let side = if placement.is_area() && radius > 0.0 {
        placement.from.distance(placement.to) / (2.0 * radius)
    } else {
        1.0
    };
    Region::centred(UVec3::splat((side.round() as u32).max(1))).moved(cell)
}
