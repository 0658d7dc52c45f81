//! Decides about a whole soup, which the GPU could not: one with a large or slow object, or one that keeps growing.

use std::sync::Arc;

use glam::IVec3;
use num_integer::Integer;
use rustc_hash::FxHashSet;

use crate::analysis::census::{
    Census, ClumpCache, Figure, Form, LONGEST_PERIOD, PeriodicClump, WorldFacts, clusters,
};
use crate::analysis::course::Course;
use crate::pattern::{Pattern, Topology};
use crate::platform::Progress;

/// A soup is given up when what still burns in it has spread over more cells than this.
const WIDEST_FIRE: u32 = 2048;

pub enum Verdict {
    TooEarly,
    Hopeless,
    Settled(Vec<Arc<PeriodicClump>>),
    /// Holds the apgcodes of its guns and puffers, and of the objects that those have not made.
    Grows {
        emitters: Vec<String>,
        others: Vec<String>,
    },
}

/// An object and its corner.
type Placed<'a> = (IVec3, &'a Form);

/// Reviews the cells of an even generation.
pub async fn verdict(cache: &mut ClumpCache, cells: &Pattern) -> Verdict {
    let facts = WorldFacts::new(cache.stepper.rule, Topology::PLANE, 0);
    let census = Census::of_cells(cells, facts, &Progress::default()).await;
    let burning = census.objects().filter(|it| it.form.is_none()).map(|it| it.bounds);
    if let Some(fire) = burning.reduce(|a, b| a.union(b)) {
        let is_wide = fire.size.max_element() > WIDEST_FIRE;
        return if is_wide { Verdict::Hopeless } else { Verdict::TooEarly };
    }
    let objects = census.objects().filter_map(|it| Some((it.bounds.min, &**it.form.as_ref()?)));
    let (emitters, objects): (Vec<_>, Vec<_>) = objects.partition(|it| it.1.emits);
    let all = FxHashSet::from_iter(objects.iter().map(|&(corner, form)| (corner, &form.figure)));
    // What an emitter makes comes in a series, whose members are evenly spaced.
    let is_made = |&(corner, form): &Placed| {
        emitters.iter().any(|(_, emitter)| {
            let lap = emitter.period.lcm(&form.period);
            let [ahead, own] = [emitter, form].map(|it| it.shift * (lap / it.period) as i32);
            let is_there = |way| all.contains(&(corner + way, &form.figure));
            ahead != own && (is_there(ahead - own) || is_there(own - ahead))
        })
    };
    let (made, others): (Vec<_>, Vec<_>) = objects.iter().copied().partition(is_made);
    let [lasting, made, rest] = [&[&emitters[..], &others].concat(), &made, &others]
        .map(|objects| Vec::from_iter(objects.iter().map(|(corner, form)| form.course(*corner))));
    let pairs = [(&lasting, &lasting), (&made, &rest), (&rest, &made)];
    if pairs.into_iter().any(|(objects, others)| Course::may_any_meet(objects, others)) {
        return Verdict::TooEarly;
    }
    if !emitters.is_empty() {
        let codes =
            |objects: Vec<Placed>| objects.into_iter().map(|it| it.1.code.clone()).collect();
        return Verdict::Grows { emitters: codes(emitters), others: codes(others) };
    }

    // Neighbours that each repeat could still disturb each other, so they are run together.
    let boxes = Vec::from_iter(others.iter().map(|&(at, form)| (form.envelope.moved(at), true)));
    let groups = clusters(&boxes, cache.stepper.margin(2), Topology::PLANE).into_iter();
    let clumps = groups.map(|group| {
        let figure =
            |&(member, _): &(usize, _)| others[member].1.figure.clone().moved(others[member].0);
        let mut together = Figure::from_iter(&Vec::from_iter(group.iter().map(figure)));
        cache.look_up(&mut together, LONGEST_PERIOD)
    });
    clumps.collect::<Option<_>>().map_or(Verdict::TooEarly, Verdict::Settled)
}
