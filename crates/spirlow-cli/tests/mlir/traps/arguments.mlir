// RUN: compile-cases %s

// -----
// A boolean kernel argument is carried as an integer, because OpTypeBool cannot live in externally visible storage (SPIR-V, OpTypeBool).
// TARGET: vulkan1.1
// EXPECT: valid
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %dst: memref<32xf32>,
      %flag: i1) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %a = arith.constant 2.0 : f32
      %b = arith.constant 0.5 : f32
      %v = arith.select %flag, %a, %b : f32
      memref.store %v, %dst[%i] : memref<32xf32>
      gpu.return
    }
  }
}

// -----
// A scalar placed in PushConstant gets no DescriptorSet or Binding, which are only for descriptor-backed storage classes (VUID-StandaloneSpirv-DescriptorSet-06491).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: OpVariable %\S+ PushConstant
// LACKS: Binding 7\b
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %dst: memref<32xf32> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>},
      %fill: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 7), PushConstant>}) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      memref.store %fill, %dst[%i] : memref<32xf32>
      gpu.return
    }
  }
}

// -----
// Several PushConstant scalars share one block at distinct offsets, because an entry point may use only one push constant block (VUID-StandaloneSpirv-OpEntryPoint-06674).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: OpVariable %\S+ PushConstant
// LACKS: Binding [123]\b
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %io: memref<32xf32> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>},
      %scale: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1), PushConstant>},
      %bias: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 2), PushConstant>},
      %count: i32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 3), PushConstant>}) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %n = arith.index_cast %count : i32 to index
      %inside = arith.cmpi slt, %i, %n : index
      scf.if %inside {
        %v = memref.load %io[%i] : memref<32xf32>
        %m = arith.mulf %v, %scale : f32
        %a = arith.addf %m, %bias : f32
        memref.store %a, %io[%i] : memref<32xf32>
      }
      gpu.return
    }
  }
}

// -----
// A store into push constant memory is refused, because the PushConstant storage class is read-only (SPIR-V, Storage Class).
// TARGET: vulkan1.1
// EXPECT: error (?i)read.?only|push.?constant
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(%pc: memref<4xi32, #spirv.storage_class<PushConstant>>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %c0 = arith.constant 0 : index
      %v = arith.constant 5 : i32
      memref.store %v, %pc[%c0] : memref<4xi32, #spirv.storage_class<PushConstant>>
      gpu.return
    }
  }
}
