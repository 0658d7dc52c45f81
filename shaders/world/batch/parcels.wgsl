// Moves boxes of cells into the worlds of a batch, and out of them. Each box is laid out as a block is.

struct Parcel {
    // Where its first cell is in its world.
    first: vec3i,
    place: i32,
    size: vec3i,
    // Where it begins in `words`, and how many each of its rows has.
    start: i32,
    row_words: i32,
    @size(12) planes: i32,
}

@group(0) @binding(4) var<storage> parcels: array<Parcel>;
@group(0) @binding(5) var<storage, read_write> words: array<u32>;

var<private> parcel: Parcel;

// Returns whether there is one.
fn open_parcel(index: u32) -> bool {
    parcel = parcels[min(index, arrayLength(&parcels) - 1)];
    first_z = parcel.place * band.size.z;
    return index < arrayLength(&parcels);
}

// The row counts from the parcel's first.
fn index_in_parcel(word: i32, row: vec2i, plane: i32) -> i32 {
    return parcel.start + ((row.y * parcel.planes + plane) * parcel.size.y + row.x) * parcel.row_words + word;
}

fn first_x() -> i32 {
    return parcel.first.x;
}

fn word_at(index: i32, row: vec2i, plane: i32) -> u32 {
    let at = vec3i(index, row - parcel.first.yz);
    if any(vec3u(at) >= vec3u(vec3i(parcel.row_words, parcel.size.yz))) || plane >= parcel.planes {
        return 0;
    }
    return words[index_in_parcel(at.x, at.yz, plane)];
}

// The rest of each world dies.
@compute @workgroup_size(8, 8)
fn put(@builtin(global_invocation_id) invocation: vec3u) {
    let row = vec2i(invocation.yz);
    if open_parcel(invocation.x) && row.x < band.size.y {
        for (var texel = 0; texel < band.columns * band.planes; texel++) {
            let column = texel % band.columns;
            store(column, row, texel / band.columns, gather(column, row, texel / band.columns));
        }
    }
}

// A parcel must begin at a multiple of 32 in x.
@compute @workgroup_size(8, 8)
fn take(@builtin(global_invocation_id) invocation: vec3u) {
    let row = vec2i(invocation.yz);
    if open_parcel(invocation.x) && all(row < parcel.size.yz) {
        for (var plane = 0; plane < parcel.planes; plane++) {
            for (var word = 0; 32 * word < parcel.size.x; word++) {
                let x = parcel.first.x + 32 * word;
                let cells = plain_word(load(x / TEXEL, parcel.first.yz + row, plane), x % TEXEL);
                words[index_in_parcel(word, row, plane)] = cells & low_bits(parcel.size.x - 32 * word);
            }
        }
    }
}
