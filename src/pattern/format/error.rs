//! Why a file cannot be read.

use crate::rule::{Rule, RuleError};
use crate::words::{Message, ToMessage, in_bytes, message};

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub struct ReadError {
    line: Option<usize>,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub(super) enum Problem {
    Unreadable(std::io::Error),
    NotAPattern,
    Empty,
    Binary,
    OtherFormat(Message, Message),
    Rule(#[from] RuleError),
    RuleIntoCells,
    Topology { suffix: String, kind: Message },
    Value(String),
    Unexpected(char),
    TooLong(u32),
    TooWide(u32),
    OverBudget { needs: u64, budget: u64 },
    LongFile(u64),
    TooMuchJunk(u64),
    ManyNodes,
    Gzip(std::io::Error),
    Node(Message),
    Code(Message),
    State { state: u32, states: u16 },
    OffBoard,
    Version(u32),
    Boundary(Rule),
    RuleIs2d(String),
    RuleIs3d(String),
}

impl ToMessage for Problem {
    fn message(&self) -> Message {
        match self {
            Self::Unreadable(cause) => message!("unreadable", cause),
            Self::NotAPattern => message!("not-a-pattern"),
            Self::Empty => message!("file-empty"),
            Self::Binary => message!("file-binary"),
            Self::OtherFormat(format, advice) => message!("other-format", format, advice),
            Self::Rule(error) => error.message(),
            Self::Code(problem) => problem.clone(),
            Self::RuleIntoCells => message!("rule-into-cells"),
            Self::Topology { suffix, kind } => message!("topology-unsupported", suffix, kind),
            Self::Value(text) => message!("unreadable-value", text),
            Self::Unexpected(letter) => {
                message!("unexpected-letter", letter = format!("{letter:?}"))
            }
            Self::TooLong(most) => message!("run-too-long", most),
            Self::TooWide(most) => message!("pattern-too-wide", most),
            Self::OverBudget { needs, budget } => {
                message!("pattern-too-heavy", needs = in_bytes(*needs), budget = in_bytes(*budget))
            }
            Self::LongFile(most) => message!("text-too-long", most = in_bytes(*most)),
            Self::TooMuchJunk(most) => message!("too-much-debris", most = in_bytes(*most)),
            Self::ManyNodes => message!("too-many-nodes"),
            Self::Gzip(cause) => message!("gzip-damaged", cause),
            Self::Node(reason) => message!("not-a-node", reason),
            Self::State { state, states } => message!("state-beyond-rule", state, states),
            Self::OffBoard => message!("cells-off-board"),
            Self::Version(version) => message!("format-newer", version),
            Self::Boundary(rule) => message!("boundary-state", rule),
            Self::RuleIs2d(rule) => message!("file-3d-rule-2d", rule),
            Self::RuleIs3d(rule) => message!("rule-needs-rle3", rule),
        }
    }
}

impl Problem {
    pub fn at(self, line: usize) -> ReadError {
        ReadError { line: Some(line), problem: self }
    }

    pub fn unreadable(text: &str) -> Self {
        Self::Value(text.chars().take(40).collect())
    }
}

impl ToMessage for ReadError {
    fn message(&self) -> Message {
        let Self { line, problem } = self;
        line.map_or_else(|| problem.message(), |line| message!("at-line", line, problem))
    }
}

impl From<Problem> for ReadError {
    fn from(problem: Problem) -> Self {
        Self { line: None, problem }
    }
}
