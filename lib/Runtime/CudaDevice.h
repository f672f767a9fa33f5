//===- CudaDevice.h - An NVIDIA GPU, through its driver -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_CUDADEVICE_H
#define TILE_LIB_RUNTIME_CUDADEVICE_H

#include "Runtime/Device.h"

namespace mlir::tile::runtime {

/// Opens the calling thread's CUDA context, or else the primary context of
/// device 0. Any thread may then use the result. Returns `Unavailable` if there
/// is no driver, no device, or a device older than `chip`, such as "sm_90".
Status openCudaDevice(std::string_view chip, std::unique_ptr<Device> &device);

/// Identifies the context that `openCudaDevice` would open now. No other
/// context of the process ever has the same id.
Status getCudaContextId(uint64_t &id);

} // namespace mlir::tile::runtime

#endif // TILE_LIB_RUNTIME_CUDADEVICE_H
