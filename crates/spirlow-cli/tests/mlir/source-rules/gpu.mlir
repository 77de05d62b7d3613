// The rules of the gpu dialect.
// RUN: spirlow opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

module {
  gpu.module @device {
    gpu.func @k() kernel { gpu.return }
    gpu.func @helper() { gpu.return }
  }
  func.func @host(%x: index) {
    // expected-error @+1 {{to have the 'gpu.container_module' attribute}}
    gpu.launch_func @device::@k blocks in (%x, %x, %x) threads in (%x, %x, %x)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @k() kernel { gpu.return }
    gpu.func @helper() { gpu.return }
  }
  func.func @host(%x: index) {
    // expected-error @+1 {{kernel module 'absent' is undefined}}
    gpu.launch_func @absent::@k blocks in (%x, %x, %x) threads in (%x, %x, %x)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @k() kernel { gpu.return }
    gpu.func @helper() { gpu.return }
  }
  func.func @host(%x: index) {
    // expected-error @+1 {{kernel function '@device::@absent' is undefined}}
    gpu.launch_func @device::@absent blocks in (%x, %x, %x) threads in (%x, %x, %x)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @k() kernel { gpu.return }
    gpu.func @helper() { gpu.return }
  }
  func.func @host(%x: index) {
    // expected-error @+1 {{missing the 'gpu.kernel' attribute}}
    gpu.launch_func @device::@helper blocks in (%x, %x, %x) threads in (%x, %x, %x)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @k() kernel { gpu.return }
    gpu.func @helper() { gpu.return }
  }
  func.func @host(%x: index) {
    // expected-error @+1 {{the kernel's arguments must be ()}}
    gpu.launch_func @device::@k blocks in (%x, %x, %x) threads in (%x, %x, %x) args(%x : index)
    return
  }
}

// -----

gpu.module @device {
  // expected-error @+1 {{expected void return type}}
  gpu.func @k(%i: i32) -> i32 kernel { gpu.return %i : i32 }
}

// -----

gpu.module @device {
  // expected-error @+1 {{expected memory space workgroup}}
  gpu.func @k() workgroup(%a: memref<f32, #gpu.address_space<private>>) { gpu.return }
}

// -----

gpu.module @device {
  // expected-error @+1 {{array<i32> of 3 sizes}}
  gpu.func @k() kernel attributes {known_block_size = array<i32: 1>} { gpu.return }
}

// -----

func.func @f() {
  // expected-error @+1 {{expects parent op 'gpu.func'}}
  gpu.return
}

// -----

func.func @f(%f: f32) {
  // expected-error @+1 {{either an op attribute or a non-empty body}}
  %0 = gpu.all_reduce %f {} : (f32) -> f32
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @+1 {{with kind 'and' cannot combine}}
  %0 = gpu.all_reduce and %f {} : (f32) -> f32
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @+1 {{cluster size must be a power of two}}
  %0 = gpu.subgroup_reduce add %f cluster(size = 3) : (f32) -> f32
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @+1 {{offset must be in the range [0, 4)}}
  %0:2 = gpu.rotate %f, 4, 4 : f32
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @+1 {{has a lane if and only if}}
  %0 = gpu.subgroup_broadcast %f, specific_lane : f32
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{result must be memref<?xi8}}
  %0 = gpu.dynamic_shared_memory : memref<?xi8>
  return
}

// -----

func.func @f(%x: index, %s: memref<8x4xf32, strided<[16, 2]>>) {
  // expected-error @+1 {{must have unit stride}}
  %0 = gpu.subgroup_mma_load_matrix %s[%x, %x] {leadDimension = 16 : index}
    : memref<8x4xf32, strided<[16, 2]>> -> !gpu.mma_matrix<16x16xf32, "AOp">
  return
}

// -----

func.func @f(%a: !gpu.mma_matrix<16x8xf32, "AOp">, %b: !gpu.mma_matrix<16x16xf32, "BOp">, %c: !gpu.mma_matrix<16x16xf32, "COp">) {
  // expected-error @+1 {{matmul constraints}}
  %0 = gpu.subgroup_mma_compute %a, %b, %c
    : !gpu.mma_matrix<16x8xf32, "AOp">, !gpu.mma_matrix<16x16xf32, "BOp"> -> !gpu.mma_matrix<16x16xf32, "COp">
  return
}

// -----

func.func @f(%m: memref<8x4xf32>, %d: memref<?xf32>) {
  // expected-error @+1 {{requires the same shape}}
  gpu.memcpy %m, %d : memref<8x4xf32>, memref<?xf32>
  return
}
