// How a step kernel divides its work: each invocation slides down a strip that is one texel wide.

struct Strips {
    // The rows to step.
    first: vec2i,
    end: vec2i,
    height: i32,
    // The number of strips from `first` down to `end` or, with an awake list, in each tile.
    count: i32,
    // On the plane, a B0 rule's cells are stored as their difference from the background. This is
    // that background, before the pass and after it.
    background: vec2u,
    is_on_awake_list: u32,
    // In 3D, the index of this pass's number: see `sleep_3d.wgsl`.
    @size(12) counter: u32,
}

@group(0) @binding(3) var<uniform> strips: Strips;

// Strips are numbered row by row.
fn strip_of(index: i32) -> Strip {
    let top = strips.first.x + index / band.columns * strips.height;
    return Strip(index % band.columns, top, min(top + strips.height, strips.end.x));
}

// Returns the stored row after `y`. A world's only band has no ghosts, and wraps onto itself.
fn next_stored_y(y: i32) -> i32 {
    return select(y + 1, 0, y + 1 == stored_size().x);
}
