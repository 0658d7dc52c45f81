// Measures every member of a batch. An invocation takes one strip of one z.

// The box is stored as the x and y of a `Reach`.
struct MemberTotals {
    population: atomic<u32>,
    changed: atomic<u32>,
    fingerprint: array<atomic<u32>, 2>,
    bounds: array<atomic<i32>, 4>,
}

// The cells from before the last pass.
@group(0) @binding(4) var before: texture_2d<u32>;
@group(0) @binding(6) var<storage, read_write> totals: array<MemberTotals>;

@compute @workgroup_size(64)
fn measure(@builtin(global_invocation_id) invocation: vec3u) {
    let job = take_job(invocation.x);
    let tally = tally_of(job.strip, i32(invocation.y), real_cells(job.strip.column), vec2i());
    if tally.population == 0 {
        return;
    }
    let total = &totals[job.member];
    atomicAdd(&total.population, tally.population);
    atomicAdd(&total.fingerprint[0], tally.fingerprint.x);
    atomicAdd(&total.fingerprint[1], tally.fingerprint.y);
    let in_3d = noted_reach(job.strip.column, 0);
    let reach = vec4i(in_3d.from_end.xy, in_3d.from_start.xy);
    for (var side = 0; side < 4; side++) {
        atomicMax(&total.bounds[side], reach[side]);
    }
}

@compute @workgroup_size(64)
fn count_changes(@builtin(global_invocation_id) invocation: vec3u) {
    let job = take_job(invocation.x);
    var changed = 0u;
    for (var y = job.strip.top; y < job.strip.bottom; y++) {
        var differing = vec4u();
        for (var plane = 0; plane < band.planes; plane++) {
            let at = address(job.strip.column, vec2i(y, i32(invocation.y)), plane);
            differing |= textureLoad(source, at, 0) ^ textureLoad(before, at, 0);
        }
        changed += count_cells(differing & real_cells(job.strip.column));
    }
    if changed > 0 {
        atomicAdd(&totals[job.member].changed, changed);
    }
}
