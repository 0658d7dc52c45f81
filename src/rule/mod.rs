//! Rules: what they mean, how people spell them, and the boolean circuit that computes each.

mod aliases;
mod circuit;
mod counts;
mod diagram;
mod family;
mod fusing;
mod hensel;
mod names;
mod network;
mod notation;
mod range;
mod reading;
mod shrinking;
mod synthesis;
#[cfg(test)]
mod tests;

use std::fmt;

use crate::words::{Count, Message, message, worded_as_displayed};

pub use aliases::ALIASES;
pub use circuit::Circuit;
pub use counts::Counts;
pub use family::{DATA_BITS, Family};
pub use hensel::{CENTRE, Letters, Square, letters};
pub use names::{NAMED_RULES, NamedRule, nearest_name, simplify_name};
pub use network::{Gate, Network, Wire};
pub use range::Situations;
pub use reading::{Reading, RuleError};

/// Whether cells are squares or cubes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimensions {
    Two,
    Three,
}

/// The cells around a cell that count as its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Neighbourhood {
    /// The 8 squares that touch a square.
    Moore,
    /// The 4 squares that share a side with a square.
    VonNeumann,
    /// Squares that stand for hexagons: all that touch but the north-east and south-west.
    Hexagonal,
    /// The 26 cubes that touch a cube.
    Cube,
    /// The 6 cubes that share a face with a cube.
    Faces,
}

impl Neighbourhood {
    pub fn neighbours(self) -> u32 {
        match self {
            Self::Moore => 8,
            Self::VonNeumann => 4,
            Self::Hexagonal | Self::Faces => 6,
            Self::Cube => 26,
        }
    }

    /// The cells of a square that are neighbours, in 2D.
    pub fn ring(self) -> Square {
        match self {
            Self::VonNeumann => 0b010_101_010,
            Self::Hexagonal => 0b110_101_011,
            _ => hensel::RING,
        }
    }
}

/// When a cell is born, and when it survives.
///
/// State 0 is dead and 1 is alive. With more than two states, a cell that fails to survive passes
/// through 2, 3, … before it is dead again; meanwhile it is nobody's neighbour and cannot be born.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Rule {
    pub neighbourhood: Neighbourhood,
    pub birth: Counts,
    pub survival: Counts,
    /// The arrangements that do as well, among the counts that `birth` and `survival` lack.
    pub birth_letters: Letters,
    pub survival_letters: Letters,
    pub states: u16,
}

impl Rule {
    pub const LIFE: Self = Self::planar(Counts::of(&[3]), Counts::of(&[2, 3]));
    pub const MAX_STATES: u16 = 256;

    /// A two-state rule on squares.
    pub const fn planar(birth: Counts, survival: Counts) -> Self {
        Self::totalistic(Neighbourhood::Moore, birth, survival, 2)
    }

    /// A rule that only counts neighbours.
    pub const fn totalistic(
        neighbourhood: Neighbourhood,
        birth: Counts,
        survival: Counts,
        states: u16,
    ) -> Self {
        let (birth_letters, survival_letters) = (Letters::NONE, Letters::NONE);
        Self { neighbourhood, birth, survival, birth_letters, survival_letters, states }
    }

    pub fn is_totalistic(&self) -> bool {
        [self.birth_letters, self.survival_letters] == [Letters::NONE; 2]
    }

    /// Whether the centre of a 2D square of live cells is alive next, decay aside.
    pub fn lives(&self, square: Square) -> bool {
        let (counts, letters) = match square & hensel::CENTRE {
            0 => (self.birth, self.birth_letters),
            _ => (self.survival, self.survival_letters),
        };
        let ring = square & self.neighbourhood.ring();
        counts.contains(ring.count_ones()) || letters.matches(ring)
    }

    pub fn dimensions(&self) -> Dimensions {
        match self.neighbourhood {
            Neighbourhood::Cube | Neighbourhood::Faces => Dimensions::Three,
            _ => Dimensions::Two,
        }
    }

    pub fn is_3d(&self) -> bool {
        self.dimensions() == Dimensions::Three
    }

    /// Bit planes a cell needs: one for being alive, and a binary counter for decay.
    pub fn planes(&self) -> u32 {
        1 + Self::decay_planes(self.states)
    }

    /// The bits of that counter, for so many states.
    pub fn decay_planes(states: u16) -> u32 {
        u16::BITS - (states - 2).leading_zeros()
    }

    /// Whether empty space turns on and off on alternate generations.
    pub fn strobes(&self) -> bool {
        self.states == 2
            && self.birth.contains(0)
            && !self.survival.contains(self.neighbourhood.neighbours())
    }

    pub fn name(&self) -> Option<&'static str> {
        names::name_of(self)
    }

    /// Whether it is one of the [`NAMED_RULES`], and so a likely guess.
    pub fn is_well_known(&self) -> bool {
        NAMED_RULES.iter().any(|named| Some(named.name) == self.name())
    }

    /// Its name, or else its spelling.
    pub fn title(&self) -> String {
        self.name().map_or_else(|| self.to_string(), String::from)
    }

    /// The rule as a sentence, since the notations disagree on order.
    pub fn in_words(&self) -> Message {
        // The counts at which every arrangement does, and those at which only some do.
        let parts = |counts: Counts, letters: Letters| {
            let some = Counts((0..9).map(|count| u32::from(letters.has_any(count)) << count).sum());
            let partly =
                (!some.is_empty()).then(|| message!("rule-partly", counts = some.in_words()));
            ((!counts.is_empty()).then(|| counts.in_words()), partly)
        };
        let born = match parts(self.birth, self.birth_letters) {
            (None, None) => message!("rule-never-born"),
            (Some(counts), None) | (None, Some(counts)) => message!("rule-born", counts),
            (counts, partly) => message!("rule-born-either", counts, partly),
        };
        let survives = match parts(self.survival, self.survival_letters) {
            (None, None) => message!("rule-never-survives"),
            (Some(counts), None) | (None, Some(counts)) => message!("rule-survives", counts),
            (counts, partly) => message!("rule-survives-either", counts, partly),
        };
        let neighbours = self.neighbourhood.neighbours();
        let rule = message!("rule-in-words", neighbours, born, survives);
        match self.states - 2 {
            0 => rule,
            steps => message!("rule-fades", rule, count = Count(steps.into())),
        }
    }
}

worded_as_displayed!(Rule);

/// The canonical spelling: Golly's wherever Golly has the rule.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { neighbourhood, birth, survival, states, .. } = *self;
        let faces = neighbourhood == Neighbourhood::Faces;
        if !self.is_3d() {
            let birth = hensel::spell(birth, self.birth_letters);
            let survival = hensel::spell(survival, self.survival_letters);
            let suffix = match neighbourhood {
                Neighbourhood::VonNeumann => "V",
                Neighbourhood::Hexagonal => "H",
                _ => "",
            };
            match states {
                2 => write!(f, "B{birth}/S{survival}{suffix}"),
                _ => write!(f, "{survival}/{birth}/{states}{suffix}"),
            }
        } else if states == 2 {
            let suffix = if faces { "F" } else { "" };
            write!(f, "3D{}/{}{suffix}", survival.list(".."), birth.list(".."))
        } else {
            let suffix = if faces { "N" } else { "M" };
            write!(f, "{}/{}/{states}/{suffix}", survival.list("-"), birth.list("-"))
        }
    }
}

impl From<Rule> for String {
    fn from(rule: Rule) -> Self {
        rule.to_string()
    }
}

impl TryFrom<String> for Rule {
    type Error = RuleError;

    fn try_from(text: String) -> Result<Self, RuleError> {
        Self::parse(&text, Dimensions::Two)
    }
}
