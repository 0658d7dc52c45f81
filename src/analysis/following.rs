//! Finds the objects at one spot: those that marks point at, and the ships that marks follow.

use glam::{DVec3, IVec3, UVec3};

use super::census::{self, Census, Object, WorldFacts};
use crate::pattern::{Pattern, Region};
use crate::platform::Progress;
use crate::scene::Mark;
use crate::timeline::Past;
use crate::words::{Message, message};
use crate::world::{World, WorldError};

/// The side of the window that is searched, and how many cells a ship may be from what points at it.
const WINDOW: u32 = 160;
const REACH: u32 = 2;

/// Takes the census of a window `side` cells across round `cell`. `None` if the rule allows no census.
pub async fn census_around(
    world: &World,
    cell: IVec3,
    side: u32,
) -> Result<Option<Census>, WorldError> {
    if census::suits(&world.rule()).is_err() {
        return Ok(None);
    }
    let ((window, facts), mut work) =
        (WorldFacts::of(world).around(cell, side), world.gpu.one_off_work());
    let block = world.cells().extract(&mut work, window, world.rule().planes());
    let (words, mut found) = (work.read(&block.buffer), Pattern::default());
    work.submit();
    block.add_to(&mut found, &words.wait().await?);
    Ok(Some(Census::of_cells(&found, facts, &Progress::default()).await))
}

/// The objects that touch `cells` at `generation`, the nearest to the middle of `cells` first.
pub async fn objects_at(
    past: Past,
    generation: u64,
    cells: Region,
) -> Result<Vec<Object>, WorldError> {
    let then = past.timeline_at(generation).await?;
    let census = census_around(then.world(), cells.middle(), WINDOW).await?;
    let near = cells.grown(UVec3::splat(REACH));
    let objects =
        census.iter().flat_map(Census::objects).filter(|it| it.bounds.intersection(near).is_some());
    let mut objects = Vec::from_iter(objects.cloned());
    objects.sort_by_key(|it| it.bounds.middle().distance_squared(cells.middle()));
    Ok(objects)
}

/// The velocity of the first object that moves.
pub fn ship_velocity(objects: &[Object]) -> Option<DVec3> {
    objects.iter().find(|it| it.moves()).map(Object::velocity)
}

/// Sets the drift of each mark that seeks a ship to the ship's velocity. Returns a notice if a mark finds no ship.
pub async fn follow_ships(past: &Past, marks: &mut [Mark]) -> Result<Option<Message>, WorldError> {
    let mut notice = None;
    for mark in marks.iter_mut().filter(|it| it.seeks_ship) {
        let velocity = ship_velocity(&objects_at(past.clone(), mark.since, mark.cells).await?);
        let at = mark.cells.middle();
        (mark.drift, mark.seeks_ship) = (velocity.unwrap_or_default(), false);
        notice = notice
            .or(velocity.is_none().then(|| message!("mark-without-ship", x = at.x, y = at.y)));
    }
    Ok(notice)
}
