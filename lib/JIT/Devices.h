//===- Devices.h - Chooses what will run a target's code ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_JIT_DEVICES_H
#define TILE_LIB_JIT_DEVICES_H

#include "Runtime/Device.h"

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringRef.h"

namespace mlir::tile::jit {

struct DeviceChoice {
  enum class Engine { Driver, Vulkan, Emulator, Simulator, Interpreter };

  std::string target;
  Engine engine = Engine::Interpreter;
  std::string description;
  /// Empty for hardware.
  std::string whyEmulated;
  /// What the device needs of the pipeline. Ends with a space, unless empty.
  std::string pipelineOptions;
  /// For Vulkan only.
  std::shared_ptr<runtime::Device> device;
};

/// As `mlirTileDeviceFind` describes it.
runtime::Status chooseDevice(StringRef target, bool emulate,
                             DeviceChoice &choice);

} // namespace mlir::tile::jit

#endif // TILE_LIB_JIT_DEVICES_H
