// Stores the records of the tiles that the CPU has allocated, freed or given other neighbours.

@group(0) @binding(4) var<storage> changed: array<Tile>;
@group(0) @binding(8) var<storage, read_write> all_tiles: array<Tile>;

@compute @workgroup_size(8, 8)
fn link(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = 64 * group.x + lane;
    if index < arrayLength(&changed) {
        all_tiles[changed[index].around[OWN]] = changed[index];
    }
}
