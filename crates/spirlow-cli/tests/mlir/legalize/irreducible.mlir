// RUN: not spirlow compile %s --module plain -o - | check VULKAN
// RUN: spirlow compile %s --module plain --target opencl2.2 -o - | spirv-val --target-env opencl2.2
// RUN: not spirlow compile %s --module waiting --target opencl2.2 -o - | check BARRIER

// VULKAN: irreducible control flow: this branch closes a loop that has several entries, and Vulkan needs
gpu.module @plain {
  gpu.func @k(%c: i1) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    cf.cond_br %c, ^a, ^b
  ^a:
    cf.br ^b
  ^b:
    cf.cond_br %c, ^a, ^end
  ^end:
    gpu.return
  }
}

// BARRIER: invocations could not be kept together for a barrier
gpu.module @waiting {
  gpu.func @k(%c: i1) kernel {
    cf.cond_br %c, ^a, ^b
  ^a:
    cf.br ^b
  ^b:
    cf.cond_br %c, ^a, ^end
  ^end:
    gpu.barrier
    gpu.return
  }
}
