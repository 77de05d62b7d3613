//! Many small cases in one kernel, since a driver takes far longer to build a kernel than to run it.

use std::fmt::Write;

use crate::harness::{Driver, row};

/// An operand or a result: a type such as `2x3xf32`, `xf32` (no dimensions) or `f32`, and its lanes for each invocation
/// in turn.
pub struct Lanes {
    pub ty: String,
    pub values: Vec<f64>,
}

pub fn lanes<T: Into<f64>>(ty: &str, values: impl IntoIterator<Item = T>) -> Lanes {
    Lanes { ty: ty.into(), values: values.into_iter().map(Into::into).collect() }
}

/// Lanes that count up from `first`.
pub fn counting(ty: &str, first: i32) -> Lanes {
    lanes(ty, (first..).take(shape_and_lane(ty).0.iter().product()))
}

/// Small integers of both signs in no order.
pub fn mixed(seed: usize, position: usize) -> i32 {
    ((position * position * 7 + position * 3 + seed * 5) % 13) as i32 - 6
}

fn shape_and_lane(ty: &str) -> (Vec<usize>, &str) {
    let (shape, lane) = ty.split_at(ty.find(['i', 'f', 'b']).unwrap());
    (shape.split('x').filter_map(|size| size.parse().ok()).collect(), lane)
}

impl Lanes {
    fn count(&self) -> usize {
        shape_and_lane(&self.ty).0.iter().product()
    }

    fn lane(&self) -> &str {
        shape_and_lane(&self.ty).1
    }

    fn is_float(&self) -> bool {
        !self.lane().starts_with('i')
    }

    fn spelled(&self) -> String {
        if self.lane() == self.ty { self.ty.clone() } else { format!("vector<{}>", self.ty.trim_start_matches('x')) }
    }

    /// Lanes cross the kernel's edge as the bits of an `i32` or an `f32`. These are the casts from such a word, each
    /// with the cast that undoes it and the lane type between the two.
    fn casts(&self) -> Vec<(&str, &str, &str)> {
        let float = ("bitcast", "bitcast", "f32");
        match self.lane() {
            "i32" => vec![],
            "f32" => vec![float],
            "f64" => vec![float, ("extf", "truncf", "f64")],
            lane @ ("f16" | "bf16") => vec![float, ("truncf", "extf", lane)],
            "index" => vec![("index_cast", "index_cast", "index")],
            "i64" => vec![("extsi", "trunci", "i64")],
            "i1" => vec![("trunci", "extui", "i1")],
            lane => vec![("trunci", "extsi", lane)],
        }
    }

    /// Defines `%name` from the words of `%in` at `%name.at`.
    fn load(&self, name: char) -> String {
        let flat = |lane| format!("vector<{}x{lane}>", self.count());
        let (mut text, mut held) =
            (format!("%{name}.i32 = vector.load %in[%{name}.at] : memref<?xi32>, {}\n", flat("i32")), "i32");
        for (cast, _, lane) in self.casts() {
            writeln!(text, "%{name}.{lane} = arith.{cast} %{name}.{held} : {} to {}", flat(held), flat(lane)).unwrap();
            held = lane;
        }
        text + &match self.spelled() {
            ty if ty == self.ty => format!("%{name} = vector.extract %{name}.{held}[0] : {ty} from {}\n", flat(held)),
            ty => format!("%{name} = vector.shape_cast %{name}.{held} : {} to {ty}\n", flat(held)),
        }
    }

    /// Stores `%r` as words of `%out` at `%r.at`.
    fn store(&self) -> String {
        let (flat, ty, mut held) = (|lane| format!("vector<{}x{lane}>", self.count()), self.spelled(), self.lane());
        let flatten = if ty == self.ty { "broadcast" } else { "shape_cast" };
        let (mut text, casts) = (format!("%r.{held} = vector.{flatten} %r : {ty} to {}\n", flat(held)), self.casts());
        for (step, (_, cast, _)) in casts.iter().enumerate().rev() {
            let lane = step.checked_sub(1).map_or("i32", |before| casts[before].2);
            writeln!(text, "%r.{lane} = arith.{cast} %r.{held} : {} to {}", flat(held), flat(lane)).unwrap();
            held = lane;
        }
        text + &format!("vector.store %r.i32, %out[%r.at] : memref<?xi32>, {}\n", flat("i32"))
    }
}

/// A kernel of one workgroup. Its cases may use `%t`, the invocation's number; the indices `%c0` to `%c9`; and `%n0`
/// to `%n9`, the same numbers but unknown when compiling.
pub struct Batch {
    size: [usize; 3],
    body: String,
    /// Functions beside the kernel.
    pub functions: String,
    words: Vec<i32>,
    expected: Vec<(String, Lanes)>,
}

impl Batch {
    pub fn of(size: [usize; 3]) -> Self {
        Self { size, body: String::new(), functions: String::new(), words: vec![0], expected: Vec::new() }
    }

    pub fn single() -> Self {
        Self::of([1; 3])
    }

    fn result_words(&self) -> usize {
        self.expected.iter().map(|case| case.1.values.len()).sum()
    }

    /// Adds ops that take `%a`, `%b` and so on, and define `%r`; a lone op needs no `%r =`. In them `$a` is the type of
    /// `%a`.
    #[track_caller]
    pub fn case(&mut self, ops: &str, operands: &[&Lanes], result: Lanes) {
        let mut ops = if ops.starts_with('%') { ops.to_owned() } else { format!("%r = {ops}") };
        let (mut text, invocations) = (String::new(), self.size.iter().product::<usize>());
        let starts =
            operands.iter().scan(self.words.len(), |next, it| Some(std::mem::replace(next, *next + it.values.len())));
        let places = ('a'..).zip(operands.iter().copied().zip(starts)).chain([('r', (&result, self.result_words()))]);
        for (name, (value, start)) in places.collect::<Vec<_>>() {
            assert_eq!(value.values.len(), value.count() * invocations, "%{name} of {ops}");
            ops = ops.replace(&format!("${name}"), &value.spelled());
            let count = value.count();
            writeln!(text, "%{name}.at = affine.apply affine_map<()[t] -> (t * {count} + {start})>()[%t]").unwrap();
        }
        for (name, operand) in ('a'..).zip(operands) {
            text += &operand.load(name);
            let word = |&value: &f64| if operand.is_float() { (value as f32).to_bits() as i32 } else { value as i32 };
            self.words.extend(operand.values.iter().map(word));
        }
        writeln!(self.body, "scf.execute_region {{\n{text}{ops}\n{}scf.yield\n}}", result.store()).unwrap();
        self.expected.push((ops, result));
    }

    #[track_caller]
    pub fn check(self, driver: &Driver) {
        let (Self { size: [x, y, z], body, functions, .. }, count) = (&self, self.result_words());
        let numbers =
            (0..10).map(|n| format!("%c{n} = arith.constant {n} : index\n%n{n} = arith.addi %group, %c{n} : index\n"));
        let text = format!(
            "gpu.module @m {{
               gpu.func @k(%in: memref<?xi32>, %out: memref<?xi32>) kernel
                   attributes {{known_block_size = array<i32: {x}, {y}, {z}>}} {{
                 %group = gpu.block_id x
                 %tx = gpu.thread_id x
                 %ty = gpu.thread_id y
                 %tz = gpu.thread_id z
                 %t = affine.apply affine_map<()[x, y, z] -> (x + {x} * (y + {y} * z))>()[%tx, %ty, %tz]
                 {}{body}
                 gpu.return
               }}
               {functions}
             }}",
            numbers.collect::<String>()
        );
        let words = driver.run(&text, [1; 3], &[row(&self.words), row(&vec![0x5555_5555; count])]).get::<i32>(1);
        let (mut words, mut misses) = (words.into_iter(), String::new());
        for (ops, expected) in &self.expected {
            let value =
                |word: i32| if expected.is_float() { f32::from_bits(word as u32).into() } else { f64::from(word) };
            let found: Vec<f64> = words.by_ref().take(expected.values.len()).map(value).collect();
            if !found.iter().zip(&expected.values).all(|(x, y)| x == y || x.is_nan() && y.is_nan()) {
                writeln!(misses, "{ops}\n   found {found:?}\nexpected {:?}", expected.values).unwrap();
            }
        }
        assert!(misses.is_empty(), "{misses}");
    }
}

/// Each point of a grid, row by row.
pub fn grid<T>(rows: usize, columns: usize, at: impl Fn(usize, usize) -> T) -> Vec<T> {
    (0..rows * columns).map(|point| at(point / columns, point % columns)).collect()
}

/// A way to combine lanes: its name, whether it is for floats, and what it does.
pub type Kind = (&'static str, bool, fn(f64, f64) -> f64);

pub const KINDS: &[Kind] = &[
    ("add", false, |x, y| x + y),
    ("mul", false, |x, y| (x as i32).wrapping_mul(y as i32).into()),
    ("minsi", false, f64::min),
    ("maxsi", false, f64::max),
    ("minui", false, |x, y| if (x as i32 as u32) < y as i32 as u32 { x } else { y }),
    ("maxui", false, |x, y| if x as i32 as u32 > y as i32 as u32 { x } else { y }),
    ("and", false, |x, y| (x as i32 & y as i32).into()),
    ("or", false, |x, y| (x as i32 | y as i32).into()),
    ("xor", false, |x, y| (x as i32 ^ y as i32).into()),
    ("add", true, |x, y| x + y),
    ("mul", true, |x, y| x * y),
    ("minnumf", true, f64::min),
    ("maxnumf", true, f64::max),
    ("minimumf", true, |x, y| if x.is_nan() || y.is_nan() { f64::NAN } else { x.min(y) }),
    ("maximumf", true, |x, y| if x.is_nan() || y.is_nan() { f64::NAN } else { x.max(y) }),
];

/// Terms whose reduction is exact in any order. Those of a minimum or maximum of floats have a NaN among them.
pub fn terms(&(name, on_floats, _): &Kind, count: usize) -> Vec<f64> {
    let term = |position: usize| match name {
        "mul" => [2f64, -1.0, 1.0, if on_floats { 0.5 } else { 1.0 }][position * position % 7 % 4]
            .powi((position < 40).into()),
        "and" => f64::from(!(1 << (position % 5))),
        _ if name.ends_with('f') && position == 5 => f64::NAN,
        _ => mixed(1, position).into(),
    };
    (0..count).map(term).collect()
}

pub fn lane_type(kind: &Kind) -> &'static str {
    if kind.1 { "f32" } else { "i32" }
}
