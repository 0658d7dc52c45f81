//! A hunt that runs beside the world, and the gallery of its finds.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

use async_channel::{Receiver, Sender};

use rustc_hash::FxHashMap;
use web_time::Instant;

use crate::analysis::census::Phases;
use crate::analysis::hunt::{Find, Findings, Hunt, Soups};
use crate::gpu::Gpu;
use crate::pattern::{format, objects};
use crate::platform::{self, Task};
use crate::player::{Context, Notice};
use crate::rule::Rule;
use crate::scene::random_seed;
use crate::words::{Message, message};
use crate::world::WorldError;

const UPDATE_INTERVAL: Duration = Duration::from_millis(500);
/// An object with a longer period is shown standing still.
const MOST_PHASES: usize = 256;

/// One kind of object in the gallery.
#[derive(Clone)]
pub struct Exhibit {
    pub code: String,
    pub name: Option<Message>,
    pub find: Find,
    /// There are none if it is too large to spell.
    pub phases: Arc<Phases>,
}

#[derive(Clone)]
pub struct Gallery {
    pub findings: Findings,
    /// The rarest first.
    pub exhibits: Vec<Exhibit>,
}

#[derive(Default)]
pub struct Hunting {
    pub gallery: Option<Gallery>,
    /// It ends by itself only if the rule explodes.
    task: Option<Task<Result<(), WorldError>>>,
    updates: Option<Receiver<Gallery>>,
}

impl Hunting {
    pub fn is_running(&self) -> bool {
        self.task.is_some()
    }

    /// The soups are like the world's own, but small. A hunt of the same soups as the last adds to its gallery.
    pub(super) fn toggle(&mut self, context: &mut Context) {
        if self.task.take().is_some() {
            return;
        }
        let (rule, soup) = (context.status().rule, context.status().soup);
        let own = Soups { rule, density: soup.density, patch: soup.patch, symmetry: soup.symmetry };
        let soups =
            if own.check().is_ok() { own } else { Soups { patch: Soups::USUAL_PATCH, ..own } };
        if let Err(problem) = soups.check() {
            return context.tell(problem);
        }
        self.gallery.take_if(|it| it.findings.soups != soups);
        let first = Gallery { findings: Findings::none(soups), exhibits: Vec::new() };
        let (gpu, gallery) = (context.gpu.clone(), self.gallery.get_or_insert(first).clone());
        let (sender, updates) = async_channel::bounded(1);
        self.updates = Some(updates);
        self.task = Some(Task::spawn(async move |_| hunt(&gpu, gallery, sender).await));
    }

    pub(super) fn collect(&mut self, context: &mut Context) {
        let ending = Task::take_ended(&mut self.task);
        if let Some(gallery) = self.updates.as_ref().and_then(|it| it.try_recv().ok()) {
            (self.gallery, context.needs_frame) = (Some(gallery), true);
        }
        match ending.zip(self.gallery.as_ref()) {
            Some((Ok(()), gallery)) => context.tell(Notice::from(message!(
                "hunt-explodes",
                rule = gallery.findings.soups.rule.title()
            ))),
            Some((Err(error), _)) => context.tell(error),
            None => {}
        }
    }
}

async fn hunt(
    gpu: &Gpu,
    Gallery { findings, exhibits }: Gallery,
    updates: Sender<Gallery>,
) -> Result<(), WorldError> {
    let (rule, mut known) = (
        findings.soups.rule,
        FxHashMap::from_iter(exhibits.into_iter().map(|it| (it.code, it.phases))),
    );
    let (mut hunt, mut updated) =
        (Hunt::new(gpu, findings, random_seed()..=u64::MAX, true), Instant::now());
    loop {
        let goes_on = hunt.go_on().await?;
        if updated.elapsed() >= UPDATE_INTERVAL || !goes_on {
            let findings = hunt.findings().clone();
            let exhibit = |(code, _, find): (&str, _, &Find)| Exhibit {
                code: code.into(),
                name: objects::common_name(code, &rule),
                find: find.clone(),
                phases: known
                    .entry(code.into())
                    .or_insert_with(|| phases(code, rule).into())
                    .clone(),
            };
            let mut exhibits = Vec::from_iter(findings.census().into_iter().map(exhibit));
            // Of those that are as few, the nameless and the larger are the rarer finds.
            exhibits.sort_by_key(|it| (it.find.count, it.name.is_some(), Reverse(it.code.len())));
            _ = updates.force_send(Gallery { findings, exhibits });
            platform::notify();
            updated = Instant::now();
        }
        if !goes_on {
            return Ok(());
        }
        platform::yield_now().await;
    }
}

fn phases(code: &str, rule: Rule) -> Phases {
    let Ok(cells) = format::cells_of_code(code, &rule) else { return Phases::default() };
    Phases::of(&cells, rule, MOST_PHASES).unwrap_or_else(|| Phases::still(cells))
}
