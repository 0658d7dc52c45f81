//! The export that is under way in the window.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::App;
use crate::export::Export;
use crate::platform::Task;
use crate::player::Notice;
use crate::scene::Scene;
use crate::words::message;

/// Interval between redraws of the progress bar.
const REDRAW: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Exporting {
    /// Returns the notices to show.
    task: Option<Task<Vec<Notice>>>,
    has_warned: bool,
}

impl Exporting {
    /// Returns true for the first request to quit during an export. A second request abandons the export.
    pub fn warns_before_quitting(&mut self) -> bool {
        self.task.is_some() && !std::mem::replace(&mut self.has_warned, true)
    }
}

impl App {
    pub(super) fn choose_export(&mut self, scene: Arc<Scene>) {
        match self.interface.export_of(scene, &self.player.slides) {
            Ok(export) => {
                let suggestion = Some(export.path.clone());
                self.pick_file(message!("export-heading"), suggestion, move |app, path| {
                    app.start_export(Export { path, ..export });
                })
            }
            Err(error) => self.notify(Notice::of_error(error)),
        }
    }

    fn start_export(&mut self, export: Export) {
        let gpu = self.screen.gpu.clone();
        let task = Task::spawn(async move |progress| {
            let mut remarks = Vec::new();
            match export.write(&gpu, &progress, |remark| remarks.push(remark.into())).await {
                Ok(written) => remarks.push(message!("exported", written).into()),
                Err(error) => remarks = vec![Notice::of_error(message!("nothing-exported", error))],
            }
            remarks
        });
        self.exporting = Exporting { task: Some(task), has_warned: false };
    }

    /// Shows the notices of a finished export, or the progress of a running one.
    pub(super) fn collect_export(&mut self) {
        for remark in Task::take_ended(&mut self.exporting.task).into_iter().flatten() {
            self.notify(remark);
        }
        let share = self.exporting.task.as_ref().map(|task| task.progress.share());
        if std::mem::replace(&mut self.interface.window.export, share).or(share).is_some() {
            let rest = self.player.playback().schedule.rest_after_frame().max(REDRAW);
            self.repaint = self.repaint.into_iter().chain([Instant::now() + rest]).min();
        }
    }
}
