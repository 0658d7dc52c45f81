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
    Studio(vec3f(1.5, 1.4, 1.24), vec3f(0.8, 0.88, 1.05), 0.1, 0.2, 0.08, 0, 0, 0, 0, vec3f(1, 1, 1), 0, 1),
    Studio(vec3f(1.05, 0.95, 0.8), vec3f(1.1, 1.08, 1.12), 0.3, 0, 0, 0.42, 0, 0, 0, vec3f(1.1, 0.98, 0.86), 1, 6),
    Studio(vec3f(0.7, 0.7, 0.9), vec3f(0.6, 0.65, 1), 0.1, 0.25, 0.1, 0, 0, 0.4, 1.9, vec3f(1.1, 0.8, 2), 0, 0.45),
    Studio(vec3f(1.5, 1.45, 1.35), vec3f(0.85, 0.9, 1), 0.08, 0.05, 0.9, 0.12, 0.72, 0.3, 0, vec3f(0.92, 1, 1.14), 1, 2.2),
);
const STUDIO = STUDIOS[STYLE];

fn luminance(colour: vec3f) -> f32 {
    return dot(colour, vec3f(0.2126, 0.7152, 0.0722));
}

fn in_studio(colour: vec3f) -> vec3f {
    return mix(colour, STUDIO.hue * luminance(colour), STUDIO.tint) * select(1, STUDIO.gain, is_dark());
}

// The share of the light that a cube reflects. Pale colours reflect less than they show, so that their lit and their
// shaded faces both stay within the screen's range.
fn albedo(colour: vec4f) -> vec3f {
    let own = blend(colour.rgb, vec3f(0.9, 0.8, 0.68), STUDIO.chalk);
    if STUDIO.neon > 0 {
        return select(mix(own, vec3f(0.75), 0.9), own * 0.05, is_dark());
    }
    return own / (1 + select(0.3, 0.75, is_dark()) * luminance(own));
}

// `edge` is 1 on the edges of a solid, and 0 in the middle of its faces.
fn emitted(colour: vec4f, edge: f32) -> vec3f {
    let strength = colour.a * STUDIO.glow + STUDIO.neon * edge;
    return strength * select(0.4, 1, is_dark()) * colour.rgb * sqrt(colour.rgb) / (0.5 + luminance(colour.rgb));
}

// The `edge` of a cube on average, for the light that it sheds on others.
const MEAN_EDGE = 0.15;
