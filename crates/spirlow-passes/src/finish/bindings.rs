//! Descriptors: which variables have one, which share one, and what a kernel does with each.

use spirlow_dialects::target::Api;
use spirlow_ir::{Attr, Context, Diagnostic, Ir, Name, Result, StorageClass, TypeKind};
use spirv::{Decoration, MemoryModel, MemorySemantics};

use super::abi::Argument;
use super::inventory::{Global, Inventory, enum_attr};
use super::pointers::Access;
use super::survey::Survey;
use crate::interface::Place;

fn has_descriptor(class: StorageClass) -> bool {
    matches!(class, StorageClass::StorageBuffer | StorageClass::Uniform | StorageClass::UniformConstant)
}

/// A set and a binding mean nothing on memory that no descriptor backs, and a binary may not have them there.
pub(super) fn drop_meaningless(ir: &mut Ir, inventory: &Inventory, api: Api) {
    for global in inventory.globals.iter().filter(|global| api == Api::OpenCl || !has_descriptor(global.class)) {
        ir.remove_attr(global.op, Name::DESCRIPTOR_SET);
        ir.remove_attr(global.op, Name::BINDING);
    }
}

/// The struct of a buffer, or the image, that each descriptor of a variable refers to.
pub(super) fn resource_type(cx: &Context, global: &Global) -> spirlow_ir::Type {
    match *cx.ty(global.pointee) {
        TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element, .. } => element,
        _ => global.pointee,
    }
}

pub(super) fn is_storage_buffer(cx: &Context, global: &Global) -> bool {
    let is_buffer_block =
        || cx.struct_body(resource_type(cx, global)).is_some_and(|body| body.has(Decoration::BufferBlock));
    global.class == StorageClass::StorageBuffer || global.class == StorageClass::Uniform && is_buffer_block()
}

fn descriptor_type(cx: &Context, global: &Global) -> &'static str {
    match *cx.ty(resource_type(cx, global)) {
        TypeKind::Image(image) if image.dim == spirv::Dim::DimBuffer && image.sampled == 2 => "a storage texel buffer",
        TypeKind::Image(image) if image.dim == spirv::Dim::DimBuffer => "a uniform texel buffer",
        TypeKind::Image(image) if image.sampled == 2 => "a storage image",
        TypeKind::Image(_) | TypeKind::SampledImage(_) => "a sampled image",
        _ if is_storage_buffer(cx, global) => "a storage buffer",
        _ => "a uniform buffer",
    }
}

/// A variable's set and binding.
fn slot(cx: &Context, ir: &Ir, global: &Global) -> Option<(i64, i64)> {
    let number = |name| cx.int_value(ir.attr(global.op, name)?);
    number(Name::DESCRIPTOR_SET).zip(number(Name::BINDING))
}

/// Checks the descriptors of each entry point, and marks the variables that share one as `Aliased`.
///
/// Returns which variables do.
pub(super) fn share(cx: &Context, ir: &mut Ir, inventory: &Inventory, interfaces: &[Vec<usize>]) -> Result<Vec<bool>> {
    for global in inventory.globals.iter().filter(|global| has_descriptor(global.class)) {
        if slot(cx, ir, global).is_none() {
            let cause = format!(
                "@{} is in {:?}, so it needs a descriptor set and a binding",
                cx.text(global.name),
                global.class
            );
            return Err(
                Diagnostic::error(ir.loc(global.op), cause).with_help("write 'bind(SET, BINDING)' after its name")
            );
        }
    }
    let mut shares = vec![false; inventory.globals.len()];
    let mut bound = Vec::new();
    for variables in interfaces {
        bound.clear();
        for &index in variables {
            bound.extend(slot(cx, ir, &inventory.globals[index]).map(|(set, binding)| (set, binding, index)));
        }
        bound.sort_unstable();
        for pair in bound.windows(2).filter(|pair| (pair[0].0, pair[0].1) == (pair[1].0, pair[1].1)) {
            let (set, binding, _) = pair[0];
            let [first, second] = [0, 1].map(|side| &inventory.globals[pair[side].2]);
            let [first_type, second_type] = [first, second].map(|global| descriptor_type(cx, global));
            let [first_name, second_name] = [first, second].map(|global| cx.text(global.name));
            let clash = if first_type != second_type {
                format!("@{first_name} is {first_type} and @{second_name} is {second_type}")
            } else if [first, second].iter().any(|global| ir.attr(global.op, cx.name("restrict")).is_some()) {
                format!("@{first_name} and @{second_name} are the same memory, though one is Restrict")
            } else {
                pair.iter().for_each(|side| shares[side.2] = true);
                continue;
            };
            let error =
                Diagnostic::error(ir.loc(second.op), format!("binding {binding} of set {set} is used twice: {clash}"));
            return Err(error.with_help("give one of them a binding of its own"));
        }
    }
    for (global, _) in inventory.globals.iter().zip(&shares).filter(|(_, shares)| **shares) {
        ir.set_attr(global.op, cx.name("aliased"), Attr::UNIT);
    }
    Ok(shares)
}

/// Says what a kernel does with the variables that its arguments became.
pub(super) struct Describer<'a> {
    inventory: &'a Inventory,
    access: &'a [Access],
    shares: &'a [bool],
    /// Under GLSL450, a barrier only makes writes to a `Coherent` buffer visible.
    needs_coherence: bool,
    /// The storage buffers that no kernel writes.
    pub read_only: Vec<usize>,
}

impl<'a> Describer<'a> {
    pub fn new(
        cx: &Context,
        ir: &Ir,
        inventory: &'a Inventory,
        survey: &Survey,
        access: &'a [Access],
        shares: &'a [bool],
    ) -> Self {
        let orders_buffers = survey.enums.iter().any(|&(kind, word, _)| {
            kind == spirlow_dialects::grammar::Kind::MemorySemantics
                && word & MemorySemantics::UNIFORM_MEMORY.bits() != 0
        });
        let is_glsl = enum_attr(cx, ir, inventory.module, Name::MEMORY_MODEL) != Some(MemoryModel::Vulkan as u32);
        Self { inventory, access, shares, needs_coherence: orders_buffers && is_glsl, read_only: Vec::new() }
    }

    /// Gives an argument's place with what is read and written, and makes its variable `Coherent` if it must be.
    ///
    /// A buffer that is never read is not marked `NonReadable`, because wgpu refuses write-only buffers.
    pub fn place(&mut self, cx: &Context, ir: &mut Ir, Argument { mut place, variable }: Argument) -> Place {
        let index = variable.and_then(|name| self.inventory.global_named(name));
        let (Some(index), Place::Descriptor { reads, writes, class, .. }) = (index, &mut place) else { return place };
        let global = &self.inventory.globals[index];
        if *class == StorageClass::UniformConstant {
            *writes = matches!(cx.ty(resource_type(cx, global)), TypeKind::Image(image) if image.sampled == 2);
            return place;
        }
        (*reads, *writes) = (self.access[index].reads, self.access[index].write.is_some());
        if is_storage_buffer(cx, global) {
            if !(*writes || self.shares[index]) {
                self.read_only.push(index);
            } else if self.needs_coherence {
                ir.set_attr(global.op, cx.name("coherent"), Attr::UNIT);
            }
        }
        place
    }
}
