// Draws one sample of the cubes, or the average of a few.
//
// Samples are jittered within the pixel, over the key light and over the lens, so that their average has smooth
// edges, soft shadows and depth of field. Alpha is the coverage of the background. Unless the background is
// transparent, a newborn cube adds 1 to alpha.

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

// Highlights roll off instead of clipping.
fn rolled_off(light: vec3f) -> vec3f {
    let square = light * light;
    return light * inverseSqrt(sqrt(1 + square * square));
}

// The surface of a cube at one point.
struct CubeSurface {
    normal: vec3f,
    // A factor on the cube's colour, and the ambient occlusion from adjacent cells (1 is open).
    tone: f32,
    open: f32,
}

fn cube_surface_at(hit: Hit, point: vec3f) -> CubeSurface {
    if IS_ROUND == 1 {
        let toward = vec3i(sign(hit.normal));
        let beside = vec3f(
            is_solid(hit.cell + toward * vec3i(1, 0, 0)),
            is_solid(hit.cell + toward * vec3i(0, 1, 0)),
            is_solid(hit.cell + toward * vec3i(0, 0, 1)),
        );
        return CubeSurface(hit.normal, 1, 1 - 0.7 * dot(beside, hit.normal * hit.normal));
    }
    let u = abs(hit.normal.yzx);
    let v = abs(hit.normal.zxy);
    let offset = point - vec3f(hit.cell) - 0.5;
    let within = clamp(vec2f(dot(offset, u), dot(offset, v)), vec2f(-0.5), vec2f(0.5));
    // Cubes that are large enough on screen get a bevel, which separates them from their neighbours.
    let cell_pixels = lens.focal_length / (hit.distance * rays.pixels);
    let edge = smoothstep(vec2f(0.39), vec2f(0.5), abs(within)) * smoothstep(3, 12, cell_pixels);
    let lean = edge * sign(within);
    let open = corner_openness(hit.cell + vec3i(hit.normal), vec3i(u), vec3i(v), within);
    return CubeSurface(normalize(hit.normal + 0.7 * (u * lean.x + v * lean.y)), 1 - 0.16 * max(edge.x, edge.y), open);
}

// The floor only catches shadows: it hides nothing, and fades into the backdrop. `pool` is its opacity,
// and `light` is how much light falls on it, both from 0 to 1.
fn floor_colour(ray: Ray, pool: f32, light: f32) -> vec4f {
    let sky = backdrop(ray.pixel);
    let ground = mix(sky, max(sky, style.grid.rgb * 0.9) * light, pool);
    // A transparent picture may be pasted on a slide, so its shadow must fade out before the edge.
    let to_edge = 1 - abs(ray.pixel - style.centre) / style.centre;
    let shadow = pool * smoothstep(0, 0.12, min(to_edge.x, to_edge.y)) * 0.55 * saturate(1 - light);
    return select(vec4f(ground, 0), vec4f(0, 0, 0, shadow), style.is_transparent == 1);
}

fn sampled(texel: vec2f, sample: u32, is_traced: bool) -> vec4f {
    let ray = camera_ray(texel, sample);
    let radius = length(rays.half_size);
    var hit = march(ray.origin, ray.way, TOP_LEVEL);
    if hit.found == 0 {
        hit.normal = vec3f(0, 0, 1);
        hit.distance = (rays.centre.z - rays.half_size.z - ray.origin.z) / min(ray.way.z, -1e-6);
    }
    let point = ray.origin + ray.way * hit.distance + hit.normal * 0.004;
    let from_centre = length(point.xy - rays.centre.xy) / radius;
    let pool = smoothstep(0, 1, 1.15 - from_centre / 2) * smoothstep(0, 0.15, -ray.way.z);
    if hit.found == 0 && (hit.distance < 0 || pool == 0) {
        return floor_colour(ray, 0, 1);
    }

    let to_light = normalize(rays.key_light + perpendicular(rays.key_light, LIGHT_SPREAD * disc_sample(sample, dither_noise_2d(texel))));
    let sunlit = sunlight(point, hit.normal, to_light);
    var colour = vec4f();
    if hit.found == 1 {
        colour = colour_of(hit.cell);
    }
    var around: vec3f;
    if is_traced {
        around = traced_light(point, hit.normal, to_light, fract(r2_sequence(sample).yx + dither_noise_2d(texel.yx + 31)));
    } else {
        around = estimated_light(point, hit.normal, colour.rgb);
    }
    if hit.found == 0 {
        return floor_colour(ray, pool * pool, (0.4 + 0.6 * sunlit) * mix(min(around.b / sky_light(hit.normal).b, 1), 1, 0.25));
    }

    let finish = cube_surface_at(hit, point);
    let sun = SUN * saturate(dot(finish.normal, rays.key_light)) * sunlit * mix(finish.open, 1, 0.4);
    let ambient = around * select(finish.open, mix(finish.open, 1, 0.6), is_traced);
    // This is nearly the 32nd power of the cosine, for much less work.
    let facing = saturate(8 * dot(finish.normal, normalize(rays.key_light - ray.way)) - 7);
    let glint = facing * facing * facing * facing * sunlit;
    // A newborn cube shines by its own light, and takes less of the rest, or its form would be lost.
    let lit = (colour.rgb * (sun + ambient * (1 - 0.45 * colour.a) + 0.02) + emitted(colour) * finish.open) * finish.tone;
    let haze = select(0.1, 0.45, is_dark()) * smoothstep(-0.2, 1.3, dot(point - rays.centre, lens.forward) / radius);
    return vec4f(mix(rolled_off(lit + select(0.08, 0.3, IS_ROUND == 1) * glint), backdrop(ray.pixel), haze), 1 + colour.a * f32(1 - style.is_transparent));
}

@fragment
fn estimate(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    return sampled(texel.xy, rays.first_sample, false);
}

@fragment
fn trace(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    var total = vec4f();
    // `texel.x < 0` is always false. It stops Mesa from treating the loop's end as uniform: see `rays`.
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
        let lit = SUN * saturate(dot(hit.normal, rays.key_light)) + sky_light(hit.normal);
        light += clear * ((film * lit + murk * 0.8) * colour.rgb + (film + murk) * emitted(colour));
        clear *= 1 - film - murk;
    }
    let behind = select(vec4f(backdrop(ray.pixel), 0), vec4f(), style.is_transparent == 1);
    return vec4f(rolled_off(light), 1 - clear) + behind * clear;
}
