//! Compatibility with the files, results and flags of every release.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Folder;

const RELEASES: [&str; 2] = ["first", "second"];

fn with_files_of(release: &str) -> Folder {
    let folder = Folder::new();
    for file in std::fs::read_dir(format!("tests/released/{release}/files")).unwrap().flatten() {
        folder.write(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap());
    }
    folder
}

fn table<T: DeserializeOwned>(release: &str, name: &str) -> BTreeMap<String, T> {
    serde_json::from_slice(&std::fs::read(format!("tests/released/{release}/{name}")).unwrap())
        .unwrap()
}

#[test]
fn its_files_links_and_soups_give_the_same_results() {
    for release in RELEASES {
        let folder = with_files_of(release);
        for (arguments, fields) in table::<BTreeMap<String, Value>>(release, "runs.json") {
            let summary = folder.json(&format!("run {arguments}"));
            // The size of a world on the plane is that of its storage, which is not promised.
            let is_promised = |field: &str| field != "size" || summary["edges"] != "grow";
            for (field, value) in fields.into_iter().filter(|it| is_promised(&it.0)) {
                assert_eq!(summary[&field], value, "{field} of {arguments}");
            }
        }
    }
}

#[test]
fn its_hunts_are_read_whole() {
    let folder = with_files_of("second");
    for name in ["hunt.json", "hunt-d8.json"] {
        let mut saved: Value = serde_json::from_str(&folder.read(name)).unwrap();
        let mut read = folder.json(&format!("hunt --merge {name}"));
        (saved["version"], saved["growing"]) = (2.into(), Value::Array(Vec::new()));
        for kind in read["census"].as_array_mut().unwrap() {
            kind.as_object_mut().unwrap().remove("rare");
        }
        assert_eq!(read, saved);
    }
}

#[test]
fn its_flags_are_still_offered() {
    for (command, flags) in
        RELEASES.into_iter().flat_map(|it| table::<Vec<String>>(it, "flags.json"))
    {
        let help = Folder::new().output(&format!("{command} --help"));
        for flag in flags {
            assert!(help.split_whitespace().any(|word| word == flag), "vida {command} {flag}");
        }
    }
}
