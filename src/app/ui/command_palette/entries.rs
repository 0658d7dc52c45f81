//! The command palette's search.

use glam::IVec3;
use strum::VariantArray;

use super::{keywords, typed};
use crate::app::ui::{keys, look};
use crate::pattern::format::Apgcode;
use crate::pattern::{CellText, Edges, PatternFile, library, objects};
use crate::platform;
use crate::player::{
    Command, EditCommand, ExploreCommand, ExportKind, LookCommand, PanelPlace, PlaybackCommand,
    Player, Question, Section, SlideCommand, StampMode, WhenSettled, WindowCommand, WorldCommand,
};
use crate::rule::{ALIASES, Dimensions, NAMED_RULES, Rule, simplify_name};
use crate::scene::{
    self, CellShape, Colouring, PaletteName, Preset, Switch, VoxelStyle, random_seed,
};
use crate::words::{Count, Language, Message, ToMessage, excerpt, message};

const MAX_RESULTS: usize = 9;
/// The match distance of a result found only by allowing for typos, or by something other than its name.
const FAR: u8 = 4;

pub struct Suggestion {
    pub title: Message,
    /// The category, such as "Rule" or "Pattern".
    pub group: Message,
    /// Extra text, such as a shortcut or a rule string.
    pub detail: Message,
    pub command: Command,
}

impl Suggestion {
    fn duplicates(&self, other: &Self) -> bool {
        self.command == other.command
            || self.title == other.title && self.detail == other.detail && self.group == other.group
    }
}

fn action(group: Message, command: impl Into<Command>) -> Suggestion {
    let command = command.into();
    Suggestion {
        title: command.label(),
        group,
        detail: keys::shortcut_of(&command).message(),
        command,
    }
}

/// Returns the results for `text`, best first. Numbers and coordinates come before matches by name.
pub fn find(text: &str, question: Question, player: &Player) -> Vec<Suggestion> {
    let text = text.trim();
    if text.is_empty() {
        return default_suggestions(question, player);
    }
    let (mut found, text) = (spelled(text, question, player), excerpt(text));
    let mut named = Vec::from_iter(actions(player).into_iter().filter_map(|mut it| {
        let in_group = Message::List(vec![it.group.clone(), it.title.clone()]);
        let [own, in_group] =
            [&it.title, &in_group].map(|name| distance(text, in_each_language(name).iter()));
        let keyword = keywords::of(&it.command).and_then(|all| best_keyword(text, &all));
        if let Some((_, word)) =
            keyword.as_ref().filter(|_| own.is_none() && it.detail == Message::NOTHING)
        {
            it.detail = word.message();
        }
        let distances = [own, in_group.map(|it| it.max(3)), keyword.map(|it| it.0.max(1))];
        Some((distances.into_iter().flatten().min()?, it))
    }));
    named.extend(patterns(text).into_iter().chain(rules(text)));
    named.sort_by_key(|(distance, _)| *distance);

    for (_, entry) in named {
        if found.len() < MAX_RESULTS && !found.iter().any(|it| it.duplicates(&entry)) {
            found.push(entry);
        }
    }
    found
}

/// Returns the keyword that the text matches best, and its distance. A text may also hold one, as in "save a picture".
fn best_keyword(text: &str, keywords: &Message) -> Option<(u8, String)> {
    let all = in_each_language(keywords).join(", ");
    let rank = |word: &str| {
        let is_among =
            || text.split_whitespace().any(|it| simplify_name(it) == simplify_name(word));
        distance(text, [word].iter()).filter(|&it| it < 3).or(is_among().then_some(FAR))
    };
    all.split(", ").filter_map(|word| Some((rank(word)?, word.to_owned()))).min_by_key(|it| it.0)
}

fn default_suggestions(question: Question, player: &Player) -> Vec<Suggestion> {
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
            let mut known = vec![status.first_generation, statistics.furthest()];
            known.extend(statistics.settled.map(|it| it.generation));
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

fn seek(generation: u64) -> Suggestion {
    let title = message!("go-to-generation", generation = Count(generation));
    Suggestion { title, ..action(message!("help-time"), PlaybackCommand::Seek(generation)) }
}

fn step(size: u64) -> Suggestion {
    action(message!("help-time"), PlaybackCommand::SetStepSize(size))
}

fn fly(cell: IVec3, rule: &Rule) -> Suggestion {
    let title = message!("go-to-cell", cell = CellText(cell, rule.dimensions()));
    Suggestion { title, ..action(message!("help-view"), ExploreCommand::GoTo(cell)) }
}

/// Parses the text as a number, cell, apgcode or rule. `1,000` is offered as both a generation and a cell.
fn spelled(text: &str, question: Question, player: &Player) -> Vec<Suggestion> {
    let rule = player.status().rule;
    let generation = typed::generation(text, player.destination()).map(seek);
    let size =
        typed::number(text).filter(|it| (1..=scene::Look::LARGEST_STEP).contains(it)).map(step);
    let place = typed::coordinates(text).and_then(|it| match it[..] {
        [x, y] if !rule.is_3d() => Some(fly(IVec3::new(x, y, 0), &rule)),
        [x, y, z] if rule.is_3d() => Some(fly(IVec3::new(x, y, z), &rule)),
        _ => None,
    });
    let code = Apgcode::find(text).map(|_| Suggestion {
        title: excerpt(text).message(),
        ..action(message!("apgcode"), WindowCommand::OpenCode(text.into()))
    });
    // Only rule strings count here. A rule's name is ranked with the other names.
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

fn actions(player: &Player) -> Vec<Suggestion> {
    fn each<T: Copy, C: Into<Command>>(
        group: Message,
        all: &[T],
        command: impl Fn(T) -> C,
    ) -> Vec<Suggestion> {
        all.iter().map(|&it| action(group.clone(), command(it))).collect()
    }
    use {LookCommand as Look, WindowCommand as Window};
    let bound = keys::GROUPS
        .iter()
        .flat_map(|(group, all)| all.iter().map(|it| action(group.clone(), it.command.clone())));
    let is_bound = |it: &Look| keys::shortcut_of(&Command::Look(*it)).is_some();
    let switches = Switch::VARIANTS.iter().map(|&it| Look::Toggle(it)).filter(|it| !is_bound(it));
    let motion = Look::SetReducedMotion(!player.viewing().reduced_motion);
    let looks = Vec::from_iter(switches.chain([
        Look::ToggleShape(CellShape::Round),
        Look::ToggleShape(CellShape::Smooth),
        motion,
    ]));
    let talks = [
        Window::UpdateSlide,
        Window::ChooseDeckDestination,
        Window::CopyDeckLink,
        Window::SavePage,
    ];
    let talks = talks.into_iter().filter(|it| player.slides.count() > 0 || *it == Window::SavePage);
    let palette = |&name: &PaletteName| Suggestion {
        title: look::palette_title(name),
        ..action(message!("palette"), Look::SetPalette(name))
    };
    let census = player.explorer.census.as_ref();
    let cubes = player.look().view.is_voxels().then_some(Section::Cubes);
    let sections = Vec::from_iter(
        [Section::Rule, Section::World, Section::Look, Section::Files].into_iter().chain(cubes),
    );
    let site = platform::own_site().is_none().then_some(Window::Reveal(PanelPlace::Site));
    let others = [
        each(message!("page-set-up"), &sections, |it| Window::Reveal(PanelPlace::Section(it))),
        each(message!("page-export"), ExportKind::VARIANTS, |it| {
            Window::Reveal(PanelPlace::Export(it))
        }),
        [Window::Export]
            .into_iter()
            .chain(site)
            .map(|it| action(message!("page-export"), it))
            .collect(),
        vec![action(message!("patterns"), Window::ToggleAbout)],
        Vec::from_iter(census.map(|_| action(message!("census"), Window::ExportCensus))),
        talks.map(|it| action(message!("page-talk"), it)).collect(),
        each(message!("look"), &looks, |it| it),
        each(message!("style"), VoxelStyle::VARIANTS, Look::SetStyle),
        each(message!("edges"), &Edges::NAMED, WorldCommand::SetEdges),
        each(message!("colouring"), Colouring::offered(player.look().view), Look::SetColouring),
        each(message!("settling"), WhenSettled::VARIANTS, ExploreCommand::SetWhenSettled),
        each(message!("stamp"), StampMode::VARIANTS, EditCommand::SetStampMode),
        each(message!("language"), Language::VARIANTS, SlideCommand::SetLanguage),
        PaletteName::NAMED.iter().map(palette).collect(),
    ];
    bound
        .chain(others.into_iter().flatten())
        .filter(|it| it.command != Window::Ask(Question::Anything))
        .collect()
}

/// Searches the library's patterns, and the objects that only the census has names for.
fn patterns(text: &str) -> Vec<(u8, Suggestion)> {
    let by_facts = library::search(text);
    let rank = |entry: &'static library::Entry| {
        let is_found = by_facts.iter().any(|it| it.id == entry.id);
        Some((distance(text, entry.names()).or(is_found.then_some(FAR))?, entry))
    };
    let mut ranked = Vec::from_iter(library::all().iter().filter_map(rank));
    ranked.sort_by_key(|(distance, _)| *distance);
    let entry = |(distance, it): (u8, &'static library::Entry)| {
        (distance, pattern_entry(it.name(), it.claim(), it.file()))
    };
    let mut objects = Vec::from_iter(objects::all().filter_map(|(code, title)| {
        let distance = distance(text, in_each_language(&title).iter())?;
        let file = Apgcode::find(code)?
            .file(None)
            .ok()
            .filter(|_| library::find(&title.to_string()).is_err())?;
        Some((distance, pattern_entry(title, excerpt(code).message(), file)))
    }));
    objects.sort_by_cached_key(|(_, it)| it.title.to_string());
    ranked.into_iter().take(MAX_RESULTS).map(entry).chain(objects).collect()
}

fn pattern_entry(title: Message, detail: Message, file: PatternFile) -> Suggestion {
    let command = WorldCommand::Load(file.into()).into();
    Suggestion { title, group: message!("a-pattern"), detail, command }
}

fn rules(text: &str) -> Vec<(u8, Suggestion)> {
    let in_menu =
        NAMED_RULES.iter().filter_map(|it| Some((distance(text, it.names())?, it.name, it.rule())));
    let others = ALIASES.iter().filter_map(|&(name, spelling)| {
        let distance = distance(text, [name].iter()).filter(|&it| it < FAR)?;
        Some((distance + 1, name, Rule::parse(spelling, Dimensions::Two).ok()?))
    });
    in_menu
        .chain(others)
        .map(|(distance, name, rule)| (distance, rule_entry(rule, name.message())))
        .collect()
}

/// A named 3D rule opens its preset world, as it does in the panel's menu.
fn rule_entry(rule: Rule, title: Message) -> Suggestion {
    let is_preset = rule.is_3d() && rule.name().is_some();
    let command = if is_preset {
        WorldCommand::OpenPreset(Preset::setup(rule, random_seed()))
    } else {
        WorldCommand::SetRule(rule)
    };
    Suggestion { title, group: message!("rule"), detail: rule.message(), command: command.into() }
}

fn in_each_language(name: &Message) -> Vec<String> {
    Language::VARIANTS.iter().map(|&it| name.translate(it)).collect()
}

/// Returns how closely the best of `names` matches: 0 if it equals the text, 1 if it starts with it, 2 if each typed
/// word starts one of its words, 3 if it contains each typed word, and [`FAR`] if it differs by a typo.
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
