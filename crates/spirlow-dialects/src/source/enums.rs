//! The enums of the source dialects, found by their mnemonic.

use super::{arith, gpu, index, vector};
use crate::Enum;

pub(crate) static ENUMS: &[Enum] = &[
    arith::FastMath::TABLE,
    arith::Overflow::TABLE,
    arith::IntPredicate::TABLE,
    arith::FloatPredicate::TABLE,
    gpu::Dimension::TABLE,
    gpu::AddressSpace::TABLE,
    gpu::ShuffleMode::TABLE,
    gpu::ReduceKind::TABLE,
    gpu::BroadcastKind::TABLE,
    gpu::MmaElementwise::TABLE,
    arith::AtomicKind::TABLE,
    arith::RoundingMode::TABLE,
    index::PREDICATES,
    vector::CombiningKind::TABLE,
    vector::IteratorType::TABLE,
    vector::Punctuation::TABLE,
];

/// Defines an enum with MLIR's numbers and names. Its attribute is `dotted` (`#a.b<c>`), `spaced` (`#a<b c>`) or a
/// plain `integer` of some type. A name after `|` is an older one, which is still read.
macro_rules! source_enum_type {
    ($(#[$doc:meta])* $name:ident = $mnemonic:literal, $style:ident $(($integer:expr))? {
        $($case:ident = $value:literal $text:literal $(| $older:literal)?,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum $name { $($case = $value,)* }

        impl $name {
            pub const MNEMONIC: &str = $mnemonic;
            pub const ALL: &[Self] = &[$(Self::$case,)*];
            pub(crate) const TABLE: $crate::Enum =
                source_enum_type!(@style $style $crate::Enum::cases($mnemonic, Self::NAMES));
            pub(crate) const NAMES: &[(&str, u32)] = &[$(($text, $value), $(($older, $value),)?)*];

            pub fn from_u32(value: u32) -> Option<Self> {
                match value {
                    $($value => Some(Self::$case),)*
                    _ => None,
                }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                Self::from_u32(Self::TABLE.value(name)?)
            }

            pub fn name(self) -> &'static str {
                match self { $(Self::$case => $text,)* }
            }

            source_enum_type!(@attr $($integer)?);

            /// The case in the attribute `name` of an op.
            pub fn of(
                cx: &spirlow_ir::Context,
                ir: &spirlow_ir::Ir,
                op: spirlow_ir::Op,
                name: spirlow_ir::Name,
            ) -> Option<Self> {
                Self::from_u32(cx.enum_value(ir.attr(op, name)?)?)
            }
        }
    };
    (@style spaced $table:expr) => { $table.opaque() };
    (@style $other:ident $table:expr) => { $table };
    (@attr) => {
        pub const FORM: $crate::row::AttrForm = $crate::row::AttrForm::Enum(Self::MNEMONIC);

        pub fn attr(self, cx: &spirlow_ir::Context) -> spirlow_ir::Attr {
            cx.enum_attr(Self::MNEMONIC, self as u32)
        }

        /// Nothing for an attribute of another kind.
        pub fn from_attr(cx: &spirlow_ir::Context, attr: spirlow_ir::Attr) -> Option<Self> {
            match *cx.attr(attr) {
                spirlow_ir::AttrKind::Enum { kind: Self::MNEMONIC, value } => Self::from_u32(value),
                _ => None,
            }
        }
    };
    (@attr $integer:expr) => {
        pub const FORM: $crate::row::AttrForm = $crate::row::AttrForm::IntEnum($integer, Self::MNEMONIC);

        pub fn attr(self, cx: &spirlow_ir::Context) -> spirlow_ir::Attr {
            cx.int_attr($integer, self as i64)
        }

        /// Nothing for an attribute of another kind.
        pub fn from_attr(cx: &spirlow_ir::Context, attr: spirlow_ir::Attr) -> Option<Self> {
            Self::from_u32(u32::try_from(cx.int_value(attr)?).ok()?)
        }
    };
}
pub(super) use source_enum_type;

/// Defines an enum of the ways to combine two values, which `vector` and `gpu` each have under their own mnemonic.
macro_rules! combining_enum_type {
    ($(#[$doc:meta])* $name:ident = $mnemonic:literal, $style:ident) => {
        source_enum_type! {
            $(#[$doc])*
            $name = $mnemonic, $style {
                Add = 0 "add",
                Mul = 1 "mul",
                MinUI = 2 "minui",
                MinSI = 3 "minsi",
                MinNumF = 4 "minnumf" | "minf",
                MaxUI = 5 "maxui",
                MaxSI = 6 "maxsi",
                MaxNumF = 7 "maxnumf" | "maxf",
                And = 8 "and",
                Or = 9 "or",
                Xor = 10 "xor",
                MinimumF = 11 "minimumf",
                MaximumF = 12 "maximumf",
            }
        }
    };
}
pub(super) use combining_enum_type;
