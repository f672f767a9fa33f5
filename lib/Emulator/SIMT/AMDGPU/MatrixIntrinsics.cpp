//===- MatrixIntrinsics.cpp - MFMA and WMMA -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/AMDGPU/AMDGPU.h"
#include "Emulator/SIMT/Translation/Fragments.h"

using namespace llvm;
using namespace mlir::tile::simt;
using amdgpu::getImmediate;
using enum MatrixElement;

/// In both families, the right factor lies as the left one would, transposed.
template <auto locate>
static MatrixPosition locateTransposed(unsigned lane, unsigned element) {
  auto [row, column] = locate(lane, element);
  return {column, row};
}

//===----------------------------------------------------------------------===//
// MFMA, in the forms with one block
//===----------------------------------------------------------------------===//

static constexpr unsigned kMFMALanes = 64;

/// A lane holds `Run` neighbours in a row of the left factor.
template <unsigned Size, unsigned Run>
static MatrixPosition locateMFMAFactor(unsigned lane, unsigned element) {
  return {lane % Size, lane / Size * Run + element};
}

/// A lane holds groups of four neighbours in a column.
template <unsigned Size>
static MatrixPosition locateMFMASum(unsigned lane, unsigned element) {
  unsigned group = element / 4 * (kMFMALanes / Size) + lane / Size;
  return {4 * group + element % 4, lane % Size};
}

/// The operands after the matrices broadcast and permute blocks.
template <unsigned Size, unsigned Depth, MatrixElement Element,
          bool Flushes = false>
static Scalars lowerMFMA(Emitter &emitter, const Operation &call) {
  constexpr unsigned kRun = Size * Depth / kMFMALanes;
  static constexpr FragmentProduct kInstruction = {
      .product = {Size, Size, Depth, Element, Element},
      .lanes = kMFMALanes,
      .a = {kRun, locateMFMAFactor<Size, kRun>},
      .b = {kRun, locateTransposed<locateMFMAFactor<Size, kRun>>},
      .c = {Size * Size / kMFMALanes, locateMFMASum<Size>},
      .flushesFactors = Flushes,
      .flushesSums = Flushes};
  if (getImmediate(call, 3) || getImmediate(call, 4) || getImmediate(call, 5))
    return emitter.reject("unsupported MFMA: cbsz, abid and blgp must be zero");
  return multiplyFragments(emitter, kInstruction, call.operands[0],
                           call.operands[1], call.operands[2]);
}

template <bool FlushesHalves>
static void addFloatMFMAs(IntrinsicTable &table) {
  constexpr StringLiteral stem = "llvm.amdgcn.mfma.f32.";
  table.add(stem + "32x32x8f16", lowerMFMA<32, 8, F16, FlushesHalves>);
  table.add(stem + "16x16x16f16", lowerMFMA<16, 16, F16, FlushesHalves>);
  table.add(stem + "32x32x8bf16.1k", lowerMFMA<32, 8, BF16, FlushesHalves>);
  table.add(stem + "16x16x16bf16.1k", lowerMFMA<16, 16, BF16, FlushesHalves>);
  table.add(stem + "32x32x2f32", lowerMFMA<32, 2, F32>);
  table.add(stem + "16x16x4f32", lowerMFMA<16, 4, F32>);
}

//===----------------------------------------------------------------------===//
// WMMA, in waves of 32
//===----------------------------------------------------------------------===//

/// Each half of the wave holds the whole factor, a row to a lane.
static MatrixPosition locateWMMAFactor(unsigned lane, unsigned element) {
  return {lane % 16, element};
}

/// The first half of the wave holds the even rows.
static MatrixPosition locateWMMASum(unsigned lane, unsigned element) {
  return {2 * element + lane / 16, lane % 16};
}

template <MatrixElement A, MatrixElement B = A>
static constexpr FragmentProduct kWMMA = {
    .product = {16, 16, 16, A, B},
    .lanes = 32,
    .a = {16, locateWMMAFactor},
    .b = {16, locateTransposed<locateWMMAFactor>},
    .c = {8, locateWMMASum}};

/// The intrinsics are overloaded for other chips and for waves of 64.
static Scalars multiplyWMMA(Emitter &emitter, const Operation &call,
                            const FragmentProduct &instruction, unsigned a,
                            unsigned b, unsigned factorScalars) {
  if (call.operands[a].size() != factorScalars ||
      call.operands[b + 1].size() != instruction.c.elements)
    return emitter.reject("unsupported WMMA: the operands must be those of "
                          "generation 11 in waves of 32");
  return multiplyFragments(emitter, instruction, call.operands[a],
                           call.operands[b], call.operands[b + 1]);
}

template <MatrixElement Element>
static Scalars lowerFloatWMMA(Emitter &emitter, const Operation &call) {
  return multiplyWMMA(emitter, call, kWMMA<Element>, /*a=*/0, /*b=*/1,
                      /*factorScalars=*/16);
}

/// Before each factor stands whether it is signed; last, whether sums clamp.
static Scalars lowerIntegerWMMA(Emitter &emitter, const Operation &call) {
  static constexpr FragmentProduct kBySignedness[2][2] = {
      {kWMMA<U8, U8>, kWMMA<U8, S8>}, {kWMMA<S8, U8>, kWMMA<S8, S8>}};
  if (getImmediate(call, 5))
    return emitter.reject("unsupported WMMA: it must not clamp");
  return multiplyWMMA(
      emitter, call,
      kBySignedness[getImmediate(call, 0)][getImmediate(call, 2)],
      /*a=*/1, /*b=*/3, /*factorScalars=*/4);
}

void amdgpu::addMatrixIntrinsics(IntrinsicTable &table, const Chip &chip) {
  auto add = [&](StringRef name, Lowering lowering) {
    table.add("llvm.amdgcn." + name, std::move(lowering));
  };
  if (chip.name == "gfx90a") {
    addFloatMFMAs</*FlushesHalves=*/true>(table);
    add("mfma.i32.32x32x8i8", lowerMFMA<32, 8, S8>);
    add("mfma.i32.16x16x16i8", lowerMFMA<16, 16, S8>);
  } else if (chip.name == "gfx942") {
    addFloatMFMAs</*FlushesHalves=*/false>(table);
    add("mfma.i32.32x32x16.i8", lowerMFMA<32, 16, S8>);
    add("mfma.i32.16x16x32.i8", lowerMFMA<16, 32, S8>);
    add("mfma.f32.32x32x4.xf32", lowerMFMA<32, 4, TF32>);
    add("mfma.f32.16x16x8.xf32", lowerMFMA<16, 8, TF32>);
  } else if (chip.isRDNA) {
    add("wmma.f32.16x16x16.f16", lowerFloatWMMA<F16>);
    add("wmma.f32.16x16x16.bf16", lowerFloatWMMA<BF16>);
    add("wmma.i32.16x16x16.iu8", lowerIntegerWMMA);
  }
}
