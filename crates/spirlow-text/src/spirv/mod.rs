//! The types, the records and the hand-written op syntax of the `spirv` dialect.

mod attributes;
mod composite;
mod control_flow;
mod memory;
mod older;
mod structure;
mod types;

use spirlow_dialects::{Family, family, row, spv};
use spirlow_ir::{Attr, Name, Op, OpKind, Result, Type};

pub(crate) use attributes::parse_attr;
pub(crate) use types::parse_type;

use crate::{OpState, Parser, Printer, Syntax};

pub(crate) fn syntax(kind: OpKind) -> Option<Syntax> {
    Some(match kind {
        spv::Module => structure::MODULE,
        spv::Func | spv::ARMGraph => structure::FUNCTION,
        spv::GlobalVariable => structure::GLOBAL_VARIABLE,
        spv::Constant => structure::CONSTANT,
        spv::SpecConstant => structure::SPEC_CONSTANT,
        spv::SpecConstantComposite => structure::SPEC_CONSTANT_COMPOSITE,
        spv::SpecConstantOperation => structure::SPEC_CONSTANT_OPERATION,
        spv::EntryPoint | spv::ARMGraphEntryPoint => structure::ENTRY_POINT,
        spv::ExecutionMode => structure::EXECUTION_MODE,
        spv::Variable => memory::VARIABLE,
        spv::Load => memory::LOAD,
        spv::Store => memory::STORE,
        spv::CopyMemory => memory::COPY,
        spv::AccessChain | spv::PtrAccessChain | spv::InBoundsPtrAccessChain => memory::CHAIN,
        spv::CompositeExtract => composite::EXTRACT,
        spv::CompositeInsert => composite::INSERT,
        spv::Selection | spv::Loop => control_flow::CONSTRUCT,
        spv::Switch => control_flow::SWITCH,
        spv::INTELSubgroupBlockWrite => memory::BLOCK_WRITE,
        spv::INTELSubgroupBlockRead => older::BLOCK_READ,
        spv::VectorShuffle => older::SHUFFLE,
        spv::ImageDrefGather => older::GATHER,
        spv::SDot | spv::UDot | spv::SUDot | spv::SDotAccSat | spv::UDotAccSat | spv::SUDotAccSat => older::INTEGER_DOT,
        spv::cl::Printf => older::PRINTF,
        _ if family(kind) == Some(Family::SpirvGroup) && row(kind).is_some_and(spv::takes_cluster_size) => {
            older::REDUCTION
        }
        _ => return None,
    })
}

impl Parser<'_> {
    /// `"Case"`, as an attribute.
    fn quoted_enum(&mut self, mnemonic: &'static str) -> Result<Attr> {
        Ok(self.cx.enum_attr(mnemonic, self.quoted_enum_value(mnemonic)?))
    }

    /// `Case`, as an attribute.
    fn bare_enum(&mut self, mnemonic: &'static str) -> Result<Attr> {
        Ok(self.cx.enum_attr(mnemonic, self.enum_value(mnemonic)?))
    }

    /// An `i32`, spelled without its type.
    fn word_attr(&mut self) -> Result<Attr> {
        let (loc, attr) = (self.loc(), self.attr_of_type(Type::I32)?);
        if self.cx.int_value(attr).is_none() {
            spirlow_ir::bail!(loc, "expected integer value");
        }
        Ok(attr)
    }

    /// `keyword(...)`, if that comes next, with what `read` finds inside.
    fn optional_call<T>(&mut self, keyword: &str, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        if !self.eat(keyword) {
            return Ok(None);
        }
        self.expect("(")?;
        let found = read(self)?;
        self.expect(")").map(|()| Some(found))
    }

    /// `, @a, @b`, or nothing, as an array.
    fn trailing_list(&mut self, item: fn(&mut Self) -> Result<Attr>) -> Result<Attr> {
        let mut items = Vec::new();
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(self.cx.array_attr(items))
    }
}

impl OpState {
    fn set_optional(&mut self, name: Name, attr: Option<Attr>) {
        if let Some(attr) = attr {
            self.set(name, attr);
        }
    }
}

impl Printer<'_> {
    /// ` "Case"`
    fn quoted_case(&mut self, mnemonic: &str, value: u32) {
        self.text(" \"");
        self.enum_value(mnemonic, value);
        self.text("\"");
    }

    fn case_of(&self, op: Op, name: Name) -> Option<u32> {
        self.cx.enum_value(self.ir.attr(op, name)?)
    }

    /// ` @name`, for the symbol that an op defines or names.
    fn symbol_of(&mut self, op: Op, name: Name) -> Option<()> {
        let symbol = self.name_attr(op, name)?;
        self.text(" ");
        self.symbol(symbol);
        Some(())
    }

    /// ` : type`
    fn colon_type(&mut self, ty: Type) {
        self.text(" : ");
        self.ty(ty);
    }
}
