//! The hand-written syntax of the source dialects.

mod affine;
mod flow;
mod functions;
mod gpu;
mod launch;
pub(crate) mod legacy;
mod memref;
mod scalar;
mod shared;
mod vector;

use spirlow_dialects::{Family, family};
use spirlow_ir::OpKind;

use crate::Syntax;

pub(crate) fn syntax(kind: OpKind) -> Option<Syntax> {
    match family(kind)? {
        Family::Builtin | Family::Func => functions::syntax(kind),
        Family::Gpu => functions::syntax(kind).or_else(|| gpu::syntax(kind)).or_else(|| launch::syntax(kind)),
        Family::Arith | Family::Ub => scalar::syntax(kind),
        Family::Scf | Family::Cf => flow::syntax(kind),
        Family::Affine => affine::syntax(kind),
        Family::MemRef => memref::syntax(kind),
        Family::Vector => vector::syntax(kind),
        _ => None,
    }
}
