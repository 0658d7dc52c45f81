//! Searches back through the past for where a property begins to hold.

use crate::world::WorldError;

/// Returns the most steps back, up to `most`, at which `holds` is true. It must be true at 0, and is assumed to be
/// true at every step nearer than one where it is.
pub async fn furthest_back(
    most: u64,
    mut holds: impl AsyncFnMut(u64) -> Result<bool, WorldError>,
) -> Result<u64, WorldError> {
    // Tries ever further back until `holds` fails, and then bisects.
    let (mut good, mut bad) = (0, most + 1);
    while good + 1 < bad {
        let tried =
            if bad > most { good.saturating_mul(4).max(32).min(most) } else { good.midpoint(bad) };
        *if holds(tried).await? { &mut good } else { &mut bad } = tried;
    }
    Ok(good)
}
