//===- LowerReduce.cpp - Reductions within a subgroup ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/Distributor.h"
#include "Dialect/Tile/Transforms/Identity.h"

#include "Dialect/Tile/IR/TileLayout.h"
#include "Dialect/Tile/Transforms/Utils.h"

using namespace mlir;
using namespace mlir::tile;
using vector::CombiningKind;

/// No step here may fuse with a multiply: lanes would then round differently,
/// and disagree on a value that is meant to be uniform.
Value Distributor::reduceAcrossLanes(CombiningKind kind, Value value,
                                     int64_t count, int64_t stride) {
  if (getElementBytes(value.getType()) == 4)
    return gpu::SubgroupReduceOp::create(
        builder, loc, value,
        *gpu::symbolizeAllReduceOperation(vector::stringifyCombiningKind(kind)),
        /*uniform=*/true, count, stride);
  for (int64_t distance = stride; distance < count * stride; distance *= 2)
    value = vector::makeArithReduction(
        builder, loc, kind, value,
        shuffle(value, gpu::ShuffleMode::XOR, index().get(distance)));
  return value;
}

void Distributor::lowerReduction(CombiningKind kind, Value source, int64_t axis,
                                 Value result) {
  auto type = cast<RankedTensorType>(source.getType());
  Type element = type.getElementType();
  Layout layout = *getLayout(type);
  Value identity = arith::ConstantOp::create(kernel.getPrologue(), loc,
                                             getIdentity(kind, element));

  // Each thread combines what it holds, into one total for each register of the
  // result. The totals start before the open loop, so that this can join it.
  int64_t numTotals = layout.reduceWithinSubgroups(axis).getNumRegisters();
  Value totals = kernel.allocatePrivate(loc, element, numTotals);
  {
    std::optional<ChunkLoop> open = std::exchange(loop, std::nullopt);
    OpBuilder::InsertionGuard restore(builder);
    if (open && open->op)
      builder.setInsertionPoint(open->op);
    enterLoop(result);
    Value start = splat(identity, loop->size);
    writeArray(totals, getFirstRegister(), start);
    loop = std::move(open);
  }

  enterLoop(source);
  SmallVector<Value> values = getElements(getChunk(source));
  for (auto [position, value] : llvm::enumerate(values))
    value = index().select(isVisible(axis, position, type.getDimSize(axis)),
                           value, identity);
  if (layout.getRunDim() != axis)
    values = {concatenate(values)};
  auto keptDims = llvm::to_vector(llvm::seq(type.getRank()));
  keptDims.erase(keptDims.begin() + axis);
  Value position = getFirstRegister(keptDims);
  Value total =
      readArray(totals, position, element, loop->size / std::ssize(values));
  for (Value value : values) {
    total = vector::makeArithReduction(builder, loc, kind, total, value);
    if (Operation *step = total.getDefiningOp())
      allowFusion(step);
  }
  writeArray(totals, position, total);
  leaveLoop();

  enterLoop(result);
  values =
      getElements(readArray(totals, getFirstRegister(), element, loop->size));
  int64_t stride = 1;
  for (const LayoutDigit &digit : layout.lanes) {
    if (digit.movesAlong(axis))
      for (Value &value : values)
        value = reduceAcrossLanes(kind, value, digit.size, stride);
    stride *= digit.size;
  }
  setChunk(result, concatenate(values));
}
