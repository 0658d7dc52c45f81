//! Finds the GPU that Slurm has given a task. Slurm tells CUDA, ROCm and Level Zero, but Vulkan reads none of their
//! variables, so without this every task on a node would take the same card.

use super::AdapterClass;

const VARIABLES: [&str; 3] = ["CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "ZE_AFFINITY_MASK"];

/// Returns the index of the task's adapter among `adapters`, which have the best first. `None` outside Slurm, and
/// where the cluster hides the other cards itself.
pub(super) fn given_adapter(
    adapters: &[wgpu::AdapterInfo],
    variable: impl Fn(&str) -> Option<String>,
) -> Option<usize> {
    variable("SLURM_JOB_ID")?;
    let number = |name| variable(name)?.split(',').next()?.parse::<usize>().ok();
    let kind = |it: &wgpu::AdapterInfo| (AdapterClass::of(it), it.backend);
    let mut cards =
        Vec::from_iter((0..adapters.len()).filter(|&at| kind(&adapters[at]) == kind(&adapters[0])));
    // Slurm numbers cards in the order of the PCI bus.
    cards.sort_by_key(|&at| &adapters[at].device_pci_bus_id);
    cards.get(VARIABLES.into_iter().find_map(number)?).copied()
}

#[cfg(test)]
mod tests {
    use wgpu::Backend::{Gl, Vulkan};
    use wgpu::DeviceType::{Cpu, DiscreteGpu};

    use super::*;

    #[test]
    fn a_task_takes_its_card_by_the_order_of_the_bus() {
        let adapters = [
            (DiscreteGpu, Vulkan, "0000:af:00.0"),
            (DiscreteGpu, Vulkan, "0000:3b:00.0"),
            (DiscreteGpu, Gl, ""),
            (Cpu, Vulkan, ""),
        ];
        let adapters = adapters.map(|(device_type, backend, bus)| wgpu::AdapterInfo {
            device_pci_bus_id: bus.into(),
            ..wgpu::AdapterInfo::new(device_type, backend)
        });
        let given = |variables: &str| {
            let value = |name: &str| {
                let pairs = variables.split(' ').filter_map(|it| it.split_once('='));
                pairs.filter(|it| it.0 == name).map(|it| it.1.to_owned()).next()
            };
            given_adapter(&adapters, value)
        };
        assert_eq!(given("SLURM_JOB_ID=7 CUDA_VISIBLE_DEVICES=0"), Some(1));
        assert_eq!(given("SLURM_JOB_ID=7 ROCR_VISIBLE_DEVICES=1,0"), Some(0));
        for unchosen in
            ["CUDA_VISIBLE_DEVICES=1", "SLURM_JOB_ID=7", "SLURM_JOB_ID=7 CUDA_VISIBLE_DEVICES=2"]
        {
            assert_eq!(given(unchosen), None, "{unchosen}");
        }
    }
}
