//! Which functions are kernels, and how large their workgroups are.

use rustc_hash::FxHashMap;
use spirlow_dialects::spv::attrs::{self, EntryPointAbi};
use spirlow_dialects::target::Api;
use spirlow_dialects::{affine, arith, gpu, index, spv};
use spirlow_ir::{AttrKind, Builder, Context, Diagnostic, Ir, Loc, Name, NewOp, Op, Result, Type, Value, bail};
use spirv::{ExecutionMode, ExecutionModel};

use crate::emit::known_int;
use crate::signature;

pub fn is_kernel(ir: &Ir, op: Op) -> bool {
    let marks = [Name::GPU_KERNEL, Name::KERNEL, Name::SPIRV_ENTRY_POINT_ABI];
    ir.attrs(op).iter().any(|entry| marks.contains(&entry.0)) && ir.attr(op, Name::FUNCTION_TYPE).is_some()
}

/// The workgroup size in a function's `spirv.entry_point_abi`.
pub(crate) fn stated_size(cx: &Context, ir: &Ir, function: Op) -> Option<[u32; 3]> {
    let size = EntryPointAbi::read(cx, ir.attr(function, Name::SPIRV_ENTRY_POINT_ABI)?)?.workgroup_size?;
    Some(three_axes(&size)?.map(|size| size as u32))
}

/// Axes that are left out have size one.
fn three_axes(sizes: &[i64]) -> Option<[i64; 3]> {
    (1..=3).contains(&sizes.len()).then(|| std::array::from_fn(|axis| sizes.get(axis).copied().unwrap_or(1)))
}

/// A workgroup size, and who says so.
#[derive(Clone, Copy)]
struct Claim {
    size: [i64; 3],
    source: &'static str,
    loc: Loc,
}

/// Gives each kernel of `module` a `spirv.entry_point_abi` with the one size that all sources agree on.
pub(crate) fn settle_sizes(cx: &Context, ir: &mut Ir, module: Op, option: Option<[u32; 3]>, api: Api) -> Result<()> {
    let option =
        option.map(|size| Claim { size: size.map(i64::from), source: "the workgroup size option", loc: Loc::UNKNOWN });
    let launches = launches(cx, ir, module);
    for kernel in signature::functions(ir, module).into_iter().filter(|&op| is_kernel(ir, op)).collect::<Vec<_>>() {
        let (loc, name) = (ir.loc(kernel), ir.symbol_name(cx, kernel).unwrap_or(Name::KERNEL));
        let mut abi = ir
            .attr(kernel, Name::SPIRV_ENTRY_POINT_ABI)
            .and_then(|abi| EntryPointAbi::read(cx, abi))
            .unwrap_or_default();
        let known =
            ir.attr(kernel, Name::KNOWN_BLOCK_SIZE).or_else(|| ir.attr(kernel, cx.name("gpu.known_block_size")));
        let known = known.and_then(|known| <[i64; 3]>::try_from(&cx.int_list(known)?[..]).ok());
        let stated = abi.workgroup_size.as_ref().map(|size| three_axes(size).unwrap_or([0; 3]));
        let stated = stated.map(|size| Claim { size, source: "'spirv.entry_point_abi'", loc });
        let known = known.map(|size| Claim { size, source: "'known_block_size'", loc });
        // The older spelling is a discardable hint, which passes leave behind when they change a launch.
        let (known, hinted) =
            if ir.attr(kernel, Name::KNOWN_BLOCK_SIZE).is_some() { (known, None) } else { (None, known) };
        let written: Vec<Claim> = [stated, known, option].into_iter().flatten().collect();
        let launched = launches.get(&name).into_iter().flatten().copied();
        let others: Vec<Option<Claim>> = hinted.map(Some).into_iter().chain(launched).collect();
        // OpenCL takes the size at each launch, so there hints and launches alone need not agree, nor fix it.
        let claims = if api == Api::OpenCl && written.is_empty() { agreeing(&others) } else { &others };
        let size = agreed(cx.text(name), loc, written.iter().chain(claims.iter().flatten()))?;
        if size.is_none() && api == Api::Vulkan {
            let message = format!("the kernel '@{}' has no workgroup size", cx.text(name));
            let help = "give it 'known_block_size = array<i32: X, Y, Z>', or pass --workgroup-size X,Y,Z";
            return Err(Diagnostic::error(loc, message).with_help(help));
        }
        abi.workgroup_size = size.map(|size| size.into_iter().map(i64::from).collect());
        ir.set_attr(kernel, Name::SPIRV_ENTRY_POINT_ABI, abi.attr(cx));
    }
    settle_entry_points(cx, ir, module, option, &launches)
}

/// The launches, if they are all constant and all the same.
fn agreeing(launches: &[Option<Claim>]) -> &[Option<Claim>] {
    let size = |launch: &Option<Claim>| launch.map(|claim| claim.size);
    if launches.iter().all(|launch| size(launch) == size(&launches[0])) { launches } else { &[] }
}

fn agreed<'a>(kernel: &str, loc: Loc, mut claims: impl Iterator<Item = &'a Claim>) -> Result<Option<[u32; 3]>> {
    let Some(first) = claims.next() else { return Ok(None) };
    let spelled = |Claim { size: [x, y, z], source, .. }: &Claim| format!("{x},{y},{z} by {source}");
    if let Some(other) = claims.find(|other| other.size != first.size) {
        let message = format!("the workgroup size of '@{kernel}' is {}, but {}", spelled(first), spelled(other));
        return Err(Diagnostic::error(other.loc, message).or_at(loc));
    }
    if !first.size.iter().all(|size| (1..=i32::MAX.into()).contains(size)) {
        bail!(loc, "the workgroup size of '@{kernel}' cannot be {}", spelled(first));
    }
    Ok(Some(first.size.map(|size| size as u32)))
}

/// The same for entry points that are written as `spirv.EntryPoint`, whose size is an execution mode.
fn settle_entry_points(
    cx: &Context,
    ir: &mut Ir,
    module: Op,
    option: Option<Claim>,
    launches: &Launches,
) -> Result<()> {
    let Some(body) = ir.body(module).filter(|_| ir.kind(module) == spv::Module) else { return Ok(()) };
    let case = |ir: &Ir, op, name| ir.attr(op, name).and_then(|attr| cx.enum_value(attr));
    let function = |ir: &Ir, op| ir.attr(op, Name::FN).and_then(|symbol| cx.name_value(symbol));
    let mut modes = FxHashMap::default();
    for &op in
        ir.ops(body).iter().filter(|&&op| case(ir, op, Name::EXECUTION_MODE) == Some(ExecutionMode::LocalSize as u32))
    {
        let size = ir.attr(op, Name::VALUES).and_then(|values| <[i64; 3]>::try_from(&cx.int_list(values)?[..]).ok());
        modes.extend(function(ir, op).zip(size.map(|size| Claim {
            size,
            source: "'spirv.ExecutionMode'",
            loc: ir.loc(op),
        })));
    }
    for op in ir.ops(body).to_vec() {
        let model = case(ir, op, Name::EXECUTION_MODEL).and_then(ExecutionModel::from_u32);
        let (Some(name), Some(model @ (ExecutionModel::GLCompute | ExecutionModel::Kernel))) =
            (function(ir, op), model)
        else {
            continue;
        };
        let launched =
            launches.get(&name).filter(|_| model == ExecutionModel::GLCompute).into_iter().flatten().flatten();
        let size = agreed(cx.text(name), ir.loc(op), modes.get(&name).into_iter().chain(&option).chain(launched))?;
        if let (Some(size), false) = (size, modes.contains_key(&name)) {
            let attrs = &[
                (Name::FN, cx.symbol_attr(name)),
                (Name::EXECUTION_MODE, cx.enum_attr(attrs::EXECUTION_MODE, ExecutionMode::LocalSize as u32)),
                (Name::VALUES, cx.int_array_attr(Type::I32, &size.map(i64::from))),
            ];
            let loc = ir.loc(op);
            Builder::new(cx, ir, body, loc).op(NewOp { attrs, ..NewOp::of(spv::ExecutionMode) });
        }
    }
    Ok(())
}

/// For each kernel, the size of each of its launches, where that is constant.
type Launches = FxHashMap<Name, Vec<Option<Claim>>>;

/// Host code has not been verified, so nothing about it is taken for granted.
fn launches(cx: &Context, ir: &Ir, module: Op) -> Launches {
    let (mut launches, mut folded) = (Launches::default(), FxHashMap::default());
    let (Some(parent), Some(module_name)) = (ir.parent_op(module), ir.symbol_name(cx, module)) else { return launches };
    let host = ir.children(parent).iter().filter(|&&op| !matches!(ir.kind(op), gpu::MODULE | spv::Module));
    for op in host.flat_map(|&op| ir.walk(op)).filter(|&op| ir.kind(op) == gpu::LAUNCH_FUNC) {
        let Some(AttrKind::Symbol(path)) = ir.attr(op, Name::KERNEL).map(|kernel| cx.attr(kernel)) else { continue };
        let &[.., launched_module, kernel] = &path[..] else { continue };
        if launched_module != module_name {
            continue;
        }
        let tokens = ir.attr(op, Name::OPERAND_SEGMENT_SIZES).and_then(|sizes| cx.int_list(sizes)?.first().copied());
        let threads = ir.operands(op).iter().skip(tokens.unwrap_or(0) as usize).skip(3).take(3);
        let size: Option<Vec<i64>> = threads.map(|&value| fold(cx, ir, value, 0, &mut folded)).collect();
        let claim = size.and_then(|size| size.try_into().ok()).map(|size| Claim {
            size,
            source: "this launch",
            loc: ir.loc(op),
        });
        launches.entry(kernel).or_default().push(claim);
    }
    launches
}

/// The value of host arithmetic on constants.
fn fold(cx: &Context, ir: &Ir, value: Value, depth: usize, folded: &mut FxHashMap<Value, Option<i64>>) -> Option<i64> {
    if let Some(known) = folded.get(&value).copied().or(known_int(cx, ir, value).map(Some)) {
        return known;
    }
    let op = ir.defining_op(value).filter(|_| depth < spirlow_ir::limits::TYPE_DEPTH)?;
    folded.insert(value, None);
    let inputs: Vec<Option<i64>> =
        ir.operands(op).iter().map(|&operand| fold(cx, ir, operand, depth + 1, folded)).collect();
    let result = match (ir.kind(op), &inputs[..]) {
        (kind @ (affine::APPLY | affine::MIN | affine::MAX), _) => {
            let map = cx.as_affine_map(ir.attr(op, Name::MAP)?)?;
            let (dims, symbols) = inputs.split_at_checked(map.dims as usize)?;
            let results =
                map.results.iter().map(|result| result.evaluate(dims, symbols)).collect::<Option<Vec<_>>>()?;
            if kind == affine::MAX { results.into_iter().max() } else { results.into_iter().min() }
        }
        (arith::INDEX_CAST | arith::INDEX_CASTUI | index::CASTS | index::CASTU, &[x]) => x.filter(|&x| x >= 0),
        (kind, &[Some(x @ 0..), Some(y @ 0..)]) => match kind {
            arith::ADDI | index::ADD => x.checked_add(y),
            arith::SUBI | index::SUB => x.checked_sub(y),
            arith::MULI | index::MUL => x.checked_mul(y),
            arith::DIVSI | arith::DIVUI | arith::FLOORDIVSI | index::DIVS | index::DIVU => x.checked_div(y),
            arith::CEILDIVSI | arith::CEILDIVUI | index::CEILDIVS | index::CEILDIVU => {
                spirlow_ir::AffineOp::CeilDiv.apply(x, y)
            }
            arith::MINSI | arith::MINUI | index::MINS | index::MINU => Some(x.min(y)),
            arith::MAXSI | arith::MAXUI | index::MAXS | index::MAXU => Some(x.max(y)),
            _ => None,
        },
        _ => None,
    };
    folded.insert(value, result);
    result
}
