// Semantics as strings and structs that differ only in their layout.
struct Item { float3 position; row_major float2x2 turn; };
cbuffer Constants : register(b0) { Item first; uint mask; };
RWByteAddressBuffer items : register(u1);
Texture2D<float4> picture : register(t2);
SamplerState linearly : register(s3);

float4 main(float4 at : SV_Position, nointerpolation uint id : ITEM) : SV_Target {
  Item item = first;
  [branch] if (id & mask) items.Store3(id, asuint(item.position));
  return picture.Sample(linearly, mul(item.turn, at.xy));
}
