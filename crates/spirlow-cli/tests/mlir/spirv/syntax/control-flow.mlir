// Branches, calls and structured constructs.
// RUN: round-trip %s
// RUN: llvm-agrees %s

spirv.func @classify(%code: i64, %small: i8, %hot: i1) -> i8 "Const|DontInline" {
  %kind = spirv.mlir.selection control(DontFlatten) -> i8 {
    spirv.Switch %code : i64, [
      default: ^merge(%small : i8),
      -1: ^error,
      5000000000: ^narrow(%small, %hot : i8, i1)
    ]
  ^error:
    spirv.Kill
  ^narrow(%byte: i8, %likely: i1):
    spirv.Switch %byte : i8, [default: ^unused, -128: ^weighed] {note}
  ^weighed:
    spirv.BranchConditional %likely [9, 1], ^merge(%byte : i8), ^unused
  ^unused:
    spirv.Unreachable
  ^merge(%found: i8):
    spirv.mlir.merge %found : i8
  }
  spirv.ReturnValue %kind : i8
}

spirv.func @count_down(%start: i64, %small: i8) "None" {
  %one = spirv.Constant 1 : i64
  %last:2 = spirv.mlir.loop control(DontUnroll) -> i64, i1 {
    spirv.Branch ^header(%start : i64)
  ^header(%left: i64):
    %more = spirv.UGreaterThan %left, %one : i64
    spirv.BranchConditional %more, ^continue, ^merge
  ^continue:
    %kind = spirv.FunctionCall @classify(%left, %small, %more) : (i64, i8, i1) -> i8
    %next = spirv.ISub %left, %one : i64
    spirv.Branch ^header(%next : i64)
  ^merge:
    spirv.mlir.merge %left, %more : i64, i1
  }
  // The custom form holds one flag, and no other attribute.
  "spirv.mlir.loop"() <{loop_control = #spirv.loop_control<Unroll|DependencyInfinite>}> ({}) : () -> ()
  "spirv.mlir.selection"() <{selection_control = #spirv.selection_control<None>}> ({}) {note} : () -> ()
  spirv.Return
}
