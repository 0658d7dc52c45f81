// Moves boxes of cells into the worlds of a batch, and out of them. Each box is laid out as a block is.

struct CellBox {
    // Where its first cell is in its world.
    first: vec3i,
    place: i32,
    size: vec3i,
    // Where it begins in `words`, and how many each of its rows has.
    start: i32,
    row_words: i32,
    @size(12) planes: i32,
}

@group(0) @binding(4) var<storage> boxes: array<CellBox>;
@group(0) @binding(5) var<storage, read_write> words: array<u32>;

var<private> cell_box: CellBox;

// Returns whether there is one.
fn open_box(index: u32) -> bool {
    cell_box = boxes[min(index, arrayLength(&boxes) - 1)];
    first_z = cell_box.place * band.size.z;
    return index < arrayLength(&boxes);
}

// The row counts from the parcel's first.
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

// The rest of each world dies.
@compute @workgroup_size(8, 8)
fn put(@builtin(global_invocation_id) invocation: vec3u) {
    let row = vec2i(invocation.yz);
    if open_box(invocation.x) && row.x < band.size.y {
        for (var texel = 0; texel < band.columns * band.planes; texel++) {
            let column = texel % band.columns;
            store(column, row, texel / band.columns, gather(column, row, texel / band.columns));
        }
    }
}

// A parcel must begin at a multiple of 32 in x.
@compute @workgroup_size(8, 8)
fn take(@builtin(global_invocation_id) invocation: vec3u) {
    let row = vec2i(invocation.yz);
    if open_box(invocation.x) && all(row < cell_box.size.yz) {
        for (var plane = 0; plane < cell_box.planes; plane++) {
            for (var word = 0; 32 * word < cell_box.size.x; word++) {
                let x = cell_box.first.x + 32 * word;
                let cells = plain_word(load(x / TEXEL, cell_box.first.yz + row, plane), x % TEXEL);
                words[index_in_box(word, row, plane)] = cells & low_bits(cell_box.size.x - 32 * word);
            }
        }
    }
}
