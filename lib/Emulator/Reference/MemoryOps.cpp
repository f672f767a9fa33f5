//===- MemoryOps.cpp - Allocations and accesses ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/Reference/Interpreter.h"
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
    if (result.sizes[dim] < 0)
      return fail(op, "the size of an allocation is negative");
    result.strides[dim] = elements;
    elements = llvm::SaturatingMultiply<uint64_t>(elements, result.sizes[dim]);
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

/// Calls `access(number, address, bytes)` for each element of the op's block
/// that lies inside the memref, numbered in row-major order.
template <typename Access>
static llvm::Error forEachInside(Interpreter &state, BlockAccessOpInterface op,
                                 Access access) {
  const MemRef &memref = state.getMemRef(op.getMemref());
  if (llvm::Error error = checkLive(op, memref))
    return error;
  int64_t bytes = getElementBytes(op.getMemref().getType().getElementType());
  SmallVector<int64_t, 4> starts = state.getAllSigned(op.getIndices());
  SmallVector<int64_t> extents = op.getExtents();
  if (extents.empty()) {
    access(0, memref.data, bytes);
    return llvm::Error::success();
  }

  // A sum that wraps past 2^63, like a negative one, is above every size.
  auto locate = [&](size_t dim, int64_t position, char *&address) {
    uint64_t index = static_cast<uint64_t>(starts[dim]) + position;
    if (index >= static_cast<uint64_t>(memref.sizes[dim]))
      return false;
    address += static_cast<int64_t>(index * memref.strides[dim] * bytes);
    return true;
  };
  int64_t columns = extents.pop_back_val(), rows = 0;
  forEachPosition(extents, [&](ArrayRef<int64_t> position) {
    int64_t first = rows++ * columns;
    char *row = memref.data;
    for (size_t dim = 0; dim < position.size(); ++dim)
      if (!locate(dim, position[dim], row))
        return;
    for (int64_t column = 0; column < columns; ++column)
      if (char *address = row; locate(position.size(), column, address))
        access(first + column, address, bytes);
  });
  return llvm::Error::success();
}

static llvm::Error runLoad(Interpreter &state, LoadOp op) {
  Elements elements(getElementCount(op.getType()),
                    op.getPad() ? state.getUnsigned(op.getPad()) : 0);
  if (llvm::Error error = forEachInside(
          state, op, [&](int64_t number, const char *address, int64_t bytes) {
            elements[number] = readElement(address, bytes);
          }))
    return error;
  state.set(op, std::move(elements));
  return llvm::Error::success();
}

static llvm::Error runStore(Interpreter &state, StoreOp op) {
  ArrayRef<uint64_t> elements = state.getElements(op.getValue());
  return forEachInside(state, op,
                       [&](int64_t number, char *address, int64_t bytes) {
                         writeElement(address, bytes, elements[number]);
                       });
}

void reference::addMemoryRules(Rules &rules) {
  rules.add<memref::AllocOp>(runAlloc);
  rules.add<memref::DeallocOp>(runDealloc);
  rules.add<LoadOp>(runLoad);
  rules.add<StoreOp>(runStore);
}
