//! Chooses an adapter, and opens a device on it.

use std::sync::{Arc, Mutex, OnceLock};

use super::{Bytes, Capacity, Class, Gpu, GpuError, Shape};

/// What the user has said about the GPU.
#[derive(Clone, Debug, Default)]
pub struct Preference {
    /// Its number among [`adapters`], from 1, or part of its name.
    pub adapter: Option<String>,
    pub memory: Option<Bytes>,
}

/// Every adapter that can run compute shaders, the most promising first. With `WGPU_POWER_PREF=low`
/// that is an integrated one.
pub fn adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| {
        adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
    });
    let saves_power = wgpu::PowerPreference::from_env() == Some(wgpu::PowerPreference::LowPower);
    adapters.sort_by_key(|adapter| {
        let (class, backend) = (Class::of(&adapter.get_info()), adapter.get_info().backend);
        (saves_power && class != Class::Integrated, class, backend == wgpu::Backend::Gl)
    });
    adapters
}

/// An instance for work without a window. `WGPU_BACKEND` narrows it.
pub fn headless_instance() -> wgpu::Instance {
    wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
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
    /// Opens the best adapter that can draw to `surface`, among those that the preference names, or
    /// else `WGPU_ADAPTER_NAME`.
    pub fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface>,
        preference: &Preference,
    ) -> Result<Self, GpuError> {
        let wanted = preference.adapter.clone().or_else(|| std::env::var("WGPU_ADAPTER_NAME").ok());
        let all = adapters(instance);
        let adapters = if let Some(wanted) = wanted { matching(all, &wanted)? } else { all };
        let name = adapters.first().ok_or(GpuError::NoAdapter)?.get_info().name;
        let can_draw = |it: &wgpu::Adapter| surface.is_none_or(|to| it.is_surface_supported(to));
        let reason = "it cannot draw to this window".into();
        let adapter =
            adapters.into_iter().find(can_draw).ok_or(GpuError::Unusable { name, reason })?;
        let capacity = Capacity::of(&adapter, preference.memory);
        Self::on(adapter, capacity, Arc::default())
    }

    /// Another device on the same adapter, with its own queue and its own failures.
    pub fn reopen(&self) -> Result<Self, GpuError> {
        Self::on(self.adapter.clone(), self.capacity, self.shape.clone())
    }

    fn on(
        adapter: wgpu::Adapter,
        capacity: Capacity,
        shape: Arc<Mutex<Option<Shape>>>,
    ) -> Result<Self, GpuError> {
        let request = adapter.request_device(&wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        });
        let (device, queue) = pollster::block_on(request).map_err(|error| GpuError::Unusable {
            name: adapter.get_info().name,
            reason: error.to_string(),
        })?;

        let failure = Arc::<OnceLock<GpuError>>::default();
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => GpuError::OutOfMemory,
                other => GpuError::Driver(other.to_string()),
            });
        }));
        device.set_device_lost_callback(move |_, _| {
            on_loss.get_or_init(|| GpuError::Driver("the device was lost".into()));
        });
        let nothing = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("nothing"),
            size: 4,
            usage: wgpu::BufferUsages::STORAGE,
            mapped_at_creation: false,
        });

        Ok(Self {
            adapter,
            device,
            queue,
            capacity,
            nothing,
            shape,
            failure,
            pipelines: Arc::default(),
            submitting: Arc::default(),
        })
    }
}
