// RUN: spirlow compile %s --target vulkan1.1 -o - | spirv-val --target-env vulkan1.1 | spirv-dis | check VULKAN
// RUN: spirlow compile %s --target opencl2.2 -o - | spirv-val --target-env opencl2.2 | spirv-dis | check OPENCL

// Each conversion gets the length of its argument, whatever was written.
// VULKAN: OpExtension "SPV_KHR_non_semantic_info"
// VULKAN: OpString "100%% of %4u: %d %lx %.2f"
// VULKAN: OpExtInst %void {{.*}} DebugPrintf

// OPENCL: OpVariable {{.*}} UniformConstant
// OPENCL-NOT: OpVariable {{.*}} UniformConstant
// OPENCL-COUNT-2: OpExtInst {{.*}} printf
gpu.module @m {
  gpu.func @k(%byte: i8, %long: i64, %half: f16) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %t = gpu.thread_id x
    gpu.printf "100%% of %4zu: %hhd %llx %.2f", %t, %byte, %long, %half : index, i8, i64, f16
    gpu.printf "100%% of %4zu: %hhd %llx %.2f", %t, %byte, %long, %half : index, i8, i64, f16
    gpu.return
  }
}
