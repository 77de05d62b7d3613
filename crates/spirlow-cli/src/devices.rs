//! `spirlow devices`

use spirlow::Api;
use spirlow_runtime::DeviceKind;

use crate::failure::{Failure, Result, print_to_stderr};
use crate::{output, table};

pub fn main() -> Result {
    let (mut rows, mut absences) = (Vec::new(), Vec::new());
    for api in [Api::Vulkan, Api::OpenCl] {
        let devices = spirlow_runtime::devices(api).unwrap_or_else(|absence| {
            absences.push(absence.to_string());
            Vec::new()
        });
        rows.extend(devices.into_iter().map(|device| {
            let kind = match device.kind {
                DeviceKind::DiscreteGpu => "discrete GPU",
                DeviceKind::IntegratedGpu => "integrated GPU",
                DeviceKind::Cpu => "CPU",
                _ => "other",
            };
            let (version, spirv) = (device.profile.api_version(), device.profile.spirv_version());
            [format!("{api} {version}"), spirv.to_string(), kind.into(), device.name]
        }));
    }
    absences.iter().for_each(|absence| print_to_stderr(&format!("note: {absence}\n")));
    if rows.is_empty() {
        return Err(Failure::Message("there is no device to run on".into()));
    }
    output::print(&table::format("", ["API", "SPIR-V", "kind", "name"], &rows))
}
