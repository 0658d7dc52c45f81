//! A hunt, which is a search of many soups for rare objects, running beside the world; and the gallery of its finds.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use async_channel::{Receiver, Sender};
use rustc_hash::FxHashMap;
use web_time::Instant;

use super::hunt_file::HuntFile;
use crate::analysis::census::Phases;
use crate::analysis::hunt::{Find, Findings, Hunt, SoupParams};
use crate::gpu::Gpu;
use crate::pattern::{format, objects};
use crate::platform::{self, Task};
use crate::player::{Context, Notice};
use crate::rule::Rule;
use crate::scene::random_seed;
use crate::words::{Count, Message, message};
use crate::world::WorldError;

const UPDATE_INTERVAL: Duration = Duration::from_millis(500);
/// An object with a longer period is shown standing still.
const MOST_PHASES: usize = 256;

/// One kind of object in the gallery.
#[derive(Clone)]
pub struct Exhibit {
    pub code: String,
    /// The object's common name, or else what kind of object it is.
    pub title: Message,
    pub find: Find,
    /// Empty if the object is too large to have an apgcode that encodes its cells.
    pub phases: Arc<Phases>,
}

#[derive(Clone)]
pub struct Gallery {
    pub findings: Findings,
    /// Sorted with the rarest first.
    pub exhibits: Vec<Exhibit>,
    /// Why the hunt is not being saved, if it is not.
    problem: Option<Message>,
}

#[derive(Default)]
pub struct Hunting {
    pub gallery: Option<Gallery>,
    /// The folder in which hunts are saved. `None` if they are not saved.
    pub folder: Option<PathBuf>,
    /// The running hunt, which ends by itself only if the rule explodes.
    task: Option<Task<Result<(), WorldError>>>,
    updates: Option<Receiver<Gallery>>,
}

impl Hunting {
    pub fn is_running(&self) -> bool {
        self.task.is_some()
    }

    /// Stops the hunt, or starts one with small soups like the world's. An earlier hunt of the same soups is resumed.
    pub(super) fn toggle(&mut self, context: &mut Context) {
        if self.task.take().is_some() {
            return;
        }
        let (rule, soup) = (context.status().rule, context.status().soup);
        let own =
            SoupParams { rule, density: soup.density, patch: soup.patch, symmetry: soup.symmetry };
        let soups = if own.check().is_ok() {
            own
        } else {
            SoupParams { patch: SoupParams::USUAL_PATCH, ..own }
        };
        if let Err(problem) = soups.check() {
            return context.tell(problem);
        }
        self.gallery.take_if(|it| it.findings.soups != soups);
        let first =
            Gallery { findings: Findings::none(soups), exhibits: Vec::new(), problem: None };
        let (gpu, gallery) = (context.gpu.clone(), self.gallery.get_or_insert(first).clone());
        let ((sender, updates), folder) = (async_channel::bounded(1), self.folder.clone());
        self.updates = Some(updates);
        self.task = Some(Task::spawn(async move |_| hunt(&gpu, gallery, folder, sender).await));
    }

    pub(super) fn collect(&mut self, context: &mut Context) {
        let ending = Task::take_ended(&mut self.task);
        if let Some(gallery) = self.updates.as_ref().and_then(|it| it.try_recv().ok()) {
            let is_news = self.gallery.as_ref().is_none_or(|it| it.problem != gallery.problem);
            if let Some(problem) = gallery.problem.as_ref().filter(|_| is_news) {
                context.tell(Notice::of_error(message!("hunt-not-kept", problem)));
            }
            (self.gallery, context.needs_frame) = (Some(gallery), true);
        }
        match ending.zip(self.gallery.as_ref()) {
            Some((Ok(()), gallery)) => {
                context.tell(message!("hunt-explodes", rule = gallery.findings.soups.rule.title()))
            }
            Some((Err(error), _)) => context.tell(error),
            None => {}
        }
    }
}

async fn hunt(
    gpu: &Gpu,
    Gallery { findings, exhibits, .. }: Gallery,
    folder: Option<PathBuf>,
    updates: Sender<Gallery>,
) -> Result<(), WorldError> {
    let opened = match folder {
        Some(folder) => HuntFile::open(&folder, findings.soups).await.map(Some),
        None => Ok(None),
    };
    let saved = opened.as_ref().ok().and_then(|it| Some(&it.as_ref()?.1));
    let mut findings =
        saved.filter(|it| it.soup_count() >= findings.soup_count()).cloned().unwrap_or(findings);
    findings.add_adapter(gpu.name());
    let (seconds, started) = (findings.seconds, Instant::now());
    let rule = findings.soups.rule;
    let mut known = FxHashMap::from_iter(exhibits.into_iter().map(|it| (it.code, it.phases)));
    let (mut hunt, mut updated) =
        (Hunt::new(gpu, findings, random_seed()..=u64::MAX, true), Instant::now());
    loop {
        let goes_on = hunt.run_round().await?;
        if updated.elapsed() >= UPDATE_INTERVAL || !goes_on {
            let mut findings = hunt.findings().clone();
            findings.seconds = seconds + started.elapsed().as_secs_f64();
            // Whatever is shown has been saved, so stopping needs no last save.
            let problem = match &opened {
                Ok(file) => file.as_ref().and_then(|(file, _)| file.save(&findings).err()),
                Err(problem) => Some(problem.clone()),
            };
            let exhibit = |(code, _, find): (&str, _, &Find)| Exhibit {
                code: code.into(),
                title: objects::common_name(code, &rule).unwrap_or_else(|| code_in_words(code)),
                find: find.clone(),
                phases: known
                    .entry(code.into())
                    .or_insert_with(|| phases(code, rule).into())
                    .clone(),
            };
            let mut exhibits = Vec::from_iter(findings.census().into_iter().map(exhibit));
            // Among equal counts, unnamed and larger objects rank as rarer.
            let is_named = |it: &Exhibit| objects::name(&it.code, &rule).is_some();
            exhibits.sort_by_cached_key(|it| (it.find.count, is_named(it), Reverse(it.code.len())));
            _ = updates.force_send(Gallery { findings, exhibits, problem });
            platform::notify();
            updated = Instant::now();
        }
        if !goes_on {
            return Ok(());
        }
        platform::yield_now().await;
    }
}

/// Describes an object by the prefix of its apgcode, such as `xs14` or `xp3`.
fn code_in_words(code: &str) -> Message {
    let prefix = code
        .trim_start_matches("ov_")
        .trim_start_matches('x')
        .split('_')
        .next()
        .unwrap_or_default();
    let (kind, digits) = prefix.split_at(prefix.find(|it: char| it.is_ascii_digit()).unwrap_or(0));
    match (kind, digits.parse::<u64>()) {
        ("s", Ok(count)) => {
            message!("object-still", cells = message!("cells", count = Count(count)))
        }
        ("p", Ok(period)) => message!("object-oscillator", period),
        ("q", Ok(period)) => message!("object-ship", period),
        ("yl", Ok(period)) => message!("object-growing", period),
        _ => message!("an-object"),
    }
}

fn phases(code: &str, rule: Rule) -> Phases {
    let Ok(cells) = format::cells_of_code(code, &rule) else { return Phases::default() };
    Phases::of(&cells, rule, MOST_PHASES).unwrap_or_else(|| Phases::still(cells))
}
