//! Launches a kernel with dynamic shapes through wgpu. All that `launch` knows of the kernel is its reflection.

use std::collections::BTreeMap;
use std::process::ExitCode;

use spirlow::reflection::{Access, Extent, Kernel, Slot};
use spirlow::{DeviceProfile, Options, Scalars, StorageClass, Version};
use wgpu::util::DeviceExt;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The value of an argument. A scalar has no axes.
struct Tensor {
    shape: Vec<usize>,
    items: Vec<f32>,
}

fn main() -> Result<ExitCode> {
    // A profile with no optional features gives a binary that every backend of wgpu takes.
    let portable = DeviceProfile::vulkan(Version::V1_1, [""; 0]);
    let options = Options::new().device(portable).scalars(Scalars::PushConstants);
    let binary = spirlow::compile(include_str!("matvec.mlir"), &options)?;
    let kernel = binary.reflection.kernel("matvec").ok_or("there is no such kernel")?;

    let Ok(adapter) = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default())) else {
        eprintln!("wgpu found no adapter: install a Vulkan driver, such as Mesa's lavapipe");
        // By convention, the status of a test that could not run.
        return Ok(ExitCode::from(77));
    };
    // wgpu calls push constants immediates.
    let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
        required_features: wgpu::Features::IMMEDIATES,
        required_limits: wgpu::Limits { max_immediate_size: kernel.push_constant_bytes, ..Default::default() },
        ..Default::default()
    }))?;

    let (rows, columns) = (45, 7);
    let tensor = |shape: &[usize], item: fn(usize) -> f32| Tensor {
        shape: shape.to_vec(),
        items: (0..shape.iter().product()).map(item).collect(),
    };
    let (matrix, x) = (tensor(&[rows, columns], |n| (n % 11) as f32), tensor(&[columns], |n| n as f32 - 3.0));
    let dot = |row: &[f32]| 0.5 * row.iter().zip(&x.items).map(|(m, v)| m * v).sum::<f32>();
    let expected: Vec<f32> = matrix.items.chunks(columns).map(dot).collect();

    let arguments = [tensor(&[], |_| 0.5), matrix, x, tensor(&[rows], |_| f32::NAN)];
    let workgroups = (rows as u32).div_ceil(kernel.workgroup_size.ok_or("the kernel has no workgroup size")?[0]);
    let buffers = launch(&device, &queue, &binary.words, kernel, &arguments, workgroups)?;
    assert_eq!(download(&device, &queue, &buffers[&3])?, expected);
    println!("{rows} x {columns} matvec is right on {}", adapter.get_info().name);
    Ok(ExitCode::SUCCESS)
}

/// Passes each argument and each open size where the reflection says. Returns the buffers by argument.
fn launch(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    words: &[u32],
    kernel: &Kernel,
    values: &[Tensor],
    workgroups: u32,
) -> Result<BTreeMap<usize, wgpu::Buffer>> {
    let mut push_constants = vec![0; kernel.push_constant_bytes as usize];
    let mut push = |offset: u32, bytes: &[u8]| push_constants[offset as usize..][..bytes.len()].copy_from_slice(bytes);
    let (mut buffers, mut layout) = (BTreeMap::new(), Vec::new());
    for (index, (argument, value)) in kernel.arguments.iter().zip(values).enumerate() {
        for (extent, &size) in argument.shape.iter().zip(&value.shape) {
            if let Extent::Open(Slot::PushConstant { offset, size: bytes }) = *extent {
                push(offset, &(size as u64).to_le_bytes()[..bytes as usize]);
            }
        }
        let stride = argument.element.as_ref().ok_or("an argument is no array of numbers")?.stride as usize;
        let padded = |item: &f32| item.to_le_bytes().into_iter().chain(std::iter::repeat(0)).take(stride);
        let contents: Vec<u8> = value.items.iter().flat_map(padded).collect();
        match (argument.slot, argument.storage_class) {
            (Slot::PushConstant { offset, .. }, _) => push(offset, &contents),
            (Slot::Descriptor { set: 0, binding }, Some(StorageClass::StorageBuffer)) => {
                let ty = wgpu::BufferBindingType::Storage { read_only: argument.access == Access::Read };
                let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
                layout.push(wgpu::BindGroupLayoutEntry {
                    binding,
                    visibility: wgpu::ShaderStages::COMPUTE,
                    ty,
                    count: None,
                });
                let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
                let buffer = wgpu::util::BufferInitDescriptor { label: None, contents: &contents, usage };
                buffers.insert(index, device.create_buffer_init(&buffer));
            }
            (slot, _) => return Err(format!("this host does not pass arguments in {slot}").into()),
        }
    }

    let entries = layout.iter().zip(buffers.values());
    let entries = entries
        .map(|(slot, buffer)| wgpu::BindGroupEntry { binding: slot.binding, resource: buffer.as_entire_binding() });
    let entries: Vec<_> = entries.collect();
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &layout });
    let group =
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries });
    let source = wgpu::ShaderSource::SpirV(words.into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(&layout)],
            immediate_size: kernel.push_constant_bytes,
        })),
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: Some(&kernel.name),
        compilation_options: Default::default(),
        cache: None,
    });

    let mut commands = device.create_command_encoder(&Default::default());
    let mut pass = commands.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.set_immediates(0, &push_constants);
    pass.dispatch_workgroups(workgroups, 1, 1);
    drop(pass);
    queue.submit([commands.finish()]);
    Ok(buffers)
}

fn download(device: &wgpu::Device, queue: &wgpu::Queue, buffer: &wgpu::Buffer) -> Result<Vec<f32>> {
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let staging = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: buffer.size(),
        usage,
        mapped_at_creation: false,
    });
    let mut commands = device.create_command_encoder(&Default::default());
    commands.copy_buffer_to_buffer(buffer, 0, &staging, 0, buffer.size());
    queue.submit([commands.finish()]);
    // If the mapping fails, `get_mapped_range` says so.
    staging.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(staging.get_mapped_range(..)?.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())
}
