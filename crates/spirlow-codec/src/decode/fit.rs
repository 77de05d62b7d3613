//! Whether an op of LLVM's can hold an instruction: our verifier must take it, and so must LLVM's.

use spirlow_dialects::row::{Row, Traits};
use spirlow_dialects::spv;
use spirlow_ir::{Entity, Op, OpKind, Type};
use spirv::ImageOperands;

use super::Decoder;

const REMEMBERED: usize = 64;

/// An op with the types of its first two operands and of its result.
type Signature = (OpKind, [Type; 3]);

/// Signatures that have fitted, each in the place of its hash.
pub(super) struct Fitted([Option<Signature>; REMEMBERED]);

impl Default for Fitted {
    fn default() -> Self {
        Self([None; REMEMBERED])
    }
}

impl Decoder<'_> {
    /// `is_bare` says that the op has none of its row's attributes.
    #[inline]
    pub(super) fn op_fits(&mut self, op: Op, row: &Row, is_bare: bool) -> bool {
        let signature = self.signature(op, row).filter(|_| is_bare);
        let place = signature.map_or(0, |(_, [a, b, c])| {
            let number = self.ir.kind(op).position().map_or(0, |(family, row)| 29 * family + row);
            (number + 7 * a.index() + 13 * b.index() + 3 * c.index()) % REMEMBERED
        });
        if signature.is_some() && self.fitted.0[place] == signature {
            return true;
        }
        let fits = (self.fits)(self.cx, self.ir, op) && !self.llvm_refuses(op);
        if fits && signature.is_some() {
            self.fitted.0[place] = signature;
        }
        fits
    }

    /// For the common ops whose types alone say whether they fit.
    #[inline]
    fn signature(&self, op: Op, row: &Row) -> Option<Signature> {
        let (ir, kind) = (&*self.ir, self.ir.kind(op));
        let [first, second] = match *ir.operands(op) {
            _ if !row.traits.contains(Traits::ELEMENTWISE) && kind != spv::Load && kind != spv::Store => return None,
            [only] => [ir.type_of(only), Type::INDEX],
            [first, second] => [ir.type_of(first), ir.type_of(second)],
            _ => return None,
        };
        Some((kind, [first, second, ir.results(op).next().map_or(Type::NONE, |result| ir.type_of(result))]))
    }

    /// What LLVM 22 refuses, though it is valid and our verifier takes it.
    fn llvm_refuses(&self, op: Op) -> bool {
        let (cx, ir) = (self.cx, &*self.ir);
        let is_fixed = |index: usize| {
            let source = ir.operands(op).get(index).map(|&value| ir.defining_op(value).map(|source| ir.kind(source)));
            matches!(source, None | Some(Some(spv::Constant | spv::ReferenceOf | spv::AddressOf)))
        };
        match ir.kind(op) {
            // It stands there when a selection before it never ends.
            spv::Unreachable => {
                ir.parent_block(op).and_then(|block| ir.entry(ir.parent_region(block)?)) == ir.parent_block(op)
            }
            spv::AccessChain => ir.operands(op).len() == 1,
            spv::Variable => !is_fixed(0),
            spv::GroupNonUniformBroadcast => !is_fixed(1),
            spv::Select => {
                let ty = ir.result_type(op);
                cx.as_pointer(ty).is_none() && cx.as_vector(ty).is_none() && cx.bit_width(ty).is_none()
            }
            spv::gl::FindUMsb => cx.lane_type(ir.result_type(op)) != Type::I32,
            kind if spirlow_dialects::family(kind) == Some(spirlow_dialects::Family::SpirvImage) => {
                let known = match kind {
                    spv::ImageSampleExplicitLod => ImageOperands::LOD | ImageOperands::GRAD,
                    _ => ImageOperands::BIAS,
                };
                let flags = ir.attr(op, cx.name("image_operands")).and_then(|flags| cx.enum_value(flags));
                flags.is_some_and(|flags| flags & !known.bits() != 0)
            }
            _ => false,
        }
    }
}
