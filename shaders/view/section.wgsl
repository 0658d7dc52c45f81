// Draws the layer of cells that a slicing plane exposes, on a square card.

// See `section.rs`.
struct SectionUniforms {
    centre: vec3f,
    side: f32,
    right: vec3f,
    down: vec3f,
    @align(16) middle: vec2f,
}

@group(0) @binding(4) var<uniform> section: SectionUniforms;

// `offset` is in pixels from the middle.
fn colour_at(offset: vec2f) -> vec3f {
    let place = section.centre + section.right * offset.x + section.down * offset.y;
    let cell = vec3i(floor(place));
    let colour = colour_of(clamp(cell, vec3i(), lens.size - 1)).rgb;
    // Cells that are large enough on screen get gaps between them.
    let from_centre = abs(fract(place) - 0.5);
    let is_gap = length(section.right) < 0.14 && max(max(from_centre.x, from_centre.y), from_centre.z) > 0.44;
    return mix(style.dead.rgb, colour, is_solid(cell) * f32(!is_gap));
}

@fragment
fn draw_section(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let offset = pixel.xy - section.middle;
    var colour = vec3f();
    for (var sample = 0; sample < 4; sample++) {
        colour += colour_at(offset + vec2f(vec2i(sample, (2 * sample + 2 + sample / 2) % 4)) / 4 - 0.375) / 4;
    }
    let radius = 0.03 * section.side;
    let outside = length(max(abs(offset) - (section.side / 2 - radius), vec2f())) - radius;
    colour = mix(colour, style.grid.rgb, saturate(outside + 0.5 + max(section.side / 400, 1)));
    return for_screen(colour, pixel.xy) * saturate(0.5 - outside);
}
