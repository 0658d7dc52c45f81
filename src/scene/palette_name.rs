//! The choice of a palette: one of Vida's, or a list of the user's own colours.

use std::fmt;
use std::str::FromStr;

use crate::words::{Expected, message};

const MOST_COLOURS: usize = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PaletteName {
    #[default]
    Dark,
    Light,
    ColourBlind,
    Ember,
    Mono,
    Own(OwnColours),
}

/// A background, and then the cells' colours from new to old. Each is `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OwnColours([Option<u32>; MOST_COLOURS]);

impl OwnColours {
    /// Returns at least two colours.
    pub fn all(self) -> Vec<u32> {
        self.0.into_iter().flatten().collect()
    }
}

impl PaletteName {
    pub const NAMED: &[Self] =
        &[Self::Dark, Self::Light, Self::ColourBlind, Self::Ember, Self::Mono];
}

impl fmt::Display for PaletteName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dark => f.pad("dark"),
            Self::Light => f.pad("light"),
            Self::ColourBlind => f.pad("colour-blind"),
            Self::Ember => f.pad("ember"),
            Self::Mono => f.pad("mono"),
            Self::Own(colours) => f.pad(
                &Vec::from_iter(colours.all().iter().map(|it| format!("#{it:06x}"))).join(","),
            ),
        }
    }
}

impl FromStr for PaletteName {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        let colour = |text: &str| {
            let colour =
                egui::Color32::from_hex(&format!("#{}", text.trim_start_matches('#'))).ok()?;
            colour.is_opaque().then(|| u32::from_be_bytes([0, colour.r(), colour.g(), colour.b()]))
        };
        let own = || {
            let parts =
                text.split(|it: char| it == ',' || it.is_whitespace()).filter(|it| !it.is_empty());
            let all = parts
                .map(colour)
                .collect::<Option<Vec<_>>>()
                .filter(|it| (2..=MOST_COLOURS).contains(&it.len()))?;
            Some(Self::Own(OwnColours(std::array::from_fn(|at| all.get(at).copied()))))
        };
        let named = Self::NAMED.iter().find(|it| it.to_string().eq_ignore_ascii_case(text));
        let names = Vec::from_iter(Self::NAMED.iter().map(Self::to_string)).join(", ");
        named.copied().or_else(own).ok_or(Expected(message!("value-palette", names)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn own_colours_are_read_as_people_write_them() {
        for text in ["#0b1f3a,#ffcc00", "0B1F3A, FC0", " #0b1f3a #fc0,"] {
            assert_eq!(text.parse::<PaletteName>().unwrap().to_string(), "#0b1f3a,#ffcc00");
        }
        for text in
            ["#0b1f3a", "#0b1f3a,gold", "000,fff8", "000,111,222,333,444,555,666", "ñññ,000"]
        {
            assert!(text.parse::<PaletteName>().is_err(), "{text}");
        }
    }
}
