//! Parses a rule from user input, which may be a spelling or a name.

use super::notation::{self, SpellingProblem};
use super::{Dimensions, Neighbourhood, Rule, names};
use crate::words::{Message, ToMessage, message};

/// The maximum length of a rule's name, and of the text that an error quotes.
const LONGEST_NAME: usize = 80;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.message())]
pub struct RuleError {
    text: String,
    problem: SpellingProblem,
}

impl ToMessage for RuleError {
    fn message(&self) -> Message {
        message!("rule-refused", text = self.text, problem = self.problem)
    }
}

/// A parsed rule, with extra information from its text.
#[derive(Clone, Debug, PartialEq)]
pub struct ParsedRule {
    pub rule: Rule,
    /// Whether the text named a rule such as LifeHistory, whose extra states only mark cells. Odd states are alive.
    pub has_marks: bool,
    /// A notice for the user about how the text was interpreted.
    pub notice: Option<Message>,
}

impl Rule {
    /// Parses any notation or name. `expected` decides spellings that are valid in both 2D and 3D. Any other spelling
    /// gives a rule with its own dimensions.
    pub fn read(text: &str, expected: Dimensions) -> Result<ParsedRule, RuleError> {
        let text = text.trim();
        if let Some(rule) = base_of_marked(text) {
            let notice = message!("rule-has-marks", text, rule = rule.title());
            return Ok(ParsedRule { rule, has_marks: true, notice: Some(notice) });
        }
        let rule = unmarked(text, expected)?;
        Ok(ParsedRule { rule, has_marks: false, notice: hint_of_3d(text, rule) })
    }

    /// Like [`Self::read`], for the rule in a pattern file with these `dimensions`.
    pub fn read_in_file(text: &str, dimensions: Dimensions) -> Result<ParsedRule, RuleError> {
        let reading = Self::read(text, dimensions)?;
        let is_3d_in_2d_file = reading.rule.is_3d() && dimensions == Dimensions::Two;
        let flat = is_3d_in_2d_file.then(|| names::in_2d_file(text)).flatten();
        Ok(ParsedRule { rule: flat.unwrap_or(reading.rule), ..reading })
    }

    /// Like [`Self::read`], but returns only the rule.
    pub fn parse(text: &str, expected: Dimensions) -> Result<Self, RuleError> {
        Self::read(text, expected).map(|reading| reading.rule)
    }
}

/// Returns the base rule of `LifeHistory` or `B36/S23Super`.
fn base_of_marked(text: &str) -> Option<Rule> {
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

/// Returns a hint if a 2D rule was written with commas or ranges, which is how Bays and Golly write 3D rules.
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
