// Reads rows of the unfolded world, which may reach beyond the border.

@group(0) @binding(6) var<uniform> topology: TopologyUniform;

// 32 positions of a row, in plain order. Those in `owned` stand for cells of this band, and the others are zero.
struct Word {
    cells: u32,
    owned: u32,
}

fn word_from(start: vec3i, plane: i32) -> Word {
    var word = Word();
    var done = 0;
    while done < 32 {
        let place = fold(topology, start + vec3i(done, 0, 0));
        let within = place.cell.x & (TEXEL - 1);
        let is_reversed = place.east.x < 0;
        let in_texel = select(select(TEXEL - within, within + 1, is_reversed), 32, place.east.x == 0);
        let count = min(min(32 - done, place.run), in_texel);
        var part: Word;
        if place.east.x == 0 {
            part = down_column(place, count, plane);
        } else if owns(place.cell.yz) {
            let first = select(within, within + 1 - count, is_reversed);
            let cells = plain_word(load(place.cell.x >> 7, place.cell.yz, plane), first) & low_bits(count);
            part = Word(select(cells, reverseBits(cells) >> u32(32 - count), is_reversed), low_bits(count));
        } else {
            part = Word();
        }
        word.cells |= select(0, part.cells, place.exists) << u32(done);
        word.owned |= part.owned << u32(done);
        done += count;
    }
    return word;
}

// Where the sides are joined with a quarter turn, a row of places stands for a column of cells.
fn down_column(place: FoldedPlace, count: i32, plane: i32) -> Word {
    let x = place.cell.x;
    var word = Word();
    for (var at = 0; at < count; at++) {
        let row = place.cell.yz + vec2i(at * place.east.y, 0);
        let is_owned = u32(owns(row));
        word.cells |= ((load(x >> 7, row, plane)[x & 3] >> u32((x & (TEXEL - 1)) >> 2)) & is_owned) << u32(at);
        word.owned |= is_owned << u32(at);
    }
    return word;
}
