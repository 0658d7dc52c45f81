//! The commands that replace a world, or change its rule, size or edges.

use std::sync::Arc;

use glam::UVec3;

use super::session::{CameraPolicy, Purpose, WorldHistory};
use super::{Context, Effect, Event, Extent, Notice, minimap};
use crate::pattern::{Edges, PatternFile};
use crate::platform::Progress;
use crate::rule::Rule;
use crate::scene::{Framing, Preset, PresetLook, Request, Setup, Soup, Start, random_seed};
use crate::timeline::Timeline;
use crate::words::{Message, message};
use crate::world::{Kernel, Overhang, StandInDuration, World, WorldError};

const B0_MEANING: Message = message!("b0-background");

#[derive(Clone, Debug, PartialEq)]
pub enum WorldCommand {
    Reset,
    Clear,
    /// Restarts with the last soup's settings and a new seed.
    NewSoup,
    SetSoup(Soup),
    Open(Setup),
    /// Like `Open`, but also applies the rule's preset look and plays up to the preset's best generation.
    OpenPreset(Setup),
    /// Opens a file with the rule, size and edges that it asks for.
    Load(Arc<PatternFile>),
    SetRule(Rule),
    SetSize(UVec3),
    SetEdges(Edges),
    /// Resizes to this size, or larger if the cells have since spread beyond it.
    Enlarge(UVec3, Edges),
    /// Resizes to this size, cutting off any cells outside it.
    Crop(UVec3, Edges),
}

impl WorldCommand {
    pub fn label(&self) -> Message {
        match self {
            Self::Reset => message!("reset"),
            Self::Clear => message!("clear"),
            Self::NewSoup => message!("new-soup"),
            Self::SetEdges(edges) => edges.label(),
            _ => Message::NOTHING,
        }
    }

    pub(super) fn execute(self, context: &mut Context) {
        if !matches!(self, Self::NewSoup | Self::Load(_)) {
            context.events.push(Event::WorldLeft);
        }
        match self {
            Self::Reset => {
                context.playback.pause();
                let view = minimap::in_view(context);
                context.world_mut().change(Purpose::Change, async move |history| {
                    let fresh = history.timeline()?.restarted().await?;
                    let camera = camera_policy(&fresh, view).await?;
                    history.push(fresh, camera).await.map(|()| None)
                });
            }
            Self::Clear => {
                context.playback.pause();
                restart(context, Start::nothing());
            }
            Self::NewSoup => Self::SetSoup(Soup { seed: random_seed(), ..context.status().soup })
                .execute(context),
            Self::SetSoup(soup) => restart(context, Start::Soup(soup)),
            Self::Open(setup) => open(context, setup),
            Self::OpenPreset(setup) => open_preset(context, setup),
            Self::Load(file) => load(context, &file),
            Self::SetRule(rule) => set_rule(context, rule),
            Self::SetSize(size) => reshape(context, Some(size), None, Overhang::Refused),
            Self::SetEdges(edges) => reshape(context, None, Some(edges), Overhang::Refused),
            Self::Crop(size, edges) => reshape(context, Some(size), Some(edges), Overhang::CutOff),
            Self::Enlarge(size, edges) => {
                context.world_mut().change(Purpose::Change, async move |history| {
                    let timeline = history.timeline()?;
                    let cells =
                        timeline.world().cells().measure(&timeline.world().gpu).await?.bounds;
                    let size = cells.map_or(size, |cells| size.max(cells.size_to_centre()));
                    let wanted = Setup { size, edges, ..timeline.present_setup() };
                    convert(history, wanted, Overhang::Refused).await
                })
            }
        }
    }
}

fn reshape(context: &mut Context, size: Option<UVec3>, edges: Option<Edges>, overhang: Overhang) {
    context.world_mut().change(Purpose::Change, async move |history| {
        let now = history.timeline()?.present_setup();
        let (size, edges) = (size.unwrap_or(now.size), edges.unwrap_or(now.edges));
        convert(history, Setup { size, edges, ..now }, overhang).await
    });
}

/// A restart keeps the camera, unless it has moved so far on the plane that none of the new cells would be in view.
async fn camera_policy(fresh: &Timeline, view: Option<Extent>) -> Result<CameraPolicy, WorldError> {
    let world = fresh.world();
    let Some(view) = view.filter(|_| world.edges().is_endless()) else {
        return Ok(CameraPolicy::Keep);
    };
    let cells = world.cells().measure(&world.gpu).await?.bounds;
    let is_in_view = cells.is_none_or(|it| view.overlaps(Extent::of(it)));
    Ok(if is_in_view { CameraPolicy::Keep } else { CameraPolicy::Reset })
}

/// Replaces the cells, and keeps the rule, size and edges.
fn restart(context: &mut Context, start: Start) {
    let view = minimap::in_view(context);
    context.world_mut().change(Purpose::Restart, async move |history| {
        let timeline = history.timeline()?;
        let mut setup = Setup { start, ..timeline.present_setup() };
        // A soup that replaces a pattern on the unbounded plane gets the rule's preset world.
        let leaves_plane = setup.edges == Edges::Grow
            && setup.soup().is_some()
            && timeline.setup().soup().is_none();
        if leaves_plane {
            setup = Setup { start: setup.start, ..Preset::setup(setup.rule, 0) };
        }
        let (gpu, kernel) = (&timeline.world().gpu, timeline.world().kernel());
        // Reusing the kernel lets a newly chosen rule keep its stand-in.
        let fresh = if leaves_plane || kernel.config != gpu.kernel_config() {
            Timeline::new(gpu, setup).await?
        } else {
            let mut world = World::start(gpu, &setup, kernel.clone(), &Progress::default()).await?;
            world.make_spare()?;
            Timeline::starting(world, setup)
        };
        let camera =
            if leaves_plane { CameraPolicy::Reset } else { camera_policy(&fresh, view).await? };
        history.push(fresh, camera).await?;
        Ok(None)
    });
}

fn open(context: &mut Context, setup: Setup) {
    let rule = setup.rule;
    context.session.open(setup, &context.gpu);
    context.set_view_for(rule);
    context.session.close_other_if_empty();
    // A step size is chosen for one pattern.
    context.viewing.look.step_by = 1;
    context.effects.push_back(Effect::WorldOpened);
}

fn open_preset(context: &mut Context, setup: Setup) {
    let PresetLook { angle, cut, shape, peak, .. } = PresetLook::of_rule(&setup.rule);
    open(context, setup);
    let look = &mut context.viewing.look;
    (look.colouring, look.slice, look.translucent) = Default::default();
    (look.cut, look.shape, look.framing) = (cut, shape, Framing { angle, ..Framing::default() });
    context.world_mut().preset_stop = peak;
    if !context.viewing.reduced_motion {
        context.playback.play();
    }
}

fn load(context: &mut Context, file: &PatternFile) {
    let request = Request { file: Some(file.clone()), ..Request::default() };
    let (setup, notices) = match request.resolve() {
        Ok(resolved) => resolved,
        Err(error) => return context.tell(error),
    };
    let (rule, before) = (setup.rule, context.status().rule);
    WorldCommand::Open(setup).execute(context);
    if rule != before && rule.dimensions() == before.dimensions() {
        context.tell(message!("rule-of-pattern", rule = rule.title()));
    }
    notices.into_iter().for_each(|notice| context.tell(notice));
}

fn set_rule(context: &mut Context, rule: Rule) {
    if context.session.world(rule.dimensions()).is_none() {
        return open(context, Preset::setup(rule, random_seed()));
    }
    context.set_view_for(rule);
    if rule.states() != context.status().rule.states() && context.status().rule.has_decay() {
        context.tell(message!("other-states"));
    }
    context.world_mut().change(Purpose::SetRule, async move |history| {
        let wanted = Setup { rule, ..history.timeline()?.present_setup() };
        convert(history, wanted, Overhang::Refused).await
    });
}

/// Moves the cells to the `wanted` rule, size and edges. If they would not fit, returns a notice that offers
/// alternatives.
async fn convert(
    history: &mut WorldHistory,
    wanted: Setup,
    overhang: Overhang,
) -> Result<Option<Notice>, WorldError> {
    let (timeline, Setup { rule, size, edges, .. }) = (history.timeline()?, wanted.clone());
    let is_resized = size != timeline.world().board().size;
    let new_soup = (is_resized && timeline.is_plain_soup()).then_some(WorldCommand::Open(wanted));
    let changes_meaning =
        rule.has_b0() && edges.is_planar() != timeline.world().edges().is_planar();
    let gpu = &timeline.world().gpu;
    let kernel = Arc::new(Kernel::new(rule, edges, size.x, gpu.kernel_config()));
    if rule != timeline.world().rule() && edges.need_unmet_by(&rule).is_none() {
        kernel.start_with_stand_in(gpu, StandInDuration::UntilCompiled).await?;
    }
    match timeline.change_kernel(kernel, size, overhang).await {
        Ok(()) => {
            history.forget_future();
            let kept = new_soup.filter(|_| overhang == Overhang::Refused).map(|new_soup| {
                Notice::from(message!("cells-kept")).offering(message!("fill-with-soup"), new_soup)
            });
            Ok(changes_meaning.then(|| B0_MEANING.into()).or(kept))
        }
        Err(error @ WorldError::WouldCrop { needs, .. }) => {
            let (label, instead) = match new_soup {
                Some(new_soup) => (message!("new-soup-of-size"), new_soup),
                None => (message!("use-size"), WorldCommand::Enlarge(needs, edges)),
            };
            let notice = Notice::from(error).offering(label, instead);
            Ok(Some(notice.offering(message!("cut-off"), WorldCommand::Crop(size, edges))))
        }
        Err(error) => Err(error),
    }
}
