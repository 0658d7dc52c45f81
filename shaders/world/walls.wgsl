// Returns all ones if the row is in the world, and zero if it is beyond a wall.
fn row_mask(row: vec2i) -> u32 {
    return select(0, ALL, WALL == 0 || all(vec2u(row) < vec2u(band.size.yz)));
}
