//===- Simulator.h - An IPU in software -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_IPU_SIMULATOR_H
#define TILE_LIB_EMULATOR_IPU_SIMULATOR_H

#include "Runtime/Device.h"
#include "Runtime/IPU/Planner.h"

#include "llvm/Support/JSON.h"

namespace mlir::tile::ipu::sim {

/// Runs assembly text and checks what it does; see docs/ipu.md. A launch is
/// complete when it returns, and a finding is its `DeviceError`.
class Simulator : public runtime::Device {
public:
  /// The totals over all launches so far.
  virtual llvm::json::Value getStatistics() const = 0;
};

/// `kernels` describe the codelets that it will load. It uses `tiles` tiles.
std::unique_ptr<Simulator> createSimulator(std::vector<MappedKernel> kernels,
                                           uint32_t tiles);

} // namespace mlir::tile::ipu::sim

#endif // TILE_LIB_EMULATOR_IPU_SIMULATOR_H
