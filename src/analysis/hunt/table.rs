//! The CPU's side of the table of clumps that the GPU can count.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::IVec3;

use super::Findings;
use crate::analysis::census::{ClumpCache, Figure, PeriodicClump};
use crate::analysis::course::Course;
use crate::platform::Yielder;
use crate::world::soup_pool::{self, Export, KnownClump, PROBES, SLOTS};

/// A soup with a clump of a longer period is reviewed whole.
const LONGEST_PERIOD: usize = 256;

pub struct Entry {
    known: KnownClump,
    clump: Arc<PeriodicClump>,
    /// How often it has been met. The entry that was met least gives way to a new one.
    uses: u64,
}

pub struct ClumpTable {
    slots: Vec<Option<Box<Entry>>>,
    /// The slots that the GPU's copy lacks.
    changed: BTreeSet<u32>,
}

impl Default for ClumpTable {
    fn default() -> Self {
        Self { slots: (0..SLOTS).map(|_| None).collect(), changed: BTreeSet::new() }
    }
}

/// Returns an entry for each of those clumps that repeats by itself.
pub async fn name(cache: &mut ClumpCache, clumps: Vec<Export>) -> Vec<Entry> {
    let (mut entries, mut yielder) = (Vec::new(), Yielder::default());
    for Export { owner: key, cells, .. } in clumps {
        let mut figure = Figure::from_pattern(&cells).trimmed();
        if let Some(clump) = cache.look_up(&mut figure, LONGEST_PERIOD) {
            let PeriodicClump { envelope, shift, .. } = *clump;
            let course = Course::of(envelope.moved(figure.frame.min), shift, clump.period());
            let is_slow = clump.period() > soup_pool::depth(&cache.stepper.rule);
            let known = KnownClump {
                key,
                first: course.min.as_ivec3(),
                end: course.end.as_ivec3(),
                velocity: course.velocity.as_vec3(),
                is_traveller: u32::from(is_slow || shift != IVec3::ZERO),
                ..KnownClump::default()
            };
            entries.push(Entry { known, clump, uses: 1 });
        }
        yielder.tick().await;
    }
    entries
}

impl ClumpTable {
    fn entry(&mut self, slot: u32) -> &mut Entry {
        self.slots[slot as usize]
            .as_mut()
            .expect("the GPU knows only the entries that it was given")
    }

    pub fn clump(&mut self, slot: u32) -> &Arc<PeriodicClump> {
        &self.entry(slot).clump
    }

    /// Adds entries. No report may be outstanding, since a slot may change its meaning.
    pub fn learn(&mut self, entries: Vec<Entry>, findings: &Findings) {
        for entry in entries {
            let slots =
                (0..PROBES).map(|probe| (entry.known.key as u32).wrapping_add(probe) % SLOTS);
            let held = |slot: u32| self.slots[slot as usize].as_ref();
            if slots.clone().filter_map(held).all(|it| it.known.key != entry.known.key) {
                let slot =
                    slots.min_by_key(|&it| held(it).map(|it| it.uses)).expect("there are some");
                self.slots[slot as usize] = Some(entry.into());
                self.note_sighting(slot, findings);
                self.changed.insert(slot);
            }
        }
    }

    /// Has the GPU report the clump only in soups that would be among the first to make one of its objects.
    pub fn note_sighting(&mut self, slot: u32, findings: &Findings) {
        let Entry { known, clump, uses } = self.entry(slot);
        let last_seed = |code: &String| findings.finds.last_seed_wanted(code);
        let last = clump.codes().and_then(|codes| codes.iter().map(last_seed).max());
        let last = last.unwrap_or(u64::MAX);
        *uses += 1;
        if std::mem::replace(&mut known.reported_up_to, last) != last {
            self.changed.insert(slot);
        }
    }

    pub fn add_counts(&mut self, counts: &[(u32, u32)], findings: &mut Findings) {
        for &(slot, count) in counts {
            let Entry { clump, uses, .. } = self.entry(slot);
            *uses += u64::from(count);
            clump
                .codes_after(0)
                .iter()
                .for_each(|code| findings.finds.count_more(code, count.into()));
        }
    }

    pub fn take_changes(&mut self) -> Vec<(u32, KnownClump)> {
        let changed = std::mem::take(&mut self.changed);
        changed.into_iter().map(|slot| (slot, self.entry(slot).known)).collect()
    }
}
