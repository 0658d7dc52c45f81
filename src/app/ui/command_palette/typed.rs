//! Parses numbers and coordinates in the forms that people type.

/// Parses a number such as `30`, `1,000,000`, `1.000.000`, `1 000 000`, `1e6`, `10^6` or `2^20`.
pub fn number(text: &str) -> Option<u64> {
    if let Some((base, power)) = text.split_once('^') {
        return whole(base)?.checked_pow(whole(power)?.try_into().ok()?);
    }
    match text.split_once(['e', 'E']) {
        Some((times, power)) => {
            whole(times)?.checked_mul(10u64.checked_pow(whole(power)?.try_into().ok()?)?)
        }
        None => whole(text),
    }
}

fn whole(text: &str) -> Option<u64> {
    let groups =
        Vec::from_iter(text.trim().split(|it: char| ",._'".contains(it) || it.is_whitespace()));
    let is_grouped = groups.len() == 1
        || (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|it| it.len() == 3);
    let digits = groups.concat();
    digits.parse().ok().filter(|_| is_grouped && !digits.starts_with('+'))
}

/// Parses a generation. With a leading sign, it is relative to `now`.
pub fn generation(text: &str, now: u64) -> Option<u64> {
    match (text.strip_prefix('+'), text.strip_prefix(['-', '−'])) {
        (Some(later), _) => now.checked_add(number(later)?),
        (_, Some(earlier)) => Some(now.saturating_sub(number(earlier)?)),
        _ => number(text),
    }
}

/// Parses coordinates such as `12, -40`, `(12 -40)` or `x=12, y=-40`.
pub fn coordinates(text: &str) -> Option<Vec<i32>> {
    let text = text.replace('−', "-");
    let parts = text.split(|it: char| ",;()=xyz".contains(it) || it.is_whitespace());
    parts.filter(|it| !it.is_empty()).map(|it| it.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generations_and_places_are_read_in_the_usual_spellings() {
        for text in [
            "1000000",
            "1,000,000",
            "1.000.000",
            "1\u{202f}000\u{202f}000",
            "1e6",
            "10^6",
            "+999,950",
        ] {
            assert_eq!(generation(text, 50), Some(1_000_000), "{text}");
        }
        assert_eq!(["-20", "−70"].map(|it| generation(it, 50)), [Some(30), Some(0)]);
        for text in
            ["", "1.5", "12,40", "1e99", "2^64", "++1", "e", "glider", "99999999999999999999"]
        {
            assert_eq!(generation(text, 50), None, "{text}");
        }
        for text in ["12,-40", "(12, −40)", "12 -40", "x=12, y=-40"] {
            assert_eq!(coordinates(text), Some(vec![12, -40]), "{text}");
        }
        assert_eq!(coordinates("1.5, 2"), None);
    }
}
