//! The printer. Its text follows `mlir-opt`'s, so that checks written against that tool keep matching.
//!
//! A method whose construct may be absent prints the space before it. No other method prints a leading space.

mod by_row;
mod function;
mod names;
mod regions;

use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;
use spirlow_dialects::row::{AttrForm, AttrSlot, Presence, Traits};
use spirlow_dialects::{AffineInput, Aliases, Speller, op_name};
use spirlow_ir::{AffineExpr, Attr, Context, EntityMap, Ir, Name, NamedAttr, Op, Type, Value};

use crate::plan::{Plan, Plans};

#[derive(Clone, Copy, Default, Debug)]
pub struct PrintOptions {
    /// Every op in the generic form.
    pub generic: bool,
    /// Affine maps and sets where they are used, not behind aliases.
    pub no_aliases: bool,
}

/// It derefs to a [`Speller`], which has `text`, `write!`, `attr`, `symbol`, `string` and the like.
pub(crate) struct Printer<'a> {
    pub cx: &'a Context,
    pub ir: &'a Ir,
    speller: Speller<'a>,
    plans: &'a Plans<'a>,
    generic: bool,
    names: names::Names,
    /// The spellings of the types printed so far, as ranges of `type_text`.
    type_spellings: EntityMap<Type, (usize, usize)>,
    type_text: String,
    indent: usize,
    default_dialect: &'static str,
    /// Whether the custom form of the current op had a place for attributes that its row does not know.
    dictionary_printed: bool,
    file_metadata: Name,
}

impl<'a> Deref for Printer<'a> {
    type Target = Speller<'a>;

    fn deref(&self) -> &Self::Target {
        &self.speller
    }
}

impl DerefMut for Printer<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.speller
    }
}

/// The text of a verified op, with a final newline.
pub fn print(cx: &Context, ir: &Ir, op: Op, options: &PrintOptions) -> String {
    let plans = Plans::new(cx);
    let mut p = Printer {
        cx,
        ir,
        speller: Speller::new(cx),
        plans: &plans,
        generic: options.generic,
        names: names::Names::new(cx, ir, op, options.generic),
        type_spellings: EntityMap::default(),
        type_text: String::new(),
        indent: 0,
        default_dialect: "builtin",
        dictionary_printed: false,
        file_metadata: cx.name(crate::FILE_METADATA),
    };
    p.aliases = (!options.no_aliases).then(Aliases::default);
    p.op(op);
    p.text("\n");
    if let Some(metadata) = p.name_attr(op, p.file_metadata) {
        write!(p, "\n{}\n", cx.text(metadata));
    }
    let mut text = std::mem::take(&mut p.out);
    p.alias_definitions();
    text.insert_str(0, &p.out);
    text
}

impl Printer<'_> {
    fn op(&mut self, op: Op) {
        self.result_names(op);
        let (plan, start) = (self.plans.of(self.ir.kind(op)), self.out.len());
        let custom = plan.filter(|plan| !self.generic && plan.has_custom_form());
        if custom.and_then(|plan| self.custom_form(op, plan)).is_none() {
            self.out.truncate(start);
            self.generic_form(op, plan);
        }
    }

    fn custom_form(&mut self, op: Op, plan: &Plan) -> Option<()> {
        let short = plan.row.name.strip_prefix(self.default_dialect).and_then(|rest| rest.strip_prefix('.'));
        self.text(short.unwrap_or(plan.row.name));
        let outer_dialect = std::mem::replace(&mut self.default_dialect, plan.default_dialect);
        let outer_printed = std::mem::replace(&mut self.dictionary_printed, false);
        let outcome = match plan.syntax {
            Some(syntax) => (syntax.print)(self, op),
            None => self.by_plan(op, plan),
        };
        self.default_dialect = outer_dialect;
        let printed = std::mem::replace(&mut self.dictionary_printed, outer_printed);
        outcome.filter(|()| printed || self.ir.attrs(op).iter().all(|entry| is_inherent(plan, entry.0)))
    }

    /// An op in generic form, without the names of its results.
    pub fn generic_op(&mut self, op: Op) {
        self.generic_form(op, self.plans.of(self.ir.kind(op)));
    }

    fn generic_form(&mut self, op: Op, plan: Option<&Plan>) {
        let (cx, ir) = (self.cx, self.ir);
        self.string(op_name(cx, ir.kind(op)));
        self.text("(");
        self.values(ir.operands(op));
        self.text(")");
        if !ir.successors(op).is_empty() {
            self.text("[");
            self.list(ir.successors(op).iter().copied(), Self::successor);
            self.text("]");
        }
        let mut attrs = self.sorted_attrs(op, |_| true);
        attrs.extend(plan.into_iter().flat_map(|plan| self.implied_properties(op, plan)));
        attrs.sort_by_key(|entry| cx.text(entry.0));
        let opaque = attrs.iter().find(|entry| plan.is_none() && cx.text(entry.0) == crate::PROPERTIES).copied();
        let (properties, discardable): (Attrs, Attrs) = attrs
            .into_iter()
            .filter(|&entry| Some(entry) != opaque)
            .partition(|entry| plan.is_some_and(|plan| is_inherent(plan, entry.0)));
        if opaque.is_some() || !properties.is_empty() {
            self.text(" <");
            match opaque {
                Some((_, attr)) => self.attr(attr),
                None => self.dictionary(&properties),
            }
            self.text(">");
        }
        if !ir.regions(op).is_empty() {
            self.text(" (");
            self.list(ir.regions(op).iter().copied(), Self::generic_region);
            self.text(")");
        }
        self.optional_dictionary(" ", &discardable);
        self.text(" : ");
        self.op_signature(op);
    }

    /// The enums and integers that an op leaves at their defaults, which the generic form spells out.
    fn implied_properties(&self, op: Op, plan: &Plan) -> Attrs {
        let implied = |(&name, slot): (&Name, &AttrSlot)| match (slot.presence, slot.form) {
            _ if self.ir.attr(op, name).is_some() => None,
            (Presence::Default(value), AttrForm::Enum(kind)) => Some((name, self.cx.enum_attr(kind, value))),
            (Presence::Default(value), AttrForm::Int(ty)) => Some((name, self.cx.int_attr(ty, value.into()))),
            _ => None,
        };
        plan.attr_names.iter().zip(plan.row.attrs).filter_map(implied).collect()
    }

    /// Prints each item, with commas between them.
    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.text(", ");
            }
            print(self, item);
        }
    }

    /// `%0, %1`
    pub fn values(&mut self, values: &[Value]) {
        self.list(values.iter().copied(), Self::value);
    }

    pub fn ty(&mut self, ty: Type) {
        if let Some((start, end)) = self.type_spellings.get(ty) {
            return self.speller.text(&self.type_text[start..end]);
        }
        let (printed, start) = (self.out.len(), self.type_text.len());
        self.speller.ty(ty);
        self.type_text.push_str(&self.speller.out[printed..]);
        self.type_spellings.insert(ty, (start, self.type_text.len()));
    }

    pub fn type_of(&mut self, value: Value) {
        self.ty(self.ir.type_of(value));
    }

    /// `i32, f32`
    pub fn types_of(&mut self, values: impl IntoIterator<Item = impl std::borrow::Borrow<Value>>) {
        self.list(values, |p, value| p.type_of(*value.borrow()));
    }

    /// `%0, %1 : i32, f32`, or nothing.
    pub fn typed_values(&mut self, values: &[Value]) {
        if !values.is_empty() {
            self.values(values);
            self.text(" : ");
            self.types_of(values);
        }
    }

    /// `(operand types) -> result types`
    pub fn op_signature(&mut self, op: Op) {
        let ir = self.ir;
        self.text("(");
        self.types_of(ir.operands(op));
        let bare = ir.results(op).len() == 1 && self.cx.as_function(ir.result_type(op)).is_none();
        self.text(if bare { ") -> " } else { ") -> (" });
        self.types_of(ir.results(op));
        self.text(if bare { "" } else { ")" });
    }

    /// An affine expression over SSA values: `%i + symbol(%n)`.
    pub fn affine_expr_of_values(&mut self, expr: &AffineExpr, dims: &[Value], symbols: &[Value]) {
        let names = &self.names;
        self.speller.affine_expr(expr, &|speller, input| match input {
            AffineInput::Dim(index) => names.spell(dims.get(index as usize).copied(), speller),
            AffineInput::Symbol(index) => {
                speller.text("symbol(");
                names.spell(symbols.get(index as usize).copied(), speller);
                speller.text(")");
            }
        });
    }

    /// The results of an affine map over its operands, with commas between them and no brackets.
    pub fn affine_map_of_values(&mut self, map: Attr, operands: &[Value]) -> Option<()> {
        let map = self.cx.as_affine_map(map)?;
        let (dims, symbols) = operands.split_at_checked(map.dims as usize)?;
        self.list(&map.results, |p, result| p.affine_expr_of_values(result, dims, symbols));
        Some(())
    }

    /// ` {name = value}` with the attributes of an op, but for those that are `elided`, those that have their default
    /// value, and the sizes of its segments.
    pub fn attr_dict(&mut self, op: Op, elided: &[Name]) {
        self.remaining_attrs(" ", op, elided);
    }

    /// The same as ` attributes {name = value}`.
    pub fn keyword_attr_dict(&mut self, op: Op, elided: &[Name]) {
        self.remaining_attrs(" attributes ", op, elided);
    }

    fn remaining_attrs(&mut self, prefix: &str, op: Op, elided: &[Name]) {
        self.dictionary_printed = true;
        let Some(plan) = self.plans.of(self.ir.kind(op)).filter(|_| !self.ir.attrs(op).is_empty()) else { return };
        let attrs = self.sorted_attrs(op, |entry| !elided.contains(&entry.0) && !self.goes_without_saying(plan, entry));
        self.optional_dictionary(prefix, &attrs);
    }

    fn goes_without_saying(&self, plan: &Plan, (name, attr): NamedAttr) -> bool {
        if name == Name::OPERAND_SEGMENT_SIZES {
            return plan.row.traits.contains(Traits::SEGMENTED);
        }
        let slot = plan.attr_names.iter().position(|&own| own == name).map(|index| &plan.row.attrs[index]);
        slot.is_some_and(|slot| self.cx.enum_value(attr).map(Presence::Default) == Some(slot.presence))
    }

    fn sorted_attrs(&self, op: Op, keep: impl Fn(NamedAttr) -> bool) -> Attrs {
        let shown = |entry: &NamedAttr| entry.0 != self.file_metadata && keep(*entry);
        let mut attrs: Attrs = self.ir.attrs(op).iter().copied().filter(shown).collect();
        attrs.sort_by_key(|entry| self.cx.text(entry.0));
        attrs
    }

    fn optional_dictionary(&mut self, prefix: &str, entries: &[NamedAttr]) {
        if !entries.is_empty() {
            self.text(prefix);
            self.dictionary(entries);
        }
    }

    /// The text of an op's string or symbol attribute.
    pub fn name_attr(&self, op: Op, name: Name) -> Option<Name> {
        self.cx.name_value(self.ir.attr(op, name)?)
    }

    /// `[1, 2]` for a list of integers in any of its forms.
    pub fn integers(&mut self, attr: Attr) -> Option<()> {
        let values = self.cx.int_list(attr)?;
        self.text("[");
        self.list(values, |p, value| p.signed(value));
        self.text("]");
        Some(())
    }

    /// Starts a new line inside the op that is being printed.
    pub fn newline(&mut self) {
        self.speller.out.push('\n');
        self.speller.out.extend(std::iter::repeat_n(' ', self.indent));
    }
}

type Attrs = SmallVec<[NamedAttr; 8]>;

fn is_inherent(plan: &Plan, name: Name) -> bool {
    plan.attr_names.contains(&name)
        || name == Name::OPERAND_SEGMENT_SIZES && plan.row.traits.contains(Traits::SEGMENTED)
}
