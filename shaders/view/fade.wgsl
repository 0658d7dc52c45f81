// Blends one picture over another of the same size. The blend constant is its opacity.

@group(0) @binding(0) var picture: texture_2d<f32>;

@fragment
fn lay_over(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return textureLoad(picture, vec2i(pixel.xy), 0);
}
