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

ArrayRef<MatrixInstruction>
tile::getMatrixInstructions(const TargetInfo &target) {
  static const Instructions ampere = describeAmpere(),
                            hopper = describeHopper();
  switch (target.matrixUnit) {
  case MatrixUnit::Ampere:
    return ampere;
  case MatrixUnit::Hopper:
    return hopper;
  default:
    return {};
  }
}
