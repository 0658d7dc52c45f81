//! The population over time, in bounded memory.

/// Thinning leaves about this many points along a linear axis, and as many along a logarithmic one.
const RESOLUTION: f64 = 800.0;
const MOST_POINTS: usize = 4096;

#[derive(Clone, Default)]
pub struct Graph {
    /// Generations and their populations, in order.
    points: Vec<(u64, u64)>,
}

impl Graph {
    pub fn points(&self) -> &[(u64, u64)] {
        &self.points
    }

    pub fn add(&mut self, generation: u64, population: u64) {
        match self.points.binary_search_by_key(&generation, |point| point.0) {
            Ok(known) => self.points[known].1 = population,
            Err(place) => self.points.insert(place, (generation, population)),
        }
        if self.points.len() > MOST_POINTS {
            self.thin();
        }
    }

    pub fn forget_from(&mut self, generation: u64) {
        self.points.truncate(self.points.partition_point(|point| point.0 < generation));
    }

    /// Keeps the first and last points, and one for each of the [`RESOLUTION`] steps of either axis.
    fn thin(&mut self) {
        let (first, last) = (self.points[0].0, self.points[self.points.len() - 1].0);
        let places = |generation: u64| {
            let (age, span) = ((generation - first) as f64, (last - first) as f64);
            [age / span, age.ln_1p() / span.ln_1p()].map(|share| (share * RESOLUTION) as u32)
        };
        self.points.dedup_by(|later, kept| later.0 != last && places(later.0) == places(kept.0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_leaves_few_points_and_no_gap_on_either_axis() {
        let mut graph = Graph::default();
        (0..=1_000_000).for_each(|generation| graph.add(7 + generation, 3 * generation));
        let points = graph.points();
        assert!(points.len() <= MOST_POINTS && points.ends_with(&[(1_000_007, 3_000_000)]));
        for pair in points.windows(2) {
            let [from, to] = [pair[0].0 - 7, pair[1].0 - 7];
            assert!(pair[0].1 == 3 * from && to - from <= (1 + from / 10).min(8000), "{pair:?}");
        }
        graph.forget_from(10);
        assert_eq!(graph.points(), [(7, 0), (8, 3), (9, 6)]);
    }
}
