//! Caches of GPU objects, so that steady stepping creates none.

use std::hash::Hash;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

use lru::LruCache;

use super::{Binding, Gpu, lock};

/// An LRU cache that its clones share.
pub(super) struct SharedCache<K, V>(Arc<Mutex<LruCache<K, V>>>);

impl<K, V> Clone for SharedCache<K, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<K: Hash + Eq, V: Clone> SharedCache<K, V> {
    pub fn new(most: usize) -> Self {
        let mut cache = LruCache::unbounded();
        cache.resize(NonZeroUsize::new(most).expect("room for some"));
        Self(Arc::new(cache.into()))
    }

    /// The cache is not locked during `make`, which may compile a shader.
    pub fn get_or_make(&self, key: K, make: impl FnOnce() -> V) -> V {
        let known = lock(&self.0).get(&key).cloned();
        known.unwrap_or_else(|| {
            let made = make();
            lock(&self.0).put(key, made.clone());
            made
        })
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Resource {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

/// A cache of bind groups, keyed by pipeline and resources. It keeps those resources alive, so it should belong to the
/// owner of the largest of them.
#[derive(Clone)]
pub struct BindGroups(SharedCache<(wgpu::ComputePipeline, Vec<Resource>), wgpu::BindGroup>);

impl Default for BindGroups {
    fn default() -> Self {
        Self(SharedCache::new(4096))
    }
}

impl BindGroups {
    pub fn clear(&self) {
        lock(&self.0.0).clear();
    }

    pub(super) fn get(
        &self,
        gpu: &Gpu,
        pipeline: &wgpu::ComputePipeline,
        bindings: &[Binding],
    ) -> wgpu::BindGroup {
        let resource = |binding: &Binding| match *binding {
            Binding::Buffer(_, buffer) => Resource::Buffer(buffer.clone()),
            Binding::Texture(_, view) => Resource::Texture(view.clone()),
            Binding::Sampler(_, sampler) => Resource::Sampler(sampler.clone()),
        };
        let key = (pipeline.clone(), bindings.iter().map(resource).collect());
        self.0.get_or_make(key, || gpu.bind(&pipeline.get_bind_group_layout(0), bindings))
    }
}
