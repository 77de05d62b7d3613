//! Converted values with operators, so that an expansion reads as its formula.
//!
//! Each operator appends one `spirv` op at the cursor, chosen by the type of the lanes. A number stands for a constant
//! in every lane. Floating-point sums and products are evaluated as written: drivers may not rearrange them.

use std::cell::{Cell, RefCell};
use std::ops;

use spirlow_dialects::row::Traits;
use spirlow_dialects::{scf, spv, traits};
use spirlow_ir::{Attr, Diagnostic, Loc, NewOp, OpKind, Region, Result, Type, Value, Values};

use super::super::Converter;

/// Lends the converter without its lifetime, which would otherwise appear in every signature.
trait Lender {
    fn lend(&self, borrower: &mut dyn FnMut(&mut Converter<'_>));
    fn fail(&self, error: Diagnostic);
}

struct Loan<'c, 'a> {
    converter: RefCell<&'c mut Converter<'a>>,
    failure: Cell<Option<Diagnostic>>,
}

impl Lender for Loan<'_, '_> {
    fn lend(&self, borrower: &mut dyn FnMut(&mut Converter<'_>)) {
        borrower(&mut self.converter.borrow_mut());
    }

    fn fail(&self, error: Diagnostic) {
        self.failure.set(Some(error));
    }
}

/// A scalar or a vector of a type that the target has.
#[derive(Clone, Copy)]
pub(super) struct Term<'t> {
    lender: &'t dyn Lender,
    pub(super) value: Value,
    pub(super) ty: Type,
    pub(super) lane: Type,
}

pub(super) type Terms<'t> = smallvec::SmallVec<[Term<'t>; 4]>;

/// Builds on new values, and gives the values of the terms that `build` returns.
pub(super) fn formula(
    c: &mut Converter<'_>,
    inputs: &[Value],
    build: impl for<'t> FnOnce(&[Term<'t>]) -> Result<Terms<'t>>,
) -> Result<Values> {
    let loan = Loan { converter: RefCell::new(c), failure: Cell::new(None) };
    let inputs: Terms<'_> = inputs.iter().map(|&value| Term::new(&loan, |_| value)).collect();
    let outputs = build(&inputs)?.iter().map(|term| term.value).collect();
    loan.failure.take().map_or(Ok(outputs), Err)
}

/// What a formula with one result returns.
pub(super) fn only(term: Term<'_>) -> Result<Terms<'_>> {
    Ok(Terms::from_slice(&[term]))
}

/// Declines an op that a table of formulas lacks.
pub(super) fn no_formula<T>() -> Result<T> {
    Err(Diagnostic::error(Loc::UNKNOWN, "Spirlow has no expansion for it"))
}

fn borrow<R>(lender: &dyn Lender, borrower: impl FnOnce(&mut Converter<'_>) -> R) -> R {
    let (mut borrower, mut result) = (Some(borrower), None);
    lender.lend(&mut |c| result = borrower.take().map(|borrower| borrower(c)));
    result.expect("a lender calls its borrower once")
}

/// A term, or a number that takes the type of the term beside it.
pub(super) trait Operand<'t>: Copy {
    fn beside(self, other: Term<'t>) -> Term<'t>;
}

impl<'t> Operand<'t> for Term<'t> {
    fn beside(self, _: Term<'t>) -> Term<'t> {
        self
    }
}

impl<'t> Operand<'t> for i64 {
    fn beside(self, other: Term<'t>) -> Term<'t> {
        other.made(|c| c.int(other.ty, self))
    }
}

impl<'t> Operand<'t> for f64 {
    fn beside(self, other: Term<'t>) -> Term<'t> {
        other.made(|c| c.float(other.ty, self))
    }
}

/// Building single ops.
impl<'t> Term<'t> {
    fn new(lender: &'t dyn Lender, make: impl FnOnce(&mut Converter<'_>) -> Value) -> Self {
        borrow(lender, |c| {
            let value = make(c);
            let ty = c.b.type_of(value);
            Self { lender, value, ty, lane: c.cx.lane_type(ty) }
        })
    }

    /// `borrower` must not use any term.
    pub(super) fn with<R>(self, borrower: impl FnOnce(&mut Converter<'_>) -> R) -> R {
        borrow(self.lender, borrower)
    }

    /// Another term of the same formula.
    pub(super) fn made(self, make: impl FnOnce(&mut Converter<'_>) -> Value) -> Self {
        Self::new(self.lender, make)
    }

    /// An op on this term and then `others`, with a result of type `ty`.
    pub(super) fn op_to(self, kind: OpKind, ty: Type, others: &[Self]) -> Self {
        self.made(|c| c.b.value(kind, ty, &self.and_values(others)))
    }

    pub(super) fn op(self, kind: OpKind, others: &[Self]) -> Self {
        self.op_to(kind, self.ty, others)
    }

    fn and_values(self, others: &[Self]) -> Values {
        std::iter::once(&self).chain(others).map(|term| term.value).collect()
    }

    /// Like [`Term::op`], but `opt` must do without the ops that LLVM lacks, as its tools take the output further.
    pub(super) fn try_op(self, kind: OpKind, others: &[Self]) -> Option<Self> {
        let is_barred = traits(kind).contains(Traits::GENERIC_ONLY) && self.with(|c| c.is_partial());
        (!is_barred).then(|| self.op(kind, others))
    }

    pub(super) fn is_opencl(self) -> bool {
        self.with(|c| c.is_opencl())
    }

    /// An op that both extended sets have.
    pub(super) fn either(self, vulkan: OpKind, opencl: OpKind, others: &[Self]) -> Self {
        self.op(if self.is_opencl() { opencl } else { vulkan }, others)
    }

    /// The type of this shape with other lanes.
    pub(super) fn shaped(self, lane: Type) -> Type {
        if self.ty == self.lane { lane } else { self.with(|c| c.cx.with_lane_type(self.ty, lane)) }
    }

    /// A conversion to other lanes; no op if it has them already.
    pub(super) fn cast(self, kind: OpKind, lane: Type) -> Self {
        if self.lane == lane { self } else { self.op_to(kind, self.shaped(lane), &[]) }
    }

    /// A constant of the same type.
    pub(super) fn constant(self, number: impl Operand<'t>) -> Self {
        number.beside(self)
    }

    /// An integer or boolean constant of the same shape.
    pub(super) fn constant_of(self, lane: Type, number: i64) -> Self {
        let ty = self.shaped(lane);
        self.made(|c| c.int(ty, number))
    }

    /// The bits of a constant whose lanes are all equal. Those above the width of a lane mean nothing.
    pub(super) fn known_bits(self) -> Option<u64> {
        self.with(|c| crate::fold::splat_bits(c.cx, crate::emit::known(c.b.ir, self.value)?))
    }

    pub(super) fn known_float(self) -> Option<f64> {
        Some(self.with(|c| c.cx.as_float(self.lane))?.to_f64(self.known_bits()?))
    }

    pub(super) fn is_float(self) -> bool {
        matches!(self.lane, Type::F16 | Type::F32 | Type::F64)
    }

    pub(super) fn width(self) -> u32 {
        self.with(|c| c.cx.bit_width(self.lane)).unwrap_or(0)
    }

    pub(super) fn test(self, kind: OpKind, others: &[Self]) -> Self {
        self.op_to(kind, self.shaped(Type::I1), others)
    }

    fn compare(self, float: OpKind, int: OpKind, other: impl Operand<'t>) -> Self {
        self.test(if self.is_float() { float } else { int }, &[other.beside(self)])
    }

    fn arithmetic(self, float: OpKind, int: OpKind, other: Self) -> Self {
        if !self.is_float() {
            return self.op(int, &[other]);
        }
        self.made(|c| as_written(c, float, self.ty, &[self.value, other.value]))
    }

    fn bitwise(self, boolean: OpKind, int: OpKind, other: Self) -> Self {
        self.op(if self.lane == Type::I1 { boolean } else { int }, &[other])
    }

    /// Of two terms, this condition picks the first where it holds.
    pub(super) fn select(self, if_true: Self, if_false: Self) -> Self {
        self.op_to(spv::Select, if_true.ty, &[if_true, if_false])
    }

    /// This term, but `other` where `condition` holds.
    pub(super) fn but(self, condition: Self, other: impl Operand<'t>) -> Self {
        condition.select(other.beside(self), self)
    }
}

/// A floating-point op that the driver may neither fuse nor reorder. OpenCL never reorders.
pub(super) fn as_written(c: &mut Converter<'_>, kind: OpKind, ty: Type, operands: &[Value]) -> Value {
    if c.is_opencl() {
        return c.b.value(kind, ty, operands);
    }
    c.b.value_with(kind, ty, operands, &[(c.cx.name("no_contraction"), Attr::UNIT)])
}

/// Comparisons are ordered on floats and signed on integers.
impl<'t> Term<'t> {
    pub(super) fn eq(self, other: impl Operand<'t>) -> Self {
        self.compare(spv::FOrdEqual, spv::IEqual, other)
    }

    pub(super) fn ne(self, other: impl Operand<'t>) -> Self {
        self.compare(spv::FOrdNotEqual, spv::INotEqual, other)
    }

    pub(super) fn lt(self, other: impl Operand<'t>) -> Self {
        self.compare(spv::FOrdLessThan, spv::SLessThan, other)
    }

    pub(super) fn le(self, other: impl Operand<'t>) -> Self {
        self.compare(spv::FOrdLessThanEqual, spv::SLessThanEqual, other)
    }

    pub(super) fn gt(self, other: impl Operand<'t>) -> Self {
        self.compare(spv::FOrdGreaterThan, spv::SGreaterThan, other)
    }

    pub(super) fn ge(self, other: impl Operand<'t>) -> Self {
        self.compare(spv::FOrdGreaterThanEqual, spv::SGreaterThanEqual, other)
    }

    /// Less than, on unsigned integers.
    pub(super) fn below(self, other: impl Operand<'t>) -> Self {
        self.test(spv::ULessThan, &[other.beside(self)])
    }

    /// Whether an integer has any of these bits.
    pub(super) fn has(self, bits: i64) -> Self {
        (self & bits).ne(0)
    }

    /// A shift to the right that keeps the sign; `>>` does not.
    pub(super) fn shift_signed(self, amount: impl Operand<'t>) -> Self {
        self.op(spv::ShiftRightArithmetic, &[amount.beside(self)])
    }

    pub(super) fn abs(self) -> Self {
        if self.is_float() {
            self.either(spv::gl::FAbs, spv::cl::Fabs, &[])
        } else if self.is_opencl() {
            // PoCL takes `s_abs` of the least integer for undefined.
            self.max(-self)
        } else {
            self.op(spv::gl::SAbs, &[])
        }
    }

    /// On floats, a NaN gives either operand.
    pub(super) fn min(self, other: impl Operand<'t>) -> Self {
        let (vulkan, opencl) =
            if self.is_float() { (spv::gl::FMin, spv::cl::Fmin) } else { (spv::gl::SMin, spv::cl::SMin) };
        self.either(vulkan, opencl, &[other.beside(self)])
    }

    /// On floats, a NaN gives either operand.
    pub(super) fn max(self, other: impl Operand<'t>) -> Self {
        let (vulkan, opencl) =
            if self.is_float() { (spv::gl::FMax, spv::cl::Fmax) } else { (spv::gl::SMax, spv::cl::SMax) };
        self.either(vulkan, opencl, &[other.beside(self)])
    }
}

/// Lanes and control flow.
impl<'t> Term<'t> {
    /// A member of a vector or a struct.
    pub(super) fn part(self, index: i64, ty: Type) -> Self {
        self.made(|c| super::aggregates::extract(c, self.value, index, ty))
    }

    /// Applies a formula for scalars to each lane of `inputs`.
    pub(super) fn per_lane<const N: usize, const M: usize>(
        inputs: [Self; N],
        scalar: impl Fn([Self; N]) -> [Self; M],
    ) -> [Self; M] {
        let first = inputs[0];
        let Some(lanes) = first.with(|c| c.cx.as_vector(first.ty).map(|vector| vector.lanes() as i64)) else {
            return scalar(inputs);
        };
        let rows: Vec<_> = (0..lanes).map(|lane| scalar(inputs.map(|input| input.part(lane, input.lane)))).collect();
        std::array::from_fn(|output| {
            let parts: Terms<'_> = rows.iter().map(|row| row[output]).collect();
            parts[0].op_to(spv::CompositeConstruct, first.shaped(parts[0].ty), &parts[1..])
        })
    }

    /// Computes `taken` only if this scalar condition holds.
    pub(super) fn branch<const N: usize>(self, taken: impl FnOnce() -> [Self; N], otherwise: [Self; N]) -> [Self; N] {
        let then = self.region([], scf::YIELD, |[]| taken().into_iter().collect());
        let regions = [then, self.region([], scf::YIELD, |[]| otherwise.into_iter().collect())];
        self.structured(scf::IF, &[self], &regions, otherwise)
    }

    /// Applies `step` to scalars for as long as `condition` holds.
    pub(super) fn repeat<const N: usize>(
        initial: [Self; N],
        condition: impl FnOnce([Self; N]) -> Self,
        step: impl FnOnce([Self; N]) -> [Self; N],
    ) -> [Self; N] {
        let first = initial[0];
        let before = first.region(initial, scf::CONDITION, |now| [condition(now)].into_iter().chain(now).collect());
        let after = first.region(initial, scf::YIELD, |now| step(now).into_iter().collect());
        first.structured(scf::WHILE, &initial, &[before, after], initial)
    }

    fn region<const N: usize>(self, like: [Self; N], end: OpKind, body: impl FnOnce([Self; N]) -> Terms<'t>) -> Region {
        let block = self.with(|c| c.b.ir.new_block(&like.map(|term| term.ty)));
        let home = self.with(|c| std::mem::replace(&mut c.b.block, block));
        let yielded = body(std::array::from_fn(|index| self.made(|c| c.b.ir.args(block)[index])));
        self.with(|c| {
            c.b.effect(end, &yielded.iter().map(|term| term.value).collect::<Values>());
            c.b.block = home;
            c.b.ir.new_region(&[block])
        })
    }

    /// Converts an `scf` op whose results have the types of `like`.
    fn structured<const N: usize>(
        self,
        kind: OpKind,
        inputs: &[Self],
        regions: &[Region],
        like: [Self; N],
    ) -> [Self; N] {
        let (operands, results) = (&inputs[0].and_values(&inputs[1..]), &like.map(|term| term.ty));
        let converted = self.with(|c| {
            c.through_source(|b| {
                let op = b.op(NewOp { operands, results, regions, ..NewOp::of(kind) });
                b.ir.results(op).collect()
            })
        });
        match converted {
            Ok(values) => std::array::from_fn(|index| Self { value: values[index], ..like[index] }),
            Err(error) => {
                self.lender.fail(error);
                like
            }
        }
    }
}

macro_rules! operators {
    ($($operator:ident::$method:ident => $builder:ident($($kind:ident),+);)*) => {$(
        impl<'t, R: Operand<'t>> ops::$operator<R> for Term<'t> {
            type Output = Self;

            fn $method(self, other: R) -> Self {
                self.$builder($(spv::$kind,)+ other.beside(self))
            }
        }
    )*};
}

operators! {
    Add::add => arithmetic(FAdd, IAdd);
    Sub::sub => arithmetic(FSub, ISub);
    Mul::mul => arithmetic(FMul, IMul);
    Div::div => arithmetic(FDiv, SDiv);
    BitAnd::bitand => bitwise(LogicalAnd, BitwiseAnd);
    BitOr::bitor => bitwise(LogicalOr, BitwiseOr);
    BitXor::bitxor => bitwise(LogicalNotEqual, BitwiseXor);
    Shl::shl => binary(ShiftLeftLogical);
    Shr::shr => binary(ShiftRightLogical);
}

impl Term<'_> {
    fn binary(self, kind: OpKind, other: Self) -> Self {
        self.op(kind, &[other])
    }
}

impl ops::Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.op(if self.is_float() { spv::FNegate } else { spv::SNegate }, &[])
    }
}

impl ops::Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.op(if self.lane == Type::I1 { spv::LogicalNot } else { spv::Not }, &[])
    }
}

macro_rules! number_first {
    ($($number:ty: $operator:ident::$method:ident;)*) => {$(
        impl<'t> ops::$operator<Term<'t>> for $number {
            type Output = Term<'t>;

            fn $method(self, term: Term<'t>) -> Term<'t> {
                self.beside(term).$method(term)
            }
        }
    )*};
}

number_first! {
    f64: Sub::sub;
    f64: Div::div;
    i64: Sub::sub;
}
