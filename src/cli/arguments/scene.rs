//! The flags that several commands share, which are the keys of a slide.

use std::path::PathBuf;

use clap::{ArgGroup, Args, value_parser};
use glam::DVec2;

use super::one_of;
use crate::gpu::{Bytes, Preference};
use crate::pattern::Edges;
use crate::scene::{
    CellShape, Colouring, Frame, Layout, PaletteName, Patch, RuleArgument, Share, Size, Slice,
    Slide, Speed, Spelled, Symmetry, View, Words,
};
use crate::words::{Expected, Language, message};

#[derive(Args)]
#[command(next_help_heading = "World")]
#[command(group(ArgGroup::new("drawn").args(["text", "image"]).conflicts_with_all(["file", "pattern", "soup", "seed", "patch", "symmetry"])))]
pub struct WorldArguments {
    /// A pattern (RLE, plaintext, Life 1.05 or 1.06, macrocell or RLE3, gzipped or not), a deck, a link,
    /// or a PNG that Vida exported; - is standard input. Flags override what it says
    #[arg(conflicts_with = "pattern")]
    pub file: Option<PathBuf>,
    /// Of a deck, from 1
    #[arg(long, value_name = "N", requires = "file", value_parser = value_parser!(u32).range(1..))]
    pub slide: Option<u32>,
    /// A built-in pattern (see `vida list patterns`), an apgcode such as xq4_153, or its page on Catagolue
    #[arg(long, value_name = "NAME", conflicts_with_all = ["soup", "seed", "patch", "symmetry"])]
    pub pattern: Option<String>,
    /// Words as cells
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    text: Option<String>,
    /// A PNG, JPEG or PBM picture as cells. A pixel is a cell, and dark ones are alive
    #[arg(long, value_name = "FILE")]
    image: Option<String>,
    /// Cells across the text or the image
    #[arg(long, value_name = "N", requires = "drawn")]
    width: Option<u32>,
    /// What is darker than this is alive [default: 50%]
    #[arg(long, value_name = "SHARE", requires = "drawn")]
    threshold: Option<Share>,
    /// Shades become cells that are more or less crowded
    #[arg(long, requires = "drawn", conflicts_with = "threshold")]
    dither: bool,
    /// What is light is alive
    #[arg(long, requires = "drawn")]
    invert: bool,
    /// Random cells at this density, such as 0.35 or 35%
    #[arg(long, value_name = "DENSITY", allow_hyphen_values = true)]
    pub soup: Option<Share>,
    /// Gives the same soup on any machine [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The central part that a soup fills: whole, the side of a square or cube, disc:WIDTH or ball:WIDTH
    #[arg(long, value_name = "SHAPE")]
    pub patch: Option<Patch>,
    /// Of a soup: none, mirror, mirrors, half-turn, quarter-turn, diagonal, diagonals or full; or C1, D2, D4, C2,
    /// C4 or D8; or one of Catagolue's, such as D8_1, C2_4 or D2_+1
    #[arg(long, value_name = "KIND")]
    pub symmetry: Option<Symmetry>,
    /// Such as B36/S23, HighLife, /2/3, B2-a/S12, 4555 or 4/4/5/M: see `vida list rules`
    #[arg(long)]
    pub rule: Option<RuleArgument>,
    /// In cells
    #[arg(long, value_name = "N|WxH|WxHxD")]
    pub size: Option<Size>,
    /// What lies beyond the border: the opposite side, dead cells, a void that ships vanish into, or
    /// more of the plane [default: grow for a pattern with no size, and otherwise torus]
    #[arg(long)]
    pub edges: Option<Edges>,
    #[command(flatten)]
    pub gpu: GpuArguments,
}

#[derive(Args)]
#[command(next_help_heading = "GPU")]
pub struct GpuArguments {
    /// Its number in `vida list adapters`, or part of its name [default: the fastest]
    #[arg(long, value_name = "N|NAME")]
    adapter: Option<String>,
    /// The GPU memory that a world may fill [default: most of a card's own, or half the computer's]
    #[arg(long, value_name = "AMOUNT")]
    memory: Option<Bytes>,
}

impl GpuArguments {
    pub fn preference(&self) -> Preference {
        Preference { adapter: self.adapter.clone(), memory: self.memory }
    }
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
    /// In the window, or in a clip [default: 30]
    #[arg(long, value_name = "GENERATIONS_A_SECOND|max")]
    speed: Option<Speed>,
    /// Of a flat or bent world: auto, cells, age, activity or settling. Of the stack: generation, age or
    /// kind. In 3D: state, age, neighbours, distance or height [default: auto]
    #[arg(long, ignore_case = true, hide_possible_values = true, value_parser = one_of::<Colouring>())]
    colouring: Option<Colouring>,
    /// Show what the colours mean
    #[arg(long)]
    legend: bool,
    /// Of the cells. With auto, those of a hexagonal rule are hexagons
    #[arg(long, ignore_case = true, value_parser = one_of::<CellShape>())]
    shape: Option<CellShape>,
    /// Show a flat torus again on every side, so that it fills the picture
    #[arg(long)]
    repeat: bool,
    /// Dead cells fade out
    #[arg(long)]
    trails: bool,
    /// No trails, whatever the window's settings say
    #[arg(long, conflicts_with = "trails")]
    no_trails: bool,
    /// How many times closer than the view that fits
    #[arg(long, value_name = "FACTOR")]
    zoom: Option<f64>,
    /// The cell in focus
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = pair)]
    centre: Option<DVec2>,
    /// Degrees around the stack or 3D view, and above its horizon
    #[arg(long, value_name = "AROUND,ABOVE", allow_hyphen_values = true, value_parser = pair)]
    angle: Option<DVec2>,
    /// Cells across and down that are in view on a flat or bent world
    #[arg(long, value_name = "W,H", value_parser = pair)]
    show: Option<DVec2>,
    /// The camera circles slowly, in every view but the flat one
    #[arg(long)]
    orbit: bool,
    /// Generations in the stack [default: 128]
    #[arg(long, value_name = "N")]
    layers: Option<u32>,
    /// The size of the region that the stack follows
    #[arg(long, value_name = "N|WxH")]
    region: Option<Size>,
    /// Leave still lifes and blinkers out of the stack
    #[arg(long)]
    hide_ash: bool,
    /// The share to cut off the top of the stack, or out of a corner in 3D
    #[arg(long, value_name = "SHARE")]
    cut: Option<Share>,
    /// Cut the stack or the 3D world with a plane, such as y:50%, and show its section
    #[arg(long, value_name = "x|y|z:DEPTH", conflicts_with = "cut")]
    slice: Option<Slice>,
    /// See through the cubes
    #[arg(long)]
    translucent: bool,
    /// Blur the cubes that are far from the focus
    #[arg(long)]
    depth_of_field: bool,
    /// What the camera fits in: the outline of the cubes, or their box [default: cells]
    #[arg(long, ignore_case = true, value_parser = one_of::<Frame>())]
    frame: Option<Frame>,
    /// Also run the world with this cell flipped at the start, and show where the two differ
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = pair)]
    butterfly: Option<DVec2>,
    /// Close up, show each cell's neighbour count and what awaits it
    #[arg(long)]
    explain: bool,
    /// Show the generation and population large
    #[arg(long)]
    counters: bool,
    /// Large words with the world
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    caption: Option<String>,
    /// Where the caption stands: under the world, as a title over it, or at its side
    #[arg(long, ignore_case = true, value_parser = one_of::<Layout>())]
    layout: Option<Layout>,
    /// Of the interface, the counters and any captions that have translations [default: the system's]
    #[arg(long, ignore_case = true, value_parser = one_of::<Language>())]
    pub lang: Option<Language>,
}

impl WorldArguments {
    pub fn keys(&self) -> Slide {
        Slide {
            pattern: self.pattern.clone(),
            text: self.text.clone(),
            image: self.image.clone(),
            width: self.width,
            threshold: self.threshold.map(Spelled),
            dither: self.dither.then_some(true),
            invert: self.invert.then_some(true),
            soup: self.soup.map(Spelled),
            seed: self.seed.map(Spelled),
            patch: self.patch.map(Spelled),
            symmetry: self.symmetry.map(Spelled),
            rule: self.rule.clone().map(Spelled),
            size: self.size.map(Spelled),
            edges: self.edges.map(Spelled),
            ..Slide::default()
        }
    }
}

impl LookArguments {
    pub fn keys(&self) -> Slide {
        let Self {
            view, palette, colouring, layers, centre, show, zoom, angle, shape, frame, ..
        } = *self;
        let [legend, repeat, translucent, depth_of_field] =
            [self.legend, self.repeat, self.translucent, self.depth_of_field]
                .map(|is_on| is_on.then_some(true));
        let [explain, counters, orbit, hide_ash] =
            [self.explain, self.counters, self.orbit, self.hide_ash]
                .map(|is_on| is_on.then_some(true));
        Slide {
            caption: self.caption.as_deref().map(|it| Words::Plain(it.into())),
            layout: self.layout,
            butterfly: self.butterfly.map(|cell| cell.floor().as_ivec2()),
            speed: self.speed.map(Spelled),
            trails: (self.trails || self.no_trails).then_some(self.trails),
            region: self.region.map(Spelled),
            cut: self.cut.map(Spelled),
            slice: self.slice.map(Spelled),
            shape,
            frame,
            legend,
            repeat,
            translucent,
            depth_of_field,
            view,
            palette,
            colouring,
            explain,
            counters,
            orbit,
            layers,
            hide_ash,
            centre,
            show,
            zoom,
            angle,
            ..Slide::default()
        }
    }
}

fn pair(text: &str) -> Result<DVec2, Expected> {
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.abs() < 1e9);
    let numbers = text.split_once(',').and_then(|(x, y)| Some(DVec2::new(number(x)?, number(y)?)));
    numbers.ok_or(Expected(message!("value-pair")))
}
