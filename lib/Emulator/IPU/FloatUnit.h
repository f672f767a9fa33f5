//===- FloatUnit.h - Floating point and the accumulators ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_IPU_FLOATUNIT_H
#define TILE_LIB_EMULATOR_IPU_FLOATUNIT_H

#include "Target/IPU/ISA/Instructions.h"

#include <array>
#include <optional>

namespace mlir::tile::ipu::sim {

/// The value of an operand, lowest register first.
using Words = std::array<uint32_t, 4>;

/// Rounds to nearest even, flushes f32 subnormals, and clips what overflows
/// f16. Functions are correctly rounded, which the hardware's need not be.
class FloatUnit {
public:
  /// Computes an operation from `FAdd` on, given its sources. Returns nothing
  /// after `problem` is set.
  std::optional<Words> execute(const InstructionForm &form, const Words &a,
                               const Words &b, bool isResultUsed);

  void clearAccumulators() { accumulators.fill(0); }

  const char *problem = nullptr;

private:
  bool accumulate(const InstructionForm &form, const Words &a, const Words &b);
  std::optional<Words> shiftAccumulators(const InstructionForm &form,
                                         const Words &input, bool isResultUsed);

  std::array<std::optional<uint32_t>, 8> accumulators;
};

} // namespace mlir::tile::ipu::sim

#endif // TILE_LIB_EMULATOR_IPU_FLOATUNIT_H
