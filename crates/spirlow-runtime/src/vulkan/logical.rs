//! A logical device with its one queue, and the buffers that are made on it.

use std::collections::BTreeSet;
use std::ffi::CString;
use std::sync::{Arc, Mutex, PoisonError};

use ash::vk;
use spirlow::Version;

use super::features::Chain;
use super::instance::Instance;
use super::{Physical, failed};
use crate::error::{ErrorKind, Result};

pub struct Logical {
    pub vk: ash::Device,
    pub instance: Arc<Instance>,
    /// The features and extensions that were asked for.
    pub enabled: BTreeSet<String>,
    pub queue_family: u32,
    /// The bits of a timestamp that count, which are none if the queue has no clock.
    pub timestamp_mask: u64,
    pub nanoseconds_a_tick: f64,
    queue: Mutex<vk::Queue>,
    memory_types: Vec<vk::MemoryType>,
    /// Before Vulkan 1.2, the address of a buffer comes from an extension's function.
    address_extension: Option<ash::khr::buffer_device_address::Device>,
}

impl Logical {
    pub fn new(physical: &Physical, enabled: BTreeSet<String>) -> Result<Self> {
        let instance = Arc::clone(&physical.instance);
        let mut chain = Chain::enabling(&enabled);
        // A device that is only a subset of Vulkan insists that we acknowledge it.
        let extensions = enabled.iter().map(String::as_str).chain(["VK_KHR_portability_subset"]);
        let extensions: BTreeSet<&str> = extensions.chain(chain.extensions().map(|name| name as &str)).collect();
        let extensions = extensions.into_iter().filter(|&name| physical.extensions.contains(name));
        let extensions: Vec<CString> = extensions.filter_map(|name| CString::new(name).ok()).collect();
        let extensions: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();

        let queue_family = physical.queue_family;
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
        let features = chain.head();
        let mut info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        info.p_next = (&raw const features).cast();
        // SAFETY: all that `info` points at outlives the call, and the queue that is fetched was asked for.
        let (vk, queue, memory) = unsafe {
            let vk = instance.vk.create_device(physical.handle, &info, None).map_err(failed("vkCreateDevice"))?;
            let queue = vk.get_device_queue(queue_family, 0);
            (vk, queue, instance.vk.get_physical_device_memory_properties(physical.handle))
        };
        let old = physical.info.profile.api_version() < Version::new(1, 2);
        Ok(Self {
            address_extension: old.then(|| ash::khr::buffer_device_address::Device::new(&instance.vk, &vk)),
            vk,
            instance,
            enabled,
            queue_family,
            timestamp_mask: u64::MAX.checked_shr(64 - physical.timestamp_bits).unwrap_or(0),
            nanoseconds_a_tick: physical.limits.timestamp_period.into(),
            queue: Mutex::new(queue),
            memory_types: memory.memory_types_as_slice().to_vec(),
        })
    }

    /// Runs a recorded command buffer of this device to its end.
    pub fn submit(&self, commands: vk::CommandBuffer) -> Result<()> {
        let queue = self.queue.lock().unwrap_or_else(PoisonError::into_inner);
        let submit = vk::SubmitInfo::default().command_buffers(std::slice::from_ref(&commands));
        // SAFETY: the lock gives us the queue alone, and nothing is still pending when we return.
        unsafe {
            self.vk.queue_submit(*queue, &[submit], vk::Fence::null()).map_err(failed("vkQueueSubmit"))?;
            self.vk.queue_wait_idle(*queue).map_err(failed("the work on the device"))
        }
    }
}

impl Drop for Logical {
    fn drop(&mut self) {
        // SAFETY: whatever was made on the device holds it in an `Arc`, so nothing is left.
        unsafe { self.vk.destroy_device(None) }
    }
}

/// A buffer with memory of its own.
pub struct Buffer {
    pub vk: vk::Buffer,
    memory: vk::DeviceMemory,
    size: usize,
    device: Arc<Logical>,
}

impl Buffer {
    /// A buffer in the device's own memory that can be copied to and from.
    pub fn on_device(device: &Arc<Logical>, size: usize, usage: vk::BufferUsageFlags) -> Result<Self> {
        Self::new(device, size, usage, &[vk::MemoryPropertyFlags::DEVICE_LOCAL])
    }

    /// A buffer that the host can map.
    pub fn staging(device: &Arc<Logical>, size: usize) -> Result<Self> {
        let mappable = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        // Reading memory that is not cached is many times slower.
        let choices = [mappable | vk::MemoryPropertyFlags::HOST_CACHED, mappable];
        Self::new(device, size, vk::BufferUsageFlags::empty(), &choices)
    }

    fn new(
        device: &Arc<Logical>,
        size: usize,
        usage: vk::BufferUsageFlags,
        choices: &[vk::MemoryPropertyFlags],
    ) -> Result<Self> {
        let usage = usage | vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
        // SAFETY: the device is alive, and the size is not zero.
        let handle = unsafe { device.vk.create_buffer(&info, None) }.map_err(failed("vkCreateBuffer"))?;
        let mut buffer = Self { vk: handle, memory: vk::DeviceMemory::null(), size, device: Arc::clone(device) };

        // SAFETY: the buffer was made on this device.
        let needs = unsafe { device.vk.get_buffer_memory_requirements(handle) };
        let memory_type = choices.iter().find_map(|&wanted| {
            let mut types = (0u32..).zip(&device.memory_types);
            types.find(|(index, kind)| needs.memory_type_bits >> index & 1 != 0 && kind.property_flags.contains(wanted))
        });
        let (memory_type, _) = memory_type.ok_or_else(|| ErrorKind::Driver.error("no memory can hold a buffer"))?;
        let mut addressable = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let mut info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(memory_type);
        if usage.contains(vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS) {
            info = info.push_next(&mut addressable);
        }
        // SAFETY: the memory has the size and a type that the buffer asks for.
        unsafe {
            buffer.memory = device.vk.allocate_memory(&info, None).map_err(failed("vkAllocateMemory"))?;
            device.vk.bind_buffer_memory(handle, buffer.memory, 0).map_err(failed("vkBindBufferMemory"))?;
        }
        Ok(buffer)
    }

    /// The address of a buffer that was made with `SHADER_DEVICE_ADDRESS`.
    pub fn address(&self) -> u64 {
        let info = vk::BufferDeviceAddressInfo::default().buffer(self.vk);
        // SAFETY: the buffer is bound, and the job has checked that the feature is on.
        unsafe {
            match &self.device.address_extension {
                Some(extension) => extension.get_buffer_device_address(&info),
                None => self.device.vk.get_buffer_device_address(&info),
            }
        }
    }

    /// Lends out the bytes of a staging buffer.
    pub fn mapped(&mut self, access: impl FnOnce(&mut [u8])) -> Result<()> {
        let device = &self.device.vk;
        // SAFETY: the mapping covers `size` coherent bytes, and the device is not using them, as every submission is
        // waited for.
        unsafe {
            let start = device.map_memory(self.memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty());
            access(std::slice::from_raw_parts_mut(start.map_err(failed("vkMapMemory"))?.cast(), self.size));
            device.unmap_memory(self.memory);
        }
        Ok(())
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: no submission is pending, and freeing null memory does nothing.
        unsafe {
            self.device.vk.destroy_buffer(self.vk, None);
            self.device.vk.free_memory(self.memory, None);
        }
    }
}
