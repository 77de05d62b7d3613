//! Kernels that are built in Rust.

use spirlow::builder::{Attribute, Builder, Type, Value};
use spirlow::{MemorySpace, Options, ScalarType};

use crate::compile;

#[test]
fn a_built_module_compiles_to_the_binary_of_its_text() {
    let text = "
      gpu.module @m {
        func.func @halve(%n: i32) -> i32 {
          %one = arith.constant 1 : i32
          %half = arith.shrui %n, %one : i32
          return %half : i32
        }
        gpu.func @k(%start: i32, %out: memref<?x2xvector<2xf64>>, %tile: memref<4xi32, 3>)
            kernel attributes {known_block_size = array<i32: 2, 3, 1>} {
          %ten = arith.constant 10 : i32
          %small = scf.while (%n = %start) : (i32) -> i32 {
            %large = arith.cmpi ugt, %n, %ten : i32
            scf.condition(%large) %n : i32
          } do {
          ^bb0(%n: i32):
            %half = func.call @halve(%n) : (i32) -> i32
            scf.yield %half : i32
          }
          %i = arith.index_cast %small : i32 to index
          %y = gpu.thread_id y
          memref.store %small, %tile[%y] : memref<4xi32, 3>
          %same = arith.cmpi eq, %i, %y : index
          %v = scf.if %same -> vector<2xf64> {
            %c = arith.constant dense<0.5> : vector<2xf64>
            scf.yield %c : vector<2xf64>
          } else {
            %old = memref.load %out[%i, %y] : memref<?x2xvector<2xf64>>
            %swapped = vector.shuffle %old, %old [1, 0] : vector<2xf64>, vector<2xf64>
            scf.yield %swapped : vector<2xf64>
          }
          memref.store %v, %out[%i, %y] : memref<?x2xvector<2xf64>>
          gpu.return
        }
      }";
    let pair = Type::scalar(ScalarType::F64).vector(&[2]);
    let tile = Type::I32.memref(&[Some(4)]).in_space(MemorySpace::Number(3));
    let compare =
        |b: &mut Builder, how, x, y| b.value_with("arith.cmpi", &[x, y], &[("predicate", Attribute::Name(how))]);
    let mut b = Builder::new("m");
    b.function("halve", &[Type::I32], |b, arguments| {
        let one = b.int(&Type::I32, 1);
        vec![b.value("arith.shrui", &[arguments[0], one])]
    });
    b.kernel("k", [2, 3, 1], &[Type::I32, pair.clone().memref(&[None, Some(2)]), tile], |b, arguments| {
        let ten = b.int(&Type::I32, 10);
        let small = b.while_loop(&arguments[..1], |b, n| compare(b, "ugt", n[0], ten), |b, n| b.call("halve", n));
        let i = b.op("arith.index_cast", &small, &[], &[Type::INDEX])[0];
        let y = b.value_with("gpu.thread_id", &[], &[("dimension", Attribute::Name("y"))]);
        b.op("memref.store", &[small[0], arguments[2], y], &[], &[]);
        let same = compare(b, "eq", i, y);
        let swapped = |b: &mut Builder| {
            let old = b.value("memref.load", &[arguments[1], i, y]);
            b.op("vector.shuffle", &[old, old], &[("mask", Attribute::Ints(&[1, 0]))], std::slice::from_ref(&pair))
        };
        let v = b.if_else(same, |b| vec![b.float(&pair, 0.5)], swapped);
        b.op("memref.store", &[v[0], arguments[1], i, y], &[], &[]);
    });
    assert_eq!(b.finish().unwrap().compile(&Options::new()).unwrap(), compile(text, &Options::new()));
}

fn mistake(body: impl FnOnce(&mut Builder, Value)) -> String {
    let mut b = Builder::new("m");
    b.kernel("k", [1; 3], &[Type::I32], |b, arguments| body(b, arguments[0]));
    b.finish().unwrap_err().to_string()
}

#[test]
fn mistakes_are_errors_and_never_panics() {
    fn nest(b: &mut Builder, condition: Value, depth: usize) {
        if depth > 0 {
            b.if_then(condition, |b| nest(b, condition, depth - 1));
        }
    }
    let foreign = Builder::new("other").int(&Type::I32, 1);
    let cases = [
        (mistake(|b, x| _ = b.value("arith.add", &[x, x])), "no op called 'arith.add'"),
        (mistake(|b, x| _ = b.value("arith.addf", &[x, x])), "arith.addf"),
        (mistake(|b, x| _ = b.value("arith.extsi", &[x])), "no one result whose type follows"),
        (mistake(|b, x| _ = b.value("arith.addi", &[x, foreign])), "another builder"),
        (
            mistake(|b, x| _ = b.value_with("arith.cmpi", &[x, x], &[("predicate", Attribute::Name("less"))])),
            "'predicate'",
        ),
        (mistake(|b, _| _ = b.int(&Type::scalar(ScalarType::I8), 256)), "Int(256) does not suit"),
        (mistake(|b, _| _ = b.float(&Type::F32.vector(&[0]), 1.0)), "at least one lane"),
        (mistake(|b, _| _ = b.op("scf.for", &[], &[], &[])), "scf.for"),
        (mistake(|b, x| _ = b.call("missing", &[x])), "missing"),
        (mistake(|b, x| nest(b, x, 300)), "nested past the limit"),
    ];
    for (error, words) in cases {
        assert!(error.contains(words), "{error}");
    }
}
