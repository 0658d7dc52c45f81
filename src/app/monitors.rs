//! The monitors that a talk can be presented on.

use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;

use super::AppError;
use crate::platform;

/// Asks the event loop, since on Wayland a window's own list has each monitor twice and keeps unplugged ones.
pub fn names(event_loop: &ActiveEventLoop) -> Vec<String> {
    let name = |monitor: MonitorHandle| {
        let size = monitor.size();
        let name = platform::monitor_name(&monitor).unwrap_or("Monitor".into());
        format!("{name} ({}×{})", size.width, size.height)
    };
    event_loop.available_monitors().map(name).collect()
}

/// Returns the index in `names` of the monitor `wanted`, which is a number from 1 or part of a name.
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

/// The monitors that a talk uses, as indices into the monitor list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrangement {
    /// The audience's monitor, and the presenter's if there is a presenter's screen.
    Screens(usize, Option<usize>),
    /// Two ordinary windows.
    Rehearsal,
}

/// What the speaker has asked for.
#[derive(Clone, Copy, Default)]
pub struct MonitorPreferences {
    pub audience: Option<usize>,
    /// If `None`, the presenter's screen opens whenever there is a spare monitor.
    pub has_presenter: Option<bool>,
    pub is_swapped: bool,
}

impl MonitorPreferences {
    /// Chooses among the `unmirrored` monitors. `home` is the monitor that the window was on before the talk.
    pub fn arrangement(self, unmirrored: &[usize], home: usize) -> Arrangement {
        let first = unmirrored.first().copied().unwrap_or(0);
        let home = if unmirrored.contains(&home) { home } else { first };
        let beside = |one: usize| [home].iter().chain(unmirrored).copied().find(|&it| it != one);
        let audience =
            self.audience.filter(|it| unmirrored.contains(it)).or(beside(home)).unwrap_or(home);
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
        for (preferences, unmirrored, expected) in [
            (usual, two, Screens(1, Some(0))),
            (MonitorPreferences { is_swapped: true, ..usual }, two, Screens(0, Some(1))),
            (MonitorPreferences { audience: Some(0), ..usual }, two, Screens(0, Some(1))),
            (MonitorPreferences { audience: Some(2), ..usual }, &[0, 1, 2], Screens(2, Some(0))),
            (MonitorPreferences { has_presenter: Some(false), ..usual }, two, Screens(1, None)),
            // The chosen monitor has been unplugged, or mirrors the other.
            (
                MonitorPreferences { audience: Some(1), is_swapped: true, ..usual },
                &[0],
                Screens(0, None),
            ),
            (MonitorPreferences { has_presenter: Some(true), ..usual }, &[0], Rehearsal),
            (usual, &[], Screens(0, None)),
        ] {
            assert_eq!(preferences.arrangement(unmirrored, 0), expected);
        }
    }
}
