//! The name, authors and notes in a pattern file's comments.

#[derive(Debug, Default, PartialEq)]
pub struct About<'a> {
    pub name: Option<&'a str>,
    pub authors: Vec<&'a str>,
    /// All other comment lines, including empty ones.
    pub notes: Vec<&'a str>,
}

impl<'a> About<'a> {
    /// Parses RLE comment lines: `#N` for the name, `#O` for an author, and `#C` or a bare `#` for a note.
    pub fn read(comments: &'a str) -> Self {
        let mut about = Self::default();
        for line in comments.lines() {
            let (mark, text) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            match mark {
                "#N" | "#n" if about.name.is_none() => about.name = Some(text.trim()),
                "#O" | "#o" => about.authors.push(text.trim()),
                "#" | "#C" | "#c" | "#N" | "#n" => about.notes.push(text.trim_end()),
                _ => about.notes.push(line.trim_start_matches('#')),
            }
        }
        about
    }

    /// Returns the name. Many files have none, so this falls back on the first note or author that is not empty.
    pub fn title(&self) -> Option<&'a str> {
        self.name
            .iter()
            .chain(&self.notes)
            .chain(&self.authors)
            .map(|it| it.trim())
            .find(|it| !it.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::pattern::format::{Writer, read};
    use crate::rule::Rule;

    #[test]
    fn the_name_author_and_notes_are_read_from_each_format_and_kept_in_each() {
        let expected = About {
            name: Some("Tiny"),
            authors: vec!["A. Finder"],
            notes: vec!["One.", "", "Two."],
        };
        for text in [
            "#N Tiny\n#O A. Finder\n#C One.\n#C\n#c Two.\nx = 3, y = 1\n3o!",
            "!Name: Tiny\r\n!Author: A. Finder\r\n!One.\r\n!\r\n!Two.\r\nOOO\r\n",
        ] {
            let file = read(text.as_bytes()).unwrap();
            for name in ["a.rle", "a.cells", "a.rle.gz"] {
                let mut saved = Vec::new();
                Writer::for_path(Path::new(name), &Rule::LIFE)
                    .unwrap()
                    .write(&file, &mut saved)
                    .unwrap();
                assert_eq!(
                    About::read(&read(&saved).unwrap().comments),
                    expected,
                    "{text} as {name}"
                );
            }
        }
        assert_eq!(About::read("#C\n#C  A p30 gun\n#C More").title(), Some("A p30 gun"));
    }
}
