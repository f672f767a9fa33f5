//===- OpFilter.h - Tells device code from host code ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_TRANSFORMS_OPFILTER_H
#define TILE_DIALECT_TILE_TRANSFORMS_OPFILTER_H

#include <functional>

namespace mlir {
class Operation;
} // namespace mlir

namespace mlir::tile {

/// Returns a test for the ops whose tensors are tiles, which passes on the
/// host's tensors must leave alone: those in launches, in the functions of
/// `root` that launches call, and constants that launches capture.
///
///     options.opFilter.denyOperation(tile::createDeviceOpFilter(module));
///     target.markUnknownOpDynamicallyLegal(tile::createDeviceOpFilter(module));
///
/// The functions are found once, by this call. A constant that host code uses
/// too counts as the device's.
std::function<bool(Operation *)> createDeviceOpFilter(Operation *root);

} // namespace mlir::tile

#endif // TILE_DIALECT_TILE_TRANSFORMS_OPFILTER_H
