//! One op, made from the classes and links of its row, in a function that takes its operands and returns its results.

use spirlow_dialects::row::{Arity, Count, Link, Place, Presence, Row, Slot, Traits};
use spirlow_dialects::spv::attrs;
use spirlow_dialects::spv::classes::is_spirv_type;
use spirlow_dialects::{family, func, gpu, spv};
use spirlow_ir::{Context, Ir, Loc, Name, NamedAttr, NewOp, Op, OpKind, Type};

use crate::dice::Dice;
use crate::leaves::Leaves;

/// The rules beyond a row are met by trying again.
const ATTEMPTS: usize = 300;

/// Whether the op can be anywhere in a function, with nothing inside it.
pub fn stands_alone(row: &Row) -> bool {
    row.regions == Count::Exactly(0) && !row.traits.intersects(Traits::TERMINATOR | Traits::SYMBOL)
}

pub fn valid_module(leaves: &Leaves<'_>, dice: &mut Dice, kind: OpKind, row: &'static Row) -> Option<(Ir, Op)> {
    let (cx, is_spirv) = (leaves.cx, family(kind)?.is_spirv());
    let slots: Vec<&Slot> = row.operands.iter().chain(row.results).collect();
    let candidates = |slot: &&Slot| {
        let fits = |ty| (slot.class.contains)(cx, ty) && (!is_spirv || is_spirv_type(cx, ty));
        leaves.types.iter().copied().filter(|entry| fits(entry.0)).collect()
    };
    let candidates: Vec<Vec<_>> = slots.iter().map(candidates).collect();
    (0..ATTEMPTS).find_map(|_| {
        let mut attrs = attributes(leaves, dice, row)?;
        let free = free_types(dice, &candidates);
        let counts = slots.iter().map(|slot| match slot.arity {
            Arity::One => 1,
            Arity::Optional => dice.below(2),
            Arity::Variadic => dice.below(3),
        });
        let counts: Vec<usize> = counts.collect();
        let types_of = |range: std::ops::Range<usize>| -> Option<Vec<Type>> {
            let each = range.flat_map(|index| std::iter::repeat_n(index, counts[index]));
            each.map(|index| slot_type(cx, row, index, &free, &attrs)).collect()
        };
        let (operands, results) = (types_of(0..row.operands.len())?, types_of(row.operands.len()..slots.len())?);
        if row.traits.contains(Traits::SEGMENTED) {
            let sizes: Vec<i64> = counts[..row.operands.len()].iter().map(|&count| count as i64).collect();
            attrs.push((Name::OPERAND_SEGMENT_SIZES, cx.dense_array_attr(Type::I32, &sizes)));
        }
        let (ir, module) =
            in_module(cx, NewOp { results: &results, attrs: &attrs, ..NewOp::of(kind) }, &operands, is_spirv);
        spirlow_verify::verify(cx, &ir, module).ok()?;
        (!is_spirv || spirlow_verify::check_specification(cx, &ir, module).is_ok()).then_some((ir, module))
    })
}

fn attributes(leaves: &Leaves<'_>, dice: &mut Dice, row: &Row) -> Option<Vec<NamedAttr>> {
    let (cx, mut attrs) = (leaves.cx, Vec::new());
    for slot in row.attrs.iter().filter(|slot| cx.name(slot.name) != Name::OPERAND_SEGMENT_SIZES) {
        let attr = match slot.presence {
            Presence::Required => Some(leaves.attr(dice, slot.form)?),
            _ if dice.coin() => None,
            Presence::Optional => leaves.attr(dice, slot.form),
            // A default value is the same op as none, and reads back as none.
            Presence::Default(value) => leaves.attr(dice, slot.form).filter(|&attr| cx.enum_value(attr) != Some(value)),
        };
        attrs.extend(attr.map(|attr| (cx.name(slot.name), attr)));
    }
    Some(attrs)
}

/// A type of each slot's class. Most share their shape or their scalar with the first, as most rules demand.
fn free_types(dice: &mut Dice, candidates: &[Vec<(Type, usize, usize)>]) -> Vec<Option<Type>> {
    let mut first = None;
    let choose = |candidates: &Vec<(Type, usize, usize)>| {
        let (same_shape, same_scalar) = (dice.coin(), dice.coin());
        let related = |entry: &(Type, usize, usize)| {
            first.is_none_or(|(_, shape, scalar)| {
                (!same_shape || entry.1 == shape) && (!same_scalar || entry.2 == scalar)
            })
        };
        let related: Vec<_> = candidates.iter().copied().filter(related).collect();
        let chosen = dice.pick(&related).or_else(|| dice.pick(candidates))?;
        first.get_or_insert(chosen);
        Some(chosen.0)
    };
    candidates.iter().map(choose).collect()
}

fn slot_type(cx: &Context, row: &Row, index: usize, free: &[Option<Type>], attrs: &[NamedAttr]) -> Option<Type> {
    let other = |place| match place {
        Place::Operand(index) => slot_type(cx, row, index.into(), free, attrs),
        Place::Result(index) => slot_type(cx, row, row.operands.len() + usize::from(index), free, attrs),
    };
    match row.operands.iter().chain(row.results).nth(index)?.link {
        Link::Free => free[index],
        Link::Fixed(ty) => Some(ty),
        Link::Same(place) => other(place),
        Link::Derived(place, derivation) => (derivation.derive)(cx, other(place)?),
        Link::OfAttr(name) => cx.attr_type(attrs.iter().find(|entry| cx.text(entry.0) == name)?.1),
    }
}

fn in_module(cx: &Context, op: NewOp<'_>, operands: &[Type], is_spirv: bool) -> (Ir, Op) {
    let mut ir = Ir::default();
    let around = |ir: &mut Ir, kind, attrs: &[NamedAttr], block, ops: &[Op]| {
        ir.insert_ops(block, 0, ops);
        let regions = &[ir.new_region(&[block])];
        ir.create(NewOp { attrs, regions, ..NewOp::of(kind) }, Loc::UNKNOWN)
    };
    let mut function_attrs = vec![
        (Name::SYM_NAME, cx.string_attr("f")),
        (Name::FUNCTION_TYPE, cx.type_attr(cx.function_type(operands, op.results))),
    ];
    let mut module_attrs = vec![(Name::SYM_NAME, cx.string_attr("m"))];
    let mut kinds = [func::RETURN, func::FUNC, gpu::MODULE];
    if is_spirv {
        let version = spirlow_dialects::target::Version::V1_6;
        let triple =
            attrs::Vce { version, capabilities: vec![spirv::Capability::Shader as u32], extensions: Vec::new() };
        function_attrs.push((Name::FUNCTION_CONTROL, cx.enum_attr(attrs::FUNCTION_CONTROL, 0)));
        module_attrs.extend([
            (Name::ADDRESSING_MODEL, cx.enum_attr(attrs::ADDRESSING_MODEL, spirv::AddressingModel::Logical as u32)),
            (Name::MEMORY_MODEL, cx.enum_attr(attrs::MEMORY_MODEL, spirv::MemoryModel::GLSL450 as u32)),
            (Name::VCE_TRIPLE, triple.attr(cx)),
        ]);
        kinds = [if op.results.is_empty() { spv::Return } else { spv::ReturnValue }, spv::Func, spv::Module];
    }
    let (entry, body) = (ir.new_block(operands), ir.new_block(&[]));
    let arguments = ir.args(entry).to_vec();
    let op = ir.create(NewOp { operands: &arguments, ..op }, Loc::UNKNOWN);
    let results: Vec<_> = ir.results(op).collect();
    let ops = [op, ir.create(NewOp { operands: &results, ..NewOp::of(kinds[0]) }, Loc::UNKNOWN)];
    let function = around(&mut ir, kinds[1], &function_attrs, entry, &ops);
    let module = around(&mut ir, kinds[2], &module_attrs, body, &[function]);
    (ir, module)
}
