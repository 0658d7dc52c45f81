// Steps the strips of a 3D world that are awake. `src/world/sleep_3d.rs` explains which may sleep.

struct Stamps {
    // A pass reads its number at `strips.counter`, and writes the next pass's number beside it.
    numbers: array<atomic<u32>, 4>,
    // For each brick, the number of the last pass that changed a cell in it or next to it.
    bricks: array<atomic<u32>>,
}

@group(0) @binding(4) var<storage, read_write> stamps: Stamps;

// A brick is one texel wide, and has this many rows and slices.
const BRICK = vec2i(BRICK_ROWS, BRICK_SLICES);

fn bricks_across() -> vec2i {
    return (band.size.yz + BRICK - 1) / BRICK;
}

// The index of a brick, which may lie one step beyond any side.
fn brick_index(brick: vec3i) -> i32 {
    let count = vec3i(band.columns, bricks_across());
    let at = select(select(brick, count - 1, brick < vec3i()), vec3i(), brick == count);
    return (at.z * count.y + at.y) * count.x + at.x;
}

@compute @workgroup_size(WORKGROUP)
fn step_strips(@builtin(global_invocation_id) invocation: vec3u) {
    let number = atomicLoad(&stamps.numbers[strips.counter]);
    if all(invocation == vec3u()) {
        atomicStore(&stamps.numbers[strips.counter ^ 1], number + 1);
    }
    let strip = strip_of(i32(invocation.x));
    let first = vec2i(strip.top, strips.first.y + i32(invocation.y) * SLAB);
    let end = vec2i(strip.bottom, min(first.y + SLAB, strips.end.y));

    var is_awake = false;
    for (var z = first.y / BRICK.y; z * BRICK.y < end.y && first.x < end.x; z++) {
        for (var y = first.x / BRICK.x; y * BRICK.x < end.x; y++) {
            // Another invocation may have stamped the brick with this pass's number already.
            is_awake |= number - atomicLoad(&stamps.bricks[brick_index(vec3i(strip.column, y, z))]) <= 1;
        }
    }
    if !is_awake {
        return;
    }

    let changes = step_slab(strip, first.y);
    if all(changes == vec4u()) {
        return;
    }
    // Where the last column echoes the first, any of its cells may be a neighbour of that one.
    let sides = select(vec2i(vec2u(changes.x & 1, changes.w >> 31)), vec2i(1), STRADDLES == 1);
    let low = vec3i(strip.column - sides.x, (first + BRICK - 1) / BRICK - 1);
    let high = vec3i(strip.column + sides.y, select(end / BRICK, bricks_across(), end == band.size.yz));
    for (var z = low.z; z <= high.z; z++) {
        for (var y = low.y; y <= high.y; y++) {
            for (var x = low.x; x <= high.x; x++) {
                atomicStore(&stamps.bricks[brick_index(vec3i(x, y, z))], number);
            }
        }
    }
}
