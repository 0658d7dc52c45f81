// Shades a sheet of cells, flat or bent.
//
// A *place* is a position in cells relative to the cell in focus, since f32 cannot tell neighbouring cells apart
// at the far side of a large world. A *footprint* is the size of a pixel in cells.

// Which squares of the world a cache holds.
struct Coverage {
    first: vec2i,
    size: vec2i,
    level: u32,
    @size(12) last_mip: u32,
}

struct SurfaceUniforms {
    overview: Coverage,
    detail: Coverage,
    heat: Coverage,
    world: vec2i,
    // The cell in focus, relative to the world's corner.
    focus: vec2i,
    // 0 when the sheet is flat, and 1 when it is fully bent.
    bend: f32,
    grid: f32,
    seam: f32,
    // How much of the newborn and trail colours the detail shows.
    detail_tint: f32,
    // Whether the sheet continues beyond the world with dead cells, instead of wrapping.
    endless: u32,
    has_decay: u32,
    tint: u32,
    // How far the colouring has faded to its zoomed-out form, from 0 to 1.
    farness: f32,
    // The radius of a cell's corners.
    corner: f32,
    wraps: u32,
    @size(8) reads_heat: u32,
    // The direction towards the sun, and the height of the cells as a share of the distance to the focus.
    light: vec3f,
    height: f32,
    // The stage's centre and the focal lengths, in clip space with y down.
    lens: vec4f,
    // The atmosphere's thickness as a share of that distance, and the cosine at which the sheet hides its far side.
    air: f32,
    @size(12) air_edge: f32,
}

@group(0) @binding(1) var<uniform> surface: SurfaceUniforms;
@group(0) @binding(2) var overview: texture_2d<f32>;
@group(0) @binding(3) var detail: texture_2d<f32>;
@group(0) @binding(6) var heat: texture_2d<f32>;

struct Vertex {
    @builtin(position) position: vec4f,
    @location(0) place: vec2f,
    @location(1) normal: vec3f,
    @location(2) to_eye: vec3f,
    @location(3) openness: f32,
}

@vertex
fn place_vertex(
    @location(0) position: vec4f,
    @location(1) place: vec2f,
    @location(2) normal: vec3f,
    @location(3) to_eye: vec3f,
    @location(4) openness: f32,
) -> Vertex {
    return Vertex(position, place, normal, to_eye, openness);
}

// How much of a pixel a line covers, given the distance to it in pixels.
fn line_cover(distance: f32) -> f32 {
    return saturate(max(style.grain, 1) / 2 + 0.5 - distance) * min(style.grain, 1);
}

// Blur widths in heat tiles: enough to hide the tiles' edges, and the spread of a glow.
const SOFT = 1.9;
const HAZY = 8.0;
// The width of a signal's glow, in points.
const GLOW_POINTS = 12.0;

// `crowd` is the fraction of the cells nearby that are alive, and the number of them that differ.
fn tinted(ground: vec3f, life: PixelCells, place: vec2f, footprint: vec2f, cell_points: f32, crowd: vec2f) -> vec3f {
    let tint = surface.tint;
    let plain = plain_colour(ground, life, surface.has_decay == 1, (tint == CELLS) | (tint == AUTO));
    var heat = vec2f();
    if surface.reads_heat == 1 {
        heat = heat_under(place, footprint, SOFT);
    }
    let nearness = smoothstep(0.6, 5, cell_points);
    if tint == DIFFERENCE {
        return difference_colour(ground, plain, life);
    } else if tint == SIGNALS {
        return signals_colour(ground, life, crowd.y, nearness);
    } else if tint == ACTIVITY {
        return activity_colour(ground, life, heat.r, nearness);
    } else if tint == SETTLING {
        return settling_colour(ground, life, heat, nearness);
    } else if tint == AGE {
        // Zoomed out, the cell caches have no ages, so the heat cache supplies them.
        let own = saturate(life.shares.gb / max(vec2f(life.shares.r, 1 - life.shares.r), vec2f(1e-3)));
        let both = saturate(own + surface.farness * heat.gr * vec2f(0.85, 0.7));
        return age_colour(ground, life, both.x, both.y);
    } else if tint == AUTO {
        let fire = Fire(heat.r, heat.g, heat_under(place, footprint, HAZY).r, crowd.x);
        let under = fire_ground(ground, fire, surface.farness);
        let near = plain_colour(under, life, surface.has_decay == 1, true);
        let cover = mix(cover_of(life, DOT), life.shares.r * mix(1, 0.5, life.distance), glare_of(fire));
        // A thin area that is all aflame is a machine, and not a soup.
        let lit = life.filled * smoothstep(0.5, 0.9, fire.flames) * (1 - smoothstep(0.02, 0.045, fire.crowd));
        return blend(near, blend(mix(under, fire_cell(fire), cover), hot_ramp(0.05), 0.9 * lit), surface.farness);
    }
    return plain;
}

struct Shaded {
    colour: vec3f,
    life: PixelCells,
    spot: CellLocation,
    crowd: f32,
}

fn cells_colour(place: vec2f, footprint: vec2f) -> Shaded {
    let cell_points = 1 / (max(footprint.x, footprint.y) * style.grain);
    let spot = locate_in_cell(place, footprint, cell_points);
    // Zoomed in, cells are inset from the grid and get round corners. Square cells do so only if the grid is on.
    // Neither shows on a cell of a few pixels.
    let has_room = smoothstep(1.5, 3.5, cell_points * style.grain);
    let closeness = smoothstep(4, 9, cell_points) * surface.grid * has_room;
    let is_shaped = (HAS_HEXAGONS == 1) | (surface.corner > 0.2);
    let shaping = select(closeness, smoothstep(2.5, 5, cell_points) * has_room, is_shaped);
    let is_inside = (surface.wraps + surface.endless > 0) | all(vec2u(surface.focus + vec2i(floor(spot.cell))) < vec2u(surface.world));
    let solid = mix(1, saturate(0.5 - spot.outside / spot.pixel) * f32(is_inside), shaping);
    var life = life_under(mix(place, spot.cell, shaping), footprint);
    life.shares *= solid;

    let cell = vec2f(cell_at(place)) + fract(place);
    let to_seam = min(cell, vec2f(surface.world) - cell) / footprint;
    let lines = max(line_cover(spot.to_grid) * closeness * 0.45, line_cover(min(to_seam.x, to_seam.y)) * surface.seam);
    let ground = mix(style.dead.rgb, style.grid.rgb, lines);
    let blur = select(min(footprint.x, footprint.y) * style.grain, max(8.1, GLOW_POINTS / cell_points), surface.tint == SIGNALS);
    let crowd = crowd_under(place, footprint, blur) * vec2f(1, blur * blur);
    var colour = tinted(ground, life, place, footprint, cell_points, crowd);
    if EXPLAINS == 1 && is_inside && cell_points > SMALLEST_CELL && !state_of(spot.cell, vec2i()).y {
        let explanation = explained(ground, square_around(spot.cell), spot.within, spot.outside, spot.pixel);
        colour = mix(colour, explanation, smoothstep(1, 1.4, cell_points / SMALLEST_CELL));
    }
    return Shaded(marked(colour, place, spot.cell, footprint, solid, max(style.grain, 1)), life, spot, crowd.x);
}

// Returns the most transparent premultiplied colour that gives `encoded` over the dead colour. Cells stay opaque.
fn without_ground(encoded: vec4f, cells: f32) -> vec4f {
    let ground = for_screen(style.dead.rgb, vec2f()).rgb;
    let excess = encoded.rgb - ground;
    let needed = (abs(excess) - 0.005) / max(select(ground, 1 - ground, excess > vec3f()), vec3f(0.1));
    let alpha = saturate(max(max(needed.r, needed.g), max(needed.b, cells)));
    return vec4f(clamp(excess + alpha * ground, vec3f(), vec3f(alpha)), alpha);
}

fn lit(colour: vec3f, vertex: Vertex, normal: vec3f, glow: f32) -> vec3f {
    let to_eye = normalize(vertex.to_eye);
    let key = smoothstep(-0.35, 1, dot(normal, surface.light));
    let glint = pow(saturate(dot(normal, normalize(surface.light + to_eye))), 36);
    let rim = pow(1 - saturate(dot(normal, to_eye)), 4);
    // Lighten a dark sheet, or its shape would not show.
    let body = colour + select(vec3f(), style.grid.rgb * 0.45, is_dark());
    let shadow = select(0.45, mix(0.13, 0.6, glow), is_dark());
    let light = mix(shadow, select(1.07, 1.28, is_dark()), key) * vertex.openness;
    let sheen = style.survivor.rgb * rim * (0.05 + 0.3 * key) + 0.03 * glint;
    return body * light + sheen * vertex.openness;
}

struct ShadedFragment {
    colour: vec4f,
    // The fraction of the fragment that cells cover.
    cells: f32,
}

fn shaded_fragment(vertex: Vertex, is_anticlockwise: bool) -> ShadedFragment {
    let across = dpdx(vertex.place);
    let down = dpdy(vertex.place);
    let world = select(vec2f(surface.world), vec2f(2e9), surface.endless == 1);
    // With multisampling, a pixel on the silhouette is shaded outside its triangle.
    let turns = select(round(vertex.place / world), vec2f(), (surface.wraps == 0) | (IS_BENT == 1));
    let place = clamp(vertex.place - turns * world, -world, world + 1);
    let least = max(vec2f(1e-4), abs(place) * 1e-6);
    let footprint = clamp(sqrt(across * across + down * down), least, world);

    let shaded = cells_colour(place, footprint);
    var colour = shaded.colour;
    if IS_BENT == 1 {
        // Dots and flames stay visible on the side that is in shadow.
        let glow = max(shaded.life.dots.x * shaded.life.distance, surface.farness * saturate(2 * colour.r));
        // Triangles run clockwise on the side that the normals point to.
        let normal = normalize(select(vertex.normal, -vertex.normal, is_anticlockwise));
        let raised = in_relief(shaded, place, footprint, mat2x2f(across, down), normal, normalize(vertex.to_eye));
        colour = mix(colour, lit(raised, vertex, normal, glow), surface.bend);
    }
    let encoded = for_screen(colour, vertex.position.xy);
    let is_clear = (IS_BENT == 0) & (style.is_transparent == 1);
    return ShadedFragment(select(encoded, without_ground(encoded, shaded.life.shares.r), is_clear), shaded.life.shares.r);
}

@fragment
fn shade(vertex: Vertex, @builtin(front_facing) is_anticlockwise: bool) -> @location(0) vec4f {
    return shaded_fragment(vertex, is_anticlockwise).colour;
}

struct GlassFragment {
    @location(0) colour: vec4f,
    @builtin(sample_mask) samples: u32,
}

// Between its cells, the near wall of a bottle covers only some of a pixel's samples. So what is behind it shows
// through, in whatever order the triangles are drawn. Fire is too dense to look through.
@fragment
fn shade_glass(vertex: Vertex, @builtin(front_facing) is_anticlockwise: bool) -> GlassFragment {
    let shaded = shaded_fragment(vertex, is_anticlockwise);
    let is_opaque = is_anticlockwise | (shaded.cells > 0.4) | (surface.farness > 0.5);
    return GlassFragment(shaded.colour, select(0x9u, 0xfu, is_opaque));
}
