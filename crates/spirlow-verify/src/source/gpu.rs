//! The rules of the `gpu` ops that run on the device.

use spirlow_dialects::gpu::{self, AddressSpace, BroadcastKind, MmaElementwise, ReduceKind};
use spirlow_dialects::{builtin, traits};
use spirlow_ir::{Attr, AttrKind, DYNAMIC, MmaMatrixType, Name, Result, Type, TypeKind, Value};

use super::memref::ranked;
use super::vector::combines_as;
use super::{func, launch, views};
use crate::subject::{Subject, ensure, refuse};

pub(super) fn op(s: &Subject<'_>) -> Result<()> {
    match s.kind() {
        gpu::MODULE => {
            let targets = s.attr("targets").and_then(|targets| s.cx.as_array(targets));
            ensure!(s, targets.is_none_or(|targets| !targets.is_empty()), "has an empty list of targets");
            s.expect_block(0, &[]).map(drop)
        }
        gpu::FUNC => function(s),
        gpu::RETURN => func::returns(s, s.expect_parent(&[gpu::FUNC])?),
        gpu::TERMINATOR => s.expect_parent(&[gpu::LAUNCH]).map(drop),
        gpu::SUBGROUP_REDUCE => subgroup_reduce(s),
        gpu::ROTATE => {
            let (offset, width) = (s.int("offset").unwrap_or(0), s.int("width").unwrap_or(0));
            ensure!(s, is_power_of_two(width), "width must be a power of two");
            ensure!(s, (0..width).contains(&offset), "offset must be in the range [0, {width})");
            Ok(())
        }
        gpu::SUBGROUP_BROADCAST => {
            let kind = s.attr("broadcast_type").and_then(|kind| BroadcastKind::from_attr(s.cx, kind));
            let names_lane = s.operands().len() == 2;
            ensure!(
                s,
                names_lane == (kind == Some(BroadcastKind::SpecificLane)),
                "has a lane if and only if it is 'specific_lane'"
            );
            Ok(())
        }
        gpu::DYNAMIC_SHARED_MEMORY => {
            let ty = ranked(s, s.result_type())?;
            let in_workgroup = ty.space == Some(AddressSpace::Workgroup.attr(s.cx));
            let fits = in_workgroup && ty.element == Type::I8 && ty.shape[..] == [DYNAMIC];
            ensure!(s, fits, "result must be memref<?xi8, #gpu.address_space<workgroup>>");
            Ok(())
        }
        gpu::SUBGROUP_MMA_LOAD_MATRIX => matrix_access(s, 0),
        gpu::SUBGROUP_MMA_STORE_MATRIX => {
            ensure!(s, role(s, matrix(s, s.operand_type(0))?) == "COp", "stores only a \"COp\" matrix");
            matrix_access(s, 1)
        }
        gpu::SUBGROUP_MMA_COMPUTE => {
            let [a, b, c] =
                [matrix(s, s.operand_type(0))?, matrix(s, s.operand_type(1))?, matrix(s, s.operand_type(2))?];
            ensure!(
                s,
                [a, b, c].map(|m| role(s, m)) == ["AOp", "BOp", "COp"],
                "operands must be in the order AOp, BOp, COp"
            );
            let fits = a.columns == b.rows && a.rows == c.rows && b.columns == c.columns;
            ensure!(s, fits, "operand shapes do not satisfy matmul constraints");
            Ok(())
        }
        gpu::SUBGROUP_MMA_ELEMENTWISE => matrix_elementwise(s),
        _ => launch::op(s),
    }
}

pub(super) fn regions(s: &Subject<'_>) -> Result<()> {
    let (ir, results) = (s.ir, s.ir.result_types(s.op));
    let exits = || {
        let ends = ir.blocks(ir.regions(s.op)[0]).iter().filter_map(|&block| Some((block, ir.terminator(block)?)));
        ends.filter(|&(_, last)| ir.successors(last).is_empty())
    };
    match s.kind() {
        gpu::ALL_REDUCE => {
            let kind = reduce_kind(s);
            ensure!(
                s,
                kind.is_some() != ir.body(s.op).is_some(),
                "expected either an op attribute or a non-empty body"
            );
            if let Some(kind) = kind {
                return combines_as(s, kind.combining(), results[0]);
            }
            s.expect_block(0, &[results[0]; 2])?;
            let mut yields = exits().filter(|exit| ir.kind(exit.1) == gpu::YIELD).peekable();
            ensure!(s, yields.peek().is_some(), "expected gpu.yield op in region");
            yields.try_for_each(|(block, _)| s.expect_yield(block, gpu::YIELD, &results))
        }
        gpu::WARP_EXECUTE_ON_LANE_0 => {
            let Some(body) = ir.body(s.op) else { refuse!(s, "must have a body") };
            s.expect_count("block arguments", ir.args(body).len(), s.operands().len() - 1)?;
            s.expect_count("yielded values", ir.operands(s.expect_terminator(body, gpu::YIELD)?).len(), results.len())
        }
        gpu::LAUNCH => {
            let is_wrong = |kind| kind != gpu::TERMINATOR && !traits(kind).is_empty();
            match exits().find(|exit| is_wrong(ir.kind(exit.1))) {
                Some((_, last)) => {
                    refuse!(s.at(last), "cannot end 'gpu.launch': expected 'gpu.terminator' or a branch")
                }
                None => Ok(()),
            }
        }
        _ => Ok(()),
    }
}

/// A `gpu.*` attribute on an op of any dialect.
pub(crate) fn attribute(s: &Subject<'_>, name: &str, value: Attr) -> Result<()> {
    match name {
        "gpu.known_block_size" | "gpu.known_grid_size" | "gpu.known_cluster_size" => three_sizes(s, name, value),
        "gpu.container_module" if value == Attr::UNIT => {
            ensure!(s, s.kind() == builtin::MODULE, "cannot have '{name}', which belongs on 'builtin.module'");
            Ok(())
        }
        _ => Ok(()),
    }
}

fn three_sizes(s: &Subject<'_>, name: &str, value: Attr) -> Result<()> {
    let fits = matches!(s.cx.attr(value), AttrKind::DenseArray { element: Type::I32, values } if values.len() == 3);
    ensure!(s, fits, "attribute '{name}' must be an array<i32> of 3 sizes");
    Ok(())
}

fn function(s: &Subject<'_>) -> Result<()> {
    s.expect_parent(&[gpu::MODULE])?;
    for name in ["known_block_size", "known_grid_size", "known_cluster_size"] {
        s.attr(name).map_or(Ok(()), |value| three_sizes(s, name, value))?;
    }
    let (Some(signature), Some(body)) = (s.signature(), s.ir.body(s.op)) else { refuse!(s, "must have a body") };
    let is_kernel = s.ir.attr(s.op, Name::GPU_KERNEL).is_some();
    ensure!(s, !is_kernel || signature.results.is_empty(), "expected void return type for kernel function");
    attributions(s, &s.ir.args(body)[signature.inputs.len()..])
}

/// The workgroup buffers, then the private ones.
pub(super) fn attributions(s: &Subject<'_>, buffers: &[Value]) -> Result<()> {
    let count = s.ir.attr(s.op, Name::WORKGROUP_ATTRIBUTIONS).map_or(Some(0), |count| s.cx.int_value(count));
    let Some((workgroup, private)) = count.and_then(|count| buffers.split_at_checked(usize::try_from(count).ok()?))
    else {
        refuse!(s, "'workgroup_attributions' must be a number from 0 to {}", buffers.len())
    };
    for (buffers, wanted) in [(workgroup, AddressSpace::Workgroup), (private, AddressSpace::Private)] {
        for &buffer in buffers {
            let space = ranked(s, s.ir.type_of(buffer))?.space.and_then(|space| AddressSpace::from_attr(s.cx, space));
            ensure!(
                s,
                space.is_none_or(|space| space == wanted),
                "expected memory space {} in attribution",
                wanted.name()
            );
        }
    }
    Ok(())
}

fn is_power_of_two(number: i64) -> bool {
    number > 0 && number.count_ones() == 1
}

fn reduce_kind(s: &Subject<'_>) -> Option<ReduceKind> {
    ReduceKind::from_attr(s.cx, s.attr("op")?)
}

fn subgroup_reduce(s: &Subject<'_>) -> Result<()> {
    let (size, stride) = (s.int("cluster_size"), s.int("cluster_stride").unwrap_or(1));
    ensure!(s, size.is_none_or(is_power_of_two), "cluster size must be a power of two");
    ensure!(s, is_power_of_two(stride), "cluster stride must be a power of two");
    ensure!(s, stride == 1 || size.is_some(), "cluster stride can only be specified if cluster size is specified");
    reduce_kind(s).map_or(Ok(()), |kind| combines_as(s, kind.combining(), s.result_type()))
}

fn matrix<'a>(s: &Subject<'a>, ty: Type) -> Result<&'a MmaMatrixType> {
    match s.cx.ty(ty) {
        TypeKind::MmaMatrix(matrix) => Ok(matrix),
        _ => refuse!(s, "needs a gpu.mma_matrix, but got '{}'", s.spell(ty)),
    }
}

fn role<'a>(s: &Subject<'a>, matrix: &MmaMatrixType) -> &'a str {
    s.cx.text(matrix.operand)
}

/// The memref is the operand `base`.
fn matrix_access(s: &Subject<'_>, base: usize) -> Result<()> {
    let memref = ranked(s, s.operand_type(base))?;
    s.expect_indices(s.operand_type(base), s.operands().len() - base - 1)?;
    let holds_numbers = s.cx.bit_width(s.cx.lane_type(memref.element)).is_some() && s.shape(memref.element).len() <= 1;
    ensure!(s, holds_numbers, "needs a memref of numbers, or of vectors of rank 1");
    let innermost = views::strided(s, memref)?.0.pop();
    ensure!(s, innermost.is_none_or(|stride| stride == 1), "most minor memref dim must have unit stride");
    Ok(())
}

fn matrix_elementwise(s: &Subject<'_>) -> Result<()> {
    use MmaElementwise::{ExtF, NegateF, NegateS};
    let kind = s.attr("opType").and_then(|kind| MmaElementwise::from_attr(s.cx, kind));
    s.expect_count("operands", s.operands().len(), if matches!(kind, Some(NegateF | NegateS | ExtF)) { 1 } else { 2 })?;
    let other = s.operand_type(s.operands().len() - 1);
    s.expect_type("the second operand", other, s.operand_type(0))?;
    let (from, to) = (matrix(s, other)?, matrix(s, s.result_type())?);
    ensure!(s, (from.rows, from.columns) == (to.rows, to.columns), "must keep the shape of its operands");
    Ok(())
}
