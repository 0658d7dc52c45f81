// Adds tiles where soups spread, and frees those that are not needed. A tile with cells always has all its neighbours.

// Creates, links and wakes a tile of the grid that is stepped next, unless another invocation is doing so.
fn grow_tile(place: u32, first: vec3i) {
    var links: array<u32, CORNERS>;
    // Every invocation that wants this tile finds the same neighbours, and so competes for the same link.
    var contested = vec2u();
    for (var corner = 0; corner < CORNERS; corner++) { // unroll
        links[corner] = find_tile(place, first + towards(corner));
        contested = select(contested, vec2u(links[corner], CORNERS - 1 - corner), links[corner] != 0);
    }
    if atomicMax(&tiles[contested.x].links[contested.y], CLAIMED) == 0 {
        let tile = create_tile(place, first);
        for (var corner = 0; corner < CORNERS; corner++) { // unroll
            atomicStore(&tiles[tile].links[corner], links[corner]);
            atomicStore(&tiles[links[corner]].links[CORNERS - 1 - corner], tile);
        }
        wake(tile, AWAKE, clock.stage + 1);
    }
}

@compute @workgroup_size(WORKGROUP)
fn grow(@builtin(global_invocation_id) invocation: vec3u) {
    let share = share_of(invocation.x, GRID);
    let count = atomicLoad(&this_round.lengths[shard].growing[clock.stage]);
    // Tiles lack different numbers of neighbours, so one loop takes an invocation through all of them.
    var at = share.x;
    var done = 0u;
    while at < count {
        let tile = allocation.shards[shard].growing[at] & 0xffffff;
        let missing = (allocation.shards[shard].growing[at] >> 24) & ~done;
        grow_tile(tiles[tile].place, tiles[tile].first + towards(countTrailingZeros(missing)));
        let is_last = countOneBits(missing) == 1;
        done = select(done | (1u << countTrailingZeros(missing)), 0, is_last);
        at += select(0u, share.y, is_last);
    }
}

// Frees the tiles of finished soups and those with no cells near, and lists the others afresh.
@compute @workgroup_size(WORKGROUP)
fn sweep(@builtin(global_invocation_id) invocation: vec3u) {
    let share = share_of(invocation.x, GRID);
    let count = atomicLoad(&allocation.shards[shard].stored_count[1 - clock.round]);
    for (var at = share.x; at < count; at += share.y) {
        let tile = allocation.shards[shard].stored[1 - clock.round][at];
        let place = tiles[tile].place;
        let state = soups[place].state;
        let links = links_of(tile);
        var cells_near = tiles[tile].population;
        for (var corner = 0; corner < CORNERS; corner++) { // unroll
            cells_near |= tiles[links[corner]].population;
        }
        if state == FREE || cells_near == 0 {
            for (var corner = 0; corner < CORNERS; corner++) { // unroll
                atomicStore(&tiles[links[corner]].links[CORNERS - 1 - corner], 0);
            }
            allocation.free[atomicAdd(&allocation.free_count, 1)] = tile;
        } else {
            let first = tiles[tile].first;
            enter(tile, place, first);
            if atomicLoad(&tiles[tile].alertness) != 0 {
                enlist(tile, 0);
            }
            if state != RUNNING && grid_of(first) == 1 {
                let trace = atomicAdd(&this_round.traces, 1) + 1;
                tiles[tile].trace = select(0, trace, trace < TRACES);
                if trace < TRACES {
                    traces[trace].tile = tile;
                } else {
                    atomicOr(&soups[place].faults, TOO_EARLY);
                }
            }
        }
    }
}
