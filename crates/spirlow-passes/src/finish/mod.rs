//! From a converted or hand-written `spirv.module` to one that is valid for its target.
//!
//! The steps are: lower the ABI, lay out types, complete what follows in one way only, check the rules of SPIR-V and
//! of the target's API, deduce the requirements, and write the interface lists for the version that came out.

mod abi;
mod bindings;
pub(crate) mod call_graph;
mod check;
mod complete;
mod interface_lists;
mod inventory;
mod layout;
mod pointers;
#[cfg(test)]
mod properties;
mod read_only;
mod requirements;
mod survey;
mod synchronization;

use spirlow_dialects::spv::attrs::Vce;
use spirlow_dialects::spv::raw;
use spirlow_dialects::target::{Api, TargetEnv, Version};
use spirlow_ir::{Attr, Context, Ir, Name, Op, Result};
use spirv::AddressingModel;

use self::inventory::{Inventory, enum_attr};
use self::layout::{Blocks, Layouts, Ruler};
use self::pointers::Pointers;
use self::survey::Survey;
use crate::interface::Place;

/// A module with what has been found out about it.
#[derive(Clone, Copy)]
struct Facts<'a> {
    cx: &'a Context,
    ir: &'a Ir,
    env: &'a TargetEnv,
    inventory: &'a Inventory,
    survey: &'a Survey,
    pointers: &'a Pointers,
}

impl Facts<'_> {
    fn is_vulkan(self) -> bool {
        self.env.api() == Api::Vulkan
    }
}

/// Makes `module` valid for `env`, or refuses it. Gives each entry point, with the place of each of its arguments.
pub fn finish(cx: &Context, ir: &mut Ir, module: Op, env: &TargetEnv) -> Result<Vec<(Name, Vec<Place>)>> {
    check::models(cx, ir, module, env)?;
    let mut layouts = layouts(cx, ir, module, env.api(), env.version(), Blocks::Explicit);
    let mut lowered = abi::lower(cx, ir, module, env, &mut layouts)?;
    let mut inventory = Inventory::of(cx, ir, module)?;
    layout::apply(cx, ir, &mut inventory, &mut layouts)?;
    bindings::drop_meaningless(ir, &inventory, env.api());
    let interfaces =
        interface_lists::with_written(cx, ir, &inventory, call_graph::reached_variables(cx, ir, &inventory)?);

    let mut survey = Survey::of(cx, ir, &inventory);
    if env.api() == Api::Vulkan {
        // Not for a bare target: the feature is optional, and wgpu refuses the mode.
        let preserves = env.lists(spirv::Capability::SignedZeroInfNanPreserve)
            && abi::preserve_special_floats(cx, ir, &mut inventory, &survey, &lowered);
        if complete::shader(cx, ir, &inventory, &survey, &mut layouts)? || preserves {
            survey = Survey::of(cx, ir, &inventory);
        }
    }
    let pointers = trace(cx, ir, env, &inventory, &survey);
    let facts = Facts { cx, ir, env, inventory: &inventory, survey: &survey, pointers: &pointers };
    check::module(facts, &interfaces, &mut layouts)?;
    let requirements = requirements::deduce(facts, requirements::Purpose::Binary)?;
    ir.set_attr(module, Name::VCE_TRIPLE, requirements.attr(cx));
    ir.set_attr(module, cx.name(raw::EXPLICIT_BLOCKS), Attr::UNIT);
    interface_lists::write(cx, ir, &inventory, &interfaces, requirements.version);

    let shares = if env.api() == Api::Vulkan { bindings::share(cx, ir, &inventory, &interfaces)? } else { Vec::new() };
    let mut describer = bindings::Describer::new(cx, ir, &inventory, &survey, &pointers.access, &shares);
    let names = inventory.entry_points.iter().map(|entry| inventory.functions[entry.function].name);
    let mut places = |name| lowered.remove(&name).into_iter().flatten().map(|it| describer.place(cx, ir, it)).collect();
    let entry_points = names.map(|name| (name, places(name))).collect();
    read_only::mark(cx, ir, &inventory, &describer.read_only);
    Ok(entry_points)
}

/// Only lowers the ABI. The interface lists are those for the module's `requires`, or else for `env`'s version.
pub fn lower_abi(cx: &Context, ir: &mut Ir, module: Op, env: &TargetEnv) -> Result<()> {
    let mut layouts = layouts(cx, ir, module, env.api(), env.version(), Blocks::Inferred);
    abi::lower(cx, ir, module, env, &mut layouts)?;
    let mut inventory = Inventory::of(cx, ir, module)?;
    if env.api() == Api::Vulkan {
        layout::apply(cx, ir, &mut inventory, &mut layouts)?;
    }
    let interfaces =
        interface_lists::with_written(cx, ir, &inventory, call_graph::reached_variables(cx, ir, &inventory)?);
    let written = ir.attr(module, Name::VCE_TRIPLE).and_then(|triple| Vce::read(cx, triple));
    interface_lists::write(cx, ir, &inventory, &interfaces, written.map_or(env.version(), |triple| triple.version));
    Ok(())
}

/// Only deduces the module's `requires`, and makes the interface lists agree with its version.
pub fn update_requirements(cx: &Context, ir: &mut Ir, module: Op, env: &TargetEnv) -> Result<()> {
    let inventory = Inventory::of(cx, ir, module)?;
    let survey = Survey::of(cx, ir, &inventory);
    let pointers = trace(cx, ir, env, &inventory, &survey);
    let facts = Facts { cx, ir, env, inventory: &inventory, survey: &survey, pointers: &pointers };
    let requirements = requirements::deduce(facts, requirements::Purpose::Text)?;
    ir.set_attr(module, Name::VCE_TRIPLE, requirements.attr(cx));
    let interfaces =
        interface_lists::with_written(cx, ir, &inventory, call_graph::reached_variables(cx, ir, &inventory)?);
    interface_lists::write(cx, ir, &inventory, &interfaces, requirements.version);
    Ok(())
}

/// Only gives the types of a shader the layouts that their storage classes need.
pub fn decorate_layouts(cx: &Context, ir: &mut Ir, module: Op) -> Result<()> {
    if enum_attr(cx, ir, module, Name::MEMORY_MODEL) == Some(spirv::MemoryModel::OpenCL as u32) {
        return Ok(());
    }
    let mut layouts = layouts(cx, ir, module, Api::Vulkan, Version::LATEST, Blocks::Inferred);
    layout::apply(cx, ir, &mut Inventory::of(cx, ir, module)?, &mut layouts)
}

fn pointer_bytes(cx: &Context, ir: &Ir, module: Op) -> u32 {
    if enum_attr(cx, ir, module, Name::ADDRESSING_MODEL) == Some(AddressingModel::Physical32 as u32) { 4 } else { 8 }
}

fn layouts<'a>(cx: &'a Context, ir: &Ir, module: Op, api: Api, version: Version, blocks: Blocks) -> Layouts<'a> {
    Layouts::new(Ruler::new(cx, pointer_bytes(cx, ir, module).into(), version), api, blocks)
}

/// OpenCL's pointers are addresses, about which there is nothing to find out.
fn trace(cx: &Context, ir: &Ir, env: &TargetEnv, inventory: &Inventory, survey: &Survey) -> Pointers {
    if env.api() == Api::Vulkan { Pointers::trace(cx, ir, inventory, survey) } else { Pointers::default() }
}
