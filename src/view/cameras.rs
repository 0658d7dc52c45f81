//! The cameras of all five views, behind one set of gestures.

use glam::{DVec2, IVec3, UVec2};

use super::surface::SheetCamera;
use super::voxel::{Orbit, Pose};
use super::{Motion, Viewport};
use crate::pattern::{Edges, Region};
use crate::scene::{Framing, Look, Setup, Stack, View};

#[derive(Clone)]
pub struct Cameras {
    /// Its focus is the stack's too.
    pub sheet: SheetCamera,
    pub stack: Orbit,
    pub solid: Orbit,
    /// The size of stack that suits what the 2D world opened with.
    natural_stack: UVec2,
}

impl Default for Cameras {
    fn default() -> Self {
        Self {
            sheet: SheetCamera::new(Region::cell(IVec3::ZERO), Edges::Torus),
            stack: Orbit::new(&Framing::default()),
            solid: Orbit::new(&Framing::default()),
            natural_stack: UVec2::ONE,
        }
    }
}

impl Cameras {
    /// Takes up the first position for a world, to show `subject` or else all of it.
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
        self.natural_stack = subject.map_or(UVec2::splat(128), roomy);

        self.sheet = SheetCamera::new(board, *edges);
        self.sheet.lay_out(rule, look);
        self.sheet.show(view);
        if let Some(angle) = for_sheet.angle {
            self.sheet.set_elevation(angle.y);
        }
        // A bottle is first seen whole, since a ship goes all round it.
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
        if *edges == Edges::Grow && matches!(view, View::Flat | View::Stack) {
            self.sheet.keep_zoom_flat();
        }
    }

    /// Goes back to where the cameras were in another view, to glide from there to here.
    pub fn arrive_from(&mut self, (before, was): (&Self, View), view: View, seconds: f64) {
        let alike = (was == view).then_some(before);
        match view {
            View::Stack => self.stack.arrive_from(alike.map(|it| &it.stack), seconds),
            View::Life3d => self.solid.arrive_from(alike.map(|it| &it.solid), seconds),
            _ => self.sheet.arrive_from((!was.is_voxels()).then_some(&before.sheet), seconds),
        }
    }

    /// The same within one slide. A stack keeps its size, and rises from a flat world that is seen from above.
    pub fn carry_on_from(&mut self, (before, was): (&Self, View), view: View, seconds: f64) {
        if was == View::Stack {
            self.natural_stack = before.natural_stack;
        }
        let above = Framing { angle: Some(DVec2::Y * 90.0), ..Framing::default() };
        match (was, view) {
            _ if seconds == 0.0 => {}
            (View::Flat, View::Stack) => self.stack.arrive_from(Some(&Orbit::new(&above)), seconds),
            _ => self.arrive_from((before, was), view, seconds),
        }
    }

    /// As they would be if they went no further.
    pub fn halted(&self) -> Self {
        let mut halted = self.clone();
        halted.sheet.halt();
        halted.stack.halt();
        halted.solid.halt();
        halted
    }

    /// The cells that the stack follows, with its layers as the depth.
    pub fn stack_region(&self, stack: &Stack) -> Region {
        let world = self.sheet.world();
        let size = stack.size.unwrap_or(self.natural_stack).min(UVec2::splat(Stack::WIDEST));
        let grows = self.sheet.edges() == Edges::Grow;
        let size = if grows { size } else { size.min(world.size.truncate()) }.extend(stack.layers);
        let min =
            (self.sheet.focus() - size.truncate().as_dvec2() / 2.0).round().as_ivec2().extend(0);
        if grows || self.sheet.wraps() {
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
        view.is_voxels().then_some(if view == View::Stack {
            self.stack.pose
        } else {
            self.solid.pose
        })
    }

    pub fn zoom_about(&mut self, view: View, viewport: &Viewport, factor: f64, pixel: DVec2) {
        match self.orbit(view) {
            Some(orbit) => orbit.zoom_about(viewport, factor, pixel),
            None => self.sheet.zoom_about(viewport, factor, pixel),
        }
    }

    /// Slides a sheet, or turns a volume.
    pub fn drag(&mut self, view: View, viewport: &Viewport, pixels: DVec2) {
        match self.orbit(view) {
            Some(orbit) => orbit.drag(viewport, pixels),
            None => self.sheet.drag(viewport, pixels),
        }
    }

    /// Slides anything. The stack stays where it is, and its world slides through it.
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

    /// Moves on towards their goals, and by `degrees` round the subject.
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
