//! Running many ops in one kernel, each on a column of inputs for every invocation.
//!
//! Narrow values travel in 32-bit words whose other bits are noise, as the spare bits of emulated integers are.

use std::fmt::Write;

use spirlow::Api;

use super::numbers::{F64, Float, Random, Ty};
use crate::harness::{Driver, array};

const COLUMNS: usize = 4096;
const CASES_IN_A_KERNEL: usize = 40;
const CARRIERS: [Ty; 3] = [Ty::Int(32), Ty::Int(64), Ty::Float(F64)];

pub enum Expect {
    /// The op is not defined on these inputs, so they are not used.
    Undefined,
    /// An integer, or a float to the last bit of its payload.
    Bits(i128),
    /// The true result, which must be rounded to the nearest.
    Rounded(f64),
    /// The true result, and the error that is allowed, in units in its last place.
    Near(f64, f64),
    /// The true result, and the absolute error that is allowed.
    Within(f64, f64),
}

type Inputs = [u64; 4];
type Sampler = Box<dyn Fn(&mut Random) -> Inputs>;

pub struct Case {
    /// Defines `%r` from `%a`, `%b`, `%c` and `%d`. `$A`, `$B`, `$R` and `$I1` stand for their types and for booleans.
    body: String,
    operands: Vec<Ty>,
    result: Ty,
    expect: Box<dyn Fn(Inputs) -> Expect>,
    sample: Option<Sampler>,
    constant: Option<u64>,
}

impl Case {
    pub fn new(
        body: impl Into<String>,
        operands: &[Ty],
        result: Ty,
        expect: impl Fn(Inputs) -> Expect + 'static,
    ) -> Self {
        let (body, operands) = (body.into(), operands.to_vec());
        Self { body, operands, result, expect: Box::new(expect), sample: None, constant: None }
    }

    /// Takes half of the random inputs from where the op is hard or interesting.
    pub fn sampling(self, sample: impl Fn(&mut Random) -> Inputs + 'static) -> Self {
        Self { sample: Some(Box::new(sample)), ..self }
    }

    /// Makes `%b` a constant.
    pub fn with_constant(self, bits: u64) -> Self {
        Self { constant: Some(bits), ..self }
    }

    /// Every pair of corners, then random values.
    fn inputs(&self, api: Api) -> Vec<(Inputs, Expect)> {
        let (mut random, mut inputs) = (Random::default(), Vec::with_capacity(COLUMNS));
        let corners: Vec<_> = self.operands.iter().map(|ty| ty.corners()).collect();
        let pairs: usize = corners.iter().take(2).map(Vec::len).product();
        for attempt in 0..100 * COLUMNS {
            let mut bits = [0; 4];
            for (index, (ty, own)) in self.operands.iter().zip(&corners).enumerate() {
                let pick = [attempt, attempt / corners[0].len()].get(index).copied().unwrap_or(random.bits() as usize);
                bits[index] = if attempt < pairs { own[pick % own.len()] } else { ty.sample(&mut random) };
            }
            if let Some(sample) = self.sample.as_ref().filter(|_| attempt >= pairs && attempt % 2 == 0) {
                bits = sample(&mut random);
            }
            bits[1] = self.constant.unwrap_or(bits[1]);
            let is_flushed =
                |(&ty, bits)| matches!(ty, Ty::Float(float) if bits != 0 && flushes(api, float, float.value(bits)));
            let expect = (self.expect)(bits);
            let is_exact = matches!(expect, Expect::Bits(_)) && self.body.contains("bitcast");
            if !matches!(expect, Expect::Undefined) && (is_exact || !self.operands.iter().zip(bits).any(is_flushed)) {
                inputs.push((bits, expect));
            }
            if inputs.len() == COLUMNS {
                return inputs;
            }
        }
        panic!("too few inputs are defined for {}", self.name());
    }

    fn name(&self) -> String {
        let constant = self.constant.map_or(String::new(), |bits| format!(" with %b = {bits:#x}"));
        self.text(1, "").replace('\n', "; ") + &constant
    }

    fn text(&self, lanes: usize, suffix: &str) -> String {
        let last = self.operands[self.operands.len().min(2) - 1];
        let types = [("$A", self.operands[0]), ("$B", last), ("$R", self.result), ("$I1", Ty::Int(1))];
        let typed = types.iter().fold(self.body.clone(), |text, &(name, ty)| text.replace(name, &shaped(ty, lanes)));
        typed.replace('%', &format!("%{suffix}"))
    }

    /// Whether `got` is wrong, and how many units in the last place it is off.
    fn error(&self, api: Api, expect: &Expect, got: u64) -> (bool, f64) {
        let (float, exact) = match (self.result, expect) {
            (ty, &Expect::Bits(bits)) => return (ty.unsigned(got) != ty.unsigned(bits as u64), 0.0),
            (Ty::Float(float), &(Expect::Rounded(exact) | Expect::Near(exact, _) | Expect::Within(exact, _))) => {
                (float, exact)
            }
            _ => unreachable!("an integer is expected to the bit"),
        };
        let (got, nearest) = (float.value(got), float.value(float.bits(exact)));
        let is_same = got.to_bits() == nearest.to_bits() || got.is_nan() && nearest.is_nan();
        let ulps = (got - exact).abs() / float.ulp(exact);
        if flushes(api, float, exact / 2.0) && got.abs() <= 2.0 * float.least_normal() {
            return (false, 0.0);
        }
        let is_near = match *expect {
            Expect::Near(_, allowed) => ulps <= allowed && exact != 0.0,
            Expect::Within(_, allowed) => (got - exact).abs() <= allowed,
            _ => false,
        };
        (!is_same && !is_near, if matches!(expect, Expect::Near(..)) && ulps.is_finite() { ulps } else { 0.0 })
    }
}

/// Whether a driver may take `value` for zero. Narrower formats have no subnormals that are subnormal as `f32`.
fn flushes(api: Api, float: Float, value: f64) -> bool {
    api == Api::Vulkan && float.least_normal() < 1e-30 && value != 0.0 && value.abs() < float.least_normal()
}

fn shaped(ty: Ty, lanes: usize) -> String {
    if lanes == 1 { ty.to_string() } else { format!("vector<{lanes}x{ty}>") }
}

/// The ops that lead from a type to its carrier, each with the type that it gives and the op that undoes it.
fn route(ty: Ty) -> Vec<(&'static str, Ty, &'static str)> {
    match ty {
        _ if CARRIERS.contains(&ty) => Vec::new(),
        Ty::Index => vec![("index_cast", Ty::Int(32), "index_cast")],
        Ty::Int(width) => vec![("extui", Ty::Int(width.next_multiple_of(32)), "trunci")],
        Ty::Float(Float { width, .. }) => {
            [vec![("bitcast", Ty::Int(width), "bitcast")], route(Ty::Int(width))].concat()
        }
    }
}

/// A kernel that is being written. It has a buffer for each carrier that it uses, with a row for each value.
struct Kernel {
    lanes: usize,
    body: String,
    buffers: [Vec<u64>; 3],
}

impl Kernel {
    /// The buffer and the row, the text of the access, and each type from `ty` to the carrier.
    fn new_row(
        &mut self,
        name: &str,
        ty: Ty,
        bits: impl Iterator<Item = u64>,
    ) -> ((usize, usize), String, Vec<String>) {
        let types: Vec<_> = std::iter::once(ty).chain(route(ty).iter().map(|step| step.1)).collect();
        let buffer = CARRIERS.iter().position(|carrier| Some(carrier) == types.last()).unwrap();
        let row = self.buffers[buffer].len() / COLUMNS;
        self.buffers[buffer].extend(bits);
        writeln!(self.body, "{name}_row = arith.constant {row} : index").unwrap();
        let access = format!("%buffer{buffer}[{name}_row, %i] : !buffer{buffer}");
        ((buffer, row), access, types.into_iter().map(|ty| shaped(ty, self.lanes)).collect())
    }

    fn load(&mut self, name: &str, ty: Ty, bits: impl Iterator<Item = u64>) {
        let (_, access, types) = self.new_row(name, ty, bits);
        let at = |step| format!("{name}{}", "_".repeat(step));
        writeln!(self.body, "{} = memref.load {access}", at(types.len() - 1)).unwrap();
        for (step, (.., op)) in route(ty).iter().enumerate().rev() {
            let (from, to) = (&types[step + 1], &types[step]);
            writeln!(self.body, "{} = arith.{op} {} : {from} to {to}", at(step), at(step + 1)).unwrap();
        }
    }

    fn store(&mut self, name: &str, ty: Ty) -> (usize, usize) {
        let (place, access, types) = self.new_row(name, ty, std::iter::repeat_n(0x5a5a_5a5a_5a5a_5a5a, COLUMNS));
        let at = |step| format!("{name}{}", "_".repeat(step));
        for (step, (op, ..)) in route(ty).iter().enumerate() {
            let (from, to) = (&types[step], &types[step + 1]);
            writeln!(self.body, "{} = arith.{op} {} : {from} to {to}", at(step + 1), at(step)).unwrap();
        }
        writeln!(self.body, "memref.store {}, {access}", at(types.len() - 1)).unwrap();
        place
    }

    /// Returns where the results will be.
    fn add(&mut self, prefix: &str, case: &Case, inputs: &[(Inputs, Expect)]) -> (usize, usize) {
        let mut noise = Random::default();
        for (index, (&ty, letter)) in case.operands.iter().zip('a'..).enumerate() {
            let name = format!("%{prefix}{letter}");
            let Some(bits) = case.constant.filter(|_| index == 1) else {
                let noisy = |bits| ty.unsigned(bits) as u64 | noise.bits().checked_shl(ty.width()).unwrap_or(0);
                self.load(&name, ty, inputs.iter().map(|input| input.0[index]).map(noisy));
                continue;
            };
            let number =
                if let Ty::Float(_) = ty { format!("{:#x}", ty.unsigned(bits)) } else { ty.signed(bits).to_string() };
            let value = if self.lanes == 1 { number } else { format!("dense<{number}>") };
            writeln!(self.body, "{name} = arith.constant {value} : {}", shaped(ty, self.lanes)).unwrap();
        }
        writeln!(self.body, "{}", case.text(self.lanes, prefix)).unwrap();
        self.store(&format!("%{prefix}r"), case.result)
    }

    fn run(mut self, driver: &Driver) -> [Vec<u64>; 3] {
        let (mut aliases, mut parameters, mut arguments) = (String::new(), Vec::new(), Vec::new());
        let (used, width): (Vec<_>, _) =
            ((0..3).filter(|&index| !self.buffers[index].is_empty()).collect(), COLUMNS / self.lanes);
        for &index in &used {
            let (bits, rows) = (self.buffers[index].iter().copied(), self.buffers[index].len() / COLUMNS);
            writeln!(aliases, "!buffer{index} = memref<{rows}x{width}x{}>", shaped(CARRIERS[index], self.lanes))
                .unwrap();
            parameters.push(format!("%buffer{index}: !buffer{index}"));
            let shape = &[rows, width, self.lanes][..if self.lanes == 1 { 2 } else { 3 }];
            arguments.push(match index {
                0 => array(shape, &bits.map(|bits| bits as u32).collect::<Vec<_>>()),
                1 => array(shape, &bits.collect::<Vec<_>>()),
                _ => array(shape, &bits.map(f64::from_bits).collect::<Vec<_>>()),
            });
        }
        let text = format!(
            "{aliases}gpu.module @m {{
               gpu.func @ops({}) kernel attributes {{known_block_size = array<i32: 64, 1, 1>}} {{
                 %i = gpu.global_id x
                 {}gpu.return
               }}
             }}",
            parameters.join(", "),
            self.body
        );
        let results = driver.run(&text, [width as u32 / 64, 1, 1], &arguments);
        for (argument, &index) in used.iter().enumerate() {
            self.buffers[index] = match index {
                0 => results.get::<u32>(argument).into_iter().map(u64::from).collect(),
                1 => results.get(argument),
                _ => results.get(argument).into_iter().map(f64::to_bits).collect(),
            };
        }
        self.buffers
    }
}

fn show(ty: Ty, bits: u64) -> String {
    if let Ty::Float(float) = ty { format!("{:e}", float.value(bits)) } else { ty.signed(bits).to_string() }
}

/// Runs the cases on scalars, or on vectors of `lanes`, and reports all that fail.
pub fn check(driver: &Driver, lanes: usize, cases: &[Case]) {
    let (api, mut failures) = (driver.setup.target.api(), String::new());
    for cases in cases.chunks(CASES_IN_A_KERNEL) {
        let mut kernel = Kernel { lanes, body: String::new(), buffers: Default::default() };
        let inputs: Vec<_> = cases.iter().map(|case| case.inputs(api)).collect();
        let places: Vec<_> =
            (0..cases.len()).map(|at| kernel.add(&format!("v{at}"), &cases[at], &inputs[at])).collect();
        let buffers = kernel.run(driver);
        for ((case, inputs), (buffer, row)) in cases.iter().zip(inputs).zip(places) {
            let (mut worst, mut wrong) = (0f64, Vec::new());
            for ((bits, expect), &got) in inputs.iter().zip(&buffers[buffer][row * COLUMNS..]) {
                let (is_wrong, ulps) = case.error(api, expect, got);
                worst = worst.max(ulps);
                wrong.extend(is_wrong.then_some((bits, expect, got)));
            }
            for (bits, expect, got) in wrong.iter().take(3) {
                let operands: Vec<_> = case.operands.iter().zip(*bits).map(|(&ty, &bits)| show(ty, bits)).collect();
                let wanted = match **expect {
                    Expect::Rounded(exact) | Expect::Near(exact, _) | Expect::Within(exact, _) => format!("{exact:e}"),
                    Expect::Bits(bits) => show(case.result, bits as u64),
                    Expect::Undefined => unreachable!("such inputs are left out"),
                };
                let (name, got, count) = (case.name(), show(case.result, *got), wrong.len());
                writeln!(failures, "{name} of {operands:?} is {got}, not {wanted} ({count} wrong)").unwrap();
            }
            if worst > 0.0 && std::env::var_os("SPIRLOW_ACCURACY").is_some() {
                println!("{}: {worst:.1} ULP: {}", driver.setup.name, case.name());
            }
        }
    }
    assert!(failures.is_empty(), "\n{failures}");
}
