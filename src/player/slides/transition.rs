//! The timed effects that open a slide or a step: its fade, the hold on its first generation, and its speed ramp.

use std::sync::Arc;

use crate::player::Context;
use crate::player::playback::schedule::Activity;
use crate::scene::{Look, Ramp, Scene, Speed, Timing};

#[derive(Default)]
pub struct Transition {
    /// The scene whose captions are fading out. `is_step` is whether it belongs to the same slide.
    pub leaving: Option<Arc<Scene>>,
    pub is_step: bool,
    fades: bool,
    /// Whether the world fades too, from a picture that the viewer holds.
    fades_world: bool,
    /// Whether the transition is waiting until the new world can be drawn.
    pub(in crate::player) awaits_world: bool,
    /// The seconds since the transition began. The world is held still until this reaches `hold`.
    age: f64,
    hold: f64,
    ramp: Option<Ramp>,
}

impl Transition {
    /// Begins the transition to a slide. Call it before the world and the look change.
    pub(super) fn begin_slide(
        &mut self,
        scene: &Scene,
        leaving: Option<Arc<Scene>>,
        is_in_deck: bool,
        context: &mut Context,
    ) {
        let moves = !context.viewing.reduced_motion;
        let fades = moves && context.timeline().is_some() && self.hold_picture(context);
        let runs = moves && is_in_deck && scene.timing.stop_after != Some(0);
        let hold = if runs {
            scene.timing.hold.max(Timing::FADE).max(1.0 / scene.look.speed.recorded())
        } else {
            0.0
        };
        *self = Self {
            leaving,
            fades,
            fades_world: fades,
            awaits_world: true,
            hold,
            ..Self::default()
        };
    }

    /// Begins the transition to a step with this `look`. Call it before the look changes.
    pub(super) fn begin_step(
        &mut self,
        look: &Look,
        leaving: Option<Arc<Scene>>,
        ramp: Option<Ramp>,
        context: &mut Context,
    ) {
        let fades = !context.viewing.reduced_motion;
        let fades_world =
            fades && context.viewing.look.jumps_to(look) && self.hold_picture(context);
        let ramp = ramp.filter(|it| !it.is_over_after(0.0));
        *self = Self {
            leaving,
            is_step: true,
            fades,
            fades_world,
            awaits_world: fades_world,
            ramp,
            ..Self::default()
        };
    }

    /// Keeps the current picture to fade from. Returns `false` if it cannot be drawn yet.
    fn hold_picture(&self, Context { viewing, playback, .. }: &mut Context) -> bool {
        if viewing.is_ready() {
            let mut work = playback.schedule.work(Activity::Draw);
            viewing.viewer.hold_picture(&mut work, &viewing.look, self.presence_of_world());
            playback.schedule.submit(Activity::Draw, work);
        }
        viewing.is_ready()
    }

    /// The opacity of the new captions, from 0 to 1.
    pub fn presence(&self) -> f64 {
        if self.fades { Timing::presence(self.age) } else { 1.0 }
    }

    pub(in crate::player) fn presence_of_world(&self) -> f64 {
        if self.fades_world { self.presence() } else { 1.0 }
    }

    pub(in crate::player) fn holds_world(&self) -> bool {
        self.age < self.hold
    }

    /// Whether the transition needs more frames.
    pub(in crate::player) fn is_under_way(&self) -> bool {
        !self.awaits_world && (self.presence() < 1.0 || self.holds_world() || self.ramp.is_some())
    }

    pub(super) fn rest_of_ramp(&self) -> Option<Ramp> {
        self.ramp.map(|it| it.rest_after(self.age))
    }

    /// Ends the hold and the speed ramp, because the user has taken over playback.
    pub(in crate::player) fn end_hold_and_ramp(&mut self) {
        (self.hold, self.ramp) = (0.0, None);
    }

    pub(in crate::player) fn advance(&mut self, seconds: f64, look: &mut Look) {
        self.age += if self.awaits_world { 0.0 } else { seconds };
        if let Some(ramp) = self.ramp {
            look.speed = match ramp.speed_after(self.age) {
                // The speed is rounded because the toolbar shows it, and it may be saved.
                Speed::Paced(pace) if !ramp.is_over_after(self.age) => {
                    Speed::Paced((100.0 * pace).round() / 100.0)
                }
                speed => speed,
            };
            self.ramp.take_if(|_| ramp.is_over_after(self.age));
        }
    }
}
