//! Tracks the text that a parser skipped. Skipped text gets a notice unless it is short and seems to hold neither cells
//! nor a rule.

use super::MOST_JUNK_LINES;
use super::line_kinds::resembles_cells;
use super::text::{Line, strip_prefix};
use crate::rule::{Dimensions, Rule};
use crate::words::{Message, message};

pub const SEVERAL_PATTERNS: Message = message!("several-patterns");
/// The length of an ordinary title or signature, which gets no notice in a file that has a format header.
const SHORT_JUNK_BYTES: usize = 200;
/// The commands of a LifeViewer script that add or remove cells.
const SCRIPTED_CHANGES: [&str; 5] =
    ["PASTE", "RANDOMIZE", "RANDOMIZE2", "RANDCELLS", "KILLGLIDERS"];

#[derive(Default)]
pub struct Unread {
    /// The length of the whole text, then the length and number of the skipped lines.
    text_bytes: usize,
    bytes: usize,
    lines: usize,
    /// Quotations of the first skipped line, and of the first that resembles cells.
    pub first: Option<Message>,
    cells: Option<Message>,
    rules: Vec<Mention>,
    script: Option<&'static str>,
}

struct Mention {
    quote: Message,
    /// `None` if Vida does not support the rule.
    rule: Option<Rule>,
    /// Whether the rule was written as in a header, rather than as a word in a sentence.
    is_formal: bool,
}

fn quote(line: Line) -> Message {
    let start: String = line.text.chars().take(30).collect();
    let more = if start.len() < line.text.len() { "…" } else { "" };
    message!("quoted-line", line = line.number, start = format!("{start:?}"), more)
}

/// What follows `rule =`, `Rule:` or `#r` in a line.
fn formal_rule(line: &str) -> Option<&str> {
    let after_key =
        |(at, _)| strip_prefix(&line[at..], "rule")?.trim_start().strip_prefix(['=', ':']);
    let directive = strip_prefix(line, "#r ")
        .filter(|rest| rest.contains(|c| c == '/' || char::is_alphabetic(c)));
    directive.or_else(|| line.match_indices(['r', 'R']).find_map(after_key))
}

fn first_script_change(text: &str) -> Option<&'static str> {
    let scripts = text.split("[[").skip(1).filter_map(|script| script.split("]]").next());
    let unquoted = scripts.flat_map(|script| script.split('"').step_by(2));
    let change = |word: &str| SCRIPTED_CHANGES.into_iter().find(|it| it.eq_ignore_ascii_case(word));
    unquoted.flat_map(str::split_whitespace).find_map(change)
}

impl Unread {
    pub fn of(text: &str) -> Self {
        Self { text_bytes: text.len(), script: first_script_change(text), ..Self::default() }
    }

    /// Records a line, or part of one, that is not cells, a header or a comment.
    pub fn add(&mut self, line: Line) {
        if line.text.trim().is_empty() {
            return;
        }
        self.bytes += line.text.len();
        self.lines += 1;
        self.first.get_or_insert_with(|| quote(line));
        if self.cells.is_none() && resembles_cells(line.text.trim()) {
            self.add_cells(line);
        }
        if self.lines <= MOST_JUNK_LINES {
            self.look_for_rule(line);
        }
    }

    /// Records a line that may have been meant as cells.
    pub fn add_cells(&mut self, line: Line) {
        self.cells.get_or_insert_with(|| quote(line));
    }

    /// Records any rule mentioned in a line from which the parser does not take a rule.
    pub fn look_for_rule(&mut self, line: Line) {
        let parse = |text: &str| {
            let text = text.trim_matches(|c: char| !c.is_alphanumeric() && !"/+-".contains(c));
            Rule::parse(text.split(':').next()?, Dimensions::Two).ok()
        };
        let formal = formal_rule(line.text);
        let rule = match formal {
            Some(text) => parse(text).or_else(|| parse(text.split_whitespace().next()?)),
            None => {
                let words = line.text.split_whitespace().take(MOST_JUNK_LINES);
                words.filter(|word| word.contains("/S") || word.contains("/s")).find_map(parse)
            }
        };
        if (formal.is_some() || rule.is_some()) && self.rules.len() < MOST_JUNK_LINES {
            self.rules.push(Mention { quote: quote(line), rule, is_formal: formal.is_some() });
        }
    }

    /// Returns a notice if the skipped text mentions a different rule from the one that was `read`.
    pub fn rule_notice(&self, read: Option<Rule>) -> Option<Message> {
        let used = read.unwrap_or(Rule::LIFE);
        let is_other = |it: &&Mention| match read {
            Some(_) => it.is_formal && it.rule.is_some_and(|rule| rule != used),
            None => it.rule != Some(used),
        };
        let Mention { quote, .. } = self.rules.iter().find(is_other)?;
        Some(message!("rule-not-read", quote, rule = used.title()))
    }

    /// Returns notices about cells that may be missing. `is_signed` is whether the text has a format header.
    pub fn cell_notices(&self, is_signed: bool) -> impl Iterator<Item = Message> {
        let script = self.script.map(|command| message!("script-left-out", command));
        let is_much =
            2 * self.bytes > self.text_bytes && (self.bytes > SHORT_JUNK_BYTES || !is_signed);
        let passed = match (&self.cells, &self.first) {
            (Some(quote), _) => Some(message!("cells-not-read", quote)),
            (None, Some(quote)) if is_much => Some(message!("most-not-read", quote)),
            _ => None,
        };
        script.into_iter().chain(passed)
    }
}
