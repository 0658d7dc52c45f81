// Finds the first cell along a ray, in the tree of 4×4×4 masks that bricks.wgsl builds.
//
// The ray has a current cell and level. If that level's bit for the cell is set, the ray descends a level.
// Otherwise it skips the largest empty cube that the mask shows, and ascends to the level that contains both
// the old and the new cell. So empty space is crossed 64 cells at a time, with no stack.
//
// `cubes.wgsl` or `field.wgsl` says what is in a cell, with `meet`, `on_shape`, `surface_at`, `colour_at` and `LIFT`.

const TOP_LEVEL = 2u;
const MOST_STEPS = 2048;

// The cells that a ray may meet something in. They are the cubes, unless the shape reaches beyond those.
@group(0) @binding(10) var hull: texture_3d<u32>;

struct Hit {
    cell: vec3i,
    found: u32,
    normal: vec3f,
    distance: f32,
}

// `offset` is in pixels from the centre of the stage.
fn ray_through(offset: vec2f) -> vec3f {
    return normalize(lens.forward * lens.focal_length + lens.right * offset.x + lens.down * offset.y);
}

// Returns a mask of exactly one axis on which `values` equals `value`.
fn axis_of(values: vec3f, value: f32) -> vec3<bool> {
    let is = values == vec3f(value);
    return vec3(is.x, is.y && !is.x, !is.y && !is.x);
}

// The distance at which a ray leaves a cell.
fn leaving_cell(origin: vec3f, direction: vec3f, cell: vec3i) -> f32 {
    let leaving = abs(vec3f(cell + vec3i(direction > vec3f())) - origin) / max(abs(direction), vec3f(1e-9));
    return min(min(leaving.x, leaving.y), leaving.z);
}

// `first_level` should be 0 for a ray that starts beside a cube, which is faster.
fn march(origin: vec3f, towards: vec3f, first_level: u32) -> Hit {
    let direction = select(towards, vec3f(1e-9), abs(towards) < vec3f(1e-9));
    let rising = direction > vec3f();
    let pace = 1 / direction;
    let entries = (select(vec3f(lens.size), vec3f(), rising) - origin) * pace;
    let exits = (select(vec3f(), vec3f(lens.size), rising) - origin) * pace;
    var distance = max(max(entries.x, entries.y), entries.z);
    var axis = axis_of(entries, distance);
    distance = max(distance, 0);

    var cell = clamp(vec3i(floor(origin + direction * distance)), vec3i(), lens.size - 1);
    var level = first_level;
    var met = -1.0;
    var steps = select(0, MOST_STEPS, distance < min(min(exits.x, exits.y), exits.z));
    for (; steps > 0 && is_inside(cell); steps--) {
        let place = vec3u(cell) >> vec3u(2 * level);
        let mask = textureLoad(hull, place >> vec3u(2), i32(2 * level)).xy;
        if (bits_from(mask, place & vec3u(3)) & 1) == 1 {
            if level > 0 {
                level--;
                continue;
            }
            met = meet(origin, direction, cell, distance);
            if met >= 0 {
                break;
            }
        }
        let is_octant_empty = (bits_from(mask, place & vec3u(2)) & 0x00330033) == 0;
        let last = (1 << (2 * level + u32(is_octant_empty) + u32((mask.x | mask.y) == 0))) - 1;
        let far = select(cell & vec3i(~last), cell | vec3i(last), rising);
        let leaving = (vec3f(far + vec3i(rising)) - origin) * pace;
        distance = min(min(leaving.x, leaving.y), leaving.z);
        axis = axis_of(leaving, distance);
        // Clamped, so that rounding can neither step back nor skip a cell.
        let reached = clamp(vec3i(floor(origin + direction * distance)), min(cell, far), max(cell, far));
        let next = select(reached, far + select(vec3i(-1), vec3i(1), rising), axis);
        let changed = vec3u(next ^ cell);
        level = min(firstLeadingBit(changed.x | changed.y | changed.z) / 2, TOP_LEVEL);
        cell = next;
    }
    let face = Hit(cell, u32(met >= 0), select(vec3f(), -sign(direction), axis), distance);
    return on_shape(face, origin, direction, met);
}
