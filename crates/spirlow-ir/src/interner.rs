//! A set that hands out dense indices, and whose items never move.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, PoisonError};

use append_only_vec::AppendOnlyVec;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// Interning takes `&self`, so a pass can hold one item while it makes another.
pub(crate) struct Interner<T> {
    items: AppendOnlyVec<T>,
    /// Each index with 32 bits of its item's hash, so that growing the table touches no item.
    table: Mutex<HashTable<(u32, u32)>>,
}

fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<T: Hash + Eq> Interner<T> {
    /// `first` are distinct, and get the first indices.
    pub(crate) fn starting_with(first: impl IntoIterator<Item = T>, capacity: usize) -> Self {
        let (mut items, mut table) = (AppendOnlyVec::new(), HashTable::with_capacity(capacity));
        for item in first {
            let hash = FxBuildHasher.hash_one(&item) as u32;
            table.insert_unique(spread(hash), (items.push_mut(item) as u32, hash), |&(_, seen)| spread(seen));
        }
        Self { items, table: Mutex::new(table) }
    }

    pub(crate) fn intern<Key, View>(&self, key: Key) -> u32
    where
        View: Hash + Eq + ?Sized,
        Key: Borrow<View> + Into<T>,
        T: Borrow<View>,
    {
        let view: &View = key.borrow();
        let hash = FxBuildHasher.hash_one(view) as u32;
        let mut table = self.table.lock().unwrap_or_else(PoisonError::into_inner);
        let same = |&(index, seen): &(u32, u32)| seen == hash && self.items[index as usize].borrow() == view;
        if let Some(&(index, _)) = table.find(spread(hash), same) {
            return index;
        }
        let index = self.items.push(key.into()) as u32;
        table.insert_unique(spread(hash), (index, hash), |&(_, seen)| spread(seen));
        index
    }

    pub(crate) fn len(&self) -> u32 {
        self.items.len() as u32
    }

    #[inline]
    pub(crate) fn get(&self, index: u32) -> &T {
        &self.items[index as usize]
    }
}
