//! The adapter and its limits, shader assembly, rationed work and readback.

mod binding;
mod capacity;
mod kernel_config;
mod memory;
mod opening;
mod pacer;
pub mod pass;
mod queries;
mod queue;
mod readback;
mod reuse;
mod shader;
#[cfg(test)]
pub mod simulation;
mod slurm;
mod staging;
#[cfg(test)]
pub mod validation;
mod work;

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::task::{Context, Poll, Waker};

use futures_lite::future;
use glam::UVec3;

pub use binding::Binding;
pub use capacity::{AdapterClass, Bytes, Capacity};
pub use kernel_config::KernelConfig;
pub use memory::Lease;
pub use opening::{Preference, adapters, headless_instance, instance};
pub use pacer::Pacer;
use queue::SubmissionQueue;
pub use readback::Readback;
pub use reuse::BindGroups;
use reuse::SharedCache;
use shader::ShaderKey;
pub use shader::{Shader, StructLayout};
pub(crate) use shader::{shared_struct, wgsl};
pub use work::{Submission, Work};

use crate::platform::{self, Worker};
use crate::words::{Message, ToMessage, message};

#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum GpuError {
    NoAdapter,
    Unknown { wanted: String, known: Vec<String> },
    Unusable { name: String, reason: Message },
    OutOfMemory,
    NoVolumes,
    Driver(Message),
}

impl ToMessage for GpuError {
    fn message(&self) -> Message {
        match self {
            Self::NoAdapter => message!("no-adapter"),
            Self::Unknown { wanted, known } => {
                message!("adapter-unknown", wanted, known = known.join(", and "))
            }
            Self::Unusable { name, reason } => message!("adapter-unusable", name, reason),
            Self::OutOfMemory => message!("out-of-memory"),
            Self::NoVolumes => message!("no-volumes"),
            Self::Driver(cause) => message!("driver-failed", cause),
        }
    }
}

impl GpuError {
    fn lost() -> Self {
        Self::Driver(message!("device-lost"))
    }
}

impl From<wgpu::Error> for GpuError {
    fn from(error: wgpu::Error) -> Self {
        match error {
            wgpu::Error::OutOfMemory { .. } => Self::OutOfMemory,
            other => Self::Driver(other.to_string().message()),
        }
    }
}

/// Records a device failure. Only the first is kept, since later ones are its consequences.
fn note_failure(first: &OnceLock<GpuError>, failure: GpuError) {
    log::error!("{failure}");
    _ = first.set(failure);
    platform::notify();
}

/// An open device and its caches. Clones share them.
#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub capacity: Capacity,
    /// A tiny buffer to bind to a storage binding that a dispatch does not use.
    pub placeholder: wgpu::Buffer,
    /// The configuration that calibration chose, if it has run.
    kernel_config: Arc<Mutex<Option<KernelConfig>>>,
    failure: Arc<OnceLock<GpuError>>,
    /// Whether the back end can report failed work as complete, as Metal does.
    hides_failures: bool,
    /// Whether the device was opened for a window.
    presents: bool,
    /// While this is set, the long jobs of this handle give way to other work.
    gives_way: Option<Arc<AtomicBool>>,
    outstanding: Arc<SubmissionQueue>,
    memory_used: Arc<memory::MemoryUsed>,
    /// Compute pipelines by shader and entry point. Fixed shaders have the first cache and generated kernels the
    /// second, so that kernels cannot evict fixed shaders.
    pipelines: [SharedCache<(ShaderKey, &'static str), wgpu::ComputePipeline>; 2],
    render_pipelines:
        SharedCache<(ShaderKey, &'static str, wgpu::ColorTargetState), wgpu::RenderPipeline>,
    uniforms: SharedCache<Vec<u8>, wgpu::Buffer>,
    spare_staging: Arc<Mutex<Vec<wgpu::Buffer>>>,
    #[cfg(test)]
    pub simulation: Option<Arc<simulation::Simulation>>,
}

/// Locks a mutex, ignoring poisoning: a panic never leaves this module's data half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Gpu {
    /// Returns the configuration for new kernels: the calibrated one, or else the default for this class of adapter.
    pub fn kernel_config(&self) -> KernelConfig {
        lock(&self.kernel_config).unwrap_or_else(|| KernelConfig::usual(&self.capacity))
    }

    pub fn is_calibrated(&self) -> bool {
        lock(&self.kernel_config).is_some()
    }

    pub fn set_kernel_config(&self, kernel_config: KernelConfig) {
        *lock(&self.kernel_config) = Some(kernel_config);
    }

    /// Returns the same device, with a kernel configuration that earlier clones do not share.
    #[cfg(test)]
    pub fn with_kernel_config(self, kernel_config: KernelConfig) -> Self {
        Self { kernel_config: Arc::new(Some(kernel_config).into()), ..self }
    }

    /// Returns the same device, with a memory budget that earlier clones do not share.
    pub fn with_budget(self, memory: Bytes) -> Self {
        Self { capacity: Capacity { memory, ..self.capacity }, memory_used: Arc::default(), ..self }
    }

    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    /// Returns the names of the back end and the driver, and the driver's version.
    pub fn driver(&self) -> String {
        let wgpu::AdapterInfo { backend, driver, driver_info, .. } = self.adapter.get_info();
        format!("{backend} {driver} {driver_info}").split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Fails on wgpu's OpenGL back end, which writes only the first slice of a 3D texture.
    pub fn check_3d_textures(&self) -> Result<(), GpuError> {
        if self.adapter.get_info().backend == wgpu::Backend::Gl {
            Err(GpuError::NoVolumes)
        } else {
            Ok(())
        }
    }

    /// Returns a warning for the user if this is a software adapter.
    pub fn caveat(&self) -> Option<String> {
        let is_software = self.capacity.class == AdapterClass::Software;
        is_software.then(|| {
            format!("{} is a software adapter: exact, but far slower than a GPU", self.name())
        })
    }

    /// Fails with the first error that the driver reported, if any. After an error, no result can be trusted.
    pub fn check(&self) -> Result<(), GpuError> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Runs `make` in error scopes, and also returns their first error. That error does not mark the device as failed.
    pub fn scoped<T>(&self, make: impl FnOnce() -> T) -> (T, future::Boxed<Result<(), GpuError>>) {
        let push = |&filter| self.device.push_error_scope(filter);
        let scopes = Vec::from_iter(platform::ERROR_FILTERS.iter().map(push));
        let made = make();
        // A failed allocation invalidates whatever is made from it, so a memory error is reported first.
        let errors = Vec::from_iter(scopes.into_iter().rev().map(wgpu::ErrorScopeGuard::pop));
        let first_error = async move {
            for error in errors {
                error.await.map_or(Ok(()), Err)?;
            }
            Ok(())
        };
        (made, Box::pin(first_error))
    }

    /// Runs `allocate`, which may run out of GPU memory, and never waits. A native driver reports that at once, and the
    /// device stays usable. A browser reports it later, and the device is then marked as failed.
    pub fn try_allocating<T>(&self, allocate: impl FnOnce() -> T) -> Result<T, GpuError> {
        let (made, mut outcome) = self.scoped(allocate);
        if let Poll::Ready(outcome) = outcome.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        {
            return outcome.map(|()| made);
        }
        let gpu = self.clone();
        Worker::spawn(async move || outcome.await.unwrap_or_else(|failure| gpu.fail(failure)));
        Ok(made)
    }

    fn fail(&self, failure: GpuError) {
        note_failure(&self.failure, failure);
    }

    /// Runs a call that may panic on a lost device, and returns `None` if it does. See [`platform::catch_gpu_panic`].
    pub fn catch_gpu_panic<T>(&self, call: impl FnOnce() -> T) -> Option<T> {
        platform::catch_gpu_panic(call).or_else(|| {
            self.fail(GpuError::lost());
            None
        })
    }

    /// Returns the pipeline for an entry point, from an LRU cache or else newly compiled.
    pub fn compute_pipeline(&self, shader: &Shader, entry: &'static str) -> wgpu::ComputePipeline {
        let cache = &self.pipelines[usize::from(shader.is_generated())];
        cache.get_or_make((shader.identity(), entry), || {
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(shader.name),
                layout: None,
                module: &self.module(shader),
                entry_point: Some(entry),
                // No shader reads workgroup memory before writing it, and wgpu would clear it in one invocation.
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            })
        })
    }

    /// Compiles every compute entry point of a fixed shader, so that no frame has to.
    pub fn compile(&self, shader: &Shader) {
        shader.compute_entries().for_each(|entry| _ = self.compute_pipeline(shader, entry));
    }

    fn module(&self, shader: &Shader) -> wgpu::ShaderModule {
        log::debug!("compiling {}", shader.name);
        #[cfg(test)]
        validation::check(shader);
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(shader.name),
            source: wgpu::ShaderSource::Wgsl(shader.source().into()),
        })
    }

    pub fn bind(&self, layout: &wgpu::BindGroupLayout, bindings: &[Binding]) -> wgpu::BindGroup {
        let entries: Vec<_> = bindings.iter().map(Binding::entry).collect();
        let descriptor =
            wgpu::BindGroupDescriptor { label: Some("bindings"), layout, entries: &entries };
        self.device.create_bind_group(&descriptor)
    }

    /// Returns a uniform buffer that holds `value`. Recently used buffers are cached by their bytes.
    pub fn uniform(&self, value: &impl bytemuck::Pod) -> wgpu::Buffer {
        let bytes = bytemuck::bytes_of(value);
        self.uniforms.get_or_make(bytes.into(), || {
            self.upload("uniform", bytes, wgpu::BufferUsages::UNIFORM)
        })
    }

    /// Creates a buffer that holds `contents`, whose length must be a multiple of 4.
    pub fn upload(&self, label: &str, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        // wgpu creates a second buffer for staging.
        self.count_buffers(2);
        let size = contents.len() as u64;
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: true };
        let buffer = self.device.create_buffer(&descriptor);
        match buffer.get_mapped_range_mut(..) {
            Ok(mut bytes) => bytes.copy_from_slice(contents),
            Err(_) => self.fail(GpuError::lost()),
        }
        buffer.unmap();
        buffer
    }

    /// Creates a zeroed storage buffer.
    pub fn storage(&self, label: &str, size: u64) -> wgpu::Buffer {
        use wgpu::BufferUsages as Usage;
        self.buffer(label, size, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)
    }

    fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.count_buffers(1);
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        self.device.create_buffer(&descriptor)
    }

    /// Creates a 2D texture with `TEXTURE_BINDING` and `usage`. `adjust` can change the descriptor first.
    pub fn texture(
        &self,
        label: &str,
        size: UVec3,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
        adjust: impl FnOnce(&mut wgpu::TextureDescriptor),
    ) -> wgpu::TextureView {
        let mut descriptor = wgpu::TextureDescriptor {
            label: Some(label),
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

/// Returns a view of one mip level of a texture.
pub fn mip(texture: &wgpu::TextureView, level: u32) -> wgpu::TextureView {
    texture.texture().create_view(&wgpu::TextureViewDescriptor {
        base_mip_level: level,
        mip_level_count: Some(1),
        ..Default::default()
    })
}
