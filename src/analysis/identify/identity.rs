//! What has been found out about a pattern, as figures and in words.

use std::sync::Arc;

use glam::{IVec3, UVec3};

use super::measures::{CycleStatistics, rule_range};
use crate::analysis::census::{Cycle, Figure, Form, Phases, Stepper, code_of};
use crate::analysis::{Fate, Settled};
use crate::pattern::{Topology, Velocity, objects};
use crate::rule::Rule;
use crate::words::{Count, Message, Worded, message};

/// With more cells than this in all its phases, its range of rules is not worked out.
const MOST_MEASURED: u64 = 2_000_000;
/// With more than this, it is not kept to be shown.
const MOST_SHOWN: u64 = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Nature {
    StillLife,
    Oscillator,
    Spaceship,
    Gun,
    Puffer,
    Settles,
    Dies,
    Unknown,
}

/// What does not apply to its nature is `None`.
#[derive(Clone, Debug, PartialEq)]
pub struct Identity {
    pub rule: Rule,
    pub nature: Nature,
    pub period: Option<u64>,
    /// In one period.
    pub shift: Option<IVec3>,
    /// As it was given.
    pub population: u64,
    /// The least and the greatest.
    pub populations: Option<[u64; 2]>,
    /// Of the box round all phases of an oscillator, the largest phase of a ship, or anything else as it was given.
    /// There is none for an oscillator whose phases were too many to measure.
    pub size: Option<UVec3>,
    pub heat: Option<f64>,
    pub volatility: Option<f64>,
    pub code: Option<String>,
    /// The least and the greatest in which it does the same.
    pub rules: Option<[Rule; 2]>,
    pub settled: Option<Settled>,
    /// For how many it was run without settling.
    pub generations: u64,
    pub phases: Arc<Phases>,
}

fn cells_in(phases: &[Figure]) -> u64 {
    phases.iter().map(Figure::population).sum()
}

impl Identity {
    pub(super) fn unknown(rule: Rule, population: u64, size: UVec3) -> Self {
        let (
            period,
            shift,
            populations,
            heat,
            volatility,
            code,
            rules,
            settled,
            generations,
            phases,
        ) = Default::default();
        Self {
            rule,
            nature: Nature::Unknown,
            period,
            shift,
            population,
            populations,
            size: Some(size),
            heat,
            volatility,
            code,
            rules,
            settled,
            generations,
            phases,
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

    /// Of a figure that is itself again after that period, and so far on.
    pub(super) async fn repeating(
        self,
        stepper: &Stepper,
        start: &Figure,
        (period, shift): (u64, IVec3),
        around: Topology,
    ) -> Self {
        let identity = self.with_period(period, shift);
        let Some(survey) = CycleStatistics::of(stepper, start, period, around).await else {
            return identity;
        };
        let (moves, cycle) =
            (shift != IVec3::ZERO, survey.phases.map(|phases| Cycle { phases, shift }));
        let with_at_most = |cells| cycle.as_ref().filter(|it| cells_in(&it.phases) <= cells);
        let is_spelled = !around.edges().is_joined();
        let oversized = || format!("ov_{}{period}", if moves { 'q' } else { 'p' });
        Self {
            populations: Some(survey.populations),
            size: Some(if moves { survey.largest } else { survey.envelope }.size),
            heat: Some(survey.heat),
            volatility: (!moves).then_some(survey.volatility),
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
        // What it makes in one period has done all that it does by the end of the third.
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

    /// There is none unless it moves.
    pub fn velocity(&self) -> Option<Velocity> {
        Some(Velocity { shift: self.shift.filter(|&it| it != IVec3::ZERO)?, period: self.period? })
    }

    /// The parts of a vector that the rule has.
    pub fn axes<T: Copy>(&self, vector: impl Into<[T; 3]>) -> Vec<T> {
        vector.into()[..if self.rule.is_3d() { 3 } else { 2 }].to_vec()
    }

    /// What it is, in a few words.
    pub fn verdict(&self) -> Message {
        match (self.nature, self.settled) {
            (_, Some(settled)) => settled.message(),
            (Nature::StillLife, _) => message!("nature-still-life"),
            (Nature::Oscillator, _) => message!("nature-oscillator"),
            (Nature::Spaceship, _) => message!("nature-spaceship"),
            (Nature::Gun, _) => message!("nature-gun"),
            (Nature::Puffer, _) => message!("nature-puffer"),
            _ => message!("nature-unknown", generations = Count(self.generations)),
        }
    }

    /// Each figure that applies, with what it is called.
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
