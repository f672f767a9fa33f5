//===- LowerProducer.cpp - Producers and their rings ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/AsyncOps.h"
#include "Conversion/TileToGPU/SharedAccess.h"
#include "Dialect/Tile/Transforms/Streams.h"

// The first row of a ring has a barrier for each slot that trips when the slot
// is full, and the second one that trips when it is empty. Each side counts the
// slots that it has taken, up to twice their number: a barrier tells only the
// parity of its trips.

using namespace mlir;
using namespace mlir::tile;

/// The most rows that one tensor copy moves.
static constexpr int64_t kMaxBoxRows = 256;

static int64_t getNumSlots(Value ring) {
  return cast<MemRefType>(ring.getType()).getDimSize(1);
}

Value Distributor::getRingBarrier(Value ring, RingSide side, Value slot) {
  return async().getAddress(
      scalars.at(ring),
      index().add(slot, side == RingSide::Full ? 0 : getNumSlots(ring)));
}

LogicalResult Distributor::lower(ProducerOp op) {
  const std::optional<Roles> &roles = kernel.getRoles();
  if (!roles)
    return op.emitOpError("needs a chip with a tensor unit, and registers for "
                          "more threads");
  IndexBuilder build = index();
  int64_t subgroups = kernel.getProgramThreads() / target.subgroupSize;
  Value subgroup = kernel.getSubgroupId();
  Value isFirstProducer = build.eq(subgroup, subgroups);
  auto guardByOneLane = [&](function_ref<void()> body) {
    guard(isFirstProducer, [&] {
      return guard(async().electLane(), [&] {
        body();
        return Value();
      });
    });
  };

  for (Value ring : op.getRings()) {
    Value counter = kernel.allocatePrivate(loc, builder.getIndexType(), 1);
    writeArray(ringCounters[ring] = counter, build.get(0), build.get(0));
  }
  guardByOneLane([&] {
    for (Value ring : op.getRings()) {
      for (int64_t slot : llvm::seq(getNumSlots(ring))) {
        Value number = build.get(slot);
        async().initBarrier(getRingBarrier(ring, RingSide::Full, number), 1);
        async().initBarrier(getRingBarrier(ring, RingSide::Empty, number),
                            subgroups);
      }
    }
    async().publishSharedWrites();
  });
  gpu::BarrierOp::create(builder, loc);

  // The rest of the launch goes into the consumers' branch.
  auto branch = scf::IfOp::create(builder, loc, build.le(subgroups, subgroup),
                                  /*withElseRegion=*/true);
  builder.setInsertionPoint(branch.thenYield());
  async().changeRegisters(roles->startRegisters, roles->producerRegisters);
  LogicalResult result = success();
  guardByOneLane([&] {
    result = lowerBlock(*op.getBody());
    leaveLoop();
  });
  builder.setInsertionPoint(branch.elseYield());
  async().changeRegisters(roles->startRegisters, roles->consumerRegisters);
  return result;
}

Value Distributor::takeSlot(Value ring, RingSide side) {
  leaveLoop();
  IndexBuilder build = index();
  int64_t slots = getNumSlots(ring);
  Value counter = ringCounters.at(ring), zero = build.get(0);
  Value count = build.apply<arith::MinUIOp>(
      readArray(counter, zero, builder.getIndexType(), 1), 2 * slots - 1);
  writeArray(counter, zero, build.remU(build.add(count, 1), 2 * slots));
  Value slot = build.remU(count, slots);
  // At the start, a barrier counts as having made the trip before its first.
  async().waitForBarrier(
      getRingBarrier(ring, side, slot),
      build.apply<arith::XOrIOp>(build.divU(count, slots),
                                 side == RingSide::Empty ? 1 : 0));
  return slot;
}

void Distributor::lower(RingAcquireOp op) {
  Value slot = scalars[op] = takeSlot(op.getRing(), RingSide::Empty);
  async().expectBytes(getRingBarrier(op.getRing(), RingSide::Full, slot),
                      op.getBytes());
}

void Distributor::lower(RingWaitOp op) {
  scalars[op] = takeSlot(op.getRing(), RingSide::Full);
}

/// One lane speaks for its subgroup, whose products complete together.
void Distributor::lower(RingReleaseOp op) {
  leaveLoop();
  IndexBuilder build = index();
  Value slot = getScalar(op.getSlot());
  Value speaks =
      build.eq(build.remU(kernel.getThreadId(), target.subgroupSize), 0);
  async().arriveAtBarrier(
      getRingBarrier(op.getRing(), RingSide::Empty, slot),
      build.both(speaks, build.isBelow(slot, getNumSlots(op.getRing()))));
}

void Distributor::lowerTensorCopy(CopyOp op) {
  leaveLoop();
  IndexBuilder build = index();
  PanelAccess access(*this, op.getBuffer(), op.getSlot(), op.getTransposed());
  const Panels &panels = access.panels;
  int64_t boxRows = std::min(panels.rows, kMaxBoxRows);
  while (panels.rows % boxRows != 0)
    boxRows -= 8;

  // The descriptor has the contiguous dimension last.
  auto order = llvm::to_vector(llvm::seq<unsigned>(op.getIndices().size()));
  if (op.getTransposed())
    std::swap(order.end()[-1], order.end()[-2]);
  Value descriptor =
      kernel.captureDescriptor(op.getMemref(), order, boxRows, panels.width);
  // What lies further off is outside all the same.
  SmallVector<Value> start = llvm::map_to_vector(order, [&](unsigned dim) {
    return build.min(
        build.max(getScalar(op.getIndices()[dim]), -kMaxTensorSize),
        kMaxTensorSize);
  });
  Value barrier =
      getRingBarrier(op.getRing(), RingSide::Full, getScalar(op.getSlot()));
  for (int64_t panel : llvm::seq(panels.count)) {
    for (int64_t row = 0; row < panels.rows; row += boxRows) {
      PanelAccess::Coordinates at = {build.get(row),
                                     build.get(panel * panels.width)};
      SmallVector<Value> box = start;
      for (auto [coordinate, offset] :
           llvm::zip_equal(MutableArrayRef(box).take_back(2), at))
        coordinate = build.add(coordinate, offset);
      if (op.getTransposed())
        std::swap(at[0], at[1]);
      async().copyTensor(access.getAddress(at), descriptor, box, barrier);
    }
  }
}
