// Steps a 2D world by DEPTH generations in one pass, with no shared memory and no barriers.
//
// Rows flow through a pipeline of stages held in registers. Each stage remembers the last two rows
// that it saw, so when a third arrives it can give out the middle one, a generation older.
//
//     row y ──▶ stage 0 ── y−1 ──▶ stage 1 ── y−2 ──▶ … ──▶ row y−DEPTH, DEPTH generations on
//
// A cell depends on DEPTH cells to each side, so a fifth word, the halo, steps along with the
// texel. Its low half is the 16 cells to the east and its high half the 16 to the west, which closes
// a ring:
//
//     … halo bit 31 │ cell 0 … cell 127 │ halo bit 0 … bit 15 ✗ bit 16 … bit 31 │ cell 0 …
//
// The false join at ✗ spoils one more cell each generation, and reaches the texel after 16.
//
// The prelude has the constants, and the rule as `keep` and `combine`.

@group(0) @binding(4) var<storage> roster: array<u32>;

const HALO = 4;
const HALO_CELLS = 16;

alias Row = array<State, WORDS>;

// What a stage remembers for one word.
struct Stage {
    above: Kept,
    middle: Kept,
    state: State,
}

// A row's live cells, so arranged that each word has its west and east neighbours beside it.
fn with_sides(row: Row) -> array<u32, 9> {
    let first = row[0][0];
    let last = row[3][0];
    let halo = row[HALO][0];
    return array(
        (last << 1) | (halo >> 31), first, row[1][0], row[2][0], last, (first >> 1) | (halo << 31),
        (halo << 1) | (last >> 31), halo, (halo >> 1) | (first << 31),
    );
}

// Plane 0 begins at the texture's corner, which spares two-state rules the arithmetic.
fn texel_at(column: i32, stored_y: i32, plane: i32) -> vec2i {
    return select(address(column, vec2i(stored_y, 0), plane), vec2i(stored_y, column), plane == 0);
}

// The four bits of each word that hold the 16 cells from `x` on. Those lie in one texel, unless the
// last holds fewer than 16 real cells.
fn nibbles_from(x: i32, stored_y: i32, plane: i32) -> vec4u {
    let skipped = bits_before(x & (TEXEL - 1));
    var bits = textureLoad(source, texel_at(x >> 7, stored_y, plane), 0) >> skipped;
    if STRADDLES == 1 {
        let next = textureLoad(source, texel_at(min((x >> 7) + 1, band.columns - 1), stored_y, plane), 0);
        bits = select(bits, vec4u(), skipped == vec4u(32)) | select(next << (32 - skipped), vec4u(), skipped == vec4u());
    }
    return bits & vec4u(0xf);
}

fn halo_of(west: i32, east: i32, stored_y: i32, plane: i32) -> u32 {
    var bits = nibbles_from(east, stored_y, plane) | (nibbles_from(west, stored_y, plane) << vec4u(HALO_CELLS));
    bits = (bits | (bits << vec4u(6))) & vec4u(0x03030303);
    bits |= bits << vec4u(3);
    let low = (bits & vec4u(0x00001111)) << ((LANES - u32(east)) & vec4u(3));
    let both = low | ((bits & vec4u(0x11110000)) << ((LANES - u32(west)) & vec4u(3)));
    return both.x | both.y | both.z | both.w;
}

// Without the live cells beyond a wall. Decaying ones there are nobody's neighbours.
fn confined(state: State, inside: u32, y: i32) -> State {
    var kept = state;
    if WALL == 1 {
        kept[0] &= inside & row_mask(vec2i(y, 0));
    }
    return kept;
}

fn step_strip(strip: Strip) {
    let x = strip.column * TEXEL;
    let west = wrap(x - HALO_CELLS, band.size.x);
    let east = wrap(x + TEXEL, band.size.x);
    let real = real_cells(strip.column);
    let real_halo = low_bits(min(band.size.x - x - TEXEL, HALO_CELLS)) | select(0xffff0000u, 0, x == 0);
    let inside = array(real.x, real.y, real.z, real.w, real_halo);
    let background = select(vec2u(), strips.background, RELATIVE == 1);

    var stages: array<array<Stage, WORDS>, DEPTH>;
    var y = strip.top - DEPTH;
    var stored_y = wrap(stored(vec2i(y, 0)).x, stored_size().x);
    loop {
        var rows: array<Row, BATCH>;
        for (var at = 0; at < BATCH; at++) { // unroll
            for (var plane = 0; plane < PLANES; plane++) { // unroll
                let texel = textureLoad(source, texel_at(strip.column, stored_y, plane), 0);
                let words = array(texel.x, texel.y, texel.z, texel.w, halo_of(west, east, stored_y, plane));
                for (var word = 0; word < WORDS; word++) { // unroll
                    rows[at][word][plane] = words[word] ^ background.x;
                }
            }
            for (var word = 0; word < WORDS; word++) { // unroll
                rows[at][word] = confined(rows[at][word], inside[word], y + at);
            }
            stored_y = next_stored_y(stored_y);
        }

        for (var stage = 0; stage < DEPTH; stage++) { // unroll
            var lines: array<array<u32, 9>, BATCH>;
            for (var at = 0; at < BATCH; at++) { // unroll
                lines[at] = with_sides(rows[at]);
            }
            // A word at a time, so that few values are in use at once.
            for (var word = 0; word < WORDS; word++) { // unroll
                const own = select(word + 1, 7, word == HALO);
                for (var at = 0; at < BATCH; at++) { // unroll
                    let was = stages[stage][word];
                    let below = keep(lines[at][own - 1], lines[at][own], lines[at][own + 1]);
                    stages[stage][word] = Stage(was.middle, below, rows[at][word]);
                    let next = combine(was.above, was.middle, below, was.state);
                    rows[at][word] = confined(next, inside[word], y + at - stage - 1);
                }
            }
        }

        for (var at = 0; at < BATCH; at++) { // unroll
            let done = y + at - DEPTH;
            if done >= strip.top && done < strip.bottom {
                for (var plane = 0; plane < PLANES; plane++) { // unroll
                    let cells = vec4u(rows[at][0][plane], rows[at][1][plane], rows[at][2][plane], rows[at][3][plane]);
                    let texel = texel_at(strip.column, stored(vec2i(done, 0)).x, plane);
                    textureStore(destination, texel, cells ^ vec4u(background.y));
                }
            }
        }
        y += BATCH;
        continuing { break if y >= strip.bottom + DEPTH; }
    }
}

// One of the strips of the tile at that place on the roster.
fn strip_on_roster(place: i32, part: i32) -> Strip {
    let tile = cells_of(tile_of(i32(roster[place])));
    let top = tile.top + part * strips.height;
    return Strip(tile.column, top, min(top + strips.height, tile.bottom));
}

// Only the GPU knows how long a roster is, so an invocation may have several strips to step, or none.
@compute @workgroup_size(WORKGROUP)
fn step_strips(@builtin(global_invocation_id) invocation: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let share = share_of_list(roster[band.index], strips.first.x, strips.end.x);
    // A list never begins at word 0.
    let places = select(vec2i(0, band.columns), share, strips.is_on_roster == 1);
    let end = (places.y - places.x) * strips.count;
    var index = i32(invocation.x);
    if index >= end {
        return;
    }
    loop {
        var strip = strip_of(index);
        if places.x > 0 {
            strip = strip_on_roster(places.x + index / strips.count, index % strips.count);
        }
        step_strip(strip);
        index += i32(groups.x) * WORKGROUP;
        continuing { break if index >= end; }
    }
}
