//! Each step of the compiler on its own, and one small kernel through the library.

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use spirlow_benches::workload;
use spirlow_ir::{Context, Ir, Op};

fn parse(text: &str) -> (Context, Ir, Op) {
    let (cx, mut ir) = (Context::new(), Ir::default());
    let root = spirlow_text::parse(&cx, &mut ir, text, &Default::default()).unwrap();
    let module = spirlow_passes::select_module(&cx, &ir, root, None).unwrap();
    (cx, ir, module)
}

fn lower((cx, mut ir, module): (Context, Ir, Op)) -> (Context, Ir, Op) {
    let lowered = spirlow_passes::compile(&cx, &mut ir, module, &Default::default()).unwrap().module;
    (cx, ir, lowered)
}

fn steps(criterion: &mut Criterion) {
    let text = workload(100, 12);
    let (source, lowered) = (parse(&text), lower(parse(&text)));
    let words = spirlow_codec::encode(&lowered.0, &lowered.1, lowered.2).unwrap();
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();

    let mut group = criterion.benchmark_group("steps");
    group.throughput(Throughput::Bytes(text.len() as u64));
    group.bench_function("parse", |bench| bench.iter(|| parse(&text)));
    group.throughput(Throughput::Elements(source.1.op_count() as u64));
    group.bench_function("verify", |bench| {
        bench.iter(|| spirlow_verify::verify(&source.0, &source.1, source.2).unwrap())
    });
    group.bench_function("lower", |bench| bench.iter_batched(|| parse(&text), lower, BatchSize::LargeInput));
    group.throughput(Throughput::Bytes(bytes.len() as u64));
    group.bench_function("encode", |bench| {
        bench.iter(|| spirlow_codec::encode(&lowered.0, &lowered.1, lowered.2).unwrap())
    });
    group.bench_function("decode", |bench| {
        bench.iter(|| spirlow_codec::decode(&Context::new(), &mut Ir::default(), &bytes, spirlow_verify::fits).unwrap())
    });
    group.bench_function("decode with rspirv", |bench| bench.iter(|| rspirv::dr::load_bytes(&bytes).unwrap()));
    group.finish();

    let (small, options) = (workload(1, 12), spirlow::Options::new());
    criterion.bench_function("one small kernel", |bench| bench.iter(|| spirlow::compile(&small, &options).unwrap()));
}

criterion_group!(benches, steps);
criterion_main!(benches);
