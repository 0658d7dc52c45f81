//! The command line.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use glam::{DVec2, UVec2};
use strum::VariantArray;

use crate::gpu::Bytes;
use crate::pattern::Edges;
use crate::scene::{
    Colouring, Framing, Look, PaletteName, Patch, RuleArgument, Share, Size, Speed, Stack,
    Symmetry, View,
};

/// A Game of Life explorer that lives on the GPU.
///
/// With no command it opens the window, and with nothing else given, a running 1024×1024 soup.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Action>,
    /// Nothing plays, orbits or morphs by itself
    #[arg(long)]
    pub reduced_motion: bool,
    #[command(flatten)]
    pub world: WorldArguments,
    #[command(flatten)]
    pub look: LookArguments,
}

#[derive(Subcommand)]
pub enum Action {
    /// Step a world without a window, and print a summary
    Run(RunArguments),
    /// Draw a world to a PNG file
    Render(RenderArguments),
    /// Time the kernels beside the usual ways to run Life on a GPU
    Bench(BenchArguments),
    /// Name what is built in, or what is installed
    List { what: Listing },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Listing {
    Patterns,
    Rules,
    Palettes,
    Adapters,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Until {
    Settled,
}

#[derive(Args)]
pub struct RunArguments {
    /// How many generations to step, which may be 0. With --until, the most
    #[arg(long, value_name = "N", required_unless_present = "until")]
    pub generations: Option<u64>,
    /// Stop at the first generation from which the world is dead, still or repeating, or on the plane
    /// is only ash and ships
    #[arg(long, value_name = "settled", hide_possible_values = true)]
    pub until: Option<Until>,
    /// Name and count the objects at the end
    #[arg(long)]
    pub census: bool,
    /// Run the soup of each seed from A to B, both included, and print a line of JSON for each
    #[arg(long, value_name = "A..B", value_parser = seeds, conflicts_with_all = ["cells", "seed", "output", "populations"])]
    pub seeds: Option<RangeInclusive<u64>>,
    /// Save the last generation as .rle, .rle.gz, .cells or .rle3; - is standard output
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Save the population of every generation
    #[arg(long, value_name = "FILE.csv")]
    pub populations: Option<PathBuf>,
    /// Print the summary as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub world: WorldArguments,
}

#[derive(Args)]
pub struct RenderArguments {
    /// Where to save the picture
    #[arg(long, value_name = "FILE.png")]
    pub output: PathBuf,
    /// How many generations to step first
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub generations: u64,
    /// Also run the world with this cell flipped at the start, and show where the two differ
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = pair)]
    pub butterfly: Option<DVec2>,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = flat_size)]
    pub resolution: UVec2,
    #[command(flatten)]
    pub world: WorldArguments,
    #[command(flatten)]
    pub look: LookArguments,
}

#[derive(Args)]
pub struct BenchArguments {
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
    /// Use small worlds and short runs: a check, not a measurement
    #[arg(long)]
    pub quick: bool,
}

#[derive(Args)]
#[command(next_help_heading = "World")]
pub struct WorldArguments {
    /// RLE, plaintext, Life 1.05 or 1.06, macrocell or RLE3, gzipped or not; - is standard input.
    /// Flags override what it says
    #[arg(group = "cells", conflicts_with_all = ["soup", "seed", "patch", "symmetry"])]
    pub file: Option<PathBuf>,
    /// A built-in pattern: see `vida list patterns`
    #[arg(long, value_name = "NAME", group = "cells", conflicts_with_all = ["soup", "seed", "patch", "symmetry"])]
    pub pattern: Option<String>,
    /// Random cells at this density, such as 0.35 or 35%
    #[arg(long, value_name = "DENSITY", allow_hyphen_values = true)]
    pub soup: Option<Share>,
    /// Gives the same soup on any machine [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The central part that a soup fills: whole, the side of a square or cube, disc:WIDTH or ball:WIDTH
    #[arg(long, value_name = "SHAPE")]
    pub patch: Option<Patch>,
    /// Of a soup: none, mirror, mirrors, half-turn, quarter-turn or full; or C1, D2, D4, C2, C4 or D8
    #[arg(long, value_name = "KIND", value_parser = symmetry)]
    pub symmetry: Option<Symmetry>,
    /// Such as B36/S23, HighLife, /2/3, B2-a/S12, 4555 or 4/4/5/M: see `vida list rules`
    #[arg(long)]
    pub rule: Option<RuleArgument>,
    /// In cells
    #[arg(long, value_name = "N|WxH|WxHxD")]
    pub size: Option<Size>,
    /// What lies beyond the border: the opposite side, dead cells, a void that ships vanish into, or
    /// more of the plane [default: grow for a pattern with no size, and otherwise torus]
    #[arg(long, ignore_case = true, value_parser = one_of::<Edges>())]
    pub edges: Option<Edges>,
    /// The GPU memory that a world may fill [default: 5G, or 2G on an integrated GPU]
    #[arg(long, value_name = "AMOUNT")]
    pub memory: Option<Bytes>,
}

#[derive(Args)]
#[command(next_help_heading = "Look")]
pub struct LookArguments {
    /// The sphere and the torus (a doughnut) only show the world: its edges stay as they are
    #[arg(long, ignore_case = true, value_parser = one_of::<View>())]
    pub view: Option<View>,
    /// See `vida list palettes` [default: dark]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of::<PaletteName>())]
    palette: Option<PaletteName>,
    /// In the window [default: 30]
    #[arg(long, value_name = "GENERATIONS_A_SECOND|max")]
    speed: Option<Speed>,
    /// Colour a flat or bent world by which cells are newborn, by what still burns, or by when each
    /// place last changed
    #[arg(long, ignore_case = true, default_value = "cells", value_parser = one_of::<Colouring>())]
    colouring: Colouring,
    /// Dead cells fade out
    #[arg(long)]
    trails: bool,
    /// No trails, whatever the window's settings say
    #[arg(long, conflicts_with = "trails")]
    no_trails: bool,
    /// How many times closer than the view that fits
    #[arg(long, value_name = "FACTOR", value_parser = factor)]
    zoom: Option<f64>,
    /// The cell in focus
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = pair)]
    centre: Option<DVec2>,
    /// Degrees around the stack or 3D view, and above its horizon
    #[arg(long, value_name = "AROUND,ABOVE", allow_hyphen_values = true, value_parser = pair)]
    angle: Option<DVec2>,
    /// Generations in the stack
    #[arg(long, value_name = "N", default_value_t = Stack::default().layers, value_parser = value_parser!(u32).range(1..=i64::from(Stack::MOST_LAYERS)))]
    layers: u32,
    /// The size of the region that the stack follows
    #[arg(long, value_name = "N|WxH", value_parser = stack_size)]
    region: Option<UVec2>,
    /// Leave still lifes and blinkers out of the stack
    #[arg(long)]
    hide_ash: bool,
    /// The share to cut off the top of the stack, or out of a corner in 3D
    #[arg(long, value_name = "SHARE")]
    cut: Option<Share>,
}

impl LookArguments {
    /// `usual` gives what no flag does.
    pub fn over(&self, usual: Look, is_3d: bool) -> Look {
        Look {
            view: self.view.unwrap_or(if is_3d { View::Life3d } else { View::Flat }),
            palette: self.palette.unwrap_or(usual.palette),
            speed: self.speed.unwrap_or(usual.speed),
            colouring: self.colouring,
            trails: self.trails || usual.trails && !self.no_trails,
            hide_grid: usual.hide_grid,
            stack: Stack { layers: self.layers, size: self.region, hide_ash: self.hide_ash },
            cut: self.cut.map_or(0.0, |share| share.0 as f32),
            framing: Framing { centre: self.centre, zoom: self.zoom, angle: self.angle },
        }
    }
}

fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray
        + Into<&'static str>
        + std::str::FromStr<Err = strum::ParseError>
        + Copy
        + Send
        + Sync,
{
    let names = T::VARIANTS.iter().map(|&variant| variant.into());
    PossibleValuesParser::new(names.collect::<Vec<&str>>()).try_map(|name| name.parse::<T>())
}

fn seeds(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let ends = text.split_once("..=").or(text.split_once(".."));
    let seeds = ends.and_then(|(first, last)| Some(first.parse().ok()?..=last.parse().ok()?));
    seeds
        .filter(|seeds| !seeds.is_empty())
        .ok_or("expected a first and a last seed, such as 1..100")
}

fn symmetry(text: &str) -> Result<Symmetry, &'static str> {
    let by_group =
        Symmetry::VARIANTS.iter().copied().find(|it| it.group().eq_ignore_ascii_case(text));
    by_group
        .or(text.parse().ok())
        .ok_or("expected none, mirror, mirrors, half-turn, quarter-turn or full")
}

fn flat_size(text: &str) -> Result<UVec2, &'static str> {
    match text.parse() {
        Ok(Size::Side(side)) => Ok(UVec2::splat(side)),
        Ok(Size::Flat(width, height)) => Ok(UVec2::new(width, height)),
        _ => Err("expected N or WxH, in whole numbers from 1"),
    }
}

fn stack_size(text: &str) -> Result<UVec2, String> {
    let size = flat_size(text)?;
    let fits = size.max_element() <= Stack::WIDEST;
    fits.then_some(size).ok_or_else(|| format!("a side can be {} at most", Stack::WIDEST))
}

fn factor(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|factor| (1e-3..=1e7).contains(factor))
        .ok_or("expected 0.001 to 10000000")
}

fn pair(text: &str) -> Result<DVec2, &'static str> {
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.abs() < 1e9);
    let numbers = text.split_once(',').and_then(|(x, y)| Some(DVec2::new(number(x)?, number(y)?)));
    numbers.ok_or("expected two numbers with a comma between them")
}
