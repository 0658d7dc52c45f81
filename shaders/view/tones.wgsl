// Maps light of any strength to the screen's range. Bright colours keep their hue, and the rest are not changed.

// The brightest channel is compressed from here on.
const KNEE = 0.7;

fn tone_mapped(light: vec3f) -> vec3f {
    let peak = max(max(light.r, light.g), max(light.b, KNEE));
    let mapped = 1 - (1 - KNEE) * (1 - KNEE) / (peak + 1 - 2 * KNEE);
    // What is far too bright turns white.
    return mix(light * mapped / peak, vec3f(mapped), smoothstep(1.6, 9, peak));
}

// The light that `tone_mapped` turns into a colour, for a backdrop that must come out as it is.
fn light_for(colour: vec3f) -> vec3f {
    let mapped = clamp(max(max(colour.r, colour.g), colour.b), KNEE, 0.925);
    return colour * ((1 - KNEE) * (1 - KNEE) / (1 - mapped) - 1 + 2 * KNEE) / mapped;
}
