//! The frames of one slide or one step. Time is counted in frames, so the result is the same on any machine.

use crate::gpu::Gpu;
use crate::scene::{Look, Ramp, Scene, Step, View};
use crate::view::ORBIT_RATE;

pub struct Shot {
    pub scene: Scene,
    /// The step that this shot takes in the previous shot's world. `None` for the start of a slide.
    pub step: Option<Step>,
    pub frames: u64,
    /// The generation of the first frame, and the generation at which the shot pauses.
    pub first: u64,
    stop: Option<u64>,
    /// The number of frames for which the first generation is held.
    held: u64,
    /// The steps of the look's `step_by` generations, and the degrees of camera orbit, per frame.
    pub generations: f64,
    pub degrees: f64,
    /// A changing speed that overrides `generations`, and the frame rate.
    ramp: Option<(Ramp, f64)>,
    /// Whether the camera keeps up with a 3D world as it grows.
    pub follows: bool,
    /// The look whose camera the shot moves to.
    pub destination: Option<Look>,
}

impl Shot {
    pub fn of(scene: Scene, frames: u64, fps: f64) -> Self {
        let degrees =
            if scene.look.orbit && scene.look.view != View::Flat { ORBIT_RATE / fps } else { 0.0 };
        let (first, generations) = (scene.opening_generation(), scene.look.speed.recorded() / fps);
        let stop = scene.timing.stop_after.map(|it| first.saturating_add(it));
        Self {
            scene,
            step: None,
            frames,
            first,
            stop,
            held: 0,
            generations,
            degrees,
            ramp: None,
            follows: true,
            destination: None,
        }
    }

    /// Returns the shots of a slide and its steps. Each lasts `frames` frames if given, or else its own seconds.
    pub fn of_slide(slide: &Scene, frames: Option<u64>, fps: f64, is_in_deck: bool) -> Vec<Self> {
        let length =
            |scene: &Scene| frames.unwrap_or((scene.timing.seconds * fps).round().max(1.0) as u64);
        let held =
            if is_in_deck { ((slide.timing.hold * fps) as u64).min(length(slide) / 2) } else { 0 };
        let mut shots = vec![Self { held, ..Self::of(slide.clone(), length(slide), fps) }];
        for step in &slide.steps {
            let before = &shots[shots.len() - 1];
            let (first, stop) = step.timing(before.generation(before.frames), before.stop);
            let under_way =
                before.ramp.map(|(ramp, _)| ramp.rest_after(before.frames as f64 / fps));
            let ramp = Ramp::of(step, before.scene.look.speed, under_way).map(|it| (it, fps));
            let shot = Self::of(Scene::clone(&step.scene), length(&step.scene), fps);
            shots.push(Self { step: Some(step.clone()), first, stop, ramp, ..shot });
        }
        shots
    }

    /// Estimates the cost of recording the shot, in frames. Stepping to its first generation can be most of the cost.
    pub fn cost(&self, gpu: &Gpu) -> f64 {
        let run_up = if self.step.is_some() { 0 } else { self.scene.generations };
        let updates = run_up as f64 * self.scene.setup.workload() as f64;
        self.frames as f64 + updates / gpu.capacity.class.updates_a_second()
    }

    /// Returns the generation that a frame shows.
    pub fn generation(&self, frame: u64) -> u64 {
        // A step with a single frame shows its final generation.
        if let Some(stop) = self.stop.filter(|_| self.frames == 1 && self.step.is_some()) {
            return stop;
        }
        let frames = frame.saturating_sub(self.held) as f64;
        let due = self
            .ramp
            .map_or(frames * self.generations, |(ramp, fps)| ramp.generations_after(frames / fps));
        let due = ((due * (1.0 + 1e-12)) as u64).saturating_mul(self.scene.look.step_by);
        self.first.saturating_add(due).min(self.stop.unwrap_or(u64::MAX))
    }
}
