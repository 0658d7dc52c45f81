//! The rule atlas: a wall of small worlds beside the main one, each under its own rule.

mod wall;

use web_time::Instant;

use wall::AtlasWall;

use super::{Context, WorldCommand};
use crate::analysis::atlas::{Kind, Page, Source};
use crate::gpu::Work;
use crate::platform::Task;
use crate::rule::Rule;
use crate::scene::{Preset, Soup, Start, random_seed};
use crate::view::{Palette, Tiling};
use crate::words::{Message, message};
use crate::world::WorldError;

#[derive(Clone, Debug, PartialEq)]
pub enum AtlasCommand {
    Toggle,
    Show(Source),
    ShowKind(Kind),
    ToggleLively,
    NextPage,
    /// Gives the main world this rule. If it already has the rule, shows the rule's neighbours instead.
    Choose(Rule),
    ToggleFavourite(Rule),
    SetFavourites(Vec<Rule>),
    /// Sets the area that the interface has left for the tiles.
    SetTiling(Tiling),
}

impl AtlasCommand {
    pub fn label(&self) -> Message {
        match self {
            Self::Toggle => message!("atlas"),
            Self::Show(Source::Neighbours) => message!("atlas-neighbours"),
            Self::Show(Source::Named) => message!("atlas-named"),
            Self::Show(Source::Random) => message!("atlas-random"),
            Self::Show(Source::Favourites) => message!("atlas-favourites"),
            Self::ShowKind(Kind::TwoStates) => message!("atlas-two-states"),
            Self::ShowKind(Kind::Generations) => message!("atlas-generations"),
            Self::ShowKind(Kind::Solid) => message!("atlas-solid"),
            Self::ToggleLively => message!("atlas-lively"),
            Self::NextPage => message!("atlas-more"),
            _ => Message::NOTHING,
        }
    }
}

pub struct Atlas {
    pub is_open: bool,
    pub page: Page,
    pub tiling: Tiling,
    /// The running page, which stays until the next is ready.
    wall: Option<AtlasWall>,
    making: Option<Task<Result<AtlasWall, WorldError>>>,
}

impl Default for Atlas {
    fn default() -> Self {
        let page = Page {
            source: Source::default(),
            centre: Rule::LIFE,
            is_lively: false,
            number: 0,
            favourites: Vec::new(),
        };
        Self { is_open: false, page, tiling: Tiling::default(), wall: None, making: None }
    }
}

impl Atlas {
    pub(super) fn execute(&mut self, command: AtlasCommand, context: &mut Context) {
        let (before, page, rule) = (self.page.clone(), &mut self.page, context.status().rule);
        match command {
            AtlasCommand::Toggle => {
                (self.is_open, self.wall, self.making) = (!self.is_open, None, None);
                page.centre = rule;
            }
            AtlasCommand::Show(source) => {
                // Nearly all random rules are chaotic, so only the lively ones are shown.
                let is_random = source == Source::Random;
                (page.source, page.is_lively, page.number) =
                    (source, is_random, if is_random { random_seed() } else { 0 });
                page.centre = if source == Source::Neighbours { rule } else { page.centre };
            }
            AtlasCommand::ShowKind(kind) => {
                page.centre = if Kind::of(&rule) == kind { rule } else { kind.usual_rule() }
            }
            AtlasCommand::ToggleLively => page.is_lively ^= true,
            AtlasCommand::NextPage => page.number += 1,
            AtlasCommand::Choose(chosen) if chosen == rule => {
                page.is_lively &= page.source == Source::Neighbours;
                (page.source, page.centre, page.number) = (Source::Neighbours, rule, 0);
            }
            AtlasCommand::Choose(chosen) => {
                apply_rule(chosen, self.wall.as_ref().and_then(|it| it.start_of(chosen)), context)
            }
            AtlasCommand::ToggleFavourite(rule) => {
                // The page is not rebuilt, so the tile stays in place and a wrong click can be reversed.
                let was_one = page.favourites.extract_if(.., |it| *it == rule).count() > 0;
                return page.favourites.extend((!was_one).then_some(rule));
            }
            AtlasCommand::SetFavourites(rules) => page.favourites = rules,
            AtlasCommand::SetTiling(tiling) => self.tiling = tiling,
        }
        if self.is_open && (self.page != before || self.wall.is_none() && self.making.is_none()) {
            let (gpu, page, format) =
                (context.gpu.clone(), self.page.clone(), context.viewing.format);
            let is_still = context.viewing.reduced_motion;
            self.making = Some(Task::spawn(async move |_| {
                AtlasWall::of(&gpu, &page, format, is_still).await
            }));
        }
    }

    pub(super) fn collect(&mut self, context: &mut Context) {
        match Task::take_ended(&mut self.making) {
            Some(Ok(wall)) => (self.wall, context.needs_frame) = (Some(wall), true),
            Some(Err(error)) => {
                (self.is_open, self.wall) = (false, None);
                context.tell(error);
            }
            None => {}
        }
    }

    /// The rules on the running page, once there is one.
    pub fn rules(&self) -> Option<&[Rule]> {
        self.wall.as_ref().map(|wall| &wall.rules[..])
    }

    pub fn has_more_pages(&self) -> bool {
        self.wall.as_ref().is_some_and(|wall| wall.has_more)
    }

    pub fn is_working(&self) -> bool {
        self.making.is_some()
    }

    pub(super) fn animate(&mut self, now: Instant, context: &Context) {
        self.wall.iter_mut().for_each(|wall| wall.note_time(now, context.viewing.reduced_motion));
    }

    pub(super) fn draw(&mut self, work: &mut Work, target: &wgpu::TextureView, context: &Context) {
        if let Some(wall) = &mut self.wall {
            wall.draw(work, target, &self.tiling, &Palette::named(context.viewing.look.palette));
        }
    }
}

/// Gives the main world a rule. A soup restarts, since the last rule may have killed it. The user's own cells are kept.
fn apply_rule(rule: Rule, tile: Option<Soup>, context: &mut Context) {
    if rule.is_3d() {
        let mut setup = Preset::setup(rule, random_seed());
        // A rule with no preset of its own starts as its tile does.
        if let Some(soup) = tile.filter(|_| Preset::of(&rule) == Preset::named(None)) {
            setup.start = Start::Soup(soup);
        }
        return WorldCommand::OpenPreset(setup).execute(context);
    }
    WorldCommand::SetRule(rule).execute(context);
    if context.status().is_plain_soup {
        WorldCommand::SetSoup(context.status().soup).execute(context);
        if !context.viewing.reduced_motion {
            context.playback.play();
        }
    }
}
