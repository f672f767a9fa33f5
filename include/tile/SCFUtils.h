//===- SCFUtils.h - Upstream's SCF utilities, beside ours -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_SCFUTILS_H
#define TILE_SCFUTILS_H

// Upstream's header declares a function `mlir::tile`, which cannot share a file
// with our namespace. Include this before anything that includes it, such as
// linalg's Transforms.h. That one function is then not available.
// NOLINTNEXTLINE(readability-identifier-naming)
#define tile unavailableTileFunction
#include "mlir/Dialect/SCF/Utils/Utils.h"
#undef tile

#endif // TILE_SCFUTILS_H
