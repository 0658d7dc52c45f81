// Finds the first cell along a ray, in the tree of 4×4×4 masks that bricks.wgsl builds.
//
// The ray has a current cell and level. If that level's bit for the cell is set, the ray descends a level.
// Otherwise it skips the largest empty cube that the mask shows, and ascends to the level that contains both
// the old and the new cell. So empty space is crossed 64 cells at a time, with no stack.

const TOP_LEVEL = 2u;
const MOST_STEPS = 2048;
// A round cell is the part of its cube that is in a ball of this radius, so it just touches its neighbours.
const BALL = 0.56;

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

// The distances at which a ray enters and leaves a cell's ball. If it misses, the first is the greater.
fn through_ball(origin: vec3f, direction: vec3f, cell: vec3i) -> vec2f {
    let to_centre = vec3f(cell) + 0.5 - origin;
    let nearest = dot(to_centre, direction);
    let miss = to_centre - nearest * direction;
    let room = BALL * BALL - dot(miss, miss);
    return nearest + vec2f(-1, 1) * sign(room) * sqrt(abs(room));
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
    var found = 0u;
    var steps = select(0, MOST_STEPS, distance < min(min(exits.x, exits.y), exits.z));
    for (; steps > 0 && is_inside(cell); steps--) {
        let place = vec3u(cell) >> vec3u(2 * level);
        let mask = textureLoad(bricks, place >> vec3u(2), i32(2 * level)).xy;
        if (bits_from(mask, place & vec3u(3)) & 1) == 1 {
            if level > 0 {
                level--;
                continue;
            }
            found = 1;
            if IS_ROUND == 1 {
                let span = through_ball(origin, direction, cell);
                found = u32(max(span.x, distance) < min(span.y, leaving_cell(origin, direction, cell)) && span.x > 0);
            }
            if found == 1 {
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
    var hit = Hit(cell, found, select(vec3f(), -sign(direction), axis), distance);
    if IS_ROUND == 1 {
        hit.distance = max(distance, through_ball(origin, direction, cell).x);
        hit.normal = normalize(origin + direction * hit.distance - vec3f(cell) - 0.5);
    }
    return hit;
}
