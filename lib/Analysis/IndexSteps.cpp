//===- IndexSteps.cpp - How indices change along a tile -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/IndexSteps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace mlir::tile;

namespace {
/// Finds how much an integer tile grows from each element to the next along an
/// axis, if that is always the same.
class StepFinder {
public:
  using Step = std::optional<int64_t>;

  explicit StepFinder(Bounds &bounds) : bounds(bounds) {}

  Step find(Value tile, int64_t axis) {
    if (!isTileType(tile.getType()) || getShape(tile.getType())[axis] == 1)
      return 0;
    // Nothing is known of a tile while it is being looked into, or past a limit
    // that keeps the stack small.
    auto [entry, isNew] = steps.try_emplace({tile, axis});
    if (!isNew || steps.size() > kMaxTiles)
      return entry->second;
    Step step = derive(tile, axis);
    return steps[{tile, axis}] = step;
  }

  bool isExact = true;

private:
  static constexpr size_t kMaxTiles = 128;

  Step derive(Value tile, int64_t axis);
  Step deriveOfElementwise(Operation *op, int64_t axis);
  Step deriveOfCarried(BlockArgument carried, int64_t axis);

  Bounds &bounds;
  DenseMap<std::pair<Value, int64_t>, Step> steps;
};
} // namespace

static StepFinder::Step getStepOfConstant(DenseElementsAttr values,
                                          int64_t axis) {
  if (values.isSplat())
    return 0;
  auto integers = dyn_cast<DenseIntElementsAttr>(values);
  if (!integers)
    return std::nullopt;
  ArrayRef<int64_t> shape = values.getType().getShape();
  int64_t pitch = llvm::product_of(shape.drop_front(axis + 1));
  auto getGain = [&](int64_t at) {
    return integers.begin()[at + pitch] - integers.begin()[at];
  };
  for (int64_t at : llvm::seq(values.getNumElements()))
    if (at / pitch % shape[axis] + 1 < shape[axis] && getGain(at) != getGain(0))
      return std::nullopt;
  return getGain(0).getSExtValue();
}

/// Indices that a loop moves along as a whole keep their step.
StepFinder::Step StepFinder::deriveOfCarried(BlockArgument carried,
                                             int64_t axis) {
  auto loop = dyn_cast<scf::ForOp>(carried.getOwner()->getParentOp());
  if (!loop)
    return std::nullopt;
  auto sum = loop.getTiedLoopYieldedValue(carried)
                 ->get()
                 .getDefiningOp<arith::AddIOp>();
  if (!sum || !llvm::is_contained(sum->getOperands(), carried) ||
      find(sum->getOperand(sum.getLhs() == carried ? 1 : 0), axis) != 0)
    return std::nullopt;
  return find(loop.getTiedLoopInit(carried)->get(), axis);
}

/// A cast keeps the step unless it extends values that wrapped on the way.
static bool keepsStep(Bounds &bounds, Operation *cast, int64_t step) {
  IntegerFacts source = bounds.getFacts(cast->getOperand(0));
  unsigned bits = source.getBits();
  if (Quantity(cast->getResult(0)).getBits() <= bits)
    return true;
  if (isa<arith::ExtUIOp, arith::IndexCastUIOp>(cast) &&
      !source.isNonNegative())
    return false;
  return llvm::isIntN(bits, step) &&
         llvm::isIntN(bits, source.getMin() + step) &&
         llvm::isIntN(bits, source.getMax() + step);
}

StepFinder::Step StepFinder::deriveOfElementwise(Operation *op, int64_t axis) {
  SmallVector<int64_t> operands;
  for (Value operand : op->getOperands()) {
    Step step = find(operand, axis);
    if (!step)
      return std::nullopt;
    operands.push_back(*step);
  }
  if (llvm::all_of(operands, [](int64_t step) { return step == 0; }))
    return 0;
  if (isa<arith::ExtSIOp, arith::ExtUIOp, arith::IndexCastOp,
          arith::IndexCastUIOp, arith::TruncIOp>(op)) {
    isExact &= keepsStep(bounds, op, operands[0]);
    return operands[0];
  }
  if (isa<arith::AddIOp>(op))
    return llvm::checkedAdd(operands[0], operands[1]);
  if (isa<arith::SubIOp>(op))
    return llvm::checkedSub(operands[0], operands[1]);
  // Folding has put a constant factor last.
  if (isa<arith::MulIOp>(op))
    if (std::optional<int64_t> factor = bounds.getConstant(op->getOperand(1)))
      return llvm::checkedMul(operands[0], *factor);
  return std::nullopt;
}

StepFinder::Step StepFinder::derive(Value tile, int64_t axis) {
  if (auto carried = dyn_cast<BlockArgument>(tile))
    return deriveOfCarried(carried, axis);
  return TypeSwitch<Operation *, Step>(tile.getDefiningOp())
      .Case([](IotaOp) { return 1; })
      .Case([&](arith::ConstantOp op) {
        return getStepOfConstant(cast<DenseElementsAttr>(op.getValue()), axis);
      })
      .Case([&](BroadcastOp op) -> Step {
        const auto *dim = llvm::find(op.getDims(), axis);
        if (dim == op.getDims().end())
          return 0;
        return find(op.getSource(), dim - op.getDims().begin());
      })
      .Case([&](TransposeOp op) {
        return find(op.getSource(), op.getPermutation()[axis]);
      })
      .Case([&](ConvertLayoutOp op) { return find(op.getSource(), axis); })
      .Default([&](Operation *op) {
        return op->hasTrait<OpTrait::Elementwise>()
                   ? deriveOfElementwise(op, axis)
                   : std::nullopt;
      });
}

std::optional<CountingIndex>
tile::findCountingIndex(Bounds &bounds, IndexedAccessOpInterface access,
                        int64_t axis) {
  StepFinder finder(bounds);
  std::optional<unsigned> counting;
  for (auto [dim, indices] : llvm::enumerate(access.getIndices())) {
    StepFinder::Step step = finder.find(indices, axis);
    if (step == 0)
      continue;
    if (step != 1 || counting)
      return std::nullopt;
    counting = dim;
  }
  if (!counting)
    return std::nullopt;
  return CountingIndex{*counting, finder.isExact};
}

std::optional<int64_t> tile::getAxisStride(Bounds &bounds,
                                           IndexedAccessOpInterface access,
                                           int64_t axis) {
  std::optional<CountingIndex> index = findCountingIndex(bounds, access, axis);
  if (!index)
    return std::nullopt;
  return bounds.getConstant(
      Quantity::getStride(access.getMemref(), index->dim));
}
