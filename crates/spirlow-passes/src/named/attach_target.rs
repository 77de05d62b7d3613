//! `--spirv-attach-target`: adds a target environment to the targets of `gpu.module`s.

use regex_lite::Regex;
use spirlow_dialects::spv::attrs::{self, Vce};
use spirlow_dialects::target::Version;
use spirlow_dialects::{find_enum, gpu};
use spirlow_ir::{Attr, Context, Ir, Name, Op, Type};

pub(super) const OPTIONS: &[&str] =
    &["module", "ver", "caps", "exts", "client_api", "vendor", "device_type", "device_id"];

#[derive(Default)]
pub(super) struct AttachedTarget {
    /// Finds the names of the modules that get it; all do if there is none.
    modules: Option<Regex>,
    minor_version: u8,
    capabilities: Vec<u32>,
    extensions: Vec<String>,
    client_api: Option<u32>,
    vendor: Option<u32>,
    device_type: Option<u32>,
    device_id: Option<u32>,
}

impl AttachedTarget {
    /// Sets one of [`OPTIONS`]. Gives nothing for a value that it cannot have.
    pub fn set(&mut self, name: &str, value: &str) -> Option<()> {
        let case = |mnemonic, word| find_enum(mnemonic)?.value(word);
        let known = |mnemonic| case(mnemonic, value).map(|number| (number != attrs::UNKNOWN).then_some(number));
        let words = value.split(',').filter(|word| !word.is_empty());
        match name {
            "module" => self.modules = Some(Regex::new(value).ok()?),
            "ver" => self.minor_version = case(attrs::VERSION, value)? as u8,
            "caps" => self.capabilities = words.map(|word| case(attrs::CAPABILITY, word)).collect::<Option<_>>()?,
            "exts" => {
                self.extensions =
                    words.map(|word| word.starts_with("SPV_").then(|| word.into())).collect::<Option<_>>()?
            }
            "client_api" => self.client_api = known(attrs::CLIENT_API)?,
            "vendor" => self.vendor = known(attrs::VENDOR)?,
            "device_type" => self.device_type = known(attrs::DEVICE_TYPE)?,
            _ => self.device_id = Some(value.parse().ok()?),
        }
        Some(())
    }

    pub fn attach(&self, cx: &Context, ir: &mut Ir, root: Op) {
        let is_named = |op| {
            let name = ir.symbol_name(cx, op).map_or("", |name| cx.text(name));
            self.modules.as_ref().is_none_or(|pattern| pattern.is_match(name))
        };
        let target = self.attr(cx);
        for module in ir.walk(root).filter(|&op| ir.kind(op) == gpu::MODULE && is_named(op)).collect::<Vec<_>>() {
            let targets = ir.attr(module, Name::TARGETS).and_then(|targets| cx.as_array(targets)).unwrap_or_default();
            if !targets.contains(&target) {
                ir.set_attr(module, Name::TARGETS, cx.array_attr([targets, &[target]].concat()));
            }
        }
    }

    fn attr(&self, cx: &Context) -> Attr {
        let triple = Vce {
            version: Version::new(1, self.minor_version),
            capabilities: self.capabilities.clone(),
            extensions: self.extensions.iter().map(|name| cx.name(name)).collect(),
        };
        // The text can only spell each part of a device after the one before it.
        let device_type = self.vendor.and(self.device_type);
        let fields = [
            ("triple", Some(triple.attr(cx))),
            ("client_api", self.client_api.map(|api| cx.enum_attr(attrs::CLIENT_API, api))),
            ("vendor", self.vendor.map(|vendor| cx.enum_attr(attrs::VENDOR, vendor))),
            ("device_type", device_type.map(|kind| cx.enum_attr(attrs::DEVICE_TYPE, kind))),
            ("device_id", device_type.and(self.device_id).map(|id| cx.int_attr(Type::I32, id.into()))),
            ("limits", Some(attrs::record(cx, attrs::RESOURCE_LIMITS, &[]))),
        ];
        attrs::record(cx, attrs::TARGET_ENV, &fields)
    }
}
