// The texels that a dispatch covers: x is in columns of texels.
struct Span {
    first: vec3i,
    end: vec3i,
}

@group(0) @binding(3) var<uniform> span: Span;
