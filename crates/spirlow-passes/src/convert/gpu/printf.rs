//! `gpu.printf`: OpenCL's own `printf`, or on Vulkan the one that debugging layers implement.
//!
//! Neither takes all of C's formats, and the width of `index` is not the author's to know. So each conversion gets the
//! length that its argument has here, whatever length was written.

use spirlow_dialects::grammar::Version;
use spirlow_dialects::{arith, spell_type, spv};
use spirlow_ir::{Op, Result, StorageClass, Type, TypeKind, Value, Values};
use spirv::Capability;

use crate::convert::Converter;
use crate::emit::{Emit, joined};
use crate::lanes::resize_int;

pub(super) fn convert(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let cx = c.cx;
    let Some(written) = c.b.ir.attr(op, cx.name("format")).and_then(|format| cx.name_value(format)) else {
        return c.decline("its format is not UTF-8");
    };
    let (format, arguments) = adapt(c, op, cx.text(written).split('\0').next().unwrap_or_default())?;
    if c.is_opencl() {
        return opencl(c, &format, &arguments);
    }
    if c.env.version() < Version::V1_6 && !c.env.allows_extension("SPV_KHR_non_semantic_info") {
        return c.decline("it needs the SPV_KHR_non_semantic_info extension, which the target lacks");
    }
    let instruction = ["NonSemantic.DebugPrintf", "DebugPrintf", &format].map(|text| cx.string_attr(text));
    spv::raw::build(&mut c.b, spirv::Op::ExtInst, None, &arguments, &instruction);
    Ok(())
}

fn opencl(c: &mut Converter<'_>, format: &str, arguments: &[Value]) -> Result<()> {
    if !c.env.allows(Capability::Int8) {
        return c.decline("its format needs the Int8 capability, which the target lacks");
    }
    let (cx, class) = (c.cx, StorageClass::UniformConstant);
    let bytes: Vec<u64> = format.bytes().chain([0]).map(u64::from).collect();
    let array = cx.intern_type(TypeKind::Array { element: Type::I8, length: bytes.len() as u32, stride: 0 });
    let shape = Some([bytes.len() as i64].into_iter().collect());
    let text = cx.dense_attr(cx.intern_type(TypeKind::Tensor { shape, element: Type::I8, encoding: None }), bytes);
    let global = c.shared_global("printfMsg", cx.pointer_type(array, class), (cx.name(spv::raw::INITIALIZER), text));
    let first = c.b.value(spv::Bitcast, cx.pointer_type(Type::I8, class), &[global]);
    c.b.value(spv::cl::Printf, Type::I32, &joined(&[first], arguments));
    Ok(())
}

/// The format and the new arguments that print what C would.
fn adapt(c: &mut Converter<'_>, op: Op, mut rest: &str) -> Result<(String, Values)> {
    let (mut format, mut arguments) = (String::with_capacity(rest.len()), Values::new());
    let given = c.b.ir.operands(op).len();
    while let Some((text, after)) = rest.split_once('%') {
        let (options, after) = split_while(after, |it| it.is_ascii_digit() || "-+ #.".contains(it));
        let (length, after) = split_while(after, |it| "hljztL".contains(it));
        let mut characters = after.chars();
        let Some(conversion) = characters.next() else { return c.decline("its format ends inside a conversion") };
        if !c.is_opencl() && options.contains(['-', '+', ' ', '#']) {
            return c.decline(format!("on Vulkan a conversion takes a width and a precision, but not '%{options}'"));
        }
        rest = characters.as_str();
        format.extend([text, "%", options]);
        if conversion != '%' {
            if arguments.len() == given {
                return c.decline("its format has more conversions than arguments");
            }
            let value = argument(c, c.b.ir.operand(op, arguments.len()), length, conversion)?;
            format.extend((c.b.type_of(value) == Type::I64).then_some('l'));
            arguments.push(value);
        }
        format.push(conversion);
    }
    Ok((format + rest, arguments))
}

fn split_while(text: &str, keeps: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|character| !keeps(character)).unwrap_or(text.len()))
}

/// An old value as the new one, of 32 or 64 bits, that its conversion prints.
fn argument(c: &mut Converter<'_>, value: Value, length: &str, conversion: char) -> Result<Value> {
    let (cx, ty) = (c.cx, c.b.type_of(value));
    let wants_float = match conversion {
        'a' | 'A' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' => true,
        'd' | 'i' | 'o' | 'u' | 'x' | 'X' => false,
        'c' if c.is_opencl() => false,
        _ => return c.decline(format!("the target cannot print the conversion '%{}'", conversion.escape_debug())),
    };
    if wants_float != cx.as_float(ty).is_some() {
        return c.decline(format!("the conversion '%{conversion}' does not print '{}'", spell_type(cx, ty)));
    }
    let is_wide = cx.bit_width(ty).unwrap_or(c.types.options.index_width) > 32;
    let signed = matches!(conversion, 'd' | 'i') && ty != Type::I1;
    let promoted = c.through_source(|b| {
        let promoted = match length {
            _ if wants_float => b.cast(arith::EXTF, value, if is_wide { Type::F64 } else { Type::F32 }),
            "h" | "hh" => {
                let cut = resize_int(b, value, if length == "h" { Type::I16 } else { Type::I8 }, signed);
                resize_int(b, cut, Type::I32, signed)
            }
            _ => resize_int(b, value, if is_wide && conversion != 'c' { Type::I64 } else { Type::I32 }, signed),
        };
        Values::from_slice(&[promoted])
    })?;
    Ok(promoted[0])
}
