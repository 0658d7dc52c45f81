//! The colours of each palette.

use egui::ecolor;
use glam::{Vec2, Vec3, Vec4};

use super::{Background, Viewport};
use crate::gpu::shared_struct;
use crate::scene::PaletteName;
use crate::words::{Message, message};

/// `0xRRGGBB` in sRGB.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rgb(pub u32);

impl Rgb {
    pub fn bytes(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }

    pub fn linear(self) -> Vec4 {
        Vec3::from(self.bytes().map(ecolor::linear_f32_from_gamma_u8)).extend(1.0)
    }

    pub fn of_linear(light: Vec4) -> Self {
        let [red, green, blue, _] = light.to_array().map(ecolor::gamma_u8_from_linear_f32);
        Self(u32::from_be_bytes([0, red, green, blue]))
    }

    /// Mixes the square roots of the linear colours, which is close to perceptually uniform.
    pub fn blend(self, other: Self, share: f32) -> Self {
        let [own, other] = [self, other].map(|it| it.linear().map(f32::sqrt));
        Self::of_linear(own.lerp(other, share).powf(2.0))
    }
}

/// A gradient with five evenly spaced stops from 0 to 1.
#[derive(Clone, Copy)]
pub struct Gradient([Rgb; 5]);

impl Gradient {
    pub fn at(self, share: f32) -> Rgb {
        let place = 4.0 * share.clamp(0.0, 1.0);
        let stop = (place as usize).min(3);
        self.0[stop].blend(self.0[stop + 1], place - stop as f32)
    }
}

/// In every view, warm colours are new and cool ones old. Quantities other than time use `scale`.
pub struct Palette {
    pub character: Message,
    /// The background colours at the edge of the picture and at its centre.
    backdrop: [Rgb; 2],
    pub dead: Rgb,
    grid: Rgb,
    pub survivor: Rgb,
    pub newborn: Rgb,
    pub trail: Rgb,
    /// The colour of cells that differ in the butterfly's world (a copy with one cell flipped).
    pub difference: Rgb,
    /// The gradient for time, from new to old.
    pub ramp: Gradient,
    /// The gradient for other quantities, from high, outer or exposed to low, inner or crowded.
    pub scale: Gradient,
    /// The colours of still, oscillating, moving and burning (chaotic) objects.
    pub kinds: [Rgb; 4],
}

shared_struct! {
    pub(super) struct Style {
        backdrop_edge: Vec4,
        backdrop_centre: Vec4,
        dead: Vec4,
        grid: Vec4,
        survivor: Vec4,
        newborn: Vec4,
        trail: Vec4,
        difference: Vec4,
        ramp: [Vec4; 5],
        centre: Vec2,
        radius: f32,
        share_power: f32,
        last_fade: f32,
        is_transparent: u32,
        grain: f32,
        _padding: u32,
    }
}

impl Palette {
    pub fn named(name: PaletteName) -> Self {
        let (character, backdrop, cells, ramp, scale, kinds) = match name {
            PaletteName::Own(colours) => {
                return Self::of_colours(&Vec::from_iter(colours.all().into_iter().map(Rgb)));
            }
            PaletteName::Dark => (
                message!("palette-dark-about"),
                [0x04050a, 0x151a2e],
                [0x0a0e1c, 0x2c365c, 0x22b8ff, 0xff8fb4, 0x4630b0, 0xb8ff45],
                [0xffdf9e, 0xff8f55, 0xf2487f, 0x8655f0, 0x2286f5],
                [0xf6ffe6, 0x9cf2c0, 0x2fd0c0, 0x1590a8, 0x14506e],
                [0x2a72e0, 0xb070ff, 0xfff0c0, 0xff6a45],
            ),
            PaletteName::Light => (
                message!("palette-light-about"),
                [0xdcd9d2, 0xf3f1ec],
                [0xfdfcf9, 0xc4c3c4, 0x14305e, 0xe8503a, 0xa9c8f0, 0x00a152],
                [0xf59a14, 0xee5238, 0xc23b78, 0x5b4bb5, 0x1d5fae],
                [0x8fdcb0, 0x45c0a0, 0x149a98, 0x0f6a80, 0x123c54],
                [0x4a8fd8, 0x4b2f9a, 0xf5b014, 0xe0402f],
            ),
            // The hues are from Okabe and Ito's set; the ramp also falls steadily in lightness.
            PaletteName::ColourBlind => (
                message!("palette-colourblind-about"),
                [0x050608, 0x171a20],
                [0x0b0d11, 0x343a46, 0x2a93dc, 0xf0e442, 0x4a4f5c, 0xff7a3d],
                [0xfaf3a0, 0xe6b422, 0xa3a394, 0x3f8fd0, 0x1a62b4],
                [0xf2fbf7, 0xa8e0d0, 0x55bba2, 0x1c8c74, 0x0f5a4b],
                [0x1a62b4, 0x8fcdf5, 0xf7ee6a, 0xd55e00],
            ),
            PaletteName::Ember => (
                message!("palette-ember-about"),
                [0x070403, 0x21130f],
                [0x120a08, 0x4a2e25, 0xff6a2b, 0xfff0c2, 0x8a1530, 0x4fe6ff],
                [0xfff3c4, 0xffb52e, 0xf4621f, 0xc4243c, 0x86308c],
                [0xf4fff0, 0xb4e6c4, 0x66b894, 0x347c68, 0x204840],
                [0x86308c, 0xd0284a, 0xfff3c4, 0xff9020],
            ),
            PaletteName::Mono => (
                message!("palette-mono-about"),
                [0x000000, 0x161616],
                [0x000000, 0x444444, 0xffffff, 0xa8a8a8, 0x484848, 0xffffff],
                [0xffffff, 0xe2e2e2, 0xbcbcbc, 0x949494, 0x6c6c6c],
                [0xffffff, 0xd4d4d4, 0xa4a4a4, 0x747474, 0x484848],
                [0x4c4c4c, 0x848484, 0xffffff, 0xbebebe],
            ),
        };
        let [dead, grid, survivor, newborn, trail, difference] = cells.map(Rgb);
        let (backdrop, kinds) = (backdrop.map(Rgb), kinds.map(Rgb));
        let [ramp, scale] = [ramp, scale].map(|stops| Gradient(stops.map(Rgb)));
        Self {
            character,
            backdrop,
            dead,
            grid,
            survivor,
            newborn,
            trail,
            difference,
            ramp,
            scale,
            kinds,
        }
    }

    /// Derives a palette from a background and the cells' colours, from new to old.
    fn of_colours(colours: &[Rgb]) -> Self {
        let (dead, cells, [black, white]) = (colours[0], &colours[1..], [Rgb(0), Rgb(0xffffff)]);
        let is_light = Self { dead, ..Self::named(PaletteName::Dark) }.is_light();
        let (base, ink) =
            if is_light { (PaletteName::Light, black) } else { (PaletteName::Dark, white) };
        let cells =
            if let [only] = *cells { vec![only.blend(ink, 0.55), only] } else { cells.to_vec() };
        let stops: [Rgb; 5] = std::array::from_fn(|stop| {
            let place = (stop * (cells.len() - 1)) as f32 / 4.0;
            cells[place as usize].blend(cells[place.ceil() as usize], place.fract())
        });
        Self {
            character: message!("palette-own"),
            backdrop: if is_light { [0.12, 0.03] } else { [0.45, 0.0] }
                .map(|it| dead.blend(black, it)),
            dead,
            grid: dead.blend(ink, 0.2),
            survivor: stops[4],
            newborn: stops[0],
            trail: dead.blend(stops[4], 0.35),
            difference: Self::named(base).difference,
            ramp: Gradient(stops),
            scale: Gradient(stops),
            kinds: [dead.blend(stops[4], 0.6), stops[3], stops[0].blend(ink, 0.5), stops[1]],
        }
    }

    /// The colours of cells that are about to be born, survive, die of loneliness and die of crowding.
    pub fn fates(&self) -> [Rgb; 4] {
        // Okabe and Ito's green, blue and vermilion, and a grey.
        if self.is_light() {
            [0x00875f, 0x0a5fa8, 0x80858f, 0xd55e00]
        } else {
            [0x3fe0a0, 0x3db4ff, 0x8b90a3, 0xff7a3d]
        }
        .map(Rgb)
    }

    /// The colour of a cell under a rule with decay. `decay` is 0 while it is alive, and 1 in its last state.
    pub fn state(&self, decay: f32) -> Rgb {
        Rgb::of_linear(
            self.ramp.at(decay).linear().lerp(self.dead.linear(), self.last_fade() * decay),
        )
    }

    /// How far the last decay state fades into the dead colour. Less on a light palette, where white washes it out.
    fn last_fade(&self) -> f32 {
        if self.is_light() { 0.12 } else { 0.6 }
    }

    /// The colour of active cells, hottest at `coolness` 0. A light palette reverses the ramp, so the hottest is dark.
    pub fn fire(&self, coolness: f32) -> Rgb {
        self.ramp.at(if self.is_light() { 0.5 - 0.5 * coolness } else { coolness })
    }

    pub fn ash(&self) -> Rgb {
        self.dead.blend(self.survivor, 0.42)
    }

    /// The background colour at the edge of the picture.
    pub fn backdrop(&self) -> Rgb {
        self.backdrop[0]
    }

    pub fn is_light(&self) -> bool {
        self.dead.linear().y > 0.2
    }

    pub(super) fn style(&self, viewport: &Viewport, background: Background) -> Style {
        Style {
            backdrop_edge: self.backdrop[0].linear(),
            backdrop_centre: self.backdrop[1].linear(),
            dead: self.dead.linear(),
            grid: self.grid.linear(),
            survivor: self.survivor.linear(),
            newborn: self.newborn.linear(),
            trail: self.trail.linear(),
            difference: self.difference.linear(),
            ramp: self.ramp.0.map(Rgb::linear),
            centre: viewport.centre.as_vec2(),
            radius: viewport.stage.length() as f32 / 2.4,
            share_power: if self.is_light() { 0.6 } else { 1.0 },
            last_fade: self.last_fade(),
            is_transparent: (background == Background::Transparent).into(),
            grain: viewport.grain as f32,
            _padding: 0,
        }
    }
}
