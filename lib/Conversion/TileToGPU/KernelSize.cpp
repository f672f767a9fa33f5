//===- KernelSize.cpp - The limit on a kernel's instructions --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/KernelSize.h"

#include "Dialect/Tile/Transforms/Transforms.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::tile;

static constexpr int64_t kMaxInstructions = int64_t{1} << 19;

/// Whether `op` becomes a whole routine, not a short expansion.
static bool isRoutine(Operation *op) {
  using namespace math;
  if (isa<ErfOp, ExpOp, Exp2Op, LogOp, Log2Op, Log10Op, TanhOp>(op))
    return getElementTypeOrSelf(op->getResult(0)).isF64();
  return isa<AcosOp, AcoshOp, AsinOp, AsinhOp, AtanOp, Atan2Op, AtanhOp, CbrtOp,
             CosOp, CoshOp, ErfcOp, ExpM1Op, FPowIOp, Log1pOp, PowFOp, SinOp,
             SincosOp, SinhOp, TanOp, arith::RemFOp>(op);
}

static int64_t estimateSize(Operation *op) {
  constexpr int64_t kRoutineSize = 64;
  if (!isRoutine(op))
    return estimateInstructions(op);
  auto vector = dyn_cast<VectorType>(op->getResult(0).getType());
  return (vector ? vector.getNumElements() : 1) * kRoutineSize;
}

static LogicalResult refuse(Location loc, StringRef degree, int64_t size) {
  return emitError(loc) << "the launch would take " << degree << ' ' << size
                        << " instructions, but the limit is "
                        << kMaxInstructions
                        << "; use loops, or split it into several launches";
}

LogicalResult tile::checkSize(gpu::GPUFuncOp kernel, Location loc) {
  int64_t size = 0;
  kernel.walk([&](Operation *op) { size += estimateSize(op); });
  return size <= kMaxInstructions ? success() : refuse(loc, "about", size);
}

void SizeMeter::notifyOperationInserted(Operation *op, OpBuilder::InsertPoint) {
  size += estimateSize(op);
}

LogicalResult SizeMeter::check(Location loc) const {
  // Simplifying removes up to half.
  constexpr int64_t kMaxUnsimplified = 2 * kMaxInstructions;
  return size <= kMaxUnsimplified ? success()
                                  : refuse(loc, "over", kMaxUnsimplified);
}
