//! An object as a pattern file, whose comments say what it is and where it was found.

use super::Sighting;
use crate::pattern::{CellText, Edges, Pattern, PatternFile, Region, SizeText};
use crate::player::Status;
use crate::rule::Rule;

pub fn of(sighting: &Sighting, rule: Rule, status: &Status) -> PatternFile {
    let Sighting { object, generation, .. } = sighting;
    let name = object.name(&rule).map(|name| format!("#N {name}\n")).unwrap_or_default();
    let comments =
        format!("{name}#C {}\n{}", object.code(), provenance(object.bounds, *generation, status));
    commented(object.pattern(), rule, comments)
}

pub fn commented(pattern: Pattern, rule: Rule, comments: String) -> PatternFile {
    PatternFile { pattern, rule: Some(rule), comments: comments.into(), ..PatternFile::default() }
}

/// Returns comment lines that say where `cells` were found. If command-line flags can recreate the world, the last line
/// is a command that opens it at that place.
pub fn provenance(cells: Region, generation: u64, status: &Status) -> String {
    let middle = status.topology().wrap(cells.middle());
    let place = CellText(middle, status.rule.dimensions());
    let world = match status.edges {
        Edges::Grow => "the plane".into(),
        edges => format!("a {} {edges} world", SizeText(status.size).to_string().replace('×', "x")),
    };
    let found = format!("#C Found at {place} in generation {generation}, on {world}");
    let Some(flags) = status.start.flags().filter(|_| !status.is_changed) else {
        let seed = status
            .start
            .soup()
            .map(|soup| format!(", in the soup of seed {} after changes", soup.seed));
        return format!("{found}{}.\n", seed.unwrap_or_default());
    };
    let (size, generations) = (cells.size + 48, generation - status.first_generation);
    let camera = format!(" --centre {},{} --show {},{}", middle.x, middle.y, size.x, size.y);
    let camera = if status.rule.is_3d() { "" } else { &camera };
    format!("{found}:\n#C vida {flags} --generations {generations}{camera}\n")
}
