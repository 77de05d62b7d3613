//! Whatever `compile` accepts, `spirv-val` accepts for the target.

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use proptest::prelude::*;
use spirlow::{Options, Target};
use spirlow_dialects::row::Traits;
use spirlow_dialects::{builtin, family, gpu, spv, traits, ub};
use spirlow_ir::{Attr, AttrKind, Builder, Context, Copier, Ir, Loc, Name, NewOp, Op, OpKind, Type};

static ACCEPTED: AtomicUsize = AtomicUsize::new(0);

/// A kernel that runs a copy of `op` on its memref arguments and on undefined values.
fn in_kernel(cx: &Context, ir: &Ir, op: Op) -> String {
    let (mut ir, mut copier) = (ir.clone(), Copier::default());
    let [top, module, entry] = [(); 3].map(|()| ir.new_block(&[]));
    let undefined = if family(ir.kind(op)).is_some_and(|family| family.is_spirv()) { spv::Undef } else { ub::POISON };
    let mut b = Builder::new(cx, &mut ir, entry, Loc::UNKNOWN);
    for operand in b.ir.operands(op).to_vec() {
        let ty = b.type_of(operand);
        let value = if cx.as_memref(ty).is_some() { b.ir.add_arg(entry, ty) } else { b.value(undefined, ty, &[]) };
        copier.values.insert(operand, value);
    }
    let copy = copier.op(b.ir, op);
    b.ir.push_op(entry, copy);
    b.effect(gpu::RETURN, &[]);

    let inputs: Vec<Type> = b.ir.types_of(b.ir.args(entry)).to_vec();
    let name = (Name::SYM_NAME, cx.intern_attr(AttrKind::String(Name::KERNEL)));
    let kernel =
        [name, (Name::FUNCTION_TYPE, cx.type_attr(cx.function_type(&inputs, &[]))), (Name::GPU_KERNEL, Attr::UNIT)];
    let mut root = copy;
    let outside = b.ir.new_block(&[]);
    for (kind, attrs, body, parent) in [
        (gpu::FUNC, &kernel[..], entry, module),
        (gpu::MODULE, &[name], module, top),
        (builtin::MODULE, &[], top, outside),
    ] {
        let regions = &[b.ir.new_region(&[body])];
        root = b.within(parent, |b| b.op(NewOp { attrs, regions, ..NewOp::of(kind) }));
    }
    spirlow_text::print(cx, &ir, root, &Default::default())
}

fn is_refused_or_valid(cx: &Context, ir: &Ir, module: Op, kind: OpKind) {
    let text = in_kernel(cx, ir, ir.walk(module).find(|&op| ir.kind(op) == kind).unwrap());
    for target in [Target::Vulkan1_3, Target::OpenCl2_2] {
        let Ok(binary) = spirlow::compile(&text, &Options::new().target(target).workgroup_size([4, 1, 1])) else {
            continue;
        };
        let mut command = Command::new("spirv-val");
        command.args(["--target-env", target.name(), "-"]).stdin(Stdio::piped()).stderr(Stdio::piped());
        let mut validator = command.spawn().expect("spirv-val is missing; `cargo xtask tools` installs it");
        validator.stdin.take().unwrap().write_all(&binary.to_bytes()).unwrap();
        let verdict = validator.wait_with_output().unwrap();
        assert!(verdict.status.success(), "{target}: {}\n{text}", String::from_utf8_lossy(&verdict.stderr));
        ACCEPTED.fetch_add(1, Ordering::Relaxed);
    }
}

pub fn what_compiles_is_valid() {
    proptest!(ProptestConfig { max_shrink_iters: 0, ..crate::config(2) }, |(seed: u64)| {
        ACCEPTED.store(0, Ordering::Relaxed);
        crate::for_each_op(seed, |kind| !traits(kind).contains(Traits::TERMINATOR), is_refused_or_valid);
        prop_assert!(ACCEPTED.load(Ordering::Relaxed) > 200, "too few kernels compile to show anything");
    });
}
