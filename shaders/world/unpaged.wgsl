// Locates the texels of a world that stores all its cells, in bands.

fn locate(column: i32, row: vec2i, plane: i32) -> vec2i {
    return address(column, stored(row), plane);
}

fn is_stored(column: i32, row: vec2i) -> bool {
    return true;
}
