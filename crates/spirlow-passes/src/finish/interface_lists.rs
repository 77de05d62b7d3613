//! The variables that `spirv.EntryPoint` lists.

use spirlow_dialects::target::Version;
use spirlow_ir::{Context, Ir, Name, StorageClass};

use super::inventory::Inventory;

/// For each entry point, the variables that it reaches and those that it lists already, in the module's order.
pub(super) fn with_written(
    cx: &Context,
    ir: &Ir,
    inventory: &Inventory,
    mut reached: Vec<Vec<usize>>,
) -> Vec<Vec<usize>> {
    for (entry, variables) in inventory.entry_points.iter().zip(&mut reached) {
        let written = ir.attr(entry.op, Name::INTERFACE).and_then(|list| cx.as_array(list)).unwrap_or_default();
        variables.extend(written.iter().filter_map(|&symbol| inventory.global_named(cx.name_value(symbol)?)));
        variables.sort_unstable();
        variables.dedup();
    }
    reached
}

/// Makes each list what `version` asks for: only inputs and outputs before 1.4, and from then on every variable.
pub(super) fn write(cx: &Context, ir: &mut Ir, inventory: &Inventory, interfaces: &[Vec<usize>], version: Version) {
    for (entry, variables) in inventory.entry_points.iter().zip(interfaces) {
        let listed = variables.iter().map(|&variable| &inventory.globals[variable]).filter(|variable| {
            version >= Version::V1_4 || matches!(variable.class, StorageClass::Input | StorageClass::Output)
        });
        let symbols: Vec<_> = listed.map(|variable| cx.symbol_attr(variable.name)).collect();
        ir.set_attr(entry.op, Name::INTERFACE, cx.array_attr(symbols));
    }
}
