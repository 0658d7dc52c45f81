//! The orders that have to wait for the GPU or a shader compiler, and so run on another thread.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{IVec3, UVec3};

use super::lineage::{Framed, Lineage};
use super::{Command, Notice};
use crate::gpu::Gpu;
use crate::pattern::{Edges, Pattern, PatternFile, Region, Turn, format};
use crate::rule::Rule;
use crate::scene::{Colouring, Look, Preset, Scene, Setup, Soup, Start};
use crate::timeline::Timeline;
use crate::world::{Brush, Edit, Overhang, WorldError};

const B0_MEANING: &str = "under B0, a cell on grow or open edges is one that differs from the \
                          background, so the same cells may now run differently";

pub enum Errand {
    Open(Setup),
    /// New cells in the same world.
    Restart(Start),
    Reset,
    SetRule(Rule),
    SetSize(UVec3),
    SetEdges(Edges),
    Enlarge(UVec3, Edges),
    Crop(UVec3, Edges),
    StepBack,
    Seek(u64),
    TrackChanges,
    /// Flips a cell in a second world, or ends that.
    Butterfly(Option<IVec3>),
    Undo,
    Redo,
    /// A region, or the whole world.
    Copy(Option<Region>),
    Turn(Turn, Region),
    Snapshot(PathBuf),
    /// The present as a scene with that look, for a command that needs it.
    Capture(Box<Look>, Command),
}

/// What came of an errand.
pub enum News {
    Done(Framed),
    /// Whether or not it was done.
    Remark(Notice),
    /// The text, and the cells that it holds.
    Copied(String, Pattern),
    Snapshot(PathBuf, Box<PatternFile>),
    Captured(Box<Scene>, Command),
}

impl Errand {
    /// Whether it is meant for the generation that was asked for, and not one on the way there.
    pub fn needs_the_present(&self) -> bool {
        use Errand::{Butterfly, Capture, Copy, Redo, Seek, Snapshot, Turn, Undo};
        // A slider that never waited would never show anything.
        matches!(
            self,
            Undo | Redo | Copy(_) | Turn(..) | Snapshot(_) | Capture(..) | Butterfly(_) | Seek(_)
        )
    }

    pub fn carry_out(self, gpu: &Gpu, lineage: &mut Lineage) -> Result<News, WorldError> {
        if let Self::Open(setup) = self {
            lineage.succeed(Timeline::new(gpu, setup)?, Framed::Afresh)?;
            return Ok(News::Done(Framed::Afresh));
        }
        let Some(timeline) = &mut lineage.timeline else { return Ok(News::Done(Framed::AsBefore)) };
        let world = timeline.world();
        let rule = world.rule();
        let size = world.board().size;
        let edges = world.edges();
        let (fresh, framed) = match self {
            Self::Reset => (timeline.restarted()?, Framed::AsBefore),
            // The plane was the pattern's, and a soup is a torus.
            Self::Restart(start @ Start::Soup(_))
                if edges == Edges::Grow && timeline.setup().soup().is_none() =>
            {
                (Timeline::new(gpu, Setup { start, ..Preset::setup(rule, 0) })?, Framed::Afresh)
            }
            Self::Restart(start) => {
                (Timeline::new(gpu, Setup { rule, size, edges, start })?, Framed::AsBefore)
            }
            Self::SetRule(rule) => return change(lineage, rule, size, edges, Overhang::Refused),
            Self::Crop(size, edges) => return change(lineage, rule, size, edges, Overhang::CutOff),
            Self::SetSize(size) => return change(lineage, rule, size, edges, Overhang::Refused),
            Self::SetEdges(edges) => return change(lineage, rule, size, edges, Overhang::Refused),
            Self::Enlarge(size, edges) => {
                let cells = world.cells().measure(gpu)?.bounds;
                let size = cells.map_or(size, |cells| size.max(cells.size_to_centre()));
                return change(lineage, rule, size, edges, Overhang::Refused);
            }
            Self::StepBack => {
                let from = lineage.owed.max(timeline.now().generation);
                return seek(lineage, from.saturating_sub(1));
            }
            Self::Seek(generation) => return seek(lineage, generation),
            Self::TrackChanges => {
                // What about a second can replay is noted exactly, and the checkpoints tell the rest.
                let updates = gpu.capacity.class.updates_a_second();
                let recent = (updates / world.bounds().volume() as f64).clamp(12.0, 5000.0);
                lineage.owed = lineage.owed.max(world.generation());
                timeline.track_changes(recent as u64)?;
                return Ok(News::Done(Framed::AsBefore));
            }
            Self::Butterfly(cell) => {
                timeline.end_butterfly();
                if let Some(cell) = cell {
                    timeline.release_butterfly(cell)?;
                }
                return Ok(News::Done(Framed::AsBefore));
            }
            Self::Undo => return lineage.undo().map(News::Done),
            Self::Redo => return lineage.redo().map(News::Done),
            Self::Copy(Some(region)) => {
                let cells = world.cells().read_region(gpu, region)?.centred();
                return Ok(News::Copied(format::snippet(cells.clone(), rule), cells));
            }
            Self::Copy(None) => {
                let file = timeline.snapshot()?;
                return Ok(News::Copied(file.clone().into(), file.pattern));
            }
            Self::Turn(turn, frame) => {
                turn_cells(timeline, turn, frame)?;
                lineage.forget_future();
                return Ok(News::Done(Framed::AsBefore));
            }
            Self::Snapshot(path) => return Ok(News::Snapshot(path, timeline.snapshot()?.into())),
            Self::Capture(look, command) => {
                // A slide should stay a few keys, and a colouring or a butterfly needs all its past.
                let may_skip = command == Command::Export
                    && look.colouring == Colouring::Cells
                    && timeline.butterfly().is_none();
                let capture = if may_skip { timeline.quick_capture() } else { timeline.capture() };
                let scene = capture.into_scene::<WorldError>(*look, |_| Ok(()))?;
                return Ok(News::Captured(scene.into(), command));
            }
            Self::Open(..) => unreachable!("it was carried out above"),
        };
        lineage.succeed(fresh, framed).map(|()| News::Done(framed))
    }
}

fn seek(lineage: &mut Lineage, generation: u64) -> Result<News, WorldError> {
    if let Some(timeline) = &mut lineage.timeline {
        let goal = generation.max(timeline.first_generation());
        timeline.seek(goal)?;
        lineage.owed = goal;
    }
    Ok(News::Done(Framed::AsBefore))
}

fn turn_cells(timeline: &mut Timeline, turn: Turn, frame: Region) -> Result<(), WorldError> {
    let gpu = timeline.world().gpu.clone();
    let turned = Arc::new(timeline.world().cells().read_region(&gpu, frame)?.turned(turn, frame));
    gpu.try_finish(|work| {
        // The first edit makes room, so that if there is none, nothing has been erased.
        timeline.edit(work, Edit::Cells(Brush::Draw, turned.clone()), false)?;
        timeline.edit(work, Edit::Fill(frame, Soup::EMPTY), true)?;
        timeline.edit(work, Edit::Cells(Brush::Draw, turned.clone()), true).map(|()| true)
    })
}

/// Keeps the cells, or offers the ways round if they would not fit.
fn change(
    lineage: &mut Lineage,
    rule: Rule,
    size: UVec3,
    edges: Edges,
    overhang: Overhang,
) -> Result<News, WorldError> {
    let Some(timeline) = &mut lineage.timeline else { return Ok(News::Done(Framed::AsBefore)) };
    let is_resized = size != timeline.world().board().size;
    let resown = (is_resized && timeline.is_plain_soup())
        .then(|| Command::Open(Setup { rule, size, edges, start: timeline.setup().start.clone() }));
    let changes_meaning =
        rule.birth.contains(0) && edges.is_planar() != timeline.world().edges().is_planar();
    let notice = match timeline.change(rule, size, edges, overhang) {
        Ok(()) => {
            lineage.forget_future();
            match resown {
                _ if changes_meaning => Notice::from(B0_MEANING),
                Some(resown) if overhang == Overhang::Refused => {
                    Notice::from("the cells were kept").offering("Fill it with soup", resown)
                }
                _ => return Ok(News::Done(Framed::AsBefore)),
            }
        }
        Err(error @ WorldError::WouldCrop { needs, .. }) => {
            let (label, instead) = match resown {
                Some(resown) => ("New soup of that size", resown),
                None => ("Use that size", Command::Enlarge(needs, edges)),
            };
            Notice::from(error)
                .offering(label, instead)
                .offering("Cut them off", Command::Crop(size, edges))
        }
        Err(error) => return Err(error),
    };
    Ok(News::Remark(notice))
}
