//! The pipeline, whole and in steps, and its errors.

use spirlow::{Binary, BuiltinMap, DeviceProfile, ErrorKind, Module, Options, Target, Version};

use crate::{compile, kernel};

const COPY: &str = "%v = memref.load %a[] : memref<f64>\nmemref.store %v, %b[] : memref<f64>";

fn copy() -> String {
    kernel("%a: memref<f64>, %b: memref<f64>", COPY)
}

#[test]
fn public_types_cross_threads() {
    fn check<T: Send + Sync + 'static>() {}
    check::<(Module, Binary, Options, spirlow::Error, DeviceProfile, spirlow::AttributeMap, spirlow::builder::Builder)>(
    );
}

#[test]
fn the_steps_give_what_one_call_gives() {
    let mut module = Module::parse(copy()).unwrap();
    module.verify().unwrap();
    module.map_spaces(&BuiltinMap::Vulkan).unwrap();
    let lowered = Module::parse(module.to_string()).unwrap().lower(&Options::new()).unwrap();
    let whole = compile(&copy(), &Options::new());
    assert_eq!(lowered.to_binary().unwrap(), whole);
    assert_eq!(Module::parse(lowered.to_string()).unwrap().encode().unwrap(), whole.words);
}

#[test]
fn a_binary_comes_back_through_text_and_through_rspirv() {
    let binary = compile(&copy(), &Options::new());
    let expected = Binary::from_words(binary.words.clone()).unwrap().reflection;
    let text = Module::decode(&binary.to_bytes()).unwrap().to_string();
    assert_eq!(Module::parse(text).unwrap().to_binary().unwrap().reflection, expected);

    let mut theirs = Module::from_words(&binary.words).unwrap().to_rspirv().unwrap();
    theirs.entry_points[0].operands[2] = "renamed".into();
    assert_eq!(Module::from_rspirv(&theirs).unwrap().to_binary().unwrap().reflection.kernels[0].name, "renamed");
}

#[test]
fn each_step_refuses_with_its_own_kind_and_a_place() {
    let cases = [
        (kernel("", "%x = arith.addi"), ErrorKind::Parse, 3),
        (kernel("%m: memref<4xf32>", "%x = memref.load %m[] : memref<4xf32>"), ErrorKind::Verify, 3),
        (kernel("%m: memref<4xf32, 2>", ""), ErrorKind::Lower, 2),
    ];
    for (text, kind, line) in cases {
        let error = spirlow::compile(&text, &Options::new()).unwrap_err();
        assert_eq!((error.kind(), error.span().map(|span| span.line)), (kind, Some(line)), "{error}");
        assert_eq!(Module::parse(text).and_then(|module| module.compile(&Options::new())), Err(error));
    }
    let error = Module::parse(copy()).unwrap().encode().unwrap_err();
    assert_eq!((error.kind(), error.help()), (ErrorKind::Encode, Some("lower the module first")));
}

#[test]
fn a_module_that_does_not_verify_still_prints() {
    let module = Module::parse(kernel("", "\"scf.for\"() : () -> ()")).unwrap();
    assert!(module.verify().is_err() && module.to_string().contains("\"scf.for\"()"));
}

#[test]
fn a_damaged_binary_is_an_error_for_every_reader() {
    let good = compile(&copy(), &Options::new());
    for length in 0..good.words.len() {
        match Binary::from_words(good.words[..length].to_vec()) {
            // Cut before its entry point, a binary is only empty.
            Ok(cut) => assert_eq!(cut.reflection.kernels, [], "{length} words"),
            Err(error) => assert_eq!(error.kind(), ErrorKind::Decode),
        }
    }
    for (position, replacement) in
        (0..good.words.len()).flat_map(|position| [0, 1, 9, u32::MAX].map(|word| (position, word)))
    {
        let mut damaged = good.clone();
        damaged.words[position] = replacement;
        let outcomes =
            [Binary::from_words(damaged.words.clone()).err(), damaged.disassemble().err(), damaged.call_graph().err()];
        assert!(outcomes.into_iter().flatten().all(|error| error.kind() == ErrorKind::Decode));
    }
}

#[test]
fn a_device_narrows_the_target() {
    let device = |version, names: &[&str]| Options::new().device(DeviceProfile::vulkan(version, names.to_vec()));
    let add = kernel(
        "%a: memref<f64>",
        "%v = memref.load %a[] : memref<f64>\n%w = arith.addf %v, %v : f64\nmemref.store %w, %a[] : memref<f64>",
    );
    assert!(spirlow::compile(&add, &device(Version::V1_3, &[])).unwrap_err().message().contains("64"));

    let old = device(Version::V1_1, &["shaderFloat64"]);
    assert_eq!(Module::parse(&add).unwrap().target(&old), Ok(Target::Vulkan1_1));
    assert!(compile(&add, &old).reflection.spirv_version <= Version::V1_3);
    assert_eq!(spirlow::compile(&add, &old.target(Target::OpenCl2_2)).unwrap_err().kind(), ErrorKind::Configuration);

    let opencl = DeviceProfile::opencl(Version::new(3, 0), Version::V1_2, ["cl_khr_fp64", "__opencl_c_int64"]);
    let binary = compile(&add, &Options::new().device(opencl.clone()));
    assert_eq!(opencl.lacks(&binary.reflection), [""; 0]);
    assert_eq!(
        DeviceProfile::opencl(Version::new(3, 0), Version::V1_2, ["__opencl_c_int64"]).lacks(&binary.reflection),
        ["cl_khr_fp64"]
    );
}

#[test]
fn host_code_is_printed_whole_or_not_at_all() {
    let print = |host: &str| Module::parse(format!("gpu.module @m {{}}\n{host}")).unwrap().to_string();
    assert!(print("func.func private @host()").contains("@host"));
    assert_eq!(print("func.func @host() {\n acme.run %nothing\n return\n}"), print(""));
    assert!(Module::parse("%x = arith.addi %a %b : i32").unwrap_err().message().contains("expected ','"));
}
