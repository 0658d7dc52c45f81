// Steps every member of a batch with the `step_strip` of a lone world. The prelude has `take_rule`.

@compute @workgroup_size(WORKGROUP)
fn step_members(@builtin(global_invocation_id) invocation: vec3u) {
    let share = take_share(invocation.x);
    if share.strip.top >= share.strip.bottom {
        return;
    }
    take_rule(members[share.member].rule);
    step_strip(share.strip, i32(invocation.y));
    if any(noted != vec4u()) {
        let reach = flat_reach(share.strip.column);
        for (var side = 0; side < 4; side++) {
            atomicMax(&totals[share.member].trail[side], reach[side]);
        }
    }
}
