// Variables, access chains, loads, stores, atomics and barriers.
// RUN: round-trip %s
// RUN: llvm-agrees %s

!record = !spirv.struct<(i8, !spirv.array<5 x f64>)>
!whole = !spirv.ptr<!record, Function>
!cell = !spirv.ptr<f64, Function>
!counter = !spirv.ptr<i64, Workgroup>

spirv.func @accesses(%i: i16, %other: !spirv.ptr<f64, Private>) "None" {
  %one = spirv.Constant 1 : i32
  %half = spirv.Constant 0.5 : f64
  %whole = spirv.Variable {relaxed_precision} : !whole
  %cell = spirv.Variable init(%half) : !cell
  %0 = spirv.AccessChain %whole[%one, %i] : !whole, i32, i16 -> !cell
  %1 = spirv.PtrAccessChain %0[%i] : !cell, i16 -> !cell
  %2 = spirv.InBoundsPtrAccessChain %whole[%i %one, %i] : !whole, i16, i32, i16 -> !cell
  %3 = spirv.Load "Function" %0 ["Aligned|Nontemporal", 8] {note} : f64
  spirv.Store "Function" %cell, %3 ["None"] : f64
  "spirv.Store"(%cell, %3) {note} : (!cell, f64) -> ()
  spirv.CopyMemory "Function" %cell, "Private" %other : f64 {note}
  spirv.CopyMemory "Function" %cell, "Private" %other, ["Aligned", 2] : f64
  spirv.CopyMemory "Function" %cell, "Private" %other ["Aligned", 8], ["Volatile"] : f64
  spirv.Return
}

spirv.func @atomics(%p: !counter, %n: i64, %q: !spirv.ptr<f16, Workgroup>, %x: f16) "None" {
  %0 = spirv.AtomicIAdd <Subgroup> <Acquire|WorkgroupMemory> %p, %n : !counter
  %1 = spirv.AtomicISub <Subgroup> <Acquire|WorkgroupMemory> %p, %n : !counter
  %2 = spirv.AtomicSMin <Subgroup> <Acquire|WorkgroupMemory> %p, %n : !counter
  %3 = spirv.AtomicUMin <Subgroup> <Acquire|WorkgroupMemory> %p, %n : !counter
  %4 = spirv.AtomicSMax <Subgroup> <Acquire|WorkgroupMemory> %p, %n : !counter
  %5 = spirv.AtomicUMax <Subgroup> <Acquire|WorkgroupMemory> %p, %n : !counter
  %6 = spirv.AtomicAnd <Subgroup> <Acquire|WorkgroupMemory> %p, %n : !counter
  %7 = spirv.AtomicOr <Subgroup> <Acquire|WorkgroupMemory> %p, %n : !counter
  %8 = spirv.AtomicXor <Subgroup> <Acquire|WorkgroupMemory> %p, %n : !counter
  %9 = spirv.AtomicExchange <Subgroup> <Acquire|WorkgroupMemory> %p, %n : !counter
  %10 = spirv.AtomicIIncrement <QueueFamily> <None> %p : !counter
  %11 = spirv.AtomicIDecrement <QueueFamily> <None> %p : !counter
  %12 = spirv.AtomicCompareExchange <Device> <AcquireRelease> <None> %p, %n, %0 : !counter
  %13 = spirv.AtomicCompareExchangeWeak <Device> <AcquireRelease> <None> %p, %n, %0 : !counter
  %14 = spirv.EXT.AtomicFAdd <Invocation> <Volatile> %q, %x : !spirv.ptr<f16, Workgroup>
  spirv.Return
}

spirv.func @barriers() "None" {
  spirv.ControlBarrier <Subgroup>, <CrossDevice>, <SequentiallyConsistent|ImageMemory>
  spirv.MemoryBarrier <Workgroup>, <Acquire|SubgroupMemory|MakeVisible>
  spirv.INTEL.ControlBarrierArrive <Workgroup> <Workgroup> <Release|WorkgroupMemory>
  spirv.INTEL.ControlBarrierWait <Workgroup> <Workgroup> <Acquire|WorkgroupMemory>
  spirv.Return
}
