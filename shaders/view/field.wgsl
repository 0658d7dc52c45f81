// Cells as one smooth surface, or as cubes with ramps under them. See `march.wgsl`.
//
// Either shape is where a *field* is positive, which depends only on a cell's neighbours. The smooth field is the cubes,
// blurred by a quadratic B-spline. `export/model/` builds the same shapes.

// At this level a lone cell is a bead, and cells that touch at a corner are just joined.
const LEVEL = 0.22;
const LIFT = select(0.004, 0.25, IS_SMOOTH == 1);
const RAMP_COLOUR = vec4f(0.42, 0.42, 0.44, 0);

fn brick_at(at: vec3i) -> vec2u {
    let inside = clamp(at, vec3i(), (lens.size - 1) / 4);
    return textureLoad(bricks, inside, 0).xy * u32(all(at == inside));
}

fn slice_of_window(brick: vec3i, by: vec3u) -> vec2u {
    let near = slid_x(brick_at(brick), brick_at(brick + vec3i(1, 0, 0)), by.x);
    return slid_y(near, slid_x(brick_at(brick + vec3i(0, 1, 0)), brick_at(brick + vec3i(1, 1, 0)), by.x), by.y);
}

// Returns four layers of 4×4 cells, from one before `cell` on each axis.
fn layers_around(cell: vec3i) -> vec4u {
    let brick = (cell - 1) >> vec3u(2);
    let by = vec3u((cell - 1) & vec3i(3));
    let window = slid_z(slice_of_window(brick, by), slice_of_window(brick + vec3i(0, 0, 1), by), by.z);
    return (window.xxyy >> vec4u(0, 16, 0, 16)) & vec4u(0xffff);
}

fn row_of(layer: u32, row: u32) -> vec3f {
    return vec3f((vec3u(layer >> (4 * row)) >> vec3u(0, 1, 2)) & vec3u(1));
}

fn weighted_layer(layer: u32, x: vec3f, y: vec3f) -> f32 {
    return dot(row_of(layer, 0) * y.x + row_of(layer, 1) * y.y + row_of(layer, 2) * y.z, x);
}

fn spline(within: f32) -> vec3f {
    return vec3f(0.5 * (1 - within) * (1 - within), 0.75 - (within - 0.5) * (within - 0.5), 0.5 * within * within);
}

// `within` goes from 0 to 1 across the cell.
fn field(layers: vec4u, within: vec3f) -> f32 {
    if IS_SMOOTH == 1 {
        let solid = layers.xyz | (layers.yzw * HAS_SUPPORTS);
        let x = spline(within.x);
        let y = spline(within.y);
        return dot(vec3f(weighted_layer(solid.x, x, y), weighted_layer(solid.y, x, y), weighted_layer(solid.z, x, y)), spline(within.z)) - LEVEL;
    }
    // A ramp rises from the base of the nearest cube beside it. With none beside it, it is a pillar.
    let x = vec3f(within.x, 0, 1 - within.x);
    let away = min(
        min(max(x, vec3f(within.y)) + 9 * (1 - row_of(layers.y, 0)), x + 9 * (1 - row_of(layers.y, 1))),
        max(x, vec3f(1 - within.y)) + 9 * (1 - row_of(layers.y, 2)),
    );
    let nearest = min(min(away.x, away.y), away.z);
    return select(within.z - nearest, 1, nearest > 8) + 0.01;
}

fn meet(origin: vec3f, direction: vec3f, cell: vec3i, entry: f32) -> f32 {
    let layers = layers_around(cell);
    let start = origin - vec3f(cell) + direction * entry;
    let stride = (leaving_cell(origin, direction, cell) - entry) / 3;
    var before = 0.0;
    for (var step = 0.0; step < 4; step += 1) {
        let value = field(layers, start + direction * stride * step);
        if value > 0 {
            return entry + stride * max(step - value / (value - before), 0);
        }
        before = value;
    }
    return -1;
}

fn on_shape(face: Hit, origin: vec3f, direction: vec3f, distance: f32) -> Hit {
    let layers = layers_around(face.cell);
    let within = origin - vec3f(face.cell) + direction * distance;
    let step = vec2f(0.01, 0);
    let beyond = vec3f(field(layers, within + step.xyy), field(layers, within + step.yxy), field(layers, within + step.yyx));
    // The shape is cut flat where it leaves the volume, and where a ramp leaves its cell.
    let is_cut = distance == face.distance && field(layers, within) > 0.01;
    return Hit(face.cell, face.found, select(normalize(field(layers, within) - beyond + 1e-12), face.normal, is_cut), distance);
}

fn fullness_at(point: vec3f) -> f32 {
    return textureSampleLevel(fullness, smooth_sampler, point / vec3f(textureDimensions(fullness) * 4), 0).r;
}

fn smooth_surface_at(hit: Hit, point: vec3f) -> Surface {
    // On a thick body, the slope of the fullness evens out the terraces that its cubes leave.
    let step = vec2f(2.5, 0);
    let behind = vec3f(fullness_at(point - step.xyy), fullness_at(point - step.yxy), fullness_at(point - step.yyx));
    let slope = behind - vec3f(fullness_at(point + step.xyy), fullness_at(point + step.yxy), fullness_at(point + step.yyx));
    let is_thick = smoothstep(0.3, 0.55, length(slope)) * smoothstep(0.2, 0.6, dot(normalize(slope + 1e-6), hit.normal));
    let normal = normalize(hit.normal + 7 * is_thick * slope);
    let layers = layers_around(vec3i(floor(point + 0.5 * hit.normal)));
    let crowd = dot(vec3f(countOneBits(layers.xyz & vec3u(0x777))), vec3f(1.0 / 27));
    return Surface(normal, 1, 1 - 0.75 * smoothstep(0.2, 0.7, crowd) * (1 - is_thick), outline_of(normal));
}

fn surface_at(hit: Hit, point: vec3f, cell_points: f32) -> Surface {
    if IS_SMOOTH == 1 {
        return smooth_surface_at(hit, point);
    }
    let face = face_at(hit, point, cell_points);
    let is_cube = is_solid(hit.cell) == 1;
    return Surface(select(hit.normal, face.normal, is_cube), select(1, face.tone, is_cube), select(0.8, face.open, is_cube), face.edge * f32(is_cube));
}

// A smooth surface blends the colours of the cubes round a point just under it.
fn blended_colour_at(hit: Hit, point: vec3f) -> vec4f {
    let under = point - hit.normal * (LIFT + 0.45) - 0.5;
    var total = 1e-4 * select(colour_of(hit.cell), RAMP_COLOUR, HAS_SUPPORTS == 1);
    var weights = 1e-4;
    for (var corner = 0u; corner < 8; corner++) {
        let far = (vec3u(corner) >> vec3u(0, 1, 2)) & vec3u(1);
        let cell = vec3i(floor(under)) + vec3i(far);
        let shares = abs(1 - vec3f(far) - fract(under));
        let weight = shares.x * shares.y * shares.z * is_solid(cell);
        total += weight * colour_of(clamp(cell, vec3i(), lens.size - 1));
        weights += weight;
    }
    return total / weights;
}

fn colour_at(hit: Hit, point: vec3f) -> vec4f {
    if IS_SMOOTH == 1 {
        return blended_colour_at(hit, point);
    }
    return select(RAMP_COLOUR, colour_of(hit.cell), is_solid(hit.cell) == 1);
}
