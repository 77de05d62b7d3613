//! How the elements of a memref are kept in a buffer that the target can address, and the ops that reach them.
//!
//! Whatever the form, memory that the host sees holds the same bytes.

use spirlow_dialects::arith::{self, AtomicKind, IntPredicate};
use spirlow_dialects::{memref, spell_type, vector};
use spirlow_ir::{
    Builder, Context, Ir, Loc, Name, NewOp, Op, Result, StorageClass, Type, TypeKind, Value, Values, bail,
};

use crate::convert::TypeConverter;
use crate::emit::{Emit, joined};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Storage {
    pub(crate) class: StorageClass,
    /// The element type of the flat buffer.
    pub(crate) cell: Type,
    element: Type,
    /// What one access moves: the element, or a lane of it when it is a vector that memory cannot hold whole.
    unit: Type,
    /// Units from one element to the next.
    pub(crate) units: u32,
    form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Form {
    /// A cell is a unit.
    Direct,
    /// A cell is an integer with the bits of one unit at its low end.
    Bits,
    /// A cell is a word of units that take this many bits each.
    Packed(u32),
}

/// Whether other invocations can reach memory of this class.
pub(crate) fn is_shared(class: StorageClass) -> bool {
    !matches!(class, StorageClass::Function | StorageClass::Private)
}

impl Storage {
    pub(crate) fn packed(element: Type, bits: u32, class: StorageClass) -> Self {
        Self { class, cell: Type::I32, element, unit: element, units: 1, form: Form::Packed(bits) }
    }

    /// `swapped` says that some update needs compare-and-swap, which only integers of 32 and 64 bits have.
    pub(crate) fn choose(types: &TypeConverter<'_>, element: Type, class: StorageClass, swapped: bool) -> Result<Self> {
        let (cx, swapped) = (types.cx, swapped && is_shared(class));
        let direct = Self { class, cell: element, element, unit: element, units: 1, form: Form::Direct };
        let (unit, units) = match cx.ty(element) {
            TypeKind::Vector(vector) => match vector.shape[..] {
                [2..=4] if types.is_storable(vector.element, class) => return Ok(direct),
                _ if class == StorageClass::Uniform || vector.lanes() > spirlow_ir::limits::VECTOR_LANES => {
                    bail!(Loc::UNKNOWN, "'{}' cannot be an element of a {class:?} buffer", spell_type(cx, element))
                }
                [3] => (vector.element, 4),
                _ => (vector.element, vector.lanes() as u32),
            },
            _ => (element, 1),
        };
        let (cell, form) = match cx.bit_width(unit).map(|bits| if bits == 1 { 8 } else { bits }) {
            None => (unit, Form::Direct),
            Some(_) if types.is_storable(unit, class) && (!swapped || types.is_atomic_integer(unit)) => {
                (unit, Form::Direct)
            }
            Some(bits @ (32 | 64)) if swapped => (cx.int_type(bits), Form::Bits),
            Some(bits @ (8 | 16)) if !swapped && types.is_storable(cx.int_type(bits), class) => {
                (cx.int_type(bits), Form::Bits)
            }
            // Nobody else sees a private buffer, and each element of a Uniform one has 16 bytes anyway.
            Some(..32) if !is_shared(class) || class == StorageClass::Uniform => (Type::I32, Form::Bits),
            Some(bits @ (2 | 4 | 8 | 16)) => (Type::I32, Form::Packed(bits)),
            Some(_) => (unit, Form::Direct),
        };
        types.cells(cell, class)?;
        Ok(Self { cell, unit, units, form, ..direct })
    }

    /// Whether the buffer's elements are the memref's own.
    pub(crate) fn is_direct(&self) -> bool {
        self.form == Form::Direct && self.unit == self.element
    }

    /// The cells that hold this many elements.
    pub(crate) fn cells_for(&self, elements: u64) -> u64 {
        let units = elements.saturating_mul(self.units.into());
        if let Form::Packed(bits) = self.form { units.div_ceil((32 / bits).into()) } else { units }
    }

    /// Bits from one element to the next.
    pub(crate) fn stride_bits(&self, types: &TypeConverter<'_>) -> Result<u32> {
        let unit =
            if let Form::Packed(bits) = self.form { bits } else { 8 * types.cells(self.cell, self.class)?.stride };
        Ok(unit * self.units)
    }

    /// How many cells hold `count` elements with these bits, and the cells. A splat is one unit, and gives one cell.
    pub(crate) fn encode(&self, units: &[u64], count: usize) -> (usize, Vec<u64>) {
        let Form::Packed(bits) = self.form else {
            return (count.max(1), if count == 0 { vec![0] } else { units.to_vec() });
        };
        let per_cell = (32 / bits) as usize;
        let word = |units: &[u64]| units.iter().rev().fold(0, |word, unit| word << bits | unit);
        let cells = match *units {
            [] => vec![0],
            [only] => vec![word(&vec![only; per_cell])],
            _ => units.chunks(per_cell).map(word).collect(),
        };
        (count.div_ceil(per_cell).max(1), cells)
    }

    pub(crate) fn load(&self, b: &mut Builder<'_>, buffer: Value, index: Value) -> Value {
        if self.unit == self.element { self.load_unit(b, buffer, index) } else { self.load_lanes(b, buffer, index) }
    }

    pub(crate) fn store(&self, b: &mut Builder<'_>, value: Value, buffer: Value, index: Value) {
        if self.unit == self.element {
            self.store_unit(b, value, buffer, index)
        } else {
            self.store_lanes(b, value, buffer, index)
        }
    }

    fn load_lanes(&self, b: &mut Builder<'_>, buffer: Value, index: Value) -> Value {
        let first = b.binary_int(arith::MULI, index, self.units.into());
        let count = lane_count(b.cx, self.element);
        let load = |lane| {
            let index = b.binary_int(arith::ADDI, first, lane as i64);
            self.load_unit(b, buffer, index)
        };
        let lanes: Values = (0..count).map(load).collect();
        b.value(vector::FROM_ELEMENTS, self.element, &lanes)
    }

    fn store_lanes(&self, b: &mut Builder<'_>, value: Value, buffer: Value, index: Value) {
        let first = b.binary_int(arith::MULI, index, self.units.into());
        let results = &vec![self.unit; lane_count(b.cx, b.type_of(value))];
        let split = b.op(NewOp { operands: &[value], results, ..NewOp::of(vector::TO_ELEMENTS) });
        for (value, lane) in b.ir.results(split).zip(0..) {
            let index = b.binary_int(arith::ADDI, first, lane);
            self.store_unit(b, value, buffer, index);
        }
    }

    fn load_unit(&self, b: &mut Builder<'_>, buffer: Value, index: Value) -> Value {
        let slot = self.locate(b, index);
        let cell = b.load(buffer, &[slot.cell]);
        self.read(b, slot, cell)
    }

    fn store_unit(&self, b: &mut Builder<'_>, value: Value, buffer: Value, index: Value) {
        let slot = self.locate(b, index);
        let placed = self.place(b, slot, value);
        match self.others(b, slot) {
            None => b.store(placed, buffer, &[slot.cell]),
            // Two updates that leave the neighbours alone need no loop.
            Some(others) => {
                atomic(b, AtomicKind::AndI, others, buffer, slot.cell);
                atomic(b, AtomicKind::OrI, placed, buffer, slot.cell);
            }
        }
    }

    /// Atomically replaces a scalar element by what `change` makes of it. Returns the value that it had.
    pub(crate) fn update(
        &self,
        b: &mut Builder<'_>,
        buffer: Value,
        index: Value,
        change: impl FnOnce(&mut Builder<'_>, Value) -> Value,
    ) -> Value {
        let slot = self.locate(b, index);
        let others = self.others(b, slot);
        let before = update_cell(b, self.class, buffer, &[slot.cell], |b, cell| {
            let old = self.read(b, slot, cell);
            let new = change(b, old);
            let placed = self.place(b, slot, new);
            let Some(others) = others else { return placed };
            let kept = b.binary(arith::ANDI, cell, others);
            b.binary(arith::ORI, kept, placed)
        });
        self.read(b, slot, before)
    }

    fn locate(&self, b: &mut Builder<'_>, index: Value) -> Slot {
        let Form::Packed(bits) = self.form else { return Slot { cell: index, shift: None } };
        let cell = b.binary_int(arith::SHRUI, index, (32 / bits).ilog2().into());
        let low = b.cast(arith::INDEX_CASTUI, index, Type::I32);
        let position = b.binary_int(arith::ANDI, low, (32 / bits - 1).into());
        Slot { cell, shift: Some(b.binary_int(arith::MULI, position, bits.into())) }
    }

    /// The mask of the bits in a slot's cell that belong to its neighbours, if it has any.
    fn others(&self, b: &mut Builder<'_>, slot: Slot) -> Option<Value> {
        let (Form::Packed(bits), Some(shift)) = (self.form, slot.shift) else { return None };
        let ones = b.int(Type::I32, (1 << bits) - 1);
        let own = b.binary(arith::SHLI, ones, shift);
        Some(b.binary_int(arith::XORI, own, -1))
    }

    fn read(&self, b: &mut Builder<'_>, slot: Slot, cell: Value) -> Value {
        if self.form == Form::Direct {
            return cell;
        }
        let low = slot.shift.map_or(cell, |shift| b.binary(arith::SHRUI, cell, shift));
        from_bits(b, low, self.unit)
    }

    /// A cell that has `value` in its slot, and zeros elsewhere.
    fn place(&self, b: &mut Builder<'_>, slot: Slot, value: Value) -> Value {
        if self.form == Form::Direct {
            return value;
        }
        let bits = b.cast(arith::BITCAST, value, b.cx.int_type(b.cx.bit_width(self.unit).unwrap_or(32)));
        let low = b.cast(arith::EXTUI, bits, self.cell);
        slot.shift.map_or(low, |shift| b.binary(arith::SHLI, low, shift))
    }
}

/// Where a unit is: the index of its cell and, if it shares that, the position of its lowest bit.
#[derive(Clone, Copy)]
struct Slot {
    cell: Value,
    shift: Option<Value>,
}

fn lane_count(cx: &Context, ty: Type) -> usize {
    cx.as_vector(ty).map_or(1, |vector| vector.lanes())
}

/// The scalar of type `ty` whose bytes are the low ones of the integer `bits`. Any byte but zero is true.
pub(crate) fn from_bits(b: &mut Builder<'_>, bits: Value, ty: Type) -> Value {
    if ty == Type::I1 {
        let (byte, zero) = (b.cast(arith::TRUNCI, bits, Type::I8), b.int(Type::I8, 0));
        return b.cmpi(IntPredicate::Ne, byte, zero);
    }
    let exact = b.cast(arith::TRUNCI, bits, b.cx.int_type(b.cx.bit_width(ty).unwrap_or(32)));
    b.cast(arith::BITCAST, exact, ty)
}

fn atomic(b: &mut Builder<'_>, kind: AtomicKind, value: Value, buffer: Value, index: Value) -> Value {
    let kind = (Name::KIND, b.cx.int_attr(Type::I64, kind as i64));
    b.value_with(memref::ATOMIC_RMW, b.type_of(value), &[value, buffer, index], &[kind])
}

/// Atomically replaces a cell by what `change` makes of it. Returns the value that it had.
pub(crate) fn update_cell(
    b: &mut Builder<'_>,
    class: StorageClass,
    buffer: Value,
    indices: &[Value],
    change: impl FnOnce(&mut Builder<'_>, Value) -> Value,
) -> Value {
    if !is_shared(class) {
        let old = b.load(buffer, indices);
        let new = change(b, old);
        b.store(new, buffer, indices);
        return old;
    }
    let results = &[b.cx.element_type(b.type_of(buffer)).unwrap_or(Type::NONE)];
    let regions = &[b.region(results, memref::ATOMIC_YIELD, |b, old| joined(&[change(b, old[0])], &[]))];
    let op = b.op(NewOp {
        operands: &joined(&[buffer], indices),
        results,
        regions,
        ..NewOp::of(memref::GENERIC_ATOMIC_RMW)
    });
    b.ir.result(op)
}

pub(crate) fn atomic_kind(cx: &Context, ir: &Ir, op: Op) -> Option<AtomicKind> {
    AtomicKind::of(cx, ir, op, Name::KIND)
}

/// What `memref.atomic_rmw` leaves in an element that held `old`.
pub(crate) fn combine(b: &mut Builder<'_>, kind: AtomicKind, old: Value, operand: Value) -> Value {
    kind.op().map_or(operand, |op| b.binary(op, old, operand))
}
