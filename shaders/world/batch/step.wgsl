// Steps every member of a batch with the same `step_strip` as a single world. The prelude defines `take_rule`.

@compute @workgroup_size(WORKGROUP)
fn step_members(@builtin(global_invocation_id) invocation: vec3u) {
    let job = take_job(invocation.x);
    if job.strip.top >= job.strip.bottom {
        return;
    }
    take_rule(members[job.member].rule);
    step_strip(job.strip, i32(invocation.y));
}
