//! Identifies the selection, an object or the whole world, on a copy that runs beside the world. The interface shows the
//! result on a *card*.

use std::sync::{Arc, OnceLock};

use super::{Search, Sighting, object_file, take_found};
use crate::analysis::identify::{self, Identity, USUAL_CAP};
use crate::pattern::{PatternFile, Region, format};
use crate::platform::Task;
use crate::player::session::Purpose;
use crate::player::{Context, Effect, Status};
use crate::rule::Rule;
use crate::scene::{Setup, Start};
use crate::timeline::{MOST_CELLS, Timeline};
use crate::words::{Count, Message, message};
use crate::world::WorldError;

pub struct Identified {
    /// Describes what was identified, and at which generation.
    pub subject: Message,
    pub identity: Identity,
    is_of_object: bool,
}

#[derive(Default)]
pub struct Identifying {
    pub found: Option<Identified>,
    /// The object on the card, unless the card is of a selection or of the whole world.
    pub object: Option<Sighting>,
    /// The running identification. Its result is `None` if there are no cells.
    search: Search<Option<Identified>>,
    /// The generation that is being identified, once its cells have been read.
    generation: Arc<OnceLock<u64>>,
}

enum IdentifyTarget {
    Selection(Region),
    Object(Sighting),
    World,
}

/// A world that holds only what is to be identified, its description, and whether it is an object.
type Subject = (Option<Setup>, Message, bool);

fn object_alone(Sighting { object, generation, .. }: &Sighting, rule: Rule) -> Subject {
    // Under B0, the cells come from the apgcode, whose phase has a known background.
    let spelled = format::cells_of_code(object.code(), &rule).ok().filter(|_| rule.has_b0());
    let (cells, first) = spelled.map_or((object.pattern(), *generation), |cells| (cells, 0));
    let description = message!("subject-object", generation = Count(*generation));
    (identify::alone(cells, rule, first), description, true)
}

impl IdentifyTarget {
    async fn alone(self, timeline: &Timeline) -> Result<Subject, WorldError> {
        let (rule, generation) = (timeline.world().rule(), Count(timeline.now().generation));
        Ok(match self {
            Self::Selection(region) => (
                identify::part_alone(timeline.world(), region).await?,
                message!("subject-selection", generation),
                false,
            ),
            Self::Object(sighting) if sighting.is_in(timeline.world()).await? => {
                object_alone(&sighting, rule)
            }
            Self::Object(_) | Self::World => {
                (Some(timeline.as_setup().await?), message!("subject-world", generation), false)
            }
        })
    }
}

impl Identifying {
    pub(super) fn start(
        &mut self,
        context: &mut Context,
        selection: Option<Region>,
        object: Option<&Sighting>,
    ) {
        let subject = selection
            .map(IdentifyTarget::Selection)
            .or(object.cloned().map(IdentifyTarget::Object))
            .unwrap_or(IdentifyTarget::World);
        let population = context.status().measurement.population;
        let cells = match subject {
            IdentifyTarget::Selection(region) => population.min(region.volume()),
            IdentifyTarget::Object(_) => 0,
            IdentifyTarget::World => population,
        };
        if cells > MOST_CELLS {
            return context.tell(message!("identify-too-many", most = Count(MOST_CELLS)));
        }
        *self = Self { object: object.filter(|_| selection.is_none()).cloned(), ..Self::default() };
        let generation = self.generation.clone();
        let read = async move |timeline: &Timeline| {
            _ = generation.set(timeline.now().generation);
            subject.alone(timeline).await
        };
        let alone = context.world_mut().read(Purpose::Explore, read);
        self.run(context, async || alone.wait().await);
    }

    /// Puts an object on the card. What is known of another of its kind stays until it has been identified.
    pub(super) fn describe(&mut self, context: &Context, sighting: Sighting) {
        let is_alike =
            self.object.as_ref().is_some_and(|it| it.object.code() == sighting.object.code());
        let (found, subject) = (
            self.found.take().filter(|_| is_alike),
            object_alone(&sighting, context.status().rule),
        );
        let generation = Arc::new(sighting.generation.into());
        *self = Self { found, object: Some(sighting), search: None, generation };
        self.run(context, async || Ok(subject));
    }

    fn run(
        &mut self,
        context: &Context,
        subject: impl AsyncFnOnce() -> Result<Subject, WorldError> + Send + 'static,
    ) {
        let gpu = context.gpu.clone();
        self.search = Some(Task::spawn(async move |progress| {
            let (setup, subject, is_of_object) = subject().await?;
            let has_cells =
                |it: &Setup| matches!(&it.start, Start::Cells(file) if !file.pattern.is_empty());
            let Some(setup) = setup.filter(has_cells) else { return Ok(None) };
            let identity = match identify::identify_without_gpu(&setup, USUAL_CAP, &progress).await
            {
                Some(identity) => identity?,
                None => {
                    identify::identify(Timeline::new(&gpu, setup).await?, USUAL_CAP, &progress)
                        .await?
                }
            };
            Ok(Some(Identified { subject, identity, is_of_object }))
        }));
    }

    pub(super) fn cancel(&mut self) {
        self.search = None;
    }

    pub fn progress(&self) -> Option<f32> {
        self.search.as_ref().map(|task| task.progress.share())
    }

    pub(super) fn on_effect(&mut self, effect: &Effect) {
        let is_outdated = match effect {
            Effect::WorldOpened | Effect::SceneShown { .. } | Effect::WorldsSwapped => true,
            Effect::PastRevised(first) => self.generation.get() >= Some(first),
            _ => false,
        };
        if is_outdated {
            *self = Self::default();
        }
    }

    pub(super) fn collect(&mut self, context: &mut Context) {
        match take_found(&mut self.search, context) {
            Some(None) => context.tell(message!("nothing-to-identify")),
            Some(Some(found)) => {
                self.object.take_if(|_| !found.is_of_object);
                self.found = Some(found);
            }
            None => {}
        }
    }

    /// Returns what the card describes as a file. Its comments say where an object was found, or else what the pattern is.
    pub fn file(&self, status: &Status) -> Option<PatternFile> {
        if let Some(sighting) = &self.object {
            let rule = self.found.as_ref().map_or(status.rule, |it| it.identity.rule);
            return Some(object_file::of(sighting, rule, status));
        }
        let identity = &self.found.as_ref()?.identity;
        let name = identity.name().map(|name| format!("#N {name}\n"));
        let facts =
            identity.facts().into_iter().map(|(label, value)| format!("#C {label}: {value}\n"));
        let comments = String::from_iter(
            name.into_iter().chain([format!("#C {}\n", identity.verdict())]).chain(facts),
        );
        let pattern = identity.phases.cells.first()?.centred();
        Some(object_file::commented(pattern, identity.rule, comments))
    }
}
