// Steps a 3D world by one generation, with 128 cells per logic operation.
//
// An invocation slides down y through a slab of SLAB slices. For each new row it reads that row in
// its slices and the two beside them, and `keep` adds each 3×3 square across x and z. Three such
// sums in a row make a cell's whole neighbourhood, which `combine` turns into its next state. With three
// rows per iteration of the loop (TURN), no sum has to move between registers.
//
// The prelude defines the constants, and the rule as `keep` and `combine`.

// A row's live cells, and their neighbours to each side.
struct Row {
    west: vec4u,
    own: vec4u,
    east: vec4u,
}

// The position of the cell just west or east of a texel: its column, and the mask of its bit there.
struct Beside {
    column: i32,
    mask: vec4u,
}

fn beside(x: i32) -> Beside {
    let cell = wrap(x, band.size.x);
    let mask = first_cells(cell % TEXEL + 1) ^ first_cells(cell % TEXEL);
    return Beside(cell / TEXEL, select(mask, vec4u(), WALL == 1 && cell != x));
}

// Returns the cells to the west and to the east of a texel, in the top bit of x and the lowest bit of y.
fn cells_beside(west: Beside, east: Beside, stored_row: vec2i) -> vec2u {
    let before = textureLoad(source, address(west.column, stored_row, 0), 0);
    let after = textureLoad(source, address(east.column, stored_row, 0), 0);
    if STRADDLES == 1 {
        return vec2u(u32(any((before & west.mask) != vec4u())) << 31, u32(any((after & east.mask) != vec4u())));
    }
    return vec2u(before.w, after.x) & select(vec2u(ALL), vec2u(west.mask.w, east.mask.x), WALL == 1);
}

// Returns the bits that differ in any row and plane of the strip.
fn step_slab(strip: Strip, front: i32) -> vec4u {
    let west = beside(strip.column * TEXEL - 1);
    let east = beside(strip.column * TEXEL + TEXEL);
    let inside = select(vec4u(ALL), real_cells(strip.column), WALL == 1);
    var stored_z: array<i32, SLAB_AND_SIDES>;
    for (var slice = 0; slice < SLAB_AND_SIDES; slice++) { // unroll
        stored_z[slice] = wrap(stored(vec2i(0, front + slice - 1)).y, stored_size().y);
    }

    var above: array<Kept, SLAB>;
    var middle: array<Kept, SLAB>;
    var alive: array<vec4u, SLAB>;
    var changes = vec4u();
    var stored_y = wrap(strip.top - 1, stored_size().x);
    for (var first_y = strip.top - 1; first_y <= strip.bottom; first_y += TURN) {
        for (var turn = 0; turn < TURN; turn++) { // unroll
            let y = first_y + turn;
            var rows: array<Row, SLAB_AND_SIDES>;
            for (var slice = 0; slice < SLAB_AND_SIDES; slice++) { // unroll
                let at = vec2i(stored_y, stored_z[slice]);
                let mask = row_mask(vec2i(y, front + slice - 1));
                let own = textureLoad(source, address(strip.column, at, 0), 0) & vec4u(mask);
                let sides = cells_beside(west, east, at) & vec2u(mask);
                rows[slice] = Row(vec4u((own.w << 1) | (sides.x >> 31), own.xyz), own, vec4u(own.yzw, (own.x >> 1) | (sides.y << 31)));
            }
            for (var slice = 0; slice < SLAB; slice++) { // unroll
                let a = rows[slice];
                let b = rows[slice + 1];
                let c = rows[slice + 2];
                let below = keep(a.west, a.own, a.east, b.west, b.own, b.east, c.west, c.own, c.east);
                let row = vec2i(y - 1, front + slice);
                if y > strip.top && y <= strip.bottom && row.y < strips.end.y {
                    var state: State;
                    state[0] = alive[slice];
                    for (var plane = 0; plane < PLANES; plane++) { // unroll
                        if plane > 0 {
                            state[plane] = load(strip.column, row, plane);
                        }
                    }
                    let next = combine(above[slice], middle[slice], below, state);
                    for (var plane = 0; plane < PLANES; plane++) { // unroll
                        store(strip.column, row, plane, next[plane] & inside);
                        changes |= (next[plane] & inside) ^ state[plane];
                    }
                }
                above[slice] = middle[slice];
                middle[slice] = below;
                alive[slice] = b.own;
            }
            stored_y = next_stored_y(stored_y);
        }
    }
    return changes;
}

// A batch's worlds do not sleep.
fn step_strip(strip: Strip, slab: i32) {
    step_slab(strip, strips.first.y + slab * SLAB);
}
