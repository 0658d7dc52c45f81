//! The Markdown of a slide's detail and notes: lists, bold and italics. Everything else stands as it was typed, and so
//! do the ends of lines.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Style {
    pub is_bold: bool,
    pub is_italic: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    /// The number of lists that the line is in.
    pub depth: usize,
    /// The bullet or number of the item that starts on this line.
    pub marker: Option<String>,
    pub spans: Vec<(String, Style)>,
}

impl Line {
    pub fn literal(text: &str) -> Self {
        Self { spans: vec![(text.into(), Style::default())], ..Self::default() }
    }

    pub fn text(&self) -> String {
        self.spans.iter().map(|it| it.0.as_str()).collect()
    }

    pub fn has_styles(&self) -> bool {
        self.spans.iter().any(|it| it.1 != Style::default())
    }
}

pub fn parse(source: &str) -> Vec<Line> {
    let mut events = Parser::new(source).into_offset_iter();
    // The definition of a link has no event, so it would vanish.
    if events.reference_definitions().iter().next().is_some() {
        return source.lines().map(Line::literal).collect();
    }
    let (mut lines, mut read) = (vec![Line::default()], 0);
    // Each open list has the number of its next item, unless it has bullets.
    let (mut lists, mut bold, mut italic) = (Vec::<Option<u64>>::new(), 0, 0);
    while let Some((event, mut range)) = events.next() {
        let (mut marker, mut text) = (None, "");
        match &event {
            Event::Start(Tag::Strong) => bold += 1,
            Event::End(TagEnd::Strong) => bold -= 1,
            Event::Start(Tag::Emphasis) => italic += 1,
            Event::End(TagEnd::Emphasis) => italic -= 1,
            Event::Start(Tag::List(first)) => lists.push(*first),
            Event::End(TagEnd::List(_)) => _ = lists.pop(),
            Event::Start(Tag::Paragraph) | Event::End(_) | Event::SoftBreak | Event::HardBreak => {}
            Event::Start(Tag::Item) => {
                let number = lists.last_mut().and_then(Option::as_mut);
                marker = Some(
                    number
                        .map_or("•".into(), |it| format!("{}.", std::mem::replace(it, *it + 1))),
                );
                // An indented item's range can start at the end of the line before.
                range.start = range.end - source[range.clone()].trim_start().len();
                range.end = range.start;
            }
            Event::Text(own) => text = own,
            other => {
                let mut open = i32::from(matches!(other, Event::Start(_)));
                while open > 0
                    && let Some((inner, _)) = events.next()
                {
                    open += i32::from(matches!(inner, Event::Start(_)))
                        - i32::from(matches!(inner, Event::End(_)));
                }
                text = source[range.clone()].trim_end();
                range.end = range.start + text.len();
            }
        }
        if marker.is_none() && text.is_empty() {
            continue;
        }
        let skipped = source.get(read..range.start).unwrap_or_default().matches('\n').count();
        lines.resize(lines.len() + skipped, Line::default());
        read = range.end;
        let style = Style { is_bold: bold > 0, is_italic: italic > 0 };
        for (row, part) in text.split('\n').enumerate() {
            lines.resize(lines.len() + row.min(1), Line::default());
            let line = lines.last_mut().expect("there is always one");
            line.depth = lists.len();
            line.marker = marker.take().or(line.marker.take());
            line.spans.push((part.trim_end_matches('\r').into(), style));
        }
    }
    lines
}

/// Returns the Markdown that shows `text` as it is. Most texts are returned unchanged.
pub fn escape(text: &str) -> String {
    let shown = parse(text);
    let is_same = shown.iter().all(|it| it.depth == 0 && !it.has_styles())
        && shown.iter().map(Line::text).eq(text.trim_end().split('\n').map(str::trim_end));
    if is_same {
        return text.into();
    }
    let mut escaped = String::new();
    for letter in text.chars() {
        match letter {
            ' ' | '\t' if escaped.is_empty() || escaped.ends_with('\n') => {
                escaped += &format!("&#{};", u32::from(letter))
            }
            '.' | ')' if !escaped.ends_with(|it: char| it.is_ascii_digit()) => escaped.push(letter),
            _ if r"\*_-+.)[<>#&`=~".contains(letter) => escaped.extend(['\\', letter]),
            _ => escaped.push(letter),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Writes each line with its indent and marker, and with its styles as in HTML.
    fn shown(source: &str) -> Vec<String> {
        let span = |(text, style): &(String, Style)| {
            let text = if style.is_italic { format!("<i>{text}</i>") } else { text.clone() };
            if style.is_bold { format!("<b>{text}</b>") } else { text }
        };
        let line = |it: Line| {
            let spans = String::from_iter(it.spans.iter().map(span));
            format!("{}{}{spans}", "→".repeat(it.depth), it.marker.unwrap_or_default())
        };
        parse(source).into_iter().map(line).collect()
    }

    #[test]
    fn lists_bold_and_italics_are_read_and_line_ends_are_kept() {
        assert_eq!(
            shown(
                "A **gun** is *not* a_ship_\nNext\n\n- one\n  - ***inner***\n- two\n  more\n\n3. c\n3. d\n"
            ),
            [
                "A <b>gun</b> is <i>not</i> a_ship_",
                "Next",
                "",
                "→•one",
                "→→•<b><i>inner</i></b>",
                "→•two",
                "→more",
                "",
                "→3.c",
                "→4.d"
            ]
        );
    }

    #[test]
    fn the_rest_of_markdown_stands_as_typed() {
        for text in
            ["# 1 of 2", "> 3 cells", "a `b` <c> [d](e)", "[1]: Conway", "a\n---", "2 * 3 * 4"]
        {
            assert_eq!(shown(text).join("\n"), text);
        }
    }

    #[test]
    fn any_escaped_text_shows_as_it_was() {
        assert_eq!(
            escape("B3/S23 (1970) - a well-known rule.\n"),
            "B3/S23 (1970) - a well-known rule.\n"
        );
        let mut random = fastrand::Rng::with_seed(1);
        let letters = Vec::from_iter("ab1ñ  \n\n\t*_-+.)[]:<>#&;`=~!\\".chars());
        for _ in 0..20_000 {
            let text =
                String::from_iter((0..random.usize(..12)).filter_map(|_| random.choice(&letters)));
            let tidy = |it: &str| {
                Vec::from_iter(it.trim_end().split('\n').map(|it| it.trim_end().to_owned()))
            };
            assert_eq!(tidy(&shown(&escape(&text)).join("\n")), tidy(&text), "{text:?}");
        }
    }
}
