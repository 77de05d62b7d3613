//! Making kernels in Rust with no text, for compilers that generate them.
//!
//! Ops go by their MLIR names, so all that the compiler takes can be built. A mistake does not stop the building:
//! [`Builder::finish`] reports the first one.
//!
//! ```
//! use spirlow::builder::{Attribute, Builder, Type};
//!
//! let mut b = Builder::new("kernels");
//! b.kernel("scale", [64, 1, 1], &[Type::F32, Type::F32.memref(&[None])], |b, arguments| {
//!     let (factor, data) = (arguments[0], arguments[1]);
//!     let i = b.value_with("gpu.global_id", &[], &[("dimension", Attribute::Name("x"))]);
//!     let zero = b.int(&Type::INDEX, 0);
//!     let length = b.value("memref.dim", &[data, zero]);
//!     let inside = b.value_with("arith.cmpi", &[i, length], &[("predicate", Attribute::Name("ult"))]);
//!     b.if_then(inside, |b| {
//!         let old = b.value("memref.load", &[data, i]);
//!         let new = b.value("arith.mulf", &[old, factor]);
//!         b.op("memref.store", &[new, data, i], &[], &[]);
//!     });
//! });
//! let binary = b.finish()?.compile(&spirlow::Options::new())?;
//! assert_eq!(binary.reflection.kernels[0].arguments[1].to_string(), "memref<?xf32>");
//! # Ok::<(), spirlow::Error>(())
//! ```

mod types;

use std::sync::atomic::{AtomicU64, Ordering};

use spirlow_dialects::row::{AttrForm, Link, Place, Row};
use spirlow_dialects::{find_op, func, gpu, row, scf};
use spirlow_ir::{self as ir, Block, Context, Diagnostic, Ir, Loc, Name, NamedAttr, NewOp, Op, OpKind, Region};
use spirlow_ir::{Result, bail, limits};

pub use self::types::{Attribute, Type};
use crate::error::{Source, locate};
use crate::{Error, ErrorKind, Module};

/// The result of an op, or an argument. It belongs to the builder that made it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Value {
    builder: u64,
    inner: ir::Value,
}

/// Builds one `gpu.module`. Each op is added after the last one.
pub struct Builder {
    id: u64,
    cx: Context,
    ir: Ir,
    module: Op,
    block: Block,
    depth: usize,
    /// The result types of each function so far.
    functions: std::collections::HashMap<String, ir::Types>,
    mistake: Option<Diagnostic>,
}

impl Builder {
    /// An empty module called `name`.
    pub fn new(name: &str) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let (cx, mut ir) = (Context::new(), Ir::default());
        let block = ir.new_block(&[]);
        let (regions, attrs) = (&[ir.new_region(&[block])], &[(Name::SYM_NAME, cx.string_attr(name))]);
        let module = ir.create(NewOp { regions, attrs, ..NewOp::of(gpu::MODULE) }, Loc::UNKNOWN);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Self { id, cx, ir, module, block, depth: 1, functions: Default::default(), mistake: None }
    }

    /// The verified module, or the first mistake.
    pub fn finish(self) -> Result<Module, Error> {
        if let Some(mistake) = self.mistake {
            return Err(locate(ErrorKind::Verify, &mistake, Source::Unknown));
        }
        let module = Module::built(self.cx, self.ir, self.module);
        module.verify().map(|()| module)
    }

    /// Adds an entry point. `body` gets its arguments.
    pub fn kernel(
        &mut self,
        name: &str,
        workgroup_size: [u32; 3],
        inputs: &[Type],
        body: impl FnOnce(&mut Self, &[Value]),
    ) {
        let inputs = self.intern(inputs);
        let (region, _) = self.region(&inputs, gpu::RETURN, |b, arguments| {
            body(b, arguments);
            Vec::new()
        });
        let attrs = [
            (Name::SYM_NAME, self.cx.string_attr(name)),
            (Name::FUNCTION_TYPE, self.cx.type_attr(self.cx.function_type(&inputs, &[]))),
            (Name::GPU_KERNEL, ir::Attr::UNIT),
            (Name::KNOWN_BLOCK_SIZE, self.cx.dense_array_attr(ir::Type::I32, &workgroup_size.map(i64::from))),
        ];
        self.push(gpu::FUNC, &[], &[], &attrs, &[region]);
    }

    /// Adds a function for [`Builder::call`]. `body` gets its arguments and returns its results.
    pub fn function(&mut self, name: &str, inputs: &[Type], body: impl FnOnce(&mut Self, &[Value]) -> Vec<Value>) {
        let inputs = self.intern(inputs);
        let (region, results) = self.region(&inputs, func::RETURN, body);
        let ty = self.cx.type_attr(self.cx.function_type(&inputs, &results));
        let attrs = [(Name::SYM_NAME, self.cx.string_attr(name)), (Name::FUNCTION_TYPE, ty)];
        self.push(func::FUNC, &[], &[], &attrs, &[region]);
        self.functions.insert(name.into(), results);
    }

    /// Calls a function that has been added.
    pub fn call(&mut self, name: &str, arguments: &[Value]) -> Vec<Value> {
        let results = self.functions.get(name).cloned().unwrap_or_default();
        let attrs = [(Name::CALLEE, self.cx.symbol_attr(self.cx.name(name)))];
        self.push(func::CALL, arguments, &results, &attrs, &[])
    }

    /// Any op that has no regions, with results of the given types.
    pub fn op(
        &mut self,
        name: &str,
        operands: &[Value],
        attributes: &[(&str, Attribute<'_>)],
        results: &[Type],
    ) -> Vec<Value> {
        let results = self.intern(results);
        self.named(name, operands, attributes, &results)
    }

    /// An op whose one result has a type that follows from its operands.
    pub fn value(&mut self, name: &str, operands: &[Value]) -> Value {
        self.value_with(name, operands, &[])
    }

    /// Like [`Builder::value`], for an op with attributes.
    pub fn value_with(&mut self, name: &str, operands: &[Value], attributes: &[(&str, Attribute<'_>)]) -> Value {
        let inner = self.unwrap(operands);
        let inferred = definition(name).and_then(|(_, row)| result_type(&self.cx, row, &self.ir.types_of(&inner)));
        let ty = self.note(inferred).unwrap_or(ir::Type::NONE);
        self.named(name, operands, attributes, &[ty])[0]
    }

    /// An integer or index constant. For a vector, every lane has this value.
    pub fn int(&mut self, ty: &Type, value: i64) -> Value {
        self.op("arith.constant", &[], &[("value", Attribute::Int(value))], std::slice::from_ref(ty))[0]
    }

    /// A floating-point constant. For a vector, every lane has this value.
    pub fn float(&mut self, ty: &Type, value: f64) -> Value {
        self.op("arith.constant", &[], &[("value", Attribute::Float(value))], std::slice::from_ref(ty))[0]
    }

    /// An `scf.if` with no results and no other branch.
    pub fn if_then(&mut self, condition: Value, then: impl FnOnce(&mut Self)) {
        let then = |b: &mut Self| {
            then(b);
            Vec::new()
        };
        self.if_else(condition, then, |_| Vec::new());
    }

    /// An `scf.if`. Its results are what the branch that is taken returns.
    pub fn if_else(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Vec<Value>,
        otherwise: impl FnOnce(&mut Self) -> Vec<Value>,
    ) -> Vec<Value> {
        let (then, results) = self.region(&[], scf::YIELD, |b, _| then(b));
        let (otherwise, _) = self.region(&[], scf::YIELD, |b, _| otherwise(b));
        self.push(scf::IF, &[condition], &results, &[], &[then, otherwise])
    }

    /// An `scf.for` over `[start, end, step]`. `body` gets the counter and the carried values, and returns the next.
    pub fn for_loop(
        &mut self,
        bounds: [Value; 3],
        initial: &[Value],
        body: impl FnOnce(&mut Self, Value, &[Value]) -> Vec<Value>,
    ) -> Vec<Value> {
        let types = self.types_of(&[&bounds[..1], initial].concat());
        let (region, _) = self.region(&types, scf::YIELD, |b, arguments| body(b, arguments[0], &arguments[1..]));
        self.push(scf::FOR, &[&bounds, initial].concat(), &types[1..], &[], &[region])
    }

    /// An `scf.while`. Both closures get the carried values; `body` returns the next.
    pub fn while_loop(
        &mut self,
        initial: &[Value],
        condition: impl FnOnce(&mut Self, &[Value]) -> Value,
        body: impl FnOnce(&mut Self, &[Value]) -> Vec<Value>,
    ) -> Vec<Value> {
        let types = self.types_of(initial);
        let (before, _) =
            self.region(&types, scf::CONDITION, |b, carried| [&[condition(b, carried)], carried].concat());
        let (after, _) = self.region(&types, scf::YIELD, body);
        self.push(scf::WHILE, initial, &types, &[], &[before, after])
    }

    fn note<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|mistake| self.mistake.get_or_insert(mistake)).ok()
    }

    fn fail(&mut self, message: String) {
        self.mistake.get_or_insert(Diagnostic::error(Loc::UNKNOWN, message));
    }

    fn intern(&mut self, types: &[Type]) -> ir::Types {
        types.iter().map(|ty| self.note(ty.intern(&self.cx)).unwrap_or(ir::Type::NONE)).collect()
    }

    fn unwrap(&mut self, values: &[Value]) -> ir::Values {
        let own = |value: &Value| {
            if value.builder == self.id {
                return value.inner;
            }
            self.fail("a value from another builder was used".into());
            self.ir.placeholder(ir::Type::NONE)
        };
        values.iter().map(own).collect()
    }

    fn types_of(&mut self, values: &[Value]) -> ir::Types {
        let inner = self.unwrap(values);
        self.ir.types_of(&inner)
    }

    fn wrap(&self, values: impl IntoIterator<Item = ir::Value>) -> Vec<Value> {
        values.into_iter().map(|inner| Value { builder: self.id, inner }).collect()
    }

    fn named(
        &mut self,
        name: &str,
        operands: &[Value],
        attributes: &[(&str, Attribute<'_>)],
        results: &[ir::Type],
    ) -> Vec<Value> {
        let (kind, row) = self.note(definition(name)).unwrap_or((scf::YIELD, &Row::EMPTY));
        let mut attrs: Vec<NamedAttr> = Vec::new();
        for &(key, value) in attributes {
            let form = row.attrs.iter().find(|slot| slot.name == key).map_or(AttrForm::Any, |slot| slot.form);
            match (self.cx.name(key), value.intern(&self.cx, form, results.first().copied())) {
                (key, Some(attr)) if attrs.iter().all(|given| given.0 != key) => attrs.push((key, attr)),
                _ => self.fail(format!("'{name}' op: {value:?} does not suit the attribute '{key}'")),
            }
        }
        self.push(kind, operands, results, &attrs, &[])
    }

    fn push(
        &mut self,
        kind: OpKind,
        operands: &[Value],
        results: &[ir::Type],
        attrs: &[NamedAttr],
        regions: &[Region],
    ) -> Vec<Value> {
        let operands = &self.unwrap(operands);
        let op = self.ir.create(NewOp { operands, results, attrs, regions, ..NewOp::of(kind) }, Loc::UNKNOWN);
        self.ir.push_op(self.block, op);
        self.wrap(self.ir.results(op))
    }

    /// A region whose terminator takes what `body` returns, and the types of that.
    fn region(
        &mut self,
        inputs: &[ir::Type],
        terminator: OpKind,
        body: impl FnOnce(&mut Self, &[Value]) -> Vec<Value>,
    ) -> (Region, ir::Types) {
        let block = self.ir.new_block(inputs);
        let (arguments, outer) = (self.wrap(self.ir.args(block).to_vec()), std::mem::replace(&mut self.block, block));
        self.depth += 1;
        if self.depth > limits::REGION_DEPTH {
            self.fail(format!("regions are nested past the limit of {}", limits::REGION_DEPTH));
        }
        let results = body(self, &arguments);
        self.push(terminator, &results, &[], &[], &[]);
        (self.block, self.depth) = (outer, self.depth - 1);
        (self.ir.new_region(&[block]), self.types_of(&results))
    }
}

impl std::fmt::Debug for Builder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Builder").field("mistake", &self.mistake).finish_non_exhaustive()
    }
}

fn definition(name: &str) -> Result<(OpKind, &'static Row)> {
    match find_op(name).and_then(|kind| Some((kind, row(kind)?))) {
        Some(found) => Ok(found),
        None => bail!(Loc::UNKNOWN, "there is no op called '{name}'"),
    }
}

/// What the row's links say of its one result, given the types of the operands.
fn result_type(cx: &Context, row: &Row, operands: &[ir::Type]) -> Result<ir::Type> {
    let operand =
        |place| if let Place::Operand(slot) = place { operands.get(usize::from(slot)).copied() } else { None };
    let like_result = || row.operands.iter().position(|slot| matches!(slot.link, Link::Same(Place::Result(0))));
    let inferred = match row.results {
        [result] => match result.link {
            Link::Fixed(ty) => Some(ty),
            Link::Same(place) => operand(place),
            Link::Derived(place, derivation) => operand(place).and_then(|ty| (derivation.derive)(cx, ty)),
            Link::Free | Link::OfAttr(_) => like_result().and_then(|slot| operands.get(slot).copied()),
        },
        _ => None,
    };
    inferred.ok_or_else(|| {
        Diagnostic::error(
            Loc::UNKNOWN,
            format!("'{}' op has no one result whose type follows from these operands", row.name),
        )
        .with_help("name its result types with `Builder::op`")
    })
}
