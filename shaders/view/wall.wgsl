// Draws small worlds side by side, each in a square tile: 2D ones cell by cell, and 3D ones as rotating cubes.

struct WallUniforms {
    // In pixels: the target's size, the first tile's corner, the distance between tiles, and a tile's side.
    screen: vec2f,
    corner: vec2f,
    pitch: vec2f,
    side: f32,
    across: u32,
    // The size of each world, in cells.
    size: vec3i,
    planes: i32,
    row_words: i32,
    // The rotation of 3D worlds, in radians.
    turn: f32,
    @size(8) is_odd: u32,
}

struct WallTile {
    // The tile's position on the wall, in reading order.
    number: u32,
    last_step: u32,
    // Whether the rule's background flashes, in which case only even generations are shown.
    strobes: u32,
}

@group(0) @binding(1) var<uniform> wall: WallUniforms;
@group(0) @binding(2) var<storage> tiles: array<WallTile>;
// Blocks of cells, one for each tile, and the same a generation earlier.
@group(0) @binding(3) var<storage> cells: array<u32>;
@group(0) @binding(4) var<storage> earlier: array<u32>;

const CORNER_RADIUS = 0.06;
// The approximate number of cells across a 2D tile. It is adjusted to make each cell a whole number of pixels.
const CELLS_ACROSS = 60.0;
const SUN = vec3f(-0.36, -0.8, -0.48);

struct TileVertex {
    @builtin(position) position: vec4f,
    @location(0) within: vec2f,
    @location(1) @interpolate(flat) world: i32,
    @location(2) @interpolate(flat) last_step: u32,
    @location(3) @interpolate(flat) strobes: u32,
}

@vertex
fn place_tile(@builtin(vertex_index) vertex: u32) -> TileVertex {
    let tile = tiles[vertex / 6];
    let within = wall.side * vec2f((vec2u(0x32, 0x2c) >> vec2u(vertex % 6)) & vec2u(1));
    let pixel = wall.corner + wall.pitch * vec2f(vec2u(tile.number % wall.across, tile.number / wall.across)) + within;
    let position = vec4f((2 * pixel / wall.screen - 1) * vec2f(1, -1), 0, 1);
    return TileVertex(position, within, i32(vertex / 6), tile.last_step, tile.strobes);
}

fn index_of(world: i32, cell: vec3i, plane: i32) -> i32 {
    return (((world * wall.size.z + cell.z) * wall.planes + plane) * wall.size.y + cell.y) * wall.row_words + cell.x / 32;
}

// Returns a cell's state: bit 0 is set if it is alive, and the other bits are its decay step.
fn state_at(world: i32, cell: vec3i) -> u32 {
    var state = 0u;
    for (var plane = 0; plane < PLANES; plane++) { // unroll
        state |= ((cells[index_of(world, cell, plane)] >> u32(cell.x % 32)) & 1) << plane;
    }
    return state;
}

fn decay_colour(state: u32, last_step: u32) -> vec3f {
    let decay = f32(state >> 1) / f32(max(last_step, 1));
    return mix(ramp(decay), style.dead.rgb, style.last_fade * decay);
}

// Rounds the tile's corners, and returns the encoded colour with premultiplied alpha.
fn framed(colour: vec3f, corner: TileVertex) -> vec4f {
    let radius = CORNER_RADIUS * wall.side;
    let outside = length(max(abs(corner.within - wall.side / 2) - wall.side / 2 + radius, vec2f())) - radius;
    return for_screen(colour, corner.position.xy) * saturate(0.5 - outside);
}

@fragment
fn draw_flat(corner: TileVertex) -> @location(0) vec4f {
    let pixels = max(round(wall.side / CELLS_ACROSS), 1);
    let cell = vec3i(vec2i(corner.within / pixels) % wall.size.xy, 0);
    let was_alive = (earlier[index_of(corner.world, cell, 0)] >> u32(cell.x % 32)) & 1;
    let state = select(state_at(corner.world, cell), was_alive, (corner.strobes & wall.is_odd) == 1);
    let alive = select(style.newborn.rgb, style.survivor.rgb, (was_alive | corner.strobes) == 1);
    let colour = select(alive, decay_colour(state, corner.last_step), corner.last_step > 0);
    return framed(select(colour, style.dead.rgb, state == 0), corner);
}

// Steps along a ray from cell to cell (Amanatides and Woo), seen from far away and a little above.
@fragment
fn draw_solid(corner: TileVertex) -> @location(0) vec4f {
    let size = vec3f(wall.size);
    let right = vec3f(cos(wall.turn), 0, sin(wall.turn));
    let ahead = normalize(vec3f(-right.z, 0.55, right.x)) + 1e-5;
    let down = cross(ahead, right);
    let aside = (corner.within / wall.side - 0.5) * 1.4 * size.x;
    let eye = size / 2 + aside.x * right + aside.y * down - 2 * size.x * ahead;

    let near = min(-eye / ahead, (size - eye) / ahead);
    let far = max(-eye / ahead, (size - eye) / ahead);
    let entry = max(near.x, max(near.y, near.z));
    var face = near == vec3f(entry);
    var cell = clamp(vec3i(floor(eye + entry * ahead)), vec3i(), wall.size - 1);
    var next = (vec3f(cell) + step(vec3f(), ahead) - eye) / ahead;
    var state = 0u;
    var is_inside = entry < min(far.x, min(far.y, far.z));
    while is_inside {
        state = state_at(corner.world, cell);
        if state != 0 {
            break;
        }
        face = next <= min(next.yzx, next.zxy);
        cell += select(vec3i(), vec3i(sign(ahead)), face);
        next += select(vec3f(), abs(1 / ahead), face);
        is_inside = all(vec3u(cell) < vec3u(wall.size));
    }

    let normal = select(vec3f(), -sign(ahead), face);
    let outwards = saturate(length(vec3f(cell) + 0.5 - size / 2) / (0.62 * size.x));
    let sun = vec3f(dot(SUN.xz, vec2f(right.x, -right.z)), SUN.y, dot(SUN.xz, right.zx));
    // A face is darker for each cube that stands on the way from it to the sun.
    var shade = 1.0;
    for (var step = 1.0; step < 5; step += 1) {
        let at = clamp(vec3i(floor(vec3f(cell) + 0.5 + normal + sun * step * 1.4)), vec3i(), wall.size - 1);
        shade *= select(1, 0.62, state_at(corner.world, at) != 0);
    }
    let light = (0.16 + 0.84 * saturate(dot(normal, sun))) * (0.7 + 0.6 * outwards) * shade;
    let colour = ramp(select(1 - outwards, f32(state >> 1) / f32(max(corner.last_step, 1)), corner.last_step > 0));
    return framed(select(colour * light, style.dead.rgb, state == 0), corner);
}

// Hides whatever has been drawn behind the tiles.
@fragment
fn draw_ground(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return for_screen(blend(style.backdrop_centre.rgb, style.backdrop_edge.rgb, select(0.6, 0.0, is_dark())), pixel.xy);
}
