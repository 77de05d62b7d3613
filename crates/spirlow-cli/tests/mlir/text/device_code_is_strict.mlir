// RUN: not spirlow compile %s --module @broken -o - | check
// RUN: spirlow compile %s --module sound --workgroup-size 1,1,1 -o - | spirv-val

// CHECK: device_code_is_strict.mlir:8:5:
// CHECK-SAME: custom op 'nvvm.barrier0' is unknown
gpu.module @broken {
  gpu.func @kernel() kernel {
    nvvm.barrier0
    gpu.return
  }
}

gpu.module @sound {
  gpu.func @kernel() kernel {
    gpu.return
  }
}
