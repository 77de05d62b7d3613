//! The ops in a module's body: variables, specialization constants, entry points and raw instructions.

use spirlow_dialects::grammar::Instruction;
use spirlow_dialects::spv::{self, raw};
use spirlow_dialects::{op_name, row};
use spirlow_ir::{Attr, AttrKind, Diagnostic, Loc, Name, Op, Result, Type, bail};

use super::Encoder;
use super::arguments::Source;
use super::output::{Id, Section, Words, push_string};
use crate::limit;

#[derive(Clone, Copy)]
pub(super) struct Symbol {
    op: Op,
    id: Id,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// It is declared as soon as a declaration needs it.
    Wanted,
    /// It is declared in its turn, and others may refer to it before that.
    InTurn,
    Busy,
    Declared,
}

impl Encoder<'_> {
    pub(super) fn module_body(&mut self, module: Op) -> Result<()> {
        let ir = self.ir;
        let ops = ir.children(module);
        let located = |op: Op| move |error: Diagnostic| error.or_at(ir.loc(op));
        ops.iter().try_for_each(|&op| self.register(op).map_err(located(op)))?;

        let mut code = Vec::new();
        let mut in_code = false;
        for &op in ops {
            if self.is_code(op, in_code).map_err(located(op))? {
                in_code |= ir.regions(op).is_empty() || ir.body(op).is_some();
                code.push(op);
            } else {
                self.global(op, Section::Globals).map_err(located(op))?;
            }
        }
        // LLVM's graphs come after the functions and after their entry points.
        code.sort_by_key(|&op| [spv::ARMGraphEntryPoint, spv::ARMGraph].iter().position(|&kind| kind == ir.kind(op)));
        code.into_iter().try_for_each(|op| self.global(op, Section::Definitions).map_err(located(op)))
    }

    /// Whether an op is a function or stays among them, as debug instructions and graphs do.
    fn is_code(&self, op: Op, after_code: bool) -> Result<bool> {
        if self.ir.kind(op) != raw::Global {
            return Ok(matches!(self.ir.kind(op), spv::Func | spv::ARMGraph | spv::ARMGraphEntryPoint));
        }
        let (instruction, _) = self.raw_parts(op)?;
        Ok(Section::of(instruction) == Section::Definitions || after_code && is_extended(instruction.opcode))
    }

    fn register(&mut self, op: Op) -> Result<()> {
        let Some(name) = self.ir.symbol_name(self.cx, op) else { return Ok(()) };
        if let Some(first) = self.symbols.get(name) {
            return Err(Diagnostic::error(
                Loc::UNKNOWN,
                format!("redefinition of symbol named '{}'", self.cx.text(name)),
            )
            .with_note(self.ir.loc(first.op), "it is first defined here"));
        }
        let in_turn = self.is_code(op, true)?;
        let id = self.out.new_id();
        self.symbols.insert(name, Symbol { op, id, state: if in_turn { State::InTurn } else { State::Wanted } });
        Ok(())
    }

    pub(super) fn symbol(&self, attr: Attr) -> Result<Name> {
        match self.cx.attr(attr) {
            AttrKind::Symbol(path) if path.len() == 1 => Ok(path[0]),
            _ => Err(self.misfit(attr, "a symbol of this module")),
        }
    }

    fn lookup(&self, name: Name) -> Result<Symbol> {
        match self.symbols.get(name) {
            Some(symbol) => Ok(symbol),
            None => bail!(Loc::UNKNOWN, "the module does not define '@{}'", self.cx.text(name)),
        }
    }

    pub(super) fn symbol_id(&self, name: Name) -> Result<Id> {
        Ok(self.lookup(name)?.id)
    }

    /// The id of the symbol that an attribute of `op` names.
    pub(super) fn referenced(&self, op: Op, attr: Name) -> Result<Id> {
        self.symbol_id(self.symbol(self.required(op, attr)?)?)
    }

    /// The id of a symbol that a declaration needs before it.
    pub(super) fn declared_symbol(&mut self, name: Name) -> Result<Id> {
        let Symbol { op, id, state } = self.lookup(name)?;
        match state {
            State::Wanted => {
                self.nested(|encoder| encoder.global(op, Section::Globals))
                    .map_err(|error| error.or_at(self.ir.loc(op)))?;
            }
            State::Busy => bail!(Loc::UNKNOWN, "'@{}' is defined in terms of itself", self.cx.text(name)),
            State::InTurn | State::Declared => {}
        }
        Ok(id)
    }

    fn set_state(&mut self, name: Name, state: State) -> Result<()> {
        let symbol = self.lookup(name)?;
        self.symbols.insert(name, Symbol { state, ..symbol });
        Ok(())
    }

    /// `section` is for an instruction that may stand among the globals as well as among the functions.
    fn global(&mut self, op: Op, section: Section) -> Result<()> {
        let Some(name) = self.ir.symbol_name(self.cx, op) else { return self.unnamed_global(op, section) };
        let Symbol { id, state, .. } = self.lookup(name)?;
        match state {
            State::Declared => return Ok(()),
            State::Wanted => self.set_state(name, State::Busy)?,
            State::InTurn | State::Busy => {}
        }
        // As in LLVM, a function may carry attributes that are no decorations.
        if self.ir.regions(op).is_empty() {
            let inherent = row(self.ir.kind(op)).map_or(&[][..], |row| row.attrs);
            for &(name, _) in self.ir.attrs(op) {
                if inherent.iter().all(|slot| slot.name != self.cx.text(name)) {
                    self.refuse_unknown(name)?;
                }
            }
        }
        // First, since the constants that a decoration takes must come before its target.
        self.annotate_symbol(id, name, self.ir.attrs(op))?;
        match self.ir.kind(op) {
            spv::Func => self.function(op, id)?,
            spv::ARMGraph => self.graph(op, id)?,
            spv::GlobalVariable => self.global_variable(op, id)?,
            raw::Global => self.raw_global(op, Some(id), section)?,
            _ => self.spec_constant(op, id)?,
        }
        self.set_state(name, State::Declared)
    }

    fn unnamed_global(&mut self, op: Op, section: Section) -> Result<()> {
        match self.ir.kind(op) {
            spv::EntryPoint => {
                let function = self.symbol(self.required(op, Name::FN)?)?;
                let mut words =
                    Words::from_slice(&[self.number(op, Name::EXECUTION_MODEL)?, self.symbol_id(function)?]);
                self.push_entry_point(&mut words, op, function)?;
                self.out.emit(Section::EntryPoints, spirv::Op::EntryPoint, &words)
            }
            spv::ARMGraphEntryPoint => {
                let graph = self.symbol(self.required(op, Name::FN)?)?;
                let mut words = Words::from_slice(&[self.symbol_id(graph)?]);
                self.push_entry_point(&mut words, op, graph)?;
                self.out.emit(Section::Definitions, spirv::Op::GraphEntryPointARM, &words)
            }
            spv::ExecutionMode => {
                let mut words =
                    Words::from_slice(&[self.referenced(op, Name::FN)?, self.number(op, Name::EXECUTION_MODE)?]);
                self.push_literals(&mut words, self.required(op, Name::VALUES)?)?;
                self.out.emit(Section::Modes, spirv::Op::ExecutionMode, &words)
            }
            raw::Global => self.raw_global(op, None, section),
            _ if self.declaration(op)? => Ok(()),
            kind => bail!(Loc::UNKNOWN, "'{}' cannot be encoded outside a function", op_name(self.cx, kind)),
        }
    }

    /// Appends the name and the interface of an entry point.
    fn push_entry_point(&self, words: &mut Words, op: Op, function: Name) -> Result<()> {
        let name = self.ir.attr(op, Name::SPIRLOW_NAME).and_then(|name| self.text(name));
        push_string(words, name.unwrap_or(self.cx.text(function).as_bytes()))?;
        for &variable in self.list(self.required(op, Name::INTERFACE)?)? {
            words.push(self.symbol_id(self.symbol(variable)?)?);
        }
        Ok(())
    }

    pub(super) fn type_attr(&self, op: Op, name: Name) -> Result<Type> {
        let attr = self.required(op, name)?;
        self.cx.type_value(attr).ok_or_else(|| self.misfit(attr, "a type"))
    }

    fn global_variable(&mut self, op: Op, id: Id) -> Result<()> {
        let ty = self.type_attr(op, Name::TYPE)?;
        let Some((pointee, class)) = self.cx.as_pointer(ty) else {
            bail!(Loc::UNKNOWN, "a variable must be a pointer")
        };
        self.global_variables += 1;
        limit::check(self.global_variables, limit::GLOBAL_VARIABLES, "variables in a module")?;
        let mut words = Words::from_slice(&[self.type_id(ty)?, id, class as u32]);
        if let Some(value) = self.ir.attr(op, Name::INITIALIZER).or(self.ir.attr(op, Name::SPIRLOW_INITIALIZER)) {
            words.push(self.constant(pointee, value)?);
        }
        self.line(Section::Globals, op)?;
        self.out.emit(Section::Globals, spirv::Op::Variable, &words)
    }

    fn spec_constant(&mut self, op: Op, id: Id) -> Result<()> {
        let attr = |name| self.required(op, name);
        let mut words = Words::new();
        let (opcode, ty) = match self.ir.kind(op) {
            spv::SpecConstant => {
                let value = attr(Name::DEFAULT_VALUE)?;
                let (bits, ty) = (self.bits(value)?, self.cx.attr_type(value).unwrap_or(Type::NONE));
                if self.cx.int_width(ty) == Some(1) {
                    (if bits == 0 { spirv::Op::SpecConstantFalse } else { spirv::Op::SpecConstantTrue }, ty)
                } else {
                    self.push_number(&mut words, ty, bits)?;
                    (spirv::Op::SpecConstant, ty)
                }
            }
            spv::SpecConstantComposite => {
                for &constituent in self.list(attr(Name::CONSTITUENTS)?)? {
                    words.push(self.id_argument(constituent, true)?);
                }
                (spirv::Op::SpecConstantComposite, self.type_attr(op, Name::TYPE)?)
            }
            spv::EXTSpecConstantCompositeReplicate => {
                words.push(self.id_argument(attr(self.cx.name("constituent"))?, true)?);
                (spirv::Op::SpecConstantCompositeReplicateEXT, self.type_attr(op, Name::TYPE)?)
            }
            kind => bail!(Loc::UNKNOWN, "'{}' cannot be encoded", op_name(self.cx, kind)),
        };
        let ty = self.type_id(ty)?;
        self.line(Section::Globals, op)?;
        self.out.emit_parts(Section::Globals, opcode as u16, &[ty, id], &words)
    }

    fn raw_global(&mut self, op: Op, id: Option<Id>, section: Section) -> Result<()> {
        let (instruction, arguments) = self.raw_parts(op)?;
        let ty = self.ir.attr(op, Name::TYPE).and_then(|ty| self.cx.type_value(ty));
        check_result(instruction, id.is_some(), ty.is_some())?;
        if instruction.opcode == spirv::Op::TypeForwardPointer as u16 {
            self.announce(arguments)?;
        }
        let mut words = self.type_ids(ty.into_iter())?;
        words.extend(id);
        let section = Some(Section::of(instruction)).filter(|&own| own != Section::Globals).unwrap_or(section);
        let source = Source { ty, declared: section == Section::Globals, ..Source::of(arguments) };
        self.push_inputs(&mut words, instruction, 0, source)?;
        if matches!(section, Section::Globals | Section::Definitions) {
            self.line(section, op)?;
        }
        self.out.emit_parts(section, instruction.opcode, &[], &words)
    }

    /// Lets the pointer that an `OpTypeForwardPointer` names be used before its turn.
    fn announce(&mut self, arguments: &[Attr]) -> Result<()> {
        let pointer = arguments.first().and_then(|&ty| raw::type_symbol(self.cx, self.cx.type_value(ty)?));
        match pointer {
            Some(name) if self.lookup(name)?.state == State::Wanted => self.set_state(name, State::InTurn),
            _ => Ok(()),
        }
    }
}

pub(super) fn is_extended(opcode: u16) -> bool {
    opcode == spirv::Op::ExtInst as u16 || opcode == spirv::Op::ExtInstWithForwardRefsKHR as u16
}

fn check_result(instruction: &Instruction, has_symbol: bool, has_type: bool) -> Result<()> {
    let complaint = match ((instruction.has_result(), has_symbol), (instruction.has_result_type(), has_type)) {
        ((true, false), _) => "has a result, so it needs a symbol",
        ((false, true), _) => "has no result, so it takes no symbol",
        (_, (true, false)) => "needs a result type",
        (_, (false, true)) => "has no result type",
        _ => return Ok(()),
    };
    bail!(Loc::UNKNOWN, "{} {complaint}", instruction.name())
}
