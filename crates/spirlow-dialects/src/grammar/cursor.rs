//! Stepping through the operands of one instruction.

use smallvec::SmallVec;

use super::{Kind, Operand, Quantifier};

/// Says which kind of operand comes next. That can depend on earlier operands, such as flags with parameters, so the
/// caller tells the cursor about those. Pairs come out as their two halves.
pub struct Cursor {
    current: &'static [Operand],
    /// What follows `current`, last first.
    suspended: SmallVec<[&'static [Operand]; 4]>,
}

const fn one(kind: Kind) -> Operand {
    Operand { kind, quantifier: Quantifier::One }
}

impl Cursor {
    #[inline]
    pub fn new(operands: &'static [Operand]) -> Self {
        Self { current: operands, suspended: SmallVec::new() }
    }

    /// The operand that comes next, without passing it.
    #[inline]
    pub fn peek(&mut self) -> Option<Operand> {
        while self.current.is_empty() {
            self.current = self.suspended.pop()?;
        }
        Some(self.current[0])
    }

    /// The operand that is missing if the instruction ends here.
    #[inline]
    pub fn missing(&mut self) -> Option<Kind> {
        self.peek().filter(|operand| operand.quantifier == Quantifier::One).map(|operand| operand.kind)
    }

    /// Passes the next operand. One that may repeat comes again.
    #[inline]
    pub fn advance(&mut self) -> Option<Kind> {
        let Operand { kind, quantifier } = self.peek()?;
        if quantifier != Quantifier::Any {
            self.current = &self.current[1..];
        }
        let (first, second) = match kind {
            Kind::PairIdRefIdRef => (Kind::IdRef, const { &[one(Kind::IdRef)] }),
            Kind::PairIdRefLiteralInteger => (Kind::IdRef, const { &[one(Kind::LiteralInteger)] }),
            Kind::PairLiteralIntegerIdRef => (Kind::LiteralInteger, const { &[one(Kind::IdRef)] }),
            _ => return Some(kind),
        };
        self.insert(second);
        Some(first)
    }

    /// Expects these operands before the rest.
    #[inline]
    pub fn insert(&mut self, operands: &'static [Operand]) {
        if !operands.is_empty() {
            self.suspended.push(std::mem::replace(&mut self.current, operands));
        }
    }

    /// Expects these operands instead of the rest.
    pub fn replace(&mut self, operands: &'static [Operand]) {
        *self = Self::new(operands);
    }

    /// Expects the parameters of the enum operand that was just passed. Fails with a part of `word` that the grammar
    /// does not know.
    pub fn insert_parameters(&mut self, kind: Kind, word: u32) -> Result<(), u32> {
        if let Some(single) = kind.enumerant(word) {
            self.insert(single.parameters());
            return Ok(());
        }
        let mut lists = SmallVec::<[_; 4]>::new();
        for part in kind.parts(word) {
            lists.push(part?.parameters());
        }
        lists.into_iter().rev().for_each(|parameters| self.insert(parameters));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_follow_their_flags_lowest_first() {
        let mut cursor = Cursor::new(crate::grammar::instruction(spirv::Op::CopyMemory as u16).unwrap().inputs());
        assert_eq!([cursor.advance(), cursor.advance()], [Some(Kind::IdRef); 2]);
        assert_eq!(cursor.missing(), None);
        assert_eq!(cursor.advance(), Some(Kind::MemoryAccess));
        let flags = spirv::MemoryAccess::ALIGNED | spirv::MemoryAccess::MAKE_POINTER_AVAILABLE;
        cursor.insert_parameters(Kind::MemoryAccess, flags.bits()).unwrap();
        assert_eq!(cursor.missing(), Some(Kind::LiteralInteger));
        let rest: Vec<_> = std::iter::from_fn(|| cursor.advance()).collect();
        assert_eq!(rest, [Kind::LiteralInteger, Kind::IdScope, Kind::MemoryAccess]);
    }
}
