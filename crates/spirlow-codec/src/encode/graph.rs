//! Arm's tensors, and the graphs that work on them.

use spirlow_dialects::spv::classes::{ARM_TENSOR, arm_tensor_parts};
use spirlow_ir::{Context, DYNAMIC, Loc, Name, Op, Result, Type, TypeKind, bail};

use super::Encoder;
use super::output::{Id, Section, Words};

/// A tensor of a static shape as a row of smaller tensors, or of elements: their type and their number.
pub(super) fn tensor_rows(cx: &Context, ty: Type) -> Option<(Type, usize)> {
    let (element, shape) = arm_tensor_parts(cx, ty)?;
    let (&count, inner) = shape.as_ref()?.split_first()?;
    let row = || {
        let parameters = Box::new([cx.type_attr(element), cx.dense_array_attr(Type::I64, inner)]);
        cx.intern_type(TypeKind::Parametric { name: cx.name(ARM_TENSOR), parameters })
    };
    Some((if inner.is_empty() { element } else { row() }, usize::try_from(count).ok()?))
}

impl Encoder<'_> {
    pub(super) fn tensor_type(&mut self, ty: Type) -> Result<Id> {
        let Some((element, shape)) = arm_tensor_parts(self.cx, ty) else { return self.no_such_type(ty) };
        let mut words = Words::from_slice(&[self.type_id(element)?]);
        if let Some(shape) = shape {
            let length = shape.len() as u32;
            words.push(self.uint(length)?);
            if !shape.contains(&DYNAMIC) {
                let sizes = shape.iter().map(|&size| u32::try_from(size).map(|size| self.uint(size)).ok());
                let Some(sizes) = sizes.collect::<Option<Result<Words>>>() else { return self.no_such_type(ty) };
                let array = self.cx.intern_type(TypeKind::Array { element: Type::I32, length, stride: 0 });
                words.push(self.typed(spirv::Op::ConstantComposite, array, &sizes?)?);
            }
        }
        self.simple_type(spirv::Op::TypeTensorARM, &words)
    }

    pub(super) fn graph_constant(&mut self, op: Op) -> Result<Id> {
        let number = self.number(op, self.cx.name("graph_constant_id"))?;
        self.typed(spirv::Op::GraphConstantARM, self.ir.result_type(op), &[number])
    }

    pub(super) fn graph(&mut self, op: Op, id: Id) -> Result<()> {
        let ir = self.ir;
        let signature = self.cx.as_function(self.type_attr(op, Name::FUNCTION_TYPE)?);
        let (Some(signature), Some(body), Some((&outputs, ops))) =
            (signature, ir.body(op), ir.children(op).split_last())
        else {
            bail!(Loc::UNKNOWN, "a graph needs a function type and a body");
        };
        let mut types = self.type_ids(signature.inputs.iter().chain(&signature.results).copied())?;
        types.insert(0, signature.inputs.len() as u32);
        let ty = self.simple_type(spirv::Op::TypeGraphARM, &types)?;
        self.out.emit(Section::Body, spirv::Op::GraphARM, &[ty, id])?;
        for (&input, index) in ir.args(body).iter().zip(0..) {
            let words = [self.type_id(ir.type_of(input))?, self.out.new_id(), self.uint(index)?];
            self.out.emit(Section::Body, spirv::Op::GraphInputARM, &words)?;
            self.define(input, words[1]);
        }
        ops.iter().try_for_each(|&op| self.instruction(op).map_err(|error| error.or_at(ir.loc(op))))?;
        for (&output, index) in ir.operands(outputs).iter().zip(0..) {
            let words = [self.value(output)?, self.uint(index)?];
            self.out.emit(Section::Body, spirv::Op::GraphSetOutputARM, &words)?;
        }
        let words = std::mem::take(self.out.section(Section::Body));
        self.out.section(Section::Definitions).extend(words);
        self.out.emit(Section::Definitions, spirv::Op::GraphEndARM, &[])
    }
}
