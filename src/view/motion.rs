//! The two ways in which a camera moves: easing towards a goal, and gliding for a given time.

use crate::scene::Timing;

/// A time step for easing cameras towards their goals.
#[derive(Clone, Copy, Debug)]
pub struct Motion {
    pub seconds: f64,
}

impl Motion {
    pub const INSTANT: Self = Self { seconds: f64::INFINITY };
    const HALF_LIFE: f64 = 0.045;

    /// Returns how much of `remaining` to cover in this step: all of it, if less than `enough` would be left.
    pub(super) fn take(self, remaining: f64, enough: f64) -> f64 {
        let left = remaining * (-self.seconds / Self::HALF_LIFE).exp2();
        if left.abs() < enough { remaining } else { remaining - left }
    }
}

/// A move that eases in and out over a fixed time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glide {
    progress: f64,
    seconds: f64,
}

impl Glide {
    pub const OVER: Self = Self { progress: 1.0, seconds: 0.0 };

    pub fn lasting(seconds: f64) -> Self {
        Self { progress: 0.0, seconds }
    }

    pub fn is_over(&self) -> bool {
        self.progress == 1.0
    }

    /// The eased progress, from 0 to 1.
    pub fn share(&self) -> f64 {
        Timing::eased(self.progress)
    }

    /// Advances by `seconds`, and returns the eased progress before and after.
    pub fn pass(&mut self, seconds: f64) -> [f64; 2] {
        let before = self.share();
        let progress = self.progress + seconds / self.seconds;
        // This also ends a glide of zero length after zero seconds, whose progress is NaN.
        self.progress = if progress < 1.0 - 1e-9 { progress } else { 1.0 };
        [before, self.share()]
    }
}
