//! Chooses an adapter, and opens a device on it.

use std::sync::{Arc, Mutex, OnceLock};

use super::{Bytes, Capacity, Class, Gpu, GpuError, KernelConfig, SharedCache, note_failure};
use crate::platform;
use crate::words::{Worded, message};

/// Room for the kernels of a few dozen rules. The tests share a device, and every kernel on it.
const PIPELINES: usize = if cfg!(test) { 4096 } else { 128 };
/// More than steady stepping uses. On DirectX each takes 64 KiB.
const UNIFORMS: usize = 1024;
/// Past this share of what the system grants, an allocation fails, where it would have been paged out.
const MOST_PERCENT_OF_MEMORY: u8 = 95;

/// What the user has said about the GPU.
#[derive(Clone, Debug, Default)]
pub struct Preference {
    /// Its number among [`adapters`], from 1, or part of its name.
    pub adapter: Option<String>,
    pub memory: Option<Bytes>,
}

impl Preference {
    /// The memory budget that [`Gpu::open`] would give, found without opening a device. With no
    /// adapter there is no limit, so that its lack is what gets reported.
    pub async fn budget(&self) -> u64 {
        if let Some(Bytes(chosen)) = self.memory {
            return chosen;
        }
        let adapters = self.adapters(&headless_instance()).await.unwrap_or_default();
        adapters.first().map_or(u64::MAX, |adapter| Capacity::of(adapter, None).memory.0)
    }

    /// Those that it names, or else `WGPU_ADAPTER_NAME` does, the most promising first.
    async fn adapters(&self, instance: &wgpu::Instance) -> Result<Vec<wgpu::Adapter>, GpuError> {
        match self.adapter.clone().or_else(|| std::env::var("WGPU_ADAPTER_NAME").ok()) {
            Some(wanted) => matching(adapters(instance).await, &wanted),
            None => Ok(adapters(instance).await),
        }
    }
}

/// Every adapter that can run compute shaders, the most promising first. With `WGPU_POWER_PREF=low`
/// that is an integrated one.
pub async fn adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut adapters = platform::adapters(instance).await;
    adapters.retain(|adapter| {
        adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
    });
    let saves_power = wgpu::PowerPreference::from_env() == Some(wgpu::PowerPreference::LowPower);
    adapters.sort_by_key(|adapter| {
        let (class, backend) = (Class::of(&adapter.get_info()), adapter.get_info().backend);
        (saves_power && class != Class::Integrated, class, rank(backend))
    });
    adapters
}

/// Unless it finds `dxcompiler.dll`, DirectX compiles with FXC, which is very slow on long kernels.
fn rank(backend: wgpu::Backend) -> u8 {
    match backend {
        wgpu::Backend::Gl => 2,
        wgpu::Backend::Dx12 => 1,
        _ => 0,
    }
}

pub fn instance(mut descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    // A debug build would otherwise load the validation layers and put its sources in every shader, which
    // slows the tests. `WGPU_VALIDATION=1` and `WGPU_DEBUG=1` bring those back.
    descriptor.flags = wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL.with_env();
    descriptor.memory_budget_thresholds.for_resource_creation = Some(MOST_PERCENT_OF_MEMORY);
    wgpu::Instance::new(descriptor)
}

/// An instance for work without a window. `WGPU_BACKEND` narrows it.
pub fn headless_instance() -> wgpu::Instance {
    instance(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
}

fn matching(
    mut adapters: Vec<wgpu::Adapter>,
    wanted: &str,
) -> Result<Vec<wgpu::Adapter>, GpuError> {
    let names: Vec<String> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
    match wanted.parse::<usize>() {
        // A larger number is more likely a model's, such as 4090.
        Ok(number) if (1..=adapters.len()).contains(&number) => {
            adapters = vec![adapters.remove(number - 1)]
        }
        Ok(..100) => adapters.clear(),
        _ => {
            adapters.retain(|it| it.get_info().name.to_lowercase().contains(&wanted.to_lowercase()))
        }
    }
    if adapters.is_empty() && !names.is_empty() {
        let known = (1..).zip(names).map(|(number, name)| format!("{number}, {name}")).collect();
        return Err(GpuError::Unknown { wanted: format!("{wanted:?}"), known });
    }
    Ok(adapters)
}

impl Gpu {
    /// Opens the best adapter that can draw to `surface`, among those that the preference names. One that
    /// gives no device is passed over, as a remote desktop or Wine may list one that does not work.
    pub async fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        preference: &Preference,
    ) -> Result<Self, GpuError> {
        let adapters = preference.adapters(instance).await?;
        let name = adapters.first().ok_or(GpuError::NoAdapter)?.get_info().name;
        let can_draw = |it: &wgpu::Adapter| surface.is_none_or(|to| it.is_surface_supported(to));
        let mut first_failure = None;
        for adapter in adapters.into_iter().filter(can_draw) {
            let capacity = Capacity::of(&adapter, preference.memory);
            match Self::on(adapter, capacity, Arc::default()).await {
                Ok(gpu) => return Ok(Self { presents: surface.is_some(), ..gpu }),
                Err(failure) => {
                    log::warn!("{failure}");
                    first_failure.get_or_insert(failure);
                }
            }
        }
        Err(first_failure
            .unwrap_or(GpuError::Unusable { name, reason: message!("adapter-cannot-draw") }))
    }

    /// Another device on the same adapter, with its own queue and its own failures.
    pub async fn reopen(&self) -> Result<Self, GpuError> {
        Self::on(self.adapter.clone(), self.capacity, self.kernel_config.clone()).await
    }

    async fn on(
        adapter: wgpu::Adapter,
        capacity: Capacity,
        kernel_config: Arc<Mutex<Option<KernelConfig>>>,
    ) -> Result<Self, GpuError> {
        let request = adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("Vida"),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        });
        let (device, queue) = request.await.map_err(|error| GpuError::Unusable {
            name: adapter.get_info().name,
            reason: error.to_string().message(),
        })?;

        let failure = Arc::<OnceLock<GpuError>>::default();
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error| note_failure(&on_error, error.into())));
        device.set_device_lost_callback(move |_, _| note_failure(&on_loss, GpuError::lost()));
        let nothing = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("nothing"),
            size: 4,
            usage: wgpu::BufferUsages::STORAGE,
            mapped_at_creation: false,
        });

        let gpu = Self {
            hides_failures: adapter.get_info().backend == wgpu::Backend::Metal,
            presents: false,
            adapter,
            device,
            queue,
            capacity,
            nothing,
            kernel_config,
            failure,
            outstanding: Arc::default(),
            filled: Arc::default(),
            pipelines: [(); 2].map(|()| SharedCache::new(PIPELINES)),
            render_pipelines: SharedCache::new(PIPELINES),
            uniforms: SharedCache::new(UNIFORMS),
            spare_staging: Arc::default(),
            #[cfg(test)]
            simulation: None,
        };
        log::info!(
            "opened {} ({}), with a memory budget of {}",
            gpu.name(),
            gpu.driver(),
            capacity.memory
        );
        // A receipt may need a shader, which the first frame should not have to compile.
        gpu.keep_queries(gpu.take_queries());
        Ok(gpu)
    }
}
