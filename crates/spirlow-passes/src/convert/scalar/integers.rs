//! Ops on integers of every width.
//!
//! An `i1` is a boolean. It takes part in arithmetic as a 32-bit integer of which one bit counts.

use spirlow_dialects::arith::IntPredicate;
use spirlow_dialects::spv::{self, cl, gl};
use spirlow_dialects::{arith, math};
use spirlow_ir::{Op, OpKind, Result, StructType, Type, TypeKind};

use super::super::Converter;
use super::term::{Term, Terms, no_formula, only};
use super::{compute, functions, int_width};
use crate::fold::int_predicate;

/// What an op needs in the bits above the width of its operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spare {
    Anything,
    Zeros,
    Sign,
}

pub(super) fn convert(c: &mut Converter<'_>, op: Op, kind: OpKind, lane: Type) -> Result<()> {
    let instruction = match kind {
        arith::CMPI => int_predicate(c.cx, c.b.ir, op).map(comparison),
        _ => instruction(kind, c.is_opencl()),
    };
    let instruction = match (instruction, lane) {
        (Some((plain, _)), Type::I32 | Type::INDEX) => return c.direct(op, plain),
        (Some((plain, _)), Type::I1) if let Some(logical) = logical(plain) => return c.direct(op, logical),
        (Some((plain, _)), _) if lane != Type::I1 && c.ty(lane)? == lane => return c.direct(op, plain),
        _ => instruction,
    };
    let (width, held) = (int_width(c, lane), c.ty(lane)?);
    compute(c, op, |operands| match instruction {
        Some((plain, spare)) => {
            let is_shift = matches!(kind, arith::SHLI | arith::SHRSI | arith::SHRUI);
            let x = operands[0].cleaned(width, spare);
            let rest = operands[1..].iter().map(|y| y.cleaned(width, if is_shift { Spare::Zeros } else { spare }));
            let rest: Terms<'_> = rest.collect();
            only(if kind == arith::CMPI { x.test(plain, &rest) } else { x.op(plain, &rest).truncated(held) })
        }
        None => expansion(kind, operands, width),
    })
}

/// The one instruction that an op is.
fn instruction(kind: OpKind, opencl: bool) -> Option<(OpKind, Spare)> {
    let either = |on_vulkan, on_opencl| if opencl { on_opencl } else { on_vulkan };
    Some(match kind {
        arith::ADDI => (spv::IAdd, Spare::Anything),
        arith::SUBI => (spv::ISub, Spare::Anything),
        arith::MULI => (spv::IMul, Spare::Anything),
        arith::ANDI => (spv::BitwiseAnd, Spare::Anything),
        arith::ORI => (spv::BitwiseOr, Spare::Anything),
        arith::XORI => (spv::BitwiseXor, Spare::Anything),
        arith::SHLI => (spv::ShiftLeftLogical, Spare::Anything),
        arith::SHRUI => (spv::ShiftRightLogical, Spare::Zeros),
        arith::SHRSI => (spv::ShiftRightArithmetic, Spare::Sign),
        arith::DIVUI => (spv::UDiv, Spare::Zeros),
        arith::DIVSI => (spv::SDiv, Spare::Sign),
        arith::REMUI => (spv::UMod, Spare::Zeros),
        // Vulkan leaves it undefined for negative operands.
        arith::REMSI if opencl => (spv::SRem, Spare::Sign),
        arith::MAXUI => (either(gl::UMax, cl::UMax), Spare::Zeros),
        arith::MINUI => (either(gl::UMin, cl::UMin), Spare::Zeros),
        arith::MAXSI => (either(gl::SMax, cl::SMax), Spare::Sign),
        arith::MINSI => (either(gl::SMin, cl::SMin), Spare::Sign),
        math::ABSI if !opencl => (gl::SAbs, Spare::Sign),
        _ => return None,
    })
}

fn comparison(predicate: IntPredicate) -> (OpKind, Spare) {
    match predicate {
        IntPredicate::Eq => (spv::IEqual, Spare::Zeros),
        IntPredicate::Ne => (spv::INotEqual, Spare::Zeros),
        IntPredicate::Slt => (spv::SLessThan, Spare::Sign),
        IntPredicate::Sle => (spv::SLessThanEqual, Spare::Sign),
        IntPredicate::Sgt => (spv::SGreaterThan, Spare::Sign),
        IntPredicate::Sge => (spv::SGreaterThanEqual, Spare::Sign),
        IntPredicate::Ult => (spv::ULessThan, Spare::Zeros),
        IntPredicate::Ule => (spv::ULessThanEqual, Spare::Zeros),
        IntPredicate::Ugt => (spv::UGreaterThan, Spare::Zeros),
        IntPredicate::Uge => (spv::UGreaterThanEqual, Spare::Zeros),
    }
}

/// The instruction that does to booleans what `plain` does to one bit.
fn logical(plain: OpKind) -> Option<OpKind> {
    Some(match plain {
        spv::BitwiseAnd | spv::IMul => spv::LogicalAnd,
        spv::BitwiseOr => spv::LogicalOr,
        spv::BitwiseXor | spv::IAdd | spv::ISub | spv::INotEqual => spv::LogicalNotEqual,
        spv::IEqual => spv::LogicalEqual,
        _ => return None,
    })
}

fn expansion<'t>(kind: OpKind, operands: &[Term<'t>], width: u32) -> Result<Terms<'t>> {
    let signed = matches!(kind, arith::REMSI | arith::FLOORDIVSI | arith::CEILDIVSI | arith::MULSI_EXTENDED);
    let spare = if signed || matches!(kind, math::IPOWI | math::ABSI) { Spare::Sign } else { Spare::Zeros };
    let (held, x) = (operands[0].lane, operands[0].cleaned(width, spare));
    let y = operands.get(1).map_or(x, |y| y.cleaned(width, spare));
    let result = match kind {
        math::ABSI => x.abs(),
        arith::REMSI => {
            let remainder = x.abs().op(spv::UMod, &[y.abs()]);
            remainder.but(x.lt(0), -remainder)
        }
        arith::FLOORDIVSI | arith::CEILDIVSI => {
            let quotient = x / y;
            let (inexact, signs) = ((quotient * y).ne(x), x ^ y);
            match kind {
                arith::FLOORDIVSI => quotient.but(inexact & signs.lt(0), quotient - 1),
                _ => quotient.but(inexact & signs.ge(0), quotient + 1),
            }
        }
        arith::CEILDIVUI => {
            let quotient = x.op(spv::UDiv, &[y]);
            quotient.but((quotient * y).ne(x), quotient + 1)
        }
        arith::ADDUI_EXTENDED => {
            let sum = (x + y).cleaned(width, Spare::Zeros);
            return Ok(Terms::from_slice(&[sum.truncated(held), sum.below(x)]));
        }
        arith::MULSI_EXTENDED | arith::MULUI_EXTENDED => {
            let halves = double_product(x.in_word(spare), y.in_word(spare), width, spare);
            return Ok(halves.iter().map(|half| half.truncated(held)).collect());
        }
        // NVIDIA's compiler narrows a plain count again, and then counts a sign extension too.
        math::CTPOP if width < 32 && !x.is_opencl() => count_ones(x.in_word(spare) | 1 << 31) - 1,
        math::CTPOP => count_ones(x.in_word(spare)),
        math::CTLZ => {
            let word = x.in_word(spare);
            leading_zeros(word) - i64::from(word.width() - width)
        }
        math::CTTZ => {
            let word = x.in_word(spare);
            count_ones(!word & (word - 1)).min(i64::from(width))
        }
        math::IPOWI => {
            // A negative power is a fraction that truncates to 0, unless the base is 1 or -1.
            let power = functions::whole_power(x, y);
            power.but(y.lt(0) & x.abs().ne(1), 0)
        }
        _ => return no_formula(),
    };
    only(result.truncated(held))
}

/// The low and the high `width` bits of a product.
fn double_product<'t>(x: Term<'t>, y: Term<'t>, width: u32, spare: Spare) -> [Term<'t>; 2] {
    let (unused, width) = (i64::from(x.width() - width), i64::from(width));
    if unused >= width {
        let product = x * y;
        return [product, product >> width];
    }
    let [low, high] = x.wide_product(y, spare);
    [low, if unused == 0 { high } else { high << unused | low >> width }]
}

/// Vulkan counts bits in 32-bit words only.
fn words(x: Term<'_>) -> Option<[Term<'_>; 2]> {
    (x.width() == 64).then(|| [x, x >> 32].map(|half| half.truncated(Type::I32)))
}

fn count_ones(x: Term<'_>) -> Term<'_> {
    match words(x) {
        Some([low, high]) => (count_ones(low) + count_ones(high)).cast(spv::UConvert, x.lane),
        None => x.op(spv::BitCount, &[]),
    }
}

fn leading_zeros(x: Term<'_>) -> Term<'_> {
    if let Some([low, high]) = words(x) {
        return leading_zeros(high).but(high.eq(0), leading_zeros(low) + 32).cast(spv::UConvert, x.lane);
    }
    if !x.is_opencl() {
        return 31 - x.op(gl::FindUMsb, &[]);
    }
    x.try_op(cl::Clz, &[]).unwrap_or_else(|| count_ones(![1, 2, 4, 8, 16].into_iter().fold(x, |x, by| x | x >> by)))
}

impl<'t> Term<'t> {
    /// An integer that holds the low `width` bits of this one, or this boolean, with `spare` above them.
    pub(super) fn cleaned(self, width: u32, spare: Spare) -> Self {
        if self.lane == Type::I1 {
            return self.extended_to(Type::I32, spare);
        }
        let unused = i64::from(self.width() - width);
        let mask = (u64::MAX >> (64 - width)) as i64;
        if unused == 0 {
            return self;
        }
        match (spare, self.known_bits().map(|bits| bits as i64)) {
            (Spare::Anything, _) => self,
            (Spare::Zeros, Some(known)) => self.constant(known & mask),
            (Spare::Zeros, None) => self & mask,
            (Spare::Sign, Some(known)) => self.constant(known << (64 - width) >> (64 - width)),
            (Spare::Sign, None) => (self << unused).shift_signed(unused),
        }
    }

    /// A boolean or a clean integer, in integer lanes that are no narrower.
    pub(super) fn extended_to(self, lane: Type, spare: Spare) -> Self {
        let signed = spare == Spare::Sign;
        if self.lane == Type::I1 {
            return self.select(self.constant_of(lane, if signed { -1 } else { 1 }), self.constant_of(lane, 0));
        }
        // The conversions demand a change of width, and UConvert a result with no sign.
        let width = self.with(|c| c.cx.int_width(lane)).unwrap_or(0);
        let signless = self.with(|c| c.cx.int_type(width));
        let convert = if signed { spv::SConvert } else { spv::UConvert };
        (if self.width() == width { self } else { self.cast(convert, signless) }).cast(spv::Bitcast, lane)
    }

    /// The low bits, in lanes that are no wider.
    pub(super) fn truncated(self, lane: Type) -> Self {
        match lane {
            _ if lane == self.lane => self,
            Type::I1 => self.has(1),
            _ => self.extended_to(lane, Spare::Anything),
        }
    }

    /// A clean integer in 32 bits at least.
    pub(super) fn in_word(self, spare: Spare) -> Self {
        if self.width() < 32 { self.extended_to(Type::I32, spare) } else { self }
    }

    /// The low and the high half of a product.
    pub(super) fn wide_product(self, other: Self, spare: Spare) -> [Self; 2] {
        let (kind, high_half) =
            if spare == Spare::Sign { (spv::SMulExtended, cl::SMulHi) } else { (spv::UMulExtended, cl::UMulHi) };
        // OpenCL C has no such instruction, and not every driver has been taught it.
        if self.is_opencl()
            && let Some(high) = self.try_op(high_half, &[other])
        {
            return [self * other, high];
        }
        let pair = self.with(|c| c.cx.intern_type(TypeKind::Struct(StructType::of([self.ty; 2]))));
        let halves = self.op_to(kind, pair, &[other]);
        [0, 1].map(|index| halves.part(index, self.ty))
    }
}
