//! SPIR-V assembly, in the syntax of SPIRV-Tools.
//!
//! `rspirv` has a disassembler, but it shows 16-bit floats as other numbers and refuses some valid binaries.

use std::fmt::Write;

use spirlow_codec::{Binary, Instruction};
use spirlow_dialects::grammar::{self, Category, Import, Kind};
use spirlow_ir::FloatKind;
use spirv::Op;

pub fn disassemble(binary: &Binary) -> String {
    let bound = binary.words()[3];
    let mut text = format!("; SPIR-V\n; Version: {}\n; Bound: {bound}\n", binary.version());
    let indent = bound.to_string().len() + "% = ".len();
    for it in binary.instructions() {
        let result = if it.id == 0 { String::new() } else { format!("%{} = ", it.id) };
        let ty = (it.ty != 0).then(|| format!("%{}", it.ty));
        let words: Vec<String> =
            [it.grammar.name().into()].into_iter().chain(ty).chain(operands(binary, &it)).collect();
        writeln!(text, "{result:>indent$}{}", words.join(" ")).unwrap_or_default();
    }
    text
}

fn operands(binary: &Binary, it: &Instruction<'_>) -> Vec<String> {
    // The type that gives the width of the literals of a constant or a switch.
    let typed = match it.op() {
        Op::Constant | Op::SpecConstant => binary.definition(it.ty),
        Op::Switch => binary.definition(it.inputs[0]).and_then(|selector| binary.definition(selector.ty)),
        _ => None,
    };
    let typed = typed.filter(|ty| ty.is(Op::TypeInt) || ty.is(Op::TypeFloat));
    let (mut operands, mut at) = (Vec::new(), 0);
    while let (Some(&word), Some(&kind)) = (it.inputs.get(at), it.kinds.get(at)) {
        let mut next = at + 1;
        operands.push(match (kind.category(), kind, &typed) {
            (Category::Id, ..) => format!("%{word}"),
            (Category::ValueEnum | Category::BitEnum, ..) => enumerants(kind, word),
            (_, Kind::LiteralString, _) => {
                let bytes;
                (bytes, next) = it.string(at);
                format!("\"{}\"", String::from_utf8_lossy(&bytes).replace('\\', "\\\\").replace('"', "\\\""))
            }
            (_, Kind::LiteralExtInstInteger, _) => {
                extended_name(binary, it.inputs[0], word).unwrap_or(word.to_string())
            }
            (_, Kind::LiteralSpecConstantOpInteger, _) => {
                grammar::instruction(word as u16).map_or(word.to_string(), |row| row.name().replacen("Op", "", 1))
            }
            (_, Kind::LiteralFloat, _) => float(FloatKind::F32, 23, word.into()),
            (_, _, Some(ty)) => {
                let high = it.inputs.get(next).filter(|_| ty.inputs[0] > 32).inspect(|_| next += 1);
                number(ty, u64::from(high.copied().unwrap_or(0)) << 32 | u64::from(word))
            }
            _ => word.to_string(),
        });
        at = next;
    }
    operands
}

fn enumerants(kind: Kind, word: u32) -> String {
    let none = kind.enumerant(0).filter(|_| word == 0 && kind.category() == Category::BitEnum);
    let parts = kind.parts(word).chain(none.map(Ok));
    parts
        .map(|part| part.map_or_else(|number| format!("!{number}"), |case| case.name().into()))
        .collect::<Vec<_>>()
        .join("|")
}

fn extended_name(binary: &Binary, import: u32, number: u32) -> Option<String> {
    let (name, _) = binary.definition(import)?.string(0);
    Some(Import::named(&String::from_utf8_lossy(&name)).set?.instruction(number)?.name().into())
}

fn number(ty: &Instruction<'_>, bits: u64) -> String {
    match (ty.op(), ty.inputs) {
        (Op::TypeInt, [..=32, 1]) => (bits as i32).to_string(),
        (Op::TypeInt, [_, 1]) => (bits as i64).to_string(),
        (Op::TypeInt, _) => bits.to_string(),
        (_, [16]) => float(FloatKind::F16, 10, bits & 0xffff),
        (_, [32]) => float(FloatKind::F32, 23, bits),
        (_, [64]) => float(FloatKind::F64, 52, bits),
        // An exclamation mark gives a word as it is.
        _ => format!("!{bits:#x}"),
    }
}

/// A decimal that reads back as the same bits. An infinity or a NaN is written in hexadecimal, as a power of two past
/// the largest.
fn float(kind: FloatKind, fraction_bits: u32, bits: u64) -> String {
    let value = kind.to_f64(bits);
    if value.is_finite() {
        return if kind == FloatKind::F64 { format!("{value:?}") } else { format!("{:?}", value as f32) };
    }
    let sign = if bits >> (kind.width() - 1) == 1 { "-" } else { "" };
    let digits = fraction_bits.div_ceil(4);
    let fraction = (bits & ((1 << fraction_bits) - 1)) << (4 * digits - fraction_bits);
    let exponent = 1 << (kind.width() - fraction_bits - 2);
    format!("{sign}0x1.{fraction:00$x}p+{exponent}", digits as usize)
}
