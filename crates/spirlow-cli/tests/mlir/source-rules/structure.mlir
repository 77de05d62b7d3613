// What the verifier asks of every op: its row, its traits, its blocks and its symbols.
// RUN: spirlow opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

func.func @f(%i: i32) {
  // expected-error @+1 {{wrong number of operands: expected 2, but found 1}}
  %0 = "arith.addi"(%i) : (i32) -> i32
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @+1 {{result 'result' must be signless-integer-like}}
  %0 = arith.addi %f, %f : f32
  return
}

// -----

func.func @f(%i: i32, %j: i64) {
  %0 = arith.addi %i, %i : i32
  // expected-error @+1 {{must be of the same type as 'result'}}
  %1 = "arith.addi"(%i, %j) : (i32, i64) -> i32
  return
}

// -----

func.func @f(%x: index, %d: memref<?xf32>) {
  // expected-error @+1 {{must be the element type of 'memref'}}
  %0 = "memref.load"(%d, %x) : (memref<?xf32>, index) -> i32
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @+1 {{requires attribute 'predicate'}}
  %0 = "arith.cmpi"(%i, %i) : (i32, i32) -> i1
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @+1 {{attribute 'predicate' must be the number of a case}}
  %0 = "arith.cmpi"(%i, %i) <{predicate = 10}> : (i32, i32) -> i1
  return
}

// -----

func.func @f(%x: index) {
  // expected-error @+1 {{'operandSegmentSizes' adds up to 0}}
  %0 = "memref.alloc"(%x) <{operandSegmentSizes = array<i32: 0, 0>}> : (index) -> memref<?xf32>
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @+1 {{wrong number of regions}}
  "scf.if"(%c) : (i1) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{must be the last operation in the parent block}}
  return
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{ends a block with no terminator}}
  %0 = arith.constant 1 : i32
}

// -----

// expected-error @+1 {{has an empty block}}
func.func @f() {
  return
^empty:
}

// -----

func.func @f(%i: i32) {
  // expected-error @+1 {{operand #0 does not dominate this use}}
  %0 = arith.addi %1, %i : i32
  %1 = arith.addi %i, %i : i32
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  cf.cond_br %c, ^side, ^join
^side:
  %0 = arith.addi %i, %i : i32
  cf.br ^join
^join:
  // expected-error @+1 {{operand #1 does not dominate this use}}
  %1 = arith.addi %i, %0 : i32
  return
}

// -----

func.func @f() {
  %0 = scf.execute_region -> i32 {
    // expected-error @+1 {{operand #0 does not dominate this use}}
    scf.yield %0 : i32
  }
  return
}

// -----

module {
  %0 = arith.constant 1 : i32
  "func.func"() <{sym_name = "f", function_type = () -> i32}> ({
    // expected-error @+1 {{outside the isolated region}}
    "func.return"(%0) : (i32) -> ()
  }) : () -> ()
}

// -----

func.func @f(%i: i32) {
  // expected-error @+1 {{passed to successor #0 must be (f32), but are (i32)}}
  cf.br ^next(%i : i32)
^next(%a: f32):
  return
}

// -----

// expected-error @+1 {{branch to the entry block}}
"func.func"() <{sym_name = "f", function_type = () -> ()}> ({
^entry:
  cf.br ^entry
}) : () -> ()

// -----

func.func private @f()
// expected-error @+1 {{redefinition of symbol named 'f'}}
func.func private @f()

// -----

func.func @f() {
  // expected-error @+1 {{its parent must be a symbol table}}
  func.func private @g()
  return
}

// -----

// expected-error @+1 {{declaration cannot have public visibility}}
func.func @f()

// -----

// expected-error @+1 {{may only have dialect attributes}}
func.func private @f(i32 {plain})

// -----

// expected-error @+1 {{arguments of the entry block must be (i32)}}
"func.func"() <{sym_name = "f", function_type = (i32) -> ()}> ({
  "func.return"() : () -> ()
}) : () -> ()

// -----

func.func @f() {
  // expected-error @+1 {{does not reference a valid function}}
  func.call @absent() : () -> ()
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @+1 {{the arguments must be (f32), but are (i32)}}
  call @later(%i) : (i32) -> ()
  return
}
func.func private @later(f32)

// -----

func.func @f() -> i32 {
  // expected-error @+1 {{the returned values must be (i32), but are ()}}
  return
}

// -----

// expected-error @+1 {{can only have attributes with a dialect's prefix}}
module attributes {plain} {}
