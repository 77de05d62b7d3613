//! Launching through Vulkan 1.1 or later.

mod features;
mod instance;
mod job;
mod logical;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use ash::vk;
use spirlow::reflection::{Kernel, Slot};
use spirlow::{Binary, DeviceProfile, Version};

use self::instance::Instance;
use self::job::Job;
use self::logical::Logical;
use crate::device::{Backend, Prepared};
use crate::error::{Error, ErrorKind, Result, within_limit};
use crate::plan::Plan;
use crate::{DeviceInfo, DeviceKind};

fn no_driver(cause: impl std::fmt::Display) -> Error {
    ErrorKind::Unavailable.error(format!(
        "no Vulkan driver found ({cause}); install the Vulkan loader (libvulkan1) and your GPU's driver, or Mesa's \
         lavapipe (mesa-vulkan-drivers) to run on the CPU"
    ))
}

fn failed(call: &'static str) -> impl Fn(vk::Result) -> Error {
    move |error| ErrorKind::Driver.error(format!("Vulkan: {call} failed with {error:?}"))
}

pub(crate) fn devices(validate: bool) -> Result<Vec<Box<dyn Backend>>> {
    let instance = Arc::new(Instance::new(validate)?);
    // SAFETY: the instance is alive.
    let handles = unsafe { instance.vk.enumerate_physical_devices() }.map_err(no_driver)?;
    let usable = handles.into_iter().filter_map(|handle| Physical::describe(&instance, handle));
    let usable: Vec<_> =
        usable.map(|physical| Box::new(Vulkan { physical, logical: Mutex::new(None) }) as Box<dyn Backend>).collect();
    if usable.is_empty() { Err(no_driver("no device has Vulkan 1.1 and a compute queue")) } else { Ok(usable) }
}

struct Physical {
    instance: Arc<Instance>,
    handle: vk::PhysicalDevice,
    info: DeviceInfo,
    limits: vk::PhysicalDeviceLimits,
    largest_allocation: u64,
    /// The extensions that it lists, as opposed to those that are part of its version.
    extensions: BTreeSet<String>,
    queue_family: u32,
    timestamp_bits: u32,
}

impl Physical {
    fn describe(instance: &Arc<Instance>, handle: vk::PhysicalDevice) -> Option<Self> {
        // SAFETY: the instance gave out `handle`.
        let (properties, families, extensions) = unsafe {
            (
                instance.vk.get_physical_device_properties(handle),
                instance.vk.get_physical_device_queue_family_properties(handle),
                instance.vk.enumerate_device_extension_properties(handle).ok()?,
            )
        };
        let version = properties.api_version.min(instance::API_VERSION);
        let version = Version::new(vk::api_version_major(version) as u8, vk::api_version_minor(version) as u8);
        if version < Version::new(1, 1) {
            return None;
        }
        let queue_family = families.iter().position(|family| family.queue_flags.contains(vk::QueueFlags::COMPUTE))?;
        let extensions = extensions.iter().filter_map(|extension| extension.extension_name_as_c_str().ok());
        let mut extensions: BTreeSet<String> = extensions.map(|name| name.to_string_lossy().into_owned()).collect();
        // It must not be enabled beside its successor, which is the one that we use.
        extensions.remove("VK_EXT_buffer_device_address");
        let offer = features::query(&instance.vk, handle, &DeviceProfile::vulkan(version, &extensions));
        let info = DeviceInfo {
            name: properties.device_name_as_c_str().ok()?.to_string_lossy().into_owned(),
            kind: match properties.device_type {
                vk::PhysicalDeviceType::DISCRETE_GPU => DeviceKind::DiscreteGpu,
                vk::PhysicalDeviceType::INTEGRATED_GPU => DeviceKind::IntegratedGpu,
                vk::PhysicalDeviceType::CPU => DeviceKind::Cpu,
                _ => DeviceKind::Other,
            },
            profile: DeviceProfile::vulkan(version, offer.names.iter().chain(&extensions)),
        };
        Some(Self {
            instance: Arc::clone(instance),
            handle,
            info,
            limits: properties.limits,
            largest_allocation: offer.largest_allocation,
            extensions,
            queue_family: queue_family as u32,
            timestamp_bits: families[queue_family].timestamp_valid_bits,
        })
    }

    fn check_limits(&self, kernel: &Kernel, plan: &Plan) -> Result<()> {
        let limits = &self.limits;
        let check = |what: &str, wanted: u64, limit: u32, name| within_limit(what, wanted, limit.into(), name);
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
            let (size, limit) = (plan.workgroup_size[axis].into(), limits.max_compute_work_group_size[axis]);
            check(&format!("the workgroup size in {name}"), size, limit, "maxComputeWorkGroupSize")?;
            let (count, limit) = (plan.grid[axis].into(), limits.max_compute_work_group_count[axis]);
            check(&format!("the grid in {name}"), count, limit, "maxComputeWorkGroupCount")?;
        }
        let limit = limits.max_compute_work_group_invocations;
        check("the size of a workgroup", plan.invocations(), limit, "maxComputeWorkGroupInvocations")?;
        let limit = limits.max_compute_shared_memory_size;
        check("workgroup memory in bytes", kernel.workgroup_memory_bytes, limit, "maxComputeSharedMemorySize")?;
        let bytes = plan.push_constants.len() as u64;
        check(
            "the size in bytes of the push constants",
            bytes,
            limits.max_push_constants_size,
            "maxPushConstantsSize",
        )?;

        let (mut uniform_buffers, mut storage_buffers) = (0, 0);
        for buffer in &plan.buffers {
            let set = match buffer.slot {
                Slot::Descriptor { set, .. } => set,
                Slot::Address { .. } => continue,
                _ => return Err(buffer.misplaced("Vulkan")),
            };
            let what = format!("the number of sets that argument {} needs", buffer.argument);
            check(&what, u64::from(set) + 1, limits.max_bound_descriptor_sets, "maxBoundDescriptorSets")?;
            if buffer.uniform {
                uniform_buffers += 1;
                buffer.within_limit(limits.max_uniform_buffer_range.into(), "maxUniformBufferRange")?;
            } else {
                storage_buffers += 1;
                buffer.within_limit(limits.max_storage_buffer_range.into(), "maxStorageBufferRange")?;
            }
        }
        let limit = limits.max_per_stage_descriptor_uniform_buffers;
        check("the number of uniform buffers", uniform_buffers, limit, "maxPerStageDescriptorUniformBuffers")?;
        let limit = limits.max_per_stage_descriptor_storage_buffers;
        check("the number of storage buffers", storage_buffers, limit, "maxPerStageDescriptorStorageBuffers")
    }
}

struct Vulkan {
    physical: Physical,
    /// It has what the binaries so far needed, and no more. A binary that needs more replaces it.
    logical: Mutex<Option<Arc<Logical>>>,
}

impl Vulkan {
    fn logical_for(&self, binary: &Binary) -> Result<Arc<Logical>> {
        let reflection = &binary.reflection;
        let mut needs: BTreeSet<String> =
            reflection.device_features.iter().chain(&reflection.device_extensions).cloned().collect();
        let mut current = self.logical.lock().unwrap_or_else(PoisonError::into_inner);
        match &*current {
            Some(logical) if needs.is_subset(&logical.enabled) => return Ok(Arc::clone(logical)),
            Some(logical) => needs.extend(logical.enabled.iter().cloned()),
            None => {}
        }
        // With the memory model on and this off, even a binary that does not use the model may not use device scope.
        let device_scope = "vulkanMemoryModelDeviceScope";
        if needs.contains("vulkanMemoryModel") && self.physical.info.profile.has(device_scope) {
            needs.insert(device_scope.into());
        }
        Ok(Arc::clone(current.insert(Arc::new(Logical::new(&self.physical, needs)?))))
    }
}

impl Backend for Vulkan {
    fn info(&self) -> &DeviceInfo {
        &self.physical.info
    }

    fn largest_buffer(&self) -> u64 {
        self.physical.largest_allocation
    }

    fn prepare(&self, binary: &Binary, kernel: &Kernel, plan: &mut Plan) -> Result<Box<dyn Prepared>> {
        self.physical.check_limits(kernel, plan)?;
        let job = self.logical_for(binary).and_then(|logical| Job::new(logical, binary, &kernel.name, plan));
        Ok(Box::new(self.physical.instance.unless_complained(job)?))
    }
}
