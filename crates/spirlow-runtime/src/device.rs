//! Finding and opening devices, and launching on them, whatever the API.

use std::time::Duration;

use spirlow::reflection::Kernel;
use spirlow::{Api, Binary, DeviceProfile};

use crate::error::{ErrorKind, Result};
use crate::plan::{Plan, Readback};
use crate::{Array, Value, opencl, vulkan};

/// A device that can run kernels.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// The name that its driver gives it.
    pub name: String,
    /// What sort of processor it is.
    pub kind: DeviceKind,
    /// Its API, versions and features.
    pub profile: DeviceProfile,
}

/// The sorts of device, in the order in which [`Device::open`] prefers them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[non_exhaustive]
pub enum DeviceKind {
    /// A GPU with memory of its own.
    DiscreteGpu,
    /// A GPU that shares the host's memory.
    IntegratedGpu,
    /// A virtual GPU or an accelerator.
    Other,
    /// A driver that runs kernels on the host's processor.
    Cpu,
}

/// The devices of one API that take SPIR-V, the preferred one first. With none, the error says what to install.
pub fn devices(api: Api) -> Result<Vec<DeviceInfo>> {
    Ok(find(api, false)?.iter().map(|backend| backend.info().clone()).collect())
}

fn find(api: Api, validate: bool) -> Result<Vec<Box<dyn Backend>>> {
    let mut found = match api {
        Api::Vulkan => vulkan::devices(validate)?,
        Api::OpenCl => opencl::devices()?,
    };
    found.sort_by_key(|backend| backend.info().kind);
    Ok(found)
}

/// One device of one API.
pub(crate) trait Backend: Send + Sync {
    fn info(&self) -> &DeviceInfo;
    fn largest_buffer(&self) -> u64;
    /// Checks the device's limits, builds the kernel and allocates the plan's buffers.
    fn prepare(&self, binary: &Binary, kernel: &Kernel, plan: &mut Plan) -> Result<Box<dyn Prepared>>;
}

/// A kernel with its buffers, which are numbered as in the plan.
pub(crate) trait Prepared: Send {
    fn upload(&mut self, buffer: usize, contents: &[u8]) -> Result<()>;
    fn download(&mut self, buffer: usize, contents: &mut [u8]) -> Result<()>;
    fn run(&mut self) -> Result<Duration>;
}

/// An open device. Keep it for many launches: opening one is slow.
pub struct Device(Box<dyn Backend>);

impl Device {
    /// Opens the preferred device whose name contains `name`, in any case, or the preferred one of all.
    pub fn open(api: Api, name: Option<&str>) -> Result<Self> {
        Self::choose(api, find(api, false)?, name)
    }

    /// Like [`Device::open`], but on Vulkan the Khronos validation layer is on, and any error that it reports fails
    /// the call that caused it.
    pub fn open_validated(api: Api, name: Option<&str>) -> Result<Self> {
        Self::choose(api, find(api, true)?, name)
    }

    fn choose(api: Api, mut found: Vec<Box<dyn Backend>>, name: Option<&str>) -> Result<Self> {
        let name = name.unwrap_or_default();
        let names: Vec<&str> = found.iter().map(|backend| backend.info().name.as_str()).collect();
        match names.iter().position(|full| full.to_lowercase().contains(&name.to_lowercase())) {
            Some(position) => Ok(Self(found.swap_remove(position))),
            None => Err(ErrorKind::Unavailable
                .error(format!("no {api} device has '{name}' in its name; there are: {}", names.join("; ")))),
        }
    }

    /// Its name and its features.
    pub fn info(&self) -> &DeviceInfo {
        self.0.info()
    }

    /// Checks `arguments` against the reflection and the device's limits, builds the kernel and uploads them.
    ///
    /// `grid` counts workgroups. The binary may come from any compiler, as long as its reflection is true.
    pub fn prepare(&self, binary: &Binary, kernel: &str, grid: [u32; 3], arguments: &[Value]) -> Result<Launch> {
        let reflection = &binary.reflection;
        let kernel = reflection.kernel(kernel).ok_or_else(|| {
            let names: Vec<&str> = reflection.kernels.iter().map(|kernel| kernel.name.as_str()).collect();
            ErrorKind::Arguments.error(format!("there is no kernel '{kernel}'; there are: {}", names.join(", ")))
        })?;
        let mut lacks = self.info().profile.lacks(reflection);
        if !matches!(kernel.execution_model, spirlow::ExecutionModel::GLCompute | spirlow::ExecutionModel::Kernel) {
            lacks.push(format!("a way to launch a {:?} shader on its own", kernel.execution_model));
        }
        if !lacks.is_empty() {
            let (device, lacks) = (&self.info().name, lacks.join(", "));
            return Err(ErrorKind::Unsupported.error(format!("'{device}' lacks what the binary needs: {lacks}")));
        }
        let mut plan = Plan::new(kernel, grid, arguments, self.0.largest_buffer())?;
        let prepared = self.0.prepare(binary, kernel, &mut plan)?;
        let mut launch = Launch { plan, prepared };
        launch.reset()?;
        Ok(launch)
    }
}

impl std::fmt::Debug for Device {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Device").field(&self.info().name).finish()
    }
}

/// A kernel with its arguments on the device, ready to run any number of times.
pub struct Launch {
    plan: Plan,
    prepared: Box<dyn Prepared>,
}

impl Launch {
    /// Runs the kernel on what its buffers hold now, waits for it, and returns the time that the device measured.
    pub fn run(&mut self) -> Result<Duration> {
        if self.plan.grid.contains(&0) { Ok(Duration::ZERO) } else { self.prepared.run() }
    }

    /// Puts the arguments that were given back into the buffers.
    pub fn reset(&mut self) -> Result<()> {
        let mut buffers = self.plan.buffers.iter().enumerate();
        buffers.try_for_each(|(number, buffer)| self.prepared.upload(number, &buffer.contents))
    }

    /// What a memref argument holds now, with the shape and type that came in.
    pub fn read(&mut self, argument: usize) -> Result<Array> {
        match self.plan.results.get(argument) {
            Some(Some(Readback::Unchanged(array))) => Ok(array.clone()),
            Some(Some(Readback::Buffer(number, placement))) => {
                let mut contents = vec![0; self.plan.buffers[*number].contents.len()];
                self.prepared.download(*number, &mut contents)?;
                Ok(placement.gather(&contents))
            }
            _ => Err(ErrorKind::Arguments.error(format!("argument {argument} is not a memref"))),
        }
    }
}

impl std::fmt::Debug for Launch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Launch").field("grid", &self.plan.grid).finish_non_exhaustive()
    }
}
