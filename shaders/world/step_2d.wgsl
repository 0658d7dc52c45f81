// Steps a 2D world by DEPTH generations in one pass, with no shared memory and no barriers.
//
// Rows flow through a pipeline of stages held in registers. Each stage remembers the last two rows that it saw, so when
// a third arrives it can output the middle one, a generation later.
//
//     row y ──▶ stage 0 ── y−1 ──▶ stage 1 ── y−2 ──▶ … ──▶ row y−DEPTH, DEPTH generations on
//
// With three rows per iteration of the loop (TURN), every value ends the iteration in the register that it began in.

@group(0) @binding(4) var<storage> awake_list: array<u32>;

const HALO_CELLS = 16;

// The state of one stage. If LEAN, `middle` is recomputed from `row` in each iteration, which takes a tenth more
// instructions and saves two fifths of the registers.
struct Stage {
    above: array<Kept, WORDS>,
    middle: array<Kept, WORDS>,
    row: Row,
    // The cells of `row` that have been alive in this pass, if there are TRAILS.
    trail: Line,
}

// The position of the 16 halo cells on one side: their column, the number of bits before them in each word of the
// texel, and four times the index of the word that has the first of them.
struct Side {
    column: i32,
    skipped: vec4u,
    turn: u32,
}

fn side_from(start: i32) -> Side {
    let x = wrap(start, band.size.x);
    return Side(x >> 7, bits_before(x & (TEXEL - 1)), 4 * u32(x & 3));
}

// Returns, in the low 16 bits, four bits of each word, starting from the word with the side's first cell. The cells lie
// in one texel, unless the row's last texel has fewer than 16 real cells.
fn nibbles_of(side: Side, stored_y: i32, plane: i32) -> u32 {
    var bits = textureLoad(source, texel_at(side.column, stored_y, plane), 0) >> side.skipped;
    if STRADDLES == 1 {
        let next = textureLoad(source, texel_at(min(side.column + 1, band.columns - 1), stored_y, plane), 0);
        bits = select(bits, vec4u(), side.skipped == vec4u(32))
            | select(next << (32 - side.skipped), vec4u(), side.skipped == vec4u());
    }
    let nibbles = (bits.x & 0xf) | (((bits.y & 0xf) | (((bits.z & 0xf) | (bits.w << 4)) << 4)) << 4);
    return ((nibbles & 0xffff) * 0x10001) >> side.turn;
}

// Swaps the bits of `mask` with those that are `distance` above them.
fn swapped(bits: u32, mask: u32, distance: u32) -> u32 {
    let change = (bits ^ (bits >> distance)) & mask;
    return bits ^ change ^ (change << distance);
}

// Returns the halo word. Transposing each half as a 4×4 bit matrix puts its cells in plain order.
fn halo_of(west: Side, east: Side, stored_y: i32, plane: i32) -> u32 {
    let both = (nibbles_of(east, stored_y, plane) & 0xffff) | (nibbles_of(west, stored_y, plane) << 16);
    return swapped(swapped(both, 0x0a0a0a0a, 3), 0x00cc00cc, 6);
}

// `slab` is unused, since a 2D world is all one slab.
fn step_strip(strip: Strip, slab: i32) {
    let x = strip.column * TEXEL;
    let west = side_from(x - HALO_CELLS);
    let east = side_from(x + TEXEL);
    let real = real_cells(strip.column);
    let real_halo = low_bits(min(band.size.x - x - TEXEL, HALO_CELLS)) | select(0xffff0000u, 0, x == 0);
    let inside = array(real.x, real.y, real.z, real.w, real_halo);
    let background = select(vec2u(), strips.background, RELATIVE == 1);
    let stored_top = stored(vec2i(strip.top, 0)).x;

    var stages: array<Stage, DEPTH>;
    var y = strip.top - DEPTH;
    var stored_y = wrap(stored_top - DEPTH, stored_size().x);
    loop {
        var rows: array<Row, TURN>;
        var trails: array<Line, TURN>;
        for (var at = 0; at < TURN; at++) { // unroll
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

        for (var depth = 0; depth < DEPTH; depth++) { // unroll
            var stage = stages[depth];
            let held = triples_of(line_of(stage.row));
            var arrivals: array<array<Triple, WORDS>, TURN>;
            for (var at = 0; at < TURN; at++) { // unroll
                arrivals[at] = triples_of(line_of(rows[at]));
            }
            // A word at a time, so that few values are in use at once.
            for (var word = 0; word < WORDS; word++) { // unroll
                if LEAN == 1 {
                    stage.middle[word] = keep_of(held[word]);
                }
                for (var at = 0; at < TURN; at++) { // unroll
                    let below = keep_of(arrivals[at][word]);
                    let next = combine(stage.above[word], stage.middle[word], below, stage.row[word]);
                    stage.above[word] = stage.middle[word];
                    stage.middle[word] = below;
                    stage.row[word] = rows[at][word];
                    rows[at][word] = confined(next, inside[word], y + at - depth - 1);
                    if TRAILS == 1 {
                        let before = stage.trail[word];
                        stage.trail[word] = trails[at][word];
                        let flipped = select(0, ALL, STROBES == 1 && depth % 2 == 0);
                        trails[at][word] = before | (next[0] ^ background.x ^ flipped);
                    }
                }
            }
            stages[depth] = stage;
        }

        for (var at = 0; at < TURN; at++) { // unroll
            let done = y + at - DEPTH - strip.top;
            if u32(done) < u32(strip.bottom - strip.top) {
                for (var plane = 0; plane < PLANES; plane++) { // unroll
                    let cells = vec4u(rows[at][0][plane], rows[at][1][plane], rows[at][2][plane], rows[at][3][plane]);
                    let texel = texel_at(strip.column, stored_top + done, plane);
                    textureStore(destination, texel, cells ^ vec4u(background.y));
                }
                if TRAILS == 1 {
                    note(vec4u(trails[at][0], trails[at][1], trails[at][2], trails[at][3]), strip.top + done);
                }
            }
        }
        y += TURN;
        continuing { break if y >= strip.bottom + DEPTH; }
    }
}

// Returns strip number `part` of the tile at word `place` of the awake list.
fn strip_on_awake_list(place: i32, part: i32) -> Strip {
    let tile = cells_of(tile_of(i32(awake_list[place])));
    // A short tile leaves its last strips empty.
    let top = min(tile.top + part * strips.height, tile.bottom);
    return Strip(tile.column, top, min(top + strips.height, tile.bottom));
}

// Only the GPU knows how long an awake list is, so an invocation may have several strips to step, or none.
@compute @workgroup_size(WORKGROUP)
fn step_strips(@builtin(global_invocation_id) invocation: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let share = share_of_list(awake_list[band.index], strips.first.x, strips.end.x);
    // A list never begins at word 0.
    let places = select(vec2i(0, band.columns), share, strips.is_on_awake_list == 1);
    let end = (places.y - places.x) * strips.count;
    var index = i32(invocation.x);
    if index >= end {
        return;
    }
    loop {
        var strip = strip_of(index);
        if places.x > 0 {
            strip = strip_on_awake_list(places.x + index / strips.count, index % strips.count);
        }
        step_strip(strip, 0);
        index += i32(groups.x) * WORKGROUP;
        continuing { break if index >= end; }
    }
}
