// The worlds of a batch that a dispatch works on. `band` describes any one of the worlds.

struct Member {
    // The world's rule as data, if each world has its own.
    rule: vec4u,
    @size(16) place: i32,
}

@group(0) @binding(5) var<storage> members: array<Member>;

// An invocation's member, and its strip in that world. The strip is empty if the invocation has nothing to do.
struct Job {
    member: i32,
    strip: Strip,
}

// Returns an invocation's job, and selects its world by setting `first_z`.
fn take_job(invocation: u32) -> Job {
    let each = band.columns * strips.count;
    let member = i32(invocation) / each;
    let last = i32(arrayLength(&members)) - 1;
    var strip = strip_of(i32(invocation) % each);
    strip.bottom = select(strip.bottom, strip.top, member > last);
    first_z = members[min(member, last)].place * band.size.z;
    return Job(member, strip);
}
