//! What a `spirv.module` holds, with the ops of each function in one flat list that every later step runs over.

use std::ops::Range;

use smallvec::SmallVec;
use spirlow_dialects::row::{Encoding, Traits};
use spirlow_dialects::spv::{self, raw};
use spirlow_dialects::{op_name, row, traits};
use spirlow_ir::{Block, Context, EntityMap, Ir, KindSet, Name, Op, Region, Result, StorageClass, Type, Value};
use spirlow_ir::{bail, cfg};
use spirv::{ExecutionModel, Op as Code};

/// The types that every target has, with no layout and no rule of their own.
const PLAIN: [Type; 3] = [Type::I1, Type::I32, Type::F32];

pub(super) struct Inventory {
    pub module: Op,
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    pub entry_points: Vec<EntryPoint>,
    pub modes: Vec<Op>,
    /// Specialization constants, and whatever else is left.
    pub constants: Vec<Op>,
    /// The ops of all functions. Within a function, each comes after those whose results it uses. Of plain ops, which
    /// are most, only the first of each kind and type is listed: no step has anything else to say about the others.
    pub steps: Vec<Step>,
    pub blocks: Vec<Block>,
    symbols: EntityMap<Name, Symbol>,
    /// The plain ops that are listed, by the place of their result's type in `PLAIN`.
    listed: Box<[KindSet; PLAIN.len()]>,
}

pub(super) struct Global {
    pub op: Op,
    pub name: Name,
    pub pointee: Type,
    pub class: StorageClass,
}

pub(super) struct Function {
    pub op: Op,
    pub name: Name,
    pub steps: Range<usize>,
    pub blocks: Range<usize>,
    /// The variables whose address it takes. One may come several times.
    pub globals: Vec<usize>,
    pub calls: Vec<(usize, Op)>,
}

pub(super) struct EntryPoint {
    pub op: Op,
    pub function: usize,
    pub model: ExecutionModel,
}

/// An op with the instruction that it stands for: `ExtInst` for an extended one, `Nop` if there is none.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub op: Op,
    pub code: Code,
}

#[derive(Clone, Copy)]
enum Symbol {
    Global(u32),
    Function(u32),
}

impl Inventory {
    pub fn of(cx: &Context, ir: &Ir, module: Op) -> Result<Self> {
        let mut inventory = Self {
            module,
            globals: Vec::new(),
            functions: Vec::new(),
            entry_points: Vec::new(),
            modes: Vec::new(),
            constants: Vec::new(),
            steps: Vec::new(),
            blocks: Vec::new(),
            symbols: EntityMap::default(),
            listed: Box::default(),
        };
        for &op in ir.children(module) {
            inventory.declare(cx, ir, op)?;
        }
        for &op in ir.children(module).iter().filter(|&&op| ir.kind(op) == spv::EntryPoint) {
            let model = enum_attr(cx, ir, op, Name::EXECUTION_MODEL).and_then(ExecutionModel::from_u32);
            let (Some(function), Some(model)) = (inventory.function_at(cx, ir, op, Name::FN), model) else {
                bail!(ir.loc(op), "the entry point does not name a function of its module");
            };
            inventory.entry_points.push(EntryPoint { op, function, model });
        }
        for function in 0..inventory.functions.len() {
            let (steps, blocks) = (inventory.steps.len(), inventory.blocks.len());
            inventory.flatten(cx, ir, function, inventory.functions[function].op)?;
            inventory.functions[function].steps = steps..inventory.steps.len();
            inventory.functions[function].blocks = blocks..inventory.blocks.len();
        }
        Ok(inventory)
    }

    fn declare(&mut self, cx: &Context, ir: &Ir, op: Op) -> Result<()> {
        match (ir.kind(op), ir.symbol_name(cx, op)) {
            (spv::GlobalVariable, Some(name)) => {
                let ty = ir.attr(op, Name::TYPE).and_then(|ty| cx.type_value(ty));
                let Some((pointee, class)) = ty.and_then(|ty| cx.as_pointer(ty)) else {
                    bail!(ir.loc(op), "a variable's type must be a pointer");
                };
                self.symbols.insert(name, Symbol::Global(self.globals.len() as u32));
                self.globals.push(Global { op, name, pointee, class });
            }
            (spv::Func, Some(name)) => {
                self.symbols.insert(name, Symbol::Function(self.functions.len() as u32));
                let (globals, calls) = (Vec::new(), Vec::new());
                self.functions.push(Function { op, name, steps: 0..0, blocks: 0..0, globals, calls });
            }
            (spv::ExecutionMode, _) => self.modes.push(op),
            (spv::EntryPoint, _) => {}
            _ => self.constants.push(op),
        }
        Ok(())
    }

    fn flatten(&mut self, cx: &Context, ir: &Ir, function: usize, parent: Op) -> Result<()> {
        for block in ir.regions(parent).iter().flat_map(|&region| blocks_in_order(ir, region)) {
            self.blocks.push(block);
            for &op in ir.ops(block) {
                if plain_type(ir, op).is_some_and(|ty| !self.listed[ty].insert(ir.kind(op))) {
                    continue;
                }
                match ir.kind(op) {
                    spv::AddressOf => match self.global_at(cx, ir, op, Name::VARIABLE) {
                        Some(global) => self.functions[function].globals.push(global),
                        None => bail!(ir.loc(op), "this is not the address of a variable of the module"),
                    },
                    spv::FunctionCall => match self.function_at(cx, ir, op, Name::CALLEE) {
                        Some(callee) => self.functions[function].calls.push((callee, op)),
                        None => bail!(ir.loc(op), "the callee is not a function of the module"),
                    },
                    _ if !ir.regions(op).is_empty() => self.flatten(cx, ir, function, op)?,
                    _ => {}
                }
                self.steps.push(Step { op, code: code_of(cx, ir, op) });
            }
        }
        Ok(())
    }

    pub fn steps_of(&self, function: &Function) -> &[Step] {
        &self.steps[function.steps.clone()]
    }

    pub fn global_named(&self, name: Name) -> Option<usize> {
        if let Symbol::Global(index) = self.symbols.get(name)? { Some(index as usize) } else { None }
    }

    /// The variable that the symbol `attr` of `op` names.
    pub fn global_at(&self, cx: &Context, ir: &Ir, op: Op, attr: Name) -> Option<usize> {
        self.global_named(cx.name_value(ir.attr(op, attr)?)?)
    }

    /// The function that the symbol `attr` of `op` names.
    pub fn function_at(&self, cx: &Context, ir: &Ir, op: Op, attr: Name) -> Option<usize> {
        let symbol = self.symbols.get(cx.name_value(ir.attr(op, attr)?)?)?;
        if let Symbol::Function(index) = symbol { Some(index as usize) } else { None }
    }
}

impl Function {
    /// The types of its parameters and of its result.
    pub fn signature<'a>(&self, cx: &'a Context, ir: &Ir) -> (&'a [Type], &'a [Type]) {
        crate::signature::of(cx, ir, self.op).map_or((&[], &[]), |signature| (&signature.inputs, &signature.results))
    }
}

impl Step {
    pub fn name<'a>(self, cx: &'a Context, ir: &Ir) -> &'a str {
        instruction_name(cx, ir, self.op)
    }
}

/// What messages call an op: a raw one goes by its instruction.
pub(super) fn instruction_name<'a>(cx: &'a Context, ir: &Ir, op: Op) -> &'a str {
    let instruction = (ir.kind(op) == raw::Inst).then(|| raw::instruction(cx, ir, op)).flatten();
    instruction.map_or_else(|| op_name(cx, ir.kind(op)), |instruction| instruction.name())
}

/// For an op that only computes or passes on `PLAIN` values and has no decoration, the place of its result's type.
#[inline]
fn plain_type(ir: &Ir, op: Op) -> Option<usize> {
    let kind = ir.kind(op);
    let is_plain = match ir.attrs(op).len() {
        0 => matches!(kind, spv::Branch | spv::Merge) || traits(kind).contains(Traits::ELEMENTWISE),
        1 => kind == spv::Constant,
        _ => false,
    };
    if !(is_plain && ir.operands(op).iter().all(|&operand| PLAIN.contains(&ir.type_of(operand)))) {
        return None;
    }
    ir.results(op).next().map_or(Some(0), |result| PLAIN.iter().position(|&ty| ty == ir.type_of(result)))
}

#[inline]
pub(super) fn code_of(cx: &Context, ir: &Ir, op: Op) -> Code {
    match row(ir.kind(op)).map(|row| row.encoding) {
        Some(Encoding::Core(code)) => code,
        Some(Encoding::Gl(_) | Encoding::Cl(_)) => Code::ExtInst,
        _ if ir.kind(op) == raw::Inst => {
            raw::instruction(cx, ir, op).and_then(|found| Code::from_u32(found.opcode.into())).unwrap_or(Code::Nop)
        }
        _ => Code::Nop,
    }
}

/// The blocks of a region, each after those that dominate it.
pub(super) fn blocks_in_order(ir: &Ir, region: Region) -> SmallVec<[Block; 8]> {
    // Most regions are short and branch only forwards, or back to a loop's header. They are in order as written.
    let blocks = ir.blocks(region);
    let is_header = |to: &Block| blocks.get(1) == Some(to) && cfg::successors(ir, blocks[0]) == [*to];
    let goes_forwards = |(position, &block): (usize, &Block)| {
        cfg::successors(ir, block).iter().all(|to| blocks[position + 1..].contains(to) || is_header(to))
    };
    if blocks.len() <= 8 && blocks.iter().enumerate().all(goes_forwards) {
        return SmallVec::from_slice(blocks);
    }
    SmallVec::from_slice(&cfg::definitions_first(ir, region))
}

pub(super) fn enum_attr(cx: &Context, ir: &Ir, op: Op, name: Name) -> Option<u32> {
    cx.enum_value(ir.attr(op, name)?)
}

/// The value of an integer that `spirv.Constant` defines.
pub(super) fn constant_int(cx: &Context, ir: &Ir, value: Value) -> Option<i64> {
    let op = ir.defining_op(value).filter(|&op| ir.kind(op) == spv::Constant)?;
    cx.int_value(ir.attr(op, Name::VALUE)?)
}
