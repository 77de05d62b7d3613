// A shader's control flow is structured.
// RUN: compile-cases %s
// TARGET: vulkan1.0 vulkan1.3
!buffer = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32>)>, StorageBuffer>
!cell = !spirv.ptr<i32, StorageBuffer>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @buffer bind(0, 0) : !buffer
  // DECLARATIONS
  spirv.func @main() "None" {
    %0 = spirv.Constant 0 : i32
    %1 = spirv.Constant 1 : i32
    %buffer = spirv.mlir.addressof @buffer : !buffer
    %cell = spirv.AccessChain %buffer[%0, %0] : !buffer, i32, i32 -> !cell
    %n = spirv.Load "StorageBuffer" %cell : i32
    %c = spirv.IEqual %n, %0 : i32
    // BODY
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// A fork needs a selection.
// EXPECT: error must be structured
// BODY
spirv.BranchConditional %c, ^a, ^b
^a:
spirv.Branch ^b
^b:

// -----
// A cycle needs a loop.
// EXPECT: error closes a cycle
// BODY
spirv.Branch ^again
^again:
spirv.Branch ^again
^after:

// -----
// An arm may return, or leave early.
// EXPECT: valid
// BODY
spirv.mlir.selection {
  spirv.BranchConditional %c, ^a, ^merge
^a:
  spirv.BranchConditional %c, ^b, ^merge
^b:
  spirv.Return
^merge:
  spirv.mlir.merge
}

// -----
// It may not fork again.
// EXPECT: error must be structured
// BODY
spirv.mlir.selection {
  spirv.BranchConditional %c, ^a, ^merge
^a:
  spirv.BranchConditional %c, ^b, ^d
^b:
  spirv.Branch ^merge
^d:
  spirv.Branch ^merge
^merge:
  spirv.mlir.merge
}

// -----
// A selection's header forks.
// EXPECT: error header of a selection
// BODY
spirv.mlir.selection {
spirv.Branch ^merge
^merge:
  spirv.mlir.merge
}

// -----
// Literals that share a case pass it the same values.
// EXPECT: error same values
// BODY
spirv.mlir.selection {
  spirv.Switch %n : i32, [default: ^merge, 1: ^case(%0 : i32), 2: ^case(%1 : i32)]
^case(%x: i32):
  spirv.Branch ^merge
^merge:
  spirv.mlir.merge
}

// -----
// Both targets of a fork may be one block, before SPIR-V 1.6.
// EXPECT: valid
// BODY
spirv.mlir.selection {
spirv.BranchConditional %c, ^merge, ^merge
^merge:
  spirv.mlir.merge
}

// -----
// A case may fall through to the next.
// EXPECT: valid
// BODY
spirv.mlir.selection {
  spirv.Switch %n : i32, [default: ^default, 1: ^one, 2: ^two]
^one:
  spirv.Branch ^two
^two:
  spirv.Branch ^default
^default:
  spirv.Branch ^merge
^merge:
  spirv.mlir.merge
}

// -----
// Not to an earlier one.
// EXPECT: error listed after it
// BODY
spirv.mlir.selection {
  spirv.Switch %n : i32, [default: ^default, 1: ^one, 2: ^two]
^one:
  spirv.Branch ^merge
^two:
  spirv.Branch ^one
^default:
  spirv.Branch ^merge
^merge:
  spirv.mlir.merge
}

// -----
// Two cases do not fall into one.
// EXPECT: error from one case
// BODY
spirv.mlir.selection {
  spirv.Switch %n : i32, [default: ^default, 1: ^one, 2: ^two]
^one:
  spirv.Branch ^default
^two:
  spirv.Branch ^default
^default:
  spirv.Branch ^merge
^merge:
  spirv.mlir.merge
}

// -----
// Nor do they share a block.
// EXPECT: error meet before
// BODY
spirv.mlir.selection {
  spirv.Switch %n : i32, [default: ^default, 1: ^one, 2: ^two]
^one:
  spirv.Branch ^shared
^two:
  spirv.Branch ^shared
^default:
  spirv.Branch ^merge
^shared:
  spirv.Branch ^merge
^merge:
  spirv.mlir.merge
}

// -----
// A loop's body may break and continue.
// EXPECT: valid
// BODY
spirv.mlir.loop {
  spirv.Branch ^header
^header:
  spirv.BranchConditional %c, ^a, ^merge
^a:
  spirv.BranchConditional %c, ^b, ^continue
^b:
  spirv.BranchConditional %c, ^merge, ^continue
^continue:
  spirv.BranchConditional %c, ^header, ^merge
^merge:
  spirv.mlir.merge
}

// -----
// Its header does not fork within it.
// EXPECT: error must be structured
// BODY
spirv.mlir.loop {
  spirv.Branch ^header
^header:
  spirv.BranchConditional %c, ^a, ^b
^a:
  spirv.Branch ^continue
^b:
  spirv.Branch ^merge
^continue:
  spirv.Branch ^header
^merge:
  spirv.mlir.merge
}

// -----
// A body that is also the continue block may return.
// EXPECT: valid
// BODY
spirv.mlir.loop {
  spirv.Branch ^header
^header:
  spirv.BranchConditional %c, ^body, ^merge
^body:
  spirv.mlir.selection {
    spirv.BranchConditional %c, ^leave, ^merge
  ^leave:
    spirv.Return
  ^merge:
    spirv.mlir.merge
  }
  spirv.Branch ^header
^merge:
  spirv.mlir.merge
}

// -----
// Its header may hold a selection.
// EXPECT: valid
// BODY
spirv.mlir.loop {
  spirv.Branch ^header
^header:
  spirv.mlir.selection {
    spirv.BranchConditional %c, ^leave, ^merge
  ^leave:
    spirv.Return
  ^merge:
    spirv.mlir.merge
  }
  spirv.BranchConditional %c, ^body, ^merge
^body:
  spirv.Branch ^header
^merge:
  spirv.mlir.merge
}

// -----
// A loop is not both unrolled and not.
// EXPECT: error Unroll
// BODY
spirv.mlir.loop control(Unroll|DontUnroll) {
  spirv.Branch ^header
^header:
  spirv.BranchConditional %c, ^body, ^merge
^body:
  spirv.Branch ^header
^merge:
  spirv.mlir.merge
}
