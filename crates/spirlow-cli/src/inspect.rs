//! `spirlow inspect`

use spirlow::Reflection;
use spirlow::reflection::{Access, Argument, ArgumentKind, Extent, Kernel, Slot};

use crate::compile::{Job, read_binary};
use crate::failure::Result;
use crate::input::Input;
use crate::table::{self, printable};
use crate::{args, output};

pub fn main(args: &args::Inspect) -> Result {
    let input = Input::read(&args.file)?;
    let name = input.name.clone();
    let binary =
        if input.is_spirv() { read_binary(&input, &args.options) } else { Job::new(input, &args.options)?.compile() }?;
    output::print(&match (args.json, args.dot) {
        (true, _) => binary.reflection.to_json(),
        (_, true) => binary.call_graph().map_err(|error| name.refuse(error))?,
        _ => describe(&binary.reflection),
    })
}

fn describe(reflection: &Reflection) -> String {
    let Reflection { api, api_version, spirv_version, .. } = reflection;
    let mut text = format!("SPIR-V {spirv_version}, for {api} {api_version} or later\n");
    let capabilities = reflection.capabilities.iter().map(|capability| format!("{capability:?}"));
    let capabilities: Vec<String> =
        capabilities.chain(reflection.unknown_capabilities.iter().map(u32::to_string)).collect();
    let lists = [
        ("capabilities", &capabilities),
        ("extensions", &reflection.extensions),
        ("device extensions", &reflection.device_extensions),
        ("device features", &reflection.device_features),
    ];
    for (label, names) in lists.into_iter().filter(|(_, names)| !names.is_empty()) {
        text += &format!("{label}: {}\n", printable(&names.join(", ")));
    }
    if reflection.kernels.is_empty() {
        text += "\nno entry point\n";
    }
    text.extend(reflection.kernels.iter().map(describe_kernel));
    text
}

fn describe_kernel(kernel: &Kernel) -> String {
    let mut text = format!("\n{} ({:?})\n", printable(&kernel.name), kernel.execution_model);
    if let Some([x, y, z]) = kernel.workgroup_size {
        text += &format!(
            "  workgroup size: {x} x {y} x {z}\n  workgroup memory: {} bytes\n",
            kernel.workgroup_memory_bytes
        );
    }
    if kernel.push_constant_bytes > 0 {
        text += &format!("  push constants: {} bytes\n", kernel.push_constant_bytes);
    }
    let arguments = kernel.arguments.iter().enumerate();
    let rows: Vec<_> = arguments.flat_map(|(index, argument)| rows(index, argument)).collect();
    if !rows.is_empty() {
        text += &table::format("  ", ["arg", "name", "type", "stride", "storage class", "access", "passed in"], &rows);
    }
    text
}

/// A row for the argument, and one for each size, stride and offset that its type in that row does not show.
fn rows(index: usize, argument: &Argument) -> Vec<[String; 7]> {
    let stride =
        argument.element.as_ref().filter(|_| argument.kind == ArgumentKind::Memref).map(|element| element.stride);
    let access = match argument.access {
        Access::Read => "read",
        Access::Write => "write",
        Access::ReadWrite => "read, write",
    };
    let mut rows = vec![[
        index.to_string(),
        argument.name.clone().unwrap_or_default(),
        argument.to_string(),
        stride.map_or(String::new(), |bytes| if bytes == 0 { "packed".into() } else { bytes.to_string() }),
        argument.storage_class.map_or(String::new(), |class| format!("{class:?}")),
        access.into(),
        argument.slot.to_string(),
    ]];
    let is_passed = |size: &Extent| matches!(size, Extent::Open(slot) if *slot != Slot::Nowhere);
    let sizes = argument.shape.iter().enumerate().filter(|(_, size)| is_passed(size));
    let sizes = sizes.map(|(axis, size)| (format!("size {axis}"), size));
    let strides =
        argument.strides.iter().flatten().enumerate().map(|(axis, stride)| (format!("stride {axis}"), stride));
    let offset = (argument.offset != Extent::Fixed(0)).then(|| ("offset".into(), &argument.offset));
    for (part, extent) in sizes.chain(strides).chain(offset) {
        let (part, slot) = match extent {
            Extent::Fixed(value) => (format!("  {part} = {value}"), String::new()),
            Extent::Open(slot) => (format!("  {part}"), slot.to_string()),
        };
        rows.push(["", "", &part, "", "", "", &slot].map(String::from));
    }
    rows
}
