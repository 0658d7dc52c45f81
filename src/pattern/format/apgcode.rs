//! Catagolue's names for objects, which spell their cells in the extended Wechsler format.
//!
//! A phase is cut into strips five rows tall, separated by `z`. Each column of a strip is a base-32 digit, and runs of
//! empty columns are abbreviated. Rules with decay use several *layers* (bit planes), separated by `_`. Catagolue has
//! no 3D objects: in Vida's codes for them, `-` separates the slices of a layer.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;

use super::CatagolueSoup;
use crate::pattern::{Pattern, PatternFile, State, max_side, objects};
use crate::rule::{Dimensions, Rule};
use crate::words::{Message, ToMessage, excerpt, message};

/// The maximum length of a code or URL. Catagolue's own codes have at most 1,280 characters.
const LONGEST: usize = 20_000;
/// The number of layers that 256 states need.
const MOST_LAYERS: u32 = 10;

/// An apgcode, given alone or in the URL of its Catagolue page; or the URL of a soup's page there.
pub struct Apgcode {
    /// The apgcode, or the soup's seed.
    code: String,
    /// The symmetry, if it is a soup.
    symmetry: Option<String>,
    /// The rule in the URL, in Catagolue's spelling.
    rule: Option<String>,
}

/// Returns a bit for each layer that `state` is in: one for alive, one for decaying, then the decay steps left.
pub fn layers_of(state: State, rule: &Rule) -> u32 {
    if state < 2 { state.into() } else { 4 * u32::from(rule.states() - u16::from(state)) - 2 }
}

/// Whether `word` has an apgcode's prefix, and only characters that an apgcode can have.
fn is_code(word: &str) -> bool {
    let Some((kind, _)) = word.split_once('_') else { return false };
    let number = ["xs", "xp", "xq", "yl"].iter().find_map(|letters| kind.strip_prefix(letters));
    (number.is_some_and(|it| it.parse::<u32>().is_ok()) || ["ov", "zz"].contains(&kind))
        && word.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it))
}

impl Apgcode {
    /// Parses a code or a Catagolue URL. `None` if `text` contains anything else.
    pub fn find(text: &str) -> Option<Self> {
        let text = text.trim_matches(|it: char| it.is_whitespace() || "\"'`<>.,".contains(it));
        if text.len() > LONGEST || text.contains(char::is_whitespace) {
            return None;
        }
        if let Some((_, path)) =
            text.split_once("/hashsoup/").filter(|it| it.0.contains("catagolue"))
        {
            let parts = path.split(['#', '?']).next()?.split_terminator('/');
            let mut parts = parts.map(|it| percent_decode_str(it).decode_utf8_lossy().into_owned());
            let (symmetry, code) = (parts.next(), parts.next().unwrap_or_default());
            return Some(Self {
                code,
                symmetry,
                rule: parts.next().map(|it| it.to_ascii_lowercase()),
            });
        }
        let text = text.to_ascii_lowercase();
        let is_page = text.contains("catagolue") && text.contains("/object");
        let page = text.split('#').next().filter(|_| is_page).unwrap_or(&text);
        let words = page.split(|it| is_page && "/?&=".contains(it));
        let mut words =
            words.skip_while(|word| !is_code(word)).filter(|word| !["", "rule"].contains(word));
        Some(Self {
            code: words.next()?.into(),
            symmetry: None,
            rule: words.next().map(String::from),
        })
    }

    pub fn is_soup(&self) -> bool {
        self.symmetry.is_some()
    }

    pub fn has_rule(&self) -> bool {
        self.rule.is_some()
    }

    fn own_rule(&self) -> Result<Rule, Message> {
        let Some(name) = &self.rule else { return Ok(Rule::LIFE) };
        let generations = name.strip_prefix('g').and_then(|it| it.split_once('b'));
        let spelling = generations.and_then(|(states, rest)| {
            let ((birth, survival), suffix) =
                (rest.split_once('s')?, rest.trim_start_matches(|it| !"hv".contains(it)));
            Some(format!("{}/{birth}/{states}{suffix}", survival.strip_suffix(suffix)?))
        });
        Rule::parse(spelling.as_ref().unwrap_or(name), Dimensions::Two)
            .map_err(|error| error.message())
    }

    /// Decodes the object under the `chosen` rule, or else the rule in the URL, or else Life.
    pub fn file(&self, chosen: Option<Rule>) -> Result<PatternFile, Message> {
        let (rule, code) = (chosen.map_or_else(|| self.own_rule(), Ok)?, &self.code);
        if let Some(symmetry) = &self.symmetry {
            return CatagolueSoup::new(code, symmetry)?.file(rule);
        }
        let pattern = cells_of_code(code, &rule)?.centred();
        let name = objects::name(code, &rule).unwrap_or(code);
        let comments = format!("#N {name}\n#C {code}\n").into();
        Ok(PatternFile { pattern, rule: Some(rule), comments, ..PatternFile::default() })
    }
}

pub fn cells_of_code(whole: &str, rule: &Rule) -> Result<Pattern, Message> {
    let code = excerpt(whole);
    let spelled = whole.split_once('_').filter(|(kind, _)| kind.starts_with('x'));
    let (kind, spelling) = spelled.ok_or(message!("code-without-cells", code))?;
    let (damaged, mut layers) = (message!("code-damaged", code), BTreeMap::<[i32; 3], u32>::new());
    for (text, layer) in spelling.split('_').zip(0..) {
        for (slice, z) in text.split('-').zip(0..) {
            let cells =
                cells_of_slice(slice).filter(|_| layer < MOST_LAYERS).ok_or(damaged.clone())?;
            cells
                .into_iter()
                .for_each(|[x, y]| *layers.entry([x, y, z]).or_default() |= 1 << layer);
        }
    }
    let population = kind.strip_prefix("xs").and_then(|it| it.parse().ok());
    if layers.is_empty() || population.is_some_and(|it: usize| it != layers.len()) {
        return Err(damaged);
    }
    if spelling.contains('-') && !rule.is_3d() {
        return Err(message!("code-of-3d", code, rule = rule.title()));
    }
    let mut cells = Pattern::default();
    for (cell, layers) in layers {
        let state =
            (1..rule.states()).map(|it| it as State).find(|&it| layers_of(it, rule) == layers);
        cells.add_cells(
            cell.into(),
            1,
            state.ok_or_else(|| message!("code-of-states", code, rule = rule.title()))?,
        );
    }
    let most = max_side(rule.dimensions());
    match cells.bounds() {
        Some(bounds) if bounds.size.max_element() > most => Err(message!("pattern-too-wide", most)),
        _ => Ok(cells),
    }
}

fn cells_of_slice(text: &str) -> Option<Vec<[i32; 2]>> {
    let mut digits = text.chars().map(|it| it.to_digit(36).map(u32::cast_signed));
    let (mut cells, mut x, mut top) = (Vec::new(), 0, 0);
    while let Some(digit) = digits.next() {
        match digit? {
            column @ ..32 => {
                cells.extend((0..5).filter(|y| column >> y & 1 == 1).map(|y| [x, top + y]));
                x += 1;
            }
            // Digits 32 to 35 are w, x, y and z: two empty columns, three, a longer run, and the next strip.
            short @ ..34 => x += short - 30,
            34 => x += 4 + digits.next()??,
            _ => (x, top) = (0, top + 5),
        }
    }
    Some(cells)
}

#[cfg(test)]
mod tests {
    use crate::pattern::format::read;

    fn opened(text: &str) -> String {
        match read(text.as_bytes()) {
            Ok(file) => file.to_rle().lines().skip(1).collect::<Vec<_>>().join("|"),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn a_code_or_its_address_is_its_object() {
        let glider = "#N glider|#C xq4_153|x = 3, y = 3, rule = B3/S23|3o$2bo$bo!";
        for text in [
            "xq4_153",
            "\u{feff} \"XQ4_153\"\r\n",
            "https://catagolue.hatsya.com/object/xq4_153/b3s23",
            "catagolue.appspot.com/object/xq4_153/b3s23/#comments",
            "<https://catagolue.hatsya.com/object?apgcode=xq4_153&rule=b3s23>",
        ] {
            assert_eq!(opened(text), glider, "{text}");
        }
        for (path, expected) in [
            ("xq1_03_3/g3b2s", "rule = /2/3|BA$BA!"),
            ("xs5_272/g4b2s345", "rule = 345/2/4|.A$3A$.A!"),
            ("xp2_142/b2s34h", "rule = B2/S34H|o$2bo$bo!"),
            ("xs2_3/g3b2s1h", "rule = 1/2/3H|A$A!"),
        ] {
            let file = opened(&format!("https://catagolue.hatsya.com/object/{path}"));
            assert!(file.ends_with(expected), "{file}");
        }
    }

    #[test]
    fn a_code_that_gives_no_object_says_why() {
        for (text, expected) in [
            ("xs12_g8o65", "damaged or cut short"),
            ("xp2_7y", "damaged or cut short"),
            ("xp2_", "damaged or cut short"),
            ("ov_p4", "does not spell its cells"),
            ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "does not spell its cells"),
            ("xq1_03_3", "states that Life lacks"),
            ("xq4_153-153", "is a 3D object"),
            ("https://catagolue.hatsya.com/object/xq4_153/r2b7t10s7t11", "r2b7t10s7t11"),
        ] {
            assert!(opened(text).contains(expected), "{}", opened(text));
        }
    }
}
