//! All rows, found by kind or by name.

use std::ops::Range;

use spirlow_ir::{Context, Ir, Name, Op, OpKind, Value};

use crate::row::{Arity, Row, Traits};

/// Defines the ops of one family: an [`OpKind`] constant for each, and the family's `ROWS`.
macro_rules! rows {
    ($family:ident; $($(#[$doc:meta])* $constant:ident = $row:expr;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, clippy::enum_variant_names)]
        enum Position { $($constant,)* }

        $(
            $(#[$doc])*
            #[allow(non_upper_case_globals)]
            pub const $constant: spirlow_ir::OpKind =
                spirlow_ir::OpKind::registered($crate::Family::$family as u8, Position::$constant as u8);
        )*

        pub(crate) static ROWS: &[$crate::row::Row] = &[$($row,)*];
    };
}
pub(crate) use rows;

macro_rules! families {
    ($($family:ident => $($module:ident)::+,)*) => {
        /// A file of rows: a source dialect, or a part of the `spirv` dialect.
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum Family { $($family,)* }

        static FAMILIES: &[(Family, &[Row])] = &[$((Family::$family, crate::$($module)::+::ROWS),)*];
    };
}

families! {
    Builtin => builtin,
    Affine => affine,
    Arith => arith,
    Cf => cf,
    Complex => complex,
    Func => func,
    Gpu => gpu,
    Index => index,
    Math => math,
    MemRef => memref,
    Scf => scf,
    Tensor => tensor,
    Ub => ub,
    Vector => vector,

    SpirvStructure => spv::structure,
    SpirvArithmetic => spv::arithmetic,
    SpirvAtomic => spv::atomic,
    SpirvBit => spv::bit,
    SpirvCast => spv::cast,
    SpirvCl => spv::cl,
    SpirvComposite => spv::composite,
    SpirvControlFlow => spv::control_flow,
    SpirvGl => spv::gl,
    SpirvGraph => spv::graph,
    SpirvGroup => spv::group,
    SpirvImage => spv::image,
    SpirvLogical => spv::logical,
    SpirvMatrix => spv::matrix,
    SpirvMemory => spv::memory,
    SpirvStage => spv::stage,
    SpirvRaw => spv::raw,
}

impl Family {
    pub fn is_spirv(self) -> bool {
        self as u8 >= Self::SpirvStructure as u8
    }
}

/// The row of an op that has one.
#[inline]
pub fn row(kind: OpKind) -> Option<&'static Row> {
    let (family, row) = kind.position().ok()?;
    Some(&FAMILIES[family].1[row])
}

#[inline]
pub fn family(kind: OpKind) -> Option<Family> {
    Some(FAMILIES[kind.position().ok()?.0].0)
}

/// An op with no row has no traits.
#[inline]
pub fn traits(kind: OpKind) -> Traits {
    row(kind).map_or(Traits::empty(), |row| row.traits)
}

pub fn op_name(cx: &Context, kind: OpKind) -> &str {
    match kind.position() {
        Ok((family, row)) => FAMILIES[family].1[row].name,
        Err(name) => cx.text(name),
    }
}

pub fn all_rows() -> impl Iterator<Item = (OpKind, &'static Row)> {
    FAMILIES.iter().flat_map(|&(family, rows)| {
        rows.iter().enumerate().map(move |(index, row)| (OpKind::registered(family as u8, index as u8), row))
    })
}

const BUCKETS: usize = 2048;
const VACANT: [u8; 2] = [u8::MAX; 2];

const fn first_bucket(name: &[u8]) -> usize {
    let (mut hash, mut position) = (0u32, 0);
    while position < name.len() {
        hash = hash.wrapping_mul(31).wrapping_add(name[position] as u32);
        position += 1;
    }
    (hash.wrapping_mul(0x9e37_79b1) >> (32 - BUCKETS.ilog2())) as usize
}

/// An open-addressed table of families and rows. The compiler fills it, so start-up costs nothing.
static BY_NAME: [[u8; 2]; BUCKETS] = {
    let (mut table, mut family) = ([VACANT; BUCKETS], 0);
    while family < FAMILIES.len() {
        let (rows, mut row) = (FAMILIES[family].1, 0);
        assert!(rows.len() <= 256, "a family holds at most 256 rows");
        while row < rows.len() {
            let mut bucket = first_bucket(rows[row].name.as_bytes());
            while table[bucket][0] != VACANT[0] {
                bucket = (bucket + 1) % BUCKETS;
            }
            table[bucket] = [family as u8, row as u8];
            row += 1;
        }
        family += 1;
    }
    table
};

/// The op with this full name.
pub fn find_op(name: &str) -> Option<OpKind> {
    let mut bucket = first_bucket(name.as_bytes());
    while BY_NAME[bucket] != VACANT {
        let [family, row] = BY_NAME[bucket];
        if FAMILIES[family as usize].1[row as usize].name == name {
            return Some(OpKind::registered(family, row));
        }
        bucket = (bucket + 1) % BUCKETS;
    }
    None
}

/// Which operands of a verified op fill the operand slot `slot` of its row.
pub fn operand_range(cx: &Context, ir: &Ir, op: Op, slot: usize) -> Range<usize> {
    let count = ir.operands(op).len();
    let Some(row) = row(ir.kind(op)) else { return 0..count };
    if row.traits.contains(Traits::SEGMENTED) {
        let sizes = ir.attr(op, Name::OPERAND_SEGMENT_SIZES).and_then(|sizes| cx.int_list(sizes)).unwrap_or_default();
        let end_of = |slots: usize| sizes.iter().take(slots).sum::<i64>() as usize;
        return end_of(slot)..end_of(slot + 1);
    }
    let open = row.operands.iter().position(|slot| slot.arity != Arity::One).unwrap_or(usize::MAX);
    let start_of = |slot: usize| if slot > open { count + slot - row.operands.len() } else { slot };
    start_of(slot)..start_of(slot + 1)
}

/// The operands of a verified op that fill the operand slot `slot` of its row.
pub fn operand_group<'a>(cx: &Context, ir: &'a Ir, op: Op, slot: usize) -> &'a [Value] {
    &ir.operands(op)[operand_range(cx, ir, op, slot)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_found_by_its_own_name() {
        for (kind, row) in all_rows() {
            assert_eq!(find_op(row.name), Some(kind), "{}", row.name);
        }
        assert_eq!(find_op("arith.add"), None);
    }
}
