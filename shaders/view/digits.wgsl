// Distance fields of the digits 0 to 8, made of lines and arcs. A digit is 1 tall, centred on the origin, y down.

fn distance_to_line(point: vec2f, start: vec2f, end: vec2f) -> f32 {
    let along = saturate(dot(point - start, end - start) / dot(end - start, end - start));
    return distance(point, mix(start, end, along));
}

// The arc is the part of a circle within `reach` degrees of `heading`, which is clockwise from x.
fn to_arc(point: vec2f, centre: vec2f, radius: f32, heading: f32, reach: f32) -> f32 {
    let facing = vec2f(cos(radians(heading)), sin(radians(heading)));
    let offset = point - centre;
    let folded = vec2f(dot(offset, facing), abs(offset.x * facing.y - offset.y * facing.x));
    let end = vec2f(cos(radians(reach)), sin(radians(reach)));
    return select(distance(folded, end * radius), abs(length(offset) - radius), folded.x >= end.x * length(offset));
}

fn distance_to_digit(p: vec2f, digit: u32) -> f32 {
    switch digit {
        case 1: {
            return min(distance_to_line(p, vec2f(0.07, -0.5), vec2f(0.07, 0.5)), distance_to_line(p, vec2f(0.07, -0.5), vec2f(-0.19, -0.31)));
        }
        case 2: {
            let strokes = min(distance_to_line(p, vec2f(0.215, -0.04), vec2f(-0.29, 0.5)), distance_to_line(p, vec2f(-0.29, 0.5), vec2f(0.31, 0.5)));
            return min(strokes, to_arc(p, vec2f(0, -0.22), 0.28, -64, 104));
        }
        case 3: {
            return min(to_arc(p, vec2f(-0.01, -0.265), 0.235, -33, 123), to_arc(p, vec2f(0, 0.235), 0.265, 35, 125));
        }
        case 4: {
            let corner = min(distance_to_line(p, vec2f(0.15, -0.5), vec2f(-0.34, 0.24)), distance_to_line(p, vec2f(-0.34, 0.24), vec2f(0.34, 0.24)));
            return min(corner, distance_to_line(p, vec2f(0.15, -0.5), vec2f(0.15, 0.5)));
        }
        case 5: {
            let flag = min(distance_to_line(p, vec2f(0.25, -0.5), vec2f(-0.17, -0.5)), distance_to_line(p, vec2f(-0.17, -0.5), vec2f(-0.23, -0.045)));
            return min(flag, to_arc(p, vec2f(-0.02, 0.19), 0.315, 6, 138));
        }
        case 6: {
            return min(abs(distance(p, vec2f(0, 0.2)) - 0.3), distance_to_line(p, vec2f(0.12, -0.5), vec2f(-0.247, 0.03)));
        }
        case 7: {
            return min(distance_to_line(p, vec2f(-0.3, -0.5), vec2f(0.3, -0.5)), distance_to_line(p, vec2f(0.3, -0.5), vec2f(-0.1, 0.5)));
        }
        case 8: {
            return min(abs(distance(p, vec2f(0, -0.27)) - 0.23), abs(distance(p, vec2f(0, 0.23)) - 0.27));
        }
        default: {
            return abs(length(vec2f(p.x, max(abs(p.y) - 0.2, 0))) - 0.3);
        }
    }
}
