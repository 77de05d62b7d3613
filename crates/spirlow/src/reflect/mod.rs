//! Making the [`Reflection`] of a binary.

mod binary;
mod graph;
mod index;
mod needs;
pub mod source;

use spirlow_codec::Binary;
use spirlow_ir::{Diagnostic, Loc, Result};
use spirv::{Capability, Decoration, ExecutionMode, ExecutionModel, StorageClass};

use self::graph::Reach;
use self::index::{Id, Index, Instruction, WHOLE, round_up};
use crate::device::{api_version, tables};
use crate::reflection::{Access, Kernel, Reflection};
use crate::{Api, Target};

/// What the words alone tell.
pub fn reflect(binary: &Binary) -> Result<Reflection> {
    let index = Index::new(binary)?;
    let capabilities: Vec<_> = index.capabilities.iter().filter_map(|&number| Capability::from_u32(number)).collect();
    let api = if capabilities.contains(&Capability::Kernel) { Api::OpenCl } else { Api::Vulkan };
    let api_version = api_version(Target::first_with(api, index.version()).expect("the codec knows the version"));

    let is_extension = |name: &String| name.starts_with("cl_") || name.starts_with("VK_") && !name.ends_with("_BIT");
    let needs = needs::needs(&index, api, &capabilities).into_iter();
    let needs = needs.filter(|name| tables::promoted_in(name).is_none_or(|core| core > api_version));
    let (device_extensions, device_features) = needs.partition(is_extension);
    let mut reach = Reach::default();
    Ok(Reflection {
        format_version: Reflection::FORMAT_VERSION,
        api,
        api_version,
        spirv_version: index.version(),
        capabilities,
        unknown_capabilities: index
            .capabilities
            .iter()
            .copied()
            .filter(|&n| Capability::from_u32(n).is_none())
            .collect(),
        device_extensions,
        device_features,
        kernels: index
            .entry_points
            .iter()
            .map(|&entry_point| kernel(&index, &mut reach, entry_point))
            .collect::<Result<_>>()?,
        extensions: index.extensions,
    })
}

pub fn call_graph(binary: &Binary) -> Result<String> {
    Ok(graph::to_dot(&Index::new(binary)?))
}

fn kernel(index: &Index<'_>, reach: &mut Reach, entry_point: Instruction<'_>) -> Result<Kernel> {
    let (model, function, name) = (entry_point.word(1), entry_point.word(2), entry_point.string(3));
    let refuse = |problem: String| Diagnostic::error(Loc::UNKNOWN, format!("entry point '{name}' {problem}"));
    let execution_model =
        ExecutionModel::from_u32(model).ok_or_else(|| refuse(format!("has the unknown execution model {model}")))?;
    if !index.functions.contains_key(&function) {
        return Err(refuse(format!("names %{function}, which is no function of the binary")));
    }
    let variables = reach.variables(index, function);
    let contents = |class| {
        let variables = variables.iter().filter(move |&&id| index.class_of_variable(id) == Some(class));
        variables.map(|&id| index.contents(id))
    };
    // Workgroup blocks overlay each other; other variables follow each other.
    let workgroup_memory_bytes = contents(StorageClass::Workgroup).fold(0u64, |bytes, ty| {
        let layout = index.layout(ty);
        match index.decoration(ty, WHOLE, Decoration::Block) {
            Some(_) => bytes.max(layout.size),
            None => round_up(bytes, layout.alignment).saturating_add(layout.size),
        }
    });
    let push_constant_bytes = contents(StorageClass::PushConstant).map(|ty| index.layout(ty).size).max().unwrap_or(0);
    Ok(Kernel {
        name,
        execution_model,
        workgroup_size: workgroup_size(index, function, execution_model),
        workgroup_memory_bytes,
        push_constant_bytes: binary::narrow(round_up(push_constant_bytes, 4)),
        arguments: match execution_model {
            ExecutionModel::Kernel => binary::kernel_parameters(index, function),
            _ => binary::shader_arguments(index, &variables),
        },
    })
}

fn workgroup_size(index: &Index<'_>, function: Id, model: ExecutionModel) -> Option<[u32; 3]> {
    let constants = |it: Instruction<'_>| {
        let [x, y, z] = [3, 4, 5].map(|position| index.constant(it.word(position)).map(binary::narrow));
        Some([x?, y?, z?])
    };
    let declared = index.execution_modes.get(&function).into_iter().flatten().find_map(|&mode| {
        match ExecutionMode::from_u32(mode.word(2))? {
            ExecutionMode::LocalSize => Some([3, 4, 5].map(|position| mode.word(position))),
            ExecutionMode::LocalSizeId => constants(mode),
            _ => None,
        }
    });
    let built_in = index.workgroup_size.filter(|_| declared.is_some() || model == ExecutionModel::GLCompute);
    built_in.map_or(declared, |constant| constants(index.definition(constant)))
}

/// What a kernel can do to an argument in this class, or to one that it gets by value.
fn access_of_class(class: Option<StorageClass>) -> Access {
    match class {
        None | Some(StorageClass::Uniform | StorageClass::UniformConstant | StorageClass::PushConstant) => Access::Read,
        _ => Access::ReadWrite,
    }
}
