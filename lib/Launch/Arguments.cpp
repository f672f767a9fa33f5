//===- Arguments.cpp - Checks values against an entry ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Launch/Arguments.h"

#include "Launch/Scalars.h"

#include <algorithm>

using namespace mlir::tile;
using namespace mlir::tile::launch;
using namespace mlir::tile::runtime;
using std::to_string;

/// Why a value does not suit its argument; nothing if it does.
using Problem = std::optional<std::string>;

static Status refuse(const EntrySignature &entry, size_t position,
                     const std::string &problem) {
  const std::string &name = entry.arguments[position].name;
  return {StatusCode::InvalidArgument,
          "argument " + to_string(position) +
              (name.empty() ? "" : " (" + name + ")") + " of '" + entry.name +
              "': " + problem};
}

static std::string asTuple(Extents extents) {
  std::string text;
  for (int64_t extent : extents)
    text += (text.empty() ? "" : ", ") + to_string(extent);
  return "(" + text + (extents.size() == 1 ? ",)" : ")");
}

static Problem findTypeProblem(const ArgumentInfo &info,
                               const MlirTileValue &value) {
  bool isArray = value.kind == MlirTileArrayValue;
  if (isArray != info.isArray)
    return info.type + (isArray ? " takes a number, but got an array"
                                : " takes an array, but got a number");
  if (!isArray && !takesNumber(info.element, value))
    return info.type + " takes an integer, but got the float " +
           toString(value);
  if (isArray && !takesElements(info.element, value.asArray.element))
    return info.type + " takes " +
           std::string(getName(getElement(info.element))) +
           " elements, but got " + std::string(getName(value.asArray.element)) +
           " ones";
  return std::nullopt;
}

Status launch::checkTypes(const EntrySignature &entry, Values values) {
  size_t count = entry.arguments.size();
  if (values.size() != count)
    return {StatusCode::InvalidArgument,
            "'" + entry.name + "' takes " + to_string(count) +
                (count == 1 ? " argument" : " arguments") + ", but got " +
                to_string(values.size())};
  for (size_t position = 0; position < count; ++position)
    if (Problem problem =
            findTypeProblem(entry.arguments[position], values[position]))
      return refuse(entry, position, *problem);
  return {};
}

/// Fills `strides`, unless the layout of `info` excludes those of the array.
static bool chooseStrides(const ArgumentInfo &info, const MlirTileArray &array,
                          std::span<int64_t> strides) {
  Extents sizes = getSizes(array);
  bool isEmpty = std::ranges::find(sizes, 0) != sizes.end();
  uint64_t packed = 1;
  for (size_t dim = sizes.size(); dim--;) {
    int64_t demanded = info.isRowMajor ? packed : info.strides[dim];
    bool matters = !isEmpty && sizes[dim] > 1;
    if (demanded == ArgumentInfo::kDynamic)
      demanded = matters ? array.strides[dim] : packed;
    if (matters && demanded != array.strides[dim])
      return false;
    strides[dim] = demanded;
    packed = static_cast<uint64_t>(demanded) * sizes[dim];
  }
  return true;
}

static Problem bindArray(const ArgumentInfo &info, const MlirTileArray &array,
                         std::span<int64_t> strides) {
  auto admits = [](int64_t demanded, int64_t size) {
    return demanded == ArgumentInfo::kDynamic ? size >= 0 : demanded == size;
  };
  if (!std::ranges::equal(info.sizes, getSizes(array), admits))
    return info.type + " does not match the shape " + asTuple(getSizes(array));
  if (!chooseStrides(info, array, strides))
    return info.type + " does not match the strides " +
           asTuple(getStrides(array)) + " of an array of shape " +
           asTuple(getSizes(array)) +
           (info.isRowMajor ? "; pass a contiguous array, or give the memref a "
                              "strided layout"
                            : "");
  if (info.isWritten && array.isReadOnly)
    return "the array is read-only, but the entry writes to it";
  if (!getReach(strides, getSizes(array)).above)
    return std::nullopt;
  if (!array.data)
    return "the array has no memory";
  if (reinterpret_cast<uintptr_t>(array.data) % (array.element.bits / 8))
    return "the array's address is not a multiple of the size of its elements";
  return std::nullopt;
}

static Problem findMemoryProblem(MlirTileMemory memory,
                                 const MlirTileArray *earlier,
                                 MlirTileMemoryKind deviceMemory) {
  if (!isHost(memory) && memory.kind != deviceMemory) {
    std::string device =
        deviceMemory == MlirTileCudaMemory ? "a CUDA device" : "a ROCm device";
    return "the array is on " + getName(memory) + ", but this program takes " +
           (deviceMemory == MlirTileHostMemory
                ? "only arrays on the cpu"
                : "arrays on " + device + " or the cpu");
  }
  if (earlier && (memory.kind != earlier->memory.kind ||
                  memory.ordinal != earlier->memory.ordinal))
    return "the array is on " + getName(memory) +
           ", but an earlier one is on " + getName(earlier->memory);
  return std::nullopt;
}

Status BoundArguments::bind(const EntrySignature &entry, Values values,
                            MlirTileMemoryKind deviceMemory) {
  size_t numStrides = 0;
  for (const ArgumentInfo &info : entry.arguments)
    numStrides += info.sizes.size();
  allStrides.resize(numStrides);
  arguments.resize(values.size());

  std::span<int64_t> spare = allStrides;
  const MlirTileArray *earlier = nullptr;
  for (size_t position = 0; position < values.size(); ++position) {
    const ArgumentInfo &info = entry.arguments[position];
    const MlirTileValue &value = values[position];
    if (!info.isArray) {
      std::optional<uint64_t> bits = encode(value, info.element);
      if (!bits)
        return refuse(entry, position,
                      info.type + " cannot hold " + toString(value));
      arguments[position].word = *bits;
      continue;
    }
    const MlirTileArray &array = value.asArray;
    std::span<int64_t> strides = spare.first(info.sizes.size());
    spare = spare.subspan(strides.size());
    if (Problem problem =
            findMemoryProblem(array.memory, earlier, deviceMemory))
      return refuse(entry, position, *problem);
    if (Problem problem = bindArray(info, array, strides))
      return refuse(entry, position, *problem);
    arguments[position] = {reinterpret_cast<uintptr_t>(array.data), &array,
                           strides};
    memory = array.memory;
    earlier = &array;
  }
  return {};
}

std::vector<uint64_t>
BoundArguments::getWords(const EntrySignature &entry) const {
  std::vector<uint64_t> words;
  words.reserve(entry.parameters.size());
  for (auto [kind, position, dimension] : entry.parameters) {
    const Argument &argument = arguments[position];
    if (kind == EntryParameter::Kind::Size)
      words.push_back(argument.array->sizes[dimension]);
    else if (kind == EntryParameter::Kind::Stride)
      words.push_back(argument.strides[dimension]);
    else
      words.push_back(argument.word);
  }
  return words;
}
