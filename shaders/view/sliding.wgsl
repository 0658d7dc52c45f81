// Each function returns the 4×4×4 cells that begin `by` cells into the brick `a`, and go on into the next brick, `b`.

fn slid_x(a: vec2u, b: vec2u, by: u32) -> vec2u {
    let kept = vec2u(0x11111111u * ((1u << (4 - by)) - 1));
    return ((a >> vec2u(by)) & kept) | ((b << vec2u(4 - by)) & ~kept);
}

fn slid_y(a: vec2u, b: vec2u, by: u32) -> vec2u {
    let kept = vec2u(0x00010001u * ((1u << (16 - 4 * by)) - 1));
    return ((a >> vec2u(4 * by)) & kept) | ((b << vec2u(16 - 4 * by)) & ~kept);
}

fn slid_z(a: vec2u, b: vec2u, by: u32) -> vec2u {
    let words = select(vec3u(a, b.x), vec3u(a.y, b), by >= 2);
    return select(words.xy, (words.xy >> vec2u(16)) | (words.yz << vec2u(16)), by % 2 == 1);
}
