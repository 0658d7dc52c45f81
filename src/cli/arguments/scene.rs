//! The flags that several commands share. Most are generated from the keys of a slide.

use std::ffi::OsStr;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Args, Command, FromArgMatches, value_parser};

use super::one_of;
use crate::gpu::{Bytes, Preference};
use crate::scene::{KEYS, Key, Property, Slide};
use crate::words::Language;

#[derive(Args)]
#[command(next_help_heading = "World")]
pub struct WorldArguments {
    /// A pattern (RLE, plaintext, Life 1.05 or 1.06, macrocell or RLE3, gzipped or not), a deck, a link,
    /// or a PNG that Vida exported; - is standard input. Flags override what it says
    #[arg(conflicts_with = "pattern")]
    pub file: Option<PathBuf>,
    /// The slide of a deck to start from, counting from 1
    #[arg(long, value_name = "N", requires = "file", value_parser = value_parser!(u32).range(1..))]
    pub slide: Option<u32>,
    #[command(flatten)]
    flags: KeyFlags<true>,
    #[command(flatten)]
    pub gpu: GpuArguments,
}

#[derive(Args)]
#[command(next_help_heading = "GPU")]
pub struct GpuArguments {
    /// The adapter's number in `vida list adapters`, or part of its name [default: the fastest]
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
    #[command(flatten)]
    flags: KeyFlags<false>,
    /// No trails, whatever the window's settings say
    #[arg(long, conflicts_with = "trails")]
    no_trails: bool,
    /// The language of the interface, the counters and any captions that have translations [default: the system's]
    #[arg(long, ignore_case = true, value_parser = one_of::<Language>())]
    pub lang: Option<Language>,
}

impl WorldArguments {
    pub fn keys(&self) -> Slide {
        self.flags.0.clone()
    }
}

impl LookArguments {
    pub fn keys(&self) -> Slide {
        Slide { trails: self.no_trails.then_some(false), ..Slide::default() }.over(&self.flags.0)
    }
}

/// One flag for each setting in `KEYS`: the world's settings if `OF_WORLD`, and otherwise the look's.
struct KeyFlags<const OF_WORLD: bool>(Slide);

impl<const OF_WORLD: bool> KeyFlags<OF_WORLD> {
    fn keys() -> impl Iterator<Item = (&'static Key, &'static str)> {
        let keys = KEYS
            .iter()
            .filter(|key| (key.has(Property::OfWorld) || key.name == "rule") == OF_WORLD);
        keys.filter_map(|key| Some((key, key.flag_value()?)))
    }
}

impl<const OF_WORLD: bool> Args for KeyFlags<OF_WORLD> {
    fn augment_args(command: Command) -> Command {
        const SOUP: [&str; 4] = ["soup", "seed", "patch", "symmetry"];
        let flag = |(key, value): (&'static Key, &'static str)| {
            let flag =
                Arg::new(&*key.name).long(&*key.name).help(&key.help).value_parser(KeyParser(key));
            let flag = match value {
                "" => flag.action(ArgAction::Set).num_args(0).default_missing_value("true"),
                "TEXT" | "DENSITY" | "X,Y" | "AROUND,ABOVE" => {
                    flag.value_name(value).allow_hyphen_values(true)
                }
                _ => flag.value_name(value).ignore_case(true),
            };
            match &*key.name {
                "pattern" => flag.conflicts_with_all(SOUP),
                "width" | "threshold" | "invert" => flag.requires("drawn"),
                "dither" => flag.requires("drawn").conflicts_with("threshold"),
                "slice" => flag.conflicts_with("cut"),
                "colouring" => flag.hide_possible_values(true),
                _ => flag,
            }
        };
        let drawn =
            ArgGroup::new("drawn").args(["text", "image"]).conflicts_with_all(["file", "pattern"]);
        command
            .args(Self::keys().map(flag))
            .groups(OF_WORLD.then(|| drawn.conflicts_with_all(SOUP)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const OF_WORLD: bool> FromArgMatches for KeyFlags<OF_WORLD> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = Self::keys().filter_map(|(key, _)| matches.get_one::<Slide>(&key.name));
        Ok(Self(given.fold(Slide::default(), Slide::over)))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

/// Parses a flag's value into a slide that sets only that key.
#[derive(Clone)]
struct KeyParser(&'static Key);

impl TypedValueParser for KeyParser {
    type Value = Slide;

    fn parse_ref(
        &self,
        command: &Command,
        flag: Option<&Arg>,
        value: &OsStr,
    ) -> Result<Slide, clap::Error> {
        let key = self.0;
        let read = move |text: &str| key.with_text(text).map_err(|error| error.problem.to_string());
        read.parse_ref(command, flag, value).map_err(|error| {
            // For a misspelt name, clap suggests the nearest one.
            let is_name = !key.choices.is_empty() && !value.to_string_lossy().contains(':');
            let misspelt =
                PossibleValuesParser::new(&key.choices).parse_ref(command, flag, value).err();
            misspelt.filter(|_| is_name).unwrap_or(error)
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        (!self.0.choices.is_empty())
            .then(|| Box::new(self.0.choices.iter().map(|&it| it.into())) as _)
    }
}
