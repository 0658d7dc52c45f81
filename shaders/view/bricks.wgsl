// Repacks a block of cells for the ray-marcher.
//
// A brick is 4×4×4 cells in 64 bits: cell (x, y, z) is bit x + 4y + 16z. At mip 2, each bit says whether a
// brick has any cells. At mip 4, each bit says the same of 4×4×4 bricks.

struct Slab {
    size: vec3u,
    words: u32,
    // Only the cells in this box are shown.
    kept_min: vec3i,
    planes: u32,
    kept_end: vec3i,
    // The z in the volume at which the block begins.
    bottom: u32,
    // Cells at or beyond this corner on all three axes are cut away.
    corner: vec3i,
    band_height: u32,
}

@group(0) @binding(0) var<uniform> slab: Slab;
@group(0) @binding(1) var<storage> block: array<u32>;
@group(0) @binding(2) var bricks: texture_storage_3d<rg32uint, write>;
// The fractions of a brick's cells that are cubes, and that are newborn.
@group(0) @binding(3) var fullness: texture_storage_3d<rgba8unorm, write>;
// Two bit planes of the shades for each brick.
@group(0) @binding(4) var shades_low: texture_storage_3d<rgba32uint, write>;
@group(0) @binding(5) var shades_high: texture_storage_3d<rgba32uint, write>;
@group(0) @binding(6) var finer_bricks: texture_3d<u32>;
@group(0) @binding(7) var finer_fullness: texture_3d<f32>;
@group(0) @binding(8) var newborn: texture_storage_3d<rg32uint, write>;

const NEWBORN_PLANE = 5u;

fn first_bits(count: i32) -> u32 {
    return select((1u << u32(max(count, 0))) - 1, 0xffffffffu, count >= 32);
}

// Eight bricks in a row: `low[i]` and `high[i]` are the halves of bricks 4i to 4i + 3.
struct Bricks {
    low: array<vec4u, 2>,
    high: array<vec4u, 2>,
}

fn word_at(at: vec3u, plane: u32) -> u32 {
    return block[((at.z * slab.planes + plane) * slab.size.y + at.y) * slab.words + at.x];
}

// Gathers one bit plane of eight bricks, leaving out the cells that are not shown.
fn gather(at: vec3u, plane: u32) -> Bricks {
    var found: Bricks;
    for (var row = 0u; row < 16; row++) {
        let y = at.y * 4 + row % 4;
        let z = at.z * 4 + row / 4;
        var cells = 0u;
        let place = vec2i(vec2u(y, z + slab.bottom));
        if plane < slab.planes && z < slab.size.z && all(place < slab.kept_end.yz) {
            cells = word_at(vec3u(at.x, y, z), plane);
        }
        let end = select(slab.kept_end.x, min(slab.corner.x, slab.kept_end.x), all(place >= slab.corner.yz));
        cells &= first_bits(end - i32(at.x) * 32) & ~first_bits(slab.kept_min.x - i32(at.x) * 32);

        let west = ((vec4u(cells) >> vec4u(0, 4, 8, 12)) & vec4u(15)) << vec4u(row % 8 * 4);
        let east = ((vec4u(cells) >> vec4u(16, 20, 24, 28)) & vec4u(15)) << vec4u(row % 8 * 4);
        found.low[0] |= select(vec4u(), west, row < 8);
        found.low[1] |= select(vec4u(), east, row < 8);
        found.high[0] |= select(west, vec4u(), row < 8);
        found.high[1] |= select(east, vec4u(), row < 8);
    }
    return found;
}

fn brick(found: Bricks, index: u32) -> vec2u {
    let low = select(found.low[0], found.low[1], index >= 4);
    let high = select(found.high[0], found.high[1], index >= 4);
    return vec2u(low[index % 4], high[index % 4]);
}

fn share_of(cells: vec2u) -> f32 {
    return f32(dot(countOneBits(cells), vec2u(1))) / 64;
}

fn is_inside(at: vec3u) -> bool {
    return at.x < slab.words && at.y * 4 < slab.size.y;
}

fn texel(at: vec3u, index: u32) -> vec3u {
    return vec3u(at.x * 8 + index, at.y, at.z + slab.bottom / 4);
}

@compute @workgroup_size(8, 8)
fn lay_bricks(@builtin(global_invocation_id) at: vec3u) {
    if !is_inside(at) {
        return;
    }
    let found = gather(at, 0);
    let born = gather(at, NEWBORN_PLANE);
    for (var index = 0u; index < 8; index++) {
        let cells = brick(found, index);
        textureStore(bricks, texel(at, index), vec4u(cells, 0, 0));
        textureStore(fullness, texel(at, index), vec4f(share_of(cells), share_of(brick(born, index)), 0, 0));
    }
}

@compute @workgroup_size(8, 8)
fn lay_shades(@builtin(global_invocation_id) at: vec3u) {
    if !is_inside(at) {
        return;
    }
    let planes = array(gather(at, 1), gather(at, 2), gather(at, 3), gather(at, 4), gather(at, NEWBORN_PLANE));
    for (var index = 0u; index < 8; index++) {
        textureStore(shades_low, texel(at, index), vec4u(brick(planes[0], index), brick(planes[1], index)));
        textureStore(shades_high, texel(at, index), vec4u(brick(planes[2], index), brick(planes[3], index)));
        textureStore(newborn, texel(at, index), vec4u(brick(planes[4], index), 0, 0));
    }
}

@compute @workgroup_size(8, 8)
fn group_bricks(@builtin(global_invocation_id) at: vec3u) {
    if any(at >= textureDimensions(bricks)) {
        return;
    }
    var group = vec2u();
    for (var bit = 0u; bit < 64; bit++) {
        let child = textureLoad(finer_bricks, at * 4 + vec3u(bit % 4, bit / 4 % 4, bit / 16), 0);
        let flag = u32((child.x | child.y) != 0) << (bit % 32);
        group |= select(vec2u(0, flag), vec2u(flag, 0), bit < 32);
    }
    textureStore(bricks, at, vec4u(group, 0, 0));
}

@compute @workgroup_size(8, 8)
fn blur_fullness(@builtin(global_invocation_id) at: vec3u) {
    if any(at >= textureDimensions(fullness)) {
        return;
    }
    var total = vec4f();
    for (var child = 0u; child < 8; child++) {
        total += textureLoad(finer_fullness, at * 2 + vec3u(child % 2, child / 2 % 2, child / 4), 0);
    }
    textureStore(fullness, at, total / 8);
}
