//! Selections, loops and switches.

use spirlow_dialects::spell_type;
use spirlow_dialects::spv::{self, attrs};
use spirlow_ir::{Name, OpKind, Type, bail};

use crate::Syntax;

/// The name and the mnemonic of a construct's control.
fn control(kind: OpKind) -> (Name, &'static str) {
    match kind {
        spv::Loop => (Name::LOOP_CONTROL, attrs::LOOP_CONTROL),
        _ => (Name::SELECTION_CONTROL, attrs::SELECTION_CONTROL),
    }
}

/// `control(Unroll) -> i32, f32 { ... }`
pub(super) const CONSTRUCT: Syntax = Syntax {
    parse: |p, state| {
        let (name, mnemonic) = control(state.kind);
        let flags = p.optional_call("control", |p| p.enum_value(mnemonic))?;
        state.set(name, p.cx.enum_attr(mnemonic, flags.unwrap_or(0)));
        if p.eat("->") {
            state.results = p.types()?;
        }
        state.regions.push(p.region(&[])?);
        Ok(())
    },
    print: |p, op| {
        let (name, mnemonic) = control(p.ir.kind(op));
        let flags = p.case_of(op, name)?;
        if flags != 0 {
            // LLVM reads one bare flag here.
            flags.is_power_of_two().then_some(())?;
            p.text(" control(");
            p.enum_value(mnemonic, flags);
            p.text(")");
        }
        if p.ir.results(op).len() > 0 {
            p.text(" -> ");
            p.types_of(p.ir.results(op));
        }
        p.text(" ");
        p.region(*p.ir.regions(op).first()?);
        Some(())
    },
};

/// `%selector : i32, [default: ^a, 1: ^b(%x : i32)] {...}`
pub(super) const SWITCH: Syntax = Syntax {
    parse: |p, state| {
        let (cx, selector) = (p.cx, p.operand()?);
        let (loc, ty) = (p.loc(), p.colon_type()?);
        if cx.int_width(ty).is_none() {
            bail!(loc, "the selector of a switch must be an integer, not '{}'", spell_type(cx, ty));
        }
        p.add_operand(state, selector, ty)?;
        for token in [",", "[", "default", ":"] {
            p.expect(token)?;
        }
        let passed_to_default = p.successor_with_operands(state)?;
        let (mut literals, mut segments) = (Vec::new(), Vec::new());
        while p.eat(",") {
            literals.push(p.integer::<i128>()? as u64);
            p.expect(":")?;
            segments.push(p.successor_with_operands(state)? as i64);
        }
        p.expect("]")?;
        if !literals.is_empty() {
            state.set(Name::LITERALS, cx.dense_attr(cx.vector_type(&[literals.len() as i64], ty), literals));
        }
        state.set(Name::CASE_OPERAND_SEGMENTS, cx.dense_array_attr(Type::I32, &segments));
        state.set_segments(cx, &[1, passed_to_default, state.operands.len() - 1 - passed_to_default]);
        p.optional_attr_dict(state)
    },
    print: |p, op| {
        let (cx, ir) = (p.cx, p.ir);
        let literals = ir.attr(op, Name::LITERALS).and_then(|literals| cx.int_list(literals)).unwrap_or_default();
        // LLVM prints a literal unsigned, but reads only those that fit a signed 64-bit integer.
        let mask = (u64::MAX >> 64u32.checked_sub(cx.int_width(ir.operand_type(op, 0))?)?) as i64;
        p.text(" ");
        p.typed_values(&ir.operands(op)[..1]);
        p.text(", [");
        for (index, (target, passed)) in ir.edges(op).enumerate() {
            p.text(if index > 0 { "," } else { "" });
            p.newline();
            match index.checked_sub(1) {
                Some(case) => write!(p, "  {}: ", literals.get(case)? & mask),
                None => p.text("  default: "),
            }
            p.successor_with_operands(target, passed);
        }
        p.newline();
        p.text("]");
        p.attr_dict(op, &[Name::LITERALS, Name::CASE_OPERAND_SEGMENTS]);
        Some(())
    },
};
