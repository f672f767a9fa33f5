//===- LowerIndexed.cpp - Gathers, scatters and atomics -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/Distributor.h"

#include "Analysis/Hazards.h"
#include "Analysis/IndexSteps.h"
#include "Conversion/GPUForm.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::tile;

/// The addresses and guards of one access, for the current chunk.
class Distributor::IndexedAccess {
public:
  IndexedAccess(Distributor &distributor, IndexedAccessOpInterface op);

  /// Emits the access, at `position`, of `count` elements of the chunk from
  /// `first` on. It may return them.
  using Emitter =
      function_ref<Value(Value position, int64_t first, int64_t count)>;

  /// Covers the chunk with accesses of up to `width` elements. Given a `pad`,
  /// it returns the chunk that they read.
  Value cover(Emitter emit, int64_t width, Value pad);

  Value buffer;

private:
  Value isInside(int64_t element);
  /// Whether the mask and the tile's shape let the element take part.
  Value isWanted(int64_t element);
  Value getPosition(int64_t element);
  Value canGoWide(int64_t first, int64_t width, CountingIndex counting);

  Distributor &distributor;
  IndexBuilder build;
  IndexedAccessOpInterface op;
  Value start, isActive;
  /// For each dimension, the index of each element.
  SmallVector<SmallVector<Value>> indices;
  SmallVector<Value> masks;
};

Distributor::IndexedAccess::IndexedAccess(Distributor &distributor,
                                          IndexedAccessOpInterface op)
    : distributor(distributor), build(distributor.index()), op(op) {
  buffer = distributor.kernel.captureBuffer(getRoot(op.getMemref()));
  std::tie(start, isActive) = distributor.locateView(op.getMemref());
  if (!isa<GatherOp>(op))
    isActive = build.both(isActive, distributor.isFirstHolder());
  auto getEach = [&](Value operand) {
    SmallVector<Value> elements =
        distributor.getElements(distributor.getChunk(operand));
    elements.resize(distributor.loop->size, Value(elements.front()));
    return elements;
  };
  indices = llvm::map_to_vector(op.getIndices(), getEach);
  if (op.getMask())
    masks = getEach(op.getMask());
}

Value Distributor::IndexedAccess::isInside(int64_t element) {
  Value inside = isActive;
  for (auto [dim, each] : llvm::enumerate(indices)) {
    Value size = distributor.getScalar(Quantity::getSize(op.getMemref(), dim));
    inside =
        build.both(inside, build.isBelow(build.toIndex(each[element]), size));
  }
  return inside;
}

Value Distributor::IndexedAccess::isWanted(int64_t element) {
  Value wanted = masks.empty() ? build.getTrue() : masks[element];
  for (auto [axis, extent] : llvm::enumerate(getShape(op.getValue().getType())))
    wanted = build.both(wanted, distributor.isVisible(axis, element, extent));
  return wanted;
}

Value Distributor::IndexedAccess::getPosition(int64_t element) {
  Value position = start;
  for (auto [dim, each] : llvm::enumerate(indices)) {
    Value stride =
        distributor.getScalar(Quantity::getStride(op.getMemref(), dim));
    position =
        build.add(position, build.mul(build.toIndex(each[element]), stride));
  }
  return position;
}

/// Had the indices wrapped, the last would be negative, and so outside.
Value Distributor::IndexedAccess::canGoWide(int64_t first, int64_t width,
                                            CountingIndex counting) {
  Value can = build.both(isInside(first), isWanted(first));
  can = build.both(can, isInside(first + width - 1));
  for (int64_t step : llvm::seq<int64_t>(1, width)) {
    can = build.both(can, isWanted(first + step));
    if (counting.isExact)
      continue;
    for (auto [dim, each] : llvm::enumerate(indices)) {
      Value gain =
          createIntConstant(build.builder, build.loc, each[first].getType(),
                            dim == counting.dim ? step : 0);
      can = build.both(
          can, build.eq(each[first + step], build.add(each[first], gain)));
    }
  }
  return build.both(can, build.eq(build.remU(getPosition(first), width), 0));
}

Value Distributor::IndexedAccess::cover(Emitter emit, int64_t width,
                                        Value pad) {
  std::optional<CountingIndex> counting;
  if (width > 1)
    counting = findCountingIndex(distributor.analysis.at(op), op,
                                 distributor.loop->layout.getRunDim());
  width = counting ? std::min(width, distributor.loop->size) : 1;

  auto getPad = [&] { return pad; };
  SmallVector<Value> parts;
  for (int64_t first = 0; first < distributor.loop->size; first += width) {
    auto emitSingly = [&] {
      SmallVector<Value> singles;
      for (int64_t element : llvm::seq(first, first + width)) {
        Value wanted = isWanted(element);
        singles.push_back(distributor.guard(
            build.both(wanted, isInside(element)),
            [&] { return emit(getPosition(element), element, 1); },
            pad ? function_ref<Value()>(getPad) : nullptr));
      }
      return pad ? distributor.concatenate(singles) : Value();
    };
    auto emitWide = [&] { return emit(getPosition(first), first, width); };
    parts.push_back(width == 1
                        ? emitSingly()
                        : distributor.guard(canGoWide(first, width, *counting),
                                            emitWide, emitSingly));
  }
  return pad ? distributor.concatenate(parts) : Value();
}

void Distributor::lower(GatherOp op) {
  enterLoop(op.getValue());
  Type element = getElementTypeOrSelf(op.getValue());
  Value pad = op.getPad() ? getScalar(op.getPad()) : getZero(element);
  IndexedAccess access(*this, op);
  auto load = [&](Value position, int64_t, int64_t count) {
    return readArray(access.buffer, position, element, count);
  };
  setChunk(op, access.cover(load, op.getWidth(), pad));
}

void Distributor::lower(ScatterOp op) {
  enterLoop(op.getValue());
  Value chunk = getChunk(op.getValue());
  IndexedAccess access(*this, op);
  auto store = [&](Value position, int64_t first, int64_t count) {
    writeArray(access.buffer, position, slice(chunk, first, count))
        ->setAttr(kUnorderedAttrName, builder.getUnitAttr());
    return Value();
  };
  access.cover(store, op.getWidth(), /*pad=*/nullptr);
}

void Distributor::lowerAtomic(IndexedAccessOpInterface op, MemoryOrder order,
                              AtomicEmitter emit) {
  // The barriers that make these cover the whole program are in place.
  auto fence = [&](LLVM::AtomicOrdering ordering) {
    leaveLoop();
    LLVM::FenceOp::create(builder, loc, ordering, kDeviceScopeName);
  };
  if (releases(order))
    fence(LLVM::AtomicOrdering::release);

  Value old = op->getResult(0);
  enterLoop(old);
  // Chunks that are first read under a guard would not outlive it.
  for (Value operand : op->getOperands())
    if (operand != op.getMemref())
      getChunk(operand);
  Value pad = old.use_empty() ? Value() : getZero(getElementTypeOrSelf(old));
  IndexedAccess access(*this, op);
  auto update = [&](Value position, int64_t element, int64_t) {
    Value result = emit(access.buffer, position, [&](Value operand) {
      return slice(getChunk(operand), element, 1);
    });
    return pad ? result : Value();
  };
  if (Value chunk = access.cover(update, /*width=*/1, pad))
    setChunk(old, chunk);

  if (acquires(order))
    fence(LLVM::AtomicOrdering::acquire);
}

static arith::AtomicRMWKind getUpstreamKind(AtomicKind kind, Type element) {
  using Upstream = arith::AtomicRMWKind;
  bool isFloat = isa<FloatType>(element);
  switch (kind) {
  case AtomicKind::Add:
    return isFloat ? Upstream::addf : Upstream::addi;
  case AtomicKind::Mul:
    return isFloat ? Upstream::mulf : Upstream::muli;
  case AtomicKind::MinSI:
    return Upstream::mins;
  case AtomicKind::MinUI:
    return Upstream::minu;
  case AtomicKind::MaxSI:
    return Upstream::maxs;
  case AtomicKind::MaxUI:
    return Upstream::maxu;
  case AtomicKind::And:
    return Upstream::andi;
  case AtomicKind::Or:
    return Upstream::ori;
  case AtomicKind::Xor:
    return Upstream::xori;
  case AtomicKind::MinNumF:
    return Upstream::minnumf;
  case AtomicKind::MaxNumF:
    return Upstream::maxnumf;
  case AtomicKind::MinimumF:
    return Upstream::minimumf;
  case AtomicKind::MaximumF:
    return Upstream::maximumf;
  case AtomicKind::Exchange:
    return Upstream::assign;
  }
  llvm_unreachable("unknown kind of atomic");
}

void Distributor::lower(AtomicOp op) {
  auto emit = [&](Value buffer, Value position,
                  function_ref<Value(Value)> getElement) -> Value {
    Value value = getElement(op.getValue());
    return memref::AtomicRMWOp::create(
        builder, loc, getUpstreamKind(op.getKind(), value.getType()), value,
        buffer, position);
  };
  lowerAtomic(op, op.getOrdering(), emit);
}

void Distributor::lower(AtomicCASOp op) {
  auto emit = [&](Value buffer, Value position,
                  function_ref<Value(Value)> getElement) -> Value {
    Value desired = getElement(op.getValue());
    auto getBits = [&](Value value) {
      return builder.createOrFold<arith::BitcastOp>(
          loc, builder.getIntegerType(value.getType().getIntOrFloatBitWidth()),
          value);
    };
    Value expected = getBits(getElement(op.getExpected()));
    auto swap =
        memref::GenericAtomicRMWOp::create(builder, loc, buffer, position);
    OpBuilder::InsertionGuard restore(builder);
    builder.setInsertionPointToStart(swap.getBody());
    Value current = swap.getCurrentValue();
    Value matches = arith::CmpIOp::create(
        builder, loc, arith::CmpIPredicate::eq, getBits(current), expected);
    memref::AtomicYieldOp::create(
        builder, loc,
        arith::SelectOp::create(builder, loc, matches, desired, current));
    return swap;
  };
  lowerAtomic(op, op.getOrdering(), emit);
}
