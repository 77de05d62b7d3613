//! Gives every memref the storage class that a map chooses for its memory space.

use spirlow_ir::{Attr, AttrKind, Context, EntityMap, Ir, Op, Result, Type, TypeKind, Value};
use spirlow_memory_space::MemorySpaceMap;

/// Rewrites the memrefs in `op` and all inside it: ranked or not, in results, block arguments and attributes.
/// Doing it twice changes nothing more.
pub fn map_spaces(cx: &Context, ir: &mut Ir, op: Op, map: &dyn MemorySpaceMap) -> Result<()> {
    Mapper { cx, map, types: EntityMap::default(), attrs: EntityMap::default() }.op(ir, op)
}

struct Mapper<'a> {
    cx: &'a Context,
    map: &'a dyn MemorySpaceMap,
    types: EntityMap<Type, Type>,
    attrs: EntityMap<Attr, Attr>,
}

impl Mapper<'_> {
    fn op(&mut self, ir: &mut Ir, op: Op) -> Result<()> {
        self.own_parts(ir, op).map_err(|error| error.or_at(ir.loc(op)))?;
        for region in 0..ir.regions(op).len() {
            let region = ir.regions(op)[region];
            for block in 0..ir.blocks(region).len() {
                let block = ir.blocks(region)[block];
                for arg in 0..ir.args(block).len() {
                    self.value(ir, ir.args(block)[arg]).map_err(|error| error.or_at(ir.loc(op)))?;
                }
                for inner in 0..ir.ops(block).len() {
                    self.op(ir, ir.ops(block)[inner])?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn own_parts(&mut self, ir: &mut Ir, op: Op) -> Result<()> {
        for position in 0..ir.attrs(op).len() {
            let (name, attr) = ir.attrs(op)[position];
            let mapped = self.attr(attr)?;
            if mapped != attr {
                ir.set_attr(op, name, mapped);
            }
        }
        ir.results(op).try_for_each(|result| self.value(ir, result))
    }

    #[inline]
    fn value(&mut self, ir: &mut Ir, value: Value) -> Result<()> {
        let ty = self.ty(ir.type_of(value))?;
        ir.set_type(value, ty);
        Ok(())
    }

    #[inline]
    fn ty(&mut self, ty: Type) -> Result<Type> {
        self.types.get(ty).map_or_else(|| self.new_type(ty), Ok)
    }

    fn new_type(&mut self, ty: Type) -> Result<Type> {
        let mut kind = self.cx.ty(ty).clone();
        match &mut kind {
            TypeKind::MemRef(spirlow_ir::MemRefType { element, space, .. })
            | TypeKind::UnrankedMemRef { element, space } => {
                let class = spirlow_memory_space::resolve(self.cx, *space, self.map)?;
                (*element, *space) = (self.ty(*element)?, Some(self.cx.storage_class_attr(class)));
            }
            TypeKind::Tensor { element, .. } => *element = self.ty(*element)?,
            TypeKind::Tuple(members) => self.each_type(members)?,
            TypeKind::Function(function) => {
                self.each_type(&mut function.inputs)?;
                self.each_type(&mut function.results)?;
            }
            _ => {}
        }
        let mapped = if kind == *self.cx.ty(ty) { ty } else { self.cx.intern_type(kind) };
        self.types.insert(ty, mapped);
        Ok(mapped)
    }

    fn each_type(&mut self, types: &mut [Type]) -> Result<()> {
        types.iter_mut().try_for_each(|ty| self.ty(*ty).map(|mapped| *ty = mapped))
    }

    #[inline]
    fn attr(&mut self, attr: Attr) -> Result<Attr> {
        match self.cx.attr(attr) {
            AttrKind::Type(_) | AttrKind::Array(_) | AttrKind::Dictionary(_) => {
                self.attrs.get(attr).map_or_else(|| self.new_attr(attr), Ok)
            }
            _ => Ok(attr),
        }
    }

    fn new_attr(&mut self, attr: Attr) -> Result<Attr> {
        let mut kind = self.cx.attr(attr).clone();
        let mut update = |item: &mut Attr| self.attr(*item).map(|mapped| *item = mapped);
        match &mut kind {
            AttrKind::Array(items) => items.iter_mut().try_for_each(update)?,
            AttrKind::Dictionary(entries) => entries.iter_mut().try_for_each(|(_, item)| update(item))?,
            AttrKind::Type(ty) => *ty = self.ty(*ty)?,
            _ => {}
        }
        let mapped = self.cx.intern_attr(kind);
        self.attrs.insert(attr, mapped);
        Ok(mapped)
    }
}
