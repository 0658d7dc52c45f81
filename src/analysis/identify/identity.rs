//! What has been found out about a pattern, as numbers and in words.

use std::sync::Arc;

use glam::{IVec3, UVec3};

use super::measures::{CycleStatistics, rule_range};
use crate::analysis::census::{Cycle, Figure, Form, Phases, Stepper, code_of};
use crate::analysis::{Fate, Settled};
use crate::pattern::{Topology, Velocity, objects};
use crate::rule::Rule;
use crate::words::{Count, Message, ToMessage, message};

/// The rule range is not worked out for a pattern with more cells than this in all its phases.
const MOST_MEASURED: u64 = 2_000_000;
/// The phases are not kept for display if they have more cells than this in all.
const MOST_SHOWN: u64 = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Nature {
    StillLife,
    Oscillator,
    Spaceship,
    Gun,
    Puffer,
    /// The population grows as the square of the time.
    Breeder,
    Settles,
    Dies,
    Unknown,
}

/// A field that does not apply to the pattern's nature is `None`.
#[derive(Clone, Debug, PartialEq)]
pub struct Identity {
    pub rule: Rule,
    pub nature: Nature,
    pub period: Option<u64>,
    /// The displacement in one period.
    pub shift: Option<IVec3>,
    /// The population of the pattern as it was given.
    pub population: u64,
    /// The least and greatest population of any phase.
    pub populations: Option<[u64; 2]>,
    /// The size of the box round all phases of an oscillator, the largest phase of a ship, or any other pattern as it
    /// was given. `None` for an oscillator with too many phases to measure.
    pub size: Option<UVec3>,
    pub heat: Option<f64>,
    pub volatility: Option<f64>,
    pub code: Option<String>,
    /// The minimum and maximum rule under which the pattern behaves the same.
    pub rules: Option<[Rule; 2]>,
    pub settled: Option<Settled>,
    /// The number of generations that the pattern was run without settling.
    pub generations: u64,
    pub phases: Arc<Phases>,
}

fn cells_in(phases: &[Figure]) -> u64 {
    phases.iter().map(Figure::population).sum()
}

impl Identity {
    pub(super) fn unknown(rule: Rule, population: u64, size: UVec3) -> Self {
        Self {
            rule,
            nature: Nature::Unknown,
            period: None,
            shift: None,
            population,
            populations: None,
            size: Some(size),
            heat: None,
            volatility: None,
            code: None,
            rules: None,
            settled: None,
            generations: 0,
            phases: Arc::default(),
        }
    }

    pub(super) fn settling(self, settled: Settled) -> Self {
        let nature = if settled.kind == Fate::Extinct { Nature::Dies } else { Nature::Settles };
        Self { nature, settled: Some(settled), ..self }
    }

    pub(super) fn with_period(self, period: u64, shift: IVec3) -> Self {
        let nature = match period {
            _ if shift != IVec3::ZERO => Nature::Spaceship,
            1 => Nature::StillLife,
            _ => Nature::Oscillator,
        };
        let size = self.size.filter(|_| nature == Nature::StillLife);
        Self { nature, period: Some(period), shift: Some(shift), size, ..self }
    }

    /// Fills in the measurements of a figure that repeats after `period`, moved by `shift`.
    pub(super) async fn repeating(
        self,
        stepper: &Stepper,
        start: &Figure,
        (period, shift): (u64, IVec3),
        around: Topology,
    ) -> Self {
        let identity = self.with_period(period, shift);
        let Some(stats) = CycleStatistics::of(stepper, start, period, around).await else {
            return identity;
        };
        let (moves, cycle) =
            (shift != IVec3::ZERO, stats.phases.map(|phases| Cycle { phases, shift }));
        let with_at_most = |cells| cycle.as_ref().filter(|it| cells_in(&it.phases) <= cells);
        let is_spelled = !around.edges().is_joined();
        let oversized = || format!("ov_{}{period}", if moves { 'q' } else { 'p' });
        Self {
            populations: Some(stats.populations),
            size: Some(if moves { stats.largest } else { stats.envelope }.size),
            heat: Some(stats.heat),
            volatility: (!moves).then_some(stats.volatility),
            code: match &cycle {
                Some(cycle) => Some(code_of(stepper, cycle, is_spelled)),
                None if period == 1 => Some(format!("ov_s{}", start.population())),
                None => Some(oversized()),
            },
            rules: with_at_most(MOST_MEASURED)
                .filter(|_| around == Topology::PLANE)
                .map(|it| rule_range(stepper, &it.phases)),
            phases: with_at_most(MOST_SHOWN).map(Phases::of_cycle).unwrap_or_default().into(),
            ..identity
        }
    }

    pub(super) fn emitting(self, stepper: &Stepper, form: &Form) -> Self {
        // The output of one period has done all that it will do by the end of the third period.
        let mut phases = vec![form.figure.clone()];
        while phases.len() < 3 * form.period as usize
            && cells_in(&phases[phases.len() - 1..]) * phases.len() as u64 <= MOST_MEASURED
        {
            phases.push(stepper.step(&phases[phases.len() - 1], phases.len() - 1, Topology::PLANE));
        }
        Self {
            nature: if form.shift == IVec3::ZERO { Nature::Gun } else { Nature::Puffer },
            code: Some(form.code.clone()),
            rules: (phases.len() == 3 * form.period as usize).then(|| rule_range(stepper, &phases)),
            phases: Phases::still(form.figure.pattern()).into(),
            size: self.size,
            ..self.with_period(form.period.into(), form.shift)
        }
    }

    pub fn name(&self) -> Option<Message> {
        objects::common_name(self.code.as_ref()?, &self.rule)
    }

    /// `None` unless the pattern moves.
    pub fn velocity(&self) -> Option<Velocity> {
        Some(Velocity { shift: self.shift.filter(|&it| it != IVec3::ZERO)?, period: self.period? })
    }

    /// The components of `vector` along the axes that the rule has.
    pub fn axes<T: Copy>(&self, vector: impl Into<[T; 3]>) -> Vec<T> {
        vector.into()[..if self.rule.is_3d() { 3 } else { 2 }].to_vec()
    }

    /// Says what the pattern is, in a few words.
    pub fn verdict(&self) -> Message {
        match (self.nature, self.settled) {
            (_, Some(settled)) => settled.message(),
            (Nature::StillLife, _) => message!("nature-still-life"),
            (Nature::Oscillator, _) => message!("nature-oscillator"),
            (Nature::Spaceship, _) => message!("nature-spaceship"),
            (Nature::Gun, _) => message!("nature-gun"),
            (Nature::Puffer, _) => message!("nature-puffer"),
            (Nature::Breeder, _) => message!("nature-breeder"),
            _ => message!("nature-unknown", generations = Count(self.generations)),
        }
    }

    /// Each measurement that applies, as a label and a value.
    pub fn facts(&self) -> Vec<(Message, Message)> {
        let listed = |parts: Vec<String>, between| Message::Verbatim(parts.join(between));
        let decimal =
            |digits: usize| move |number: f64| Message::Decimal(format!("{number:.digits$}"));
        let population = match self.populations {
            Some([least, most]) if least < most => {
                message!("counts-range", first = Count(least), last = Count(most))
            }
            _ => Count(self.population).message(),
        };
        let changes = self.nature != Nature::StillLife;
        let way =
            self.velocity().map(|it| self.axes(it.shift).iter().map(i32::to_string).collect());
        let facts = [
            (message!("period"), self.period.filter(|_| changes).map(|it| Count(it).message())),
            (message!("speed"), self.velocity().map(|it| it.message())),
            (message!("displacement"), way.map(|way| listed(way, ", "))),
            (message!("population"), Some(population)),
            (
                message!("bounding-box"),
                self.size.map(|it| listed(self.axes(it).iter().map(u32::to_string).collect(), "×")),
            ),
            (message!("heat"), self.heat.filter(|_| changes).map(decimal(1))),
            (message!("volatility"), self.volatility.filter(|_| changes).map(decimal(2))),
            (message!("least-rule"), self.rules.map(|it| it[0].message())),
            (message!("greatest-rule"), self.rules.map(|it| it[1].message())),
            (message!("apgcode"), self.code.clone().map(Message::Verbatim)),
        ];
        facts.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
    }
}
