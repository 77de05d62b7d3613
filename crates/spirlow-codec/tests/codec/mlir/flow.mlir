// A loop's header holds a selection, a variable stands in its body, and both constructs have results.
// COUNT: 2 OpPhi
// COUNT: 1 DontUnroll
// COUNT: 1 Flatten
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  spirv.func @f(%n: i32, %c: i1) -> i32 "None" {
    %zero = spirv.Constant 0 : i32
    %last = spirv.mlir.loop control(DontUnroll) -> i32 {
      spirv.Branch ^header(%zero : i32)
    ^header(%i: i32):
      %limit = spirv.mlir.selection control(Flatten) -> i32 {
        spirv.BranchConditional %c, ^then, ^merge(%zero : i32)
      ^then:
        spirv.Branch ^merge(%n : i32)
      ^merge(%chosen: i32):
        spirv.mlir.merge %chosen : i32
      }
      %more = spirv.SLessThan %i, %limit : i32
      spirv.BranchConditional %more, ^continue, ^merge
    ^continue:
      %late = spirv.Variable : !spirv.ptr<i32, Function>
      %seven = spirv.Constant 7 : i32
      spirv.Branch ^header(%seven : i32)
    ^merge:
      spirv.mlir.merge %i : i32
    }
    spirv.ReturnValue %last : i32
  }
}

// -----

// Two edges to one block: those with other values get a block of their own, and those with the same do not.
// COUNT: 3 OpPhi
// COUNT: 6 OpLabel
spirv.module Physical64 OpenCL requires #spirv.vce<v1.0, [Addresses, Kernel, Int64, Linkage], []> {
  spirv.func @f(%c: i1, %a: i64, %b: i64) -> i64 "None" {
    spirv.BranchConditional %c, ^first(%a : i64), ^first(%b : i64)
  ^first(%x: i64):
    spirv.BranchConditional %c, ^second(%x : i64), ^second(%x : i64)
  ^second(%y: i64):
    spirv.Switch %y : i64, [default: ^third(%a : i64), -1: ^third(%a : i64), 4294967296: ^third(%b : i64)]
  ^third(%z: i64):
    spirv.ReturnValue %z : i64
  }
}

// -----

// A block is written before the one that dominates it, and another cannot be reached.
// COUNT: 3 OpLabel
// COUNT: 0 OpUnreachable
spirv.module Physical64 OpenCL requires #spirv.vce<v1.0, [Addresses, Kernel, Linkage], []> {
  spirv.func @f(%a: i32) -> i32 "None" {
    spirv.Branch ^define
  ^use:
    spirv.ReturnValue %sum : i32
  ^dead:
    spirv.Unreachable
  ^define:
    %sum = spirv.IAdd %a, %a : i32
    spirv.Branch ^use
  }
}
