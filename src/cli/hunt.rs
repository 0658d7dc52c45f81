//! `vida hunt`.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use pollster::FutureExt;

use super::arguments::HuntArguments;
use super::headless::Headless;
use super::list::table;
use super::progress::{self, Bar};
use super::{Failure, print, tell};
use crate::analysis::census::is_code_of_growth;
use crate::analysis::hunt::{Find, Findings, Hunt, SoupParams};
use crate::gpu::Gpu;
use crate::platform::Output;
use crate::platform::fs::Lock;
use crate::scene::Request;
use crate::words::{Count, format_despite_name, message};

/// The time between saves, which is the most work that is lost if the process is killed.
const SAVE_INTERVAL: Duration = Duration::from_secs(5);
/// The summary lists this many of the commonest objects, and as many of the rarest.
const SHOWN: usize = 15;

pub fn hunt(arguments: &HuntArguments) -> Result<(), Failure> {
    let output = arguments.output.as_deref().filter(|&path| path != Path::new("-"));
    let _lock = output.map(lock_output).transpose()?;
    let (findings, stop) = match arguments.seeds.clone() {
        Some(seeds) => run(arguments, seeds, output)?,
        None => (merge(&arguments.merge, output)?, None),
    };
    save(&findings, output)?;
    let is_json = arguments.json || output != arguments.output.as_deref();
    print(&if is_json { findings.to_json() } else { in_words(&findings) })?;
    stop.map_or(Ok(()), Err)
}

fn refusal(path: &Path, problem: impl std::fmt::Display) -> Failure {
    Failure::Input(format!("{}: {problem}", path.display()))
}

/// Locks the output file. Fails if it cannot be written, or if another hunt is writing it.
fn lock_output(path: &Path) -> Result<Lock, Failure> {
    if Output::is_stream(path) {
        return Err(refusal(path, "a hunt is saved again and again, which needs a plain file"));
    }
    Output::create(path)?;
    format_despite_name(path, "JSON", &["json"]).inspect(tell);
    let lock = Lock::claim(path)
        .map_err(|cause| Failure::Other(message!("cannot-write", path, cause).to_string()))?;
    lock.ok_or_else(|| {
        refusal(
            path,
            "another hunt is writing it: give each its own --output, and then --merge them",
        )
    })
}

fn read(path: &Path) -> Result<Findings, Failure> {
    Findings::read(path).map_err(|problem| refusal(path, problem))
}

/// Reads the hunt that the output file already holds. Returns `None` if the file is missing or empty.
fn saved_hunt(output: Option<&Path>) -> Result<Option<(&Path, Findings)>, Failure> {
    let path = output.filter(|path| path.metadata().is_ok_and(|file| file.len() > 0));
    path.map(|path| Ok((path, read(path)?))).transpose()
}

fn save(findings: &Findings, path: Option<&Path>) -> Result<(), Failure> {
    Ok(path.map_or(Ok(()), |path| findings.save(path))?)
}

/// Adds up the hunts in `paths`, and also the one in the output file unless they already include all its soups.
fn merge(paths: &[PathBuf], output: Option<&Path>) -> Result<Findings, Failure> {
    let mut all = read(&paths[0])?;
    for path in &paths[1..] {
        all.add(read(path)?).map_err(|mismatch| refusal(path, mismatch))?;
    }
    if let Some((path, earlier)) = saved_hunt(output)?.filter(|(_, it)| !all.includes(it)) {
        let soups = Count(earlier.soup_count());
        all.add(earlier)
            .map_err(|it| refusal(path, format!("its own hunt would be lost, as {it}")))?;
        tell(&format!("keeping the {soups} soups that were in {}", path.display()));
    }
    Ok(all)
}

fn soups(arguments: &HuntArguments) -> Result<SoupParams, Failure> {
    let (rule, patch) =
        (arguments.rule.clone(), arguments.patch.unwrap_or(SoupParams::USUAL.patch));
    if rule.as_ref().is_some_and(|rule| rule.topology().is_some()) {
        return Err(Failure::input("a hunt has no edges: leave the size off the rule"));
    }
    let request = Request { rule, density: arguments.soup, ..Request::default() };
    let (setup, notices) = request.resolve().map_err(Failure::input)?;
    notices.iter().for_each(tell);
    let (root, symmetry) = (arguments.catagolue.clone(), arguments.symmetry.unwrap_or_default());
    let own = setup.soup().filter(|_| root.is_none());
    let density = own.map_or(SoupParams::USUAL.density, |it| it.density);
    let soups = SoupParams { rule: setup.rule, density, patch, symmetry, root };
    soups.check().map(|()| soups).map_err(Failure::input)
}

/// Runs the hunt. Returns the findings, and the reason if it stopped early.
fn run(
    arguments: &HuntArguments,
    seeds: RangeInclusive<u64>,
    output: Option<&Path>,
) -> Result<(Findings, Option<Failure>), Failure> {
    let mut findings = Findings::none(soups(arguments)?);
    if let Some((path, earlier)) = saved_hunt(output)? {
        findings
            .add(earlier)
            .map_err(|mismatch| refusal(path, format!("cannot go on from it, as {mismatch}")))?;
        tell(&format!(
            "going on from the {} soups in {}",
            Count(findings.soup_count()),
            path.display()
        ));
    }
    progress::catch_interrupts();
    let mut headless = Headless::open(&arguments.gpu)?;
    let explodes =
        headless.with_retries(None, |gpu| add_to(&mut findings, gpu, seeds.clone(), output))?;
    let (left, explosion) =
        (findings.lacking(seeds), message!("hunt-explodes", rule = findings.soups.rule.title()));
    let stop = match progress::interruption() {
        _ if left == 0 => {
            explodes.then(|| tell(&explosion));
            None
        }
        Some(_) => {
            let hint = if output.is_some() { ": the same command goes on from here" } else { "" };
            let left = Count(left);
            Some(Failure::Interrupted(format!("interrupted with {left} soups to go{hint}")))
        }
        None => Some(Failure::input(explosion)),
    };
    Ok((findings, stop))
}

/// Hunts through `seeds`, updating `findings` at each save and at the end. Returns whether the rule explodes.
fn add_to(
    findings: &mut Findings,
    gpu: &Gpu,
    seeds: RangeInclusive<u64>,
    output: Option<&Path>,
) -> Result<bool, Failure> {
    let (before, wanted, seconds) =
        (findings.soup_count(), findings.lacking(seeds.clone()), findings.seconds);
    findings.add_adapter(gpu.name());
    let mut hunt = Hunt::new(gpu, findings.clone(), seeds, false)?;
    let bar = Bar::counting(wanted, "soups");
    let (started, mut saved) = (Instant::now(), Instant::now());
    loop {
        let goes_on = hunt.advance().block_on()? && progress::interruption().is_none();
        bar.progress.set(hunt.soups_done() - before, wanted);
        if !goes_on || saved.elapsed() >= SAVE_INTERVAL {
            *findings = hunt.findings().block_on()?.clone();
            (findings.seconds, saved) = (seconds + started.elapsed().as_secs_f64(), Instant::now());
            if !goes_on {
                return Ok(hunt.explodes());
            }
            save(findings, output)?;
        }
    }
}

fn in_words(findings: &Findings) -> String {
    let (census, objects) = (findings.census(), findings.objects());
    let counted =
        |count, noun| format!("{} {noun}{}", Count(count), if count == 1 { "" } else { "s" });
    let mut lines = vec![format!(
        "{} of {} left {} of {}, in {:.1} s",
        counted(findings.soup_count(), "soup"),
        findings.soups.rule,
        counted(objects, "object"),
        counted(census.len() as u64, "kind"),
        findings.seconds,
    )];
    let seed = |seed: u64| format!("seed {}", findings.soups.seed_text(seed));
    let width = census.first().map_or(0, |it| Count(it.2.count).to_string().len());
    let row = |&(code, name, find): &(&str, Option<&str>, &Find)| {
        let share = format!("{:8.4}%", 100.0 * find.count as f64 / objects as f64);
        vec![
            format!("{:>width$}", Count(find.count)),
            share,
            seed(find.seeds[0]),
            name.unwrap_or_default().into(),
            format!("{code}{}", if findings.is_rare(code) { "  (rare)" } else { "" }),
        ]
    };
    let is_shown = |at: usize| {
        let is_short = census.len() <= 2 * SHOWN + 1;
        is_short || at < SHOWN || at + SHOWN >= census.len() || findings.is_rare(census[at].0)
    };
    let mut rows =
        Vec::from_iter((0..census.len()).filter(|&at| is_shown(at)).map(|at| row(&census[at])));
    if let hidden @ 1.. = census.len() - rows.len() {
        let gap = ["", "", "", &format!("({hidden} more in --json)"), ""].map(String::from);
        rows.insert(SHOWN, gap.to_vec());
    }
    lines.extend((!rows.is_empty()).then(|| format!("\n{}\n", table(&rows))));
    let longest = findings
        .longest
        .iter()
        .take(3)
        .map(|it| format!("{} ({} generations)", seed(it.seed), Count(it.generation)));
    lines.extend(
        (!findings.longest.is_empty())
            .then(|| format!("longest: {}", Vec::from_iter(longest).join(", "))),
    );
    if !findings.unsettled.is_empty() {
        lines.push(format!("never settled: {}", Count(findings.unsettled.len() as u64)));
    }
    for (code, name, find) in census.iter().filter(|it| is_code_of_growth(it.0)).take(SHOWN) {
        let (name, count) = (name.unwrap_or(code), Count(find.count));
        lines.push(format!("  {name}: {count}, first from {}", seed(find.seeds[0])));
    }
    if let Some(first) = findings.given_up().next() {
        let count = Count(findings.given_up().count() as u64);
        lines.push(format!("  given up, and not counted: {count}, first {}", seed(first)));
    }
    lines.push(format!("to see a soup: vida {}", findings.soups.flags()));
    lines.join("\n")
}
