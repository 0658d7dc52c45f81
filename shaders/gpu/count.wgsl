// Proves that a compute pass ran to its end. `src/gpu/queries.rs` says why.

@group(0) @binding(0) var<storage, read_write> passes: atomic<u32>;

@compute @workgroup_size(1)
fn count_pass() {
    atomicAdd(&passes, 1);
}
