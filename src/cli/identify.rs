//! `vida identify`.

use serde::Serialize;

use super::arguments::IdentifyArguments;
use super::headless::Headless;
use super::list::table;
use super::progress::{self, Bar};
use super::run::start;
use super::source::Input;
use super::{Failure, print};
use crate::analysis::Settled;
use crate::analysis::identify::{self, Identity, Nature};
use crate::pattern::objects;
use crate::rule::Rule;
use crate::timeline::Cache;
use crate::words::{Language, Message, ToMessage};

/// The fields of `--json`.
#[derive(Serialize)]
struct IdentityReport<'a> {
    kind: Nature,
    rule: Rule,
    seed: Option<u64>,
    period: Option<u64>,
    displacement: Option<Vec<i32>>,
    speed: Option<String>,
    population: u64,
    min_population: Option<u64>,
    max_population: Option<u64>,
    bounding_box: Option<Vec<u32>>,
    heat: Option<f64>,
    volatility: Option<f64>,
    apgcode: Option<&'a str>,
    name: Option<&'static str>,
    min_rule: Option<Rule>,
    max_rule: Option<Rule>,
    settled: Option<Settled>,
}

pub fn identify(
    IdentifyArguments { generations, json, world }: &IdentifyArguments,
) -> Result<(), Failure> {
    let input = Input::open(world.file.as_deref(), world.slide, world.keys(), &world.gpu)?;
    let scene = input.scene(input.source.place)?;
    progress::catch_interrupts();
    let is_at_start = scene.generations == 0 && scene.interventions.is_empty();
    let without_gpu =
        |it: &_| progress::wait(identify::identify_without_gpu(&scene.setup, *generations, it));
    let identity =
        match is_at_start.then(|| Bar::percent().during(without_gpu)).transpose()?.flatten() {
            Some(identity) => identity?,
            None => Headless::open(&world.gpu)?.with_retries(None, |gpu| {
                let timeline = start(gpu, &scene, Cache::used_if(true))?;
                Ok(Bar::percent().during(|it| {
                    progress::wait(identify::identify(timeline, *generations, it))
                })??)
            })?,
        };
    let seed = scene.setup.soup().map(|soup| soup.seed);
    print(&if *json { as_json(&identity, seed) } else { in_words(&identity, seed) })
}

fn as_json(identity: &Identity, seed: Option<u64>) -> String {
    let Identity { rule, nature, period, population, heat, volatility, settled, .. } = *identity;
    let apgcode = identity.code.as_deref();
    let fields = IdentityReport {
        kind: nature,
        rule,
        seed,
        period,
        displacement: identity.shift.map(|it| identity.axes(it)),
        speed: identity.velocity().map(|it| it.message().to_string()),
        population,
        min_population: identity.populations.map(|it| it[0]),
        max_population: identity.populations.map(|it| it[1]),
        bounding_box: identity.size.map(|it| identity.axes(it)),
        heat,
        volatility,
        apgcode,
        name: apgcode.and_then(|code| objects::name(code, &rule)),
        min_rule: identity.rules.map(|it| it[0]),
        max_rule: identity.rules.map(|it| it[1]),
        settled,
    };
    serde_json::to_string(&fields).expect("plain fields")
}

fn in_words(identity: &Identity, seed: Option<u64>) -> String {
    let name = identity.name().map(|name| format!("{name}: ")).unwrap_or_default();
    let seed = seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
    let row = |(label, value): (Message, Message)| {
        vec![label.translate(Language::English).to_lowercase(), value.to_string()]
    };
    let facts = table(&Vec::from_iter(identity.facts().into_iter().map(row)));
    format!("{name}{} ({}{seed})\n\n{facts}", identity.verdict(), identity.rule)
}
