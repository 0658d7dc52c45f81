// Shared by every view: the palette, the backdrop, and sRGB encoding.
// Colours are in linear light until `for_screen`.

struct Style {
    backdrop_edge: vec4f,
    backdrop_centre: vec4f,
    dead: vec4f,
    grid: vec4f,
    survivor: vec4f,
    newborn: vec4f,
    trail: vec4f,
    difference: vec4f,
    // The gradient for time, from new to old.
    ramp: array<vec4f, 5>,
    // The stage's centre and the backdrop's radius, in pixels.
    centre: vec2f,
    radius: f32,
    // Sparse dark cells on a light background would vanish, so their coverage is raised to this power.
    share_power: f32,
    // How far the last decay state fades into the dead colour.
    last_fade: f32,
    is_transparent: u32,
    // Pixels per point: see `Viewport::grain`.
    @size(8) grain: f32,
}

@group(0) @binding(0) var<uniform> style: Style;

// Fine, even noise across the screen (Jorge Jimenez's interleaved gradient noise).
fn dither_noise(pixel: vec2f) -> f32 {
    return fract(52.982919 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
}

// Encodes as sRGB, with enough dither that a projector shows no banding in a gradient.
fn for_screen(colour: vec3f, pixel: vec2f) -> vec4f {
    let light = saturate(colour);
    let encoded = select(1.055 * pow(light, vec3f(1 / 2.4)) - 0.055, light * 12.92, light < vec3f(0.0031308));
    return vec4f(encoded + (dither_noise(pixel) - 0.5) * (0.98 / 255), 1);
}

fn is_dark() -> bool {
    return style.dead.g < 0.2;
}

// Mixes the square roots of the linear colours, which is close to perceptually uniform.
fn blend(under: vec3f, over: vec3f, share: f32) -> vec3f {
    let root = mix(sqrt(under), sqrt(over), share);
    return root * root;
}

fn ramp(age: f32) -> vec3f {
    var root = sqrt(style.ramp[0].rgb);
    root = mix(root, sqrt(style.ramp[1].rgb), saturate(4 * age));
    root = mix(root, sqrt(style.ramp[2].rgb), saturate(4 * age - 1));
    root = mix(root, sqrt(style.ramp[3].rgb), saturate(4 * age - 2));
    root = mix(root, sqrt(style.ramp[4].rgb), saturate(4 * age - 3));
    return root * root;
}

fn backdrop(pixel: vec2f) -> vec3f {
    let offset = (pixel - style.centre) / style.radius;
    return mix(style.backdrop_edge.rgb, style.backdrop_centre.rgb, exp2(-1.2 * dot(offset, offset)));
}

@fragment
fn draw_backdrop(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return for_screen(backdrop(pixel.xy), pixel.xy) * f32(1 - style.is_transparent);
}
