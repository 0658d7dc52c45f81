// The texels that a dispatch is for: x counts columns.
struct Span {
    first: vec3i,
    end: vec3i,
}

@group(0) @binding(3) var<uniform> span: Span;
