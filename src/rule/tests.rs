use super::Dimensions::{Three, Two};
use super::*;
use crate::testing;

fn canonical(text: &str, expected: Dimensions) -> String {
    Rule::parse(text, expected).unwrap().to_string()
}

#[test]
fn every_2d_spelling_gives_the_canonical_one() {
    for text in ["B3/S23", "b3s23", "S23/B3", "s32b3", "23/3", " B3 / S23 ", "B3/23", "LIFE"] {
        assert_eq!(canonical(text, Two), "B3/S23", "{text}");
    }
    for (text, rule) in [
        ("B2/S", "B2/S"),
        ("/2", "B2/S"),
        ("B234", "B234/S"),
        ("S23", "B/S23"),
        ("B/S", "B/S"),
        ("4/45", "B45/S4"),
        ("b0s8", "B0/S8"),
        ("seeds", "B2/S"),
        ("highlife", "B36/S23"),
        ("Day & Night", "B3678/S34678"),
        ("day-and-night", "B3678/S34678"),
        ("amoeba", "B357/S1358"),
        // As LifeViewer has them.
        ("Conway++", "B3/S234c"),
        ("conway--", "B3/S2-ei3"),
        ("EightLife", "B3/S238"),
        ("Leap Life", "B2n3/S23-q"),
        ("3-4 Life", "B34/S34"),
        ("Vote 4/5", "B4678/S35678"),
        ("Ebb and Flow", "012478/36/18"),
        ("B3/S23History", "B3/S23"),
        ("highlifesuper", "B36/S23"),
        ("Semillas", "B2/S"),
        ("dia y noche", "B3678/S34678"),
        ("DÍA Y NOCHE", "B3678/S34678"),
        ("/2/3", "/2/3"),
        ("B2/S/C3", "/2/3"),
        ("g3b2s", "/2/3"),
        ("B2/S345/4", "345/2/4"),
        ("23/3/2", "B3/S23"),
        ("b2s013v", "B2/S013V"),
        ("34/2H", "B2/S34H"),
        ("B2/S34H/C4", "34/2/4H"),
        ("B2-a/S12", "B2-a/S12"),
        ("b2cekin_s1ce2", "B2-a/S12"),
        ("B3/S2-i34q", "B3/S2-i34q"),
        ("2ic/3-y/5", "2ci/3-y/5"),
        // Life, as Golly's manual spells it.
        (
            "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA==",
            "B3/S23",
        ),
        // A cell is born if all four neighbours are alive, and nothing survives.
        ("mapAAAAEA", "B4/SV"),
        ("MAP/xYXfh==/3", "MAP/xYXfg/3"),
        ("MAPxnv7QgHistory", "MAPxnv7Qg"),
    ] {
        assert_eq!(canonical(text, Two), rule, "{text}");
    }
}

#[test]
fn every_3d_spelling_gives_the_canonical_one() {
    for (text, expected, rule) in [
        ("4555", Two, "3D4,5/5"),
        ("5766", Two, "3D5..7/6"),
        ("Life 4555", Two, "3D4,5/5"),
        ("B4/S4/5/M", Two, "4/4/5/M"),
        ("B1,3/S0-6/C2/von Neumann", Two, "3D0..6/1,3F"),
        ("13-26/13-14,17-19/2/Moore", Two, "3D13..26/13,14,17..19"),
        ("3d5..7/6", Two, "3D5..7/6"),
        ("3D0..6/1,3V", Two, "3D0..6/1,3F"),
        ("0-6/1,3/2/N", Two, "3D0..6/1,3F"),
        ("0-6/1,3/2/vn", Two, "3D0..6/1,3F"),
        ("4/4/5/M", Two, "4/4/5/M"),
        ("445", Two, "4/4/5/M"),
        ("/4/3/M", Two, "/4/3/M"),
        ("B5/S4,5", Three, "3D4,5/5"),
        ("B5/S45", Three, "3D4,5/5"),
        ("B14/S13-26", Three, "3D13..26/14"),
        ("B14/S13", Three, "3D1,3/1,4"),
        ("amoeba", Three, "9-26/5-7,12,13,15/5/M"),
    ] {
        assert_eq!(canonical(text, expected), rule, "{text}");
    }
}

#[test]
fn a_refusal_names_its_cause() {
    for (text, cause) in [
        ("B39/S23", "only 8 neighbours"),
        ("3D4/7F", "only 6 neighbours"),
        ("27/4/5/M", "only 26 neighbours"),
        ("WireWorld", "\"WireWorld\" is not supported"),
        ("HihgLife", "did you mean HighLife"),
        ("3D4/5C", "corner"),
        ("3D4/5E", "edge"),
        ("3D4/5H", "hexahedral"),
        ("5455", "backwards"),
        ("4/4/1/M", "has 1 state,"),
        ("B2z/S12", "no arrangement of 2 neighbours"),
        ("Turmite_0N21S10", "names a rule table"),
        ("B5/S1V", "only 4 neighbours"),
        ("B2o/S2m34H", "letters with the V or H"),
        ("345/2/257", "257 states"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("W110", "one-dimensional"),
        ("MAPARYXfhZofug", "86, 22 or 6 letters"),
        ("MAPARYXfg/1", "has 1 state,"),
        ("B45/S34L", "triangular"),
        ("b4x/s34lv", "triangular"),
        ("345/2/4LE", "triangular"),
        ("Life 4644", "triangular"),
        ("M0,2,8,3,1,5,6,7,4,9,10,11,12,13,14,15", "Margolus"),
        ("MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15", "Margolus"),
        ("Critters", "Margolus"),
        ("B3/S23Investigator", "Investigator family"),
        ("StateInvestigator", "Investigator family"),
        ("Bosco's rule", "Larger than Life"),
        ("B3/S23|B36/S23", "alternation"),
        ("Conway+", "did you mean"),
        ("Life-", "did you mean"),
        ("Life*", "did you mean"),
        ("4-45", "did you mean 445"),
        ("B3/B3", "not supported"),
        ("", "not supported"),
    ] {
        let message = Rule::parse(text, Two).unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn names_and_canonical_spellings_read_back() {
    for named in NAMED_RULES {
        assert_eq!(Rule::parse(&named.name.to_uppercase(), Two), Ok(named.rule()));
        assert!(
            named
                .names()
                .all(|name| Rule::parse(name, named.rule().dimensions()) == Ok(named.rule()))
        );
        assert_eq!(named.rule().name(), Some(named.name));
    }
    for &(name, spelling) in ALIASES {
        let rule = Rule::parse(spelling, Two).unwrap();
        assert_eq!(Rule::parse(name, Two), Ok(rule), "{name}");
        assert!(rule.name().is_some() && !rule.is_well_known(), "{name}");
    }
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        for rule in
            [testing::random_rule_of_any_family(&mut rng), testing::random_3d_rule(&mut rng)]
        {
            assert_eq!(Rule::parse(&rule.to_string(), Two), Ok(rule));
        }
    }
}

#[test]
fn a_mangled_spelling_is_refused_or_gives_a_sound_rule() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..5000 {
        let valid = [
            "B3/S23",
            "4555",
            "3D4,5..9/5F",
            "4-7/6/10/M",
            "B2-a/S1e2",
            "g3b2s3H",
            "3/2/4V",
            "MAP/xYXfg/3",
        ];
        let valid = rng.choice(valid).unwrap();
        let bytes = testing::mangle(valid.as_bytes(), &mut rng);
        if let Ok(rule) = Rule::parse(&String::from_utf8_lossy(&bytes), Two) {
            assert_eq!(Rule::parse(&rule.to_string(), Two), Ok(rule));
        }
    }
}

#[test]
fn counts_as_bays_writes_them_get_a_hint_where_they_are_read_as_2d() {
    let notice = |text, expected| Rule::read(text, expected).unwrap().notice;
    assert!(notice("4,5/5", Two).unwrap().to_string().ends_with("write 3D4,5/5 for that"));
    assert!(notice("5..7/6", Two).unwrap().to_string().ends_with("write 3D5..7/6 for that"));
    for (text, expected) in [("4,5/5", Three), ("45/5", Two), ("B2-a/S12", Two), ("H-Trees", Two)] {
        assert_eq!(notice(text, expected), None, "{text}");
    }
}

#[test]
fn a_rule_has_the_symmetries_of_its_lattice_unless_its_table_breaks_them() {
    // In the two MAP rules, a cell copies its north neighbour, or the parity of its east and west ones.
    for (text, count) in [
        ("Life", 8),
        ("B2-a/S12", 8),
        ("B2/S013V", 8),
        ("B2/S34H", 12),
        ("4555", 48),
        ("3D1/1F", 48),
        ("MAPAAD//w", 2),
        ("MAPM8wzzA", 4),
    ] {
        assert_eq!(Rule::parse(text, Two).unwrap().symmetries().len(), count, "{text}");
    }
}

#[test]
fn a_rule_is_said_in_words() {
    assert_eq!(
        Rule::parse("Builder", Three).unwrap().in_words().to_string(),
        "Counting 26 neighbours, a cell is born with 4, 6, 8 or 9 and survives with 2, 6 or 9. \
             It takes 8 generations to fade."
    );
}
