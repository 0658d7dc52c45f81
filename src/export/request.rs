//! The description of an export.

use std::path::PathBuf;
use std::sync::Arc;

use glam::UVec2;

use super::{ExportContext, Paper};
use crate::scene::Scene;
use crate::view::RenderQuality;

/// What is to be recorded.
#[derive(Clone, Debug, PartialEq)]
pub enum Footage {
    Scene(Arc<Scene>),
    /// A seamless loop of one period of the scene, or of a few.
    Loop(Arc<Scene>),
    /// The first scene, while the camera moves to that of the second.
    Move(Arc<Scene>, Arc<Scene>),
    Slides(Vec<Arc<Scene>>),
}

pub struct Export {
    pub footage: Footage,
    pub path: PathBuf,
    pub resolution: UVec2,
    pub fps: f64,
    /// The number of frames for each scene. If `None`, a scene lasts its own seconds, or one frame for a single PNG.
    pub frames: Option<u64>,
    pub setting: ExportContext,
    pub finish: RenderQuality,
    /// The length of a model's longest side. Without it, a cell is one unit.
    pub millimetres: Option<u32>,
    /// Whether a PDF has the speaker's notes with each slide.
    pub notes: bool,
    /// The paper that a PDF is for. Without one, each slide fills a page.
    pub paper: Option<Paper>,
}
