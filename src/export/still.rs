//! Draws the opening frame of a scene, for a page of a PDF or a thumbnail.

use super::Offscreen;
use crate::analysis::follow_ships;
use crate::overlay::{Change, Titles};
use crate::platform::{PrintedLine, Progress};
use crate::scene::{Look, Scene, Site};
use crate::timeline::{Cache, Timeline};
use crate::words::Language;
use crate::world::{Measurement, WorldError};

/// What a picture depends on besides its scene.
#[derive(Clone, Debug, PartialEq)]
pub struct ExportContext {
    pub language: Language,
    /// The site that a slide's own QR code links to, if the user has set one.
    pub site: Option<Site>,
    pub cache: Cache,
}

/// The state from which one frame's overlay is drawn.
pub(super) struct FrameState<'a> {
    pub scene: &'a Scene,
    pub look: &'a Look,
    pub change: Change<'a>,
    pub timeline: &'a Timeline,
    pub measurement: Measurement,
}

impl Offscreen {
    /// Draws the scene's opening frame. If `printed`, the text is returned for a PDF instead of being drawn.
    pub async fn draw_still(
        &mut self,
        scene: &Scene,
        setting: &ExportContext,
        printed: bool,
    ) -> Result<Vec<PrintedLine>, WorldError> {
        let (mut timeline, mut scene) =
            (Timeline::for_scene(&self.gpu, scene).await?, scene.clone());
        timeline.reach_opening(&scene, setting.cache, &Progress::default()).await?;
        follow_ships(&timeline.past(), &mut scene.marks).await?;
        self.make_room_for(&scene.caption, setting.language);
        self.set_up_as(&timeline, &scene.look, true).await?;
        self.draw_for_marks(&scene).await?;
        let measurement = timeline.world().cells().measure(&self.gpu).await?;
        let frame = FrameState {
            scene: &scene,
            look: &scene.look,
            change: Change::OVER,
            timeline: &timeline,
            measurement,
        };
        Ok(self.draw_titles(frame, setting, printed))
    }

    pub(super) fn draw_titles(
        &mut self,
        frame: FrameState,
        setting: &ExportContext,
        printed: bool,
    ) -> Vec<PrintedLine> {
        let (FrameState { scene, look, change, timeline, measurement }, background) =
            (frame, self.background);
        self.draw_over(change.presence, printed, |painter, viewer, viewport| {
            let titles = Titles {
                scene: Some(scene),
                change,
                viewer,
                language: setting.language,
                site: &setting.site.clone().unwrap_or_default(),
                look,
                rule: timeline.world().rule(),
                has_legend: look.legend,
                background,
                generation: timeline.now().generation,
                population: measurement.population,
            };
            titles.paint(painter, viewport);
        })
    }
}
