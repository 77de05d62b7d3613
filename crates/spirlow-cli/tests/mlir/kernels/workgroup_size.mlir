// RUN: spirlow compile %s --module launched --emit asm -o - | check LAUNCHED
// RUN: not spirlow compile %s --module launched --workgroup-size 8,1,1 -o - | check FLAG
// RUN: not spirlow compile %s --module disputed -o - | check DISPUTED
// RUN: spirlow compile %s --module open --workgroup-size 2,3,4 --emit asm -o - | check GIVEN
// RUN: not spirlow compile %s --module open -o - | check MISSING
// RUN: spirlow compile %s --module open --target opencl2.2 --emit asm -o - | check FREE
// RUN: spirlow compile %s --module hinted --target opencl2.2 --emit asm -o - | check FREE
// RUN: not spirlow compile %s --module hinted -o - | check STALE
// RUN: spirlow compile %s --module lowered --workgroup-size 2,3,4 --emit asm -o - | check GIVEN
// RUN: not spirlow compile %s -o - | check SEVERAL
// RUN: not spirlow compile %s --module other -o - | check UNKNOWN

// LAUNCHED: LocalSize 12 1 1
// FLAG: the workgroup size of '@k' is 8,1,1 by the workgroup size option, but 12,1,1 by this launch
// DISPUTED: is 4,1,1 by 'spirv.entry_point_abi', but 2,1,1 by 'known_block_size'
// GIVEN: LocalSize 2 3 4
// MISSING: the kernel '@k' has no workgroup size
// FREE: OpEntryPoint Kernel
// FREE-NOT: LocalSize
// STALE: is 2,1,1 by 'known_block_size', but 12,1,1 by this launch
// SEVERAL: there are 5 device modules
// SEVERAL: launched, disputed, open, hinted, lowered
// UNKNOWN: there is no device module named 'other'
module attributes {gpu.container_module} {
  func.func @host(%n: index) {
    %c1 = arith.constant 1 : index
    %c23 = arith.constant 23 : index
    %threads = affine.apply affine_map<(d0) -> (d0 ceildiv 2)>(%c23)
    gpu.launch_func @launched::@k blocks in (%n, %c1, %c1) threads in (%threads, %c1, %c1)
    gpu.launch_func @open::@k blocks in (%c1, %c1, %c1) threads in (%n, %c1, %c1)
    gpu.launch_func @hinted::@k blocks in (%c1, %c1, %c1) threads in (%threads, %c1, %c1)
    return
  }
  gpu.module @launched {
    gpu.func @k() kernel { gpu.return }
  }
  gpu.module @disputed {
    gpu.func @k() kernel attributes {
      known_block_size = array<i32: 2, 1, 1>, spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>
    } { gpu.return }
  }
  gpu.module @open {
    gpu.func @k() kernel { gpu.return }
  }
  gpu.module @hinted {
    gpu.func @k() kernel attributes {gpu.known_block_size = array<i32: 2, 1, 1>} { gpu.return }
  }
  spirv.module @lowered Logical GLSL450 {
    spirv.func @k() "None" { spirv.Return }
    spirv.EntryPoint "GLCompute" @k
  }
}
