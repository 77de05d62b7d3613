// The ops of LLVM's other dialects pass through in generic form, and need no flag.
// RUN: spirlow opt %s | check
// RUN: llvm-agrees %s

!pair = !llvm.struct<(i32, f32)>
#file = #llvm.di_file<"#file.c" in "/src">

// CHECK: @pass_through(%arg0: !llvm.array<2 x !llvm.struct<(i32, f32)>>)
// CHECK-SAME: #llvm.di_module<file = #llvm.di_file<"#file.c" in "/src">, name = "#file">
// CHECK-NEXT: "llvm.extractvalue"(%arg0) <{position = array<i64: 1>}>
func.func @pass_through(%pairs: !llvm.array<2 x !pair>) attributes {scope = #llvm.di_module<file = #file, name = "#file">} {
  %0 = "llvm.extractvalue"(%pairs) <{position = array<i64: 1>}> : (!llvm.array<2 x !pair>) -> !pair
  return
}
