//! The catalogues in `assets/locales/`, which are written in [Fluent](https://projectfluent.org).

use std::sync::OnceLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use strum::{IntoStaticStr, VariantArray};

use super::{Language, Message};

/// Where a message is shown. Advice names a flag in a terminal, and a control in a window or a page.
#[derive(Clone, Copy, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Place {
    Terminal,
    Window,
}

pub(super) fn texts(language: Language) -> &'static [&'static str] {
    match language {
        Language::English => &[
            include_str!("../../assets/locales/en/interface.ftl"),
            include_str!("../../assets/locales/en/notices.ftl"),
        ],
        Language::Spanish => &[
            include_str!("../../assets/locales/es/interface.ftl"),
            include_str!("../../assets/locales/es/notices.ftl"),
            include_str!("../../assets/locales/es/names.ftl"),
        ],
    }
}

fn bundle(language: Language, place: Place) -> FluentBundle<FluentResource> {
    let mut bundle = FluentBundle::new_concurrent(Vec::from_iter(language.code().parse()));
    // Both languages run left to right, and a terminal would print Unicode's isolation marks.
    bundle.set_use_isolating(false);
    let place = <&str>::from(place);
    bundle.add_function("PLACE", move |_, _| place.into()).expect("it is the only one");
    for text in texts(language) {
        let resource = FluentResource::try_new(text.to_string()).expect("a test reads them");
        bundle.add_resource(resource).expect("a test finds an id that is there twice");
    }
    bundle
}

/// Formats the entry `id`. `None` if the catalogue of `language` has no such entry.
pub(super) fn translate(
    (language, place): (Language, Place),
    id: &str,
    variables: &[(&str, Message)],
) -> Option<String> {
    const COUNT: usize = Language::VARIANTS.len();
    static BUNDLES: [[OnceLock<FluentBundle<FluentResource>>; 2]; COUNT] =
        [const { [const { OnceLock::new() }; 2] }; COUNT];
    let value = |message: &Message| match *message {
        // Fluent chooses a plural by a number, but cannot group its digits.
        Message::Count(count @ ..1000) => FluentValue::from(count),
        _ => message.text(language, place).into(),
    };
    let variables = FluentArgs::from_iter(variables.iter().map(|(name, it)| (*name, value(it))));
    let bundle = BUNDLES[language as usize][place as usize].get_or_init(|| bundle(language, place));
    let pattern = bundle.get_message(id)?.value()?;
    Some(bundle.format_pattern(pattern, Some(&variables), &mut Vec::new()).into_owned())
}
