//===- Staging.h - Copies between the host and a device -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_LAUNCH_STAGING_H
#define TILE_LIB_LAUNCH_STAGING_H

#include "Launch/Arguments.h"

namespace mlir::tile::launch {

/// Copies of host memory on a device, which last as long as this does.
class DeviceCopies {
public:
  DeviceCopies(runtime::Device &device, runtime::Stream stream)
      : device(device), stream(stream) {}
  DeviceCopies(const DeviceCopies &) = delete;
  DeviceCopies &operator=(const DeviceCopies &) = delete;
  ~DeviceCopies();

  /// The copy starts at `address`, which is `leadingBytes` past an aligned one.
  runtime::Status upload(const char *data, uint64_t bytes,
                         uint64_t leadingBytes,
                         runtime::DeviceAddress &address);

  /// Replaces the address of each array by that of a copy. Arrays that overlap
  /// share theirs, and each is as misaligned as it was.
  runtime::Status uploadArrays(BoundArguments &bound);

  /// Brings back the elements of those arrays that `entry` writes.
  runtime::Status downloadArrays(const runtime::EntrySignature &entry,
                                 const BoundArguments &bound);

private:
  runtime::Device &device;
  runtime::Stream stream;
  std::vector<runtime::DeviceAddress> allocations;
};

/// These copy between an array in any memory and its elements in row-major
/// order on the host. They follow earlier work on `stream`, and wait.
runtime::Status readArray(const MlirTileArray &array, runtime::Stream stream,
                          char *elements);
runtime::Status writeArray(const MlirTileArray &array, runtime::Stream stream,
                           const char *elements);

} // namespace mlir::tile::launch

#endif // TILE_LIB_LAUNCH_STAGING_H
