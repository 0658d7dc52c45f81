//! The tools, the selection and the pattern in hand, and the edits that they order.

use std::sync::Arc;

use glam::{DVec2, IVec3};

use super::errand::Errand;
use super::run::Order;
use super::schedule::Task;
use super::{Command, Notice, Player, Tool, drawing};
use crate::pattern::{Edges, Pattern, PatternFile, Region, SizeText, Thumbnail, Turn};
use crate::rule::Rule;
use crate::scene::{Soup, View, random_seed};
use crate::view::{Marks, Picked, is_inverted};
use crate::world::{Brush, Edit};

/// The widths of brush that the interface offers.
pub const BRUSHES: [u32; 6] = [1, 2, 4, 8, 16, 32];

pub struct Editor {
    /// For the flat view, and for the rest.
    tools: [Tool; 2],
    /// What goes back into the hand when a pattern is dropped.
    set_aside: Tool,
    pub brush: u32,
    pub selection: Option<Region>,
    /// The cell at which the selection began.
    anchor: Option<IVec3>,
    /// Whether the drag under way has changed anything yet.
    has_stroked: bool,
    pub pointer: Option<DVec2>,
    /// The pattern or brush that was last pictured as a ghost.
    ghost: Option<(Arc<Pattern>, Arc<Thumbnail>)>,
    /// What was last put on the clipboard.
    pub copied: Option<Pattern>,
}

impl Default for Editor {
    fn default() -> Self {
        Self {
            tools: [Tool::Draw, Tool::Move],
            set_aside: Tool::Move,
            brush: 1,
            selection: None,
            anchor: None,
            has_stroked: false,
            pointer: None,
            ghost: None,
            copied: None,
        }
    }
}

impl Editor {
    pub fn tool(&self, view: View) -> &Tool {
        &self.tools[usize::from(view != View::Flat)]
    }

    pub fn set_tool(&mut self, view: View, tool: Tool) {
        match std::mem::replace(&mut self.tools[usize::from(view != View::Flat)], tool) {
            Tool::Place(_) | Tool::Butterfly => {}
            before => self.set_aside = before,
        }
    }

    /// Every view but the flat one opens with a tool that cannot change a cell.
    pub fn put_away(&mut self) {
        self.tools[1] = Tool::Move;
    }

    /// Drops the pattern or butterfly in hand, and answers whether there was one.
    pub fn drop_pattern(&mut self, view: View) -> bool {
        let has_one = matches!(self.tool(view), Tool::Place(_) | Tool::Butterfly);
        if has_one {
            self.set_tool(view, self.set_aside.clone());
        }
        has_one
    }

    /// The picture of what a click would do, where that is more than a cell.
    fn ghost(&mut self, view: View) -> Option<Arc<Thumbnail>> {
        let cells = match self.tool(view) {
            Tool::Place(pattern) => pattern.clone(),
            Tool::Draw | Tool::Erase if self.brush > 1 => {
                drawing::brushed([IVec3::ZERO], self.brush).into()
            }
            _ => return None,
        };
        self.ghost.take_if(|(pictured, _)| *pictured != cells);
        let picture = || (cells.clone(), cells.thumbnail(Marks::GHOST_SIDE).into());
        Some(self.ghost.get_or_insert_with(picture).1.clone())
    }
}

impl Player {
    /// The selection, in the views that show one.
    pub fn selection(&self) -> Option<Region> {
        self.editor.selection.filter(|_| !self.look.view.is_voxels())
    }

    pub(super) fn marks(&mut self) -> Marks {
        let pointer = self.editor.pointer.filter(|_| !self.look.view.is_voxels());
        let ghost = pointer.and_then(|pixel| {
            Some((self.editor.ghost(self.look.view)?, self.viewer.cell_at(pixel)?))
        });
        let pointed = self.lookout.named.as_ref().or(self.explorer.spotlight.as_ref());
        let spotlight = pointed.map(|seen| self.place_of(seen, self.status().generation));
        Marks { selection: self.selection(), spotlight, ghost }
    }

    fn edit(&mut self, edit: Edit, joins: bool) {
        self.run_mut().orders.push_back(Order::Edit { edit, joins });
    }

    /// Where a sheet shows live and dead swapped, so does the brush.
    fn brush_for(&self, tool: &Tool) -> Brush {
        let is_swapped = self.run().timeline().is_some_and(is_inverted);
        if (*tool == Tool::Draw) != is_swapped { Brush::Draw } else { Brush::Erase }
    }

    pub(super) fn click(&mut self, pixel: DVec2) {
        let (tool, width) = (self.tool().clone(), self.editor.brush);
        if self.look.view == View::Life3d {
            let mut work = self.schedule.work(Task::Observe);
            let pick = self.viewer.pick(&mut work, View::Life3d, pixel);
            self.schedule.submit(Task::Observe, work);
            return self.picks.extend(pick.zip(Some(tool)));
        }
        match (&tool, self.viewer.cell_at(pixel).filter(|_| self.look.view != View::Stack)) {
            (Tool::Select, _) => self.editor.selection = None,
            (Tool::Place(pattern), Some(cell)) => self.place(pattern, cell),
            (Tool::Butterfly, Some(cell)) => {
                self.editor.drop_pattern(self.look.view);
                self.send(Errand::Butterfly(Some(cell)));
            }
            (Tool::Draw | Tool::Erase, Some(cell)) => {
                let brush = if tool == Tool::Draw && width == 1 {
                    Brush::Toggle
                } else {
                    self.brush_for(&tool)
                };
                self.edit(Edit::Cells(brush, drawing::brushed([cell], width).into()), false);
            }
            _ => {}
        }
    }

    /// A click in a 3D world: on a cube's face, or in the space at the middle of the view.
    pub(super) fn sculpt(&mut self, tool: &Tool, picked: Picked) {
        let (cell, face) = match picked {
            Picked::Cube { cell, face } => (cell, face),
            Picked::Space(Some(cell)) => (cell, IVec3::ZERO),
            Picked::Space(None) => return,
        };
        let one = |brush, cell| Edit::Cells(brush, Pattern::from_iter([cell]).into());
        match tool {
            Tool::Erase if face != IVec3::ZERO => self.edit(one(Brush::Erase, cell), false),
            Tool::Draw => self.edit(one(Brush::Draw, cell + face), false),
            // Far enough out that the cube does not spoil it.
            Tool::Place(pattern) => self.place(pattern, cell + 6 * face),
            _ => {}
        }
    }

    pub(super) fn stroke(&mut self, path: &[DVec2], begins: bool) {
        let (Some(&first), Some(&last)) = (path.first(), path.last()) else { return };
        self.editor.has_stroked &= !begins;
        match self.tool().clone() {
            Tool::Erase if self.look.view.is_voxels() => self.click(last),
            _ if self.look.view.is_voxels() => {}
            tool @ (Tool::Draw | Tool::Erase) => {
                let cells =
                    drawing::brushed(drawing::traced(&self.viewer, path), self.editor.brush);
                if !cells.is_empty() {
                    let joins = std::mem::replace(&mut self.editor.has_stroked, true);
                    self.edit(Edit::Cells(self.brush_for(&tool), cells.into()), joins);
                }
            }
            Tool::Select => {
                if begins || self.editor.anchor.is_none() {
                    self.editor.anchor = self.viewer.reach(first);
                }
                if let Some((from, to)) = self.editor.anchor.zip(self.viewer.reach(last)) {
                    self.select(Region::cell(from).union(Region::cell(to)));
                }
            }
            Tool::Move | Tool::Place(_) | Tool::Butterfly => {}
        }
    }

    fn select(&mut self, mut region: Region) {
        let (size, edges) = (self.status().size, self.status().edges);
        if edges == Edges::Torus {
            region.size = region.size.min(size);
        }
        self.editor.selection = Some(region);
    }

    pub(super) fn select_all(&mut self) {
        if let Some(cells) =
            self.status().measurement.bounds.filter(|_| !self.look.view.is_voxels())
        {
            self.select(cells);
        }
    }

    /// Answers whether cells there would all be in the world. If not, it says so.
    fn has_room_for(&mut self, cells: Region) -> bool {
        let (size, edges) = (self.status().size, self.status().edges);
        let needs = self.status().size_to_hold(cells);
        if needs != size {
            let text = format!("it would be cut off there: that needs a {} world", SizeText(needs));
            self.tell(Notice::from(text).offering("Enlarge", Command::Enlarge(needs, edges)));
        }
        needs == size
    }

    fn place(&mut self, pattern: &Pattern, cell: IVec3) {
        if u16::from(pattern.top_state()) >= self.status().rule.states {
            return self.tell("the pattern has states that this rule lacks");
        }
        if pattern.bounds().is_some_and(|bounds| self.has_room_for(bounds.moved(cell))) {
            self.edit(Edit::Cells(Brush::Draw, pattern.moved(cell).into()), false);
        }
    }

    /// Takes up a file's cells, to be put down with a click.
    pub(super) fn stamp(&mut self, file: &Arc<PatternFile>) {
        let rule = file.rule.unwrap_or(Rule::LIFE);
        self.turn_to(rule);
        if self.look.view == View::Stack {
            self.set_view(View::Flat);
        }
        file.notices.iter().for_each(|notice| self.tell(notice.as_str()));
        if file.rule.is_some_and(|rule| rule != self.status().rule) {
            let text = format!(
                "the pattern is for {}, and this world runs {}",
                rule.title(),
                self.status().rule.title()
            );
            self.tell(Notice::from(text).offering("Open it alone", Command::Load(file.clone())));
        }
        let cells = file.board_and_margin().0.centred();
        if cells.is_empty() {
            return self.tell("the pattern has no cells");
        }
        self.editor.set_tool(self.look.view, Tool::Place(cells.into()));
    }

    /// A paste goes into the world that is there, unless the pattern needs a world of its own or
    /// would be lost in a soup.
    pub(super) fn receive(&mut self, file: &Arc<PatternFile>) {
        let status = self.status();
        let suits = file.rule.is_none_or(|rule| rule == status.rule) && file.world.is_none();
        if self.editor.copied.as_ref() == Some(&file.pattern) {
            self.stamp(file);
        } else if suits && !status.is_plain_soup && !self.look.view.is_voxels() {
            self.stamp(file);
            let notice = Notice::from("click to put the pattern down");
            self.tell(notice.offering("Open it alone", Command::Load(file.clone())));
        } else {
            if !status.is_plain_soup {
                self.tell("the pattern opens in a world of its own: Undo goes back");
            }
            self.load(file);
        }
    }

    pub(super) fn turn(&mut self, turn: Turn) {
        if let Tool::Place(pattern) = self.tool() {
            let turned =
                pattern.bounds().map(|frame| pattern.turned(turn, frame)).unwrap_or_default();
            self.editor.set_tool(self.look.view, Tool::Place(turned.into()));
        } else if let Some(frame) =
            self.need_selection().filter(|&it| self.has_room_for(turn.of(it)))
        {
            self.editor.selection = Some(turn.of(frame));
            self.send(Errand::Turn(turn, frame));
        }
    }

    pub(super) fn cut(&mut self) {
        if let Some(region) = self.need_selection() {
            self.send(Errand::Copy(Some(region)));
            self.fill(Soup::EMPTY);
        }
    }

    pub(super) fn fill_randomly(&mut self) {
        self.fill(Soup::even(self.status().soup.density.0, random_seed()));
    }

    pub(super) fn fill(&mut self, soup: Soup) {
        if let Some(region) = self.need_selection() {
            self.edit(Edit::Fill(region, soup), false);
        }
    }

    fn need_selection(&mut self) -> Option<Region> {
        if self.selection().is_none() {
            self.tell("select some cells first");
        }
        self.selection()
    }
}
