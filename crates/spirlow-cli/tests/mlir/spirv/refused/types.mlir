// Types that SPIR-V cannot have.
// RUN: spirlow opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

// expected-error @+1 {{unknown SPIR-V type: list}}
!bad = !spirv.list<i8>

// -----

// expected-error @+1 {{cannot use 'memref<2xi8>' to compose SPIR-V types}}
!bad = !spirv.ptr<memref<2xi8>, Input>

// -----

// expected-error @+1 {{but not 'i24'}}
!bad = !spirv.rtarray<i24>

// -----

// expected-error @+1 {{unlike 'vector<6xi8>'}}
!bad = !spirv.array<2 x vector<6xi8>>

// -----

// expected-error @+1 {{expected array length greater than 0}}
!bad = !spirv.array<0 x i8>

// -----

// expected-error @+1 {{static and below 2^32}}
!bad = !spirv.array<4294967297 x i8>

// -----

// expected-error @+1 {{static and below 2^32}}
!bad = !spirv.array<? x i8>

// -----

// expected-error @+1 {{stride must be greater than zero}}
!bad = !spirv.rtarray<i8, stride=0>

// -----

// expected-error @+1 {{a matrix has 2, 3 or 4 columns, not 8}}
!bad = !spirv.matrix<8 x vector<2xf32>>

// -----

// expected-error @+1 {{a matrix column is a vector of 2, 3 or 4 floats}}
!bad = !spirv.matrix<2 x vector<2xi8>>

// -----

// expected-error @+1 {{a number of rows and of columns}}
!bad = !spirv.coopmatrix<4xi8, Subgroup, MatrixA>

// -----

// expected-error @+1 {{cannot be 'SubpassData' or 'Buffer'}}
!bad = !spirv.sampled_image<!spirv.image<f32, Buffer, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>

// -----

// expected-error @+1 {{all static or all dynamic}}
!bad = !spirv.arm.tensor<?x3xi8>

// -----

// expected-error @+1 {{none of size 0}}
!bad = !spirv.arm.tensor<2x0xi8>

// -----

// expected-error @+1 {{either all the members of a struct have an offset, or none has}}
!bad = !spirv.struct<(i8 [0], i8)>

// -----

// expected-error @+1 {{expected the name of a decoration}}
!bad = !spirv.struct<(i8 [Flat, 4])>

// -----

// expected-error @+1 {{struct 'node' needs its members}}
!bad = !spirv.struct<node>

// -----

// expected-error @+1 {{is defined inside its own definition}}
!bad = !spirv.struct<node, (!spirv.ptr<!spirv.struct<node, ()>, Generic>)>

// -----

!first = !spirv.struct<node, (i8)>
// expected-error @+1 {{struct 'node' was defined before with other members}}
!second = !spirv.struct<node, (i16)>
