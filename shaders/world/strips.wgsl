// How a step kernel shares out its work: an invocation slides down a strip one texel wide.

struct Strips {
    // The rows to step.
    first: vec2i,
    end: vec2i,
    height: i32,
    // Strips from `first` down to `end`; or, on an awake list, in each tile.
    count: i32,
    // On the plane, a B0 rule's cells are stored as their difference from the background. This is
    // that background, before the pass and after it.
    background: vec2u,
    @size(16) is_on_awake_list: u32,
}

@group(0) @binding(3) var<uniform> strips: Strips;

// Those of a whole row of strips come before the next.
fn strip_of(index: i32) -> Strip {
    let top = strips.first.x + index / band.columns * strips.height;
    return Strip(index % band.columns, top, min(top + strips.height, strips.end.x));
}

// The stored row after `y`. A lone band has no ghosts, and wraps onto itself.
fn next_stored_y(y: i32) -> i32 {
    return select(y + 1, 0, y + 1 == stored_size().x);
}
