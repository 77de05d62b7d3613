//! What an op is, as data. The parser, the printer, the verifier and the codec all read the same [`Row`].
//!
//! # Syntax
//!
//! A row's `syntax` is a list of pieces with spaces between them:
//!
//! | Piece | Stands for |
//! |---|---|
//! | `%lhs` | the operand `lhs`; a list with commas if it is variadic. `%*` is all operands. |
//! | `@predicate` | that attribute, in the short spelling of its [`AttrForm`] (an enum is a bare keyword) |
//! | `@<scope>`, `@"scope"` | an enum in angle brackets, or in quotes |
//! | `@#value` | the attribute in full, as in a dictionary |
//! | `type(lhs)` | the type or types of an operand or result; `type(results)` is those of all results |
//! | `signature` | `(operand types) -> result types` |
//! | `{}` | the remaining attributes, if any |
//! | `region` | the next region |
//! | `^dest` | the next successor, with the variadic operand `dest` and its types in parentheses |
//! | `[[ ... ]]` | a group that is there when its first operand, attribute or type is, and read when its first piece matches |
//! | `~`, `_` | no space, or a space, before the next piece when printing |
//! | anything else | that keyword or punctuation |
//!
//! A type that the syntax does not spell follows from its slot's [`Link`]. An empty syntax is written by hand in
//! `spirlow-text`.

use spirlow_ir::{Context, Type};

/// Everything about one op. Rows are built from a family's base: `Row { name: "arith.addi", ..INT_BINARY }`.
#[derive(Clone, Copy)]
pub struct Row {
    pub name: &'static str,
    pub operands: &'static [Slot],
    pub results: &'static [Slot],
    /// The inherent attributes, which the generic form prints as properties. Any other is discardable.
    pub attrs: &'static [AttrSlot],
    pub regions: Count,
    pub successors: Count,
    pub traits: Traits,
    pub syntax: &'static str,
    pub encoding: Encoding,
}

impl Row {
    pub const EMPTY: Row = Row {
        name: "",
        operands: &[],
        results: &[],
        attrs: &[],
        regions: Count::Exactly(0),
        successors: Count::Exactly(0),
        traits: Traits::empty(),
        syntax: "",
        encoding: Encoding::None,
    };

    pub const fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    pub const fn with_traits(self, traits: Traits) -> Self {
        Self { traits: self.traits.union(traits), ..self }
    }

    pub const fn encoded(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// What comes before the first dot of the name.
    pub fn dialect(&self) -> &'static str {
        self.name.split_once('.').map_or(self.name, |(dialect, _)| dialect)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Count {
    Exactly(u8),
    AtLeast(u8),
}

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct Traits: u32 {
        /// Has no effect and reads no memory: equal ops merge and an unused one goes.
        const PURE = 1 << 0;
        /// Its only effect is to read memory: an unused one goes.
        const READS_ONLY = 1 << 1;
        /// Has the effects of the ops in its regions, and no others.
        const RECURSIVE_EFFECTS = 1 << 2;
        const COMMUTATIVE = 1 << 3;
        /// On vectors, lane N of each result depends on lane N of each vector operand alone.
        const ELEMENTWISE = 1 << 4;
        const TERMINATOR = 1 << 5;
        /// Its `sym_name` names it in the symbol table around it.
        const SYMBOL = 1 << 6;
        const SYMBOL_TABLE = 1 << 7;
        /// Its regions use no value from outside.
        const ISOLATED = 1 << 8;
        /// Its blocks end with no terminator.
        const NO_TERMINATOR = 1 << 9;
        const SINGLE_BLOCK = 1 << 10;
        /// Has a `function_type`, which the arguments of its first region follow.
        const FUNCTION = 1 << 11;
        /// Its `operandSegmentSizes` holds the number of operands in each slot.
        const SEGMENTED = 1 << 12;
        /// The order of the ops in its regions means nothing.
        const GRAPH_REGIONS = 1 << 13;
        /// Its result is its `value` attribute.
        const CONSTANT = 1 << 14;
        /// LLVM lacks it, so it has only the generic form, which LLVM can read.
        const GENERIC_ONLY = 1 << 15;
    }
}

/// An operand or a result.
#[derive(Clone, Copy)]
pub struct Slot {
    pub name: &'static str,
    pub class: &'static Class,
    pub link: Link,
    pub arity: Arity,
}

impl Slot {
    pub const fn new(name: &'static str, class: &'static Class) -> Self {
        Self { name, class, link: Link::Free, arity: Arity::One }
    }

    pub const fn linked(self, link: Link) -> Self {
        Self { link, ..self }
    }

    /// Has the type of another slot.
    pub const fn like(self, other: Place) -> Self {
        self.linked(Link::Same(other))
    }

    pub const fn optional(self) -> Self {
        Self { arity: Arity::Optional, ..self }
    }

    pub const fn variadic(self) -> Self {
        Self { arity: Arity::Variadic, ..self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Arity {
    One,
    Optional,
    Variadic,
}

/// A set of types.
pub struct Class {
    /// Completes "must be ...".
    pub what: &'static str,
    pub contains: fn(&Context, Type) -> bool,
}

pub const ANY: &Class = &Class { what: "any type", contains: |_, _| true };

/// A slot of the same row, by its position among the row's operand or result slots.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Place {
    Operand(u8),
    Result(u8),
}

/// What fixes a slot's type. The parser infers by it and the verifier checks it. Links form no cycle.
#[derive(Clone, Copy)]
pub enum Link {
    Free,
    Fixed(Type),
    Same(Place),
    Derived(Place, &'static Derivation),
    /// The type of this attribute's value.
    OfAttr(&'static str),
}

/// A type that follows from another, such as a memref's element.
pub struct Derivation {
    /// Completes "must be ... 'other slot'", as in "the element type of".
    pub what: &'static str,
    pub derive: fn(&Context, Type) -> Option<Type>,
}

#[derive(Clone, Copy)]
pub struct AttrSlot {
    pub name: &'static str,
    pub form: AttrForm,
    pub presence: Presence,
}

impl AttrSlot {
    pub const fn required(name: &'static str, form: AttrForm) -> Self {
        Self { name, form, presence: Presence::Required }
    }

    pub const fn optional(name: &'static str, form: AttrForm) -> Self {
        Self { name, form, presence: Presence::Optional }
    }

    pub const fn defaulted(name: &'static str, form: AttrForm, value: u32) -> Self {
        Self { name, form, presence: Presence::Default(value) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Presence {
    Required,
    Optional,
    /// Absent means this enum case, integer or boolean. Passes may leave it out, and the custom form omits it.
    Default(u32),
}

/// What an attribute must be, which also gives its short spelling.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum AttrForm {
    Any,
    /// A value with a type: an integer, a float or dense elements.
    Typed,
    /// Spelled as its own name, or by the keyword of the group that it anchors.
    Unit,
    Bool,
    /// An integer of this type, spelled without it.
    Int(Type),
    String,
    /// A string, spelled `@name`.
    SymbolName,
    SymbolRef,
    Type,
    Array,
    Dictionary,
    /// `[1 : i32]` with this element type, spelled `[1]`.
    IntArray(Type),
    /// `array<i64: 1>` with this element type, spelled `[1]`.
    DenseArray(Type),
    /// An `AttrKind::Enum` with this mnemonic.
    Enum(&'static str),
    /// An integer of this type that is spelled as a case of the enum with this mnemonic.
    IntEnum(Type, &'static str),
    /// An `AttrKind::Record` with this mnemonic.
    Record(&'static str),
    AffineMap,
    IntegerSet,
}

/// The instruction that a `spirv` op stands for.
///
/// Unless the codec has a rule for the op, the grammar's operands are filled in order: ids from the op's operands, and
/// scopes, memory semantics, enums and literals from the row's attributes, in the row's order.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Encoding {
    None,
    Core(spirv::Op),
    /// An instruction of `GLSL.std.450`.
    Gl(u32),
    /// An instruction of `OpenCL.std`.
    Cl(u32),
}
