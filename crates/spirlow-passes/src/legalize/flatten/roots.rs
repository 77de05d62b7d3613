//! The memory behind a function's memrefs, and which of it each memref may look into.

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};
use spirlow_dialects::target::Api;
use spirlow_dialects::{arith, memref, spell_type};
use spirlow_ir::{Attr, AttrKind, Builder, DYNAMIC, Diagnostic, Ir, Loc, Name, NewOp, Op, Result, StorageClass, Type};
use spirlow_ir::{TypeKind, Value, bail, limits};

use super::is_buffer;
use super::view::{Pick, strided};
use crate::convert::{TypeConverter, extent};
use crate::legalize::storage::{Storage, atomic_kind};

pub(super) struct Root {
    /// The memref as the source made it.
    pub(super) source: Value,
    pub(super) argument: Option<usize>,
    pub(super) buffer: Value,
    pub(super) storage: Option<Storage>,
    pub(super) is_constant: bool,
    global: Option<Name>,
    group: usize,
}

/// Memrefs that control flow may exchange for each other form a *group*.
pub(super) struct Roots {
    pub(super) list: Vec<Root>,
    numbers: FxHashMap<Value, usize>,
    groups: FxHashMap<Value, usize>,
    members: FxHashMap<usize, Vec<usize>>,
    swapped: FxHashSet<usize>,
}

/// Whether an atomic op becomes a compare-and-swap loop.
pub(super) fn needs_swap(ir: &Ir, op: Op, types: &TypeConverter<'_>) -> bool {
    atomic_kind(types.cx, ir, op).is_none_or(|kind| types.atomic_instruction(kind, ir.result_type(op)).is_none())
}

/// Where memory that a function allocates for itself goes, when its type says `class`.
pub(super) fn owned_class(class: StorageClass) -> StorageClass {
    match class {
        StorageClass::Workgroup => class,
        _ => StorageClass::Function,
    }
}

impl Roots {
    pub(super) fn find(ir: &Ir, function: Op, types: &TypeConverter<'_>) -> Self {
        let cx = types.cx;
        let is_buffer = |&value: &Value| is_buffer(cx, ir.type_of(value));
        let root = |source, argument, global| Root {
            source,
            argument,
            global,
            buffer: source,
            storage: None,
            is_constant: false,
            group: 0,
        };
        let args = ir.body(function).map_or(&[][..], |entry| ir.args(entry)).iter().enumerate();
        let mut list: Vec<Root> =
            args.filter(|arg| is_buffer(arg.1)).map(|(at, &arg)| root(arg, Some(at), None)).collect();

        let (mut sets, mut nodes, mut swapped) = (UnionFind::<usize>::new_empty(), FxHashMap::default(), Vec::new());
        let mut node =
            |sets: &mut UnionFind<usize>, value: Value| *nodes.entry(value).or_insert_with(|| sets.new_set());
        for op in ir.walk(function).skip(1) {
            let mut made = ir.results(op).filter(is_buffer).peekable();
            match ir.kind(op) {
                memref::ALLOC | memref::ALLOCA | memref::GET_GLOBAL => {
                    let global = ir.attr(op, Name::NAME).and_then(|name| cx.name_value(name));
                    list.extend(made.map(|result| root(result, None, global)));
                }
                memref::ATOMIC_RMW if needs_swap(ir, op, types) => swapped.push(node(&mut sets, ir.operand(op, 1))),
                memref::GENERIC_ATOMIC_RMW => swapped.push(node(&mut sets, ir.operand(op, 0))),
                kind if kind == arith::SELECT || !ir.regions(op).is_empty() => {
                    // Only values of one type can take each other's place.
                    let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
                    let yielded = |&block| ir.terminator(block).map_or(&[][..], |end| ir.operands(end));
                    let inner = blocks.flat_map(|block| ir.args(*block).iter().chain(yielded(block)));
                    let mut firsts: FxHashMap<Type, usize> = FxHashMap::default();
                    for value in ir.operands(op).iter().chain(inner).copied().filter(is_buffer).chain(made) {
                        let node = node(&mut sets, value);
                        sets.union(*firsts.entry(ir.type_of(value)).or_insert(node), node);
                    }
                }
                _ => {
                    if let (Some(&view), Some(&source)) = (made.peek(), ir.operands(op).first()) {
                        let (view, source) = (node(&mut sets, view), node(&mut sets, source));
                        sets.union(view, source);
                    }
                }
            }
        }

        let mut members: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        for (number, root) in list.iter_mut().enumerate() {
            let node = node(&mut sets, root.source);
            root.group = sets.find_mut(node);
            members.entry(root.group).or_default().push(number);
        }
        Self {
            numbers: list.iter().enumerate().map(|(number, root)| (root.source, number)).collect(),
            groups: nodes.into_iter().map(|(value, node)| (value, sets.find_mut(node))).collect(),
            swapped: swapped.into_iter().map(|node| sets.find_mut(node)).collect(),
            list,
            members,
        }
    }

    pub(super) fn group_of(&self, value: Value) -> usize {
        self.groups.get(&value).copied().unwrap_or(usize::MAX)
    }

    /// The numbers of the roots in a group, in rising order.
    pub(super) fn members(&self, group: usize) -> &[usize] {
        self.members.get(&group).map_or(&[], |members| members)
    }

    pub(super) fn pick(&self, root: usize) -> Pick {
        Pick::Known { root, buffer: self.list[root].buffer }
    }

    pub(super) fn set_buffer(&mut self, source: Value, buffer: Value) {
        self.list[self.numbers[&source]].buffer = buffer;
    }

    /// Chooses how the root `source` is stored, and returns the type of its buffer.
    pub(super) fn settle(
        &mut self,
        types: &TypeConverter<'_>,
        source: Value,
        ty: Type,
        is_owned: bool,
    ) -> Result<Type> {
        let (root, class) = (&mut self.list[self.numbers[&source]], types.class_of(ty)?);
        let class = if is_owned { owned_class(class) } else { class };
        let (storage, flat) = flat_buffer(types, ty, class, self.swapped.contains(&root.group))?;
        root.storage = Some(storage);
        Ok(flat)
    }

    /// Makes the buffers of all roots that are not arguments.
    pub(super) fn allocate(&mut self, b: &mut Builder<'_>, types: &TypeConverter<'_>, globals: &Globals) -> Result<()> {
        for number in 0..self.list.len() {
            let Root { source, global, .. } = self.list[number];
            let Some(op) = b.ir.defining_op(source) else { continue };
            b.loc = b.ir.loc(op);
            self.list[number].buffer = if let Some(name) = global {
                let Some(global) = globals.0.get(&name) else {
                    bail!(b.loc, "the global '@{}' is not defined in this module", b.cx.text(name));
                };
                (self.list[number].storage, self.list[number].is_constant) = (Some(global.storage), global.is_constant);
                b.value_with(memref::GET_GLOBAL, global.ty, &[], &[(Name::NAME, b.cx.symbol_attr(name))])
            } else {
                let ty = b.type_of(source);
                check_allocation(types, ty, b.ir.kind(op) == memref::ALLOC).map_err(|error| error.or_at(b.loc))?;
                let flat = self.settle(types, source, ty, true).map_err(|error| error.or_at(b.loc))?;
                let attrs = &[(Name::OPERAND_SEGMENT_SIZES, b.cx.dense_array_attr(Type::I32, &[0, 0]))];
                let op = b.op(NewOp { results: &[flat], attrs, ..NewOp::of(memref::ALLOCA) });
                b.ir.result(op)
            };
        }
        Ok(())
    }
}

fn check_allocation(types: &TypeConverter<'_>, ty: Type, on_heap: bool) -> Result<()> {
    use StorageClass::{CrossWorkgroup, Function, Generic, Private, StorageBuffer, Workgroup};
    let (reason, help) = match types.class_of(ty)? {
        _ if extent(types.cx, strided(types.cx, ty)?).is_none() => {
            ("has a dynamic size, and an array needs a constant one", "allocate the largest size, and take a subview")
        }
        Workgroup | Function | Private => return Ok(()),
        StorageBuffer | CrossWorkgroup | Generic if !on_heap => return Ok(()),
        _ => ("is not memory that a kernel can allocate", "use 'memref.alloca', workgroup memory or a kernel argument"),
    };
    let message = format!("unhandled allocation type: '{}' {reason}", spell_type(types.cx, ty));
    Err(Diagnostic::error(Loc::UNKNOWN, message).with_help(help))
}

/// How a memref of type `ty` is stored in `class`, and the type of the buffer that holds it.
fn flat_buffer(types: &TypeConverter<'_>, ty: Type, class: StorageClass, swapped: bool) -> Result<(Storage, Type)> {
    let (cx, memref) = (types.cx, strided(types.cx, ty)?);
    let storage = Storage::choose(types, memref.element, class, swapped)?;
    let mut length = DYNAMIC;
    if let Some(elements) = extent(cx, memref) {
        let bits = u128::from(elements) * u128::from(storage.stride_bits(types)?);
        let is_addressed =
            matches!(class, StorageClass::CrossWorkgroup | StorageClass::Generic | StorageClass::PhysicalStorageBuffer);
        let too_large =
            |reason: &str| Diagnostic::error(Loc::UNKNOWN, format!("'{}' is too large: {reason}", spell_type(cx, ty)));
        if bits / 8 <= u128::from(u32::MAX) {
            length = storage.cells_for(elements).max(1) as i64;
        } else if !is_addressed {
            return Err(too_large("its size in bytes does not fit 32 bits"));
        }
        let width = types.options.index_width;
        if u128::from(elements) * u128::from(storage.units) > 1 << (width - 1) {
            let error = too_large(&format!("its elements do not fit an index of {width} bits"));
            return Err(if width == 32 { error.with_help("compile with an index width of 64") } else { error });
        }
    }
    Ok((storage, cx.memref_type(&[length], storage.cell, Some(cx.storage_class_attr(class)))))
}

struct Global {
    ty: Type,
    storage: Storage,
    is_constant: bool,
}

/// The module's `memref.global` ops.
pub(super) struct Globals(FxHashMap<Name, Global>);

impl Globals {
    /// Retypes the globals that some function uses, and drops the others.
    pub(super) fn flatten(ir: &mut Ir, module: Op, types: &TypeConverter<'_>, functions: &[Roots]) -> Result<Self> {
        let (mut globals, mut swapped) = (FxHashMap::default(), FxHashMap::<Name, bool>::default());
        for roots in functions {
            for (name, group) in roots.list.iter().filter_map(|root| Some((root.global?, root.group))) {
                *swapped.entry(name).or_default() |= roots.swapped.contains(&group);
            }
        }
        let Some(body) = ir.body(module) else { return Ok(Self(globals)) };
        for op in ir.take_ops(body) {
            if ir.kind(op) == memref::GLOBAL {
                let Some((&name, &swapped)) =
                    ir.symbol_name(types.cx, op).and_then(|name| swapped.get_key_value(&name))
                else {
                    continue;
                };
                globals.insert(name, flatten_global(ir, op, types, swapped).map_err(|error| error.or_at(ir.loc(op)))?);
            }
            ir.push_op(body, op);
        }
        Ok(Self(globals))
    }
}

fn flatten_global(ir: &mut Ir, op: Op, types: &TypeConverter<'_>, swapped: bool) -> Result<Global> {
    use StorageClass::{CrossWorkgroup, Function, Private, UniformConstant, Workgroup};
    let (cx, loc, is_opencl) = (types.cx, ir.loc(op), types.env.api() == Api::OpenCl);
    let ty = ir.attr(op, Name::TYPE).and_then(|ty| cx.type_value(ty)).unwrap_or(Type::NONE);
    let (is_constant, initial) = (ir.attr(op, Name::CONSTANT).is_some(), ir.attr(op, Name::INITIAL_VALUE));
    let has_values = initial.is_some_and(|initial| initial != Attr::UNIT);
    let class = match types.class_of(ty)? {
        _ if is_constant && has_values => {
            if is_opencl {
                UniformConstant
            } else {
                Private
            }
        }
        Workgroup if has_values => bail!(loc, "workgroup memory cannot have an initial value"),
        Workgroup => Workgroup,
        _ if initial.is_none() => {
            bail!(loc, "nothing outside the module can provide this global; pass it as an argument")
        }
        Private | Function if !is_opencl => Private,
        CrossWorkgroup if is_opencl => CrossWorkgroup,
        class => {
            bail!(loc, "a global that is written cannot be in the {class:?} storage class; pass it as an argument")
        }
    };
    let (storage, flat) = flat_buffer(types, ty, class, swapped)?;
    if let Some(AttrKind::Dense { bits, .. }) = initial.map(|initial| cx.attr(initial)) {
        let memref = strided(cx, ty)?;
        let count = extent(cx, memref).unwrap_or(u64::MAX);
        if count > limits::CONSTANT_ELEMENTS as u64 {
            bail!(loc, "this constant exceeds the limit of {} elements", limits::CONSTANT_ELEMENTS);
        }
        if memref.layout.is_some()
            || storage.units != 1
            || cx.bit_width(storage.cell).is_none() && storage.cell != Type::INDEX
        {
            bail!(loc, "an initial value needs scalar elements in the default layout");
        }
        let index = |&bits: &u64| storage.cell != Type::INDEX || cx.wrap_int(types.index, bits as i64) == bits as i64;
        if !bits.iter().all(index) {
            bail!(loc, "an element does not fit an index of {} bits", types.options.index_width);
        }
        let (length, cells) = storage.encode(bits, count as usize);
        let shape = Some([length as i64][..].into());
        let table = cx.intern_type(TypeKind::Tensor { shape, element: storage.cell, encoding: None });
        ir.set_attr(op, Name::INITIAL_VALUE, cx.dense_attr(table, cells));
    }
    ir.set_attr(op, Name::TYPE, cx.type_attr(flat));
    Ok(Global { ty: flat, storage, is_constant })
}
