//! Turns every memref into a one-dimensional buffer and an index.
//!
//! Logical addressing has no pointer arithmetic, and no pointers that are chosen at run time. So a memref value is
//! dissolved into a [`View`]: which *root* it looks into (an argument, an allocation or a global), at what offset, with
//! what sizes and strides. Views only change those numbers, control flow carries them, and an access branches on the
//! root when that is not known. What a function's memref arguments leave open is appended to its arguments.

mod accesses;
mod control;
mod roots;
mod shapes;
mod view;

use rustc_hash::FxHashMap;
use spirlow_dialects::{Family, arith, family, func, gpu, memref, scf, ub};
use spirlow_ir::{Block, Context, Copier, EntityMap, Ir, Op, Result, StorageClass, Type, TypeKind, Value, bail};

use self::roots::{Globals, Roots};
use self::view::View;
pub(crate) use self::view::open_parts;
use super::storage::Storage;
use crate::convert::TypeConverter;
use crate::rewrite::{Outcome, Rewriter, Rule};
use crate::signature;

pub(crate) fn run(cx: &Context, ir: &mut Ir, module: Op, types: &TypeConverter<'_>) -> Result<()> {
    let mut plain = EntityMap::default();
    let mut functions = signature::functions(ir, module);
    functions.retain(|&function| needs_flattening(ir, function, types, &mut plain));
    let roots: Vec<Roots> = functions.iter().map(|&function| Roots::find(ir, function, types)).collect();
    let globals = Globals::flatten(ir, module, types, &roots)?;

    let (mut rewriter, mut copier) = (Rewriter::new(cx, ir), Copier::default());
    for (function, roots) in functions.into_iter().zip(roots) {
        let loc = rewriter.b.ir.loc(function);
        let mut flattener = Flattener { types, roots, views: FxHashMap::default(), copier };
        flattener.function(&mut rewriter, function, &globals).map_err(|error| error.or_at(loc))?;
        copier = flattener.copier;
    }
    Ok(())
}

/// Whether values of this type become views. An image is no array, and stays as it is.
fn is_buffer(cx: &Context, ty: Type) -> bool {
    match cx.ty(ty) {
        TypeKind::MemRef(memref) => {
            memref.space.and_then(|space| cx.as_storage_class(space)) != Some(StorageClass::Image)
        }
        kind => matches!(kind, TypeKind::UnrankedMemRef { .. }),
    }
}

/// Whether conversion takes memrefs of this type as they are.
fn is_plain(types: &TypeConverter<'_>, ty: Type) -> bool {
    let Some(memref) = types.cx.as_memref(ty) else { return false };
    let storage = types.class_of(ty).and_then(|class| Storage::choose(types, memref.element, class, false));
    let is_modest = |extent| (1..1 << 26).contains(&extent);
    crate::convert::extent(types.cx, memref).is_some_and(is_modest) && storage.is_ok_and(|storage| storage.is_direct())
}

fn needs_flattening(ir: &Ir, function: Op, types: &TypeConverter<'_>, plain: &mut EntityMap<Type, bool>) -> bool {
    let (cx, Some(entry)) = (types.cx, ir.body(function)) else { return false };
    let mut is_settled = |ty: Type, must_be_owned: bool| {
        let is_plain = plain.get(ty).unwrap_or_else(|| !is_buffer(cx, ty) || is_plain(types, ty));
        plain.insert(ty, is_plain);
        is_plain && (!must_be_owned || types.class_of(ty).is_ok_and(|class| roots::owned_class(class) == class))
    };
    let inputs = signature::of(cx, ir, function).map_or(0, |signature| signature.inputs.len());
    let arguments = ir.args(entry).iter().enumerate().all(|(at, &arg)| is_settled(ir.type_of(arg), at >= inputs));
    let is_fine = |op: Op| match ir.kind(op) {
        memref::LOAD | memref::STORE | memref::DEALLOC => true,
        memref::ALLOCA | memref::ALLOC => is_settled(ir.result_type(op), true),
        memref::MEMORY_SPACE_CAST => is_settled(ir.result_type(op), false),
        memref::ATOMIC_RMW => !roots::needs_swap(ir, op, types),
        kind if family(kind) == Some(Family::MemRef) => false,
        kind if kind == arith::SELECT || !ir.regions(op).is_empty() => {
            let mut carried = ir.results(op).chain(ir.operands(op).iter().copied());
            !carried.any(|value| is_buffer(cx, ir.type_of(value)))
        }
        _ => true,
    };
    !(arguments && ir.walk(function).skip(1).all(is_fine))
}

struct Flattener<'a> {
    types: &'a TypeConverter<'a>,
    roots: Roots,
    views: FxHashMap<Value, View>,
    copier: Copier,
}

impl Flattener<'_> {
    /// Gives the function a new entry block that starts with all its roots, so that they dominate every access.
    fn function(&mut self, r: &mut Rewriter<'_>, function: Op, globals: &Globals) -> Result<()> {
        let (cx, body) = (r.b.cx, r.b.ir.regions(function)[0]);
        let (Some(source), &[old_entry]) = (signature::of(cx, r.b.ir, function), r.b.ir.blocks(body)) else {
            bail!(r.b.ir.loc(function), "memrefs cannot be lowered in a function of several blocks");
        };
        let entry = r.b.ir.new_block(&[]);
        (r.b.block, r.b.loc) = (entry, r.b.ir.loc(function));
        let args = r.b.ir.take_args(old_entry);
        let (arguments, attributions) = args.split_at(source.inputs.len());
        for &arg in arguments {
            self.argument(r, entry, arg, false)?;
        }
        let open: Vec<Vec<Value>> = (source.inputs.iter())
            .map(|&ty| open_parts(cx, ty).iter().map(|_| r.b.ir.add_arg(entry, Type::INDEX)).collect())
            .collect();
        let inputs = r.b.ir.types_of(r.b.ir.args(entry));
        signature::set_inputs(cx, r.b.ir, function, &inputs, |_, _| None);
        for &arg in attributions {
            self.argument(r, entry, arg, true)?;
        }
        self.roots.allocate(&mut r.b, self.types, globals)?;
        for root in 0..self.roots.list.len() {
            let source = self.roots.list[root].source;
            let open =
                self.roots.list[root].argument.and_then(|position| open.get(position)).map_or(&[][..], |open| open);
            let view = View::of_type(&mut r.b, source, self.roots.pick(root), open)?;
            self.views.insert(source, view);
        }
        r.splice(old_entry, self)?;
        r.b.ir.take_blocks(body);
        r.b.ir.push_block(body, entry);
        Ok(())
    }

    fn argument(&mut self, r: &mut Rewriter<'_>, entry: Block, arg: Value, is_owned: bool) -> Result<()> {
        let ty = r.b.type_of(arg);
        if is_buffer(r.b.cx, ty) {
            let flat = self.roots.settle(self.types, arg, ty, is_owned)?;
            self.roots.set_buffer(arg, r.b.ir.add_arg(entry, flat));
        } else {
            r.b.ir.push_arg(entry, arg);
        }
        Ok(())
    }

    fn view(&self, value: Value) -> Result<&View> {
        match self.views.get(&value) {
            Some(view) => Ok(view),
            None => bail!(spirlow_ir::Loc::UNKNOWN, "this memref comes from no argument, allocation or global"),
        }
    }
}

impl Rule for Flattener<'_> {
    fn rewrite(&mut self, r: &mut Rewriter<'_>, op: Op) -> Result<Outcome> {
        let (cx, ir) = (r.b.cx, &*r.b.ir);
        let kind = ir.kind(op);
        if !ir.operands(op).iter().copied().chain(ir.results(op)).any(|value| is_buffer(cx, ir.type_of(value))) {
            return Ok(Outcome::Keep);
        }
        match kind {
            memref::ALLOC | memref::ALLOCA | memref::GET_GLOBAL => Ok(Outcome::value(ir.result(op))),
            memref::DEALLOC | memref::PREFETCH => Ok(Outcome::erase()),
            memref::LOAD => self.load(&mut r.b, op),
            memref::STORE => self.store(&mut r.b, op),
            memref::ATOMIC_RMW => self.atomic(&mut r.b, op),
            memref::GENERIC_ATOMIC_RMW => self.generic_atomic(r, op),
            memref::COPY => self.copy(&mut r.b, op),
            gpu::SUBGROUP_MMA_LOAD_MATRIX => self.on_direct_buffer(&mut r.b, op, 0),
            gpu::SUBGROUP_MMA_STORE_MATRIX => self.on_direct_buffer(&mut r.b, op, 1),
            memref::EXTRACT_ALIGNED_POINTER_AS_INDEX => self.address(&mut r.b, op),
            ub::POISON => self.poison(&mut r.b, op),
            arith::SELECT => self.select(&mut r.b, op),
            scf::YIELD | scf::CONDITION => self.terminator(&mut r.b, op),
            scf::IF | scf::FOR | scf::WHILE | scf::INDEX_SWITCH | scf::EXECUTE_REGION => self.structured(r, op),
            func::CALL | func::RETURN | gpu::RETURN => {
                bail!(r.b.loc, "a view cannot be passed to or from a function outside the module")
            }
            _ => self.reshape(&mut r.b, op),
        }
    }
}
