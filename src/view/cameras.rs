//! The cameras of all five views, behind one set of gestures.

use glam::{DVec2, IVec3, UVec2};

use super::surface::SheetCamera;
use super::voxel::{Orbit, Pose};
use super::{Motion, Viewport};
use crate::pattern::{Edges, Region};
use crate::scene::{Framing, Look, Setup, Stack, View};

#[derive(Clone)]
pub struct Cameras {
    /// The camera of the flat, sphere and torus views. The stack is centred on its focus too.
    pub sheet: SheetCamera,
    pub stack: Orbit,
    pub solid: Orbit,
    /// The stack's width and height if the look gives none, chosen to fit the 2D world's starting pattern.
    auto_stack_size: UVec2,
}

impl Default for Cameras {
    fn default() -> Self {
        Self {
            sheet: SheetCamera::new(Region::cell(IVec3::ZERO), Edges::Torus),
            stack: Orbit::new(&Framing::default()),
            solid: Orbit::new(&Framing::default()),
            auto_stack_size: UVec2::ONE,
        }
    }
}

impl Cameras {
    /// Sets the starting position for a world: it shows `subject`, or the whole world if that is `None`.
    pub fn open(
        &mut self,
        Setup { rule, edges, .. }: &Setup,
        board: Region,
        subject: Option<Region>,
        look: &Look,
        viewport: &Viewport,
    ) {
        let Look { view, framing, .. } = *look;
        let [for_voxels, for_sheet] = [true, false]
            .map(|it| if it == view.is_voxels() { framing } else { Framing::default() });
        if rule.is_3d() {
            self.solid = Orbit::new(&framing);
            return;
        }
        self.stack = Orbit::new(&for_voxels);
        let roomy = |subject: Region| (subject.size.truncate() + 16).max(UVec2::splat(64));
        self.auto_stack_size = subject.map_or(UVec2::splat(128), roomy);

        self.sheet = SheetCamera::new(board, *edges);
        self.sheet.lay_out(rule, look);
        self.sheet.show(view);
        if let Some(angle) = for_sheet.angle {
            self.sheet.set_elevation(angle.y);
        }

        self.sheet.fit(viewport, subject.filter(|_| self.sheet.bottle().is_none()));
        self.sheet.animate(viewport, Motion::INSTANT);
        let middle =
            subject.filter(|_| view == View::Stack).map(|subject| subject.centre().truncate());
        if let Some(centre) = framing.centre.or(middle) {
            self.sheet.set_focus(centre);
        }
        let zoom = for_sheet.zoom.unwrap_or(1.0);
        match for_sheet.show {
            Some(cells) => self.sheet.frame(viewport, cells / zoom),
            None => self.sheet.zoom_about(viewport, zoom, viewport.centre),
        }
        self.sheet.animate(viewport, Motion::INSTANT);
        if edges.is_endless() && matches!(view, View::Flat | View::Stack) {
            self.sheet.keep_zoom_flat();
        }
    }

    /// Starts a glide to the current position from where the cameras `before` were in the view `was`.
    pub fn arrive_from(&mut self, (before, was): (&Self, View), view: View, seconds: f64) {
        let alike = (was == view).then_some(before);
        match view {
            View::Stack => self.stack.arrive_from(alike.map(|it| &it.stack), seconds),
            View::Life3d => self.solid.arrive_from(alike.map(|it| &it.solid), seconds),
            _ => self.sheet.arrive_from((!was.is_voxels()).then_some(&before.sheet), seconds),
        }
    }

    /// Like [`Self::arrive_from`], within one slide. A stack keeps its size, and tilts up from the flat top view.
    pub fn carry_on_from(&mut self, (before, was): (&Self, View), view: View, seconds: f64) {
        if was == View::Stack {
            self.auto_stack_size = before.auto_stack_size;
        }
        let above = Framing { angle: Some(DVec2::Y * 90.0), ..Framing::default() };
        match (was, view) {
            _ if seconds == 0.0 => {}
            (View::Flat, View::Stack) => self.stack.arrive_from(Some(&Orbit::new(&above)), seconds),
            _ => self.arrive_from((before, was), view, seconds),
        }
    }

    /// Returns a copy with glides stopped at the current position.
    pub fn halted(&self) -> Self {
        let mut halted = self.clone();
        halted.sheet.halt();
        halted.stack.halt();
        halted.solid.halt();
        halted
    }

    /// The region that the stack shows. Its depth is the number of layers.
    pub fn stack_region(&self, stack: &Stack) -> Region {
        let world = self.sheet.edges().extent(self.sheet.world());
        let size = stack.size.unwrap_or(self.auto_stack_size).min(UVec2::splat(Stack::WIDEST));
        let size = size.min(world.size.truncate()).extend(stack.layers);
        let min =
            (self.sheet.focus() - size.truncate().as_dvec2() / 2.0).round().as_ivec2().extend(0);
        if self.sheet.wraps() {
            return Region { min, size };
        }
        Region { min: min.clamp(world.min, world.end() - size.with_z(1).as_ivec3()), size }
    }

    pub fn orbit(&mut self, view: View) -> Option<&mut Orbit> {
        match view {
            View::Stack => Some(&mut self.stack),
            View::Life3d => Some(&mut self.solid),
            View::Flat | View::Sphere | View::Torus => None,
        }
    }

    pub fn pose(&self, view: View) -> Option<Pose> {
        let orbit = if view == View::Stack { &self.stack } else { &self.solid };
        view.is_voxels().then_some(orbit.pose)
    }

    pub fn zoom_about(&mut self, view: View, viewport: &Viewport, factor: f64, pixel: DVec2) {
        match self.orbit(view) {
            Some(orbit) => orbit.zoom_about(viewport, factor, pixel),
            None => self.sheet.zoom_about(viewport, factor, pixel),
        }
    }

    /// Pans a surface view, or rotates a voxel view.
    pub fn drag(&mut self, view: View, viewport: &Viewport, pixels: DVec2) {
        match self.orbit(view) {
            Some(orbit) => orbit.drag(viewport, pixels),
            None => self.sheet.drag(viewport, pixels),
        }
    }

    /// Pans any view. The stack stays in place, and the world slides through it.
    pub fn pan(&mut self, view: View, viewport: &Viewport, pixels: DVec2) {
        match view {
            View::Life3d => self.solid.pan(viewport, pixels),
            View::Stack => {
                let right = self.stack.across_screen(viewport, DVec2::X).truncate();
                self.sheet
                    .set_focus(self.sheet.focus() - right * pixels.x - right.perp() * pixels.y);
            }
            _ => self.sheet.drag(viewport, pixels),
        }
    }

    /// Eases the cameras towards their goals, and orbits the subject by `degrees`.
    pub fn animate(&mut self, view: View, viewport: &Viewport, motion: Motion, degrees: f64) {
        match self.orbit(view) {
            Some(orbit) => {
                orbit.circle(degrees);
                orbit.animate(motion);
            }
            None if view != View::Flat => self.sheet.spin(degrees / 360.0),
            None => {}
        }
        self.sheet.show(view);
        self.sheet.animate(viewport, motion);
    }

    pub fn is_moving(&self, view: View) -> bool {
        match view {
            View::Stack => self.stack.is_moving() || self.sheet.is_moving(),
            View::Life3d => self.solid.is_moving(),
            _ => self.sheet.is_moving(),
        }
    }
}
