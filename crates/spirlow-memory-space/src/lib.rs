//! Maps between the memory spaces of memrefs and SPIR-V's storage classes. No code outside a map knows a number.
//!
//! `spirlow` re-exports all that is stable here. Depend on that instead.

#![warn(missing_docs)]

mod maps;
mod round_trip;
mod space;

use spirlow_ir::{Attr, Context, Diagnostic, Loc};
use spirv::StorageClass;

pub use maps::{AttributeMap, BuiltinMap};
pub use round_trip::{RoundTripError, check_round_trip};
pub use space::{DialectAttribute, MemorySpace};

/// Decides the storage class of each memref from its memory space.
///
/// A closure from `&MemorySpace` to `Option<StorageClass>` is a map too. A map is never asked about
/// `#spirv.storage_class<X>`, which always means `X`.
pub trait MemorySpaceMap: Send + Sync {
    /// The storage class of `space`. With none, a memref in that space is an error.
    fn storage_class(&self, space: &MemorySpace) -> Option<StorageClass>;

    /// A space that maps to `class`, if the map can tell.
    fn memory_space(&self, class: StorageClass) -> Option<MemorySpace> {
        let _ = class;
        None
    }

    /// What errors call the map.
    fn name(&self) -> &str {
        "custom"
    }
}

impl<F: Fn(&MemorySpace) -> Option<StorageClass> + Send + Sync> MemorySpaceMap for F {
    fn storage_class(&self, space: &MemorySpace) -> Option<StorageClass> {
        self(space)
    }
}

impl MemorySpaceMap for Box<dyn MemorySpaceMap> {
    fn storage_class(&self, space: &MemorySpace) -> Option<StorageClass> {
        (**self).storage_class(space)
    }

    fn memory_space(&self, class: StorageClass) -> Option<MemorySpace> {
        (**self).memory_space(class)
    }

    fn name(&self) -> &str {
        (**self).name()
    }
}

/// Every storage class, in the order of their numbers.
#[doc(hidden)]
pub fn storage_classes() -> impl Iterator<Item = StorageClass> {
    let cases = spirlow_dialects::grammar::Kind::StorageClass.enumerants().iter();
    cases.filter_map(|case| StorageClass::from_u32(case.value))
}

/// The storage class of a memref with this memory space. The error has no place yet.
#[doc(hidden)]
pub fn resolve(cx: &Context, space: Option<Attr>, map: &dyn MemorySpaceMap) -> spirlow_ir::Result<StorageClass> {
    if let Some(class) = space.and_then(|space| cx.as_storage_class(space)) {
        return Ok(class);
    }
    let space = MemorySpace::from_attr(cx, space);
    map.storage_class(&space).ok_or_else(|| {
        let message =
            format!("failed to legalize memory space {space}: the {} map has no storage class for it", map.name());
        Diagnostic::error(Loc::UNKNOWN, message).with_help(format!(
            "extend the map: put a line like '{space}' = \"Workgroup\" under [spaces] in a file and pass \
             `--memory-map FILE.toml`, or implement `MemorySpaceMap`"
        ))
    })
}
