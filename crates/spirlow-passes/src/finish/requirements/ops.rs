//! What an op needs because of its operands, on top of what the grammar lists for its opcode.

use spirlow_dialects::spv::raw;
use spirlow_dialects::target::{Api, Version};
use spirlow_ir::{Name, Op, Result, StorageClass, Type, TypeKind};
use spirv::{Capability as C, GroupOperation, ImageFormat, Op as Code, Scope};

use super::Deducer;
use super::ledger::{Cause, Subject};
use crate::finish::Facts;
use crate::finish::inventory::{Step, code_of, constant_int, enum_attr};
use crate::finish::pointers::Feat;
use crate::finish::synchronization::{is_atomic, is_barrier, is_non_uniform, scope};

impl Deducer<'_> {
    pub(super) fn ops(&mut self) -> Result<()> {
        self.facts.inventory.steps.iter().try_for_each(|&step| self.op(step))
    }

    #[inline]
    fn op(&mut self, Step { op, code }: Step) -> Result<()> {
        let Facts { cx, ir, .. } = self.facts;
        let because = |text| Cause { op, subject: Subject::Text(text) };
        match code {
            Code::Select => {
                let (condition, ty) = (ir.operand_type(op, 0), ir.result_type(op));
                if condition == Type::I1 && cx.bit_width(ty).is_none() && cx.as_pointer(ty).is_none() {
                    self.ledger.version(Version::V1_4, because("selecting a composite by a scalar condition"))?;
                }
            }
            Code::CopyMemory if ir.attr(op, cx.name("source_memory_access")).is_some() => {
                self.ledger.version(Version::V1_4, because("a copy with two memory operands"))?;
            }
            Code::BranchConditional if matches!(ir.successors(op), [one, other] if one == other) => {
                self.ledger.last_version(Version::V1_5, because("a conditional branch with one target"));
            }
            Code::SpecConstantOp => self.spec_constant_op(op)?,
            Code::Dot if ir.result_type(op) == Type::BF16 => {
                self.ledger.capability(C::BFloat16DotProductKHR, because("a dot product of bf16"))?;
            }
            Code::SDot | Code::UDot | Code::SUDot | Code::SDotAccSat | Code::UDotAccSat | Code::SUDotAccSat => {
                let input = match cx.as_vector(ir.operand_type(op, 0)) {
                    None => C::DotProductInput4x8BitPacked,
                    Some(vector) if vector.lanes() == 4 && cx.int_width(vector.element) == Some(8) => {
                        C::DotProductInput4x8Bit
                    }
                    Some(_) => C::DotProductInputAll,
                };
                self.ledger.capability(input, Cause { op, subject: Subject::Op })?;
            }
            Code::ImageRead | Code::ImageWrite => {
                if matches!(cx.ty(ir.operand_type(op, 0)), TypeKind::Image(image) if image.format == ImageFormat::Unknown)
                {
                    let reads = code == Code::ImageRead;
                    let needed =
                        if reads { C::StorageImageReadWithoutFormat } else { C::StorageImageWriteWithoutFormat };
                    self.ledger.capability(needed, because("an image of unknown format"))?;
                }
            }
            Code::ExtInst if ir.kind(op) == raw::Inst => {
                let extension = std::iter::once("SPV_KHR_non_semantic_info");
                self.ledger.version_or_extension(
                    Some(Version::V1_6),
                    extension,
                    because("a non-semantic instruction"),
                )?;
            }
            _ if is_atomic(code) => {
                self.atomic(op, code)?;
                self.memory_scope(op)?;
            }
            _ if is_barrier(code) => self.memory_scope(op)?,
            _ if is_non_uniform(code) => self.non_uniform(op, code)?,
            _ => {}
        }
        Ok(())
    }

    fn atomic(&mut self, op: Op, code: Code) -> Result<()> {
        let Facts { cx, ir, .. } = self.facts;
        let Some((ty, _)) = cx.as_pointer(ir.operand_type(op, 0)) else { return Ok(()) };
        let needed = match (code, ty) {
            (Code::AtomicFAddEXT, Type::F16) => C::AtomicFloat16AddEXT,
            (Code::AtomicFAddEXT, Type::F32) => C::AtomicFloat32AddEXT,
            (Code::AtomicFAddEXT, _) => C::AtomicFloat64AddEXT,
            (Code::AtomicFMinEXT | Code::AtomicFMaxEXT, Type::F16) => C::AtomicFloat16MinMaxEXT,
            (Code::AtomicFMinEXT | Code::AtomicFMaxEXT, Type::F32) => C::AtomicFloat32MinMaxEXT,
            (Code::AtomicFMinEXT | Code::AtomicFMaxEXT, _) => C::AtomicFloat64MinMaxEXT,
            _ if cx.int_width(ty) == Some(64) => C::Int64Atomics,
            _ => return Ok(()),
        };
        self.ledger.capability(needed, Cause { op, subject: Subject::Text("an atomic of this type") })
    }

    fn memory_scope(&mut self, op: Op) -> Result<()> {
        const SUBGROUPS: &[u32] = &[C::GroupNonUniform as u32, C::SubgroupBallotKHR as u32, C::SubgroupVoteKHR as u32];
        let Facts { cx, ir, env, .. } = self.facts;
        let because = |text| Cause { op, subject: Subject::Text(text) };
        match scope(cx, ir, op, Name::MEMORY_SCOPE) {
            Some(Scope::Device) if self.has_vulkan_memory_model() => self
                .ledger
                .capability(C::VulkanMemoryModelDeviceScope, because("Device scope in the Vulkan memory model")),
            Some(Scope::Subgroup) if env.api() == Api::Vulkan => {
                self.ledger.any_of(SUBGROUPS, because("Subgroup scope"))
            }
            _ => Ok(()),
        }
    }

    fn non_uniform(&mut self, op: Op, code: Code) -> Result<()> {
        let Facts { cx, ir, env, .. } = self.facts;
        let is_reduction =
            (Code::GroupNonUniformIAdd as u32..=Code::GroupNonUniformLogicalXor as u32).contains(&(code as u32));
        if is_reduction {
            let is_clustered =
                enum_attr(cx, ir, op, Name::GROUP_OPERATION) == Some(GroupOperation::ClusteredReduce as u32);
            let needed = if is_clustered { C::GroupNonUniformClustered } else { C::GroupNonUniformArithmetic };
            // With no target, the grammar's looser rule holds: any of the op's capabilities will do.
            if env.target().is_some() || env.allows(needed) {
                self.ledger.capability(needed, Cause { op, subject: Subject::Op })?;
            }
        }
        if code == Code::GroupNonUniformBroadcast && constant_int(cx, ir, ir.operand(op, 1)).is_none() {
            self.ledger.version(
                Version::V1_5,
                Cause { op, subject: Subject::Text("a broadcast from a lane that is not constant") },
            )?;
        }
        Ok(())
    }

    fn spec_constant_op(&mut self, op: Op) -> Result<()> {
        let Facts { cx, ir, env, .. } = self.facts;
        let Some(&wrapped) = ir.children(op).first() else { return Ok(()) };
        let cause = Cause { op, subject: Subject::Text("this op on specialization constants") };
        let result = cx.lane_type(ir.result_type(op));
        let takes_float =
            ir.operands(wrapped).iter().any(|&value| cx.as_float(cx.lane_type(ir.type_of(value))).is_some());
        match code_of(cx, ir, wrapped) {
            Code::UConvert if env.api() == Api::Vulkan => self.ledger.version(Version::V1_4, cause),
            Code::QuantizeToF16 => self.ledger.capability(C::Shader, cause),
            Code::FConvert | Code::Select | Code::VectorShuffle | Code::CompositeExtract | Code::CompositeInsert => {
                Ok(())
            }
            // What is left for shaders is arithmetic and logic on integers and booleans.
            Code::Bitcast | Code::ConvertPtrToU => self.ledger.capability(C::Kernel, cause),
            _ if takes_float || cx.int_width(result).is_none() => self.ledger.capability(C::Kernel, cause),
            _ => Ok(()),
        }
    }

    pub(super) fn variable_pointers(&mut self) -> Result<()> {
        let Facts { cx, env, survey, pointers, .. } = self.facts;
        for op in pointers.access.iter().filter(|access| access.is_mixed).filter_map(|access| access.choice) {
            self.ledger
                .capability(C::VariablePointers, Cause { op, subject: Subject::Text("choosing between buffers") })?;
        }
        let used = pointers
            .sites
            .iter()
            .filter(|site| site.feat != Feat::Forbidden)
            .map(|site| (site.pointer, site.feat, site.op));
        // A variable that holds pointers needs the capability even if nothing is ever put into it.
        let types = survey.types.iter().filter(|_| env.api() == Api::Vulkan);
        let held = types.filter_map(|&(ty, op)| Some((cx.as_pointer(ty)?.0, Feat::Varies, op)));
        for (pointer, feat, op) in used.chain(held) {
            let needed = match (cx.as_pointer(pointer), feat) {
                (Some((_, StorageClass::StorageBuffer)), _) => C::VariablePointersStorageBuffer,
                (Some((_, StorageClass::Workgroup)), Feat::Varies | Feat::Passed { whole: false }) => {
                    C::VariablePointers
                }
                _ => continue,
            };
            self.ledger
                .capability(needed, Cause { op, subject: Subject::Text("a pointer that is only known at run time") })?;
        }
        Ok(())
    }
}
