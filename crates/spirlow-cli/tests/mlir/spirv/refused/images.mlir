// What image ops ask of their images and their image operands.
// RUN: spirlow opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

!image = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>
spirv.func @f(%image: !image, %i: vector<2xi32>, %at: vector<2xf32>, %x: f32) "None" {
  // expected-error @+1 {{image must be 'SamplerUnknown' or 'NoSampler'}}
  %0 = spirv.ImageRead %image, %i : !image, vector<2xi32> -> vector<4xf32>
  spirv.Return
}

// -----

!image = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Unknown>
spirv.func @f(%image: !image, %i: vector<2xi32>, %at: vector<2xf32>, %x: f32) "None" {
  // expected-error @+1 {{image must be 'NeedSampler'}}
  %0 = spirv.ImageFetch %image, %i : !image, vector<2xi32> -> vector<4xf32>
  spirv.Return
}

// -----

!image = !spirv.image<f32, Cube, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>
spirv.func @f(%image: !image, %i: vector<2xi32>, %at: vector<2xf32>, %x: f32) "None" {
  // expected-error @+1 {{image cannot be a 'Cube'}}
  %0 = spirv.ImageFetch %image, %i : !image, vector<2xi32> -> vector<4xf32>
  spirv.Return
}

// -----

!image = !spirv.image<i32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>
spirv.func @f(%image: !image, %i: vector<2xi32>, %at: vector<2xf32>, %x: f32) "None" {
  // expected-error @+1 {{each component of the texel must be 'i32'}}
  %0 = spirv.ImageFetch %image, %i : !image, vector<2xi32> -> vector<4xf32>
  spirv.Return
}

// -----

!image = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>
spirv.func @f(%image: !image, %i: vector<2xi32>, %at: vector<2xf32>, %x: f32) "None" {
  // expected-error @+1 {{image has levels of detail}}
  %0 = spirv.ImageQuerySize %image : !image -> vector<2xi32>
  spirv.Return
}

// -----

!image = !spirv.image<f32, Cube, NoDepth, Arrayed, SingleSampled, NoSampler, Unknown>
spirv.func @f(%image: !image, %i: vector<2xi32>, %at: vector<2xf32>, %x: f32) "None" {
  // expected-error @+1 {{lanes in its result: expected 3, but found 2}}
  %0 = spirv.ImageQuerySize %image : !image -> vector<2xi32>
  spirv.Return
}

// -----

!image = !spirv.sampled_image<!spirv.image<f32, Dim1D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>
spirv.func @f(%image: !image, %i: vector<2xi32>, %at: vector<2xf32>, %x: f32) "None" {
  // expected-error @+1 {{image must be 'Dim2D', 'Cube' or 'Rect'}}
  %0 = spirv.ImageDrefGather %image, %at, %x : !image, vector<2xf32>, f32 -> vector<4xf32>
  spirv.Return
}

// -----

!image = !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, MultiSampled, NeedSampler, Unknown>>
spirv.func @f(%image: !image, %i: vector<2xi32>, %at: vector<2xf32>, %x: f32) "None" {
  // expected-error @+1 {{image must be 'SingleSampled'}}
  %0 = spirv.ImageSampleImplicitLod %image, %at : !image, vector<2xf32> -> vector<4xf32>
  spirv.Return
}

// -----

!image = !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>
spirv.func @f(%image: !image, %i: vector<2xi32>, %at: vector<2xf32>, %x: f32) "None" {
  // expected-error @+1 {{needs 'Lod' or 'Grad'}}
  %0 = spirv.ImageSampleExplicitLod %image, %at ["None"] : !image, vector<2xf32> -> vector<4xf32>
  spirv.Return
}

// -----

!image = !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>
spirv.func @f(%image: !image, %i: vector<2xi32>, %at: vector<2xf32>, %x: f32) "None" {
  // expected-error @+1 {{cannot have 'Lod'}}
  %0 = spirv.ImageSampleImplicitLod %image, %at ["Lod"], %x : !image, vector<2xf32>, f32 -> vector<4xf32>
  spirv.Return
}

// -----

!image = !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>
spirv.func @f(%image: !image, %i: vector<2xi32>, %at: vector<2xf32>, %x: f32) "None" {
  // expected-error @+1 {{lacks operands for 'Grad', which takes 2}}
  %0 = spirv.ImageSampleExplicitLod %image, %at ["Grad"], %x : !image, vector<2xf32>, f32 -> vector<4xf32>
  spirv.Return
}

// -----

!image = !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>
spirv.func @f(%image: !image, %i: vector<2xi32>, %at: vector<2xf32>, %x: f32) "None" {
  // expected-error @+1 {{has more operands than its image operands take}}
  %0 = spirv.ImageSampleImplicitLod %image, %at, %x : !image, vector<2xf32>, f32 -> vector<4xf32>
  spirv.Return
}

// -----

!image = !spirv.sampled_image<!spirv.image<f32, Rect, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>
spirv.func @f(%image: !image, %i: vector<2xi32>, %at: vector<2xf32>, %x: f32) "None" {
  // expected-error @+1 {{can have 'Bias' only on an image that is}}
  %0 = spirv.ImageSampleImplicitLod %image, %at ["Bias"], %x : !image, vector<2xf32>, f32 -> vector<4xf32>
  spirv.Return
}
