// Fills the surface views' caches. A texel holds the shares of its cells that are alive and
// newborn, and the strength of their trails, as square roots so that small shares survive 8 bits.
// With decay states it holds the share that is not dead, and that times its mean age. While a
// butterfly flies, the share that differs takes the place of the trails.
// For the colouring by age, youth takes the place of being newborn.

struct AgeUniforms {
    // The age of the oldest generation that is known.
    oldest: u32,
    // The generations after a death at which its trail is gone; 0 for no trails.
    trail: u32,
    @size(8) shows_age: u32,
}

// For 32 cells, the bit planes of a code: how many generations ago each was last not as it is, or 0 if
// it never was; and in the last plane, whether it is alive.
alias Codes = array<vec4u, 2>;
@group(0) @binding(2) var<storage, read_write> codes_out: array<Codes>;
@group(0) @binding(2) var<storage> codes: array<Codes>;
@group(0) @binding(3) var<uniform> classing: AgeUniforms;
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
    let alive = recall(at, 0);
    var low = vec4u();
    var high = planes_of(alive, ALIVE >> 4);
    var unchanged = 0xffffffffu;
    for (var age = 1u; (age < ring.held) & (unchanged != 0); age++) {
        let changed = unchanged & (alive ^ recall(at, age));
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
    let span = f32(max(classing.trail, 2) - 1);
    let trail = f32(!is_alive & (since > 0) & (classing.trail > 0)) * (1 - (f32(since) - 1) / span);
    let age = f32(select(since - 1, classing.oldest, since == 0));
    let youth = select(f32(since == 1), sqrt(1 - sqrt(saturate(age / span))), classing.shows_age == 1);
    return vec4f(f32(is_alive), f32(is_alive) * youth, trail, 1);
}

// A square with any cell in it stays above zero, however large it is.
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

// Alpha is the share of a texel that is inside the world.
@fragment
fn from_finer(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    var total = vec4f();
    for (var child = 0; child < 4; child++) {
        let root = textureLoad(finer, 2 * vec2i(texel.xy) + vec2i(child & 1, child >> 1), 0);
        total += vec4f(root.rgb * root.rgb, 1) * root.a;
    }
    return vec4f(roots(total.rgb / max(total.a, 1e-6)), max(total.a / 4, sign(total.a) / 255));
}
