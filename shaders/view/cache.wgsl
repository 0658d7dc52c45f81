// Fills the surface views' caches. A texel holds the fractions of its cells that are alive (r) and newborn (g),
// and the strength of their trails (b), as square roots so that small values survive in 8 bits.
// With decay states, r is the fraction that is not dead, and g is that fraction times its mean decay.
// With a butterfly, b is the fraction that differs between the two worlds, and with signals from a period ago.
// When colouring by age, g is how young the cells are.

struct AgeUniforms {
    // The age of the oldest generation that is known.
    oldest: u32,
    // The number of generations after a death at which its trail is gone. 0 disables trails.
    trail: u32,
    @size(8) shows_age: u32,
}

// The bit planes of an 8-bit code for each of 32 cells. The low seven bits are how many generations ago the cell
// last had its other state, or 0 if it never had. The top bit is whether it is alive.
alias Codes = array<vec4u, 2>;
@group(0) @binding(2) var<storage, read_write> codes_out: array<Codes>;
@group(0) @binding(2) var<storage> codes: array<Codes>;
@group(0) @binding(3) var<uniform> ages: AgeUniforms;
const ALIVE = 128u;

@group(0) @binding(1) var<storage> shares: array<vec2f>;
@group(0) @binding(1) var finer: texture_2d<f32>;

const PLANES = vec4u(0, 1, 2, 3);

fn planes_of(cells: u32, code: u32) -> vec4u {
    return ((vec4u(code) >> PLANES) & vec4u(1)) * cells;
}

@compute @workgroup_size(8, 8)
fn classify(@builtin(global_invocation_id) invocation: vec3u) {
    let at = invocation.xy;
    if at.x >= ring.words || at.y >= ring.size.y {
        return;
    }
    let alive = cells_ago(at, 0);
    var low = vec4u();
    var high = planes_of(alive, ALIVE >> 4);
    var unchanged = 0xffffffffu;
    for (var age = 1u; (age < ring.held) & (unchanged != 0); age++) {
        let changed = unchanged & (alive ^ cells_ago(at, age));
        low |= planes_of(changed, age);
        high |= planes_of(changed, age >> 4);
        unchanged ^= changed;
    }
    codes_out[at.y * ring.words + at.x] = Codes(low, high);
}

@fragment
fn from_codes(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    let at = vec2u(texel.xy);
    let planes = codes[at.y * ring.words + at.x / 32];
    let bit = vec4u(at.x % 32);
    let code = dot((((planes[0] >> bit) & vec4u(1)) | (((planes[1] >> bit) & vec4u(1)) << vec4u(4))) << PLANES, vec4u(1));
    let since = code % ALIVE;
    let is_alive = code >= ALIVE;
    let span = f32(max(ages.trail, 2) - 1);
    let trail = f32(!is_alive & (since > 0) & (ages.trail > 0)) * (1 - (f32(since) - 1) / span);
    let age = f32(select(since - 1, ages.oldest, since == 0));
    let youth = select(f32(since == 1), sqrt(1 - sqrt(saturate(age / span))), ages.shows_age == 1);
    return vec4f(f32(is_alive), f32(is_alive) * youth, trail, 1);
}

// Encodes fractions as square roots. A square with any cell in it stays above zero, however large it is.
fn roots(shares: vec3f) -> vec3f {
    return max(sqrt(saturate(shares)), sign(shares) / 255);
}

@fragment
fn from_shares(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    let found = shares[u32(texel.y) * ring.size.x + u32(texel.x)];
    // A full square may add up to a little less than 1.
    let dead = select(1 - found.x, 0, found.x > 1 - 1e-6);
    let share = select(found.x, dead, (ring.inverted & 1) == 1);
    return vec4f(roots(vec3f(share, found.y / f32(max(ring.last_step, 1)), 0)), 1);
}

@fragment
fn from_difference(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    return vec4f(roots(vec3f(shares[u32(texel.y) * ring.size.x + u32(texel.x)].x)), 1);
}

// Builds a mip from the next finer one. Alpha is the fraction of a texel that is inside the world.
@fragment
fn from_finer(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    var total = vec4f();
    for (var child = 0; child < 4; child++) {
        let root = textureLoad(finer, 2 * vec2i(texel.xy) + vec2i(child & 1, child >> 1), 0);
        total += vec4f(root.rgb * root.rgb, 1) * root.a;
    }
    return vec4f(roots(total.rgb / max(total.a, 1e-6)), max(total.a / 4, sign(total.a) / 255));
}
