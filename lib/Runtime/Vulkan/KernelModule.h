//===- KernelModule.h - One kernel of a SPIR-V module ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_VULKAN_KERNELMODULE_H
#define TILE_LIB_RUNTIME_VULKAN_KERNELMODULE_H

#include <cstdint>
#include <string_view>
#include <vector>

namespace mlir::tile::runtime::vulkan {

/// A copy of the compiler's module `spirv`, which must be well formed, without
/// the other kernels and their variables. Validation layers charge a kernel for
/// all the shared memory in its module.
std::vector<uint32_t> extractKernel(std::string_view spirv,
                                    std::string_view name);

} // namespace mlir::tile::runtime::vulkan

#endif // TILE_LIB_RUNTIME_VULKAN_KERNELMODULE_H
