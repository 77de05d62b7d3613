//! The names of the attributes that hold what LLVM's dialect has no place for.

use spirlow_dialects::spv::raw;
use spirlow_ir::{Context, Name};

pub(crate) struct Keys {
    pub opcode: Name,
    pub arguments: Name,
    /// The text of an `OpName`; on an entry point, its name.
    pub name: Name,
    pub member_names: Name,
    /// Instructions about the result, such as `OpDecorate`, with that operand left out.
    pub annotations: Name,
    /// The operands of the `OpLine` before an instruction, or `unit` for `OpNoLine`.
    pub line: Name,
    pub initializer: Name,
    /// On the raw ops just before a terminator: their instructions come after it, as debug scopes may.
    pub after_terminator: Name,

    /// On a terminator: the number by which `merge` refers to its block.
    pub label: Name,
    pub merge: Name,
    /// On a terminator: a dictionary for its block's label, then one for each of its arguments.
    pub block_attrs: Name,

    pub explicit_blocks: Name,
    /// On a module: a dictionary for each identified struct.
    pub structs: Name,
}

impl Keys {
    pub fn new(cx: &Context) -> Self {
        Self {
            opcode: cx.name(raw::OPCODE),
            arguments: cx.name(raw::ARGUMENTS),
            name: cx.name("spirlow.name"),
            member_names: cx.name("spirlow.member_names"),
            annotations: cx.name("spirlow.annotations"),
            line: cx.name("spirlow.line"),
            initializer: cx.name(raw::INITIALIZER),
            after_terminator: cx.name("spirlow.after_terminator"),
            label: cx.name("spirlow.label"),
            merge: cx.name(raw::MERGE),
            block_attrs: cx.name("spirlow.block_attrs"),
            explicit_blocks: cx.name(raw::EXPLICIT_BLOCKS),
            structs: cx.name("spirlow.structs"),
        }
    }
}

/// Whether a symbol, such as `_12`, stands for an id that has no name.
pub(crate) fn is_anonymous(symbol: &str) -> bool {
    symbol
        .strip_prefix('_')
        .is_some_and(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
}
