//! Affine ops, parallel loops, branches around barriers and memrefs, and inlined calls.

use crate::harness::{Driver, NATIVE, Suite, row};

pub fn add(suite: &mut Suite) {
    suite.add("lowering::affine_division_of_negatives", NATIVE, affine_division_of_negatives);
    suite.add("lowering::affine_loops_and_conditions", NATIVE, affine_loops_and_conditions);
    suite.add("lowering::parallel_loops", NATIVE, parallel_loops);
    suite.add("lowering::barrier_after_divergent_branches", NATIVE, barrier_after_divergent_branches);
    suite.add("lowering::memrefs_through_blocks", NATIVE, memrefs_through_blocks);
    suite.add("lowering::switch_on_64_bits", NATIVE, switch_on_64_bits);
    suite.add("lowering::inlined_callees", NATIVE, inlined_callees);
    suite.add("lowering::a_flag_from_before_the_loop", NATIVE, a_flag_from_before_the_loop);
}

/// Runs one workgroup with a zeroed buffer `%out` of `size` integers. `%x` is the invocation's number.
fn run(driver: &Driver, threads: usize, size: usize, functions: &str, body: &str) -> Vec<i32> {
    let text = format!(
        "gpu.module @m {{
           func.func @put(%value: index, %out: memref<{size}xi32>, %at: index) {{
             %narrow = arith.index_cast %value : index to i32
             memref.store %narrow, %out[%at] : memref<{size}xi32>
             return
           }}
           {functions}
           gpu.func @k(%out: memref<{size}xi32>) kernel attributes {{known_block_size = array<i32: {threads}, 1, 1>}} {{
             %x = gpu.thread_id x
             %c0 = arith.constant 0 : index
             %c1 = arith.constant 1 : index
             %c2 = arith.constant 2 : index
             %c3 = arith.constant 3 : index
             {body}
             gpu.return
           }}
         }}"
    );
    driver.run(&text, [1; 3], &[row(&vec![0i32; size])]).get(0)
}

/// Stores the indices `%{name}` in a row of `%out` for each invocation.
fn put(names: &[&str], size: usize) -> String {
    let store = |(column, name): (usize, &&str)| {
        format!(
            "%at{column} = affine.linearize_index [%x, %c0] by ({}) : index
             %cell{column} = affine.apply affine_map<(i) -> (i + {column})>(%at{column})
             func.call @put(%{name}, %out, %cell{column}) : (index, memref<{size}xi32>, index) -> ()\n",
            names.len()
        )
    };
    names.iter().enumerate().map(store).collect()
}

fn affine_division_of_negatives(driver: &Driver) {
    let names = ["f3", "f4", "u3", "m3", "m4", "ms", "least", "most", "d#0", "d#1", "d#2"];
    let size = 32 * names.len();
    let body = format!(
        "%n = affine.apply affine_map<(i) -> (16 - i)>(%x)
         %f3 = affine.apply affine_map<(i) -> (i floordiv 3)>(%n)
         %f4 = affine.apply affine_map<(i) -> (i floordiv 4)>(%n)
         %u3 = affine.apply affine_map<(i) -> (i ceildiv 3)>(%n)
         %m3 = affine.apply affine_map<(i) -> (i mod 3)>(%n)
         %m4 = affine.apply affine_map<(i) -> (i mod 4)>(%n)
         %ms = affine.apply affine_map<(i)[s] -> (i mod (s + 1))>(%n)[%x]
         %least = affine.min affine_map<(i, j) -> (5, i, j - i)>(%n, %x)
         %most = affine.max affine_map<(i) -> (-3, i, -7)>(%n)
         %d:3 = affine.delinearize_index %n into (%c3, 2) : index, index, index
         {}",
        put(&names, size)
    );
    let expected = (0..32).flat_map(|x: i32| {
        let n = 16 - x;
        let quotients = [n.div_euclid(3), n.div_euclid(4), -(-n).div_euclid(3)];
        let remainders = [n.rem_euclid(3), n.rem_euclid(4), n.rem_euclid(x + 1)];
        let digits = [n.div_euclid(6), n.rem_euclid(6) / 2, n.rem_euclid(2)];
        [&quotients[..], &remainders, &[n.min(5).min(x - n), n.max(-3)], &digits].concat()
    });
    assert_eq!(run(driver, 32, size, "", &body), expected.collect::<Vec<_>>());
}

fn affine_loops_and_conditions(driver: &Driver) {
    let body = format!(
        "%sum = affine.for %i = max affine_map<(x) -> (x - 9, -2)>(%x) to min affine_map<(x) -> (x, 11)>(%x) step 2
             iter_args(%before = %c0) -> index {{
           %term = affine.if affine_set<(i) : (i >= 0, i mod 3 == 0)>(%i) -> index {{
             affine.yield %i : index
           }} else {{
             affine.yield %c1 : index
           }}
           %after = arith.addi %before, %term : index
           affine.yield %after : index
         }}
         {}",
        put(&["sum"], 24)
    );
    let sum = |x: i32| ((x - 9).max(-2)..x.min(11)).step_by(2).map(|i| if i >= 0 && i % 3 == 0 { i } else { 1 }).sum();
    assert_eq!(run(driver, 24, 24, "", &body), (0..24).map(sum).collect::<Vec<i32>>());
}

fn parallel_loops(driver: &Driver) {
    let body = "
        scf.forall (%i, %j) = (0, 1) to (%c2, 5) step (1, 2) {
          %at = affine.apply affine_map<(i, j) -> (i * 4 + j)>(%i, %j)
          func.call @put(%at, %out, %at) : (index, memref<12xi32>, index) -> ()
        }
        %r:2 = scf.parallel (%i, %j) = (%c1, %c0) to (%c3, %c3) step (%c1, %c2) init (%c3, %c1) -> (index, index) {
          %both = arith.addi %i, %j : index
          scf.reduce(%both, %both : index, index) {
          ^bb0(%a: index, %b: index):
            %sum = arith.addi %a, %b : index
            scf.reduce.return %sum : index
          }, {
          ^bb0(%a: index, %b: index):
            %product = arith.muli %a, %b : index
            scf.reduce.return %product : index
          }
        }
        %narrow = arith.index_cast %r#0 : index to i32
        affine.store %narrow, %out[8] : memref<12xi32>
        func.call @put(%r#1, %out, %c0) : (index, memref<12xi32>, index) -> ()
        %s:2 = affine.parallel (%i, %j) = (-4, 0) to (min(-1, symbol(%c3)), 2)
            reduce (\"maxs\", \"addi\") -> (i32, i32) {
          %term = arith.index_cast %i : index to i32
          affine.yield %term, %term : i32, i32
        }
        affine.store %s#0, %out[9] : memref<12xi32>
        affine.store %s#1, %out[10] : memref<12xi32>
        %pair = affine.vector_load %out[9] : memref<12xi32>, vector<2xi32>
        affine.vector_store %pair, %out[%x + 10] : memref<12xi32>, vector<2xi32>";
    assert_eq!(run(driver, 1, 12, "", body), [24, 1, 0, 3, 0, 5, 0, 7, 13, -2, -2, -18]);
}

/// A tree reduction in which only some invocations work between the barriers, by two paths into one block.
fn barrier_after_divergent_branches(driver: &Driver) {
    let body = "
        %shared = memref.alloc() : memref<64xi32, #gpu.address_space<workgroup>>
        %own = arith.index_cast %x : index to i32
        memref.store %own, %shared[%x] : memref<64xi32, #gpu.address_space<workgroup>>
        %half = arith.constant 32 : index
        cf.br ^round(%half : index)
      ^round(%stride: index):
        gpu.barrier
        %done = arith.cmpi eq, %stride, %c0 : index
        cf.cond_br %done, ^finish, ^first_test
      ^first_test:
        %is_first = arith.cmpi eq, %x, %c0 : index
        cf.cond_br %is_first, ^work, ^second_test
      ^second_test:
        %is_low = arith.cmpi ult, %x, %stride : index
        cf.cond_br %is_low, ^work, ^next
      ^work:
        %partner = arith.addi %x, %stride : index
        %a = memref.load %shared[%x] : memref<64xi32, #gpu.address_space<workgroup>>
        %b = memref.load %shared[%partner] : memref<64xi32, #gpu.address_space<workgroup>>
        %sum = arith.addi %a, %b : i32
        memref.store %sum, %shared[%x] : memref<64xi32, #gpu.address_space<workgroup>>
        cf.br ^next
      ^next:
        %smaller = arith.shrui %stride, %c1 : index
        cf.br ^round(%smaller : index)
      ^finish:
        %total = memref.load %shared[%c0] : memref<64xi32, #gpu.address_space<workgroup>>
        memref.store %total, %out[%x] : memref<64xi32>";
    assert_eq!(run(driver, 64, 64, "", body), [63 * 32; 64]);
}

fn memrefs_through_blocks(driver: &Driver) {
    let view = "memref<1xi32, strided<[1], offset: ?>>";
    let body = format!(
        "%is_idle = arith.cmpi eq, %x, %c1 : index
         cf.cond_br %is_idle, ^leave, ^choose
       ^choose:
         %is_last = arith.cmpi eq, %x, %c3 : index
         %own = memref.subview %out[%x] [1] [1] : memref<8xi32> to {view}
         cf.cond_br %is_last, ^far, ^write(%own : {view})
       ^far:
         %at = arith.addi %x, %c3 : index
         %other = memref.subview %out[%at] [1] [1] : memref<8xi32> to {view}
         cf.br ^write(%other : {view})
       ^leave:
         %never = arith.cmpi eq, %x, %c2 : index
         cf.cond_br %never, ^write_first, ^end
       ^write_first:
         %first = memref.subview %out[%c0] [1] [1] : memref<8xi32> to {view}
         cf.br ^write(%first : {view})
       ^write(%cell: {view}):
         %seven = arith.constant 7 : i32
         memref.store %seven, %cell[%c0] : {view}
         cf.br ^end
       ^end:"
    );
    assert_eq!(run(driver, 4, 8, "", &body), [7, 0, 7, 0, 0, 0, 7, 0]);
}

fn switch_on_64_bits(driver: &Driver) {
    let body = format!(
        "%wide = arith.index_cast %x : index to i64
         %shift = arith.constant 32 : i64
         %flag = arith.shli %wide, %shift : i64
         %chosen = scf.execute_region -> index {{
           cf.switch %flag : i64, [default: ^done(%c0 : index), 4294967296: ^done(%c3 : index), 0: ^zero, 1: ^never]
         ^zero:
           scf.yield %c2 : index
         ^never:
           ub.unreachable
         ^done(%value: index):
           scf.yield %value : index
         }}
         {}",
        put(&["chosen"], 3)
    );
    assert_eq!(run(driver, 3, 3, "", &body), [2, 3, 0]);
}

/// Each call has a scratch buffer of its own, returns early, and gives back a view.
fn inlined_callees(driver: &Driver) {
    let view = "memref<1xi32, strided<[1], offset: ?>>";
    let functions = format!(
        "func.func private @mark(%all: memref<4xi32>, %at: index, %value: i32) -> ({view}, i32) {{
           %c0 = arith.constant 0 : index
           %scratch = memref.alloca() : memref<i32>
           memref.store %value, %scratch[] : memref<i32>
           %cell = memref.subview %all[%at] [1] [1] : memref<4xi32> to {view}
           %is_first = arith.cmpi eq, %at, %c0 : index
           cf.cond_br %is_first, ^early, ^late
         ^early:
           return %cell, %value : {view}, i32
         ^late:
           %twice = arith.addi %value, %value : i32
           %before = arith.constant 0 : index
           func.call @put(%at, %all, %before) : (index, memref<4xi32>, index) -> ()
           %kept = memref.load %scratch[] : memref<i32>
           %thrice = arith.addi %twice, %kept : i32
           return %cell, %thrice : {view}, i32
         }}"
    );
    let call = format!("(memref<4xi32>, index, i32) -> ({view}, i32)");
    let body = format!(
        "%five = arith.constant 5 : i32
         %a:2 = func.call @mark(%out, %x, %five) : {call}
         %b:2 = func.call @mark(%out, %c2, %a#1) : {call}
         %c:2 = func.call @mark(%out, %c3, %b#1) : {call}
         memref.store %b#1, %b#0[%c0] : {view}
         memref.store %c#1, %c#0[%c0] : {view}"
    );
    assert_eq!(run(driver, 1, 4, &functions, &body), [3, 0, 15, 45]);
}

fn a_flag_from_before_the_loop(driver: &Driver) {
    let body = "%is_first = arith.cmpi eq, %x, %c0 : index
        %is_third = arith.cmpi eq, %x, %c2 : index
        %flag = scf.for %i = %c0 to %x step %c1 iter_args(%old = %is_first) -> (i1) { scf.yield %is_third : i1 }
        %number = arith.index_castui %flag : i1 to index
        func.call @put(%number, %out, %x) : (index, memref<4xi32>, index) -> ()";
    assert_eq!(run(driver, 4, 4, "", body), [1, 0, 1, 0]);
}
