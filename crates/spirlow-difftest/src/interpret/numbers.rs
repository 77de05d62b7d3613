//! Arithmetic on one lane, by the names of the ops. Integers are computed in 128 bits and floats in `f64`.

use spirlow_dialects::arith::{FloatPredicate, IntPredicate};
use spirlow_dialects::op_name;
use spirlow_ir::{AttrKind, Name, Op};

use super::Invocation;
use crate::lane::Lane;

impl Invocation<'_> {
    pub(super) fn numbers(&self, op: Op) -> Vec<Vec<u64>> {
        let (cx, ir, operands) = (self.cx, self.ir, self.ir.operands(op));
        let (dialect, name) = op_name(cx, ir.kind(op)).split_once('.').expect("an op has a dialect");
        let (to, count) =
            (self.lane(ir.result(op)), cx.as_vector(ir.result_type(op)).map_or(1, |vector| vector.lanes()));
        if name == "constant" {
            let bits = match cx.attr(ir.attr(op, Name::VALUE).expect("a constant has a value")) {
                AttrKind::Int { value, .. } => vec![to.wrap(*value as u64)],
                AttrKind::Float { bits, .. } => vec![*bits],
                AttrKind::Dense { bits, .. } => bits.to_vec(),
                other => panic!("the interpreter has no constant {other:?}"),
            };
            return vec![bits.into_iter().cycle().take(count).collect()];
        }
        if dialect == "affine" {
            let map = ir.attr(op, Name::MAP).and_then(|map| cx.as_affine_map(map)).expect("an affine op has a map");
            let inputs: Vec<_> = operands.iter().map(|&operand| Some(self.scalar(operand) as i64)).collect();
            let (dims, symbols) = inputs.split_at(map.dims as usize);
            let results = map.results.iter().filter_map(|result| result.evaluate(dims, symbols));
            return vec![
                if name == "max" { results.max() } else { results.min() }
                    .into_iter()
                    .map(|value| value as u64)
                    .collect(),
            ];
        }
        let predicate = match name {
            "cmpi" => IntPredicate::of(cx, ir, op, Name::PREDICATE).map(IntPredicate::name),
            "cmpf" => FloatPredicate::of(cx, ir, op, Name::PREDICATE).map(FloatPredicate::name),
            _ => None,
        };
        let from = self.lane(operands[operands.len() - 1]);
        let lane = |result: usize, position: usize| {
            let x: Vec<u64> = operands.iter().map(|&operand| self.lanes(operand)[position]).collect();
            match (name, result) {
                ("select", _) => x[2 - x[0] as usize],
                ("addui_extended", 0) => apply("addi", from, to, &x),
                ("mulsi_extended" | "mului_extended", 0) => apply("muli", from, to, &x),
                _ => apply(predicate.unwrap_or(name), from, to, &x),
            }
        };
        (0..ir.results(op).len()).map(|result| (0..count).map(|position| lane(result, position)).collect()).collect()
    }
}

/// Folds two values by a kind of reduction or of atomic update.
pub(super) fn combine(kind: &str, lane: Lane, old: u64, new: u64) -> u64 {
    let name = match kind {
        "assign" => return new,
        "add" | "mul" if lane.is_float() => format!("{kind}f"),
        "add" | "mul" | "and" | "or" | "xor" | "mins" | "maxs" | "minu" | "maxu" => format!("{kind}i"),
        _ => kind.to_owned(),
    };
    apply(&name, lane, lane, &[old, new])
}

/// An op, or the predicate of a comparison, on operands of type `from`.
fn apply(name: &str, from: Lane, to: Lane, operands: &[u64]) -> u64 {
    let operand = |position: usize| operands.get(position).copied().unwrap_or(0);
    if from.is_float() {
        let value = float(name, [0, 1, 2].map(|position| from.to_float(operand(position))));
        return if to.is_float() { to.round(value) } else { to.wrap(value as i64 as u64) };
    }
    let value = integer(name, from, [operand(0), operand(1)]);
    if to.is_float() { to.round(value as f64) } else { to.wrap(value as u64) }
}

fn integer(name: &str, lane: Lane, operands: [u64; 2]) -> i128 {
    let ([x, y], [a, b], width) =
        (operands.map(i128::from), operands.map(|bits| i128::from(lane.signed(bits))), lane.width());
    let floor = |a: i128, b: i128| (a * b.signum()).div_euclid(b.abs());
    match name {
        "addi" => x + y,
        "subi" => x - y,
        "muli" => a * b,
        "andi" => x & y,
        "ori" => x | y,
        "xori" => x ^ y,
        "minsi" => a.min(b),
        "maxsi" => a.max(b),
        "minui" => x.min(y),
        "maxui" => x.max(y),
        "divsi" => a / b,
        "divui" => x / y,
        "remsi" => a % b,
        "remui" => x % y,
        "floordivsi" => floor(a, b),
        "ceildivsi" => -floor(-a, b),
        "ceildivui" => (x + y - 1) / y,
        "shli" => x << y,
        "shrsi" => a >> y,
        "shrui" => x >> y,
        "absi" => a.abs(),
        "ctlz" => (x.leading_zeros() - (128 - width)).into(),
        "cttz" => x.trailing_zeros().min(width).into(),
        "ctpop" => x.count_ones().into(),
        "ipowi" => a.wrapping_pow(y as u32),
        "addui_extended" => (x + y) >> width,
        "mulsi_extended" => (a * b) >> width,
        "mului_extended" => ((x as u128 * y as u128) >> width) as i128,
        "extsi" | "index_cast" | "sitofp" => a,
        "extui" | "index_castui" | "uitofp" | "trunci" => x,
        "eq" => (x == y).into(),
        "ne" => (x != y).into(),
        "slt" => (a < b).into(),
        "sle" => (a <= b).into(),
        "sgt" => (a > b).into(),
        "sge" => (a >= b).into(),
        "ult" => (x < y).into(),
        "ule" => (x <= y).into(),
        "ugt" => (x > y).into(),
        "uge" => (x >= y).into(),
        _ => panic!("the interpreter has no integer op '{name}'"),
    }
}

/// No operand is NaN, so the ordered and the unordered forms agree.
fn float(name: &str, [x, y, z]: [f64; 3]) -> f64 {
    let truth = |holds: bool| f64::from(u8::from(holds));
    match name {
        "addf" => x + y,
        "subf" => x - y,
        "mulf" => x * y,
        "divf" => x / y,
        "remf" => x % y,
        "fma" => x.mul_add(y, z),
        "minimumf" | "minnumf" => x.min(y),
        "maximumf" | "maxnumf" => x.max(y),
        "negf" => -x,
        "absf" => x.abs(),
        "floor" => x.floor(),
        "ceil" => x.ceil(),
        "round" => x.round(),
        "roundeven" => x.round_ties_even(),
        "trunc" => x.trunc(),
        "extf" | "truncf" | "fptosi" | "fptoui" => x,
        "atan2" => x.atan2(y),
        "powf" => x.powf(y),
        "sqrt" => x.sqrt(),
        "rsqrt" => x.sqrt().recip(),
        "cbrt" => x.cbrt(),
        "log" => x.ln(),
        "log2" => x.log2(),
        "log1p" => x.ln_1p(),
        "exp" => x.exp(),
        "exp2" => x.exp2(),
        "expm1" => x.exp_m1(),
        "tanh" => x.tanh(),
        "atan" => x.atan(),
        "oeq" | "ueq" => truth(x == y),
        "one" | "une" => truth(x != y),
        "olt" | "ult" => truth(x < y),
        "ole" | "ule" => truth(x <= y),
        "ogt" | "ugt" => truth(x > y),
        "oge" | "uge" => truth(x >= y),
        "ord" | "uno" => truth(name == "ord"),
        _ => panic!("the interpreter has no float op '{name}'"),
    }
}
