// For a kernel whose invocations share nothing, so that each one's words form a ring. `step_shuffled.wgsl` has the alternative.

fn from_west(word: u32) -> u32 {
    return word;
}

fn from_east(word: u32) -> u32 {
    return word;
}
