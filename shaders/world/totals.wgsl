// The totals of a measurement, to which each invocation adds its tally.

// An empty world's totals are all zero.
struct Totals {
    population_low: atomic<u32>,
    population_high: atomic<u32>,
    fingerprint: array<atomic<u32>, 2>,
    from_end: array<atomic<i32>, 3>,
    from_start: array<atomic<i32>, 3>,
}

@group(0) @binding(4) var<storage, read_write> totals: array<Totals>;

fn add_to_totals(index: u32, tally: Tally, reach: Reach) {
    let total = &totals[index];
    if atomicAdd(&total.population_low, tally.population) > ALL - tally.population {
        atomicAdd(&total.population_high, 1);
    }
    atomicAdd(&total.fingerprint[0], tally.fingerprint.x);
    atomicAdd(&total.fingerprint[1], tally.fingerprint.y);
    for (var axis = 0; axis < 3; axis++) {
        atomicMax(&total.from_end[axis], reach.from_end[axis]);
        atomicMax(&total.from_start[axis], reach.from_start[axis]);
    }
}
