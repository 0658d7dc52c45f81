//! Combines a pattern file and the user's overrides into one world setup.

use std::fmt;

use std::sync::Arc;

use glam::{IVec3, UVec3};

use super::{Fraction, Preset, Setup, Size, Soup, SoupArea, Start, Symmetry, View, random_seed};
use crate::pattern::library::UnknownPattern;
use crate::pattern::{Edges, PatternFile, Region, SizeText, Topology, format, max_side};
use crate::rule::{Dimensions, Rule, RuleError};
use crate::words::{Message, ToMessage, message};

/// The world that the user asked for. A field that is set overrides the file; the rest take their defaults.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub file: Option<PatternFile>,
    pub density: Option<Fraction>,
    pub patch: Option<SoupArea>,
    pub symmetry: Option<Symmetry>,
    pub seed: Option<u64>,
    pub rule: Option<RuleArgument>,
    pub size: Option<Size>,
    pub edges: Option<Edges>,
    pub view: Option<View>,
}

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum RequestError {
    Rule(#[from] RuleError),
    Topology(format::ReadError),
    Cells(format::ReadError),
    Dimensions {
        flat: Message,
        solid: Message,
    },
    DoesNotFit {
        pattern: UVec3,
        world: UVec3,
        enlarged: Box<Setup>,
    },
    States {
        state: u8,
        rule: Rule,
    },
    Pattern(#[from] UnknownPattern),
    TwoStarts,
    OutOfRange {
        key: &'static str,
        least: f64,
        most: f64,
    },
    ButterflyOutside,
    /// A key, and what is wrong with its value.
    Key(&'static str, Message),
    /// An error within the `step` or `mark` at this index.
    Within(&'static str, usize, Box<Self>),
}

impl ToMessage for RequestError {
    fn message(&self) -> Message {
        match self {
            Self::Rule(error) => error.message(),
            Self::Topology(error) => error.message(),
            Self::Cells(cause) => message!("in-its-cells", cause),
            Self::Dimensions { flat, solid } => message!("dimensions-differ", flat, solid),
            Self::DoesNotFit { pattern, world, .. } => message!(
                "does-not-fit",
                pattern = SizeText(*pattern),
                world = SizeText(*world),
                needs = SizeText(world.max(*pattern))
            ),
            Self::States { state, rule } => {
                message!("pattern-states", state, rule, states = rule.states())
            }
            Self::Pattern(error) => error.message(),
            Self::Key(_, problem) => problem.clone(),
            Self::Within("step", place, problem) => {
                message!("at-step", number = place + 1, problem = problem.message())
            }
            Self::Within(_, place, problem) => {
                message!("at-mark", number = place + 1, problem = problem.message())
            }
            Self::TwoStarts => message!("two-starts"),
            Self::OutOfRange { key, least, most } => message!("out-of-range", key, least, most),
            Self::ButterflyOutside => message!("butterfly-outside"),
        }
    }
}

/// Returns the error that the value of `key` has this `problem`.
pub(super) fn bad_key<T>(key: &'static str, problem: Message) -> Result<T, RequestError> {
    Err(RequestError::Key(key, problem))
}

impl RequestError {
    /// The key of a slide that is at fault, if one is.
    pub fn key(&self) -> Option<&'static str> {
        match self {
            Self::Rule(_) | Self::Topology(_) | Self::States { .. } => Some("rule"),
            Self::Cells(_) => Some("cells"),

            Self::DoesNotFit { .. } => Some("size"),
            Self::Pattern(_) => Some("pattern"),
            Self::OutOfRange { key, .. } | Self::Key(key, _) | Self::Within(key, ..) => Some(key),
            Self::ButterflyOutside => Some("butterfly"),
            Self::Dimensions { .. } | Self::TwoStarts => None,
        }
    }
}

/// A rule as the user typed it, with an optional Golly suffix such as `:Tw,h`. It is kept as text because its meaning
/// can depend on whether the world is 3D.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleArgument(String);

impl RuleArgument {
    /// The name or spelling, without the suffix.
    pub fn name(&self) -> &str {
        self.0.split(':').next().unwrap_or_default()
    }

    pub fn topology(&self) -> Option<&str> {
        self.0.split_once(':').map(|(_, suffix)| suffix)
    }
}

impl From<&str> for RuleArgument {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<Rule> for RuleArgument {
    fn from(rule: Rule) -> Self {
        Self(rule.to_string())
    }
}

impl fmt::Display for RuleArgument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Request {
    /// Returns the world's setup, and notices for the user.
    pub fn resolve(self) -> Result<(Setup, Vec<Message>), RequestError> {
        let (rule, notice) = self.rule()?;
        let (setup, mut notices) = self.resolve_under(rule)?;
        // The file may have named the same rule.
        notices.extend(notice.filter(|notice| !notices.contains(notice)));
        Ok((setup, notices))
    }

    fn resolve_under(self, rule: Rule) -> Result<(Setup, Vec<Message>), RequestError> {
        let topology = self.rule.as_ref().and_then(RuleArgument::topology);
        let from_rule =
            topology.map(format::read_topology).transpose().map_err(RequestError::Topology)?;
        let named = from_rule.or(self.file.as_ref().and_then(|file| file.world));
        let size =
            self.size.map(|size| size.cells(rule.dimensions())).or(named.map(|world| world.0));
        let edges = self.edges.or(named.map(|world| world.1));
        if let Some(file) = self.file {
            return setup_from_file(file, rule, size, edges);
        }
        let preset = Preset::of(&rule);
        // An explicit density fills the whole world, unless a patch is given too.
        let patch = self.patch.or(self.density.map(|_| SoupArea::Whole)).unwrap_or(preset.patch);
        let density = self.density.unwrap_or(preset.density);
        let seed = self.seed.unwrap_or_else(random_seed);
        let soup = Soup { density, patch, seed, symmetry: self.symmetry.unwrap_or_default() };
        let (size, edges) = (size.unwrap_or(preset.size), edges.unwrap_or_default());
        Ok((Setup { rule, size, edges, start: Start::Soup(soup) }, Vec::new()))
    }

    /// Returns the rule, and any notice about how its text was interpreted.
    fn rule(&self) -> Result<(Rule, Option<Message>), RequestError> {
        use Dimensions::{Three, Two};
        let in_file = self.file.as_ref().map(|file| file.rule.unwrap_or(Rule::LIFE));
        let mut claims = vec![
            (message!("the-pattern"), in_file.map(|rule| rule.dimensions())),
            (message!("the-size"), self.size.and_then(Size::dimensions)),
            (
                message!("the-view"),
                self.view.map(|view| if view == View::Life3d { Three } else { Two }),
            ),
            (
                message!("the-rule-size"),
                self.rule.as_ref().and_then(RuleArgument::topology).map(|_| Two),
            ),
        ];
        let claimant = |claims: &[(Message, Option<Dimensions>)], dimensions| {
            claims.iter().find(|claim| claim.1 == Some(dimensions)).map(|claim| claim.0.clone())
        };
        let expected = if claimant(&claims, Three).is_some() { Three } else { Two };
        let typed = self.rule.as_ref().map(|rule| Rule::read(rule.name(), expected)).transpose()?;
        let (typed, notice) = typed.map_or((None, None), |it| (Some(it.rule), it.notice));
        claims.push((message!("the-rule"), typed.map(|rule| rule.dimensions())));
        if let (Some(flat), Some(solid)) = (claimant(&claims, Two), claimant(&claims, Three)) {
            return Err(RequestError::Dimensions { flat, solid });
        }
        Ok((typed.or(in_file).unwrap_or_else(|| Preset::default_rule(expected)), notice))
    }
}

fn setup_from_file(
    mut file: PatternFile,
    rule: Rule,
    size: Option<UVec3>,
    edges: Option<Edges>,
) -> Result<(Setup, Vec<Message>), RequestError> {
    let mut notices = std::mem::take(&mut file.notices);
    let state = file.pattern.top_state();
    if u16::from(state) >= rule.states() {
        return Err(RequestError::States { state, rule });
    }
    let is_unbounded = size.is_none() && Edges::Grow.need_unmet_by(&rule).is_none();
    let edges = edges.unwrap_or(if is_unbounded { Edges::Grow } else { Edges::Torus });
    if rule.has_b0() && !rule.is_3d() && !edges.is_planar() {
        notices.push(message!("b0-literal"));
    }
    let size = size.unwrap_or_else(|| match file.pattern.bounds() {
        bounds if edges.is_planar() && !rule.is_3d() => window_size(bounds),
        bounds => match size_with_room(bounds, rule.dimensions()) {
            size if Topology::new(edges, Region::centred(size)).unmet_need(&rule).is_none() => size,
            // Some edges need a square world.
            size => size.with_x(size.x.max(size.y)).with_y(size.x.max(size.y)),
        },
    });
    let setup = |size, mut file: PatternFile| {
        file.rule = Some(rule);
        file.world = (edges != Edges::Grow).then_some((size, edges));
        Setup { rule, size, edges, start: Start::Cells(Arc::new(file)) }
    };

    if edges == Edges::Grow || edges == Edges::Open && file.world == Some((size, edges)) {
        return Ok((setup(size, file), notices));
    }
    let (board, margin) = file.board_and_margin();
    let bounds = board.bounds();
    if !margin.is_empty() {
        file.pattern = board.into_owned();
        notices.push(message!("margin-left-out"));
    }
    let extent = edges.extent(Region::centred(size));
    if let Some(bounds) = bounds.filter(|&bounds| !extent.contains(bounds)) {
        file.pattern = file.pattern.centred();
        if bounds.size.cmpgt(extent.size).any() {
            let room = bounds.size + 32 * rule.range();
            let room = room.min(UVec3::splat(max_side(rule.dimensions()))).max(bounds.size);
            let enlarged = Box::new(setup(size.max(room), file));
            return Err(RequestError::DoesNotFit { pattern: bounds.size, world: size, enlarged });
        }
        notices.push(message!("position-outside"));
    }
    Ok((setup(size, file), notices))
}

/// Returns the size of the part of the unbounded plane to show around a pattern.
fn window_size(pattern: Option<Region>) -> UVec3 {
    let longest = pattern.map_or(0, |pattern| pattern.size.max_element());
    let side = (longest + longest / 2 + 65).next_multiple_of(64).min(max_side(Dimensions::Two));
    UVec3::new(side, side, 1)
}

/// Returns the size of a bounded world that leaves a pattern room to spread on all sides.
fn size_with_room(pattern: Option<Region>, dimensions: Dimensions) -> UVec3 {
    let (margin, multiple) = if dimensions == Dimensions::Two { (768, 1024) } else { (24, 64) };
    let pattern = pattern.unwrap_or(Region::cell(IVec3::ZERO));
    // The pattern keeps its position, unless it is far from the origin relative to its size.
    let reach = pattern.min.abs().max(pattern.end().abs()).as_uvec3();
    let is_near = reach.cmple(pattern.size + 4 * margin).all();
    let half = if is_near { reach } else { pattern.size / 2 + 1 };
    let size = half.map(|half| (2 * (half + margin)).next_multiple_of(multiple));
    let size = size.min(UVec3::splat(max_side(dimensions)));
    if dimensions == Dimensions::Two { size.with_z(1) } else { size }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request(file: &str, rule: &str, size: &str) -> Request {
        Request {
            file: (!file.is_empty()).then(|| format::read(file.as_bytes()).unwrap()),
            rule: (!rule.is_empty()).then(|| rule.into()),
            size: size.parse().ok(),
            ..Request::default()
        }
    }

    #[test]
    fn choices_override_the_file_and_settle_the_dimensions() {
        let walled = "x = 3, y = 1, rule = B36/S23:P20,10\n3o!";
        for (file, rule, size, expected) in [
            ("", "", "", "B3/S23 1024×1024 torus"),
            ("", "B3/S23:P30,20", "", "B3/S23 30×20 wall"),
            ("", "4555", "9", "3D4,5/5 9×9×9 torus"),
            ("", "", "4x5x6", "2,6,9/4,6,8,9/10/M 4×5×6 torus"),
            ("", "B5/S45", "4x5x6", "3D4,5/5 4×5×6 torus"),
            ("3o!", "", "", "B3/S23 128×128 grow"),
            ("3o!", "", "9", "B3/S23 9×9 torus"),
            ("3o!", "2/0/3", "", "2/0/3 2048×2048 torus"),
            (walled, "", "", "B36/S23 20×10 wall"),
            (walled, "Seeds", "7", "B2/S 7×7 wall"),
            (walled, "Life:T8,9", "", "B3/S23 8×9 torus"),
        ] {
            let (setup, _) = request(file, rule, size).resolve().unwrap();
            assert_eq!(
                format!("{} {} {}", setup.rule, SizeText(setup.size), setup.edges),
                expected
            );
        }
    }

    #[test]
    fn contradictions_are_named() {
        for (file, rule, size, expected) in [
            ("3o!", "4555", "", "the pattern is 2D, but the rule is 3D"),
            ("3o!", "", "5x5x5", "the pattern is 2D, but the size is 3D"),
            ("", "4555", "5x5", "the size is 2D, but the rule is 3D"),
            ("3o!", "", "2", "the pattern is 3×1 and does not fit a 2×2 world"),
            ("x=1 y=1 z=1 rule=4/4/5/M\nC!", "4555", "", "state 3"),
        ] {
            let message = request(file, rule, size).resolve().unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }

    #[test]
    fn a_pattern_outside_the_world_is_centred_with_a_notice() {
        let (setup, notices) = request("#CXRLE Pos=900000,7\n3o!", "", "64").resolve().unwrap();
        assert_eq!(setup.seeded(), Some(Region::centred(UVec3::new(3, 1, 1))));
        assert!(notices[0].to_string().contains("centred"));
    }
}
