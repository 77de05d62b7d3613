//! Random kernels that have no undefined behaviour and no races.
//!
//! Every value that a later statement may pick obeys an invariant that makes results exact on any device:
//! - a float is a multiple of 1/4 below 8, so one operation on such values is exact however it is fused;
//! - an `index` is below 256, so its width does not matter.
//!
//! Statements fold their results into the invocation's row of `%seen`. Operations that are not exact write to `%near`
//! instead, and nothing reads that. Each statement draws from a seed of its own, so leaving one out changes little else.

mod control;
mod graphs;
mod memory;
mod scalars;
mod vectors;

use std::collections::BTreeSet;
use std::fmt::{self, Display, Write};

use crate::lane::Lane;
use crate::random::{Random, mix};

pub const WORKGROUP: usize = 4;
pub const THREADS: usize = 8;
pub const SEEN_SLOTS: usize = 16;
/// Two for each float type.
pub const NEAR_SLOTS: usize = 8;
/// An invocation owns one row of each data buffer. Six narrow elements share words with the neighbours.
pub const COLUMNS: usize = 6;

/// One generated kernel: a seed, and the statements that shrinking has left out.
#[derive(Clone, Default)]
pub struct Case {
    pub seed: u64,
    pub skipped: BTreeSet<u64>,
}

/// The text of a module whose entry point runs `cases` in turn, each on its own part of the buffers.
pub fn module(cases: &[Case], attributes: &str) -> String {
    let (names, types) = parameters();
    let declared = names.iter().zip(&types).map(|(name, ty)| format!("{name}: {ty}")).collect::<Vec<_>>().join(", ");
    let (mut functions, mut calls) = (String::new(), String::new());
    for (number, case) in cases.iter().enumerate() {
        let built = Generator::run(case, number);
        let _ = write!(
            functions,
            "{}func.func private @case{number}({declared}) {{\n{}  return\n}}\n",
            built.helpers, built.text
        );
        let _ = writeln!(calls, "  func.call @case{number}({}) : ({}) -> ()", names.join(", "), types.join(", "));
    }
    let kernel =
        format!("gpu.func @main({declared}) kernel attributes {{known_block_size = array<i32: {WORKGROUP}, 1, 1>}}");
    format!("gpu.module @random {attributes} {{\n{functions}{kernel} {{\n{calls}  gpu.return\n}}\n}}\n")
}

/// The statements of a case, outer ones first.
pub fn statements(case: &Case) -> Vec<u64> {
    Generator::run(case, 0).statements
}

fn parameters() -> (Vec<String>, Vec<String>) {
    let fixed = [("%salt", "i32".into()), ("%small", "i8".into()), ("%seen", seen_type()), ("%near", near_type())];
    let data = Lane::STORED.map(|lane| (format!("%data_{}", lane.name()), memory::data_type(lane)));
    fixed.into_iter().map(|(name, ty)| (name.to_owned(), ty)).chain(data).unzip()
}

fn seen_type() -> String {
    format!("memref<?x{THREADS}x{SEEN_SLOTS}xi32>")
}

fn near_type() -> String {
    format!("memref<?x{THREADS}x{NEAR_SLOTS}xf64>")
}

#[derive(Clone, Copy, PartialEq)]
struct Ty {
    lane: Lane,
    shape: &'static [usize],
}

impl Ty {
    const fn scalar(lane: Lane) -> Self {
        Self { lane, shape: &[] }
    }

    fn of(self, lane: Lane) -> Self {
        Self { lane, ..self }
    }

    fn lanes(self) -> usize {
        self.shape.iter().product()
    }
}

const BOOL: Ty = Ty::scalar(Lane::I1);
const I32: Ty = Ty::scalar(Lane::I32);
const INDEX: Ty = Ty::scalar(Lane::Index);
const SHAPES: [&[usize]; 9] = [&[1], &[2], &[3], &[4], &[5], &[6], &[8], &[2, 3], &[3, 2]];

impl Display for Ty {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let axes: String = self.shape.iter().map(|size| format!("{size}x")).collect();
        if axes.is_empty() {
            out.write_str(self.lane.name())
        } else {
            write!(out, "vector<{axes}{}>", self.lane.name())
        }
    }
}

/// A value, by the number in its name.
#[derive(Clone, Copy)]
struct Val {
    number: usize,
    ty: Ty,
}

impl Display for Val {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "%v{}", self.number)
    }
}

fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// What a statement may use at its place.
#[derive(Clone, Default)]
struct Scope {
    /// Each with a number that does not depend on other statements.
    values: Vec<(u64, Val)>,
    views: Vec<(u64, memory::View)>,
    /// False inside a helper function, which has only its arguments.
    has_memory: bool,
    /// Whether all invocations get here together.
    is_uniform: bool,
    depth: usize,
}

struct Generator<'a> {
    case: &'a Case,
    number: usize,
    random: Random,
    lanes: [Lane; 3],
    shapes: [&'static [usize]; 2],
    scope: Scope,
    names: usize,
    text: String,
    helpers: String,
    statements: Vec<u64>,
}

impl<'a> Generator<'a> {
    fn run(case: &'a Case, number: usize) -> Self {
        let mut random = Random(case.seed);
        let (lanes, shapes) =
            ([(); 3].map(|()| random.choose(&Lane::STORED)), [(); 2].map(|()| random.choose(&SHAPES)));
        let scope = Scope { has_memory: true, is_uniform: true, ..Scope::default() };
        let (text, helpers, statements) = Default::default();
        let mut g = Self { case, number, random, lanes, shapes, scope, names: 0, text, helpers, statements };
        g.line(format_args!("%case = arith.constant {number} : index"));
        g.line(format_args!("%thread = gpu.global_id x"));
        g.block(8);
        g
    }

    fn line(&mut self, line: fmt::Arguments<'_>) {
        let _ = writeln!(self.text, "{:1$}{line}", "", 2 * (self.scope.depth + 1));
    }

    fn name(&mut self, ty: Ty) -> Val {
        self.names += 1;
        Val { number: self.names, ty }
    }

    fn op(&mut self, ty: Ty, op: fmt::Arguments<'_>) -> Val {
        let value = self.name(ty);
        self.line(format_args!("{value} = {op}"));
        value
    }

    /// Up to `most` statements in the current scope.
    fn block(&mut self, most: usize) {
        let (seed, count) = (self.random.next(), most - self.random.below(most / 2 + 1));
        let resume = self.random.next();
        for statement in (0..count).map(|position| mix(seed, position as u64)) {
            if !self.case.skipped.contains(&statement) {
                self.statements.push(statement);
                self.random = Random(statement);
                self.statement();
            }
        }
        self.random = Random(resume);
    }

    /// Builds inside a region, whose values go out of scope afterwards.
    fn nested<R>(&mut self, is_uniform: bool, build: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.scope.clone();
        (self.scope.depth, self.scope.is_uniform) = (outer.depth + 1, outer.is_uniform && is_uniform);
        let built = build(self);
        self.scope = outer;
        built
    }

    fn statement(&mut self) {
        let may_nest = self.scope.depth < 3 && (self.scope.depth == 0 || self.random.one_in(2));
        match self.random.below(20) {
            0..=2 if may_nest => self.structured(),
            3 if may_nest => self.graph(),
            4..=8 if self.scope.has_memory => self.memory(),
            9..=11 => self.vector(),
            _ => self.scalar(),
        }
    }

    fn any_lane(&mut self) -> Lane {
        if self.random.one_in(8) { Lane::Index } else { self.random.choose(&self.lanes) }
    }

    fn any_type(&mut self) -> Ty {
        let lane = self.any_lane();
        Ty { lane, shape: if self.random.one_in(3) { self.random.choose(&self.shapes) } else { &[] } }
    }

    /// Lets later statements pick a value that obeys the invariants.
    fn offer(&mut self, value: Val) {
        self.scope.values.push((self.random.next(), value));
    }

    /// Ends a statement: its result is observed, brought within the invariants, and offered.
    fn result(&mut self, value: Val) {
        self.observe(value);
        let value = self.tame(value);
        self.offer(value);
    }

    /// A value in scope, or a new one. The choice among those in scope survives the removal of the others.
    fn pick(&mut self, ty: Ty) -> Val {
        let (salt, is_new) = (self.random.next(), self.random.one_in(4));
        let found = self.scope.values.iter().filter(|(_, value)| value.ty == ty).max_by_key(|(key, _)| mix(*key, salt));
        let (found, resume) = (found.map(|found| found.1).filter(|_| !is_new), self.random.next());
        let value = found.unwrap_or_else(|| self.fresh(ty));
        self.random = Random(resume);
        value
    }

    fn fresh(&mut self, ty: Ty) -> Val {
        let value = if !self.scope.has_memory || self.random.one_in(4) {
            let bits: Vec<u64> = (0..ty.lanes()).map(|_| ty.lane.sample(&mut self.random)).collect();
            self.constant(ty, &bits)
        } else if ty.shape.is_empty() {
            self.input(ty.lane)
        } else {
            let lanes: Vec<Val> = (0..ty.lanes()).map(|_| self.pick(Ty::scalar(ty.lane))).collect();
            self.op(ty, format_args!("vector.from_elements {} : {ty}", list(lanes)))
        };
        self.offer(value);
        value
    }

    /// One entry of `bits` stands for all lanes.
    fn constant(&mut self, ty: Ty, bits: &[u64]) -> Val {
        let spell = |&bits: &u64| match ty.lane {
            Lane::I1 => (bits != 0).to_string(),
            lane if lane.is_float() => format!("{:?}", lane.to_float(bits)),
            lane => lane.signed(bits).to_string(),
        };
        let row = |bits: &[u64]| format!("[{}]", list(bits.iter().map(spell)));
        let literal = match (ty.shape, bits) {
            ([], _) if ty == BOOL => return self.op(ty, format_args!("arith.constant {}", spell(&bits[0]))),
            ([], _) => spell(&bits[0]),
            (_, [splat]) => format!("dense<{}>", spell(splat)),
            ([_, columns], _) => format!("dense<[{}]>", list(bits.chunks(*columns).map(row))),
            _ => format!("dense<{}>", row(bits)),
        };
        self.op(ty, format_args!("arith.constant {literal} : {ty}"))
    }

    fn number(&mut self, ty: Ty, value: f64) -> Val {
        let bits = if ty.lane.is_float() { ty.lane.round(value) } else { ty.lane.wrap(value as i64 as u64) };
        self.constant(ty, &[bits])
    }

    fn binary(&mut self, name: &str, lhs: Val, rhs: Val) -> Val {
        self.op(lhs.ty, format_args!("{name} {lhs}, {rhs} : {}", lhs.ty))
    }

    fn with_number(&mut self, name: &str, lhs: Val, rhs: f64) -> Val {
        let rhs = self.number(lhs.ty, rhs);
        self.binary(name, lhs, rhs)
    }

    fn cast(&mut self, name: &str, value: Val, lane: Lane) -> Val {
        let to = value.ty.of(lane);
        if to == value.ty { value } else { self.op(to, format_args!("{name} {value} : {} to {to}", value.ty)) }
    }

    fn tame(&mut self, value: Val) -> Val {
        match value.ty.lane {
            Lane::Index => self.with_number("arith.andi", value, 255.0),
            lane if lane.is_float() => {
                let quarters = self.with_number("arith.mulf", value, 4.0);
                let whole = self.cast("arith.fptosi", quarters, Lane::I32);
                self.float_from(whole, lane)
            }
            _ => value,
        }
    }

    /// A float within the invariant, from any `i32`.
    fn float_from(&mut self, whole: Val, lane: Lane) -> Val {
        let small = self.with_number("arith.remsi", whole, 32.0);
        let quarters = self.cast("arith.sitofp", small, lane);
        self.with_number("arith.mulf", quarters, 0.25)
    }

    /// An `i32` that depends on all of `value`.
    fn digest(&mut self, value: Val) -> Val {
        let lanes = match value.ty.lane {
            Lane::Index => self.cast("arith.index_cast", value, Lane::I32),
            Lane::I64 => {
                let high = self.with_number("arith.shrui", value, 29.0);
                let folded = self.binary("arith.addi", value, high);
                self.cast("arith.trunci", folded, Lane::I32)
            }
            lane if lane.is_float() => {
                let sixteenths = self.with_number("arith.mulf", value, 16.0);
                self.cast("arith.fptosi", sixteenths, Lane::I32)
            }
            _ => self.cast("arith.extui", value, Lane::I32),
        };
        if value.ty.shape.is_empty() { lanes } else { self.weighted_sum(lanes) }
    }

    fn observe(&mut self, value: Val) {
        let slot = self.random.below(SEEN_SLOTS);
        if self.scope.has_memory {
            let (digest, slot) = (self.digest(value), self.number(INDEX, slot as f64));
            let place = format!("%seen[%case, %thread, {slot}] : {}", seen_type());
            let old = self.op(I32, format_args!("memref.load {place}"));
            let shifted = self.with_number("arith.muli", old, 31.0);
            let new = self.binary("arith.addi", shifted, digest);
            self.line(format_args!("memref.store {new}, {place}"));
        }
    }
}
