//===- Bounds.h - Ranges, congruences and relations -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_ANALYSIS_BOUNDS_H
#define TILE_LIB_ANALYSIS_BOUNDS_H

#include "Analysis/IntegerFacts.h"
#include "Analysis/LinearExpr.h"
#include "Analysis/Quantity.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

#include <deque>

namespace mlir::tile {

/// An argument attribute `array<i64: min, max>`, by which a kernel keeps what
/// the host knew of a scalar.
constexpr llvm::StringLiteral kRangeAttrName = "tile.range";

/// How two memrefs may share memory.
enum class Overlap { None, SameOrNone, Any };

/// The op of `arith` that `op` is, if it is a binary integer op.
std::optional<IntegerOp> getIntegerOp(Operation *op);

/// What is known at a point of a program: whatever follows from how values are
/// computed, from the conditions of the `scf.if`s round it, and from the host
/// assertions before it. Facts of a tile or a vector hold for each element.
///
/// Everything is found on demand, by looking back a bounded distance. Nothing
/// iterates to a fixed point: of a value that a loop carries, only what holds
/// in closed form is known.
class Bounds {
public:
  IntegerFacts getFacts(Quantity quantity) { return getFacts(quantity, 0); }
  std::optional<int64_t> getConstant(Quantity quantity) {
    return getFacts(quantity).getConstant();
  }

  /// The signed value of `quantity`, expanded through ops that cannot wrap.
  LinearExpr linearize(Quantity quantity) { return linearize(quantity, 0); }
  bool isNonNegative(const LinearExpr &expr) { return isNonNegative(expr, 0); }
  bool isMultipleOf(const LinearExpr &expr, int64_t factor);

  /// The outcome of a comparison, if it is always the same.
  std::optional<bool> compare(arith::CmpIPredicate predicate, Quantity lhs,
                              Quantity rhs);

  /// A power of two that divides the address of `root`'s first element.
  int64_t getAlignment(Value root) const;
  Overlap getOverlap(Value lhsRoot, Value rhsRoot) const;

private:
  friend class BoundsAnalysis;

  /// How far to look back; it keeps the stack small on long chains.
  static constexpr unsigned kMaxDepth = 48;

  void assume(Value condition, bool holds, unsigned depth = 0);
  void assumeComparison(arith::CmpIPredicate predicate, Value lhs, Value rhs);
  void refine(Quantity quantity, const IntegerFacts &facts);

  IntegerFacts getFacts(Quantity quantity, unsigned depth);
  IntegerFacts deriveOfMemRef(Quantity quantity, unsigned depth);
  IntegerFacts deriveOfArgument(BlockArgument argument, unsigned depth);
  IntegerFacts deriveOfResult(OpResult result, unsigned depth);
  IntegerFacts deriveOfCarried(BlockArgument carried, unsigned depth);

  LinearExpr linearize(Quantity quantity, unsigned depth);
  std::optional<LinearExpr> expand(Operation *op, unsigned depth);
  bool isNonNegative(const LinearExpr &expr, unsigned splits);
  bool followsFromRelations(const LinearExpr &expr);
  /// Adds the inequalities that hold of `quantity` by its definition.
  void addDefinition(Quantity quantity, SmallVectorImpl<LinearExpr> &rows);

  struct Assumptions {
    DenseMap<Quantity, IntegerFacts> facts;
    /// Each is at least zero.
    SmallVector<LinearExpr, 0> relations;
    /// What is later learnt of one side holds of the other.
    SmallVector<std::pair<Quantity, Quantity>, 0> equalities;
    DenseMap<Value, int64_t> alignments;
    DenseMap<std::pair<Value, Value>, Overlap> overlaps;
  } assumed;

  DenseMap<Quantity, IntegerFacts> factsCache;
  DenseMap<Quantity, LinearExpr> linearCache;
};

/// Finds the `Bounds` at each op. Ops may be added while it is in use, but none
/// erased.
class BoundsAnalysis {
public:
  /// What is known just before `op` runs.
  Bounds &at(Operation *op);

private:
  /// The bounds on entry to a block, and after each of its assertions.
  struct BlockBounds {
    Bounds *entry;
    SmallVector<std::pair<Operation *, Bounds *>, 0> afterAssertions;
  };

  const BlockBounds &getBlockBounds(Block *block);
  Bounds *assume(Bounds *outer, Value condition, bool holds);

  std::deque<Bounds> storage;
  DenseMap<Block *, BlockBounds> blocks;
};

} // namespace mlir::tile

#endif // TILE_LIB_ANALYSIS_BOUNDS_H
