//! The `gpu` dialect, but for its sparse linear algebra, which runs on the host.

use spirlow_ir::{Context, Type, TypeKind};

use super::classes::*;
use super::enums::{combining_enum_type, source_enum_type};
use super::vector::CombiningKind;
use crate::registry::rows;
use crate::row::{AttrForm, AttrSlot, Class, Count, Row, Slot, Traits};

source_enum_type! {
    /// An axis of the grid.
    Dimension = "gpu.dim", spaced {
        X = 0 "x",
        Y = 1 "y",
        Z = 2 "z",
    }
}

source_enum_type! {
    /// A memory space that does not depend on the target.
    AddressSpace = "gpu.address_space", dotted {
        Global = 1 "global",
        Workgroup = 2 "workgroup",
        Private = 3 "private",
    }
}

source_enum_type! {
    /// How `gpu.shuffle` finds the lane to read from.
    ShuffleMode = "gpu.shuffle_mode", spaced {
        Xor = 0 "xor",
        Up = 2 "up",
        Down = 1 "down",
        Idx = 3 "idx",
    }
}

combining_enum_type! {
    /// How `gpu.all_reduce` and `gpu.subgroup_reduce` combine two values.
    ReduceKind = "gpu.all_reduce_op", spaced
}

source_enum_type! {
    /// The lane that `gpu.subgroup_broadcast` reads from.
    BroadcastKind = "gpu.broadcast", spaced {
        FirstActiveLane = 0 "first_active_lane",
        SpecificLane = 1 "specific_lane",
    }
}

source_enum_type! {
    /// What `gpu.subgroup_mma_elementwise` does.
    MmaElementwise = "gpu.mma_element_wise", spaced {
        AddF = 0 "addf",
        MulF = 1 "mulf",
        SubF = 2 "subf",
        MaxF = 3 "maxf",
        MinF = 4 "minf",
        DivF = 5 "divf",
        AddI = 6 "addi",
        MulI = 7 "muli",
        SubI = 8 "subi",
        DivS = 9 "divs",
        DivU = 10 "divu",
        NegateF = 11 "negatef",
        NegateS = 12 "negates",
        ExtF = 13 "extf",
    }
}

impl ReduceKind {
    /// The `vector` dialect's name for the same thing.
    pub fn combining(self) -> CombiningKind {
        CombiningKind::ALL[self as usize]
    }
}

const ASYNC_TOKEN: &str = "gpu.async.token";

/// `!gpu.async.token`
pub fn async_token_type(cx: &Context) -> Type {
    cx.intern_type(TypeKind::Opaque(cx.name(ASYNC_TOKEN)))
}

const TOKEN: &Class = &Class {
    what: "an async token",
    contains: |cx, ty| matches!(cx.ty(ty), TypeKind::Opaque(name) if cx.text(*name) == ASYNC_TOKEN),
};
const SHAREABLE: &Class = &Class {
    what: "a signless integer, a float, or a fixed-length vector of those of rank 1",
    contains: |cx, ty| match cx.as_vector(ty) {
        Some(vector) => vector.shape.len() == 1 && vector.scalable == 0 && is_number(cx, vector.element),
        None => is_number(cx, ty),
    },
};
const PRINTABLE: &Class = &Class {
    what: "an integer, an index or a float",
    contains: |cx, ty| ty == Type::INDEX || cx.bit_width(ty).is_some(),
};
const LAUNCH_SIZE: &Class =
    &Class { what: "index, i32 or i64", contains: |_, ty| matches!(ty, Type::INDEX | Type::I32 | Type::I64) };
const MATRIX: &Class =
    &Class { what: "a gpu.mma_matrix", contains: |cx, ty| matches!(cx.ty(ty), TypeKind::MmaMatrix(_)) };
const UNRANKED_MEMREF: &Class =
    &Class { what: "an unranked memref", contains: |cx, ty| matches!(cx.ty(ty), TypeKind::UnrankedMemRef { .. }) };

const UPPER_BOUND: AttrSlot = AttrSlot::optional("upper_bound", AttrForm::Int(Type::INDEX));
const OFFLOADING_HANDLER: AttrSlot = AttrSlot::optional("offloadingHandler", AttrForm::Any);
const MATRIX_ACCESS: &[AttrSlot] =
    &[AttrSlot::required("leadDimension", AttrForm::Int(Type::INDEX)), unit("transpose")];

const fn known_size(name: &'static str) -> AttrSlot {
    AttrSlot::optional(name, AttrForm::DenseArray(Type::I32))
}

const fn size(name: &'static str) -> Slot {
    Slot::new(name, LAUNCH_SIZE)
}

const DEPENDENCIES: Slot = Slot::new("async_dependencies", TOKEN).variadic();
const NEW_TOKEN: Slot = Slot::new("async_token", TOKEN).optional();
const SHARED_BYTES: Slot = fixed("dynamic_shared_memory_size", Type::I32).optional();

/// The slot of the kernel's arguments in `gpu.launch_func`.
pub const KERNEL_OPERANDS_SLOT: usize = 11;

const SUBGROUP_QUERY: Row = Row {
    results: &[index("result")],
    attrs: &[UPPER_BOUND],
    traits: Traits::PURE,
    syntax: "[[ upper_bound @upper_bound ]] {} : type(result)",
    ..Row::EMPTY
};
const AXIS_QUERY: Row = Row {
    attrs: &[AttrSlot::required("dimension", Dimension::FORM), UPPER_BOUND],
    syntax: "@dimension [[ upper_bound @upper_bound ]] {}",
    ..SUBGROUP_QUERY
};
const ASYNC: Row = Row { operands: &[DEPENDENCIES], results: &[NEW_TOKEN], ..Row::EMPTY };
const REGISTRATION: Row =
    Row { operands: &[Slot::new("value", UNRANKED_MEMREF)], syntax: "%value {} : type(value)", ..Row::EMPTY };
const MATRIX_MAKER: Row = Row { results: &[Slot::new("result", MATRIX)], traits: Traits::PURE, ..Row::EMPTY };

rows! { Gpu;
    MODULE = Row {
        name: "gpu.module",
        attrs: &[SYM_NAME, AttrSlot::optional("targets", AttrForm::Array), OFFLOADING_HANDLER],
        regions: Count::Exactly(1),
        traits: MODULE_LIKE,
        ..Row::EMPTY
    };
    /// After the function's own arguments, its entry block has `workgroup_attributions` workgroup buffers, and then
    /// the private ones. MLIR keeps that count, `sym_name` and `gpu.kernel` among the discardable attributes.
    FUNC = Row {
        name: "gpu.func",
        attrs: &[
            FUNCTION_TYPE,
            ARG_ATTRS,
            RES_ATTRS,
            AttrSlot::optional("workgroup_attrib_attrs", AttrForm::Array),
            AttrSlot::optional("private_attrib_attrs", AttrForm::Array),
            known_size("known_block_size"),
            known_size("known_grid_size"),
            known_size("known_cluster_size"),
        ],
        regions: Count::Exactly(1),
        traits: FUNCTION_LIKE,
        ..Row::EMPTY
    };
    RETURN = super::classes::YIELD.named("gpu.return");
    YIELD = super::classes::YIELD.named("gpu.yield");
    TERMINATOR = Row { name: "gpu.terminator", operands: &[], syntax: "{}", ..super::classes::YIELD };

    THREAD_ID = AXIS_QUERY.named("gpu.thread_id");
    BLOCK_ID = AXIS_QUERY.named("gpu.block_id");
    BLOCK_DIM = AXIS_QUERY.named("gpu.block_dim");
    GRID_DIM = AXIS_QUERY.named("gpu.grid_dim");
    GLOBAL_ID = AXIS_QUERY.named("gpu.global_id");
    CLUSTER_ID = AXIS_QUERY.named("gpu.cluster_id");
    CLUSTER_DIM = AXIS_QUERY.named("gpu.cluster_dim");
    CLUSTER_DIM_BLOCKS = AXIS_QUERY.named("gpu.cluster_dim_blocks");
    CLUSTER_BLOCK_ID = AXIS_QUERY.named("gpu.cluster_block_id");
    SUBGROUP_ID = SUBGROUP_QUERY.named("gpu.subgroup_id");
    SUBGROUP_SIZE = SUBGROUP_QUERY.named("gpu.subgroup_size");
    NUM_SUBGROUPS = SUBGROUP_QUERY.named("gpu.num_subgroups");
    LANE_ID = Row { name: "gpu.lane_id", syntax: "[[ upper_bound @upper_bound ]] {}", ..SUBGROUP_QUERY };

    BARRIER = Row { name: "gpu.barrier", syntax: "{}", ..Row::EMPTY };
    SHUFFLE = Row {
        name: "gpu.shuffle",
        operands: &[Slot::new("value", SHAREABLE), fixed("offset", Type::I32), fixed("width", Type::I32)],
        results: &[like("result", FIRST), fixed("valid", Type::I1)],
        attrs: &[AttrSlot::required("mode", ShuffleMode::FORM)],
        syntax: "@mode %value , %offset , %width {} : type(value)",
        ..Row::EMPTY
    };
    ROTATE = Row {
        name: "gpu.rotate",
        operands: &[Slot::new("value", SHAREABLE)],
        results: &[like("result", FIRST), fixed("valid", Type::I1)],
        attrs: &[
            AttrSlot::required("offset", AttrForm::Int(Type::I32)),
            AttrSlot::required("width", AttrForm::Int(Type::I32)),
        ],
        syntax: "%value , @offset , @width {} : type(value)",
        ..Row::EMPTY
    };
    SUBGROUP_BROADCAST = Row {
        name: "gpu.subgroup_broadcast",
        operands: &[like("source", RESULT), fixed("lane", Type::I32).optional()],
        results: &[any("result")],
        attrs: &[AttrSlot::required("broadcast_type", BroadcastKind::FORM)],
        syntax: "%source , @broadcast_type [[ %lane ]] {} : type(result)",
        ..Row::EMPTY
    };
    SUBGROUP_REDUCE = Row {
        name: "gpu.subgroup_reduce",
        operands: &[Slot::new("value", SHAREABLE)],
        results: &[like("result", FIRST)],
        attrs: &[
            AttrSlot::required("op", ReduceKind::FORM),
            unit("uniform"),
            AttrSlot::optional("cluster_size", AttrForm::Int(Type::I32)),
            AttrSlot::defaulted("cluster_stride", AttrForm::Int(Type::I32), 1),
        ],
        ..Row::EMPTY
    };
    /// It has either an `op`, or a body that combines its two arguments.
    ALL_REDUCE = Row {
        name: "gpu.all_reduce",
        operands: &[Slot::new("value", NUMBER)],
        results: &[like("result", FIRST)],
        attrs: &[AttrSlot::optional("op", ReduceKind::FORM), unit("uniform")],
        regions: Count::Exactly(1),
        traits: Traits::ISOLATED,
        ..Row::EMPTY
    };
    PRINTF = Row {
        name: "gpu.printf",
        operands: &[Slot::new("args", PRINTABLE).variadic()],
        attrs: &[AttrSlot::required("format", AttrForm::String)],
        ..Row::EMPTY
    };
    DYNAMIC_SHARED_MEMORY = Row {
        name: "gpu.dynamic_shared_memory",
        results: &[Slot::new("result", MEMREF)],
        traits: Traits::PURE,
        syntax: "{} : type(result)",
        ..Row::EMPTY
    };
    WARP_EXECUTE_ON_LANE_0 = Row {
        name: "gpu.warp_execute_on_lane_0",
        operands: &[index("lane"), values("args")],
        results: &[values("outputs")],
        attrs: &[AttrSlot::required("warp_size", AttrForm::Int(Type::I64))],
        regions: Count::Exactly(1),
        traits: STRUCTURED,
        ..Row::EMPTY
    };

    SUBGROUP_MMA_LOAD_MATRIX = Row {
        name: "gpu.subgroup_mma_load_matrix",
        operands: &[Slot::new("memref", MEMREF), indices("indices")],
        attrs: MATRIX_ACCESS,
        traits: Traits::READS_ONLY,
        syntax: "%memref [ %indices ] {} : type(memref) -> type(result)",
        ..MATRIX_MAKER
    };
    SUBGROUP_MMA_STORE_MATRIX = Row {
        name: "gpu.subgroup_mma_store_matrix",
        operands: &[Slot::new("matrix", MATRIX), Slot::new("memref", MEMREF), indices("indices")],
        attrs: MATRIX_ACCESS,
        syntax: "%matrix , %memref [ %indices ] {} : type(matrix) , type(memref)",
        ..Row::EMPTY
    };
    SUBGROUP_MMA_COMPUTE = Row {
        name: "gpu.subgroup_mma_compute",
        operands: &[Slot::new("a", MATRIX), Slot::new("b", MATRIX), like("c", RESULT)],
        attrs: &[unit("a_transpose"), unit("b_transpose")],
        syntax: "%a , %b , %c {} : type(a) , type(b) -> type(result)",
        ..MATRIX_MAKER
    };
    SUBGROUP_MMA_CONSTANT_MATRIX = Row {
        name: "gpu.subgroup_mma_constant_matrix",
        operands: &[element_of("value", RESULT)],
        syntax: "%value {} : type(result)",
        ..MATRIX_MAKER
    };
    SUBGROUP_MMA_ELEMENTWISE = Row {
        name: "gpu.subgroup_mma_elementwise",
        operands: &[Slot::new("args", MATRIX).variadic()],
        attrs: &[AttrSlot::required("opType", MmaElementwise::FORM)],
        syntax: "@opType %args {} : signature",
        ..MATRIX_MAKER
    };
    SUBGROUP_MMA_EXTRACT_THREAD_LOCAL = Row {
        name: "gpu.subgroup_mma_extract_thread_local",
        operands: &[Slot::new("matrix", MATRIX), indices("indices")],
        results: &[element_of("result", FIRST)],
        syntax: "%matrix [ %indices ] {} : type(matrix) -> type(result)",
        ..MATRIX_MAKER
    };
    SUBGROUP_MMA_INSERT_THREAD_LOCAL = Row {
        name: "gpu.subgroup_mma_insert_thread_local",
        operands: &[element_of("value", SECOND), Slot::new("matrix", MATRIX), indices("indices")],
        results: &[like("result", SECOND)],
        syntax: "%value , %matrix [ %indices ] {} : type(value) , type(matrix) -> type(result)",
        ..MATRIX_MAKER
    };

    LAUNCH_FUNC = Row {
        name: "gpu.launch_func",
        operands: &[
            DEPENDENCIES,
            size("grid_x"),
            size("grid_y"),
            size("grid_z"),
            size("block_x"),
            size("block_y"),
            size("block_z"),
            size("cluster_x").optional(),
            size("cluster_y").optional(),
            size("cluster_z").optional(),
            SHARED_BYTES,
            values("kernel_operands"),
            any("async_object").optional(),
        ],
        attrs: &[AttrSlot::required("kernel", AttrForm::SymbolRef), SEGMENTS],
        traits: Traits::SEGMENTED,
        ..ASYNC
    };
    /// The arguments of its body are the block's and the thread's ids, the grid's and the block's sizes, the cluster's
    /// ids and sizes if it has clusters, and the attributions.
    LAUNCH = Row {
        name: "gpu.launch",
        operands: &[
            DEPENDENCIES,
            index("grid_x"),
            index("grid_y"),
            index("grid_z"),
            index("block_x"),
            index("block_y"),
            index("block_z"),
            index("cluster_x").optional(),
            index("cluster_y").optional(),
            index("cluster_z").optional(),
            SHARED_BYTES,
        ],
        attrs: &[
            AttrSlot::optional("module", AttrForm::SymbolRef),
            AttrSlot::optional("function", AttrForm::SymbolRef),
            SEGMENTS,
        ],
        regions: Count::Exactly(1),
        traits: Traits::SEGMENTED,
        ..ASYNC
    };
    BINARY = Row {
        name: "gpu.binary",
        attrs: &[SYM_NAME, OFFLOADING_HANDLER, AttrSlot::required("objects", AttrForm::Array)],
        traits: Traits::SYMBOL,
        ..Row::EMPTY
    };
    WAIT = ASYNC.named("gpu.wait");
    ALLOC = Row {
        name: "gpu.alloc",
        operands: &[DEPENDENCIES, indices("dynamic_sizes"), indices("symbol_operands")],
        results: &[Slot::new("memref", MEMREF), NEW_TOKEN],
        attrs: &[unit("hostShared"), SEGMENTS],
        traits: Traits::SEGMENTED,
        ..Row::EMPTY
    };
    DEALLOC = Row { name: "gpu.dealloc", operands: &[DEPENDENCIES, Slot::new("memref", MEMREF)], ..ASYNC };
    MEMCPY = Row {
        name: "gpu.memcpy",
        operands: &[DEPENDENCIES, Slot::new("target", MEMREF), Slot::new("source", MEMREF)],
        ..ASYNC
    };
    MEMSET = Row {
        name: "gpu.memset",
        operands: &[DEPENDENCIES, Slot::new("target", MEMREF), element_of("value", SECOND)],
        ..ASYNC
    };
    HOST_REGISTER = REGISTRATION.named("gpu.host_register");
    HOST_UNREGISTER = REGISTRATION.named("gpu.host_unregister");
    SET_DEFAULT_DEVICE = Row {
        name: "gpu.set_default_device",
        operands: &[fixed("device", Type::I32)],
        syntax: "{} %device",
        ..Row::EMPTY
    };
}
