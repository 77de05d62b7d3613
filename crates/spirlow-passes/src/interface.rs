//! How a host reaches the arguments of a compiled kernel.

use spirlow_ir::{Name, StorageClass, Type};

/// One entry point of a compiled module.
#[derive(Clone, Debug)]
pub struct Kernel {
    pub name: Name,
    /// Empty for an entry point that came as `spirv.EntryPoint`, whose interface is its module's variables.
    pub arguments: Vec<Argument>,
    /// What the types of the arguments leave open, in the order in which it follows them.
    pub open_values: Vec<OpenValue>,
}

#[derive(Clone, Debug)]
pub struct Argument {
    /// The type as the source gave it, with its memory space mapped.
    pub ty: Type,
    pub place: Place,
    /// Bits from one element of a memref to the next, which is 4 for `i4`. It is 0 for any other type.
    pub element_stride_bits: u32,
}

/// A size, stride or offset of a memref argument, counted in elements.
#[derive(Clone, Copy, Debug)]
pub struct OpenValue {
    pub argument: usize,
    pub part: Part,
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Part {
    Size(usize),
    Stride(usize),
    Offset,
}

/// Where an argument travels. A value narrower than its `size` bytes sits at their start.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Place {
    Descriptor {
        set: u32,
        binding: u32,
        class: StorageClass,
        reads: bool,
        writes: bool,
    },
    /// A scalar or a whole memref inside the push constants.
    PushConstant {
        offset: u32,
        size: u32,
    },
    /// The 64-bit device address of a buffer, inside the push constants.
    Address {
        offset: u32,
    },
    /// A parameter of an OpenCL kernel: a pointer into `class`, or else a value of `size` bytes.
    Parameter {
        index: u32,
        size: u32,
        class: Option<StorageClass>,
    },
    /// Memory that the kernel owns. The host passes nothing.
    Unbound {
        class: StorageClass,
    },
}
