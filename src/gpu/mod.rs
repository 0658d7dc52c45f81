//! The adapter and its limits, shader assembly, rationed work and readback.

mod capacity;
mod guard;
mod opening;
pub mod pass;
mod pipelines;
mod readback;
mod shader;
mod shape;
#[cfg(test)]
mod validation;
mod work;

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use glam::UVec3;

pub use capacity::{Bytes, Capacity, Class};
pub use guard::hush_guarded_panics;
pub use opening::{Preference, adapters, headless_instance};
use pipelines::Pipelines;
pub use readback::Readback;
pub use shader::{Shader, StructLayout};
pub(crate) use shader::{shared_struct, wgsl};
pub use shape::Shape;
pub use work::{Binding, Pacer, Submission, Work};

#[derive(Clone, Debug, thiserror::Error)]
pub enum GpuError {
    #[error(
        "no graphics adapter found: install your GPU's Vulkan, Metal or DirectX 12 driver \
         (on Debian, mesa-vulkan-drivers also runs without a GPU)"
    )]
    NoAdapter,
    #[error("no adapter matches {wanted}: there is {}", known.join(", and "))]
    Unknown { wanted: String, known: Vec<String> },
    #[error("the adapter {name} cannot be used: {reason}")]
    Unusable { name: String, reason: String },
    #[error("the adapter ran out of memory: choose a smaller size")]
    OutOfMemory,
    #[error("the stack and the 3D view need Vulkan, Metal or DirectX 12, and this is OpenGL")]
    NoVolumes,
    #[error("the graphics driver failed: {0}")]
    Driver(String),
}

/// An open adapter. Clones share it.
#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub capacity: Capacity,
    /// For a storage binding that a shader has no use for this time.
    pub nothing: wgpu::Buffer,
    /// The one that calibration chose.
    shape: Arc<Mutex<Option<Shape>>>,
    failure: Arc<OnceLock<GpuError>>,
    pipelines: Arc<Mutex<Pipelines>>,
    submitting: Arc<Mutex<()>>,
}

impl Gpu {
    /// For the kernels that are made from now on.
    pub fn shape(&self) -> Shape {
        self.chosen_shape().unwrap_or_else(|| Shape::candidates(self.capacity.class)[0])
    }

    pub fn is_calibrated(&self) -> bool {
        self.chosen_shape().is_some()
    }

    fn chosen_shape(&self) -> Option<Shape> {
        *self.shape.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_shape(&self, shape: Shape) {
        *self.shape.lock().unwrap_or_else(PoisonError::into_inner) = Some(shape);
    }

    /// The same device, with a shape that no other clone shares.
    #[cfg(test)]
    pub fn with_shape(self, shape: Shape) -> Self {
        Self { shape: Arc::new(Some(shape).into()), ..self }
    }

    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    /// The back end, and the driver with its version.
    pub fn driver(&self) -> String {
        let wgpu::AdapterInfo { backend, driver, driver_info, .. } = self.adapter.get_info();
        format!("{backend} {driver} {driver_info}").split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// wgpu's OpenGL back end writes only the first slice of a 3D texture.
    pub fn check_volumes(&self) -> Result<(), GpuError> {
        if self.adapter.get_info().backend == wgpu::Backend::Gl {
            Err(GpuError::NoVolumes)
        } else {
            Ok(())
        }
    }

    /// What the user should know about this adapter.
    pub fn caveat(&self) -> Option<String> {
        let is_software = self.capacity.class == Class::Software;
        is_software.then(|| {
            format!("{} is a software adapter: exact, but far slower than a GPU", self.name())
        })
    }

    /// The first error that the driver reported. After one, no result can be trusted.
    pub fn check(&self) -> Result<(), GpuError> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Runs `allocate`, which may exhaust the adapter's memory without harm to the rest.
    pub fn try_allocating<T>(&self, allocate: impl FnOnce() -> T) -> Result<T, GpuError> {
        // What is made from a failed allocation is invalid in turn.
        let follow_on = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let memory = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let made = allocate();
        match (pollster::block_on(memory.pop()), pollster::block_on(follow_on.pop())) {
            (Some(_), _) => Err(GpuError::OutOfMemory),
            (None, Some(error)) => Err(GpuError::Driver(error.to_string())),
            (None, None) => Ok(made),
        }
    }

    /// Keeps other threads from submitting, which configuring a surface cannot tolerate.
    pub fn hold_queue(&self) -> MutexGuard<'_, ()> {
        self.submitting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs the callbacks of finished work, without waiting.
    pub fn poll(&self) {
        self.poll_as(wgpu::PollType::Poll);
    }

    fn poll_as(&self, how: wgpu::PollType) {
        if let Some(Err(error)) = self.guard(|| self.device.poll(how)) {
            self.fail(error);
        }
    }

    fn fail(&self, cause: impl ToString) {
        self.failure.get_or_init(|| GpuError::Driver(cause.to_string()));
    }

    /// Calls `slice` until it answers that all is done, and waits for the result. Each call gets a
    /// quota worth some tens of milliseconds, and is recorded while the one before it runs.
    pub fn finish(&self, mut slice: impl FnMut(&mut Work) -> bool) -> Result<(), GpuError> {
        self.try_finish(|work| Ok(slice(work)))
    }

    /// Like [`Self::finish`], and a failure also ends it, once its work has been done.
    pub fn try_finish<E: From<GpuError>>(
        &self,
        mut slice: impl FnMut(&mut Work) -> Result<bool, E>,
    ) -> Result<(), E> {
        let mut pacer = Pacer::suiting(self.capacity.class);
        let mut running: Option<Submission> = None;
        loop {
            let mut work = self.work(pacer.quota());
            let done = slice(&mut work);
            let submission = work.submit();
            if let Some(before) = running.take() {
                before.wait()?;
                // Its time includes waiting for the slice before it.
                pacer.observe(before.cost, before.age() / 2, Duration::from_millis(40));
            }
            if !matches!(done, Ok(false)) {
                submission.wait()?;
                return done.map(drop);
            }
            running = Some(submission);
        }
    }

    /// Compiled on first use, and kept for as long as it is among the latest.
    pub fn compute_pipeline(&self, shader: &Shader, entry: &'static str) -> wgpu::ComputePipeline {
        let pipelines = || self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (shader.identity(), entry);
        let known = pipelines().find(&key);
        known.unwrap_or_else(|| {
            let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(shader.name),
                layout: None,
                module: &self.module(shader),
                entry_point: Some(entry),
                compilation_options: Default::default(),
                cache: None,
            });
            pipelines().keep(key, pipeline.clone());
            pipeline
        })
    }

    pub fn module(&self, shader: &Shader) -> wgpu::ShaderModule {
        #[cfg(test)]
        validation::check(shader);
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(shader.name),
            source: wgpu::ShaderSource::Wgsl(shader.source().into()),
        })
    }

    pub fn bind(&self, layout: &wgpu::BindGroupLayout, bindings: &[Binding]) -> wgpu::BindGroup {
        let entries: Vec<_> = bindings.iter().map(Binding::entry).collect();
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        self.device.create_bind_group(&descriptor)
    }

    pub fn uniform(&self, value: &impl bytemuck::Pod) -> wgpu::Buffer {
        self.upload(bytemuck::bytes_of(value), wgpu::BufferUsages::UNIFORM)
    }

    /// `contents` must be a whole number of words.
    pub fn upload(&self, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let size = contents.len() as u64;
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: true };
        let buffer = self.device.create_buffer(&descriptor);
        match buffer.get_mapped_range_mut(..) {
            Ok(mut bytes) => bytes.copy_from_slice(contents),
            Err(_) => self.fail("the device was lost"),
        }
        buffer.unmap();
        buffer
    }

    /// A storage buffer full of zeros.
    pub fn storage(&self, label: &str, size: u64) -> wgpu::Buffer {
        use wgpu::BufferUsages as Usage;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage: Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST,
            mapped_at_creation: false,
        })
    }

    /// A texture that shaders can read, and that can be put to `usage` too. `adjust` changes what
    /// else differs from a plain 2D texture.
    pub fn texture(
        &self,
        size: UVec3,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
        adjust: impl FnOnce(&mut wgpu::TextureDescriptor),
    ) -> wgpu::TextureView {
        let mut descriptor = wgpu::TextureDescriptor {
            label: None,
            size: extent(size),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        adjust(&mut descriptor);
        self.device.create_texture(&descriptor).create_view(&Default::default())
    }
}

pub fn extent(size: UVec3) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z }
}

/// One mip level of a texture.
pub fn mip(texture: &wgpu::TextureView, level: u32) -> wgpu::TextureView {
    texture.texture().create_view(&wgpu::TextureViewDescriptor {
        base_mip_level: level,
        mip_level_count: Some(1),
        ..Default::default()
    })
}
