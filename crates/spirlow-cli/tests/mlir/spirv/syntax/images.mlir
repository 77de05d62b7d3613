// Reading, writing and sampling images.
// RUN: round-trip %s
// RUN: llvm-agrees %s

!texture = !spirv.image<f32, Dim3D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>
!volume = !spirv.sampled_image<!texture>
!shadow = !spirv.sampled_image<!spirv.image<f32, Rect, IsDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>
!storage = !spirv.image<i32, Dim1D, NoDepth, Arrayed, SingleSampled, NoSampler, Rg32ui>
!at = vector<3xf32>

spirv.func @sampling(%volume: !volume, %shadow: !shadow, %at: !at, %x: f32, %texel: vector<3xi32>) "None" {
  %0 = spirv.Image %volume : !volume
  %1 = spirv.ImageFetch %0, %texel : !texture, vector<3xi32> -> vector<4xf32>
  %2 = spirv.ImageSampleImplicitLod %volume, %at ["Bias"], %x : !volume, !at, f32 -> vector<4xf32>
  %3 = spirv.ImageSampleExplicitLod %volume, %at ["Grad"], %at, %at : !volume, !at, !at, !at -> vector<4xf32>
  %4 = spirv.ImageSampleProjDrefImplicitLod %shadow, %at, %x : !shadow, !at, f32 -> f32
  %5 = spirv.ImageDrefGather %shadow, %at, %x ["Nontemporal"] {note} : !shadow, !at, f32 -> vector<4xf32>
  spirv.Return
}

spirv.func @storage(%image: !storage) "None" {
  %0 = spirv.ImageQuerySize %image : !storage -> vector<2xi32>
  %1 = spirv.ImageRead %image, %0 : !storage, vector<2xi32> -> vector<4xi32>
  spirv.ImageWrite %image, %0, %1 ["ZeroExtend"] : !storage, vector<2xi32>, vector<4xi32>
  spirv.Return
}
