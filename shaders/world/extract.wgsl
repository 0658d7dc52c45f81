// Copies cells out of the world into a block. Each band writes the bits that it owns.

@group(0) @binding(5) var<storage, read_write> block: array<u32>;

@compute @workgroup_size(8, 8)
fn extract(@builtin(global_invocation_id) invocation: vec3u) {
    let at = vec3i(invocation);
    if at.x >= placement.words || at.y >= placement.size.y {
        return;
    }
    let in_block = low_bits(placement.size.x - at.x * 32);
    for (var plane = 0; plane < placement.planes; plane++) {
        let word = word_from(placement.first + vec3i(at.x * 32, at.yz), plane);
        let index = index_in_block(at.x, at.yz, plane);
        block[index] = ((block[index] & ~word.owned) | word.cells) & in_block;
    }
}
