//! The records that are spelled `<name = value, ...>`, for the parser and the printer.

use super::attrs::*;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FieldForm {
    /// An `i32`, spelled without its type.
    Int,
    Bool,
    String,
    Type,
    /// Any array attribute.
    Array,
    /// `array<i32: 1, 2>`, spelled `[1, 2]`.
    Ints,
    /// A case of the enum with this mnemonic, bare.
    Case(&'static str),
    /// The same in angle brackets, which the mnemonic may precede.
    Enum(&'static str),
}

pub struct KeyedRecord {
    pub mnemonic: &'static str,
    /// In the order that they are held and printed.
    pub fields: &'static [(&'static str, FieldForm)],
    /// Whether every field must be there, or else none need be.
    pub complete: bool,
}

use FieldForm::{Array, Bool, Case, Enum, Int, Ints, String, Type};

static KEYED: &[KeyedRecord] = &[
    KeyedRecord {
        mnemonic: ENTRY_POINT_ABI,
        fields: &[("workgroup_size", Ints), ("subgroup_size", Int), ("target_width", Int)],
        complete: false,
    },
    KeyedRecord {
        mnemonic: RESOURCE_LIMITS,
        fields: &[
            ("max_compute_shared_memory_size", Int),
            ("max_compute_workgroup_invocations", Int),
            ("max_compute_workgroup_size", Array),
            ("subgroup_size", Int),
            ("min_subgroup_size", Int),
            ("max_subgroup_size", Int),
            ("cooperative_matrix_properties_khr", Array),
            ("cooperative_matrix_properties_nv", Array),
        ],
        complete: false,
    },
    KeyedRecord {
        mnemonic: LINKAGE_ATTRIBUTES,
        fields: &[("linkage_name", String), ("linkage_type", Enum(LINKAGE_TYPE))],
        complete: true,
    },
    KeyedRecord {
        mnemonic: COOP_MATRIX_PROPS_KHR,
        fields: &[
            ("m_size", Int),
            ("n_size", Int),
            ("k_size", Int),
            ("a_type", Type),
            ("b_type", Type),
            ("c_type", Type),
            ("result_type", Type),
            ("acc_sat", Bool),
            ("scope", Enum(SCOPE)),
        ],
        complete: true,
    },
    KeyedRecord {
        mnemonic: COOP_MATRIX_PROPS_NV,
        fields: &[
            ("m_size", Int),
            ("n_size", Int),
            ("k_size", Int),
            ("a_type", Type),
            ("b_type", Type),
            ("c_type", Type),
            ("result_type", Type),
            ("scope", Enum(SCOPE)),
        ],
        complete: true,
    },
    KeyedRecord {
        mnemonic: CACHE_CONTROL_LOAD,
        fields: &[("cache_level", Int), ("load_cache_control", Case(LOAD_CACHE_CONTROL))],
        complete: true,
    },
    KeyedRecord {
        mnemonic: CACHE_CONTROL_STORE,
        fields: &[("cache_level", Int), ("store_cache_control", Case(STORE_CACHE_CONTROL))],
        complete: true,
    },
];

pub fn keyed(mnemonic: &str) -> Option<&'static KeyedRecord> {
    KEYED.iter().find(|record| record.mnemonic == mnemonic)
}
