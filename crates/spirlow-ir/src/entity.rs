//! Typed indices into the arenas, and dense maps over them.

use std::marker::PhantomData;

use crate::{Attr, Name, Type};

/// A handle that is a small dense number.
pub trait Entity: Copy {
    fn index(self) -> usize;
}

macro_rules! entities {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        pub struct $name(pub(crate) u32);
    )*};
}

entities! {
    /// An operation.
    Op,
    /// The result of an op, or the argument of a block.
    Value,
    /// A list of ops with arguments.
    Block,
    /// A list of blocks that belongs to an op.
    Region,
}

macro_rules! dense {
    ($($name:ident)*) => {$(
        impl Entity for $name {
            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

dense!(Op Value Block Region Type Attr Name);

/// Which op this is: a row of the op tables, or the name of an op that has none.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct OpKind(u32);

impl OpKind {
    const UNREGISTERED: u32 = 1 << 31;

    pub const fn registered(family: u8, row: u8) -> Self {
        Self((family as u32) << 8 | row as u32)
    }

    pub fn unregistered(name: Name) -> Self {
        Self(Self::UNREGISTERED | name.0)
    }

    /// The family and the row within it, or the name if the op has no row.
    #[inline]
    pub const fn position(self) -> Result<(usize, usize), Name> {
        if self.0 & Self::UNREGISTERED == 0 {
            Ok((self.0 as usize >> 8, self.0 as usize & 0xff))
        } else {
            Err(Name(self.0 & !Self::UNREGISTERED))
        }
    }
}

/// The results of one op, which are numbered consecutively. It borrows nothing.
#[derive(Clone, Debug)]
pub struct ValueRange(pub(crate) std::ops::Range<u32>);

impl Iterator for ValueRange {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        self.0.next().map(Value)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }

    #[inline]
    fn nth(&mut self, n: usize) -> Option<Value> {
        self.0.nth(n).map(Value)
    }
}

impl ExactSizeIterator for ValueRange {}

/// A partial map that is a vector. It grows to its highest key, so make one for a module, not one for each function.
#[derive(Clone)]
pub struct EntityMap<K, V> {
    slots: Vec<Option<V>>,
    key: PhantomData<K>,
}

impl<K, V> Default for EntityMap<K, V> {
    fn default() -> Self {
        Self { slots: Vec::new(), key: PhantomData }
    }
}

impl<K: Entity, V: Copy> EntityMap<K, V> {
    #[inline]
    pub fn get(&self, key: K) -> Option<V> {
        self.slots.get(key.index()).copied().flatten()
    }

    #[inline]
    pub fn insert(&mut self, key: K, value: V) {
        if key.index() >= self.slots.len() {
            self.slots.resize(key.index() + 64, None);
        }
        self.slots[key.index()] = Some(value);
    }

    pub fn remove(&mut self, key: K) -> Option<V> {
        self.slots.get_mut(key.index())?.take()
    }
}

impl<K: Entity> EntityMap<K, K> {
    /// What `key` maps to, or `key` itself.
    #[inline]
    pub fn resolve(&self, key: K) -> K {
        self.get(key).unwrap_or(key)
    }
}
