// Counts the cells that are not dead, finds the box around them, and takes their fingerprint.
//
// The fingerprint is a sum over words, each hashed with its place. Empty words add nothing, so it
// stays the same when a world moves to larger textures.

struct Rows {
    first: vec2i,
    end: vec2i,
    // The place of the first texel on the plane, in columns and rows.
    origin: vec2i,
    // The cells of each row that count.
    left: i32,
    right: i32,
    // How many rows an invocation takes.
    height: i32,
    slot: u32,
    @size(8) knows_occupancy: u32,
}

// All zero is an empty world, so the box is kept as how far it reaches from each side.
struct Totals {
    population_low: atomic<u32>,
    population_high: atomic<u32>,
    fingerprint: array<atomic<u32>, 2>,
    from_end: array<atomic<i32>, 3>,
    from_start: array<atomic<i32>, 3>,
}

@group(0) @binding(3) var<uniform> rows: Rows;
@group(0) @binding(4) var<storage, read_write> totals: array<Totals>;
// A count, and then a word for each tile that is zero if it is empty.
@group(0) @binding(5) var<storage> occupancy: array<u32>;

fn is_empty(strip: Strip) -> bool {
    var cells = 1 - rows.knows_occupancy;
    for (var row = tile_row_at(strip.top); cells == 0 && row <= tile_row_at(strip.bottom - 1); row++) {
        cells = occupancy[1 + tile_number(vec2i(strip.column, row))];
    }
    return cells == 0;
}

fn hash(words: vec4u, keys: vec4u) -> vec4u {
    let bits = words ^ keys;
    let hashes = vec4u(scramble(bits.x), scramble(bits.y), scramble(bits.z), scramble(bits.w));
    return select(hashes, vec4u(), words == vec4u());
}

@compute @workgroup_size(8, 8)
fn measure(@builtin(global_invocation_id) invocation: vec3u) {
    let column = i32(invocation.x);
    let top = rows.first.x + i32(invocation.y) * rows.height;
    let bottom = min(top + rows.height, rows.end.x);
    if column >= band.columns || top >= bottom || is_empty(Strip(column, top, bottom)) {
        return;
    }
    let z = rows.first.y + i32(invocation.z);
    let x = column * TEXEL;
    let counted = first_cells(rows.right - x) & ~first_cells(rows.left - x);

    let salt = scramble(scramble(u32(column + rows.origin.x) + GOLDEN) + u32(z));
    let salts = vec4u(salt, scramble(salt + 1), scramble(salt + 2), scramble(salt + 3));

    var population = 0u;
    var hashes = vec4u();
    var seen = vec4u();
    var first_y = band.size.y;
    var last_y = 0;
    for (var y = top; y < bottom; y++) {
        var keys = salts + u32(y + rows.origin.y) * GOLDEN;
        var cells = load(column, vec2i(y, z), 0) & counted;
        hashes += hash(cells, keys);
        for (var plane = 1; plane < band.planes; plane++) {
            let bits = load(column, vec2i(y, z), plane) & counted;
            keys *= GOLDEN;
            hashes += hash(bits, keys);
            cells |= bits;
        }
        let count = count_cells(cells);
        population += count;
        seen |= cells;
        first_y = select(first_y, min(first_y, y), count > 0);
        last_y = select(last_y, y, count > 0);
    }
    if population == 0 {
        return;
    }

    let total = &totals[rows.slot];
    if atomicAdd(&total.population_low, population) > ALL - population {
        atomicAdd(&total.population_high, 1);
    }
    atomicAdd(&total.fingerprint[0], hashes.x + hashes.z);
    atomicAdd(&total.fingerprint[1], hashes.y + hashes.w);
    // An empty word gives a place outside the texel, on the side where it loses.
    let lows = vec4i(countTrailingZeros(seen) * 4 + LANES);
    let highs = (31 - vec4i(countLeadingZeros(seen))) * 4 + vec4i(LANES);
    let first = vec3i(x + min(min(lows.x, lows.y), min(lows.z, lows.w)), first_y, z);
    let last = vec3i(x + max(max(highs.x, highs.y), max(highs.z, highs.w)), last_y, z);
    for (var axis = 0; axis < 3; axis++) {
        atomicMax(&total.from_end[axis], band.size[axis] - first[axis]);
        atomicMax(&total.from_start[axis], last[axis] + 1);
    }
}
