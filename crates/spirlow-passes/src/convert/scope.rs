//! What rules put outside the current block: constants and variables at the top of a function, globals in its module.

use rustc_hash::{FxHashMap, FxHashSet};
use spirlow_dialects::spv;
use spirlow_ir::{Attr, AttrKind, Name, NamedAttr, NewOp, Op, OpKind, Region, Result, StorageClass, Type, Value};

use super::Converter;

const RECENT_INTS: usize = 7;

#[derive(Default)]
pub(super) struct FunctionScope {
    variables: Vec<Op>,
    prologue: Vec<Op>,
    hoisted: FxHashMap<(Attr, Type), Value>,
    /// Every access asks for its strides again, which need not be interned each time.
    recent_ints: [Option<(Type, i64, Value)>; RECENT_INTS],
}

#[derive(Default)]
pub(super) struct ModuleScope {
    globals: Vec<Op>,
    /// Filled on first use, since most modules never invent a name.
    taken: Option<FxHashSet<Name>>,
    written: Vec<Op>,
    counters: FxHashMap<Name, u32>,
    shared: FxHashMap<Attr, Name>,
    /// Whether its functions are all called from outside, as it has no kernel.
    pub(super) is_library: bool,
}

impl Converter<'_> {
    /// Converts the body of a function.
    pub(super) fn function_scope(&mut self, body: Region) -> Result<()> {
        self.function_scope_with(body, |_| Ok(()))
    }

    /// Converts the body of a function, after `prepare`, which may only build what is hoisted.
    pub(super) fn function_scope_with(
        &mut self,
        body: Region,
        prepare: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some(entry) = self.b.ir.entry(body) else { return Ok(()) };
        let inner = FunctionScope {
            prologue: Vec::with_capacity(32),
            hoisted: FxHashMap::with_capacity_and_hasher(32, Default::default()),
            ..FunctionScope::default()
        };
        let outer = std::mem::replace(&mut self.function, inner);
        let converted = prepare(self).and_then(|()| self.region_in_place(body));
        let FunctionScope { mut variables, mut prologue, .. } = std::mem::replace(&mut self.function, outer);
        variables.append(&mut prologue);
        self.b.ir.insert_ops(entry, 0, &variables);
        converted
    }

    /// Converts the body of a module.
    pub(super) fn module_scope(&mut self, module: Op, body: Region) -> Result<()> {
        let Some(block) = self.b.ir.entry(body) else { return Ok(()) };
        let written = self.b.ir.ops(block).to_vec();
        let is_kernel = |&op: &Op| crate::kernels::is_kernel(self.b.ir, op);
        let is_library = self.b.ir.kind(module) == spv::Module && !written.iter().any(is_kernel);
        let outer = std::mem::replace(&mut self.module, ModuleScope { written, is_library, ..ModuleScope::default() });
        let converted = self.function_scope(body);
        let inner = std::mem::replace(&mut self.module, outer);
        self.b.ir.insert_ops(block, 0, &inner.globals);
        converted
    }

    fn hoist(&mut self, kind: OpKind, name: Name, attr: Attr, ty: Type) -> Value {
        *self.function.hoisted.entry((attr, ty)).or_insert_with(|| {
            let op = self.b.ir.create(NewOp { results: &[ty], attrs: &[(name, attr)], ..NewOp::of(kind) }, self.b.loc);
            self.function.prologue.push(op);
            self.b.ir.result(op)
        })
    }

    /// A `spirv.Constant` of a converted type. A function has each one once.
    pub(crate) fn constant(&mut self, ty: Type, value: Attr) -> Value {
        self.hoist(spv::Constant, Name::VALUE, value, ty)
    }

    /// An integer or boolean constant of a converted type, in every lane.
    pub(crate) fn int(&mut self, ty: Type, value: i64) -> Value {
        let place = value as usize % RECENT_INTS;
        if let Some((_, _, constant)) = self.function.recent_ints[place].filter(|it| (it.0, it.1) == (ty, value)) {
            return constant;
        }
        let constant = self.constant(ty, self.cx.splat_attr(ty, value as u64));
        self.function.recent_ints[place] = Some((ty, value, constant));
        constant
    }

    /// A floating-point constant of a converted type, in every lane.
    pub(crate) fn float(&mut self, ty: Type, value: f64) -> Value {
        let bits = self.cx.as_float(self.cx.lane_type(ty)).map_or(0, |kind| kind.to_bits(value));
        self.constant(ty, self.cx.splat_attr(ty, bits))
    }

    /// A pointer to a new variable of the function.
    pub(crate) fn variable(&mut self, pointee: Type) -> Value {
        let results = &[self.cx.pointer_type(pointee, StorageClass::Function)];
        let attrs = &[(Name::STORAGE_CLASS, self.cx.storage_class_attr(StorageClass::Function))];
        let op = self.b.ir.create(NewOp { results, attrs, ..NewOp::of(spv::Variable) }, self.b.loc);
        self.function.variables.push(op);
        self.b.ir.result(op)
    }

    /// The pointer to a variable of the module.
    pub(crate) fn address_of(&mut self, global: Name, pointer: Type) -> Value {
        self.hoist(spv::AddressOf, Name::VARIABLE, self.cx.symbol_attr(global), pointer)
    }

    /// A symbol that the module does not have yet: `stem` and a number, which a `bare` one starts without.
    pub(crate) fn fresh_name(&mut self, stem: &str, bare: bool) -> Name {
        let (cx, ir, scope) = (self.cx, &*self.b.ir, &mut self.module);
        let written = || scope.written.iter().filter_map(|&op| ir.symbol_name(cx, op)).collect();
        let taken = scope.taken.get_or_insert_with(written);
        let stem_name = cx.name(stem);
        if bare && taken.insert(stem_name) {
            return stem_name;
        }
        let counter = scope.counters.entry(stem_name).or_default();
        loop {
            let name = cx.name(&format!("{stem}{counter}"));
            *counter += 1;
            if taken.insert(name) {
                return name;
            }
        }
    }

    /// Adds an op, such as a variable or a specialization constant, to the top of the module.
    pub(crate) fn add_to_module(&mut self, new: NewOp<'_>) -> Op {
        let op = self.b.ir.create(new, self.b.loc);
        self.module.globals.push(op);
        op
    }

    /// Adds a variable to the module.
    pub(crate) fn add_global(&mut self, name: Name, pointer: Type, extra: &[NamedAttr]) {
        let symbol = self.cx.intern_attr(AttrKind::String(name));
        let attrs = [&[(Name::SYM_NAME, symbol), (Name::TYPE, self.cx.type_attr(pointer))], extra].concat();
        self.add_to_module(NewOp { attrs: &attrs, ..NewOp::of(spv::GlobalVariable) });
    }

    /// The pointer to the module's one variable that has this attribute, such as a built-in. It is made on first use.
    pub(crate) fn shared_global(&mut self, stem: &str, pointer: Type, attr: NamedAttr) -> Value {
        let name = self.module.shared.get(&attr.1).copied().unwrap_or_else(|| {
            let (ir, ty) = (&*self.b.ir, Some(self.cx.type_attr(pointer)));
            let same = |&&op: &&Op| ir.attr(op, attr.0) == Some(attr.1) && ir.attr(op, Name::TYPE) == ty;
            let searched = if attr.0 == Name::BUILT_IN { &self.module.written[..] } else { &[] };
            let name = searched.iter().find(same).and_then(|&op| ir.symbol_name(self.cx, op)).unwrap_or_else(|| {
                let name = self.fresh_name(stem, true);
                self.add_global(name, pointer, &[attr]);
                name
            });
            self.module.shared.insert(attr.1, name);
            name
        });
        self.address_of(name, pointer)
    }
}
