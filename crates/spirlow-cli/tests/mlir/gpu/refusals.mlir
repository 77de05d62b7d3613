// RUN: not spirlow compile %s --module booleans -o - | check BOOLEANS
// RUN: not spirlow compile %s --module branch -o - | check BRANCH
// RUN: not spirlow compile %s --module carried -o - | check CARRIED
// RUN: not spirlow compile %s --module some_lanes --target opencl2.2 -o - | check SOMELANES
// RUN: not spirlow compile %s --module too_wide -o - | check TOOWIDE
// RUN: not spirlow compile %s --module no_matrices -o - | check NOMATRICES
// RUN: not spirlow compile %s --module too_few -o - | check TOOFEW
// RUN: not spirlow compile %s --module wrong_type -o - | check WRONGTYPE
// RUN: not spirlow compile %s --module string --target opencl2.2 -o - | check STRING
// RUN: not spirlow compile %s --module flags -o - | check FLAGS

// Ops that would hang, or give a result that depends on the device.

gpu.module @branch {
  gpu.func @k(%x: f32, %n: index) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %t = gpu.thread_id x
    %inside = arith.cmpi ult, %t, %n : index
    scf.if %inside {
    // BRANCH: needs every invocation of the workgroup
      %sum = gpu.all_reduce add %x {} : (f32) -> f32
    }
    gpu.return
  }
}

gpu.module @carried {
  gpu.func @k(%x: f32, %n: index) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %t = gpu.thread_id x
    %last = scf.while (%i = %n) : (index) -> index {
      %more = arith.cmpi ne, %i, %n : index
      scf.condition(%more) %i : index
    } do {
    ^body(%j: index):
    // CARRIED: needs every invocation of the workgroup
      %sum = gpu.all_reduce add %x {} : (f32) -> f32
      scf.yield %t : index
    }
    gpu.return
  }
}

gpu.module @some_lanes {
  gpu.func @k(%x: f32, %flags: memref<32xi1>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %t = gpu.thread_id x
    %flag = memref.load %flags[%t] : memref<32xi1>
    scf.if %flag {
    // SOMELANES: mark it 'uniform' if all or none do
      %sum = gpu.subgroup_reduce add %x : (f32) -> f32
    }
    gpu.return
  }
}

gpu.module @too_wide attributes {
  spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Shader, GroupNonUniformShuffle], []>, #spirv.resource_limits<subgroup_size = 16>>
} {
  gpu.func @k(%x: f32, %by: i32) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %width = arith.constant 32 : i32
    // TOOWIDE: it needs 32 lanes, and the target's subgroups have 16
    %moved, %valid = gpu.shuffle xor %x, %by, %width : f32
    gpu.return
  }
}

gpu.module @no_matrices attributes {
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>
} {
  gpu.func @k(%x: f32) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    // NOMATRICES: needs the CooperativeMatrixKHR capability
    %m = gpu.subgroup_mma_constant_matrix %x : !gpu.mma_matrix<16x16xf32, "COp">
    gpu.return
  }
}

gpu.module @too_few {
  gpu.func @k(%x: i32) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    // TOOFEW: more conversions than arguments
    gpu.printf "%d %d", %x : i32
    gpu.return
  }
}

gpu.module @wrong_type {
  gpu.func @k(%x: f32) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    // WRONGTYPE: the conversion '%d' does not print 'f32'
    gpu.printf "%d", %x : f32
    gpu.return
  }
}

gpu.module @string {
  gpu.func @k(%x: i32) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    // STRING: cannot print the conversion '%s'
    gpu.printf "%s", %x : i32
    gpu.return
  }
}

gpu.module @flags {
  gpu.func @k(%x: i32) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    // FLAGS: on Vulkan a conversion takes a width and a precision, but not '%-5'
    gpu.printf "%-5d", %x : i32
    gpu.return
  }
}

gpu.module @booleans {
  gpu.func @k() kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    // BOOLEANS: must be numbers
    %m = spirv.Undef : !spirv.coopmatrix<16x16xi1, Subgroup, MatrixAcc>
    gpu.return
  }
}
