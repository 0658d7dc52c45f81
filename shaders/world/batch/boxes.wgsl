// Copies boxes of cells into and out of the worlds of a batch. Each box is laid out like a block.

struct CellBox {
    // The position of the box's first cell in its world.
    first: vec3i,
    place: i32,
    size: vec3i,
    // The box's offset in `words`, and the number of words in each of its rows.
    start: i32,
    row_words: i32,
    @size(12) planes: i32,
}

@group(0) @binding(4) var<storage> boxes: array<CellBox>;
@group(0) @binding(5) var<storage, read_write> words: array<u32>;

var<private> cell_box: CellBox;

// Selects a box and its world, and returns whether `index` is in range.
fn select_box(index: u32) -> bool {
    cell_box = boxes[min(index, arrayLength(&boxes) - 1)];
    first_z = cell_box.place * band.size.z;
    return index < arrayLength(&boxes);
}

// `row` is relative to the box's first row.
fn index_in_box(word: i32, row: vec2i, plane: i32) -> i32 {
    return cell_box.start + ((row.y * cell_box.planes + plane) * cell_box.size.y + row.x) * cell_box.row_words + word;
}

fn first_x() -> i32 {
    return cell_box.first.x;
}

fn word_at(index: i32, row: vec2i, plane: i32) -> u32 {
    let at = vec3i(index, row - cell_box.first.yz);
    if any(vec3u(at) >= vec3u(vec3i(cell_box.row_words, cell_box.size.yz))) || plane >= cell_box.planes {
        return 0;
    }
    return words[index_in_box(at.x, at.yz, plane)];
}

// Writes each box into its world, and clears the rest of that world.
@compute @workgroup_size(8, 8)
fn put(@builtin(global_invocation_id) invocation: vec3u) {
    let row = vec2i(invocation.yz);
    if select_box(invocation.x) && row.x < band.size.y {
        for (var texel = 0; texel < band.columns * band.planes; texel++) {
            let column = texel % band.columns;
            store(column, row, texel / band.columns, gather(column, row, texel / band.columns));
        }
    }
}

// Copies each box out of its world. A box must begin at a multiple of 32 in x.
@compute @workgroup_size(8, 8)
fn take(@builtin(global_invocation_id) invocation: vec3u) {
    let row = vec2i(invocation.yz);
    if select_box(invocation.x) && all(row < cell_box.size.yz) {
        for (var plane = 0; plane < cell_box.planes; plane++) {
            for (var word = 0; 32 * word < cell_box.size.x; word++) {
                let x = cell_box.first.x + 32 * word;
                let cells = plain_word(load(x / TEXEL, cell_box.first.yz + row, plane), x % TEXEL);
                words[index_in_box(word, row, plane)] = cells & low_bits(cell_box.size.x - 32 * word);
            }
        }
    }
}
