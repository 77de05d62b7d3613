//! Branches between blocks. `compile` has structured all `cf` ops before, so only `opt` converts them.

use spirlow_dialects::{cf, spv};
use spirlow_ir::{Block, Name, NewOp, Op, Region, Result, Type, Value, Values};

use super::Converter;
use crate::emit::joined;

pub(super) fn convert(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let kind = c.b.ir.kind(op);
    if kind != cf::BR && kind != cf::COND_BR || !c.is_partial() {
        return c.no_rule();
    }
    let edges: Vec<(Block, Values)> = c.b.ir.edges(op).map(|(to, passed)| (to, passed.into())).collect();
    let mut converted = Vec::with_capacity(2);
    for (to, passed) in edges {
        let passed = c.values(&passed)?;
        if c.b.ir.types_of(&passed) != c.b.ir.types_of(c.b.ir.args(to)) {
            return c.decline("the arguments of its successor were not converted");
        }
        converted.push((to, passed));
    }
    if let [(if_true, first), (if_false, second)] = &converted[..] {
        let condition = c.operand(op, 0)?;
        branch_if(c, condition, [(*if_true, first), (*if_false, second)]);
    } else {
        branch(c, converted[0].0, &converted[0].1);
    }
    Ok(())
}

/// Converts the arguments of all blocks but the entry, if every branch to them will convert too.
pub(super) fn convert_block_arguments(c: &mut Converter<'_>, region: Region) {
    let blocks = c.b.ir.blocks(region).to_vec();
    let ir = &*c.b.ir;
    let converts = |op: Op| ir.successors(op).is_empty() || matches!(ir.kind(op), cf::BR | cf::COND_BR);
    if !blocks.iter().filter_map(|&block| ir.terminator(block)).all(converts) {
        return;
    }
    let args: Values = blocks[1..].iter().flat_map(|&block| ir.args(block)).copied().collect();
    if let Ok(types) = c.tys(&c.b.ir.types_of(&args)) {
        let mut types = types.into_iter();
        for &block in &blocks[1..] {
            for (old, ty) in c.b.ir.take_args(block).into_iter().zip(&mut types) {
                let new = c.b.ir.add_arg(block, ty);
                c.define(old, new);
            }
        }
    }
}

pub(super) fn branch(c: &mut Converter<'_>, to: Block, operands: &[Value]) {
    c.b.op(NewOp { operands, successors: &[to], ..NewOp::of(spv::Branch) });
}

pub(super) fn branch_if(c: &mut Converter<'_>, condition: Value, edges: [(Block, &[Value]); 2]) {
    let [(if_true, first), (if_false, second)] = edges;
    let sizes = c.cx.dense_array_attr(Type::I32, &[1, first.len() as i64, second.len() as i64]);
    c.b.op(NewOp {
        operands: &joined(&joined(&[condition], first), second),
        attrs: &[(Name::OPERAND_SEGMENT_SIZES, sizes)],
        successors: &[if_true, if_false],
        ..NewOp::of(spv::BranchConditional)
    });
}
