// Cells as cubes, or as beads. See `march.wgsl`.

// A round cell is the part of its cube that is in a ball of this radius, so it just touches its neighbours.
const BALL = 0.56;
// How far from a surface the rays that leave it start.
const LIFT = 0.004;

// The distances at which a ray enters and leaves a cell's ball. If it misses, the first is the greater.
fn through_ball(origin: vec3f, direction: vec3f, cell: vec3i) -> vec2f {
    let to_centre = vec3f(cell) + 0.5 - origin;
    let nearest = dot(to_centre, direction);
    let miss = to_centre - nearest * direction;
    let room = BALL * BALL - dot(miss, miss);
    return nearest + vec2f(-1, 1) * sign(room) * sqrt(abs(room));
}

// Returns the distance at which a ray that enters a cell at `entry` meets what is in it, or -1.
fn meet(origin: vec3f, direction: vec3f, cell: vec3i, entry: f32) -> f32 {
    let span = through_ball(origin, direction, cell);
    let is_met = max(span.x, entry) < min(span.y, leaving_cell(origin, direction, cell)) && span.x > 0;
    return select(entry, select(-1, max(span.x, entry), is_met), IS_ROUND == 1);
}

// Moves a hit from the `face` by which the ray entered the cell to the surface at `distance`.
fn on_shape(face: Hit, origin: vec3f, direction: vec3f, distance: f32) -> Hit {
    let outward = normalize(origin + direction * distance - vec3f(face.cell) - 0.5);
    return Hit(face.cell, face.found, select(face.normal, outward, IS_ROUND == 1), distance);
}

fn surface_at(hit: Hit, point: vec3f, cell_points: f32) -> Surface {
    if IS_ROUND == 1 {
        let toward = vec3i(sign(hit.normal));
        let beside = vec3f(
            is_solid(hit.cell + toward * vec3i(1, 0, 0)),
            is_solid(hit.cell + toward * vec3i(0, 1, 0)),
            is_solid(hit.cell + toward * vec3i(0, 0, 1)),
        );
        return Surface(hit.normal, 1, 1 - 0.7 * dot(beside, hit.normal * hit.normal), outline_of(hit.normal));
    }
    return face_at(hit, point, cell_points);
}

fn colour_at(hit: Hit, point: vec3f) -> vec4f {
    return colour_of(hit.cell);
}
