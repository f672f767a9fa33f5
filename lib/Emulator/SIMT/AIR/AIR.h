//===- AIR.h - The parts of Apple's model ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_AIR_AIR_H
#define TILE_LIB_EMULATOR_SIMT_AIR_AIR_H

#include "Emulator/SIMT/Translation/Emitter.h"

namespace mlir::tile::simt::air {

constexpr unsigned kSIMDGroupSize = 32;

void addMathIntrinsics(IntrinsicTable &table);
void addMatrixIntrinsics(IntrinsicTable &table);
/// Barriers, operations across lanes, atomics and coherent accesses.
void addThreadIntrinsics(IntrinsicTable &table);

} // namespace mlir::tile::simt::air

#endif // TILE_LIB_EMULATOR_SIMT_AIR_AIR_H
