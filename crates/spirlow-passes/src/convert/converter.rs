//! The walk, and what a rule can ask of it.

use smallvec::SmallVec;
use spirlow_dialects::row::Traits;
use spirlow_dialects::target::{Api, TargetEnv};
use spirlow_dialects::{Family, arith, builtin, family, gpu, op_name, spell_type, traits};
use spirlow_ir::{Block, Builder, Context, Diagnostic, EntityMap, Ir, Loc, Op, OpKind, Region, Result, Type, Types};
use spirlow_ir::{Value, Values, cfg};

use super::scope::{FunctionScope, ModuleScope};
use super::{ConvertOptions, Dialects, TypeConverter};

/// Values of the input are *old* and keep their source types. What stands for them in the output is *new*.
pub(crate) struct Converter<'a> {
    pub(crate) cx: &'a Context,
    pub(crate) b: Builder<'a>,
    pub(crate) env: &'a TargetEnv,
    pub(crate) types: TypeConverter<'a>,
    /// The workgroup size of the function being converted, if it is a kernel that states one.
    pub(crate) workgroup_size: Option<[u32; 3]>,
    /// Whether the module uses the Vulkan memory model, under which writes are published explicitly.
    pub(crate) vulkan_memory_model: bool,
    pub(super) module: ModuleScope,
    pub(super) function: FunctionScope,
    values: EntityMap<Value, Value>,
    /// The dialects to try, when ops may stay. Nothing when every op must convert.
    filter: Option<Dialects>,
    /// Whether ops may have stayed, so that a value may need a cast.
    partial: bool,
}

impl<'a> Converter<'a> {
    pub(super) fn new(
        cx: &'a Context,
        ir: &'a mut Ir,
        env: &'a TargetEnv,
        options: ConvertOptions,
        filter: Option<Dialects>,
    ) -> Self {
        let nowhere = ir.new_block(&[]);
        Self {
            cx,
            env,
            types: TypeConverter::new(cx, env, options),
            workgroup_size: None,
            vulkan_memory_model: false,
            module: ModuleScope::default(),
            function: FunctionScope::default(),
            values: EntityMap::default(),
            partial: filter.is_some(),
            filter,
            b: Builder::new(cx, ir, nowhere, Loc::UNKNOWN),
        }
    }

    pub(crate) fn is_opencl(&self) -> bool {
        self.env.api() == Api::OpenCl
    }

    /// Whether ops that have no rule stay, as in `opt`.
    pub(crate) fn is_partial(&self) -> bool {
        self.partial
    }

    /// The reason why a rule does not take an op. The walk adds the op's name and place.
    pub(crate) fn decline<T>(&self, reason: impl Into<String>) -> Result<T> {
        Err(Diagnostic::error(Loc::UNKNOWN, reason))
    }

    /// Declines an op that no rule is for.
    pub(crate) fn no_rule(&self) -> Result<()> {
        self.decline("it has no form in SPIR-V")
    }

    #[inline]
    pub(crate) fn ty(&mut self, source: Type) -> Result<Type> {
        self.types.convert(source)
    }

    pub(crate) fn tys(&mut self, sources: &[Type]) -> Result<Types> {
        let mut types = Types::from_slice(sources);
        types.iter_mut().try_for_each(|ty| self.ty(*ty).map(|converted| *ty = converted))?;
        Ok(types)
    }

    /// The converted type of the first result.
    #[inline]
    pub(crate) fn result_type(&mut self, op: Op) -> Result<Type> {
        self.ty(self.b.ir.result_type(op))
    }

    /// The new value for an old one.
    #[inline]
    pub(crate) fn value(&mut self, old: Value) -> Result<Value> {
        let new = self.values.resolve(old);
        if !self.partial && new != old {
            return Ok(new);
        }
        self.value_at_edge(old, new)
    }

    #[inline(never)]
    fn value_at_edge(&mut self, old: Value, new: Value) -> Result<Value> {
        let ty = self.ty(self.b.type_of(old))?;
        Ok(self.converted_constant(new).unwrap_or_else(|| self.retyped(new, ty)))
    }

    /// A constant that stayed needs no cast: its converted users get a converted copy.
    fn converted_constant(&mut self, value: Value) -> Option<Value> {
        let constant = self.b.ir.defining_op(value).filter(|&op| self.b.ir.kind(op) == arith::CONSTANT)?;
        super::scalar::convert(self, constant).ok()?;
        self.values.remove(value)
    }

    pub(crate) fn values(&mut self, old: &[Value]) -> Result<Values> {
        let mut values = Values::from_slice(old);
        self.renew(&mut values).map(|()| values)
    }

    #[inline]
    fn renew(&mut self, values: &mut [Value]) -> Result<()> {
        values.iter_mut().try_for_each(|value| self.value(*value).map(|new| *value = new))
    }

    #[inline]
    pub(crate) fn operand(&mut self, op: Op, index: usize) -> Result<Value> {
        self.value(self.b.ir.operand(op, index))
    }

    pub(crate) fn operands(&mut self, op: Op) -> Result<Values> {
        let mut values = Values::from_slice(self.b.ir.operands(op));
        self.renew(&mut values).map(|()| values)
    }

    /// Makes `new` stand for `old`.
    #[inline]
    pub(crate) fn define(&mut self, old: Value, new: Value) {
        self.values.insert(old, new);
    }

    /// Ends a rule for an op with one result.
    #[inline]
    pub(crate) fn done(&mut self, op: Op, new: Value) -> Result<()> {
        self.define(self.b.ir.result(op), new);
        Ok(())
    }

    /// Ends a rule for an op with any number of results.
    pub(crate) fn done_with(&mut self, op: Op, new: &[Value]) -> Result<()> {
        self.b.ir.results(op).zip(new).for_each(|(old, &new)| self.define(old, new));
        Ok(())
    }

    /// The whole rule for an op that is one `spirv` op on the same operands.
    pub(crate) fn direct(&mut self, op: Op, kind: OpKind) -> Result<()> {
        let ty = self.result_type(op)?;
        let new = if let &[lhs, rhs] = self.b.ir.operands(op) {
            let operands = [self.value(lhs)?, self.value(rhs)?];
            self.b.value(kind, ty, &operands)
        } else {
            let operands = self.operands(op)?;
            self.b.value(kind, ty, &operands)
        };
        self.done(op, new)
    }

    /// An old value of type `source` that `new` stands for, so that an expansion can use what a rule has built.
    pub(crate) fn as_source(&mut self, new: Value, source: Type) -> Value {
        let old = self.b.ir.placeholder(source);
        self.define(old, new);
        old
    }

    /// Builds source ops over old values, converts them all, and gives the new values of those that `build` returns.
    pub(crate) fn through_source(&mut self, build: impl FnOnce(&mut Builder<'a>) -> Values) -> Result<Values> {
        let scratch = self.b.ir.new_block(&[]);
        let built = self.b.within(scratch, build);
        self.convert_built(scratch, &built)
    }

    fn convert_built(&mut self, scratch: Block, built: &[Value]) -> Result<Values> {
        let filter = self.filter.take();
        let converted = self.b.ir.take_ops(scratch).into_iter().try_for_each(|op| self.apply_rule(op));
        self.filter = filter;
        converted?;
        self.values(built)
    }

    /// The whole rule for an op that other source ops can say. `build` is given the op's old operands.
    pub(crate) fn expand(&mut self, op: Op, build: impl FnOnce(&mut Builder<'a>, &[Value]) -> Value) -> Result<()> {
        let operands = Values::from_slice(self.b.ir.operands(op));
        let new = self.through_source(|b| Values::from_slice(&[build(b, &operands)]))?;
        self.done_with(op, &new)
    }

    /// Converts the ops of `block` at the cursor, all but its terminator, whose operands it returns as new values.
    pub(super) fn inline_block(&mut self, block: Block, args: &[Value]) -> Result<Values> {
        for (position, &new) in args.iter().enumerate() {
            self.define(self.b.ir.args(block)[position], new);
        }
        let Some(terminator) = self.b.ir.terminator(block) else { return Ok(Values::new()) };
        let loc = self.b.loc;
        for position in 0..self.b.ir.ops(block).len() - 1 {
            self.visit(self.b.ir.ops(block)[position])?;
        }
        self.b.loc = loc;
        self.operands(terminator)
    }

    /// Converts the blocks of a region where they are.
    pub(super) fn region_in_place(&mut self, region: Region) -> Result<()> {
        let home = self.b.block;
        if self.b.ir.blocks(region).len() > 1 && self.takes(Dialects::CF) {
            super::branches::convert_block_arguments(self, region);
        }
        for block in cfg::definitions_first(self.b.ir, region) {
            self.b.block = block;
            self.b.ir.take_ops(block).into_iter().try_for_each(|op| self.visit(op))?;
        }
        self.b.block = home;
        Ok(())
    }

    fn takes(&self, dialect: Dialects) -> bool {
        self.filter.is_none_or(|filter| filter.contains(dialect))
    }

    pub(super) fn visit(&mut self, op: Op) -> Result<()> {
        let (block, loc) = (self.b.block, self.b.ir.loc(op));
        let start = self.b.ir.ops(block).len();
        self.b.loc = loc;
        match self.apply_rule(op) {
            Ok(()) => self.b.ir.check_size(loc),
            Err(declined) if declined.loc() == Loc::UNKNOWN => {
                if self.filter.is_none() {
                    let name = op_name(self.cx, self.b.ir.kind(op));
                    return Err(declined.within(format_args!("cannot lower '{name}'")).or_at(loc));
                }
                (self.b.block, self.b.loc) = (block, loc);
                self.b.ir.truncate_ops(block, start);
                self.keep(op)
            }
            other => other,
        }
    }

    fn apply_rule(&mut self, op: Op) -> Result<()> {
        let kind = self.b.ir.kind(op);
        let (dialect, rule): (_, fn(&mut Self, Op) -> Result<()>) = match family(kind) {
            Some(Family::Arith) => (Dialects::ARITH, super::scalar::convert),
            Some(Family::Math) => (Dialects::MATH, super::scalar::convert),
            Some(Family::Index) => (Dialects::INDEX, super::scalar::convert),
            Some(Family::Ub) => (Dialects::UB, super::scalar::convert),
            Some(Family::Complex) => (Dialects::COMPLEX, super::scalar::convert),
            Some(Family::Tensor) => (Dialects::TENSOR, super::scalar::convert),
            Some(Family::MemRef) => (Dialects::MEMREF, super::memory::convert),
            Some(Family::Scf) => (Dialects::SCF, super::structured::convert),
            Some(Family::Cf) => (Dialects::CF, super::branches::convert),
            Some(Family::Vector) => (Dialects::VECTOR, super::vector::convert),
            Some(Family::Func) => (Dialects::FUNC, super::functions::convert),
            Some(Family::Gpu) if kind == gpu::FUNC || kind == gpu::RETURN => (Dialects::GPU, super::functions::convert),
            Some(Family::Gpu) => (Dialects::GPU, super::gpu::convert),
            Some(Family::Builtin) if kind == builtin::UNREALIZED_CONVERSION_CAST && self.filter.is_none() => {
                return self.forward_cast(op);
            }
            Some(family) if family.is_spirv() => return self.keep(op),
            _ => return self.no_rule(),
        };
        if !self.takes(dialect) {
            return self.no_rule();
        }
        rule(self, op)?;
        // Only constants and symbols, which have no operands, are looked at again, unless the conversion is partial.
        if !self.partial && !self.b.ir.operands(op).is_empty() {
            self.b.ir.release(op);
        }
        Ok(())
    }

    /// A cast that an earlier conversion left between two types that convert to the same one.
    fn forward_cast(&mut self, op: Op) -> Result<()> {
        let (results, operands) = (self.tys(&self.b.ir.result_types(op))?, self.operands(op)?);
        if results == self.b.ir.types_of(&operands) { self.done_with(op, &operands) } else { self.no_rule() }
    }

    /// Leaves an op in the program, and converts what is inside it.
    fn keep(&mut self, op: Op) -> Result<()> {
        for position in 0..self.b.ir.operands(op).len() {
            let old = self.b.ir.operand(op, position);
            let (new, ty) = (self.values.resolve(old), self.b.type_of(old));
            if !self.partial && self.b.type_of(new) != ty {
                return self.decline(format!("its operand of type '{}' is not native here", spell_type(self.cx, ty)));
            }
            self.b.ir.operands_mut(op)[position] = self.retyped(new, ty);
        }
        self.b.ir.push_op(self.b.block, op);
        self.convert_inside(op)
    }

    pub(super) fn convert_inside(&mut self, op: Op) -> Result<()> {
        let traits = traits(self.b.ir.kind(op));
        for region in SmallVec::<[Region; 2]>::from_slice(self.b.ir.regions(op)) {
            if traits.contains(Traits::SYMBOL_TABLE) {
                self.module_scope(op, region)?;
            } else if traits.contains(Traits::ISOLATED) {
                self.function_scope(region)?;
            } else {
                self.region_in_place(region)?;
            }
        }
        Ok(())
    }

    /// `value` as a value of type `ty`, through a cast if it must be.
    pub(super) fn retyped(&mut self, value: Value, ty: Type) -> Value {
        if self.b.type_of(value) == ty {
            return value;
        }
        let ir = &*self.b.ir;
        match ir.defining_op(value).map(|op| (ir.kind(op), ir.operands(op), ir.results(op).len())) {
            Some((builtin::UNREALIZED_CONVERSION_CAST, &[source], 1)) if ir.type_of(source) == ty => source,
            _ => self.b.value(builtin::UNREALIZED_CONVERSION_CAST, ty, &[value]),
        }
    }
}
