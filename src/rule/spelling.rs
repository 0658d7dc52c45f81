//! Writes a rule out: as its canonical spelling, its name, or a sentence.

use std::fmt;

use super::{Condition, Counts, NAMED_RULES, Neighbourhood, Rule, Transitions, names};
use crate::words::{Count, Message, message, to_message_by_display};

/// The number of letters of a MAP rule that its title shows.
const MAP_TITLE_LENGTH: usize = 13;

impl Rule {
    pub fn name(&self) -> Option<&'static str> {
        names::name_of(self)
    }

    /// Whether the rule is one of the [`NAMED_RULES`], and so a likely reading of ambiguous text.
    pub fn is_well_known(&self) -> bool {
        NAMED_RULES.iter().any(|named| Some(named.name) == self.name())
    }

    /// The rule's name, or else its spelling. The long spelling of a MAP rule is truncated.
    pub fn title(&self) -> String {
        match (self.name(), self.to_string()) {
            (Some(name), _) => name.into(),
            (_, spelling) if self.conditions().is_none() && spelling.len() > MAP_TITLE_LENGTH => {
                format!("{}…", &spelling[..MAP_TITLE_LENGTH])
            }
            (_, spelling) => spelling,
        }
    }

    /// The rule as a sentence, since the notations disagree on order.
    pub fn in_words(&self) -> Message {
        let neighbours = self.neighbourhood.neighbours();
        let rule = match self.conditions() {
            None => message!("rule-map-in-words", neighbours, symmetries = self.symmetries().len()),
            Some([birth, survival]) => {
                let born = match counts_in_words(birth) {
                    (None, None) => message!("rule-never-born"),
                    (Some(counts), None) | (None, Some(counts)) => message!("rule-born", counts),
                    (counts, partly) => message!("rule-born-either", counts, partly),
                };
                let survives = match counts_in_words(survival) {
                    (None, None) => message!("rule-never-survives"),
                    (Some(counts), None) | (None, Some(counts)) => {
                        message!("rule-survives", counts)
                    }
                    (counts, partly) => message!("rule-survives-either", counts, partly),
                };
                message!("rule-in-words", neighbours, born, survives)
            }
        };
        match self.states - 2 {
            0 => rule,
            steps => message!("rule-fades", rule, count = Count(steps.into())),
        }
    }
}

/// The counts at which every arrangement meets the condition, and those at which only some do.
fn counts_in_words(condition: Condition) -> (Option<Message>, Option<Message>) {
    let whole = condition.counts();
    let some = Counts((0..9).map(|count| u32::from(condition.has_letters(count)) << count).sum());
    let partly = (!some.is_empty()).then(|| message!("rule-partly", counts = some.in_words()));
    ((!whole.is_empty()).then(|| whole.in_words()), partly)
}

to_message_by_display!(Rule);

/// The canonical spelling, which is Golly's wherever Golly has the rule.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { neighbourhood, states, .. } = *self;
        let [birth, survival] = match self.transitions {
            Transitions::Conditions(conditions) => conditions,
            Transitions::Table(table) => return f.write_str(&table.spell(neighbourhood, states)),
        };
        let suffix = match (neighbourhood, states) {
            (Neighbourhood::Moore, _) | (Neighbourhood::Cube, 2) => "",
            (Neighbourhood::VonNeumann, _) => "V",
            (Neighbourhood::Hexagonal, _) => "H",
            (Neighbourhood::Cube, _) => "M",
            (Neighbourhood::Faces, 2) => "F",
            (Neighbourhood::Faces, _) => "N",
        };
        let lists = |through| [survival, birth].map(|it| it.counts().list(through)).join("/");
        match (self.is_3d(), states) {
            (false, 2) => write!(f, "B{birth}/S{survival}{suffix}"),
            (false, _) => write!(f, "{survival}/{birth}/{states}{suffix}"),
            (true, 2) => write!(f, "3D{}{suffix}", lists("..")),
            (true, _) => write!(f, "{}/{states}/{suffix}", lists("-")),
        }
    }
}

impl From<Rule> for String {
    fn from(rule: Rule) -> Self {
        rule.to_string()
    }
}
