//! The tools, the selection, and the pattern *in hand*, which follows the pointer until a click places it.

mod automatic_tool;
mod carrying;
mod patterns;
mod pointer;
mod selection_log;
mod strokes;

use std::collections::VecDeque;
use std::sync::Arc;

use glam::{DVec2, IVec2, IVec3};
use strum::VariantArray;

use automatic_tool::AutomaticTool;
use carrying::{CarryAction, Carrying};
pub use patterns::StampMode;
use selection_log::SelectionLog;

use super::command::next_in;
use super::{Context, Effect, Notice};
use crate::pattern::{Pattern, PatternFile, Region, State, Thumbnail, Turn};
use crate::platform::Tasks;
use crate::rule::Rule;
use crate::scene::{Soup, View, random_seed};
use crate::view::{Marks, Pick};
use crate::words::{Message, message};
use crate::world::WorldError;

/// The widths of brush that the interface offers.
pub const BRUSHES: [u32; 6] = [1, 2, 4, 8, 16, 32];

/// What the left button or one finger does.
#[derive(Clone, Debug, PartialEq)]
pub enum Tool {
    Move,
    Draw,
    Erase,
    Select,
    /// Places a pattern, which is centred on the origin.
    Place(Arc<Pattern>),
    /// Starts a butterfly: a copy of the world with the clicked cell flipped.
    Butterfly,
}

/// Positions are in pixels.
#[derive(Clone, Debug, PartialEq)]
pub enum EditCommand {
    SetTool(Tool),
    /// Sets the brush's width, in cells.
    SetBrush(u32),
    /// The state that the pen draws.
    SetPenState(State),
    SetStampMode(StampMode),
    NextStampMode,
    ToggleButterfly,
    /// Where the pointer is, if it is over the world.
    Point(Option<DVec2>),
    Click(DVec2),
    /// One part of a drag. `begins` is set for the first part.
    Stroke {
        path: Vec<DVec2>,
        begins: bool,
    },
    /// Undoes the current stroke, which has turned out to be the start of a pinch gesture.
    TakeBackStroke,
    /// A straight line of the pen or the eraser. It is only previewed until `is_done` is set.
    Line {
        ends: [DVec2; 2],
        is_done: bool,
    },
    /// Discards the line that is being previewed.
    DropLine,
    SelectAll,
    /// Moves the selection and its cells by this offset.
    Nudge(IVec2),
    /// Advances the pattern in hand, or else the selection, by one generation in isolation.
    Advance,
    /// Drops the first of these that exists: the pattern in hand, the selection, the spotlight, the butterfly.
    Cancel,
    Copy,
    Cut,
    Delete,
    FillRandomly,
    /// Rotates or reflects the pattern in hand, or else the selection.
    Turn(Turn),
    /// Takes a file's pattern in hand, to be placed in this world.
    Stamp(Arc<PatternFile>),
    /// Stamps a pasted file or opens it as a new world, whichever the user probably meant.
    Receive(Arc<PatternFile>),
}

impl EditCommand {
    pub fn label(&self) -> Message {
        match self {
            Self::SetTool(Tool::Move) => message!("tool-move"),
            Self::SetTool(Tool::Draw) => message!("tool-draw"),
            Self::SetTool(Tool::Erase) => message!("tool-erase"),
            Self::SetTool(Tool::Select) => message!("tool-select"),
            Self::SetTool(Tool::Place(_)) => message!("place-glider"),
            Self::ToggleButterfly => message!("butterfly"),
            Self::SelectAll => message!("select-all"),
            Self::Advance => message!("advance"),
            Self::SetStampMode(StampMode::Add) => message!("stamp-add"),
            Self::SetStampMode(StampMode::Replace) => message!("stamp-replace"),
            Self::SetStampMode(StampMode::Toggle) => message!("stamp-toggle"),
            Self::NextStampMode => message!("next-stamp-mode"),
            Self::Cancel => message!("cancel"),
            Self::Copy => message!("copy"),
            Self::Cut => message!("cut"),
            Self::Delete => message!("delete"),
            Self::FillRandomly => message!("random-fill"),
            Self::Turn(Turn::Clockwise) => message!("turn-right"),
            Self::Turn(Turn::Anticlockwise) => message!("turn-left"),
            Self::Turn(Turn::LeftToRight) => message!("mirror"),
            Self::Turn(Turn::TopToBottom) => message!("flip"),
            _ => Message::NOTHING,
        }
    }
}

pub struct Editor {
    /// The tool chosen for the flat view. Until there is one, `automatic` applies.
    flat_tool: Option<Tool>,
    automatic: AutomaticTool,
    /// The tool last chosen outside the flat view, and the view it was chosen in. Any other such
    /// view uses `Tool::Move`, which cannot change a cell.
    other_tool: Option<(View, Tool)>,
    /// The tool to restore when the pattern in hand is dropped.
    previous_tool: Option<Tool>,
    pub brush: u32,
    pen_state: State,
    pub stamp_mode: StampMode,
    selection: Option<Region>,
    carrying: Carrying,
    moves: SelectionLog,
    /// What the current drag does to the selection.
    drag: Option<pointer::Drag>,
    /// The cells of a straight line that is being dragged out.
    line: Option<Arc<Pattern>>,
    /// Whether the current drag has changed any cells yet.
    has_stroked: bool,
    pointer: Option<DVec2>,
    /// Clicks in a 3D world, while the GPU finds what they hit.
    picks: VecDeque<(Pick, Tool)>,
    /// The last pattern or brush to be previewed under the pointer, and its picture.
    ghost: Option<(Arc<Pattern>, Arc<Thumbnail>)>,
    /// The copies in progress. Each returns the clipboard text and the cells that it encodes.
    pub(super) copying: Tasks<Result<(String, Pattern), WorldError>>,
    /// What was last put on the clipboard.
    copied: Option<Pattern>,
}

impl Default for Editor {
    fn default() -> Self {
        Self {
            flat_tool: None,
            automatic: AutomaticTool::default(),
            other_tool: None,
            previous_tool: None,
            brush: 1,
            pen_state: 1,
            stamp_mode: StampMode::Add,
            selection: None,
            carrying: Carrying::default(),
            moves: SelectionLog::default(),
            drag: None,
            line: None,
            has_stroked: false,
            pointer: None,
            picks: VecDeque::new(),
            ghost: None,
            copying: Tasks::default(),
            copied: None,
        }
    }
}

impl Editor {
    pub(super) fn execute(&mut self, command: EditCommand, context: &mut Context) {
        let view = context.view();
        match command {
            EditCommand::SetTool(Tool::Select) if view.is_voxels() => {
                context.tell(message!("select-needs-sheet"));
            }
            EditCommand::SetTool(tool) => self.set_tool(view, tool),
            EditCommand::SetBrush(width) => self.brush = width.clamp(1, BRUSHES[BRUSHES.len() - 1]),
            EditCommand::SetPenState(state) => self.pen_state = state.max(1),
            EditCommand::SetStampMode(mode) => self.stamp_mode = mode,
            EditCommand::NextStampMode => {
                self.stamp_mode = next_in(StampMode::VARIANTS, self.stamp_mode)
            }
            EditCommand::ToggleButterfly => self.toggle_butterfly(context),
            EditCommand::Point(pixel) => self.pointer = pixel,
            EditCommand::Click(pixel) => self.click(context, pixel),
            EditCommand::Stroke { path, begins } => self.stroke(context, &path, begins),
            EditCommand::TakeBackStroke => self.take_back_stroke(context),
            EditCommand::Line { ends, is_done } => self.draw_line(context, ends, is_done),
            EditCommand::Nudge(by) => _ = self.carry(context, CarryAction::Move(by.extend(0))),
            EditCommand::Advance => self.advance(context),
            EditCommand::DropLine => self.line = None,
            EditCommand::SelectAll => {
                if let Some(cells) = context.occupied().filter(|_| !view.is_voxels()) {
                    self.select(context, cells);
                }
            }
            EditCommand::Cancel => {
                if !self.drop_pattern(view) && self.selection.take().is_none() {
                    context.effects.push_back(Effect::Cancelled);
                }
            }
            EditCommand::Copy => self.copy(context),
            EditCommand::Cut => {
                if self.selection(view).is_some() {
                    self.copy(context);
                }
                self.fill(context, Soup::EMPTY);
            }
            EditCommand::Delete => self.fill(context, Soup::EMPTY),
            EditCommand::FillRandomly => {
                let soup = Soup::even(context.status().soup.density.0, random_seed());
                self.fill(context, soup);
            }
            EditCommand::Turn(turn) => self.turn(context, turn),
            EditCommand::Stamp(file) => self.stamp(context, &file),
            EditCommand::Receive(file) => self.receive(context, &file),
        }
    }

    pub(super) fn on_effect(&mut self, effect: &Effect, context: &Context) {
        let (view, status) = (context.view(), context.status());
        self.automatic.on_effect(effect);
        match effect {
            Effect::WorldOpened => _ = self.drop_pattern(view),
            Effect::ViewChosen => _ = self.other_tool.take_if(|(chosen_in, _)| *chosen_in != view),
            Effect::Looking => (self.flat_tool, self.other_tool) = (None, None),
            Effect::PointedOut => self.selection = None,
            Effect::SceneShown { .. } => {
                self.drop_pattern(View::Flat);
                self.other_tool = None;
                self.selection.take_if(|_| !status.rule.is_3d());
            }
            // The selection follows an undone move, and is dropped if it no longer fits in the world.
            Effect::WorldReturned { is_new } if !status.rule.is_3d() => {
                let undone = context.timeline().and_then(|it| self.moves.follow(it.chapter()));
                self.selection =
                    self.selection.map(|it| self.carrying.frame(context).or(undone).unwrap_or(it));
                self.selection.take_if(|it| *is_new || status.size_to_hold(*it) != status.size);
            }
            Effect::Copied(cells) => self.copied = Some(cells.clone()),
            _ => {}
        }
    }

    pub(super) fn collect(&mut self, context: &mut Context) {
        for copied in self.copying.take_ended() {
            match copied {
                Ok((text, cells)) => context.copy(text, cells),
                Err(error) => context.tell(Notice::of_error(message!("nothing-copied", error))),
            }
        }
        while let Some(picked) = self.picks.front().and_then(|(pick, _)| pick.try_result()) {
            if let Some((_, tool)) =
                self.picks.pop_front().filter(|_| context.view() == View::Life3d)
            {
                self.click_cube(context, &tool, picked);
            }
        }
    }

    pub(super) fn update_automatic_tool(&mut self, context: &mut Context) {
        self.automatic.update(context);
    }

    pub fn tool(&self, view: View) -> &Tool {
        match &self.other_tool {
            _ if view == View::Flat => self.flat_tool.as_ref().unwrap_or(self.automatic.tool()),
            Some((chosen_in, tool)) if *chosen_in == view => tool,
            _ => &Tool::Move,
        }
    }

    /// The state that the pen draws: the chosen one, or 1 if the rule has too few states for that.
    pub fn pen_state(&self, rule: &Rule) -> State {
        if u16::from(self.pen_state) < rule.states() { self.pen_state } else { 1 }
    }

    fn set_tool(&mut self, view: View, tool: Tool) {
        if !matches!(self.tool(view), Tool::Place(_) | Tool::Butterfly) {
            self.previous_tool = if view == View::Flat {
                self.flat_tool.clone()
            } else {
                Some(self.tool(view).clone())
            };
        }
        self.choose_tool(view, Some(tool));
    }

    fn choose_tool(&mut self, view: View, tool: Option<Tool>) {
        if view == View::Flat {
            self.flat_tool = tool
        } else {
            self.other_tool = tool.map(|it| (view, it))
        }
    }

    /// Drops the pattern or butterfly in hand, and returns whether there was one.
    fn drop_pattern(&mut self, view: View) -> bool {
        let has_one = matches!(self.tool(view), Tool::Place(_) | Tool::Butterfly);
        if has_one {
            self.choose_tool(view, self.previous_tool.clone());
        }
        has_one
    }

    fn toggle_butterfly(&mut self, context: &mut Context) {
        let view = context.view();
        if *self.tool(view) == Tool::Butterfly {
            self.drop_pattern(view);
        } else if context.status().has_butterfly {
            context.world_mut().set_butterfly(None);
        } else if context.require_2d(message!("feature-butterfly")) && view == View::Stack {
            let focus = context.viewing.viewer.cameras.sheet.cell_in_focus().extend(0);
            context.world_mut().set_butterfly(Some(focus));
        } else if !view.is_voxels() {
            self.set_tool(view, Tool::Butterfly);
            context.tell(message!("click-for-butterfly"));
        }
    }

    /// The selection, or `None` in a voxel view, which does not show one.
    pub fn selection(&self, view: View) -> Option<Region> {
        self.selection.filter(|_| !view.is_voxels())
    }

    /// Returns a preview of what a click would draw, and the cell at its origin. `None` for a one-cell brush.
    pub(super) fn ghost(&mut self, context: &Context) -> Option<(Arc<Thumbnail>, IVec3)> {
        let viewer = Some(&context.viewing.viewer).filter(|_| !context.view().is_voxels())?;
        let under_pointer = || viewer.cell_at(self.pointer?);
        let (cells, origin) = match (&self.line, self.tool(context.view())) {
            (Some(line), _) => (line.clone(), IVec3::ZERO),
            (_, Tool::Place(pattern)) => (pattern.clone(), under_pointer()?),
            (_, Tool::Draw | Tool::Erase) if self.brush > 1 => {
                (self.brushed(context, [IVec3::ZERO]).into(), under_pointer()?)
            }
            _ => return None,
        };
        self.ghost.take_if(|(pictured, _)| *pictured != cells);
        let picture = || (cells.clone(), cells.thumbnail(Marks::GHOST_SIDE).into());
        Some((self.ghost.get_or_insert_with(picture).1.clone(), origin))
    }
}
