// The worlds of a batch that a dispatch works on, and the totals of each. `band` describes any one of the worlds.

struct Member {
    // The world's rule as data, if each world has its own.
    rule: vec4u,
    @size(16) place: i32,
}

// Each box is stored as the x and y of a `Reach`.
struct MemberTotals {
    population: atomic<u32>,
    changed: atomic<u32>,
    fingerprint: array<atomic<u32>, 2>,
    bounds: array<atomic<i32>, 4>,
    trail: array<atomic<i32>, 4>,
}

@group(0) @binding(5) var<storage> members: array<Member>;
@group(0) @binding(6) var<storage, read_write> totals: array<MemberTotals>;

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

fn reach_2d(column: i32) -> vec4i {
    let reach = noted_reach(column, 0);
    return vec4i(reach.from_end.xy, reach.from_start.xy);
}
