//===- Scalars.h - Numbers, and the types that take them ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_LAUNCH_SCALARS_H
#define TILE_LIB_LAUNCH_SCALARS_H

#include "Runtime/Interface.h"
#include "tile-c/Runtime.h"

#include <optional>
#include <string_view>

namespace mlir::tile::launch {

MlirTileElement getElement(runtime::ScalarType type);
std::string_view getName(MlirTileElement element);

/// Integers are signless, and NumPy has no bf16 but its bits.
bool takesElements(runtime::ScalarType type, MlirTileElement element);

/// Only a float takes a float.
bool takesNumber(runtime::ScalarType type, const MlirTileValue &number);

/// Returns the bits of `number` as a `type`, extended with zeros, or nothing if
/// it is out of range. An integer may be in the signed or the unsigned range.
std::optional<uint64_t> encode(const MlirTileValue &number,
                               runtime::ScalarType type);

/// The inverse; an integer other than `i1` is signed.
MlirTileValue decode(uint64_t bits, runtime::ScalarType type);

std::string toString(const MlirTileValue &number);

} // namespace mlir::tile::launch

#endif // TILE_LIB_LAUNCH_SCALARS_H
