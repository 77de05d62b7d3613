//! A shader's control flow must be structured: only a `spirv.mlir.selection` forks, and only a `spirv.mlir.loop` repeats.
//!
//! The verifier has checked the shape of each construct. What is left is where the blocks inside one may branch.

use rustc_hash::FxHashMap;
use spirlow_dialects::grammar::Kind;
use spirlow_dialects::spv;
use spirlow_dialects::target::Api;
use spirlow_ir::{Block, Diagnostic, Ir, Loc, Op, Region, Result, bail, cfg};

use crate::finish::inventory::blocks_in_order;

/// The flags of a selection, a loop or a function.
pub(super) fn controls(kind: Kind, word: u32, loc: Loc) -> Result<()> {
    if !matches!(kind, Kind::SelectionControl | Kind::LoopControl | Kind::FunctionControl) {
        return Ok(());
    }
    let flags = || kind.parts(word).flatten();
    // In all three, the two lowest flags ask for and forbid the same thing.
    if let [wanted, forbidden] = flags().filter(|flag| flag.value <= 2).collect::<Vec<_>>()[..] {
        bail!(loc, "{} and {} contradict each other", wanted.name(), forbidden.name());
    }
    if let Some(flag) = flags().find(|flag| !flag.parameters().is_empty()) {
        bail!(loc, "the control {} takes a number, which the op has no way to give", flag.name());
    }
    Ok(())
}

pub(super) fn function(ir: &Ir, function: Op) -> Result<()> {
    ir.regions(function).iter().try_for_each(|&region| flows_forwards(ir, region, None, &[]))
}

pub(super) fn construct(ir: &Ir, construct: Op, api: Api) -> Result<()> {
    let Some(&region) = ir.regions(construct).first() else { return Ok(()) };
    match (ir.kind(construct), ir.blocks(region)) {
        (spv::Selection, &[header, _, ..]) if !ir.terminator(header).is_some_and(|last| forks(ir, last)) => {
            bail!(ir.loc(construct), "the header of a selection must end in a conditional branch or a switch");
        }
        _ if api == Api::OpenCl => Ok(()),
        (spv::Selection, &[header, .., merge]) => {
            flows_forwards(ir, region, Some(header), &[merge])?;
            let switch = ir.terminator(header).filter(|&op| ir.kind(op) == spv::Switch);
            switch.map_or(Ok(()), |switch| cases(ir, region, switch, merge))
        }
        (spv::Loop, blocks @ &[_, header, .., merge]) => {
            let latch = blocks[blocks.len() - 2];
            flows_forwards(ir, region, None, &[merge, latch, header])?;
            continue_block(ir, latch, [header, merge])
        }
        _ => Ok(()),
    }
}

fn forks(ir: &Ir, terminator: Op) -> bool {
    matches!(ir.kind(terminator), spv::BranchConditional | spv::Switch)
}

/// Every branch goes to a later block or to one of `exits`, and none but the `header`'s forks between two later blocks.
fn flows_forwards(ir: &Ir, region: Region, header: Option<Block>, exits: &[Block]) -> Result<()> {
    let is_inner = |block: &&Block| !exits.contains(block);
    let order = blocks_in_order(ir, region);
    let mut positions = FxHashMap::default();
    for (position, &block) in order.iter().enumerate() {
        let Some(branch) = ir.terminator(block) else { continue };
        let mut inner = ir.successors(branch).iter().filter(is_inner);
        if Some(block) != header && (ir.kind(branch) == spv::Switch || inner.clone().count() > 1) {
            let cause = "this branch forks with no merge block, but a shader's control flow must be structured";
            return Err(
                Diagnostic::error(ir.loc(branch), cause).with_help("make it the header of a 'spirv.mlir.selection'")
            );
        }
        if order.len() > 8 {
            positions.insert(block, position);
        }
        if inner.any(|to| if order.len() > 8 { positions.contains_key(to) } else { order[..=position].contains(to) }) {
            let cause =
                "this branch closes a cycle with no loop header, but a shader's control flow must be structured";
            return Err(Diagnostic::error(ir.loc(branch), cause).with_help("write the cycle as a 'spirv.mlir.loop'"));
        }
    }
    Ok(())
}

fn continue_block(ir: &Ir, latch: Block, targets: [Block; 2]) -> Result<()> {
    let stray = ir.terminator(latch).filter(|&branch| ir.successors(branch).iter().any(|to| !targets.contains(to)));
    if let Some(branch) = stray {
        bail!(
            ir.loc(branch),
            "in structured control flow, a continue block can only branch to its loop's header and merge block"
        );
    }
    Ok(())
}

/// The cases of a switch share no block. One may fall through to the next in the list, and only to that.
fn cases(ir: &Ir, region: Region, switch: Op, merge: Block) -> Result<()> {
    let (loc, targets) = (ir.loc(switch), ir.successors(switch));
    let mut passed = FxHashMap::default();
    if ir.edges(switch).any(|(case, values)| case != merge && *passed.entry(case).or_insert(values) != values) {
        bail!(loc, "in structured control flow, literals that share a case must pass it the same values");
    }
    let mut owners: FxHashMap<Block, Block> = targets.iter().map(|&case| (case, case)).collect();
    let (mut falls_to, mut falls_from) = (FxHashMap::default(), FxHashMap::default());
    for block in blocks_in_order(ir, region).into_iter().filter(|&block| block != merge) {
        let Some(&case) = owners.get(&block) else { continue };
        for &next in cfg::successors(ir, block).iter().filter(|&&next| next != merge) {
            let owner = *owners.entry(next).or_insert(case);
            if owner == case {
                continue;
            }
            if owner != next {
                bail!(
                    loc,
                    "two cases of this switch meet before its merge block, which structured control flow does not allow"
                );
            }
            if *falls_to.entry(case).or_insert(next) != next || *falls_from.entry(next).or_insert(case) != case {
                bail!(loc, "in structured control flow, a case can fall through to one case, and from one case");
            }
        }
    }
    let Some((&default, listed)) = targets.split_first() else { return Ok(()) };
    let is_listed = listed.contains(&default);
    for (position, case) in listed.iter().enumerate() {
        // A default with no literal has no place in the list, so the case after it counts.
        let next = falls_to
            .get(case)
            .and_then(|next| if *next == default && !is_listed { falls_to.get(next) } else { Some(next) });
        let following = listed.get(position + 1);
        if following != Some(case) && next.is_some_and(|next| following != Some(next)) {
            bail!(loc, "in structured control flow, a case can only fall through to the one that is listed after it");
        }
    }
    Ok(())
}
