//! Interned strings: attribute names, symbols and string values.

/// An interned string. Names that passes ask for on every op are constants; [`crate::Context::name`] gives the rest.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Name(pub(crate) u32);

macro_rules! known_names {
    ($($constant:ident = $text:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($constant,)* }

        impl Name {
            $(pub const $constant: Name = Name(Position::$constant as u32);)*
            pub(crate) const KNOWN: &[&str] = &[$($text,)*];
        }
    };
}

known_names! {
    VALUE = "value",
    VALUES = "values",
    SYM_NAME = "sym_name",
    SYM_VISIBILITY = "sym_visibility",
    FUNCTION_TYPE = "function_type",
    ARG_ATTRS = "arg_attrs",
    RES_ATTRS = "res_attrs",
    CALLEE = "callee",
    PREDICATE = "predicate",
    OPERAND_SEGMENT_SIZES = "operandSegmentSizes",
    RESULT_SEGMENT_SIZES = "resultSegmentSizes",
    CASE_OPERAND_SEGMENTS = "case_operand_segments",
    CASE_VALUES = "case_values",
    CASES = "cases",
    FASTMATH = "fastmath",
    OVERFLOW_FLAGS = "overflowFlags",
    DIMENSION = "dimension",
    KIND = "kind",
    MAP = "map",
    ALIGNMENT = "alignment",
    NAME = "name",
    TYPE = "type",
    INITIAL_VALUE = "initial_value",
    CONSTANT = "constant",
    STATIC_OFFSETS = "static_offsets",
    STATIC_SIZES = "static_sizes",
    STATIC_STRIDES = "static_strides",
    STATIC_POSITION = "static_position",
    REASSOCIATION = "reassociation",
    STATIC_OUTPUT_SHAPE = "static_output_shape",
    PERMUTATION = "permutation",
    UNSIGNED_CMP = "unsignedCmp",
    NONTEMPORAL = "nontemporal",
    KERNEL = "kernel",
    GPU_KERNEL = "gpu.kernel",
    KNOWN_BLOCK_SIZE = "known_block_size",
    WORKGROUP_ATTRIBUTIONS = "workgroup_attributions",
    TARGETS = "targets",
    INDICES = "indices",
    VARIABLE = "variable",
    INITIALIZER = "initializer",
    BINDING = "binding",
    DESCRIPTOR_SET = "descriptor_set",
    BUILT_IN = "built_in",
    STORAGE_CLASS = "storage_class",
    MEMORY_ACCESS = "memory_access",
    MEMORY_SCOPE = "memory_scope",
    EXECUTION_SCOPE = "execution_scope",
    SEMANTICS = "semantics",
    MEMORY_SEMANTICS = "memory_semantics",
    GROUP_OPERATION = "group_operation",
    FUNCTION_CONTROL = "function_control",
    SELECTION_CONTROL = "selection_control",
    LOOP_CONTROL = "loop_control",
    LITERALS = "literals",
    ADDRESSING_MODEL = "addressing_model",
    MEMORY_MODEL = "memory_model",
    VCE_TRIPLE = "vce_triple",
    EXECUTION_MODEL = "execution_model",
    EXECUTION_MODE = "execution_mode",
    FN = "fn",
    INTERFACE = "interface",
    LINKAGE_ATTRIBUTES = "linkage_attributes",
    SPIRV_TARGET_ENV = "spirv.target_env",
    SPIRV_ENTRY_POINT_ABI = "spirv.entry_point_abi",
    SPIRV_INTERFACE_VAR_ABI = "spirv.interface_var_abi",
    SPIRV_DECORATION = "spirv.decoration",
    COMPONENTS = "components",
    DEFAULT_VALUE = "default_value",
    CONSTITUENTS = "constituents",
    SPEC_CONST = "spec_const",
    BRANCH_WEIGHTS = "branch_weights",
    OPCODE = "opcode",
    ARGUMENTS = "arguments",
    SPIRLOW_NAME = "spirlow.name",
    SPIRLOW_MEMBER_NAMES = "spirlow.member_names",
    SPIRLOW_ANNOTATIONS = "spirlow.annotations",
    SPIRLOW_STRUCTS = "spirlow.structs",
    SPIRLOW_LINE = "spirlow.line",
    SPIRLOW_INITIALIZER = "spirlow.initializer",
    SPIRLOW_EXPLICIT_BLOCKS = "spirlow.explicit_blocks",
    SPIRLOW_LABEL = "spirlow.label",
    SPIRLOW_MERGE = "spirlow.merge",
    SPIRLOW_BLOCK_ATTRS = "spirlow.block_attrs",
    SPIRLOW_AFTER_TERMINATOR = "spirlow.after_terminator",
}

const BUCKETS: usize = 512;

/// It looks at few bytes, since most names that are looked up are not constants.
const fn first_bucket(text: &[u8]) -> usize {
    let [first, .., last] = *text else { return 0 };
    let sample = u32::from_le_bytes([first, text[text.len() / 2], last, text.len() as u8]);
    (sample.wrapping_mul(0x9e37_79b1) >> (32 - BUCKETS.ilog2())) as usize
}

/// An open-addressed table of positions in `Name::KNOWN`. The compiler fills it, so a new context costs nothing.
static BY_TEXT: [u8; BUCKETS] = {
    assert!(Name::KNOWN.len() < u8::MAX as usize);
    let (mut table, mut position) = ([u8::MAX; BUCKETS], 0);
    while position < Name::KNOWN.len() {
        let mut bucket = first_bucket(Name::KNOWN[position].as_bytes());
        while table[bucket] != u8::MAX {
            bucket = (bucket + 1) % BUCKETS;
        }
        table[bucket] = position as u8;
        position += 1;
    }
    table
};

impl Name {
    /// The constant with this text.
    #[inline]
    pub(crate) fn known(text: &str) -> Option<Self> {
        let mut bucket = first_bucket(text.as_bytes());
        while *Self::KNOWN.get(usize::from(BY_TEXT[bucket]))? != text {
            bucket = (bucket + 1) % BUCKETS;
        }
        Some(Self(BY_TEXT[bucket].into()))
    }
}
