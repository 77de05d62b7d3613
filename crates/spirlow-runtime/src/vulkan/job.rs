//! One kernel with its pipeline, descriptors and buffers.

use std::ffi::CString;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ash::vk;
use spirlow::Binary;
use spirlow::reflection::Slot;

use super::failed;
use super::logical::{Buffer, Logical};
use crate::device::Prepared;
use crate::error::{ErrorKind, Result};
use crate::plan::{self, Plan};

const COMPUTE: vk::ShaderStageFlags = vk::ShaderStageFlags::COMPUTE;

/// Handles start null and are filled one by one, so that a failure half way frees what there is.
pub struct Job {
    device: Arc<Logical>,
    buffers: Vec<Buffer>,
    staging: Buffer,
    set_layouts: Vec<vk::DescriptorSetLayout>,
    descriptor_pool: vk::DescriptorPool,
    sets: Vec<vk::DescriptorSet>,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
    command_pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    timestamps: vk::QueryPool,
    push_constants: Vec<u8>,
    grid: [u32; 3],
}

fn descriptor_type(buffer: &plan::Buffer) -> vk::DescriptorType {
    if buffer.uniform { vk::DescriptorType::UNIFORM_BUFFER } else { vk::DescriptorType::STORAGE_BUFFER }
}

impl Job {
    pub fn new(device: Arc<Logical>, binary: &Binary, name: &str, plan: &mut Plan) -> Result<Self> {
        let largest = plan.buffers.iter().map(|buffer| buffer.contents.len()).max().unwrap_or(4);
        let mut job = Self {
            staging: Buffer::staging(&device, largest)?,
            device,
            buffers: Vec::new(),
            set_layouts: Vec::new(),
            descriptor_pool: vk::DescriptorPool::null(),
            sets: Vec::new(),
            layout: vk::PipelineLayout::null(),
            pipeline: vk::Pipeline::null(),
            command_pool: vk::CommandPool::null(),
            commands: vk::CommandBuffer::null(),
            timestamps: vk::QueryPool::null(),
            push_constants: Vec::new(),
            grid: plan.grid,
        };
        job.make_buffers(plan)?;
        job.make_descriptors(plan)?;
        job.make_pipeline(binary, name)?;
        job.make_commands()?;
        Ok(job)
    }

    fn make_buffers(&mut self, plan: &mut Plan) -> Result<()> {
        for number in 0..plan.buffers.len() {
            let planned = &plan.buffers[number];
            let usage = match planned.slot {
                Slot::Address { .. } if self.device.enabled.contains("bufferDeviceAddress") => {
                    vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS
                }
                Slot::Address { .. } => return Err(planned.misplaced("without bufferDeviceAddress, Vulkan")),
                _ if planned.uniform => vk::BufferUsageFlags::UNIFORM_BUFFER,
                _ => vk::BufferUsageFlags::STORAGE_BUFFER,
            };
            let buffer = Buffer::on_device(&self.device, planned.contents.len(), usage)?;
            if let Slot::Address { offset } = planned.slot {
                plan.pass_bytes(Slot::PushConstant { offset, size: 8 }, &buffer.address().to_le_bytes())
                    .map_err(|problem| ErrorKind::Arguments.error(format!("the address of a buffer: {problem}")))?;
            }
            self.buffers.push(buffer);
        }
        self.push_constants.clone_from(&plan.push_constants);
        Ok(())
    }

    fn make_descriptors(&mut self, plan: &Plan) -> Result<()> {
        let device = &self.device.vk;
        let bound = plan.buffers.iter().zip(&self.buffers).filter_map(|(planned, buffer)| match planned.slot {
            Slot::Descriptor { set, binding } => {
                let whole = vk::DescriptorBufferInfo::default().buffer(buffer.vk).range(vk::WHOLE_SIZE);
                Some((set, binding, descriptor_type(planned), [whole]))
            }
            _ => None,
        });
        let bound: Vec<_> = bound.collect();
        let Some(last_set) = bound.iter().map(|&(set, ..)| set).max() else { return Ok(()) };

        for number in 0..=last_set {
            let bindings = bound.iter().filter(|&&(set, ..)| set == number).map(|&(_, binding, kind, _)| {
                let layout = vk::DescriptorSetLayoutBinding::default().binding(binding).descriptor_type(kind);
                layout.descriptor_count(1).stage_flags(COMPUTE)
            });
            let bindings: Vec<_> = bindings.collect();
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            // SAFETY: the plan has one buffer for each binding, so they are distinct.
            let layout = unsafe { device.create_descriptor_set_layout(&info, None) };
            self.set_layouts.push(layout.map_err(failed("vkCreateDescriptorSetLayout"))?);
        }
        let sizes = bound.iter().map(|&(_, _, ty, _)| vk::DescriptorPoolSize { ty, descriptor_count: 1 });
        let sizes: Vec<_> = sizes.collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(last_set + 1).pool_sizes(&sizes);
        // SAFETY: the pool has room for exactly these sets, and each write names a binding of its set's layout.
        unsafe {
            let pool = device.create_descriptor_pool(&info, None).map_err(failed("vkCreateDescriptorPool"))?;
            self.descriptor_pool = pool;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&self.set_layouts);
            self.sets = device.allocate_descriptor_sets(&info).map_err(failed("vkAllocateDescriptorSets"))?;
            let writes = bound.iter().map(|(set, binding, kind, buffer)| {
                let write = vk::WriteDescriptorSet::default().dst_set(self.sets[*set as usize]).dst_binding(*binding);
                write.descriptor_type(*kind).buffer_info(buffer)
            });
            device.update_descriptor_sets(&writes.collect::<Vec<_>>(), &[]);
        }
        Ok(())
    }

    fn make_pipeline(&mut self, binary: &Binary, name: &str) -> Result<()> {
        let device = &self.device.vk;
        let name = CString::new(name).map_err(|_| ErrorKind::Arguments.error("the kernel's name holds a zero byte"))?;
        let range = [vk::PushConstantRange { stage_flags: COMPUTE, offset: 0, size: self.push_constants.len() as u32 }];
        let ranges = if self.push_constants.is_empty() { &[][..] } else { &range };
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&self.set_layouts).push_constant_ranges(ranges);
        // SAFETY: the sets and the range are within the device's limits, which were checked.
        self.layout =
            unsafe { device.create_pipeline_layout(&info, None) }.map_err(failed("vkCreatePipelineLayout"))?;

        let mut stage = vk::PipelineShaderStageCreateInfo::default().stage(COMPUTE).name(&name);
        if binary.reflection.device_features.iter().any(|feature| feature == "computeFullSubgroups") {
            stage = stage.flags(vk::PipelineShaderStageCreateFlags::REQUIRE_FULL_SUBGROUPS);
        }
        let info = vk::ShaderModuleCreateInfo::default().code(&binary.words);
        // SAFETY: the caller vouches for the binary, and a module may go as soon as its pipeline is made.
        let pipelines = unsafe {
            let module = device.create_shader_module(&info, None).map_err(failed("vkCreateShaderModule"))?;
            // A binary that the layer refuses may crash the driver's compiler.
            let pipelines = self.device.instance.unless_complained(Ok(())).and_then(|()| {
                let info = vk::ComputePipelineCreateInfo::default().stage(stage.module(module)).layout(self.layout);
                let pipelines = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
                pipelines.map_err(|(_, error)| failed("vkCreateComputePipelines")(error))
            });
            device.destroy_shader_module(module, None);
            pipelines
        };
        self.pipeline = pipelines?[0];
        Ok(())
    }

    fn make_commands(&mut self) -> Result<()> {
        let device = &self.device.vk;
        let pool = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER)
            .queue_family_index(self.device.queue_family);
        let queries = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(2);
        // SAFETY: the device has a queue of this family, and the pool is ours alone.
        unsafe {
            self.command_pool = device.create_command_pool(&pool, None).map_err(failed("vkCreateCommandPool"))?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(self.command_pool).command_buffer_count(1);
            self.commands = device.allocate_command_buffers(&info).map_err(failed("vkAllocateCommandBuffers"))?[0];
            self.timestamps = device.create_query_pool(&queries, None).map_err(failed("vkCreateQueryPool"))?;
        }
        Ok(())
    }

    /// Records commands, runs them, and makes what they wrote visible to the host and to later commands.
    fn execute(&self, record: impl FnOnce(&ash::Device, vk::CommandBuffer)) -> Result<()> {
        let (device, commands) = (&self.device.vk, self.commands);
        let begin = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        let barrier = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE | vk::AccessFlags::HOST_READ);
        let before = vk::PipelineStageFlags::ALL_COMMANDS;
        let after = before | vk::PipelineStageFlags::HOST;
        // SAFETY: the command buffer is not pending, as every submission is waited for.
        unsafe {
            device.begin_command_buffer(commands, &begin).map_err(failed("vkBeginCommandBuffer"))?;
            record(device, commands);
            device.cmd_pipeline_barrier(commands, before, after, vk::DependencyFlags::empty(), &[barrier], &[], &[]);
            device.end_command_buffer(commands).map_err(failed("vkEndCommandBuffer"))?;
        }
        self.device.instance.unless_complained(self.device.submit(commands))
    }

    fn copy(&self, from: &Buffer, to: &Buffer, size: usize) -> Result<()> {
        let region = vk::BufferCopy::default().size(size as u64);
        // SAFETY: `size` is that of the planned buffer, and the staging buffer is as large as any.
        self.execute(|device, commands| unsafe { device.cmd_copy_buffer(commands, from.vk, to.vk, &[region]) })
    }
}

impl Prepared for Job {
    fn upload(&mut self, buffer: usize, contents: &[u8]) -> Result<()> {
        self.staging.mapped(|staged| staged[..contents.len()].copy_from_slice(contents))?;
        self.copy(&self.staging, &self.buffers[buffer], contents.len())
    }

    fn download(&mut self, buffer: usize, contents: &mut [u8]) -> Result<()> {
        self.copy(&self.buffers[buffer], &self.staging, contents.len())?;
        self.staging.mapped(|staged| contents.copy_from_slice(&staged[..contents.len()]))
    }

    fn run(&mut self) -> Result<Duration> {
        let (has_clock, start) = (self.device.timestamp_mask != 0, Instant::now());
        let (point, [x, y, z]) = (vk::PipelineBindPoint::COMPUTE, self.grid);
        // SAFETY: the pipeline, the sets and the push constants were made for one layout, and the grid was checked.
        self.execute(|device, commands| unsafe {
            device.cmd_bind_pipeline(commands, point, self.pipeline);
            if !self.sets.is_empty() {
                device.cmd_bind_descriptor_sets(commands, point, self.layout, 0, &self.sets, &[]);
            }
            if !self.push_constants.is_empty() {
                device.cmd_push_constants(commands, self.layout, COMPUTE, 0, &self.push_constants);
            }
            if has_clock {
                device.cmd_reset_query_pool(commands, self.timestamps, 0, 2);
                device.cmd_write_timestamp(commands, vk::PipelineStageFlags::BOTTOM_OF_PIPE, self.timestamps, 0);
            }
            device.cmd_dispatch(commands, x, y, z);
            if has_clock {
                device.cmd_write_timestamp(commands, vk::PipelineStageFlags::BOTTOM_OF_PIPE, self.timestamps, 1);
            }
        })?;
        if !has_clock {
            return Ok(start.elapsed());
        }
        let (mut ticks, flags) = ([0u64; 2], vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT);
        // SAFETY: both queries were just written.
        unsafe { self.device.vk.get_query_pool_results(self.timestamps, 0, &mut ticks, flags) }
            .map_err(failed("vkGetQueryPoolResults"))?;
        let ticks = ticks[1].wrapping_sub(ticks[0]) & self.device.timestamp_mask;
        Ok(Duration::from_nanos((ticks as f64 * self.device.nanoseconds_a_tick) as u64))
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        let device = &self.device.vk;
        // SAFETY: no submission is pending, and destroying a null handle does nothing.
        unsafe {
            device.destroy_query_pool(self.timestamps, None);
            device.destroy_command_pool(self.command_pool, None);
            device.destroy_pipeline(self.pipeline, None);
            device.destroy_pipeline_layout(self.layout, None);
            device.destroy_descriptor_pool(self.descriptor_pool, None);
            self.set_layouts.iter().for_each(|&layout| device.destroy_descriptor_set_layout(layout, None));
        }
    }
}
