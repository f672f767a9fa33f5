//===- Devices.cpp - Chooses what will run a target's code ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "JIT/Devices.h"

#include "Runner/Engines.h"
#include "Runtime/Driver.h"
#include "Runtime/Vulkan/Adapter.h"
#include "tile/Compilation.h"

#include <mutex>

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::runtime;
using jit::DeviceChoice;
using Engine = DeviceChoice::Engine;

/// The emulator runs the whole language, with its checks, for this chip.
static constexpr StringLiteral kTargetWithoutGPU = "sm_90";
static constexpr StringLiteral kVulkanTarget = "vulkan";
static constexpr StringLiteral kAskedFor = "emulation was asked for";

static Status openVulkan(bool emulate, DeviceChoice &choice) {
  std::vector<vulkan::Adapter> adapters;
  Status status = findVulkanAdapters(emulate, adapters);
  for (const vulkan::Adapter &adapter : adapters) {
    std::unique_ptr<vulkan::VulkanDevice> device;
    status = adapter.open(device);
    if (status.failed())
      continue;
    choice = {.target = kVulkanTarget.str(),
              .engine = Engine::Vulkan,
              .description = device->getDescription(),
              .pipelineOptions = getPipelineOptions(adapter),
              .device = std::move(device)};
    if (adapter.isSoftware())
      choice.whyEmulated = emulate ? kAskedFor : "no GPU has a Vulkan driver";
    break;
  }
  return status;
}

/// Programs share the device, which is slow to open. It is never closed, since
/// at exit the driver may be gone.
static Status chooseVulkan(bool emulate, DeviceChoice &choice) {
  static auto *opened = new std::array<DeviceChoice, 2>;
  static std::mutex mutex;
  std::scoped_lock lock(mutex);
  if (!(*opened)[emulate].device)
    TILE_RETURN_IF_FAILED(openVulkan(emulate, (*opened)[emulate]));
  choice = (*opened)[emulate];
  return {};
}

static Status chooseDriver(StringRef chip, DeviceChoice &choice) {
  if (!findDriver(chip))
    return {StatusCode::Unavailable, "this release cannot drive its hardware"};
  DeviceProperties device;
  TILE_RETURN_IF_FAILED(findDevice(chip, device));
  choice = {.target = chip.str(),
            .engine = Engine::Driver,
            .description = device.getDescription()};
  return {};
}

static void chooseEmulator(const TargetInfo &target, StringRef reason,
                           DeviceChoice &choice) {
  bool isIPU = target.architecture == Architecture::IPU;
  choice = {
      .target = target.chip.str(),
      .engine = isIPU ? Engine::Simulator : Engine::Emulator,
      .description =
          ("the " + target.chip + (isIPU ? " simulator" : " emulator")).str(),
      .whyEmulated = reason.str()};
}

static bool chooseBestGPU(DeviceChoice &choice) {
  // A vendor's chips are listed oldest first, and a device may run older code.
  for (StringRef chip : getTargetNames()) {
    DeviceChoice candidate;
    if (!chooseDriver(chip, candidate).failed() &&
        (choice.target.empty() ||
         findDriver(choice.target) == findDriver(chip)))
      choice = std::move(candidate);
  }
  return !choice.target.empty() ||
         (!chooseVulkan(/*emulate=*/false, choice).failed() &&
          choice.whyEmulated.empty());
}

Status jit::chooseDevice(StringRef target, bool emulate, DeviceChoice &choice) {
  choice = {};
  if (target.empty()) {
    if (emulate || !chooseBestGPU(choice))
      chooseEmulator(*lookupTarget(kTargetWithoutGPU),
                     emulate ? kAskedFor : "no GPU was found", choice);
    return {};
  }
  if (target == kReferenceTarget) {
    choice = {.target = target.str(),
              .description = "the reference interpreter",
              .whyEmulated = "it has no hardware"};
    return {};
  }
  SmallVector<StringRef> names = getTargetNames();
  if (!llvm::is_contained(names, target))
    return {StatusCode::InvalidArgument,
            ("unknown target '" + target + "'; expected one of " +
             kReferenceTarget + ", " + llvm::join(names, ", "))
                .str()};
  if (target == kVulkanTarget)
    return chooseVulkan(emulate, choice);
  Status hardware = emulate ? Status{StatusCode::Unavailable, kAskedFor.str()}
                            : chooseDriver(target, choice);
  if (hardware.failed())
    chooseEmulator(*lookupTarget(target), hardware.message, choice);
  return {};
}
