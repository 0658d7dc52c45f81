//! Parses RLE's size line, `x = 3, y = 3, rule = B3/S23`. Its keys may be in any order, and other text may adjoin it.

use super::text::strip_prefix;
use super::{Header, Problem};
use crate::rule::Rule;

const AXES: [&str; 3] = ["x", "y", "z"];
/// The maximum length of a rule that shares its line with the cells.
const LONGEST_RULE: usize = 200;

/// What follows `key =`.
fn after_key<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || c == ',' || c == ';');
    Some(strip_prefix(text, key)?.trim_start().strip_prefix('=')?.trim_start())
}

fn is_numeral(c: char) -> bool {
    c.is_ascii_digit() || c == '-'
}

/// Returns the offset at which a size line begins in `line`, after any junk.
pub fn find(line: &str) -> Option<usize> {
    let is_size = |&at: &usize| {
        let rest = after_key(&line[at..], "x").map(|rest| rest.trim_start_matches(is_numeral));
        rest.is_some_and(|rest| at == 0 || after_key(rest, "y").is_some())
    };
    let line_has_keys = line.contains('=').then_some(line)?;
    let size = line_has_keys.match_indices(['x', 'X']).map(|(at, _)| at).find(is_size)?;
    let mut before = line[..size].match_indices(['r', 'R']).map(|(at, _)| at);
    before.find(|&at| after_key(&line[at..], "rule").is_some()).or(Some(size))
}

/// Whether `line` continues a size line that was broken, or is a size line that starts with a key other than `x`.
pub fn is_part(line: &str) -> bool {
    ["y", "z", "rule"].into_iter().any(|key| after_key(line, key).is_some())
}

/// Returns the offset of the `x =`, `y =` or `z =` that follows a rule.
fn next_side(text: &str) -> Option<usize> {
    let key = text[..text.find('=')?].trim_end();
    let rule = key.strip_suffix(['x', 'y', 'z', 'X', 'Y', 'Z'])?;
    (rule.ends_with([',', ';', ' ', '\t']) && !rule.contains(['$', '!', '#'])).then_some(rule.len())
}

impl Header<'_> {
    /// Reads a size line. Returns any cells that follow on the same line because line breaks were lost.
    pub fn read_size_line<'a>(&mut self, mut line: &'a str) -> Result<&'a str, Problem> {
        let mut rule = None;
        loop {
            let side = (0..3).find_map(|axis| Some((axis, after_key(line, AXES[axis])?)));
            if let Some((axis, rest)) = side {
                let digits = rest.find(|c| !is_numeral(c)).unwrap_or(rest.len());
                self.size.get_or_insert_default()[axis] = rest[..digits].parse().unwrap_or(0);
                self.is_3d |= axis == 2;
                line = &rest[digits..];
            } else if let Some(rest) = after_key(line, "rule").filter(|_| rule.is_none()) {
                let end = match (next_side(rest), rest.find(['$', '!', '#'])) {
                    (Some(at), _) => at,
                    (_, Some(at)) if rest[at..].starts_with('#') => at,
                    (_, Some(at)) => self.end_of_rule(&rest[..at])?,
                    (_, None) => rest.len(),
                };
                rule = Some(rest[..end].trim_end().trim_end_matches([',', ';']));
                line = &rest[end..];
            } else {
                break;
            }
        }
        // The rule is read last, as its meaning can depend on whether there is a z.
        rule.map(|rule| self.read_rule(rule)).transpose()?;
        Ok(line.trim_start_matches([',', ';', ' ']))
    }

    /// Finds the end of the rule in text such as `B3/S23 2bo` or `B3/S232bo`: a rule followed by the first row of
    /// cells.
    fn end_of_rule(&self, text: &str) -> Result<usize, Problem> {
        let rule = |at: usize| Rule::parse(text[..at].split(':').next()?, self.dimensions()).ok();
        let ends = || text.char_indices().map(|(at, _)| at).take(LONGEST_RULE).chain([text.len()]);
        let spaces = || ends().filter(|&at| text[at..].starts_with(char::is_whitespace));
        if let Some(at) = spaces().filter(|&at| rule(at).is_some()).last().or(spaces().next()) {
            return Ok(at);
        }
        let is_plausible = |&at: &usize| {
            let is_canonical = rule(at).is_some_and(|rule| {
                let spellings = [rule.to_string(), rule.name().unwrap_or_default().into()];
                spellings.iter().any(|spelling| spelling.eq_ignore_ascii_case(&text[..at]))
            });
            let widest = self.size.unwrap_or_default().x.into();
            is_canonical && row_width(&text[at..]).is_some_and(|width| width <= widest)
        };
        let mut plausible: Vec<usize> = ends().filter(is_plausible).collect();
        if plausible.len() > 1 {
            plausible.retain(|&at| rule(at).is_some_and(|rule| rule.is_well_known()));
        }
        if let [at] = plausible[..] { Ok(at) } else { Err(Problem::RuleIntoCells) }
    }
}

/// How many cells a row of two-state RLE covers.
fn row_width(row: &str) -> Option<u64> {
    let run = |run: &str| match run.strip_suffix(['b', 'o']) {
        Some("") => Some(1),
        Some(count) => count.parse::<u32>().ok().map(u64::from),
        None => run.parse::<u32>().ok().map(|_| 0),
    };
    row.split_inclusive(['b', 'o']).map(run).sum()
}
