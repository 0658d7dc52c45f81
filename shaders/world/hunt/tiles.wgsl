// The tiles and the soups of a `SoupPool`. src/world/soup_pool/mod.rs has the diagram.

// The size of a tile. Each of its 16 rows takes half a word.
const TILE = vec3i(16, HEIGHT, TILE_ROWS / HEIGHT);
// How far the odd grid is moved from the even one.
const STAGGER = TILE / 2;

// Tiles 0 and 1 are always empty. A link is CLAIMED while the tile that it will lead to is being created.
const CLAIMED = 1u;

// The levels of alertness above zero, which is asleep. A tile is STALE if the last pass changed some of the cells that
// it covers. One that has just been PLANTED keeps its cells for a pass.
const AWAKE = 1u;
const STALE = 2u;
const PLANTED = 3u;

// The states of a place.
const FREE = 0u;
const RUNNING = 1u;
// The soup's clumps are looked up in this round.
const EXAMINED = 2u;
// All the soup's cells are sent to the CPU in this round.
const EXPORTED = 3u;

// The reasons why an examination fails, as bits.
const TOO_EARLY = 1u;
const UNKNOWN_CLUMP = 2u;
const TOO_LARGE = 4u;

alias Rows = array<vec4u, 2>;

// Its cells are in the texture of its grid.
struct Tile {
    // The tiles of the other grid that overlap this one. It is computed from them, and they from it.
    links: array<atomic<u32>, CORNERS>,
    first: vec3i,
    place: u32,
    // The next tile in the same bucket.
    next: u32,
    alertness: atomic<u32>,
    population: u32,
    // Its index in `traces`, while its soup is examined.
    trace: u32,
}

struct Soup {
    seed: vec2u,
    state: u32,
    rounds: u32,
    // The population of the even grid.
    population: atomic<u32>,
    is_crowded_out: atomic<u32>,
    faults: atomic<u32>,
    // The head of a list in `clumps`.
    travellers: atomic<u32>,
    last_population: u32,
    // A byte for each of the last four rounds: what the population gained in it.
    gains: u32,
    // The gains and the population when `rounds` was last a power of two.
    saved_gains: u32,
    saved_population: u32,
    attempts: u32,
    next_attempt: u32,
    next_checkup: u32,
    // A generation since which the population has been the same after every round, or periodic.
    steady_since: u32,
}

// One pass of an odd tile. `rows[0]` has every cell that was not dead in some generation of it. The planes of its first
// generation follow.
struct Trace {
    rows: array<Rows, PLANES + 1>,
    tile: u32,
}

// The lists of the tiles of some soups. The cores of a software driver each have their own, since sharing a counter is slow.
struct Shard {
    stored_count: array<atomic<u32>, 2>,
    // The tiles in use, for even and odd rounds, and those that are awake, for even and odd passes.
    stored: array<array<u32, TILES>, 2>,
    awake: array<array<u32, TILES>, 2>,
    // The tiles that have changed and lack some neighbours, with a bit for each of those in the top byte.
    growing: array<u32, TILES>,
}

struct Allocation {
    // The number of tiles that have ever been used.
    used: atomic<u32>,
    free_count: atomic<i32>,
    free: array<u32, TILES>,
    shards: array<Shard, SHARDS>,
}

// The lengths of two lists of a shard, for each pass.
struct Lengths {
    awake: array<atomic<u32>, 8>,
    @size(96) growing: array<atomic<u32>, 8>,
}

// All this is cleared before each round.
struct Round {
    lengths: array<Lengths, SHARDS>,
    traces: atomic<u32>,
    clumps: atomic<u32>,
    // A chained hash table of the tiles. Each grid has its own, so that one is read while the other is added to.
    buckets: array<array<atomic<u32>, TILES / 2>, 2>,
}

struct Clock {
    // Whether the round is an odd one, and the number of the pass within it.
    round: u32,
    @size(12) stage: u32,
}

@group(0) @binding(0) var<uniform> clock: Clock;
@group(0) @binding(1) var<storage, read_write> tiles: array<Tile>;
@group(0) @binding(2) var<storage, read_write> soups: array<Soup>;
@group(0) @binding(3) var<storage, read_write> allocation: Allocation;
@group(0) @binding(4) var<storage, read_write> this_round: Round;
@group(0) @binding(5) var<storage, read_write> traces: array<Trace, TRACES>;
@group(0) @binding(12) var source: texture_2d<u32>;
@group(0) @binding(13) var destination: texture_storage_2d<rgba32uint, write>;

var<private> shard: u32;

// Chooses the shard of one of so many `invocations`. Returns the first of its items in a list, and the step to the next.
fn share_of(invocation: u32, invocations: u32) -> vec2u {
    shard = invocation / (invocations / SHARDS);
    return vec2u(invocation % (invocations / SHARDS), invocations / SHARDS);
}

fn texel_of(tile: u32, plane: u32) -> vec2u {
    let texel = 2 * (tile * PLANES + plane);
    return vec2u(texel % TEXTURE_WIDTH, texel / TEXTURE_WIDTH);
}

fn store_cells(tile: u32, cells: array<Rows, PLANES>) {
    for (var plane = 0; plane < PLANES; plane++) { // unroll
        textureStore(destination, texel_of(tile, plane), cells[plane][0]);
        textureStore(destination, texel_of(tile, plane) + vec2u(1, 0), cells[plane][1]);
    }
}

// The generation of a soup's even grid between two rounds. It was planted in the odd grid, which comes first in a round.
fn generation_of(place: u32) -> u32 {
    return (soups[place].rounds * PASSES - 1) * DEPTH;
}

fn grid_of(first: vec3i) -> u32 {
    return u32((first.x & STAGGER.x) != 0);
}

// The way from a tile to the one that overlaps that corner of it.
fn towards(corner: u32) -> vec3i {
    return STAGGER * (2 * vec3i((vec3u(corner) >> vec3u(0, 1, 2)) & vec3u(1)) - 1);
}

// The position in a tile of the first cell of a row.
fn row_position(row: i32) -> vec3i {
    return vec3i(0, row % HEIGHT, row / HEIGHT);
}

fn bucket_of(place: u32, first: vec3i) -> u32 {
    return scramble(place + dot(vec3u(first), vec3u(GOLDEN, 0x85ebca6b, 0xc2b2ae35))) % (TILES / 2);
}

// Returns 0 if the tile is not stored.
fn find_tile(place: u32, first: vec3i) -> u32 {
    var tile = atomicLoad(&this_round.buckets[grid_of(first)][bucket_of(place, first)]);
    while tile != 0 && any(vec4i(tiles[tile].first, i32(tiles[tile].place)) != vec4i(first, i32(place))) {
        tile = tiles[tile].next;
    }
    return tile;
}

// Enters a tile in this round's table and list.
fn enter(tile: u32, place: u32, first: vec3i) {
    tiles[tile].next = atomicExchange(&this_round.buckets[grid_of(first)][bucket_of(place, first)], tile);
    allocation.shards[shard].stored[clock.round][atomicAdd(&allocation.shards[shard].stored_count[clock.round], 1)] = tile;
}

// Returns a tile whose cells and links are undefined, or 0 if the pool is full.
fn create_tile(place: u32, first: vec3i) -> u32 {
    let free = atomicSub(&allocation.free_count, 1);
    var tile = allocation.free[max(free, 1) - 1];
    if free <= 0 {
        tile = atomicAdd(&allocation.used, 1) + CLAIMED + 1;
    }
    if tile >= TILES {
        atomicStore(&soups[place].is_crowded_out, 1);
        return 0;
    }
    tiles[tile].first = first;
    tiles[tile].place = place;
    tiles[tile].population = 0;
    atomicStore(&tiles[tile].alertness, 0);
    enter(tile, place, first);
    return tile;
}

fn enlist(tile: u32, stage: u32) {
    allocation.shards[shard].awake[stage & 1][atomicAdd(&this_round.lengths[shard].awake[stage], 1)] = tile;
}

// Has a tile stepped in that pass of the round.
fn wake(tile: u32, alertness: u32, stage: u32) {
    if tile > CLAIMED && atomicMax(&tiles[tile].alertness, alertness) == 0 {
        enlist(tile, stage);
    }
}

fn links_of(tile: u32) -> array<u32, CORNERS> {
    var links: array<u32, CORNERS>;
    for (var corner = 0; corner < CORNERS; corner++) { // unroll
        links[corner] = atomicLoad(&tiles[tile].links[corner]);
    }
    return links;
}

fn count_cells(planes: array<Rows, PLANES>) -> u32 {
    var joined = Rows();
    for (var plane = 0; plane < PLANES; plane++) { // unroll
        joined = Rows(joined[0] | planes[plane][0], joined[1] | planes[plane][1]);
    }
    return dot(countOneBits(joined[0]) + countOneBits(joined[1]), vec4u(1));
}
