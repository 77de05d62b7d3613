//! The one IR that every dialect shares.
//!
//! A [`Context`] interns names, types and attributes, so that equal ones have equal handles. An [`Ir`] holds ops,
//! values, blocks and regions in flat arenas. There are no use-lists: passes walk forward with a dense map from old
//! values to new ones.
//!
//! This crate is a part of Spirlow with no stable API. Depend on `spirlow` instead.

mod affine;
mod attribute;
mod builder;
pub mod cfg;
mod context;
mod diagnostic;
mod dominance;
mod entity;
mod float;
mod interner;
mod ir;
mod kind_set;
pub mod limits;
mod name;
mod spirv_types;
mod types;
mod walk;

pub use affine::{AffineExpr, AffineMap, AffineOp, IntegerSet};
pub use attribute::{Attr, AttrKind, NamedAttr};
pub use builder::{Builder, NewOp};
pub use context::Context;
pub use diagnostic::{Diagnostic, Loc, Result};
pub use entity::{Block, Entity, EntityMap, Op, OpKind, Region, Value, ValueRange};
pub use float::FloatKind;
pub use ir::{Ir, ValueDef};
pub use kind_set::KindSet;
pub use name::Name;
pub use spirv::StorageClass;
pub use spirv_types::{CooperativeMatrixType, Decoration, ImageType, Member, StructType};
pub use types::{DYNAMIC, FunctionType, MemRefType, MmaMatrixType, Shape, Sign, Type, TypeKind, VectorType};
pub use walk::Copier;

/// A short list of values that rarely needs the heap.
pub type Values = smallvec::SmallVec<[Value; 4]>;
/// A short list of types that rarely needs the heap.
pub type Types = smallvec::SmallVec<[Type; 4]>;
