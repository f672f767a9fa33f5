//===- Forms.h - Integer values as polynomials ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TRITONTOTILE_RAISE_FORMS_H
#define TILE_LIB_CONVERSION_TRITONTOTILE_RAISE_FORMS_H

#include "Conversion/TritonToTile/Raise/Symbols.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mlir::tile {

/// Both ends are included, and are polynomials in values of the host.
struct Interval {
  std::optional<Polynomial> low, high;
};

/// One operand of a conjunction. It has either member, or both.
struct Conjunct {
  /// It holds just where this is at least zero.
  std::optional<Polynomial> slack;
  /// Its value, if that is a scalar.
  Value scalar;
};

/// Writes the integers of a launch, scalars and tiles, as polynomials.
///
/// Sums and products are congruent to their polynomials whether they wrap or
/// not. Only where a value is extended, compared or divided must it equal its
/// polynomial. That it does, in every program and every trip of a loop, becomes
/// a condition for the host. Answers hold under the conditions assumed so far.
class Forms {
public:
  explicit Forms(LaunchOp launch) : symbols(launch), launch(launch) {}

  /// The signed value of each element. A scalar always has a polynomial.
  std::optional<Polynomial> getExact(Value value);
  /// Appends the operands of the conjunction that `mask` is.
  LogicalResult getConjuncts(Value mask, bool holds,
                             SmallVectorImpl<Conjunct> &conjuncts);
  /// More conjuncts for a gather whose index has been asked for. The index is
  /// right only where they hold, but no other element is ever used.
  SmallVector<Conjunct> getUsedElements(Operation *gather) const {
    return usedElements.lookup(gather);
  }
  /// The values that `polynomial` takes anywhere in a tile of `shape`.
  Interval getInterval(const Polynomial &polynomial,
                       ArrayRef<int64_t> shape = {});

  /// Assumes that a polynomial in values of the host is at least zero.
  void assume(const Polynomial &condition) { assumed.insert(condition); }
  /// Runs `attempt`, and keeps what it assumed only if it succeeds and that may
  /// hold.
  bool tryAssuming(function_ref<bool()> attempt);
  const Conditions &getAssumed() const { return assumed; }

  Symbols symbols;

private:
  /// How far to look back; it keeps the stack small.
  static constexpr unsigned kMaxDepth = 96;
  /// A number of 64 bits is held to this many, so that differences fit.
  static constexpr unsigned kMaxExactBits = 56;

  /// Answers, with what each assumed.
  template <typename Key, typename Answer>
  using Cache = DenseMap<Key, std::pair<Answer, Conditions>>;
  template <typename Key, typename Answer, typename Function>
  Answer remember(Cache<Key, Answer> &cache, Key key, Function find);

  /// The coordinate, on each axis of its source, of an element of `op`'s
  /// result.
  static std::optional<SmallVector<Polynomial>> mapAxes(Operation *op);
  static Polynomial moveAxes(const Polynomial &polynomial,
                             ArrayRef<Polynomial> coordinates);

  /// Congruent to each element, modulo 2 to the power of its width.
  std::optional<Polynomial> getCongruent(Value value);
  std::optional<Polynomial> derive(Operation *op);
  std::optional<Polynomial> deriveCarried(BlockArgument carried);
  std::optional<Polynomial> deriveDivision(Operation *op, bool isQuotient);
  bool isUnusedPastDivisor(Value remainder, const Polynomial &dividend,
                           const Polynomial &divisor);
  std::optional<Polynomial> getNatural(Value value);
  bool assumeFits(const Polynomial &polynomial, ArrayRef<int64_t> shape,
                  unsigned bits);

  // Masks.cpp
  std::optional<Polynomial> getSlack(arith::CmpIOp comparison, bool holds);

  // Intervals.cpp
  Interval getInterval(Variable variable);
  Interval deriveInterval(Value scalar);
  Interval deriveCounterInterval(scf::ForOp loop);
  Interval apply(Symbols::Kind kind, const Polynomial &lhs,
                 const Polynomial &rhs);

  LaunchOp launch;
  Conditions assumed;
  unsigned depth = 0;
  Cache<Value, std::optional<Polynomial>> congruents;
  Cache<Variable, Interval> intervals;
  DenseMap<Operation *, SmallVector<Conjunct>> usedElements;
};

template <typename Key, typename Answer, typename Function>
Answer Forms::remember(Cache<Key, Answer> &cache, Key key, Function find) {
  if (!cache.contains(key)) {
    llvm::SaveAndRestore deeper(depth, depth + 1);
    llvm::SaveAndRestore fresh(assumed, {});
    Answer answer = find();
    cache[key] = {answer, assumed};
  }
  const auto &[answer, conditions] = cache.at(key);
  assumed.insert(conditions.begin(), conditions.end());
  return answer;
}

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_TRITONTOTILE_RAISE_FORMS_H
