//! Moves and advances the selection's cells, and advances the pattern in hand.
//!
//! Selected cells *float* for as long as nothing else happens to the world. Each handling first takes
//! back the one before, so what they pass over is unharmed, and one undo puts them back where they were.

use std::sync::{Arc, Mutex};

use glam::IVec3;

use super::patterns::{replace, require_room};
use super::{Editor, SelectionLog, Tool};
use crate::analysis::census;
use crate::pattern::{Pattern, Region};
use crate::player::session::Purpose;
use crate::player::{Context, Notice};
use crate::rule::Rule;
use crate::timeline::{Moment, Timeline};
use crate::words::{Count, Message, message};
use crate::world::WorldError;

/// Of the box round cells that are advanced. The CPU steps them.
const LARGEST_BOX: u64 = 1 << 26;

#[derive(Clone, Copy)]
pub enum CarryAction {
    Move(IVec3),
    Advance,
}

struct Floating {
    /// The box that they were lifted from, and the one that they are in now.
    source: Region,
    frame: Region,
    cells: Arc<Pattern>,
    /// Of the world, once they had been put down.
    moment: Moment,
}

/// What the editor shares with its tasks, for one selection.
#[derive(Clone, Default)]
pub struct Carrying(Arc<Mutex<Shared>>);

#[derive(Default)]
struct Shared {
    floating: Option<Floating>,
    /// The first task to get the world takes them all, so that a slow one does not lag behind a drag.
    wanted: Vec<CarryAction>,
}

fn advanced(cells: &Pattern, rule: Rule) -> Result<Pattern, Message> {
    match cells.bounds() {
        _ if rule.has_b0() => Err(message!("advance-b0")),
        Some(bounds) if bounds.volume() > LARGEST_BOX => {
            Err(message!("advance-too-large", most = Count(LARGEST_BOX)))
        }
        _ if u16::from(cells.top_state()) >= rule.states() => Err(message!("stamp-states")),
        _ => Ok(census::next_generation(cells, rule)),
    }
}

impl Carrying {
    fn with<T>(&self, action: impl FnOnce(&mut Shared) -> T) -> T {
        action(&mut self.0.lock().expect("nothing that holds it panics"))
    }

    /// Where the cells float, once all that was asked for has been done.
    pub fn frame(&self, context: &Context) -> Option<Region> {
        self.with(|Shared { floating, wanted }| {
            let now = context.world().timeline().filter(|_| wanted.is_empty())?.now();
            floating.as_ref().filter(|it| it.moment == now).map(|it| it.frame)
        })
    }

    /// Does what is wanted to the cells that float, or else to those in `selected`.
    async fn handle(
        &self,
        timeline: &mut Timeline,
        selected: Region,
        moves: &SelectionLog,
    ) -> Result<Option<Notice>, WorldError> {
        let wanted = self.with(|it| std::mem::take(&mut it.wanted));
        if wanted.is_empty() {
            return Ok(None);
        }
        let (now, world) = (timeline.now(), timeline.world());
        let floating = self.with(|it| it.floating.take()).filter(|it| it.moment == now);
        let (rule, is_floating) = (world.rule(), floating.is_some());
        let Floating { source, mut frame, mut cells, .. } = match floating {
            Some(floating) => floating,
            None => {
                let cells = world.cells().read_region(&world.gpu, selected).await?.into();
                Floating { source: selected, frame: selected, cells, moment: now }
            }
        };
        let (mut way, mut refusal) = (IVec3::ZERO, None);
        for handling in wanted {
            match handling {
                CarryAction::Move(by) => way += by,
                CarryAction::Advance => match advanced(&cells, rule) {
                    Ok(next) => cells = next.into(),
                    Err(problem) => refusal = Some(problem.into()),
                },
            }
        }
        if refusal.is_some() && !is_floating && way == IVec3::ZERO {
            return Ok(refusal);
        }
        (frame, cells) = (
            cells.bounds().map_or(frame, |it| it.union(frame)).moved(way),
            cells.moved(way).into(),
        );
        if is_floating {
            timeline.undo().await?;
            timeline.reach(now.generation).await?;
        }
        let before = timeline.chapter();
        replace(timeline, source, cells.clone()).await?;
        moves.add((before, source), (timeline.chapter(), frame));
        self.with(|it| {
            it.floating = Some(Floating { source, frame, cells, moment: timeline.now() })
        });
        Ok(refusal)
    }
}

impl Editor {
    /// It pauses the world, and returns whether there was a selection with room for it.
    pub(super) fn carry(&mut self, context: &mut Context, handling: CarryAction) -> bool {
        let Some(selected) = self.require_selection(context) else { return false };
        if let CarryAction::Move(by) = handling {
            if !require_room(context, selected.moved(by)) {
                return false;
            }
            self.selection = Some(selected.moved(by));
        }
        context.playback.pause();
        let (carrying, moves) = (self.carrying.clone(), self.moves.clone());
        carrying.with(|it| it.wanted.push(handling));
        context.world_mut().change(Purpose::ChangeThePresent, async move |history| {
            history.forget_future();
            carrying.handle(history.timeline()?, selected, &moves).await
        });
        true
    }

    pub(super) fn advance(&mut self, context: &mut Context) {
        let Tool::Place(pattern) = self.tool(context.view()) else {
            self.carry(context, CarryAction::Advance);
            return;
        };
        match advanced(pattern, context.status().rule) {
            Ok(next) if next.is_empty() => context.tell(message!("stamp-would-die")),
            Ok(next) => self.set_tool(context.view(), Tool::Place(next.centred().into())),
            Err(problem) => context.tell(problem),
        }
    }
}
