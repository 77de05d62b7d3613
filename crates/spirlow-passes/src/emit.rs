//! Building ops of the source dialects, folding what is already known.

use spirlow_dialects::arith::{FloatPredicate, IntPredicate};
use spirlow_dialects::row::Traits;
use spirlow_dialects::{arith, memref, scf, traits};
use spirlow_ir::{Attr, Block, Builder, Context, DYNAMIC, Ir, Name, NewOp, OpKind, Region, Type, Value, Values};

/// The attribute that a value is known to be: the result of a constant op of any dialect.
pub(crate) fn known(ir: &Ir, value: Value) -> Option<Attr> {
    let op = ir.defining_op(value)?;
    if traits(ir.kind(op)).contains(Traits::CONSTANT) { ir.attr(op, Name::VALUE) } else { None }
}

/// The integer that a scalar value is known to be.
pub(crate) fn known_int(cx: &Context, ir: &Ir, value: Value) -> Option<i64> {
    cx.int_value(known(ir, value)?)
}

/// An `index` that may need no op at all.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Mixed {
    Known(i64),
    Open(Value),
}

impl Mixed {
    pub(crate) fn of(b: &Builder<'_>, value: Value) -> Self {
        known_int(b.cx, b.ir, value).map_or(Self::Open(value), Self::Known)
    }

    /// A static entry of a type or an attribute; a [`DYNAMIC`] one takes its value from `open`.
    pub(crate) fn or_open(entry: i64, open: impl FnOnce() -> Self) -> Self {
        if entry == DYNAMIC { open() } else { Self::Known(entry) }
    }

    pub(crate) fn value(self, b: &mut Builder<'_>) -> Value {
        match self {
            Self::Known(value) => b.index(value),
            Self::Open(value) => value,
        }
    }

    pub(crate) fn add(self, b: &mut Builder<'_>, other: Self) -> Self {
        match (self, other) {
            (Self::Known(x), Self::Known(y)) => Self::Known(x.wrapping_add(y)),
            (Self::Known(0), rest) | (rest, Self::Known(0)) => rest,
            _ => self.open(b, arith::ADDI, other),
        }
    }

    pub(crate) fn mul(self, b: &mut Builder<'_>, other: Self) -> Self {
        match (self, other) {
            (Self::Known(x), Self::Known(y)) => Self::Known(x.wrapping_mul(y)),
            (Self::Known(0), _) | (_, Self::Known(0)) => Self::Known(0),
            (Self::Known(1), rest) | (rest, Self::Known(1)) => rest,
            _ => self.open(b, arith::MULI, other),
        }
    }

    fn open(self, b: &mut Builder<'_>, kind: OpKind, other: Self) -> Self {
        let operands = [self.value(b), other.value(b)];
        Self::Open(b.value(kind, Type::INDEX, &operands))
    }
}

/// Where a type is asked for, a vector type gives the value in every lane.
pub(crate) trait Emit {
    fn constant(&mut self, value: Attr) -> Value;
    fn int(&mut self, ty: Type, value: i64) -> Value;
    fn index(&mut self, value: i64) -> Value;
    fn float(&mut self, ty: Type, value: f64) -> Value;
    /// An op whose result has the type of its operands. Neutral integer operands fold away.
    fn binary(&mut self, kind: OpKind, lhs: Value, rhs: Value) -> Value;
    /// [`Emit::binary`] with an integer constant on the right.
    fn binary_int(&mut self, kind: OpKind, lhs: Value, rhs: i64) -> Value;
    /// A cast to lanes of type `lane`; no op if they have that type already.
    fn cast(&mut self, kind: OpKind, value: Value, lane: Type) -> Value;
    fn cmpi(&mut self, predicate: IntPredicate, lhs: Value, rhs: Value) -> Value;
    fn cmpf(&mut self, predicate: FloatPredicate, lhs: Value, rhs: Value) -> Value;
    fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value;
    fn load(&mut self, buffer: Value, indices: &[Value]) -> Value;
    fn store(&mut self, value: Value, buffer: Value, indices: &[Value]);
    /// A region of one block, which `body` fills and `terminator` ends with the values that `body` returns.
    fn region(&mut self, args: &[Type], terminator: OpKind, body: impl FnOnce(&mut Self, &[Value]) -> Values)
    -> Region;
    /// `scf.if`; `arm` is called with true and then with false.
    fn if_else(&mut self, condition: Value, arm: impl FnMut(&mut Self, bool) -> Values) -> Values;
    /// `scf.for`; `body` takes the counter and the carried values.
    fn for_loop(
        &mut self,
        bounds_and_step: [Value; 3],
        initial: &[Value],
        body: impl FnOnce(&mut Self, Value, &[Value]) -> Values,
    ) -> Values;
}

impl Emit for Builder<'_> {
    fn constant(&mut self, value: Attr) -> Value {
        let ty = self.cx.attr_type(value).unwrap_or(Type::NONE);
        self.value_with(arith::CONSTANT, ty, &[], &[(Name::VALUE, value)])
    }

    fn int(&mut self, ty: Type, value: i64) -> Value {
        self.constant(self.cx.splat_attr(ty, value as u64))
    }

    fn index(&mut self, value: i64) -> Value {
        self.constant(self.cx.int_attr(Type::INDEX, value))
    }

    fn float(&mut self, ty: Type, value: f64) -> Value {
        let bits = self.cx.as_float(self.cx.lane_type(ty)).map_or(0, |kind| kind.to_bits(value));
        self.constant(self.cx.splat_attr(ty, bits))
    }

    fn binary(&mut self, kind: OpKind, lhs: Value, rhs: Value) -> Value {
        let ty = self.type_of(lhs);
        match (kind, known_int(self.cx, self.ir, lhs), known_int(self.cx, self.ir, rhs)) {
            (arith::ADDI, Some(x), Some(y)) => self.int(ty, x.wrapping_add(y)),
            (arith::SUBI, Some(x), Some(y)) => self.int(ty, x.wrapping_sub(y)),
            (arith::MULI, Some(x), Some(y)) => self.int(ty, x.wrapping_mul(y)),
            (_, _, Some(y)) if is_neutral(kind, y) => lhs,
            (_, Some(x), _) if is_neutral(kind, x) && traits(kind).contains(Traits::COMMUTATIVE) => rhs,
            _ => self.value(kind, ty, &[lhs, rhs]),
        }
    }

    fn binary_int(&mut self, kind: OpKind, lhs: Value, rhs: i64) -> Value {
        if is_neutral(kind, rhs) {
            return lhs;
        }
        let rhs = self.int(self.type_of(lhs), rhs);
        self.binary(kind, lhs, rhs)
    }

    fn cast(&mut self, kind: OpKind, value: Value, lane: Type) -> Value {
        let from = self.type_of(value);
        if self.cx.lane_type(from) == lane {
            value
        } else {
            self.value(kind, self.cx.with_lane_type(from, lane), &[value])
        }
    }

    fn cmpi(&mut self, predicate: IntPredicate, lhs: Value, rhs: Value) -> Value {
        compare(self, arith::CMPI, predicate as i64, [lhs, rhs])
    }

    fn cmpf(&mut self, predicate: FloatPredicate, lhs: Value, rhs: Value) -> Value {
        compare(self, arith::CMPF, predicate as i64, [lhs, rhs])
    }

    fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        match known_int(self.cx, self.ir, condition) {
            Some(0) => if_false,
            None if if_true != if_false => {
                self.value(arith::SELECT, self.type_of(if_true), &[condition, if_true, if_false])
            }
            _ => if_true,
        }
    }

    fn load(&mut self, buffer: Value, indices: &[Value]) -> Value {
        let element = self.cx.element_type(self.type_of(buffer)).unwrap_or(Type::NONE);
        self.value(memref::LOAD, element, &joined(&[buffer], indices))
    }

    fn store(&mut self, value: Value, buffer: Value, indices: &[Value]) {
        self.effect(memref::STORE, &joined(&[value, buffer], indices));
    }

    fn region(
        &mut self,
        args: &[Type],
        terminator: OpKind,
        body: impl FnOnce(&mut Self, &[Value]) -> Values,
    ) -> Region {
        let block = self.ir.new_block(args);
        let args = Values::from_slice(self.ir.args(block));
        self.within(block, |b| {
            let yielded = body(b, &args);
            b.effect(terminator, &yielded);
        });
        self.ir.new_region(&[block])
    }

    fn if_else(&mut self, condition: Value, mut arm: impl FnMut(&mut Self, bool) -> Values) -> Values {
        if let Some(known) = known_int(self.cx, self.ir, condition) {
            return arm(self, known != 0);
        }
        let regions = [true, false].map(|taken| self.region(&[], scf::YIELD, |b, _| arm(b, taken)));
        let yielded = self.ir.entry(regions[0]).map(|block| yielded(self.ir, block)).unwrap_or_default();
        structured(self, scf::IF, &[condition], &yielded, &regions)
    }

    fn for_loop(
        &mut self,
        bounds_and_step: [Value; 3],
        initial: &[Value],
        body: impl FnOnce(&mut Self, Value, &[Value]) -> Values,
    ) -> Values {
        let args = self.ir.types_of(&joined(&bounds_and_step[..1], initial));
        let body = self.region(&args, scf::YIELD, |b, args| body(b, args[0], &args[1..]));
        structured(self, scf::FOR, &joined(&bounds_and_step, initial), initial, &[body])
    }
}

/// The operands of a block's terminator.
pub(crate) fn yielded(ir: &Ir, block: Block) -> Values {
    ir.terminator(block).map(|terminator| Values::from_slice(ir.operands(terminator))).unwrap_or_default()
}

pub(crate) fn joined(first: &[Value], second: &[Value]) -> Values {
    first.iter().chain(second).copied().collect()
}

fn is_neutral(kind: OpKind, operand: i64) -> bool {
    match kind {
        arith::ADDI | arith::SUBI | arith::ORI | arith::XORI | arith::SHLI | arith::SHRUI | arith::SHRSI => {
            operand == 0
        }
        arith::MULI | arith::DIVUI => operand == 1,
        _ => false,
    }
}

fn compare(b: &mut Builder<'_>, kind: OpKind, predicate: i64, operands: [Value; 2]) -> Value {
    let ty = b.cx.with_lane_type(b.type_of(operands[0]), Type::I1);
    b.value_with(kind, ty, &operands, &[(Name::PREDICATE, b.cx.int_attr(Type::I64, predicate))])
}

/// An op with regions, whose results have the types of `like`.
fn structured(b: &mut Builder<'_>, kind: OpKind, operands: &[Value], like: &[Value], regions: &[Region]) -> Values {
    let op = b.op(NewOp { operands, results: &b.ir.types_of(like), regions, ..NewOp::of(kind) });
    b.ir.results(op).collect()
}
