// Writes a slab of cubes with their shades: see `source.rs`.

struct ShadingUniforms {
    // The slab's size.
    size: vec3u,
    words: u32,
    // The slab's first z in the volume, and the filled height of the volume.
    bottom: u32,
    height: u32,
    hide_ash: u32,
    // The age that has the last shade.
    oldest: u32,
    // For a 3D world: the words per row and the planes of `source` in `solid.wgsl`.
    source_words: u32,
    source_planes: u32,
    neighbours: u32,
    // 1 if the ring's region has a margin around the stack.
    margin: u32,
}

@group(0) @binding(2) var<uniform> shading: ShadingUniforms;
@group(0) @binding(3) var<storage, read_write> slab: array<u32>;

const LAST_SHADE = 15u;
const SLAB_PLANES = 6u;

fn is_in_slab(at: vec3u) -> bool {
    return at.x < shading.words && at.y < shading.size.y;
}

// The bits of a word that are in the slab.
fn real_cells(word: u32) -> u32 {
    let count = shading.size.x - min(32 * word, shading.size.x);
    return select((1u << count) - 1, 0xffffffffu, count >= 32);
}

// Returns the four bit planes that give `cells` the value `shade`.
fn in_shade(cells: u32, shade: u32) -> vec4u {
    return ((vec4u(shade) >> vec4u(0, 1, 2, 3)) & vec4u(1)) * cells;
}

fn store(at: vec3u, cubes: u32, shades: vec4u, newborn: u32) {
    let stride = shading.size.y * shading.words;
    let first = at.z * SLAB_PLANES * stride + at.y * shading.words + at.x;
    slab[first] = cubes;
    slab[first + stride] = shades.x;
    slab[first + 2 * stride] = shades.y;
    slab[first + 3 * stride] = shades.z;
    slab[first + 4 * stride] = shades.w;
    slab[first + 5 * stride] = newborn & cubes;
}

// Shades each of `cells` by the generations since its last birth, as of the ring's layer `age`.
fn shades_of_age(at: vec2u, age: u32, cells: u32) -> vec4u {
    var shades = vec4u();
    var left = cells;
    for (var lived = 0u; left != 0; lived++) {
        var born = left;
        if lived < shading.oldest && age + lived + 1 < ring.held {
            born &= cells_ago(at, age + lived) & ~cells_ago(at, age + lived + 1);
        }
        shades |= in_shade(born, u32(round(f32(LAST_SHADE) * sqrt(f32(lived) / f32(shading.oldest)))));
        left ^= born;
    }
    return shades;
}
