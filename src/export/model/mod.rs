//! The stack or a 3D world as a model, for a printer or a 3D program.

mod files;
mod mesh;
mod smooth;
mod solid;
#[cfg(test)]
mod tests;

use glam::UVec2;

use mesh::Mesh;
use solid::CubeGrid;

use super::{Export, ExportError, Footage, Format, InvalidExport, Offscreen};
use crate::gpu::Gpu;
use crate::pattern::SizeText;
use crate::platform::{Output, Progress};
use crate::scene::{CellShape, Scene, View};
use crate::timeline::{Cache, Timeline};
use crate::words::{Count, Message, message};
use crate::world::World;

/// The most cells in the cubes' bounding box. Each takes a byte of memory during the export.
const MOST_CELLS: u64 = 1 << 28;
/// The most triangles in a mesh. This many make an STL file of 500 MB.
const MOST_TRIANGLES: u64 = 10_000_000;
/// MagicaVoxel's own limit.
const LONGEST_VOX_SIDE: u32 = 256;

impl Export {
    pub(super) async fn write_model(
        &self,
        gpu: &Gpu,
        format: Format,
        progress: &Progress,
        mut tell: impl FnMut(Message),
    ) -> Result<Message, ExportError> {
        let scene = self.scene_to_model(format)?;
        World::check_fits(&gpu.capacity, &scene.setup)?;
        let mut output = Output::create(&self.path)?;
        let mut grid = read(gpu, scene, format, progress).await?;
        let (size, cubes) = (SizeText(grid.size()), Count(grid.count));
        if format == Format::Vox {
            output.write(|out| files::write_vox(&grid, out))?;
        } else {
            if let Some(count) =
                scene.look.supports.then(|| grid.support()).filter(|&count| count > 0)
            {
                tell(message!("model-pillars", count = Count(count)));
            }
            let mut fine =
                if is_smooth(scene, format) { Some(smooth::refined(&grid).await) } else { None };
            fine.as_mut().unwrap_or(&mut grid).fill_cavities().await;
            let mesh = Mesh::of(
                fine.as_ref().unwrap_or(&grid),
                fine.as_ref().and(Some(&grid)),
                MOST_TRIANGLES,
            )
            .await;
            let too_large = || {
                InvalidExport::LargeModel(message!(
                    "model-many-triangles",
                    size,
                    most = Count(MOST_TRIANGLES)
                ))
            };
            let mut mesh = mesh.ok_or_else(too_large)?;
            if let Some(length) = self.millimetres {
                // glTF is in metres.
                mesh.set_longest_side(
                    length as f32 / if format == Format::Stl { 1.0 } else { 1000.0 },
                );
            }
            output.write(|out| match format {
                Format::Stl => files::write_stl(&mesh, out),
                _ => files::write_glb(&mesh, out),
            })?;
        }
        Output::finish_all([output])?;
        Ok(message!("written-model", path = self.path, size, cubes))
    }

    fn scene_to_model(&self, format: Format) -> Result<&Scene, InvalidExport> {
        let (Footage::Scene(scene), None | Some(1)) = (&self.footage, self.frames) else {
            return Err(InvalidExport::ModelOfClip);
        };
        if !scene.look.view.is_voxels() {
            Err(InvalidExport::ModelOfSheet)
        } else if scene.look.supports && (scene.look.view != View::Stack || format == Format::Vox) {
            Err(InvalidExport::Supports)
        } else if self.millimetres.is_some() && format == Format::Vox {
            Err(InvalidExport::Millimetres)
        } else if scene.opening_generation() >= u64::MAX / 2 {
            Err(InvalidExport::TooLate)
        } else {
            Ok(scene)
        }
    }
}

fn is_smooth(scene: &Scene, format: Format) -> bool {
    scene.look.shape == CellShape::Smooth && format != Format::Vox
}

/// Reads back the cubes that a picture of the scene would show.
async fn read(
    gpu: &Gpu,
    scene: &Scene,
    format: Format,
    progress: &Progress,
) -> Result<CubeGrid, ExportError> {
    let mut timeline = Timeline::for_scene(gpu, scene).await?;
    timeline.reach_opening(scene, Cache::Unused, &progress.part(0.0, 0.7)).await?;
    let mut offscreen = Offscreen::new(gpu, UVec2::new(160, 90))?;
    offscreen.set_up(&timeline, &scene.look).await?;
    let cubes = offscreen.viewer.cubes(&scene.look).ok_or(InvalidExport::EmptyModel)?;
    let bounds = cubes.bounds.ok_or(InvalidExport::EmptyModel)?;
    let most =
        MOST_CELLS / if is_smooth(scene, format) { smooth::FINENESS.pow(3).into() } else { 1 };
    if bounds.volume() > most {
        let (size, most) = (SizeText(bounds.size), Count(most));
        return Err(InvalidExport::LargeModel(message!("model-many-cells", size, most)).into());
    }
    let mut grid = CubeGrid::empty(bounds, cubes.colours());
    cubes.read(|cell, colour| grid.add(cell, colour)).await?;
    let (size, most) = (SizeText(grid.size()), LONGEST_VOX_SIDE);
    if grid.count == 0 {
        Err(InvalidExport::EmptyModel.into())
    } else if format == Format::Vox && grid.size().max_element() > most {
        Err(InvalidExport::LargeModel(message!("model-long-side", size, most)).into())
    } else {
        Ok(grid)
    }
}
