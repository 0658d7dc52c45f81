//! A camera that circles a box. In a volume, x and y are the world's and z is up.

use glam::{DVec2, DVec3};

use crate::pattern::Region;
use crate::scene::Framing;
use crate::view::motion::Glide;
use crate::view::{Motion, Viewport};

/// Degrees around, and above the horizon.
const FIRST_ANGLE: DVec2 = DVec2::new(-30.0, 24.0);
const STEEPEST: f64 = 89.0;
/// Degrees for a drag across the stage.
const TURN_RATE: f64 = 200.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub angle: DVec2,
    /// The box that it frames.
    pub centre: DVec3,
    pub half_size: DVec3,
    /// Below 1, it leaves out the box's corners.
    tightness: f64,
    /// From the box's centre to what it looks at.
    pan: DVec3,
    /// The logarithm of how many times closer it is than shows the whole box.
    closeness: f64,
}

/// What a camera should keep in view.
#[derive(Clone, Copy)]
pub struct Subject {
    pub bounds: Region,
    /// Whether it reaches into the corners of its bounds, as what grows freely seldom does.
    pub is_boxy: bool,
}

/// Where a camera is, and its axes.
pub struct Eye {
    pub position: DVec3,
    pub right: DVec3,
    pub down: DVec3,
    pub forward: DVec3,
}

/// The direction from the centre towards something at `angle`.
pub fn direction(angle: DVec2) -> DVec3 {
    let ((x, y), (up, level)) = (angle.x.to_radians().sin_cos(), angle.y.to_radians().sin_cos());
    DVec3::new(x * level, y * level, up)
}

impl Pose {
    fn distance(&self, viewport: &Viewport) -> f64 {
        // A cylinder round the box, so that the framing holds still while the camera circles.
        let (across, half_height) = (self.half_size.truncate().length(), self.half_size.z);
        let (rise, run) = self.angle.y.to_radians().abs().sin_cos();
        let reach = viewport.focal_length() / (0.48 * viewport.stage);
        let for_width = across * reach.x.hypot(run);
        let for_height = (across * rise + half_height * run) * reach.y
            + (across * run - half_height * rise).abs();
        for_width.max(for_height) * self.tightness / self.closeness.exp()
    }

    pub fn eye(&self, viewport: &Viewport) -> Eye {
        let back = direction(self.angle);
        Eye {
            position: self.centre + self.pan + back * self.distance(viewport),
            right: direction(DVec2::new(self.angle.x + 90.0, 0.0)),
            down: direction(self.angle - DVec2::Y * 90.0),
            forward: -back,
        }
    }
}

impl Eye {
    pub fn ray(&self, viewport: &Viewport, pixel: DVec2) -> DVec3 {
        let offset = (pixel - viewport.centre) / viewport.focal_length();
        (self.forward + self.right * offset.x + self.down * offset.y).normalize()
    }
}

#[derive(Clone, Debug)]
pub struct Orbit {
    pub pose: Pose,
    goal: Pose,
    /// Whether it has framed anything yet, and whether it should go on doing so as that changes.
    has_framed: bool,
    follows: bool,
    /// The angle, pan and closeness that it gains on the way to a scene.
    arrival: ((DVec2, DVec3, f64), Glide),
}

impl Orbit {
    pub fn new(framing: &Framing) -> Self {
        let angle = framing.angle.unwrap_or(FIRST_ANGLE);
        let angle = angle.with_y(angle.y.clamp(-STEEPEST, STEEPEST));
        let (pan, closeness) = (framing.pan.unwrap_or_default(), framing.zoom.unwrap_or(1.0).ln());
        let pose = Pose {
            angle,
            centre: DVec3::ZERO,
            half_size: DVec3::ONE,
            tightness: 1.0,
            pan,
            closeness,
        };
        let arrival = (Default::default(), Glide::OVER);
        Self { pose, goal: pose, has_framed: false, follows: true, arrival }
    }

    /// What gives the view that it is heading for, if it were to frame `subject`.
    pub fn framing(&self, subject: Option<Subject>, viewport: &Viewport) -> Framing {
        let mut there = self.clone();
        there.travel([self.arrival.1.share(), 1.0]);
        let mut fresh = Self::new(&Framing { angle: Some(there.goal.angle), ..Framing::default() });
        if let Some(subject) = subject {
            fresh.follow(subject, true);
        }
        let goal = there.goal;
        let fitted =
            if subject.is_some() { fresh.goal } else { Pose { closeness: 0.0, ..there.goal } };
        Framing {
            angle: Some(goal.angle.with_x((goal.angle.x + 180.0).rem_euclid(360.0) - 180.0)),
            zoom: Some(fitted.distance(viewport) / goal.distance(viewport)),
            pan: Some(goal.centre + goal.pan - fitted.centre).filter(|pan| pan.length() > 0.01),
            ..Framing::default()
        }
    }

    /// Goes back to where another camera was, or else a little way round, to glide from there to here.
    pub fn arrive_from(&mut self, before: Option<&Self>, seconds: f64) {
        let journey = before.map_or(
            (DVec2::new(16.0, -5.0), DVec3::ZERO, 0.1),
            |Self { pose: before, .. }| {
                let turn = self.goal.angle - before.angle;
                let turn = turn.with_x(turn.x - 360.0 * (turn.x / 360.0).round());
                (turn, self.goal.pan - before.pan, self.goal.closeness - before.closeness)
            },
        );
        self.arrival = (journey, Glide::lasting(seconds));
        self.travel([1.0, 0.0]);
    }

    pub fn halt(&mut self) {
        self.goal = self.pose;
        self.arrival.1 = Glide::OVER;
    }

    fn travel(&mut self, [from, to]: [f64; 2]) {
        let (angle, pan, closeness) = self.arrival.0;
        for pose in [&mut self.pose, &mut self.goal] {
            pose.angle += angle * (to - from);
            pose.angle.y = pose.angle.y.clamp(-STEEPEST, STEEPEST);
            pose.pan += pan * (to - from);
            pose.closeness += closeness * (to - from);
        }
    }

    /// Turns at once, with no easing.
    pub fn circle(&mut self, degrees: f64) {
        self.pose.angle.x += degrees;
        self.goal.angle.x += degrees;
    }

    /// Keeps `subject` in view, unless the user has taken over or `may_follow` is false.
    pub fn follow(&mut self, Subject { bounds: subject, is_boxy }: Subject, may_follow: bool) {
        // A single cell should not fill the screen.
        let half_size = (subject.size.as_dvec3() / 2.0).max(DVec3::new(7.0, 7.0, 0.5));
        if !self.has_framed || (self.follows && may_follow) {
            self.goal.centre = subject.centre();
            self.goal.half_size = half_size;
            self.goal.tightness = if is_boxy { 1.0 } else { 0.82 };
        }
        if !std::mem::replace(&mut self.has_framed, true) {
            self.pose = self.goal;
        }
    }

    pub fn fit(&mut self, subject: Subject) {
        self.goal.pan = DVec3::ZERO;
        self.goal.closeness = 0.0;
        self.follows = true;
        self.follow(subject, true);
    }

    pub fn reset_angle(&mut self) {
        let whole_turns = ((self.pose.angle.x - FIRST_ANGLE.x) / 360.0).round();
        self.goal.angle = FIRST_ANGLE + DVec2::X * 360.0 * whole_turns;
    }

    fn turn(&mut self, degrees: DVec2) {
        self.goal.angle += degrees;
        self.goal.angle.y = self.goal.angle.y.clamp(-STEEPEST, STEEPEST);
    }

    pub fn drag(&mut self, viewport: &Viewport, pixels: DVec2) {
        self.turn(pixels * DVec2::new(-1.0, 1.0) * TURN_RATE / viewport.stage.min_element());
    }

    /// How far the subject moves if it is dragged by `pixels`.
    pub fn across_screen(&self, viewport: &Viewport, pixels: DVec2) -> DVec3 {
        let eye = self.goal.eye(viewport);
        (eye.right * pixels.x + eye.down * pixels.y) * self.goal.distance(viewport)
            / viewport.focal_length()
    }

    pub fn pan(&mut self, viewport: &Viewport, pixels: DVec2) {
        self.goal.pan -= self.across_screen(viewport, pixels);
        self.follows = false;
    }

    pub fn zoom_about(&mut self, viewport: &Viewport, factor: f64, pixel: DVec2) {
        let before = self.across_screen(viewport, pixel - viewport.centre);
        let closest = (self.goal.half_size.length() * 2.0).ln();
        self.goal.closeness = (self.goal.closeness + factor.ln()).clamp(-1.5, closest);
        self.goal.pan += before - self.across_screen(viewport, pixel - viewport.centre);
        self.follows = false;
    }

    pub fn animate(&mut self, motion: Motion) {
        let shares = self.arrival.1.pass(motion.seconds);
        self.travel(shares);
        let (pose, goal) = (&mut self.pose, &self.goal);
        let near = |motion: Motion, from: f64, to: f64, enough| {
            to - (to - from - motion.take(to - from, enough))
        };
        let enough = 2e-4 * goal.half_size.length() / goal.closeness.exp();
        let near_point = |motion, from: DVec3, to: DVec3| {
            DVec3::from([0, 1, 2].map(|i| near(motion, from[i], to[i], enough)))
        };
        pose.angle = [0, 1].map(|i| near(motion, pose.angle[i], goal.angle[i], 0.02)).into();
        pose.closeness = near(motion, pose.closeness, goal.closeness, 1e-3);
        pose.pan = near_point(motion, pose.pan, goal.pan);
        // The subject grows in jerks, which the framing should not show.
        let slow = Motion { seconds: motion.seconds / 4.0 };
        pose.tightness = near(slow, pose.tightness, goal.tightness, 1e-3);
        pose.centre = near_point(slow, pose.centre, goal.centre);
        pose.half_size = near_point(slow, pose.half_size, goal.half_size);
    }

    pub fn is_moving(&self) -> bool {
        self.pose != self.goal || !self.arrival.1.is_over()
    }
}
