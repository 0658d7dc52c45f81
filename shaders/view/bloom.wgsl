// The glow round whatever shines. It has the same number of rows for any picture, so it is the same at any size.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var smooth_sampler: sampler;
// xy is a texel of the target, as a share of the picture. zw is the step between the taps of a blur, in texels.
@group(0) @binding(2) var<uniform> blur: vec4f;
@group(0) @binding(3) var narrow: texture_2d<f32>;

fn tap(texture: texture_2d<f32>, texel: vec2f) -> vec4f {
    return textureSampleLevel(texture, smooth_sampler, texel * blur.xy, 0);
}

@fragment
fn gather_shine(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    var light = vec3f();
    for (var index = 0u; index < 9; index++) {
        let found = tap(source, texel.xy + (vec2f(vec2u(index % 3, index / 3)) - 1) / 3);
        light += found.rgb * saturate(found.a - 1) / 9;
    }
    return vec4f(light, 1);
}

// A Gaussian blur along one axis, whose deviation is 1.4 steps.
fn blurred(texel: vec2f) -> vec4f {
    var light = 0.288 * tap(source, texel);
    for (var step = 1u; step < 4; step++) {
        let way = f32(step) * blur.zw;
        light += 0.288 * exp(-f32(step * step) / 3.92) * (tap(source, texel - way) + tap(source, texel + way));
    }
    return light;
}

@fragment
fn blur_along(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    return blurred(texel.xy);
}

@fragment
fn blur_and_join(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    return 0.26 * blurred(texel.xy) + 0.14 * tap(narrow, texel.xy);
}
