//! Identifies the selection, an object or the whole world, on a copy that runs beside the world.

use std::sync::{Arc, OnceLock};

use super::{Search, Sighting, object_file, take_found};
use crate::analysis::identify::{self, Identity, USUAL_CAP};
use crate::pattern::{PatternFile, Region, format};
use crate::platform::Task;
use crate::player::session::Purpose;
use crate::player::{Context, Effect};
use crate::scene::{Setup, Start};
use crate::timeline::{MOST_CELLS, Timeline};
use crate::words::{Count, Message, message};
use crate::world::WorldError;

pub struct Identified {
    /// Describes what was identified, and at which generation.
    pub subject: Message,
    pub identity: Identity,
}

#[derive(Default)]
pub struct Identifying {
    pub found: Option<Identified>,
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

impl IdentifyTarget {
    /// Returns a world that holds only this target, and the target's description.
    async fn alone(self, timeline: &Timeline) -> Result<(Option<Setup>, Message), WorldError> {
        let (rule, generation) = (timeline.world().rule(), Count(timeline.now().generation));
        Ok(match self {
            Self::Selection(region) => (
                identify::part_alone(timeline.world(), region).await?,
                message!("subject-selection", generation),
            ),
            Self::Object(sighting) if sighting.is_in(timeline.world()).await? => {
                let Sighting { object, generation, .. } = sighting;
                // Under B0, the cells come from the apgcode, whose phase has a known background.
                let spelled =
                    format::cells_of_code(object.code(), &rule).ok().filter(|_| rule.has_b0());
                let (cells, first) =
                    spelled.map_or((object.pattern(), generation), |cells| (cells, 0));
                (
                    identify::alone(cells, rule, first),
                    message!("subject-object", generation = Count(generation)),
                )
            }
            Self::Object(_) | Self::World => {
                (Some(timeline.as_setup().await?), message!("subject-world", generation))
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
        *self = Self::default();
        let generation = self.generation.clone();
        let read = async move |timeline: &Timeline| {
            _ = generation.set(timeline.now().generation);
            subject.alone(timeline).await
        };
        let (gpu, alone) = (context.gpu.clone(), context.world_mut().read(Purpose::Explore, read));
        self.search = Some(Task::spawn(async move |progress| {
            let (setup, subject) = alone.wait().await?;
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
            Ok(Some(Identified { subject, identity }))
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
            Some(found) => self.found = found,
            None => {}
        }
    }

    /// Returns the identified pattern as a file, with the findings as comments.
    pub(super) fn file(&self) -> Option<PatternFile> {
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
