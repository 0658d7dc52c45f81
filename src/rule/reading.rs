//! A rule from whatever was typed: a spelling, or else a name.

use super::notation::{self, SpellingProblem};
use super::{Dimensions, Neighbourhood, Rule, names};
use crate::words::{Message, Worded, message};

/// No name is longer, and a message quotes no more.
const LONGEST_NAME: usize = 80;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.message())]
pub struct RuleError {
    text: String,
    problem: SpellingProblem,
}

impl Worded for RuleError {
    fn message(&self) -> Message {
        message!("rule-refused", text = self.text, problem = self.problem)
    }
}

/// A rule, and what else its text said.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub rule: Rule,
    /// Whether it was one such as LifeHistory, whose further states mark cells: the odd ones are alive.
    pub has_marks: bool,
    /// What whoever wrote it should know.
    pub notice: Option<Message>,
}

impl Rule {
    /// Reads any notation or name. `expected` settles the spellings that both 2D and 3D use; a
    /// spelling that only the other uses still gives its own kind of rule.
    pub fn read(text: &str, expected: Dimensions) -> Result<Reading, RuleError> {
        let text = text.trim();
        if let Some(rule) = marked(text) {
            let notice = message!("rule-has-marks", text, rule = rule.title());
            return Ok(Reading { rule, has_marks: true, notice: Some(notice) });
        }
        let rule = unmarked(text, expected)?;
        Ok(Reading { rule, has_marks: false, notice: hint_of_3d(text, rule) })
    }

    /// The same for the rule that a pattern file of those dimensions names.
    pub fn read_in_file(text: &str, dimensions: Dimensions) -> Result<Reading, RuleError> {
        let reading = Self::read(text, dimensions)?;
        let is_misfit = reading.rule.is_3d() && dimensions == Dimensions::Two;
        let flat = is_misfit.then(|| names::in_flat_file(text)).flatten();
        Ok(Reading { rule: flat.unwrap_or(reading.rule), ..reading })
    }

    /// The same, for the rule alone.
    pub fn parse(text: &str, expected: Dimensions) -> Result<Self, RuleError> {
        Self::read(text, expected).map(|reading| reading.rule)
    }
}

/// The rule under `LifeHistory` or `B36/S23Super`.
fn marked(text: &str) -> Option<Rule> {
    let without = |suffix: &str| {
        let (base, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
        end.eq_ignore_ascii_case(suffix).then_some(base)
    };
    let base = without("history").or(without("super"))?;
    unmarked(base, Dimensions::Two).ok().filter(|rule| rule.states == 2 && !rule.is_3d())
}

fn unmarked(text: &str, expected: Dimensions) -> Result<Rule, RuleError> {
    let name: String = text.chars().take(LONGEST_NAME).collect();
    let spelt = match names::unsupported_family(&name) {
        Some(family) => Err(SpellingProblem::Unsupported(family)),
        None => notation::parse(text, expected),
    };
    spelt.or_else(|problem| names::find(&name, expected).ok_or(problem)).map_err(|problem| {
        let problem = match (problem, names::nearest(&name)) {
            (SpellingProblem::Unknown, Some(nearest)) => SpellingProblem::Misspelt(nearest),
            (SpellingProblem::Unknown, None) if name.len() > 3 && !name.contains('/') => {
                SpellingProblem::Table
            }
            (problem, _) => problem,
        };
        RuleError { text: name, problem }
    })
}

/// Counts with commas or ranges are how Bays and Golly write 3D rules.
fn hint_of_3d(text: &str, rule: Rule) -> Option<Message> {
    let has_list = text.contains([',', '-']) || text.contains("..");
    if !has_list || rule.neighbourhood != Neighbourhood::Moore {
        return None;
    }
    let solid = notation::parse(text, Dimensions::Three).ok().filter(Rule::is_3d)?;
    Some(message!("rule-may-be-3d", text, rule, solid))
}

impl TryFrom<String> for Rule {
    type Error = RuleError;

    fn try_from(text: String) -> Result<Self, RuleError> {
        Self::parse(&text, Dimensions::Two)
    }
}
