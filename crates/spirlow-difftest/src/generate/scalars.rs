//! Elementwise arithmetic, on scalars and vectors alike.

use super::{Generator, I32, INDEX, Ty, Val, near_type};
use crate::lane::Lane;

const TOTAL: &[&str] = &["addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "minui", "maxui"];
const DIVISIONS: &[&str] = &["divsi", "divui", "remsi", "remui", "ceildivsi", "ceildivui", "floordivsi"];
const INT_PREDICATES: &[&str] = &["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
const FLOAT_PREDICATES: &[&str] =
    &["oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno"];
const EXACT_UNARY: &[&str] =
    &["arith.negf", "math.absf", "math.floor", "math.ceil", "math.round", "math.roundeven", "math.trunc"];
const EXACT_BINARY: &[&str] = &["addf", "subf", "mulf", "minimumf", "maximumf", "minnumf", "maxnumf"];
const AFFINE: &[&str] = &[
    "apply affine_map<(d0)[s0] -> ((d0 - s0) floordiv 7)>",
    "apply affine_map<(d0)[s0] -> ((d0 * 3 - s0) ceildiv 4 + 9)>",
    "apply affine_map<(d0)[s0] -> ((s0 - d0) mod 5)>",
    "min affine_map<(d0)[s0] -> (d0 - 100, s0, 40)>",
    "max affine_map<(d0)[s0] -> (-d0, s0 - 128)>",
];

impl Generator<'_> {
    pub(super) fn scalar(&mut self) {
        let ty = self.any_type();
        let value = match self.random.below(10) {
            0 | 1 => self.conversion(ty),
            2 => {
                let condition = self.comparison(ty);
                let (x, y) = (self.pick(ty), self.pick(ty));
                let types = if ty.shape.is_empty() { ty.to_string() } else { format!("{}, {ty}", condition.ty) };
                self.op(ty, format_args!("arith.select {condition}, {x}, {y} : {types}"))
            }
            3 if ty.lane.is_float() && self.scope.has_memory => return self.inexact(ty.lane),
            _ if ty.lane.is_float() => self.float(ty),
            _ => self.integer(ty),
        };
        self.result(value);
    }

    pub(super) fn comparison(&mut self, ty: Ty) -> Val {
        let (name, predicates) = if ty.lane.is_float() { ("cmpf", FLOAT_PREDICATES) } else { ("cmpi", INT_PREDICATES) };
        let (predicate, x, y) = (self.random.choose(predicates), self.pick(ty), self.pick(ty));
        self.op(ty.of(Lane::I1), format_args!("arith.{name} {predicate}, {x}, {y} : {ty}"))
    }

    fn integer(&mut self, ty: Ty) -> Val {
        let (x, y, is_index) = (self.pick(ty), self.pick(ty), ty.lane == Lane::Index);
        let arith = |name: &str| format!("arith.{name}");
        match if ty.lane == Lane::I1 { 0 } else { self.random.below(9) } {
            3 | 4 => {
                // Zero and minus one both become three.
                let (next, two) = (self.with_number("arith.addi", y, 1.0), self.number(ty, 2.0));
                let is_bad = self.op(ty.of(Lane::I1), format_args!("arith.cmpi ult, {next}, {two} : {ty}"));
                let three = self.number(ty, 3.0);
                let types = if ty.shape.is_empty() { ty.to_string() } else { format!("{}, {ty}", is_bad.ty) };
                let divisor = self.op(ty, format_args!("arith.select {is_bad}, {three}, {y} : {types}"));
                let name = arith(self.random.choose(DIVISIONS));
                self.binary(&name, x, divisor)
            }
            5 => {
                let amount =
                    self.with_number("arith.andi", y, if is_index { 7.0 } else { f64::from(ty.lane.width() - 1) });
                let name = arith(self.random.choose(&["shli", "shrsi", "shrui"]));
                self.binary(&name, x, amount)
            }
            6 if ty == INDEX => {
                let op = self.random.choose(AFFINE);
                self.op(ty, format_args!("affine.{op}({x})[{y}]"))
            }
            6 if !is_index => {
                let name = self.random.choose(&["absi", "ctlz", "cttz", "ctpop"]);
                self.op(ty, format_args!("math.{name} {x} : {ty}"))
            }
            7 if !is_index => {
                let name = self.random.choose(&["mulsi", "mului", "addui"]);
                let second = if name == "addui" { ty.of(Lane::I1) } else { ty };
                let types = if name == "addui" { format!("{ty}, {second}") } else { ty.to_string() };
                let (low, high) = (self.name(ty), self.name(second));
                self.line(format_args!("{low}, {high} = arith.{name}_extended {x}, {y} : {types}"));
                self.offer(low);
                high
            }
            8 if !is_index => {
                let exponent = self.with_number("arith.andi", y, 7.0);
                self.binary("math.ipowi", x, exponent)
            }
            _ => {
                let name = arith(self.random.choose(TOTAL));
                self.binary(&name, x, y)
            }
        }
    }

    fn float(&mut self, ty: Ty) -> Val {
        let (x, y) = (self.pick(ty), self.pick(ty));
        match self.random.below(8) {
            0 | 1 => {
                let name = self.random.choose(EXACT_UNARY);
                self.op(ty, format_args!("{name} {x} : {ty}"))
            }
            2 => {
                let z = self.pick(ty);
                self.op(ty, format_args!("math.fma {x}, {y}, {z} : {ty}"))
            }
            3 => {
                let divisor = self.positive(y);
                self.binary("arith.remf", x, divisor)
            }
            _ => {
                let name = format!("arith.{}", self.random.choose(EXACT_BINARY));
                self.binary(&name, x, y)
            }
        }
    }

    fn positive(&mut self, value: Val) -> Val {
        let magnitude = self.op(value.ty, format_args!("math.absf {value} : {}", value.ty));
        self.with_number("arith.addf", magnitude, 0.25)
    }

    /// An operation whose result is only compared within a bound.
    fn inexact(&mut self, lane: Lane) {
        let ty = Ty::scalar(lane);
        let (x, y) = (self.pick(ty), self.pick(ty));
        let name = self.random.choose(&[
            "arith.divf",
            "math.atan2",
            "math.powf",
            "math.sqrt",
            "math.rsqrt",
            "math.log",
            "math.log2",
            "math.log1p",
            "math.exp",
            "math.exp2",
            "math.expm1",
            "math.tanh",
            "math.atan",
            "math.cbrt",
        ]);
        let positive = self.positive(y);
        let value = match name {
            "arith.divf" | "math.atan2" => self.binary(name, x, positive),
            "math.powf" => {
                let exponent = self.with_number("arith.mulf", x, 0.25);
                self.binary(name, positive, exponent)
            }
            _ => {
                let needs_positive = name.contains("sqrt") || name.contains("log");
                self.op(ty, format_args!("{name} {} : {ty}", if needs_positive { positive } else { x }))
            }
        };
        let wide = self.cast("arith.extf", value, Lane::F64);
        let slot = 2 * (lane as usize - Lane::F16 as usize) + self.random.below(2);
        let slot = self.number(INDEX, slot as f64);
        self.line(format_args!("memref.store {wide}, %near[%case, %thread, {slot}] : {}", near_type()));
    }

    fn conversion(&mut self, to: Ty) -> Val {
        let (from, is_signed) = (self.any_lane(), self.random.one_in(2));
        let x = self.pick(to.of(from));
        let signed = |yes: &'static str, no: &'static str| if is_signed { yes } else { no };
        let index_cast = signed("arith.index_cast", "arith.index_castui");
        match (from.is_float(), to.lane.is_float()) {
            _ if to.lane == Lane::I1 && (from.is_float() || is_signed) => self.comparison(x.ty),
            (true, true) if from.width() == to.lane.width() => {
                let wide = self.cast("arith.extf", x, Lane::F64);
                self.cast("arith.truncf", wide, to.lane)
            }
            (true, true) => {
                self.cast(if from.width() < to.lane.width() { "arith.extf" } else { "arith.truncf" }, x, to.lane)
            }
            (true, false) if to.lane == Lane::Index => {
                let whole = self.cast("arith.fptosi", x, Lane::I32);
                self.cast(index_cast, whole, to.lane)
            }
            (true, false) => {
                let x = if is_signed { x } else { self.positive(x) };
                self.cast(signed("arith.fptosi", "arith.fptoui"), x, to.lane)
            }
            // Every type holds eight bits exactly.
            (false, true) if from.width() <= 8 => self.cast(signed("arith.sitofp", "arith.uitofp"), x, to.lane),
            (false, true) => {
                let narrowing = if from == Lane::Index { index_cast } else { "arith.trunci" };
                let whole = self.cast(if from == Lane::I16 { "arith.extsi" } else { narrowing }, x, I32.lane);
                self.float_from(whole, to.lane)
            }
            _ if from == Lane::Index || to.lane == Lane::Index => self.cast(index_cast, x, to.lane),
            _ if from.width() < to.lane.width() => self.cast(signed("arith.extsi", "arith.extui"), x, to.lane),
            _ => self.cast("arith.trunci", x, to.lane),
        }
    }
}
