//===- SpirvABI.h - How SPIR-V kernels are called -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_SPIRVABI_H
#define TILE_LIB_RUNTIME_SPIRVABI_H

#include <cstdint>

// What the compiler and the Vulkan driver agree on; docs/vulkan.md has the
// whole interface. Kernels use no descriptors: a buffer is its device address.

namespace mlir::tile::runtime::spirv_abi {

/// Each parameter takes one slot, in the kernel's order. A narrower value lies
/// in the slot's low bytes, and the others are ignored.
constexpr uint32_t kSlotBytes = 8;

/// What every Vulkan device has.
constexpr uint32_t kPushConstantBytes = 128;
constexpr uint32_t kPushConstantSlots = kPushConstantBytes / kSlotBytes;

/// How many of a kernel's parameters are push constants. If that leaves some,
/// the last push constant is the device address of their slots.
constexpr uint32_t getNumPushedParameters(uint32_t numParameters) {
  return numParameters <= kPushConstantSlots ? numParameters
                                             : kPushConstantSlots - 1;
}

} // namespace mlir::tile::runtime::spirv_abi

#endif // TILE_LIB_RUNTIME_SPIRVABI_H
