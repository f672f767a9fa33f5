//===- Device.h - The emulator of any one target --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_DEVICE_H
#define TILE_LIB_EMULATOR_SIMT_DEVICE_H

#include "Emulator/SIMT/Emulator.h"
#include "Emulator/SIMT/Translation/TargetModel.h"

namespace mlir::tile::simt {

std::unique_ptr<Emulator> createEmulator(const TargetInfo &target,
                                         TargetModel model);

} // namespace mlir::tile::simt

#endif // TILE_LIB_EMULATOR_SIMT_DEVICE_H
