//===- Program.cpp - A kernel, ready to run on the host -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Engine/Program.h"

#include "llvm/Support/MathExtras.h"

using namespace mlir::tile::simt;

uint64_t Exchange::read(unsigned reader, unsigned lane, unsigned index) {
  if (lane < kMaxLanes && (lanes >> lane & 1))
    return values[lane][index];
  if (strayReader < 0) {
    strayReader = reader;
    strayLane = lane;
  }
  return 0;
}

const Object *ObjectTable::findShared(uint64_t offset) const {
  for (const Object &object : llvm::reverse(objects))
    if (object.space == Space::Shared &&
        object.address % kSharedWindowBytes <= offset)
      return &object;
  return nullptr;
}

Object *ObjectTable::add(std::string description, Space space, uint64_t bytes,
                         uint64_t alignment) {
  constexpr uint64_t limit = uint64_t{1} << 32;
  if (bytes >= limit || alignment >= kMarginBytes)
    return nullptr;
  uint64_t lead = alignment;
  if (space == Space::Shared) {
    lead = llvm::alignTo(sharedWindowEnd, 2 * alignment, alignment);
    sharedWindowEnd = lead + bytes;
  }
  static_assert(kMarginBytes % kSharedWindowBytes == 0);
  uint64_t address = slots.size() * kSlotBytes + kMarginBytes + lead;
  uint64_t end = llvm::alignTo(address + bytes + kMarginBytes, kSlotBytes);
  if (end > limit)
    return nullptr;

  Object &object = objects.emplace_back();
  object = {std::move(description), space, address, bytes};
  slots.resize(end / kSlotBytes, &object);
  if (object.isTable()) {
    object.contents.resize(bytes);
    return &object;
  }
  uint64_t &used = space == Space::Shared ? sharedBytes : privateBytes;
  object.offset = llvm::alignTo(used, alignment);
  used = object.offset + bytes;
  return &object;
}
