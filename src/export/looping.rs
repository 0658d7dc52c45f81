//! Plans a clip whose last frame leads into its first.

use glam::DVec2;
use num_integer::Integer;

use super::shot::Shot;
use super::{Export, ExportError, Format, InvalidExport, Offscreen};
use crate::analysis::SettlingRun;
use crate::analysis::census::{self, Census, Object};
use crate::gpu::Gpu;
use crate::pattern::{Edges, SizeText};
use crate::platform::Progress;
use crate::scene::{Colouring, Scene, Setup, View};
use crate::timeline::{INTERVAL, Timeline};
use crate::words::{Count, Message, message};
use crate::world::WorldError;

/// The most generations that the search for a period runs beyond the scene's opening.
pub(super) const LONGEST_SEARCH: u64 = 100_000;
/// The duration of one full orbit of the camera, unless the frame count is given.
const TURN_SECONDS: f64 = 12.0;
/// The shortest video. A shorter period is repeated, as video players stutter each time they restart.
const VIDEO_SECONDS: f64 = 2.0;

pub(super) async fn plan(
    gpu: &Gpu,
    offscreen: &mut Offscreen,
    (scene, export): (&Scene, &Export),
    tell: &mut impl FnMut(Message),
) -> Result<Shot, ExportError> {
    if scene.butterfly.is_some() || scene.look.colouring == Colouring::Settling {
        return Err(InvalidExport::Unloopable.into());
    }
    if !scene.interventions.is_empty() {
        return Err(InvalidExport::LoopOfStep.into());
    }
    let mut scene = Scene { timing: Default::default(), steps: Vec::new(), ..scene.clone() };
    let mut timeline = Timeline::new(gpu, scene.setup.clone()).await?;
    let start = timeline.first_generation();
    timeline.reach(start.saturating_add(scene.generations)).await?;
    // Frame the camera on the scene as it opens, although the loop may begin much later.
    let occupied = timeline.world().cells().measure(gpu).await?.bounds;
    offscreen.make_room_for(&scene.caption, export.setting.language);
    offscreen.viewer.open(&timeline, occupied, &scene.look, true);
    if scene.look.view != View::Life3d {
        scene.look = offscreen.viewer.framed(&scene.look, occupied);
    }

    let (first, period) = match common_motion(&timeline).await? {
        Some((velocity, period)) => {
            scene.look.framing.drift = Some(velocity);
            (scene.generations, period)
        }
        None => {
            scene.look.framing.drift = None;
            if scene.setup.edges == Edges::Grow {
                scene.setup = on_open_board(&scene);
                tell(message!("loop-open-board", size = SizeText(scene.setup.size)));
                timeline = Timeline::new(gpu, scene.setup.clone()).await?;
            }
            let cap = start.saturating_add(scene.generations).saturating_add(LONGEST_SEARCH);
            let settled = match SettlingRun::of(timeline).run_to(cap, &Progress::default()).await {
                Err(WorldError::Outgrown { .. }) => None,
                other => other?,
            };
            let settled = settled.ok_or(InvalidExport::NoPeriod)?;
            (settled.generation - start, settled.period)
        }
    };
    // Activity is sampled every `INTERVAL` generations, so a loop that shows it must be a multiple of that. The loop
    // starts `memory` generations into the cycle, so that no state from before the cycle is drawn.
    let is_far =
        offscreen.viewer.cameras.sheet.farness(&offscreen.viewer.viewport, &scene.look) > 0.0;
    let (look, oldest) = (&scene.look, u64::from(Colouring::OLDEST));
    let in_steps = if INTERVAL.is_multiple_of(period) { period } else { period.lcm(&INTERVAL) };
    let (period, memory) =
        match (look.view, look.colouring.shown(look.view, &scene.setup.rule, scene.setup.size)) {
            (View::Stack, Colouring::Generation) => (period, u64::from(look.stack.layers) + 2),
            (View::Stack, _) => (period, u64::from(look.stack.layers) + oldest),
            (View::Life3d, Colouring::Age) => (period, oldest),
            (_, Colouring::Activity) => (period.lcm(&INTERVAL), 240),
            (_, Colouring::Fire) => (in_steps, 240),
            (_, Colouring::Auto | Colouring::Age) if is_far => (in_steps, 240),
            (_, Colouring::Age) => (period, oldest),
            _ => (period, if look.trails { 14 } else { 1 }),
        };
    let later = (first + memory).saturating_sub(scene.generations).next_multiple_of(period);
    scene.generations += later;
    if let Some((centre, drift)) = scene.look.framing.centre.as_mut().zip(scene.look.framing.drift)
    {
        *centre += drift * later as f64;
    }
    // A loop may have to begin or end within a step.
    let step_by = std::mem::replace(&mut scene.look.step_by, 1);
    let [length, first] = [period, start + scene.generations].map(Count);
    tell(message!("loop-period", length, first));
    let mut shot = Shot::of(scene, 1, export.fps);
    shot.generations *= step_by as f64;
    Ok(as_loop(shot, period, export, tell))
}

/// Returns the common velocity and period, if the unbounded plane holds only ships that all move alike.
async fn common_motion(timeline: &Timeline) -> Result<Option<(DVec2, u64)>, ExportError> {
    let world = timeline.world();
    if world.edges() != Edges::Grow || census::suits(&world.rule()).is_err() {
        return Ok(None);
    }
    let census = Census::of(world, &Progress::default()).await?;
    let Some(velocity) = census.objects().next().map(Object::velocity) else { return Ok(None) };
    let periods =
        census.objects().filter_map(|it| it.form.as_ref()).map(|form| u64::from(form.period));
    let is_convoy = census.objects().all(|it| it.is_ship() && it.velocity() == velocity);
    Ok(is_convoy.then(|| (velocity.truncate(), periods.fold(1, |all, period| all.lcm(&period)))))
}

/// Returns a setup with open edges that is large enough for the pattern and for everything in view.
fn on_open_board(Scene { setup, look, .. }: &Scene) -> Setup {
    let in_view = match (look.view, look.stack.size) {
        (View::Stack, Some(region)) => region.as_dvec2(),
        (View::Flat, _) => look.framing.show.unwrap_or_default(),
        _ => {
            return Setup {
                edges: Edges::Open,
                size: setup.size.max(setup.bounds().size_to_centre()),
                ..setup.clone()
            };
        }
    };
    let reach = 2.0 * look.framing.centre.unwrap_or_default().abs() + 1.1 * in_view;
    let size = reach.ceil().as_uvec2().extend(1).max(setup.bounds().size_to_centre());
    // A soup fills its board, so a larger board would give a different soup.
    let size = if setup.soup().is_some() { setup.size } else { size };
    Setup { edges: Edges::Open, size, ..setup.clone() }
}

/// Adjusts the shot to last a whole number of periods and of camera orbits, at close to its original speed.
fn as_loop(mut shot: Shot, period: u64, export: &Export, tell: &mut impl FnMut(Message)) -> Shot {
    let (lap, is_turning) = (period as f64 / shot.generations, shot.degrees != 0.0);
    let is_video = Format::of(&export.path).is_ok_and(Format::is_video);
    let least = if is_video { VIDEO_SECONDS * export.fps } else { 0.0 };
    let usual = if is_turning { TURN_SECONDS * export.fps } else { lap.max(least) };
    let wanted = export.frames.map_or(usual, |it| it as f64);
    let laps = (wanted / lap).round().max(1.0);
    shot.frames = export.frames.unwrap_or(((laps * lap).round() as u64).max(period.min(2)));
    let generations = laps * period as f64 / shot.frames as f64;
    if period > 1 && (generations / shot.generations - 1.0).abs() > 0.01 {
        tell(message!(
            "loop-speed",
            speed = Message::Decimal(format!("{:.2}", generations * export.fps))
        ));
    }
    shot.generations = generations;
    shot.follows = false;
    shot.degrees = if is_turning { 360.0 / shot.frames as f64 } else { 0.0 };
    shot
}
