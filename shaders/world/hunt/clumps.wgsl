// Examines soups: cuts them into clumps, looks those up in the table, and counts them if they will never meet.
//
// A clump is a part of a pass's trail whose cells are linked by steps of at most two. So no clump affects another during
// that pass, and those that stay in place and repeat within it never will. The others, the *travellers*, are ships and
// slow oscillators. They have boxes that must keep clear of every other clump's.

// A clump is gathered in a window of 32 cells by so many rows and slices, with its first cell at ANCHOR.
const WINDOW = select(vec3i(32, 32, 1), vec3i(32, 16, 12), IS_3D == 1);
const ANCHOR = select(vec3i(16, 2, 0), vec3i(16, 8, 2), IS_3D == 1);
const REACH = vec3i(2, 2, 2 * IS_3D);
const ANCHOR_ROW = ANCHOR.z * WINDOW.y + ANCHOR.y;
const REACH_IN_ROWS = REACH.z * WINDOW.y + REACH.y;
// The tiles that a window may cover: how many come before the anchor's, and how many there are.
const BEFORE = (ANCHOR + TILE - 1) / TILE;
const NEAR = BEFORE + (WINDOW - ANCHOR + 2 * TILE - 2) / TILE;

// These keep an invocation well within the 65,535 turns that Mesa's software driver allows eight of them.
const MOST_TURNS = 5000;
const MOST_TRAVELLERS = 64;

// An entry of the table, which the CPU writes.
struct KnownClump {
    key: vec2u,
    // A soup with a seed up to this one reports the clump as an event. Later ones only count it.
    reported_up_to: vec2u,
    // A box, relative to the anchor, that moves at `velocity` and always holds the clump and its neighbouring cells.
    first: vec3i,
    is_traveller: u32,
    @size(16) end: vec3i,
    @size(16) velocity: vec3f,
}

struct Clump {
    anchor: vec3i,
    place: u32,
    slot: u32,
    next_traveller: u32,
}

@group(0) @binding(10) var<storage> table: array<KnownClump, SLOTS>;
@group(0) @binding(11) var<storage, read_write> clumps: array<Clump, CLUMPS>;

// The traces round the invocation's tile, and the cells of its own trail that no clump has taken.
var<private> near: array<u32, NEAR.x * NEAR.y * NEAR.z>;
var<private> left: array<u32, TILE_ROWS>;
// The trail of the clump in hand, and its last row.
var<private> gathered: array<u32, WINDOW.y * WINDOW.z>;
var<private> last_row: i32;
var<private> turns: i32;

fn traced_row(trace: u32, layer: i32, row: i32) -> u32 {
    return (traces[trace].rows[layer][row / 8][row / 2 % 4] >> u32(row % 2 * 16)) & 0xffff;
}

// The position of the first cell in a row of the window, relative to its anchor.
fn window_row(row: i32) -> vec3i {
    return vec3i(0, row % WINDOW.y, row / WINDOW.y) - ANCHOR;
}

// Returns 32 cells of a layer of the traces. `first` is relative to the invocation's tile, and up to 16 cells left of it.
fn row_near(first: vec3i, layer: i32) -> u32 {
    let at = first + BEFORE * TILE;
    let index = (at.z / TILE.z * NEAR.y + at.y / TILE.y) * NEAR.x;
    let row = at.z % TILE.z * HEIGHT + at.y % TILE.y;
    let low = traced_row(near[index], layer, row) | (traced_row(near[index + 1], layer, row) << 16);
    return (low >> u32(at.x)) | ((traced_row(near[index + 2], layer, row) << 16) << u32(16 - at.x));
}

const NOT_FIRST = 8u;

// Flood-fills the trail from `anchor`. Returns NOT_FIRST if the clump has an earlier cell, or else any fault.
fn gather(anchor: vec3i) -> u32 {
    var wanted: array<u32, WINDOW.y * WINDOW.z>;
    gathered = wanted;
    wanted[ANCHOR_ROW] = 1u << u32(ANCHOR.x);
    last_row = ANCHOR_ROW;
    var row = ANCHOR_ROW;
    while row <= last_row + REACH_IN_ROWS {
        let first = anchor + window_row(row);
        let found = wanted[row] & ~gathered[row] & row_near(first, 0);
        turns++;
        if turns > MOST_TURNS {
            return TOO_EARLY;
        }
        if found != 0 {
            if all(vec2u(first.yz) < vec2u(TILE.yz)) {
                left[first.z * HEIGHT + first.y] &= ~(found >> u32(-first.x));
            }
            if row < ANCHOR_ROW || (row == ANCHOR_ROW && (found & 0xffff) != 0) {
                return NOT_FIRST;
            }
            let at = window_row(row) + ANCHOR;
            if (found & 0xc0000003) != 0 || any(at.yz < REACH.yz) || any(at.yz >= WINDOW.yz - REACH.yz) {
                return TOO_LARGE;
            }
            gathered[row] |= found;
            let beside = found | (found << 1) | (found >> 1);
            for (var other = 0; other < ROWS_IN_REACH; other++) { // unroll
                wanted[row - REACH_IN_ROWS + other / 5 * WINDOW.y + other % 5] |= beside | (beside << 1) | (beside >> 1);
            }
            last_row = max(last_row, row);
        }
        row += select(1, -REACH_IN_ROWS, found != 0);
    }
    return 0;
}

// Looks up the clump that has been gathered, and lists it or else sends it to the CPU. Returns any fault.
fn look_up(place: u32, tile_first: vec3i, anchor: vec3i) -> u32 {
    var key = vec2u(GOLDEN, 0);
    var population = 0u;
    for (var row = ANCHOR_ROW; row <= last_row; row++) {
        var joined = 0u;
        for (var plane = 0; plane < PLANES; plane++) { // unroll
            let bits = gathered[row] & row_near(anchor + window_row(row), plane + 1);
            key.x = scramble(key.x ^ bits) + key.y;
            key.y = scramble(key.y + key.x + GOLDEN);
            joined |= bits;
        }
        population += countOneBits(joined);
    }
    turns += (1 + PLANES) * (last_row - ANCHOR_ROW + 1);
    var slot = u32(SLOTS);
    for (var probe = 0; probe < PROBES; probe++) { // unroll
        slot = select(slot, (key.x + probe) % SLOTS, all(table[(key.x + probe) % SLOTS].key == key));
    }
    if slot == SLOTS {
        for (var at = ANCHOR_ROW * PLANES; at < (last_row + 1) * PLANES; at++) {
            let first = window_row(at / PLANES);
            let bits = gathered[at / PLANES] & row_near(anchor + first, at % PLANES + 1);
            export_row(ExportedRow(first, u32(at % PLANES), key, 0, population, bits));
        }
        return UNKNOWN_CLUMP;
    }
    let at = atomicAdd(&this_round.clumps, 1) + 1;
    if at >= CLUMPS {
        return TOO_EARLY;
    }
    var next = 0u;
    if table[slot].is_traveller != 0 {
        next = atomicExchange(&soups[place].travellers, at);
    }
    clumps[at] = Clump(tile_first + anchor, place, slot, next);
    return 0;
}

// Returns the first cell that is left, with a negative x if there is none.
fn first_left() -> vec3i {
    var first = vec3i(-1);
    for (var back = 0; back < TILE_ROWS; back++) { // unroll
        const row = TILE_ROWS - 1 - back;
        first = select(first, row_position(row) + vec3i(i32(countTrailingZeros(left[row])), 0, 0), left[row] != 0);
    }
    return first;
}

// Looks up the clumps whose first cell is in that trace. Returns any faults.
fn examine(trace: u32, place: u32, tile_first: vec3i) -> u32 {
    let trail = traces[trace].rows[0];
    for (var row = 0; row < TILE_ROWS; row++) { // unroll
        left[row] = (trail[row / 8][row / 2 % 4] >> (row % 2 * 16)) & 0xffff;
    }
    var anchor = first_left();
    for (var at = 0; at < NEAR.x * NEAR.y * NEAR.z && anchor.x >= 0; at++) {
        let offset = vec3i(at % NEAR.x, at / NEAR.x % NEAR.y, at / NEAR.x / NEAR.y) - BEFORE;
        let tile = find_tile(place, tile_first + offset * TILE);
        near[at] = select(0, tiles[tile].trace, tile != 0);
    }
    var faults = 0u;
    while anchor.x >= 0 && (faults & (TOO_EARLY | TOO_LARGE)) == 0 {
        var fault = gather(anchor);
        if fault == 0 {
            fault = look_up(place, tile_first, anchor);
        }
        faults |= fault & ~NOT_FIRST;
        anchor = first_left();
    }
    return faults;
}

@compute @workgroup_size(WORKGROUP)
fn find_clumps(@builtin(global_invocation_id) invocation: vec3u) {
    let count = min(atomicLoad(&this_round.traces) + 1, TRACES);
    for (var trace = invocation.x + 1; trace < count; trace += GRID) {
        let tile = &tiles[traces[trace].tile];
        let soup = &soups[tile.place];
        if soup.state == EXAMINED {
            atomicOr(&soup.faults, examine(trace, tile.place, tile.first));
            continue;
        }
        for (var at = 0; at < TILE_ROWS * PLANES; at++) {
            let first = tile.first + row_position(at / PLANES);
            let bits = traced_row(trace, at % PLANES + 1, at / PLANES);
            export_row(ExportedRow(first, u32(at % PLANES), soup.seed, generation_of(tile.place), soup.last_population, bits));
        }
    }
}

// Whether `a` is beyond `b` along some axis, and will stay so.
fn stays_beyond(a: Clump, b: Clump) -> bool {
    let is_beyond = a.anchor + table[a.slot].first >= b.anchor + table[b.slot].end;
    return any(is_beyond & (table[a.slot].velocity >= table[b.slot].velocity));
}

// Fails the examination of a soup in which a traveller may meet another clump.
@compute @workgroup_size(WORKGROUP)
fn check_courses(@builtin(global_invocation_id) invocation: vec3u) {
    let count = min(atomicLoad(&this_round.clumps) + 1, CLUMPS);
    for (var at = invocation.x + 1; at < count; at += GRID) {
        let clump = clumps[at];
        var traveller = atomicLoad(&soups[clump.place].travellers);
        var is_clear = true;
        for (var seen = 0; seen < MOST_TRAVELLERS && traveller != 0; seen++) {
            let other = clumps[traveller];
            is_clear = is_clear && (traveller == at || stays_beyond(clump, other) || stays_beyond(other, clump));
            traveller = other.next_traveller;
        }
        if !is_clear || traveller != 0 {
            atomicOr(&soups[clump.place].faults, select(TOO_EARLY, TOO_LARGE, traveller != 0));
        }
    }
}

// Counts the clumps of the soups that have passed.
@compute @workgroup_size(WORKGROUP)
fn count_clumps(@builtin(global_invocation_id) invocation: vec3u) {
    let count = min(atomicLoad(&this_round.clumps) + 1, CLUMPS);
    for (var at = invocation.x + 1; at < count; at += GRID) {
        let clump = clumps[at];
        if atomicLoad(&soups[clump.place].faults) != 0 {
            continue;
        }
        let seed = soups[clump.place].seed;
        let limit = table[clump.slot].reported_up_to;
        if seed.y < limit.y || (seed.y == limit.y && seed.x <= limit.x) {
            report_event(clump.place, generation_of(clump.place), clump.slot);
        } else {
            atomicAdd(&report.counts[clump.slot], 1);
        }
    }
}
