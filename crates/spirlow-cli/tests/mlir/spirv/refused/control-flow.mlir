// Branches, calls, returns and structured constructs.
// RUN: spirlow opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

spirv.func @f(%c: i1) "None" {
  // expected-error @+1 {{branch weights cannot both be zero}}
  spirv.BranchConditional %c [0, 0], ^next, ^next
^next:
  spirv.Return
}

// -----

spirv.func @f(%c: i1) "None" {
  // expected-error @+1 {{wrong number of branch weights}}
  spirv.BranchConditional %c [3], ^next, ^next
^next:
  spirv.Return
}

// -----

spirv.func @f(%x: f16) "None" {
  // expected-error @+1 {{the selector of a switch must be an integer}}
  spirv.Switch %x : f16, [default: ^next]
^next:
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{calls @g, which is not a spirv.func}}
  spirv.FunctionCall @g() : () -> ()
  spirv.Return
}

// -----

spirv.func @f(%a: i8) "None" {
  // expected-error @+1 {{the arguments must be (i8), but are ()}}
  spirv.FunctionCall @f() : () -> ()
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{the results must be (), but are (i8)}}
  %0 = spirv.FunctionCall @f() : () -> i8
  spirv.Return
}

// -----

spirv.func @f(%a: i8) "None" {
  // expected-error @+1 {{the values returned from this function must be (), but are (i8)}}
  spirv.ReturnValue %a : i8
^next:
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{cannot end an entry block}}
  spirv.Unreachable
^next:
  spirv.Return
}

// -----

// expected-error @+1 {{must appear in a function}}
spirv.mlir.loop {}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{must appear directly in a 'spirv.mlir.selection'}}
  spirv.mlir.merge
^next:
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{last block must be the merge block}}
  spirv.mlir.selection {
    spirv.Kill
  }
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{must have a header block}}
  spirv.mlir.selection {
    spirv.mlir.merge
  }
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{outside the merge block}}
  spirv.mlir.selection {
    spirv.mlir.merge
^merge:
    spirv.mlir.merge
  }
  spirv.Return
}

// -----

spirv.func @f() "None" {
  %0 = spirv.mlir.selection -> i8 {
    spirv.Branch ^merge
^merge:
  // expected-error @+1 {{the values merged must be (i8), but are ()}}
    spirv.mlir.merge
  }
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{a header block and a continue block}}
  spirv.mlir.loop {
    spirv.Branch ^merge
^merge:
    spirv.mlir.merge
  }
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{entry block must hold nothing but a 'spirv.Branch'}}
  spirv.mlir.loop {
    spirv.EmitVertex
    spirv.Branch ^header
^header:
    spirv.Branch ^next
^next:
    spirv.Branch ^header
^merge:
    spirv.mlir.merge
  }
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{second to last block must be the continue block}}
  spirv.mlir.loop {
    spirv.Branch ^header
^header:
    spirv.Branch ^next
^next:
    spirv.Branch ^merge
^merge:
    spirv.mlir.merge
  }
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{can only branch to the header from}}
  spirv.mlir.loop {
    spirv.Branch ^header
^header:
    spirv.Branch ^body
^body:
    spirv.Branch ^header
^next:
    spirv.Branch ^header
^merge:
    spirv.mlir.merge
  }
  spirv.Return
}
