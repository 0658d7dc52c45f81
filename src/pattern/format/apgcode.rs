//! The cells that one of Catagolue's codes spells. `analysis/census/apgcode.rs` describes them.

use glam::IVec3;

use crate::pattern::Pattern;

/// There are none for a code that only gives a kind, such as `ov_p4`, or for any other text.
pub fn cells_of_code(code: &str) -> Option<Pattern> {
    let (kind, spelling) = code.split_once('_')?;
    ["xs", "xp", "xq"]
        .iter()
        .find_map(|letters| kind.strip_prefix(letters))?
        .parse::<u32>()
        .ok()?;
    let mut cells = Pattern::default();
    let (mut digits, mut at) =
        (spelling.chars().map(|it| it.to_digit(36).map(u32::cast_signed)), IVec3::ZERO);
    while let Some(digit) = digits.next() {
        match digit? {
            column @ ..32 => {
                let rows = (0..5).filter(|y| column >> y & 1 == 1);
                rows.for_each(|y| cells.add_cells(at + IVec3::Y * y, 1, 1));
                at.x += 1;
            }
            // These are w and x, y and z.
            short @ ..34 => at.x += short - 30,
            34 => at.x += 4 + digits.next()??,
            _ => at = IVec3::new(0, at.y + 5, 0),
        }
    }
    Some(cells)
}
