//! Launching through OpenCL.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use opencl3::command_queue::{CL_QUEUE_PROFILING_ENABLE, CommandQueue};
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, Device};
use opencl3::error_codes::ClError;
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE, ClMem};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;
use spirlow::reflection::{Kernel, Slot};
use spirlow::{Binary, DeviceProfile, Version};

use crate::device::{Backend, Prepared};
use crate::error::{Error, ErrorKind, Result, within_limit};
use crate::plan::{Parameter, Plan};
use crate::{DeviceInfo, DeviceKind};

const INSTALL: &str = "install the OpenCL loader (ocl-icd) and your GPU's driver, or PoCL to run on the CPU";

fn failed(call: &'static str) -> impl Fn(ClError) -> Error {
    move |error| ErrorKind::Driver.error(format!("OpenCL: {call} failed with {error}"))
}

pub(crate) fn devices() -> Result<Vec<Box<dyn Backend>>> {
    // Some loaders and drivers set themselves up on the first call, with no lock of their own.
    static FIRST_CALL: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _alone = FIRST_CALL.lock();

    let platforms = opencl3::platform::get_platforms().unwrap_or_default();
    let ids = platforms.iter().flat_map(|platform| platform.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default());
    let usable = ids.filter_map(|id| {
        let device = Device::new(id);
        Some(Box::new(OpenCl { info: describe(&device)?, device, queue: OnceLock::new() }) as Box<dyn Backend>)
    });
    match usable.collect::<Vec<_>>() {
        usable if !usable.is_empty() => Ok(usable),
        _ if platforms.is_empty() => Err(ErrorKind::Unavailable.error(format!("no OpenCL driver found; {INSTALL}"))),
        _ => Err(ErrorKind::Unavailable.error(format!("no OpenCL device takes SPIR-V; {INSTALL}"))),
    }
}

/// Nothing for a device that takes no SPIR-V with 64-bit addresses.
fn describe(device: &Device) -> Option<DeviceInfo> {
    let languages = device.il_version().ok().filter(|_| device.address_bits().is_ok_and(|bits| bits == 64))?;
    let spirv = languages.split_whitespace().filter_map(|name| name.strip_prefix("SPIR-V_")?.parse().ok()).max()?;
    let version: Version = device.version().ok()?.split_whitespace().nth(1)?.parse().ok()?;

    let mut names: Vec<String> = device.extensions().ok()?.split_whitespace().map(String::from).collect();
    for feature in device.opencl_c_features().unwrap_or_default() {
        names.push(feature.name.iter().take_while(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect());
    }
    // Before 3.0 there is no list of features, and the version implies them.
    let implied = [
        (Version::new(1, 2), "__opencl_c_int64"),
        (Version::new(2, 0), "__opencl_c_generic_address_space"),
        (Version::new(2, 0), "__opencl_c_work_group_collective_functions"),
        (Version::new(2, 1), "__opencl_c_subgroups"),
    ];
    let implied = implied.into_iter().filter(|&(since, _)| (since..Version::new(3, 0)).contains(&version));
    names.extend(implied.map(|(_, name)| name.into()));

    let kind = match device.dev_type().ok()? {
        kind if kind & CL_DEVICE_TYPE_CPU != 0 => DeviceKind::Cpu,
        kind if kind & CL_DEVICE_TYPE_GPU == 0 => DeviceKind::Other,
        _ if device.host_unified_memory().unwrap_or(false) => DeviceKind::IntegratedGpu,
        _ => DeviceKind::DiscreteGpu,
    };
    Some(DeviceInfo { name: device.name().ok()?, kind, profile: DeviceProfile::opencl(version, spirv, names) })
}

struct OpenCl {
    info: DeviceInfo,
    device: Device,
    queue: OnceLock<Result<Arc<Queue>>>,
}

struct Queue {
    commands: CommandQueue,
    context: Context,
}

impl OpenCl {
    fn queue(&self) -> Result<Arc<Queue>> {
        let open = || {
            let context = Context::from_device(&self.device).map_err(failed("clCreateContext"))?;
            #[allow(deprecated, reason = "OpenCL 1.2 has no other way to make a queue")]
            let commands = CommandQueue::create_default(&context, CL_QUEUE_PROFILING_ENABLE)
                .map_err(failed("clCreateCommandQueue"))?;
            Ok(Arc::new(Queue { commands, context }))
        };
        self.queue.get_or_init(open).clone()
    }

    fn check_limits(&self, kernel: &Kernel, plan: &Plan) -> Result<()> {
        let (device, query) = (&self.device, failed("clGetDeviceInfo"));
        let sizes = device.max_work_item_sizes().map_err(&query)?;
        for ((axis, size), limit) in ["x", "y", "z"].into_iter().zip(plan.workgroup_size).zip(sizes) {
            let what = format_args!("the workgroup size in {axis}");
            within_limit(what, size.into(), limit as u64, "CL_DEVICE_MAX_WORK_ITEM_SIZES")?;
        }
        let limit = device.max_work_group_size().map_err(&query)? as u64;
        within_limit("the size of a workgroup", plan.invocations(), limit, "CL_DEVICE_MAX_WORK_GROUP_SIZE")?;

        let passed = plan.parameters.values().map(|parameter| match parameter {
            Parameter::WorkgroupBytes(bytes) => *bytes as u64,
            Parameter::Value(_) => 0,
        });
        let bytes = passed.fold(kernel.workgroup_memory_bytes, u64::saturating_add);
        let limit = device.local_mem_size().map_err(&query)?;
        within_limit("workgroup memory in bytes", bytes, limit, "CL_DEVICE_LOCAL_MEM_SIZE")?;

        let limit = device.max_constant_buffer_size().map_err(&query)?;
        plan.buffers
            .iter()
            .filter(|buffer| buffer.uniform)
            .try_for_each(|buffer| buffer.within_limit(limit, "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"))
    }

    fn build(&self, context: &Context, binary: &Binary, name: &str) -> Result<opencl3::kernel::Kernel> {
        if name.contains('\0') {
            return Err(ErrorKind::Arguments.error("the kernel's name holds a zero byte"));
        }
        let bytes = binary.to_bytes();
        let mut program = match self.info.profile.api_version() >= Version::new(2, 1) {
            true => Program::create_from_il(context, &bytes),
            false => Program::create_from_il_khr(context, &bytes),
        }
        .map_err(failed("clCreateProgramWithIL"))?;
        // Without this option a division or a square root of `f32` may be 2.5 or 3 units off.
        let exact = self.device.single_fp_config().unwrap_or(0) & opencl3::device::CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
        let options = if exact != 0 { "-cl-fp32-correctly-rounded-divide-sqrt" } else { "" };
        if let Err(error) = program.build(&[self.device.id()], options) {
            let log = program.get_build_log(self.device.id()).unwrap_or_default();
            return Err(ErrorKind::Driver.error(format!("OpenCL: clBuildProgram failed with {error}\n{}", log.trim())));
        }
        opencl3::kernel::Kernel::create(&program, name).map_err(failed("clCreateKernel"))
    }
}

impl Backend for OpenCl {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn largest_buffer(&self) -> u64 {
        self.device.max_mem_alloc_size().unwrap_or(0)
    }

    fn prepare(&self, binary: &Binary, description: &Kernel, plan: &mut Plan) -> Result<Box<dyn Prepared>> {
        self.check_limits(description, plan)?;
        let queue = self.queue()?;
        let kernel = self.build(&queue.context, binary, &description.name)?;

        let set = |index: u32, size: usize, value: *const u8| {
            // SAFETY: every caller passes `size` readable bytes, or null for workgroup memory.
            unsafe { opencl3::kernel::set_kernel_arg(kernel.get(), index, size, value.cast()) }.map_err(|code| {
                ErrorKind::Driver.error(format!("OpenCL: parameter {index} was refused with {}", ClError(code)))
            })
        };
        for (&index, parameter) in &plan.parameters {
            match parameter {
                Parameter::Value(bytes) => set(index, bytes.len(), bytes.as_ptr())?,
                Parameter::WorkgroupBytes(bytes) => set(index, *bytes, std::ptr::null())?,
            }
        }
        let mut buffers = Vec::new();
        for planned in &plan.buffers {
            let Slot::Parameter { index, .. } = planned.slot else { return Err(planned.misplaced("OpenCL")) };
            let size = planned.contents.len();
            // SAFETY: no host pointer is given, and the flags ask for none.
            let buffer = unsafe { Buffer::create(&queue.context, CL_MEM_READ_WRITE, size, std::ptr::null_mut()) }
                .map_err(failed("clCreateBuffer"))?;
            let handle = buffer.get();
            set(index, size_of_val(&handle), (&raw const handle).cast())?;
            buffers.push(buffer);
        }

        let local = plan.workgroup_size.map(|size| size as usize);
        let global = std::array::from_fn(|axis| local[axis] * plan.grid[axis] as usize);
        Ok(Box::new(Job { kernel, buffers, local, global, queue }))
    }
}

struct Job {
    kernel: opencl3::kernel::Kernel,
    buffers: Vec<Buffer<u8>>,
    local: [usize; 3],
    global: [usize; 3],
    queue: Arc<Queue>,
}

impl Prepared for Job {
    fn upload(&mut self, buffer: usize, contents: &[u8]) -> Result<()> {
        let buffer = &mut self.buffers[buffer];
        // SAFETY: the call blocks, so `contents` outlives it; the driver checks the range.
        unsafe { self.queue.commands.enqueue_write_buffer(buffer, CL_BLOCKING, 0, contents, &[]) }
            .map(drop)
            .map_err(failed("clEnqueueWriteBuffer"))
    }

    fn download(&mut self, buffer: usize, contents: &mut [u8]) -> Result<()> {
        // SAFETY: as for `upload`.
        unsafe { self.queue.commands.enqueue_read_buffer(&self.buffers[buffer], CL_BLOCKING, 0, contents, &[]) }
            .map(drop)
            .map_err(failed("clEnqueueReadBuffer"))
    }

    fn run(&mut self) -> Result<Duration> {
        let (kernel, global, local) = (self.kernel.get(), self.global.as_ptr(), self.local.as_ptr());
        // SAFETY: both sizes have three dimensions, and the buffers that the kernel names live as long as `self`.
        let event =
            unsafe { self.queue.commands.enqueue_nd_range_kernel(kernel, 3, std::ptr::null(), global, local, &[]) }
                .map_err(failed("clEnqueueNDRangeKernel"))?;
        event.wait().map_err(failed("the kernel"))?;
        let query = failed("clGetEventProfilingInfo");
        let (start, end) = (event.profiling_command_start().map_err(&query)?, event.profiling_command_end());
        Ok(Duration::from_nanos(end.map_err(&query)?.saturating_sub(start)))
    }
}
