//! Branches, calls, returns, and the blocks of selections and loops.

use spirlow_dialects::row::Traits;
use spirlow_dialects::{spell_attr, spv, traits};
use spirlow_ir::{Attr, Block, Name, Op, Result};

use crate::Strictness;
use crate::subject::{Subject, ensure, refuse};

pub(super) fn op(s: &Subject<'_>) -> Result<()> {
    match s.kind() {
        spv::BranchConditional if s.attr("branch_weights").is_some() => {
            let weights = s.ints("branch_weights");
            s.expect_count("branch weights", weights.len(), 2)?;
            ensure!(s, weights[..] != [0, 0], "branch weights cannot both be zero");
            Ok(())
        }
        spv::Switch => {
            let cases = s.ir.successors(s.op).len() - 1;
            let Some(literals) = s.ir.attr(s.op, Name::LITERALS) else { return s.expect_count("literals", 0, cases) };
            let element = s.cx.attr_type(literals).and_then(|ty| s.cx.element_type(ty));
            ensure!(s, element == Some(s.operand_type(0)), "literals must be dense elements of the selector's type");
            s.expect_count("literals", s.ints("literals").len(), cases)
        }
        _ => Ok(()),
    }
}

/// The function, of any dialect, that the op is in.
pub(super) fn expect_in_function(s: &Subject<'_>) -> Result<Op> {
    let boundary = Traits::FUNCTION | Traits::SYMBOL_TABLE;
    match s.ir.ancestors(s.op).skip(1).find(|&op| traits(s.ir.kind(op)).intersects(boundary)) {
        Some(function) if traits(s.ir.kind(function)).contains(Traits::FUNCTION) => Ok(function),
        _ => refuse!(s, "must appear in a function"),
    }
}

pub(super) fn surroundings(s: &Subject<'_>) -> Result<()> {
    match s.kind() {
        spv::KHRAssumeTrue => return Ok(()),
        spv::Merge => {
            let in_construct = matches!(s.parent_kind(), Some(spv::Selection | spv::Loop));
            ensure!(s, in_construct, "must appear directly in a 'spirv.mlir.selection' or a 'spirv.mlir.loop'");
            return Ok(());
        }
        _ => {}
    }
    let function = s.at(expect_in_function(s)?);
    match s.kind() {
        spv::Return | spv::ReturnValue if function.kind() == spv::Func => {
            let results = function.signature().map_or(&[][..], |signature| &signature.results);
            s.expect_types("the values returned from this function", &s.ir.types_of(s.operands()), results)
        }
        spv::FunctionCall => call(s),
        spv::Unreachable if s.strictness == Strictness::Full => {
            let block = s.ir.parent_block(s.op);
            let entry = block.and_then(|block| s.ir.entry(s.ir.parent_region(block)?));
            ensure!(s, block != entry, "cannot end an entry block, which is always reached");
            Ok(())
        }
        _ => Ok(()),
    }
}

fn call(s: &Subject<'_>) -> Result<()> {
    let callee = s.ir.attr(s.op, Name::CALLEE).unwrap_or(Attr::UNIT);
    let Some(function) = s.symbol(callee).filter(|&op| s.ir.kind(op) == spv::Func) else {
        refuse!(s, "calls {}, which is not a spirv.func of the nearest module", spell_attr(s.cx, callee))
    };
    // A callee with no type is refused when its own turn comes.
    let Some(signature) = s.at(function).signature() else { return Ok(()) };
    s.expect_types("the arguments", &s.ir.types_of(s.operands()), &signature.inputs)?;
    s.expect_types("the results", &s.ir.result_types(s.op), &signature.results)
}

pub(super) fn regions(s: &Subject<'_>) -> Result<()> {
    let ir = s.ir;
    let Some((&merge_block, blocks)) = ir.blocks(ir.regions(s.op)[0]).split_last() else {
        ensure!(s, ir.results(s.op).len() == 0, "has results, so it cannot be empty");
        return Ok(());
    };
    let merge = match *ir.ops(merge_block) {
        [merge] if ir.kind(merge) == spv::Merge => merge,
        _ => refuse!(s, "last block must be the merge block, with nothing but a 'spirv.mlir.merge'"),
    };
    let merges = |&block: &Block| ir.terminator(block).is_some_and(|op| ir.kind(op) == spv::Merge);
    ensure!(s, !blocks.iter().any(merges), "cannot have a 'spirv.mlir.merge' outside the merge block");
    s.at(merge).expect_types("the values merged", &ir.types_of(ir.operands(merge)), &ir.result_types(s.op))?;
    if s.kind() == spv::Loop {
        return loop_blocks(s, blocks);
    }
    ensure!(s, !blocks.is_empty(), "must have a header block before the merge block");
    Ok(())
}

/// `blocks` are all but the merge block.
fn loop_blocks(s: &Subject<'_>, blocks: &[Block]) -> Result<()> {
    let ir = s.ir;
    let &[entry, header, ref body @ .., continuing] = blocks else {
        refuse!(s, "must have an entry block, a header block and a continue block before the merge block")
    };
    let enters = matches!(*ir.ops(entry), [only] if ir.kind(only) == spv::Branch && ir.successors(only) == [header]);
    ensure!(s, enters, "entry block must hold nothing but a 'spirv.Branch' to the header, which is the second block");
    let repeats = |&block: &Block| ir.terminator(block).is_some_and(|op| ir.successors(op).contains(&header));
    ensure!(s, repeats(&continuing), "second to last block must be the continue block, which branches to the header");
    ensure!(s, !body.iter().any(repeats), "can only branch to the header from the entry block and the continue block");
    Ok(())
}
