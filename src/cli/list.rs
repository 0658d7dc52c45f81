//! `vida list`.

use pollster::FutureExt;

use super::arguments::Listing;
use super::{Failure, print};
use crate::gpu::{self, AdapterClass, GpuError};
use crate::pattern::library;
use crate::rule::{ALIASES, NAMED_RULES, NamedRule};
use crate::scene::{PaletteName, PresetLook};
use crate::view::Palette;

pub fn list(what: Listing) -> Result<(), Failure> {
    let rows: Vec<Vec<String>> = match what {
        Listing::Patterns => library::all()
            .iter()
            .map(|entry| {
                vec![
                    entry.id.clone(),
                    entry.kind.to_string(),
                    entry.claim().to_string(),
                    entry.credit().to_string(),
                ]
            })
            .collect(),
        Listing::Rules => NAMED_RULES
            .iter()
            .map(|named| vec![named.name.into(), named.rule().into(), character(named)])
            .chain(
                ALIASES
                    .iter()
                    .map(|&(name, spelling)| vec![name.into(), spelling.into(), String::new()]),
            )
            .collect(),
        Listing::Palettes => PaletteName::NAMED
            .iter()
            .map(|&name| vec![name.to_string(), Palette::named(name).character.to_string()])
            .collect(),
        Listing::Adapters => gpu::adapters(&gpu::headless_instance())
            .block_on()
            .iter()
            .map(wgpu::Adapter::get_info)
            .zip(1..)
            .map(|(info, number): (_, u32)| {
                vec![
                    number.to_string(),
                    info.name.clone(),
                    info.backend.to_string(),
                    AdapterClass::of(&info).to_string(),
                    info.driver_info,
                ]
            })
            .collect(),
    };
    if rows.is_empty() {
        return Err(GpuError::NoAdapter.into());
    }
    print(&table(&rows))
}

fn character(named: &NamedRule) -> String {
    let peak = PresetLook::of_rule(&named.rule())
        .peak
        .map(|peak| format!(" (at its best in generation {peak})"));
    named.character().to_string() + &peak.unwrap_or_default()
}

/// Rows with their columns lined up.
pub fn table(rows: &[Vec<String>]) -> String {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &Vec<String>| {
        let cells =
            row.iter().enumerate().map(|(column, cell)| format!("{cell:0$}  ", width(column)));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
