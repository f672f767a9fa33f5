//===- Emulator.h - A GPU in software -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_EMULATOR_H
#define TILE_LIB_EMULATOR_SIMT_EMULATOR_H

#include "Emulator/SIMT/Statistics.h"
#include "Runtime/Device.h"

#include <memory>

namespace mlir::tile {
struct TargetInfo;
} // namespace mlir::tile

namespace mlir::tile::simt {

/// Runs final LLVM IR and checks what it does; see docs/emulator.md.
///
/// A launch is complete when it returns, and a finding is its `DeviceError`.
/// Device addresses mean nothing to the host, and new memory is not zero.
class Emulator : public runtime::Device {
public:
  /// The totals over all launches so far.
  virtual Statistics getStatistics() const = 0;
};

/// Emulates the architecture of `target`, with its limits.
std::unique_ptr<Emulator> createEmulator(const TargetInfo &target);

} // namespace mlir::tile::simt

#endif // TILE_LIB_EMULATOR_SIMT_EMULATOR_H
