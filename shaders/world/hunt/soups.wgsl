// Plants soups, and decides when to examine them and when they are done.

// The CPU's answer to what it is sent arrives within this many rounds.
const LATENCY = 2 * ROUNDS;
// A soup is sent whole to the CPU once this many examinations have failed.
const MOST_ATTEMPTS = 4;
// It is also sent at this age in rounds, and whenever that has doubled, to see whether it is worth going on with.
const FIRST_CHECKUP = 256;

struct Orders {
    // The size of each block, in cells.
    size: vec3i,
    row_words: i32,
    // Only this many places take new soups.
    places: u32,
    offered: u32,
    @size(8) retired: u32,
}

@group(0) @binding(7) var<storage> orders: Orders;
// The seeds of the offered soups, and then of the soups that the CPU has finished.
@group(0) @binding(8) var<storage> seeds: array<vec2u>;
@group(0) @binding(9) var<storage> blocks: array<u32>;

fn plant_tile(place: u32, block: i32, first: vec3i) {
    var cells: array<Rows, PLANES>;
    for (var row = 0; row < TILE_ROWS; row++) { // unroll
        let at = first + row_position(row);
        let word = blocks[((block * orders.size.z + at.z) * orders.size.y + at.y) * orders.row_words + at.x / 32];
        let bits = select(0, (word >> u32(at.x % 32)) & 0xffff, all(at < orders.size));
        cells[0][row / 8][row / 2 % 4] |= bits << (row % 2 * 16);
    }
    let population = count_cells(cells);
    if population > 0 {
        let tile = create_tile(place, first + STAGGER);
        if tile != 0 {
            store_cells(tile, cells);
            for (var corner = 0; corner < CORNERS; corner++) { // unroll
                atomicStore(&tiles[tile].links[corner], 0);
            }
            tiles[tile].population = population;
            wake(tile, PLANTED, 0);
        }
    }
}

// Gives each free place the next soup that is on offer.
@compute @workgroup_size(WORKGROUP)
fn plant(@builtin(global_invocation_id) invocation: vec3u) {
    let place = invocation.x;
    if place >= orders.places || soups[place].state != FREE {
        return;
    }
    let order = atomicAdd(&report.taken, 1);
    if order >= orders.offered {
        return;
    }
    shard = place % SHARDS;
    let soup = &soups[place];
    soup.seed = seeds[order];
    soup.state = RUNNING;
    soup.rounds = 0;
    atomicStore(&soup.population, 0);
    atomicStore(&soup.is_crowded_out, 0);
    soup.last_population = 0;
    soup.gains = 0xffffffff;
    soup.saved_gains = 0;
    soup.attempts = 0;
    soup.steady_since = 0;
    soup.next_attempt = 0;
    soup.next_checkup = FIRST_CHECKUP;
    let across = (orders.size + TILE - 1) / TILE;
    for (var at = 0; at < across.x * across.y * across.z; at++) {
        plant_tile(place, i32(order), TILE * vec3i(at % across.x, at / across.x % across.y, at / across.x / across.y));
    }
}

// Frees a place, and reports a generation by which its soup had settled, if it has.
fn leave(place: u32, kind: u32) {
    // A soup's population may stay the same by chance for a round before it settles.
    report_event(place, min(generation_of(place), soups[place].steady_since + 2 * PASSES * DEPTH), kind);
    soups[place].state = FREE;
}

// Notes the population, and returns what to do with the soup in the next round.
fn next_state(place: u32) -> u32 {
    let soup = &soups[place];
    let population = atomicLoad(&soup.population);
    soup.gains = (soup.gains << 8) | ((population - soup.last_population) & 0xff);
    soup.last_population = population;
    soup.steady_since = select(generation_of(place), soup.steady_since, (soup.gains & 0xff) == 0);
    // Gains that are saved ever more seldom show any period (Brent's method).
    let is_periodic = soup.gains == soup.saved_gains && soup.rounds > 4;
    let grows = is_periodic && population != soup.saved_population && soup.gains != 0;
    if is_periodic {
        soup.steady_since = min(soup.steady_since, u32(PASSES * DEPTH) << firstLeadingBit(soup.rounds - 1));
    }
    if countOneBits(soup.rounds) == 1 {
        soup.saved_gains = soup.gains;
        soup.saved_population = population;
    }
    if soup.rounds < soup.next_attempt {
        return RUNNING;
    }
    if soup.rounds >= soup.next_checkup {
        soup.next_checkup *= 2;
        return EXPORTED;
    }
    if is_periodic || (soup.gains & 0xffff) == 0 || population == 0 {
        return select(EXAMINED, EXPORTED, grows || soup.attempts >= MOST_ATTEMPTS);
    }
    return RUNNING;
}

// Ends a round for each soup.
@compute @workgroup_size(WORKGROUP)
fn judge(@builtin(global_invocation_id) invocation: vec3u) {
    let place = invocation.x;
    if place == 0 {
        report.rounds++;
    }
    if place < SHARDS {
        atomicMax(&allocation.free_count, 0);
        atomicMin(&allocation.used, TILES);
        atomicStore(&allocation.shards[place].stored_count[1 - clock.round], 0);
    }
    let soup = &soups[place];
    if soup.state == FREE {
        return;
    }
    let faults = atomicExchange(&soup.faults, 0);
    atomicStore(&soup.travellers, 0);
    if soup.state == EXAMINED && faults == 0 {
        leave(place, SETTLED);
        return;
    }
    if (faults & TOO_LARGE) != 0 {
        soup.attempts = MOST_ATTEMPTS;
    } else if soup.state != RUNNING {
        let needs_cpu = soup.state == EXPORTED || (faults & UNKNOWN_CLUMP) != 0;
        soup.next_attempt = soup.rounds + max(1u << min(soup.attempts, 8), select(0u, LATENCY, needs_cpu));
        soup.attempts++;
    }
    soup.rounds++;
    soup.state = next_state(place);
    if atomicLoad(&soup.is_crowded_out) != 0 {
        leave(place, CROWDED_OUT);
    } else if soup.last_population > MOST_CELLS || generation_of(place) > MOST_GENERATIONS {
        leave(place, UNSETTLED);
    }
}

// Frees the places of the soups that the CPU has finished.
@compute @workgroup_size(WORKGROUP)
fn retire(@builtin(global_invocation_id) invocation: vec3u) {
    let soup = &soups[invocation.x];
    for (var at = 0u; at < orders.retired; at++) {
        soup.state = select(soup.state, FREE, all(seeds[orders.offered + at] == soup.seed));
    }
}
