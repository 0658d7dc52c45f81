//! Moves and advances the selection's cells, and advances the pattern in hand.
//!
//! Selected cells *float* for as long as nothing else happens to the world. Each action first undoes the one before, so
//! the cells that they pass over are unharmed, and one undo puts them back where they started.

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

/// The largest bounding box, in cells, of a pattern that can be advanced. The CPU steps it.
const LARGEST_BOX: u64 = 1 << 26;

#[derive(Clone, Copy)]
pub enum CarryAction {
    Move(IVec3),
    Advance,
}

struct Floating {
    /// The box that the cells were lifted from. `frame` is the box that they are in now.
    source: Region,
    frame: Region,
    cells: Arc<Pattern>,
    /// The world's state just after the cells were placed.
    moment: Moment,
}

/// The state of one selection's floating cells, shared between the editor and its tasks.
#[derive(Clone, Default)]
pub struct Carrying(Arc<Mutex<CarryState>>);

#[derive(Default)]
struct CarryState {
    floating: Option<Floating>,
    /// The pending actions. The first task to get the world runs them all, so that a slow world keeps up with a drag.
    pending: Vec<CarryAction>,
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
    fn with<T>(&self, action: impl FnOnce(&mut CarryState) -> T) -> T {
        action(&mut self.0.lock().expect("nothing that holds it panics"))
    }

    /// The box of the floating cells. `None` while actions are pending, or if the world has changed since.
    pub fn frame(&self, context: &Context) -> Option<Region> {
        self.with(|CarryState { floating, pending }| {
            let now = context.timeline().filter(|_| pending.is_empty())?.now();
            floating.as_ref().filter(|it| it.moment == now).map(|it| it.frame)
        })
    }

    /// Applies the pending actions to the floating cells, or else to the cells in `selected`.
    async fn handle(
        &self,
        timeline: &mut Timeline,
        selected: Region,
        moves: &SelectionLog,
    ) -> Result<Option<Notice>, WorldError> {
        let pending = self.with(|it| std::mem::take(&mut it.pending));
        if pending.is_empty() {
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
        let (mut offset, mut refusal) = (IVec3::ZERO, None);
        for action in pending {
            match action {
                CarryAction::Move(by) => offset += by,
                CarryAction::Advance => match advanced(&cells, rule) {
                    Ok(next) => cells = next.into(),
                    Err(problem) => refusal = Some(problem.into()),
                },
            }
        }
        if refusal.is_some() && !is_floating && offset == IVec3::ZERO {
            return Ok(refusal);
        }
        frame = cells.bounds().map_or(frame, |it| it.union(frame)).moved(offset);
        cells = cells.moved(offset).into();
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
    /// Pauses the world and queues the action. Returns `false` if there is no selection, or no room to move it.
    pub(super) fn carry(&mut self, context: &mut Context, action: CarryAction) -> bool {
        let Some(selected) = self.require_selection(context) else { return false };
        if let CarryAction::Move(by) = action {
            if !require_room(context, selected.moved(by)) {
                return false;
            }
            self.selection = Some(selected.moved(by));
        }
        context.playback.pause();
        let (carrying, moves) = (self.carrying.clone(), self.moves.clone());
        carrying.with(|it| it.pending.push(action));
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
