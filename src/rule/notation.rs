//! Reads a rule from its spelling, in any notation.

use super::hensel::{self, Slip};
use super::{Counts, Dimensions, Letters, Neighbourhood, Rule};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(super) enum Problem {
    #[error("is not supported: write one such as B3/S23, or pick a name from `vida list rules`")]
    Unknown,
    #[error(
        "is not supported: if it names a rule table, Golly can run it; `vida list rules` has the \
         names that Vida knows"
    )]
    Table,
    #[error("has {0}{1}, but no arrangement of {0} neighbours has that letter")]
    Letter(u32, char),
    #[error("is not known: did you mean {0}?")]
    Misspelt(&'static str),
    #[error("counts {count} neighbours, but a cell has only {neighbours} neighbours")]
    TooManyNeighbours { count: u32, neighbours: u32 },
    #[error("has the range {0} to {1}, which runs backwards")]
    Backwards(u32, u32),
    #[error("has {0} states, and a rule may have 2 to {max}", max = Rule::MAX_STATES)]
    States(u32),
    #[error("uses {0}, which is not supported")]
    Unsupported(&'static str),
}

pub(super) fn parse(text: &str, expected: Dimensions) -> Result<Rule, Problem> {
    let text: String = text.to_ascii_uppercase().split_whitespace().collect();
    let parts: Vec<&str> = text.split('/').collect();
    if let Some(rest) = text.strip_prefix("3D") {
        return golly_3d(rest);
    }
    if let Some(family) = other_family(&text) {
        return Err(Problem::Unsupported(family));
    }
    match parts[..] {
        [survival, birth, states, suffix] => with_decay(survival, birth, states, suffix),
        [digits] if digits.len() == 4 && digits.bytes().all(|c| c.is_ascii_digit()) => bays(digits),
        [_, _, _] if expected == Dimensions::Three && is_numeric(&parts.concat()) => {
            Err(Problem::Unsupported("three parts with no neighbourhood after them (/M or /N)"))
        }
        _ => birth_and_survival(&text, expected),
    }
}

/// Golly's other families of rule, which are told by how they begin.
fn other_family(text: &str) -> Option<&'static str> {
    let counts = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
    match text.split_at_checked(1)? {
        _ if text.starts_with("MAP") && text.len() > 8 => {
            Some("a MAP table of every neighbourhood")
        }
        ("R", rest) if counts(rest) && rest.contains(',') => Some("a range (Larger than Life)"),
        ("W", rest) if counts(rest) => Some("Wolfram's one-dimensional numbering"),
        _ => None,
    }
}

/// `B3/S23`, `S23B3`, `B234` or `23/3`, perhaps with letters, states and a neighbourhood.
fn birth_and_survival(text: &str, expected: Dimensions) -> Result<Rule, Problem> {
    let (text, suffix) = without_suffix(text);
    let (text, states) = without_states(&text)?;
    let (first, second) = match text.split_once(['/', '_']) {
        Some(sides) => sides,
        None if text.starts_with(['B', 'S']) => {
            text.split_at(text[1..].find(['B', 'S']).map_or(text.len(), |at| at + 1))
        }
        None => return Err(Problem::Unknown),
    };
    let birth_first = first.starts_with('B') || second.starts_with('S');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    let birth = birth.strip_prefix('B').unwrap_or(birth);
    let survival = survival.strip_prefix('S').unwrap_or(survival);

    let both = [birth, survival].concat();
    let neighbourhood = suffix.unwrap_or(match expected {
        Dimensions::Three if is_numeric(&both) => Neighbourhood::Cube,
        _ => Neighbourhood::Moore,
    });
    if is_numeric(&both) {
        let read = if both.contains([',', '-', '.']) { numbers } else { digits };
        let (birth, survival) = (read(birth, neighbourhood)?, read(survival, neighbourhood)?);
        return Ok(Rule::totalistic(neighbourhood, birth, survival, states));
    }
    if [birth, survival].iter().any(|side| side.starts_with(|c: char| !c.is_ascii_digit())) {
        return Err(Problem::Unknown);
    }
    if suffix.is_some() {
        return Err(Problem::Unsupported("letters with the V or H neighbourhood"));
    }
    let (birth, birth_letters) = with_letters(birth)?;
    let (survival, survival_letters) = with_letters(survival)?;
    Ok(Rule { neighbourhood, birth, survival, birth_letters, survival_letters, states })
}

/// Takes out the `V` or `H` that ends the rule, or its counts.
fn without_suffix(text: &str) -> (String, Option<Neighbourhood>) {
    let at =
        text.rfind(['V', 'H']).filter(|&at| matches!(text.get(at + 1..at + 2), None | Some("/")));
    let Some(at) = at else { return (text.into(), None) };
    let is_hexagonal = text[at..].starts_with('H');
    let neighbourhood =
        if is_hexagonal { Neighbourhood::Hexagonal } else { Neighbourhood::VonNeumann };
    ([&text[..at], &text[at + 1..]].concat(), Some(neighbourhood))
}

/// Takes the states out of `345/2/4`, `B2/S/C3` or `G3B2S`.
fn without_states(text: &str) -> Result<(&str, u16), Problem> {
    if let Some((rest, at)) = text.strip_prefix('G').zip(text.find('B')) {
        return Ok((&text[at..], states(rest[..at - 1].trim_end_matches('/'))?));
    }
    match text.rsplit_once('/').filter(|(sides, _)| sides.contains('/')) {
        Some((sides, last)) => Ok((sides, states(last.strip_prefix(['C', 'G']).unwrap_or(last))?)),
        None => Ok((text, 2)),
    }
}

fn states(text: &str) -> Result<u16, Problem> {
    let states = number(text)?;
    let is_possible = (2..=u32::from(Rule::MAX_STATES)).contains(&states);
    if is_possible { Ok(states as u16) } else { Err(Problem::States(states)) }
}

fn with_letters(text: &str) -> Result<(Counts, Letters), Problem> {
    hensel::read(text).map_err(|slip| match slip {
        Slip::NoSuchLetter(count, letter @ 'a'..='z') => Problem::Letter(count, letter),
        Slip::Malformed if text.contains('9') => {
            Problem::TooManyNeighbours { count: 9, neighbours: 8 }
        }
        _ => Problem::Unknown,
    })
}

/// Bays' `4555`: the least and most neighbours to survive, then to be born.
fn bays(text: &str) -> Result<Rule, Problem> {
    let range = |at: usize| format!("{}-{}", &text[at..=at], &text[at + 1..=at + 1]);
    spatial(&range(0), &range(2), 2, Neighbourhood::Cube)
}

/// What follows the `3D` of Golly's `3D4,5/5` and `3D0..6/1,3F`.
fn golly_3d(text: &str) -> Result<Rule, Problem> {
    let counts = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let neighbourhood = match &text[counts.len()..] {
        "" | "M" => Neighbourhood::Cube,
        "F" | "V" => Neighbourhood::Faces,
        "C" => return Err(Problem::Unsupported("the corner neighbourhood (C)")),
        "E" => return Err(Problem::Unsupported("the edge neighbourhood (E)")),
        "H" => return Err(Problem::Unsupported("the hexahedral neighbourhood (H)")),
        _ => return Err(Problem::Unknown),
    };
    let (survival, birth) = counts.split_once('/').ok_or(Problem::Unknown)?;
    spatial(survival, birth, 2, neighbourhood)
}

/// The four parts of `4/4/5/M`.
fn with_decay(survival: &str, birth: &str, count: &str, suffix: &str) -> Result<Rule, Problem> {
    let neighbourhood = match suffix {
        "M" => Neighbourhood::Cube,
        "N" | "VN" => Neighbourhood::Faces,
        _ => return Err(Problem::Unknown),
    };
    spatial(survival, birth, states(count)?, neighbourhood)
}

fn spatial(
    survival: &str,
    birth: &str,
    states: u16,
    neighbourhood: Neighbourhood,
) -> Result<Rule, Problem> {
    let (birth, survival) = (numbers(birth, neighbourhood)?, numbers(survival, neighbourhood)?);
    Ok(Rule::totalistic(neighbourhood, birth, survival, states))
}

fn is_numeric(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_digit() || ",-.".contains(c))
}

fn number(text: &str) -> Result<u32, Problem> {
    text.parse().map_err(|_| Problem::Unknown)
}

/// `236`: a count for each digit.
fn digits(text: &str, neighbourhood: Neighbourhood) -> Result<Counts, Problem> {
    let list: Vec<String> = text.chars().map(String::from).collect();
    numbers(&list.join(","), neighbourhood)
}

/// `2,13-15,20..26`.
fn numbers(text: &str, neighbourhood: Neighbourhood) -> Result<Counts, Problem> {
    let neighbours = neighbourhood.neighbours();
    let mut counts = Counts::default();
    for item in text.split_terminator(',') {
        let (low, high) = item.split_once("..").or(item.split_once('-')).unwrap_or((item, item));
        let (low, high) = (number(low)?, number(high)?);
        if low > high {
            return Err(Problem::Backwards(low, high));
        }
        if high > neighbours {
            return Err(Problem::TooManyNeighbours { count: high, neighbours });
        }
        counts.0 |= (2 << high) - (1 << low);
    }
    Ok(counts)
}
