//! The ops of the `vector` dialect that a row cannot describe.

use spirlow_dialects::vector::{self, IteratorType};
use spirlow_ir::{AffineExpr, AffineMap, Attr, AttrKind, Context, Name, NewOp, Op, OpKind, Result, Type, Values};
use spirlow_ir::{VectorType, limits};

use crate::Syntax;
use crate::parser::{OpState, Parser};
use crate::printer::Printer;

const CONTRACTION_ATTRS: [&str; 3] = ["indexing_maps", "iterator_types", "kind"];

pub(super) fn syntax(kind: OpKind) -> Option<Syntax> {
    Some(match kind {
        vector::EXTRACT => Syntax { parse: parse_extract, print: print_extract },
        vector::INSERT => Syntax { parse: parse_insert, print: print_insert },
        vector::TO_ELEMENTS => Syntax { parse: parse_to_elements, print: print_to_elements },
        vector::SHUFFLE => Syntax { parse: parse_shuffle, print: print_shuffle },
        vector::OUTERPRODUCT => Syntax { parse: parse_outer_product, print: print_outer_product },
        vector::CONTRACT => Syntax { parse: parse_contract, print: print_contract },
        vector::TRANSFER_READ | vector::TRANSFER_WRITE => Syntax { parse: parse_transfer, print: print_transfer },
        vector::MASK => Syntax { parse: parse_mask, print: print_mask },
        _ => return None,
    })
}

/// `%source[1, %i] : f32 from vector<4x4xf32>`. LLVM 17 prints only the source's type.
fn parse_extract(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (source, (position, dynamic)) = (p.operand()?, p.mixed_list("[", "]")?);
    state.set(Name::STATIC_POSITION, position);
    p.optional_attr_dict(state)?;
    let (cx, first) = (p.cx, p.colon_type()?);
    let (part, whole) = match cx.as_vector(first) {
        Some(whole) if !p.at("from") => match whole.shape.get(cx.int_list(position).map_or(0, |list| list.len())..) {
            Some(rest @ [_, ..]) => (cx.vector_type(rest, whole.element), first),
            _ => (whole.element, first),
        },
        _ => (first, p.expect("from").and_then(|()| p.ty())?),
    };
    state.results.push(part);
    p.add_operand(state, source, whole)?;
    p.add_operands_of(state, &dynamic, Type::INDEX)
}

fn print_extract(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let source = p.ir.operand(op, 0);
    p.value_after(" ", source);
    p.mixed_list(op, "static_position", 1, ["[", "]"])?;
    p.attr_dict(op, &[Name::STATIC_POSITION]);
    p.type_after(" : ", p.ir.result(op));
    p.type_after(" from ", source);
    Some(())
}

/// `%value, %dest [1, %i] : f32 into vector<4x4xf32>`
fn parse_insert(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (operands, (position, dynamic)) = (p.operands()?, p.mixed_list("[", "]")?);
    state.set(Name::STATIC_POSITION, position);
    p.optional_attr_dict(state)?;
    let types = [p.colon_type()?, p.expect("into").and_then(|()| p.ty())?];
    state.results.push(types[1]);
    p.add_operands(state, &operands, &types)?;
    p.add_operands_of(state, &dynamic, Type::INDEX)
}

fn print_insert(p: &mut Printer<'_>, op: Op) -> Option<()> {
    p.values_in(" ", &p.ir.operands(op)[..2], "");
    p.mixed_list(op, "static_position", 2, [" [", "]"])?;
    p.attr_dict(op, &[Name::STATIC_POSITION]);
    p.conversion_types(op, " into ");
    Some(())
}

fn parse_to_elements(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let source = p.operand()?;
    p.optional_attr_dict(state)?;
    let (ty, vector) = p.expect(":").and_then(|()| p.expect_vector(state))?;
    if vector.lanes() > limits::VECTOR_LANES {
        return Err(p.fault(state, state.loc, format_args!("has more than {} results", limits::VECTOR_LANES)));
    }
    state.results.resize(vector.lanes(), vector.element);
    p.add_operand(state, source, ty)
}

fn print_to_elements(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let source = p.ir.operand(op, 0);
    p.value_after(" ", source);
    p.attr_dict(op, &[]);
    p.type_after(" : ", source);
    Some(())
}

/// `%a, %b [0, 5] : vector<4xf32>, vector<2xf32>`
fn parse_shuffle(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (operands, mask) = (p.operands()?, p.integers_of(Type::I64)?);
    p.set(state, "mask", p.cx.dense_array_attr(Type::I64, &mask));
    p.optional_attr_dict(state)?;
    let types = p.colon_types()?;
    let result = vector::shuffle_type(p.cx, types[0], mask.len());
    state.results.push(result.ok_or_else(|| p.fault(state, state.loc, "needs vectors, and a mask that is not empty"))?);
    p.add_operands(state, &operands, &types)
}

fn print_shuffle(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let mask = p.named_attr(op, "mask")?;
    p.values_in(" ", p.ir.operands(op), " ");
    p.integers(mask)?;
    p.other_attrs(op, &["mask"]);
    print_factor_types(p, op);
    Some(())
}

/// The types of the first two operands.
fn print_factor_types(p: &mut Printer<'_>, op: Op) {
    p.text(" : ");
    p.types_of(&p.ir.operands(op)[..2]);
}

fn parse_factor_types(p: &mut Parser<'_>, state: &mut OpState) -> Result<[Type; 2]> {
    p.optional_attr_dict(state)?;
    Ok([p.colon_type()?, p.expect(",").and_then(|()| p.ty())?])
}

/// `%lhs, %rhs, %acc : lhs type, rhs type`
fn parse_outer_product(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (operands, [lhs, rhs]) = (p.operands()?, parse_factor_types(p, state)?);
    let Some(result) = vector::outer_product_type(p.cx, lhs, rhs) else {
        return Err(p.fault(state, state.loc, "needs a vector of rank 1, and another or a scalar"));
    };
    state.results.push(result);
    p.add_operands(state, &operands, &[lhs, rhs, result][..operands.len().clamp(2, 3)])
}

fn print_outer_product(p: &mut Printer<'_>, op: Op) -> Option<()> {
    p.values_in(" ", p.ir.operands(op), "");
    p.attr_dict(op, &[]);
    print_factor_types(p, op);
    Some(())
}

/// `{indexing_maps = [...], iterator_types = ["parallel"]} %lhs, %rhs, %acc : lhs type, rhs type into result type`
fn parse_contract(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (cx, loc, traits) = (p.cx, p.loc(), p.attr()?);
    let Some(entries) = cx.as_dictionary(traits) else { return Err(p.fault(state, loc, "expected a dictionary")) };
    state.attrs.extend_from_slice(entries);
    if let Some(iterators) = cx.field(traits, "iterator_types").and_then(|list| cx.as_array(list)) {
        let case = |attr| IteratorType::from_name(cx.text(cx.name_value(attr)?)).map(|case| case.attr(cx));
        let cases: Vec<Attr> = iterators.iter().map(|&attr| case(attr).unwrap_or(attr)).collect();
        p.set(state, "iterator_types", cx.array_attr(cases));
    }
    let (operands, [lhs, rhs]) = (p.operands()?, parse_factor_types(p, state)?);
    if state.attr(Name::KIND).is_none() {
        state.set(Name::KIND, vector::CombiningKind::Add.attr(cx));
    }
    let result = p.expect("into").and_then(|()| p.ty())?;
    state.results.push(result);
    p.add_operands(state, &operands, &[lhs, rhs, result])
}

fn print_contract(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let (cx, [maps, iterators, kind]) = (p.cx, CONTRACTION_ATTRS.map(|name| p.named_attr(op, name)));
    let name = |&attr: &Attr| IteratorType::from_attr(cx, attr).map(|case| cx.string_attr(case.name()));
    let iterators: Vec<Attr> = cx.as_array(iterators?)?.iter().map(name).collect::<Option<_>>()?;
    let values = [maps?, cx.array_attr(iterators), kind.unwrap_or_else(|| vector::CombiningKind::Add.attr(cx))];
    p.text(" ");
    p.attr(cx.dictionary_attr(CONTRACTION_ATTRS.into_iter().map(|name| cx.name(name)).zip(values).collect()));
    p.values_in(" ", p.ir.operands(op), "");
    p.other_attrs(op, &CONTRACTION_ATTRS);
    print_factor_types(p, op);
    p.type_after(" into ", p.ir.result(op));
    Some(())
}

/// The permutation map that a transfer has unless it says otherwise: the vector spans the innermost dimensions.
fn innermost_map(cx: &Context, base: Type, vector: &VectorType) -> Option<Attr> {
    let (dims, inner) = (cx.shape(base)?.len(), cx.shape(cx.element_type(base)?).map_or(0, <[i64]>::len));
    let results = match dims.checked_sub(vector.shape.len().checked_sub(inner)?) {
        Some(first) => (first as u32..dims as u32).map(AffineExpr::Dim).collect(),
        None if dims == 0 && vector.shape[..] == [1] => vec![AffineExpr::Constant(0)],
        None => return None,
    };
    Some(cx.intern_attr(AttrKind::AffineMap(AffineMap { dims: dims as u32, symbols: 0, results })))
}

/// `%base[%i], %padding, %mask : base type, vector type`, or `%value, %base[%i], %mask : vector type, base type`
fn parse_transfer(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (cx, reads) = (p.cx, state.kind == vector::TRANSFER_READ);
    let (leading, indices) = (p.operands()?, p.operands_in("[", "]")?);
    let padding = if reads { Some(p.expect(",").and_then(|()| p.operand())?) } else { None };
    let mask = if p.eat(",") { Some(p.operand()?) } else { None };
    let [first, second] = parse_factor_types(p, state)?;
    let (base, ty) = if reads { (first, second) } else { (second, first) };
    let (Some(element), Some(vector)) = (cx.element_type(base), cx.as_vector(ty)) else {
        return Err(p.fault(state, state.loc, "needs a memref or a tensor, and a vector"));
    };
    let map = state.attr(cx.name("permutation_map")).or_else(|| innermost_map(cx, base, vector));
    let Some((map, permutation)) = map.and_then(|map| Some((map, cx.as_affine_map(map)?))) else {
        return Err(p.fault(state, state.loc, "needs a 'permutation_map' when the vector has the higher rank"));
    };
    p.set(state, "permutation_map", map);

    p.add_operands(state, &leading, &[first, second][..if reads { 1 } else { 2 }])?;
    p.add_operands_of(state, &indices, Type::INDEX)?;
    p.add_operands_of(state, padding.as_slice(), element)?;
    p.add_operands_of(state, mask.as_slice(), vector::transfer_mask_type(cx, vector, permutation))?;
    let (indices, masks) = (indices.len(), mask.as_slice().len());
    state.set_segments(cx, &if reads { [1, indices, 1, masks] } else { [1, 1, indices, masks] });
    state.results.extend((reads || cx.as_memref(base).is_none()).then_some(second));
    Ok(())
}

fn print_transfer(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let (cx, ir, reads) = (p.cx, p.ir, p.ir.kind(op) == vector::TRANSFER_READ);
    let (leading, rest) = ir.operands(op).split_at(if reads { 1 } else { 2 });
    let (indices, trailing) = rest.split_at(p.group(op, leading.len()).len());
    p.values_in(" ", leading, "");
    p.values_in("[", indices, "]");
    trailing.iter().for_each(|&value| p.value_after(", ", value));

    let (first, second) = (leading[0], if reads { ir.result(op) } else { leading[1] });
    let (base, value) = if reads { (first, second) } else { (second, first) };
    let usual_map = innermost_map(cx, ir.type_of(base), cx.as_vector(ir.type_of(value))?);
    let in_bounds = cx.as_array(p.named_attr(op, "in_bounds")?)?;
    let unsaid = [
        if p.named_attr(op, "permutation_map") == usual_map { "permutation_map" } else { "" },
        if in_bounds.contains(&Attr::TRUE) { "" } else { "in_bounds" },
    ];
    p.other_attrs(op, &unsaid);
    p.type_after(" : ", first);
    p.type_after(", ", second);
    Some(())
}

/// `%mask, %passthru { op } : mask type -> result types`
fn parse_mask(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (operands, region) = (p.operands()?, p.region(&[])?);
    state.regions.push(region);
    let block = p.ensure_block(region);
    let last = p.ir.terminator(block);
    if last.is_none_or(|last| p.ir.kind(last) != vector::YIELD) {
        let operands: Values = last.into_iter().flat_map(|last| p.ir.results(last)).collect();
        let terminator = p.ir.create(NewOp { operands: &operands, ..NewOp::of(vector::YIELD) }, state.loc);
        p.ir.push_op(block, terminator);
    }
    p.optional_attr_dict(state)?;
    let mask = p.colon_type()?;
    state.results = p.optional_arrow_types()?;
    let types: spirlow_ir::Types =
        [mask].into_iter().chain(state.results.first().copied()).take(operands.len().max(1)).collect();
    p.add_operands(state, &operands, &types)
}

fn print_mask(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let ir = p.ir;
    p.values_in(" ", ir.operands(op), " ");
    p.region(ir.regions(op)[0]);
    p.attr_dict(op, &[]);
    p.type_after(" : ", ir.operand(op, 0));
    p.arrow_types(op);
    Some(())
}
