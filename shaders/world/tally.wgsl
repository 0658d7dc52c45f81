// Counts the cells of a strip that are not dead, takes their fingerprint, and notes where they are.
//
// The fingerprint is a sum over words, each hashed with its position. Empty words add nothing, so the sum does not
// depend on which empty tiles a pool stores.

struct Tally {
    population: u32,
    fingerprint: vec2u,
}

fn hash(words: vec4u, keys: vec4u) -> vec4u {
    let bits = words ^ keys;
    let hashes = vec4u(scramble(bits.x), scramble(bits.y), scramble(bits.z), scramble(bits.w));
    return select(hashes, vec4u(), words == vec4u());
}

// `origin` is the position of the world's first texel on the plane, in columns and rows.
fn tally_of(strip: Strip, z: i32, counted: vec4u, origin: vec2i) -> Tally {
    let salt = scramble(scramble(u32(strip.column + origin.x) + GOLDEN) + u32(z));
    let salts = vec4u(salt, scramble(salt + 1), scramble(salt + 2), scramble(salt + 3));
    var population = 0u;
    var hashes = vec4u();
    for (var y = strip.top; y < strip.bottom; y++) {
        var keys = salts + u32(y + origin.y) * GOLDEN;
        var cells = load(strip.column, vec2i(y, z), 0) & counted;
        hashes += hash(cells, keys);
        for (var plane = 1; plane < band.planes; plane++) {
            let bits = load(strip.column, vec2i(y, z), plane) & counted;
            keys *= GOLDEN;
            hashes += hash(bits, keys);
            cells |= bits;
        }
        population += count_cells(cells);
        note(cells, y);
    }
    return Tally(population, hashes.xy + hashes.zw);
}
