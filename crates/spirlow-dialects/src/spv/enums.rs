//! The enums of the `spirv` dialect.

use crate::Enum;
use crate::grammar::Kind;

pub(crate) static ENUMS: &[Enum] = &[Enum::grammar("spirv.storage_class", Kind::StorageClass)];
