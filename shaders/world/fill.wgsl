// Builds texels from cells in plain order. A file joined to this one supplies the cells, by defining:
//
//     fn first_x() -> i32                                     where its word 0 begins
//     fn word_at(index: i32, row: vec2i, plane: i32) -> u32

fn gather(column: i32, row: vec2i, plane: i32) -> vec4u {
    var cells = vec4u();
    var x = column * TEXEL;
    var done = 0;
    // Each iteration takes cells up to the end of the source's word, the texel's quarter or the world's row.
    while done < TEXEL && x < band.size.x {
        let offset = x - first_x();
        let count = min(32 - max(offset & 31, done & 31), band.size.x - x);
        let bits = (word_at(offset >> 5, row, plane) >> u32(offset & 31)) & low_bits(count);
        cells |= interleaved(bits << u32(done & 31)) << vec4u(u32(done >> 5) * 8);
        done += count;
        x = select(x + count, 0, band.torus == 1 && x + count == band.size.x && band.size.x > TEXEL);
    }
    // A torus that is narrower than a texel repeats its cells, twice as many in each iteration.
    while done < TEXEL && band.torus == 1 {
        let first = done % band.size.x;
        let count = min(32 - (done & 31), done - first);
        let bits = plain_word(cells, first) & low_bits(count);
        cells |= interleaved(bits << u32(done & 31)) << vec4u(u32(done >> 5) * 8);
        done += count;
    }
    return cells;
}

fn fill_texel(invocation: vec3u) {
    let at = span.first + vec3i(invocation);
    if all(at < span.end) {
        for (var plane = 0; plane < band.planes; plane++) {
            store(at.x, at.yz, plane, gather(at.x, at.yz, plane));
        }
    }
}
