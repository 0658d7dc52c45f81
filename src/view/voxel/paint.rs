//! The colour of each cube, shared by the shaders and by model export.

use glam::{IVec3, Vec3, Vec4};

use super::{Pose, VolumeContents};
use crate::gpu::shared_struct;
use crate::scene::Colouring;
use crate::view::{Palette, Rgb};

/// The number of shades that a cube can have. Their meaning depends on the colouring.
const SHADES: usize = 16;
const LAST: f32 = (SHADES - 1) as f32;

shared_struct! {
    pub struct Paint {
        colours: [Vec4; SHADES],
        /// When colouring by position, the first colour is at `origin`. The last is where the offset from it,
        /// multiplied by `axes`, has length 1.
        origin: Vec3,
        is_by_place: u32,
        axes: Vec3,
        _padding: u32,
    }
}

impl Paint {
    pub fn of(held: &VolumeContents, pose: &Pose, palette: &Palette) -> Self {
        let (key, layers) = (&held.key, held.size.z as f32);
        let colour = |shade: usize| match (key.colouring, shade as f32 / LAST) {
            (_, 1.0) if key.butterfly.is_some() => palette.ash(),
            (_, share) if key.butterfly.is_some() => {
                palette.difference.blend(palette.survivor, 0.55 * share)
            }
            (Colouring::Kind, _) => palette.kinds[shade % 4],
            (Colouring::State, _) if key.states == 2 && !key.is_shaded() => palette.survivor,
            (Colouring::State, _) if key.states == 2 => {
                [palette.newborn, palette.survivor][shade.min(1)]
            }
            (Colouring::State, _) => palette.ramp.at(shade as f32 / key.last_step().max(1) as f32),
            // Few visible cells have fewer than 4 or more than 22 of their 26 neighbours.
            (Colouring::Neighbours, _) => palette.scale.at((shade as f32 - 2.0) / 9.0),
            (Colouring::Distance, share) => palette.scale.at(1.0 - share * share),
            (Colouring::Height, share) => palette.scale.at(share),
            (_, share) => palette.ramp.at(share),
        };
        let (centre, half_size) = (pose.centre.as_vec3(), pose.half_size.as_vec3());
        let place = match key.colouring {
            _ if key.butterfly.is_some() => None,
            Colouring::Generation => Some((Vec3::Z * (layers - 0.5), Vec3::Z / layers.max(16.0))),
            Colouring::Height => Some((centre + half_size, Vec3::Z / (2.0 * half_size.z))),
            Colouring::Distance => Some((centre, Vec3::ONE / pose.radius as f32)),
            _ => None,
        };
        let (origin, axes) = place.unwrap_or_default();
        let colours = std::array::from_fn(|shade| colour(shade).linear());
        Self { colours, origin, axes, is_by_place: place.is_some().into(), _padding: 0 }
    }

    /// Returns a cube's index into [`Self::all`].
    pub fn index_of(&self, cell: IVec3, shade: u32) -> u8 {
        let share = ((cell.as_vec3() + 0.5 - self.origin) * self.axes).length().min(1.0);
        let place = if self.is_by_place == 1 { LAST * share } else { shade as f32 };
        (SHADES as f32 * place).round() as u8
    }

    /// The shades and the blends between them: 241 colours, which fit a file format's 256-colour palette.
    pub fn all(&self) -> Vec<Rgb> {
        let colour = |index: usize| {
            let (shade, share) = (index / SHADES, (index % SHADES) as f32 / SHADES as f32);
            Rgb::of_linear(
                self.colours[shade].lerp(self.colours[(shade + 1).min(SHADES - 1)], share),
            )
        };
        (0..=SHADES * (SHADES - 1)).map(colour).collect()
    }
}
