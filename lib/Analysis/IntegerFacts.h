//===- IntegerFacts.h - What is known of one integer ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_ANALYSIS_INTEGERFACTS_H
#define TILE_LIB_ANALYSIS_INTEGERFACTS_H

#include "Analysis/Congruence.h"

#include "llvm/IR/ConstantRange.h"

#include <optional>

namespace mlir::tile {

enum class IntegerOp {
  Add,
  Sub,
  Mul,
  DivS,
  DivU,
  CeilDivS,
  CeilDivU,
  FloorDivS,
  RemS,
  RemU,
  And,
  Or,
  Xor,
  ShL,
  ShRS,
  ShRU,
  MinS,
  MinU,
  MaxS,
  MaxU,
};

/// A range and a congruence of an integer of up to 64 bits. The congruence
/// speaks of its signed value.
class IntegerFacts {
public:
  /// Tightens each of the two by the other.
  IntegerFacts(const llvm::ConstantRange &range, Congruence congruence = {});

  static IntegerFacts getUnknown(unsigned bits);
  static IntegerFacts getConstant(const llvm::APInt &value);
  /// Both ends are included.
  static IntegerFacts getBetween(unsigned bits, int64_t min, int64_t max,
                                 Congruence congruence = {});

  const llvm::ConstantRange &getRange() const { return range; }
  Congruence getCongruence() const { return congruence; }
  unsigned getBits() const { return range.getBitWidth(); }
  int64_t getMin() const { return range.getSignedMin().getSExtValue(); }
  int64_t getMax() const { return range.getSignedMax().getSExtValue(); }
  std::optional<int64_t> getConstant() const;
  bool isNonNegative() const { return getMin() >= 0; }
  bool fitsSigned(unsigned bits) const;

  IntegerFacts join(const IntegerFacts &other) const;
  IntegerFacts meet(const IntegerFacts &other) const;

  /// Truncates, or extends as `isSigned` says.
  IntegerFacts cast(unsigned bits, bool isSigned) const;

  /// Arithmetic wraps. Where the language leaves a result unspecified, nothing
  /// is known of it.
  static IntegerFacts apply(IntegerOp op, const IntegerFacts &lhs,
                            const IntegerFacts &rhs);

  /// Whether `op` may divide by zero, overflow a quotient or shift too far.
  static bool mayBeUnspecified(IntegerOp op, const IntegerFacts &lhs,
                               const IntegerFacts &rhs);

  /// Whether an `Add`, `Sub`, `Mul` or `ShL` always gives the signed result
  /// that unbounded integers would.
  static bool neverWraps(IntegerOp op, const IntegerFacts &lhs,
                         const IntegerFacts &rhs);

private:
  llvm::ConstantRange range;
  Congruence congruence;
};

} // namespace mlir::tile

#endif // TILE_LIB_ANALYSIS_INTEGERFACTS_H
