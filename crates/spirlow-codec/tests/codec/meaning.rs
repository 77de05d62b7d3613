//! Whether two binaries say the same, whatever their ids and the order of their declarations.
//!
//! Each id gets a digest of its instruction and its decorations, refined a few times with the digests of the ids that
//! those name. An instruction of a function is also known by its place.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;
use spirlow_codec::{Binary, Instruction};
use spirlow_dialects::grammar::{Category, Class};
use spirv::Op;

use crate::steps::must;
use crate::tools::Result;

const ROUNDS: usize = 12;

type Digests = HashMap<u32, u64>;
type Statements = BTreeSet<(&'static str, u64)>;

pub fn compare(original: &[u8], again: &[u8]) -> Result {
    let (before, after) =
        (statements(&must("reading", Binary::read(original))?), statements(&must("reading", Binary::read(again))?));
    let names = |difference: std::collections::btree_set::Difference<'_, (&'static str, u64)>| {
        difference.map(|statement| statement.0).collect::<BTreeSet<_>>()
    };
    let (lost, mut gained) = (names(before.difference(&after)), names(after.difference(&before)));
    // A symbol that had to be made up, or taken from an entry point, becomes a name.
    gained.remove("OpName");
    match lost.is_empty() && gained.is_empty() && original[4..8] == again[4..8] {
        true => Ok(()),
        false => Err(format!("the round trip lost {lost:?} and gained {gained:?}").into()),
    }
}

fn digest(parts: impl Hash) -> u64 {
    FxBuildHasher.hash_one(parts)
}

fn digest_of(instruction: &Instruction<'_>, skipped: usize, ids: &Digests) -> u64 {
    let id = |id| ids.get(&id).copied().unwrap_or(0);
    let inputs = instruction.inputs.iter().zip(instruction.kinds).skip(skipped);
    let mut parts: Vec<u64> =
        inputs.map(|(&word, kind)| if kind.category() == Category::Id { id(word) } else { word.into() }).collect();
    if instruction.is(Op::Phi) {
        parts = parts.chunks(2).map(digest).collect();
        parts.sort_unstable();
    }
    digest((instruction.grammar.opcode, id(instruction.ty), parts))
}

fn statements(binary: &Binary) -> Statements {
    let start = binary.instructions().position(|next| next.is(Op::Function)).unwrap_or(usize::MAX);
    let is_placed =
        |next: &Instruction<'_>| next.index >= start && !matches!(next.op(), Op::Undef | Op::Line | Op::NoLine);
    let places: HashMap<usize, usize> =
        binary.instructions().filter(is_placed).map(|next| next.index).zip(1..).collect();

    let mut ids = Digests::new();
    for _ in 0..ROUNDS {
        let mut decorations = HashMap::<u32, BTreeSet<u64>>::new();
        for next in binary.instructions().filter(|next| next.grammar.class == Class::Annotation && next.id == 0) {
            match next.op() {
                Op::GroupDecorate => next.inputs[1..].iter().for_each(|&target| {
                    decorations.entry(target).or_default().insert(ids.get(&next.inputs[0]).copied().unwrap_or(0));
                }),
                _ => drop(decorations.entry(next.inputs[0]).or_default().insert(digest_of(&next, 1, &ids))),
            }
        }
        let refined = |next: Instruction<'_>| {
            (next.id, digest((digest_of(&next, 0, &ids), places.get(&next.index), decorations.get(&next.id))))
        };
        ids = binary.instructions().filter(|next| next.id != 0).map(refined).collect();
    }

    let (mut statements, mut line) = (Statements::new(), 0);
    for next in binary.instructions() {
        let own = (digest_of(&next, 0, &ids), ids.get(&next.id));
        let is_declaration =
            matches!(next.grammar.class, Class::Type | Class::Constant) && !next.grammar.name().starts_with("OpSpec");
        match next.op() {
            Op::Line | Op::NoLine => line = own.0,
            // Labels, phis and merge instructions have no op to hold a line, so theirs holds for what follows.
            Op::Label | Op::Phi | Op::SelectionMerge | Op::LoopMerge | Op::FunctionParameter | Op::FunctionEnd => {
                statements.insert((next.grammar.name(), digest((own, places.get(&next.index)))));
            }
            Op::Function => {
                line = 0;
                statements.insert((next.grammar.name(), digest(own)));
            }
            // These count where they are used.
            Op::Undef | Op::GroupDecorate => {}
            _ if is_declaration || next.grammar.class == Class::Annotation && !next.is(Op::GroupMemberDecorate) => {}
            _ => drop(
                statements
                    .insert((next.grammar.name(), digest((own, places.get(&next.index).map(|place| (place, line)))))),
            ),
        }
    }
    statements
}
