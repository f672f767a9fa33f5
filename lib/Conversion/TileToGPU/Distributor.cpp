//===- Distributor.cpp - Loops, chunks and coordinates --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/Distributor.h"

#include "Conversion/GPUForm.h"
#include "Conversion/TileToGPU/AsyncOps.h"
#include "Conversion/TileToGPU/MatrixOps.h"
#include "Dialect/Tile/IR/TileLayout.h"
#include "Dialect/Tile/Transforms/Packing.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/TypeSwitch.h"

#include <numeric>

using namespace mlir;
using namespace mlir::tile;

Distributor::Distributor(Kernel &kernel, BoundsAnalysis &analysis,
                         const TargetInfo &target, bool fusesMultiplyAdd)
    : kernel(kernel), analysis(analysis), target(target),
      fusesMultiplyAdd(fusesMultiplyAdd),
      builder(kernel.getFunction().front().getTerminator(), &meter),
      loc(kernel.getFunction().getLoc()) {}

LogicalResult Distributor::lower(LaunchOp op) {
  launch = op;
  for (auto [axis, id] : llvm::enumerate(launch.getIds()))
    scalars[id] = kernel.getProgramId(axis);
  if (failed(lowerBlock(*launch.getBody())))
    return failure();
  leaveLoop();
  return success();
}

AsyncOps Distributor::async() { return AsyncOps(index()); }

LogicalResult Distributor::lowerBlock(Block &block) {
  for (Operation &op : block) {
    loc = op.getLoc();
    if (op.hasTrait<OpTrait::IsTerminator>())
      continue;
    if (failed(lowerOp(&op)) || failed(meter.check(launch.getLoc())))
      return failure();
  }
  return success();
}

LogicalResult Distributor::lowerOp(Operation *op) {
  // Accesses look through views, and read the operands of those.
  if (isa<ViewOp>(op) ||
      (op->getNumResults() == 1 && isRecomputed(op->getResult(0))))
    return success();
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<MmaOp, ProducerOp, scf::ForOp, scf::IfOp, scf::WhileOp>(
          [&](auto typed) { return lower(typed); })
      .Case<ReshapeOp, TransposeOp>([&](Operation *) {
        lowerRelabeling(op);
        return success();
      })
      .Case<ConvertLayoutOp, RemapOp>([&](Operation *) {
        lowerMove(op, op->getOperands().drop_front());
        return success();
      })
      .Case<AtomicOp, AtomicCASOp, BroadcastOp, CopyOp, CopyWaitOp,
            FinishScanOp, GatherOp, LoadOp, MmaWaitOp, PanelStoreOp,
            PartialScanOp, RingAcquireOp, RingReleaseOp, RingWaitOp, ScatterOp,
            SharedLoadOp, SharedRemapOp, SharedStoreOp, SharedStorePartOp,
            StoreOp, cf::AssertOp>([&](auto typed) {
        lower(typed);
        return success();
      })
      .Case<PartialReduceOp, ReduceOp>([&](auto reduce) -> LogicalResult {
        if (getElementBytes(reduce.getSource().getType()) < 4 ||
            reduce.getSource().getType().getElementType().isIndex())
          return op->emitOpError(
              "must have been widened by tile-insert-checks");
        lowerReduction(reduce.getKind(), reduce.getSource(), reduce.getAxis(),
                       reduce.getResult());
        return success();
      })
      .Case([&](SharedAllocOp buffer) {
        scalars[buffer] = kernel.getSharedView(buffer);
        return success();
      })
      .Case([&](BarrierOp) {
        leaveLoop();
        if (kernel.getRoles())
          async().synchronize(kernel.getProgramThreads());
        else
          gpu::BarrierOp::create(builder, loc);
        return success();
      })
      .Default([&](Operation *) -> LogicalResult {
        if (!isa_and_present<arith::ArithDialect, math::MathDialect>(
                op->getDialect()) &&
            !isa<gpu::ThreadIdOp>(op))
          return op->emitOpError("cannot be lowered inside a launch");
        if (isTileType(op->getResult(0).getType()))
          lowerElementwise(op);
        else
          lowerScalarOp(op);
        return success();
      });
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

/// The widest access of the narrowest type is the largest useful chunk.
int64_t Distributor::getChunkSize(const Layout &layout) const {
  return std::gcd(layout.getRunLength(), target.maxAccessBytes);
}

void Distributor::enterLoop(const Layout &layout) {
  if (loop && loop->layout == layout)
    return;
  leaveLoop();
  IndexBuilder build = index();
  int64_t size = getChunkSize(layout);
  loop = ChunkLoop();
  loop->layout = layout;
  loop->size = size;
  loop->counter = build.get(0);
  int64_t count = layout.getNumRegisters() / size;
  if (count == 1)
    return;
  Value end = build.get(count);
  loop->op = scf::ForOp::create(builder, loc, loop->counter, end, build.get(1));
  // No barrier parts the accesses in here, so they meet only within a slot.
  loop->op->setAttr(kIndependentAttrName, builder.getUnitAttr());
  loop->counter = loop->op.getInductionVar();
  builder.setInsertionPoint(loop->op.getBody()->getTerminator());
}

void Distributor::enterLoop(Value tile) {
  if (std::optional<Layout> layout = getLayout(tile.getType()))
    return enterLoop(*layout);
  enterLoop(getUniformLayout(kernel.getProgramThreads(), target));
}

void Distributor::leaveLoop() {
  if (loop && loop->op)
    builder.setInsertionPointAfter(loop->op);
  loop.reset();
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

Value Distributor::getScalar(Quantity quantity) {
  if (isDefinedOutside(quantity.getValue(), launch))
    return kernel.capture(quantity);
  return scalars.at(quantity.getValue());
}

Value Distributor::getChunk(Value tile) {
  if (!isTileType(tile.getType()))
    return getScalar(tile);
  if (Value chunk = loop->chunks.lookup(tile))
    return chunk;
  Value chunk;
  if (isRecomputed(tile))
    chunk = recompute(tile);
  else if (!loop->op && definitions.contains(tile))
    chunk = definitions.at(tile).chunk;
  else
    chunk = readArray(getArray(tile), getFirstRegister(),
                      getElementTypeOrSelf(tile), loop->size);
  return loop->chunks[tile] = chunk;
}

void Distributor::setChunk(Value tile, Value chunk) {
  if (!isTileType(tile.getType())) {
    scalars[tile] = chunk;
    return;
  }
  loop->chunks[tile] = chunk;
  Value firstRegister = getFirstRegister();
  definitions[tile] = {chunk, firstRegister,
                       &*std::prev(builder.getInsertionPoint())};
}

Value Distributor::allocateArray(Value tile) {
  return kernel.allocatePrivate(tile.getLoc(), getElementTypeOrSelf(tile),
                                getLayout(tile.getType())->getNumRegisters());
}

Value Distributor::getArray(Value tile) {
  if (Value array = arrays.lookup(tile))
    return array;
  Value array = allocateArray(tile);
  if (isRecomputed(tile)) {
    // This fills the array where it is used, which no other use may rely on.
    enterLoop(tile);
    Value chunk = getChunk(tile);
    writeArray(array, getFirstRegister(), chunk);
    leaveLoop();
    return array;
  }
  Definition definition = definitions.at(tile);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointAfter(definition.after);
  writeArray(array, definition.firstRegister, definition.chunk);
  return arrays[tile] = array;
}

Type Distributor::getChunkType(Type element, int64_t count) {
  return count == 1 ? element : VectorType::get({count}, element);
}

/// Converts between an element type and its `getStorageType`.
static Value convertStorage(OpBuilder &builder, Location loc, Value value,
                            Type element) {
  Type from = getElementTypeOrSelf(value);
  Type type = withElementType(value.getType(), element);
  if (from == element)
    return value;
  if (from.isIndex() || element.isIndex())
    return arith::IndexCastOp::create(builder, loc, type, value);
  if (from.isInteger(1))
    return arith::ExtUIOp::create(builder, loc, type, value);
  // LLVM would turn a truncation of loaded bytes into a load of packed bits.
  return arith::CmpIOp::create(
      builder, loc, arith::CmpIPredicate::ne, value,
      createIntConstant(builder, loc, value.getType(), 0));
}

Value Distributor::readArray(Value array, Value position, Type element,
                             int64_t count) {
  Value stored;
  if (count == 1) {
    stored = memref::LoadOp::create(builder, loc, array, position);
  } else {
    auto load = vector::LoadOp::create(
        builder, loc, VectorType::get({count}, getElementTypeOrSelf(array)),
        array, position);
    load.setAlignment(
        std::min(count * getElementBytes(element), target.maxAccessBytes));
    stored = load;
  }
  return convertStorage(builder, loc, stored, element);
}

Operation *Distributor::writeArray(Value array, Value position, Value chunk) {
  Value stored =
      convertStorage(builder, loc, chunk, getElementTypeOrSelf(array));
  auto type = dyn_cast<VectorType>(stored.getType());
  if (!type)
    return memref::StoreOp::create(builder, loc, stored, array, position);
  auto store = vector::StoreOp::create(builder, loc, stored, array, position);
  store.setAlignment(std::min(type.getNumElements() * getElementBytes(type),
                              target.maxAccessBytes));
  return store;
}

Value Distributor::getZero(Type element) {
  return arith::ConstantOp::create(builder, loc, builder.getZeroAttr(element));
}

Value Distributor::splat(Value scalar, int64_t count) {
  if (count == 1)
    return scalar;
  return vector::BroadcastOp::create(
      builder, loc, getChunkType(scalar.getType(), count), scalar);
}

SmallVector<Value> Distributor::getElements(Value chunk) {
  if (!isa<VectorType>(chunk.getType()))
    return {chunk};
  return tile::getElements(builder, loc, chunk);
}

Value Distributor::slice(Value chunk, int64_t first, int64_t count) {
  if (count == loop->size)
    return chunk;
  return concatenate(ArrayRef<Value>(getElements(chunk)).slice(first, count));
}

Value Distributor::concatenate(ArrayRef<Value> parts) {
  if (parts.size() == 1)
    return parts.front();
  SmallVector<Value> elements;
  for (Value part : parts)
    elements.append(getElements(part));
  return builder.createOrFold<vector::FromElementsOp>(
      loc, getChunkType(elements.front().getType(), elements.size()), elements);
}

Value Distributor::guard(Value condition, function_ref<Value()> body,
                         function_ref<Value()> otherwise) {
  if (matchPattern(condition, m_One()))
    return body();
  // The bodies build with our own builder, which the op's hands to them.
  auto fill = [&](function_ref<Value()> part) {
    return [=, this](OpBuilder &, Location) {
      Value value = part();
      scf::YieldOp::create(builder, loc,
                           value ? ValueRange(value) : ValueRange());
    };
  };
  scf::IfOp branch =
      otherwise ? scf::IfOp::create(builder, loc, condition, fill(body),
                                    fill(otherwise))
                : scf::IfOp::create(builder, loc, condition, fill(body));
  return branch.getNumResults() ? branch.getResult(0) : Value();
}
