//===- PrivateArrays.cpp - A thread's memory for tiles --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/PrivateArrays.h"

#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::tile;

namespace {
/// Positions in the text of a kernel, both ends included.
struct Span {
  int64_t first = INT64_MAX, last = 0;

  bool contains(Span other) const {
    return first <= other.first && other.last <= last;
  }
  bool overlaps(Span other) const {
    return first <= other.last && other.first <= last;
  }
  void add(Span other) {
    first = std::min(first, other.first);
    last = std::max(last, other.last);
  }
};

struct SharedArray {
  memref::AllocaOp array;
  SmallVector<Span> busy;
};
} // namespace

using Spans = DenseMap<Operation *, Span>;

static Spans numberOps(gpu::GPUFuncOp kernel) {
  Spans spans;
  int64_t position = 0;
  kernel->walk([&](Operation *op, const WalkStage &) {
    spans[op].add({position, position});
    ++position;
  });
  return spans;
}

/// An array that passes from one trip to the next is also set before its loop.
/// So it lives through all of each loop that has some of its uses, but not all.
static Span getLifetime(memref::AllocaOp array, const Spans &spans) {
  Span uses;
  for (Operation *user : array->getUsers())
    uses.add(spans.at(user));
  Span lifetime = uses;
  for (Operation *user : array->getUsers())
    for (Operation *op = user; !spans.at(op).contains(uses);
         op = op->getParentOp())
      if (isa<LoopLikeOpInterface>(op))
        lifetime.add(spans.at(op));
  return lifetime;
}

static int64_t getBytes(memref::AllocaOp array) {
  return array.getType().getNumElements() * getElementBytes(array.getType());
}

int64_t tile::countPrivateBytes(gpu::GPUFuncOp kernel) {
  return llvm::sum_of(
      llvm::map_range(kernel.getOps<memref::AllocaOp>(), getBytes), int64_t{0});
}

void tile::sharePrivateArrays(gpu::GPUFuncOp kernel) {
  Spans spans = numberOps(kernel);
  auto arrays = llvm::to_vector(kernel.getOps<memref::AllocaOp>());
  llvm::sort(arrays, [&](memref::AllocaOp lhs, memref::AllocaOp rhs) {
    return std::pair(-getBytes(lhs), spans.at(lhs).first) <
           std::pair(-getBytes(rhs), spans.at(rhs).first);
  });
  SmallVector<SharedArray> kept;
  for (memref::AllocaOp array : arrays) {
    Span lifetime = getLifetime(array, spans);
    auto *host = llvm::find_if(kept, [&](SharedArray &other) {
      return other.array.getType().getElementType() ==
                 array.getType().getElementType() &&
             llvm::none_of(other.busy,
                           [&](Span busy) { return busy.overlaps(lifetime); });
    });
    if (host == kept.end()) {
      kept.push_back({array, {lifetime}});
      continue;
    }
    // All arrays are in the prologue, ahead of any use.
    host->busy.push_back(lifetime);
    array.replaceAllUsesWith(host->array.getResult());
    array.erase();
  }
}
