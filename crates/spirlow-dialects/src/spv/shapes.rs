//! The shapes of row that several families share.

use spirlow_ir::Type;

use super::attrs;
use crate::row::{AttrForm, AttrSlot, Class, Derivation, Encoding, Link, Place, Row, Slot, Traits};

pub(super) const FIRST: Place = Place::Operand(0);
pub(super) const RESULT: Place = Place::Result(0);

pub(super) const LANEWISE: Traits = Traits::PURE.union(Traits::ELEMENTWISE);
pub(super) const PURE: Row = Row::EMPTY.with_traits(Traits::PURE);

pub(super) const MEMORY_SCOPE: AttrSlot = choice("memory_scope", attrs::SCOPE);
pub(super) const EXECUTION_SCOPE: AttrSlot = choice("execution_scope", attrs::SCOPE);
pub(super) const ALIGNMENT: AttrSlot = AttrSlot::optional("alignment", AttrForm::Int(Type::I32));
pub(super) const SYM_NAME: AttrSlot = AttrSlot::required("sym_name", AttrForm::SymbolName);
pub(super) const FUNCTION_TYPE: AttrSlot = AttrSlot::required("function_type", AttrForm::Type);
pub(super) const ARG_ATTRS: AttrSlot = AttrSlot::optional("arg_attrs", AttrForm::Array);
pub(super) const RES_ATTRS: AttrSlot = AttrSlot::optional("res_attrs", AttrForm::Array);

pub(super) const fn choice(name: &'static str, mnemonic: &'static str) -> AttrSlot {
    AttrSlot::required(name, AttrForm::Enum(mnemonic))
}

pub(super) const fn optional_choice(name: &'static str, mnemonic: &'static str) -> AttrSlot {
    AttrSlot::optional(name, AttrForm::Enum(mnemonic))
}

pub(super) const fn slot(name: &'static str, class: &'static Class) -> Slot {
    Slot::new(name, class)
}

pub(super) const fn result(class: &'static Class) -> Slot {
    Slot::new("result", class)
}

impl Slot {
    pub(super) const fn of(self, derivation: &'static Derivation, other: Place) -> Self {
        self.linked(Link::Derived(other, derivation))
    }

    pub(super) const fn fixed(self, ty: Type) -> Self {
        self.linked(Link::Fixed(ty))
    }
}

impl Row {
    pub(super) const fn instruction(self, name: &'static str, opcode: spirv::Op) -> Self {
        self.named(name).encoded(Encoding::Core(opcode))
    }

    pub(super) const fn commutative(self) -> Self {
        self.with_traits(Traits::COMMUTATIVE)
    }

    /// Marks an op that LLVM does not have.
    pub(super) const fn own(self) -> Self {
        Self { syntax: "", ..self.with_traits(Traits::GENERIC_ONLY) }
    }
}

/// A lanewise op whose one, two or three operands and whose result all have one type of a class.
macro_rules! uniform {
    ($class:expr; $syntax:literal; $first:literal $(, $other:literal)*) => {
        $crate::row::Row {
            operands: &[
                $crate::row::Slot::new($first, $class),
                $($crate::row::Slot::new($other, $class).like($crate::spv::shapes::FIRST),)*
            ],
            results: &[$crate::spv::shapes::result($class).like($crate::spv::shapes::FIRST)],
            traits: $crate::spv::shapes::LANEWISE,
            syntax: $syntax,
            ..$crate::row::Row::EMPTY
        }
    };
}

macro_rules! unary {
    ($class:expr) => {
        $crate::spv::shapes::uniform!($class; "%operand : type(operand) {}"; "operand")
    };
}

macro_rules! binary {
    ($class:expr) => {
        $crate::spv::shapes::uniform!($class; "%lhs , %rhs {} : type(lhs)"; "lhs", "rhs")
    };
}

macro_rules! ternary {
    ($class:expr) => {
        $crate::spv::shapes::uniform!($class; "%x , %y , %z {} : type(x)"; "x", "y", "z")
    };
}

/// A pure op from one operand to a result of another type.
macro_rules! mapping {
    ($from:expr => $to:expr; $syntax:literal) => {
        $crate::row::Row {
            operands: &[$crate::row::Slot::new("operand", $from)],
            results: &[$crate::spv::shapes::result($to)],
            syntax: $syntax,
            ..$crate::spv::shapes::PURE
        }
    };
}

pub(super) use {binary, mapping, ternary, unary, uniform};
