//===- WrapRuntime.h - Between the C API for running and C++ --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CAPI_WRAPRUNTIME_H
#define TILE_LIB_CAPI_WRAPRUNTIME_H

#include "Launch/Runnable.h"

namespace mlir::tile::capi {

/// Keeps the message of a failure for `mlirTileGetMessage`.
MlirTileResult report(runtime::Status &&status);

inline MlirStringRef toStringRef(std::string_view text) {
  return {text.data(), text.size()};
}

} // namespace mlir::tile::capi

#endif // TILE_LIB_CAPI_WRAPRUNTIME_H
