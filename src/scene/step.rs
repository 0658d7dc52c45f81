//! Steps: the changes that *next* makes within a slide, without restarting its world.
//!
//! A step first changes the rule and the cells, and then runs. Its [scene](Step::scene) is the result assuming that
//! every counted run finishes and the world never plays freely, so it is the same every time.

use std::sync::Arc;

use glam::{DVec2, UVec3};

use super::mark::{size_of_box, vector};
use super::request::bad_key;
use super::{Look, Mark, Property, RequestError, Scene, Setup, Slide, Timing, View};
use crate::pattern::format::{NO_BUDGET, Overrides, Reader};
use crate::pattern::{Edges, FURTHEST, Pattern, Region, SizeText, library};
use crate::rule::Rule;
use crate::words::{ToMessage, in_bytes, message};

/// Limits for one slide, including its steps.
const MOST_STEPS: usize = 100;
const MOST_MARKS: usize = 100;
const MOST_STAMPED_BYTES: u64 = 8 << 20;
/// The minimum length of a step in a clip, unless it sets `seconds`.
const SECONDS: f64 = 3.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub keys: Slide,
    pub scene: Arc<Scene>,
    pub intervention: Option<Intervention>,
    /// `None` leaves the world playing or paused as it was.
    pub run: Option<Run>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Run {
    On,
    /// Run this many generations, then pause.
    For(u64),
}

/// An external change to a world: a new rule, an emptied box, erased cells or stamped cells, in that order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Intervention {
    pub rule: Option<Rule>,
    pub emptied: Option<Region>,
    pub erased: Arc<Pattern>,
    pub stamped: Arc<Pattern>,
}

impl Intervention {
    pub fn changes_cells(&self) -> bool {
        self.emptied.is_some() || self.bytes() > 0
    }

    pub fn bytes(&self) -> u64 {
        (self.erased.tile_count() + self.stamped.tile_count()) * Pattern::TILE_BYTES
    }
}

impl Step {
    pub fn moves_camera(&self) -> bool {
        self.keys.moves_camera()
    }

    pub fn moves_world(&self) -> bool {
        self.run.is_some() || self.intervention.is_some()
    }

    /// Returns the generation at which the step applies and the one at which the world then pauses, for a world that is
    /// at `now` and due to pause at `stop`. A step that changes or runs the world first finishes the current run.
    pub fn timing(&self, now: u64, stop: Option<u64>) -> (u64, Option<u64>) {
        let at = stop.filter(|_| self.moves_world()).map_or(now, |stop| stop.max(now));
        match self.run {
            Some(Run::On) => (at, None),
            Some(Run::For(generations)) => (at, Some(at.saturating_add(generations))),
            None => (at, stop),
        }
    }

    /// Returns the step's look for a world that is actually at `generation`, and whose previous look was `before`.
    pub fn look_at(&self, generation: u64, before: &Look) -> Look {
        let mut look = self.scene.look.clone();
        let (framing, lead) =
            (&mut look.framing, generation as f64 - self.scene.opening_generation() as f64);
        framing.centre = framing.centre.map(|it| it + framing.drift.unwrap_or_default() * lead);
        // An orbiting camera continues from its current position.
        if before.orbit && before.view == look.view && look.view != View::Flat {
            framing.angle = self.keys.angle.or(before.framing.angle);
            framing.centre = self.keys.centre.or(before.framing.centre);
        }
        look
    }

    /// Returns the step's scene when the step is actually taken at generation `at`, following the scene `shown`.
    pub fn scene_after(&self, shown: &Scene, at: u64) -> Scene {
        let mut scene = Scene::clone(&self.scene);
        let kept = scene.marks.len() - self.keys.mark.as_ref().map_or(0, Vec::len);
        // If the step is taken late, stamped cells and their marks are late too, but the rest of the world is not.
        let is_late = |mark: &Mark| {
            self.scene.interventions.iter().any(|(after, it)| {
                // No ship of Life's is faster than half a cell a generation.
                let age = mark
                    .since
                    .saturating_sub(self.scene.setup.first_generation().saturating_add(*after));
                let reach = UVec3::splat((age / 2).min(FURTHEST.into()) as u32 + 2);
                it.stamped
                    .bounds()
                    .is_some_and(|cells| cells.grown(reach).intersection(mark.cells).is_some())
            })
        };
        for (place, mark) in scene.marks.iter_mut().enumerate() {
            match shown.marks.get(place).filter(|_| place < kept) {
                Some(known) => mark.clone_from(known),
                None if is_late(mark) => mark.since = mark.since.max(at),
                None => {}
            }
        }
        scene
    }
}

impl Slide {
    /// Resolves the steps of a slide whose own scene is `opening`.
    pub(super) fn steps(&self, opening: &Scene, usual: &Look) -> Result<Vec<Step>, RequestError> {
        if let Some(key) = self.key_with(&[Property::StepOnly]) {
            return bad_key(key, message!("key-of-step", key));
        }
        let written = self.step.as_deref().unwrap_or_default();
        let marks = written.iter().chain([self]).map(|it| it.mark.as_ref().map_or(0, Vec::len));
        if written.len() > MOST_STEPS || marks.sum::<usize>() > MOST_MARKS {
            return bad_key("step", message!("many-steps", steps = MOST_STEPS, marks = MOST_MARKS));
        }
        let mut in_effect = Self { step: None, mark: None, ..self.clone() };
        let mut steps: Vec<Step> = Vec::new();
        for (place, keys) in written.iter().enumerate() {
            let before = steps.last().map_or(opening, |step| &step.scene);
            let step = keys.as_step(&mut in_effect, before, usual);
            steps.push(step.map_err(|cause| RequestError::Within("step", place, cause.into()))?);
        }
        Ok(steps)
    }

    /// Resolves these keys as a step. `in_effect` holds the keys in effect before the step, and is updated to those
    /// after.
    fn as_step(
        &self,
        in_effect: &mut Self,
        before: &Scene,
        usual: &Look,
    ) -> Result<Step, RequestError> {
        if let Some(key) = self.key_with(&[Property::SlideOnly, Property::OfWorld]) {
            let problem = if key == "text" {
                message!("text-in-step")
            } else {
                message!("key-of-slide", key)
            };
            return bad_key(key, problem);
        }
        self.check_limits()?;
        let run = match (self.play, self.generations) {
            (Some(false), Some(_)) => {
                return bad_key("play", message!("pause-and-run"));
            }
            (_, Some(generations)) => Some(Run::For(generations)),
            (play, None) => play.map(|plays| if plays { Run::On } else { Run::For(0) }),
        };
        if self.ramp.is_some() && self.speed.is_none() {
            return bad_key("ramp", message!("ramp-without-speed"));
        }
        let intervention = self.intervention(before)?;
        let (unfinished, own) =
            (before.timing.stop_after.unwrap_or(0), self.generations.unwrap_or(0));
        let mut scene = before.clone().later(unfinished);
        let earlier = before.framed_after.unwrap_or(before.generations);
        scene.framed_after = Some(if self.moves_camera() { scene.generations } else { earlier });
        scene.interventions.extend(intervention.clone().map(|it| (scene.generations, it)));
        if scene.interventions.iter().map(|(_, it)| it.bytes()).sum::<u64>() > MOST_STAMPED_BYTES {
            return bad_key(
                "stamp",
                message!("stamps-too-large", most = in_bytes(MOST_STAMPED_BYTES)),
            );
        }
        if self.clear_marks == Some(true) {
            scene.marks.clear();
        }
        scene.marks.extend(self.marks(&scene)?);

        in_effect.drift_on(unfinished);
        in_effect.drop_conflicts(self, before);
        let glide = self.glide.or(in_effect.glide).unwrap_or(Timing::default().glide);
        *in_effect = Self { glide: in_effect.glide, ..self.clone().over(in_effect) };
        in_effect.drift_on(own);
        scene.look = in_effect.checked_look(usual, &scene.setup)?;
        (scene.caption, scene.notes) =
            (in_effect.caption(&scene.setup), in_effect.notes.clone().unwrap_or_default());
        let ramp = self.ramp_seconds(glide);
        let running =
            ramp + own as f64 / scene.look.step_by as f64 / scene.look.speed.recorded() + 1.0;
        let rests = run.map_or(before.timing.stop_after.is_some(), |run| run != Run::On);
        let seconds = self.seconds.unwrap_or(running.max(glide).clamp(SECONDS, 600.0));
        scene.timing = Timing { glide, seconds, stop_after: rests.then_some(0), hold: 0.0 };
        Ok(Step { keys: self.clone(), scene: scene.later(own).into(), intervention, run })
    }

    pub(super) fn marks(&self, scene: &Scene) -> Result<Vec<Mark>, RequestError> {
        let written = self.mark.iter().flatten().enumerate();
        let resolved = written.map(|(place, keys)| {
            let mark = keys.resolve(&scene.setup.rule, scene.opening_generation());
            mark.map_err(|cause| RequestError::Within("mark", place, cause.into()))
        });
        resolved.collect()
    }

    /// The seconds in which a step changes the speed. Without `ramp`, it does so during the camera's glide.
    pub(super) fn ramp_seconds(&self, glide: f64) -> f64 {
        self.ramp.unwrap_or(if self.speed.is_some() && self.moves_camera() { glide } else { 0.0 })
    }

    pub(super) fn moves_camera(&self) -> bool {
        self.key_with(&[Property::OfCamera]).is_some()
    }

    pub(super) fn changes_cells(&self) -> bool {
        self.stamp.is_some() || self.erase.is_some() || self.erase_box.is_some()
    }

    fn drift_on(&mut self, generations: u64) {
        let way = self.drift.unwrap_or(DVec2::ZERO) * generations as f64;
        self.centre = self.centre.map(|centre| centre + way);
    }

    /// Drops those keys of `scene` that would conflict with the overriding keys `over`.
    fn drop_conflicts(&mut self, over: &Self, scene: &Scene) {
        self.leave_view(over.view, scene);
        self.zoom.take_if(|_| over.show.is_some());
        self.show.take_if(|_| over.zoom.is_some());
        self.slice.take_if(|_| over.cut.is_some());
        self.drift.take_if(|_| over.centre.is_some());
    }

    /// If `other` is a different view, drops the camera keys, and any colouring that the new view lacks.
    pub(super) fn leave_view(&mut self, other: Option<View>, Scene { look, setup, .. }: &Scene) {
        if let Some(view) = other.filter(|&view| view != look.view) {
            (self.show, self.zoom, self.angle, self.pan, self.frame) = Default::default();
            self.colouring.take_if(|it| it.refusal(view, setup.size).is_some());
        }
    }

    fn intervention(&self, before: &Scene) -> Result<Option<Intervention>, RequestError> {
        let (setup, dimensions) = (&before.setup, before.setup.rule.dimensions());
        let typed = self.rule.as_ref();
        let rule = typed.map(|it| Rule::read(it.name(), dimensions)).transpose()?.map(|it| it.rule);
        if typed.is_some_and(|it| it.topology().is_some())
            || rule.is_some_and(|it| it.dimensions() != dimensions)
        {
            return bad_key("rule", message!("step-other-world"));
        }
        if let Some(needs) = rule.and_then(|rule| setup.edges.need_unmet_by(&rule)) {
            return bad_key("rule", message!("edges-unsuitable", edges = setup.edges, needs));
        }
        if self.at.is_some() && !self.changes_cells() {
            return bad_key("at", message!("at-without-stamp"));
        }
        let after = rule.unwrap_or(before.opening_rule());
        let [erased, stamped] =
            [("erase", &self.erase), ("stamp", &self.stamp)].map(|(key, text)| {
                let placed = text.as_deref().map(|text| self.read_stamp(key, text, before, &after));
                placed.transpose().map(|it| Arc::new(it.unwrap_or_default()))
            });
        let intervention = Intervention {
            rule,
            emptied: self.box_to_empty(setup)?,
            erased: erased?,
            stamped: stamped?,
        };
        Ok(Some(intervention).filter(|it| *it != Intervention::default()))
    }

    /// Returns the part of the world that `erase-box` covers.
    fn box_to_empty(&self, setup: &Setup) -> Result<Option<Region>, RequestError> {
        let Some(sides) = &self.erase_box else { return Ok(None) };
        let size = size_of_box("erase-box", sides, &setup.rule)?;
        let at = self
            .at
            .as_ref()
            .map(|it| vector("at", it, &setup.rule, FURTHEST.into()))
            .transpose()?;
        let asked = Region::centred(size).moved(at.unwrap_or_default().floor().as_ivec3());
        let board = setup.edges.extent(setup.bounds());
        let inside = match setup.edges {
            Edges::Torus | Edges::Tube { .. } => {
                Some(Region { size: size.min(board.size), ..asked })
            }
            _ => asked.intersection(board),
        };
        let outside = || {
            RequestError::Key("erase-box", message!("stamp-outside", world = SizeText(board.size)))
        };
        inside.map(Some).ok_or_else(outside)
    }

    /// Reads and positions the pattern of a `stamp` or `erase` key. `text` is a built-in name or a pattern file's text.
    fn read_stamp(
        &self,
        key: &'static str,
        text: &str,
        Scene { setup, .. }: &Scene,
        rule: &Rule,
    ) -> Result<Pattern, RequestError> {
        let refusal =
            |problem| RequestError::Key(key, message!("in-file", name = key, cause = problem));
        let name = rule.to_string();
        let reader = Reader::within(NO_BUDGET).under(Overrides {
            rule: Some(&name),
            has_size: true,
            has_edges: true,
        });
        let file = match library::find(text) {
            Ok(entry) => entry.file(),
            Err(_) if text.contains(['!', '$', '\n']) => {
                reader.read(text.as_bytes()).map_err(|it| refusal(it.message()))?
            }
            Err(error) => return Err(refusal(error.message())),
        };
        let at = self.at.as_ref().map(|it| vector("at", it, rule, FURTHEST.into())).transpose()?;
        let pattern = match at {
            Some(at) => file.pattern.centred().into_moved(at.floor().as_ivec3()),
            None => file.pattern,
        };
        let (board, state) = (setup.edges.extent(setup.bounds()), pattern.top_state());
        let fits = |cells: Region| match setup.edges {
            Edges::Torus | Edges::Tube { .. } => cells.size.cmple(board.size).all(),
            _ => board.contains(cells),
        };
        if u16::from(state) >= rule.states() {
            Err(refusal(RequestError::States { state, rule: *rule }.message()))
        } else if pattern.bounds().is_none_or(fits) {
            Ok(pattern)
        } else {
            Err(refusal(message!("stamp-outside", world = SizeText(board.size))))
        }
    }
}
