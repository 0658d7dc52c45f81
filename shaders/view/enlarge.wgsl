// Draws the voxel renderer's accumulated picture, which may have fewer pixels than the screen.

@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var smooth_sampler: sampler;
// x is screen pixels per picture texel.
@group(0) @binding(3) var<uniform> enlargement: vec4f;
@group(0) @binding(4) var bloom: texture_2d<f32>;

fn gathered(pixel: vec2f) -> vec4f {
    return textureSampleLevel(picture, smooth_sampler, pixel / (vec2f(textureDimensions(picture)) * enlargement.x), 0);
}

// Adds the bloom and maps the tones. Bloom is faint over the cubes, so that it does not wash out their shading.
fn shown(light: vec4f, pixel: vec2f) -> vec4f {
    let place = pixel / (vec2f(textureDimensions(picture)) * enlargement.x);
    let glow = textureSampleLevel(bloom, smooth_sampler, place, 0).rgb * (1 - 0.8 * saturate(light.a)) * f32(is_dark());
    let alpha = select(1, light.a, style.is_transparent == 1);
    return for_screen(tone_mapped(light.rgb / max(alpha, 1e-4) + glow), pixel) * alpha;
}

@fragment
fn enlarge(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return shown(gathered(pixel.xy), pixel.xy);
}

// Draws the full-size picture. The floor's only detail is the noise in its shadows, so a pixel
// with only floor around it is blurred.
@fragment
fn finish(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = pixel.xy;
    let way = vec2f(0.67, -0.67);
    let blurred = (gathered(at + way.xx) + gathered(at + way.xy) + gathered(at + way.yx) + gathered(at + way.yy)) / 4;
    let cubes = select(blurred.a, blurred.r + blurred.g + blurred.b, style.is_transparent == 1);
    return shown(select(textureLoad(picture, vec2i(at), 0), blurred, cubes == 0), at);
}
