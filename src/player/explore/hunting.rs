//! A hunt, which is a search of many soups for rare objects, running beside the world; and the gallery of its finds.

use std::path::PathBuf;
use std::time::Duration;

use async_channel::{Receiver, Sender};
use web_time::Instant;

use super::exhibits::{self, Exhibit};
use super::hunt_file::HuntFile;
use crate::analysis::hunt::{Findings, Hunt, SoupParams};
use crate::gpu::Gpu;
use crate::platform::{self, Task};
use crate::player::{Context, Notice};
use crate::scene::random_seed;
use crate::words::{Message, message};
use crate::world::WorldError;

const UPDATE_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct Gallery {
    pub findings: Findings,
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
        let soups =
            SoupParams::like(context.status().rule, context.status().soup, &context.status().start);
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
    Gallery { findings, mut exhibits, .. }: Gallery,
    folder: Option<PathBuf>,
    updates: Sender<Gallery>,
) -> Result<(), WorldError> {
    let opened = match folder {
        Some(folder) => HuntFile::open(&folder, findings.soups.clone()).await.map(Some),
        None => Ok(None),
    };
    let saved = opened.as_ref().ok().and_then(|it| Some(&it.as_ref()?.1));
    let mut findings =
        saved.filter(|it| it.soup_count() >= findings.soup_count()).cloned().unwrap_or(findings);
    findings.add_adapter(gpu.name());
    let (seconds, started) = (findings.seconds, Instant::now());
    let (mut hunt, mut updated) =
        (Hunt::new(gpu, findings, random_seed()..=u64::MAX, true)?, Instant::now());
    loop {
        let goes_on = hunt.advance().await?;
        if updated.elapsed() >= UPDATE_INTERVAL || !goes_on {
            let mut findings = hunt.findings_so_far().clone();
            findings.seconds = seconds + started.elapsed().as_secs_f64();
            // Whatever is shown has been saved, so stopping needs no last save.
            let problem = match &opened {
                Ok(file) => file.as_ref().and_then(|(file, _)| file.save(&findings).err()),
                Err(problem) => Some(problem.clone()),
            };
            exhibits = exhibits::exhibits(gpu, &findings, &exhibits).await?;
            _ = updates.force_send(Gallery { findings, exhibits: exhibits.clone(), problem });
            platform::notify();
            updated = Instant::now();
            while hunt.time_contender().await? && updated.elapsed() < UPDATE_INTERVAL / 3 {}
            updated = Instant::now();
        }
        if !goes_on {
            return Ok(());
        }
        platform::yield_now().await;
    }
}
