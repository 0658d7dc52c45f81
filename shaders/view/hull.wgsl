// Finds the cells that a smooth surface or a ramp may reach into.

@group(0) @binding(0) var bricks: texture_3d<u32>;
@group(0) @binding(1) var hull: texture_storage_3d<rg32uint, write>;

fn brick_at(at: vec3i) -> vec2u {
    let inside = clamp(at, vec3i(), vec3i(textureDimensions(bricks)) - 1);
    return textureLoad(bricks, inside, 0).xy * u32(all(at == inside));
}

fn widened(at: vec3i) -> vec2u {
    let own = brick_at(at);
    return own | slid_x(brick_at(at - vec3i(1, 0, 0)), own, 3) | slid_x(own, brick_at(at + vec3i(1, 0, 0)), 1);
}

fn spread(at: vec3i) -> vec2u {
    let own = widened(at);
    return own | slid_y(widened(at - vec3i(0, 1, 0)), own, 3) | slid_y(own, widened(at + vec3i(0, 1, 0)), 1);
}

@compute @workgroup_size(8, 8)
fn grow_hull(@builtin(global_invocation_id) brick: vec3u) {
    if any(brick >= textureDimensions(hull)) {
        return;
    }
    let at = vec3i(brick);
    let up = vec3i(0, 0, 1);
    var cells = brick_at(at) | slid_z(brick_at(at), brick_at(at + up), 1);
    if IS_SMOOTH == 1 {
        let own = spread(at);
        let above = spread(at + up);
        cells = own | slid_z(spread(at - up), own, 3) | slid_z(own, above, 1) | (slid_z(own, above, 2) * HAS_SUPPORTS);
    }
    textureStore(hull, brick, vec4u(cells, 0, 0));
}
