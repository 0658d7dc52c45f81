//! The common names of objects, from `assets/objects.toml`.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::rule::{Neighbourhood, Rule};
use crate::words::Message;

static NAMES: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../assets/objects.toml")).expect("a test reads the names")
});

/// The names of flat objects are Life's. Under its relatives, the same cells go by them too.
pub fn name(code: &str, rule: &Rule) -> Option<&'static str> {
    let is_akin = rule.neighbourhood() == Neighbourhood::Moore && !rule.has_b0();
    NAMES.get(code).filter(|_| is_akin || code.contains('-')).map(String::as_str)
}

/// The same name, for the interface.
pub fn common_name(code: &str, rule: &Rule) -> Option<Message> {
    name(code, rule).map(|name| translatable(code, name))
}

fn translatable(code: &str, english: &'static str) -> Message {
    Message::Name { id: format!("name-object-{code}"), english }
}

/// Each code with its name.
pub fn all() -> impl Iterator<Item = (&'static str, Message)> {
    NAMES.iter().map(|(code, name)| (code.as_str(), translatable(code, name)))
}
