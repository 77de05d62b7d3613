//! From words to a `spirv.module`, with nothing lost.
//!
//! Each instruction becomes LLVM's op or type where that says exactly the same, and a raw form otherwise. Whether an
//! op of LLVM's can hold an instruction is the verifier's to say, so the caller lends the decoder that test.

mod annotations;
mod arguments;
mod constants;
mod fit;
mod flow;
mod function;
mod globals;
mod instruction;
mod recursion;
mod structure;
mod symbols;
mod types;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use spirlow_dialects::grammar::Class;
use spirlow_dialects::spv;
use spirlow_dialects::spv::attrs::Vce;
use spirlow_ir::{
    Attr, Block, Context, Diagnostic, Ir, Loc, Name, NamedAttr, NewOp, Op, OpKind, Result, Type, Value, bail,
};

use crate::binary::{Binary, Instruction};

/// Says whether one op, which has no regions and stands in its place, passes the verifier.
pub type Fits = fn(&Context, &Ir, Op) -> bool;

/// Builds the `spirv.module` of a binary. The locations of its ops, and of errors, are word offsets.
pub fn decode(cx: &Context, ir: &mut Ir, bytes: &[u8], fits: Fits) -> Result<Op> {
    let binary = &Binary::read(bytes)?;
    ir.reserve(binary.instruction_count());
    let mut decoder = Decoder::new(cx, ir, binary, fits, true);
    if !decoder.declarations()? {
        decoder = Decoder::new(cx, ir, binary, fits, false);
        decoder.declarations()?;
    }
    decoder.code()?;
    decoder.finish()
}

type Attrs = SmallVec<[NamedAttr; 6]>;

/// What an id stands for.
#[derive(Clone, Copy, PartialEq)]
enum What {
    /// Its instruction has not been decoded, or stands for nothing that the IR has.
    Nothing,
    Type(Type),
    /// One that `spirv.Constant` can hold.
    Constant(Type, Attr),
    /// `spirv.Undef` or `spirv.ConstantNull`.
    Nullary(OpKind, Type),
    Variable(Type),
    SpecConstant(Type),
    /// A `spirv.raw.global`, with its type if it has one.
    Raw(Option<Type>),
    /// A value of the function at hand.
    Local,
    /// The block with this index in the function at hand.
    Label(u32),
}

/// What is known of the result of an instruction.
#[derive(Clone, Copy)]
struct Entry {
    what: What,
    /// Its value in the function that starts at this instruction.
    value: Option<(u32, Value)>,
    /// It needs a symbol if it has one: something referred to it before it was decoded.
    symbol: Option<Name>,
    /// Its first name or decoration in `Decoder::notes`, plus one.
    notes: u32,
    /// How many parts a type or a constant has when it is written out, and how deep they nest.
    size: u32,
    depth: u8,
}

struct Decoder<'a> {
    cx: &'a Context,
    ir: &'a mut Ir,
    binary: &'a Binary,
    fits: Fits,
    fitted: fit::Fitted,
    /// By the index of the instruction.
    entries: Vec<Entry>,
    notes: annotations::Notes,
    symbols: symbols::Symbols,
    types: types::Types,
    constants: constants::Constants,
    function: function::State,

    module: Op,
    body: Block,
    /// Where the first function starts.
    code_start: usize,
    /// Entry points and execution modes, which wait until every id has its meaning.
    postponed: Vec<usize>,
    /// Each function that is an entry point, with its execution model.
    entry_points: FxHashSet<(u32, u32)>,
    requirements: Vce,
    /// The name of the last raw instruction.
    last_opcode: Option<(u16, Attr)>,
    /// The segment sizes of a conditional branch that passes no values, as most do.
    bare_branch: Attr,
    /// An `OpLine` or `OpNoLine` that waits for an op to carry it.
    line: Option<Attr>,
}

impl<'a> Decoder<'a> {
    fn new(cx: &'a Context, ir: &'a mut Ir, binary: &'a Binary, fits: Fits, spell_recursion: bool) -> Self {
        let body = ir.new_block(&[]);
        let regions = &[ir.new_region(&[body])];
        let module = ir.create(NewOp { regions, ..NewOp::of(spv::Module) }, Loc::at(0));
        let entry = Entry { what: What::Nothing, value: None, symbol: None, notes: 0, size: 1, depth: 0 };
        Self {
            cx,
            ir,
            binary,
            fits,
            fitted: fit::Fitted::default(),
            entries: vec![entry; binary.instruction_count()],
            notes: annotations::Notes::default(),
            symbols: symbols::Symbols::default(),
            types: types::Types::new(binary, spell_recursion),
            constants: constants::Constants::default(),
            function: function::State::default(),
            module,
            body,
            code_start: binary.instruction_count(),
            postponed: Vec::new(),
            entry_points: FxHashSet::default(),
            requirements: Vce { version: binary.version(), capabilities: Vec::new(), extensions: Vec::new() },
            last_opcode: None,
            bare_branch: cx.dense_array_attr(Type::I32, &[1, 0, 0]),
            line: None,
        }
    }

    /// Decodes all that comes before the first function. Gives up, and says so, on recursive types that turn out to
    /// need raw forms.
    fn declarations(&mut self) -> Result<bool> {
        let binary = self.binary;
        // Symbols are made of names, so those are filed first.
        let notes_end = binary.instructions().take_while(|instruction| !ends_notes(instruction)).count();
        self.file_notes(notes_end);
        self.claim_entry_point_names(notes_end);
        for instruction in binary.instructions() {
            if instruction.is(spirv::Op::Function) {
                self.code_start = instruction.index;
                break;
            }
            if !annotations::is_note(&instruction) {
                self.global(&instruction).map_err(located(&instruction))?;
            } else if instruction.index >= notes_end {
                bail!(instruction.loc(), "{} comes after the types", instruction.grammar.name());
            }
            if self.types.gave_up {
                return Ok(false);
            }
        }
        self.define_structs();
        Ok(true)
    }

    fn code(&mut self) -> Result<()> {
        let mut index = self.code_start;
        while index < self.binary.instruction_count() {
            let instruction = self.binary.at(index);
            index = match instruction.grammar.class {
                _ if instruction.is(spirv::Op::Function) => self.function(&instruction),
                Class::Type | Class::Annotation => Err(misplaced("after the functions")),
                _ if annotations::is_note(&instruction) => Err(misplaced("after the functions")),
                _ => self.global(&instruction).map(|()| index + 1),
            }
            .map_err(located(&instruction))?;
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Op> {
        self.line = None;
        for index in std::mem::take(&mut self.postponed) {
            let instruction = self.binary.at(index);
            self.header_instruction(&instruction).map_err(located(&instruction))?;
        }
        let (cx, module) = (self.cx, self.module);
        if self.ir.attr(module, Name::MEMORY_MODEL).is_none() {
            bail!(Loc::at(self.binary.words().len()), "the binary has no OpMemoryModel");
        }
        self.ir.set_attr(module, Name::VCE_TRIPLE, self.requirements.attr(cx));
        if self.types.explicit_blocks {
            self.ir.set_attr(module, Name::SPIRLOW_EXPLICIT_BLOCKS, Attr::UNIT);
        }
        if !self.types.struct_attrs.is_empty() {
            self.ir.set_attr(module, Name::SPIRLOW_STRUCTS, cx.dictionary_attr(self.types.struct_attrs));
        }
        Ok(module)
    }

    #[inline]
    fn entry(&self, id: u32) -> &Entry {
        &self.entries[self.binary.place(id)]
    }

    #[inline]
    fn entry_mut(&mut self, id: u32) -> &mut Entry {
        &mut self.entries[self.binary.place(id)]
    }

    /// The instruction that defines an id which is an operand.
    #[inline]
    fn definition(&self, id: u32) -> Instruction<'a> {
        self.binary.at(self.binary.place(id))
    }

    #[inline]
    fn ty(&self, id: u32) -> Result<Type> {
        match self.entry(id).what {
            What::Type(ty) => Ok(ty),
            _ => bail!(Loc::UNKNOWN, "%{id} is not a type that is declared before this"),
        }
    }

    #[inline(always)]
    fn push(&mut self, block: Block, new: NewOp<'_>, loc: Loc) -> Op {
        let op = self.ir.create(new, loc);
        self.ir.push_op(block, op);
        op
    }

    /// Hands the line that is waiting to an op.
    #[inline]
    fn take_line(&mut self, attrs: &mut Attrs) {
        attrs.extend(self.line.take().map(|line| (Name::SPIRLOW_LINE, line)));
    }
}

fn ends_notes(instruction: &Instruction<'_>) -> bool {
    instruction.grammar.class == Class::Type && !instruction.is(spirv::Op::TypeForwardPointer)
}

/// Places an error that has no place yet at an instruction, and names that.
fn located(instruction: &Instruction<'_>) -> impl FnOnce(Diagnostic) -> Diagnostic {
    move |error| match error.loc() {
        Loc::UNKNOWN => error.within(instruction.grammar.name()).or_at(instruction.loc()),
        _ => error,
    }
}

fn misplaced(place: &str) -> Diagnostic {
    Diagnostic::error(Loc::UNKNOWN, format!("this instruction cannot stand {place}"))
}
