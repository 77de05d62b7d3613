//! Sets of capabilities.

use std::fmt;

use spirv::Capability;

use crate::grammar::{CAPABILITY_COUNT, Enumerant, Kind};

/// One bit for each capability of the grammar. The `_number` methods take the words of the grammar tables.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub struct CapabilitySet([u64; CAPABILITY_COUNT.div_ceil(64)]);

impl CapabilitySet {
    pub fn insert(&mut self, capability: Capability) {
        self.insert_number(capability as u32);
    }

    /// A number that the grammar does not know is left out.
    #[inline]
    pub fn insert_number(&mut self, number: u32) {
        if let Some(position) = Kind::Capability.position(number) {
            self.0[position / 64] |= 1 << (position % 64);
        }
    }

    #[inline]
    pub fn contains(&self, capability: Capability) -> bool {
        self.contains_number(capability as u32)
    }

    #[inline]
    pub fn contains_number(&self, number: u32) -> bool {
        Kind::Capability.position(number).is_some_and(|position| self.has(position))
    }

    fn has(&self, position: usize) -> bool {
        self.0[position / 64] >> (position % 64) & 1 == 1
    }

    /// The members, by rising number.
    pub fn iter(&self) -> impl Iterator<Item = &'static Enumerant> + use<> {
        let set = *self;
        let all = Kind::Capability.enumerants().iter().enumerate();
        all.filter_map(move |(position, capability)| set.has(position).then_some(capability))
    }

    /// The members, and all that declaring them declares as well.
    #[must_use]
    pub fn with_implied(mut self) -> Self {
        self.iter().for_each(|capability| self.insert_implied(capability));
        self
    }

    fn insert_implied(&mut self, capability: &Enumerant) {
        for implied in implied(capability) {
            self.insert_number(implied.value);
            self.insert_implied(implied);
        }
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

/// What declaring `capability` declares directly.
pub(super) fn implied(capability: &Enumerant) -> impl Iterator<Item = &'static Enumerant> + use<> {
    capability.availability().capabilities().iter().filter_map(|&number| Kind::Capability.enumerant(number))
}

impl FromIterator<Capability> for CapabilitySet {
    fn from_iter<I: IntoIterator<Item = Capability>>(capabilities: I) -> Self {
        capabilities.into_iter().map(|capability| capability as u32).collect()
    }
}

impl FromIterator<u32> for CapabilitySet {
    fn from_iter<I: IntoIterator<Item = u32>>(numbers: I) -> Self {
        let mut set = Self::default();
        numbers.into_iter().for_each(|number| set.insert_number(number));
        set
    }
}

impl fmt::Debug for CapabilitySet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(Enumerant::name)).finish()
    }
}
