//! The command line.

mod scene;
mod searches;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum, value_parser};
use glam::UVec2;
use strum::VariantArray;

pub use scene::{GpuArguments, LookArguments, WorldArguments};
pub use searches::{HuntArguments, SweepArguments};

use super::examples;
use crate::analysis::identify::USUAL_CAP;
use crate::export::Paper;
use crate::scene::{PaletteName, Site, Size};
use crate::view::{Background, RenderQuality};
use crate::words::{Expected, Language, message};

/// A Game of Life explorer that lives on the GPU.
///
/// With no command it opens the window, and with nothing else given, a running 1024×1024 soup.
#[derive(Parser)]
#[command(name = "vida", version, after_help = examples::WINDOW, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Action>,
    /// Open paused, N generations after the start
    #[arg(long, value_name = "N")]
    pub generations: Option<u64>,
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
    #[command(after_help = examples::RUN)]
    Run(Box<RunArguments>),
    /// Tell what a pattern is: its kind, period, speed, heat, apgcode and the rules that it works in
    #[command(after_help = examples::IDENTIFY)]
    Identify(Box<IdentifyArguments>),
    /// Run many small worlds, under many rules and densities, and write a row of CSV for each
    #[command(after_help = examples::SWEEP)]
    Sweep(Box<SweepArguments>),
    /// Run many small soups to their ash, and add up the objects that they leave
    #[command(after_help = examples::HUNT)]
    Hunt(Box<HuntArguments>),
    /// Draw a world, or a whole deck, to a picture, a clip, a model, a PDF or a web page
    #[command(after_help = examples::RENDER)]
    Render(Box<RenderArguments>),
    /// Give a talk in full screen: a deck, or a built-in talk
    #[command(after_help = examples::PRESENT)]
    Present(PresentArguments),
    /// Print a link that opens a scene or a whole deck in a browser
    #[command(after_help = examples::LINK)]
    Link(Box<LinkArguments>),
    /// Test whether this GPU gives the right cells and pictures
    Check(CheckArguments),
    /// Calibrate the kernel for this GPU, and time the program on it, which takes a few minutes
    Bench(BenchArguments),
    /// Name what is built in, or what is installed
    List { what: Listing },
    /// Print a script that teaches a shell to complete these commands
    #[command(after_help = examples::COMPLETIONS)]
    Completions { shell: clap_complete::Shell },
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
#[command(group(ArgGroup::new("end").args(["generations", "until"]).required(true).multiple(true)))]
pub struct RunArguments {
    /// How many generations to step, which may be 0. With --until, the upper limit
    #[arg(long, value_name = "N")]
    pub generations: Option<u64>,
    /// Stop at the first generation from which the world is dead, still or repeating, or on the plane
    /// is only ash and ships
    #[arg(long, value_name = "settled", hide_possible_values = true)]
    pub until: Option<Until>,
    /// Start from the slide as it is after N of its steps
    #[arg(long, value_name = "N", requires = "file")]
    pub step: Option<usize>,
    /// Name and count the objects at the end
    #[arg(long)]
    pub census: bool,
    /// Run the soup of each seed from A to B, both included, and print a line of JSON for each
    #[arg(long, value_name = "A..B", value_parser = seeds, conflicts_with_all = ["pattern", "seed", "output", "populations"])]
    pub seeds: Option<RangeInclusive<u64>>,
    /// Save the last generation as .rle, .mc, .cells or .rle3, with or without .gz; - is standard output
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
pub struct IdentifyArguments {
    /// The most generations to run it for
    #[arg(long, value_name = "N", default_value_t = USUAL_CAP)]
    pub generations: u64,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub world: WorldArguments,
}

#[derive(Args)]
pub struct RenderArguments {
    /// A .png, .gif, .mp4 or .webm file. Several PNG frames are numbered: clip-0001.png and on.
    /// An .html file is a page that plays the deck offline, a .pdf has a page for each slide, and an .stl, .glb
    /// or .vox file is a model of the stack or the 3D world
    #[arg(long, value_name = "FILE")]
    pub output: PathBuf,
    /// The built web site, which an .html file is made from [default: the one that `scripts/web` built or installed]
    #[arg(long, value_name = "DIR")]
    pub site: Option<PathBuf>,
    /// How many generations to step before the first frame
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub generations: u64,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = flat_size)]
    pub resolution: UVec2,
    /// Frames for each slide and step [default: 1 for a PNG, and otherwise a slide's seconds, or 5 seconds]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=100_000_000))]
    pub frames: Option<u64>,
    /// Frames a second
    #[arg(long, value_name = "N", default_value_t = 30.0, value_parser = frame_rate)]
    pub fps: f64,
    /// Find the period, and record a clip that loops without a seam
    #[arg(long = "loop")]
    pub loops: bool,
    /// Move the camera to that of another slide of the deck, or of the scene in another file
    #[arg(long, value_name = "SLIDE|FILE", conflicts_with = "loops")]
    pub move_to: Option<PathBuf>,
    /// Samples per pixel in the stack or the 3D view. Those after the 16th trace light as it bounces [default: 16, or
    /// 64 with a depth of field]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(RenderQuality::MOST_SAMPLES)))]
    pub samples: Option<u32>,
    /// A transparent PNG sits on any slide
    #[arg(long, default_value = "backdrop", ignore_case = true, value_parser = one_of::<Background>())]
    pub background: Background,
    /// The length of a model's longest side [default: a unit for each cell]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000))]
    pub millimetres: Option<u32>,
    /// Show the slide as it is after N of its steps
    #[arg(long, value_name = "N", requires = "file")]
    pub step: Option<usize>,
    /// Put the speaker's notes with each slide of a PDF, or in a page for its presenter's screen
    #[arg(long)]
    pub notes: bool,
    /// Lay a PDF out for printing: light, numbered pages of several slides each
    #[arg(long, value_name = "a4|letter", value_parser = paper)]
    pub paper: Option<Paper>,
    /// In a PDF, give each step a page too
    #[arg(long, conflicts_with = "step")]
    pub each_step: bool,
    /// The address of the site that a slide's own QR code leads to [default: the one that `vida link` remembers]
    #[arg(long, value_name = "URL")]
    pub base: Option<Site>,
    #[command(flatten)]
    pub world: WorldArguments,
    #[command(flatten)]
    pub look: LookArguments,
}

#[derive(Args)]
pub struct LinkArguments {
    /// The address of the site, which is remembered [default: the last, or http://localhost:8000/]
    #[arg(long, value_name = "URL")]
    pub base: Option<Site>,
    /// How many generations after its start the scene opens
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub generations: u64,
    /// Pause after N more generations. With 0, the scene opens paused
    #[arg(long, value_name = "N")]
    pub stop_after: Option<u64>,
    /// Put the speaker's notes in the link, for anyone who opens it
    #[arg(long)]
    pub notes: bool,
    #[command(flatten)]
    pub world: WorldArguments,
    #[command(flatten)]
    pub look: LookArguments,
}

#[derive(Args)]
pub struct PresentArguments {
    /// A deck, or one of the built-in talks: tour or computer [default: tour]
    pub deck: Option<PathBuf>,
    /// The slide to begin at
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub slide: Option<u32>,
    /// The audience's monitor: its number from 1, or part of its name. Another monitor gets the presenter's screen
    /// [default: not the one that the window opens on, if there are two]
    #[arg(long, value_name = "N|NAME")]
    pub monitor: Option<String>,
    /// With one monitor, show the slides and the presenter's screen in two windows
    #[arg(long)]
    pub rehearse: bool,
    /// The palette for every slide, to suit a bright room for example: see `vida list palettes` [default: each slide's
    /// own]
    #[arg(long, value_name = "NAME|COLOURS")]
    pub palette: Option<PaletteName>,
    /// The language of the interface, the tour and any captions that have translations [default: the system's]
    #[arg(long, ignore_case = true, value_parser = one_of::<Language>())]
    pub lang: Option<Language>,
    /// Slides wait for Space, and nothing glides or orbits
    #[arg(long)]
    pub reduced_motion: bool,
    #[command(flatten)]
    pub gpu: GpuArguments,
}

#[derive(Args)]
pub struct CheckArguments {
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub gpu: GpuArguments,
}

#[derive(Args)]
pub struct BenchArguments {
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
    /// Time many more things, and each for longer
    #[arg(long)]
    pub full: bool,
    /// Use small worlds and short runs: a check, not a measurement
    #[arg(long, conflicts_with = "full")]
    pub quick: bool,
    #[command(flatten)]
    pub gpu: GpuArguments,
}

fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + Into<&'static str> + FromStr<Err = strum::ParseError> + Copy + Send + Sync,
{
    let names = T::VARIANTS.iter().map(|&variant| variant.into());
    PossibleValuesParser::new(names.collect::<Vec<&str>>()).try_map(|name| name.parse::<T>())
}

fn seeds(text: &str) -> Result<RangeInclusive<u64>, Expected> {
    let ends = text.split_once("..=").or(text.split_once(".."));
    let seeds = ends.and_then(|(first, last)| Some(first.parse().ok()?..=last.parse().ok()?));
    seeds.filter(|seeds| !seeds.is_empty()).ok_or(Expected(message!("value-seeds")))
}

fn flat_size(text: &str) -> Result<UVec2, Expected> {
    match text.parse() {
        Ok(Size::Side(side)) => Ok(UVec2::splat(side)),
        Ok(Size::Flat(width, height)) => Ok(UVec2::new(width, height)),
        _ => Err(Expected(message!("value-resolution"))),
    }
}

fn frame_rate(text: &str) -> Result<f64, Expected> {
    text.parse()
        .ok()
        .filter(|fps| (0.1..=240.0).contains(fps))
        .ok_or(Expected(message!("value-frame-rate")))
}

fn paper(text: &str) -> Result<Paper, &'static str> {
    text.parse().map_err(|_| "expected a4 or letter")
}
