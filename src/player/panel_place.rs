//! The places in the window's panel that a command can name.

use strum::{Display, EnumString, VariantArray};

use crate::words::{Message, message};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PanelPlace {
    Section(Section),
    Export(ExportKind),
    /// The field for the site that links lead to.
    Site,
}

/// A part of the Set up page that unfolds.
#[derive(Clone, Copy, Debug, PartialEq, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Section {
    Rule,
    World,
    Look,
    /// The settings of the stack and of the 3D view.
    Cubes,
    Files,
}

#[derive(Clone, Copy, Debug, PartialEq, VariantArray)]
pub enum ExportKind {
    Still,
    Clip,
    Loop,
    Move,
    Deck,
    Handout,
    Model,
}

impl PanelPlace {
    pub fn title(self) -> Message {
        match self {
            Self::Section(section) => section.title(),
            Self::Export(kind) => kind.title(),
            Self::Site => message!("site"),
        }
    }
}

impl Section {
    pub fn title(self) -> Message {
        match self {
            Self::Rule => message!("rule"),
            Self::World => message!("world"),
            Self::Look => message!("look"),
            Self::Cubes => message!("cubes"),
            Self::Files => message!("files"),
        }
    }
}

impl ExportKind {
    pub fn title(self) -> Message {
        match self {
            Self::Still => message!("export-picture"),
            Self::Clip => message!("export-clip"),
            Self::Loop => message!("export-loop"),
            Self::Move => message!("export-move"),
            Self::Deck => message!("export-deck"),
            Self::Handout => message!("export-handout"),
            Self::Model => message!("export-model"),
        }
    }
}
