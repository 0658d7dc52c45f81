//! The monitors that a talk can be presented on.

use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;

use super::AppError;
use crate::platform;

/// On Wayland a window's own list has each monitor twice, and keeps one that has been unplugged.
pub fn names(event_loop: &ActiveEventLoop) -> Vec<String> {
    let name = |monitor: MonitorHandle| {
        let size = monitor.size();
        let name = platform::monitor_name(&monitor).unwrap_or("Monitor".into());
        format!("{name} ({}×{})", size.width, size.height)
    };
    event_loop.available_monitors().map(name).collect()
}

/// The place among `names` of a monitor's number or part of its name.
pub fn find(names: &[String], wanted: String) -> Result<usize, AppError> {
    let found = match wanted.parse::<usize>() {
        Ok(number) => number.checked_sub(1).filter(|&place| place < names.len()),
        Err(_) => {
            names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase()))
        }
    };
    let known = (1..).zip(names).map(|(number, name)| format!("{number} is {name}")).collect();
    found.ok_or(AppError::NoMonitor { wanted, known })
}

/// Which monitors a talk takes, by their places in the list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrangement {
    /// The audience's, and the presenter's if that is wanted.
    Screens(usize, Option<usize>),
    /// Two ordinary windows.
    Rehearsal,
}

/// What the speaker has asked for.
#[derive(Clone, Copy, Default)]
pub struct MonitorPreferences {
    pub audience: Option<usize>,
    /// With none, there is a presenter's screen if there is a monitor for it.
    pub has_presenter: Option<bool>,
    pub is_swapped: bool,
}

impl MonitorPreferences {
    /// Among monitors that are `apart`, and do not mirror each other. The window was on the one at `home`.
    pub fn arrangement(self, apart: &[usize], home: usize) -> Arrangement {
        let home =
            apart.iter().copied().find(|&it| it == home).or(apart.first().copied()).unwrap_or(0);
        let beside = |one: usize| [home].iter().chain(apart).copied().find(|&it| it != one);
        let audience =
            self.audience.filter(|it| apart.contains(it)).or(beside(home)).unwrap_or(home);
        let wanted = |presenter| (self.has_presenter != Some(false)).then_some(presenter);
        match beside(audience) {
            Some(other) if self.is_swapped => Arrangement::Screens(other, wanted(audience)),
            Some(other) => Arrangement::Screens(audience, wanted(other)),
            None if self.has_presenter == Some(true) => Arrangement::Rehearsal,
            None => Arrangement::Screens(audience, None),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Arrangement::{Rehearsal, Screens};
    use super::*;

    #[test]
    fn the_audience_gets_the_projector_and_never_the_presenters_screen() {
        let (usual, two) = (MonitorPreferences::default(), &[0, 1][..]);
        for (preferences, apart, expected) in [
            (usual, two, Screens(1, Some(0))),
            (MonitorPreferences { is_swapped: true, ..usual }, two, Screens(0, Some(1))),
            (MonitorPreferences { audience: Some(0), ..usual }, two, Screens(0, Some(1))),
            (MonitorPreferences { audience: Some(2), ..usual }, &[0, 1, 2], Screens(2, Some(0))),
            (MonitorPreferences { has_presenter: Some(false), ..usual }, two, Screens(1, None)),
            // The chosen one has been unplugged, or mirrors the other.
            (
                MonitorPreferences { audience: Some(1), is_swapped: true, ..usual },
                &[0],
                Screens(0, None),
            ),
            (MonitorPreferences { has_presenter: Some(true), ..usual }, &[0], Rehearsal),
            (usual, &[], Screens(0, None)),
        ] {
            assert_eq!(preferences.arrangement(apart, 0), expected);
        }
    }
}
