//! Raw forms: any instruction of the grammar, for what LLVM's dialect cannot say. `docs/binaries.md` is their manual.
//!
//! A raw op names its instruction in `opcode`. Its `arguments` are the instruction's operands after the result type
//! and the result, in the grammar's order:
//!
//! | The grammar wants | The argument is |
//! |---|---|
//! | an id | `unit` for the op's next operand, a symbol, a type, a typed constant, or a string for an `OpString` |
//! | an enum | a string: `"Lod\|ConstOffset"`. Its parameters follow it. |
//! | a literal | an integer or a string |
//! | an extended instruction | two strings: the set and the instruction |
//!
//! Operands that no `unit` has taken come last, so an instruction with nothing but ids needs no arguments.

use spirlow_ir::{Attr, AttrKind, Builder, Context, Ir, Name, NewOp, Op, Type, TypeKind, Value};

use crate::grammar::{self, Instruction};
use crate::registry::rows;
use crate::row::{ANY, AttrForm, AttrSlot, Row, Slot, Traits};

pub const OPCODE: &str = "opcode";
pub const ARGUMENTS: &str = "arguments";
/// The name of the parametric type `!spirlow.type<@symbol>`, which a [`Global`] declares. LLVM refuses unknown
/// types of its own dialect, but carries those of another.
pub const TYPE: &str = "spirlow.type";

/// On `spirv.GlobalVariable`: a constant, `unit` for zeros, or the symbol of a [`Global`].
pub const INITIALIZER: &str = "spirlow.initializer";
/// On `spirv.module`: only structs that say so are `Block`s.
pub const EXPLICIT_BLOCKS: &str = "spirlow.explicit_blocks";

const INSTRUCTION: Row = Row {
    operands: &[Slot::new("inputs", ANY).variadic()],
    attrs: &[AttrSlot::required(OPCODE, AttrForm::String), AttrSlot::optional(ARGUMENTS, AttrForm::Array)],
    traits: Traits::GENERIC_ONLY,
    ..Row::EMPTY
};

rows! { SpirvRaw;
    /// An instruction in a function. A constant among them is declared in the module, once.
    Inst = Row { name: "spirv.raw", results: &[Slot::new("result", ANY).optional()], ..INSTRUCTION };
    /// An instruction that ends a block and has no successors.
    Terminator = INSTRUCTION.named("spirv.raw.terminator").with_traits(Traits::TERMINATOR);
    /// An instruction outside functions. It has a symbol if it has a result, and a `type` if that has one.
    Global = Row {
        name: "spirv.raw.global",
        attrs: &[
            AttrSlot::required(OPCODE, AttrForm::String),
            AttrSlot::optional(ARGUMENTS, AttrForm::Array),
            AttrSlot::optional("sym_name", AttrForm::SymbolName),
            AttrSlot::optional("type", AttrForm::Type),
        ],
        traits: Traits::GENERIC_ONLY,
        ..Row::EMPTY
    };
    /// The result of a [`Global`], as a value.
    Ref = Row {
        name: "spirv.raw.ref",
        results: &[Slot::new("result", ANY)],
        attrs: &[AttrSlot::required("variable", AttrForm::SymbolRef)],
        traits: Traits::PURE.union(Traits::GENERIC_ONLY),
        ..Row::EMPTY
    };
}

/// Appends a raw instruction.
pub fn build(
    b: &mut Builder<'_>,
    opcode: spirv::Op,
    result: Option<Type>,
    operands: &[Value],
    arguments: &[Attr],
) -> Op {
    let cx = b.cx;
    let name = grammar::instruction(opcode as u16).map_or("", Instruction::name);
    let attrs = [(Name::OPCODE, cx.string_attr(name)), (Name::ARGUMENTS, cx.array_attr(arguments))];
    let attrs = &attrs[..if arguments.is_empty() { 1 } else { 2 }];
    b.op(NewOp { operands, results: result.as_slice(), attrs, ..NewOp::of(Inst) })
}

/// The instruction that a raw op names, if the grammar has it.
pub fn instruction(cx: &Context, ir: &Ir, op: Op) -> Option<&'static Instruction> {
    grammar::core().instruction_named(cx.text(cx.name_value(ir.attr(op, Name::OPCODE)?)?))
}

pub fn arguments<'a>(cx: &'a Context, ir: &Ir, op: Op) -> &'a [Attr] {
    ir.attr(op, Name::ARGUMENTS).and_then(|list| cx.as_array(list)).unwrap_or_default()
}

/// The type that the [`Global`] with this symbol declares.
pub fn declared_type(cx: &Context, symbol: Name) -> Type {
    cx.intern_type(TypeKind::Parametric { name: cx.name(TYPE), parameters: Box::new([cx.symbol_attr(symbol)]) })
}

/// The symbol of a type that a [`Global`] declares.
pub fn type_symbol(cx: &Context, ty: Type) -> Option<Name> {
    let TypeKind::Parametric { name, parameters } = cx.ty(ty) else { return None };
    match **parameters {
        [symbol] if cx.text(*name) == TYPE && matches!(cx.attr(symbol), AttrKind::Symbol(_)) => cx.name_value(symbol),
        _ => None,
    }
}
