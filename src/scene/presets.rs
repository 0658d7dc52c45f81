//! Each rule's default world size and soup, chosen to show its typical behaviour, and its default look.

use glam::{DVec2, UVec3};

use super::Colouring::{Age, Distance, Height, Neighbours, State};
use super::{CellShape, Colouring, Fraction, Setup, Soup, SoupArea, Start};
use crate::pattern::{Edges, PatternFile, library};
use crate::rule::{Dimensions, Rule};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Preset {
    pub size: UVec3,
    pub density: Fraction,
    pub patch: SoupArea,
}

/// The default look of a 3D world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PresetLook {
    pub colouring: Colouring,
    pub angle: Option<DVec2>,
    pub cut: f32,
    pub shape: CellShape,
    /// The generation at which the world looks its best, if it then outgrows its bounds or dies down.
    pub peak: Option<u64>,
}

const fn by(colouring: Colouring) -> PresetLook {
    PresetLook { colouring, angle: None, cut: 0.0, shape: CellShape::Auto, peak: None }
}

impl PresetLook {
    const fn seen_from(self, around: f64, above: f64) -> Self {
        Self { angle: Some(DVec2::new(around, above)), ..self }
    }

    /// Cuts away a corner, and points the camera at the opening.
    const fn cut_open(self) -> Self {
        Self { cut: 0.5, ..self.seen_from(38.0, 24.0) }
    }

    const fn round(self) -> Self {
        Self { shape: CellShape::Round, ..self }
    }

    const fn until(self, peak: u64) -> Self {
        Self { peak: Some(peak), ..self }
    }

    pub fn of_rule(rule: &Rule) -> Self {
        PRESETS_3D.iter().find(|it| Some(it.0) == rule.name()).map_or(by(Height), |it| it.4)
    }

    /// Returns the rule's preset look. If the size or start differs from the rule's preset, only the colouring is kept.
    pub fn of(setup: &Setup) -> Self {
        let (preset_look, preset) = (Self::of_rule(&setup.rule), Preset::of(&setup.rule));
        let is_own =
            setup.size == preset.size && setup.soup().is_some_and(|it| it.patch == preset.patch);
        if is_own { preset_look } else { by(preset_look.colouring) }
    }
}

/// Each 3D rule's name, world side, soup density, soup patch and look. The first rule is the default.
const PRESETS_3D: &[(&str, u32, f64, SoupArea, PresetLook)] = &[
    ("Builder", 80, 0.35, SoupArea::Ball(14), by(State).until(58)),
    ("Lantern", 129, 1.0, SoupArea::Cube(2), by(State).until(56)),
    ("Citadel", 129, 1.0, SoupArea::Cube(3), by(Age).until(39)),
    ("Reliquary", 129, 1.0, SoupArea::Cube(2), by(State).seen_from(-34.0, 20.0).until(40)),
    ("Anemone", 129, 1.0, SoupArea::Cube(3), by(Distance).until(93)),
    ("Snowflake", 129, 1.0, SoupArea::Cube(1), by(Neighbours).seen_from(-45.0, 35.0).until(50)),
    ("Crystal", 129, 1.0, SoupArea::Cube(1), by(Age).until(54)),
    ("Clouds", 128, 0.5, SoupArea::Whole, by(Height)),
    ("Pyroclastic", 128, 0.3, SoupArea::Ball(13), by(Age).until(80)),
    ("Amoeba 3D", 128, 0.4, SoupArea::Ball(14), by(Age).cut_open().until(120)),
    ("445", 96, 0.12, SoupArea::Ball(40), by(State).round()),
    ("Slow Decay", 96, 0.46, SoupArea::Ball(96), by(Age).until(45)),
    ("Bays 4555", 64, 0.2, SoupArea::Whole, by(State).round()),
    ("Bays 5766", 64, 0.25, SoupArea::Whole, by(Age).round()),
    ("Coral 3D", 128, 0.35, SoupArea::Ball(12), by(Distance).cut_open().until(150)),
    ("Architecture", 129, 1.0, SoupArea::Ball(7), by(Distance).seen_from(0.0, 0.0).until(20)),
];

impl Preset {
    /// The built-in pattern of [`Self::flock`].
    pub const FLOCK: &str = "bays-gliders";

    pub fn default_rule(dimensions: Dimensions) -> Rule {
        match dimensions {
            Dimensions::Two => Rule::LIFE,
            Dimensions::Three => Rule::parse(PRESETS_3D[0].0, dimensions).expect("a named rule"),
        }
    }

    pub fn of(rule: &Rule) -> Self {
        if !rule.is_3d() {
            let size = UVec3::new(1024, 1024, 1);
            return Self { size, density: Fraction(0.35), patch: SoupArea::Whole };
        }
        Self::named(rule.name())
    }

    /// Returns the preset of the 3D rule called `name`, or the generic 3D preset.
    pub fn named(name: Option<&str>) -> Self {
        let known = PRESETS_3D.iter().find(|preset| Some(preset.0) == name);
        let (side, density, patch) =
            known.map_or((128, 0.3, SoupArea::Ball(32)), |it| (it.1, it.2, it.3));
        Self { size: UVec3::splat(side), density: Fraction(density), patch }
    }

    /// Returns the default world of `rule`.
    pub fn setup(rule: Rule, seed: u64) -> Setup {
        let preset = Self::of(&rule);
        Setup {
            rule,
            size: preset.size,
            edges: Edges::Torus,
            start: Start::Soup(preset.soup(seed)),
        }
    }

    /// Bays' gliders, in a torus that they fill and can cross for ever.
    pub fn flock() -> Setup {
        let entry = library::find(Self::FLOCK).expect("a built-in pattern");
        let (size, edges) = (UVec3::splat(32), Edges::Torus);
        let file = PatternFile { world: Some((size, edges)), ..entry.file() };
        Setup { rule: entry.rule, size, edges, start: Start::Cells(file.into()) }
    }

    pub fn soup(self, seed: u64) -> Soup {
        Soup { patch: self.patch, ..Soup::even(self.density.0, seed) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::NAMED_RULES;

    #[test]
    fn each_named_3d_rule_has_its_own_preset() {
        let named = NAMED_RULES.iter().filter(|named| named.rule().is_3d()).map(|named| named.name);
        assert!(named.eq(PRESETS_3D.iter().map(|preset| preset.0)));
    }
}
