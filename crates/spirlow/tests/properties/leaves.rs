//! The types and attributes that generated ops are made of.

use spirlow_dialects::find_enum;
use spirlow_dialects::row::AttrForm;
use spirlow_ir::{AffineMap, Attr, AttrKind, Context, Type};

use crate::dice::Dice;

const SCALARS: &str = "i1 i8 i16 i32 i64 si32 ui32 index f16 bf16 f32 f64 f8E4M3FN";

/// Each is used with every scalar in the place of its `T`.
const SHAPES: &[&str] = &[
    "T",
    "vector<2xT>",
    "vector<3xT>",
    "vector<4xT>",
    "vector<2x4xT>",
    "tensor<4xT>",
    "complex<T>",
    "memref<T>",
    "memref<4xT>",
    "memref<?x4xT, strided<[8, 1], offset: ?>, 3>",
    "!gpu.mma_matrix<16x16xT, \"COp\">",
    "!spirv.ptr<T, Function>",
    "!spirv.ptr<T, Workgroup>",
    "!spirv.ptr<T, Generic>",
    "!spirv.array<2 x T>",
    "!spirv.struct<(T, T)>",
    "!spirv.struct<(T, i32)>",
    "!spirv.matrix<2 x vector<2xT>>",
    "!spirv.coopmatrix<16x16xT, Subgroup, MatrixAcc>",
    "!spirv.image<T, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Unknown>",
    "!spirv.sampled_image<!spirv.image<T, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>",
];

const TEXTS: &[&str] = &["x", "a.b", "two words", "q\"\\\n", "é", "0"];

pub struct Leaves<'a> {
    pub cx: &'a Context,
    /// Each type, with the positions of its shape and its scalar.
    pub types: Vec<(Type, usize, usize)>,
}

impl<'a> Leaves<'a> {
    pub fn new(cx: &'a Context) -> Self {
        let mut types = Vec::new();
        for (shape_index, shape) in SHAPES.iter().enumerate() {
            for (scalar_index, scalar) in SCALARS.split(' ').enumerate() {
                let parsed = spirlow_text::parse_attribute(cx, &shape.replace('T', scalar));
                types
                    .extend(parsed.ok().and_then(|attr| cx.type_value(attr)).map(|ty| (ty, shape_index, scalar_index)));
            }
        }
        Self { cx, types }
    }

    fn any_type(&self, dice: &mut Dice) -> Type {
        dice.pick(&self.types).unwrap().0
    }

    /// A scalar or dense elements with any bits, NaNs included.
    fn constant(&self, dice: &mut Dice) -> Attr {
        let cx = self.cx;
        loop {
            let ty = self.any_type(dice);
            let lane = cx.lane_type(ty);
            let Some(width) = cx.bit_width(lane).or((lane == Type::INDEX).then_some(64)) else { continue };
            let mut bits = || dice.bits() >> (64 - width);
            match cx.shape(ty) {
                Some(shape) => return cx.dense_attr(ty, (0..shape.iter().product()).map(|_| bits()).collect()),
                None if ty == lane => return cx.scalar_attr(ty, bits()),
                None => {}
            }
        }
    }

    pub fn any_attr(&self, dice: &mut Dice, depth: usize) -> Attr {
        use AttrForm::*;
        let forms = [Typed, Typed, Unit, Bool, String, SymbolRef, Type, AffineMap, DenseArray(spirlow_ir::Type::I32)];
        match dice.below(if depth == 0 { 1 } else { 4 }) {
            2 => self.cx.array_attr(dice.several(3, |dice| self.any_attr(dice, depth - 1))),
            3 => {
                let names = &TEXTS[dice.below(TEXTS.len())..];
                self.cx.dictionary_attr(
                    names.iter().map(|name| (self.cx.name(name), self.any_attr(dice, depth - 1))).collect(),
                )
            }
            _ => dice.pick(&forms).and_then(|form| self.attr(dice, form)).unwrap(),
        }
    }

    /// Nothing for a form that has no general shape.
    pub fn attr(&self, dice: &mut Dice, form: AttrForm) -> Option<Attr> {
        let cx = self.cx;
        let small_integers = |dice: &mut Dice| dice.several(2, |dice| dice.below(3) as i64);
        let case =
            |dice: &mut Dice, mnemonic| dice.pick(&find_enum(mnemonic)?.all().collect::<Vec<_>>()).map(|case| case.1);
        Some(match form {
            AttrForm::Any | AttrForm::Typed => self.constant(dice),
            AttrForm::Unit => Attr::UNIT,
            AttrForm::Bool => dice.pick(&[Attr::TRUE, Attr::FALSE])?,
            AttrForm::Int(ty) => cx.int_attr(ty, dice.pick(&[0, 1, 4, 16])?),
            AttrForm::String | AttrForm::SymbolName => cx.string_attr(dice.pick(TEXTS)?),
            AttrForm::SymbolRef => cx.symbol_attr(cx.name(dice.pick(TEXTS)?)),
            AttrForm::Type => cx.type_attr(self.any_type(dice)),
            AttrForm::IntArray(ty) => cx.int_array_attr(ty, &small_integers(dice)),
            AttrForm::DenseArray(ty) => cx.dense_array_attr(ty, &small_integers(dice)),
            AttrForm::Enum(mnemonic) => cx.enum_attr(mnemonic, case(dice, mnemonic)?),
            AttrForm::IntEnum(ty, mnemonic) => cx.int_attr(ty, case(dice, mnemonic)?.into()),
            AttrForm::AffineMap => cx.intern_attr(AttrKind::AffineMap(AffineMap::identity(dice.below(3) as u32))),
            AttrForm::Array | AttrForm::Dictionary | AttrForm::Record(_) | AttrForm::IntegerSet => return None,
        })
    }
}
