//===- TensorMaps.h - The emulator's encoding of tensor maps --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_NVVM_TENSORMAPS_H
#define TILE_LIB_EMULATOR_SIMT_NVVM_TENSORMAPS_H

#include "Runtime/TensorMap.h"

#include <optional>
#include <string>

namespace mlir::tile::simt::nvvm {

/// Says which requirement of `cuTensorMapEncodeTiled` is not met, if any.
std::optional<std::string> checkTensorMap(const runtime::TensorMapInfo &info);

/// `info` must have passed that check.
runtime::TensorMap encodeTensorMap(const runtime::TensorMapInfo &info);
/// Returns nothing unless `encodeTensorMap` has made the bytes.
std::optional<runtime::TensorMapInfo> decodeTensorMap(const char *bytes);

} // namespace mlir::tile::simt::nvvm

#endif // TILE_LIB_EMULATOR_SIMT_NVVM_TENSORMAPS_H
