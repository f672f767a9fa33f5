//===- Buffers.cpp - Accesses through Triton's pointers -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// A memref has one element type. So a pointer that was cast to another reads
// and writes whole elements of its buffer, which are little-endian.

#include "Conversion/TritonToTile/Buffers.h"

#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tile;
using arith::CmpIPredicate;

namespace {
/// The part of an access that lies in one buffer.
class BufferAccess {
public:
  BufferAccess(TileBuilder &b, const PointerAccess &access, Value memref,
               Value mask)
      : b(b), memref(memref), index(access.index), mask(mask),
        element(access.element), stored(getElementTypeOrSelf(memref)),
        width(8 * getElementBytes(element)),
        storedWidth(8 * getElementBytes(stored)) {}

  Value load(Value other);
  void store(Value value);
  Value update(const AtomicUpdate &update);

private:
  Value read(Value at, Value pad = nullptr);
  void write(Value at, Value value);
  Value resize(Value bits, int64_t to) {
    return b.resize(bits, b.getIntegerType(to), /*isSigned=*/false);
  }

  /// For elements as wide as the stored ones or wider: where their parts are.
  int64_t countParts() const { return width / storedWidth; }
  Value locatePart(int64_t part);
  Value loadParts();

  /// For elements as wide as the stored ones or narrower: the stored one that
  /// holds each, and the number of bits below it there.
  std::pair<Value, Value> locateWithin();
  Value extract(Value whole, Value shift);
  Value updateInLoop(const AtomicUpdate &update);

  TileBuilder &b;
  Value memref, index, mask;
  Type element, stored;
  int64_t width, storedWidth;
};
} // namespace

Value BufferAccess::read(Value at, Value pad) {
  Type type = withElementType(at.getType(), stored);
  if (mask || isTileType(type))
    return b.make<GatherOp>(type, memref, at, mask, pad);
  return b.make<LoadOp>(type, memref, b.resize(at, b.getIndexType(), true), pad,
                        /*in_bounds=*/nullptr);
}

void BufferAccess::write(Value at, Value value) {
  if (mask || isTileType(value.getType()))
    ScatterOp::create(b, value, memref, at, mask);
  else
    StoreOp::create(b, value, memref, b.resize(at, b.getIndexType(), true),
                    /*in_bounds=*/nullptr);
}

Value BufferAccess::locatePart(int64_t part) {
  return b.with<arith::AddIOp>(b.with<arith::MulIOp>(index, countParts()),
                               part);
}

Value BufferAccess::loadParts() {
  Value bits;
  for (int64_t part : llvm::seq(countParts())) {
    Value shifted = b.with<arith::ShLIOp>(
        resize(b.toBits(read(locatePart(part))), width), part * storedWidth);
    bits = bits ? b.make<arith::OrIOp>(bits, shifted) : shifted;
  }
  return b.fromBits(bits, element);
}

std::pair<Value, Value> BufferAccess::locateWithin() {
  int64_t count = storedWidth / width;
  Value place = resize(b.with<arith::AndIOp>(index, count - 1), storedWidth);
  return {b.with<arith::ShRSIOp>(index, llvm::Log2_64(count)),
          b.with<arith::MulIOp>(place, width)};
}

Value BufferAccess::extract(Value whole, Value shift) {
  return b.fromBits(resize(b.make<arith::ShRUIOp>(whole, shift), width),
                    element);
}

Value BufferAccess::load(Value other) {
  Value value;
  if (element == stored) {
    Value pad = other ? b.findScalar(other) : nullptr;
    value = read(index, pad);
    if (pad)
      return value;
  } else if (width >= storedWidth) {
    value = loadParts();
  } else {
    auto [at, shift] = locateWithin();
    value = extract(b.toBits(read(at)), shift);
  }
  return other && mask ? b.select(mask, value, other) : value;
}

void BufferAccess::store(Value value) {
  if (element == stored)
    return write(index, value);
  // Other programs may write the neighbours at the same time.
  if (width < storedWidth)
    return (void)updateInLoop(
        {AtomicKind::Exchange, MemoryOrder::Relaxed, value, nullptr});
  for (int64_t part : llvm::seq(countParts())) {
    Value bits = b.with<arith::ShRUIOp>(b.toBits(value), part * storedWidth);
    write(locatePart(part), b.fromBits(resize(bits, storedWidth), stored));
  }
}

/// What `update` makes of `old`.
static Value apply(TileBuilder &b, const AtomicUpdate &update, Value old) {
  if (update.expected)
    return b.select(
        b.compare(CmpIPredicate::eq, b.toBits(old), b.toBits(update.expected)),
        update.value, old);
  if (update.kind == AtomicKind::Exchange)
    return update.value;
  return vector::makeArithReduction(
      b, b.getLoc(),
      *vector::symbolizeCombiningKind(stringifyAtomicKind(update.kind)), old,
      update.value);
}

/// Each element guesses what memory holds, and tries again with what it saw.
/// One that is out of bounds sees zero, which is the first guess.
Value BufferAccess::updateInLoop(const AtomicUpdate &update) {
  auto [at, shift] = locateWithin();
  Type bits = shift.getType();
  Value field = b.make<arith::ShLIOp>(
      b.integer(bits, static_cast<int64_t>(llvm::maxUIntN(width))), shift);
  Value kept = b.with<arith::XOrIOp>(field, -1);
  SmallVector<Value> inits = {b.zero(bits),
                              mask ? mask : b.integer(getMaskType(bits), 1)};
  TypeRange types = ValueRange(inits).getTypes();
  SmallVector<Location> locs(inits.size(), b.getLoc());
  auto loop = scf::WhileOp::create(b, types, inits);

  Block *attempt = b.createBlock(&loop.getBefore(), {}, types, locs);
  Value guess = attempt->getArgument(0), pending = attempt->getArgument(1);
  Value updated = b.toBits(apply(b, update, extract(guess, shift)));
  Value merged = b.make<arith::OrIOp>(
      b.make<arith::AndIOp>(guess, kept),
      b.make<arith::ShLIOp>(resize(updated, storedWidth), shift));
  Value expected = b.fromBits(guess, stored);
  Value seen = b.toBits(
      b.make<AtomicCASOp>(expected.getType(), update.order, expected,
                          b.fromBits(merged, stored), memref, at, pending));
  seen = b.select(pending, seen, guess);
  Value missed = b.compare(CmpIPredicate::ne, seen, guess);
  scf::ConditionOp::create(b, b.reduceAll(vector::CombiningKind::OR, missed),
                           ValueRange{seen, missed});
  Block *again = b.createBlock(&loop.getAfter(), {}, types, locs);
  scf::YieldOp::create(b, again->getArguments());

  b.setInsertionPointAfter(loop);
  return extract(loop.getResult(0), shift);
}

Value BufferAccess::update(const AtomicUpdate &update) {
  if (element != stored)
    return updateInLoop(update);
  Type type = update.value.getType();
  if (update.expected)
    return b.make<AtomicCASOp>(type, update.order, update.expected,
                               update.value, memref, index, mask);
  return b.make<AtomicOp>(type, update.kind, update.order, update.value, memref,
                          index, mask);
}

/// Runs `build` on the part of `access` in each buffer, and merges the results.
static Value forEachBuffer(TileBuilder &b, const PointerAccess &access,
                           function_ref<Value(BufferAccess)> build) {
  if (access.buffers.size() == 1)
    return build({b, access, access.buffers.front(), access.mask});
  Value result =
      b.zero(withElementType(access.index.getType(), access.element));
  for (BlockArgument buffer : access.buffers) {
    Value isHere =
        b.compare(CmpIPredicate::eq, access.buffer, buffer.getArgNumber());
    if (Value part = build({b, access, buffer, b.both(access.mask, isHere)}))
      result = b.select(isHere, part, result);
  }
  return result;
}

Value tile::buildLoad(TileBuilder &b, const PointerAccess &access,
                      Value other) {
  return forEachBuffer(b, access,
                       [&](BufferAccess part) { return part.load(other); });
}

void tile::buildStore(TileBuilder &b, const PointerAccess &access,
                      Value value) {
  forEachBuffer(b, access, [&](BufferAccess part) {
    part.store(value);
    return Value();
  });
}

bool tile::canBeAtomic(const PointerAccess &access) {
  return llvm::all_of(access.buffers, [&](Value buffer) {
    return !getElementTypeOrSelf(buffer).isInteger(1) &&
           getElementBytes(buffer.getType()) >= getElementBytes(access.element);
  });
}

Value tile::buildAtomic(TileBuilder &b, const PointerAccess &access,
                        const AtomicUpdate &update) {
  return forEachBuffer(b, access,
                       [&](BufferAccess part) { return part.update(update); });
}
