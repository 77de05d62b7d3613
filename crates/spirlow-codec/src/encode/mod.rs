//! From a `spirv.module` to words.
//!
//! The encoder expects verified IR and repairs nothing. Types and constants are declared when they are first used,
//! once for each SPIR-V identity. Ids are dealt in the order of the walk, so equal modules give equal words.

mod annotations;
mod arguments;
mod constants;
mod flow;
mod function;
mod globals;
mod graph;
mod instruction;
pub(crate) mod output;
mod types;

use rustc_hash::FxHashMap;
use spirlow_dialects::spv;
use spirlow_dialects::spv::attrs::Vce;
use spirlow_dialects::target::CapabilitySet;
use spirlow_ir::{Attr, AttrKind, Context, Diagnostic, EntityMap, Ir, Loc, Name, Op, Result, Type, bail, limits};

use output::{Id, Output, Section, Words, push_string};

/// The binary of a verified `spirv.module`.
pub fn encode(cx: &Context, ir: &Ir, module: Op) -> Result<Vec<u32>> {
    encode_module(cx, ir, module).map_err(|error| error.or_at(ir.loc(module)))
}

fn encode_module(cx: &Context, ir: &Ir, module: Op) -> Result<Vec<u32>> {
    if ir.kind(module) != spv::Module {
        bail!(Loc::UNKNOWN, "only a 'spirv.module' can be encoded");
    }
    let Some(requirements) = ir.attr(module, Name::VCE_TRIPLE).and_then(|vce| Vce::read(cx, vce)) else {
        return Err(Diagnostic::error(Loc::UNKNOWN, "module must have 'vce_triple' attribute to be serializable")
            .with_help(
                "write `requires #spirv.vce<...>`, deduce it with --spirv-update-vce, or use `spirlow compile`",
            ));
    };
    let mut encoder = Encoder::new(cx, ir, module, &requirements);
    encoder.preamble(module, &requirements)?;
    encoder.module_body(module)?;
    encoder.out.finish(requirements.version)
}

struct Encoder<'a> {
    cx: &'a Context,
    ir: &'a Ir,
    out: Output,
    /// The Kernel capability leaves integers no signedness.
    signless: bool,
    infer_blocks: bool,

    /// By the value's index; 0 until it is defined.
    values: Vec<Id>,
    types: types::Types,
    /// The id that each attribute had with the type that it was last used with.
    constants: EntityMap<Attr, (Type, Id)>,
    /// What may be declared only once, by its opcode and operands.
    unique: FxHashMap<Words, Id>,
    /// The imports of the sets that rows name.
    imports: [Option<Id>; 2],
    symbols: EntityMap<Name, globals::Symbol>,
    global_variables: usize,
    meanings: EntityMap<Name, annotations::Meaning>,
    /// How many declarations are waiting for the one at hand.
    depth: usize,
    function: function::State<'a>,
}

impl<'a> Encoder<'a> {
    fn new(cx: &'a Context, ir: &'a Ir, module: Op, requirements: &Vce) -> Self {
        Self {
            cx,
            ir,
            out: Output::default(),
            signless: CapabilitySet::from_iter(requirements.capabilities.iter().copied())
                .with_implied()
                .contains(spirv::Capability::Kernel),
            infer_blocks: ir.attr(module, Name::SPIRLOW_EXPLICIT_BLOCKS).is_none(),
            values: vec![0; ir.value_count()],
            types: types::Types::new(
                ir.attr(module, Name::SPIRLOW_STRUCTS).and_then(|structs| cx.as_dictionary(structs)),
            ),
            constants: EntityMap::default(),
            unique: FxHashMap::default(),
            imports: [None; 2],
            symbols: EntityMap::default(),
            global_variables: 0,
            meanings: EntityMap::default(),
            depth: 0,
            function: function::State::default(),
        }
    }

    fn preamble(&mut self, module: Op, requirements: &Vce) -> Result<()> {
        for &capability in &requirements.capabilities {
            self.out.emit(Section::Capabilities, spirv::Op::Capability, &[capability])?;
        }
        for extension in &requirements.extensions {
            let mut words = Words::new();
            push_string(&mut words, self.cx.text(*extension).as_bytes())?;
            self.out.emit(Section::Extensions, spirv::Op::Extension, &words)?;
        }
        let models = [self.number(module, Name::ADDRESSING_MODEL)?, self.number(module, Name::MEMORY_MODEL)?];
        self.out.emit(Section::MemoryModel, spirv::Op::MemoryModel, &models)
    }

    /// Declares something, unless an equal declaration exists. `ty` is its result type.
    fn declare(&mut self, section: Section, opcode: u16, ty: Option<Id>, operands: &[u32]) -> Result<Id> {
        Ok(self.declare_distinct(section, opcode, ty, operands, &[])?.0)
    }

    /// As [`Self::declare`], where `distinction` stands for decorations. Also says whether the id is new.
    fn declare_distinct(
        &mut self,
        section: Section,
        opcode: u16,
        ty: Option<Id>,
        operands: &[u32],
        distinction: &[u32],
    ) -> Result<(Id, bool)> {
        let mut key = Words::from_slice(&[opcode.into(), ty.unwrap_or(0), operands.len() as u32]);
        key.extend_from_slice(operands);
        key.extend_from_slice(distinction);
        let mut new = false;
        let id = *self.unique.entry(key).or_insert_with(|| {
            new = true;
            self.out.new_id()
        });
        if new {
            let head = [ty.unwrap_or(0), id];
            self.out.emit_parts(section, opcode, &head[usize::from(ty.is_none())..], operands)?;
            if 4 * self.out.section(section).len() > limits::DECLARED_BYTES {
                bail!(Loc::UNKNOWN, "types and constants exceed the limit of {} MiB", limits::DECLARED_BYTES >> 20);
            }
        }
        Ok((id, new))
    }

    /// Declares an `OpString` or an `OpExtInstImport`.
    fn declare_text(&mut self, section: Section, opcode: spirv::Op, text: &[u8]) -> Result<Id> {
        let mut words = Words::new();
        push_string(&mut words, text)?;
        self.declare(section, opcode as u16, None, &words)
    }

    /// Runs one step of a chain of declarations that need each other.
    fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth > 2 * limits::TYPE_DEPTH {
            return Err(Diagnostic::error(Loc::UNKNOWN, "declarations depend on each other too deeply")
                .with_help("put each declaration before its uses"));
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    fn required(&self, op: Op, name: Name) -> Result<Attr> {
        match self.ir.attr(op, name) {
            Some(attr) => Ok(attr),
            None => bail!(Loc::UNKNOWN, "the op needs the attribute '{}'", self.cx.text(name)),
        }
    }

    /// The word of an attribute that is an enum or an integer.
    fn number(&self, op: Op, name: Name) -> Result<u32> {
        self.word(self.required(op, name)?)
    }

    fn word(&self, attr: Attr) -> Result<u32> {
        match *self.cx.attr(attr) {
            AttrKind::Enum { value, .. } => Ok(value),
            AttrKind::Int { value, .. } if (i32::MIN.into()..=u32::MAX.into()).contains(&value) => Ok(value as u32),
            AttrKind::Float { ty: Type::F32, bits } => Ok(bits as u32),
            _ => Err(self.misfit(attr, "a number of 32 bits")),
        }
    }

    fn text(&self, attr: Attr) -> Option<&'a [u8]> {
        match self.cx.attr(attr) {
            AttrKind::String(text) => Some(self.cx.text(*text).as_bytes()),
            AttrKind::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }

    fn list(&self, attr: Attr) -> Result<&'a [Attr]> {
        self.cx.as_array(attr).ok_or_else(|| self.misfit(attr, "a list"))
    }

    #[cold]
    fn misfit(&self, attr: Attr, wanted: &str) -> Diagnostic {
        Diagnostic::error(
            Loc::UNKNOWN,
            format!("expected {wanted}, found {}", spirlow_dialects::spell_attr(self.cx, attr)),
        )
    }
}
