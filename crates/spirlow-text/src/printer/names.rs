//! The names of values and blocks, chosen as `mlir-opt` chooses them.

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};
use spirlow_dialects::{Speller, arith, complex, func, gpu, index, row, spell_type, spv};
use spirlow_ir::{AttrKind, Block, Context, EntityMap, Ir, Name, Op, Region, Type, TypeKind, Value};

use super::Printer;

#[derive(Clone, Copy)]
enum ValueName {
    Number(u32),
    /// One of several results that share a number.
    Result(u32, u32),
    Argument(u32),
    Word(Name),
}

#[derive(Default)]
pub(super) struct Names {
    values: EntityMap<Value, ValueName>,
    blocks: EntityMap<Block, u32>,
}

#[derive(Clone, Copy, Default)]
struct Counters {
    numbers: u32,
    arguments: u32,
    conflicts: u32,
}

struct Namer<'a> {
    cx: &'a Context,
    ir: &'a Ir,
    /// Then no value has a word for a name, and no two values in the text have the same name.
    generic: bool,
    names: Names,
    next: Counters,
    taken: FxHashSet<Name>,
    /// The same words, in the order in which they were taken.
    words: Vec<Name>,
}

impl Names {
    pub fn new(cx: &Context, ir: &Ir, root: Op, generic: bool) -> Self {
        let (names, next, taken, words) = Default::default();
        let mut namer = Namer { cx, ir, generic, names, next, taken, words };
        namer.results(root);
        ir.regions(root).iter().rev().for_each(|&region| namer.region(region));
        namer.names
    }

    pub fn spell(&self, value: Option<Value>, out: &mut Speller<'_>) {
        let cx = out.cx;
        out.text("%");
        match value.and_then(|value| self.values.get(value)) {
            Some(ValueName::Number(number)) => out.unsigned(number.into()),
            Some(ValueName::Result(number, index)) => write!(out, "{number}#{index}"),
            Some(ValueName::Argument(number)) => write!(out, "arg{number}"),
            Some(ValueName::Word(word)) => out.text(cx.text(word)),
            None => out.text("<<UNKNOWN SSA VALUE>>"),
        }
    }
}

impl Namer<'_> {
    /// Names all values of a region before those of the regions inside it.
    fn region(&mut self, region: Region) {
        let (ir, outer, outer_words) = (self.ir, self.next, self.words.len());
        for (index, &block) in ir.blocks(region).iter().enumerate() {
            self.names.blocks.insert(block, index as u32);
            for &arg in ir.args(block) {
                let name = match index {
                    0 => ValueName::Argument(take(&mut self.next.arguments)),
                    _ => ValueName::Number(take(&mut self.next.numbers)),
                };
                self.names.values.insert(arg, name);
            }
            ir.ops(block).iter().for_each(|&op| self.results(op));
        }
        for &op in ir.blocks(region).iter().flat_map(|&block| ir.ops(block)).rev() {
            ir.regions(op).iter().rev().for_each(|&inner| self.region(inner));
        }
        if !self.generic {
            self.next = outer;
            self.words.drain(outer_words..).for_each(|word| _ = self.taken.remove(&word));
        }
    }

    fn results(&mut self, op: Op) {
        let results = self.ir.results(op);
        let count = results.len();
        let words = if self.generic || count == 0 { None } else { suggestions(self.cx, self.ir, op) };
        if let Some(words) = words.filter(|words| words.len() == count) {
            for (result, word) in results.zip(words) {
                let word = self.unique(&word);
                self.names.values.insert(result, ValueName::Word(word));
            }
        } else if count > 0 {
            let number = take(&mut self.next.numbers);
            for (result, index) in results.zip(0..) {
                let name = if count == 1 { ValueName::Number(number) } else { ValueName::Result(number, index) };
                self.names.values.insert(result, name);
            }
        }
    }

    fn unique(&mut self, word: &str) -> Name {
        let mut name = self.cx.name(word);
        while !self.taken.insert(name) {
            name = self.cx.name(&format!("{word}_{}", take(&mut self.next.conflicts)));
        }
        self.words.push(name);
        name
    }
}

fn take(counter: &mut u32) -> u32 {
    std::mem::replace(counter, *counter + 1)
}

/// The words that ops with no rule of their own give to their results.
fn fixed_words(op_name: &str) -> Option<&'static [&'static str]> {
    Some(match op_name {
        "arith.addui_extended" => &["sum", "overflow"],
        "arith.mulsi_extended" | "arith.mului_extended" => &["low", "high"],
        "gpu.shuffle" => &["shuffleResult", "valid"],
        "gpu.rotate" => &["rotateResult", "valid"],
        "gpu.alloc" => &["memref"],
        "math.sincos" => &["sin", "cos"],
        "memref.alloc" => &["alloc"],
        "memref.alloca" => &["alloca"],
        "memref.assume_alignment" => &["assume_align"],
        "memref.cast" | "tensor.cast" => &["cast"],
        "memref.collapse_shape" => &["collapse_shape"],
        "memref.dim" | "tensor.dim" => &["dim"],
        "memref.expand_shape" => &["expand_shape"],
        "memref.extract_aligned_pointer_as_index" => &["intptr"],
        "memref.memory_space_cast" => &["memspacecast"],
        "memref.reinterpret_cast" => &["reinterpret_cast"],
        "memref.reshape" => &["reshape"],
        "memref.subview" => &["subview"],
        "memref.transpose" => &["transpose"],
        "memref.view" => &["view"],
        "tensor.extract" => &["extracted"],
        "tensor.from_elements" => &["from_elements"],
        "tensor.insert" => &["inserted"],
        "tensor.splat" => &["splat"],
        "vector.deinterleave" => &["res1", "res2"],
        _ => return None,
    })
}

fn suggestions(cx: &Context, ir: &Ir, op: Op) -> Option<SmallVec<[String; 2]>> {
    let (kind, ty) = (ir.kind(op), ir.result_type(op));
    let (name, spelled) = (row(kind)?.name, spell_type(cx, ty));
    let value = ir.attr(op, Name::VALUE);
    let integer = value.and_then(|value| cx.int_value(value));
    let word = match (kind, integer) {
        (arith::CONSTANT | spv::Constant | index::BOOL_CONSTANT, Some(bit)) if ty == Type::I1 => (bit != 0).to_string(),
        (arith::CONSTANT, Some(integer)) if ty == Type::INDEX => format!("c{integer}"),
        (arith::CONSTANT, Some(integer)) => format!("c{integer}_{spelled}"),
        (arith::CONSTANT | complex::CONSTANT, _) => "cst".into(),
        (index::CONSTANT, Some(integer)) => format!("idx{integer}"),
        (func::CONSTANT, _) => "f".into(),
        (spv::Constant, Some(integer)) => format!("cst{integer}_{spelled}"),
        (spv::Constant, _) => match (cx.ty(ty), cx.attr(value?)) {
            (TypeKind::Vector(vector), _) => format!("cst_vec_{}x{}", vector.lanes(), spell_type(cx, vector.element)),
            (_, AttrKind::Float { .. }) => format!("cst_{spelled}"),
            _ => "cst".into(),
        },
        _ if name == "spirv.mlir.addressof" => {
            format!("{}_addr", cx.text(cx.name_value(ir.attr(op, Name::VARIABLE)?)?))
        }
        _ if let Some(axis) = gpu::Dimension::of(cx, ir, op, Name::DIMENSION) => {
            format!("{}_{}", name.strip_prefix("gpu.")?, axis.name())
        }
        _ => return Some(fixed_words(name)?.iter().map(|&word| word.into()).collect()),
    };
    Some(smallvec![as_identifier(&word)])
}

/// A word with only the characters that a value's name may hold.
fn as_identifier(text: &str) -> String {
    let prefix = text.starts_with(|first: char| first.is_ascii_digit()).then_some('_');
    let allowed = |letter: char| if letter.is_ascii_alphanumeric() || "$._-".contains(letter) { letter } else { '_' };
    prefix.into_iter().chain(text.chars().map(allowed)).collect()
}

impl Printer<'_> {
    /// `%0`
    pub fn value(&mut self, value: Value) {
        self.names.spell(Some(value), &mut self.speller);
    }

    /// `^bb1`
    pub fn successor(&mut self, block: Block) {
        match self.names.blocks.get(block) {
            Some(number) => write!(self, "^bb{number}"),
            None => self.text("^<<UNKNOWN BLOCK>>"),
        }
    }

    /// `%0:2 = `, or nothing.
    pub(super) fn result_names(&mut self, op: Op) {
        let results = self.ir.results(op);
        match results.clone().next().and_then(|first| self.names.values.get(first)) {
            None => return,
            Some(ValueName::Result(number, _)) => write!(self, "%{number}:{}", results.len()),
            Some(_) => self.list(results, Self::value),
        }
        self.text(" = ");
    }
}
