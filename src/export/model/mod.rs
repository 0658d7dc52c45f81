//! The stack or a 3D world as a model, for a printer or a 3D program.

mod files;
mod mesh;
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
use crate::scene::{Scene, View};
use crate::timeline::{Cache, Timeline};
use crate::words::{Count, Message, message};
use crate::world::World;

/// The most cells in the cubes' bounding box. Each takes a byte of memory during the export.
const MOST_CELLS: u64 = 1 << 28;
/// The most faces in a mesh. This many make an STL file of 500 MB.
const MOST_FACES: u64 = 5_000_000;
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
            let loose = self.supports.then(|| grid.support(&scene.setup.rule));
            let mesh = Mesh::of(&grid).await;
            if mesh.faces > MOST_FACES {
                let [faces, most] = [mesh.faces, MOST_FACES].map(Count);
                let problem = message!("model-many-faces", size, faces, most);
                return Err(InvalidExport::LargeModel(problem).into());
            }
            if let Some(count) = loose.filter(|&count| count > 0) {
                tell(message!("model-loose", count = Count(count)));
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
        } else if self.supports && (scene.look.view != View::Stack || format == Format::Vox) {
            Err(InvalidExport::Supports)
        } else if scene.opening_generation() >= u64::MAX / 2 {
            Err(InvalidExport::TooLate)
        } else {
            Ok(scene)
        }
    }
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
    if bounds.volume() > MOST_CELLS {
        let (size, most) = (SizeText(bounds.size), Count(MOST_CELLS));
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
