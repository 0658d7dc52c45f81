//! `vida sweep`.

use std::io::{ErrorKind, Write};
use std::path::Path;

use pollster::FutureExt;

use super::arguments::SweepArguments;
use super::headless::Headless;
use super::progress::{self, Bar};
use super::{Failure, tell};
use crate::analysis::sweep::{self, Outcome};
use crate::export::Plot;
use crate::pattern::format::RuleInWorld;
use crate::platform::Output;
use crate::rule::{Counts, Rule};
use crate::scene::{Fraction, Request, RequestError, RuleArgument, Setup, Size, Soup, Start};
use crate::text;
use crate::words::{Count, format_despite_name};
use crate::world::World;

/// The default side of a world in 2D and in 3D.
const DEFAULT_SIDES: [u32; 2] = [128, 32];
/// The size limit for a `--rules` file, in bytes.
const LONGEST_FILE: u64 = 64 << 20;

/// The world for one rule of the sweep. It is run once with every soup.
struct RuleWorld {
    setup: Setup,
    /// Whether the rule was given with a size. Its label then shows the size, as two worlds may differ only in that.
    has_own_size: bool,
}

impl RuleWorld {
    fn label(&self) -> RuleInWorld {
        let Setup { rule, size, edges, .. } = self.setup;
        RuleInWorld { rule, world: self.has_own_size.then_some((size, edges)) }
    }
}

pub fn sweep(arguments: &SweepArguments) -> Result<(), Failure> {
    let SweepArguments { seeds, generations, output, .. } = arguments;
    let worlds = worlds(arguments)?;
    let densities = Vec::from_iter(arguments.soup.iter().flat_map(|it| it.0.iter().copied()));
    check_outputs(arguments)?;
    progress::catch_interrupts();
    let mut table = Output::create(output)?;
    let picture = arguments.plot.as_deref().map(Output::create).transpose()?;
    let mut headless = Headless::open(&arguments.gpu)?;
    let layout =
        |RuleWorld { setup, .. }: &RuleWorld| (setup.size, setup.edges, setup.rule.states());
    let mut groups = worlds.chunk_by(|a, b| layout(a) == layout(b));
    groups.try_for_each(|alike| World::check_fits(&headless.gpu.capacity, &alike[0].setup))?;

    let soups = || densities.iter().flat_map(|it| seeds.clone().map(|seed| Soup::even(it.0, seed)));
    let mut runs =
        worlds.iter().flat_map(|world| soups().map(move |soup| (world, soup))).peekable();
    let total =
        (worlds.len() * densities.len()) as f64 * ((seeds.end() - seeds.start()) as f64 + 1.0);
    let (mut plot, mut done, bar) =
        (picture.as_ref().map(|_| Plot::new(*generations)), 0, Bar::percent());
    let mut has_reader = write(&mut table, "rule,soup,seed,generation,population,changed\n")?;
    while let Some((next, _)) = runs.peek().filter(|_| has_reader || plot.is_some()) {
        let batch_size = sweep::batch_size_for(&headless.gpu, &next.setup);
        let seeded = |(world, soup): (&RuleWorld, Soup)| Setup {
            start: Start::Soup(soup),
            ..world.setup.clone()
        };
        let batch = Vec::from_iter(runs.by_ref().take(batch_size));
        let setups = Vec::from_iter(batch.iter().copied().map(seeded));
        let progress = bar.progress.part(done as f64 / total, (done + setups.len()) as f64 / total);
        let is_only_rule = worlds.len() == 1;
        let outcomes = headless.with_retries(None, |gpu| {
            Ok(progress::wait(sweep::run(gpu, &setups, *generations, is_only_rule, &progress))??)
        });
        let outcomes = outcomes.map_err(|stop| after_rows(stop, done))?;
        let mut rows = String::new();
        for (((world, soup), setup), outcome) in batch.iter().zip(&setups).zip(&outcomes) {
            let label = world.label();
            plot.iter_mut().for_each(|plot| plot.add(label, setup, outcome));
            rows += &row(label, soup, *generations, outcome);
        }
        has_reader = has_reader && write(&mut table, &rows)?;
        if has_reader {
            // Once the file is published, killing the process loses only the rows still being computed.
            table.publish()?;
        }
        done += setups.len();
    }
    drop(bar);
    if has_reader {
        table.finish()?;
    }
    if let Some((plot, mut file)) = plot.zip(picture) {
        let picture = plot.draw(&headless.gpu).block_on()?;
        file.write(|out| picture.write_png(None, out))?;
        file.finish()?;
    }
    Ok(())
}

fn after_rows(stop: Failure, rows: usize) -> Failure {
    let kept = format!("after {} rows, which are kept", Count(rows as u64));
    match stop {
        Failure::Input(cause) => Failure::Input(format!("stopped {kept}: {cause}")),
        Failure::Interrupted(_) => Failure::Interrupted(format!("interrupted {kept}")),
        other => other,
    }
}

/// Writes rows, and returns `false` if the pipe is closed, as after `head`, which is not an error.
///
/// The rows are written in one system call, so that a killed process leaves no partial row.
fn write(table: &mut Output, rows: &str) -> Result<bool, Failure> {
    let mut has_reader = true;
    table.write(|out| {
        let written = out.write_all(rows.as_bytes()).and_then(|()| out.flush());
        has_reader = !written.as_ref().is_err_and(|error| error.kind() == ErrorKind::BrokenPipe);
        if has_reader { written } else { Ok(()) }
    })?;
    Ok(has_reader)
}

fn row(
    label: RuleInWorld,
    Soup { density, seed, .. }: &Soup,
    generation: u64,
    outcome: &Outcome,
) -> String {
    let (rule, Outcome { population, changed }) = (label.to_string(), outcome);
    // A 3D rule or a size has commas, and no rule has quotes.
    let quote = if rule.contains(',') { "\"" } else { "" };
    format!("{quote}{rule}{quote},{density},{seed},{generation},{population},{changed}\n")
}

fn check_outputs(
    SweepArguments { output, plot, rules, .. }: &SweepArguments,
) -> Result<(), Failure> {
    let files =
        [("--output", Some(output)), ("--plot", plot.as_ref()), ("--rules", rules.as_ref())];
    for [(one, a), (other, b)] in [[0, 1], [0, 2], [1, 2]].map(|pair| pair.map(|at| files[at])) {
        if a.zip(b).is_some_and(|(a, b)| Output::is_same_file([a, b])) {
            return Err(Failure::Input(format!("{one} and {other} name the same file")));
        }
    }
    format_despite_name(output, "CSV", &["csv"]).inspect(tell);
    plot.as_deref().and_then(|path| format_despite_name(path, "PNG", &["png"])).inspect(tell);
    Ok(())
}

/// Returns one world for each rule, set up as `vida run` would.
fn worlds(arguments: &SweepArguments) -> Result<Vec<RuleWorld>, Failure> {
    let world = |rule: Option<RuleArgument>| {
        let has_own_size = rule.as_ref().is_some_and(|it| it.topology().is_some());
        let (size, edges, density) = (arguments.size, arguments.edges, Some(Fraction(0.0)));
        let (mut setup, notices) =
            Request { rule, size, edges, density, seed: Some(0), ..Request::default() }
                .resolve()?;
        notices.iter().for_each(tell);
        if !has_own_size && size.is_none() {
            setup.size = Size::Side(DEFAULT_SIDES[usize::from(setup.rule.is_3d())])
                .cells(setup.rule.dimensions());
        }
        Ok::<_, RequestError>(RuleWorld { setup, has_own_size })
    };
    let typed = arguments.rule.iter().map(|rule| world(Some(rule.clone())).map_err(Failure::input));
    let mut worlds = typed.collect::<Result<Vec<_>, _>>()?;
    match arguments.rules.as_deref() {
        Some(all) if all.as_os_str().eq_ignore_ascii_case("all") => {
            let life = world(None).map_err(Failure::input)?.setup;
            if life.rule.is_3d() {
                return Err(Failure::input("--rules all means the 2D rules, but the size is 3D"));
            }
            let rules =
                (0..1 << 18).map(|bits| Rule::life_like(Counts(bits >> 9), Counts(bits & 511)));
            worlds.extend(rules.map(|rule| RuleWorld {
                setup: Setup { rule, ..life.clone() },
                has_own_size: false,
            }));
        }
        Some(path) => {
            for (line, rule) in rules_in(path)? {
                let refusal =
                    |error| Failure::Input(format!("{}, line {line}: {error}", path.display()));
                worlds.push(world(Some(rule)).map_err(refusal)?);
            }
        }
        None if worlds.is_empty() => worlds.push(world(None).map_err(Failure::input)?),
        None => {}
    }
    Ok(worlds)
}

/// Reads a file's rules with their line numbers. The quotes and heading that a spreadsheet may add are ignored.
fn rules_in(path: &Path) -> Result<Vec<(usize, RuleArgument)>, Failure> {
    let refusal = |problem: &str| Failure::Input(format!("{}: {problem}", path.display()));
    let text = text::read_file_within(path, LONGEST_FILE)
        .map_err(|cause| refusal(&format!("cannot be read: {cause}")))?;
    let rule_in = |(number, line): (usize, &str)| {
        let rule =
            line.split('#').next()?.trim().trim_end_matches([',', ';']).trim_matches('"').trim();
        let is_heading = ["rule", "rules"].iter().any(|it| rule.eq_ignore_ascii_case(it));
        Some((number, rule.into())).filter(|_| !rule.is_empty() && !is_heading)
    };
    let rules = Vec::from_iter(
        (1..).zip(text.lines().flat_map(|line| line.split('\r'))).filter_map(rule_in),
    );
    Some(rules).filter(|it| !it.is_empty()).ok_or_else(|| refusal("it has no rules"))
}
