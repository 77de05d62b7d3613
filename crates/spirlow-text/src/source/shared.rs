//! The constructs that the custom forms of several source dialects share.

use smallvec::SmallVec;
use spirlow_dialects::{op_name, operand_group, spell_type};
use spirlow_ir::{Attr, DYNAMIC, Diagnostic, Loc, Name, Op, OpKind, Result, Shape, Type, Value, VectorType};

use crate::parser::{Argument, OpState, Operands, Parser};
use crate::printer::Printer;

pub(super) type Arguments = SmallVec<[Argument; 4]>;

impl<'a> Parser<'a> {
    /// An error about the op as a whole.
    #[cold]
    pub(super) fn fault(&self, state: &OpState, loc: Loc, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error(loc, format!("custom op '{}' {message}", op_name(self.cx, state.kind)))
    }

    pub(super) fn set(&self, state: &mut OpState, name: &str, attr: Attr) {
        state.set(self.cx.name(name), attr);
    }

    /// Sets a unit attribute if its keyword comes next.
    pub(super) fn flag(&mut self, state: &mut OpState, keyword: &str, name: &str) {
        if self.eat(keyword) {
            self.set(state, name, Attr::UNIT);
        }
    }

    /// Reads an operand whose type is known, and adds it.
    pub(super) fn operand_of(&mut self, state: &mut OpState, ty: Type) -> Result<()> {
        let operand = self.operand()?;
        self.add_operand(state, operand, ty)
    }

    /// Reads indices between two brackets and adds them. Gives their number.
    pub(super) fn indices_in(&mut self, state: &mut OpState, open: &str, close: &str) -> Result<usize> {
        let operands = self.operands_in(open, close)?;
        self.add_operands_of(state, &operands, Type::INDEX).map(|()| operands.len())
    }

    /// `[1, %i]`: a list in which `DYNAMIC` stands for each value, and those values.
    pub(super) fn mixed_list(&mut self, open: &str, close: &str) -> Result<(Attr, Operands)> {
        let (mut entries, mut operands) = (Shape::new(), Operands::new());
        self.list(open, close, |p| {
            if p.at_operand() {
                operands.push(p.operand()?);
                entries.push(DYNAMIC);
            } else {
                let Some(entry) = p.optional_integer()? else { return p.error("expected SSA value or integer") };
                entries.push(entry);
            }
            Ok(())
        })?;
        Ok((self.cx.dense_array_attr(Type::I64, &entries), operands))
    }

    /// `(%a = %x, %b = %y)`. The arguments get their types from [`Parser::assign`].
    pub(super) fn assignments(&mut self) -> Result<(Arguments, Operands)> {
        let (mut arguments, mut operands) = (Arguments::new(), Operands::new());
        self.list("(", ")", |p| {
            arguments.push(p.argument_of(Type::NONE)?);
            p.expect("=")?;
            p.operand().map(|operand| operands.push(operand))
        })?;
        Ok((arguments, operands))
    }

    /// Adds the operands of a list of assignments, and gives their types to its arguments.
    pub(super) fn assign(
        &mut self,
        state: &mut OpState,
        list: (Arguments, Operands),
        types: &[Type],
    ) -> Result<Arguments> {
        let (mut arguments, operands) = list;
        if arguments.len() != types.len() {
            let message = format_args!("has {} initial values, but {} types for them", arguments.len(), types.len());
            return Err(self.fault(state, state.loc, message));
        }
        arguments.iter_mut().zip(types).for_each(|(argument, &ty)| argument.ty = ty);
        self.add_operands(state, &operands, types).map(|()| arguments)
    }

    /// `keyword(%a = %x) -> (types)`, or nothing. The types are also those of the op's results.
    pub(super) fn carried_values(&mut self, state: &mut OpState, keyword: &str) -> Result<Arguments> {
        if !self.eat(keyword) {
            return Ok(Arguments::new());
        }
        let list = self.assignments()?;
        self.expect("->")?;
        let types = self.result_types()?;
        state.results.extend_from_slice(&types);
        self.assign(state, list, &types)
    }

    /// `(%i, %j)`, as the indices that a region takes.
    pub(super) fn induction_variables(&mut self) -> Result<Arguments> {
        let mut variables = Arguments::new();
        self.list("(", ")", |p| p.argument_of(Type::INDEX).map(|variable| variables.push(variable)))?;
        Ok(variables)
    }

    /// Adds a region that may leave out its terminator.
    pub(super) fn body(&mut self, state: &mut OpState, arguments: &[Argument], terminator: OpKind) -> Result<()> {
        let region = self.region(arguments)?;
        self.ensure_terminator(region, terminator, state.loc);
        state.regions.push(region);
        Ok(())
    }

    /// `-> (types) { ... } else { ... } {attributes}`
    pub(super) fn arms(&mut self, state: &mut OpState, terminator: OpKind) -> Result<()> {
        state.results = self.optional_arrow_types()?;
        self.body(state, &[], terminator)?;
        if self.eat("else") {
            self.body(state, &[], terminator)?;
        } else {
            state.regions.push(self.ir.new_region(&[]));
        }
        self.optional_attr_dict(state)
    }

    /// A type that must be a vector.
    pub(super) fn expect_vector(&mut self, state: &OpState) -> Result<(Type, &'a VectorType)> {
        let (loc, ty) = (self.loc(), self.ty()?);
        let wrong =
            || self.fault(state, loc, format_args!("expected a vector type, but got '{}'", spell_type(self.cx, ty)));
        Ok((ty, self.cx.as_vector(ty).ok_or_else(wrong)?))
    }

    /// A type that must be a ranked memref, and its element.
    pub(super) fn expect_memref(&mut self, state: &OpState) -> Result<(Type, Type)> {
        let (loc, ty) = (self.loc(), self.ty()?);
        let wrong =
            || self.fault(state, loc, format_args!("expected a ranked memref, but got '{}'", spell_type(self.cx, ty)));
        Ok((ty, self.cx.as_memref(ty).ok_or_else(wrong)?.element))
    }
}

impl<'a> Printer<'a> {
    pub(super) fn named_attr(&self, op: Op, name: &str) -> Option<Attr> {
        self.ir.attr(op, self.cx.name(name))
    }

    pub(super) fn group(&self, op: Op, slot: usize) -> &'a [Value] {
        operand_group(self.cx, self.ir, op, slot)
    }

    /// The arguments of the op's first region.
    pub(super) fn body_arguments(&self, op: Op) -> Option<&'a [Value]> {
        Some(self.ir.args(self.ir.body(op)?))
    }

    /// The dictionary of all attributes but these.
    pub(super) fn other_attrs(&mut self, op: Op, elided: &[&str]) {
        let elided: SmallVec<[Name; 8]> = elided.iter().map(|name| self.cx.name(name)).collect();
        self.attr_dict(op, &elided);
    }

    /// Prints `text` if the op has this attribute.
    pub(super) fn flag(&mut self, op: Op, name: &str, text: &str) {
        if self.named_attr(op, name).is_some() {
            self.text(text);
        }
    }

    pub(super) fn value_after(&mut self, text: &str, value: Value) {
        self.text(text);
        self.value(value);
    }

    pub(super) fn type_after(&mut self, text: &str, value: Value) {
        self.text(text);
        self.type_of(value);
    }

    pub(super) fn values_in(&mut self, open: &str, values: &[Value], close: &str) {
        self.text(open);
        self.values(values);
        self.text(close);
    }

    /// The list in the attribute `name`, with the operands of `slot` in the places of its dynamic entries.
    pub(super) fn mixed_list(&mut self, op: Op, name: &str, slot: usize, [open, close]: [&str; 2]) -> Option<()> {
        let (entries, mut values) = (self.cx.int_list(self.named_attr(op, name)?)?, self.group(op, slot).iter());
        self.text(open);
        self.list(entries, |p, entry| match (entry == DYNAMIC).then(|| values.next()).flatten() {
            Some(&value) => p.value(value),
            None => p.signed(entry),
        });
        self.text(close);
        Some(())
    }

    /// `prefix(%a = %x, %b = %y)`, unless there are none.
    pub(super) fn assignments(&mut self, prefix: &str, arguments: &[Value], values: &[Value]) {
        if !values.is_empty() {
            write!(self, "{prefix}(");
            self.list(arguments.iter().zip(values), |p, (&argument, &value)| {
                p.value(argument);
                p.value_after(" = ", value);
            });
            self.text(")");
        }
    }

    /// ` -> (types)`, unless the op has no results.
    pub(super) fn arrow_list(&mut self, op: Op) {
        if self.ir.results(op).len() > 0 {
            self.text(" -> (");
            self.types_of(self.ir.results(op));
            self.text(")");
        }
    }

    /// The same, with no parentheses around a lone type.
    pub(super) fn arrow_types(&mut self, op: Op) {
        if self.ir.results(op).len() > 0 {
            self.text(" -> ");
            let types = self.ir.result_types(op);
            self.result_types(&types);
        }
    }

    /// A region of the op, without a terminator that says nothing.
    pub(super) fn body(&mut self, op: Op, region: usize) {
        self.text(" ");
        self.region_body(self.ir.regions(op)[region], false);
    }

    /// ` { ... } else { ... }`
    pub(super) fn arms(&mut self, op: Op) {
        self.body(op, 0);
        if self.ir.entry(self.ir.regions(op)[1]).is_some() {
            self.text(" else");
            self.body(op, 1);
        }
    }

    /// ` : source type`, a keyword, and the result type.
    pub(super) fn conversion_types(&mut self, op: Op, keyword: &str) {
        self.type_after(" : ", self.ir.operand(op, 0));
        self.type_after(keyword, self.ir.result(op));
    }
}
