//===- CudaDevice.h - An NVIDIA GPU, through its driver -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_CUDADEVICE_H
#define TILE_LIB_RUNTIME_CUDADEVICE_H

#include "Runtime/Device.h"

namespace mlir::tile::runtime {

/// Opens the calling thread's CUDA context. A thread without one gets the
/// primary context of device 0, as it would from the CUDA runtime. Any thread
/// may use the result. Returns `Unavailable` if there is no driver, no device,
/// or a device older than `chip`, such as "sm_90".
Status openCudaDevice(std::string_view chip, std::unique_ptr<Device> &device);

/// Identifies the context that `openCudaDevice` opens. No other context of the
/// process ever has the same id.
Status getCudaContextId(uint64_t &id);

/// Fails with "cannot ACTION while..." if `stream`, of the current context, is
/// being captured in a graph. The capture goes on unharmed.
Status refuseCudaCapture(Stream stream, std::string_view action);

} // namespace mlir::tile::runtime

#endif // TILE_LIB_RUNTIME_CUDADEVICE_H
