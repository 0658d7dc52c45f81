//! Rules that are known by a name.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::aliases::{ALIASES, NAMES_IN_2D_FILES, UNSUPPORTED};
use super::{Dimensions, Rule, notation};
use crate::words::Message;

pub struct NamedRule {
    pub name: &'static str,
    aliases: &'static [&'static str],
    spelling: &'static str,
    character: &'static str,
}

impl NamedRule {
    pub fn rule(&self) -> Rule {
        spelt(self.spelling)
    }

    /// A one-line description of the rule's behaviour.
    pub fn character(&self) -> Message {
        let id = format!("name-rule-{}", simplify_name(self.name));
        Message::Name { id, english: self.character }
    }

    pub fn names(&self) -> impl DoubleEndedIterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }
}

/// Normalises a name for comparison: removes case, accents, spaces and punctuation, and turns `&` into "and".
pub fn simplify_name(name: &str) -> String {
    let plain = |c| "áéíóúüñ×".chars().zip("aeiouunx".chars()).find(|pair| pair.0 == c);
    let name = name.replace('&', "and").to_lowercase();
    let letters = name.chars().map(|c| plain(c).map_or(c, |pair| pair.1));
    letters.filter(|c| c.is_alphanumeric()).collect()
}

/// Returns the name in `names` that is nearest to `text`, and its edit distance.
pub fn nearest_name<'a>(
    text: &str,
    names: impl Iterator<Item = &'a str>,
) -> Option<(&'a str, usize)> {
    let text: String = simplify_name(text).chars().take(80).collect();
    let distance = |name| strsim::damerau_levenshtein(&simplify_name(name), &text);
    names.map(|name| (name, distance(name))).min_by_key(|&(_, distance)| distance)
}

/// Every name of every rule, with its spelling.
fn all_names() -> impl DoubleEndedIterator<Item = (&'static str, &'static str)> {
    let of_rule = |named: &'static NamedRule| named.names().map(|name| (name, named.spelling));
    NAMED_RULES.iter().flat_map(of_rule).chain(ALIASES.iter().copied())
}

fn spelt(spelling: &str) -> Rule {
    notation::parse(spelling, Dimensions::Two).expect("a test parses every entry")
}

pub(super) fn name_of(rule: &Rule) -> Option<&'static str> {
    // Inserted in reverse, so that a rule's first name wins.
    static NAMES: LazyLock<HashMap<Rule, &str>> = LazyLock::new(|| {
        all_names().rev().map(|(name, spelling)| (spelt(spelling), name)).collect()
    });
    NAMES.get(rule).copied()
}

/// Returns the symbols that tell `Conway++` from `Conway`. A hyphen between two words does not count.
fn signs(name: &str) -> Vec<char> {
    let letters: Vec<char> = format!("({})", name.trim()).chars().collect();
    let is_in_word = |c: char| c.is_alphanumeric() || c == ' ';
    let is_sign = |around: &&[char]| match around[1] {
        '+' | '*' | '/' => true,
        '-' | '−' | '–' | '—' => !is_in_word(around[0]) || !is_in_word(around[2]),
        _ => false,
    };
    letters.windows(3).filter(is_sign).map(|around| around[1]).collect()
}

/// Returns a predicate for whether a known name matches the `typed` one.
fn is_called(typed: &str) -> impl Fn(&str) -> bool {
    let (letters, typed_signs) = (simplify_name(typed), signs(typed));
    // Punctuation matters in a name with only digits: 4-45 is not the name 445.
    let is_name = letters.contains(char::is_alphabetic) || letters == typed.trim();
    move |known| is_name && simplify_name(known) == letters && signs(known) == typed_signs
}

/// Finds a rule by name. If a 2D and a 3D rule share the name, returns the one with the `expected` dimensions.
pub(super) fn find(name: &str, expected: Dimensions) -> Option<Rule> {
    let is_it = is_called(name);
    let rules = all_names().filter(|(known, _)| is_it(known)).map(|(_, spelling)| spelt(spelling));
    rules.min_by_key(|rule| rule.dimensions() != expected)
}

/// Returns the family of the rule called `name`, if that is a known rule that Vida does not support.
pub(super) fn unsupported_family(name: &str) -> Option<Message> {
    let is_it = is_called(name);
    UNSUPPORTED
        .iter()
        .find(|(_, names)| names.iter().any(|known| is_it(known)))
        .map(|it| it.0.clone())
}

/// The 2D rule that a 2D file means by the name of a 3D one.
pub(super) fn in_2d_file(name: &str) -> Option<Rule> {
    let is_it = is_called(name);
    NAMES_IN_2D_FILES.iter().find(|(known, _)| is_it(known)).map(|it| spelt(it.1))
}

/// Returns the name that `text` is probably a typo of.
pub(super) fn nearest(text: &str) -> Option<&'static str> {
    let (name, distance) = nearest_name(text, all_names().map(|(name, _)| name))?;
    (text.len() > 3 && distance <= 2).then_some(name)
}

const fn named(
    name: &'static str,
    aliases: &'static [&'static str],
    spelling: &'static str,
    character: &'static str,
) -> NamedRule {
    NamedRule { name, aliases, spelling, character }
}

/// The rules in the menu.
#[rustfmt::skip]
pub const NAMED_RULES: &[NamedRule] = &[
    named("Life", &["Conway", "Conway's Life", "Conway's Game of Life", "Game of Life", "Vida", "Juego de la vida"], "B3/S23", "Conway's own: burns down to ash and gliders"),
    named("HighLife", &["Vida alta"], "B36/S23", "Like Life, with a small replicator"),
    named("Day & Night", &["DayNight", "Día y noche"], "B3678/S34678", "Live and dead cells behave alike"),
    named("Seeds", &["Semillas"], "B2/S", "Nothing survives, yet nearly everything explodes"),
    named("2x2", &[], "B36/S125", "Patterns of 2×2 blocks stay made of blocks"),
    named("34 Life", &["Vida 34"], "B34/S34", "Many small oscillators; large soups boil for ever"),
    named("Amoeba", &["Ameba"], "B357/S1358", "Chaotic blobs that neither grow nor shrink much"),
    named("Anneal", &["Twisted Majority", "Vote 4/5", "Recocido"], "B4678/S35678", "Borders smooth out, like oil in water"),
    named("AntiLife", &["Antivida"], "B0123478/S01234678", "Life with live and dead swapped"),
    named("Assimilation", &["Asimilación"], "B345/S4567", "Settles into solid diamonds"),
    named("Coagulations", &["Coagulaciones"], "B378/S235678", "Spreads, leaving clots behind"),
    named("Coral", &[], "B3/S45678", "Grows slowly, with the texture of a reef"),
    named("Diamoeba", &["Diameba"], "B35678/S5678", "Large diamonds with restless edges"),
    named("DotLife", &["Vida de puntos"], "B3/S023", "Life in which lone cells survive"),
    named("DryLife", &["Vida seca"], "B37/S23", "Like Life, but large soups keep burning"),
    named("Flock", &["Bandada"], "B3/S12", "Settles quickly into dominoes"),
    named("Fredkin", &["Replicator 2"], "B1357/S02468", "Every pattern becomes nine copies of itself"),
    named("Gnarl", &["Nudo"], "B1/S1", "One cell grows into a knotted square"),
    named("HoneyLife", &["Vida de miel"], "B38/S238", "Like Life, with more beehives"),
    named("Life without Death", &["Flakes", "Inkspot", "Vida sin muerte"], "B3/S012345678", "Ink blots that send out ladders"),
    named("Live Free or Die", &["Vive libre o muere"], "B2/S0", "Only cells with no neighbours survive"),
    named("Long Life", &["Larga vida"], "B345/S5", "Oscillators with very long periods"),
    named("LowDeath", &["Muerte baja"], "B368/S238", "HighLife's replicator in a livelier rule"),
    named("Maze", &["Laberinto"], "B3/S12345", "Grows into a labyrinth"),
    named("Mazectric", &["Laberinto recto"], "B3/S1234", "A labyrinth with long, straight corridors"),
    named("Morley", &["Move", "Movimiento"], "B368/S245", "Calm, and rich in slow ships"),
    named("Pedestrian Life", &["Vida peatonal"], "B38/S23", "Like Life, with natural puffers"),
    named("Pseudo Life", &["Pseudovida"], "B357/S238", "Looks like Life, but few of its patterns work"),
    named("Replicator", &["Replicador"], "B1357/S1357", "Every pattern becomes eight copies of itself"),
    named("Serviettes", &["Persian Rug", "Servilletas"], "B234/S", "Small seeds weave lace"),
    named("Stains", &["Manchas"], "B3678/S235678", "Spreads a little, then dries"),
    named("Vote", &["Voto", "Mayoría"], "B5678/S45678", "Each cell joins the local majority"),
    named("Walled Cities", &["Ciudades amuralladas"], "B45678/S2345", "Busy towns inside still walls"),
    named("Brian's Brain", &["Cerebro de Brian"], "/2/3", "Every cell fires once and rests: a storm of ships"),
    named("Star Wars", &["Guerra de las galaxias"], "345/2/4", "Fortresses that fire at passing fleets"),
    named("Frogs", &["Ranas"], "12/34/3", "Small ships that hop through a restless pond"),
    named("Fireworks", &["Fuegos artificiales"], "2/13/21", "Bursts with long fading tails"),
    named("Bloomerang", &[], "234/34678/24", "Soft kaleidoscopes that keep blooming"),
    named("Lava", &[], "12345/45678/8", "Hot veins in a cooling crust"),
    named("Just Friends", &["Solo amigos"], "B2-a/S12", "Two neighbours give birth, unless they touch"),
    named("tlife", &[], "B3/S2-i34q", "Life with a common ship made of the T-tetromino"),
    named("Builder", &["Constructor"], "2,6,9/4,6,8-9/10/M", "Raises scaffolding and takes it down again"),
    named("Lantern", &["Farol"], "0,2,8-9,11/4-5/10/M", "An open frame, with sparks inside it"),
    named("Citadel", &["Ciudadela"], "2-25/1,3/5/M", "A keep whose every turret has turrets"),
    named("Reliquary", &["Relicario"], "2/1/8/M", "A carved casket that sends out small ones"),
    named("Anemone", &["Anémona"], "4-6/4,8/10/M", "A round bloom that puts out spines"),
    named("Snowflake", &["Copo de nieve"], "1-2/1,3/5/N", "A lacy crystal whose inside keeps turning"),
    named("Crystal", &["Cristal"], "0-6/1,3/2/N", "One cell grows into a fractal octahedron"),
    named("Clouds", &["Nubes"], "13-26/13-14,17-19/2/M", "Noise condenses into smooth caverns"),
    named("Pyroclastic", &["Piroclástico"], "4-7/6-8/10/M", "A billowing eruption that never rests"),
    named("Amoeba 3D", &["Amoeba", "Ameba 3D", "Ameba"], "9-26/5-7,12-13,15/5/M", "A solid body with a seething skin"),
    named("445", &[], "4/4/5/M", "A sparse swarm of crawling sparks"),
    named("Slow Decay", &["Decaimiento lento"], "1,4,8,11,13-26/13-26/5/M", "A block that melts into ribbons"),
    named("Bays 4555", &[], "3D4,5/5", "Carter Bays' Life in space, with a natural glider"),
    named("Bays 5766", &[], "3D5..7/6", "Runs Life's glider on two adjacent planes"),
    named("Coral 3D", &["Coral"], "5-8/6-7,9,12/4/M", "A porous boulder, cut open like a geode"),
    named("Architecture", &["Arquitectura"], "4-6/3/2/M", "A gem of tiny ledges that spreads fast"),
];
