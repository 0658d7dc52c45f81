// What each `VoxelStyle` is made of. The style is a constant, so none pays for another's effects.

struct Studio {
    sun: vec3f,
    sky: vec3f,
    // The key light's radius, in radians.
    spread: f32,
    // The light that a newborn cube emits, as a multiple of its colour.
    glow: f32,
    // The strength of highlights, and how far colours fade to chalk.
    gloss: f32,
    chalk: f32,
    // The shares of a surface, and of the floor, that are mirrors.
    metal: f32,
    mirror: f32,
    // The light that edges emit. If there is any, faces are dark.
    neon: f32,
    // The backdrop's hue, how far it takes that hue, and how much brighter a dark one gets.
    hue: vec3f,
    tint: f32,
    gain: f32,
}

const STUDIOS = array(
    Studio(vec3f(1.7, 1.56, 1.36), vec3f(0.76, 0.84, 1.05), 0.1, 0.16, 0.08, 0, 0, 0, 0, vec3f(1, 1, 1), 0, 1),
    Studio(vec3f(1.6, 1.42, 1.2), vec3f(1.05, 1.05, 1.15), 0.3, 0, 0, 0.45, 0, 0, 0, vec3f(1.25, 0.96, 0.8), 1, 3.4),
    Studio(vec3f(0.7, 0.7, 0.9), vec3f(0.6, 0.65, 1), 0.1, 0.05, 0.1, 0, 0, 0.4, 5, vec3f(1.2, 0.75, 2.4), 1, 0.3),
    Studio(vec3f(1.7, 1.65, 1.55), vec3f(0.85, 0.9, 1), 0.08, 0.02, 1.4, 0.1, 0.88, 0.35, 0, vec3f(0.88, 1, 1.25), 1, 1.4),
);
const STUDIO = STUDIOS[STYLE];

fn luminance(colour: vec3f) -> f32 {
    return dot(colour, vec3f(0.2126, 0.7152, 0.0722));
}

fn in_studio(colour: vec3f) -> vec3f {
    return mix(colour, STUDIO.hue * luminance(colour), STUDIO.tint * select(0.07, 1, is_dark())) * select(1, STUDIO.gain, is_dark());
}

// Raises a colour's saturation, and keeps its brightest channel.
fn deepened(colour: vec3f) -> vec3f {
    let share = colour / max(max(colour.r, colour.g), max(colour.b, 1e-4));
    return colour * mix(share, vec3f(1), 0.45);
}

// The share of the light that a cube reflects. A pale colour is deepened and dimmed, so that its lit and its shaded faces
// both stay within the screen's range.
fn albedo(colour: vec4f) -> vec3f {
    let pallor = luminance(colour.rgb);
    let own = blend(mix(colour.rgb, deepened(colour.rgb), pallor * f32(is_dark())), vec3f(0.9, 0.8, 0.68), STUDIO.chalk);
    if STUDIO.neon > 0 {
        return select(mix(own, vec3f(1.25, 1.22, 0.95), 0.92), own * 0.04, is_dark());
    }
    return own / (1 + select(0.15, 0.45, is_dark()) * pallor);
}

// `edge` is 1 on the edges of a solid, and 0 in the middle of its faces.
fn emitted(colour: vec4f, edge: f32) -> vec3f {
    let strength = colour.a * STUDIO.glow + STUDIO.neon * edge;
    return strength * select(0.4, 1, is_dark()) * deepened(deepened(colour.rgb)) / (0.6 + luminance(colour.rgb));
}

// The `edge` of a cube on average, for the light that it sheds on others.
const MEAN_EDGE = 0.15;
