// How cells are stored. No shader outside this folder depends on it.
//
// A texel holds 128 cells of one row, interleaved: cell i is bit i / 4 of word i % 4. So the
// cells to the west of word 2 are simply word 1, and only two of eight side neighbours need a shift.
//
//     word x:  0  4  8 … 124        A slice is one plane of one z: `columns` texels wide.
//     word y:  1  5  9 … 125        Slices are tiled over the texture, 2^across_log2 to a shelf.
//     word z:  2  6 10 … 126        A world too large for one texture is cut into bands, along y
//     word w:  3  7 11 … 127        in 2D and z in 3D, each with ghost copies of its neighbours.
//
// The texture is transposed: a column of the world's texels is a row of the texture. Kernels slide down columns, so a
// driver with linear textures reads and writes them in order.
//
// The last texel of a row may have spare bits. On a torus they *echo* (repeat) the row from its start, and step as
// those cells do. With walls they are zero.
//
// A *pool* stores only some tiles of the plane, each a texel wide and 128 rows tall, in numbered slots. A row of its
// texture holds several slots, once for each plane. See `src/world/pool/mod.rs`.
//
// Coordinates are relative to the world's corner, and a `row` is (y, z). Another file of each shader defines
// `fn locate(column: i32, row: vec2i, plane: i32) -> vec2i`, which returns the position of a texel in the texture.

struct Band {
    // The size of the whole world, in cells.
    size: vec3i,
    columns: i32,
    // The cells that this band owns.
    first: vec3i,
    planes: i32,
    extent: vec3i,
    across_log2: u32,
    ghost: vec3i,
    torus: u32,
    // This band's index, and the number of bands.
    index: i32,
    count: i32,
    // See `awake_list.wgsl`.
    tile_rows: i32,
    // In a pool, a row of the texture holds 2^slots_log2 slots.
    slots_log2: u32,
}

@group(0) @binding(0) var<uniform> band: Band;
@group(0) @binding(1) var source: texture_2d<u32>;
@group(0) @binding(2) var destination: texture_storage_2d<rgba32uint, write>;

// A batch stores many worlds in one texture, one after another in z. This is the z at which the current world begins.
var<private> first_z: i32;

const TEXEL = 128;
const LANES = vec4u(0, 1, 2, 3);
const ALL = 0xffffffffu;
const TILE_ROWS = 128;
// The distance between slots. It is not a power of two, so that their rows do not compete for one set of a cache.
const SLOT_PITCH = 132;

fn wrap(value: i32, period: i32) -> i32 {
    // Some shading languages leave the remainder of a negative number undefined.
    let remainder = select(value, -1 - value, value < 0) % period;
    return select(remainder, period - 1 - remainder, value < 0);
}

fn owns(row: vec2i) -> bool {
    return all(vec2u(row - band.first.yz) < vec2u(band.extent.yz));
}

// The number of rows and z-slices in the texture, including ghosts.
fn stored_size() -> vec2i {
    return band.extent.yz + 2 * band.ghost.yz;
}

// Converts a row of the world to a row of the texture.
fn stored(row: vec2i) -> vec2i {
    return row - band.first.yz + band.ghost.yz;
}

fn address(column: i32, stored_row: vec2i, plane: i32) -> vec2i {
    let slice = (first_z + stored_row.y) * band.planes + plane;
    let shelf = slice >> band.across_log2;
    let place = slice - (shelf << band.across_log2);
    return vec2i(shelf * stored_size().x + stored_row.x, place * band.columns + column);
}

fn slot_address(slot: u32, y: i32, plane: i32) -> vec2i {
    let place = i32(slot & ((1u << band.slots_log2) - 1)) + (plane << band.slots_log2);
    return vec2i(place * SLOT_PITCH + y, i32(slot >> band.slots_log2));
}

fn load(column: i32, row: vec2i, plane: i32) -> vec4u {
    return textureLoad(source, locate(column, row, plane), 0);
}

fn store(column: i32, row: vec2i, plane: i32, cells: vec4u) {
    textureStore(destination, locate(column, row, plane), cells);
}

// The cells of a texel that are not dead.
fn occupied(column: i32, row: vec2i) -> vec4u {
    var cells = load(column, row, 0);
    for (var plane = 1; plane < band.planes; plane++) {
        cells |= load(column, row, plane);
    }
    return cells;
}

fn low_bits(count: i32) -> u32 {
    return select((1u << u32(max(count, 0))) - 1, ALL, count >= 32);
}

// The number of bits in each of a texel's words that come before `cell`.
fn bits_before(cell: i32) -> vec4u {
    return (u32(cell) + 3 - LANES) >> vec4u(2);
}

// The mask of a texel's first `count` cells.
fn first_cells(count: i32) -> vec4u {
    let bits = bits_before(clamp(count, 0, TEXEL));
    return select((vec4u(1) << bits) - 1, vec4u(ALL), bits == vec4u(32));
}

// The mask of a column's bits that are cells of the world, and not spare.
fn real_cells(column: i32) -> vec4u {
    return first_cells(band.size.x - column * TEXEL);
}

fn count_cells(cells: vec4u) -> u32 {
    return dot(countOneBits(cells), vec4u(1));
}

// Returns 32 cells of a texel from `first` on, in plain (not interleaved) order. Past the texel's end they are zero.
fn plain_word(cells: vec4u, first: i32) -> u32 {
    let skipped = bits_before(first);
    var bits = (cells >> skipped) & select(vec4u(0xff), vec4u(), skipped == vec4u(32));
    bits = (bits | (bits << vec4u(12))) & vec4u(0x000f000f);
    bits = (bits | (bits << vec4u(6))) & vec4u(0x03030303);
    bits = (bits | (bits << vec4u(3))) & vec4u(0x11111111);
    bits <<= (LANES - u32(first)) & vec4u(3);
    return bits.x | bits.y | bits.z | bits.w;
}

// Interleaves 32 cells in plain order into the first quarter of a texel.
fn interleaved(word: u32) -> vec4u {
    var bits = (vec4u(word) >> LANES) & vec4u(0x11111111);
    bits = (bits | (bits >> vec4u(3))) & vec4u(0x03030303);
    bits = (bits | (bits >> vec4u(6))) & vec4u(0x000f000f);
    return (bits | (bits >> vec4u(12))) & vec4u(0xff);
}
