//===- Api.cpp - The Vulkan loader's functions ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/Vulkan/Api.h"

#include "Runtime/DriverLoading.h"

namespace mlir::tile::runtime::vulkan {

static Api functions;
static bool isInFork = false;

template <typename Result, typename... Arguments>
static void disconnect(Result (*&function)(Arguments...)) {
  function = [](Arguments...) {
    if constexpr (std::is_same_v<Result, VkResult>)
      return VK_ERROR_INITIALIZATION_FAILED;
    else
      return Result();
  };
}

/// A fork's calls, those of destructors too, would wait for threads that it
/// lacks, or act on its parent's objects.
static void disconnectAll() {
  isInFork = true;
#define TILE_DISCONNECT(name) disconnect(functions.name);
  TILE_VULKAN_FUNCTIONS(TILE_DISCONNECT)
#undef TILE_DISCONNECT
}

static Status bindFunctions() {
  DriverFile file("Vulkan", "1.3", {"libvulkan.so.1"});
#define TILE_BIND(name) file.bind(functions.name, #name);
  TILE_VULKAN_FUNCTIONS(TILE_BIND)
#undef TILE_BIND
  TILE_RETURN_IF_FAILED(file.getStatus());
  pthread_atfork(nullptr, nullptr, disconnectAll);
  return {};
}

Status loadApi() {
  // Never destroyed, so that calls during the process's exit still work.
  static const auto *status = new Status(bindFunctions());
  return isInFork ? getForkFailure() : *status;
}

const Api &api() { return functions; }

static Status describeFailure(VkResult result) {
  switch (result) {
#define TILE_CASE(name, code)                                                  \
  case name:                                                                   \
    return {StatusCode::code, #name};
    TILE_CASE(VK_ERROR_OUT_OF_HOST_MEMORY, OutOfMemory)
    TILE_CASE(VK_ERROR_OUT_OF_DEVICE_MEMORY, OutOfMemory)
    TILE_CASE(VK_ERROR_TOO_MANY_OBJECTS, OutOfMemory)
    TILE_CASE(VK_ERROR_INITIALIZATION_FAILED, Unavailable)
    TILE_CASE(VK_ERROR_INCOMPATIBLE_DRIVER, Unavailable)
    TILE_CASE(VK_ERROR_LAYER_NOT_PRESENT, Unavailable)
    TILE_CASE(VK_ERROR_EXTENSION_NOT_PRESENT, Unavailable)
    TILE_CASE(VK_ERROR_FEATURE_NOT_PRESENT, Unavailable)
    TILE_CASE(VK_ERROR_DEVICE_LOST, DeviceError)
    TILE_CASE(VK_ERROR_MEMORY_MAP_FAILED, DeviceError)
    TILE_CASE(VK_ERROR_UNKNOWN, DeviceError)
#undef TILE_CASE
  default:
    return {StatusCode::DeviceError, "VkResult " + std::to_string(result)};
  }
}

Status check(VkResult result, std::string_view action) {
  if (result == VK_SUCCESS)
    return {};
  Status status = isInFork ? getForkFailure() : describeFailure(result);
  status.message.insert(0, "cannot " + std::string(action) + ": ");
  return status;
}

} // namespace mlir::tile::runtime::vulkan
