//! What the gallery shows of a hunt: the most remarkable finds first.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::analysis::census::{Phases, is_code_of_growth};
use crate::analysis::hunt::Findings;
use crate::gpu::{Gpu, GpuError};
use crate::pattern::{format, objects};
use crate::words::{Count, Message, message};

/// An object with a longer period is shown standing still.
const MOST_PHASES: usize = 256;
/// The gallery has this many of the longest-lived soups, and at most as many of those that were given up.
const SOUPS_SHOWN: usize = 3;

/// One kind of object, or one soup.
#[derive(Clone)]
pub struct Exhibit {
    /// The object's apgcode, or the soup's seed.
    pub code: String,
    /// The object's common name, or else what kind of object or soup it is.
    pub title: Message,
    /// How often the object was found. `None` for a soup.
    pub count: Option<u64>,
    pub remark: Option<Remark>,
    /// The first soup that made it, and a generation by which it had, or 0 if that is unknown.
    pub seed: u64,
    pub generation: u64,
    /// The object's phases or, if its code does not spell them, its soup.
    pub phases: Arc<Phases>,
}

/// What is remarkable about an exhibit, in the gallery's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remark {
    Grows,
    NeverSettles,
    Rare,
    LongLived,
}

impl Remark {
    pub fn label(self) -> Message {
        match self {
            Self::Grows => message!("find-grows"),
            Self::NeverSettles => message!("find-unsettled"),
            Self::Rare => message!("find-rare"),
            Self::LongLived => message!("find-long-lived"),
        }
    }
}

/// Returns the exhibits of `findings`. Their pictures are taken from the `earlier` ones where possible.
pub async fn exhibits(
    gpu: &Gpu,
    findings: &Findings,
    earlier: &[Exhibit],
) -> Result<Vec<Exhibit>, GpuError> {
    let rule = findings.soups.rule;
    let soup = |seed: u64, title, remark| {
        let (code, phases) = (findings.soups.seed_text(seed), Arc::default());
        Exhibit { code, title, count: None, remark: Some(remark), seed, generation: 0, phases }
    };
    let given_up = findings.given_up().take(SOUPS_SHOWN);
    let mut all = Vec::from_iter(
        given_up.map(|it| soup(it, message!("soup-given-up"), Remark::NeverSettles)),
    );
    all.extend(findings.longest.iter().take(SOUPS_SHOWN).map(|it| {
        let title = message!("soup-lasting", generations = Count(it.generation));
        soup(it.seed, title, Remark::LongLived)
    }));
    let mut census = findings.census();
    // Among equal counts, unnamed and larger objects rank as rarer.
    census.sort_by_key(|(code, name, find)| (find.count, name.is_some(), Reverse(code.len())));
    all.extend(census.into_iter().map(|(code, _, find)| Exhibit {
        code: code.into(),
        title: objects::common_name(code, &rule).unwrap_or_else(|| code_in_words(code)),
        count: Some(find.count),
        remark: match is_code_of_growth(code) {
            true => Some(Remark::Grows),
            false => findings.is_rare(code).then_some(Remark::Rare),
        },
        seed: find.seeds[0],
        generation: find.settled_by,
        phases: Arc::default(),
    }));
    all.sort_by_key(|it| (it.remark.is_none(), it.remark));

    let known = FxHashMap::from_iter(earlier.iter().map(|it| (&it.code, &it.phases)));
    for Exhibit { code, seed, phases, .. } in &mut all {
        *phases = if let Some(&known) = known.get(code) {
            known.clone()
        } else if let Ok(cells) = format::cells_of_code(code, &rule) {
            Phases::of(&cells, rule, MOST_PHASES).unwrap_or_else(|| Phases::still(cells)).into()
        } else {
            Phases::still(findings.soups.cells(gpu, *seed).await?).into()
        };
    }
    Ok(all)
}

/// Describes an object by the prefix of its apgcode, such as `xs14` or `xp3`.
fn code_in_words(code: &str) -> Message {
    let prefix = code
        .trim_start_matches("ov_")
        .trim_start_matches('x')
        .split('_')
        .next()
        .unwrap_or_default();
    let (kind, digits) = prefix.split_at(prefix.find(|it: char| it.is_ascii_digit()).unwrap_or(0));
    match (kind, digits.parse::<u64>()) {
        ("s", Ok(count)) => {
            message!("object-still", cells = message!("cells", count = Count(count)))
        }
        ("p", Ok(period)) => message!("object-oscillator", period),
        ("q", Ok(period)) => message!("object-ship", period),
        ("yl", Ok(period)) => message!("object-growing", period),
        _ => message!("an-object"),
    }
}
