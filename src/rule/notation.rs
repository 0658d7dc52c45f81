//! Reads a rule from its spelling, in any notation.

use super::{Condition, Counts, Dimensions, Neighbourhood, Rule, Transitions, TruthTable};
use crate::words::{Count, Message, ToMessage, message};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.message())]
pub(super) enum SpellingProblem {
    Unknown,
    Table,
    Map,
    Letter(u32, char),
    Misspelt(&'static str),
    TooManyNeighbours { count: u32, neighbours: u32 },
    Backwards(u32, u32),
    States(u32),
    Unsupported(Message),
}

impl ToMessage for SpellingProblem {
    fn message(&self) -> Message {
        match self {
            Self::Unknown => message!("rule-unknown"),
            Self::Table => message!("rule-table"),
            Self::Map => message!("rule-map"),
            Self::Letter(count, letter) => message!("rule-letter", count, letter),
            Self::Misspelt(name) => message!("rule-misspelt", name),
            Self::TooManyNeighbours { count, neighbours } => {
                message!("rule-too-many-neighbours", count, neighbours)
            }
            Self::Backwards(first, last) => message!("rule-backwards", first, last),
            Self::States(count) => message!(
                "rule-states",
                states = message!("states", count = Count((*count).into())),
                most = Rule::MAX_STATES
            ),
            Self::Unsupported(family) => message!("rule-unsupported", family),
        }
    }
}

pub(super) const TRIANGULAR: Message = message!("family-triangular");
pub(super) const MARGOLUS: Message = message!("family-margolus");
pub(super) const LARGER_THAN_LIFE: Message = message!("family-range");

pub(super) fn parse(text: &str, expected: Dimensions) -> Result<Rule, SpellingProblem> {
    let text: String = text.split_whitespace().collect();
    if let Some((_, rest)) = text.split_at_checked(3).filter(|it| it.0.eq_ignore_ascii_case("MAP"))
    {
        let (neighbourhood, table, count) = TruthTable::read(rest).ok_or(SpellingProblem::Map)?;
        return Ok(Rule::of_table(neighbourhood, table, count.map_or(Ok(2), states)?));
    }
    let text = text.to_ascii_uppercase();
    let parts: Vec<&str> = text.split('/').collect();
    if let Some(rest) = text.strip_prefix("3D") {
        return golly_3d(rest);
    }
    if let Some(family) = other_family(&text) {
        return Err(SpellingProblem::Unsupported(family));
    }
    let digits = text.strip_prefix("LIFE").unwrap_or(&text);
    match parts[..] {
        [first, second, states, suffix] => with_decay([first, second], states, suffix),
        [_] if digits.len() == 4 && digits.bytes().all(|c| c.is_ascii_digit()) => bays(digits),
        [_, _, _] if expected == Dimensions::Three && is_numeric(&parts.concat()) => {
            Err(SpellingProblem::Unsupported(message!("family-three-parts")))
        }
        _ => birth_and_survival(&text, expected),
    }
}

/// Recognises the unsupported rule families of Golly and LifeViewer by their prefix or suffix.
fn other_family(text: &str) -> Option<Message> {
    let counts = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
    // X, Y and Z are a triangle's counts from 10 to 12.
    let is_counts = |rest: &str| {
        rest.contains(|c: char| c.is_ascii_digit())
            && rest.chars().all(|c| c.is_ascii_digit() || "BSCGXYZ/_".contains(c))
    };
    let ends_with = |suffixes: &[&str]| {
        suffixes.iter().any(|suffix| text.strip_suffix(suffix).is_some_and(is_counts))
    };
    match text.split_at_checked(1)? {
        _ if text.ends_with("INVESTIGATOR") => Some(message!("family-investigator")),
        _ if text.contains('|') => Some(message!("family-alternating")),
        _ if text.starts_with("2PCA4") => Some(message!("family-partitioned")),
        _ if ends_with(&["L", "LE", "LV", "LI", "LO", "LB", "LR"]) => Some(TRIANGULAR),
        _ if ends_with(&["HT"]) => Some(message!("family-tripod")),
        ("M", rest) if counts(rest) && rest.contains(',') || rest.starts_with("S,D") => {
            Some(MARGOLUS)
        }
        ("R", rest) if counts(rest) && rest.contains(',') => Some(LARGER_THAN_LIFE),
        ("W", rest) if counts(rest) => Some(message!("family-wolfram")),
        _ => None,
    }
}

/// Returns the birth and survival halves without their `B` and `S`. If neither letter is given, survival comes first.
fn in_order([first, second]: [&str; 2]) -> (&str, &str) {
    let birth_first = first.starts_with('B') || second.starts_with('S');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    (birth.strip_prefix('B').unwrap_or(birth), survival.strip_prefix('S').unwrap_or(survival))
}

/// Parses `B3/S23`, `S23B3`, `B234` or `23/3`, with optional Hensel letters, states and neighbourhood.
fn birth_and_survival(text: &str, expected: Dimensions) -> Result<Rule, SpellingProblem> {
    let (text, suffix) = without_suffix(text);
    let (text, states) = without_states(&text)?;
    let (first, second) = match text.split_once(['/', '_']) {
        Some(sides) => sides,
        None if text.starts_with(['B', 'S']) => {
            text.split_at(text[1..].find(['B', 'S']).map_or(text.len(), |at| at + 1))
        }
        None => return Err(SpellingProblem::Unknown),
    };
    let (birth, survival) = in_order([first, second]);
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
        return Err(SpellingProblem::Unknown);
    }
    if suffix.is_some() {
        return Err(SpellingProblem::Unsupported(message!("family-letters")));
    }
    let conditions = [Condition::read(birth)?, Condition::read(survival)?];
    Ok(Rule { neighbourhood, transitions: Transitions::Conditions(conditions), states })
}

/// Removes the `V` or `H` at the end of the rule or of its counts, and returns the neighbourhood that it names.
fn without_suffix(text: &str) -> (String, Option<Neighbourhood>) {
    let at =
        text.rfind(['V', 'H']).filter(|&at| matches!(text.get(at + 1..at + 2), None | Some("/")));
    let Some(at) = at else { return (text.into(), None) };
    let is_hexagonal = text[at..].starts_with('H');
    let neighbourhood =
        if is_hexagonal { Neighbourhood::Hexagonal } else { Neighbourhood::VonNeumann };
    ([&text[..at], &text[at + 1..]].concat(), Some(neighbourhood))
}

/// Splits the number of states off `345/2/4`, `B2/S/C3` or `G3B2S`.
fn without_states(text: &str) -> Result<(&str, u16), SpellingProblem> {
    if let Some((rest, at)) = text.strip_prefix('G').zip(text.find('B')) {
        return Ok((&text[at..], states(rest[..at - 1].trim_end_matches('/'))?));
    }
    match text.rsplit_once('/').filter(|(sides, _)| sides.contains('/')) {
        Some((sides, last)) => Ok((sides, states(last.strip_prefix(['C', 'G']).unwrap_or(last))?)),
        None => Ok((text, 2)),
    }
}

fn states(text: &str) -> Result<u16, SpellingProblem> {
    let states = number(text)?;
    let is_possible = (2..=u32::from(Rule::MAX_STATES)).contains(&states);
    if is_possible { Ok(states as u16) } else { Err(SpellingProblem::States(states)) }
}

/// Parses Bays' notation, such as `4555`: the least and most neighbours to survive, then to be born.
fn bays(text: &str) -> Result<Rule, SpellingProblem> {
    let range = |at: usize| format!("{}-{}", &text[at..=at], &text[at + 1..=at + 1]);
    rule_3d(&range(0), &range(2), 2, Neighbourhood::Cube)
}

/// Parses what follows the `3D` of Golly's `3D4,5/5` and `3D0..6/1,3F`.
fn golly_3d(text: &str) -> Result<Rule, SpellingProblem> {
    let counts = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let neighbourhood = match &text[counts.len()..] {
        "" | "M" => Neighbourhood::Cube,
        "F" | "V" => Neighbourhood::Faces,
        "C" => return Err(SpellingProblem::Unsupported(message!("family-corners"))),
        "E" => return Err(SpellingProblem::Unsupported(message!("family-edges"))),
        "H" => return Err(SpellingProblem::Unsupported(message!("family-hexahedral"))),
        _ => return Err(SpellingProblem::Unknown),
    };
    let (survival, birth) = counts.split_once('/').ok_or(SpellingProblem::Unknown)?;
    rule_3d(survival, birth, 2, neighbourhood)
}

/// Parses the four parts of `4/4/5/M` or `B4/S4/5/Moore`.
fn with_decay(sides: [&str; 2], count: &str, suffix: &str) -> Result<Rule, SpellingProblem> {
    let neighbourhood = match suffix {
        "M" | "MOORE" => Neighbourhood::Cube,
        "N" | "V" | "VN" | "NEUMANN" | "VONNEUMANN" => Neighbourhood::Faces,
        _ => return Err(SpellingProblem::Unknown),
    };
    let (birth, survival) = in_order(sides);
    rule_3d(survival, birth, states(count.trim_start_matches(['C', 'G']))?, neighbourhood)
}

fn rule_3d(
    survival: &str,
    birth: &str,
    states: u16,
    neighbourhood: Neighbourhood,
) -> Result<Rule, SpellingProblem> {
    let (birth, survival) = (numbers(birth, neighbourhood)?, numbers(survival, neighbourhood)?);
    Ok(Rule::totalistic(neighbourhood, birth, survival, states))
}

fn is_numeric(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_digit() || ",-.".contains(c))
}

fn number(text: &str) -> Result<u32, SpellingProblem> {
    text.parse().map_err(|_| SpellingProblem::Unknown)
}

/// Parses counts of one digit each, such as `236`.
fn digits(text: &str, neighbourhood: Neighbourhood) -> Result<Counts, SpellingProblem> {
    let list: Vec<String> = text.chars().map(String::from).collect();
    numbers(&list.join(","), neighbourhood)
}

/// Parses a list of counts and ranges, such as `2,13-15,20..26`.
fn numbers(text: &str, neighbourhood: Neighbourhood) -> Result<Counts, SpellingProblem> {
    let neighbours = neighbourhood.neighbours();
    let mut counts = Counts::default();
    for item in text.split_terminator(',') {
        let (low, high) = item.split_once("..").or(item.split_once('-')).unwrap_or((item, item));
        let (low, high) = (number(low)?, number(high)?);
        if low > high {
            return Err(SpellingProblem::Backwards(low, high));
        }
        if high > neighbours {
            return Err(SpellingProblem::TooManyNeighbours { count: high, neighbours });
        }
        counts.0 |= (2 << high) - (1 << low);
    }
    Ok(counts)
}
