//! Chooses an adapter, and opens a device on it.

use std::sync::{Arc, Mutex, OnceLock};

use super::{
    AdapterClass, Bytes, Capacity, Gpu, GpuError, KernelConfig, SharedCache, note_failure,
};
use crate::platform;
use crate::words::{ToMessage, message};

/// The size of each pipeline cache: enough for a few dozen rules. Tests need more, since they all share one device.
const PIPELINES: usize = if cfg!(test) { 4096 } else { 128 };
/// The number of cached uniform buffers, which is more than steady stepping uses. On DirectX each takes 64 KiB.
const UNIFORMS: usize = 1024;
/// Beyond this share of the memory that the system grants, an allocation fails instead of being paged out.
const MOST_PERCENT_OF_MEMORY: u8 = 95;

/// The user's choice of adapter and memory budget.
#[derive(Clone, Debug, Default)]
pub struct Preference {
    /// The adapter's position in [`adapters`], counted from 1, or part of its name.
    pub adapter: Option<String>,
    pub memory: Option<Bytes>,
}

impl Preference {
    /// Returns the memory budget that [`Gpu::open`] would give, without opening a device. If there is no adapter the
    /// budget is unlimited, so that the error reported is the missing adapter.
    pub async fn budget(&self) -> u64 {
        if let Some(Bytes(chosen)) = self.memory {
            return chosen;
        }
        let adapters = self.adapters(&headless_instance()).await.unwrap_or_default();
        adapters.first().map_or(u64::MAX, |adapter| Capacity::of(adapter, None).memory.0)
    }

    /// Returns the class of the adapter that would be opened. With none, it is the slowest class.
    pub async fn class(&self) -> AdapterClass {
        let adapters = self.adapters(&headless_instance()).await.unwrap_or_default();
        adapters.first().map_or(AdapterClass::Software, |it| AdapterClass::of(&it.get_info()))
    }

    /// Returns the adapters that match this preference, or else `WGPU_ADAPTER_NAME` or Slurm's choice, the best first.
    async fn adapters(&self, instance: &wgpu::Instance) -> Result<Vec<wgpu::Adapter>, GpuError> {
        match self.adapter.clone().or_else(|| std::env::var("WGPU_ADAPTER_NAME").ok()) {
            Some(wanted) => matching(adapters(instance).await, &wanted),
            None => {
                let mut all = adapters(instance).await;
                let infos = Vec::from_iter(all.iter().map(wgpu::Adapter::get_info));
                let given = super::slurm::given_adapter(&infos, |name| std::env::var(name).ok());
                Ok(given.map(|at| vec![all.remove(at)]).unwrap_or(all))
            }
        }
    }
}

/// Returns every adapter that can run compute shaders, the best first. `WGPU_POWER_PREF=low` puts integrated ones
/// first.
pub async fn adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut adapters = platform::adapters(instance).await;
    adapters.retain(|adapter| {
        adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
    });
    let saves_power = wgpu::PowerPreference::from_env() == Some(wgpu::PowerPreference::LowPower);
    adapters.sort_by_key(|adapter| {
        let (class, backend) = (AdapterClass::of(&adapter.get_info()), adapter.get_info().backend);
        (saves_power && class != AdapterClass::Integrated, class, rank(backend))
    });
    adapters
}

/// Ranks back ends, the best lowest. Without `dxcompiler.dll`, DirectX uses FXC, which is very slow on long kernels.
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

/// Creates an instance for work without a window. `WGPU_BACKEND` restricts its back ends.
pub fn headless_instance() -> wgpu::Instance {
    instance(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
}

fn matching(
    mut adapters: Vec<wgpu::Adapter>,
    wanted: &str,
) -> Result<Vec<wgpu::Adapter>, GpuError> {
    let names: Vec<String> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
    match wanted.parse::<usize>() {
        // A number of 100 or more is probably part of a model name, such as 4090.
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
    /// Opens the best adapter that matches the preference and can draw to `surface`. An adapter that fails to give a
    /// device is skipped, because a remote desktop or Wine may list one that does not work.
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
            match Self::open_adapter(adapter, capacity, Arc::default()).await {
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

    /// Opens another device on the same adapter, with its own queue and its own failures.
    pub async fn reopen(&self) -> Result<Self, GpuError> {
        Self::open_adapter(self.adapter.clone(), self.capacity, self.kernel_config.clone()).await
    }

    async fn open_adapter(
        adapter: wgpu::Adapter,
        capacity: Capacity,
        kernel_config: Arc<Mutex<Option<KernelConfig>>>,
    ) -> Result<Self, GpuError> {
        let request = adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("Vida"),
            required_features: adapter.features()
                & (wgpu::Features::TIMESTAMP_QUERY | wgpu::Features::SUBGROUP),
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
        let placeholder = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("placeholder"),
            size: 4,
            usage: wgpu::BufferUsages::STORAGE,
            mapped_at_creation: false,
        });

        let gpu = Self {
            hides_failures: adapter.get_info().backend == wgpu::Backend::Metal,
            presents: false,
            gives_way: None,
            adapter,
            device,
            queue,
            capacity,
            placeholder,
            kernel_config,
            failure,
            outstanding: Arc::default(),
            memory_used: Arc::default(),
            pipelines: [(); 2].map(|()| SharedCache::new(PIPELINES)),
            render_pipelines: SharedCache::new(PIPELINES),
            uniforms: SharedCache::new(UNIFORMS),
            spare_staging: Arc::default(),
            #[cfg(test)]
            simulation: None,
        };
        let (name, driver, budget) = (gpu.name(), gpu.driver(), capacity.memory);
        log::info!("opened {name} ({driver}), with a memory budget of {budget}");
        // The queries may need a shader, which the first frame should not have to compile.
        gpu.recycle_queries(gpu.take_queries());
        Ok(gpu)
    }
}
