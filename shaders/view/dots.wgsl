// Zoomed out, the true average of a pixel would hide a glider. So any cell makes a dot a few pixels wide, found
// from which of the four nearest texels of a coarse mip are not empty. Where there are cells on every side, the
// dots would merge into a solid area, so there they shrink to their own pixels.

// A dot's radius in points: where a point covers a few cells, and where it covers many.
const DOT_RADII = vec2f(0.9, 1.7);
// The surrounding density, in live cells per square point, at which a dot's rim has half its strength.
const CROWDED = 0.02;

// The fractions of a texel that are alive, and that differ in a butterfly's world.
fn shares_at(cache: texture_2d<f32>, coverage: Coverage, mip: u32, texel: vec2i) -> vec2f {
    let inside = clamp(texel, vec2i(), (coverage.size - 1) >> vec2u(mip));
    let is_there = (surface.endless == 0) | all(texel == inside);
    let roots = textureLoad(cache, inside, i32(mip)).rb;
    return roots * roots * f32(is_there);
}

fn has_cells(cache: texture_2d<f32>, coverage: Coverage, mip: u32, texel: vec2i) -> vec2f {
    return sign(shares_at(cache, coverage, mip, texel));
}

// The least fractions among a texel's four diagonal neighbours, which is 0 for an isolated object.
fn crowd_around(cache: texture_2d<f32>, coverage: Coverage, mip: u32, texel: vec2i) -> vec2f {
    return min(
        min(shares_at(cache, coverage, mip, texel + vec2i(-1, -1)), shares_at(cache, coverage, mip, texel + vec2i(1, -1))),
        min(shares_at(cache, coverage, mip, texel + vec2i(-1, 1)), shares_at(cache, coverage, mip, texel + vec2i(1, 1))),
    );
}

// Converts a place to texel coordinates in a cache's finest mip.
fn texel_position(coverage: Coverage, place: vec2f) -> vec2f {
    let is_endless = surface.endless == 1;
    let cell = select(cell_at(place), surface.focus + vec2i(floor(place)), is_endless);
    let unwrapped = (cell >> vec2u(coverage.level)) - coverage.first;
    let texel = select(texel_of(cell, coverage, coverage.level), unwrapped, is_endless);
    let side = 1 << coverage.level;
    return vec2f(texel) + (vec2f(cell & vec2i(side - 1)) + fract(place)) / f32(side);
}

// The fractions of the cells around a place that are alive, and that differ, blurred over about `size` cells.
fn crowd_in(cache: texture_2d<f32>, coverage: Coverage, place: vec2f, size: f32) -> vec2f {
    let mip = min(u32(max(log2(max(size, 4.1)) - f32(coverage.level), 0)), coverage.last_mip);
    let at = texel_position(coverage, place) / f32(1 << mip) - 0.5;
    let first = vec2i(floor(at));
    return mix(
        mix(shares_at(cache, coverage, mip, first), shares_at(cache, coverage, mip, first + vec2i(1, 0)), fract(at.x)),
        mix(shares_at(cache, coverage, mip, first + vec2i(0, 1)), shares_at(cache, coverage, mip, first + 1), fract(at.x)),
        fract(at.y),
    );
}

fn crowd_under(place: vec2f, footprint: vec2f, size: f32) -> vec2f {
    if detail_weight(place - footprint / 2, place + footprint / 2) > 0 {
        return crowd_in(detail, surface.detail, place, size);
    }
    return crowd_in(overview, surface.overview, place, size);
}

// Returns a pixel's coverage by dots: those of live cells, and those of a butterfly's difference. The last value is the
// least fraction that is alive on any side of the pixel. `size` is the pixel's size in cells.
fn dots_in(cache: texture_2d<f32>, coverage: Coverage, place: vec2f, size: f32) -> vec3f {
    let smallness = smoothstep(3, 12, size * style.grain);
    let reach = mix(DOT_RADII.x, DOT_RADII.y, smallness) * max(style.grain, 1) + 0.5;
    let mip = min(u32(max(ceil(log2(reach * size)) - f32(coverage.level), 0)), coverage.last_mip);

    let texel = texel_position(coverage, place);
    let at = texel / f32(1 << mip) - 0.5;

    let first = vec2i(floor(at));
    let nearness = mix(
        mix(has_cells(cache, coverage, mip, first), has_cells(cache, coverage, mip, first + vec2i(1, 0)), fract(at.x)),
        mix(has_cells(cache, coverage, mip, first + vec2i(0, 1)), has_cells(cache, coverage, mip, first + 1), fract(at.x)),
        fract(at.y),
    );
    let texel_pixels = f32(1 << (coverage.level + mip)) / size;
    let wide = min(mip + 2, coverage.last_mip);
    let crowd = crowd_around(cache, coverage, wide, vec2i(floor(texel)) >> vec2u(wide)) * size * size * style.grain * style.grain;
    let dots = saturate((nearness - 1) * texel_pixels + min(reach, texel_pixels)) / (1 + crowd / CROWDED);
    return vec3f(dots, crowd_around(cache, coverage, mip, vec2i(floor(texel)) >> vec2u(mip)).x);
}

fn dots_under(place: vec2f, footprint: vec2f) -> vec3f {
    // Towards a pole a pixel is far longer than it is wide.
    let size = min(max(footprint.x, footprint.y), 2 * min(footprint.x, footprint.y));
    let weight = detail_weight(place - footprint / 2, place + footprint / 2);
    var dots = vec3f();
    if weight > 0 {
        dots = dots_in(detail, surface.detail, place, size) * weight;
    }
    if weight < 1 {
        dots += dots_in(overview, surface.overview, place, size) * (1 - weight);
    }
    return dots;
}
