//! Marks, which point at cells: labels, arrows, boxes and spotlights.

use glam::{DVec2, DVec3, UVec3};

use strum::{EnumString, IntoStaticStr, VariantArray};

use super::key_value::key_table;
use super::request::bad_key;
use super::{RequestError, TranslatableText};
use crate::pattern::{FURTHEST, Region};
use crate::rule::Rule;
use crate::words::message;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantArray, IntoStaticStr)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum MarkKind {
    #[default]
    Label,
    Arrow,
    Box,
    Spotlight,
}

/// The keys of a mark in a deck.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MarkKeys {
    pub kind: Option<MarkKind>,
    pub text: Option<TranslatableText>,
    pub at: Option<Vec<f64>>,
    pub size: Option<Vec<f64>>,
    pub offset: Option<DVec2>,
    pub follow: Option<bool>,
    pub drift: Option<Vec<f64>>,
}

key_table!(MarkKeys: kind, text, at, size, offset, follow, drift);

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub kind: MarkKind,
    pub text: TranslatableText,
    /// The cells that the mark points at in generation `since`.
    pub cells: Region,
    pub since: u64,
    /// The offset from `cells` to the text or the arrow's tail, in hundredths of the picture's height.
    pub offset: Option<DVec2>,
    /// The mark's velocity, in cells per generation.
    pub drift: DVec3,
    /// Whether `drift` is still to be measured from the ship that the mark points at.
    pub seeks_ship: bool,
}

/// Converts the `numbers` of `key` to a vector. There must be one per axis of the rule's world, each within ±`most`.
pub(super) fn vector(
    key: &'static str,
    numbers: &[f64],
    rule: &Rule,
    most: f64,
) -> Result<DVec3, RequestError> {
    let vector = match (numbers, rule.is_3d()) {
        (&[x, y], false) => DVec3::new(x, y, 0.0),
        (&[x, y, z], true) => DVec3::new(x, y, z),
        (_, is_3d) => {
            return bad_key(key, message!("key-axes", key, count = 2 + u32::from(is_3d)));
        }
    };
    let is_fine = vector.abs().cmple(DVec3::splat(most)).all();
    if is_fine { Ok(vector) } else { Err(RequestError::OutOfRange { key, least: -most, most }) }
}

/// The opposite of [`vector`].
pub(super) fn numbers(vector: DVec3, rule: &Rule) -> Vec<f64> {
    vector.to_array()[..2 + usize::from(rule.is_3d())].to_vec()
}

/// Converts the `sides` of `key` to a box's size. One number gives a square or a cube.
pub(super) fn size_of_box(
    key: &'static str,
    sides: &[f64],
    rule: &Rule,
) -> Result<UVec3, RequestError> {
    let most = 2.0 * f64::from(FURTHEST);
    let size = match *sides {
        [side] => vector(key, &numbers(DVec3::splat(side), rule), rule, most)?,
        _ => vector(key, sides, rule, most)?,
    };
    let size = if rule.is_3d() { size } else { size.with_z(1.0) };
    let is_fine = size.min_element() >= 1.0;
    is_fine.then(|| size.round().as_uvec3()).ok_or(RequestError::OutOfRange {
        key,
        least: 1.0,
        most,
    })
}

impl MarkKeys {
    pub(super) fn resolve(&self, rule: &Rule, since: u64) -> Result<Mark, RequestError> {
        TranslatableText::check_length(
            self.text.as_ref(),
            "text",
            TranslatableText::LONGEST_SHOWN,
        )?;
        let furthest = f64::from(FURTHEST);
        let at =
            self.at.as_deref().ok_or(RequestError::Key("at", message!("mark-without-place")))?;
        let size = size_of_box("size", self.size.as_deref().unwrap_or(&[1.0]), rule)?;
        self.offset.map(|it| vector("offset", &it.to_array(), &Rule::LIFE, 200.0)).transpose()?;
        let drift = self.drift.as_ref().map(|it| vector("drift", it, rule, 1.0)).transpose()?;
        Ok(Mark {
            kind: self.kind.unwrap_or_default(),
            text: self.text.clone().unwrap_or_default(),
            cells: Region::centred(size)
                .moved(vector("at", at, rule, furthest)?.floor().as_ivec3()),
            since,
            offset: self.offset,
            drift: drift.unwrap_or_default(),
            seeks_ship: self.follow == Some(true) && drift.is_none(),
        })
    }
}

impl Mark {
    /// Returns how far the mark has drifted by `generation`.
    pub fn way_to(&self, generation: u64) -> DVec3 {
        self.drift * (generation as f64 - self.since as f64)
    }

    /// Returns the keys that reproduce the mark in a scene that opens at `generation`.
    pub fn keys(&self, rule: &Rule, generation: u64) -> MarkKeys {
        let list = |it| numbers(it, rule);
        MarkKeys {
            kind: Some(self.kind),
            text: Some(self.text.clone()).filter(|it| it.longest() > 0),
            at: Some(list(self.cells.middle().as_dvec3() + self.way_to(generation).round())),
            size: (self.cells.volume() > 1).then(|| list(self.cells.size.as_dvec3())),
            offset: self.offset,
            follow: self.seeks_ship.then_some(true),
            drift: (self.drift != DVec3::ZERO).then(|| list(self.drift)),
        }
    }
}
