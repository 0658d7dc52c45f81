//! What each command does.

use std::time::Instant;

use strum::VariantArray;

use super::clock::Clock;
use super::errand::Errand;
use super::run::{Order, Run};
use super::{BRUSHES, Command, Player, Tool};
use crate::pattern::PatternFile;
use crate::rule::{Dimensions, Rule};
use crate::scene::{
    Colouring, PaletteName, Preset, Request, Setup, Soup, Speed, Start, View, random_seed,
};
use crate::view::Lesson;

const KEY_ZOOM: f64 = 2.0;
const SLOW_PACE: f64 = 5.0;
/// The paces that Faster and Slower step through.
const PACES: [f64; 11] =
    [1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0, 1e3, 3e3, Speed::FASTEST_PACE];

impl Player {
    pub fn obey(&mut self, command: Command) {
        let (view, viewport) = (self.look.view, self.viewer.viewport);
        let pace = if let Speed::Paced(pace) = self.look.speed { pace } else { f64::INFINITY };
        let occupied = self.status().measurement.bounds;
        if matches!(command, Command::Fit | Command::ResetCamera | Command::SetFocus(_)) {
            self.lookout.let_go();
        }
        if command.is_deed() {
            self.schedule.forgive_debt();
        }
        let cameras = &mut self.viewer.cameras;
        match command {
            Command::TogglePlay if self.clock.is_some() => self.clock = None,
            Command::TogglePlay => self.clock = Some(Clock::start(Instant::now())),
            Command::Step => {
                self.clock = None;
                self.run_mut().orders.push_back(Order::Step);
            }
            Command::StepBack => self.pause_and(Errand::StepBack),
            Command::Seek(generation) => self.pause_and(Errand::Seek(generation)),
            Command::PlaySlowly => {
                self.look.speed = Speed::Paced(SLOW_PACE);
                self.clock = Some(Clock::start(Instant::now()));
            }
            Command::Faster => {
                self.look.speed =
                    PACES.into_iter().find(|&next| next > pace).map_or(Speed::Max, Speed::Paced);
            }
            Command::Slower => {
                self.look.speed =
                    Speed::Paced(PACES.into_iter().rfind(|&next| next < pace).unwrap_or(pace));
            }
            Command::SetSpeed(speed) => self.look.speed = speed,

            Command::Reset if self.talk.is_presenting => self.restore_slide(),
            Command::Reset => self.pause_and(Errand::Reset),
            Command::Clear => self.pause_and(Errand::Restart(Start::nothing())),
            Command::NewSoup => {
                self.obey(Command::Sow(Soup { seed: random_seed(), ..self.status().soup }))
            }
            Command::Sow(soup) => self.send(Errand::Restart(Start::Soup(soup))),
            Command::Open(setup) => self.open(setup),
            Command::SetRule(rule) => self.set_rule(rule),
            Command::Load(file) => self.load(&file),
            Command::Stamp(file) => self.stamp(&file),
            Command::Receive(file) => self.receive(&file),
            Command::Save(path) => self.send(Errand::Snapshot(path)),
            Command::SetSize(size) => self.send(Errand::SetSize(size)),
            Command::SetEdges(edges) => self.send(Errand::SetEdges(edges)),
            Command::Enlarge(size, edges) => self.send(Errand::Enlarge(size, edges)),
            Command::Crop(size, edges) => self.send(Errand::Crop(size, edges)),

            Command::SetView(view) => self.set_view(view),
            Command::SetPalette(palette) => self.look.palette = palette,
            Command::NextPalette => {
                let all = PaletteName::VARIANTS;
                self.look.palette = all[(self.look.palette as usize + 1) % all.len()];
            }
            Command::SetColouring(colouring) => {
                if self.is_flat_for("a colouring") {
                    self.look.colouring = colouring;
                }
            }
            Command::NextColouring => {
                let all = Colouring::VARIANTS;
                self.obey(Command::SetColouring(
                    all[(self.look.colouring as usize + 1) % all.len()],
                ));
            }
            Command::ToggleExplain => self.toggle_explaining(),
            Command::ToggleCounters => self.look.counters ^= true,
            Command::ToggleTrails => self.look.trails ^= true,
            Command::ToggleGrid => self.look.hide_grid ^= true,
            Command::ToggleAsh => self.look.stack.hide_ash ^= true,
            Command::SetStack(stack) => self.look.stack = stack,
            Command::SetFocus(focus) => cameras.sheet.set_focus(focus),
            Command::SetCut(cut) => self.look.cut = cut,

            Command::Fit => self.viewer.fit(view, occupied),
            Command::ResetCamera => {
                if let Some(orbit) = cameras.orbit(view) {
                    orbit.reset_angle();
                }
                self.viewer.fit(view, None);
            }
            Command::ToggleOrbit if self.reduced_motion => {
                self.tell("nothing orbits while motion is reduced");
            }
            Command::ToggleOrbit => self.look.orbit ^= true,
            Command::ZoomIn => cameras.zoom_about(view, &viewport, KEY_ZOOM, viewport.centre),
            Command::ZoomOut => {
                cameras.zoom_about(view, &viewport, 1.0 / KEY_ZOOM, viewport.centre)
            }
            Command::Zoom { factor, about } => cameras.zoom_about(view, &viewport, factor, about),
            Command::Drag(pixels) => cameras.drag(view, &viewport, pixels),
            Command::Pan(pixels) => cameras.pan(view, &viewport, pixels),

            Command::SetTool(Tool::Select) if view.is_voxels() => {
                self.tell("cells are selected in the flat view, or on the sphere or doughnut");
            }
            Command::SetTool(tool) => self.editor.set_tool(view, tool),
            Command::SetBrush(width) => {
                self.editor.brush = width.clamp(1, BRUSHES[BRUSHES.len() - 1])
            }
            Command::Point(pixel) => self.editor.pointer = pixel,
            Command::Click(pixel) => self.click(pixel),
            Command::Stroke { path, begins } => self.stroke(&path, begins),
            Command::SelectAll => self.select_all(),
            Command::Cancel if self.talk.is_presenting => self.obey(Command::StopPresenting),
            Command::Cancel => self.cancel(),
            Command::Copy => self.send(Errand::Copy(self.selection())),
            Command::Cut => self.cut(),
            Command::Delete => self.fill(Soup::EMPTY),
            Command::FillRandomly => self.fill_randomly(),
            Command::Turn(turn) => self.turn(turn),
            Command::Undo => self.pause_and(Errand::Undo),
            Command::Redo => self.pause_and(Errand::Redo),

            Command::SetWhenSettled(then) => self.explorer.when_settled = then,
            Command::TakeCensus => self.take_census(),
            Command::CancelCensus => self.explorer.cancel_census(),
            Command::CancelWatchForm => self.explorer.cancel_tracing(),
            Command::Visit(kind) => self.visit(kind),
            Command::WatchForm(kind) => self.watch_form(kind),
            Command::CopyObject(kind) => self.copy_object(kind),
            Command::SaveObject(kind) => self.save_object(kind),
            Command::Inspect(pixel) => self.lookout.rest_at(pixel),
            Command::NextActivePlace => self.seek_active_place(),
            Command::FollowShip => self.toggle_following(),
            Command::ToggleButterfly => self.toggle_butterfly(),

            Command::Show(scene) => self.talk.show(scene),
            Command::TakeUp(scenes) => self.take_up_scenes(&scenes),
            Command::OpenDeck(deck, place) => self.open_deck(deck, place),
            Command::UpdateDeck { deck, place, restages } => {
                self.talk.revise(deck, place, restages)
            }
            Command::GoToSlide(place) => self.talk.go_to(place),
            Command::NextSlide => self.turn_page(1),
            Command::PreviousSlide => self.turn_page(-1),
            Command::RestoreSlide => self.restore_slide(),
            Command::Present => self.present(),
            Command::StopPresenting => {
                (self.talk.is_presenting, self.talk.is_blank) = (false, false)
            }
            Command::ToggleBlank => {
                self.talk.is_blank ^= self.talk.is_presenting;
                self.restart_clock();
            }
            Command::AddSlide | Command::UpdateSlide | Command::Export => {
                let mut look = self.viewer.framed(&self.look, occupied);
                look.framing.drift = self.lookout.velocity().filter(|_| view != View::Life3d);
                self.send(Errand::Capture(look.into(), command));
            }

            Command::SetReducedMotion(reduced) => self.reduced_motion = reduced,
            Command::Paste
            | Command::PasteAsStamp
            | Command::ChooseFile
            | Command::ChooseDestination
            | Command::Resume
            | Command::Revise(_)
            | Command::RestoreDeck { .. }
            | Command::ChooseDeckDestination
            | Command::CancelExport
            | Command::ExportCensus
            | Command::ToggleGraph
            | Command::ToggleLibrary
            | Command::TogglePanel
            | Command::ToggleHelp
            | Command::ToggleFullscreen
            | Command::Quit => {}
        }
        self.has_news = true;
    }

    pub(super) fn send(&mut self, errand: Errand) {
        let orders = &mut self.run_mut().orders;
        // A slider gives orders faster than they can be carried out, and only its last matters.
        let replaces = |last: &mut Order| {
            matches!(
                (&*last, &errand),
                (Order::Errand(Errand::Restart(_)), Errand::Restart(_))
                    | (Order::Errand(Errand::Seek(_)), Errand::Seek(_))
                    | (Order::Errand(Errand::SetRule(_)), Errand::SetRule(_))
            )
        };
        orders.pop_back_if(replaces);
        orders.push_back(Order::Errand(errand));
    }

    fn cancel(&mut self) {
        if self.editor.drop_pattern(self.look.view) || self.editor.selection.take().is_some() {
            return;
        }
        self.lookout.let_go();
        if self.explorer.spotlight.take().is_none() && self.status().has_butterfly {
            self.send(Errand::Butterfly(None));
        }
    }

    fn toggle_explaining(&mut self) {
        self.look.explain ^= true;
        let is_close =
            self.viewer.cameras.sheet.cell_points(&self.viewer.viewport) > Lesson::SMALLEST_CELL;
        if self.look.explain && (self.look.view.is_voxels() || !Lesson::suits(&self.status().rule))
        {
            self.tell("cells are explained on a flat or bent world, under a rule without B0");
        } else if self.look.explain && !is_close {
            self.tell("zoom in to see each cell explained");
        }
    }

    fn toggle_butterfly(&mut self) {
        if *self.tool() == Tool::Butterfly {
            self.editor.drop_pattern(self.look.view);
        } else if self.status().has_butterfly {
            self.send(Errand::Butterfly(None));
        } else if self.is_flat_for("a butterfly") && self.look.view == View::Stack {
            let focus = self.viewer.cameras.sheet.focus().floor().as_ivec2().extend(0);
            self.send(Errand::Butterfly(Some(focus)));
        } else if !self.look.view.is_voxels() {
            self.editor.set_tool(self.look.view, Tool::Butterfly);
            self.tell("click a cell: a second world will run with it flipped");
        }
    }

    fn pause_and(&mut self, errand: Errand) {
        self.clock = None;
        self.send(errand);
    }

    pub(super) fn set_view(&mut self, view: View) {
        let dimensions = if view == View::Life3d { Dimensions::Three } else { Dimensions::Two };
        let first = || Run::new(Preset::setup(Preset::default_rule(dimensions), random_seed()));
        self.runs[usize::from(view == View::Life3d)].get_or_insert_with(first);
        if view != self.look.view {
            self.look.view = view;
            self.look.cut = 0.0;
            self.is_observed = false;
            self.editor.put_away();
            self.restart_clock();
        }
    }

    /// Changes to a view that can show a world with this rule.
    pub(super) fn turn_to(&mut self, rule: Rule) {
        if rule.is_3d() != (self.look.view == View::Life3d) {
            self.set_view(if rule.is_3d() { View::Life3d } else { View::Flat });
        }
    }

    fn open(&mut self, setup: Setup) {
        let rule = setup.rule;
        self.talk.leave_scene();
        match &mut self.runs[usize::from(rule.is_3d())] {
            Some(run) => run.orders.push_back(Order::Errand(Errand::Open(setup))),
            none => *none = Some(Run::new(setup)),
        }
        self.turn_to(rule);
        self.editor.drop_pattern(self.look.view);
    }

    pub(super) fn load(&mut self, file: &PatternFile) {
        match (Request { file: Some(file.clone()), ..Request::default() }).resolve() {
            Ok((setup, notices)) => {
                let (rule, before) = (setup.rule, self.status().rule);
                if rule != before && rule.dimensions() == before.dimensions() {
                    self.tell(format!(
                        "the rule is now {}, which the pattern is for",
                        rule.title()
                    ));
                }
                for notice in notices {
                    self.tell(notice);
                }
                self.open(setup);
            }
            Err(error) => self.tell(error),
        }
    }

    fn set_rule(&mut self, rule: Rule) {
        if self.runs[usize::from(rule.is_3d())].is_none() {
            return self.open(Preset::setup(rule, random_seed()));
        }
        self.turn_to(rule);
        if rule.states != self.status().rule.states && self.status().rule.states > 2 {
            self.tell("the new rule has other states, so only live cells are kept");
        }
        self.send(Errand::SetRule(rule));
    }
}
