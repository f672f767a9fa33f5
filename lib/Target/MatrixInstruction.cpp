//===- MatrixInstruction.cpp - Matrix instructions, as data ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/MatrixInstruction.h"

using namespace mlir;
using namespace mlir::tile;

using Instructions = std::vector<MatrixInstruction>;

int64_t MatrixInstruction::getElementBytes() const {
  switch (element) {
  case MatrixElement::I8:
    return 1;
  case MatrixElement::F16:
  case MatrixElement::BF16:
    return 2;
  case MatrixElement::TF32:
  case MatrixElement::F32:
    return 4;
  }
  llvm_unreachable("unknown element");
}

/// Every fragment is made of blocks of 8 rows of 16 bytes, in which four lanes
/// share a row.
static MatrixInstruction describeMMASync(StringRef name,
                                         MatrixElement element) {
  MatrixInstruction result = {.name = name,
                              .family = MatrixFamily::MMASync,
                              .element = element,
                              .m = 16,
                              .n = 8,
                              .access = FactorAccess::BlockLoads,
                              .takesUnsigned = true};
  int64_t word = 4 / result.getElementBytes();
  result.k = 8 * word;
  result.lhs = {{{word, 1, 1}, {2, 0, 8}, {2, 1, 4 * word}},
                {{4, 1, word}, {8, 0, 1}}};
  result.rhs = {{{word, 0, 1}, {2, 0, 4 * word}}, {{4, 0, word}, {8, 1, 1}}};
  result.acc = {{{2, 1, 1}, {2, 0, 8}}, {{4, 1, 2}, {8, 0, 1}}};
  return result;
}

/// The narrowest swizzled panel has 16 columns.
static MatrixInstruction describeWGMMA(StringRef name, MatrixElement element) {
  MatrixInstruction result = describeMMASync(name, element);
  result.family = MatrixFamily::WGMMA;
  result.access = FactorAccess::Direct;
  result.subgroups = 4;
  result.n = 16;
  result.maxColumns = 256;
  result.rhs.registers.push_back({2, 1, 8});
  result.acc.registers.push_back({2, 1, 8});
  return result;
}

static Instructions describeAmpere() {
  return {describeMMASync("mma.m16n8k16.f16", MatrixElement::F16),
          describeMMASync("mma.m16n8k16.bf16", MatrixElement::BF16),
          describeMMASync("mma.m16n8k8.tf32", MatrixElement::TF32),
          describeMMASync("mma.m16n8k32.i8", MatrixElement::I8)};
}

static Instructions describeHopper() {
  Instructions all = {describeWGMMA("wgmma.k16.f16", MatrixElement::F16),
                      describeWGMMA("wgmma.k16.bf16", MatrixElement::BF16),
                      describeWGMMA("wgmma.k8.tf32", MatrixElement::TF32),
                      describeWGMMA("wgmma.k32.i8", MatrixElement::I8)};
  llvm::append_range(all, describeAmpere());
  return all;
}

/// AMD's units keep a column of sums in each lane. With the factors swapped
/// they compute the transpose, so that a lane has part of a row: four
/// neighbours at a time, which is what a store or the next product wants.
///
/// The hardware takes `unitRun` elements of each factor from a lane.
static MatrixInstruction describeMFMA(StringRef name, MatrixElement element,
                                      int64_t size, int64_t unitRun,
                                      int64_t steps) {
  int64_t run = unitRun * steps, across = 64 / size;
  MatrixInstruction result = {
      .name = name,
      .family = MatrixFamily::MFMA,
      .element = element,
      .m = size,
      .n = size,
      .k = run * across,
      .lhs = {{{run, 1, 1}}, {{size, 0, 1}, {across, 1, run}}},
      .rhs = {{{run, 0, 1}}, {{size, 1, 1}, {across, 0, run}}},
      .acc = Layout{{{4, 1, 1}, {size / across / 4, 1, 4 * across}},
                    {{size, 0, 1}, {across, 1, 4}}}
                 .canonicalize(),
      .steps = steps};
  result.swizzleBytes = run * result.getElementBytes();
  return result;
}

/// The names give the shape with all steps. Runs of 16 bytes read best, and
/// runs of four elements match the sums of another product.
static Instructions describeCDNA(MatrixUnit unit) {
  using enum MatrixElement;
  Instructions all = {describeMFMA("mfma.32x32x16.f16", F16, 32, 4, 2),
                      describeMFMA("mfma.32x32x8.f16", F16, 32, 4, 1),
                      describeMFMA("mfma.16x16x32.f16", F16, 16, 4, 2),
                      describeMFMA("mfma.16x16x16.f16", F16, 16, 4, 1),
                      describeMFMA("mfma.32x32x16.bf16", BF16, 32, 4, 2),
                      describeMFMA("mfma.32x32x8.bf16", BF16, 32, 4, 1),
                      describeMFMA("mfma.16x16x32.bf16", BF16, 16, 4, 2),
                      describeMFMA("mfma.16x16x16.bf16", BF16, 16, 4, 1)};
  if (unit == MatrixUnit::CDNA3)
    all.insert(all.end(), {describeMFMA("mfma.32x32x32.i8", I8, 32, 8, 2),
                           describeMFMA("mfma.16x16x32.i8", I8, 16, 8, 1),
                           describeMFMA("mfma.32x32x8.tf32", TF32, 32, 2, 2),
                           describeMFMA("mfma.16x16x16.tf32", TF32, 16, 2, 2)});
  else
    all.insert(all.end(), {describeMFMA("mfma.32x32x32.i8", I8, 32, 4, 4),
                           describeMFMA("mfma.16x16x16.i8", I8, 16, 4, 1)});
  all.insert(all.end(), {describeMFMA("mfma.32x32x8.f32", F32, 32, 1, 4),
                         describeMFMA("mfma.16x16x16.f32", F32, 16, 1, 4)});
  return all;
}

/// Transposed, as MFMA is. Both halves of a wave hold the factors whole, and
/// take turns in the columns of the sums.
static MatrixInstruction describeWMMA(StringRef name, MatrixElement element) {
  return {.name = name,
          .family = MatrixFamily::WMMA,
          .element = element,
          .m = 16,
          .n = 16,
          .k = 16,
          .lhs = {{{16, 1, 1}}, {{16, 0, 1}, {2, 0, 0}}},
          .rhs = {{{16, 0, 1}}, {{16, 1, 1}, {2, 0, 0}}},
          .acc = {{{8, 1, 2}}, {{16, 0, 1}, {2, 1, 1}}},
          .takesUnsigned = true};
}

/// Takes a left factor that lies as sums do. The halves of the wave then give
/// each other their columns.
static MatrixInstruction describeChainedWMMA(StringRef name,
                                             MatrixElement element) {
  MatrixInstruction result = describeWMMA(name, element);
  result.lhs = result.acc;
  return result;
}

/// All three matrices lie alike: eight lanes hold each quadrant.
static MatrixInstruction describeSimdgroup(StringRef name,
                                           MatrixElement element) {
  Layout layout = {{{2, 1, 1}}, {{2, 1, 2}, {4, 0, 1}, {2, 1, 4}, {2, 0, 4}}};
  MatrixInstruction result = {.name = name,
                              .family = MatrixFamily::Simdgroup,
                              .element = element,
                              .m = 8,
                              .n = 8,
                              .k = 8,
                              .lhs = layout,
                              .rhs = layout,
                              .acc = layout};
  result.swizzleBytes = result.n * result.getElementBytes();
  return result;
}

ArrayRef<MatrixInstruction>
tile::getMatrixInstructions(const TargetInfo &target) {
  static const Instructions ampere = describeAmpere(),
                            hopper = describeHopper();
  static const Instructions cdna2 = describeCDNA(MatrixUnit::CDNA2),
                            cdna3 = describeCDNA(MatrixUnit::CDNA3);
  static const Instructions rdna3 = {
      describeWMMA("wmma.16x16x16.f16", MatrixElement::F16),
      describeWMMA("wmma.16x16x16.bf16", MatrixElement::BF16),
      describeWMMA("wmma.16x16x16.i8", MatrixElement::I8),
      describeChainedWMMA("wmma.16x16x16.f16.chained", MatrixElement::F16),
      describeChainedWMMA("wmma.16x16x16.bf16.chained", MatrixElement::BF16)};
  static const Instructions apple = {
      describeSimdgroup("simdgroup.8x8x8.f16", MatrixElement::F16),
      describeSimdgroup("simdgroup.8x8x8.bf16", MatrixElement::BF16),
      describeSimdgroup("simdgroup.8x8x8.f32", MatrixElement::F32)};
  switch (target.matrixUnit) {
  case MatrixUnit::Ampere:
    return ampere;
  case MatrixUnit::Hopper:
    return hopper;
  case MatrixUnit::CDNA2:
    return cdna2;
  case MatrixUnit::CDNA3:
    return cdna3;
  case MatrixUnit::RDNA3:
    return rdna3;
  case MatrixUnit::Apple:
    return apple;
  default:
    return {};
  }
}
