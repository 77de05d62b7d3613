//! What a row sees of an op, so that ops which look the same to it are checked once.

use spirlow_dialects::arith;
use spirlow_ir::{Context, Entity, Ir, Name, Op};

const MOST_VALUES: usize = 6;
const REMEMBERED: usize = 128;

/// The kind and the counts, the one attribute, and the types of the operands and results.
#[derive(Clone, Copy)]
pub(crate) struct Outline([u32; 3 + MOST_VALUES]);

impl Outline {
    /// Nothing for an op with many values or attributes. Regions and successors are not looked at.
    #[inline(always)]
    pub(crate) fn of(cx: &Context, ir: &Ir, op: Op) -> Option<Self> {
        let (kind, operands, results) = (ir.kind(op), ir.operands(op), ir.results(op));
        let (family, row) = kind.position().ok().filter(|_| operands.len() + results.len() <= MOST_VALUES)?;
        let (name, attr) = match *ir.attrs(op) {
            [] => (usize::MAX, 0),
            // Only the type of a constant's value counts.
            [(Name::VALUE, value)] if kind == arith::CONSTANT => (Name::VALUE.index(), cx.attr_type(value)?.index()),
            [(name, attr)] => (name.index(), attr.index()),
            _ => return None,
        };
        let mut words = [0; _];
        words[0] = u32::from_le_bytes([row, family, operands.len(), results.len()].map(|part| part as u8));
        (words[1], words[2]) = (name as u32, attr as u32);
        let (inputs, outputs) = words[3..].split_at_mut(operands.len());
        inputs.iter_mut().zip(operands).for_each(|(word, &value)| *word = ir.type_of(value).index() as u32);
        outputs.iter_mut().zip(results).for_each(|(word, value)| *word = ir.type_of(value).index() as u32);
        Some(Self(words))
    }

    #[inline(always)]
    fn place(&self) -> usize {
        let sum = self.0[..6].iter().fold(0u32, |sum, &word| sum.wrapping_mul(33).wrapping_add(word));
        (sum.wrapping_mul(0x9e37_79b1) >> (32 - REMEMBERED.ilog2())) as usize
    }
}

/// Recent outlines, each in the place of its hash or in the one beside it.
pub(crate) struct Outlines([Outline; REMEMBERED]);

impl Outlines {
    pub(crate) fn new() -> Self {
        Self([Outline([u32::MAX; _]); _])
    }

    #[inline(always)]
    pub(crate) fn contains(&self, outline: &Outline) -> bool {
        let is_at = |place: usize| self.0[place].0.iter().zip(outline.0).fold(0, |other, (a, b)| other | a ^ b) == 0;
        is_at(outline.place()) || is_at(outline.place() ^ 1)
    }

    pub(crate) fn insert(&mut self, outline: Outline) {
        self.0[outline.place() ^ 1] = std::mem::replace(&mut self.0[outline.place()], outline);
    }
}
