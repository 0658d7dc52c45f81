// Steps tiles. An invocation holds the tiles that overlap its own in registers, as a window twice as large along each
// axis. Errors creep in from the window's sides, and just fail to reach its middle.

// The distance between two slices of the window, in rows.
const SLICE = 2 * HEIGHT;
// The window's first row that is in the tile.
const MIDDLE = STAGGER.z * SLICE + STAGGER.y;

alias Window = array<State, WINDOW_ROWS>;

fn load_window(links: array<u32, CORNERS>) -> Window {
    var window: Window;
    for (var corner = 0; corner < CORNERS; corner++) { // unroll
        for (var plane = 0; plane < PLANES; plane++) { // unroll
            let texel = texel_of(links[corner], plane);
            let cells = Rows(textureLoad(source, texel, 0), textureLoad(source, texel + vec2u(1, 0), 0));
            for (var row = 0; row < TILE_ROWS; row++) { // unroll
                const at = (corner / 4 * TILE.z + row / HEIGHT) * SLICE + corner / 2 % 2 * HEIGHT + row % HEIGHT;
                window[at][plane] |= ((cells[row / 8][row / 2 % 4] >> (row % 2 * 16)) & 0xffff) << (corner % 2 * 16);
            }
        }
    }
    return window;
}

fn middle_of(window: Window) -> array<Rows, PLANES> {
    var cells: array<Rows, PLANES>;
    for (var row = 0; row < TILE_ROWS; row++) { // unroll
        for (var plane = 0; plane < PLANES; plane++) { // unroll
            let bits = window[MIDDLE + row / HEIGHT * SLICE + row % HEIGHT][plane];
            cells[plane][row / 8][row / 2 % 4] |= ((bits >> 8) & 0xffff) << (row % 2 * 16);
        }
    }
    return cells;
}

// Makes one generation. The window holds what differs from the background, which is given for now and for the next.
fn advance(window: Window, background: vec2u) -> Window {
    var kept: array<Kept, WINDOW_ROWS>;
    for (var row = 0; row < WINDOW_ROWS; row++) { // unroll
        let own = window[row][0] ^ background.x;
        if IS_2D == 1 {
            kept[row] = keep(own << 1, own, own >> 1);
        }
        if IS_3D == 1 {
            let before = window[(row + WINDOW_ROWS - SLICE) % WINDOW_ROWS][0] ^ background.x;
            let after = window[(row + SLICE) % WINDOW_ROWS][0] ^ background.x;
            kept[row] = keep(before << 1, before, before >> 1, own << 1, own, own >> 1, after << 1, after, after >> 1);
        }
    }
    var next: Window;
    for (var row = 0; row < INNER_ROWS; row++) { // unroll
        var state = window[row + 1];
        state[0] ^= background.x;
        next[row + 1] = combine(kept[row], kept[row + 1], kept[row + 2], state);
        next[row + 1][0] ^= background.y;
    }
    return next;
}

const BACKGROUND = vec2u(EVEN_BACKGROUND, ODD_BACKGROUND) * 0xffffffff;

// Returns a bit for each corner of the tile in which the cells differ.
fn corners_changed(before: array<Rows, PLANES>, after: array<Rows, PLANES>) -> u32 {
    var changes: array<u32, CORNERS / 2>;
    for (var row = 0; row < TILE_ROWS; row++) { // unroll
        for (var plane = 0; plane < PLANES; plane++) { // unroll
            const pair = row % HEIGHT / STAGGER.y + row / 8 * 2 * IS_3D;
            changes[pair] |= before[plane][row / 8][row / 2 % 4] ^ after[plane][row / 8][row / 2 % 4];
        }
    }
    var corners = 0u;
    for (var corner = 0; corner < CORNERS; corner++) { // unroll
        corners |= u32((changes[corner / 2] & (0x00ff00ffu << (corner % 2 * 8))) != 0) << corner;
    }
    return corners;
}

fn step_tile(tile: u32) {
    let links = links_of(tile);
    var window = load_window(links);
    let before = middle_of(window);
    for (var turn = 0; turn < DEPTH / (2 * PAIRS); turn++) {
        for (var pair = 0; pair < PAIRS; pair++) { // unroll
            window = advance(advance(window, BACKGROUND), BACKGROUND.yx);
        }
    }
    let cells = middle_of(window);
    let alertness = atomicLoad(&tiles[tile].alertness);
    atomicStore(&tiles[tile].alertness, 0);
    if alertness != PLANTED {
        store_cells(tile, cells);
    }
    // The tile's old cells are from two passes ago. They are the same if neither pass changed anything here.
    let changed = corners_changed(before, cells);
    let gain = select(count_cells(cells) - tiles[tile].population, 0, alertness == PLANTED);
    if changed == 0 && gain == 0 && alertness == AWAKE {
        return;
    }
    if gain != 0 {
        atomicAdd(&soups[tiles[tile].place].population, gain * (clock.stage & 1));
        tiles[tile].population = count_cells(cells);
    }
    var missing = 0u;
    for (var corner = 0; corner < CORNERS; corner++) { // unroll
        wake(links[corner], AWAKE + ((changed >> corner) & 1), clock.stage + 1);
        missing |= u32(links[corner] == 0) << corner;
    }
    if missing != 0 {
        allocation.shards[shard].growing[atomicAdd(&this_round.lengths[shard].growing[clock.stage], 1)] = tile | (missing << 24);
    }
}

@compute @workgroup_size(WORKGROUP)
fn step_tiles(@builtin(global_invocation_id) invocation: vec3u) {
    let share = share_of(invocation.x, STEP_GRID);
    let count = atomicLoad(&this_round.lengths[shard].awake[clock.stage]);
    for (var at = share.x; at < count; at += share.y) {
        step_tile(allocation.shards[shard].awake[clock.stage & 1][at]);
    }
}

fn add_to_trail(trail: Rows, window: Window) -> Rows {
    let cells = middle_of(window);
    var joined = trail;
    for (var plane = 0; plane < PLANES; plane++) { // unroll
        joined = Rows(joined[0] | cells[plane][0], joined[1] | cells[plane][1]);
    }
    return joined;
}

// Fills in the traces that the sweep has listed.
@compute @workgroup_size(WORKGROUP)
fn trace_tiles(@builtin(global_invocation_id) invocation: vec3u) {
    let count = min(atomicLoad(&this_round.traces) + 1, TRACES);
    for (var at = invocation.x + 1; at < count; at += GRID) {
        var window = load_window(links_of(traces[at].tile));
        let first = middle_of(window);
        for (var plane = 0; plane < PLANES; plane++) { // unroll
            traces[at].rows[plane + 1] = first[plane];
        }
        var trail = add_to_trail(Rows(), window);
        for (var age = 0; age < DEPTH; age++) {
            window = advance(window, select(BACKGROUND, BACKGROUND.yx, age % 2 == 1));
            trail = add_to_trail(trail, window);
        }
        traces[at].rows[0] = trail;
    }
}
