//! A coarse map of how far the cubes are from the eye, by which marks are hidden behind them.

use glam::{DVec2, DVec3, UVec2, Vec4};

use super::{CameraUniforms, Pose, Volume, VolumeKey, pick};
use crate::gpu::{Binding, GpuError, Readback, Work};
use crate::view::Viewport;

/// The texels along the picture's longer side.
const TEXELS: u32 = 384;
/// A place is hidden only by cubes that are this many cells nearer, so that a cube does not hide its own mark.
const MARGIN: f64 = 1.8;

#[derive(Clone, Copy, PartialEq)]
struct MapInputs {
    key: VolumeKey,
    pose: Pose,
    viewport: Viewport,
}

impl MapInputs {
    /// Returns a texel's side in pixels, and the map's size.
    fn grid(&self) -> (f64, UVec2) {
        let side = f64::from(self.viewport.size.max_element()) / f64::from(TEXELS);
        (side, (self.viewport.size.as_dvec2() / side).as_uvec2() + 2)
    }
}

/// In a window the map is a frame or two old. It is read with the camera that it was made with, so it is still right.
#[derive(Default)]
pub struct Depths {
    known: Option<(MapInputs, Vec<f32>)>,
    pending: Option<(MapInputs, Readback)>,
}

impl Depths {
    /// Starts a new map, unless the last one is current or is still on its way.
    pub(in crate::view) fn measure(
        &mut self,
        work: &mut Work,
        volume: &Volume,
        pose: Pose,
        viewport: Viewport,
    ) {
        let Some(held) = volume.held() else { return };
        let inputs = MapInputs { key: held.key, pose, viewport };
        if self.pending.is_some() || self.known.as_ref().is_some_and(|it| it.0 == inputs) {
            return;
        }
        let (side, size) = inputs.grid();
        let lens =
            work.gpu.uniform(&CameraUniforms::new(&pose.eye(&viewport), &viewport, held.size));
        let map =
            work.gpu.uniform(&Vec4::from((-viewport.centre.as_vec2(), side as f32, size.x as f32)));
        let distances = work.gpu.storage("depths", 4 * u64::from(size.element_product()));
        let bindings = [
            Binding::Buffer(1, &lens),
            Binding::Texture(10, &volume.bricks),
            Binding::Buffer(5, &map),
            Binding::Buffer(6, &distances),
        ];
        work.run((&pick::shader(), "measure_depths"), &bindings, size.extend(1));
        self.pending = Some((inputs, work.read(&distances)));
    }

    pub(in crate::view) fn is_pending(&self) -> bool {
        self.pending.is_some()
    }

    pub(in crate::view) fn collect(&mut self) {
        if let Some(known) =
            self.pending.as_ref().and_then(|(inputs, it)| Some((*inputs, it.try_values()?)))
        {
            (self.known, self.pending) = (Some(known), None);
        }
    }

    pub async fn wait(&mut self) -> Result<(), GpuError> {
        if let Some((inputs, readback)) = self.pending.take() {
            self.known = Some((inputs, readback.wait().await?));
        }
        Ok(())
    }

    /// Whether cubes stand in front of a place in the volume that `key` describes.
    pub(in crate::view) fn hide(&self, place: DVec3, key: &VolumeKey) -> bool {
        let is_hidden = |(inputs, distances): &(MapInputs, Vec<f32>)| {
            let (eye, (side, size)) = (inputs.pose.eye(&inputs.viewport), inputs.grid());
            let texel = eye.pixel(&inputs.viewport, place)? / side;
            let is_mapped = texel.cmpge(DVec2::ZERO).all()
                && (texel.as_uvec2().saturating_add(UVec2::ONE)).cmplt(size).all();
            let first = is_mapped.then(|| texel.y as u32 * size.x + texel.x as u32)?;
            let furthest = [0, 1, size.x, size.x + 1]
                .map(|it| distances[(first + it) as usize])
                .into_iter()
                .fold(0.0, f32::max);
            Some(place.distance(eye.position) > f64::from(furthest) + MARGIN)
        };
        self.known.as_ref().filter(|it| it.0.key.region == key.region).and_then(is_hidden)
            == Some(true)
    }
}
