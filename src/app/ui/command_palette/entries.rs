//! What the command palette offers for what has been typed.

use glam::IVec3;
use strum::VariantArray;

use super::typed;
use crate::app::ui::{keys, look};
use crate::pattern::format::Apgcode;
use crate::pattern::{CellText, Edges, library, objects};
use crate::player::{
    Command, EditCommand, ExploreCommand, LookCommand, Playback, PlaybackCommand, Player, Question,
    SlideCommand, StampMode, WhenSettled, WindowCommand, WorldCommand,
};
use crate::rule::{ALIASES, Dimensions, NAMED_RULES, Rule, simplify_name};
use crate::scene::{Colouring, PaletteName, Preset, Switch, random_seed};
use crate::words::{Count, Language, Message, Worded, excerpt, message};

const MOST: usize = 9;
/// The distance of what is found only by a slip of the keys, or by something other than its name.
const FAR: u8 = 4;

pub struct Entry {
    pub title: Message,
    /// What sort of thing it is.
    pub group: Message,
    /// Its key, its spelling or the like.
    pub detail: Message,
    pub command: Command,
}

fn action(group: Message, command: impl Into<Command>) -> Entry {
    let command = command.into();
    Entry { title: command.label(), group, detail: keys::shortcut_of(&command).message(), command }
}

/// The best first. A number or a place comes before any name.
pub fn find(text: &str, question: Question, player: &Player) -> Vec<Entry> {
    let text = text.trim();
    if text.is_empty() {
        return suggestions(question, player);
    }
    let (mut found, text) = (spelled(text, question, player), excerpt(text));
    let mut named = Vec::from_iter(actions(player).into_iter().filter_map(|it| {
        let in_group = Message::List(vec![it.group.clone(), it.title.clone()]);
        let [own, in_group] =
            [&it.title, &in_group].map(|name| distance(text, in_each_language(name).iter()));
        Some((own.or(in_group.map(|it| it.max(3)))?, it))
    }));
    named.extend(patterns(text).into_iter().chain(rules(text)));
    named.sort_by_key(|(distance, _)| *distance);

    for (_, entry) in named {
        if found.len() < MOST
            && found.iter().all(|it| {
                it.command != entry.command
                    && (&it.title, &it.detail, &it.group)
                        != (&entry.title, &entry.detail, &entry.group)
            })
        {
            found.push(entry);
        }
    }
    found
}

fn suggestions(question: Question, player: &Player) -> Vec<Entry> {
    let period = player.explorer.identifying.found.as_ref().and_then(|it| it.identity.period);
    let (status, statistics) = (player.status(), player.statistics());
    match question {
        Question::Anything => {
            let usual: [Command; 6] = [
                WindowCommand::Ask(Question::Destination).into(),
                WindowCommand::Ask(Question::StepSize).into(),
                ExploreCommand::Identify.into(),
                ExploreCommand::TakeCensus.into(),
                WindowCommand::ToggleLibrary.into(),
                WindowCommand::ToggleAbout.into(),
            ];
            usual
                .into_iter()
                .filter_map(|wanted| actions(player).into_iter().find(|it| it.command == wanted))
                .collect()
        }
        Question::Destination => {
            let mut known = Vec::from_iter(
                [status.first_generation, statistics.furthest()]
                    .into_iter()
                    .chain(statistics.settled.map(|it| it.generation)),
            );
            known.sort_unstable();
            known.dedup();
            known.into_iter().map(seek).chain([fly(IVec3::ZERO, &status.rule)]).collect()
        }
        Question::StepSize => {
            let sizes = [1, 2, 4, 10, 30, 100].into_iter().filter(|&it| Some(it) != period);
            period.into_iter().chain(sizes).map(step).collect()
        }
    }
}

fn seek(generation: u64) -> Entry {
    let title = message!("go-to-generation", generation = Count(generation));
    Entry { title, ..action(message!("help-time"), PlaybackCommand::Seek(generation)) }
}

fn step(size: u64) -> Entry {
    action(message!("help-time"), PlaybackCommand::SetStepSize(size))
}

fn fly(cell: IVec3, rule: &Rule) -> Entry {
    let title = message!("go-to-cell", cell = CellText(cell, rule.dimensions()));
    Entry { title, ..action(message!("help-view"), ExploreCommand::GoTo(cell)) }
}

/// What the text is in itself. `1,000` is both a generation and a place, and both are offered.
fn spelled(text: &str, question: Question, player: &Player) -> Vec<Entry> {
    let rule = player.status().rule;
    let generation = typed::generation(text, player.destination()).map(seek);
    let size = typed::number(text).filter(|it| (1..=Playback::LARGEST_STEP).contains(it)).map(step);
    let place = typed::coordinates(text).and_then(|it| match it[..] {
        [x, y] if !rule.is_3d() => Some(fly(IVec3::new(x, y, 0), &rule)),
        [x, y, z] if rule.is_3d() => Some(fly(IVec3::new(x, y, z), &rule)),
        _ => None,
    });
    let code = Apgcode::find(text).map(|_| Entry {
        title: excerpt(text).message(),
        ..action(message!("apgcode"), WindowCommand::OpenCode(text.into()))
    });
    // A name is ranked among the other names.
    let is_spelling = text.contains(|it: char| it.is_ascii_digit() || it == '/');
    let spelled = Rule::parse(text, rule.dimensions())
        .ok()
        .filter(|_| is_spelling)
        .map(|it| rule_entry(it, it.title().message()));
    let all = match question {
        Question::Anything => [code, spelled, generation, place, size],
        Question::Destination => [generation, place, size, code, spelled],
        Question::StepSize => [size, generation, place, code, spelled],
    };
    all.into_iter().flatten().collect()
}

fn actions(player: &Player) -> Vec<Entry> {
    fn each<T: Copy, C: Into<Command>>(
        group: Message,
        all: &[T],
        command: impl Fn(T) -> C,
    ) -> Vec<Entry> {
        all.iter().map(|&it| action(group.clone(), command(it))).collect()
    }
    use {LookCommand as Look, WindowCommand as Window};
    let bound = keys::GROUPS
        .iter()
        .flat_map(|(group, all)| all.iter().map(|it| action(group.clone(), it.command.clone())));
    let is_bound = |it: &Look| {
        keys::GROUPS
            .iter()
            .flat_map(|group| &group.1)
            .any(|key| matches!(key.command, Command::Look(own) if own == *it))
    };
    let switches = Switch::VARIANTS.iter().map(|&it| Look::Toggle(it)).filter(|it| !is_bound(it));
    let looks = Vec::from_iter(
        switches
            .chain([Look::ToggleRound, Look::SetReducedMotion(!player.viewing().reduced_motion)]),
    );
    let talks = [
        Window::UpdateSlide,
        Window::ChooseDeckDestination,
        Window::CopyDeckLink,
        Window::SavePage,
    ];
    let talks = talks.into_iter().filter(|it| player.slides.count() > 0 || *it == Window::SavePage);
    let palette = |&name: &PaletteName| Entry {
        title: look::palette_title(name),
        ..action(message!("palette"), Look::SetPalette(name))
    };
    let others = [
        vec![
            action(message!("patterns"), Window::ToggleAbout),
            action(message!("page-export"), Window::Export),
        ],
        Vec::from_iter(
            player
                .explorer
                .census
                .as_ref()
                .map(|_| action(message!("census"), Window::ExportCensus)),
        ),
        talks.map(|it| action(message!("page-talk"), it)).collect(),
        each(message!("look"), &looks, |it| it),
        each(message!("edges"), &Edges::NAMED, WorldCommand::SetEdges),
        each(message!("colouring"), Colouring::offered(player.look().view), Look::SetColouring),
        each(message!("settling"), WhenSettled::VARIANTS, ExploreCommand::SetWhenSettled),
        each(message!("stamp"), StampMode::VARIANTS, EditCommand::SetStampMode),
        each(message!("language"), Language::VARIANTS, SlideCommand::SetLanguage),
        PaletteName::VARIANTS.iter().map(palette).collect(),
    ];
    bound
        .chain(others.into_iter().flatten())
        .filter(|it| it.command != Window::Ask(Question::Anything))
        .collect()
}

/// Those of the library, and the objects that only the census has names for.
fn patterns(text: &str) -> Vec<(u8, Entry)> {
    let by_facts = library::search(text);
    let rank = |entry: &'static library::Entry| {
        let is_found = by_facts.iter().any(|it| it.id == entry.id);
        Some((distance(text, entry.names()).or(is_found.then_some(FAR))?, entry))
    };
    let mut ranked = Vec::from_iter(library::all().iter().filter_map(rank));
    ranked.sort_by_key(|(distance, _)| *distance);
    let entry = |(distance, it): (u8, &'static library::Entry)| {
        (
            distance,
            Entry {
                title: it.name(),
                group: message!("a-pattern"),
                detail: it.claim(),
                command: WorldCommand::Load(it.file().into()).into(),
            },
        )
    };
    let mut objects = Vec::from_iter(objects::all().filter_map(|(code, title)| {
        let distance = distance(text, in_each_language(&title).iter())?;
        let file = Apgcode::find(code)?
            .file(None)
            .ok()
            .filter(|_| library::find(&title.to_string()).is_err())?;
        let command = WorldCommand::Load(file.into()).into();
        Some((
            distance,
            Entry { title, group: message!("a-pattern"), detail: excerpt(code).message(), command },
        ))
    }));
    objects.sort_by_cached_key(|(_, it)| it.title.to_string());
    ranked.into_iter().take(MOST).map(entry).chain(objects).collect()
}

fn rules(text: &str) -> Vec<(u8, Entry)> {
    let in_menu =
        NAMED_RULES.iter().filter_map(|it| Some((distance(text, it.names())?, it.name, it.rule())));
    let others = ALIASES.iter().filter_map(|&(name, spelling)| {
        Some((
            distance(text, [name].iter()).filter(|&it| it < FAR)? + 1,
            name,
            Rule::parse(spelling, Dimensions::Two).ok()?,
        ))
    });
    in_menu
        .chain(others)
        .map(|(distance, name, rule)| (distance, rule_entry(rule, name.message())))
        .collect()
}

/// A named 3D rule brings its own start, as it does in the panel's menu.
fn rule_entry(rule: Rule, title: Message) -> Entry {
    let is_preset = rule.is_3d() && rule.name().is_some();
    let command = if is_preset {
        WorldCommand::OpenPreset(Preset::setup(rule, random_seed()))
    } else {
        WorldCommand::SetRule(rule)
    };
    Entry { title, group: message!("rule"), detail: rule.message(), command: command.into() }
}

fn in_each_language(name: &Message) -> Vec<String> {
    Language::VARIANTS.iter().map(|&it| name.say(it)).collect()
}

/// How well the best of some names answers: 0 if it is the same, 1 if it begins so, 2 if its words do,
/// 3 if it has every word somewhere, and [`FAR`] if it is a slip of the keys away.
fn distance(text: &str, names: impl Iterator<Item: AsRef<str>>) -> Option<u8> {
    let (whole, words) =
        (simplify_name(text), Vec::from_iter(text.split_whitespace().map(simplify_name)));
    let of_name = |name: &str| {
        let (own, own_words) =
            (simplify_name(name), Vec::from_iter(name.split([' ', '-']).map(simplify_name)));
        let tests = [
            own == whole,
            own.starts_with(&whole),
            words.iter().all(|word| own_words.iter().any(|it| it.starts_with(word))),
            words.iter().all(|word| own.contains(word)),
            whole.len() > 3 && strsim::damerau_levenshtein(&own, &whole) <= whole.len().min(8) / 4,
        ];
        (0..).zip(tests).find(|(_, holds)| *holds).map(|(distance, _)| distance)
    };
    names.filter_map(|name| of_name(name.as_ref())).min().filter(|_| !whole.is_empty())
}
