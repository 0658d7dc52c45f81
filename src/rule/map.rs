//! MAP rules, which list a cell's next state for every arrangement of the cell and its neighbours.
//!
//! Golly numbers an arrangement by writing its cells in reading order, with the first as the highest bit. It
//! spells the results in base 64, again with the first as the highest bit. For a hexagonal rule with no state
//! count, it takes the rows from the bottom up.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::NO_PAD;

use super::{CENTRE, Neighbourhood, Square};

/// The number of base 64 letters for each neighbourhood.
const LENGTHS: [(usize, Neighbourhood); 3] =
    [(86, Neighbourhood::Moore), (22, Neighbourhood::Hexagonal), (6, Neighbourhood::VonNeumann)];
/// Golly ignores the spare bits of the last letter.
const BASE_64: GeneralPurpose =
    GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

/// One bit for each [`Square`], which says whether its centre is alive in the next generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct TruthTable([u32; 16]);

impl TruthTable {
    pub fn of(is_alive_next: impl Fn(Square) -> bool) -> Self {
        let word = |word: usize| {
            (0..32).map(|bit| u32::from(is_alive_next(32 * word as Square + bit)) << bit).sum()
        };
        Self(std::array::from_fn(word))
    }

    pub fn get(&self, square: Square) -> bool {
        self.0[usize::from(square / 32)] >> (square % 32) & 1 == 1
    }

    /// Parses the table at the start of `text`. Also returns the digits of the state count that may follow it.
    pub fn read(text: &str) -> Option<(Neighbourhood, Self, Option<&str>)> {
        // A slash is also a letter of base 64, so only the length tells where the table ends.
        LENGTHS.into_iter().find_map(|(length, neighbourhood)| {
            let (letters, rest) = text.split_at_checked(length)?;
            let states = match rest.trim_start_matches('=') {
                "" => None,
                rest => Some(rest.strip_prefix('/')?.trim_start_matches(['C', 'c', 'G', 'g'])),
            };
            if states.is_some_and(|digits| digits.parse::<u32>().is_err()) {
                return None;
            }
            let bytes = BASE_64.decode(letters).ok()?;
            let table = Self::of(|square| {
                let number = number_of(square, neighbourhood, states.is_some());
                bytes[number / 8] & 0x80 >> (number % 8) != 0
            });
            Some((neighbourhood, table, states))
        })
    }

    pub fn spell(&self, neighbourhood: Neighbourhood, states: u16) -> String {
        let mut bytes = vec![0; (2 << neighbourhood.neighbours()) / 8];
        for square in (0..512).filter(|&square| self.get(square)) {
            let number = number_of(square, neighbourhood, states > 2);
            bytes[number / 8] |= 0x80 >> (number % 8);
        }
        let letters = BASE_64.encode(bytes);
        if states > 2 { format!("MAP{letters}/{states}") } else { format!("MAP{letters}") }
    }
}

/// Golly's number for an arrangement.
fn number_of(square: Square, neighbourhood: Neighbourhood, has_state_count: bool) -> usize {
    let is_bottom_up = neighbourhood == Neighbourhood::Hexagonal && !has_state_count;
    let order =
        if is_bottom_up { [6, 7, 8, 3, 4, 5, 0, 1, 2] } else { [0, 1, 2, 3, 4, 5, 6, 7, 8] };
    let cells = order.into_iter().filter(|bit| (neighbourhood.ring() | CENTRE) >> bit & 1 == 1);
    cells.fold(0, |number, bit| number << 1 | usize::from(square >> bit & 1))
}
