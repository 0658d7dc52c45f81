// Draws one sample of the cubes, or the average of a few.
//
// Samples are jittered within the pixel, over the key light and over the lens, so that their average has smooth
// edges, soft shadows and depth of field. Alpha is the coverage of the background. Unless the background is
// transparent, whatever blooms adds up to 1 to alpha. The light is not yet limited to the screen's range.

struct RayUniforms {
    key_light: vec3f,
    // The index of the first sample to take.
    first_sample: u32,
    // The box that the camera frames. The floor lies under it.
    centre: vec3f,
    samples: u32,
    half_size: vec3f,
    // Screen pixels per texel of the target.
    pixels: f32,
    // The radius of the lens, and the focus distance.
    aperture: f32,
    @size(12) focus: f32,
}

// Never branch on one of these values alone: Mesa 22's software driver would then compile the shader
// again for every frame, and never free it.
@group(0) @binding(4) var<uniform> rays: RayUniforms;

// Points that fill the unit square evenly however many are taken (Martin Roberts' R2).
fn r2_sequence(index: u32) -> vec2f {
    return fract(0.5 + f32(index) * vec2f(0.7548777, 0.5698403));
}

// Sobol's sequence: any power of two of its points has one in each row, column and square of the unit square.
fn sobol_sequence(index: u32) -> vec2f {
    var mixed = index;
    mixed ^= (mixed >> 1) & 0x5555;
    mixed ^= (mixed >> 2) & 0x3333;
    mixed ^= (mixed >> 4) & 0x0f0f;
    mixed ^= (mixed >> 8) & 0x00ff;
    // The XOR moves the first point near the middle.
    return (vec2f((reverseBits(vec2u(index, mixed)) >> vec2u(22)) ^ vec2u(0x220, 0x1e0)) + 0.5) / 1024;
}

// Points that fill the unit disc, shifted differently for each pixel. The first is the centre.
fn disc_sample(index: u32, shift: vec2f) -> vec2f {
    let square = 2 * fract(r2_sequence(index) + shift) - 1;
    return square * sqrt(1 - square.yx * square.yx / 2) * f32(index > 0);
}

fn dither_noise_2d(texel: vec2f) -> vec2f {
    return vec2f(dither_noise(texel), dither_noise(texel.yx + 17));
}

struct Ray {
    origin: vec3f,
    way: vec3f,
    pixel: vec2f,
}

fn camera_ray(texel: vec2f, sample: u32) -> Ray {
    let pixel = (texel + (sobol_sequence(sample) - 0.5) * 1.15) * rays.pixels;
    let way = ray_through(pixel - style.centre);
    let offset = disc_sample(sample, dither_noise_2d(texel).yx) * rays.aperture;
    let shift = lens.right * offset.x + lens.down * offset.y;
    return Ray(lens.eye + shift, normalize(way - shift * dot(way, lens.forward) / rays.focus), pixel);
}

fn sky_behind(ray: Ray) -> vec3f {
    return in_studio(backdrop(ray.pixel));
}

// What a mirror at `point` shows in the direction `way`, without shadows. Alpha is 0 if that is no cube.
fn mirrored(point: vec3f, way: vec3f) -> vec4f {
    let hit = march(point, way, 0);
    if hit.found == 0 {
        return vec4f();
    }
    let there = point + way * hit.distance;
    let colour = colour_at(hit, there);
    let diffuse = 0.5 * STUDIO.sun * saturate(dot(hit.normal, rays.key_light)) + sky_light(hit.normal);
    let light = mix(diffuse, 0.7 * surroundings_seen(reflect(way, hit.normal), rays.key_light), 0.6 * STUDIO.metal);
    let nearness = exp2(-2.2 * hit.distance / length(rays.half_size));
    return vec4f(albedo(colour) * light + emitted(colour, 0.6 * surface_at(hit, there, 8).edge), max(nearness, 1e-3));
}

// The floor only catches shadows and reflections: it hides nothing, and fades into the backdrop. `pool` is its opacity,
// and `light` is how much light falls on it, both from 0 to 1.
fn floor_colour(ray: Ray, pool: f32, light: f32, reflection: vec4f) -> vec4f {
    let sky = sky_behind(ray);
    let lit = max(sky, min(in_studio(style.grid.rgb * 0.9), vec3f(select(1, 0.16, is_dark())))) * light;
    let ground = mix(sky, mix(lit, min(reflection.rgb, vec3f(1)), STUDIO.mirror * reflection.a), pool);
    // A transparent picture may be pasted on a slide, so its shadow must fade out before the edge.
    let to_edge = 1 - abs(ray.pixel - style.centre) / style.centre;
    let shadow = pool * smoothstep(0, 0.12, min(to_edge.x, to_edge.y)) * 0.55 * saturate(1 - light);
    return select(vec4f(light_for(ground), 0), vec4f(0, 0, 0, shadow), style.is_transparent == 1);
}

fn sampled(texel: vec2f, sample: u32, is_traced: bool) -> vec4f {
    let ray = camera_ray(texel, sample);
    let radius = length(rays.half_size);
    var hit = march(ray.origin, ray.way, TOP_LEVEL);
    if hit.found == 0 {
        hit.normal = vec3f(0, 0, 1);
        hit.distance = (rays.centre.z - rays.half_size.z - ray.origin.z) / min(ray.way.z, -1e-6);
    }
    let point = ray.origin + ray.way * hit.distance + hit.normal * LIFT;
    let from_centre = length(point.xy - rays.centre.xy) / radius;
    let pool = smoothstep(0, 1, 1.15 - from_centre / 2) * smoothstep(0, 0.15, -ray.way.z);
    if hit.found == 0 && (hit.distance < 0 || pool == 0) {
        return floor_colour(ray, 0, 1, vec4f());
    }

    let scatter = disc_sample(sample, dither_noise_2d(texel));
    let to_light = normalize(rays.key_light + perpendicular(rays.key_light, STUDIO.spread * scatter));
    let sunlit = sunlight(point, hit.normal, to_light);
    var colour = vec4f();
    var surface = Surface(hit.normal, 1, 1, 0);
    if hit.found == 1 {
        colour = colour_at(hit, point);
        surface = surface_at(hit, point, lens.focal_length / (hit.distance * max(rays.pixels, style.grain)));
    }
    var around: vec3f;
    if is_traced {
        around = traced_light(point, hit.normal, to_light, fract(r2_sequence(sample).yx + dither_noise_2d(texel.yx + 31)));
    } else {
        around = estimated_light(point, surface.normal, colour);
    }
    // A flat mirror would show one plain colour, so the faces of metal cubes bulge.
    let bulge = 0.55 * STUDIO.metal * f32(hit.found * (1 - IS_SMOOTH)) * (point - vec3f(hit.cell) - 0.5 - 0.5 * hit.normal);
    let bounce = normalize(reflect(ray.way, normalize(surface.normal + bulge)) + perpendicular(ray.way, 0.03 * scatter));
    var reflection = vec4f();
    if STUDIO.mirror > 0 && (hit.found == 0 || STUDIO.metal > 0) {
        reflection = mirrored(point, bounce);
    }
    if hit.found == 0 {
        let light = (0.4 + 0.6 * sunlit) * mix(min(around.b / sky_light(hit.normal).b, 1), 1, 0.25);
        return floor_colour(ray, pool * pool, light, reflection);
    }

    let sun = STUDIO.sun * saturate(dot(surface.normal, rays.key_light)) * sunlit * mix(surface.open, 1, 0.4);
    let ambient = around * select(surface.open, mix(surface.open, 1, 0.6), is_traced);
    // This is nearly the 32nd power of the cosine, for much less work.
    let facing = saturate(8 * dot(surface.normal, normalize(rays.key_light - ray.way)) - 7);
    let glint = facing * facing * facing * facing * sunlit * STUDIO.gloss * select(1, 3.5, IS_ROUND + IS_SMOOTH > 0);
    let seen = select(surroundings_seen(bounce, rays.key_light), 0.5 * reflection.rgb, reflection.a > 0) * surface.open;
    let own = emitted(colour, surface.edge) * surface.open * mix(1, saturate(1.6 * luminance(around)), f32(STUDIO.neon > 0));
    let body = albedo(colour) * mix(sun + ambient + 0.02, 1.7 * seen, STUDIO.metal);
    let lit = (select(body + own, mix(body, colour.rgb * 0.9, surface.edge), STUDIO.neon > 0 && !is_dark()) + glint) * surface.tone;
    let haze = select(0.1, 0.45 - 0.5 * STUDIO.chalk, is_dark()) * smoothstep(-0.2, 1.3, dot(point - rays.centre, lens.forward) / radius);
    let shine = max(colour.a * saturate(5 * STUDIO.glow), saturate(STUDIO.neon + glint));
    return vec4f(mix(lit, sky_behind(ray), haze), 1 + shine * f32(1 - style.is_transparent));
}

@fragment
fn estimate(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    // `texel.x < 0` is always false. It stops Mesa from treating the index as uniform: see `rays`.
    return sampled(texel.xy, u32(texel.x < 0) + rays.first_sample, false);
}

@fragment
fn trace(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    var total = vec4f();
    // The same goes for the loop's end.
    let end = rays.first_sample + rays.samples + u32(texel.x < 0);
    for (var done = 0u; done + rays.first_sample < end; done++) {
        total += sampled(texel.xy, rays.first_sample + done, true);
    }
    return total / f32(rays.samples);
}

// For a translucent picture: the most cells that a ray passes through, the opacity of each surface, and how
// many times the light halves over one subject radius of solid cells.
const MOST_CELLS = 160;
const FILM = 0.16;
const MURK = 1.6;

// Draws cubes as tinted glass: each surface is a lit film, and the inside is a haze.
@fragment
fn see_through(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    let ray = camera_ray(texel.xy, rays.first_sample);
    let radius = length(rays.half_size);
    var point = ray.origin;
    var light = vec3f();
    var clear = 1.0;
    for (var cells = 0; cells < MOST_CELLS && clear > 0.02; cells++) {
        let hit = march(point, ray.way, select(0, TOP_LEVEL, cells == 0));
        if hit.found == 0 {
            break;
        }
        // In a large world, each step covers several cells.
        let entry = point + ray.way * hit.distance;
        let depth = max(leaving_cell(entry, ray.way, hit.cell) + 0.01, radius / 160);
        point = entry + ray.way * depth;

        let colour = colour_of(hit.cell);
        let film = f32(hit.distance > 0) * FILM * (1.5 - abs(dot(hit.normal, ray.way)));
        let murk = (1 - film) * (1 - exp2(-MURK * depth / radius));
        let lit = STUDIO.sun * saturate(dot(hit.normal, rays.key_light)) + sky_light(hit.normal);
        light += clear * ((film * lit + murk * 0.8) * colour.rgb + (film + murk) * emitted(colour, MEAN_EDGE));
        clear *= 1 - film - murk;
    }
    let behind = select(vec4f(light_for(sky_behind(ray)), 0), vec4f(), style.is_transparent == 1);
    return vec4f(light, 1 - clear) + behind * clear;
}
