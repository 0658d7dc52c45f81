//! The caches that a sheet is drawn from, whose size does not depend on the world's.
//!
//! The *overview* shows everything. The *detail* shows what is on screen, when the overview is too
//! coarse or needlessly large for that. A third, the *heat*, tells when each place last changed.

use glam::DVec2;

use super::cache::{Cache, CacheKey, Tint};
use super::{Sheet, SheetCamera};
use crate::gpu::{Gpu, Work};
use crate::pattern::Region;

use crate::timeline::Timeline;
use crate::view::Viewport;
use crate::world::Squares;

const OVERVIEW_SIDE: u32 = 2048;
const DETAIL_TEXELS: u64 = 1 << 24;
/// Enough for the dots that mark cells from afar, and to tell whether they are crowded.
const DETAIL_MIPS: u32 = 5;
/// The detail reaches this far past the screen, so that a small pan needs no new one.
const DETAIL_MARGIN: f64 = 64.0;

pub struct SheetCaches {
    /// The cells that it is of: the board, or all that is stored of an endless plane.
    pub domain: Region,
    pub has_decay: bool,
    pub overview: Cache,
    pub detail: Option<Cache>,
    pub heat: Option<Cache>,
    /// Takes the detail's place once it is filled.
    next_detail: Option<Cache>,
}

impl SheetCaches {
    pub fn new(gpu: &Gpu, domain: Region, has_decay: bool) -> Self {
        let all = Squares::fitting(domain.size.truncate(), OVERVIEW_SIDE);
        let overview = Cache::new(gpu, domain, all, u32::MAX);
        Self { domain, has_decay, overview, detail: None, heat: None, next_detail: None }
    }

    /// What the caches can be coloured by as they are.
    pub fn tint(&self) -> Tint {
        let tint = |cache: &Cache| Some(cache.shows?.tint);
        match tint(self.detail.as_ref().unwrap_or(&self.overview)) {
            Some(own @ (Tint::Difference | Tint::Age)) => own,
            _ => self.heat.as_ref().and_then(tint).unwrap_or_default(),
        }
    }

    /// Continues bringing the caches up to date, and returns whether they are.
    pub fn refresh(
        &mut self,
        work: &mut Work,
        timeline: &Timeline,
        (camera, viewport): (&SheetCamera, &Viewport),
        key: CacheKey,
    ) -> bool {
        let done = self.refresh_cells(work, timeline, (camera, viewport), key);
        match timeline.changes().filter(|_| !matches!(key.tint, Tint::Cells | Tint::Difference)) {
            Some(changes) if done => {
                let squares =
                    Squares::covering(self.domain.size.truncate(), changes.tiles.grid.level);
                self.heat.take_if(|heat| heat.squares != squares);
                let make = || Cache::new(&work.gpu, self.domain, squares, u32::MAX);
                self.heat.get_or_insert_with(make).show_changes(work, changes, key);
            }
            Some(_) => {}
            None => self.heat = None,
        }
        done
    }

    fn refresh_cells(
        &mut self,
        work: &mut Work,
        timeline: &Timeline,
        (camera, viewport): (&SheetCamera, &Viewport),
        key: CacheKey,
    ) -> bool {
        let (all, mut sheet) = (self.overview.squares, camera.sheet(viewport));
        let is_bent = sheet.bend.total() > 0.0;
        sheet.focus = camera.focus_in(self.domain);
        let [wanted, needed] =
            [DETAIL_MARGIN, 0.0].map(|margin| self.detail_for(&work.gpu, &sheet, viewport, margin));
        let is_small = 4 * wanted.size.element_product() < all.size.element_product();
        let is_worthwhile = wanted.level < all.level || (is_small && !is_bent);

        // Behind a flat detail, the overview shows only for the moment of a sudden move.
        let is_hidden = is_worthwhile && !is_bent;
        let will_do =
            is_hidden && self.overview.shows.is_some_and(|then| then.moment.era == key.moment.era);
        if !will_do && !self.overview.refresh(work, timeline, key) {
            return false;
        }
        if !is_worthwhile {
            self.detail = None;
            self.next_detail = None;
            return true;
        }

        let domain = self.domain;
        let serves = |Cache { squares, .. }: &Cache| {
            let is_lean = squares.size.element_product() <= 2 * wanted.size.element_product();
            is_lean
                && squares.level == wanted.level
                && squares.covers(needed, domain.size.truncate())
        };
        if let Some(detail) = self.detail.as_mut().filter(|detail| serves(detail)) {
            return detail.refresh(work, timeline, key);
        }
        let next = self.next_detail.take().filter(serves);
        let mut next = next.unwrap_or_else(|| Cache::new(&work.gpu, domain, wanted, DETAIL_MIPS));
        let done = next.refresh(work, timeline, key);
        *if done { &mut self.detail } else { &mut self.next_detail } = Some(next);
        done
    }

    /// The squares under the screen and `margin` more, at about a pixel each.
    fn detail_for(&self, gpu: &Gpu, sheet: &Sheet, viewport: &Viewport, margin: f64) -> Squares {
        // A bent sheet falls away, and brings more into view.
        let [first, last] =
            sheet.visible(viewport).map(|place| place * (1.0 + 0.6 * sheet.bend.total()));
        let cell_pixels = sheet.cell_size().max_element() * sheet.scale(viewport);
        let finest = (-cell_pixels.log2()).max(0.0) as u32;
        let at_level = |level: u32, margin: f64| {
            let margin = DVec2::splat((margin + 2.0) * f64::from(1 << level));
            let [first, last] = [first - margin, last + margin]
                .map(|place| (sheet.focus + place).floor().as_ivec2());
            Squares::around(first, last, self.domain.size.truncate(), level, sheet.wraps)
        };
        let fits = |&level: &u32| {
            let size = at_level(level, DETAIL_MARGIN).size;
            size.max_element() <= gpu.capacity.texture_side
                && u64::from(size.x) * u64::from(size.y) <= DETAIL_TEXELS
        };
        at_level((finest..24).find(fits).unwrap_or(24), margin)
    }
}
