//! The commands that change the look, and those that move the camera.

use glam::DVec2;

use super::Viewing;
use crate::player::command::next_in;
use crate::player::{Context, Effect};
use crate::scene::{
    CellShape, Colouring, Look, PaletteName, Slice, Stack, Switch, View, VoxelStyle,
};
use crate::view::ExplainUniforms;
use crate::words::{Message, ToMessage, message};

const KEY_ZOOM: f64 = 2.0;
/// How far round a drag across the stage moves the sun.
const SUN_DEGREES: f64 = 240.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LookCommand {
    SetView(View),
    SetPalette(PaletteName),
    NextPalette,
    SetColouring(Colouring),
    NextColouring,
    Toggle(Switch),
    SetStack(Stack),
    SetCut(f32),
    SetSlice(Option<Slice>),
    /// Chooses the shape, or goes back from it to the usual one.
    ToggleShape(CellShape),
    SetStyle(VoxelStyle),
    SetReducedMotion(bool),
}

/// Positions and distances on screen are in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CameraCommand {
    /// Centres the view on this position, in cells.
    SetFocus(DVec2),
    Fit,
    ResetCamera,
    ZoomIn,
    ZoomOut,
    Zoom {
        factor: f64,
        about: DVec2,
    },
    Drag(DVec2),
    Pan(DVec2),
    MoveSun(DVec2),
}

impl LookCommand {
    pub fn label(self) -> Message {
        match self {
            Self::SetView(View::Flat) => message!("view-flat"),
            Self::SetView(View::Stack) => message!("view-stack"),
            Self::SetView(View::Sphere) => message!("view-sphere"),
            Self::SetView(View::Life3d) => message!("view-3d"),
            Self::SetView(View::Torus) => message!("view-doughnut"),
            Self::NextPalette => message!("next-palette"),
            Self::SetColouring(colouring) => colouring.message(),
            Self::NextColouring => message!("next-colouring"),
            Self::Toggle(switch) => switch.label(),
            Self::ToggleShape(CellShape::Smooth) => message!("smooth"),
            Self::ToggleShape(_) => message!("round"),
            Self::SetStyle(VoxelStyle::Studio) => message!("style-studio"),
            Self::SetStyle(VoxelStyle::Clay) => message!("style-clay"),
            Self::SetStyle(VoxelStyle::Neon) => message!("style-neon"),
            Self::SetStyle(VoxelStyle::Metal) => message!("style-metal"),
            Self::SetSlice(None) => message!("slice-off"),
            Self::SetSlice(Some(slice)) => slice.axis.to_string().to_uppercase().message(),
            Self::SetReducedMotion(_) => message!("reduce-motion"),
            Self::SetPalette(_) | Self::SetStack(_) | Self::SetCut(_) => Message::NOTHING,
        }
    }

    pub(in crate::player) fn execute(self, context: &mut Context) {
        let Viewing { look, reduced_motion, .. } = &mut context.viewing;
        match self {
            Self::SetView(view) => context.set_view(view),
            Self::SetPalette(palette) => {
                look.palette = palette;
                context.effects.push_back(Effect::PaletteChosen);
            }
            Self::NextPalette => {
                Self::SetPalette(next_in(PaletteName::NAMED, look.palette)).execute(context)
            }
            Self::SetColouring(colouring) => {
                match colouring.refusal(context.view(), context.status().size) {
                    Some(refusal) => context.tell(refusal),
                    None => context.viewing.look.colouring = colouring,
                }
            }
            Self::NextColouring => {
                let (view, status) = (context.view(), context.status());
                let shown = context.viewing.look.colouring.shown(view, &status.rule, status.size);
                let offered = Colouring::offered(view).iter().copied();
                let offered =
                    Vec::from_iter(offered.filter(|it| it.refusal(view, status.size).is_none()));
                context.viewing.look.colouring = next_in(&offered, shown);
            }
            Self::Toggle(Switch::Explain) => toggle_explaining(context),
            Self::Toggle(Switch::Orbit) if *reduced_motion => context.tell(message!("no-orbit")),
            Self::Toggle(switch) => switch.toggle(look),
            Self::SetStack(stack) => look.stack = stack,
            Self::SetCut(cut) => look.cut = cut,
            Self::SetSlice(slice) => look.slice = slice,
            Self::ToggleShape(shape) => {
                look.shape = if look.shape == shape { CellShape::Auto } else { shape }
            }
            Self::SetStyle(style) => look.style = style,
            Self::SetReducedMotion(reduced) => *reduced_motion = reduced,
        }
    }
}

fn toggle_explaining(context: &mut Context) {
    let suits = !context.view().is_voxels() && ExplainUniforms::suits(&context.status().rule);
    let Viewing { look, viewer, .. } = &mut context.viewing;
    look.explain ^= true;
    let is_close =
        viewer.cameras.sheet.cell_points(&viewer.viewport) > ExplainUniforms::SMALLEST_CELL;
    if look.explain && !suits {
        context.tell(message!("explain-unsuited"));
    } else if look.explain && !is_close {
        context.tell(message!("explain-zoom-in"));
    }
}

impl CameraCommand {
    pub fn label(self) -> Message {
        match self {
            Self::Fit => message!("fit"),
            Self::ResetCamera => message!("reset-camera"),
            Self::ZoomIn => message!("zoom-in"),
            Self::ZoomOut => message!("zoom-out"),
            _ => Message::NOTHING,
        }
    }

    pub(in crate::player) fn execute(self, context: &mut Context) {
        if matches!(self, Self::Fit | Self::ResetCamera | Self::SetFocus(_)) {
            context.effects.push_back(Effect::CameraSent);
        }
        let (view, occupied) = (context.view(), context.occupied());
        let Viewing { viewer, look, .. } = &mut context.viewing;
        let viewport = &viewer.stage(look);
        let cameras = &mut viewer.cameras;
        match self {
            Self::SetFocus(focus) => cameras.sheet.set_focus(focus),
            Self::Fit => viewer.fit(look, occupied),
            Self::ResetCamera => {
                if let Some(orbit) = cameras.orbit(view) {
                    orbit.reset_angle();
                }
                viewer.fit(look, None);
            }
            Self::ZoomIn => cameras.zoom_about(view, viewport, KEY_ZOOM, viewport.centre),
            Self::ZoomOut => cameras.zoom_about(view, viewport, 1.0 / KEY_ZOOM, viewport.centre),
            Self::Zoom { factor, about } => cameras.zoom_about(view, viewport, factor, about),
            Self::Drag(pixels) => cameras.drag(view, viewport, pixels),
            Self::Pan(pixels) => cameras.pan(view, viewport, pixels),
            Self::MoveSun(pixels) => {
                let [lowest, highest] = Look::LIGHT_ELEVATIONS;
                let moved = look.light
                    + SUN_DEGREES * pixels * DVec2::new(1.0, -0.5) / viewport.stage.min_element();
                let moved = DVec2::new(
                    (moved.x + 180.0).rem_euclid(360.0) - 180.0,
                    moved.y.clamp(lowest, highest),
                );
                look.light = (10.0 * moved).round() / 10.0;
            }
        }
    }
}
