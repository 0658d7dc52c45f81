//! Edits of many cells at once, with the selection or the pattern in hand.

use std::sync::Arc;

use glam::IVec3;

use super::{Editor, Tool};
use crate::pattern::{Pattern, PatternFile, Region, SizeText, Turn, format};
use crate::player::session::Purpose;
use crate::player::{Context, Notice, WorldCommand};
use crate::rule::Rule;
use crate::scene::{Soup, View};
use crate::timeline::Timeline;
use crate::words::message;
use crate::world::{Brush, Edit, WorldError};

/// How a placed pattern combines with the cells under it.
#[derive(Clone, Copy, Debug, PartialEq, strum::VariantArray)]
pub enum StampMode {
    Add,
    /// The pattern's bounding box is cleared first.
    Replace,
    Toggle,
}

/// Returns whether `cells` fits in the world. If not, tells the user and offers to enlarge it.
pub fn require_room(context: &mut Context, cells: Region) -> bool {
    let (size, edges) = (context.status().size, context.status().edges);
    let needs = context.status().size_to_hold(cells);
    if needs != size {
        let text = message!("stamp-cut-off", size = SizeText(needs));
        context.tell(
            Notice::from(text).offering(message!("enlarge"), WorldCommand::Enlarge(needs, edges)),
        );
    }
    needs == size
}

pub fn place(context: &mut Context, pattern: &Pattern, cell: IVec3, mode: StampMode) {
    if u16::from(pattern.top_state()) >= context.status().rule.states() {
        return context.tell(message!("stamp-states"));
    }
    let bounds = pattern.bounds().map(|it| it.moved(cell));
    let Some(bounds) = bounds.filter(|&it| require_room(context, it)) else { return };
    let cells = Arc::new(pattern.moved(cell));
    let edits = match mode {
        StampMode::Add => vec![Edit::Cells(Brush::Draw, cells)],
        StampMode::Replace => replacing(bounds, cells).into(),
        StampMode::Toggle => vec![Edit::Cells(Brush::Toggle, cells)],
    };
    (0..).zip(edits).for_each(|(index, edit)| context.world_mut().queue_edit(edit, index > 0));
}

/// Returns the edits that clear `frame` and draw `cells`. The cells are also drawn first, to grow the world, so that
/// nothing has been erased if there is no room.
fn replacing(frame: Region, cells: Arc<Pattern>) -> [Edit; 3] {
    [
        Edit::Cells(Brush::Draw, cells.clone()),
        Edit::Fill(frame, Soup::EMPTY),
        Edit::Cells(Brush::Draw, cells),
    ]
}

/// Applies the edits of [`replacing`] as one undoable change.
pub async fn replace(
    timeline: &mut Timeline,
    frame: Region,
    cells: Arc<Pattern>,
) -> Result<(), WorldError> {
    let gpu = timeline.world().gpu.clone();
    gpu.try_run_until_done(|work| {
        let mut edits = (0..).zip(replacing(frame, cells.clone()));
        edits.try_for_each(|(index, edit)| timeline.edit(work, edit, index > 0)).map(|()| true)
    })
    .await
}

impl Editor {
    /// Takes a file's cells in hand, to be placed with a click.
    pub(super) fn stamp(&mut self, context: &mut Context, file: &Arc<PatternFile>) {
        let rule = file.rule.unwrap_or(Rule::LIFE);
        context.set_view_for(rule);
        if context.view() == View::Stack {
            context.set_view(View::Flat);
        }
        file.notices.iter().for_each(|notice| context.tell(notice.clone()));
        let own = context.status().rule;
        if file.rule.is_some_and(|rule| rule != own) {
            let text = message!("stamp-other-rule", own = rule.title(), rule = own.title());
            context.tell(
                Notice::from(text)
                    .offering(message!("open-alone"), WorldCommand::Load(file.clone())),
            );
        }
        let cells = file.board_and_margin().0.centred();
        if cells.is_empty() {
            return context.tell(message!("no-live-cells"));
        }
        self.set_tool(context.view(), Tool::Place(cells.into()));
    }

    /// Stamps a pasted file into the current world, unless the pattern needs a world of its own or would be lost in a
    /// soup.
    pub(super) fn receive(&mut self, context: &mut Context, file: &Arc<PatternFile>) {
        let (status, load) = (context.status(), WorldCommand::Load(file.clone()));
        let suits = file.rule.is_none_or(|rule| rule == status.rule) && file.world.is_none();
        let is_users_work = !status.is_plain_soup;
        if self.copied.as_ref() == Some(&file.pattern) {
            self.stamp(context, file);
        } else if suits && is_users_work && !context.view().is_voxels() {
            self.stamp(context, file);
            context.tell(
                Notice::from(message!("click-to-stamp")).offering(message!("open-alone"), load),
            );
        } else {
            load.execute(context);
            if is_users_work {
                context.tell(message!("opens-alone"));
            }
        }
    }

    pub(super) fn turn(&mut self, context: &mut Context, turn: Turn) {
        if let Tool::Place(pattern) = self.tool(context.view()) {
            let turned =
                pattern.bounds().map(|frame| pattern.turned(turn, frame)).unwrap_or_default();
            return self.set_tool(context.view(), Tool::Place(turned.into()));
        }
        let frame = self.require_selection(context);
        let Some(frame) = frame.filter(|&it| require_room(context, turn.of(it))) else { return };
        self.select(context, turn.of(frame));
        let moves = self.moves.clone();
        context.world_mut().change(Purpose::ChangeThePresent, async move |history| {
            let world = history.timeline()?.world();
            let turned = world.cells().read_region(&world.gpu, frame).await?.turned(turn, frame);
            let before = history.timeline()?.chapter();
            replace(history.timeline()?, frame, turned.into()).await?;
            moves.add((before, frame), (history.timeline()?.chapter(), turn.of(frame)));
            history.forget_future();
            Ok(None)
        });
    }

    /// Copies the selection, or else the whole world.
    pub(super) fn copy(&mut self, context: &mut Context) {
        let selection = self.selection(context.view());
        self.copying.push(context.world_mut().read(Purpose::Read, async move |timeline| {
            let Some(region) = selection else {
                return timeline.snapshot().await.map(|file| (file.to_rle(), file.pattern));
            };
            let world = timeline.world();
            let cells = world.cells().read_region(&world.gpu, region).await?.centred();
            Ok((format::snippet(cells.clone(), world.rule()), cells))
        }));
    }

    pub(super) fn fill(&self, context: &mut Context, soup: Soup) {
        if let Some(region) = self.require_selection(context) {
            context.world_mut().queue_edit(Edit::Fill(region, soup), false);
        }
    }

    pub(super) fn require_selection(&self, context: &mut Context) -> Option<Region> {
        self.selection(context.view()).or_else(|| {
            context.tell(message!("select-first"));
            None
        })
    }
}
