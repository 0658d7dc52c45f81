// Finds the cells that have left an open board. Cells on the board start as attached, and each `hop` attaches the cells
// within LINK of an attached one. Cells that are not attached after the last hop are strays.

// All coordinates are relative to the corner of the block.
struct WipeUniforms {
    board_first: vec2i,
    board_end: vec2i,
    // The part of the block in which strays can be found. The rest is too near the block's sides to tell.
    trusted_first: vec2i,
    trusted_end: vec2i,
    // The block's size in words and rows.
    size: vec2i,
    planes: i32,
}

@group(0) @binding(0) var<uniform> margin: WipeUniforms;
@group(0) @binding(1) var<storage> block: array<u32>;
@group(0) @binding(2) var<storage> attached: array<u32>;
@group(0) @binding(3) var<storage, read_write> result: array<u32>;

// The longest link of a chain, in cells. The shifts in `hop` assume this value.
const LINK = 3;

fn cells_in_box(at: vec2i, first: vec2i, end: vec2i) -> u32 {
    let columns = low_bits(end.x - 32 * at.x) & ~low_bits(first.x - 32 * at.x);
    return select(0, columns, at.y >= first.y && at.y < end.y);
}

fn cells_at(at: vec2i) -> u32 {
    var cells = 0u;
    for (var plane = 0; plane < margin.planes; plane++) {
        cells |= block[(plane * margin.size.y + at.y) * margin.size.x + at.x];
    }
    return cells;
}

fn attached_at(at: vec2i) -> u32 {
    if any(vec2u(at) >= vec2u(margin.size)) {
        return 0;
    }
    return attached[at.y * margin.size.x + at.x];
}

@compute @workgroup_size(8, 8)
fn find_board(@builtin(global_invocation_id) invocation: vec3u) {
    let at = vec2i(invocation.xy);
    if all(at < margin.size) {
        result[at.y * margin.size.x + at.x] = cells_at(at) & cells_in_box(at, margin.board_first, margin.board_end);
    }
}

@compute @workgroup_size(8, 8)
fn hop(@builtin(global_invocation_id) invocation: vec3u) {
    let at = vec2i(invocation.xy);
    if any(at >= margin.size) {
        return;
    }
    let cells = cells_at(at);
    var near = cells_in_box(at, margin.board_first, margin.board_end);
    if (cells & ~near) != 0 {
        var words = vec3u();
        for (var y = at.y - LINK; y <= at.y + LINK; y++) {
            words |= vec3u(attached_at(vec2i(at.x - 1, y)), attached_at(vec2i(at.x, y)), attached_at(vec2i(at.x + 1, y)));
        }
        let by = vec3u(1, 2, 3);
        let own = vec3u(words.y);
        let spread = (own << by) | (own >> by) | (vec3u(words.x) >> (32 - by)) | (vec3u(words.z) << (32 - by));
        near |= words.y | spread.x | spread.y | spread.z;
    }
    result[at.y * margin.size.x + at.x] = cells & near;
}

@compute @workgroup_size(8, 8)
fn find_strays(@builtin(global_invocation_id) invocation: vec3u) {
    let at = vec2i(invocation.xy);
    if all(at < margin.size) {
        let trusted = cells_in_box(at, margin.trusted_first, margin.trusted_end);
        result[at.y * margin.size.x + at.x] = cells_at(at) & ~attached_at(at) & trusted;
    }
}
