//! The op that a rule looks at.

use std::fmt::{self, Display};

use spirlow_dialects::{op_name, operand_group, spell_type};
use spirlow_ir::{Attr, Context, Diagnostic, FunctionType, Ir, Name, Op, OpKind, Result, Shape, Type, Value};

use crate::Strictness;
use crate::symbols::Symbols;

/// An op with all that it takes to judge it. Once its row is checked, the accessors find what the row requires.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub(crate) cx: &'a Context,
    pub(crate) ir: &'a Ir,
    pub(crate) op: Op,
    pub(crate) symbols: &'a Symbols,
    pub(crate) strictness: Strictness,
    /// Nobody will read the error, so it needs no message.
    pub(crate) quiet: bool,
}

/// Returns an error on a [`Subject`], with a formatted message that completes "'name' op ...".
macro_rules! refuse {
    ($subject:expr, $($format:tt)+) => {
        return Err($subject.error(format_args!($($format)+)))
    };
}
pub(crate) use refuse;

/// Refuses a [`Subject`] unless a condition holds.
macro_rules! ensure {
    ($subject:expr, $condition:expr, $($format:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            $crate::subject::refuse!($subject, $($format)+)
        }
    };
}
pub(crate) use ensure;

impl<'a> Subject<'a> {
    #[cold]
    pub(crate) fn error(&self, message: impl Display) -> Diagnostic {
        let explained = (!self.quiet).then(|| format!("'{}' op {message}", op_name(self.cx, self.kind())));
        Diagnostic::error(self.ir.loc(self.op), explained.unwrap_or_default())
    }

    /// Another op of the same program.
    pub(crate) fn at(&self, op: Op) -> Self {
        Self { op, ..*self }
    }

    #[inline]
    pub(crate) fn kind(&self) -> OpKind {
        self.ir.kind(self.op)
    }

    #[inline]
    pub(crate) fn operands(&self) -> &'a [Value] {
        self.ir.operands(self.op)
    }

    #[inline]
    pub(crate) fn operand_type(&self, index: usize) -> Type {
        self.ir.operand_type(self.op, index)
    }

    #[inline]
    pub(crate) fn result_type(&self) -> Type {
        self.ir.result_type(self.op)
    }

    /// The operands in one slot of the row.
    pub(crate) fn group(&self, slot: usize) -> &'a [Value] {
        operand_group(self.cx, self.ir, self.op, slot)
    }

    pub(crate) fn attr(&self, name: &str) -> Option<Attr> {
        self.ir.attrs(self.op).iter().find(|entry| self.cx.text(entry.0) == name).map(|entry| entry.1)
    }

    pub(crate) fn int(&self, name: &str) -> Option<i64> {
        self.cx.int_value(self.attr(name)?)
    }

    /// A list of integers, which is empty if the attribute is absent.
    pub(crate) fn ints(&self, name: &str) -> Shape {
        self.attr(name).and_then(|list| self.cx.int_list(list)).unwrap_or_default()
    }

    /// The `function_type`, if the op has one that is a function type.
    pub(crate) fn signature(&self) -> Option<&'a FunctionType> {
        self.cx.as_function(self.cx.type_value(self.ir.attr(self.op, Name::FUNCTION_TYPE)?)?)
    }

    pub(crate) fn parent_kind(&self) -> Option<OpKind> {
        self.ir.parent_op(self.op).map(|parent| self.ir.kind(parent))
    }

    /// The op that a symbol reference names, in the nearest table around this op. It may not have been checked yet.
    pub(crate) fn symbol(&self, reference: Attr) -> Option<Op> {
        self.symbols.resolve(self.cx, self.ir, self.op, reference)
    }

    pub(crate) fn spell(&self, ty: Type) -> impl Display + 'a {
        spell_type(self.cx, ty)
    }

    /// `(i32, f32)`
    pub(crate) fn spell_all(&self, types: &[Type]) -> impl Display {
        fmt::from_fn(move |out| {
            out.write_str("(")?;
            for (index, &ty) in types.iter().enumerate() {
                write!(out, "{}{}", if index == 0 { "" } else { ", " }, self.spell(ty))?;
            }
            out.write_str(")")
        })
    }

    /// Refuses the op unless `found`, which `what` names, is `expected`.
    pub(crate) fn expect_type(&self, what: &str, found: Type, expected: Type) -> Result<()> {
        ensure!(self, found == expected, "{what} must be '{}', but is '{}'", self.spell(expected), self.spell(found));
        Ok(())
    }

    pub(crate) fn expect_types(&self, what: &str, found: &[Type], expected: &[Type]) -> Result<()> {
        ensure!(
            self,
            found == expected,
            "{what} must be {}, but are {}",
            self.spell_all(expected),
            self.spell_all(found)
        );
        Ok(())
    }

    /// Refuses the op unless it has `expected` of the things that `what` names.
    #[inline]
    pub(crate) fn expect_count(&self, what: &str, found: usize, expected: usize) -> Result<()> {
        ensure!(self, found == expected, "has the wrong number of {what}: expected {expected}, but found {found}");
        Ok(())
    }
}
