//! What the colours of a picture mean.

use std::iter::zip;

use super::{Palette, Rgb};
use crate::rule::Rule;
use crate::scene::{Colouring, Look, View};
use crate::words::{Count, Message, message};

pub enum LegendEntry {
    Swatch(Rgb, Message),
    /// A gradient, and the labels of its two ends.
    Scale(Vec<Rgb>, [Message; 2]),
}

/// The colouring actually on screen, which can differ from the one that the look asks for.
pub struct ShownColouring {
    pub colouring: Colouring,
    pub has_butterfly: bool,
    /// The period of the signals colouring.
    pub period: u64,
}

impl ShownColouring {
    pub fn legend(&self, look: &Look, rule: &Rule) -> Vec<LegendEntry> {
        use LegendEntry::{Scale, Swatch};
        let palette = Palette::named(look.palette);
        let scale = |colour: &dyn Fn(f32) -> Rgb, ends| {
            Scale((0..=8).map(|step| colour(step as f32 / 8.0)).collect(), ends)
        };
        let [ramp, measure] = [palette.ramp, palette.scale].map(|it| move |share| it.at(share));
        let died = Swatch(palette.trail, message!("legend-died"));
        let mut entries = match self.colouring {
            _ if self.has_butterfly => vec![Swatch(palette.difference, message!("legend-differs"))],
            Colouring::Cells | Colouring::State if rule.has_decay() => {
                let ends = [message!("legend-alive"), message!("legend-fading")];
                vec![scale(&|decay| palette.state(decay), ends)]
            }
            Colouring::Cells | Colouring::State => vec![
                Swatch(palette.newborn, message!("legend-newborn")),
                Swatch(palette.survivor, message!("legend-survivor")),
            ],
            Colouring::Auto | Colouring::Fire | Colouring::Activity => {
                let ends = [message!("legend-burning"), message!("legend-cooling")];
                let ash = Swatch(palette.ash(), message!("legend-ash"));
                vec![scale(&|share| palette.fire(0.8 * share), ends), ash]
            }
            Colouring::Age => {
                let oldest = message!("legend-oldest", count = Colouring::OLDEST);
                vec![scale(&ramp, [message!("legend-newborn"), oldest])]
            }
            Colouring::Settling => {
                vec![scale(&ramp, [message!("burnt-last"), message!("calm-early")])]
            }
            Colouring::Signals => vec![
                Swatch(palette.newborn, message!("legend-signal", period = Count(self.period))),
                Swatch(palette.ash(), message!("legend-clockwork")),
            ],
            Colouring::Generation => {
                vec![scale(&ramp, [message!("legend-now"), message!("legend-earlier")])]
            }
            Colouring::Kind => {
                let names = [
                    message!("legend-still"),
                    message!("legend-oscillating"),
                    message!("legend-moving"),
                    message!("legend-burning"),
                ];
                zip(palette.kinds, names).map(|(colour, name)| Swatch(colour, name)).collect()
            }
            Colouring::Neighbours => {
                vec![scale(&measure, [message!("legend-few"), message!("legend-many")])]
            }
            Colouring::Distance => {
                vec![scale(&measure, [message!("legend-outside"), message!("legend-middle")])]
            }
            Colouring::Height => {
                vec![scale(&measure, [message!("legend-top"), message!("legend-bottom")])]
            }
        };
        let has_trails = match self.colouring {
            Colouring::Cells => look.trails && rule.states() == 2,
            other => other == Colouring::Age && !matches!(look.view, View::Stack | View::Life3d),
        };
        entries.extend((has_trails && !self.has_butterfly).then_some(died));
        entries
    }
}
