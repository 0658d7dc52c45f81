// Gives the cells of a bent sheet their height, and the sheet an atmosphere.
//
// The mesh is at the cells' tops, so picking is not affected. Their walls and shadows are found by looking at a place
// nearby. Only the triangles near the outline are drawn again, as *shells* that are lifted off the sheet.

// A cell's height, in cell widths.
const TALL = 0.6;
// Beyond this cosine towards the eye, the shells lie flat. `rim.rs` leaves those triangles out.
const RIM = 0.24;

// Returns the way across the sheet towards a direction in space. Its length is the sine of the angle to the normal.
fn along_sheet(towards: vec3f, normal: vec3f, cells_per_pixel: mat2x2f) -> vec2f {
    let tangent = towards - normal * dot(normal, towards);
    let way = cells_per_pixel * tangent.xy;
    return way * length(tangent) / max(length(way), 1e-9);
}

// The shares of the one cell at a place, from close up.
fn shares_of(place: vec2f) -> vec3f {
    let cell = cell_at(place);
    let texel = texel_of(cell, surface.detail, surface.detail.level);
    let root = select(textureLoad(overview, cell >> vec2u(surface.overview.level), 0), textureLoad(detail, texel, 0), all(texel < surface.detail.size)).rgb;
    return root * root;
}

// The cells at a place, with edges that are blurred over `footprint`.
fn bodies_at(place: vec2f, footprint: vec2f, cell_points: f32) -> vec3f {
    let spot = locate_in_cell(place, footprint, cell_points);
    return shares_of(spot.cell) * saturate(0.5 - spot.outside / spot.pixel);
}

// The colour of the walls of cells with these shares. Where the colouring is of places, they are all like ash.
fn body_colour(shares: vec3f) -> vec3f {
    let own = plain_colour(vec3f(), PixelCells(vec3f(1, shares.gb / max(shares.r, 1e-3)), vec2f(), 0, 0), surface.has_decay == 1, false);
    let is_of_places = (surface.tint == ACTIVITY) | (surface.tint == SETTLING) | (surface.tint == SIGNALS) | (surface.tint == DIFFERENCE);
    return select(own, blend(style.dead.rgb, style.survivor.rgb, 0.42), is_of_places);
}

fn in_relief(shaded: Shaded, place: vec2f, footprint: vec2f, cells_per_pixel: mat2x2f, normal: vec3f, to_eye: vec3f) -> vec3f {
    let point_cells = min(footprint.x, footprint.y) * style.grain;
    let nearness = smoothstep(2.5, 5, 1 / point_cells) * f32(1 - EXPLAINS);
    let sunward = along_sheet(surface.light, normal, cells_per_pixel);
    var colour = shaded.colour;
    if nearness < 1 {
        // From afar, crowds of cells are hills.
        let reach = max(2.5, 2 * point_cells);
        let rise = shaded.crowd - crowd_under(place + sunward * reach, footprint, point_cells).x;
        colour *= exp2(clamp(7 * rise, -1.3, 0.9) * (1 - nearness) * f32(surface.tint != SIGNALS));
    }
    if nearness > 0 {
        let ground = place - along_sheet(to_eye, normal, cells_per_pixel) * TALL / max(dot(normal, to_eye), 0.6);
        let wall = bodies_at(mix(place, ground, 0.75), footprint, 1 / point_cells);
        let shadow = bodies_at(ground + sunward * TALL, max(footprint, vec2f(0.35)), 1 / point_cells).r;
        let below = mix(colour * (1 - 0.6 * shadow), body_colour(wall) * mix(0.3, 0.1, surface.farness), wall.r);
        let bevel = smoothstep(-0.2, -0.02, shaded.spot.outside) * dot(normalize(shaded.spot.within + 1e-6), sunward);
        colour = mix(colour, mix(below, colour * exp2(1.1 * bevel), saturate(shaded.life.shares.r)), nearness);
    }
    return colour;
}

struct Shell {
    @builtin(position) position: vec4f,
    @location(0) place: vec2f,
    @location(1) normal: vec3f,
    @location(2) to_eye: vec3f,
    // The shell's height as a share of the cells', or 0 where it lies flat.
    @location(3) level: f32,
}

fn lifted(position: vec4f, way: vec3f) -> vec4f {
    return position + vec4f((surface.lens.zw * way.xy - surface.lens.xy * way.z) * vec2f(1, -1), 0, -way.z);
}

// A bottle has one side, so it gets a second set of instances, on the side away from its normals.
@vertex
fn place_shell(
    @location(0) position: vec4f,
    @location(1) place: vec2f,
    @location(2) normal: vec3f,
    @location(3) to_eye: vec3f,
    @builtin(instance_index) shell: u32,
) -> Shell {
    let outward = select(normal, -normal, shell >= SHELLS);
    let level = f32(shell % SHELLS + 1) / f32(SHELLS);
    let rise = 1 - smoothstep(0.3 * RIM, RIM, abs(dot(normal, normalize(to_eye))));
    return Shell(lifted(position, outward * level * rise * surface.height), place, outward, to_eye, level * min(4 * rise, 1));
}

@fragment
fn shade_shell(shell: Shell) -> @location(0) vec4f {
    // A pixel near the outline covers a long row of cells. It shows the one in the middle.
    let place = clamp(shell.place, vec2f(-surface.world), vec2f(surface.world + 1));
    let footprint = vec2f(clamp(min(fwidth(place.x), fwidth(place.y)), 1e-3, f32(min(surface.world.x, surface.world.y))));
    let cell_points = 1 / (footprint.x * style.grain);
    let shares = shares_of(place);
    let hill = 2.2 * crowd_under(place, footprint, 1 / cell_points).x;
    if shell.level < 0.05 || shell.level > mix(hill, 1.01 * shares.r, smoothstep(2.5, 5, cell_points)) {
        discard;
    }
    var colour = body_colour(shares);
    colour = blend(colour, hot_ramp(0.55 - 0.45 * shell.level), surface.farness * f32(surface.tint == AUTO));
    let light = mix(select(0.55, 0.22, is_dark()), 1.05, smoothstep(-0.35, 0.8, dot(normalize(shell.normal), surface.light))) * (0.4 + 0.6 * shell.level);
    return for_screen(colour * light, shell.position.xy);
}

@vertex
fn place_air(
    @location(0) position: vec4f,
    @location(1) place: vec2f,
    @location(2) normal: vec3f,
    @location(3) to_eye: vec3f,
    @builtin(instance_index) side: u32,
) -> Shell {
    let outward = select(normal, -normal, side == 1);
    return Shell(lifted(position, outward * surface.air), place, outward, to_eye - outward * surface.air, 1);
}

// Only the far side of the atmosphere is drawn, so that the sheet hides all of it but a ring.
@fragment
fn shade_air(shell: Shell) -> @location(0) vec4f {
    let normal = normalize(shell.normal);
    let depth = -dot(normal, normalize(shell.to_eye)) / surface.air_edge;
    let density = pow(saturate(depth) + 1e-6, 3.5) * (1 - smoothstep(1.1, 1.35, depth));
    let day = mix(0.18, 0.95, smoothstep(-0.5, 0.8, dot(normal, surface.light)));
    let colour = blend(style.survivor.rgb, vec3f(1), select(0.45, 0.2 * density, is_dark()));
    return for_screen(colour, shell.position.xy) * density * day * surface.bend * surface.bend * select(0.45, 1, is_dark());
}
