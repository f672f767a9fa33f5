//===- CHeader.cpp - A library, as C sees it ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/Host/CHeader.h"

#include "Conversion/GPUForm.h"
#include "Runtime/Driver.h"
#include "Runtime/Vulkan/Abilities.h"
#include "Support/Keywords.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace mlir::tile;

bool tile::attachesToDevice(const TargetInfo &target) {
  return target.architecture == Architecture::SPIRV;
}

ArrayRef<NamedAttribute> tile::getParams(const CompiledProgram &program) {
  auto params =
      program.host.get()->getAttrOfType<DictionaryAttr>(kParamsAttrName);
  return params ? params.getValue() : ArrayRef<NamedAttribute>();
}

LibraryNames::LibraryNames(StringRef stem, const CompiledProgram &program) {
  stem.consume_front("lib");
  while (!(stem = stem.drop_until(llvm::isAlnum)).empty()) {
    StringRef word = stem.take_while(llvm::isAlnum);
    prefix += (word + "_").str();
    stem = stem.drop_front(word.size());
  }
  if (prefix.empty() || llvm::isDigit(prefix.front()))
    prefix.insert(0, "lib_");
  if (attachesToDevice(*program.target)) {
    attach = prefix + "attach";
    detach = prefix + "detach";
  } else {
    init = prefix + "init";
  }
  status = prefix + "status";
  message = prefix + "message";
  if (getParams(program).empty())
    return;
  setParam = prefix + "set_param";
  setFloatParam = prefix + "set_float_param";
}

std::vector<std::string> LibraryNames::getFunctions() const {
  std::vector functions{init,    attach,   detach,       status,
                        message, setParam, setFloatParam};
  llvm::erase(functions, "");
  return functions;
}

/// The implementation's names, predefined macros, and those of <stdint.h>.
static constexpr StringLiteral kReservedNames =
    "^(_[A-Z_].*|_(init|fini|start|end|edata|etext)|main|std|linux|unix|NULL|"
    "u?int([0-9]+|_least[0-9]+|_fast[0-9]+|ptr|max)_t|"
    "(U?INT[A-Z0-9_]*|PTRDIFF|SIG_ATOMIC|SIZE|WCHAR|WINT)_(MIN|MAX|WIDTH|C))$";

StringRef LibraryNames::whyNotAFunctionName(StringRef name) const {
  static const llvm::Regex identifier("^[A-Za-z_][A-Za-z0-9_]*$"),
      reserved(kReservedNames);
  if (!identifier.match(name))
    return "its name is not an identifier";
  if (isKeyword(name))
    return "its name is a keyword of C or C++";
  if (reserved.match(name))
    return "C or C++ reserves its name";
  if (llvm::is_contained(getFunctions(), name))
    return "the library has a function of that name; rename the entry or the "
           "library";
  if (name == "TileStatus" || name.starts_with("TILE_"))
    return "the header reserves its name";
  return "";
}

CType CType::get(FunctionType entryType, EntryParameter parameter) {
  if (parameter.kind == EntryParameter::Kind::Pointer)
    return {Kind::Pointer, 64, "void *"};
  Type type = entryType.getInput(parameter.argument);
  if (type.isF32())
    return {Kind::Float, 32, "float"};
  if (type.isF64())
    return {Kind::Float, 64, "double"};
  unsigned bits = type.isIntOrFloat() ? type.getIntOrFloatBitWidth() : 64;
  // C99 has no narrower floats, so they travel as their bits.
  bool isBits = isa<FloatType>(type) || type.isUnsignedInteger();
  if (bits == 1)
    return {Kind::Integer, 8, "bool"};
  if (bits <= 8)
    return {Kind::Integer, 8, isBits ? "uint8_t" : "int8_t"};
  if (bits <= 16)
    return {Kind::Integer, 16, isBits ? "uint16_t" : "int16_t"};
  if (bits <= 32)
    return {Kind::Integer, 32, isBits ? "uint32_t" : "int32_t"};
  return {Kind::Integer, 64, isBits ? "uint64_t" : "int64_t"};
}

static void printEntry(const EntryInfo &entry, raw_ostream &os) {
  // MLIR escapes the strings in a type, so none of them can end the line.
  os << '\n';
  for (auto [index, type] : llvm::enumerate(entry.type.getInputs())) {
    bool isBits = isa<FloatType>(type) && type.getIntOrFloatBitWidth() < 32;
    os << "// arg" << index << ": " << (isBits ? "the bits of " : "") << type
       << '\n';
  }
  os << "TileStatus " << entry.name << "(void *stream";
  for (EntryParameter parameter : getEntryParameters(entry.type)) {
    using Kind = EntryParameter::Kind;
    bool isExtent =
        parameter.kind == Kind::Size || parameter.kind == Kind::Stride;
    os << (isExtent ? ", " : ",\n    ")
       << CType::get(entry.type, parameter).spelling
       << (parameter.kind == Kind::Pointer ? "arg" : " arg")
       << parameter.argument;
    if (isExtent)
      os << (parameter.kind == Kind::Size ? "_size" : "_stride")
         << parameter.dimension;
  }
  os << ");\n";
}

static constexpr char kContextUsage[] =
    R"(// `stream` is a {0}; NULL is the default stream.
// Pointers are device addresses of first elements; sizes and strides count
// elements. Every function is thread-safe, and works
// {1}.
)";

static constexpr char kVulkanUsage[] =
    R"(// The application owns the device, the queue and the buffers.
//
// Device:  Create it for Vulkan 1.3, with these features enabled:
{0}//          The library has code for subgroups of size {1}.
// Queue:   {2} takes one that can compute, and gives the `stream` of
//          all other calls. They submit to the queue, so no other thread may
//          use it meanwhile, except through the same stream. Barriers order
//          their work after all earlier work on the queue, and before all later
//          work and the host's reads.
// Buffers: Create them with VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, on memory
//          with VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT, in multiples of 4 bytes.
//          A pointer is the result of vkGetBufferDeviceAddress, plus the offset
//          of the first element. Sizes and strides count elements.
)";

static constexpr char kPrologue[] = R"(
#ifndef TILE_LIBRARY_{0}H
#define TILE_LIBRARY_{0}H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {{
#endif

#ifndef TILE_STATUS_DEFINED
#define TILE_STATUS_DEFINED
typedef int32_t TileStatus;
enum {{
  TILE_OK = 0,
  TILE_ASSERTION_FAILED = 1,
  TILE_INVALID_ARGUMENT = 2,
  TILE_UNAVAILABLE = 3, // No driver, or no device that can run the kernels.
  TILE_OUT_OF_MEMORY = 4,
  TILE_DEVICE_ERROR = 5
};
#endif
)";

static constexpr char kInit[] = R"(
// Loads every kernel. The first call of an entry does so too, but cannot
// during graph capture.
TileStatus {0}(void);
)";

static constexpr char kAttach[] = R"(
// What VkPhysicalDevice, VkDevice and VkQueue point to.
struct VkPhysicalDevice_T;
struct VkDevice_T;
struct VkQueue_T;

// Checks the device's features and limits, loads every kernel and sets
// `*stream`. A library may have any number of streams.
TileStatus {0}(struct VkPhysicalDevice_T *physicalDevice,
    struct VkDevice_T *device, uint32_t queueFamily, struct VkQueue_T *queue,
    void **stream);

// Does what the status function does, then frees all that the stream holds.
// Call it before vkDestroyDevice.
TileStatus {1}(void *stream);
)";

static constexpr char kOwnFunctions[] = R"(
// Waits for `stream`, then reports and clears a failed device assertion.
TileStatus {0}(void *stream);

// Describes this thread's latest failure in this library. The text is never
// NULL, and lasts until the next such failure.
const char *{1}(void);
)";

static constexpr char kSetters[] = R"(
// Sets an integer or a float param, for all later calls from any thread.
TileStatus {0}(const char *name, int64_t value);
TileStatus {1}(const char *name, double value);
// The params and their defaults:
)";

static constexpr char kEntries[] = R"(
// Each entry enqueues its kernels on `stream`, and does not wait for them.
)";

static constexpr char kEpilogue[] = R"(
#ifdef __cplusplus
}
#endif

#endif
)";

static void printVulkanUsage(const LibraryNames &names,
                             ArrayRef<LibraryImage> images, raw_ostream &os) {
  std::vector<std::string_view> modules;
  SmallVector<int64_t> sizes;
  for (const LibraryImage &image : images) {
    modules.push_back(image.code);
    sizes.push_back(image.program->target->subgroupSize);
  }
  llvm::sort(sizes);
  std::string features;
  for (StringRef feature : runtime::vulkan::listFeatures(modules))
    features += ("//            " + feature + "\n").str();
  os << llvm::formatv(kVulkanUsage, features, llvm::iterator_range(sizes),
                      names.attach);
}

void tile::printCHeader(const CompiledProgram &program,
                        const LibraryNames &names,
                        ArrayRef<LibraryImage> images, raw_ostream &os) {
  const TargetInfo &target = *program.target;
  os << "// Kernels for " << target.chip
     << ", generated by tile-compile.\n//\n";
  if (attachesToDevice(target)) {
    printVulkanUsage(names, images, os);
    os << llvm::formatv(kPrologue, names.prefix)
       << llvm::formatv(kAttach, names.attach, names.detach);
  } else {
    const runtime::DriverInfo *driver = runtime::findDriver(target.chip);
    os << llvm::formatv(kContextUsage, driver->streamType, driver->contextRule)
       << llvm::formatv(kPrologue, names.prefix)
       << llvm::formatv(kInit, names.init);
  }
  os << llvm::formatv(kOwnFunctions, names.status, names.message);
  if (!names.setParam.empty())
    os << llvm::formatv(kSetters, names.setParam, names.setFloatParam);
  for (NamedAttribute param : getParams(program))
    os << "//   " << param.getName() << " = " << param.getValue() << '\n';
  os << kEntries;
  for (const EntryInfo &entry : program.entries)
    printEntry(entry, os);
  os << kEpilogue;
}
