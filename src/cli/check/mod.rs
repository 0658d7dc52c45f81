//! `vida check`: whether this adapter gives the right cells and pictures.

mod batches;
mod drawing;
mod stepping;

use serde::Serialize;

use pollster::FutureExt;

use super::arguments::CheckArguments;
use super::headless::Headless;
use super::{Failure, print};
use crate::gpu::Gpu;
use crate::world::WorldError;

/// A check. It returns a description of the problem, or `None` if it passes.
type Test = Box<dyn Fn(&Gpu) -> Result<Option<String>, WorldError>>;

#[derive(Serialize)]
struct CheckReport {
    version: &'static str,
    adapter: String,
    driver: String,
    limits: AdapterLimits,
    passed: bool,
    checks: Vec<CheckResult>,
}

#[derive(Serialize)]
struct AdapterLimits {
    /// In bytes.
    memory_budget: u64,
    texture_side: u32,
    workgroup_invocations: u32,
    workgroup_bytes: u32,
    timestamps: bool,
}

#[derive(Serialize)]
struct CheckResult {
    name: String,
    passed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
}

impl AdapterLimits {
    fn of(gpu: &Gpu) -> Self {
        let limits = gpu.device.limits();
        Self {
            memory_budget: gpu.capacity.memory.0,
            texture_side: gpu.capacity.texture_side,
            workgroup_invocations: limits.max_compute_invocations_per_workgroup,
            workgroup_bytes: limits.max_compute_workgroup_storage_size,
            timestamps: gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY),
        }
    }
}

pub fn check(arguments: &CheckArguments) -> Result<(), Failure> {
    let translate = |text: &str| if arguments.json { Ok(()) } else { print(text) };
    let mut gpu = Headless::open(&arguments.gpu)?.gpu;
    let (version, adapter, driver) = (env!("CARGO_PKG_VERSION"), gpu.name(), gpu.driver());
    let limits = AdapterLimits::of(&gpu);
    translate(&format!(
        "Vida {version} on {adapter}\n{driver}; {}\nA memory budget of {}, textures of {} a side, \
         workgroups of {} with {} bytes, and {}timestamps\n",
        gpu.capacity.class,
        gpu.capacity.memory,
        limits.texture_side,
        limits.workgroup_invocations,
        limits.workgroup_bytes,
        if limits.timestamps { "" } else { "no " },
    ))?;
    // Lift the memory budget: the checks' worlds are small, and a tight budget is meant for the user's worlds.
    gpu.capacity.memory.0 = u64::MAX;

    let mut checks = Vec::new();
    for (name, test) in
        stepping::tests(&gpu).into_iter().chain(batches::tests()).chain(drawing::tests(&gpu))
    {
        // If a check has broken the device, the remaining checks get a new one.
        if gpu.check().is_err() {
            gpu = gpu.reopen().block_on().unwrap_or(gpu);
        }
        let problem = test(&gpu).unwrap_or_else(|error| Some(error.to_string()));
        translate(&match &problem {
            None => format!("  ok      {name}"),
            Some(problem) => format!("  FAILED  {name}: {problem}"),
        })?;
        checks.push(CheckResult { name, passed: problem.is_none(), problem });
    }
    if let Err(refusal) = gpu.check_3d_textures() {
        translate(&format!("  Not drawn: {refusal}"))?;
    }

    let (failed, all) = (checks.iter().filter(|check| !check.passed).count(), checks.len());
    if arguments.json {
        let report = CheckReport { version, adapter, driver, limits, passed: failed == 0, checks };
        print(&serde_json::to_string(&report).expect("plain fields"))?;
    }
    if failed > 0 {
        return Err(Failure::Other(format!(
            "{failed} of {all} checks failed, so Vida cannot be trusted on this adapter: try a \
             newer driver, or another from `vida list adapters`"
        )));
    }
    translate(&format!("\nAll {all} checks passed."))
}
