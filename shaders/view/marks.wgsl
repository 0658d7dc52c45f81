// Draws the selection, the spotlight round an object, and the ghost that previews what a click places.
// Cell positions are relative to the cell in focus. A *frame* is the rectangle of one mark.

struct MarkUniforms {
    selection_first: vec2i,
    selection_size: vec2i,
    spotlight_first: vec2i,
    spotlight_size: vec2i,
    ghost_first: vec2i,
    ghost_size: vec2i,
    // The size at which the sheet repeats, or 0 if it does not.
    period: vec2i,
    // A texel of the ghost is 2^level cells a side.
    ghost_level: u32,
}

@group(0) @binding(4) var<uniform> frames: MarkUniforms;
@group(0) @binding(5) var ghost: texture_2d<f32>;

// The cell under a place, relative to the frame's `first` cell and wrapped by the period.
fn cell_in_frame(place: vec2f, first: vec2i) -> vec2i {
    let cell = vec2i(floor(place)) - first;
    let turns = floor((vec2f(cell) + 0.5) / vec2f(max(frames.period, vec2i(1))));
    return cell - vec2i(turns) * frames.period;
}

// How many pixels inside a frame a place is; negative if it is outside.
fn depth_in_frame(place: vec2f, footprint: vec2f, first: vec2i, size: vec2i) -> f32 {
    let cell = cell_in_frame(place, first);
    let depths = min(vec2f(cell) + fract(place), vec2f(size - cell) - fract(place)) / footprint;
    return select(-1.0, min(depths.x, depths.y), all(vec2u(cell) < vec2u(size)));
}

// `cell` is a point in the pixel's cell, `solid` is that cell's coverage, and `line` is the line width in pixels.
fn marked(plain: vec3f, place: vec2f, cell: vec2f, footprint: vec2f, solid: f32, line: f32) -> vec3f {
    var colour = plain;
    let ink = select(vec3f(0.02), vec3f(0.9), is_dark());
    if frames.selection_size.x > 0 {
        let depth = depth_in_frame(place, footprint, frames.selection_first, frames.selection_size);
        if depth >= 0 {
            colour = mix(mix(colour, style.survivor.rgb, 0.06), ink, saturate(1.5 * line + 0.5 - depth));
        }
    }
    if frames.spotlight_size.x > 0 {
        // A frame with round corners, in the middle of the outermost cells.
        let half = vec2f(frames.spotlight_size) / 2;
        let from_centre = abs(vec2f(cell_in_frame(place, frames.spotlight_first)) + fract(place) - half);
        let corner = from_centre - (half - 2);
        let outside = length(max(corner, vec2f())) + min(max(corner.x, corner.y), 0) - 1.3;
        let pixels = abs(outside) / max(footprint.x, footprint.y);
        colour = mix(colour, ink, select(0, 0.75 * saturate(0.75 * line + 0.5 - pixels), all(from_centre < half)));
    }
    if frames.ghost_size.x > 0 {
        let depth = depth_in_frame(cell, footprint, frames.ghost_first, frames.ghost_size);
        if depth >= 0 {
            let texel = cell_in_frame(cell, frames.ghost_first) >> vec2u(frames.ghost_level);
            let outline = 0.1 * saturate(line + 0.5 - depth);
            colour = mix(colour, ink, max(0.55 * solid * textureLoad(ghost, texel, 0).r, outline));
        }
    }
    return colour;
}
