// Finds how far the cubes of each band of heights reach: in each horizontal direction, then up, then down.

const SIDES = 16u;
// A reach is stored as the integer (reach + BIAS) * STEPS, so that 0 means no cubes.
const BIAS = 4096.0;
const STEPS = 16.0;

@group(0) @binding(9) var<storage, read_write> bands: array<atomic<u32>>;

fn reach_to(index: u32, reach: f32) {
    let stored = u32(round((reach + BIAS) * STEPS));
    if atomicLoad(&bands[index]) < stored {
        atomicMax(&bands[index], stored);
    }
}

// Each invocation handles one row, of which only the first and last cubes matter.
@compute @workgroup_size(8, 8)
fn outline(@builtin(global_invocation_id) row: vec3u) {
    if any(row.xy >= slab.size.yz) {
        return;
    }
    var first = slab.size.x;
    var end = 0u;
    for (var word = 0u; word < slab.words; word++) {
        let cells = word_at(vec3u(word, row.xy), 0);
        first = select(min(first, 32 * word + countTrailingZeros(cells)), first, cells == 0);
        end = select(32 * word + 32 - countLeadingZeros(cells), end, cells == 0);
    }
    if end == 0 {
        return;
    }
    let z = slab.bottom + row.y;
    let band = z / slab.band_height * (SIDES + 2);
    let ends = vec4f(vec4u(first, row.x, end, row.x + 1));
    for (var side = 0u; side < SIDES; side++) {
        let angle = 6.2831853 * f32(side) / f32(SIDES) - 3.14159265;
        let way = -vec2f(cos(angle), sin(angle));
        reach_to(band + side, dot(way, select(ends.xy, ends.zw, way > vec2f())));
    }
    reach_to(band + SIDES, f32(z + 1));
    reach_to(band + SIDES + 1, -f32(z));
}
