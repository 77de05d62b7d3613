//! Instructions that are spelled as attributes: those of raw ops, decorations, and the module's own.

use spirlow_dialects::grammar::{self, Category, Cursor, Import, Instruction, Kind, Operand};
use spirlow_ir::{Attr, AttrKind, Diagnostic, Loc, Name, Op, Result, Type, Value, bail};

use super::Encoder;
use super::output::{Id, Section, Words, push_string};

/// Where the operands of an instruction come from.
#[derive(Clone, Copy, Default)]
pub(super) struct Source<'a> {
    pub arguments: &'a [Attr],
    pub values: &'a [Value],
    /// The result type, which gives a constant's literal its width.
    pub ty: Option<Type>,
    /// Whether the symbols named must be declared before the instruction.
    pub declared: bool,
}

impl<'a> Source<'a> {
    pub fn of(arguments: &'a [Attr]) -> Self {
        Self { arguments, ..Self::default() }
    }
}

impl<'a> Encoder<'a> {
    /// The instruction and the arguments of a raw op.
    pub(super) fn raw_parts(&self, op: Op) -> Result<(&'static Instruction, &'a [Attr])> {
        let arguments = self.ir.attr(op, Name::ARGUMENTS).map(|list| self.list(list)).transpose()?;
        Ok((self.instruction_named(self.required(op, Name::OPCODE)?)?, arguments.unwrap_or_default()))
    }

    /// The instruction and the arguments of `["OpName", ...]`.
    pub(super) fn spelled_parts(&self, spelled: Attr) -> Result<(&'static Instruction, &'a [Attr])> {
        let (&name, arguments) =
            self.list(spelled)?.split_first().ok_or_else(|| self.misfit(spelled, "an instruction"))?;
        Ok((self.instruction_named(name)?, arguments))
    }

    fn instruction_named(&self, name: Attr) -> Result<&'static Instruction> {
        let found = self.string(name).and_then(|name| grammar::core().instruction_named(name));
        found.ok_or_else(|| self.misfit(name, "the name of a SPIR-V instruction, such as \"OpLoad\""))
    }

    fn string(&self, attr: Attr) -> Option<&'a str> {
        if let AttrKind::String(text) = self.cx.attr(attr) { Some(self.cx.text(*text)) } else { None }
    }

    /// Appends the operands of `instruction` after its first `given` inputs.
    pub(super) fn push_inputs(
        &mut self,
        words: &mut Words,
        instruction: &Instruction,
        given: usize,
        source: Source<'_>,
    ) -> Result<()> {
        let operands = instruction.inputs().get(given..).unwrap_or_default();
        self.push_arguments(words, operands, source).map_err(|error| error.within(instruction.name()))
    }

    pub(super) fn push_arguments(
        &mut self,
        words: &mut Words,
        operands: &'static [Operand],
        source: Source<'_>,
    ) -> Result<()> {
        let Source { mut arguments, mut values, .. } = source;
        let mut cursor = Cursor::new(operands);
        let mut import = Import::default();
        while !(arguments.is_empty() && values.is_empty()) {
            let argument = arguments.split_off_first().copied().unwrap_or(Attr::UNIT);
            let Some(kind) = cursor.advance() else { bail!(Loc::UNKNOWN, "there are too many operands") };
            let word = match kind {
                Kind::LiteralString => {
                    push_string(words, self.text(argument).ok_or_else(|| self.misfit(argument, "a string"))?)?;
                    continue;
                }
                Kind::LiteralContextDependentNumber => match source.ty.filter(|&ty| self.cx.bit_width(ty).is_some()) {
                    Some(ty) => {
                        self.push_number(words, ty, self.bits(argument)?)?;
                        continue;
                    }
                    None => {
                        cursor.replace(grammar::LITERALS);
                        self.word(argument)?
                    }
                },
                Kind::LiteralSpecConstantOpInteger => {
                    let wrapped = self.instruction_named(argument)?;
                    cursor.replace(wrapped.inputs());
                    wrapped.opcode.into()
                }
                Kind::LiteralExtInstInteger => {
                    let number = match self.string(argument) {
                        Some(name) => match import.set.and_then(|set| set.instruction_named(name)) {
                            Some(instruction) => instruction.opcode.into(),
                            None => return Err(self.misfit(argument, "an instruction of that set")),
                        },
                        None => self.word(argument)?,
                    };
                    cursor.replace(import.operands(number));
                    number
                }
                _ => match kind.category() {
                    Category::Id if cursor.missing() == Some(Kind::LiteralExtInstInteger) => {
                        import = self.string(argument).map(Import::named).unwrap_or_default();
                        self.import(self.text(argument).ok_or_else(|| self.misfit(argument, "the name of a set"))?)?
                    }
                    Category::Id if argument == Attr::UNIT => match values.split_off_first() {
                        Some(&value) => self.value(value)?,
                        None => bail!(Loc::UNKNOWN, "there are more `unit` arguments than operands"),
                    },
                    Category::Id => self.id_argument(argument, source.declared)?,
                    Category::BitEnum | Category::ValueEnum => self.enum_argument(&mut cursor, kind, argument)?,
                    Category::Literal | Category::Composite => self.word(argument)?,
                },
            };
            words.push(word);
        }
        match cursor.missing() {
            Some(kind) => bail!(Loc::UNKNOWN, "an operand of kind {} is missing", kind.name()),
            None => Ok(()),
        }
    }

    pub(super) fn import(&mut self, set: &[u8]) -> Result<Id> {
        self.declare_text(Section::Imports, spirv::Op::ExtInstImport, set)
    }

    pub(super) fn enum_argument(&self, cursor: &mut Cursor, kind: Kind, argument: Attr) -> Result<u32> {
        let unknown = || self.misfit(argument, &format!("a case of {}", kind.name()));
        let word = match self.string(argument) {
            Some(text) => kind.parse(text).ok_or_else(unknown)?,
            None => self.word(argument).map_err(|_| unknown())?,
        };
        cursor.insert_parameters(kind, word).map_err(|_| unknown())?;
        Ok(word)
    }

    pub(super) fn id_argument(&mut self, argument: Attr, declared: bool) -> Result<Id> {
        if let Some(text) = self.text(argument) {
            return self.declare_text(Section::Strings, spirv::Op::String, text);
        }
        match *self.cx.attr(argument) {
            AttrKind::Symbol(_) if declared => self.declared_symbol(self.symbol(argument)?),
            AttrKind::Symbol(_) => self.symbol_id(self.symbol(argument)?),
            AttrKind::Type(ty) => self.type_id(ty),
            AttrKind::Enum { value, .. } => self.uint(value),
            _ => match self.cx.attr_type(argument) {
                Some(ty) => self.constant(ty, argument),
                None => Err(self.not_an_id(argument)),
            },
        }
    }

    fn not_an_id(&self, argument: Attr) -> Diagnostic {
        self.misfit(argument, "an id: a value, a symbol, a type, a constant or a string")
    }
}
