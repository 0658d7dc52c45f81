//! Finds a link's fragment, whatever a mail or chat program has done to the link.

use percent_encoding::percent_decode_str;

use super::is_address;

/// A link may have been wrapped by the sender's mail filter, and again by each later one.
const MOST_WRAPPERS: usize = 4;

/// The link on one line, with no brackets or quotes round it.
pub fn unfolded(text: &str) -> String {
    let lines =
        Vec::from_iter(text.lines().map(|line| line.trim_start_matches(['>', ' ', '\t']).trim()));
    // Quoted-printable mail ends each line but the last with `=`, and writes a real one as `=3D`.
    let is_quoted_printable = text.contains("=3D") && lines.len() > 1;
    let text = match is_quoted_printable {
        true => {
            String::from_iter(lines.iter().map(|it| it.trim_end_matches('='))).replace("=3D", "=")
        }
        false => lines.concat(),
    };
    let inside = |&(open, close): &(char, char)| text.strip_prefix(open)?.strip_suffix(close);
    [('<', '>'), ('"', '"')].iter().find_map(inside).unwrap_or(&text).trim().into()
}

/// What follows the `#`. It is empty if there is none.
pub fn fragment_of(text: &str) -> String {
    let mut link = unfolded(text);
    for _ in 0..=MOST_WRAPPERS {
        // Proofpoint's third version leaves the link readable, but for a `*` in place of its `#`.
        if let Some((inner, _)) = link.split_once("/v3/__").and_then(|it| it.1.split_once("__;")) {
            link = inner.replacen('*', "#", 1);
        } else if let Some((_, fragment)) = link.split_once('#') {
            let is_encoded =
                !fragment.contains('=') && fragment.to_ascii_uppercase().contains("%3D");
            return if is_encoded { decoded(fragment) } else { fragment.into() };
        } else {
            link = wrapped_in(&link).unwrap_or_else(|| link.replacen("%23", "#", 1));
        }
    }
    String::new()
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into()
}

/// The address that a mail filter or a search engine has put in the query of its own.
fn wrapped_in(link: &str) -> Option<String> {
    let values =
        link.split_once('?')?.1.split('&').filter_map(|pair| Some(pair.split_once('=')?.1));
    // Proofpoint's second version writes `-` for `%` and `_` for `/`.
    let readings =
        values.flat_map(|it| [decoded(it), decoded(&it.replace('-', "%").replace('_', "/"))]);
    readings.into_iter().find(|it| is_address(it))
}
