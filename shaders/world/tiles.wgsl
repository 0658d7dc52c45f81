// Marks the squares of a dense world, which are all in one page, and moves numbers from one set of pages to another.

@group(0) @binding(7) var<storage> old_values: array<u32>;

// Raises each square that has a live cell to at least `value`. An invocation takes four rows of a column.
@compute @workgroup_size(8, 8)
fn mark(@builtin(global_invocation_id) invocation: vec3u) {
    let column = i32(invocation.x);
    let top = (marking.top & ~3) + 4 * i32(invocation.y);
    var cells = vec4u();
    for (var y = max(top, marking.top); y < min(top + 4, marking.bottom) && column < band.columns; y++) {
        cells |= load(column, vec2i(y, 0), 0);
    }
    mark_cells(cells & real_cells(column), PagePlace(vec2i(column * TEXEL, top), 0));
}

// Raises each square to the numbers of the old squares in it, leaving out numbers above `value`. An old page is given
// by z, and is left out if its place has a negative page.
@compute @workgroup_size(8, 8)
fn resample(@builtin(global_invocation_id) invocation: vec3u) {
    let old = marking.old_grid;
    let square = vec2i(invocation.xy);
    let place = places[invocation.z];
    if !has(old, square) || place.page < 0 {
        return;
    }
    let value = old_values[(i32(invocation.z) * old.size.y + square.y) * old.size.x + square.x];
    if value != 0 && value <= marking.value {
        let middle = place.cell + (square << vec2u(old.level)) + (1 << (old.level - 1));
        raise(place.page, middle >> vec2u(marking.grid.level), value);
        raise_largest(value);
    }
}
