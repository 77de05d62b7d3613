//! Where the logical pointers of a shader go: which buffers are read and written, and which pointers are variable.
//!
//! Pointers that may be equal or derived from each other are put into one set. That loses some precision where a
//! function serves several buffers, but it needs no order and stays linear.

use petgraph::unionfind::UnionFind;
use spirlow_dialects::spv;
use spirlow_ir::{Context, Entity, Ir, Name, Op, StorageClass, Type, TypeKind, Value};
use spirv::Op as Code;

use super::inventory::{Inventory, Step};
use super::survey::{Holds, Survey};

/// How the whole module uses a variable in `StorageBuffer` or `Uniform`.
#[derive(Clone, Copy, Default)]
pub(super) struct Access {
    pub reads: bool,
    /// An op that may write it.
    pub write: Option<Op>,
    /// Whether its pointers may also point to another buffer.
    pub is_mixed: bool,
    /// An op that chooses at run time between pointers into it.
    pub choice: Option<Op>,
}

/// Something that a logical pointer can only do in some storage classes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Feat {
    /// It is selected, passed along a branch, returned, kept in memory or offset.
    Varies,
    /// It is an argument of a call, and the address of a whole variable or not.
    Passed { whole: bool },
    /// No capability allows it.
    Forbidden,
}

pub(super) struct Site {
    pub op: Op,
    pub pointer: Type,
    pub feat: Feat,
}

#[derive(Default)]
pub(super) struct Pointers {
    /// For each global.
    pub access: Vec<Access>,
    pub sites: Vec<Site>,
}

#[derive(Clone, Copy)]
enum Touch {
    Read,
    Write,
    Choice,
}

/// Its elements are all values, then the globals, then what each function returns, then memory as a whole.
struct Tracer<'a> {
    cx: &'a Context,
    ir: &'a Ir,
    inventory: &'a Inventory,
    survey: &'a Survey,
    sets: UnionFind<u32>,
    touches: Vec<(Value, Touch, Op)>,
    sites: Vec<Site>,
}

impl Pointers {
    pub fn trace(cx: &Context, ir: &Ir, inventory: &Inventory, survey: &Survey) -> Self {
        let sets = UnionFind::new(ir.value_count() + inventory.globals.len() + inventory.functions.len() + 1);
        let mut tracer = Tracer { cx, ir, inventory, survey, sets, touches: Vec::new(), sites: Vec::new() };
        for (index, function) in inventory.functions.iter().enumerate() {
            inventory.steps_of(function).iter().for_each(|&step| tracer.step(index, step));
        }
        Self { access: tracer.access(), sites: tracer.sites }
    }
}

impl Tracer<'_> {
    fn global(&self, index: usize) -> u32 {
        (self.ir.value_count() + index) as u32
    }

    fn returned(&self, function: usize) -> u32 {
        self.global(self.inventory.globals.len() + function)
    }

    fn memory(&self) -> u32 {
        self.returned(self.inventory.functions.len())
    }

    #[inline]
    fn is_logical(&self, value: Value) -> bool {
        self.survey.holds(self.ir.type_of(value)).contains(Holds::POINTER)
    }

    #[inline]
    fn is_buffer(&self, value: Value) -> bool {
        let pointer = self.cx.as_pointer(self.ir.type_of(value));
        matches!(pointer, Some((_, StorageClass::StorageBuffer | StorageClass::Uniform)))
    }

    #[inline]
    fn join(&mut self, value: Value, other: u32) {
        if self.is_buffer(value) {
            self.sets.union(other, value.index() as u32);
        }
    }

    #[inline]
    fn touch(&mut self, pointer: Value, touch: Touch, op: Op) {
        if self.is_buffer(pointer) {
            self.touches.push((pointer, touch, op));
        }
    }

    /// Notes that `value`, if it is a logical pointer, is chosen at run time and may be `other`.
    #[inline]
    fn vary(&mut self, value: Value, other: u32, op: Op) {
        if self.is_logical(value) {
            self.join(value, other);
            self.touch(value, Touch::Choice, op);
            self.sites.push(Site { op, pointer: self.ir.type_of(value), feat: Feat::Varies });
        }
    }

    fn step(&mut self, function: usize, Step { op, code }: Step) {
        let (ir, operands) = (self.ir, self.ir.operands(op));
        let node = |value: Value| value.index() as u32;
        let result = ir.results(op).next();
        match (code, operands, result) {
            (Code::AccessChain | Code::InBoundsAccessChain | Code::CopyObject, &[base, ..], Some(result)) => {
                self.join(result, node(base));
            }
            (Code::PtrAccessChain, &[base, ..], Some(result)) => self.vary(result, node(base), op),
            (Code::Load, &[pointer], Some(result)) => {
                self.touch(pointer, Touch::Read, op);
                self.vary(result, self.memory(), op);
            }
            (Code::Store, &[pointer, value], _) => {
                self.touch(pointer, Touch::Write, op);
                self.vary(value, self.memory(), op);
            }
            (Code::Variable, &[initializer], _) => self.vary(initializer, self.memory(), op),
            (Code::Variable | Code::ArrayLength, ..) => {}
            (Code::CopyMemory, &[target, source], _) => {
                self.touch(target, Touch::Write, op);
                self.touch(source, Touch::Read, op);
            }
            (Code::AtomicLoad | Code::CooperativeMatrixLoadKHR, &[pointer, ..], _) => {
                self.touch(pointer, Touch::Read, op)
            }
            (Code::AtomicStore | Code::CooperativeMatrixStoreKHR, &[pointer, ..], _) => {
                self.touch(pointer, Touch::Write, op)
            }
            (_, &[pointer, ..], _) if super::synchronization::is_atomic(code) => {
                self.touch(pointer, Touch::Read, op);
                self.touch(pointer, Touch::Write, op);
            }
            (Code::Select, &[_, first, second], Some(result)) => {
                self.vary(first, node(result), op);
                self.join(second, node(result));
            }
            (Code::Branch | Code::BranchConditional | Code::Switch, ..) => {
                for (block, passed) in ir.edges(op) {
                    passed.iter().zip(ir.args(block)).for_each(|(&value, &arg)| self.vary(value, node(arg), op));
                }
            }
            (Code::ReturnValue, &[value], _) => self.vary(value, self.returned(function), op),
            (Code::FunctionCall, ..) => self.call(op),
            (Code::Nop, _, Some(result)) if ir.kind(op) == spv::AddressOf => {
                let global = self.inventory.global_at(self.cx, ir, op, Name::VARIABLE);
                global.into_iter().for_each(|global| self.join(result, self.global(global)));
            }
            (Code::Nop, ..) if ir.kind(op) == spv::Merge => {
                let results = ir.parent_op(op).into_iter().flat_map(|construct| ir.results(construct));
                operands.iter().zip(results).for_each(|(&value, result)| self.join(value, node(result)));
            }
            (Code::Nop, ..) => {}
            _ => {
                if let Some(value) = operands.iter().copied().chain(result).find(|&value| self.is_logical(value)) {
                    self.sites.push(Site { op, pointer: ir.type_of(value), feat: Feat::Forbidden });
                }
            }
        }
    }

    fn call(&mut self, call: Op) {
        let (ir, inventory) = (self.ir, self.inventory);
        let Some(callee) = inventory.function_at(self.cx, ir, call, Name::CALLEE) else { return };
        ir.results(call).for_each(|result| self.join(result, self.returned(callee)));
        let parameters = ir.body(inventory.functions[callee].op).map_or(&[][..], |entry| ir.args(entry));
        for (index, &argument) in ir.operands(call).iter().enumerate() {
            if !self.is_logical(argument) {
                continue;
            }
            // What an imported function does with a pointer is as unknown as what becomes of one in memory.
            self.join(argument, parameters.get(index).map_or(self.memory(), |parameter| parameter.index() as u32));
            let whole = match ir.def(argument) {
                spirlow_ir::ValueDef::Result(op) => matches!(ir.kind(op), spv::AddressOf | spv::Variable),
                spirlow_ir::ValueDef::Argument(block) => {
                    ir.parent_region(block).and_then(|it| ir.entry(it)) == Some(block)
                }
                spirlow_ir::ValueDef::Placeholder => false,
            };
            self.sites.push(Site { op: call, pointer: ir.type_of(argument), feat: Feat::Passed { whole } });
        }
    }

    fn access(&mut self) -> Vec<Access> {
        // Each set's findings are kept with the first global in it.
        let globals = &self.inventory.globals;
        let mut leaders = rustc_hash::FxHashMap::default();
        let mut access = vec![Access::default(); globals.len()];
        let mut leader_of = Vec::with_capacity(globals.len());
        for (index, global) in globals.iter().enumerate() {
            let leader = *leaders.entry(self.sets.find_mut(self.global(index))).or_insert(index);
            let is_array = matches!(self.cx.ty(global.pointee), TypeKind::Array { .. } | TypeKind::RuntimeArray { .. });
            access[leader].is_mixed |= leader != index || is_array;
            leader_of.push(leader);
        }
        for &(pointer, touch, op) in &self.touches {
            let Some(&leader) = leaders.get(&self.sets.find_mut(pointer.index() as u32)) else { continue };
            match touch {
                Touch::Read => access[leader].reads = true,
                Touch::Write => _ = access[leader].write.get_or_insert(op),
                Touch::Choice => _ = access[leader].choice.get_or_insert(op),
            }
        }
        leader_of.into_iter().map(|leader| access[leader]).collect()
    }
}
