//! A kernel's arguments. For Vulkan they become module variables; for OpenCL they stay parameters.

use rustc_hash::FxHashSet;
use spirlow_dialects::spv::attrs::{self, InterfaceVarAbi};
use spirlow_dialects::{spell_type, spv};
use spirlow_ir::{Attr, Block, Builder, Context, Diagnostic, Ir, Name, NamedAttr, NewOp, Op, Result};
use spirlow_ir::{StorageClass, StructType, Type, TypeKind, Value, bail};

use super::Argument;
use crate::finish::layout::{Layouts, Rules};
use crate::interface::Place;

pub(super) fn parameters(cx: &Context, ir: &Ir, kernel: Op, layouts: &mut Layouts<'_>) -> Result<Vec<Argument>> {
    let args = ir.body(kernel).map_or(&[][..], |entry| ir.args(entry));
    let parameter = |(&arg, index)| {
        let ty = ir.type_of(arg);
        let size = u32::try_from(layouts.ruler.measure(ty, Rules::Kernel)?.size).unwrap_or(u32::MAX);
        let class = cx.as_pointer(ty).map(|pointer| pointer.1);
        Ok(Argument { place: Place::Parameter { index, size, class }, variable: None })
    };
    args.iter().zip(0..).map(parameter).collect()
}

/// Makes the variables of all the kernels of a module.
pub(super) struct Variables {
    symbols: FxHashSet<Name>,
}

/// One argument of the kernel that is being lowered.
#[derive(Clone, Copy)]
struct Slot {
    index: usize,
    value: Value,
    abi: InterfaceVarAbi,
    decoration: Option<spirv::Decoration>,
    /// Where it is kept, and as what.
    class: StorageClass,
    stored: Type,
    /// Whether the function takes what is stored, rather than a pointer to it.
    by_value: bool,
}

impl Variables {
    pub(super) fn new(symbols: FxHashSet<Name>) -> Self {
        Self { symbols }
    }

    /// Leaves `kernel` with no arguments. Its variables go to the builder's block.
    pub(super) fn lower(
        &mut self,
        b: &mut Builder<'_>,
        kernel: Op,
        name: Name,
        layouts: &mut Layouts<'_>,
    ) -> Result<Vec<Argument>> {
        let cx = b.cx;
        let Some(entry) = b.ir.body(kernel).filter(|&entry| !b.ir.args(entry).is_empty()) else {
            return Ok(Vec::new());
        };
        let written = b.ir.remove_attr(kernel, Name::ARG_ATTRS).and_then(|list| cx.as_array(list)).unwrap_or_default();
        let slots = b.ir.take_args(entry).into_iter().enumerate();
        let slots = slots.map(|(index, value)| Slot::of(b, index, value, written.get(index).copied()));
        let slots = slots.collect::<Result<Vec<_>>>()?;

        let prologue = b.ir.new_block(&[]);
        let mut arguments = Vec::with_capacity(slots.len());
        let (pushed, own): (Vec<Slot>, Vec<Slot>) =
            slots.iter().partition(|slot| slot.class == StorageClass::PushConstant);
        for slot in own {
            arguments.push((slot.index, self.variable(b, prologue, name, slot)));
        }
        if !pushed.is_empty() {
            let places = self.push_constants(b, prologue, name, &pushed, layouts)?;
            arguments.extend(
                pushed.iter().zip(places).map(|(slot, place)| (slot.index, Argument { place, variable: None })),
            );
            arguments.sort_by_key(|argument| argument.0);
        }

        let prologue = b.ir.take_ops(prologue);
        b.ir.insert_ops(entry, 0, &prologue);
        let results = crate::signature::of(cx, b.ir, kernel).map_or(&[][..], |signature| &signature.results);
        b.ir.set_attr(kernel, Name::FUNCTION_TYPE, cx.type_attr(cx.function_type(&[], results)));
        Ok(arguments.into_iter().map(|argument| argument.1).collect())
    }

    /// An argument with a variable of its own.
    fn variable(&mut self, b: &mut Builder<'_>, prologue: Block, kernel: Name, slot: Slot) -> Argument {
        let (cx, class, InterfaceVarAbi { descriptor_set: set, binding, .. }) = (b.cx, slot.class, slot.abi);
        let is_bound = !matches!(class, StorageClass::Workgroup | StorageClass::Private);
        let is_buffer = matches!(class, StorageClass::StorageBuffer | StorageClass::Uniform);
        let wrapped = is_buffer && (slot.by_value || cx.struct_body(slot.stored).is_none());
        let pointee =
            if wrapped { cx.intern_type(TypeKind::Struct(StructType::of([slot.stored]))) } else { slot.stored };

        let mut attrs = Vec::with_capacity(5);
        if is_bound {
            attrs.push((Name::DESCRIPTOR_SET, cx.int_attr(Type::I32, set.into())));
            attrs.push((Name::BINDING, cx.int_attr(Type::I32, binding.into())));
        }
        attrs.extend(slot.decoration.map(|decoration| (decoration_attr(cx, decoration), Attr::UNIT)));
        let name = format!("{}_arg_{}", cx.text(kernel), slot.index);
        let (name, address) = self.declare(b, prologue, name, cx.pointer_type(pointee, class), attrs);
        b.within(prologue, |b| self.bind(b, slot, address, wrapped.then_some(0)));
        let place = match is_bound {
            true => Place::Descriptor { set, binding, class, reads: true, writes: true },
            false => Place::Unbound { class },
        };
        Argument { place, variable: Some(name) }
    }

    /// An entry point can use one block of push constants, so these arguments share it.
    fn push_constants(
        &mut self,
        b: &mut Builder<'_>,
        prologue: Block,
        kernel: Name,
        slots: &[Slot],
        layouts: &mut Layouts<'_>,
    ) -> Result<Vec<Place>> {
        let cx = b.cx;
        let block = StructType::of(slots.iter().map(|slot| slot.stored));
        let offsets = layouts.ruler.offsets(&block, Rules::Storage)?.0;
        let ty = cx.pointer_type(cx.intern_type(TypeKind::Struct(block)), StorageClass::PushConstant);
        let (_, address) = self.declare(b, prologue, format!("{}_push_constants", cx.text(kernel)), ty, Vec::new());
        let mut places = Vec::with_capacity(slots.len());
        for (member, (&slot, offset)) in slots.iter().zip(offsets).enumerate() {
            b.within(prologue, |b| self.bind(b, slot, address, Some(member)));
            if cx.as_pointer(slot.stored).is_some() {
                places.push(Place::Address { offset });
                continue;
            }
            match u32::try_from(layouts.ruler.measure(slot.stored, Rules::Storage)?.size) {
                Ok(size) if size > 0 => places.push(Place::PushConstant { offset, size }),
                _ => bail!(b.loc, "argument {} is in the push constants, so it needs a small static size", slot.index),
            }
        }
        Ok(places)
    }

    /// Declares a variable under `name`, or under a name like it that is free, and takes its address in the prologue.
    fn declare(
        &mut self,
        b: &mut Builder<'_>,
        prologue: Block,
        name: String,
        ty: Type,
        mut attrs: Vec<NamedAttr>,
    ) -> (Name, Value) {
        let cx = b.cx;
        let (mut symbol, mut attempts) = (cx.name(&name), 0);
        while !self.symbols.insert(symbol) {
            attempts += 1;
            symbol = cx.name(&format!("{name}_{attempts}"));
        }
        attrs.extend([(Name::TYPE, cx.type_attr(ty)), (Name::SYM_NAME, cx.string_attr(cx.text(symbol)))]);
        b.op(NewOp { attrs: &attrs, ..NewOp::of(spv::GlobalVariable) });
        let variable = (Name::VARIABLE, cx.symbol_attr(symbol));
        (symbol, b.within(prologue, |b| b.value_with(spv::AddressOf, ty, &[], &[variable])))
    }

    /// Makes the argument's value from the variable at `address`, or from one member of it.
    fn bind(&self, b: &mut Builder<'_>, slot: Slot, address: Value, member: Option<usize>) {
        let cx = b.cx;
        let mut value = address;
        if let Some(member) = member {
            let index = constant(b, Type::I32, member as u64);
            value = b.value(spv::AccessChain, cx.pointer_type(slot.stored, slot.class), &[address, index]);
        }
        if slot.by_value {
            value = b.value(spv::Load, slot.stored, &[value]);
            if b.type_of(slot.value) != slot.stored {
                let zero = constant(b, slot.stored, 0);
                value = b.value(spv::INotEqual, b.type_of(slot.value), &[value, zero]);
            }
        }
        if let Some(maker) = b.ir.defining_op(value) {
            b.ir.set_result(maker, slot.value);
        }
    }
}

impl Slot {
    fn of(b: &Builder<'_>, index: usize, value: Value, written: Option<Attr>) -> Result<Self> {
        use StorageClass::{
            PhysicalStorageBuffer, Private, PushConstant, StorageBuffer, Uniform, UniformConstant, Workgroup,
        };
        let (cx, ty) = (b.cx, b.type_of(value));
        let written = written.and_then(|attrs| cx.as_dictionary(attrs)).unwrap_or_default();
        let attr = |name| written.iter().find(|entry| entry.0 == name).map(|entry| entry.1);
        let abi = attr(Name::SPIRV_INTERFACE_VAR_ABI).and_then(|abi| InterfaceVarAbi::read(cx, abi));
        let abi = abi.unwrap_or(InterfaceVarAbi { descriptor_set: 0, binding: index as u32, storage_class: None });
        let decoration = attr(Name::SPIRV_DECORATION).and_then(|decoration| attrs::as_decoration(cx, decoration));
        let (class, stored, by_value) = match cx.as_pointer(ty) {
            Some((_, PhysicalStorageBuffer)) => (PushConstant, ty, true),
            Some((pointee, class)) => (class, pointee, false),
            // A boolean has no size, so it travels as a 32-bit integer.
            None if cx.lane_type(ty) == Type::I1 => {
                (abi.storage_class.unwrap_or(StorageBuffer), cx.with_lane_type(ty, Type::I32), true)
            }
            None => (abi.storage_class.unwrap_or(StorageBuffer), ty, true),
        };
        let is_pointer_class = !by_value && matches!(class, UniformConstant | Workgroup | Private);
        if !(is_pointer_class || matches!(class, StorageBuffer | Uniform | PushConstant)) {
            let (ty, fix) = (spell_type(cx, ty), "use StorageBuffer, Uniform or PushConstant");
            let cause = format!(
                "argument {index} ('{ty}') is in the storage class {class:?}, which a Vulkan kernel cannot be passed"
            );
            return Err(Diagnostic::error(b.loc, cause).with_help(fix));
        }
        Ok(Self { index, value, abi, decoration, class, stored, by_value })
    }
}

fn constant(b: &mut Builder<'_>, ty: Type, bits: u64) -> Value {
    b.value_with(spv::Constant, ty, &[], &[(Name::VALUE, b.cx.splat_attr(ty, bits))])
}

/// The attribute that stands for a decoration: `NonWritable` is `non_writable`.
fn decoration_attr(cx: &Context, decoration: spirv::Decoration) -> Name {
    let mut name = String::new();
    for letter in format!("{decoration:?}").chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    cx.name(&name)
}
