// Steps a small 2D world by up to 48 generations in one pass.
//
// A dispatch takes microseconds however little it does, and a small world cannot fill a GPU with strips. Here an
// invocation holds one row of a texel and its halo, and a workgroup holds a column of such rows, which exchange their
// live cells at every generation. Each generation invalidates one more row at the top and the bottom, so workgroups
// overlap by the depth of the pass.

// Double-buffered, so that one generation can be written while slower invocations still read the one before.
var<workgroup> lines: array<array<array<u32, WORKGROUP>, WORDS>, 2>;

// Returns the 32 cells from `start` on, wrapping around the world.
fn cells_from(start: i32, y: i32, plane: i32) -> u32 {
    let x = wrap(start, band.size.x);
    let taken = TEXEL - x % TEXEL;
    let next = wrap(x + taken, band.size.x);
    let first = plain_word(textureLoad(source, texel_at(x / TEXEL, y, plane), 0), x % TEXEL);
    let rest = plain_word(textureLoad(source, texel_at(next / TEXEL, y, plane), 0), next % TEXEL);
    return first | select(0, rest << u32(taken), taken < 32);
}

// Which of the 32 cells from `start` on lie between the walls.
fn inside_from(start: i32) -> u32 {
    return low_bits(band.size.x - start) & ~low_bits(-start);
}

// The middle word of the halo: the last 16 cells to the east, and the first 16 to the west.
fn joined(east: u32, west: u32) -> u32 {
    return (east & 0xffff) | (west & 0xffff0000);
}

@compute @workgroup_size(WORKGROUP)
fn step_rows(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let column = i32(group.x);
    let depth = (WORKGROUP - strips.height) / 2;
    let top = i32(group.y) * strips.height;
    let y = top - depth + i32(lane);
    let stored_y = wrap(y, band.size.y);
    let background = select(vec2u(), strips.background, RELATIVE == 1);

    let x = column * TEXEL;
    let starts = vec4i(x + TEXEL, x + TEXEL + 32, x - 64, x - 32);
    let real = real_cells(column);
    let inside = array(
        real.x, real.y, real.z, real.w,
        inside_from(starts.x), joined(inside_from(starts.y), inside_from(starts.z)), inside_from(starts.w),
    );
    var row: Row;
    for (var plane = 0; plane < PLANES; plane++) { // unroll
        let texel = textureLoad(source, texel_at(column, stored_y, plane), 0);
        let words = array(
            texel.x, texel.y, texel.z, texel.w,
            cells_from(starts.x, stored_y, plane),
            joined(cells_from(starts.y, stored_y, plane), cells_from(starts.z, stored_y, plane)),
            cells_from(starts.w, stored_y, plane),
        );
        for (var word = 0; word < WORDS; word++) { // unroll
            row[word][plane] = words[word] ^ background.x;
        }
    }

    for (var made = 0; made < depth; made++) {
        for (var word = 0; word < WORDS; word++) { // unroll
            row[word] = confined(row[word], inside[word], y);
            lines[made & 1][word][lane] = row[word][0];
        }
        workgroupBarrier();
        var line_above: Line;
        var line_below: Line;
        for (var word = 0; word < WORDS; word++) { // unroll
            line_above[word] = lines[made & 1][word][(lane - 1) % WORKGROUP];
            line_below[word] = lines[made & 1][word][(lane + 1) % WORKGROUP];
        }
        let above = triples_of(line_above);
        let middle = triples_of(line_of(row));
        let below = triples_of(line_below);
        for (var word = 0; word < WORDS; word++) { // unroll
            row[word] = combine(keep_of(above[word]), keep_of(middle[word]), keep_of(below[word]), row[word]);
        }
    }

    if y >= top && y < min(top + strips.height, band.size.y) {
        for (var word = 0; word < WORDS; word++) { // unroll
            row[word] = confined(row[word], inside[word], y);
        }
        for (var plane = 0; plane < PLANES; plane++) { // unroll
            let cells = vec4u(row[0][plane], row[1][plane], row[2][plane], row[3][plane]);
            textureStore(destination, texel_at(column, y, plane), cells ^ vec4u(background.y));
        }
    }
}
