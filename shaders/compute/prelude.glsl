#version 430 core
// Every kernel begins with this. opengl/kernels.hpp says how kernels are named and built.
#define CONST const
#define SHARED
#define PURE
#define Id uint
#define REF(Type) Type
#define INOUT(Type) inout Type
#define INITIALLY(value)
#define UNIFORM_STRUCT struct

// Buffers are bound by their names, and a kernel may have 8.
#define READ(Type, name) layout(std430) restrict readonly buffer name##_block { Type name[]; }
#define WRITE(Type, name) layout(std430) restrict buffer name##_block { Type name[]; }
#define ONE(Type, name) layout(std430) restrict buffer name##_block { Type name; }

// A UNIFORM_STRUCT, from Compute::give.
#define GIVEN(Type, name) layout(std140) uniform name##_block { Type name; }

#include "rules/dispatch.glsl"
layout(local_size_x = 256) in;  // kGroupSize: GLSL 4.30 wants a literal

uniform int items;

int group_index() { return int(gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x); }
int item_index() { return group_index() * kGroupSize + int(gl_LocalInvocationID.x); }

#define EACH_OF(name, count) int name = item_index(); if (name >= (count)) return
#define EACH(name) EACH_OF(name, items)

// The arguments of an indirect dispatch, and its number of items.
ivec4 dispatch_for(int count) {
  int groups = (count + kGroupSize - 1) / kGroupSize;
  return ivec4(min(groups, kGroupsInRow), (groups + kGroupsInRow - 1) / kGroupsInRow, 1, count);
}

const float kPi = 3.14159265;

bool is_within(vec2 at, vec2 least, vec2 most) { return all(greaterThanEqual(at, least)) && all(lessThanEqual(at, most)); }

// 64-bit numbers, low word first.
uvec2 times64(uvec2 a, uvec2 b) {
  uint high, low;
  umulExtended(a.x, b.x, high, low);
  return uvec2(low, high + a.x * b.y + a.y * b.x);
}
uvec2 plus64(uvec2 a, uvec2 b) { return a + b + uvec2(0u, a.x + b.x < a.x ? 1u : 0u); }
uvec2 folded64(uvec2 a, uint by) { return a ^ uvec2(a.x >> by | a.y << (32u - by), a.y >> by); }

// The same numbers as in support/numeric.hpp, so that a grain is the same on either solver.
float hash_unit(uint key, uvec2 stream) {
  uvec2 bits = plus64(times64(uvec2(key, 0u), uvec2(0x7F4A7C15u, 0x9E3779B9u)),
                      times64(plus64(stream, uvec2(1u, 0u)), uvec2(0xD192ED03u, 0xD1B54A32u)));
  bits = times64(folded64(bits, 30u), uvec2(0x1CE4E5B9u, 0xBF58476Du));
  bits = times64(folded64(bits, 27u), uvec2(0x133111EBu, 0x94D049BBu));
  return float(bits.y >> 8u) / 16777216.0;
}
float hash_unit(uint key, uint stream) { return hash_unit(key, uvec2(stream, 0u)); }

// A grid's cells are stored by rows from the bottom, with no border.
ivec2 cell_of(int index, ivec2 size) { return ivec2(index % size.x, index / size.x); }
int index_of(ivec2 cell, ivec2 size) {
  ivec2 inside = clamp(cell, ivec2(0), size - 1);
  return inside.y * size.x + inside.x;
}

// The nine taps of a blur by 0.7 cell, and the four of a bilinear sample at a `fraction` between cells.
ivec2 blur_offset(int tap) { return ivec2(tap % 3 - 1, tap / 3 - 1); }
float blur_weight(int tap) { return float((2 - abs(tap % 3 - 1)) * (2 - abs(tap / 3 - 1))) / 16.0; }
ivec2 corner_offset(int tap) { return ivec2(tap & 1, tap >> 1); }
float corner_weight(int tap, vec2 fraction) {
  vec2 weights = mix(1.0 - fraction, fraction, vec2(corner_offset(tap)));
  return weights.x * weights.y;
}

// The four cells of a grid half as fine that a cell is interpolated from.
ivec2 parent_cell(ivec2 cell, int tap) { return cell / 2 + corner_offset(tap) * (2 * (cell & 1) - 1); }
float parent_weight(int tap) { return corner_weight(tap, vec2(0.25)); }

// Ever coarser grids share one buffer. A level is a width, a height and the index of its first cell.
ivec3 coarser(ivec3 level) { return ivec3((level.xy + 1) / 2, level.z + level.x * level.y); }
int index_of(ivec2 cell, ivec3 level) { return level.z + index_of(cell, level.xy); }
