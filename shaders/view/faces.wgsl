// The look of a cube's face from close up.

// The surface at one point.
struct Surface {
    normal: vec3f,
    // A factor on the colour, and the ambient occlusion from adjacent cells (1 is open).
    tone: f32,
    open: f32,
    // 1 on an edge or the outline of the solid, and 0 away from those.
    edge: f32,
}

// The ambient occlusion of a point on a face (1 is open), from the eight cells around the one in front of it.
// `within` is its offset from the face's centre along `u` and `v`.
fn corner_openness(front: vec3i, u: vec3i, v: vec3i, within: vec2f) -> f32 {
    let sides = vec4f(is_solid(front - u), is_solid(front + u), is_solid(front - v), is_solid(front + v));
    let diagonals = vec4f(
        is_solid(front - u - v),
        is_solid(front + u - v),
        is_solid(front - u + v),
        is_solid(front + u + v),
    );
    let blocked = (sides.xyxy + sides.zzww + max(diagonals, sides.xyxy * sides.zzww)) / 3;
    let along_u = mix(blocked.xz, blocked.yw, within.x + 0.5);
    return 1 - 0.75 * mix(along_u.x, along_u.y, within.y + 0.5);
}

// `cell_points` is the cube's size on screen.
fn face_at(hit: Hit, point: vec3f, cell_points: f32) -> Surface {
    let u = abs(hit.normal.yzx);
    let v = abs(hit.normal.zxy);
    let offset = point - vec3f(hit.cell) - 0.5;
    let within = clamp(vec2f(dot(offset, u), dot(offset, v)), vec2f(-0.5), vec2f(0.5));
    // Cubes that are large enough on screen get a bevel, which separates them from their neighbours.
    let bevel = smoothstep(vec2f(0.39), vec2f(0.5), abs(within)) * smoothstep(3, 12, cell_points);
    let lean = bevel * sign(within);
    let open = corner_openness(hit.cell + vec3i(hit.normal), vec3i(u), vec3i(v), within);
    let beside = vec2f(is_solid(hit.cell + vec3i(u * sign(within.x))), is_solid(hit.cell + vec3i(v * sign(within.y))));
    let width = clamp(1.1 / cell_points, 0.05, 0.13);
    let edges = smoothstep(vec2f(0.5 - 1.4 * width), vec2f(0.5 - 0.6 * width), abs(within)) * (1 - beside);
    return Surface(normalize(hit.normal + 0.7 * (u * lean.x + v * lean.y)), 1 - 0.16 * max(bevel.x, bevel.y), open, max(edges.x, edges.y));
}

// A curved surface has no edges, so its outline stands in for them.
fn outline_of(normal: vec3f) -> f32 {
    return pow(saturate(1 + dot(normal, lens.forward)) + 1e-6, 1.7);
}
