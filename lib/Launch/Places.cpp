//===- Places.cpp - Where an array is, and how to get there ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Launch/Places.h"

#include "Runtime/CudaDriver.h"
#include "Runtime/HipDriver.h"

using namespace mlir::tile;
using namespace mlir::tile::runtime;

std::string launch::getName(MlirTileMemory memory) {
  if (isHost(memory))
    return "cpu";
  return (memory.kind == MlirTileCudaMemory ? "cuda:" : "rocm:") +
         std::to_string(memory.ordinal);
}

MlirTileMemoryKind launch::getMemoryKind(std::string_view target) {
  const DriverInfo *info = findDriver(target);
  if (!info)
    return MlirTileHostMemory;
  return info == &cuda::kDriverInfo ? MlirTileCudaMemory : MlirTileRocmMemory;
}

Status launch::MemoryScope::enter(MlirTileMemory memory) {
  if (isHost(memory))
    return {};
  const DriverInfo &info =
      memory.kind == MlirTileCudaMemory ? cuda::kDriverInfo : hip::kDriverInfo;
  Driver::Context context = 0;
  TILE_RETURN_IF_FAILED(info.get(driver));
  TILE_RETURN_IF_FAILED(driver->getDeviceContext(memory.ordinal, context));
  scope.emplace(*driver, context);
  return {};
}
