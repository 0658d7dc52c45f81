//! A gradual change of speed, which is even in the speed's logarithm.

use super::{Speed, Step, Timing};

/// The number of pieces in which the generations of a ramp that eases are added up.
const PIECES: u32 = 1024;

#[derive(Clone, Copy, Debug)]
pub struct Ramp {
    pub from: Speed,
    pub to: Speed,
    pub seconds: f64,
    /// Whether it eases in and out as the camera does, so that the speed keeps in step with the zoom.
    pub eases: bool,
    /// The seconds that have passed already.
    pub elapsed: f64,
}

impl Ramp {
    /// Returns the ramp after `step`. A step that sets no speed keeps the ramp that is `under_way`.
    pub fn of(
        Step { keys, scene, .. }: &Step,
        from: Speed,
        under_way: Option<Self>,
    ) -> Option<Self> {
        let (from, to) = (under_way.map_or(from, |it| it.speed_after(0.0)), scene.look.speed);
        let seconds = keys.ramp_seconds(scene.timing.glide);
        let own = Self { from, to, seconds, eases: keys.ramp.is_none(), elapsed: 0.0 };
        if keys.speed.is_some() { Some(own).filter(|_| seconds > 0.0) } else { under_way }
    }

    pub fn rest_after(self, seconds: f64) -> Self {
        Self { elapsed: self.elapsed + seconds, ..self }
    }

    pub fn is_over_after(&self, seconds: f64) -> bool {
        self.elapsed + seconds >= self.seconds
    }

    pub fn speed_after(&self, seconds: f64) -> Speed {
        if self.is_over_after(seconds) {
            self.to
        } else {
            Speed::Paced(self.pace_at((self.elapsed + seconds) / self.seconds))
        }
    }

    fn pace_at(&self, share: f64) -> f64 {
        let (from, to) = (self.from.recorded(), self.to.recorded());
        from * (to / from).powf(if self.eases { Timing::eased(share) } else { share })
    }

    /// Returns the number of generations run in the next `seconds`.
    pub fn generations_after(&self, seconds: f64) -> f64 {
        self.generations_until(self.elapsed + seconds) - self.generations_until(self.elapsed)
    }

    fn generations_until(&self, time: f64) -> f64 {
        let (from, to, share) =
            (self.from.recorded(), self.to.recorded(), (time / self.seconds).min(1.0));
        if from == to {
            return to * time;
        }
        let pieces = f64::from(PIECES);
        let in_piece = |piece: f64| {
            (share * pieces - piece).clamp(0.0, 1.0) * self.pace_at((piece + 0.5) / pieces) / pieces
        };
        let ramped = match self.eases {
            true => (0..PIECES).map(f64::from).map(in_piece).sum(),
            false => (self.pace_at(share) - from) / (to / from).ln(),
        };
        ramped * self.seconds + to * (time - self.seconds).max(0.0)
    }
}
