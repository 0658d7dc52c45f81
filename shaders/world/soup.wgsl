// Generates random cells. The cells for a seed must never change: docs/formats.md defines them.

struct SoupUniforms {
    seed: vec2u,
    // The probability that a cell is alive, in units of 2^−DIGITS.
    density: u32,
    // If not zero, only cells in a central ball of this diameter can live.
    ball: i32,
    // Only cells in this box can live.
    first: vec3i,
    symmetry: u32,
    end: vec3i,
    // The origin of the soup's own coordinates.
    corner: vec3i,
}

@group(0) @binding(4) var<storage> soups: array<SoupUniforms>;
@group(0) @binding(5) var<storage, read_write> blocks: array<u32>;

var<private> uniforms: SoupUniforms;

const DIGITS = 24u;

// The bits of `symmetry`.
const MIRROR_X = 1u;
const MIRROR_Y = 2u;
const HALF_TURN = 4u;
const QUARTER_TURN = 8u;
const DIAGONAL = 16u;
const OTHER_DIAGONAL = 32u;

// Compares 32 random numbers with the density at once, from its lowest binary digit up.
fn random_word(index: i32, row: vec2i) -> u32 {
    let a = scramble(scramble(uniforms.seed.x + GOLDEN) + u32(row.x));
    let b = scramble(scramble(uniforms.seed.y ^ a) + u32(row.y));
    let c = scramble(a + b) ^ uniforms.seed.x;
    var cells = 0u;
    for (var digit = countTrailingZeros(uniforms.density); digit < DIGITS; digit++) {
        let bits = scramble(scramble(b + (u32(index) * DIGITS + digit) * GOLDEN) ^ c);
        cells = select(cells & bits, cells | bits, ((uniforms.density >> digit) & 1) == 1);
    }
    return select(cells, ALL, uniforms.density >> DIGITS == 1);
}

fn seeded_cells(index: i32, row: vec2i) -> u32 {
    let x = index * 32;
    var cells = low_bits(uniforms.end.x - x) & ~low_bits(uniforms.first.x - x);
    for (var bit = 0; bit < select(32, 0, uniforms.ball == 0); bit++) {
        let twice_from_centre = 2 * vec3i(x + bit, row) + 1 - uniforms.first - uniforms.end;
        let outside = dot(twice_from_centre, twice_from_centre) > uniforms.ball * uniforms.ball;
        cells &= ~(u32(outside) << u32(bit));
    }
    return select(0, cells, all(row >= uniforms.first.yz) && all(row < uniforms.end.yz));
}

// Returns whichever cell is first in reading order if the soup has that symmetry, and otherwise `a`.
fn earlier(a: vec2i, b: vec2i, symmetry: u32) -> vec2i {
    return select(a, b, (uniforms.symmetry & symmetry) == symmetry && (b.y < a.y || (b.y == a.y && b.x < a.x)));
}

// Returns the live cells among `wanted`. Each cell copies the first of its images under the soup's symmetries.
fn symmetric_word(index: i32, row: vec2i, wanted: u32) -> u32 {
    var cells = 0u;
    for (var left = wanted; left != 0; left &= left - 1) {
        let bit = countTrailingZeros(left);
        let own = vec2i(32 * index + i32(bit), row.x) - uniforms.first.xy;
        let far = uniforms.end.xy - uniforms.first.xy - 1 - own;
        var first = earlier(own, vec2i(far.x, own.y), MIRROR_X);
        first = earlier(first, vec2i(own.x, far.y), MIRROR_Y);
        first = earlier(first, far, HALF_TURN);
        first = earlier(earlier(first, vec2i(far.y, own.x), QUARTER_TURN), vec2i(own.y, far.x), QUARTER_TURN);
        first = earlier(earlier(first, own.yx, DIAGONAL), far.yx, OTHER_DIAGONAL);
        first += uniforms.first.xy;
        cells |= ((random_word(first.x >> 5, vec2i(first.y, row.y)) >> u32(first.x & 31)) & 1) << bit;
    }
    return cells;
}

fn first_x() -> i32 {
    return uniforms.corner.x;
}

fn word_at(index: i32, row: vec2i, plane: i32) -> u32 {
    if plane > 0 {
        return 0;
    }
    let seeded = seeded_cells(index, row - uniforms.corner.yz);
    if uniforms.symmetry != 0 {
        return symmetric_word(index, row - uniforms.corner.yz, seeded);
    }
    return random_word(index, row - uniforms.corner.yz) & seeded;
}

@compute @workgroup_size(8, 8)
fn fill_world(@builtin(global_invocation_id) invocation: vec3u) {
    uniforms = soups[0];
    fill_texel(invocation);
}

// Fills one block per soup, instead of a world. The span's x is in words, and each corner must be at a word's start.
@compute @workgroup_size(8, 8)
fn fill_blocks(@builtin(global_invocation_id) invocation: vec3u) {
    let block = i32(invocation.x) / span.end.x;
    let at = vec3i(i32(invocation.x) % span.end.x, vec2i(invocation.yz));
    if block < i32(arrayLength(&soups)) && at.y < span.end.y {
        uniforms = soups[block];
        let row = (block * span.end.z + at.z) * span.end.y + at.y;
        blocks[row * span.end.x + at.x] = word_at(at.x - first_x() / 32, at.yz, 0);
    }
}
