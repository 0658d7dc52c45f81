//! What a drag in the flat view does until a tool is chosen. It draws on an empty world or a paused small one, and
//! moves any other.

use super::Tool;
use crate::player::{Context, Effect};

/// The longest side of a world, or of the cells of an endless one, that counts as small.
const SMALL: u32 = 256;

#[derive(Default)]
pub struct AutomaticTool {
    draws: bool,
    /// Whether the user has asked to be shown something in this world.
    is_looking: bool,
}

impl AutomaticTool {
    pub fn tool(&self) -> &'static Tool {
        if self.draws { &Tool::Draw } else { &Tool::Move }
    }

    pub fn on_effect(&mut self, effect: &Effect) {
        match effect {
            Effect::Looking => self.is_looking = true,
            Effect::WorldOpened | Effect::SceneShown { .. } => *self = Self::default(),
            _ => {}
        }
    }

    pub fn update(&mut self, context: &mut Context) {
        let status = context.status();
        let is_empty = context.world().has_been_made() && status.measurement.population == 0;
        let cells = context.occupied().filter(|_| status.edges.is_endless());
        let is_small = cells.map_or(status.size, |it| it.size).max_element() <= SMALL;
        // The pen stays in hand once it has made a world that is neither empty nor small.
        let is_drawing = self.draws && status.is_drawn_on;
        self.is_looking &= !is_empty;
        let draws = !self.is_looking
            && (is_empty || is_drawing || is_small && !context.playback.is_playing());
        context.needs_frame |= std::mem::replace(&mut self.draws, draws) != draws;
    }
}
