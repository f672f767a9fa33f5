//===- Driver.cpp - A vendor's driver, loaded at run time -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/Driver.h"

#include "Runtime/CudaDriver.h"
#include "Runtime/HipDriver.h"

using namespace mlir::tile::runtime;

Status Driver::check(Result result, std::string_view action) const {
  if (!result)
    return {};
  Status status = describe(result);
  status.message.insert(0, "cannot " + std::string(action) + ": ");
  return status;
}

Status Driver::refuseCapture(Stream stream, std::string_view action) const {
  bool capturing = false;
  TILE_RETURN_IF_FAILED(
      check(isCapturing(stream, capturing), "use the stream"));
  if (!capturing)
    return {};
  return {StatusCode::InvalidArgument,
          "cannot " + std::string(action) +
              " while the stream is being captured"};
}

const DriverInfo *mlir::tile::runtime::findDriver(std::string_view chip) {
  for (const DriverInfo *info : {&cuda::kDriverInfo, &hip::kDriverInfo})
    if (chip.starts_with(info->chipPrefix))
      return info;
  return nullptr;
}

Status mlir::tile::runtime::findDevice(std::string_view chip,
                                       DeviceProperties &properties) {
  const DriverInfo *info = findDriver(chip);
  if (!info)
    return {StatusCode::InvalidArgument,
            "no driver runs code for '" + std::string(chip) + "'"};
  const Driver *driver = nullptr;
  TILE_RETURN_IF_FAILED(info->get(driver));
  TILE_RETURN_IF_FAILED(driver->getProperties(properties));
  if (driver->canRun(properties.chip, chip))
    return {};
  return {StatusCode::Unavailable, properties.getDescription() +
                                       " cannot run code for " +
                                       std::string(chip)};
}
