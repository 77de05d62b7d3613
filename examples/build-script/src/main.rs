//! Embeds a kernel that `build.rs` compiled, so that nothing is compiled when the program runs.

use spirlow::Reflection;

const SPIRV: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/square.spv"));
const REFLECTION: &str = include_str!(concat!(env!("OUT_DIR"), "/square.json"));

fn main() -> Result<(), spirlow::Error> {
    let reflection = Reflection::from_json(REFLECTION)?;
    let kernel = &reflection.kernels[0];
    println!("{}: {} bytes of SPIR-V {}", kernel.name, SPIRV.len(), reflection.spirv_version);
    for argument in &kernel.arguments {
        println!("  {argument} at {}", argument.slot);
    }
    assert!(SPIRV.starts_with(&0x0723_0203_u32.to_le_bytes()));
    assert_eq!(kernel.workgroup_size, Some([64, 1, 1]));
    Ok(())
}
