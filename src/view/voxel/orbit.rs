//! A camera that orbits a box. In a volume, x and y are the world's axes and z is up.

use glam::{DVec2, DVec3, IVec3};

use super::Outline;
use crate::pattern::{Region, Topology};
use crate::scene::{Frame, Framing};
use crate::view::motion::Glide;
use crate::view::{Motion, Viewport};

/// The default azimuth and elevation, in degrees.
const FIRST_ANGLE: DVec2 = Framing::USUAL_ANGLE;
/// The fraction of the stage's height or width that a framed outline spans.
const FILL: f64 = 0.86;
const STEEPEST: f64 = 89.0;
/// The least radius that the camera frames at first, if `starts_afar` is set.
const FIRST_RADIUS: f64 = 20.0;
/// The degrees turned by a drag across the stage's shorter side.
const TURN_RATE: f64 = 200.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub angle: DVec2,
    /// The centre of the framed box.
    pub centre: DVec3,
    pub half_size: DVec3,
    /// The distance from the centre to the furthest cell.
    pub radius: f64,
    /// A factor on the camera's distance. Below 1, the box's corners are cropped.
    tightness: f64,
    /// How far right and down of the box's centre the camera aims, to centre the cells on screen.
    aim: DVec2,
    /// The user's pan, as an offset from the box's centre.
    pan: DVec3,
    /// The logarithm of the zoom factor. At 0 the whole box is in view.
    closeness: f64,
}

/// What a camera should keep in view.
pub struct Subject {
    pub bounds: Region,
    /// Whether the cells fill the corners of the bounds. A freely growing pattern seldom does.
    pub is_boxy: bool,
    pub outline: Outline,
    /// Whether the camera is orbiting, and so must leave room for the subject from every side.
    pub circles: bool,
}

/// Where a camera is, and its axes.
pub struct Eye {
    pub position: DVec3,
    pub right: DVec3,
    pub down: DVec3,
    pub forward: DVec3,
}

/// The unit vector with the azimuth and elevation `angle`, in degrees.
pub fn direction(angle: DVec2) -> DVec3 {
    let ((x, y), (up, level)) = (angle.x.to_radians().sin_cos(), angle.y.to_radians().sin_cos());
    DVec3::new(x * level, y * level, up)
}

/// The right, down and back axes of a camera at `angle`.
fn axes(angle: DVec2) -> [DVec3; 3] {
    [DVec2::new(angle.x + 90.0, 0.0), angle - DVec2::Y * 90.0, angle].map(direction)
}

impl Pose {
    pub fn distance(&self, viewport: &Viewport) -> f64 {
        // Fit a cylinder round the box, so that the framing stays the same while the camera orbits.
        let (across, half_height) = (self.half_size.truncate().length(), self.half_size.z);
        let (rise, run) = self.angle.y.to_radians().abs().sin_cos();
        let reach = viewport.focal_length() / (0.48 * viewport.stage);
        let for_width = across * reach.x.hypot(run);
        let for_height = (across * rise + half_height * run) * reach.y
            + (across * run - half_height * rise).abs();
        for_width.max(for_height) * self.tightness / self.closeness.exp()
    }

    pub fn eye(&self, viewport: &Viewport) -> Eye {
        let [right, down, back] = axes(self.angle);
        let position = self.target() + back * self.distance(viewport);
        Eye { position, right, down, forward: -back }
    }

    fn target(&self) -> DVec3 {
        let [right, down, _] = axes(self.angle);
        self.centre + self.pan + right * self.aim.x + down * self.aim.y
    }

    fn frame_box(&mut self, bounds: Region, is_boxy: bool) {
        // A single cell should not fill the screen.
        self.half_size = (bounds.size.as_dvec3() / 2.0).max(DVec3::new(7.0, 7.0, 0.5));
        (self.centre, self.aim) = (bounds.centre(), DVec2::ZERO);
        (self.tightness, self.radius) = if is_boxy {
            (1.0, self.half_size.length())
        } else {
            (0.82, self.half_size.max_element())
        };
    }

    /// Moves as close as possible with all of `outline` in view: from this angle, or from every side if `circles`.
    fn frame_outline(
        &mut self,
        outline: &Outline,
        bounds: Region,
        viewport: &Viewport,
        circles: bool,
    ) {
        (self.centre, self.half_size) = (bounds.centre(), bounds.size.as_dvec3() / 2.0);
        let least = [DVec3::X, DVec3::Y, DVec3::Z].into_iter().flat_map(|it| [2.0 * it, -2.0 * it]);
        let points =
            Vec::from_iter(outline.points.iter().map(|&point| point - self.centre).chain(least));
        self.radius = points.iter().map(|point| point.length()).fold(0.0, f64::max);

        // Each side of the view frustum is a plane of known slope, which is moved inwards until it touches a point.
        let slope = FILL * viewport.stage / (2.0 * viewport.focal_length());
        let (mut ahead, mut behind) = (DVec2::NEG_INFINITY, DVec2::NEG_INFINITY);
        let sides = (0..24).map(|side| self.angle.with_x(15.0 * f64::from(side)));
        for [right, down, back] in
            if circles { sides.collect() } else { vec![self.angle] }.into_iter().map(axes)
        {
            for point in &points {
                let (across, nearer) =
                    (DVec2::new(point.dot(right), point.dot(down)), slope * point.dot(back));
                (ahead, behind) = (ahead.max(nearer + across), behind.max(nearer - across));
            }
        }
        let distance = ((ahead + behind) / (2.0 * slope)).max_element();
        self.aim = (ahead - behind) / 2.0;
        self.tightness =
            distance / Self { tightness: 1.0, closeness: 0.0, ..*self }.distance(viewport);
    }
}

impl Eye {
    /// Projects a point onto the screen. `None` if it is not in front of the camera.
    pub fn pixel(&self, viewport: &Viewport, point: DVec3) -> Option<DVec2> {
        let [right, down, depth] =
            [self.right, self.down, self.forward].map(|it| it.dot(point - self.position));
        (depth > 1.0)
            .then(|| viewport.centre + DVec2::new(right, down) * viewport.focal_length() / depth)
    }

    pub fn ray(&self, viewport: &Viewport, pixel: DVec2) -> DVec3 {
        let offset = (pixel - viewport.centre) / viewport.focal_length();
        (self.forward + self.right * offset.x + self.down * offset.y).normalize()
    }
}

#[derive(Clone, Debug)]
pub struct Orbit {
    pub pose: Pose,
    goal: Pose,
    /// Whether the camera starts far out and eases in, since a small seed is about to outgrow a close view.
    pub starts_afar: bool,
    /// Whether the camera has framed a subject yet, and whether it keeps reframing as the subject changes.
    has_framed: bool,
    follows: bool,
    frame: Frame,
    /// Whether the user has rotated the camera. It then frames for every side, so turning does not zoom in and out.
    is_turned: bool,
    /// The total change of angle, pan and closeness in the glide to a scene, and that glide's progress.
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
            radius: 1.0,
            tightness: 1.0,
            aim: DVec2::ZERO,
            pan,
            closeness,
        };
        let arrival = (Default::default(), Glide::OVER);
        Self {
            pose,
            goal: pose,
            has_framed: false,
            starts_afar: false,
            follows: true,
            frame: framing.frame,
            is_turned: false,
            arrival,
        }
    }

    /// Returns the `Framing` that reproduces the camera's goal, relative to a fresh fit of `subject`.
    pub fn framing(&self, subject: Option<Subject>, viewport: &Viewport) -> Framing {
        let mut there = self.clone();
        there.travel([self.arrival.1.share(), 1.0]);
        let frame = self.frame;
        let goal = there.goal;
        let fitted = match subject {
            Some(subject) => {
                let mut fresh =
                    Self::new(&Framing { angle: Some(goal.angle), frame, ..Framing::default() });
                fresh.follow(&subject, viewport, true);
                fresh.goal
            }
            None => Pose { closeness: 0.0, pan: DVec3::ZERO, ..goal },
        };
        Framing {
            angle: Some(goal.angle.with_x((goal.angle.x + 180.0).rem_euclid(360.0) - 180.0)),
            zoom: Some(fitted.distance(viewport) / goal.distance(viewport)),
            pan: Some(goal.target() - fitted.target()).filter(|pan| pan.length() > 0.01),
            frame,
            ..Framing::default()
        }
    }

    /// Starts a glide to the current pose from that of `before`, or from a slightly different angle if `None`.
    pub fn arrive_from(&mut self, before: Option<&Self>, seconds: f64) {
        let journey = match before {
            Some(Self { pose: before, .. }) => {
                let turn = self.goal.angle - before.angle;
                let turn = turn.with_x(turn.x - 360.0 * (turn.x / 360.0).round());
                (turn, self.goal.pan - before.pan, self.goal.closeness - before.closeness)
            }
            None => (DVec2::new(16.0, -5.0), DVec3::ZERO, 0.1),
        };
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

    /// Orbits by `degrees` at once, with no easing.
    pub fn circle(&mut self, degrees: f64) {
        self.pose.angle.x += degrees;
        self.goal.angle.x += degrees;
    }

    /// Keeps `subject` in view, unless the user has taken over or `may_follow` is false.
    pub fn follow(&mut self, subject: &Subject, viewport: &Viewport, may_follow: bool) {
        if !self.has_framed || (self.follows && may_follow) {
            let circles = subject.circles || self.is_turned;
            match subject.outline.bounds.filter(|_| self.frame == Frame::Cells) {
                Some(bounds) => {
                    self.goal.frame_outline(&subject.outline, bounds, viewport, circles)
                }
                None => self.goal.frame_box(subject.bounds, subject.is_boxy),
            }
        }
        if !std::mem::replace(&mut self.has_framed, true) {
            self.pose = self.goal;
            if self.starts_afar && may_follow {
                let wider = (FIRST_RADIUS / self.goal.radius).max(1.0);
                self.pose.half_size *= wider;
                self.pose.radius *= wider;
            }
        }
    }

    pub fn fit(&mut self, subject: &Subject, viewport: &Viewport) {
        self.goal.pan = DVec3::ZERO;
        self.goal.closeness = 0.0;
        (self.follows, self.frame, self.is_turned) = (true, Frame::Cells, false);
        self.follow(subject, viewport, true);
    }

    /// Flies to a small part of the volume, and stops following the subject.
    pub fn visit(&mut self, bounds: Region) {
        self.goal.frame_box(bounds, false);
        (self.goal.pan, self.goal.closeness) = (DVec3::ZERO, 0.0);
        (self.follows, self.has_framed) = (false, true);
    }

    /// Moves by `cells` to track an object, wrapping with it at joined edges. A flight to the object continues.
    pub fn track(&mut self, cells: DVec3, topology: Topology) {
        let cells =
            topology.cut_open_at(IVec3::ZERO).reduce(self.goal.centre + cells) - self.goal.centre;
        self.pose.centre += cells;
        self.goal.centre += cells;
    }

    pub fn reset_angle(&mut self) {
        let whole_turns = ((self.pose.angle.x - FIRST_ANGLE.x) / 360.0).round();
        self.goal.angle = FIRST_ANGLE + DVec2::X * 360.0 * whole_turns;
    }

    pub fn drag(&mut self, viewport: &Viewport, pixels: DVec2) {
        self.is_turned = true;
        self.goal.angle +=
            pixels * DVec2::new(-1.0, 1.0) * TURN_RATE / viewport.stage.min_element();
        self.goal.angle.y = self.goal.angle.y.clamp(-STEEPEST, STEEPEST);
    }

    /// Converts a drag of `pixels` to an offset in the volume, at the subject's distance.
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
        // Ease slowly to hide jumps in the subject's size, but at full speed if it is outgrowing the view.
        let is_outgrown = goal.radius > 1.08 * pose.radius;
        let slow = Motion { seconds: motion.seconds / if is_outgrown { 1.0 } else { 4.0 } };
        pose.radius = near(slow, pose.radius, goal.radius, enough);
        pose.aim = near_point(slow, pose.aim.extend(0.0), goal.aim.extend(0.0)).truncate();
        pose.tightness = near(slow, pose.tightness, goal.tightness, 1e-3);
        pose.centre = near_point(slow, pose.centre, goal.centre);
        pose.half_size = near_point(slow, pose.half_size, goal.half_size);
    }

    pub fn is_moving(&self) -> bool {
        self.pose != self.goal || !self.arrival.1.is_over()
    }
}
