// Steps a dense world's strips with no word of halo. The lanes of a subgroup step neighbouring strips, and each gets the
// cells beside its texel from the next lane, by a shuffle.
//
// The strips are laid end to end, row after row, with a halo column before and after each row. Subgroups overlap, since
// the first and the last lane have only one true neighbour. Halo columns and those two lanes store nothing.
//
//     column        ╎ W  0  1  2  3  4  5  6  7  8  E ╎ W  0  1  …
//     subgroup 0      ·  ■  ■  ■  ■  ■  ■  ·
//     subgroup 1                        ·  ■  ■  ■  ·   ·  ■  ·
//
// A torus must be a whole number of texels wide.

fn from_west(word: u32) -> u32 {
    return subgroupShuffleUp(word, 1u);
}

fn from_east(word: u32) -> u32 {
    return subgroupShuffleDown(word, 1u);
}

@compute @workgroup_size(WORKGROUP)
fn step_subgroups(
    @builtin(global_invocation_id) invocation: vec3u,
    @builtin(subgroup_invocation_id) lane: u32,
    @builtin(subgroup_size) lanes: u32,
) {
    let across = band.columns + 2;
    let first = i32(invocation.x / lanes * (lanes - 2));
    // Whatever depends on the lane must not branch round a shuffle, so every lane of a subgroup makes the same rows.
    if first >= across * strips.count {
        return;
    }
    let place = first + i32(lane);
    let column = place % across - 1;
    let top = strips.first.x + place / across * strips.height;
    let is_halo = u32(column) >= u32(band.columns);
    let rows = select(clamp(strips.end.x - top, 0, strips.height), 0, is_halo || lane == 0 || lane == lanes - 1);
    // The column after the last has no cells inside the walls.
    let source_column = select(wrap(column, band.columns), band.columns, WALL == 1 && is_halo);
    step_from(Strip(source_column, top, top + rows), top - DEPTH, strips.height);
}
