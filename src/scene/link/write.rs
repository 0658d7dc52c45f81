//! Writes a scene or a deck as a short, readable link.

use std::sync::Arc;

use percent_encoding::percent_encode_byte;
use toml_edit::Value;

use super::packing::pack;
use super::{Link, LinkError, Site};
use crate::pattern::library;
use crate::scene::deck_text::cells_text;
use crate::scene::key_value::KeyTable;
use crate::scene::{Deck, Look, Notes, Qr, Scene, Slide, Start, Timing, migration};
use crate::words::{Language, Message, message};

impl Site {
    /// Returns a link to `scene`. Without a `language`, the link opens in the recipient's language.
    pub fn link_to(
        &self,
        scene: &Scene,
        language: Option<Language>,
        notes: Notes,
    ) -> Result<String, LinkError> {
        let scene = &scene.for_audience(notes);
        // Marks, steps and Markdown cannot be written as parameters.
        let has_markdown =
            [&scene.caption.detail, &scene.notes].iter().any(|it| it.escaped().is_some());
        if !scene.marks.is_empty() || !scene.steps.is_empty() || has_markdown {
            return self.link_to_deck(&Deck::of(scene.clone()), 0, language, notes);
        }
        let mut keys = Slide::of(scene, &Slide::default());
        let is_same = |keys: &Slide| {
            // This mirrors how `Link::read` interprets the keys.
            migration::default_soup_upgrade(keys)
                .over(keys)
                .resolve(&Look::default())
                .is_ok_and(|(again, _)| again.setup == scene.setup)
        };
        if let Start::Cells(file) = &scene.setup.start {
            let entry = library::all().iter().find(|entry| entry.file().pattern == file.pattern);
            let named =
                entry.map(|it| Slide { pattern: Some(it.id.as_str().into()), ..keys.clone() });
            let named = named.or_else(|| Some(Slide::of_catagolue_soup(file)?.over(&keys)));
            keys = named.filter(is_same).unwrap_or(keys);
        }
        if keys.pattern.is_some() || keys.catagolue.is_some() || keys.seed.is_some() {
            // Omit each key whose default gives the same world.
            let omissions: [fn(&mut Slide); 4] = [
                |keys| keys.size = None,
                |keys| keys.edges = None,
                |keys| keys.soup = None,
                |keys| keys.rule = None,
            ];
            for omit in omissions {
                let mut fewer = keys.clone();
                omit(&mut fewer);
                keys = Some(fewer).filter(is_same).unwrap_or(keys);
            }
        } else {
            keys.cells = cells_text(&scene.setup).map(|it| pack(&it)).transpose()?.map(Into::into);
        }
        self.link(keys.entries().into_iter().flat_map(parameters).collect(), language)
    }

    /// Fills in the link of each [`Qr::Own`] in a slide and its steps. Returns a notice if the link is too long. The
    /// link omits the captions, since a shorter link makes a code that can be scanned from further away.
    pub(in crate::scene) fn link_own_codes(slide: &mut Scene) -> Option<Message> {
        if !slide.has_own_qr() {
            return None;
        }
        let timing = Timing {
            stop_after: slide.timing.stop_after.filter(|&it| it > 0),
            ..Timing::default()
        };
        let Scene { generations, butterfly, .. } = *slide;
        let bare = Scene {
            generations,
            butterfly,
            timing,
            ..Scene::of(slide.setup.clone(), slide.look.clone())
        };
        let link = Self::default().link_to(&bare, None, Notes::Private).unwrap_or_default();
        let fragment = link.split_once('#').map(|it| it.1).filter(|it| it.len() <= Qr::LONGEST);
        let later =
            slide.steps.iter_mut().map(|step| &mut Arc::make_mut(&mut step.scene).caption.qr);
        for qr in later.chain([&mut slide.caption.qr]).filter(|it| matches!(it, Qr::Own(_))) {
            *qr = fragment.map_or(Qr::Off, |it| Qr::Own(it.into()));
        }
        fragment.is_none().then_some(message!("qr-too-long"))
    }

    /// Returns a link to `deck` that opens at the slide with index `place`.
    pub fn link_to_deck(
        &self,
        deck: &Deck,
        place: usize,
        language: Option<Language>,
        notes: Notes,
    ) -> Result<String, LinkError> {
        let mut pairs = vec![("deck".into(), pack(&deck.text_for_audience(notes))?)];
        pairs.extend((place > 0).then(|| ("slide".into(), (place + 1).to_string())));
        self.link(pairs, language)
    }

    fn link(
        &self,
        mut pairs: Vec<(String, String)>,
        language: Option<Language>,
    ) -> Result<String, LinkError> {
        pairs.extend(language.map(|language| ("lang".into(), language.code().into())));
        // The world's keys come first, and packed values last.
        let order = ["pattern", "rule", "size", "edges", "soup", "seed", "generations"];
        pairs.sort_by_key(|(key, _)| {
            let rank = order.iter().position(|first| first == key).unwrap_or(order.len());
            (["cells", "deck"].contains(&key.as_str()), rank, key == "lang", key.clone())
        });
        let fragment = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
        let mut fragment = fragment.replace("%2F", "/").replace("%2C", ",").replace("%3A", ":");
        // Chat programs take final punctuation for part of the sentence, and leave it out of the link.
        if let Some(sign) = fragment.chars().next_back().filter(|it| !it.is_ascii_alphanumeric()) {
            fragment.pop();
            fragment += percent_encode_byte(if sign == '+' { b' ' } else { sign as u8 });
        }
        let link = format!("{self}#{fragment}");
        // Read the link back, so that an invalid one is refused now rather than when it is opened.
        Link::read(&link).map(|_| link)
    }
}

fn parameters((key, value): (String, Value)) -> Vec<(String, String)> {
    fn spelled(value: Value) -> String {
        match value {
            Value::String(text) => text.into_value(),
            Value::Float(number) => number.value().to_string(),
            Value::Array(items) => Vec::from_iter(items.into_iter().map(spelled)).join(","),
            other => other.to_string().trim().into(),
        }
    }
    match value {
        Value::InlineTable(translations) => translations
            .into_iter()
            .map(|(code, it)| (format!("{key}.{code}"), spelled(it)))
            .collect(),
        value => vec![(key, spelled(value))],
    }
}
