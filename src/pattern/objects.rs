//! The common names of objects, from `assets/objects.toml`.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::rule::{Neighbourhood, Rule};
use crate::words::Message;

static NAMES: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../assets/objects.toml")).expect("a test reads the names")
});

/// Returns an object's common name. 2D names are Life's, and also apply under other Moore rules without B0.
pub fn name(code: &str, rule: &Rule) -> Option<&'static str> {
    let is_akin = rule.neighbourhood() == Neighbourhood::Moore && !rule.has_b0();
    NAMES.get(code).filter(|_| is_akin || code.contains('-')).map(String::as_str)
}

/// Like [`name`], as a translatable message.
pub fn common_name(code: &str, rule: &Rule) -> Option<Message> {
    name(code, rule).map(|name| translatable(code, name))
}

fn translatable(code: &str, english: &'static str) -> Message {
    Message::Name { id: format!("name-object-{code}"), english }
}

/// Returns every known apgcode with its name.
pub fn all() -> impl Iterator<Item = (&'static str, Message)> {
    NAMES.iter().map(|(code, name)| (code.as_str(), translatable(code, name)))
}
