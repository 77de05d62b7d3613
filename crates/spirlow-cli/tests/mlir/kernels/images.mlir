// RUN: spirlow compile %s --workgroup-size 4,2,1 -o - | spirv-val --target-env vulkan1.1 | spirv-dis | check NARROW
// RUN: spirlow compile %s --workgroup-size 4,2,1 --index-width 64 -o - | spirv-val --target-env vulkan1.1 | spirv-dis | check WIDE

// The last index is the x coordinate.
// NARROW: OpTypeImage %float 2D 2 0 0 1 R32f
// NARROW: [[X:%[0-9]+]] = OpCompositeExtract %uint {{%[0-9]+}} 0
// NARROW: [[Y:%[0-9]+]] = OpCompositeExtract %uint {{%[0-9]+}} 1
// NARROW: [[AT:%[0-9]+]] = OpCompositeConstruct %v2uint [[X]] [[Y]]
// NARROW: OpImageFetch %v4float {{%[0-9]+}} [[AT]]

// Coordinates have 32 bits at either index width.
// WIDE: [[AT:%[0-9]+]] = OpCompositeConstruct %v2uint
// WIDE: OpImageFetch %v4float {{%[0-9]+}} [[AT]]
// WIDE: [[X:%[0-9]+]] = OpUConvert %uint
// WIDE: OpImageFetch %v4float {{%[0-9]+}} [[X]]
!plane = memref<?x8xf32, #spirv.storage_class<Image>>
!line = memref<8xf32, #spirv.storage_class<Image>>
gpu.module @images {
  gpu.func @k(%plane: !plane, %line: !line, %out: memref<2x4xf32>) kernel {
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %a = memref.load %plane[%y, %x] : !plane
    %b = memref.load %line[%x] : !line
    %sum = arith.addf %a, %b : f32
    memref.store %sum, %out[%y, %x] : memref<2x4xf32>
    gpu.return
  }
}
