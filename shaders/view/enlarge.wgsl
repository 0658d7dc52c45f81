// Draws the voxel renderer's accumulated picture, which may have fewer pixels than the screen.

@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var smooth_sampler: sampler;
// x is screen pixels per picture texel, and y is picture texels per halo texel.
@group(0) @binding(3) var<uniform> enlargement: vec4f;
@group(0) @binding(4) var halos: texture_2d<f32>;

// A halo's radius, as a fraction of the picture's height.
const HALO_REACH = 0.022;

fn gathered(pixel: vec2f) -> vec4f {
    return textureSampleLevel(picture, smooth_sampler, pixel / (vec2f(textureDimensions(picture)) * enlargement.x), 0);
}

fn shown(colour: vec4f, pixel: vec2f) -> vec4f {
    return for_screen_with_alpha(vec4f(colour.rgb, select(1, colour.a, style.is_transparent == 1)), pixel);
}

@fragment
fn enlarge(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return shown(gathered(pixel.xy), pixel.xy);
}

// Computes the glow around newborn cubes.
@fragment
fn spread_halos(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    let reach = HALO_REACH * f32(textureDimensions(picture).y);
    var light = vec3f();
    for (var tap = 0.5; tap < 48; tap += 1) {
        let found = gathered(texel.xy * enlargement.y + reach * tap / 48 * vec2f(cos(2.39996 * tap), sin(2.39996 * tap)));
        light += found.rgb * saturate(found.a - 1) / 48;
    }
    return vec4f(light * select(0, 0.5, is_dark()), 1);
}

// Draws the full-size picture with its halos. The floor's only detail is the noise in its shadows, so a pixel
// with only floor around it is blurred.
@fragment
fn finish(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = pixel.xy;
    let way = vec2f(0.67, -0.67);
    let blurred = (gathered(at + way.xx) + gathered(at + way.xy) + gathered(at + way.yx) + gathered(at + way.yy)) / 4;
    let cubes = select(blurred.a, blurred.r + blurred.g + blurred.b, style.is_transparent == 1);
    let own = select(textureLoad(picture, vec2i(at), 0), blurred, cubes == 0);
    let halo = textureSampleLevel(halos, smooth_sampler, at / (vec2f(textureDimensions(halos)) * enlargement.y), 0).rgb;
    // A halo is strongest over dark pixels, so that it does not wash out an object that is all newborn.
    return shown(own + vec4f(halo * (1 - 0.6 * saturate(own.a)) * (1 - saturate(own.rgb)), 0), at);
}
