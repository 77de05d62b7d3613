//! The `#spirv.*` attributes: the mnemonics of the enums, and typed views of the records.
//!
//! An enum attribute holds the specification's number. A record holds the fields that were written, in the order that
//! they are printed.

use spirlow_ir::{Attr, AttrKind, Context, Name, StorageClass, Type};
use spirv::{LinkageType, Scope};

use crate::grammar::{self, Version};

pub const ADDRESSING_MODEL: &str = "spirv.addressing_model";
pub const BUILT_IN: &str = "spirv.built_in";
pub const CAPABILITY: &str = "spirv.capability";
pub const CLIENT_API: &str = "spirv.client_api";
pub const COOP_MATRIX_LAYOUT: &str = "spirv.coop_matrix_layout_khr";
pub const COOP_MATRIX_OPERANDS: &str = "spirv.cooperative_matrix_operands_khr";
pub const COOP_MATRIX_USE: &str = "spirv.coop_matrix_use_khr";
pub const DECORATION: &str = "spirv.decoration";
pub const DEVICE_TYPE: &str = "spirv.device_type";
pub const DIM: &str = "spirv.dim";
pub const EXECUTION_MODE: &str = "spirv.execution_mode";
pub const EXECUTION_MODEL: &str = "spirv.execution_model";
pub const FAST_MATH_MODE: &str = "spirv.fastmath_mode";
pub const FP_ENCODING: &str = "spirv.f_p_encoding";
pub const FP_ROUNDING_MODE: &str = "spirv.fp_rounding_mode";
pub const FUNCTION_CONTROL: &str = "spirv.function_control";
pub const GROUP_OPERATION: &str = "spirv.group_operation";
pub const IMAGE_ARRAYED: &str = "spirv.image_arrayed_info";
pub const IMAGE_DEPTH: &str = "spirv.image_depth_info";
pub const IMAGE_FORMAT: &str = "spirv.image_format";
pub const IMAGE_OPERANDS: &str = "spirv.image_operands";
pub const IMAGE_SAMPLER_USE: &str = "spirv.image_sampler_use_info";
pub const IMAGE_SAMPLING: &str = "spirv.image_sampling_info";
pub const LINKAGE_TYPE: &str = "spirv.linkage_type";
pub const LOAD_CACHE_CONTROL: &str = "spirv.load_cache_control";
pub const LOOP_CONTROL: &str = "spirv.loop_control";
pub const MEMORY_ACCESS: &str = "spirv.memory_access";
pub const MEMORY_MODEL: &str = "spirv.memory_model";
pub const MEMORY_SEMANTICS: &str = "spirv.memory_semantics";
pub const PACKED_VECTOR_FORMAT: &str = "spirv.packed_vector_format";
pub const SCOPE: &str = "spirv.scope";
pub const SELECTION_CONTROL: &str = "spirv.selection_control";
pub const STORAGE_CLASS: &str = "spirv.storage_class";
pub const STORE_CACHE_CONTROL: &str = "spirv.store_cache_control";
pub const VENDOR: &str = "spirv.vendor";
/// Its number is the minor version.
pub const VERSION: &str = "spirv.version";

/// The case `Unknown` of a client API, a vendor or a device type.
pub const UNKNOWN: u32 = u32::MAX;

/// Fields: `version`, `capabilities` (an array of enums) and `extensions` (an array of strings).
pub const VCE: &str = "spirv.vce";
/// Fields: `triple`, `client_api`, `vendor`, `device_type`, `device_id` and `limits`.
pub const TARGET_ENV: &str = "spirv.target_env";
pub const RESOURCE_LIMITS: &str = "spirv.resource_limits";
pub const ENTRY_POINT_ABI: &str = "spirv.entry_point_abi";
pub const INTERFACE_VAR_ABI: &str = "spirv.interface_var_abi";
pub const LINKAGE_ATTRIBUTES: &str = "spirv.linkage_attributes";
pub const COOP_MATRIX_PROPS_KHR: &str = "spirv.coop_matrix_props_khr";
pub const COOP_MATRIX_PROPS_NV: &str = "spirv.coop_matrix_props_nv";
pub const CACHE_CONTROL_LOAD: &str = "spirv.cache_control_load_intel";
pub const CACHE_CONTROL_STORE: &str = "spirv.cache_control_store_intel";

/// Whether the text spells this extension without quotes.
pub fn is_known_extension(name: &str) -> bool {
    // The grammar lists only those that enable something in it.
    const OTHERS: [&str; 2] = ["SPV_KHR_non_semantic_info", "SPV_INTEL_long_constant_composite"];
    OTHERS.contains(&name) || grammar::extensions().any(|known| known == name)
}

/// A record of the fields that are present.
pub fn record(cx: &Context, kind: &'static str, fields: &[(&'static str, Option<Attr>)]) -> Attr {
    let fields = fields.iter().filter_map(|&(name, value)| Some((name, value?))).collect();
    cx.intern_attr(AttrKind::Record { kind, fields })
}

pub fn is_record(cx: &Context, attr: Attr, mnemonic: &str) -> bool {
    matches!(cx.attr(attr), AttrKind::Record { kind, .. } if *kind == mnemonic)
}

pub fn scope(cx: &Context, scope: Scope) -> Attr {
    cx.enum_attr(SCOPE, scope as u32)
}

pub fn memory_semantics(cx: &Context, semantics: spirv::MemorySemantics) -> Attr {
    cx.enum_attr(MEMORY_SEMANTICS, semantics.bits())
}

pub fn memory_access(cx: &Context, access: spirv::MemoryAccess) -> Attr {
    cx.enum_attr(MEMORY_ACCESS, access.bits())
}

pub fn as_decoration(cx: &Context, attr: Attr) -> Option<spirv::Decoration> {
    match *cx.attr(attr) {
        AttrKind::Enum { kind: DECORATION, value } => spirv::Decoration::from_u32(value),
        _ => None,
    }
}

/// The fields of one record.
#[derive(Clone, Copy)]
struct Fields<'a>(&'a Context, Attr);

impl<'a> Fields<'a> {
    fn of(cx: &'a Context, attr: Attr, mnemonic: &str) -> Option<Self> {
        is_record(cx, attr, mnemonic).then_some(Self(cx, attr))
    }

    fn get(self, name: &str) -> Option<Attr> {
        self.0.field(self.1, name)
    }

    /// An integer of 32 bits, or an enum.
    fn word(self, name: &str) -> Option<u32> {
        let field = self.get(name)?;
        self.0.int_value(field).map(|value| value as u32).or_else(|| self.0.enum_value(field))
    }

    fn items(self, name: &str) -> &'a [Attr] {
        self.get(name).and_then(|field| self.0.as_array(field)).unwrap_or_default()
    }
}

fn word(cx: &Context, value: u32) -> Attr {
    cx.int_attr(Type::I32, value.into())
}

/// `#spirv.vce<v1.3, [Shader], [SPV_KHR_16bit_storage]>`
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Vce {
    pub version: Version,
    pub capabilities: Vec<u32>,
    pub extensions: Vec<Name>,
}

impl Vce {
    pub fn read(cx: &Context, attr: Attr) -> Option<Self> {
        let fields = Fields::of(cx, attr, VCE)?;
        Some(Self {
            version: Version::new(1, fields.word("version")? as u8),
            capabilities: fields.items("capabilities").iter().filter_map(|&item| cx.enum_value(item)).collect(),
            extensions: fields.items("extensions").iter().filter_map(|&item| cx.name_value(item)).collect(),
        })
    }

    pub fn attr(&self, cx: &Context) -> Attr {
        let capabilities: Vec<_> = self.capabilities.iter().map(|&number| cx.enum_attr(CAPABILITY, number)).collect();
        let extensions: Vec<_> = self.extensions.iter().map(|&name| cx.intern_attr(AttrKind::String(name))).collect();
        let fields = [
            ("version", Some(cx.enum_attr(VERSION, self.version.minor.into()))),
            ("capabilities", Some(cx.array_attr(capabilities))),
            ("extensions", Some(cx.array_attr(extensions))),
        ];
        record(cx, VCE, &fields)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ClientApi {
    Metal,
    OpenCl,
    Vulkan,
    WebGpu,
}

/// What the compiler needs of `#spirv.target_env<#spirv.vce<...>, api=Vulkan, #spirv.resource_limits<...>>`.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct TargetEnvAttr {
    pub triple: Vce,
    pub client_api: Option<ClientApi>,
    pub limits: ResourceLimits,
}

impl TargetEnvAttr {
    pub fn read(cx: &Context, attr: Attr) -> Option<Self> {
        const APIS: [ClientApi; 4] = [ClientApi::Metal, ClientApi::OpenCl, ClientApi::Vulkan, ClientApi::WebGpu];
        let fields = Fields::of(cx, attr, TARGET_ENV)?;
        Some(Self {
            triple: Vce::read(cx, fields.get("triple")?)?,
            client_api: fields.word("client_api").and_then(|number| APIS.get(number as usize).copied()),
            limits: ResourceLimits::read(cx, fields.get("limits")?)?,
        })
    }
}

/// What the compiler needs of `#spirv.resource_limits<...>`. A limit that is not written is absent.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct ResourceLimits {
    pub max_compute_shared_memory_size: Option<u32>,
    pub max_compute_workgroup_invocations: Option<u32>,
    pub max_compute_workgroup_size: Option<spirlow_ir::Shape>,
    pub subgroup_size: Option<u32>,
}

impl ResourceLimits {
    pub fn read(cx: &Context, attr: Attr) -> Option<Self> {
        let fields = Fields::of(cx, attr, RESOURCE_LIMITS)?;
        Some(Self {
            max_compute_shared_memory_size: fields.word("max_compute_shared_memory_size"),
            max_compute_workgroup_invocations: fields.word("max_compute_workgroup_invocations"),
            max_compute_workgroup_size: fields.get("max_compute_workgroup_size").and_then(|size| cx.int_list(size)),
            subgroup_size: fields.word("subgroup_size"),
        })
    }
}

/// `#spirv.entry_point_abi<workgroup_size = [32, 1, 1], subgroup_size = 32, target_width = 64>`
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct EntryPointAbi {
    /// As written: it need not have three positive entries.
    pub workgroup_size: Option<spirlow_ir::Shape>,
    pub subgroup_size: Option<u32>,
    pub target_width: Option<u32>,
}

impl EntryPointAbi {
    pub fn read(cx: &Context, attr: Attr) -> Option<Self> {
        let fields = Fields::of(cx, attr, ENTRY_POINT_ABI)?;
        Some(Self {
            workgroup_size: fields.get("workgroup_size").and_then(|size| cx.int_list(size)),
            subgroup_size: fields.word("subgroup_size"),
            target_width: fields.word("target_width"),
        })
    }

    pub fn attr(&self, cx: &Context) -> Attr {
        let fields = [
            ("workgroup_size", self.workgroup_size.as_ref().map(|size| cx.dense_array_attr(Type::I32, size))),
            ("subgroup_size", self.subgroup_size.map(|size| word(cx, size))),
            ("target_width", self.target_width.map(|width| word(cx, width))),
        ];
        record(cx, ENTRY_POINT_ABI, &fields)
    }
}

/// `#spirv.interface_var_abi<(0, 1), StorageBuffer>`
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct InterfaceVarAbi {
    pub descriptor_set: u32,
    pub binding: u32,
    pub storage_class: Option<StorageClass>,
}

impl InterfaceVarAbi {
    pub fn read(cx: &Context, attr: Attr) -> Option<Self> {
        let fields = Fields::of(cx, attr, INTERFACE_VAR_ABI)?;
        Some(Self {
            descriptor_set: fields.word("descriptor_set")?,
            binding: fields.word("binding")?,
            storage_class: fields.get("storage_class").and_then(|class| cx.as_storage_class(class)),
        })
    }

    pub fn attr(&self, cx: &Context) -> Attr {
        let fields = [
            ("descriptor_set", Some(word(cx, self.descriptor_set))),
            ("binding", Some(word(cx, self.binding))),
            ("storage_class", self.storage_class.map(|class| cx.storage_class_attr(class))),
        ];
        record(cx, INTERFACE_VAR_ABI, &fields)
    }
}

/// `#spirv.linkage_attributes<linkage_name = "sqrtf", linkage_type = <Import>>`
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Linkage {
    pub name: Name,
    pub kind: LinkageType,
}

impl Linkage {
    pub fn read(cx: &Context, attr: Attr) -> Option<Self> {
        let fields = Fields::of(cx, attr, LINKAGE_ATTRIBUTES)?;
        Some(Self {
            name: cx.name_value(fields.get("linkage_name")?)?,
            kind: LinkageType::from_u32(fields.word("linkage_type")?)?,
        })
    }

    pub fn attr(&self, cx: &Context) -> Attr {
        let fields = [
            ("linkage_name", Some(cx.intern_attr(AttrKind::String(self.name)))),
            ("linkage_type", Some(cx.enum_attr(LINKAGE_TYPE, self.kind as u32))),
        ];
        record(cx, LINKAGE_ATTRIBUTES, &fields)
    }
}
