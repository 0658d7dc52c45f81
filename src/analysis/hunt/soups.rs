//! Which soups a hunt runs.

use std::sync::Arc;

use glam::{IVec3, UVec3};

use crate::analysis::census;
use crate::gpu::{Gpu, GpuError, Work};
use crate::pattern::format::CatagolueSoup;
use crate::pattern::{Edges, Pattern, Region};
use crate::rule::Rule;
use crate::scene::{Fraction, Preset, Request, Setup, Soup, SoupArea, Start, Symmetry};
use crate::words::{Message, ToMessage, message};
use crate::world::Block;

/// The widest patch in 2D and in 3D.
const WIDEST_PATCH: [u32; 2] = [256, 32];
/// Every symmetric soup of Catagolue's fits in this box.
const CATAGOLUE_BOX: Region = Region { min: IVec3::new(-16, -16, 0), size: UVec3::new(32, 32, 1) };
/// What the seeds begin with when the window hunts Catagolue's soups.
const OWN_ROOT: &str = "vida_";

/// Everything that defines a hunt's soups, except their seeds.
#[derive(Clone, Debug, PartialEq)]
pub struct SoupParams {
    pub rule: Rule,
    pub density: Fraction,
    pub patch: SoupArea,
    pub symmetry: Symmetry,
    /// If the soups are Catagolue's, what their seeds begin with. The density and the patch are then the usual ones.
    pub root: Option<Arc<str>>,
}

impl SoupParams {
    /// Soups like those of Catagolue's main census.
    pub const USUAL: Self = Self {
        rule: Rule::LIFE,
        density: Fraction(0.5),
        patch: SoupArea::Cube(16),
        symmetry: Symmetry::NONE,
        root: None,
    };

    /// Small soups like the latest `soup`, or like `start` if that is one of Catagolue's.
    pub fn like(rule: Rule, soup: Soup, start: &Setup) -> Self {
        if let Some(name) = CatagolueSoup::symmetry_in(start.comments()) {
            let symmetry = name.parse().unwrap_or_default();
            return Self { rule, symmetry, root: Some(OWN_ROOT.into()), ..Self::USUAL };
        }
        let Soup { density, patch, symmetry, .. } = soup;
        let own = Self { rule, density, patch, symmetry, root: None };
        if own.check().is_ok() { own } else { Self { patch: Self::USUAL.patch, ..own } }
    }

    /// Checks that a hunt can run these soups.
    pub fn check(&self) -> Result<(), Message> {
        census::suits(&self.rule).map_err(|it| it.message())?;
        if self.rule.is_3d() && self.rule.has_b0() {
            return Err(message!("hunt-unsuited", rule = self.rule.title()));
        }
        if self.root.is_some() {
            let longest = self.seed_text(u64::MAX);
            CatagolueSoup::new(&longest, self.symmetry.group())?.file(self.rule)?;
        }
        let most = WIDEST_PATCH[usize::from(self.rule.is_3d())];
        match self.patch {
            SoupArea::Cube(side) | SoupArea::Ball(side) if side <= most => Ok(()),
            _ => Err(message!("hunt-patch", most)),
        }
    }

    /// The seed as the flag that opens its soup takes it.
    pub fn seed_text(&self, seed: u64) -> String {
        format!("{}{seed}", self.root.as_deref().unwrap_or_default())
    }

    /// The flags that open one of these soups, once its seed has been put in.
    pub fn flags(&self) -> String {
        let Self { rule, density, patch, symmetry, root } = self;
        let symmetry = (*symmetry != Symmetry::NONE).then(|| format!(" --symmetry {symmetry}"));
        let edges = if rule.is_3d() { "" } else { " --edges grow" };
        let start = match root {
            Some(_) => "--catagolue".into(),
            None => format!("--soup {density} --patch {patch}{edges} --seed"),
        };
        format!("--rule {rule}{} {start} SEED", symmetry.unwrap_or_default())
    }

    fn catagolue_soup(&self, seed: u64) -> Option<CatagolueSoup> {
        let soup = |_| CatagolueSoup::new(&self.seed_text(seed), self.symmetry.group());
        self.root.as_ref().map(soup).map(|it| it.expect("the soups have been checked"))
    }

    fn soup(&self, seed: u64) -> Soup {
        Soup { density: self.density, seed, patch: self.patch, symmetry: self.symmetry }
    }

    /// The world that `vida run` makes from the soup with this seed: the plane, or in 3D a torus.
    pub fn setup(&self, seed: u64) -> Setup {
        let rule = self.rule;
        if let Some(soup) = self.catagolue_soup(seed) {
            let request = Request { file: soup.file(rule).ok(), ..Request::default() };
            return request.resolve().expect("the plane holds any soup").0;
        }
        let edges = if rule.is_3d() { Edges::Torus } else { Edges::Grow };
        Setup { rule, size: Preset::of(&rule).size, edges, start: Start::Soup(self.soup(seed)) }
    }

    /// How many of a pool's places to begin with. They are meant for soups of the usual size.
    pub(super) fn most_places(&self, places: u32) -> u32 {
        let cells = self.soup(0).size_in(Preset::of(&self.rule).size).element_product();
        (places / cells.div_ceil(1024)).max(1)
    }

    /// Makes the cells of those soups, and returns the first of the blocks that hold them.
    pub(super) fn blocks(&self, work: &mut Work, seeds: &[u64]) -> Block {
        if self.root.is_some() {
            let mut rows = vec![0u64; 32 * seeds.len().max(1)];
            for (&seed, rows) in seeds.iter().zip(rows.chunks_mut(32)) {
                for cell in self.catagolue_soup(seed).iter().flat_map(CatagolueSoup::cells) {
                    rows[(cell.y + 16) as usize] |= 1 << (cell.x + 16);
                }
            }
            let bytes = bytemuck::cast_slice(&rows);
            let buffer = work.gpu.upload("soups", bytes, wgpu::BufferUsages::STORAGE);
            return Block { region: CATAGOLUE_BOX, planes: 1, buffer, start: 0 };
        }
        let setup = self.setup(0);
        let (patch, world) = (setup.seeded().expect("it is no whole world"), setup.bounds());
        let left = world.min.x + (patch.min.x - world.min.x) / 32 * 32;
        let frame = Region::between(patch.min.with_x(left), patch.end());
        let first = Block::first_of(&work.gpu, seeds.len().max(1), frame);
        if !seeds.is_empty() {
            first.fill_with_soups(
                work,
                &Vec::from_iter(seeds.iter().map(|&it| self.soup(it))),
                world,
            );
        }
        first
    }

    /// The first cells of one soup.
    pub async fn cells(&self, gpu: &Gpu, seed: u64) -> Result<Pattern, GpuError> {
        if let Start::Cells(file) = self.setup(seed).start {
            return Ok(file.pattern.clone());
        }
        let (mut work, mut cells) = (gpu.one_off_work(), Pattern::default());
        let block = self.blocks(&mut work, &[seed]);
        block.add_to(&mut cells, &work.submit_and_read(&block.buffer).await?);
        Ok(cells)
    }
}
