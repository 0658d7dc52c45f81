//! The size and soup in which a rule shows its character.

use glam::UVec3;

use super::{Patch, Setup, Share, Soup, Start};
use crate::pattern::Edges;
use crate::rule::{Dimensions, Rule};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Preset {
    pub size: UVec3,
    pub density: Share,
    pub patch: Patch,
}

/// The name of a 3D rule, the side of its world, and its soup. The first is the default.
const IN_3D: &[(&str, u32, f64, Patch)] = &[
    ("Builder", 80, 0.35, Patch::Ball(14)),
    ("Bays 4555", 64, 0.2, Patch::Whole),
    ("Bays 5766", 64, 0.25, Patch::Whole),
    ("445", 96, 0.12, Patch::Ball(40)),
    ("Clouds", 128, 0.5, Patch::Whole),
    ("Amoeba 3D", 128, 0.4, Patch::Ball(14)),
    ("Pyroclastic", 128, 0.3, Patch::Ball(13)),
    ("Crystal", 129, 1.0, Patch::Cube(1)),
    ("Coral 3D", 128, 0.35, Patch::Ball(12)),
    ("Architecture", 129, 1.0, Patch::Ball(7)),
    ("Snowflake", 129, 1.0, Patch::Cube(1)),
    ("Slow Decay", 96, 0.46, Patch::Ball(96)),
];

impl Preset {
    pub fn default_rule(dimensions: Dimensions) -> Rule {
        match dimensions {
            Dimensions::Two => Rule::LIFE,
            Dimensions::Three => Rule::parse(IN_3D[0].0, dimensions).expect("a named rule"),
        }
    }

    pub fn of(rule: &Rule) -> Self {
        if !rule.is_3d() {
            let size = UVec3::new(1024, 1024, 1);
            return Self { size, density: Share(0.35), patch: Patch::Whole };
        }
        let known = IN_3D.iter().find(|preset| Some(preset.0) == rule.name());
        let &(_, side, density, patch) = known.unwrap_or(&("", 128, 0.3, Patch::Ball(32)));
        Self { size: UVec3::splat(side), density: Share(density), patch }
    }

    /// The world that `rule` starts in when nothing else is said.
    pub fn setup(rule: Rule, seed: u64) -> Setup {
        let preset = Self::of(&rule);
        Setup {
            rule,
            size: preset.size,
            edges: Edges::Torus,
            start: Start::Soup(preset.soup(seed)),
        }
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
        assert!(named.eq(IN_3D.iter().map(|preset| preset.0)));
    }
}
