//! Finds the ships that marks are to follow.

use glam::{DVec3, UVec3};

use super::census::{self, Census, Object, WorldFacts};
use crate::pattern::{Pattern, Region};
use crate::platform::Progress;
use crate::scene::Mark;
use crate::timeline::Past;
use crate::words::{Message, message};
use crate::world::WorldError;

/// The side of the window that is searched, and how many cells a ship may be from what points at it.
const WINDOW: u32 = 160;
const REACH: u32 = 2;

/// Of the ship that is nearest to the middle of those cells in that generation, if one touches them.
pub async fn ship_velocity(
    past: Past,
    generation: u64,
    cells: Region,
) -> Result<Option<DVec3>, WorldError> {
    let mut then = past.revisit(generation).await?;
    then.reach(generation).await?;
    let world = then.world();
    if census::suits(&world.rule()).is_err() {
        return Ok(None);
    }
    let ((window, facts), mut work) =
        (WorldFacts::of(world).around(cells.middle(), WINDOW), world.gpu.work(0));
    let block = world.cells().extract(&mut work, window, world.rule().planes());
    let (words, mut found) = (work.read(&block.buffer), Pattern::default());
    work.submit();
    block.add_to(&mut found, &words.wait().await?);
    let census = Census::of_cells(&found, facts, &Progress::default()).await;
    let near = cells.grown(UVec3::splat(REACH));
    let ships = census.objects().filter(|it| it.moves() && it.bounds.intersection(near).is_some());
    let nearest = ships.min_by_key(|it| it.bounds.middle().distance_squared(cells.middle()));
    Ok(nearest.map(Object::velocity))
}

/// Gives each mark that seeks a ship its drift. It returns what to tell the user if one finds none.
pub async fn follow_ships(past: &Past, marks: &mut [Mark]) -> Result<Option<Message>, WorldError> {
    let mut notice = None;
    for mark in marks.iter_mut().filter(|it| it.seeks_ship) {
        let (velocity, at) =
            (ship_velocity(past.clone(), mark.since, mark.cells).await?, mark.cells.middle());
        (mark.drift, mark.seeks_ship) = (velocity.unwrap_or_default(), false);
        notice = notice
            .or(velocity.is_none().then(|| message!("mark-without-ship", x = at.x, y = at.y)));
    }
    Ok(notice)
}
