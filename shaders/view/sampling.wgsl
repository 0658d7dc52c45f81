// Reads the caches of a sheet.
//
// A pixel shows the exact average of the cached texels under a box of its own size, so nothing
// shimmers as the view moves. Zoomed out, it also shows a dot wherever there are cells.

// The most texels that a box may span.
const LONGEST_BOX = 8.0;

// The wrapped cell under a place, which must be less than two worlds from the focus.
fn cell_at(place: vec2f) -> vec2i {
    var cell = surface.focus + vec2i(floor(place));
    for (var turn = 0; turn < 2; turn++) {
        cell += surface.world * (vec2i(cell < vec2i()) - vec2i(cell >= surface.world));
    }
    return cell;
}

fn texel_of(cell: vec2i, coverage: Coverage, level: u32) -> vec2i {
    let texel = (cell >> vec2u(level)) - coverage.first;
    let around = ((surface.world - 1) >> vec2u(level)) + 1;
    return select(texel, texel + around, texel < vec2i());
}

// The fractions that are alive, newborn and in trails, averaged from `low` to `high`.
fn average(cache: texture_2d<f32>, coverage: Coverage, mip: u32, low: vec2f, high: vec2f) -> vec3f {
    let level = coverage.level + mip;
    let rest = (1 << level) - 1;
    let first = cell_at(low);
    var total = vec3f();
    var cell = first;
    var place = floor(low);
    while place.y < high.y {
        // The texel ends at its own edge or the world's.
        let end = min((cell | vec2i(rest)) + 1, surface.world);
        let next = place + vec2f(end - cell);
        let overlap = min(next, high) - max(place, low);
        let root = textureLoad(cache, texel_of(cell, coverage, level), i32(mip)).rgb;
        total += root * root * overlap.x * overlap.y;

        let wrapped = select(end, vec2i(), end == surface.world);
        let row_ends = next.x >= high.x;
        cell = select(vec2i(wrapped.x, cell.y), vec2i(first.x, wrapped.y), row_ends);
        place = select(vec2f(next.x, place.y), vec2f(floor(low.x), next.y), row_ends);
    }
    return total / ((high.x - low.x) * (high.y - low.y));
}

// The detail cache's weight for a box: 0 outside the cache, and fading out before its texels get too small.
fn detail_weight(low: vec2f, high: vec2f) -> f32 {
    let coverage = surface.detail;
    let first = texel_of(cell_at(low), coverage, coverage.level);
    let last = texel_of(cell_at(high), coverage, coverage.level);
    let texels = max(high.x - low.x, high.y - low.y) / f32(1 << coverage.level);
    let fade = 1 - smoothstep(LONGEST_BOX * 0.6, LONGEST_BOX, texels);
    return select(0, fade, all(max(first, last) < coverage.size));
}

// The part of a box that is inside the world, and the fraction of the box that it is.
struct Box {
    low: vec2f,
    high: vec2f,
    share: f32,
}

fn box_around(place: vec2f, size: vec2f, may_wrap: bool) -> Box {
    if may_wrap {
        return Box(place - size / 2, place + size / 2, 1);
    }
    let low = max(place - size / 2, vec2f(-surface.focus));
    let high = min(place + size / 2, vec2f(surface.world - surface.focus));
    let inside = max(high - low, vec2f()) / size;
    return Box(low, high, inside.x * inside.y);
}

// The average from whichever mip of a cache suits the box.
fn filtered(cache: texture_2d<f32>, coverage: Coverage, box: Box, size: vec2f) -> vec3f {
    let fine = max(min(size.x, size.y), max(size.x, size.y) * 2 / LONGEST_BOX);
    let mip = u32(max(log2(fine) - f32(coverage.level), 0));
    return average(cache, coverage, min(mip, coverage.last_mip), box.low, box.high);
}

fn shares_under(place: vec2f, footprint: vec2f) -> vec3f {
    let box = box_around(place, footprint, surface.endless == 0);
    if box.share == 0 {
        return vec3f();
    }
    let weight = detail_weight(box.low, box.high);
    var shares = vec3f();
    if weight > 0 {
        let tint = vec3f(1, surface.detail_tint, select(surface.detail_tint, 1, (surface.tint == DIFFERENCE) | (surface.tint == SIGNALS)));
        shares = average(detail, surface.detail, 0, box.low, box.high) * tint * weight;
    }
    if weight < 1 {
        shares += filtered(overview, surface.overview, box, footprint) * (1 - weight);
    }
    return shares * box.share;
}

// Samples the heat cache, blurred over at least `tiles` of its tiles.
fn heat_under(place: vec2f, footprint: vec2f, tiles: f32) -> vec2f {
    let size = min(max(footprint, vec2f(tiles * f32(1 << surface.heat.level))), vec2f(surface.world));
    let box = box_around(place, size, surface.endless == 0);
    if box.share == 0 {
        return vec2f();
    }
    return filtered(heat, surface.heat, box, size).rg * box.share;
}

// Returns whether the cell at an offset from a place is alive, and whether it is in a decay state.
fn state_of(place: vec2f, offset: vec2i) -> vec2<bool> {
    let centre = select(cell_at(place), surface.focus + vec2i(floor(place)), surface.wraps == 0);
    let folded = fold(explain.topology, vec3i(centre + offset, 0));
    let texel = texel_of(folded.cell.xy, surface.detail, 0);
    var shares = textureLoad(overview, folded.cell.xy, 0);
    if surface.detail.level == 0 && all(texel < surface.detail.size) {
        shares = textureLoad(detail, texel, 0);
    }
    let is_fading = surface.has_decay == 1 && shares.g > 0;
    return vec2(folded.exists && shares.r > 0.5 && !is_fading, is_fading);
}

fn square_around(place: vec2f) -> u32 {
    var square = 0u;
    for (var bit = 0u; bit < 9; bit++) {
        square |= u32(state_of(place, vec2i(vec2u(bit % 3, bit / 3)) - 1).x) << bit;
    }
    return square;
}

fn life_under(place: vec2f, footprint: vec2f) -> PixelCells {
    var life = PixelCells(shares_under(place, footprint), vec2f(), 0, 0);
    let mean = sqrt(footprint.x * footprint.y);
    life.distance = smoothstep(1.2, 3.5, mean * style.grain);
    if life.distance > 0 {
        // A pixel that holds a cell is covered, whatever its shape.
        let dots = dots_under(place, footprint);
        life.dots = max(dots.xy, saturate(life.shares.rb * mean * mean));
        life.filled = smoothstep(0, 0.006, min(dots.z, life.shares.r)) * smoothstep(8, 24, mean * style.grain);
    }
    return life;
}
