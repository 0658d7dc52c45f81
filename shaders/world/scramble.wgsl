// 2^32 divided by the golden ratio. Its multiples are spread evenly.
const GOLDEN = 0x9e3779b9u;

// The constants are those of "lowbias32", found by Chris Wellons' hash prospector.
fn scramble(value: u32) -> u32 {
    var bits = (value ^ (value >> 16)) * 0x7feb352d;
    bits = (bits ^ (bits >> 15)) * 0x846ca68b;
    return bits ^ (bits >> 16);
}
