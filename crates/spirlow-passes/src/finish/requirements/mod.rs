//! The lowest version, and the capabilities and extensions, that a module's uses need.
//!
//! Most come from the grammar. The rest depend on an operand's type, and are spelled out in `types` and `ops`.

mod ledger;
mod ops;
mod types;

use spirlow_dialects::grammar::{self, Kind};
use spirlow_dialects::spv::attrs::{Linkage, Vce};
use spirlow_dialects::target::Api;
use spirlow_ir::{Diagnostic, Name, Result, StorageClass, TypeKind};
use spirv::{Capability, Decoration, MemoryModel};

use self::ledger::{Cause, Ledger, Subject};
use super::Facts;
use super::inventory::enum_attr;
use super::survey::{Decorated, Target};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// The module is encoded next. What it writes in `requires` is kept.
    Binary,
    /// Other passes may follow and add entry points. What it writes in `requires` is replaced.
    Text,
}

struct Deducer<'a> {
    facts: Facts<'a>,
    ledger: Ledger<'a>,
}

pub(super) fn deduce(facts: Facts<'_>, purpose: Purpose) -> Result<Vce> {
    let Facts { cx, ir, env, inventory, survey, .. } = facts;
    let mut deducer = Deducer { facts, ledger: Ledger::new(cx, ir, env) };
    let written = ir.attr(inventory.module, Name::VCE_TRIPLE).and_then(|triple| Vce::read(cx, triple));
    if let Some(written) = written.filter(|_| purpose == Purpose::Binary) {
        deducer.ledger.written(&written, inventory.module)?;
    }
    deducer.module(purpose)?;
    survey.types.iter().try_for_each(|&(ty, op)| deducer.ty(ty, op))?;
    for step in &survey.kinds {
        if let Some(instruction) = grammar::instruction(step.code as u16) {
            deducer.ledger.available(instruction.availability(), Cause { op: step.op, subject: Subject::Op })?;
        }
    }
    survey.enums.iter().try_for_each(|&(kind, word, op)| deducer.ledger.enumerants(kind, word, op))?;
    survey.decorations.iter().try_for_each(|decorated| deducer.decoration(decorated))?;
    deducer.ops()?;
    deducer.variable_pointers()?;
    deducer.narrow_values()?;
    deducer.ledger.choose()?;
    if purpose == Purpose::Binary {
        deducer.check_memory_model()?;
    }
    deducer.ledger.settle()
}

impl Deducer<'_> {
    fn module(&mut self, purpose: Purpose) -> Result<()> {
        let Facts { cx, env, inventory, .. } = self.facts;
        let cause = |text| Cause { op: inventory.module, subject: Subject::Text(text) };
        match env.api() {
            Api::Vulkan if purpose == Purpose::Binary => {
                self.ledger.capability(Capability::Shader, cause("a shader"))?
            }
            Api::OpenCl if purpose == Purpose::Binary => {
                self.ledger.capability(Capability::Kernel, cause("a kernel"))?
            }
            _ => {}
        }
        for global in
            inventory.globals.iter().filter(|global| matches!(cx.ty(global.pointee), TypeKind::RuntimeArray { .. }))
        {
            let cause = Cause { op: global.op, subject: Subject::Text("an array of descriptors with no length") };
            self.ledger.capability(Capability::RuntimeDescriptorArray, cause)?;
        }
        let image_kinds = [Capability::Sampled1D, Capability::SampledBuffer, Capability::LiteralSampler];
        if env.api() == Api::OpenCl && image_kinds.into_iter().any(|kind| self.ledger.has(kind)) {
            self.ledger.capability(Capability::ImageBasic, cause("an OpenCL image"))?;
        }
        if inventory.entry_points.is_empty() && (purpose == Purpose::Binary || env.allows(Capability::Linkage)) {
            self.ledger.capability(Capability::Linkage, cause("a module with no entry point is a library, so it"))?;
        }
        Ok(())
    }

    fn decoration(&mut self, &Decorated { op, target, decoration, value }: &Decorated) -> Result<()> {
        let Facts { cx, ir, .. } = self.facts;
        let cause = Cause { op, subject: Subject::Enumerant(Kind::Decoration, decoration) };
        self.ledger.available(decoration.availability(), cause)?;
        match Decoration::from_u32(decoration.value) {
            Some(Decoration::BuiltIn) => {
                let built_in = super::check::built_in(cx, value);
                built_in.map_or(Ok(()), |built_in| self.ledger.enumerants(Kind::BuiltIn, built_in as u32, op))
            }
            Some(Decoration::LinkageAttributes) => {
                let linkage = Linkage::read(cx, value);
                linkage.map_or(Ok(()), |linkage| self.ledger.enumerants(Kind::LinkageType, linkage.kind as u32, op))
            }
            Some(Decoration::NonWritable) if target == Target::Op => {
                let declared = super::survey::declared_type(cx, ir, op);
                let pointer =
                    declared.or_else(|| ir.result_types(op).first().copied()).and_then(|ty| cx.as_pointer(ty));
                match pointer {
                    Some((_, StorageClass::Private | StorageClass::Function)) => {
                        self.ledger.version(grammar::Version::V1_4, cause)
                    }
                    _ => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }

    fn has_vulkan_memory_model(&self) -> bool {
        let Facts { cx, ir, inventory, .. } = self.facts;
        enum_attr(cx, ir, inventory.module, Name::MEMORY_MODEL) == Some(MemoryModel::Vulkan as u32)
    }

    /// The capability may only be declared together with the model.
    fn check_memory_model(&self) -> Result<()> {
        let Some(cause) =
            self.ledger.cause_of(Capability::VulkanMemoryModel).filter(|_| !self.has_vulkan_memory_model())
        else {
            return Ok(());
        };
        let message = format!("{} needs the Vulkan memory model", self.ledger.subject(cause));
        Err(Diagnostic::error(self.facts.ir.loc(cause.op), message)
            .with_help("write 'Vulkan' as the module's memory model"))
    }
}
