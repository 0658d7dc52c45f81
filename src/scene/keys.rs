//! The table of settings. Each entry declares a key of a slide, which is also a link's parameter and may be a flag.
//!
//! An entry is `name: Type [properties]`. Its doc comment is the flag's help. An entry under `switches` or `choices`
//! is also a field of [`Look`], and has that field's default. A switch has a label for the window too.

use std::sync::{Arc, LazyLock};

use glam::{DVec2, DVec3, IVec2};
use toml::de::DeValue;

use super::key_value::{KeyError, KeyTable, KeyValue, key_table};
use super::{
    CellShape, Colouring, Fraction, Frame, Framing, Layout, MarkKeys, PaletteName, Qr,
    RuleArgument, Size, Slice, SoupArea, Speed, Stack, Symmetry, TranslatableText, View,
    VoxelStyle,
};
use crate::pattern::{Edges, PatternFile};
use crate::words::{Message, message};
use Property::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Property {
    /// The key is also a flag, whose value has this name in the help. If the name is empty, the flag takes no value.
    Flag(&'static str),
    /// The key describes the world, which a step cannot change.
    OfWorld,
    SlideOnly,
    StepOnly,
    /// A step that sets the key moves the camera.
    OfCamera,
    /// A deck can set the key for all slides, under `[defaults]`.
    DeckDefault,
    /// If the key is not set, the window's remembered setting applies.
    Remembered,
    /// The key matters only in the surface views, the voxel views or the stack, respectively.
    InSheets,
    InVoxels,
    InStack,
}

pub struct Key {
    pub name: String,
    pub help: String,
    pub choices: Vec<&'static str>,
    properties: &'static [Property],
}

impl Key {
    pub fn has(&self, property: Property) -> bool {
        self.properties.contains(&property)
    }

    /// The name of the key's value in the help. `None` if the key is not a flag.
    pub fn flag_value(&self) -> Option<&'static str> {
        self.properties.iter().find_map(|it| if let Flag(value) = it { Some(*value) } else { None })
    }

    /// Returns a slide with only this key set, to the value parsed from `text`.
    pub fn with_text(&self, text: &str) -> Result<Slide, KeyError> {
        let mut slide = Slide::default();
        slide.set(&self.name.replace('-', "_"), &DeValue::String(text.into())).map(|()| slide)
    }
}

macro_rules! slide {
    ($($(#[doc = $help:literal])* $key:ident: $type:ty [$($property:expr),*],)+) => {
        /// The keys of a slide or step. An unset key takes its default, or in a step keeps its previous value.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct Slide {
            $(pub $key: Option<$type>,)+
            /// The cells read from `cells`, `file`, `text` or `image`, or the pattern file that the flags apply to.
            pub loaded: Option<Arc<PatternFile>>,
        }

        key_table!(Slide: $($key),+);

        pub static KEYS: LazyLock<Vec<Key>> = LazyLock::new(|| vec![$(Key {
            name: stringify!($key).replace('_', "-"),
            help: concat!($($help),*).trim().into(),
            choices: <$type as KeyValue>::choices(),
            properties: &[$($property),*],
        }),+]);

        impl Slide {
            /// Returns the keys that are set.
            pub fn keys(&self) -> impl Iterator<Item = &'static Key> {
                KEYS.iter().zip([$(self.$key.is_some()),+]).filter(|it| it.1).map(|it| it.0)
            }

            /// Unsets every key that is set in `other`.
            pub fn without(self, other: &Self) -> Self {
                Self { $($key: self.$key.filter(|_| other.$key.is_none()),)+ ..self }
            }

            /// Fills in every unset key from `base`.
            pub fn over(self, base: &Self) -> Self {
                let loaded = self.loaded.or_else(|| base.loaded.clone());
                Self { $($key: self.$key.or_else(|| base.$key.clone()),)+ loaded }
            }
        }
    };
}

macro_rules! look {
    ($($key:ident: $type:ty = $default:expr, [$($property:expr),*];)+) => {
        /// How a world is shown.
        #[derive(Clone, Debug, PartialEq)]
        pub struct Look {
            $(pub $key: $type,)+
            pub stack: Stack,
            /// The share of a voxel view that is cut away: the top of the stack, or a corner in 3D.
            pub cut: f32,
            /// If set, the slice replaces the cut.
            pub slice: Option<Slice>,
            pub framing: Framing,
        }

        impl Default for Look {
            fn default() -> Self {
                Self { $($key: $default,)+ stack: Stack::default(), cut: 0.0, slice: None, framing: Framing::default() }
            }
        }

        impl Slide {
            /// Builds a look from these keys' switches and choices. An unset one comes from `remembered` if it has that
            /// property, and otherwise from `base`.
            pub(super) fn settings_over(&self, base: Look, remembered: &Look) -> Look {
                let source = |properties: &[Property]| if properties.contains(&Remembered) { remembered } else { &base };
                Look { $($key: self.$key.unwrap_or(source(&[$($property),*]).$key),)+ ..base.clone() }
            }

            /// The switches and choices in which two looks differ, among those whose properties are `wanted`.
            pub(super) fn of_settings(look: &Look, usual: &Look, wanted: impl Fn(&[Property]) -> bool) -> Self {
                Self {
                    $($key: Some(look.$key).filter(|&it| it != usual.$key && wanted(&[$($property),*])),)+
                    ..Self::default()
                }
            }
        }
    };
}

macro_rules! settings {
    (
        world { $($world:tt)+ }
        choices { $($(#[doc = $choice_help:literal])* $choice:ident: $type:ty = $default:expr, $choice_properties:tt,)+ }
        switches { $($(#[doc = $help:literal])* $variant:ident $switch:ident = $is_on:literal, $label:expr, $properties:tt,)+ }
        others { $($other:tt)+ }
    ) => {
        slide! {
            $($world)+
            $($(#[doc = $choice_help])* $choice: $type $choice_properties,)+
            $($(#[doc = $help])* $switch: bool $properties,)+
            $($other)+
        }
        look! { $($choice: $type = $default, $choice_properties;)+ $($switch: bool = $is_on, $properties;)+ }

        /// A setting of the look that is on or off.
        #[derive(Clone, Copy, Debug, PartialEq, strum::VariantArray)]
        pub enum Switch { $($variant),+ }

        impl Switch {
            pub fn label(self) -> Message {
                match self { $(Self::$variant => $label),+ }
            }

            pub fn is_on(self, look: &Look) -> bool {
                match self { $(Self::$variant => look.$switch),+ }
            }

            pub fn toggle(self, look: &mut Look) {
                match self { $(Self::$variant => look.$switch ^= true),+ }
            }
        }
    };
}

settings! {
    world {
        /// A built-in pattern (see `vida list patterns`), an apgcode such as xq4_153, or its page on Catagolue
        pattern: Arc<str> [OfWorld, Flag("NAME")],
        /// One of Catagolue's soups: its seed, with --symmetry if it has one, or the address of its page
        catagolue: Arc<str> [OfWorld, Flag("SEED")],
        /// Words as cells
        text: Arc<str> [OfWorld, Flag("TEXT")],
        /// A PNG, JPEG or PBM picture as cells. A pixel is a cell, and dark ones are alive
        image: Arc<str> [OfWorld, Flag("FILE")],
        /// Cells across the text or the image
        width: u32 [OfWorld, Flag("N")],
        /// Pixels darker than this are alive [default: 50%]
        threshold: Fraction [OfWorld, Flag("SHARE")],
        /// Turn shades of grey into more or less crowded cells
        dither: bool [OfWorld, Flag("")],
        /// Make the light pixels alive, and not the dark ones
        invert: bool [OfWorld, Flag("")],
        /// Random cells at this density, such as 0.35 or 35%
        soup: Fraction [OfWorld, Flag("DENSITY")],
        /// Gives the same soup on any machine [default: random]
        seed: u64 [OfWorld, Flag("N")],
        /// The central part that a soup fills: whole, the side of a square or cube, disc:WIDTH or ball:WIDTH
        patch: SoupArea [OfWorld, Flag("SHAPE")],
        /// Make the soup symmetric: none, mirror, mirrors, half-turn, quarter-turn, diagonal, diagonals or full; or C1,
        /// D2, D4, C2, C4 or D8; or one of Catagolue's, such as D8_1, C2_4 or D2_+1
        symmetry: Symmetry [OfWorld, Flag("KIND")],
        /// A rule such as B36/S23, HighLife, /2/3, B2-a/S12, MAP…, 4555 or 4/4/5/M: see `vida list rules`
        rule: RuleArgument [Flag("RULE")],
        /// The size of the world, in cells
        size: Size [OfWorld, Flag("N|WxH|WxHxD")],
        /// What lies beyond the border: the opposite side, dead cells, a void that ships vanish into, more of the
        /// plane, or a Klein bottle's, cross-surface's or sphere's other side. Variants are torus:x+5, klein:y and
        /// klein:x+1 [default: grow for a pattern with no size, and otherwise torus]
        edges: Edges [OfWorld, Flag("EDGES")],
        cells: Arc<str> [OfWorld],
        file: Arc<str> [OfWorld],
        generations: u64 [],
    }
    choices {
        /// The sphere and the doughnut (also called torus, and a bottle with Klein edges) only show the world: its edges stay as they are
        view: View = View::Flat, [OfCamera, Flag("VIEW")],
        /// A name from `vida list palettes`, or a background and then the cells' colours from new to old, such as
        /// '#0b1f3a,#ffcc00,#e4572e' [default: dark]
        palette: PaletteName = PaletteName::Dark, [DeckDefault, Remembered, Flag("NAME|COLOURS")],
        /// The light, material, floor and backdrop of the stack or the 3D world [default: studio]
        style: VoxelStyle = VoxelStyle::Studio, [DeckDefault, InVoxels, Flag("STYLE")],
        /// Where the sun is, in every view but the flat one: degrees to the right of the camera, and above the horizon
        /// [default: -58,50]
        light: DVec2 = Look::USUAL_LIGHT, [Flag("AROUND,ABOVE")],
        /// The speed in the window, or in a clip [default: 30]
        speed: Speed = Speed::default(), [DeckDefault, Remembered, Flag("GENERATIONS_A_SECOND|max")],
        step_by: u64 = 1, [],
        /// For a flat or bent world: auto, cells, fire, age, activity, settling or signals. For the stack: generation,
        /// age or kind. In 3D: state, age, neighbours, distance or height [default: auto]
        colouring: Colouring = Colouring::Auto, [Flag("COLOURING")],
        /// The shape of the cells. With auto, those of a hexagonal rule are hexagons. With smooth, cubes melt into one surface
        shape: CellShape = CellShape::Auto, [Flag("SHAPE")],
    }
    switches {
        /// Dead cells fade out
        Trails trails = false, message!("trails"), [DeckDefault, Remembered, Flag("")],
        Grid grid = true, message!("grid"), [DeckDefault, Remembered],
        /// Show what the colours mean
        Legend legend = false, message!("legend"), [DeckDefault, Remembered, Flag("")],
        /// Show a flat torus again on every side, so that it fills the picture
        Repeat repeat = false, message!("repeat"), [InSheets, Flag("")],
        /// Close up, show each cell's neighbour count and what happens to it next
        Explain explain = false, message!("explain"), [Flag("")],
        /// Show the generation and population in large figures
        Counters counters = false, message!("counters"), [DeckDefault, Flag("")],
        /// The camera circles slowly, in every view but the flat one
        Orbit orbit = false, message!("orbit"), [Flag("")],
        /// Leave still lifes and blinkers out of the stack
        HideAsh hide_ash = false, message!("hide-ash"), [InStack, Flag("")],
        /// Put ramps under the stack's cubes, for printing. A model also gets a plate to stand on
        Supports supports = false, message!("supports"), [InStack, Flag("")],
        /// See through the cubes
        Translucent translucent = false, message!("translucent"), [InVoxels, Flag("")],
        /// Blur the cubes that are far from the focus
        DepthOfField depth_of_field = false, message!("depth-of-field"), [InVoxels, Flag("")],
    }
    others {
        /// The number of generations in the stack [default: 128]
        layers: u32 [Flag("N")],
        /// The size of the region that the stack follows
        region: Size [Flag("N|WxH")],
        /// The share to cut off the top of the stack, or out of a corner in 3D
        cut: Fraction [Flag("SHARE")],
        /// Cut the stack or the 3D world with a plane, such as y:50%, and show its section
        slice: Slice [Flag("x|y|z:DEPTH")],
        /// The cell in focus
        centre: DVec2 [OfCamera, Flag("X,Y")],
        /// The cells across and down that are in view on a flat or bent world
        show: DVec2 [OfCamera, Flag("W,H")],
        /// How many times closer than the view that fits
        zoom: f64 [OfCamera, Flag("FACTOR")],
        /// Degrees around the stack or 3D view, and above its horizon
        angle: DVec2 [OfCamera, Flag("AROUND,ABOVE")],
        pan: DVec3 [OfCamera],
        drift: DVec2 [OfCamera],
        /// What the camera fits in: the outline of the cubes, or their box [default: cells]
        frame: Frame [OfCamera, Flag("FRAME")],
        /// Also run the world with this cell flipped at the start, and show where the two differ
        butterfly: IVec2 [SlideOnly, Flag("X,Y")],
        /// Words to show in large type with the world
        caption: TranslatableText [Flag("TEXT")],
        detail: TranslatableText [],
        notes: TranslatableText [],
        /// Where the caption stands: under the world, as a title over it, or at its side
        layout: Layout [Flag("LAYOUT")],
        qr: Qr [],
        stop_after: u64 [SlideOnly],
        glide: f64 [DeckDefault],
        hold: f64 [SlideOnly, DeckDefault],
        seconds: f64 [DeckDefault],
        play: bool [StepOnly],
        ramp: f64 [StepOnly],
        clear_marks: bool [StepOnly],
        at: Vec<f64> [StepOnly],
        erase: Arc<str> [StepOnly],
        erase_box: Vec<f64> [StepOnly],
        stamp: Arc<str> [StepOnly],
        mark: Vec<MarkKeys> [],
        step: Vec<Slide> [SlideOnly],
    }
}

impl Slide {
    pub fn is_empty(&self) -> bool {
        self.loaded.is_none() && self.keys().next().is_none()
    }

    /// Returns the name of the first set key that has any of `properties`.
    pub fn key_with(&self, properties: &[Property]) -> Option<&'static str> {
        self.keys().find(|key| properties.iter().any(|&it| key.has(it))).map(|key| &*key.name)
    }
}
