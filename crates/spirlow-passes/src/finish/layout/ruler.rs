//! Sizes, alignments, offsets and strides. What a type leaves out is computed, and what it writes is checked.

use rustc_hash::FxHashMap;
use spirlow_dialects::spell_type;
use spirlow_dialects::target::Version;
use spirlow_ir::{Context, Loc, Member, Result, StructType, Type, TypeKind, bail};
use spirv::Decoration;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(in crate::finish) enum Rules {
    /// Vulkan memory that only the kernel sees. It carries no layout, and is measured as `Storage` would be.
    Plain,
    /// Vulkan's base alignment, known as std430.
    Storage,
    /// Vulkan's extended alignment, known as std140.
    Uniform,
    /// OpenCL C's layout, which a binary cannot change and so does not carry.
    Kernel,
}

impl Rules {
    pub fn is_explicit(self) -> bool {
        matches!(self, Self::Storage | Self::Uniform)
    }

    /// The alignment of an array, a matrix or a struct whose parts have this one.
    fn aggregate_align(self, align: u64) -> u64 {
        if self == Self::Uniform { align.max(16) } else { align }
    }
}

/// In bytes. An aggregate's size includes its padding at the end, and a runtime array's is 0.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(in crate::finish) struct Extent {
    pub size: u64,
    pub align: u64,
}

/// What a struct member says about the matrices in it.
#[derive(Clone, Copy, Default)]
pub(super) struct Matrices {
    row_major: bool,
    stride: Option<u32>,
}

impl Matrices {
    pub(super) fn of(cx: &Context, member: &Member) -> Self {
        let find = |kind| member.decorations.iter().find(|decoration| decoration.kind == kind);
        let stride = find(Decoration::MatrixStride).and_then(|stride| cx.enum_value(stride.value?));
        Self { row_major: find(Decoration::RowMajor).is_some(), stride }
    }
}

pub(in crate::finish) struct Ruler<'a> {
    pub(super) cx: &'a Context,
    pointer_bytes: u64,
    /// From Vulkan 1.1, a written offset need only align a vector's lanes.
    relaxed: bool,
    /// Nothing stands for a struct that is being measured.
    structs: FxHashMap<(Type, Rules), Option<Extent>>,
}

impl<'a> Ruler<'a> {
    pub fn new(cx: &'a Context, pointer_bytes: u64, version: Version) -> Self {
        Self { cx, pointer_bytes, relaxed: version > Version::V1_0, structs: FxHashMap::default() }
    }

    pub fn measure(&mut self, ty: Type, rules: Rules) -> Result<Extent> {
        self.measure_member(ty, rules, Matrices::default())
    }

    fn measure_member(&mut self, ty: Type, rules: Rules, matrices: Matrices) -> Result<Extent> {
        let cx = self.cx;
        let scalar = |size: u64| Extent { size, align: size };
        Ok(match *cx.ty(ty) {
            TypeKind::Int { width: 1, .. } if rules.is_explicit() => {
                bail!(Loc::UNKNOWN, "a boolean (i1) has no size, so it cannot be in a buffer or in push constants");
            }
            TypeKind::Int { width: 1, .. } if rules == Rules::Plain => scalar(4),
            TypeKind::Int { .. } | TypeKind::Float(_) => {
                scalar(cx.bit_width(ty).unwrap_or(0).div_ceil(8).next_power_of_two().into())
            }
            TypeKind::Pointer { .. } => scalar(self.pointer_bytes),
            TypeKind::Vector(ref vector) => self.vector(vector.element, vector.lanes() as u64, rules)?,
            TypeKind::Matrix { .. } => self.matrix(ty, rules, matrices)?.1,
            TypeKind::Array { element, length, stride } => {
                let (stride, element) = self.stride(element, stride, rules, matrices)?;
                let size = (u64::from(length.saturating_sub(1)) * u64::from(stride)).saturating_add(element.size);
                Extent { size: align_up(size, element.align), align: element.align }
            }
            TypeKind::RuntimeArray { element, stride } => {
                Extent { size: 0, ..self.stride(element, stride, rules, matrices)?.1 }
            }
            _ => match cx.struct_body(ty) {
                Some(body) => self.measure_struct(ty, body, rules)?,
                None if rules.is_explicit() => {
                    let ty = spell_type(cx, ty);
                    bail!(Loc::UNKNOWN, "'{ty}' has no size, so it cannot be in a buffer or in push constants");
                }
                None => Extent { size: 0, align: 1 },
            },
        })
    }

    fn measure_struct(&mut self, ty: Type, body: &StructType, rules: Rules) -> Result<Extent> {
        match self.structs.get(&(ty, rules)) {
            Some(Some(extent)) => return Ok(*extent),
            Some(None) => bail!(Loc::UNKNOWN, "a struct contains itself; it can only hold a pointer to itself"),
            None => self.structs.insert((ty, rules), None),
        };
        let extent = self.offsets(body, rules)?.1;
        self.structs.insert((ty, rules), Some(extent));
        Ok(extent)
    }

    fn vector(&mut self, lane: Type, lanes: u64, rules: Rules) -> Result<Extent> {
        let lane = self.measure(lane, rules)?.size;
        let align = lane * lanes.clamp(1, 1 << 16).next_power_of_two();
        Ok(Extent { size: if rules == Rules::Kernel { align } else { lane.saturating_mul(lanes) }, align })
    }

    /// The stride between the columns of a matrix, or between its rows, and its extent.
    pub(super) fn matrix(&mut self, ty: Type, rules: Rules, matrices: Matrices) -> Result<(u32, Extent)> {
        let TypeKind::Matrix { column, columns } = *self.cx.ty(ty) else { unreachable!("only called on matrices") };
        let (rows, columns) = (self.cx.as_vector(column).map_or(1, |column| column.lanes() as u64), columns.into());
        let (count, lanes) = if matrices.row_major { (rows, columns) } else { (columns, rows) };
        let line = self.vector(self.cx.lane_type(column), lanes, rules)?;
        let align = rules.aggregate_align(line.align);
        let stride = checked_stride("matrix", matrices.stride, Extent { align, ..line }, rules)?;
        Ok((stride, Extent { size: u64::from(stride).saturating_mul(count), align }))
    }

    /// The stride of an array, and the extent of its element with the array's alignment.
    pub(super) fn stride(
        &mut self,
        element: Type,
        written: u32,
        rules: Rules,
        matrices: Matrices,
    ) -> Result<(u32, Extent)> {
        let extent = self.measure_member(element, rules, matrices)?;
        let extent = Extent { align: rules.aggregate_align(extent.align), ..extent };
        Ok((checked_stride("array", Some(written).filter(|&stride| stride != 0), extent, rules)?, extent))
    }

    /// The offset of each member, and the extent of the whole.
    pub fn offsets(&mut self, body: &StructType, rules: Rules) -> Result<(Vec<u32>, Extent)> {
        let mut spans = Vec::with_capacity(body.members.len());
        let (mut next, mut align) = (0, rules.aggregate_align(1));
        for (index, member) in body.members.iter().enumerate() {
            let is_open = matches!(self.cx.ty(member.ty), TypeKind::RuntimeArray { .. });
            if is_open && index + 1 != body.members.len() {
                bail!(Loc::UNKNOWN, "member {index} is a runtime array, which can only be the last member of a struct");
            }
            let mut extent = self.measure_member(member.ty, rules, Matrices::of(self.cx, member))?;
            if rules == Rules::Kernel && body.has(Decoration::CPacked) {
                extent.align = 1;
            }
            let natural = align_up(next, extent.align);
            let offset = member.offset.filter(|_| rules != Rules::Plain).map_or(natural, u64::from);
            if rules == Rules::Kernel && offset != natural {
                bail!(Loc::UNKNOWN, "member {index} is written at offset {offset}, but OpenCL puts it at {natural}");
            }
            if offset % extent.align != 0 {
                self.check_relaxed_offset(index, member.ty, offset, extent, rules)?;
                // Whether the vector straddles 16 bytes now depends on where the struct starts.
                align = align.max(16);
            }
            if offset > u32::MAX.into() {
                bail!(Loc::UNKNOWN, "the struct is too large: the offset of member {index} does not fit 32 bits");
            }
            next = offset.saturating_add(extent.size);
            align = align.max(extent.align);
            spans.push((offset, if is_open { u64::MAX } else { next }, next, index));
        }
        let offsets = spans.iter().map(|span| span.0 as u32).collect();
        spans.sort_unstable();
        if let Some(pair) = spans.windows(2).find(|pair| pair[1].0 < pair[0].1) {
            let ((start, _, _, first), (offset, _, _, second)) = (pair[0], pair[1]);
            bail!(Loc::UNKNOWN, "member {second} at offset {offset} overlaps member {first} at offset {start}");
        }
        Ok((offsets, Extent { size: align_up(spans.last().map_or(0, |span| span.2), align), align }))
    }

    fn check_relaxed_offset(
        &mut self,
        index: usize,
        ty: Type,
        offset: u64,
        extent: Extent,
        rules: Rules,
    ) -> Result<()> {
        let fits = match self.cx.as_vector(ty) {
            Some(vector) if self.relaxed => {
                let inside = offset % 16 + extent.size <= 16 || offset.is_multiple_of(16);
                inside && offset.is_multiple_of(self.measure(vector.element, rules)?.align)
            }
            _ => false,
        };
        if !fits {
            let (ty, align, place) = (spell_type(self.cx, ty), extent.align, place(rules));
            bail!(Loc::UNKNOWN, "member {index} is at offset {offset}, but '{ty}' is aligned to {align} bytes {place}");
        }
        Ok(())
    }
}

fn checked_stride(of: &str, written: Option<u32>, element: Extent, rules: Rules) -> Result<u32> {
    let Ok(natural) = u32::try_from(align_up(element.size.max(1), element.align)) else {
        bail!(Loc::UNKNOWN, "the {of} is too large: its stride does not fit 32 bits");
    };
    let Some(stride) = written.filter(|_| rules != Rules::Plain) else { return Ok(natural) };
    if rules == Rules::Kernel && stride != natural {
        bail!(Loc::UNKNOWN, "the {of} is written with stride {stride}, but OpenCL gives it stride {natural}");
    }
    if u64::from(stride) % element.align != 0 {
        let (align, place) = (element.align, place(rules));
        bail!(Loc::UNKNOWN, "the {of} has stride {stride}, but its elements are aligned to {align} bytes {place}");
    }
    if stride < natural {
        bail!(Loc::UNKNOWN, "the {of} has stride {stride}, so its elements of {} bytes overlap", element.size);
    }
    Ok(stride)
}

fn place(rules: Rules) -> &'static str {
    if rules == Rules::Uniform { "in a uniform buffer" } else { "in this storage class" }
}

fn align_up(offset: u64, align: u64) -> u64 {
    offset.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}
