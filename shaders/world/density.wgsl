// For each square of a window, adds up the fraction of cells that are not dead, and how far they have decayed.

@group(0) @binding(4) var<storage, read_write> shares: array<vec2f>;

// A constant number of planes spares a software driver the loop over them.
@compute @workgroup_size(8, 8)
fn two_states(@builtin(global_invocation_id) invocation: vec3u) {
    add_up(invocation, 1);
}

@compute @workgroup_size(8, 8)
fn with_decay(@builtin(global_invocation_id) invocation: vec3u) {
    add_up(invocation, band.planes);
}

fn add_up(invocation: vec3u, planes: i32) {
    let at = vec2i(invocation.xy) + vec2i(0, uniforms.top);
    if at.x >= uniforms.size.x || at.y >= uniforms.bottom {
        return;
    }
    let side = 1 << uniforms.level;
    let squares = (uniforms.domain + side - 1) >> vec2u(uniforms.level);
    let square = (uniforms.first + at - select(vec2i(), squares, uniforms.first + at >= squares)) * side;
    let size = min(vec2i(side), uniforms.domain - square);
    let first = max(uniforms.corner + square, band.first.xy);
    let end = min(uniforms.corner + square + size, band.first.xy + band.extent.xy);

    if any(first >= end) {
        return;
    }

    var count = 0u;
    var decay = 0u;
    var texel = vec2i(first.x & -TEXEL, first.y);
    loop {
        let mask = first_cells(end.x - texel.x) & ~first_cells(first.x - texel.x);
        var cells = load(texel.x >> 7, vec2i(texel.y, 0), 0);
        if planes > 1 {
            for (var plane = 1; plane < planes; plane++) {
                let bits = load(texel.x >> 7, vec2i(texel.y, 0), plane) & mask;
                cells |= bits;
                decay += count_cells(bits) << u32(plane - 1);
            }
        }
        count += count_cells(cells & mask);
        texel = select(texel + vec2i(0, 1), vec2i(texel.x + TEXEL, first.y), texel.y + 1 == end.y);
        continuing { break if texel.x >= end.x; }
    }
    shares[at.y * uniforms.size.x + at.x] += vec2f(f32(count), f32(decay)) / f32(size.x * size.y);
}
