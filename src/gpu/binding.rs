//! One entry of a bind group.

/// A resource and its `@binding` number.
#[derive(Clone, Copy)]
pub enum Binding<'a> {
    Buffer(u32, &'a wgpu::Buffer),
    Texture(u32, &'a wgpu::TextureView),
    Sampler(u32, &'a wgpu::Sampler),
}

impl Binding<'_> {
    pub(super) fn entry(&self) -> wgpu::BindGroupEntry<'_> {
        let (binding, resource) = match *self {
            Self::Buffer(at, buffer) => (at, buffer.as_entire_binding()),
            Self::Texture(at, view) => (at, wgpu::BindingResource::TextureView(view)),
            Self::Sampler(at, sampler) => (at, wgpu::BindingResource::Sampler(sampler)),
        };
        wgpu::BindGroupEntry { binding, resource }
    }
}
