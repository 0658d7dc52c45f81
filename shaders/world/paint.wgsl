// Paints a block into the world. Not every adapter can read and write one texture in a dispatch, so `blend` leaves the
// new texels in a buffer and `commit` stores them.

@group(0) @binding(5) var<storage> block: array<u32>;
@group(0) @binding(6) var<storage, read_write> blended: array<vec4u>;

const ERASE = 1;
const TOGGLE = 2;
const REPLACE = 3;
// A pseudo-plane in which every cell of the block is set.
const WHOLE_BLOCK = -1;

fn first_x() -> i32 {
    return placement.first.x;
}

fn word_at(index: i32, row: vec2i, plane: i32) -> u32 {
    if index < 0 || index >= placement.words || plane >= placement.planes {
        return 0;
    }
    if plane == WHOLE_BLOCK {
        return low_bits(placement.size.x - 32 * index);
    }
    return block[index_in_block(index, row - placement.first.yz, plane)];
}

fn index_in_span(at: vec3i) -> i32 {
    let size = span.end - span.first;
    let offset = at - span.first;
    return ((offset.z * size.y + offset.y) * size.x + offset.x) * band.planes;
}

@compute @workgroup_size(8, 8)
fn blend(@builtin(global_invocation_id) invocation: vec3u) {
    let at = span.first + vec3i(invocation);
    if any(at >= span.end) {
        return;
    }
    var touched = vec4u();
    if placement.brush == REPLACE {
        touched = gather(at.x, at.yz, WHOLE_BLOCK);
    }
    var paintable = select(~vec4u(), vec4u(), placement.brush == ERASE);
    if placement.brush == TOGGLE {
        paintable = ~occupied(at.x, at.yz);
    }
    for (var plane = 0; plane < band.planes; plane++) {
        let cells = gather(at.x, at.yz, plane);
        touched |= cells;
        blended[index_in_span(at) + plane] = cells & paintable;
    }
    for (var plane = 0; plane < band.planes; plane++) {
        blended[index_in_span(at) + plane] |= load(at.x, at.yz, plane) & ~touched;
    }
}

@compute @workgroup_size(8, 8)
fn commit(@builtin(global_invocation_id) invocation: vec3u) {
    let at = span.first + vec3i(invocation);
    if all(at < span.end) && is_stored(at.x, at.yz) {
        for (var plane = 0; plane < band.planes; plane++) {
            store(at.x, at.yz, plane, blended[index_in_span(at) + plane]);
        }
    }
}

@compute @workgroup_size(8, 8)
fn fill(@builtin(global_invocation_id) invocation: vec3u) {
    fill_texel(invocation);
}
