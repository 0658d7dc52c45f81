// Sleep tiles, and the list of those that are awake. `src/world/sleep.rs` explains which tiles may sleep.
//
// A tile is one texel wide. Every band is cut into the same number of rows of tiles, as evenly as possible, so no tile
// is taller than 64 cells or shorter than a pass is deep. Tiles are numbered by band, then row, then column. An awake
// list is one buffer of words:
//
//     │ how many are awake in each band │ a flag for each tile │ each band's list of tiles │

// The cells that one invocation steps: a texel wide, from `top` up to `bottom`.
struct Strip {
    column: i32,
    top: i32,
    bottom: i32,
}

fn band_tiles() -> i32 {
    return band.tile_rows * band.columns;
}

// The number of a tile, from its column and its row in this band.
fn tile_number(tile: vec2i) -> i32 {
    return band.index * band_tiles() + tile.y * band.columns + tile.x;
}

fn tile_of(number: i32) -> vec2i {
    return vec2i(number % band.columns, number / band.columns - band.index * band.tile_rows);
}

fn tile_row_at(y: i32) -> i32 {
    return ((y - band.first.y + 1) * band.tile_rows - 1) / band.extent.y;
}

fn cells_of(tile: vec2i) -> Strip {
    let rows = band.first.y + vec2i(tile.y, tile.y + 1) * band.extent.y / band.tile_rows;
    return Strip(tile.x, rows.x, rows.y);
}

fn flag_word(number: i32) -> i32 {
    return band.count + number / 32;
}

fn list_start(band_index: i32) -> i32 {
    return flag_word(band.count * band_tiles() + 31) + band_index * band_tiles();
}

// A pass may be recorded a few rows at a time. Those rows get a proportional share of the band's list, wherever its
// tiles are. Returns the start and the end of that share, in words.
fn share_of_list(awake: u32, top: i32, bottom: i32) -> vec2i {
    let per_row = i32(awake) * 256 / band.extent.y + 1;
    let share = (vec2i(top, bottom) - band.first.y) * per_row / 256;
    return list_start(band.index) + min(share, vec2i(i32(awake)));
}
