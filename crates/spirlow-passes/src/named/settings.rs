//! The options of one pass: `use-64bit-index bool-num-bits=8`.

use spirlow_memory_space::BuiltinMap;

use super::Pass;
use super::attach_target::{self, AttachedTarget};
use crate::convert::ConvertOptions;

pub(super) struct Settings {
    pub conversion: ConvertOptions,
    pub map: BuiltinMap,
    pub target: AttachedTarget,
}

impl Settings {
    pub fn read(pass: &Pass, text: &str) -> Result<Self, String> {
        let mut settings =
            Self { conversion: ConvertOptions::default(), map: BuiltinMap::Vulkan, target: AttachedTarget::default() };
        for option in text.split_whitespace() {
            let (name, value) = option.split_once('=').unwrap_or((option, ""));
            let value = value.trim_matches(['"', '\'', '{', '}']);
            if !pass.options.contains(&name) {
                let known = if pass.options.is_empty() { "none".into() } else { pass.options.join(", ") };
                return Err(format!("no such option {name} for the pass '{}'; it has: {known}", pass.name));
            }
            settings.set(name, value).ok_or_else(|| format!("'{value}' is not a value of the option {name}"))?;
        }
        Ok(settings)
    }

    fn set(&mut self, name: &str, value: &str) -> Option<()> {
        let flag = match value {
            "" | "true" | "True" | "TRUE" | "1" => Some(true),
            "false" | "False" | "FALSE" | "0" => Some(false),
            _ => None,
        };
        let conversion = &mut self.conversion;
        match name {
            "use-64bit-index" => conversion.index_width = if flag? { 64 } else { 32 },
            "emulate-lt-32-bit-scalar-types" => conversion.emulate_narrow_scalars = flag?,
            "emulate-unsupported-float-types" => conversion.emulate_small_floats = flag?,
            "bool-num-bits" => conversion.bool_bits = value.parse().ok().filter(|bits| [8, 16, 32].contains(bits))?,
            "client-api" => self.map = BuiltinMap::named(value)?,
            _ if attach_target::OPTIONS.contains(&name) => self.target.set(name, value)?,
            // The rest tune LLVM's pattern driver. One forward walk has nothing to tune.
            _ => {}
        }
        Some(())
    }
}
