//! The rules of the `spirv` dialect.
//!
//! These are the rules that LLVM has too, so that `opt` takes what `mlir-opt` takes. What only the specification asks
//! is in [`specification`].

mod attributes;
mod composite;
mod constant;
mod control_flow;
mod graph;
mod group;
mod image;
mod matrix;
mod memory;
mod numeric;
pub(crate) mod specification;
mod structure;

use spirlow_dialects::{Family, family};
use spirlow_ir::{Result, StorageClass, Type};

pub(crate) use attributes::{argument_attribute, attribute, result_attribute};

use crate::subject::Subject;

/// The op's own rule, once it follows its row. It looks at nothing around the op.
pub(crate) fn op(s: &Subject<'_>) -> Result<()> {
    match family(s.kind()) {
        Some(Family::SpirvArithmetic) => numeric::arithmetic(s),
        Some(Family::SpirvAtomic) => group::atomic(s),
        Some(Family::SpirvBit | Family::SpirvLogical | Family::SpirvGl | Family::SpirvCl) => numeric::lanewise(s),
        Some(Family::SpirvCast) => numeric::cast(s),
        Some(Family::SpirvComposite) => composite::op(s),
        Some(Family::SpirvControlFlow) => control_flow::op(s),
        Some(Family::SpirvGraph) => graph::op(s),
        Some(Family::SpirvGroup) => group::op(s),
        Some(Family::SpirvImage) => image::op(s),
        Some(Family::SpirvMatrix) => matrix::op(s),
        Some(Family::SpirvMemory) => memory::op(s),
        Some(Family::SpirvStructure) => structure::op(s),
        _ => Ok(()),
    }
}

/// What the op asks of the ops around it, and of the symbols that it names.
pub(crate) fn surroundings(s: &Subject<'_>) -> Result<()> {
    match family(s.kind()) {
        Some(Family::SpirvCast) => numeric::addressing(s),
        Some(Family::SpirvControlFlow) => control_flow::surroundings(s),
        Some(Family::SpirvGraph) => graph::surroundings(s),
        Some(Family::SpirvGroup) => group::surroundings(s),
        Some(Family::SpirvStructure) => structure::surroundings(s),
        _ => Ok(()),
    }
}

/// What the op asks of its regions, once the ops in them are checked.
pub(crate) fn regions(s: &Subject<'_>) -> Result<()> {
    match family(s.kind()) {
        Some(Family::SpirvControlFlow) => control_flow::regions(s),
        Some(Family::SpirvStructure) => structure::regions(s),
        _ => Ok(()),
    }
}

impl Subject<'_> {
    /// The number of an enum attribute.
    fn case(&self, name: &str) -> Option<u32> {
        self.cx.enum_value(self.attr(name)?)
    }

    /// The pointee and the storage class of a type that the row has found to be a pointer.
    fn pointer(&self, ty: Type) -> (Type, StorageClass) {
        self.cx.as_pointer(ty).unwrap_or((Type::NONE, StorageClass::Generic))
    }

    /// The width of a scalar, or of one lane of a vector or a cooperative matrix.
    fn lane_width(&self, ty: Type) -> u32 {
        self.cx.bit_width(self.cx.lane_type(ty)).unwrap_or(0)
    }
}
