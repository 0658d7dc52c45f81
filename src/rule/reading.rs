//! A rule from whatever was typed: a spelling, or else a name.

use super::notation::{self, Problem};
use super::{Dimensions, Rule, names};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the rule \"{text}\" {problem}")]
pub struct RuleError {
    text: String,
    problem: Problem,
}

impl Rule {
    /// Reads any notation or name. `expected` settles the spellings that both 2D and 3D use; a
    /// spelling that only the other uses still gives its own kind of rule.
    pub fn parse(text: &str, expected: Dimensions) -> Result<Self, RuleError> {
        // Spellings go first: without its slash, 4/45 would read as the name 445.
        let problem = match notation::parse(text, expected) {
            Ok(rule) => return Ok(rule),
            Err(problem) => problem,
        };
        if !text.contains('/')
            && let Some(rule) = names::find(text, expected)
        {
            return Ok(rule);
        }
        let text: String = text.trim().chars().take(80).collect();
        let problem = match (problem, names::nearest(&text)) {
            (Problem::Unknown, Some(name)) => Problem::Misspelt(name),
            (Problem::Unknown, None) if text.len() > 3 && !text.contains('/') => Problem::Table,
            (problem, _) => problem,
        };
        Err(RuleError { text, problem })
    }
}
