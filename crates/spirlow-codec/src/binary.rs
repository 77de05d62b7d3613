//! The door for untrusted words: a binary whose framing, operands and ids have been checked against the grammar.
//!
//! Past this door every instruction has the operands that its opcode calls for, every enum is one that the grammar
//! knows, every string ends, and every id has exactly one definition. What the ids stand for is not checked here.

use std::ops::Range;
use std::sync::OnceLock;

use smallvec::SmallVec;
use spirlow_dialects::grammar::{self, Category, Cursor, Import, Kind, Quantifier, Version};
use spirlow_ir::{Diagnostic, Loc, Result, bail, limits};
use spirv::Op;

use crate::limit;

pub(crate) const HEADER_WORDS: usize = 5;

/// A checked binary. Its errors are located by word offset.
pub struct Binary {
    words: Vec<u32>,
    /// For each word, the kind of operand that it is a part of.
    kinds: Vec<Kind>,
    heads: Vec<Head>,
    ids: Vec<Id>,
    version: Version,
}

/// Where an instruction is. It is small, since touching fresh memory is much of the time that decoding takes.
#[derive(Clone, Copy)]
struct Head {
    op: Op,
    offset: u32,
    has_type: bool,
    has_id: bool,
}

/// Instructions by their index plus one, so that zeros mean none.
type Id = [u32; 2];
const DEFINITION: usize = 0;
const LAST_USE: usize = 1;

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    /// Its place among the instructions.
    pub index: usize,
    pub offset: usize,
    pub grammar: &'static grammar::Instruction,
    /// The id of the result type, or 0.
    pub ty: u32,
    /// The id of the result, or 0.
    pub id: u32,
    /// The words after those two.
    pub inputs: &'a [u32],
    /// The kind of each of `inputs`.
    pub kinds: &'a [Kind],
    op: Op,
}

impl Instruction<'_> {
    /// `Nop` for an instruction that is newer than the `spirv` crate.
    #[inline]
    pub fn op(&self) -> Op {
        self.op
    }

    #[inline]
    pub fn is(&self, opcode: Op) -> bool {
        self.op == opcode
    }

    #[inline]
    pub fn loc(&self) -> Loc {
        Loc::at(self.offset)
    }

    /// The bytes of the string that starts at this input, and the input after it.
    pub fn string(&self, start: usize) -> (SmallVec<[u8; 64]>, usize) {
        let words = self.inputs.get(start..).unwrap_or_default();
        let words = &words[..words.iter().position(|&word| holds_nul(word)).map_or(0, |last| last + 1)];
        let mut bytes = SmallVec::from_elem(0, 4 * words.len());
        bytes.as_chunks_mut().0.iter_mut().zip(words).for_each(|(chunk, word)| *chunk = word.to_le_bytes());
        let in_last = words.last().and_then(|last| last.to_le_bytes().iter().position(|&byte| byte == 0));
        bytes.truncate(4 * words.len().saturating_sub(1) + in_last.unwrap_or(0));
        (bytes, start + words.len())
    }
}

#[inline]
fn holds_nul(word: u32) -> bool {
    word.wrapping_sub(0x0101_0101) & !word & 0x8080_8080 != 0
}

impl Binary {
    /// Reads bytes in either order.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        if bytes.len() > limits::INPUT_BYTES {
            bail!(Loc::at(0), "the binary is larger than {} MiB", limits::INPUT_BYTES >> 20);
        }
        let (chunks, rest) = bytes.as_chunks();
        let words = match chunks.first().map(|&first| u32::from_le_bytes(first)) {
            Some(spirv::MAGIC_NUMBER) => chunks.iter().map(|&chunk| u32::from_le_bytes(chunk)).collect(),
            Some(magic) if magic.swap_bytes() == spirv::MAGIC_NUMBER => {
                chunks.iter().map(|&chunk| u32::from_be_bytes(chunk)).collect()
            }
            _ if bytes.is_empty() => bail!(Loc::at(0), "the input is empty, where a SPIR-V binary belongs"),
            _ => bail!(Loc::at(0), "this is not a SPIR-V binary: it does not start with the magic number 0x07230203"),
        };
        if !rest.is_empty() {
            bail!(Loc::at(chunks.len()), "the binary is truncated: it ends in the middle of a word");
        }
        Self::from_words(words)
    }

    /// Reads words in this machine's order, whose magic number is taken for granted.
    pub fn from_words(words: Vec<u32>) -> Result<Self> {
        let Some(&[_, version, _, bound, _]) = words.first_chunk::<HEADER_WORDS>() else {
            bail!(Loc::at(words.len()), "the binary is truncated: it ends inside its header");
        };
        let Some(version) = Version::from_word(version) else {
            bail!(Loc::at(1), "{version:#010x} is not a version of SPIR-V from 1.0 to {}", Version::LATEST);
        };
        if bound as usize > limit::ID_BOUND {
            bail!(Loc::at(3), "the id bound {bound} is over the limit of {}", limit::ID_BOUND);
        }
        let kinds = vec![Kind::LiteralInteger; words.len()];
        let (heads, ids) = (Vec::with_capacity(words.len() / 3), vec![[0; 2]; bound as usize]);
        let mut reader =
            Reader { binary: Self { words, kinds, heads, ids, version }, early: Vec::with_capacity(64), import: None };
        reader.run()?;
        Ok(reader.binary)
    }

    pub fn version(&self) -> Version {
        self.version
    }

    /// All words, the header included, in this machine's order.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The kind of operand that each word is a part of.
    pub(crate) fn kinds(&self) -> &[Kind] {
        &self.kinds
    }

    pub(crate) fn bound(&self) -> usize {
        self.ids.len()
    }

    pub fn into_words(self) -> Vec<u32> {
        self.words
    }

    pub fn instruction_count(&self) -> usize {
        self.heads.len()
    }

    pub fn instructions(&self) -> impl DoubleEndedIterator<Item = Instruction<'_>> {
        self.range(0..self.instruction_count())
    }

    pub(crate) fn range(&self, indices: Range<usize>) -> impl DoubleEndedIterator<Item = Instruction<'_>> {
        indices.map(|index| self.at(index))
    }

    #[inline(always)]
    pub(crate) fn at(&self, index: usize) -> Instruction<'_> {
        let Head { op, offset, has_type, has_id } = self.heads[index];
        let (offset, first) = (offset as usize, self.words[offset as usize]);
        let grammar = grammar::instruction(first as u16).expect("the opcode was checked");
        let (start, end) = (offset + 1 + usize::from(has_type) + usize::from(has_id), offset + (first >> 16) as usize);
        let ty = if has_type { self.words[offset + 1] } else { 0 };
        let id = if has_id { self.words[start - 1] } else { 0 };
        Instruction {
            index,
            offset,
            grammar,
            ty,
            id,
            inputs: &self.words[start..end],
            kinds: &self.kinds[start..end],
            op,
        }
    }

    /// As [`Instruction::op`].
    #[inline]
    pub(crate) fn opcode(&self, index: usize) -> Op {
        self.heads[index].op
    }

    /// Whether any instruction has this opcode.
    pub(crate) fn uses(&self, opcode: Op) -> bool {
        self.heads.iter().any(|head| head.op == opcode)
    }

    /// The index of the instruction that defines an id which some instruction names.
    #[inline]
    pub(crate) fn place(&self, id: u32) -> usize {
        self.ids[id as usize][DEFINITION] as usize - 1
    }

    /// The instruction whose result is `id`.
    pub fn definition(&self, id: u32) -> Option<Instruction<'_>> {
        let place = self.ids.get(id as usize)?[DEFINITION].checked_sub(1)?;
        ((place as usize) < self.heads.len()).then(|| self.at(place as usize))
    }

    /// The index of the last instruction, other than a phi, that names `id` as an input.
    #[inline]
    pub(crate) fn last_use(&self, id: u32) -> Option<usize> {
        (self.ids[id as usize][LAST_USE] as usize).checked_sub(1)
    }
}

/// `Op::from_u32` is a jump that is hard to predict, so the core opcodes are looked up.
#[inline]
fn op_of(opcode: u16) -> Op {
    let named = |opcode| Op::from_u32(opcode).unwrap_or(Op::Nop);
    static CORE: OnceLock<[Op; 512]> = OnceLock::new();
    let core = CORE.get_or_init(|| std::array::from_fn(|opcode| named(opcode as u32)));
    core.get(usize::from(opcode)).copied().unwrap_or_else(|| named(opcode.into()))
}

/// Notes that the instruction `number` names an id at the offset `at`.
#[inline]
fn note_use(id: &mut Id, number: u32, at: usize, early: &mut Vec<u32>) {
    id[LAST_USE] = id[LAST_USE].max(number);
    if id[DEFINITION] == 0 {
        early.push(at as u32);
    }
}

#[cold]
fn out_of_bounds(at: usize, id: u32, bound: usize) -> Diagnostic {
    Diagnostic::error(Loc::at(at), format!("the id %{id} is not between 0 and the bound of {bound}"))
}

struct Reader {
    binary: Binary,
    /// The offsets of ids that were not defined when they were met.
    early: Vec<u32>,
    /// The set that was last used, with its id.
    import: Option<(u32, Import)>,
}

impl Reader {
    fn run(&mut self) -> Result<()> {
        let (mut offset, total) = (HEADER_WORDS, self.binary.words.len());
        while offset < total {
            let head = self.binary.words[offset];
            let (opcode, count) = (head as u16, (head >> 16) as usize);
            let Some(instruction) = grammar::instruction(opcode) else {
                bail!(Loc::at(offset), "no SPIR-V instruction has the opcode {opcode}");
            };
            if count == 0 {
                bail!(Loc::at(offset), "{} has a word count of 0", instruction.name());
            }
            if count > total - offset {
                let (name, left) = (instruction.name(), total - offset);
                bail!(Loc::at(offset), "the binary is truncated: {name} has {count} words, but only {left} are left");
            }
            self.operands(instruction, offset..offset + count).map_err(|error| error.within(instruction.name()))?;
            offset += count;
        }
        for &offset in &self.early {
            let id = self.binary.words[offset as usize];
            if self.binary.ids[id as usize][DEFINITION] == 0 {
                return Err(Diagnostic::error(Loc::at(offset as usize), format!("nothing defines the id %{id}"))
                    .with_help("the binary may be truncated"));
            }
        }
        Ok(())
    }

    #[inline]
    fn operands(&mut self, instruction: &'static grammar::Instruction, words: Range<usize>) -> Result<()> {
        let op = op_of(instruction.opcode);
        let mut head = Head { op, offset: words.start as u32, has_type: false, has_id: false };
        let number = self.binary.heads.len() as u32 + 1;
        let (mut operands, mut at) = (instruction.operands(), words.start + 1);
        let Binary { words: all, kinds, ids, .. } = &mut self.binary;
        let bound = ids.len();
        // Most operands are ids and numbers at fixed places, which need no cursor.
        for (&word, kind) in all[at..words.end].iter().zip(&mut kinds[at..words.end]) {
            let [operand, rest @ ..] = operands else { break };
            match operand.kind {
                Kind::IdResultType | Kind::IdResult | Kind::IdRef => {
                    let Some(id) = ids.get_mut(word as usize).filter(|_| word != 0) else {
                        return Err(out_of_bounds(at, word, bound));
                    };
                    if operand.kind == Kind::IdResult {
                        if std::mem::replace(&mut id[DEFINITION], number) != 0 {
                            bail!(Loc::at(at), "the id %{word} is defined twice");
                        }
                        head.has_id = true;
                    } else {
                        head.has_type |= operand.kind == Kind::IdResultType;
                        note_use(id, number, at, &mut self.early);
                    }
                }
                Kind::LiteralInteger => {}
                _ => break,
            }
            *kind = operand.kind;
            operands = if operand.quantifier == Quantifier::Any { operands } else { rest };
            at += 1;
        }
        if at < words.end || operands.first().is_some_and(|operand| operand.quantifier == Quantifier::One) {
            self.other_operands(op, Cursor::new(operands), words, at)?;
        }
        self.binary.heads.push(head);
        Ok(())
    }

    fn other_operands(&mut self, op: Op, mut cursor: Cursor, words: Range<usize>, mut at: usize) -> Result<()> {
        let number = if op == Op::Phi { 0 } else { self.binary.heads.len() as u32 + 1 };
        while at < words.end {
            let Some(kind) = cursor.advance() else { bail!(Loc::at(at), "there are more words than operands") };
            let word = self.binary.words[at];
            self.binary.kinds[at] = kind;
            match kind {
                Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics => match self.binary.ids.get_mut(word as usize) {
                    Some(id) if word != 0 => note_use(id, number, at, &mut self.early),
                    _ => return Err(out_of_bounds(at, word, self.binary.ids.len())),
                },
                Kind::LiteralInteger if op == Op::Switch => {
                    at += usize::from(self.is_wide(self.binary.words[words.start + 1]));
                }
                Kind::LiteralString => {
                    let Some(last) = self.binary.words[at..words.end].iter().position(|&word| holds_nul(word)) else {
                        bail!(Loc::at(at), "a string does not end");
                    };
                    self.binary.kinds[at..=at + last].fill(kind);
                    at += last;
                }
                Kind::LiteralContextDependentNumber => return Ok(()),
                Kind::LiteralSpecConstantOpInteger => match u16::try_from(word).ok().and_then(grammar::instruction) {
                    Some(wrapped) => cursor.replace(wrapped.inputs()),
                    None => bail!(Loc::at(at), "no SPIR-V instruction has the opcode {word}"),
                },
                Kind::LiteralExtInstInteger => cursor.replace(self.import(at - 1)?.operands(word)),
                _ if kind.category() == Category::Literal => {}
                _ => {
                    if let Err(part) = cursor.insert_parameters(kind, word) {
                        bail!(Loc::at(at), "{part} is not a value of {}", kind.name());
                    }
                }
            }
            at += 1;
        }
        match cursor.missing() {
            Some(kind) => bail!(Loc::at(words.start), "an operand of kind {} is missing", kind.name()),
            None => Ok(()),
        }
    }

    /// Whether the literals of a switch on this value take two words.
    fn is_wide(&self, selector: u32) -> bool {
        let ty = self.binary.definition(selector).and_then(|value| self.binary.definition(value.ty));
        ty.is_some_and(|ty| ty.is(Op::TypeInt) && ty.inputs[0] > 32)
    }

    fn import(&mut self, at: usize) -> Result<Import> {
        let id = self.binary.words[at];
        let import = match (self.import, self.binary.definition(id)) {
            (Some((last, import)), _) if last == id => import,
            (_, Some(set)) if set.is(Op::ExtInstImport) => Import::named(&String::from_utf8_lossy(&set.string(0).0)),
            _ => bail!(Loc::at(at), "%{id} is not an imported set of instructions"),
        };
        self.import = Some((id, import));
        Ok(import)
    }
}
