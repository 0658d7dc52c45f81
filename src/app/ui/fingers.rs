//! Tracks touches event by event. egui's own gestures lose what happens within one slow frame, and detect nothing in a
//! browser, where winit reports each finger as a separate device.

use egui::{Event, InputState, Pos2, TouchId, TouchPhase, Vec2};

#[derive(Default)]
pub struct Fingers(Vec<(TouchId, Pos2)>);

/// The movement of two fingers during one frame, in points.
pub struct Pinch {
    pub centre: Pos2,
    pub shift: Vec2,
    pub factor: f32,
}

impl Fingers {
    /// Returns a pinch if two fingers were down at any time during this frame.
    pub fn update(&mut self, input: &InputState) -> Option<Pinch> {
        let still = |(centre, _)| Pinch { centre, shift: Vec2::ZERO, factor: 1.0 };
        let mut pinch = self.pair().map(still);
        for event in &input.events {
            let &Event::Touch { id, phase, pos, .. } = event else { continue };
            let before = self.pair();
            match (phase, self.0.iter_mut().find(|finger| finger.0 == id)) {
                (TouchPhase::Start | TouchPhase::Move, Some(finger)) => finger.1 = pos,
                (TouchPhase::Start, None) => self.0.push((id, pos)),
                _ => self.0.retain(|finger| finger.0 != id),
            }
            let Some(after) = self.pair() else { continue };
            let pinch = pinch.get_or_insert(still(after));
            if let Some(before) = before.filter(|_| phase == TouchPhase::Move) {
                pinch.centre = after.0;
                pinch.shift += after.0 - before.0;
                pinch.factor *= after.1 / before.1;
            }
        }
        // A finger may have been lifted while the screen was blank.
        if !input.any_touches() {
            self.0.clear();
        }
        pinch
    }

    /// Returns the midpoint of the first two fingers, and their distance apart.
    fn pair(&self) -> Option<(Pos2, f32)> {
        let &[(_, one), (_, other), ..] = &self.0[..] else { return None };
        Some((one.lerp(other, 0.5), one.distance(other).max(1.0)))
    }
}
