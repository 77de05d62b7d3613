//! SSA names: their scopes, their uses, and uses that come before the definition.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use spirlow_dialects::spell_type;
use spirlow_ir::{Block, Diagnostic, Entity, EntityMap, Loc, Result, Type, Value, bail};

use super::cursor::suffix_length;
use super::{OpState, Parser};

/// A use of a value whose type has not been checked yet.
#[derive(Clone, Copy)]
pub(crate) struct Operand {
    pub loc: Loc,
    /// Absent if the name is not defined yet.
    pub value: Option<Value>,
}

pub(crate) type Operands = SmallVec<[Operand; 4]>;

/// The name after a `%`.
#[derive(Clone, Copy)]
pub(super) struct ValueName {
    /// The bytes of a short name, or a hash of a long one with [`LONG`] set.
    key: u64,
    /// Where its `%` is.
    start: u32,
}

const LONG: u64 = 1 << 63;
const NO_DEFINITION: u32 = u32::MAX;

impl ValueName {
    pub fn loc(self) -> Loc {
        Loc::at(self.start as usize)
    }
}

struct Definition {
    key: u64,
    start: u32,
    /// The definition that was first in the same bucket before this one.
    older: u32,
    first: Value,
    /// How many consecutive results the name stands for.
    count: u32,
}

/// A hash table whose entries form a stack, so that leaving a region just pops them.
pub(super) struct Scopes<'a> {
    buckets: Vec<u32>,
    definitions: Vec<Definition>,
    /// The placeholder and the first use of each name and result number that is not defined yet.
    undefined: FxHashMap<(&'a str, u32), (Value, Loc)>,
    /// What placeholders turned out to be, if there were any.
    resolved: Option<EntityMap<Value, Value>>,
}

impl Scopes<'_> {
    pub fn new() -> Self {
        let buckets = vec![NO_DEFINITION; 1024];
        Self { buckets, definitions: Vec::with_capacity(256), undefined: FxHashMap::default(), resolved: None }
    }

    /// Names that differ only in their last byte, as counted ones do, get neighbouring buckets. That keeps a long
    /// function's lookups in the cache.
    #[inline]
    fn bucket(&self, key: u64) -> usize {
        let last_byte = (key | 1).ilog2() & !7;
        let stem = (key & ((1 << last_byte) - 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((stem >> (64 - self.buckets.len().trailing_zeros())) + (key >> last_byte)) as usize & (self.buckets.len() - 1)
    }

    /// Marks the start of a scope.
    pub fn mark(&self) -> usize {
        self.definitions.len()
    }

    /// Forgets the names that were defined since `mark`.
    pub fn leave(&mut self, mark: usize) {
        for index in (mark..self.definitions.len()).rev() {
            let bucket = self.bucket(self.definitions[index].key);
            self.buckets[bucket] = self.definitions[index].older;
        }
        self.definitions.truncate(mark);
    }

    #[inline]
    fn push(&mut self, name: ValueName, first: Value, count: u32) {
        if 2 * self.definitions.len() >= self.buckets.len() {
            self.grow();
        }
        let bucket = self.bucket(name.key);
        let older = std::mem::replace(&mut self.buckets[bucket], self.definitions.len() as u32);
        self.definitions.push(Definition { key: name.key, start: name.start, older, first, count });
    }

    #[cold]
    fn grow(&mut self) {
        self.buckets = vec![NO_DEFINITION; 4 * self.buckets.len()];
        for index in 0..self.definitions.len() {
            let bucket = self.bucket(self.definitions[index].key);
            self.definitions[index].older = std::mem::replace(&mut self.buckets[bucket], index as u32);
        }
    }

    /// Marks how many names are used but not defined.
    pub fn undefined_count(&self) -> usize {
        self.undefined.len()
    }
}

impl<'a> Parser<'a> {
    /// `%name`, where it is defined.
    #[inline(always)]
    pub(super) fn value_name(&mut self) -> Result<ValueName> {
        let (name, end) = self.peek_value_name()?;
        self.advance_to(end);
        Ok(name)
    }

    #[inline(always)]
    fn peek_value_name(&self) -> Result<(ValueName, usize)> {
        if self.peek() != b'%' {
            return self.expected("SSA operand");
        }
        let start = self.position + 1;
        let (key, end) = match self.rest()[1..].first_chunk().map(|window| (window, suffix_length(window))) {
            Some((&window, length @ 1..8)) => (u64::from_le_bytes(window) & ((1 << (8 * length)) - 1), start + length),
            _ => self.uncommon_key(start)?,
        };
        Ok((ValueName { key, start: self.position as u32 }, end))
    }

    /// The key and the end of a name that is long, or near the end of the text.
    fn uncommon_key(&self, start: usize) -> Result<(u64, usize)> {
        let name = &self.text.as_bytes()[start..self.suffix_end(start)];
        let key = match name.len() {
            0 => return self.error("invalid SSA name"),
            1..=8 => name.iter().rev().fold(0, |key, &byte| key << 8 | u64::from(byte)),
            _ => FxBuildHasher.hash_one(name) | LONG,
        };
        Ok((key, start + name.len()))
    }

    /// The name whose `%` is at `start`.
    fn name_at(&self, start: usize) -> &'a str {
        &self.text[start + 1..self.suffix_end(start + 1)]
    }

    #[inline(always)]
    fn definition(&self, name: ValueName) -> Option<&Definition> {
        let mut index = self.values.buckets[self.values.bucket(name.key)];
        loop {
            let found = self.values.definitions.get(index as usize)?;
            if found.key == name.key
                && (name.key & LONG == 0 || self.name_at(found.start as usize) == self.name_at(name.start as usize))
            {
                return Some(found);
            }
            index = found.older;
        }
    }

    /// Gives a name to `count` values: one, or consecutive results of an op.
    #[inline(always)]
    pub(super) fn define(&mut self, name: ValueName, first: Value, count: u32) -> Result<()> {
        if let Some(previous) = self.definition(name)
            && !self.host.is_lenient()
        {
            return Err(self.redefinition(name, previous));
        }
        self.values.push(name, first, count);
        if self.values.undefined.is_empty() { Ok(()) } else { self.satisfy_earlier_uses(name, first, count) }
    }

    #[cold]
    fn redefinition(&self, name: ValueName, previous: &Definition) -> Diagnostic {
        Diagnostic::error(name.loc(), format!("redefinition of SSA value '%{}'", self.name_at(name.start as usize)))
            .with_note(Loc::at(previous.start as usize), "previously defined here")
    }

    fn satisfy_earlier_uses(&mut self, name: ValueName, first: Value, count: u32) -> Result<()> {
        let text = self.name_at(name.start as usize);
        for number in 0..count {
            let Some((placeholder, used)) = self.values.undefined.remove(&(text, number)) else { continue };
            let value = self.nth_result(first, number);
            let (ty, assumed) = (self.ir.type_of(value), self.ir.type_of(placeholder));
            if ty != assumed {
                let (ty, assumed) = (spell_type(self.cx, ty), spell_type(self.cx, assumed));
                let message = format!("definition of SSA value '%{text}#{number}' has type '{ty}'");
                let note = format!("previously used here with type '{assumed}'");
                return Err(Diagnostic::error(name.loc(), message).with_note(used, note));
            }
            self.values.resolved.get_or_insert_default().insert(placeholder, value);
        }
        Ok(())
    }

    fn nth_result(&self, first: Value, number: u32) -> Value {
        let Some(op) = self.ir.defining_op(first) else { return first };
        self.ir.results(op).nth(first.index() - self.ir.result(op).index() + number as usize).unwrap_or(first)
    }

    #[inline]
    pub fn at_operand(&self) -> bool {
        self.peek() == b'%'
    }

    /// `%name` or `%name#1`
    #[inline]
    pub fn operand(&mut self) -> Result<Operand> {
        let (name, end) = self.peek_value_name()?;
        if self.byte_at(end) == b'#' {
            return self.numbered_operand(name);
        }
        self.advance_to(end);
        Ok(Operand { loc: name.loc(), value: self.definition(name).map(|found| found.first) })
    }

    /// An operand that is defined already. After nothing, the cursor may stand anywhere.
    #[inline(always)]
    pub(super) fn defined_operand(&mut self) -> Option<Value> {
        let (name, end) = self.peek_value_name().ok()?;
        if self.byte_at(end) == b'#' {
            return self.numbered_operand(name).ok()?.value;
        }
        self.advance_to(end);
        Some(self.definition(name)?.first)
    }

    fn numbered_operand(&mut self, name: ValueName) -> Result<Operand> {
        let (number, end) = self.result_number(name.start as usize)?;
        self.advance_to(end);
        let value = match self.definition(name) {
            Some(found) if number >= found.count => bail!(name.loc(), "reference to invalid result number"),
            found => found.map(|found| self.nth_result(found.first, number)),
        };
        Ok(Operand { loc: name.loc(), value })
    }

    /// The number after the name whose `%` is at `start`, which is 0 if none is written, and the end of both.
    fn result_number(&self, start: usize) -> Result<(u32, usize)> {
        let hash = self.suffix_end(start + 1);
        if self.byte_at(hash) != b'#' {
            return Ok((0, hash));
        }
        let end = self.suffix_end(hash + 1);
        match self.text[hash + 1..end].parse() {
            Ok(number) => Ok((number, end)),
            Err(_) => bail!(Loc::at(hash), "invalid SSA value result number"),
        }
    }

    /// The name and the result number of an operand, which tell whether two are the same value.
    pub(super) fn operand_identity(&self, operand: Operand) -> Result<(&'a str, u32)> {
        let start = operand.loc.offset().unwrap_or_default();
        Ok((self.name_at(start), self.result_number(start)?.0))
    }

    /// Any number of operands with commas between them. A comma that no operand follows is not read.
    pub fn operands(&mut self) -> Result<Operands> {
        let mut operands = Operands::new();
        while self.at_operand() {
            operands.push(self.operand()?);
            if !self.eat_comma_before_operand() {
                break;
            }
        }
        Ok(operands)
    }

    #[inline]
    pub(super) fn eat_comma_before_operand(&mut self) -> bool {
        let before = (self.position, self.previous_end);
        let found = self.eat(",") && self.at_operand();
        if !found {
            (self.position, self.previous_end) = before;
        }
        found
    }

    /// Any number of operands between two brackets.
    pub fn operands_in(&mut self, open: &str, close: &str) -> Result<Operands> {
        let mut operands = Operands::new();
        self.list(open, close, |p| p.operand().map(|operand| operands.push(operand)))?;
        Ok(operands)
    }

    /// The value that an operand stands for, which must have the type `ty`.
    #[inline]
    pub fn resolve(&mut self, operand: Operand, ty: Type) -> Result<Value> {
        match operand.value {
            Some(value) if self.ir.type_of(value) == ty => Ok(value),
            _ => self.resolve_slowly(operand, ty),
        }
    }

    fn resolve_slowly(&mut self, operand: Operand, ty: Type) -> Result<Value> {
        if self.host.is_lenient() {
            return Ok(self.ir.placeholder(ty));
        }
        let identity = self.operand_identity(operand)?;
        let (value, first_use) = match operand.value {
            Some(value) => (value, self.ir.defining_op(value).map_or(Loc::UNKNOWN, |op| self.ir.loc(op))),
            None => *self.values.undefined.entry(identity).or_insert_with(|| (self.ir.placeholder(ty), operand.loc)),
        };
        if self.ir.type_of(value) == ty {
            return Ok(value);
        }
        let (name, ty, actual) = (identity.0, spell_type(self.cx, ty), spell_type(self.cx, self.ir.type_of(value)));
        let message = format!("use of value '%{name}' expects different type than prior uses: '{ty}' vs '{actual}'");
        let error = Diagnostic::error(operand.loc, message);
        Err(if first_use == Loc::UNKNOWN { error } else { error.with_note(first_use, "prior use here") })
    }

    /// Adds an operand of type `ty` to the op.
    #[inline]
    pub fn add_operand(&mut self, state: &mut OpState, operand: Operand, ty: Type) -> Result<()> {
        state.operands.push(self.resolve(operand, ty)?);
        Ok(())
    }

    /// Adds operands that all have the type `ty`.
    pub fn add_operands_of(&mut self, state: &mut OpState, operands: &[Operand], ty: Type) -> Result<()> {
        operands.iter().try_for_each(|&operand| self.add_operand(state, operand, ty))
    }

    /// Adds operands with one type each.
    pub fn add_operands(&mut self, state: &mut OpState, operands: &[Operand], types: &[Type]) -> Result<()> {
        if operands.len() != types.len() {
            let (loc, given, typed) =
                (operands.first().map_or(state.loc, |first| first.loc), operands.len(), types.len());
            bail!(loc, "number of operands and types do not match: got {given} operands and {typed} types");
        }
        operands.iter().zip(types).try_for_each(|(&operand, &ty)| self.add_operand(state, operand, ty))
    }

    /// Reads `%a, %b : i32, f32`, or nothing, and adds the operands. Gives their number.
    pub fn typed_operands(&mut self, state: &mut OpState) -> Result<usize> {
        let operands = self.operands()?;
        if !operands.is_empty() {
            let types = self.colon_types()?;
            self.add_operands(state, &operands, &types)?;
        }
        Ok(operands.len())
    }

    /// Refuses the first use at or after `from` of a name that is still not defined.
    pub(super) fn check_defined(&self, from: Loc) -> Result<()> {
        let uses = self.values.undefined.iter().filter(|(_, (_, loc))| *loc >= from);
        match uses.min_by_key(|(_, (_, loc))| *loc) {
            Some(((name, _), (_, loc))) => bail!(*loc, "use of undeclared SSA value name '%{name}'"),
            None => Ok(()),
        }
    }

    /// Replaces each placeholder in the finished file by the value that it stood for.
    pub(super) fn resolve_forward_references(&mut self, body: Block) -> Result<()> {
        self.check_defined(Loc::at(0))?;
        let Some(resolved) = &self.values.resolved else { return Ok(()) };
        let ops: Vec<_> = self.ir.ops(body).iter().flat_map(|&op| self.ir.walk(op)).collect();
        for op in ops {
            self.ir.operands_mut(op).iter_mut().for_each(|operand| *operand = resolved.resolve(*operand));
        }
        Ok(())
    }
}
