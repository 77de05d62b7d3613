//! The `#spirv.*` attributes that are not enums.

use spirlow_dialects::grammar::Version;
use spirlow_dialects::spv::attrs::{self, InterfaceVarAbi, Vce};
use spirlow_dialects::spv::records::{self, FieldForm, KeyedRecord};
use spirlow_ir::{Attr, AttrKind, Diagnostic, Name, Result, Type, bail};

use crate::Parser;

/// What follows `#spirv.` and a mnemonic such as `vce` that names no enum.
pub(crate) fn parse_attr(p: &mut Parser<'_>, mnemonic: &str) -> Result<Attr> {
    if let Some(record) = records::keyed(&["spirv.", mnemonic].concat()) {
        return keyed(p, record);
    }
    let fields = match mnemonic {
        "vce" => vce,
        "target_env" => target_env,
        "interface_var_abi" => interface_var_abi,
        "ext" => lone_extension,
        _ => bail!(p.end_of_last_token(), "unknown SPIR-V attribute: {mnemonic}"),
    };
    p.expect("<")?;
    let attr = fields(p)?;
    p.expect(">").map(|()| attr)
}

/// `<name = value, ...>`, in any order.
fn keyed(p: &mut Parser<'_>, record: &KeyedRecord) -> Result<Attr> {
    let (start, mnemonic) = (p.loc(), record.mnemonic);
    let mut fields: Vec<_> = record.fields.iter().map(|field| (field.0, None)).collect();
    p.list("<", ">", |p| {
        let (loc, name) = (p.loc(), p.keyword()?);
        let Some(index) = fields.iter().position(|field| field.0 == name) else {
            let names: Vec<_> = fields.iter().map(|field| field.0).collect();
            bail!(loc, "#{mnemonic} has no field '{name}'; its fields are {}", names.join(", "))
        };
        p.expect("=")?;
        if fields[index].1.replace(field(p, record.fields[index].1)?).is_some() {
            bail!(loc, "the field '{name}' is given twice");
        }
        Ok(())
    })?;
    match fields.iter().find(|field| record.complete && field.1.is_none()) {
        Some((name, _)) => bail!(start, "#{mnemonic} needs the field '{name}'"),
        None => Ok(attrs::record(p.cx, mnemonic, &fields)),
    }
}

fn field(p: &mut Parser<'_>, form: FieldForm) -> Result<Attr> {
    let (cx, loc) = (p.cx, p.loc());
    match form {
        FieldForm::Int => p.word_attr(),
        FieldForm::String => p.string_attr(),
        FieldForm::Type => Ok(cx.type_attr(p.ty()?)),
        FieldForm::Ints => Ok(cx.dense_array_attr(Type::I32, &p.integers_of(Type::I32)?)),
        FieldForm::Case(mnemonic) => p.bare_enum(mnemonic),
        FieldForm::Enum(mnemonic) if p.at("<") => Ok(cx.enum_attr(mnemonic, p.bracketed_enum_value(mnemonic)?)),
        FieldForm::Enum(_) | FieldForm::Bool | FieldForm::Array => {
            let attr = p.attr()?;
            match (form, cx.attr(attr)) {
                (FieldForm::Enum(wanted), AttrKind::Enum { kind, .. }) if *kind == wanted => Ok(attr),
                (FieldForm::Bool, AttrKind::Int { ty: Type::I1, .. }) | (FieldForm::Array, AttrKind::Array(_)) => {
                    Ok(attr)
                }
                (FieldForm::Enum(wanted), _) => bail!(loc, "expected a #{wanted}"),
                (FieldForm::Bool, _) => bail!(loc, "expected 'true' or 'false'"),
                _ => bail!(loc, "expected an array"),
            }
        }
    }
}

/// A record with this mnemonic, in full or by an alias.
pub(super) fn record(p: &mut Parser<'_>, mnemonic: &str) -> Result<Attr> {
    let (loc, attr) = (p.loc(), p.attr()?);
    if !attrs::is_record(p.cx, attr, mnemonic) {
        bail!(loc, "expected a #{mnemonic}<...>");
    }
    Ok(attr)
}

/// `v1.3, [Shader], [SPV_KHR_16bit_storage]`
fn vce(p: &mut Parser<'_>) -> Result<Attr> {
    let version = Version::new(1, p.enum_value(attrs::VERSION)? as u8);
    let mut triple = Vce { version, capabilities: Vec::new(), extensions: Vec::new() };
    p.expect(",")?;
    p.list("[", "]", |p| p.enum_value(attrs::CAPABILITY).map(|number| triple.capabilities.push(number)))?;
    p.expect(",")?;
    p.list("[", "]", |p| extension(p).map(|name| triple.extensions.push(name)))?;
    Ok(triple.attr(p.cx))
}

/// Any extension may be named in quotes. A bare name must be a known one, so that a slip of the pen is caught.
fn extension(p: &mut Parser<'_>) -> Result<Name> {
    if p.at("\"") {
        return p.string();
    }
    let (loc, name) = (p.loc(), p.keyword()?);
    if !attrs::is_known_extension(name) {
        let fault = Diagnostic::error(loc, format!("unknown extension: {name}"));
        return Err(fault.with_help("if the spelling is right, put the name in quotes"));
    }
    Ok(p.cx.name(name))
}

fn lone_extension(p: &mut Parser<'_>) -> Result<Attr> {
    let name = p.peek_keyword();
    if name.is_empty() {
        return p.expected("the name of an extension");
    }
    extension(p)?;
    let text = p.cx.name(&format!("#spirv.ext<{name}>"));
    Ok(p.cx.intern_attr(AttrKind::Opaque { text, ty: None }))
}

/// `#spirv.vce<...>, api=Vulkan, AMD:DiscreteGPU:0x1234, #spirv.resource_limits<...>`
fn target_env(p: &mut Parser<'_>) -> Result<Attr> {
    let cx = p.cx;
    let known = |p: &mut Parser<'_>, mnemonic| {
        p.bare_enum(mnemonic).map(|case| Some(case).filter(|&case| cx.enum_value(case) != Some(attrs::UNKNOWN)))
    };
    let triple = record(p, attrs::VCE)?;
    p.expect(",")?;
    let (mut api, mut vendor, mut device_type, mut device_id) = (None, None, None, None);
    if p.eat("api") {
        p.expect("=")?;
        api = known(p, attrs::CLIENT_API)?;
        p.expect(",")?;
    }
    if !p.peek_keyword().is_empty() {
        vendor = known(p, attrs::VENDOR)?;
        // Each part means something only after a known one.
        if p.eat(":") {
            device_type = known(p, attrs::DEVICE_TYPE)?.filter(|_| vendor.is_some());
            if p.eat(":") {
                device_id = Some(p.word_attr()?).filter(|_| device_type.is_some());
            }
        }
        p.expect(",")?;
    }
    let fields = [
        ("triple", Some(triple)),
        ("client_api", api),
        ("vendor", vendor),
        ("device_type", device_type),
        ("device_id", device_id),
        ("limits", Some(record(p, attrs::RESOURCE_LIMITS)?)),
    ];
    Ok(attrs::record(cx, attrs::TARGET_ENV, &fields))
}

/// `(0, 1), StorageBuffer`
fn interface_var_abi(p: &mut Parser<'_>) -> Result<Attr> {
    let number = |p: &mut Parser<'_>, before, what| {
        p.expect(before)?;
        p.optional_integer()?.map_or_else(|| p.error(format!("missing {what}")), Ok)
    };
    let (descriptor_set, binding) = (number(p, "(", "descriptor set")?, number(p, ",", "binding")?);
    p.expect(")")?;
    let class = p.eat(",").then(|| p.bare_enum(attrs::STORAGE_CLASS)).transpose()?;
    let storage_class = class.and_then(|class| p.cx.as_storage_class(class));
    Ok(InterfaceVarAbi { descriptor_set, binding, storage_class }.attr(p.cx))
}
