//! The camera of the surface views: its focus, its zoom, and how far the sheet is bent.

mod framing;

use glam::{BVec2, DAffine3, DMat2, DVec2, DVec3, IVec2, IVec3};

use framing::CameraMove;

use super::Lattice;
use super::bottle::Bottle;
use super::sheet::{Bend, Sheet};
use crate::pattern::{Edges, FURTHEST, Region, Topology};
use crate::rule::Rule;
use crate::scene::{Look, View};
use crate::view::motion::Glide;
use crate::view::{Motion, Viewport};

const MORPH_SECONDS: f64 = 1.3;
/// The doughnut's initial tilt, which shows it from above, and the largest tilt either way, in radians.
const FIRST_TILT: f64 = -0.82;
const MOST_TILT: f64 = 1.35;
const LEAST_ZOOM: f64 = 0.5;
/// The most cells across a view of the unbounded plane: enough to fit cells at both its ends.
const WIDEST_VIEW: f64 = 2e9;
/// The largest cell size that fitting a pattern zooms in to, in points.
const FITTED_CELL: f64 = 28.0;

#[derive(Clone, Debug)]
pub struct SheetCamera {
    world: Region,
    edges: Edges,
    lattice: Lattice,
    repeats: bool,
    /// The point in focus, in cells from the world's corner.
    focus: DVec2,
    /// The zoom factor. At 1 the whole world is in view.
    zoom: f64,
    /// An extra zoom factor for the flat sheet only, which lasts until the user zooms.
    cover: f64,
    tilt: f64,
    morph: Morph,
    arrival: (CameraMove, Glide),
    goal_zoom: f64,
    /// The point that stays fixed while zooming, as an offset from the stage's centre.
    anchor: DVec2,
    /// The movement still to be eased through: a drag in pixels, and a flight in cells.
    drag: DVec2,
    flight: DVec2,
    /// Whether the flight is a slow one, which zooms out far enough to show its destination.
    is_touring: bool,
}

#[derive(Clone, Copy, Debug)]
struct Morph {
    from: Bend,
    to: Bend,
    glide: Glide,
}

impl Morph {
    fn bend(&self) -> Bend {
        let eased = self.glide.share();
        let mix = |from: f64, to: f64| from * (1.0 - eased) + to * eased;
        Bend {
            sphere: mix(self.from.sphere, self.to.sphere),
            torus: mix(self.from.torus, self.to.torus),
        }
    }
}

impl SheetCamera {
    pub fn new(world: Region, edges: Edges) -> Self {
        Self {
            world,
            edges,
            lattice: Lattice::default(),
            repeats: false,
            focus: world.size.truncate().as_dvec2() / 2.0,
            zoom: 1.0,
            cover: 1.0,
            tilt: FIRST_TILT,
            morph: Morph { from: Bend::default(), to: Bend::default(), glide: Glide::OVER },
            arrival: (CameraMove::default(), Glide::OVER),
            goal_zoom: 1.0,
            anchor: DVec2::ZERO,
            drag: DVec2::ZERO,
            flight: DVec2::ZERO,
            is_touring: false,
        }
    }

    pub fn world(&self) -> Region {
        self.world
    }

    pub fn edges(&self) -> Edges {
        self.edges
    }

    fn topology(&self) -> Topology {
        Topology::new(self.edges, self.world)
    }

    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// Sets the lattice and the tiling that `look` asks for under `rule`.
    pub fn lay_out(&mut self, rule: &Rule, look: &Look) {
        (self.lattice, self.repeats) = (Lattice::of(rule, look), look.repeat);
    }

    /// Whether the focus may leave the world's bounds, once any morph has ended.
    fn is_unbounded(&self) -> bool {
        self.edges.is_endless() && self.morph.to.total() == 0.0
    }

    /// Brings the focus and the zoom back within the world, unless the camera may leave it.
    fn return_to_world(&mut self) {
        if !self.is_unbounded() {
            if self.focus != self.focus.clamp(DVec2::ZERO, self.size()) {
                self.focus = self.size() / 2.0;
                self.flight = DVec2::ZERO;
            }
            self.goal_zoom = self.goal_zoom.max(LEAST_ZOOM);
        }
    }

    pub fn wraps(&self) -> bool {
        self.edges == Edges::Torus
    }

    /// Keeps the focus if the world's bounds are unchanged, and otherwise resets to show the whole world.
    pub fn set_world(&mut self, world: Region, edges: Edges) {
        if self.world != world {
            *self = Self { morph: self.morph, lattice: self.lattice, ..Self::new(world, edges) };
        }
        self.edges = edges;
        self.return_to_world();
    }

    /// The point in focus, in Golly's coordinates.
    pub fn focus(&self) -> DVec2 {
        self.focus + self.world.min.truncate().as_dvec2()
    }

    /// The cell that positions on the sheet are relative to. Rounding [`Self::focus`] could give its neighbour.
    pub fn cell_in_focus(&self) -> IVec2 {
        self.focus.floor().as_ivec2() + self.world.min.truncate()
    }

    /// The point in focus, relative to the corner of `domain`.
    pub fn focus_in(&self, domain: Region) -> DVec2 {
        self.focus + (self.world.min - domain.min).truncate().as_dvec2()
    }

    pub fn set_focus(&mut self, focus: DVec2) {
        self.flight = DVec2::ZERO;
        self.shift(focus - self.focus());
    }

    fn size(&self) -> DVec2 {
        self.world.size.truncate().as_dvec2()
    }

    pub fn sheet(&self, viewport: &Viewport) -> Sheet {
        self.sheet_at(self.morph.bend(), self.zoom, viewport)
    }

    fn sheet_at(&self, bend: Bend, zoom: f64, viewport: &Viewport) -> Sheet {
        let Self { focus, tilt, lattice, .. } = *self;
        let world = self.size();
        let sheet = Sheet {
            world,
            wraps: self.wraps(),
            endless: self.edges.is_endless() && bend.total() == 0.0,
            has_sides: self
                .edges
                .extent(self.world)
                .size
                .truncate()
                .cmpeq(self.world.size.truncate()),
            repeats: self.repeats && self.wraps() && bend.total() == 0.0,
            lattice,
            focus,
            bend,
            tilt,
            distance: 0.0,
            aim: DVec3::ZERO,
            bottle: Bottle::of(self.topology()),
        };
        let radius = sheet.radius();
        let tube = sheet.tube_radius();
        let focal = viewport.focal_length();
        let flat = focal / (0.94 * viewport.stage / lattice.drawn_size(world)).min_element();
        let globe = radius * (focal / (0.45 * viewport.stage.min_element())).hypot(1.0) - radius;
        let outline = DVec2::new(radius + tube, radius * tilt.sin().abs() + tube);
        let (closed, middle) = match sheet.bottle {
            Some(bottle) => (
                bottle.radius() * (focal / (0.47 * viewport.stage.min_element())).hypot(1.0),
                bottle.centre(focus),
            ),
            None => {
                let distance = focal / (0.39 * viewport.stage / outline).min_element()
                    - tube
                    - radius * tilt.cos();
                (distance.max(tube), DVec3::Y * radius * tilt.sin() * 0.8)
            }
        };
        let distance = bend.mix(flat / self.cover, globe, closed) / zoom;
        let aim = bend.torus * middle * (2.0 - zoom).clamp(0.0, 1.0) / zoom.max(1.0);
        Sheet { distance, aim, ..sheet }
    }

    /// The size on screen of the cell in focus, in the picture's points: see [`Viewport::grain`].
    pub fn cell_points(&self, viewport: &Viewport) -> f64 {
        self.sheet(viewport).cell_pixels(viewport).max_element() / viewport.grain
    }

    /// The cell at a place on the sheet. A place far beyond the plane is first brought nearer, so that nothing overflows.
    fn cell_under(&self, place: DVec2) -> IVec3 {
        let furthest = DVec2::splat(2.25 * f64::from(FURTHEST));
        self.world.min + self.lattice.cell_at(place.clamp(-furthest, furthest)).extend(0)
    }

    pub fn cell_at(&self, viewport: &Viewport, pixel: DVec2) -> Option<IVec3> {
        let sheet = self.sheet(viewport);
        let cell = self.cell_under(sheet.pick(viewport, pixel)?);
        // Along a wall, there are gaps between the hexagons' corners that belong to no cell.
        let is_sheet = sheet.wraps || sheet.is_bent();
        (is_sheet || self.edges.extent(self.world).contains(Region::cell(cell)))
            .then(|| if sheet.endless { cell } else { Topology::torus(self.world).wrap(cell) })
    }

    /// The cell that a drag to `pixel` ends on. On a torus it is not wrapped, and for a pixel off a flat sheet
    /// it is the nearest cell.
    pub fn reach(&self, viewport: &Viewport, pixel: DVec2) -> Option<IVec3> {
        let sheet = self.sheet(viewport);
        let place = if sheet.bend.total() == 0.0 {
            let [first, last] = sheet.extent();
            let offset = sheet.cells_across(pixel - viewport.centre, sheet.cell_pixels(viewport));
            sheet.focus + offset.clamp(first + 0.01, last - 0.01)
        } else {
            sheet.pick(viewport, pixel)?
        };
        let cell = self.cell_under(place);
        Some(match (sheet.endless || sheet.wraps, sheet.is_bent()) {
            (true, _) => cell.clamp(Region::PLANE.min, Region::PLANE.end() - 1),
            (false, true) => Topology::torus(self.world).wrap(cell),
            (false, false) => cell.clamp(self.world.min, self.world.end() - 1),
        })
    }

    pub fn show(&mut self, view: View) {
        let to =
            Bend { sphere: (view == View::Sphere).into(), torus: (view == View::Torus).into() };
        if !view.is_voxels() && to != self.morph.to {
            self.morph =
                Morph { from: self.morph.bend(), to, glide: Glide::lasting(MORPH_SECONDS) };
            self.return_to_world();
            // A Klein bottle is first shown whole, since a spaceship travels all round it.
            if self.bottle().is_some() {
                (self.goal_zoom, self.anchor) = (1.0, DVec2::ZERO);
            }
        }
    }

    /// Zooms so that the world fills the target at a whole number of pixels per cell, if it has a million cells or
    /// fitting it would make them too small to see. Does nothing if the world is much larger than the target.
    pub fn cover(&mut self, viewport: &Viewport) {
        let fitting = self.sheet_at(Bend::default(), 1.0, viewport).scale(viewport);
        let reach = 2.0 * viewport.centre.max(viewport.size.as_dvec2() - viewport.centre);
        // Leave some spare on a portrait phone: in landscape its stage is lower, and the world is drawn smaller.
        let spare = if viewport.size.y > 3 * viewport.size.x / 2 { 1.15 } else { 1.0 };
        let reach =
            self.sheet(viewport).cells_across(reach, DVec2::new(1.0, self.lattice.row_height()));
        let covering = (spare * reach / self.size()).max_element().ceil();
        let largest = if self.world.volume() >= 1 << 20 { f64::INFINITY } else { 1.5 };
        if (0.25..largest).contains(&(fitting / viewport.pixels_per_point)) {
            self.cover *= covering / fitting;
        }
    }

    /// Applies the current zoom to the flat sheet only, so that a bent one is first shown whole.
    pub fn keep_zoom_flat(&mut self) {
        self.cover *= self.zoom;
        self.zoom = 1.0;
        self.goal_zoom = 1.0;
    }

    /// Folds `cover` into `zoom`.
    fn uncover(&mut self) {
        let cover = std::mem::replace(&mut self.cover, 1.0);
        if self.morph.to.total() == 0.0 {
            self.zoom *= cover;
            self.goal_zoom *= cover;
        }
    }

    pub fn zoom_about(&mut self, viewport: &Viewport, factor: f64, pixel: DVec2) {
        self.uncover();
        let cell_pixels = self.sheet_at(self.morph.to, 1.0, viewport).cell_pixels(viewport);
        let most = (viewport.stage.min_element() / cell_pixels.max_element()).max(1.0);
        let side = self.size().max_element();
        let least = if self.is_unbounded() { side / WIDEST_VIEW } else { LEAST_ZOOM };
        self.goal_zoom = (self.goal_zoom * factor).clamp(least, most);
        let is_on_sheet = self.sheet(viewport).pick(viewport, pixel).is_some();
        self.anchor = if is_on_sheet { pixel - viewport.centre } else { DVec2::ZERO };
    }

    /// The flat sheet follows the pointer exactly. A bent sheet eases after it.
    pub fn drag(&mut self, viewport: &Viewport, pixels: DVec2) {
        self.flight = DVec2::ZERO;
        if self.morph.bend().total() == 0.0 {
            self.slide(viewport, pixels);
        } else {
            self.drag += pixels;
        }
    }

    /// Flies to show `region`, or the whole world.
    pub fn fit(&mut self, viewport: &Viewport, region: Option<Region>) {
        self.uncover();
        let shown = |region: Region| {
            if self.is_unbounded() { Some(region) } else { region.intersection(self.world) }
        };
        let region = region.and_then(shown).unwrap_or(self.world);
        self.flight = region.centre().truncate() - self.focus();
        let mut there = self.clone();
        there.shift(self.flight);
        let cell_pixels = there.sheet_at(self.morph.to, 1.0, viewport).cell_pixels(viewport);
        let size = region.size.truncate().as_dvec2();
        let fitting =
            0.7 * viewport.stage / (size.with_x(self.lattice.drawn_size(size).x) * cell_pixels);
        let largest = FITTED_CELL * viewport.grain / cell_pixels.max_element();
        let is_most_of_it = (2 * region.size.truncate()).cmpgt(self.world.size.truncate()).any();
        self.goal_zoom = match fitting.min_element().min(largest) {
            zoom if self.is_unbounded() => zoom,
            _ if is_most_of_it => 1.0,
            zoom => zoom.max(1.0),
        };
        if self.goal_zoom == 1.0 && self.morph.to.total() == 0.0 && !self.is_unbounded() {
            self.flight = self.size() / 2.0 - self.focus;
        }
        self.anchor = DVec2::ZERO;
        self.drag = DVec2::ZERO;
    }

    /// Flies to a small part of the world, the short way round.
    pub fn visit(&mut self, viewport: &Viewport, region: Region) {
        self.fit(viewport, Some(region));
        self.flight = self.way_to(region.centre().truncate());
        self.is_touring = true;
    }

    /// The offset from the focus to `place`, the short way round on an axis that wraps.
    pub fn way_to(&self, place: DVec2) -> DVec2 {
        let way = place - self.focus();
        way - DVec2::select(self.wrapping(), (way / self.size()).round() * self.size(), DVec2::ZERO)
    }

    /// Moves by `cells` to track an object, and continues any flight. Returns the flip from crossing a twisted edge.
    pub fn track(&mut self, cells: DVec2) -> DMat2 {
        let goal = (self.focus() + cells).extend(0.5);
        let fold = if self.edges.is_twisted() {
            self.topology().fold_at(goal)
        } else {
            DAffine3::IDENTITY
        };
        self.shift(cells + (fold.transform_point3(goal) - goal).truncate());
        DMat2::from_mat3(fold.matrix3)
    }

    /// Turns a bent sheet on its axis.
    pub fn spin(&mut self, turns: f64) {
        let axis = self.bottle().map_or(0, |it| it.axis);
        self.shift(-DVec2::AXES[axis] * turns * self.size());
    }

    /// The Klein bottle that the sheet will be once any morph has ended.
    pub fn bottle(&self) -> Option<Bottle> {
        Bottle::of(self.topology()).filter(|_| self.morph.to.torus > 0.0)
    }

    /// Eases the camera towards its goals.
    pub fn animate(&mut self, viewport: &Viewport, motion: Motion) {
        self.morph.glide.pass(motion.seconds);
        if !self.arrival.1.is_over() {
            let shares = self.arrival.1.pass(motion.seconds);
            self.travel(shares);
        }

        let scale = self.sheet(viewport).scale(viewport);
        let (mut goal_zoom, mut travel) = (self.goal_zoom, motion);
        if self.is_touring && motion.seconds.is_finite() {
            let screens = self.flight.length() * scale / viewport.stage.min_element();
            goal_zoom = goal_zoom.min(self.zoom / screens);
            travel.seconds /= 2.5 * screens.max(1.0);
        }
        let to_zoom = (goal_zoom / self.zoom).ln();
        let zoomed = motion.take(to_zoom, 1e-3);
        self.zoom = goal_zoom / (to_zoom - zoomed).exp();
        self.slide(viewport, self.anchor * (1.0 - zoomed.exp()));

        let dragged = self.drag.map(|pixels| motion.take(pixels, 0.1));
        self.drag -= dragged;
        self.slide(viewport, dragged);
        let flown = self.flight.map(|cells| travel.take(cells, 0.1 / scale));
        self.flight -= flown;
        self.is_touring &= self.flight != DVec2::ZERO;
        self.shift(flown);
    }

    pub fn is_moving(&self) -> bool {
        let is_travelling = self.drag != DVec2::ZERO || self.flight != DVec2::ZERO;
        let is_gliding = !(self.morph.glide.is_over() && self.arrival.1.is_over());
        is_travelling || self.zoom != self.goal_zoom || is_gliding
    }

    /// Moves the sheet across the screen.
    fn slide(&mut self, viewport: &Viewport, pixels: DVec2) {
        if pixels == DVec2::ZERO {
            return;
        }
        let sheet = self.sheet(viewport);
        // Near a pole cells are tiny, and following them would spin the globe wildly.
        let least = sheet.bend.sphere * (sheet.distance / sheet.radius()).min(1.0) * 0.5;
        let cell_pixels = sheet.cell_size().max(DVec2::new(least, 0.0)) * sheet.scale(viewport);
        let cells = sheet.cells_across(-pixels, cell_pixels);
        if sheet.bend.torus > 0.0 {
            // The doughnut tilts up to its limit, and after that its surface rolls round the tube.
            let round_tube = cells.y.clamp(-self.size().y / 4.0, self.size().y / 4.0);
            self.tilt = sheet.tube_angle(round_tube).clamp(-MOST_TILT, MOST_TILT);
        }
        self.shift(cells);
    }

    fn shift(&mut self, cells: DVec2) {
        let (moved, size) = (self.focus + cells, self.size());
        if self.is_unbounded() {
            let corner = self.world.min.truncate().as_dvec2();
            let furthest = DVec2::splat(FURTHEST.into());
            self.focus = moved.clamp(-furthest - corner, furthest - corner);
            return;
        }
        self.focus =
            DVec2::select(self.wrapping(), moved.rem_euclid(size), moved.clamp(DVec2::ZERO, size));
    }

    /// The axes along which the focus wraps.
    fn wrapping(&self) -> BVec2 {
        if let Some(bottle) = self.bottle() {
            return BVec2::new(bottle.axis == 0, bottle.axis == 1);
        }
        let across = self.wraps() || self.morph.to.total() > 0.0;
        BVec2::new(across, across && self.morph.to.sphere == 0.0)
    }
}
