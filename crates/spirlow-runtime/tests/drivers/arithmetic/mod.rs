//! Every arithmetic op at its corner values and at random ones, against results computed in Rust.
//!
//! With `SPIRLOW_ACCURACY` set, the worst error of each inexact op is printed.

mod casts;
mod complex;
mod floats;
mod integers;
mod kernel;
mod numbers;

use crate::harness::{EMULATED, EVERYWHERE, NATIVE, OPENCL, Setup, Suite, VULKAN};
use kernel::{Case, check};
use numbers::{BF16, F8, F16, F32, F64, Ty};

/// Narrow types are emulated, beside the wide ones that they are converted to.
const WIDE: Setup = Setup { name: "wide", features: Some(&["shaderInt64", "shaderFloat64"]), ..EMULATED };
/// The bits of these floats fit no integer type.
const FLOATS: Setup = Setup { name: "floats", features: Some(&["shaderFloat16", "shaderFloat64"]), ..VULKAN };

pub fn add(suite: &mut Suite) {
    let mut add = |name: &str, setups: &[Setup], lanes: usize, cases: Box<dyn Fn() -> Vec<Case> + Send + Sync>| {
        let name = format!("arithmetic::{name}{}", if lanes == 1 { "" } else { "_vectors" });
        suite.add(&name, setups, move |driver| check(driver, lanes, &cases()));
    };
    let integers: [(Ty, &[Setup], usize); 12] = [
        (Ty::Int(1), NATIVE, 1),
        (Ty::Int(1), &[EMULATED], 2),
        (Ty::Int(4), &[EMULATED], 1),
        (Ty::Int(8), EVERYWHERE, 1),
        (Ty::Int(16), EVERYWHERE, 1),
        (Ty::Int(16), &[EMULATED], 4),
        (Ty::Int(24), NATIVE, 1),
        (Ty::Int(32), NATIVE, 1),
        (Ty::Int(48), &[VULKAN], 1),
        (Ty::Int(64), NATIVE, 1),
        (Ty::Int(64), NATIVE, 2),
        (Ty::Index, &[EMULATED], 1),
    ];
    for (ty, setups, lanes) in integers {
        add(&ty.to_string(), setups, lanes, Box::new(move || integers::cases(ty)));
    }
    let floats: [(_, &[Setup], usize); 8] = [
        (F8[0], &[EMULATED], 1),
        (F16, &[VULKAN, EMULATED, FLOATS, OPENCL], 1),
        (F16, &[VULKAN], 2),
        (BF16, &[EMULATED, OPENCL], 1),
        (F32, EVERYWHERE, 1),
        (F32, NATIVE, 4),
        (F64, &[VULKAN, FLOATS, OPENCL], 1),
        (F64, &[VULKAN], 2),
    ];
    for (float, setups, lanes) in floats {
        add(float.name, setups, lanes, Box::new(move || floats::cases(float)));
    }
    add("approximations", &[VULKAN], 1, Box::new(floats::approximations));
    add("integer_casts", &[VULKAN, WIDE, OPENCL], 1, Box::new(casts::between_integers));
    add("mixed_casts", &[VULKAN, WIDE, OPENCL], 1, Box::new(casts::between_integers_and_floats));
    add("float_casts", &[VULKAN, WIDE, FLOATS, OPENCL], 1, Box::new(casts::between_floats));
    add("float_casts", &[FLOATS], 2, Box::new(casts::between_floats));
    add("small_float_casts", EVERYWHERE, 1, Box::new(casts::of_small_floats));
    add("complex", NATIVE, 1, Box::new(complex::cases));
}
