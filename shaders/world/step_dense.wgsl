// Feeds the strips of a world that stores all its cells to the pipeline of `step_2d.wgsl`.

@group(0) @binding(4) var<storage> awake_list: array<u32>;

// The position of the 16 halo cells on one side: their column, the number of bits before them in each word of the
// texel, and four times the index of the word that has the first of them.
struct Side {
    column: i32,
    skipped: vec4u,
    turn: u32,
}

struct Reader {
    column: i32,
    west: Side,
    east: Side,
    stored_y: i32,
}

fn side_from(start: i32) -> Side {
    let x = wrap(start, band.size.x);
    return Side(x >> 7, bits_before(x & (TEXEL - 1)), 4 * u32(x & 3));
}

// Returns the nibbles of a side, starting from the word with its first cell. The cells lie in one texel, unless the
// row's last texel has fewer than 16 real cells.
fn read_side(side: Side, stored_y: i32, plane: i32) -> u32 {
    var bits = textureLoad(source, texel_at(side.column, stored_y, plane), 0) >> side.skipped;
    if STRADDLES == 1 {
        let next = textureLoad(source, texel_at(min(side.column + 1, band.columns - 1), stored_y, plane), 0);
        bits = select(bits, vec4u(), side.skipped == vec4u(32))
            | select(next << (32 - side.skipped), vec4u(), side.skipped == vec4u());
    }
    return ((nibbles_of(bits) & 0xffff) * 0x10001) >> side.turn;
}

fn reader_for(strip: Strip) -> Reader {
    let x = strip.column * TEXEL;
    let stored_y = wrap(stored(vec2i(strip.top, 0)).x - DEPTH, stored_size().x);
    return Reader(strip.column, side_from(x - HALO_CELLS), side_from(x + TEXEL), stored_y);
}

fn next_row(reader: Reader) -> Reader {
    return Reader(reader.column, reader.west, reader.east, next_stored_y(reader.stored_y));
}

fn read_words(reader: Reader, plane: i32) -> array<u32, 5> {
    let texel = textureLoad(source, texel_at(reader.column, reader.stored_y, plane), 0);
    let halo = halo_of(read_side(reader.west, reader.stored_y, plane), read_side(reader.east, reader.stored_y, plane));
    return array(texel.x, texel.y, texel.z, texel.w, halo);
}

fn write_texel(strip: Strip, y: i32, plane: i32, cells: vec4u) {
    textureStore(destination, texel_at(strip.column, stored(vec2i(y, 0)).x, plane), cells);
}

fn backgrounds() -> vec2u {
    return strips.background;
}

// The masks of the cells of a texel and of its halo that are not beyond a wall.
fn cells_inside(strip: Strip) -> array<u32, 5> {
    let x = strip.column * TEXEL;
    let real = real_cells(strip.column);
    let real_halo = low_bits(min(band.size.x - x - TEXEL, HALO_CELLS)) | select(0xffff0000u, 0, x == 0);
    return array(real.x, real.y, real.z, real.w, real_halo);
}

// `slab` is unused, since a 2D world is all one slab.
fn step_strip(strip: Strip, slab: i32) {
    step_from(strip, strip.top - DEPTH, strip.bottom - strip.top);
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
