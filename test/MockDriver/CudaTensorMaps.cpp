//===- CudaTensorMaps.cpp - The mock's tensor maps ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Cuda.h"

using namespace mlir::tile;
using namespace mlir::tile::mock;

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

/// The emulator checks sizes, strides and the box. Packed types, interleaving,
/// steps and NaN out of bounds are legal, but it cannot run them.
Result cuTensorMapEncodeTiled(void *map, unsigned type, uint32_t rank,
                              void *address, const uint64_t *sizes,
                              const uint64_t *byteStrides, const uint32_t *box,
                              const uint32_t *steps, int interleave,
                              unsigned swizzle, unsigned promotion, int fill) {
  static constexpr uint64_t elementBytes[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2};
  static constexpr uint64_t swizzleBytes[] = {0, 32, 64, 128};
  static constexpr uint64_t promotionBytes[] = {0, 64, 128, 256};
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(checkContext());
  if (!llvm::isAddrAligned(llvm::Align::Of<runtime::TensorMap>(), map) ||
      !map || !sizes || !byteStrides || !box || !steps ||
      type >= std::size(elementBytes) ||
      rank > runtime::TensorMapInfo::kMaxRank || interleave != 0 ||
      swizzle >= std::size(swizzleBytes) ||
      promotion >= std::size(promotionBytes) || fill != 0)
    return InvalidValue;

  runtime::TensorMapInfo info = {
      reinterpret_cast<uint64_t>(address), elementBytes[type], rank,
      swizzleBytes[swizzle], promotionBytes[promotion]};
  for (uint32_t axis = 0; axis < rank; ++axis) {
    if (steps[axis] != 1)
      return InvalidValue;
    info.sizes[axis] = sizes[axis];
    info.byteStrides[axis] = axis ? byteStrides[axis - 1] : info.elementBytes;
    info.box[axis] = box[axis];
  }
  runtime::Status status = getMachine().emulator->encodeTensorMap(
      info, *static_cast<runtime::TensorMap *>(map));
  trace(status.failed() ? status.message : "encode a tensor map");
  return status.failed() ? InvalidValue : Success;
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)
