//! The caches that a sheet is drawn from. Their size does not depend on the world's.
//!
//! The *overview* cache covers the whole domain. The *detail* cache covers the screen, when the overview is too
//! coarse or needlessly large for that. The *heat* cache records when each place last changed.

use glam::DVec2;

use super::cache::{CacheKey, SheetCache, Tint};
use super::{Sheet, SheetCamera};
use crate::gpu::{Gpu, Work};
use crate::pattern::Region;
use crate::timeline::Timeline;
use crate::view::Viewport;
use crate::world::SquareWindow;

const OVERVIEW_SIDE: u32 = 2048;
const DETAIL_TEXELS: u64 = 1 << 24;
/// Enough mips to draw the dots that mark cells when zoomed out, and to tell whether they are crowded.
const DETAIL_MIPS: u32 = 5;
/// How many texels the detail extends past the screen, so that a small pan needs no new cache.
const DETAIL_MARGIN: f64 = 64.0;

pub struct SheetCaches {
    /// The cached region: the board, or the part of an endless world that is near the view.
    pub domain: Region,
    pub has_decay: bool,
    pub overview: SheetCache,
    pub detail: Option<SheetCache>,
    pub heat: Option<SheetCache>,
    /// Replaces `detail` once it is filled.
    next_detail: Option<SheetCache>,
}

impl SheetCaches {
    pub fn new(gpu: &Gpu, domain: Region, has_decay: bool) -> Self {
        let all = SquareWindow::fitting(domain.size.truncate(), OVERVIEW_SIDE);
        let overview = SheetCache::new(gpu, domain, all, u32::MAX);
        Self { domain, has_decay, overview, detail: None, heat: None, next_detail: None }
    }

    /// What the cache that is in front shows.
    pub fn key(&self) -> Option<CacheKey> {
        self.detail.as_ref().unwrap_or(&self.overview).shows
    }

    /// The colouring that the caches' current contents support.
    pub fn tint(&self) -> Tint {
        match self.key().map(|it| it.tint) {
            Some(own @ (Tint::Difference | Tint::Signals | Tint::Age)) => own,
            _ => self.heat.as_ref().and_then(|it| it.shows).map(|it| it.tint).unwrap_or_default(),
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
        match timeline
            .changes()
            .filter(|_| !matches!(key.tint, Tint::Cells | Tint::Difference | Tint::Signals))
        {
            Some(changes) if done => {
                let squares = SquareWindow::covering(
                    self.domain.size.truncate(),
                    changes.tiles.level_for(self.domain),
                );
                self.heat.take_if(|heat| heat.squares != squares);
                let make = || SheetCache::new(&work.gpu, self.domain, squares, u32::MAX);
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
        let is_bent = sheet.is_bent();
        sheet.focus = camera.focus_in(self.domain);
        let [wanted, needed] =
            [DETAIL_MARGIN, 0.0].map(|margin| self.detail_for(&work.gpu, &sheet, viewport, margin));
        let is_small = 4 * wanted.size.element_product() < all.size.element_product();
        let is_worthwhile = wanted.level < all.level || (is_small && !is_bent);

        // On a flat sheet the detail hides the overview except just after a sudden move, so the overview may be stale.
        let is_hidden = is_worthwhile && !is_bent;
        let may_stay_stale =
            is_hidden && self.overview.shows.is_some_and(|then| then.moment.era == key.moment.era);
        if !may_stay_stale && !self.overview.refresh(work, timeline, key) {
            return false;
        }
        if !is_worthwhile {
            self.detail = None;
            self.next_detail = None;
            return true;
        }

        let domain = self.domain;
        let serves = |SheetCache { squares, .. }: &SheetCache| {
            let is_lean = squares.size.element_product() <= 2 * wanted.size.element_product();
            is_lean
                && squares.level == wanted.level
                && squares.covers(needed, domain.size.truncate())
        };
        if let Some(detail) = self.detail.as_mut().filter(|detail| serves(detail)) {
            return detail.refresh(work, timeline, key);
        }
        let next = self.next_detail.take().filter(serves);
        let mut next =
            next.unwrap_or_else(|| SheetCache::new(&work.gpu, domain, wanted, DETAIL_MIPS));
        let done = next.refresh(work, timeline, key);
        *if done { &mut self.detail } else { &mut self.next_detail } = Some(next);
        done
    }

    /// Returns the squares under the screen plus `margin` texels, at about one pixel per square.
    fn detail_for(
        &self,
        gpu: &Gpu,
        sheet: &Sheet,
        viewport: &Viewport,
        margin: f64,
    ) -> SquareWindow {
        // A bent sheet curves away, which brings more cells into view.
        let [first, last] =
            sheet.visible(viewport).map(|place| place * (1.0 + 0.6 * sheet.bend.total()));
        let cell_pixels = sheet.cell_pixels(viewport).max_element();
        let finest = (-cell_pixels.log2()).max(0.0) as u32;
        let at_level = |level: u32, margin: f64| {
            let margin = DVec2::splat((margin + 2.0) * f64::from(1 << level));
            let [first, last] = [first - margin, last + margin]
                .map(|place| (sheet.focus + place).floor().as_ivec2());
            SquareWindow::around(first, last, self.domain.size.truncate(), level, sheet.wraps)
        };
        let fits = |&level: &u32| {
            let size = at_level(level, DETAIL_MARGIN).size;
            size.max_element() <= gpu.capacity.texture_side
                && u64::from(size.x) * u64::from(size.y) <= DETAIL_TEXELS
        };
        at_level((finest..24).find(fits).unwrap_or(24), margin)
    }
}
