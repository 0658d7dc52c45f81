// The worlds of a batch that a dispatch is for, and what is found out about each. `band` describes any one.

struct Member {
    // As data, if each has its own.
    rule: vec4u,
    @size(16) place: i32,
}

// The boxes are kept as a `Reach`.
struct Totals {
    population: atomic<u32>,
    changed: atomic<u32>,
    fingerprint: array<atomic<u32>, 2>,
    bounds: array<atomic<i32>, 4>,
    trail: array<atomic<i32>, 4>,
}

@group(0) @binding(5) var<storage> members: array<Member>;
@group(0) @binding(6) var<storage, read_write> totals: array<Totals>;

// Makes the world that an invocation works on the present one. It returns which member that is, and
// the invocation's strip in it, which is empty if there is nothing for it to do.
struct Share {
    member: i32,
    strip: Strip,
}

fn take_share(invocation: u32) -> Share {
    let each = band.columns * strips.count;
    let member = i32(invocation) / each;
    let last = i32(arrayLength(&members)) - 1;
    var strip = strip_of(i32(invocation) % each);
    strip.bottom = select(strip.bottom, strip.top, member > last);
    first_z = members[min(member, last)].place * band.size.z;
    return Share(member, strip);
}

fn flat_reach(column: i32) -> vec4i {
    let reach = noted_reach(column, 0);
    return vec4i(reach.from_end.xy, reach.from_start.xy);
}
