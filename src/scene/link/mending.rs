//! Finds a link's fragment, whatever a mail or chat program has done to the link.

use percent_encoding::percent_decode_str;

use super::is_address;

/// A link may have been wrapped by the sender's mail filter, and again by each later one.
const MOST_WRAPPERS: usize = 4;

/// Returns the link on one line, without surrounding brackets or quotes.
pub fn on_one_line(text: &str) -> String {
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

/// Returns what follows the `#`, or an empty string if there is no fragment.
pub fn fragment_of(text: &str) -> String {
    let mut link = on_one_line(text);
    for _ in 0..=MOST_WRAPPERS {
        // Proofpoint's third version leaves the link readable, except for a `*` in place of the `#`.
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

/// Extracts the URL that a mail filter or search engine has wrapped in the query of its own URL.
fn wrapped_in(link: &str) -> Option<String> {
    let values =
        link.split_once('?')?.1.split('&').filter_map(|pair| Some(pair.split_once('=')?.1));
    // Proofpoint's second version writes `-` for `%` and `_` for `/`.
    let readings =
        values.flat_map(|it| [decoded(it), decoded(&it.replace('-', "%").replace('_', "/"))]);
    readings.into_iter().find(|it| is_address(it))
}
