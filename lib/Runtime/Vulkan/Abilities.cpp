//===- Abilities.cpp - What a device has, and kernels need ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/Vulkan/Abilities.h"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <set>

namespace mlir::tile::runtime::vulkan {

namespace {
/// Something that a module declares: a capability, or `getFloatMode(...)`.
using Declaration = uint32_t;

/// Bits of `Abilities` that must be set for a module with some declaration.
struct Need {
  Declaration declaration;
  std::string_view name;
  size_t offset;
  uint32_t bits = VK_TRUE;

  bool isFeature() const { return offset < sizeof(Features); }
  bool isMet(const Abilities &abilities) const {
    return *reinterpret_cast<const uint32_t *>(
               reinterpret_cast<const char *>(&abilities) + offset) &
           bits;
  }
};
} // namespace

static_assert(offsetof(Abilities, features) == 0);

/// The capability that every module has.
static constexpr Declaration kShader = 1;
static constexpr uint32_t kFirstFloatMode = 4459, kLastFloatMode = 4463;
/// These capabilities say less than the modes that they allow.
static constexpr Declaration kFirstFloatControl = 4464,
                             kLastFloatControl = 4468;

static constexpr Declaration getFloatMode(uint32_t mode, uint32_t width) {
  return mode << 8 | width;
}

// NOLINTBEGIN(bugprone-macro-parentheses): a member takes none.
#define TILE_FEATURE(capability, structure, member, name)                      \
  {capability, "VkPhysicalDevice" #structure "::" #name,                       \
   offsetof(Features, member.name)}
// NOLINTEND(bugprone-macro-parentheses)
#define TILE_SUBGROUP(capability, name)                                        \
  {capability, "VK_SUBGROUP_FEATURE_" #name "_BIT",                            \
   offsetof(Abilities, vulkan11.subgroupSupportedOperations),                  \
   VK_SUBGROUP_FEATURE_##name##_BIT}
#define TILE_FLOAT_MODE_OF(width, mode, name)                                  \
  {getFloatMode(mode, width), "shader" #name "Float" #width,                   \
   offsetof(Abilities, vulkan12.shader##name##Float##width)}
#define TILE_FLOAT_MODE(mode, name)                                            \
  TILE_FLOAT_MODE_OF(16, mode, name), TILE_FLOAT_MODE_OF(32, mode, name),      \
      TILE_FLOAT_MODE_OF(64, mode, name)

/// The numbers are SPIR-V's.
static constexpr Need kNeeds[] = {
    TILE_FEATURE(10, Features, core.features, shaderFloat64),
    TILE_FEATURE(11, Features, core.features, shaderInt64),
    TILE_FEATURE(22, Features, core.features, shaderInt16),
    TILE_FEATURE(4433, Vulkan11Features, vulkan11, storageBuffer16BitAccess),
    TILE_FEATURE(4435, Vulkan11Features, vulkan11, storagePushConstant16),
    TILE_FEATURE(kShader, Vulkan12Features, vulkan12, bufferDeviceAddress),
    TILE_FEATURE(5347, Vulkan12Features, vulkan12, bufferDeviceAddress),
    TILE_FEATURE(9, Vulkan12Features, vulkan12, shaderFloat16),
    TILE_FEATURE(12, Vulkan12Features, vulkan12, shaderBufferInt64Atomics),
    TILE_FEATURE(39, Vulkan12Features, vulkan12, shaderInt8),
    TILE_FEATURE(4448, Vulkan12Features, vulkan12, storageBuffer8BitAccess),
    TILE_FEATURE(4450, Vulkan12Features, vulkan12, storagePushConstant8),
    TILE_FEATURE(5345, Vulkan12Features, vulkan12, vulkanMemoryModel),
    TILE_FEATURE(5346, Vulkan12Features, vulkan12,
                 vulkanMemoryModelDeviceScope),
    TILE_FEATURE(kShader, Vulkan13Features, vulkan13, computeFullSubgroups),
    TILE_FEATURE(kShader, Vulkan13Features, vulkan13, subgroupSizeControl),
    TILE_FEATURE(6033, ShaderAtomicFloatFeaturesEXT, atomicFloat,
                 shaderBufferFloat32AtomicAdd),
    TILE_FEATURE(6034, ShaderAtomicFloatFeaturesEXT, atomicFloat,
                 shaderBufferFloat64AtomicAdd),
    TILE_SUBGROUP(61, BASIC),
    TILE_SUBGROUP(62, VOTE),
    TILE_SUBGROUP(63, ARITHMETIC),
    TILE_SUBGROUP(64, BALLOT),
    TILE_SUBGROUP(65, SHUFFLE),
    TILE_SUBGROUP(66, SHUFFLE_RELATIVE),
    TILE_SUBGROUP(67, CLUSTERED),
    TILE_FLOAT_MODE(4459, DenormPreserve),
    TILE_FLOAT_MODE(4460, DenormFlushToZero),
    TILE_FLOAT_MODE(4461, SignedZeroInfNanPreserve),
    TILE_FLOAT_MODE(4462, RoundingModeRTE),
    TILE_FLOAT_MODE(4463, RoundingModeRTZ),
};

/// Returns false if `spirv` is not a sequence of whole instructions.
static bool readDeclarations(std::string_view spirv,
                             std::set<Declaration> &declarations) {
  constexpr uint32_t kMagic = 0x07230203, kHeaderWords = 5;
  constexpr uint32_t kOpExecutionMode = 16, kOpCapability = 17;
  std::vector<uint32_t> words(spirv.size() / sizeof(uint32_t));
  if (spirv.size() % sizeof(uint32_t) || words.size() < kHeaderWords)
    return false;
  std::memcpy(words.data(), spirv.data(), spirv.size());
  if (words.front() != kMagic)
    return false;
  for (size_t at = kHeaderWords, length; at < words.size(); at += length) {
    length = words[at] >> 16;
    if (!length || length > words.size() - at)
      return false;
    uint32_t opcode = words[at] & 0xffff;
    const uint32_t *operands = words.data() + at + 1;
    if (opcode == kOpCapability && length == 2 &&
        (operands[0] < kFirstFloatControl || operands[0] > kLastFloatControl))
      declarations.insert(operands[0]);
    if (opcode == kOpExecutionMode && length == 4 &&
        operands[1] >= kFirstFloatMode && operands[1] <= kLastFloatMode)
      declarations.insert(getFloatMode(operands[1], operands[2]));
  }
  return true;
}

std::vector<std::string_view>
listFeatures(const std::vector<std::string_view> &modules) {
  std::set<Declaration> declarations{kShader};
  for (std::string_view spirv : modules)
    readDeclarations(spirv, declarations);
  std::set<std::string_view> names;
  for (const Need &need : kNeeds)
    if (need.isFeature() && declarations.contains(need.declaration))
      names.insert(need.name);
  return {names.begin(), names.end()};
}

VkPhysicalDeviceFeatures2 *Features::link() {
  core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
  core.pNext = &vulkan11;
  vulkan11.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES;
  vulkan11.pNext = &vulkan12;
  vulkan12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
  vulkan12.pNext = &vulkan13;
  vulkan13.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES;
  vulkan13.pNext = hasAtomicFloatExtension ? &atomicFloat : nullptr;
  atomicFloat.sType =
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT;
  return &core;
}

static bool hasExtension(VkPhysicalDevice device, std::string_view name) {
  return std::ranges::any_of(
      enumerate<VkExtensionProperties>([&](auto... list) {
        return api().vkEnumerateDeviceExtensionProperties(device, nullptr,
                                                          list...);
      }),
      [&](const auto &extension) { return extension.extensionName == name; });
}

Abilities Abilities::query(VkPhysicalDevice device) {
  Abilities found;
  api().vkGetPhysicalDeviceProperties(device, &found.core);
  if (found.core.apiVersion < VK_API_VERSION_1_3)
    return found;
  found.vulkan13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
  found.vulkan12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES,
                    &found.vulkan13};
  found.vulkan11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
                    &found.vulkan12};
  VkPhysicalDeviceProperties2 properties{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &found.vulkan11};
  api().vkGetPhysicalDeviceProperties2(device, &properties);
  api().vkGetPhysicalDeviceMemoryProperties(device, &found.memory);
  found.features.hasAtomicFloatExtension =
      hasExtension(device, VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME);
  api().vkGetPhysicalDeviceFeatures2(device, found.features.link());
  return found;
}

Features Abilities::getUsefulFeatures() const {
  Features useful{.hasAtomicFloatExtension = features.hasAtomicFloatExtension};
  for (const Need &need : kNeeds)
    if (need.isFeature() && need.isMet(*this))
      *reinterpret_cast<VkBool32 *>(reinterpret_cast<char *>(&useful) +
                                    need.offset) = VK_TRUE;
  return useful;
}

static Status checkDeclaration(const Abilities &abilities,
                               Declaration declaration) {
  bool isKnown = false;
  for (const Need &need : kNeeds) {
    if (need.declaration != declaration)
      continue;
    isKnown = true;
    if (!need.isMet(abilities))
      return {StatusCode::Unavailable,
              abilities.getName() + " lacks " + std::string(need.name)};
  }
  if (isKnown)
    return {};
  return {StatusCode::Unavailable,
          "the runtime does not know SPIR-V capability " +
              std::to_string(declaration)};
}

Status Abilities::checkBasics() const {
  if (core.apiVersion < VK_API_VERSION_1_3)
    return {StatusCode::Unavailable,
            getName() + " has Vulkan 1." +
                std::to_string(VK_API_VERSION_MINOR(core.apiVersion)) +
                ", but kernels need 1.3"};
  return checkDeclaration(*this, kShader);
}

Status Abilities::checkModule(std::string_view spirv) const {
  std::set<Declaration> declarations;
  if (!readDeclarations(spirv, declarations))
    return {StatusCode::InvalidArgument, "the kernels are not SPIR-V"};
  for (Declaration declaration : declarations)
    TILE_RETURN_IF_FAILED(checkDeclaration(*this, declaration));
  return {};
}

static bool offersSubgroupSize(const Abilities &abilities, uint32_t size) {
  const VkPhysicalDeviceVulkan13Properties &limits = abilities.vulkan13;
  return (limits.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) &&
         size >= limits.minSubgroupSize && size <= limits.maxSubgroupSize;
}

bool Abilities::canPinSubgroupSize(const KernelInfo &kernel) const {
  return offersSubgroupSize(*this, kernel.subgroupSize) &&
         kernel.threads / kernel.subgroupSize <=
             vulkan13.maxComputeWorkgroupSubgroups;
}

Status Abilities::checkKernel(const KernelInfo &kernel) const {
  auto checkLimit = [&](uint32_t used, const char *unit, const char *name,
                        uint32_t limit) -> Status {
    if (used <= limit)
      return {};
    return {StatusCode::Unavailable,
            "kernel '" + kernel.name + "' has " + std::to_string(used) + " " +
                unit + ", but " + name + " is " + std::to_string(limit) +
                " on " + getName()};
  };
  if (kernel.subgroupSize != vulkan11.subgroupSize) {
    if (!offersSubgroupSize(*this, kernel.subgroupSize))
      return {StatusCode::Unavailable,
              getName() + " has no subgroups of size " +
                  std::to_string(kernel.subgroupSize) +
                  "; compile for its subgroupSize, which is " +
                  std::to_string(vulkan11.subgroupSize)};
    TILE_RETURN_IF_FAILED(checkLimit(
        kernel.threads / kernel.subgroupSize, "subgroups",
        "maxComputeWorkgroupSubgroups", vulkan13.maxComputeWorkgroupSubgroups));
  }
  TILE_RETURN_IF_FAILED(checkLimit(kernel.threads, "threads",
                                   "maxComputeWorkGroupInvocations",
                                   core.limits.maxComputeWorkGroupInvocations));
  TILE_RETURN_IF_FAILED(checkLimit(kernel.threads, "threads",
                                   "maxComputeWorkGroupSize[0]",
                                   core.limits.maxComputeWorkGroupSize[0]));
  return checkLimit(kernel.staticSharedBytes, "bytes of shared memory",
                    "maxComputeSharedMemorySize",
                    core.limits.maxComputeSharedMemorySize);
}

Status Abilities::checkBuffer(uint64_t bytes) const {
  auto [limit, name] =
      vulkan11.maxMemoryAllocationSize <= vulkan13.maxBufferSize
          ? std::pair(vulkan11.maxMemoryAllocationSize,
                      "maxMemoryAllocationSize")
          : std::pair(vulkan13.maxBufferSize, "maxBufferSize");
  if (bytes <= limit)
    return {};
  return {StatusCode::OutOfMemory,
          "cannot allocate " + std::to_string(bytes) + " bytes: " + name +
              " is " + std::to_string(limit) + " on " + getName()};
}

} // namespace mlir::tile::runtime::vulkan
