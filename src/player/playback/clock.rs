//! Counts the steps that are due, and measures the actual rate.

use std::collections::VecDeque;
use std::time::Duration;

use crate::scene::Speed;
use web_time::Instant;

/// The longest lag, in seconds, that a world races to make up.
const LONGEST_DEBT: f64 = 0.5;
const RATE_WINDOW: Duration = Duration::from_millis(1500);

/// The playback clock, which exists only while the world plays.
pub struct Clock {
    /// The time of the last call to `due`.
    ticked: Option<Instant>,
    /// The steps that are due but not yet made, including a fraction of the next one.
    debt: f64,
    made: u64,
    /// When `made` reached each of its recent values.
    recent: VecDeque<(Instant, u64)>,
}

impl Clock {
    /// The first step is due at once.
    pub fn start() -> Self {
        Self { ticked: None, debt: 1.0, made: 0, recent: VecDeque::new() }
    }

    pub fn due(&mut self, now: Instant, speed: Speed) -> u64 {
        let elapsed = now.saturating_duration_since(self.ticked.replace(now).unwrap_or(now));
        let Speed::Paced(pace) = speed else { return u64::MAX };
        self.debt = (self.debt + pace * elapsed.as_secs_f64()).min(1.0 + pace * LONGEST_DEBT);
        self.debt as u64
    }

    pub fn pay(&mut self, now: Instant, steps: u64) {
        if steps == 0 {
            return;
        }
        self.debt = (self.debt - steps as f64).max(0.0);
        self.made += steps;
        self.recent.push_back((now, self.made));
        while self.recent.len() > 2 && now - self.recent[0].0 > RATE_WINDOW {
            self.recent.pop_front();
        }
    }

    pub fn next_due(&self, now: Instant, speed: Speed) -> Instant {
        let (Speed::Paced(pace), Some(ticked)) = (speed, self.ticked) else { return now };
        ticked + Duration::from_secs_f64((1.0 - self.debt).max(0.0) / pace)
    }

    /// The recent rate, in steps per second.
    pub fn rate(&self) -> Option<f64> {
        let (first, last) = self.recent.front().zip(self.recent.back())?;
        (last.0 > first.0).then(|| (last.1 - first.1) as f64 / (last.0 - first.0).as_secs_f64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_its_pace_and_forgives_a_long_stall() {
        let (start, speed) = (Instant::now(), Speed::Paced(7.0));
        let mut clock = Clock::start();
        for frame in 0..=601 {
            let now = start + Duration::from_secs(frame) / 60;
            let due = clock.due(now, speed);
            clock.pay(now, due);
        }
        assert_eq!(clock.made, 71);
        assert!((clock.rate().unwrap() - 7.0).abs() < 0.1);
        assert_eq!(clock.due(start + Duration::from_secs(99), speed), 4);
    }
}
