// Host code in dialects that Spirlow does not know still gives the workgroup size and the target environment.
// RUN: spirlow compile %s -o - | spirv-val --target-env vulkan1.1 | spirv-dis | check

// CHECK: Version: 1.3
// CHECK: OpExecutionMode %fill LocalSize 24 2 1

#rows = affine_map<(i) -> (i)>
module attributes {gpu.container_module, acme.options = #acme.options<fast, {level = 3}>} {
  llvm.func @printf(!llvm.ptr, ...) -> i32 attributes {sym_visibility = "private"}
  llvm.mlir.global internal constant @greeting("a } and a \" é\00") {addr_space = 0 : i32}

  acme.variant @only target(<"vulkan">)
      attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
    gpu.module @kernels {
      gpu.func @fill(%out: memref<64xf32>) kernel {
        %i = gpu.thread_id x
        %one = arith.constant 1.0 : f32
        memref.store %one, %out[%i] : memref<64xf32>
        gpu.return
      }
    }

    func.func @main(%in: memref<64xf32>) {
      %c1 = arith.constant 1 : index
      %c8 = index.constant 8
      %buffer, %token = acme.allocate host_shared(%c1,
          %c8) : memref<64xf32>
      linalg.generic {indexing_maps = [#rows, #rows], iterator_types = ["parallel"]}
          ins(%in : memref<64xf32>) outs(%buffer : memref<64xf32>) {
      ^bb0(%a: f32, %b: f32):
        %sum = arith.addf %a, %b : f32
        linalg.yield %sum : f32
      }
      %c2 = arith.addi %c1, %c1 : index
      acme.repeat %i = %c1 to %c8 {
        %c24 = affine.apply affine_map<(i) -> (i * 3)>(%c8)
        scf.for %j = %i to %c8 step %c1 {
          gpu.launch_func @kernels::@fill blocks in (%i, %c1, %c1) threads in (%c24, %c2, %c1)
              args(%buffer : memref<64xf32>)
        }
      }
      acme.free %buffer
      return
    }
  }
}
