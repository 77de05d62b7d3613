//! One pass over the words of any binary, which finds what a reflection is made from.
//!
//! It reads words rather than our IR, so that what it reports is what a driver sees. The codec has checked their
//! form but not their meaning, so an id may stand for anything: an operand that is missing reads as 0, which is no id.

use rustc_hash::FxHashMap;
use spirlow_codec::Binary;
use spirlow_dialects::grammar::{self, Kind};
use spirlow_ir::{Loc, Result, bail};
use spirv::{Decoration, Op, StorageClass};

use crate::Version;

pub type Id = u32;

/// In place of a member's number: the whole type or variable.
pub const WHOLE: u32 = u32::MAX;

/// All the words of one instruction, or none for an id that nothing defines.
#[derive(Clone, Copy)]
pub struct Instruction<'a>(&'a [u32]);

impl<'a> Instruction<'a> {
    pub fn op(self) -> Op {
        Op::from_u32(self.word(0) & 0xffff).unwrap_or(Op::Nop)
    }

    /// Word 0 holds the opcode.
    pub fn word(self, position: usize) -> u32 {
        self.0.get(position).copied().unwrap_or(0)
    }

    pub fn from(self, position: usize) -> &'a [u32] {
        self.0.get(position..).unwrap_or_default()
    }

    pub fn string(self, position: usize) -> String {
        let bytes = self.from(position).iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
        String::from_utf8_lossy(&bytes.collect::<Vec<_>>()).into_owned()
    }
}

#[derive(Default)]
pub struct Function {
    pub parameters: Vec<Id>,
    /// The functions that it calls, each once.
    pub callees: Vec<Id>,
    /// The module's variables that it names, each once.
    pub variables: Vec<Id>,
}

/// The bytes that a type takes, and what its start must be a multiple of.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    pub size: u64,
    pub alignment: u64,
}

pub struct Index<'a> {
    binary: &'a Binary,
    decorations: FxHashMap<(Id, u32, u32), u32>,
    /// The decoration groups that apply to an id or a member.
    groups: FxHashMap<(Id, u32), Vec<Id>>,
    names: FxHashMap<(Id, u32), Instruction<'a>>,
    layouts: FxHashMap<Id, Layout>,
    pub capabilities: Vec<u32>,
    pub extensions: Vec<String>,
    pub entry_points: Vec<Instruction<'a>>,
    pub execution_modes: FxHashMap<Id, Vec<Instruction<'a>>>,
    pub functions: FxHashMap<Id, Function>,
    /// The constant that is decorated as the workgroup size, which outranks the execution modes.
    pub workgroup_size: Option<Id>,
    /// The instructions whose needs depend on their types: atomics, subgroup operations, initialized variables.
    pub demanding: Vec<Instruction<'a>>,
    pub pointer_bytes: u32,
}

impl<'a> Index<'a> {
    pub fn new(binary: &'a Binary) -> Result<Self> {
        let mut index = Self {
            binary,
            decorations: FxHashMap::default(),
            groups: FxHashMap::default(),
            names: FxHashMap::default(),
            layouts: FxHashMap::default(),
            capabilities: Vec::new(),
            extensions: Vec::new(),
            entry_points: Vec::new(),
            execution_modes: FxHashMap::default(),
            functions: FxHashMap::default(),
            workgroup_size: None,
            demanding: Vec::new(),
            pointer_bytes: 8,
        };
        let mut globals: Vec<bool> = Vec::new();
        let mut function = None::<(Id, Function)>;
        for it in binary.instructions() {
            match (it.op(), &mut function) {
                (Op::Function, _) => function = Some((it.id, Function::default())),
                (Op::FunctionEnd, Some((_, ended))) => {
                    for ids in [&mut ended.callees, &mut ended.variables] {
                        ids.sort_unstable();
                        ids.dedup();
                    }
                    index.functions.extend(function.take());
                }
                (_, Some((_, function))) => index.local(&it, &globals, function),
                (op, None) => {
                    if matches!(op, Op::Variable | Op::UntypedVariableKHR) {
                        globals.resize(globals.len().max(it.id as usize + 1), false);
                        globals[it.id as usize] = true;
                    }
                    index.global(index.words_of(&it));
                }
            }
        }
        if function.is_some() {
            bail!(Loc::at(binary.words().len()), "the binary is truncated: it ends inside a function");
        }
        Ok(index)
    }

    fn words_of(&self, it: &spirlow_codec::Instruction<'_>) -> Instruction<'a> {
        let words = &self.binary.words()[it.offset..];
        Instruction(&words[..words[0] as usize >> 16])
    }

    fn global(&mut self, it: Instruction<'a>) {
        let id = it.word(1);
        match it.op() {
            Op::Capability => self.capabilities.push(id),
            Op::Extension => self.extensions.push(it.string(1)),
            Op::MemoryModel if id == spirv::AddressingModel::Physical32 as u32 => self.pointer_bytes = 4,
            Op::EntryPoint => self.entry_points.push(it),
            Op::ExecutionMode | Op::ExecutionModeId => self.execution_modes.entry(id).or_default().push(it),
            Op::Name => drop(self.names.insert((id, WHOLE), it)),
            Op::MemberName => drop(self.names.insert((id, it.word(2)), it)),
            Op::Decorate => drop(self.decorations.insert((id, WHOLE, it.word(2)), it.word(3))),
            Op::MemberDecorate => drop(self.decorations.insert((id, it.word(2), it.word(3)), it.word(4))),
            Op::GroupDecorate => it.from(2).iter().for_each(|&to| self.groups.entry((to, WHOLE)).or_default().push(id)),
            Op::GroupMemberDecorate => {
                it.from(2).chunks_exact(2).for_each(|to| self.groups.entry((to[0], to[1])).or_default().push(id));
            }
            Op::ConstantComposite | Op::SpecConstantComposite => {
                if self.decoration(it.word(2), WHOLE, Decoration::BuiltIn) == Some(spirv::BuiltIn::WorkgroupSize as u32)
                {
                    self.workgroup_size = Some(it.word(2));
                }
            }
            Op::Variable if it.word(4) != 0 => self.demanding.push(it),
            _ => {
                let layout = self.lay_out(it);
                self.layouts.extend(layout.map(|layout| (id, layout)));
            }
        }
    }

    /// `globals` tells for each id whether it is a variable of the module.
    fn local(&mut self, it: &spirlow_codec::Instruction<'_>, globals: &[bool], function: &mut Function) {
        match it.op() {
            Op::FunctionParameter => function.parameters.push(it.id),
            Op::FunctionCall => function.callees.push(it.inputs[0]),
            _ if it.grammar.class == grammar::Class::Atomic || it.grammar.name().starts_with("OpGroupNonUniform") => {
                self.demanding.push(self.words_of(it));
            }
            _ => {}
        }
        let ids = it.inputs.iter().zip(it.kinds).filter(|&(_, &kind)| kind == Kind::IdRef).map(|(&id, _)| id);
        function.variables.extend(ids.filter(|&id| globals.get(id as usize) == Some(&true)));
    }

    /// The layout that the decorations give, and that of a storage buffer where there are none.
    fn lay_out(&self, it: Instruction<'a>) -> Option<Layout> {
        let (id, inner) = (it.word(1), self.layout(it.word(2)));
        let scalar = |size| Layout { size, alignment: size };
        let repeated = |count: u64| Layout { size: self.stride(id, it.word(2)).saturating_mul(count), ..inner };
        Some(match it.op() {
            Op::TypeBool => scalar(4),
            Op::TypeInt | Op::TypeFloat => scalar(it.word(2).div_ceil(8).into()),
            Op::TypePointer | Op::TypeForwardPointer => scalar(self.pointer_bytes.into()),
            Op::TypeVector => {
                let lanes = u64::from(it.word(3));
                let (size, alignment) = (lanes, lanes.next_power_of_two());
                Layout { size: inner.size.saturating_mul(size), alignment: inner.size.saturating_mul(alignment) }
            }
            Op::TypeMatrix => repeated(it.word(3).into()),
            Op::TypeArray => repeated(self.constant(it.word(3)).unwrap_or(0)),
            Op::TypeRuntimeArray => repeated(0),
            Op::TypeStruct => (0..).zip(it.from(2)).fold(Layout::default(), |so_far, (member, &ty)| {
                let layout = self.member_layout(id, member, ty);
                let offset = self.decoration(id, member, Decoration::Offset).map(u64::from);
                let offset = offset.unwrap_or_else(|| round_up(so_far.size, layout.alignment));
                let size = so_far.size.max(offset.saturating_add(layout.size));
                Layout { size, alignment: so_far.alignment.max(layout.alignment) }
            }),
            _ => return None,
        })
    }

    /// The layout of a member of a struct, which for a matrix depends on the member's decorations.
    pub fn member_layout(&self, of: Id, member: u32, ty: Id) -> Layout {
        let (matrix, layout) = (self.definition(ty), self.layout(ty));
        let stride = self.decoration(of, member, Decoration::MatrixStride).filter(|_| matrix.op() == Op::TypeMatrix);
        let by_rows = self.decoration(of, member, Decoration::RowMajor).is_some();
        let vectors = if by_rows { self.definition(matrix.word(2)).word(3) } else { matrix.word(3) };
        Layout { size: stride.map_or(layout.size, |stride| u64::from(stride) * u64::from(vectors)), ..layout }
    }

    pub fn version(&self) -> Version {
        self.binary.version()
    }

    pub fn definition(&self, id: Id) -> Instruction<'a> {
        self.binary.definition(id).map_or(Instruction(&[]), |it| self.words_of(&it))
    }

    /// The type of a value.
    pub fn type_of(&self, id: Id) -> Instruction<'a> {
        self.definition(self.definition(id).word(1))
    }

    pub fn class_of_variable(&self, id: Id) -> Option<StorageClass> {
        let it = self.definition(id);
        let is_variable = [Op::Variable as u32, Op::UntypedVariableKHR as u32].contains(&(it.word(0) & 0xffff));
        is_variable.then(|| StorageClass::from_u32(it.word(3))).flatten()
    }

    /// The type that a variable holds.
    pub fn contents(&self, variable: Id) -> Id {
        let it = self.definition(variable);
        if it.op() == Op::UntypedVariableKHR { it.word(4) } else { self.type_of(variable).word(3) }
    }

    /// The value of an integer constant, or the default of a specialization constant.
    pub fn constant(&self, id: Id) -> Option<u64> {
        let it = self.definition(id);
        matches!(it.op(), Op::Constant | Op::SpecConstant).then(|| u64::from(it.word(4)) << 32 | u64::from(it.word(3)))
    }

    /// The first operand of a decoration, which is 0 if it has none.
    pub fn decoration(&self, id: Id, member: u32, decoration: Decoration) -> Option<u32> {
        let find = |id, member| self.decorations.get(&(id, member, decoration as u32)).copied();
        find(id, member).or_else(|| self.groups.get(&(id, member))?.iter().find_map(|&group| find(group, WHOLE)))
    }

    pub fn name(&self, id: Id, member: u32) -> Option<String> {
        let name = self.names.get(&(id, member))?.string(if member == WHOLE { 2 } else { 3 });
        (!name.is_empty()).then_some(name)
    }

    pub fn layout(&self, ty: Id) -> Layout {
        self.layouts.get(&ty).copied().unwrap_or_default()
    }

    /// The bytes from one `element` of the type `array` to the next.
    pub fn stride(&self, array: Id, element: Id) -> u64 {
        let Layout { size, alignment } = self.layout(element);
        self.decoration(array, WHOLE, Decoration::ArrayStride).map_or(round_up(size, alignment), u64::from)
    }
}

pub fn round_up(size: u64, alignment: u64) -> u64 {
    size.checked_next_multiple_of(alignment).unwrap_or(size)
}
