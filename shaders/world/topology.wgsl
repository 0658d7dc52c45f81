// Maps a position beyond a world's border to the cell that it stands for. `src/pattern/topology.rs` is the CPU version.

struct TopologyUniform {
    // The board.
    first: vec3i,
    is_joined: u32,
    size: vec3i,
    // The fields of `Gluing`, with each matrix as its two columns.
    turns: array<vec4i, 4>,
    shift: vec2i,
    odd_shift: vec2i,
}

struct FoldedPlace {
    cell: vec3i,
    // False beyond a wall.
    exists: bool,
    // The step on the board that corresponds to a step east from the place.
    east: vec2i,
    // The number of places, from this one eastwards, whose cells follow each other by that step.
    run: i32,
}

// Division that rounds down. Some shading languages leave the quotient of a negative number undefined.
fn floor_divide(value: vec3i, divisor: vec3i) -> vec3i {
    let sign = value >> vec3u(31);
    return ((value ^ sign) / divisor) ^ sign;
}

fn fold(topology: TopologyUniform, place: vec3i) -> FoldedPlace {
    let size = topology.size;
    let tile = floor_divide(place - topology.first, size);
    let local = place - topology.first - tile * size;
    let odd = tile.xy & vec2i(1);
    let turns = topology.turns;
    let turn = select(select(turns[0], turns[1], odd.x == 1), select(turns[2], turns[3], odd.x == 1), odd.y == 1);

    // Coordinates are doubled, so that the tile's centre is a whole number.
    let from_centre = 2 * local.xy + 1 - size.xy;
    let turned = (turn.xy * from_centre.x + turn.zw * from_centre.y + size.xy - 1) >> vec2u(1);
    let shifted = vec3i(turned + tile.yx * topology.shift + odd.yx * topology.odd_shift, local.z);
    let cell = shifted - floor_divide(shifted, size) * size;

    let to_side = dot(select(cell.xy + 1, size.xy - cell.xy, turn.xy > vec2i()), abs(turn.xy));
    let exists = (topology.is_joined == 1) | all(tile == vec3i());
    return FoldedPlace(topology.first + cell, exists, turn.xy, min(size.x - local.x, to_side));
}
