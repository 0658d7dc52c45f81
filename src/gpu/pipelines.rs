//! The compute pipelines that were used last, so that going back to a rule compiles nothing.

use super::shader::Identity;

/// Room for every fixed shader, and the kernels of a few dozen rules.
const MOST: usize = 160;

/// A shader and its entry point.
type Key = (Identity, &'static str);

/// The most recent come last.
#[derive(Default)]
pub(super) struct Pipelines(Vec<(Key, wgpu::ComputePipeline)>);

impl Pipelines {
    pub fn find(&mut self, key: &Key) -> Option<wgpu::ComputePipeline> {
        let place = self.0.iter().rposition(|known| known.0 == *key)?;
        self.0[place..].rotate_left(1);
        self.0.last().map(|known| known.1.clone())
    }

    pub fn keep(&mut self, key: Key, pipeline: wgpu::ComputePipeline) {
        self.0.push((key, pipeline));
        self.0.drain(..self.0.len().saturating_sub(MOST));
    }
}
