//! Limits on the memory and time that reading a file may take.

use std::io::{self, Read};

use super::*;

/// A reader with an allowance of only 16 KiB, so that small files reach the limits.
pub fn cramped(budget: Budget<'_>) -> Reader<'_> {
    Reader {
        limits: Limits { budget, allowance: 16 << 10, is_for_hashlife: false },
        overrides: Overrides::default(),
    }
}

struct Endless<'a> {
    text: &'a str,
    length: &'a mut usize,
}

impl Read for Endless<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.text.bytes().cycle().skip(*self.length % self.text.len());
        buffer.iter_mut().zip(bytes).for_each(|(place, byte)| *place = byte);
        *self.length += buffer.len();
        Ok(buffer.len())
    }
}

#[test]
fn a_few_bytes_cannot_claim_more_cells_than_the_budget_holds() {
    let solid = |top: u32| {
        let levels = (4..=top).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
        format!("[M2]\n{}\n{}", "********$".repeat(8), String::from_iter(levels))
    };
    // One cell in each of four million tiles.
    let levels = (4..=29).map(|level| {
        format!("{level} {} 0 0 {}\n", level - 3, if level > 7 { level - 3 } else { 0 })
    });
    let diagonal = format!("[M2]\n*$\n{}", String::from_iter(levels));
    for (text, cause) in [
        ("x = 1, y = 1\n99999999999o!".into(), "longer than any world"),
        ("#Life 1.06\n0 0\n2000000000 0".into(), "spans more than any world"),
        (solid(90), "spans more than any world"),
        (solid(20), "need at least 256 GiB, and the memory budget is 5 GiB"),
        (diagonal, "the memory budget is 5 GiB"),
        ("1000000o64$".repeat(1000), "the memory budget is 5 GiB"),
    ] {
        let refusal = Reader::within(&|| 5 << 30).read(text.as_bytes()).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn an_endless_text_is_refused_soon_after_the_allowance() {
    for (start, repeated, cause) in [
        ("", "\0", "binary data"),
        ("", "#C\n", "not a pattern file"),
        ("", "yes\n", "not a pattern file"),
        ("bo$2bo$3o!\n", "\n", "is not cells"),
        ("bo$2bo$3o!\n", "bo$2bo$3o!\n", "is not cells"),
        ("x = 1, y = 1\no\n", "#C more\n", "is not cells"),
        ("x = 1, y = 1\no", "0", "is not cells"),
        ("x = 1, y = 1\n", "999999o", "the memory budget is 1 GiB"),
        ("#Life 1.06\n", "0 0\n", "is not cells"),
        ("[M2]\n", "$\n", "more macrocell nodes"),
    ] {
        let mut length = 0;
        let source = start.as_bytes().chain(Endless { text: repeated, length: &mut length });
        let refusal = cramped(&|| 1 << 30).read(source).unwrap_err().to_string();
        assert!(refusal.contains(cause) && length < 64 << 10, "{repeated:?}: {refusal}, {length}");
    }
}

#[test]
fn a_length_is_refused_unread_and_a_small_file_never_asks_for_the_budget() {
    assert!(Reader::within(&|| 1 << 20).check_length(5 << 30).is_err());
    assert!(Reader::within(&|| 5 << 30).check_length(5 << 30).is_ok());
    let reader = Reader::within(&|| panic!("it was asked"));
    assert!(reader.check_length(1 << 20).is_ok() && reader.read(GLIDERS[0].as_bytes()).is_ok());
}

#[test]
fn a_text_past_the_allowance_gives_the_same_cells_and_line_numbers() {
    let mut rng = Rng::with_seed(4);
    let pattern =
        testing::Reference::random(Rule::LIFE, flat(300, 300), Edges::Torus, &mut rng).pattern();
    let list =
        String::from_iter(pattern.cells().map(|(cell, _)| format!("{} {}\n", cell.x, cell.y)));
    let file = PatternFile { pattern, ..PatternFile::default() };
    let [rle, plaintext] =
        ["a.rle", "a.cells"].map(|name| String::from_utf8(saving::written(name, &file).0).unwrap());
    for text in [rle, plaintext, list] {
        let utf16 = |bytes: fn(u16) -> [u8; 2]| {
            format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
        };
        let ends = ["\r\n", "\r"].map(|end| text.replace('\n', end).into_bytes());
        for bytes in ends.into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]) {
            let again = cramped(&|| 1 << 20).read(&bytes[..]).unwrap();
            assert!(again.pattern == file.pattern && again.notices.is_empty(), "{}", &text[..30]);
        }
        let (start, _) = text.trim_end().rsplit_once('\n').unwrap();
        let refusal = cramped(&|| 1 << 20).read(format!("{start}\n1?\n").as_bytes()).unwrap_err();
        assert!(
            refusal.to_string().starts_with(&format!("line {}:", text.lines().count())),
            "{refusal}"
        );
    }
}
