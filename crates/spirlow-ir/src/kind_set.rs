//! A set of kinds of op.

use crate::OpKind;

const FAMILIES: usize = 32;

/// A bit for each row of each family. Ops with no row are not counted.
#[derive(Clone, Default)]
pub struct KindSet([[u64; 4]; FAMILIES]);

impl KindSet {
    /// Returns whether `kind` is new, as one with no row always is.
    #[inline]
    pub fn insert(&mut self, kind: OpKind) -> bool {
        let Ok((family, row)) = kind.position() else { return true };
        let word = &mut self.0[family][row / 64];
        std::mem::replace(word, *word | 1 << (row % 64)) != *word
    }

    pub fn iter(&self) -> impl Iterator<Item = OpKind> {
        self.0.as_flattened().iter().enumerate().flat_map(|(place, &word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            let rows =
                rests.take_while(|&rest| rest != 0).map(move |rest| place % 4 * 64 + rest.trailing_zeros() as usize);
            rows.map(move |row| OpKind::registered((place / 4) as u8, row as u8))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_gives_back_what_was_put_in() {
        let kinds = [(0, 0), (3, 63), (3, 64), (31, 255)].map(|(family, row)| OpKind::registered(family, row));
        let mut set = KindSet::default();
        assert!(kinds.into_iter().all(|kind| set.insert(kind)));
        assert!(!set.insert(kinds[1]));
        assert!(set.iter().eq(kinds));
    }
}
