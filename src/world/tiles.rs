//! A number for each small square of a 2D world, such as when it last changed.
//!
//! The numbers are stored in *pages*. A dense world has one page that covers it. A pool has a small page wherever it
//! has had tiles, and its squares get larger whenever there would be too many pages.

use bytemuck::cast_slice;
use glam::{IVec2, IVec3, UVec2, UVec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::Slice;
use super::layout::Band;
use super::pool::{Pool, TILE_SIDE};
use super::{Cells, RowCursor, SquareWindow};
use crate::gpu::{Binding, Gpu, GpuError, Shader, Work, shared_struct, wgsl};
use crate::pattern::Region;

pub(super) static TILES: Shader = Shader::new(
    "tiles",
    wgsl!("world/cells", "world/unpaged", "world/grid", "world/marking", "world/tiles"),
    &[Band::LAYOUT, Grid::LAYOUT, MarkUniforms::LAYOUT, PagePlace::LAYOUT],
);

pub(super) static POOL_MARK: Shader = Shader::new(
    "mark pool",
    wgsl!("world/cells", "world/pool/slots", "world/grid", "world/marking", "world/pool/mark"),
    &[],
);

const FINEST_LEVEL: u32 = 2;
/// The most squares along a side of a dense world.
const MOST_ACROSS: u32 = 1024;
/// The squares along a side of a pool's page, which at the finest level is one tile, and the most such pages.
const PAGE_SIDE: u32 = TILE_SIDE >> FINEST_LEVEL;
const MOST_PAGES: usize = 4096;

shared_struct! {
    /// Squares of 2^`level` cells a side.
    pub struct Grid {
        pub corner: IVec2,
        pub size: UVec2,
        pub level: u32,
        _padding: [u32; 3],
    }
}

shared_struct! {
    struct MarkUniforms {
        grid: Grid,
        old_grid: Grid,
        top: i32,
        bottom: i32,
        value: u32,
        _padding: u32,
    }
}

shared_struct! {
    struct PagePlace {
        cell: IVec2,
        page: i32,
        _padding: u32,
    }
}

impl Grid {
    /// Returns the same grid with coordinates relative to `origin`.
    pub fn seen_from(self, origin: IVec3) -> Self {
        Self { corner: self.corner - origin.truncate(), ..self }
    }

    /// Returns the cells of a square, which may lie outside the grid.
    pub fn cells_of(&self, square: IVec2) -> Region {
        let min = (self.corner + (square << self.level)).extend(0);
        Region { min, size: UVec2::splat(1 << self.level).extend(1) }
    }

    /// Returns the first cell of the pool's page that has `cell`.
    fn page_at(&self, cell: IVec2) -> IVec2 {
        cell & -((PAGE_SIDE << self.level) as i32)
    }
}

#[derive(Clone)]
pub struct Tiles {
    /// The size and the level of each page. Its corner is that of a dense world's page.
    pub grid: Grid,
    /// The first cell of each page, with its number.
    pages: FxHashMap<IVec2, i32>,
    is_paged: bool,
    /// Whether the numbers may be dropped where a pool no longer has tiles.
    is_forgetful: bool,
    /// A `u32` for each square, row by row and page by page.
    pub values: wgpu::Buffer,
    /// The largest of the values.
    pub largest: wgpu::Buffer,
}

fn upload_places(gpu: &Gpu, places: &[PagePlace]) -> wgpu::Buffer {
    gpu.upload("page places", cast_slice(places), wgpu::BufferUsages::STORAGE)
}

impl Tiles {
    /// Creates zeroed squares that suit `cells`, and any later state of their world.
    pub fn new(gpu: &Gpu, cells: &Cells, is_forgetful: bool) -> Self {
        if cells.pool.is_none() {
            let size = cells.bounds().size.truncate();
            let level = SquareWindow::fitting(size, MOST_ACROSS).level.max(FINEST_LEVEL);
            return Self::covering(gpu, cells.bounds(), level);
        }
        let grid = Grid { size: UVec2::splat(PAGE_SIDE), level: FINEST_LEVEL, ..Grid::default() };
        Self { is_paged: true, is_forgetful, ..Self::zeroed(gpu, grid, [].into_iter(), 1) }
    }

    fn covering(gpu: &Gpu, domain: Region, level: u32) -> Self {
        let size = SquareWindow::covering(domain.size.truncate(), level).size;
        let grid = Grid { corner: domain.min.truncate(), size, level, ..Grid::default() };
        Self::zeroed(gpu, grid, [grid.corner].into_iter(), 1)
    }

    fn zeroed(
        gpu: &Gpu,
        grid: Grid,
        pages: impl Iterator<Item = IVec2>,
        most_pages: usize,
    ) -> Self {
        Self {
            grid,
            pages: pages.zip(0..).collect(),
            is_paged: false,
            is_forgetful: false,
            values: gpu
                .storage("tiles", 4 * u64::from(grid.size.element_product()) * most_pages as u64),
            largest: gpu.storage("largest", 4),
        }
    }

    fn most_pages(&self) -> usize {
        (self.values.size() / 4 / u64::from(self.grid.size.element_product())) as usize
    }

    /// Continues raising each square that has a live cell to at least `value`, and returns whether that is done.
    pub fn mark(
        &mut self,
        work: &mut Work,
        cells: &Cells,
        value: u32,
        cursor: &mut RowCursor,
    ) -> bool {
        if let Some(pool) = &cells.pool {
            return self.mark_pool(work, (cells, pool), value, cursor);
        }
        while let Some(Slice { band, region }) = cursor.take(&cells.layout, work, 2) {
            let (grid, top, bottom) = (self.grid, region.min.y, region.end().y);
            let marking =
                work.gpu.uniform(&MarkUniforms { grid, top, bottom, value, ..Default::default() });
            let texture = [cells.bands[band].uniform(), cells.bands[band].source()];
            let invocations = UVec3::new(cells.layout.columns(), region.size.y / 4 + 2, 1);
            work.run(
                (&TILES, "mark"),
                &[&texture[..], &self.bindings(&marking)].concat(),
                invocations,
            );
        }
        cursor.is_done(&cells.layout)
    }

    fn bindings<'a>(&'a self, marking: &'a wgpu::Buffer) -> [Binding<'a>; 3] {
        [
            Binding::Buffer(3, marking),
            Binding::Buffer(4, &self.values),
            Binding::Buffer(6, &self.largest),
        ]
    }

    fn mark_pool(
        &mut self,
        work: &mut Work,
        (cells, pool): (&Cells, &Pool),
        value: u32,
        cursor: &mut RowCursor,
    ) -> bool {
        let corner_of = |slot| pool.table.tile(slot).map(|tile| tile * TILE_SIDE as i32);
        let corners = Vec::from_iter((0..cells.layout.slots()).map(corner_of));
        self.add_pages(work, corners.iter().flatten().copied());
        let places = Vec::from_iter(
            corners.iter().map(|it| it.map(|it| self.place_of(it)).unwrap_or_default()),
        );
        let places = upload_places(&work.gpu, &places);
        let marking =
            work.gpu.uniform(&MarkUniforms { grid: self.grid, value, ..Default::default() });
        let own = [cells.bands[0].uniform(), cells.bands[0].source(), Binding::Buffer(5, &places)];
        let bindings = [own, self.bindings(&marking)].concat();
        pool.run_on_slots(work, ((&POOL_MARK, "mark"), &bindings), 2 * u64::from(TILE_SIDE), cursor)
    }

    /// Makes sure that each of `cells` has a page.
    fn add_pages(&mut self, work: &mut Work, cells: impl Iterator<Item = IVec2> + Clone) {
        let wanted = cells.clone().map(|cell| self.grid.page_at(cell));
        let missing = FxHashSet::from_iter(wanted.filter(|page| !self.pages.contains_key(page)));
        if self.pages.len() + missing.len() <= self.most_pages() {
            return self.pages.extend(missing.into_iter().zip(self.pages.len() as i32..));
        }
        let remembered = self.pages.keys().copied().filter(|_| !self.is_forgetful);
        let (mut grid, mut pages) = (self.grid, FxHashSet::from_iter(cells.chain(remembered)));
        loop {
            pages = pages.into_iter().map(|cell| grid.page_at(cell)).collect();
            if pages.len() <= MOST_PAGES * 7 / 8 {
                break;
            }
            grid.level += 1;
        }
        let most_pages = (2 * pages.len()).min(MOST_PAGES);
        let (values, pages) = (
            Self::zeroed(&work.gpu, grid, [].into_iter(), most_pages).values,
            pages.into_iter().zip(0..),
        );
        let larger = Self { grid, pages: pages.collect(), values, ..self.clone() };
        larger.take_from(work, self, u32::MAX);
        *self = larger;
    }

    /// Returns where `cell` lies in the pages. The page is −1 if a pool has none for it.
    fn place_of(&self, cell: IVec2) -> PagePlace {
        let corner = if self.is_paged { self.grid.page_at(cell) } else { self.grid.corner };
        PagePlace {
            cell: cell - corner,
            page: self.pages.get(&corner).copied().unwrap_or(-1),
            _padding: 0,
        }
    }

    /// Raises these squares to the numbers of `old`, whose squares must be no larger, leaving out those above `limit`.
    fn take_from(&self, work: &mut Work, old: &Self, limit: u32) {
        let mut places = vec![PagePlace::default(); old.pages.len()];
        old.pages.iter().for_each(|(&corner, &page)| places[page as usize] = self.place_of(corner));
        if places.is_empty() {
            return;
        }
        let marking = MarkUniforms {
            grid: self.grid,
            old_grid: old.grid,
            value: limit,
            ..Default::default()
        };
        let (marking, uploaded) = (work.gpu.uniform(&marking), upload_places(&work.gpu, &places));
        let own = [Binding::Buffer(5, &uploaded), Binding::Buffer(7, &old.values)];
        let invocations = old.grid.size.extend(places.len() as u32);
        work.run((&TILES, "resample"), &[&own[..], &self.bindings(&marking)].concat(), invocations);
        work.charge(invocations.element_product().into());
    }

    /// Returns a copy without the numbers above `limit`.
    pub fn up_to(&self, work: &mut Work, limit: u32) -> Self {
        let Self { values, largest, .. } =
            Self::zeroed(&work.gpu, self.grid, [].into_iter(), self.most_pages());
        let copy = Self { values, largest, ..self.clone() };
        copy.take_from(work, self, limit);
        copy
    }

    /// The level of the squares that [`Self::in_one_page`] returns for `domain`.
    pub fn level_for(&self, domain: Region) -> u32 {
        let fitting = SquareWindow::fitting(domain.size.truncate(), MOST_ACROSS).level;
        self.grid.level.max(if self.is_paged { fitting } else { 0 })
    }

    /// Returns the numbers in one page that covers `domain`. A larger square has the largest number in it.
    pub fn in_one_page(&self, work: &mut Work, domain: Region) -> Self {
        if !self.is_paged {
            return self.clone();
        }
        let page = Self {
            largest: self.largest.clone(),
            ..Self::covering(&work.gpu, domain, self.level_for(domain))
        };
        page.take_from(work, self, u32::MAX);
        page
    }

    /// Reads back the squares whose number is not zero, counted from the corner of [`Self::grid`].
    pub async fn marked(&self, gpu: &Gpu) -> Result<Vec<IVec2>, GpuError> {
        let values = gpu.one_off_work().submit_and_read::<u32>(&self.values).await?;
        let (Grid { corner, size, level, .. }, mut marked) = (self.grid, Vec::new());
        let squares = size.element_product() as usize;
        for (&first, &page) in &self.pages {
            let own =
                (0..).zip(&values[page as usize * squares..][..squares]).filter(|it| *it.1 != 0);
            let within = own.map(|(at, _)| UVec2::new(at % size.x, at / size.x).as_ivec2());
            marked.extend(within.map(|square| ((first - corner) >> level) + square));
        }
        Ok(marked)
    }
}
