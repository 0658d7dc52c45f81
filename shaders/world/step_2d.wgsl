// Steps a 2D world by DEPTH generations in one pass, with no shared memory and no barriers.
//
// Rows flow through a pipeline of stages held in registers. Each stage remembers the last two rows that it saw, so when
// a third arrives it can output the middle one, a generation later.
//
//     row y ──▶ stage 0 ── y−1 ──▶ stage 1 ── y−2 ──▶ … ──▶ row y−DEPTH, DEPTH generations on
//
// With three rows per iteration of the loop (TURN), every value ends the iteration in the register that it began in.
//
// Either `step_dense.wgsl` or `pool/step.wgsl` says where the rows are stored. Each defines a `Reader` and the functions
// `reader_for`, `read_words`, `next_row`, `write_texel`, `cells_inside`, `row_mask` and `backgrounds`.

const HALO_CELLS = 16;

// The state of one stage. If LEAN, `middle` is recomputed from `row` in each iteration, which takes a tenth more
// instructions and saves two fifths of the registers.
struct Stage {
    above: array<Kept, WORDS>,
    middle: array<Kept, WORDS>,
    row: Row,
}

// Gathers the low four bits of each word in the low 16 bits.
fn nibbles_of(bits: vec4u) -> u32 {
    return (bits.x & 0xf) | (((bits.y & 0xf) | (((bits.z & 0xf) | (bits.w << 4)) << 4)) << 4);
}

// Swaps the bits of `mask` with those that are `distance` above them.
fn swapped(bits: u32, mask: u32, distance: u32) -> u32 {
    let change = (bits ^ (bits >> distance)) & mask;
    return bits ^ change ^ (change << distance);
}

// Returns the halo word, given the nibbles of each side. Transposing a half as a 4×4 bit matrix puts it in plain order.
fn halo_of(west: u32, east: u32) -> u32 {
    return swapped(swapped((east & 0xffff) | (west << 16), 0x0a0a0a0a, 3), 0x00cc00cc, 6);
}

// Steps a strip, reading from the row `first` on. That is DEPTH rows above the strip, unless those in between are empty.
// It computes `height` rows, which is at least the strip's own height.
fn step_from(strip: Strip, first: i32, height: i32) {
    let inside = cells_inside(strip);
    let background = select(vec2u(), backgrounds(), RELATIVE == 1);
    var reader = reader_for(strip);
    var stages: array<Stage, DEPTH>;
    // Only a pool's strips skip rows, and so need their stages to begin as if they had seen empty ones.
    for (var depth = 0; depth < PRIMED_STAGES; depth++) { // unroll
        for (var word = 0; word < WORDS; word++) { // unroll
            stages[depth].above[word] = keep(0, 0, 0);
            stages[depth].middle[word] = keep(0, 0, 0);
        }
    }
    var y = first;
    loop {
        var rows: array<Row, TURN>;
        for (var at = 0; at < TURN; at++) { // unroll
            for (var plane = 0; plane < PLANES; plane++) { // unroll
                let words = read_words(reader, plane);
                for (var word = 0; word < WORDS; word++) { // unroll
                    rows[at][word][plane] = words[word] ^ background.x;
                }
            }
            for (var word = 0; word < WORDS; word++) { // unroll
                rows[at][word] = confined(rows[at][word], inside[word], y + at);
            }
            reader = next_row(reader);
        }

        for (var depth = 0; depth < DEPTH; depth++) { // unroll
            let stage = &stages[depth];
            var held: array<Triple, WORDS>;
            if LEAN == 1 {
                held = triples_of(line_of(stage.row));
            }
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
                    rows[at][word] = next;
                    if WALL == 1 {
                        rows[at][word] = confined(next, inside[word], y + at - depth - 1);
                    }
                }
            }
        }

        for (var at = 0; at < TURN; at++) { // unroll
            let done = y + at - DEPTH - strip.top;
            if u32(done) < u32(strip.bottom - strip.top) {
                for (var plane = 0; plane < PLANES; plane++) { // unroll
                    let cells = vec4u(rows[at][0][plane], rows[at][1][plane], rows[at][2][plane], rows[at][3][plane]);
                    write_texel(strip, strip.top + done, plane, cells ^ vec4u(background.y));
                }
            }
        }
        y += TURN;
        continuing { break if y >= strip.top + height + DEPTH; }
    }
}
