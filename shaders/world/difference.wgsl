// Writes a live cell wherever two worlds with the same layout differ.

struct DifferenceUniforms {
    first: vec2i,
    end: vec2i,
    // The box of cells to compare, in x and y.
    state_first: vec2i,
    state_end: vec2i,
}

@group(0) @binding(3) var<uniform> layers: DifferenceUniforms;
@group(0) @binding(4) var other: texture_2d<u32>;

@compute @workgroup_size(8, 8)
fn subtract(@builtin(global_invocation_id) invocation: vec3u) {
    let column = i32(invocation.x);
    let row = layers.first + vec2i(invocation.yz);
    if column >= band.columns || any(row >= layers.end) {
        return;
    }
    var differing = vec4u();
    for (var plane = 0; plane < band.planes; plane++) {
        let at = address(column, stored(row), plane);
        differing |= textureLoad(source, at, 0) ^ textureLoad(other, at, 0);
    }
    let counted = first_cells(layers.state_end.x - column * TEXEL) & ~first_cells(layers.state_first.x - column * TEXEL);
    let is_counted_row = row.x >= layers.state_first.y && row.x < layers.state_end.y;
    store(column, row, 0, select(vec4u(), differing & counted, is_counted_row));
}
