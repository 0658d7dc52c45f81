use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use strum::VariantArray;

use super::catalogue::Place;
use super::*;

type Variables = BTreeMap<String, BTreeSet<String>>;

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// The variables of each entry in a catalogue.
fn in_catalogue(language: Language) -> Variables {
    let (mut entries, mut id) = (Variables::new(), "");
    for line in catalogue::texts(language).iter().flat_map(|text| text.lines()) {
        if line.starts_with(|it: char| it.is_alphabetic() || it == '-') {
            id = line.split(' ').next().unwrap();
        }
        if !line.is_empty() && !line.starts_with('#') {
            let names = line.split('$').skip(1).flat_map(|it| it.split(|c| !is_in_name(c)).next());
            entries.entry(id.into()).or_default().extend(names.map(String::from));
        }
    }
    entries
}

/// Each use of `message!` under a folder, with the variables that it gives.
fn in_source(folder: &Path, uses: &mut Vec<(String, BTreeSet<String>)>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            in_source(&path, uses);
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let code = text.lines().filter(|it| !it.trim_start().starts_with("//")).collect::<String>();
        for (at, opening) in code.match_indices(concat!("message", "!(")) {
            let Some(call) = code[at + opening.len()..].trim_start().strip_prefix('"') else {
                continue;
            };
            let (id, rest) = call.split_once('"').unwrap();
            let (mut depth, mut names) = (0, BTreeSet::new());
            for (at, letter) in rest.char_indices() {
                match letter {
                    ')' if depth == 0 => break,
                    '(' | '[' | '{' => depth += 1,
                    ')' | ']' | '}' => depth -= 1,
                    ',' if depth == 0 => {
                        let name = rest[at + 1..].trim_start().split(|c| !is_in_name(c)).next();
                        names.extend(name.filter(|it| !it.is_empty()).map(String::from));
                    }
                    _ => {}
                }
            }
            uses.push((id.into(), names));
        }
    }
}

#[test]
fn every_message_is_in_every_catalogue_with_its_variables_and_no_entry_is_unused() {
    let mut uses = Vec::new();
    in_source(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &mut uses);
    let mut faults = Vec::new();
    for &language in Language::VARIANTS {
        let entries = in_catalogue(language);
        for (id, given) in &uses {
            let is_read = catalogue::translate((language, Place::Window), id, &[]).is_some();
            if entries.get(id) != Some(given) || !is_read {
                faults.push(format!("{language:?} needs {id} with {given:?}"));
            }
        }
        // Fluent terms (`-…`) are used by other entries, and `name-…` entries by data files.
        let is_name = |id: &str| id.starts_with("name-") || id.starts_with('-');
        let is_unused = |id: &&String| !is_name(id) && uses.iter().all(|it| it.0 != **id);
        faults.extend(entries.keys().filter(is_unused).map(|id| format!("{id} is unused")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn only_the_terminal_is_told_of_flags_commands_and_source_files() {
    for &language in Language::VARIANTS {
        for id in in_catalogue(language).keys().filter(|it| !it.starts_with('-')) {
            let text = catalogue::translate((language, Place::Window), id, &[]).unwrap();
            assert!(
                ["--", "`vida ", "scripts/", "docs/"].iter().all(|it| !text.contains(it)),
                "{text}"
            );
        }
    }
    assert!(message!("rule-unknown").to_string().ends_with("`vida list rules`"));
}

#[test]
fn every_pattern_rule_and_object_has_its_words_in_spanish() {
    let patterns = crate::pattern::library::all().iter().flat_map(|it| [it.name(), it.about()]);
    let rules = crate::rule::NAMED_RULES.iter().map(|named| named.character());
    let objects = crate::pattern::objects::all().map(|(_, name)| name);
    for name in patterns.chain(rules).chain(objects) {
        let Message::Name { id, .. } = &name else { panic!("{name}") };
        assert!(
            catalogue::translate((Language::Spanish, Place::Window), id, &[]).is_some(),
            "{id}"
        );
    }
}

#[test]
fn numbers_are_written_and_counted_as_each_language_has_it() {
    let said = |language| {
        [0, 1, 5206, 12_345].map(|n| message!("objects", count = Count(n)).translate(language))
    };
    assert_eq!(
        said(Language::English),
        ["0 objects", "1 object", "5,206 objects", "12,345 objects"]
    );
    assert_eq!(
        said(Language::Spanish),
        ["0 objetos", "1 objeto", "5206 objetos", "12.345 objetos"]
    );
    assert_eq!(Message::Decimal("0.25".into()).translate(Language::Spanish), "0,25");
}

#[test]
fn an_error_within_a_notice_is_translated_with_it_and_a_name_is_not() {
    let error = "{ $x } B9/S".parse::<crate::scene::Size>().unwrap_err();
    let notice = message!("cannot-open", name = "{ $error }.rle", error);
    assert_eq!(
        notice.translate(Language::Spanish),
        "no se puede abrir { $error }.rle: se esperaba N, AxB o AxBxC, en números enteros desde 1"
    );
}
