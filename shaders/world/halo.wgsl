// How the 2D step kernels hold a texel together with the cells on each side of it.
//
// With each generation, a cell depends on one more cell to each side. So extra words, the *halo*, are stepped along
// with the texel's four. They hold the cells to its east and then those to its west, in plain order, which closes a
// ring. With one word of halo:
//
//     … halo bit 31 │ cell 0 … cell 127 │ halo bit 0 … bit 15 ✗ bit 16 … bit 31 │ cell 0 …
//
// The false join at ✗ spoils one more cell each generation, and reaches the texel after 16 for each
// word of halo. A torus that is one texel wide needs none, since its four words are a ring already. Nor do
// strips that shuffle their words: see `step_shuffled.wgsl`.
//
// The prelude defines the constants, and the rule as `keep` and `combine`.

alias Row = array<State, WORDS>;
// The live cells of each word of a row.
alias Line = array<u32, WORDS>;

fn line_of(row: Row) -> Line {
    var line: Line;
    for (var word = 0; word < WORDS; word++) { // unroll
        line[word] = row[word][0];
    }
    return line;
}

// A word of cells, between the words that hold their west and east neighbours.
alias Triple = array<u32, 3>;

fn keep_of(triple: Triple) -> Kept {
    return keep(triple[0], triple[1], triple[2]);
}

// This has no `if`, because a deep pass inlines it a hundred times, and drivers are slow to remove dead branches.
fn triples_of(line: Line) -> array<Triple, WORDS> {
    let beyond = vec2u(from_west(line[WORDS - 1]), from_east(line[4 % WORDS]));
    var triples: array<Triple, WORDS>;
    for (var word = 0; word < WORDS; word++) { // unroll
        const is_halo = word >= 4;
        let before = select(line[max(word - 1, 0)], beyond.x, word == 0);
        let after = select(line[(word + 1) % WORDS], beyond.y, word == 3);
        // In the texel, a neighbour is a whole word away, and only the outer two words need a shift.
        let west = select(before, (line[select(3, word, is_halo)] << 1) | (before >> 31), is_halo || word == 0);
        let east = select(after, (line[select(0, word, is_halo)] >> 1) | (after << 31), is_halo || word == 3);
        // A sum adds its first two words first. Mirroring every other triple lets two neighbouring words share that.
        const is_mirrored = MIRRORS == 1 && word % 2 == 0;
        triples[word] = Triple(select(west, east, is_mirrored), line[word], select(east, west, is_mirrored));
    }
    return triples;
}

// Plane 0 of a single world begins at the texture's corner, which spares two-state rules the address arithmetic.
fn texel_at(column: i32, stored_y: i32, plane: i32) -> vec2i {
    return select(address(column, vec2i(stored_y, 0), plane), vec2i(stored_y, column), plane == 0 && BATCHED == 0);
}

// Clears the live cells beyond a wall. Decaying cells there can stay, since they never count as neighbours.
fn confined(state: State, inside: u32, y: i32) -> State {
    var kept = state;
    if WALL == 1 {
        kept[0] &= inside & row_mask(vec2i(y, 0));
    }
    return kept;
}
