//! A pattern's speed, in the usual Life notation.

use glam::IVec3;
use num_integer::Integer;

use crate::words::{Message, ToMessage, message};

/// A displacement of `shift` cells every `period` generations.
pub struct Velocity {
    pub shift: IVec3,
    pub period: u64,
}

/// Such as "c/4 diagonal", "2c/7 orthogonal" or "(2,1)c/6".
impl ToMessage for Velocity {
    fn message(&self) -> Message {
        let mut ways = Vec::from_iter(
            self.shift
                .to_array()
                .map(|it| u64::from(it.unsigned_abs()))
                .into_iter()
                .filter(|&it| it > 0),
        );
        ways.sort_unstable_by(|a, b| b.cmp(a));
        let common = ways.iter().fold(self.period, |common, way| common.gcd(way));
        let under = if self.period == common {
            String::new()
        } else {
            format!("/{}", self.period / common)
        };
        let speed = |way: u64| {
            if way == common { format!("c{under}") } else { format!("{}c{under}", way / common) }
        };
        match ways[..] {
            [] => Message::NOTHING,
            [way] => message!("speed-orthogonal", speed = speed(way)),
            [way, other] if way == other => message!("speed-diagonal", speed = speed(way)),
            _ => {
                let ways = Vec::from_iter(ways.iter().map(|way| (way / common).to_string()));
                Message::Verbatim(format!("({})c{under}", ways.join(",")))
            }
        }
    }
}
