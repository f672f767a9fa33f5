//===- Nest.h - A linalg op as a nest of loops ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_LINALGTOTILE_NEST_H
#define TILE_LIB_CONVERSION_LINALGTOTILE_NEST_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <optional>
#include <string>

namespace mlir::tile {

/// Where a nest touches a memref. Each index is a constant or a dimension, and
/// no dimension comes twice.
struct Place {
  Value memref;
  SmallVector<AffineExpr, 4> indices;

  SmallVector<unsigned> getDims() const;
  bool operator==(const Place &) const = default;
};

/// A memref operand. The dimensions of its place are the loops of the op.
struct Operand {
  Place place;
  BlockArgument argument;
};

struct Output : Operand {
  Value yielded;
  /// Whether several iterations write each element.
  bool isReduced = false;
  /// What one iteration contributes to a reduced output, and by which op. In a
  /// selection, all but a running extreme have no kind.
  Value term;
  std::optional<vector::CombiningKind> kind;
};

/// How a nest runs its reduction loops.
enum class Method {
  /// It has none.
  Map,
  /// In any order: each reduced output has a `term` and a `kind`.
  Combine,
  /// As `Combine`, but the only term is a product that `tile.dot` can sum.
  Contract,
  /// As an argmax: the outputs take the terms of the iteration with the best
  /// key.
  Select,
  /// One iteration after the other.
  InOrder,
  /// The same, but an iteration may read what an earlier one wrote.
  InMemory,
};

struct Contraction {
  struct Factor {
    unsigned input = 0;
    /// The op that converts the input to the type of the product, if any.
    Operation *cast = nullptr;
  };
  Factor lhs, rhs;
  /// The loops that a `tile.dot` spans.
  unsigned m = 0, n = 0, k = 0;
};

struct Selection {
  /// The output that holds the best key so far.
  unsigned best = 0;
  /// Whether a key wins against that one. `keyOperand` is the key's side.
  Operation *comparison = nullptr;
  unsigned keyOperand = 0;
};

/// What the conversion needs to know of a structured op on memrefs.
struct Nest {
  Operation *op = nullptr;
  Block *body = nullptr;
  SmallVector<OpFoldResult> sizes;
  /// The loops whose iterations may depend on each other.
  SmallVector<unsigned> reductionLoops;
  SmallVector<Operand, 2> inputs;
  SmallVector<Output, 1> outputs;
  /// The memrefs that the body reads at indices of its own.
  SmallVector<Value> gathered;
  /// The loop of each `linalg.index`.
  DenseMap<Operation *, unsigned> indexOps;

  Method method = Method::Map;
  Contraction contraction;
  Selection selection;

  SmallVector<const Operand *> getOperands() const;
};

/// Why `op` of the linalg dialect cannot be converted; nothing if it can.
std::optional<std::string> whyNotConvertible(Operation *op);

/// Describes a convertible structured op on memrefs. The op may no longer
/// verify afterwards, so it must be replaced.
Nest analyzeNest(Operation *op);

/// Chooses the fastest method that gives the results of running in order, up to
/// the rounding of sums and products.
void chooseMethod(Nest &nest);

/// The memref that `memref` is a view of, or itself.
Value getViewedBuffer(Value memref);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_LINALGTOTILE_NEST_H
