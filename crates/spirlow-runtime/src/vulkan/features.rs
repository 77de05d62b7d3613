//! Reading and enabling a device's features by the names that the reflection uses.

use std::collections::BTreeSet;
use std::ffi::c_void;

use ash::vk::{self, StructureType as S};
use spirlow::DeviceProfile;

/// One of Vulkan's feature structs: its tag, the extension that has it, and its leading members in order.
struct Family(S, &'static str, &'static str);

const FAMILIES: &[Family] = &[
    Family(
        S::PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES,
        "VK_KHR_16bit_storage",
        "storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess storagePushConstant16 storageInputOutput16",
    ),
    Family(
        S::PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES,
        "VK_KHR_8bit_storage",
        "storageBuffer8BitAccess uniformAndStorageBuffer8BitAccess storagePushConstant8",
    ),
    Family(S::PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES, "VK_KHR_shader_float16_int8", "shaderFloat16 shaderInt8"),
    Family(
        S::PHYSICAL_DEVICE_VARIABLE_POINTERS_FEATURES,
        "VK_KHR_variable_pointers",
        "variablePointersStorageBuffer variablePointers",
    ),
    Family(
        S::PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES,
        "VK_KHR_shader_atomic_int64",
        "shaderBufferInt64Atomics shaderSharedInt64Atomics",
    ),
    Family(
        S::PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT,
        "VK_EXT_shader_atomic_float",
        "shaderBufferFloat32Atomics shaderBufferFloat32AtomicAdd shaderBufferFloat64Atomics \
         shaderBufferFloat64AtomicAdd shaderSharedFloat32Atomics shaderSharedFloat32AtomicAdd \
         shaderSharedFloat64Atomics shaderSharedFloat64AtomicAdd",
    ),
    Family(
        S::PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT,
        "VK_EXT_shader_atomic_float2",
        "shaderBufferFloat16Atomics shaderBufferFloat16AtomicAdd shaderBufferFloat16AtomicMinMax \
         shaderBufferFloat32AtomicMinMax shaderBufferFloat64AtomicMinMax shaderSharedFloat16Atomics \
         shaderSharedFloat16AtomicAdd shaderSharedFloat16AtomicMinMax shaderSharedFloat32AtomicMinMax \
         shaderSharedFloat64AtomicMinMax",
    ),
    Family(S::PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES, "VK_KHR_buffer_device_address", "bufferDeviceAddress"),
    Family(
        S::PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES,
        "VK_KHR_vulkan_memory_model",
        "vulkanMemoryModel vulkanMemoryModelDeviceScope",
    ),
    Family(
        S::PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES,
        "VK_KHR_shader_subgroup_extended_types",
        "shaderSubgroupExtendedTypes",
    ),
    Family(
        S::PHYSICAL_DEVICE_SHADER_SUBGROUP_ROTATE_FEATURES_KHR,
        "VK_KHR_shader_subgroup_rotate",
        "shaderSubgroupRotate shaderSubgroupRotateClustered",
    ),
    Family(
        S::PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES,
        "VK_EXT_subgroup_size_control",
        "subgroupSizeControl computeFullSubgroups",
    ),
    Family(
        S::PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_FEATURES,
        "VK_KHR_shader_integer_dot_product",
        "shaderIntegerDotProduct",
    ),
    Family(
        S::PHYSICAL_DEVICE_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR,
        "VK_KHR_workgroup_memory_explicit_layout",
        "workgroupMemoryExplicitLayout workgroupMemoryExplicitLayoutScalarBlockLayout \
         workgroupMemoryExplicitLayout8BitAccess workgroupMemoryExplicitLayout16BitAccess",
    ),
    Family(
        S::PHYSICAL_DEVICE_ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES,
        "VK_KHR_zero_initialize_workgroup_memory",
        "shaderZeroInitializeWorkgroupMemory",
    ),
    Family(S::PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR, "VK_KHR_cooperative_matrix", "cooperativeMatrix"),
    Family(S::PHYSICAL_DEVICE_MAINTENANCE_4_FEATURES, "VK_KHR_maintenance4", "maintenance4"),
    Family(S::PHYSICAL_DEVICE_SHADER_EXPECT_ASSUME_FEATURES_KHR, "VK_KHR_shader_expect_assume", "shaderExpectAssume"),
    Family(
        S::PHYSICAL_DEVICE_SHADER_FLOAT_CONTROLS_2_FEATURES_KHR,
        "VK_KHR_shader_float_controls2",
        "shaderFloatControls2",
    ),
    Family(
        S::PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR,
        "VK_KHR_shader_clock",
        "shaderSubgroupClock shaderDeviceClock",
    ),
    // These two are newer than `ash`.
    Family(
        S::from_raw(1_000_141_000),
        "VK_KHR_shader_bfloat16",
        "shaderBFloat16Type shaderBFloat16DotProduct shaderBFloat16CooperativeMatrix",
    ),
    Family(S::from_raw(1_000_564_000), "VK_EXT_shader_replicated_composites", "shaderReplicatedComposites"),
];

/// Every feature struct is a tag, a link and some booleans. This has room for the longest in [`FAMILIES`].
#[repr(C)]
struct Block {
    tag: S,
    next: *mut c_void,
    flags: [vk::Bool32; 16],
}

/// `VkPhysicalDeviceFeatures2` with some families behind it.
pub struct Chain {
    core: vk::PhysicalDeviceFeatures,
    families: Vec<&'static Family>,
    blocks: Vec<Block>,
}

impl Chain {
    fn new(wanted: impl Fn(&Family) -> bool) -> Self {
        let families: Vec<_> = FAMILIES.iter().filter(|family| wanted(family)).collect();
        let block = |family: &&Family| Block { tag: family.0, next: std::ptr::null_mut(), flags: [vk::FALSE; 16] };
        Self { core: vk::PhysicalDeviceFeatures::default(), blocks: families.iter().map(block).collect(), families }
    }

    /// A chain that turns on the features among `names`.
    pub fn enabling(names: &BTreeSet<String>) -> Self {
        let mut chain = Self::new(|family| family.2.split(' ').any(|name| names.contains(name)));
        chain.flags().for_each(|(name, flag)| *flag = names.contains(name).into());
        chain
    }

    /// The extensions that the chain's structs belong to.
    pub fn extensions(&self) -> impl Iterator<Item = &'static str> {
        self.families.iter().map(|family| family.1)
    }

    /// The head of the chain, which points into `self`.
    pub fn head(&mut self) -> vk::PhysicalDeviceFeatures2<'_> {
        let mut head = vk::PhysicalDeviceFeatures2::default().features(self.core);
        for block in &mut self.blocks {
            block.next = head.p_next;
            head.p_next = std::ptr::from_mut(block).cast();
        }
        head
    }

    fn flags(&mut self) -> impl Iterator<Item = (&'static str, &mut vk::Bool32)> {
        let core = [
            ("shaderFloat64", &mut self.core.shader_float64),
            ("shaderInt64", &mut self.core.shader_int64),
            ("shaderInt16", &mut self.core.shader_int16),
        ];
        let families = self.families.iter().zip(&mut self.blocks);
        core.into_iter().chain(families.flat_map(|(family, block)| family.2.split(' ').zip(&mut block.flags)))
    }
}

/// What a device offers beyond its extensions and its plain limits.
pub struct Offer {
    /// Features, and the properties that a binary can depend on.
    pub names: Vec<String>,
    pub largest_allocation: u64,
}

/// `device` has Vulkan 1.1 or later, and `extensions` knows its version and extensions.
pub fn query(instance: &ash::Instance, device: vk::PhysicalDevice, extensions: &DeviceProfile) -> Offer {
    let mut chain = Chain::new(|family| extensions.has(family.1));
    let mut head = chain.head();
    // SAFETY: each block is at least as large as the struct that its tag names, and the device knows that struct.
    unsafe { instance.get_physical_device_features2(device, &mut head) };
    chain.core = head.features;
    let mut names: Vec<String> = chain.flags().filter(|flag| *flag.1 != vk::FALSE).map(|flag| flag.0.into()).collect();

    let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
    let mut memory = vk::PhysicalDeviceMaintenance3Properties::default();
    let mut floats = vk::PhysicalDeviceFloatControlsProperties::default();
    let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut subgroups).push_next(&mut memory);
    if extensions.has("VK_KHR_shader_float_controls") {
        properties = properties.push_next(&mut floats);
    }
    // SAFETY: the device knows each struct in the chain.
    unsafe { instance.get_physical_device_properties2(device, &mut properties) };

    let operations = ["BASIC", "VOTE", "ARITHMETIC", "BALLOT", "SHUFFLE", "SHUFFLE_RELATIVE", "CLUSTERED", "QUAD"];
    for (bit, operation) in operations.into_iter().enumerate() {
        if subgroups.supported_operations.as_raw() >> bit & 1 != 0 {
            names.push(format!("VK_SUBGROUP_FEATURE_{operation}_BIT"));
        }
    }
    names.extend(float_controls(&floats));
    Offer { names, largest_allocation: memory.max_memory_allocation_size }
}

fn float_controls(f: &vk::PhysicalDeviceFloatControlsProperties<'_>) -> impl Iterator<Item = String> {
    let modes = [
        (
            "SignedZeroInfNanPreserve",
            [
                f.shader_signed_zero_inf_nan_preserve_float16,
                f.shader_signed_zero_inf_nan_preserve_float32,
                f.shader_signed_zero_inf_nan_preserve_float64,
            ],
        ),
        (
            "DenormPreserve",
            [f.shader_denorm_preserve_float16, f.shader_denorm_preserve_float32, f.shader_denorm_preserve_float64],
        ),
        (
            "DenormFlushToZero",
            [
                f.shader_denorm_flush_to_zero_float16,
                f.shader_denorm_flush_to_zero_float32,
                f.shader_denorm_flush_to_zero_float64,
            ],
        ),
        (
            "RoundingModeRTE",
            [
                f.shader_rounding_mode_rte_float16,
                f.shader_rounding_mode_rte_float32,
                f.shader_rounding_mode_rte_float64,
            ],
        ),
        (
            "RoundingModeRTZ",
            [
                f.shader_rounding_mode_rtz_float16,
                f.shader_rounding_mode_rtz_float32,
                f.shader_rounding_mode_rtz_float64,
            ],
        ),
    ];
    modes.into_iter().flat_map(|(mode, widths)| {
        let offered = [16, 32, 64].into_iter().zip(widths).filter(|&(_, offered)| offered != vk::FALSE);
        offered.map(move |(width, _)| format!("shader{mode}Float{width}"))
    })
}
