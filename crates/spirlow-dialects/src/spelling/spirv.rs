//! The types and the structured attributes of the `spirv` dialect.

use spirlow_ir::{Attr, AttrKind, Decoration, StructType, Type, TypeKind};

use super::Speller;
use crate::spv::records::{self, FieldForm};
use crate::spv::{attrs, classes};

impl Speller<'_> {
    /// A type that starts with `!spirv.`.
    pub(super) fn spirv_type(&mut self, ty: Type) {
        let cx = self.cx;
        match cx.ty(ty) {
            TypeKind::Pointer { pointee, class } => {
                self.text("!spirv.ptr<");
                self.ty(*pointee);
                self.next_case(attrs::STORAGE_CLASS, *class as u32);
            }
            TypeKind::Array { element, length, stride } => {
                write!(self, "!spirv.array<{length} x ");
                self.strided_element(*element, *stride);
            }
            TypeKind::RuntimeArray { element, stride } => {
                self.text("!spirv.rtarray<");
                self.strided_element(*element, *stride);
            }
            TypeKind::Struct(body) => {
                self.text("!spirv.struct<");
                self.struct_body(body);
            }
            TypeKind::IdentifiedStruct(name) => {
                write!(self, "!spirv.struct<{}", cx.text(*name));
                if let Some(body) = cx.struct_body(ty).filter(|_| !self.open_structs.contains(name)) {
                    self.text(", ");
                    self.open_structs.push(*name);
                    self.struct_body(body);
                    self.open_structs.pop();
                }
            }
            TypeKind::Matrix { column, columns } => {
                write!(self, "!spirv.matrix<{columns} x ");
                self.ty(*column);
            }
            TypeKind::CooperativeMatrix(matrix) => {
                write!(self, "!spirv.coopmatrix<{}x{}x", matrix.rows, matrix.columns);
                self.ty(matrix.element);
                self.next_case(attrs::SCOPE, matrix.scope as u32);
                self.next_case(attrs::COOP_MATRIX_USE, matrix.usage as u32);
            }
            TypeKind::Image(image) => {
                self.text("!spirv.image<");
                self.ty(image.element);
                self.next_case(attrs::DIM, image.dim as u32);
                self.next_case(attrs::IMAGE_DEPTH, image.depth);
                self.next_case(attrs::IMAGE_ARRAYED, image.arrayed);
                self.next_case(attrs::IMAGE_SAMPLING, image.multisampled);
                self.next_case(attrs::IMAGE_SAMPLER_USE, image.sampled);
                self.next_case(attrs::IMAGE_FORMAT, image.format as u32);
            }
            TypeKind::SampledImage(image) => {
                self.text("!spirv.sampled_image<");
                self.ty(*image);
            }
            TypeKind::Parametric { name, parameters } => {
                write!(self, "!{}<", cx.text(*name));
                match classes::arm_tensor_parts(cx, ty) {
                    Some((element, shape)) => self.tensor_parts(element, shape.as_deref()),
                    None => self.list(parameters.iter().copied(), Self::attr),
                }
            }
            _ => return,
        }
        self.text(">");
    }

    fn next_case(&mut self, mnemonic: &str, value: u32) {
        self.text(", ");
        self.enum_value(mnemonic, value);
    }

    fn strided_element(&mut self, element: Type, stride: u32) {
        self.ty(element);
        if stride != 0 {
            write!(self, ", stride={stride}");
        }
    }

    fn tensor_parts(&mut self, element: Type, shape: Option<&[i64]>) {
        self.text(if shape.is_none() { "*x" } else { "" });
        for &size in shape.unwrap_or_default() {
            self.size(size);
            self.text("x");
        }
        self.ty(element);
    }

    fn struct_body(&mut self, body: &StructType) {
        // A bare offset is only read when every member has one.
        let offset_prefix = if body.members.iter().all(|member| member.offset.is_some()) { "" } else { "Offset=" };
        self.text("(");
        self.list(&body.members, |speller, member| {
            speller.ty(member.ty);
            if member.offset.is_none() && member.decorations.is_empty() {
                return;
            }
            speller.text(" [");
            if let Some(offset) = member.offset {
                write!(speller, "{offset_prefix}{offset}{}", if member.decorations.is_empty() { "" } else { ", " });
            }
            speller.list(&member.decorations, Self::decoration);
            speller.text("]");
        });
        self.text(")");
        for decoration in &body.decorations {
            self.text(", ");
            self.decoration(decoration);
        }
    }

    fn decoration(&mut self, decoration: &Decoration) {
        self.enum_value(attrs::DECORATION, decoration.kind as u32);
        let Some(value) = decoration.value else { return };
        self.text("=");
        if self.cx.attr_type(value) == Some(Type::I32) { self.attr_without_type(value) } else { self.attr(value) }
    }

    /// An `AttrKind::Record` in full, from its `#` on.
    pub(super) fn record(&mut self, attr: Attr) {
        let AttrKind::Record { kind, fields } = self.cx.attr(attr) else { return };
        write!(self, "#{kind}<");
        match records::keyed(kind) {
            Some(record) => self.list(fields.iter().copied(), |speller, (name, value)| {
                write!(speller, "{name} = ");
                let form = record.fields.iter().find(|field| field.0 == name).map(|field| field.1);
                speller.keyed_field(form, value);
            }),
            None => fields.iter().for_each(|&(name, value)| self.positional_field(name, value)),
        }
        self.text(">");
    }

    fn keyed_field(&mut self, form: Option<FieldForm>, value: Attr) {
        match form {
            Some(FieldForm::Int | FieldForm::Case(_)) => self.bare(value),
            Some(FieldForm::Enum(_)) => {
                self.text("<");
                self.bare(value);
                self.text(">");
            }
            Some(FieldForm::Ints) => {
                self.text("[");
                self.list(self.cx.int_list(value).unwrap_or_default(), Self::signed);
                self.text("]");
            }
            _ => self.attr(value),
        }
    }

    /// A field of `spirv.vce`, `spirv.target_env` or `spirv.interface_var_abi`, with the punctuation that it brings.
    fn positional_field(&mut self, name: &str, value: Attr) {
        let (before, after) = match name {
            "version" | "triple" => ("", ""),
            "capabilities" | "extensions" => (", [", "]"),
            "client_api" => (", api=", ""),
            "device_type" | "device_id" => (":", ""),
            "descriptor_set" => ("(", ""),
            "binding" => (", ", ")"),
            _ => (", ", ""),
        };
        self.text(before);
        match self.cx.attr(value) {
            AttrKind::Array(items) => self.list(items.iter().copied(), Self::bare),
            AttrKind::Int { value, .. } => self.unsigned((*value as u32).into()),
            _ => self.bare(value),
        }
        self.text(after);
    }

    /// An attribute without its mnemonic, its quotes or its type.
    fn bare(&mut self, attr: Attr) {
        let cx = self.cx;
        match *cx.attr(attr) {
            AttrKind::Enum { kind, value } => self.enum_value(kind, value),
            AttrKind::String(name) if attrs::is_known_extension(cx.text(name)) => self.text(cx.text(name)),
            _ => self.attr_without_type(attr),
        }
    }
}
