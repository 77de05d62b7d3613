//! One op: the names of its results, its own name, and the generic form.

use smallvec::SmallVec;
use spirlow_dialects::row::Traits;
use spirlow_dialects::{builtin, find_op, op_name};
use spirlow_ir::{Attr, Block, Context, Diagnostic, Loc, Name, NamedAttr, NewOp, Op, OpKind, Region, Result, Type};
use spirlow_ir::{Types, Value, bail};

use super::Parser;
use super::types::integer_keyword;
use super::values::ValueName;
use crate::plan::Plan;
use crate::source::legacy;

/// The op that is being read.
pub(crate) struct OpState {
    pub kind: OpKind,
    /// Where its name is.
    pub loc: Loc,
    pub operands: SmallVec<[Value; 8]>,
    pub results: Types,
    pub attrs: SmallVec<[NamedAttr; 4]>,
    pub regions: SmallVec<[Region; 2]>,
    pub successors: SmallVec<[Block; 2]>,
}

/// The names before the `=`, each with the number of results that it stands for.
pub(super) type ResultNames = SmallVec<[(ValueName, u32); 2]>;

impl OpState {
    #[inline]
    pub(super) fn new(kind: OpKind, loc: Loc) -> Self {
        let (operands, results, attrs, regions, successors) = Default::default();
        Self { kind, loc, operands, results, attrs, regions, successors }
    }

    pub fn attr(&self, name: Name) -> Option<Attr> {
        self.attrs.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    /// Adds an attribute, or replaces the one of that name.
    #[inline]
    pub fn set(&mut self, name: Name, attr: Attr) {
        match self.attrs.iter_mut().find(|entry| entry.0 == name) {
            Some(entry) => entry.1 = attr,
            None => self.attrs.push((name, attr)),
        }
    }

    pub fn remove(&mut self, name: Name) -> Option<Attr> {
        let position = self.attrs.iter().position(|entry| entry.0 == name)?;
        Some(self.attrs.remove(position).1)
    }

    /// Sets `operandSegmentSizes`.
    pub fn set_segments(&mut self, cx: &Context, sizes: &[usize]) {
        let sizes: SmallVec<[i64; 16]> = sizes.iter().map(|&size| size as i64).collect();
        self.set(Name::OPERAND_SEGMENT_SIZES, cx.dense_array_attr(Type::I32, &sizes));
    }
}

impl<'a> Parser<'a> {
    /// Reads an op and appends it to `block`.
    #[inline]
    pub(super) fn op(&mut self, block: Block) -> Result<()> {
        self.ir.check_size(self.loc()).inspect_err(|_| self.host.give_up())?;
        if self.host.is_lenient() {
            self.host_op(block)
        } else if self.familiar_op(block)? {
            Ok(())
        } else {
            self.well_formed_op(block)
        }
    }

    pub(super) fn well_formed_op(&mut self, block: Block) -> Result<()> {
        let mut names = ResultNames::new();
        self.result_names(&mut names)?;
        let mut state = OpState::new(builtin::MODULE, self.loc());
        if self.peek() == b'"' {
            self.generic_form(&mut state)?;
        } else {
            self.custom_form(&mut state)?;
        }
        self.optional_location()?;
        if !legacy::upgrade(self, &mut state, block) {
            return Ok(());
        }
        let op = self.create(&state);
        self.name_results(op, &names)?;
        self.ir.push_op(block, op);
        Ok(())
    }

    #[inline]
    pub(super) fn create(&mut self, state: &OpState) -> Op {
        let OpState { kind, loc, operands, results, attrs, regions, successors } = state;
        self.ir.create(NewOp { kind: *kind, operands, results, attrs, regions, successors }, *loc)
    }

    /// `%a, %b:2 =`, or nothing.
    #[inline]
    pub(super) fn result_names(&mut self, names: &mut ResultNames) -> Result<()> {
        if !self.at_operand() {
            return Ok(());
        }
        loop {
            let name = self.value_name()?;
            let count = if self.eat(":") { self.integer()? } else { 1 };
            if count == 0 {
                bail!(name.loc(), "expected named operation to have at least 1 result");
            }
            names.push((name, count));
            if self.eat("=") {
                return Ok(());
            }
            if !self.eat(",") {
                return self.expected("'=' after SSA name");
            }
        }
    }

    #[inline]
    fn name_results(&mut self, op: Op, names: &[(ValueName, u32)]) -> Result<()> {
        let Some((first_name, _)) = names.first() else { return Ok(()) };
        let (defined, named) = (self.ir.results(op).len(), names.iter().map(|name| name.1 as usize).sum::<usize>());
        if defined == 0 {
            bail!(first_name.loc(), "cannot name an operation with no results");
        } else if defined != named {
            bail!(first_name.loc(), "operation defines {defined} results but was provided {named} to bind");
        }
        let mut position = 0;
        for &(name, count) in names {
            if let Some(first) = self.ir.results(op).nth(position) {
                self.define(name, first, count)?;
            }
            position += count as usize;
        }
        Ok(())
    }

    /// The op with a name as it is written, which may lack its dialect or have the old prefix `spv.`.
    #[inline]
    pub(super) fn op_named(&self, name: &str) -> Option<OpKind> {
        find_op(name).or_else(|| match name.strip_prefix("spv.") {
            Some(rest) => find_op(&format!("spirv.{rest}")),
            None => find_op(&format!("{}.{name}", self.default_dialect)).or_else(|| legacy::renamed(name)),
        })
    }

    #[inline]
    fn custom_form(&mut self, state: &mut OpState) -> Result<()> {
        let before = Loc::at(self.previous_end);
        let Some(name) = self.optional_keyword() else {
            return self.expected(if self.at_end() { "'}' before the end of the input" } else { "operation name" });
        };
        let Some(plan) = self.op_named(name).and_then(|kind| self.plans.of(kind)).filter(|plan| plan.has_custom_form())
        else {
            return legacy::parse(self, name, state).unwrap_or_else(|| unknown_op(name, state.loc, before));
        };
        state.kind = plan.kind;
        let outer_dialect = std::mem::replace(&mut self.default_dialect, plan.default_dialect);
        let undefined = self.values.undefined_count();
        let outcome = match plan.syntax {
            Some(syntax) => (syntax.parse)(self, state),
            None => self.by_plan(plan, state),
        };
        self.default_dialect = outer_dialect;
        outcome?;
        self.check_isolation(plan, state, undefined)
    }

    /// A name that an isolated op uses but does not define cannot be defined later.
    #[inline]
    fn check_isolation(&self, plan: &Plan, state: &OpState, undefined_before: usize) -> Result<()> {
        let isolated = plan.row.traits.contains(Traits::ISOLATED) && state.operands.is_empty();
        if isolated && self.values.undefined_count() > undefined_before {
            self.check_defined(state.loc)
        } else {
            Ok(())
        }
    }

    /// An op in generic form, with no names for its results. It is in no block yet.
    pub fn generic_op(&mut self) -> Result<Op> {
        let mut state = OpState::new(builtin::MODULE, self.loc());
        self.generic_form(&mut state)?;
        self.optional_location()?;
        Ok(self.create(&state))
    }

    /// `"name"(operands)[successors] <{properties}> (regions) {attributes} : type`
    fn generic_form(&mut self, state: &mut OpState) -> Result<()> {
        let undefined = self.values.undefined_count();
        state.kind = self.generic_name()?;
        let operands = self.operands_in("(", ")")?;
        if self.at("[") {
            self.list("[", "]", |p| p.successor().map(|block| state.successors.push(block)))?;
        }
        if self.eat("<") {
            self.properties(state)?;
        }
        if self.eat("(") {
            self.comma_list(|p| p.region(&[]).map(|region| state.regions.push(region)))?;
            self.expect(")")?;
        }
        self.optional_attr_dict(state)?;
        self.generic_type(state, &operands)?;
        self.plans.of(state.kind).map_or(Ok(()), |plan| self.check_isolation(plan, state, undefined))
    }

    fn generic_name(&mut self) -> Result<OpKind> {
        let loc = self.loc();
        let name = self.string()?;
        let text = self.cx.text(name);
        if text.is_empty() || text.contains('\0') {
            bail!(loc, "an operation name may not be empty or hold a null character");
        }
        if let Some(kind) = self.op_named(text).filter(|_| text.contains('.')) {
            return Ok(kind);
        }
        self.check_dialect(text, loc)?;
        Ok(OpKind::unregistered(name))
    }

    fn properties(&mut self, state: &mut OpState) -> Result<()> {
        let (loc, properties) = (self.loc(), self.attr()?);
        match self.cx.as_dictionary(properties) {
            _ if state.kind.position().is_err() => state.set(self.cx.name(crate::PROPERTIES), properties),
            Some(entries) => state.attrs.extend_from_slice(entries),
            None => bail!(loc, "invalid properties for op {}: expected a dictionary", op_name(self.cx, state.kind)),
        }
        self.expect(">")
    }

    fn generic_type(&mut self, state: &mut OpState, operands: &[super::Operand]) -> Result<()> {
        if !self.eat(":") {
            return self.expected("':' followed by operation type");
        }
        let (loc, ty) = (self.loc(), self.ty()?);
        let Some(function) = self.cx.as_function(ty) else { bail!(loc, "expected function type") };
        if function.inputs.len() != operands.len() {
            let plural = if operands.len() == 1 { "" } else { "s" };
            bail!(loc, "expected {} operand type{plural} but had {}", operands.len(), function.inputs.len());
        }
        state.results.extend_from_slice(&function.results);
        // LLVM 17 and older spell it so.
        if let Some(entry) = state.attrs.iter_mut().find(|entry| self.cx.text(entry.0) == "operand_segment_sizes")
            && state.kind.position().is_ok()
        {
            entry.0 = Name::OPERAND_SEGMENT_SIZES;
        }
        self.add_operands(state, operands, &function.inputs)
    }
}

/// The error for the word `name` at `loc`, after a token that ends at `before`.
#[cold]
fn unknown_op(name: &str, loc: Loc, before: Loc) -> Result<()> {
    if integer_keyword(name).is_some() {
        bail!(before, "expected operation name, but the type '{name}' follows");
    }
    let in_dialect = |dialect| Some(format!("{dialect}.{name}")).filter(|full| find_op(full).is_some());
    let help = match ["func", "builtin"].into_iter().find_map(in_dialect) {
        Some(full) => format!("here it needs its dialect: '{full}'"),
        None => "check its spelling; an op that Spirlow does not know is only read in generic form".into(),
    };
    Err(Diagnostic::error(loc, format!("custom op '{name}' is unknown")).with_help(help))
}
