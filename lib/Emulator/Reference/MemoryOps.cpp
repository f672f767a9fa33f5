//===- MemoryOps.cpp - Allocations and accesses ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/GPUForm.h"
#include "Emulator/Reference/Interpreter.h"
#include "Emulator/Reference/Scalars.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/Endian.h"

#include <cstdlib>

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::reference;
namespace endian = llvm::support::endian;

struct reference::Allocation {
  /// Null after the `memref.dealloc`.
  std::unique_ptr<char, llvm::FreeDeleter> memory;
};

/// The contents are unspecified; here they are zero.
static llvm::Error runAlloc(Interpreter &state, memref::AllocOp op) {
  if (!op.getType().getLayout().isIdentity())
    return fail(op, "an allocation must have the identity layout");
  MemRef result;
  result.sizes = state.getAllSigned(op.getMixedSizes());
  result.strides.resize(result.sizes.size());
  uint64_t elements = 1;
  for (size_t dim = result.sizes.size(); dim-- > 0;) {
    uint64_t size = result.sizes[dim];
    result.strides[dim] = elements;
    elements = llvm::SaturatingMultiply(elements, size);
    if (std::max(size, elements) > kMaxMemRefSize)
      return fail(op,
                  "memref.alloc of a negative size or of too many elements");
  }
  result.data = static_cast<char *>(
      std::calloc(std::max<uint64_t>(elements, 1),
                  getElementBytes(op.getType().getElementType())));
  if (!result.data)
    return fail(op, "out of memory");
  result.allocation = std::make_shared<Allocation>();
  result.allocation->memory.reset(result.data);
  state.set(op, std::move(result));
  return llvm::Error::success();
}

static llvm::Error checkLive(Operation *op, const MemRef &memref) {
  if (memref.allocation && !memref.allocation->memory)
    return fail(op, "the memref has been deallocated");
  return llvm::Error::success();
}

static llvm::Error runDealloc(Interpreter &state, memref::DeallocOp op) {
  const MemRef &memref = state.getMemRef(op.getMemref());
  if (llvm::Error error = checkLive(op, memref))
    return error;
  if (!memref.allocation || memref.allocation->memory.get() != memref.data)
    return fail(op, "the memref does not come from a memref.alloc");
  memref.allocation->memory.reset();
  return llvm::Error::success();
}

static uint64_t readElement(const char *address, int64_t bytes) {
  switch (bytes) {
  case 1:
    return static_cast<uint8_t>(*address);
  case 2:
    return endian::read16le(address);
  case 4:
    return endian::read32le(address);
  default:
    return endian::read64le(address);
  }
}

static void writeElement(char *address, int64_t bytes, uint64_t bits) {
  switch (bytes) {
  case 1:
    *address = static_cast<char>(bits);
    return;
  case 2:
    return endian::write16le(address, bits);
  case 4:
    return endian::write32le(address, bits);
  default:
    return endian::write64le(address, bits);
  }
}

namespace {
/// Neighbouring elements of a block, all inside the memref.
struct Row {
  /// The first one's place in the block, in row-major order.
  int64_t number;
  int64_t count;
  char *address;
  /// The bytes from one to the next, and of each.
  int64_t step;
  int64_t bytes;
};
} // namespace

/// Visits the part of the op's block that lies inside the memref.
static llvm::Error forEachRow(Interpreter &state, BlockAccessOpInterface op,
                              function_ref<void(Row)> visit) {
  const MemRef &memref = state.getMemRef(op.getMemref());
  if (llvm::Error error = checkLive(op, memref))
    return error;
  int64_t bytes = getElementBytes(op.getMemref().getType().getElementType());
  SmallVector<int64_t, 4> starts = state.getAllSigned(op.getIndices());
  SmallVector<int64_t> extents = op.getExtents();

  // In each dimension, `counts` positions are inside, after `skips` outside.
  SmallVector<int64_t> skips, counts;
  for (auto [start, extent, size] :
       llvm::zip_equal(starts, extents, memref.sizes)) {
    if (start <= -extent || start >= size || size == 0)
      return llvm::Error::success();
    skips.push_back(std::max<int64_t>(-start, 0));
    counts.push_back(
        std::min(extent - skips.back(), size - (start + skips.back())));
  }

  int64_t columns = counts.empty() ? 1 : std::exchange(counts.back(), 1);
  int64_t step = columns > 1 ? memref.strides.back() * bytes : 0;
  forEachPosition(counts, [&](ArrayRef<int64_t> position) {
    int64_t number = 0, offset = 0;
    for (size_t dim = 0; dim < position.size(); ++dim) {
      int64_t inBlock = skips[dim] + position[dim];
      number = number * extents[dim] + inBlock;
      offset += (starts[dim] + inBlock) * memref.strides[dim];
    }
    visit({number, columns, memref.data + offset * bytes, step, bytes});
  });
  return llvm::Error::success();
}

static void readRow(Row row, uint64_t *block) {
  for (int64_t i = 0; i < row.count; ++i)
    block[row.number + i] = readElement(row.address + i * row.step, row.bytes);
}

static void writeRow(Row row, const uint64_t *block) {
  for (int64_t i = 0; i < row.count; ++i)
    writeElement(row.address + i * row.step, row.bytes, block[row.number + i]);
}

static llvm::Error runLoad(Interpreter &state, LoadOp op) {
  Elements block = state.getPadding(op.getType(), op.getPad());
  if (llvm::Error error =
          forEachRow(state, op, [&](Row row) { readRow(row, block.data()); }))
    return error;
  state.set(op, std::move(block));
  return llvm::Error::success();
}

static llvm::Error runStore(Interpreter &state, StoreOp op) {
  const Elements &block = state.getElements(op.getValue());
  return forEachRow(state, op, [&](Row row) { writeRow(row, block.data()); });
}

/// Null outside the memref.
static char *getAddress(const MemRef &memref, ArrayRef<int64_t> indices,
                        int64_t bytes) {
  int64_t offset = 0;
  for (auto [index, size, stride] :
       llvm::zip_equal(indices, memref.sizes, memref.strides)) {
    if (index < 0 || index >= size)
      return nullptr;
    offset += index * stride;
  }
  return memref.data + offset * bytes;
}

/// The indices of element `number` of the op's value, which is at `position`.
template <typename OpT>
static SmallVector<int64_t, 4> getIndices(Interpreter &state, OpT op,
                                          int64_t number,
                                          ArrayRef<int64_t> position) {
  if (isa<MaskedLoadOp, MaskedStoreOp>(op))
    return advance(state.getAllSigned(op.getIndices()), position);
  return llvm::map_to_vector<4>(op.getIndices(), [&](Value index) {
    return llvm::SignExtend64(
        state.getElements(index)[isTileType(index.getType()) ? number : 0],
        ScalarFormat(index.getType()).getWidth());
  });
}

/// Visits, in order and each as a row of its own, the elements that are neither
/// masked off nor outside the memref.
template <typename OpT>
static llvm::Error forEachElement(Interpreter &state, OpT op,
                                  function_ref<void(Row)> visit) {
  const MemRef &memref = state.getMemRef(op.getMemref());
  if (llvm::Error error = checkLive(op, memref))
    return error;
  Type type = op.getValue().getType();
  int64_t bytes = getElementBytes(type), number = 0;
  forEachPosition(getShape(type), [&](ArrayRef<int64_t> position) {
    if (!op.getMask() || state.getElements(op.getMask())[number])
      if (char *address = getAddress(
              memref, getIndices(state, op, number, position), bytes))
        visit({number, /*count=*/1, address, /*step=*/0, bytes});
    ++number;
  });
  return llvm::Error::success();
}

template <typename OpT>
static llvm::Error runGather(Interpreter &state, OpT op) {
  Elements value = state.getPadding(op.getType(), op.getPad());
  if (llvm::Error error = forEachElement(
          state, op, [&](Row row) { readRow(row, value.data()); }))
    return error;
  state.set(op, std::move(value));
  return llvm::Error::success();
}

template <typename OpT>
static llvm::Error runScatter(Interpreter &state, OpT op) {
  const Elements &value = state.getElements(op.getValue());
  return forEachElement(state, op,
                        [&](Row row) { writeRow(row, value.data()); });
}

/// What the op's element `number` makes of `old`, the element in memory.
static uint64_t getOutcome(Interpreter &state, AtomicOp op, int64_t number,
                           uint64_t old) {
  uint64_t value = state.getElements(op.getValue())[number];
  std::optional<vector::CombiningKind> kind = op.getCombiningKind();
  if (!kind)
    return value;
  ScalarFormat format(op.getType());
  if (getElementTypeOrSelf(op.getType()).isFloat())
    return format.encode(combine(*kind, format.decode<double>(old),
                                 format.decode<double>(value)));
  return format.encode(
      combine(*kind, format.decode<APInt>(old), format.decode<APInt>(value)));
}

static uint64_t getOutcome(Interpreter &state, AtomicCASOp op, int64_t number,
                           uint64_t old) {
  return old == state.getElements(op.getExpected())[number]
             ? state.getElements(op.getValue())[number]
             : old;
}

template <typename OpT>
static llvm::Error runAtomic(Interpreter &state, OpT op) {
  Elements old(getElementCount(op.getType()));
  if (llvm::Error error = forEachElement(state, op, [&](Row row) {
        readRow(row, old.data());
        writeElement(row.address, row.bytes,
                     getOutcome(state, op, row.number, old[row.number]));
      }))
    return error;
  state.set(op, std::move(old));
  return llvm::Error::success();
}

void reference::addMemoryRules(Rules &rules) {
  rules.add<memref::AllocOp>(runAlloc);
  rules.add<memref::DeallocOp>(runDealloc);
  rules.add<LoadOp>(runLoad);
  rules.add<StoreOp>(runStore);
  rules.add<GatherOp>(runGather<GatherOp>);
  rules.add<MaskedLoadOp>(runGather<MaskedLoadOp>);
  rules.add<ScatterOp>(runScatter<ScatterOp>);
  rules.add<MaskedStoreOp>(runScatter<MaskedStoreOp>);
  rules.add<AtomicOp>(runAtomic<AtomicOp>);
  rules.add<AtomicCASOp>(runAtomic<AtomicCASOp>);
}
