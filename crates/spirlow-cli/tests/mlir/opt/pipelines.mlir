// RUN: spirlow opt %s -convert-index-to-spirv | check NARROW
// RUN: spirlow opt --convert-index-to-spirv=use-64bit-index=true %s -o - | check WIDE
// RUN: spirlow opt %s --pass-pipeline='builtin.module( convert-index-to-spirv{use-64bit-index}, cse )' | check WIDE
// RUN: spirlow opt %s -p 'builtin.module(builtin.module(func.func(convert-index-to-spirv)))' | check NESTED
// RUN: spirlow opt %s --mlir-print-op-generic | check GENERIC
// RUN: not spirlow opt %s --convert-to-llvm | check UNKNOWN
// RUN: not spirlow opt %s --cse=fast | check OPTION
// RUN: not spirlow opt %s --convert-index-to-spirv=use-64bit-index=maybe | check VALUE
// RUN: not spirlow opt %s --pass-pipeline=cse | check ANCHOR
// RUN: not spirlow opt %s --pass-pipeline='builtin.module(cse' | check UNCLOSED
// RUN: not spirlow opt %s --pass-pipeline='func.func(cse)' | check ROOT
// RUN: not spirlow opt %s --cse --pass-pipeline='builtin.module(cse)' | check BOTH

// NARROW-COUNT-2: spirv.IAdd {{.*}} : i32
// WIDE-COUNT-2: spirv.IAdd {{.*}} : i64
// NESTED: index.add
// NESTED: spirv.IAdd
// GENERIC: "func.func"() <{function_type = (index) -> index, sym_name = "outer"}> ({
// UNKNOWN: 'convert-to-llvm' does not refer to a flag or a pass
// UNKNOWN: convert-gpu-to-spirv
// OPTION: no such option fast for the pass 'cse'
// VALUE: 'maybe' is not a value of the option use-64bit-index
// ANCHOR: wrapped with the anchor operation type
// UNCLOSED: lacks a ')'
// ROOT: can't run 'func.func' pass manager on 'builtin.module' op
// BOTH: cannot be used with individual pass flags

func.func @outer(%x: index) -> index {
  %sum = index.add %x, %x
  return %sum : index
}

module {
  func.func @inner(%x: index) -> index {
    %sum = index.add %x, %x
    return %sum : index
  }
}
