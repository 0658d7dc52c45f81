//! Puts a quadtree's cells into a pool. Each different tile is uploaded once, and copied on the GPU.

use std::sync::Arc;

use bytemuck::cast_slice;
use glam::IVec2;

use super::{Allocator, MOST_TILES_AT_ONCE, TILE_SIDE, TileTable, in_workgroups_of_64};
use crate::gpu::{BindGroups, Binding, Gpu, GpuError, Shader, Work, shared_struct, wgsl};
use crate::pattern::quadtree::{NodeId, NodeMap, Nodes, Root, WORLD_TILE_LEVEL};
use crate::world::layout::Band;
use crate::world::{SpareContents, World, WorldError};

pub static PLACE: Shader = Shader::new(
    "place tiles",
    wgsl!("world/cells", "world/pool/slots", "world/pool/place"),
    &[Band::LAYOUT, TilePlacement::LAYOUT],
);

shared_struct! {
    struct TilePlacement {
        slot: u32,
        source: u32,
        rows: u32,
    }
}

/// The rows of a tile in plain order.
type TileRows = [[u64; 2]; TILE_SIDE as usize];

/// Some different tiles on the GPU, of which the first is empty, and the places that have them.
struct Upload {
    sources: wgpu::Buffer,
    places: Vec<(IVec2, TilePlacement)>,
}

/// The tiles in which one generation differs from another.
pub struct TileChanges {
    uploads: Vec<Upload>,
    /// `None` if the other generation is not known, so that every other tile has to be emptied.
    emptied: Option<Vec<IVec2>>,
}

fn rows_of(nodes: &Nodes, tile: NodeId) -> TileRows {
    let quarters = nodes.quarters(tile).map(|it| nodes.rows(nodes.quarters(it)));
    std::array::from_fn(|y| [0, 1].map(|x| quarters[y / 64 * 2 + x][y % 64]))
}

fn row_mask(rows: &TileRows) -> u32 {
    (0..)
        .zip(rows.chunks(4))
        .fold(0, |mask, (bit, group)| mask | u32::from(group != [[0; 2]; 4]) << bit)
}

impl TileChanges {
    /// Uploads the tiles of `new` that are not those of `old`. Both must be within the plane.
    pub async fn between(
        gpu: &Gpu,
        nodes: &Nodes,
        old: Option<Root>,
        new: Root,
    ) -> Result<Self, GpuError> {
        let (mut emptied, mut places) = (Vec::new(), NodeMap::<Vec<IVec2>>::default());
        let roots = [old.unwrap_or(Root { node: NodeId::EMPTY, ..new }), new];
        nodes.for_each_change(roots, WORLD_TILE_LEVEL, &mut |tile, node| match node {
            NodeId::EMPTY => emptied.push(tile),
            _ => places.entry(node).or_default().push(tile),
        });
        let (mut different, mut uploads) = (places.into_iter(), Vec::new());
        loop {
            let (mut sources, mut places) = (vec![rows_of(nodes, NodeId::EMPTY)], Vec::new());
            for (source, (node, tiles)) in
                (1..).zip(different.by_ref().take(4 * MOST_TILES_AT_ONCE))
            {
                sources.push(rows_of(nodes, node));
                let placement =
                    TilePlacement { slot: 0, source, rows: row_mask(&sources[source as usize]) };
                places.extend(tiles.into_iter().map(|tile| (tile, placement)));
            }
            let sources = gpu.upload(
                "tiles",
                cast_slice(sources.as_flattened()),
                wgpu::BufferUsages::STORAGE,
            );
            uploads.push(Upload { sources, places });
            if different.len() == 0 {
                return Ok(Self { uploads, emptied: old.map(|_| emptied) });
            }
            // An upload holds staging memory until the next submission has run.
            gpu.run_until_done(|work| {
                work.encoder();
                true
            })
            .await?;
        }
    }

    fn filled(&self) -> impl Iterator<Item = IVec2> {
        self.uploads.iter().flat_map(|upload| upload.places.iter().map(|it| it.0))
    }

    /// The tiles of `table` that may have cells now, and will have none.
    fn emptied(&self, table: &TileTable) -> Vec<IVec2> {
        self.emptied.clone().unwrap_or_else(|| {
            let mut is_filled = vec![false; table.end() as usize];
            self.filled().for_each(|tile| is_filled[table.slot(tile) as usize] = true);
            (0..)
                .zip(is_filled)
                .filter(|it| !it.1)
                .filter_map(|(slot, _)| table.tile(slot))
                .collect()
        })
    }
}

impl World {
    /// Makes the changes to a two-state pool, which is then at `generation`. If that fails, the world stays as it was.
    pub fn jump(
        &mut self,
        work: &mut Work,
        changes: &TileChanges,
        generation: u64,
    ) -> Result<(), WorldError> {
        let (old, layout) = (self.cells.expect_pool().table.clone(), self.cells.layout.clone());
        let emptied = changes.emptied(&old);
        let vacated = emptied.iter().copied().filter(|&tile| old.is_occupied(old.slot(tile)));
        let entered = changes.filled().filter(|&tile| !old.is_occupied(old.slot(tile)));
        self.move_occupancy(work, &Vec::from_iter(vacated), &Vec::from_iter(entered))?;
        // A freed slot has to be emptied too, unless the tiles have moved to a new texture.
        let table = if Arc::ptr_eq(&layout, &self.cells.layout) {
            &old
        } else {
            &self.cells.expect_pool().table
        };
        let slots = emptied.into_iter().map(|tile| table.slot(tile)).filter(|&slot| slot != 0);
        let empties = Vec::from_iter(slots.map(|slot| TilePlacement { slot, source: 0, rows: 0 }));
        self.make_spare()?;
        self.place(work, &changes.uploads[0].sources, &empties);
        self.fill_tiles(work, changes);
        (self.generation, self.spare_holds, self.allocator) =
            (generation, SpareContents::Nothing, Allocator::default());
        self.pool_stepper.iter_mut().for_each(|it| it.forget_last_pass());
        Ok(())
    }

    /// Stores the tiles that have cells. The table must have them already.
    pub(super) fn fill_tiles(&self, work: &mut Work, changes: &TileChanges) {
        let table = &self.cells.expect_pool().table;
        for Upload { sources, places } in &changes.uploads {
            let placements =
                places.iter().map(|&(tile, it)| TilePlacement { slot: table.slot(tile), ..it });
            self.place(work, sources, &Vec::from_iter(placements));
        }
    }

    fn place(&self, work: &mut Work, sources: &wgpu::Buffer, placements: &[TilePlacement]) {
        let count = placements.len() as u32;
        if count == 0 {
            return;
        }
        let placements =
            work.gpu.upload("placements", cast_slice(placements), wgpu::BufferUsages::STORAGE);
        let (texture, spare) =
            (&self.cells.bands[0], &self.spare.as_ref().expect("it has been made").bands[0]);
        let bindings = [
            texture.uniform(),
            texture.destination(),
            Binding::Buffer(3, &placements),
            Binding::Buffer(4, sources),
            spare.source_at(5),
            self.cells.expect_pool().occupancy(),
        ];
        let parts = (work.gpu.kernel_config().fewest_invocations() / count)
            .clamp(1, 32)
            .next_power_of_two();
        work.reusing(&BindGroups::default(), |work| {
            work.run((&PLACE, "place"), &bindings, in_workgroups_of_64(count, parts))
        });
        work.charge(u64::from(3 * count * TILE_SIDE));
    }
}
