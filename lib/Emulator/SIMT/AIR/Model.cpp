//===- Model.cpp - Apple's GPUs, as AIR describes them --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/AIR/AIR.h"
#include "llvm/IR/Module.h"

#include <cstring>

using namespace llvm;
using namespace mlir::tile;
using namespace mlir::tile::simt;

static constexpr unsigned kBufferSlots = 31;

/// AIR has no generic pointers.
static Space getSpace(unsigned addressSpace) {
  switch (addressSpace) {
  case 1:
    return Space::Global;
  case 2:
    return Space::Constant;
  case 3:
    return Space::Shared;
  default:
    return Space::Private;
  }
}

//===----------------------------------------------------------------------===//
// Metadata
//===----------------------------------------------------------------------===//

/// The list that describes each parameter; null unless `function` is a kernel.
static const MDNode *getParameterNodes(const Function &function) {
  if (NamedMDNode *kernels =
          function.getParent()->getNamedMetadata("air.kernel"))
    for (const MDNode *kernel : kernels->operands())
      if (kernel->getNumOperands() >= 3 &&
          mdconst::dyn_extract_or_null<Function>(kernel->getOperand(0)) ==
              &function)
        return dyn_cast_or_null<MDNode>(kernel->getOperand(2));
  return nullptr;
}

static std::optional<uint64_t> getNumber(Metadata *operand) {
  if (auto *number = mdconst::dyn_extract_or_null<ConstantInt>(operand))
    return number->getLimitedValue();
  return std::nullopt;
}

/// The operand that follows the string `key`, or null.
static Metadata *lookup(const MDNode &node, StringRef key) {
  for (unsigned i = 0; i + 1 < node.getNumOperands(); ++i)
    if (node.getOperand(i).equalsStr(key))
      return node.getOperand(i + 1);
  return nullptr;
}

static std::optional<std::string> checkKernel(const Function &function,
                                              uint32_t) {
  const MDNode *parameters = getParameterNodes(function);
  if (!parameters)
    return "air.kernel does not list it";
  if (parameters->getNumOperands() != function.arg_size())
    return "air.kernel does not describe as many parameters as it has";
  for (auto [position, operand] : enumerate(parameters->operands())) {
    auto *node = dyn_cast_or_null<MDNode>(operand);
    if (!node || node->getNumOperands() < 2 ||
        getNumber(node->getOperand(0)) != position ||
        !isa_and_present<MDString>(node->getOperand(1)))
      return "air.kernel does not describe parameter " +
             std::to_string(position);
  }
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Parameters
//===----------------------------------------------------------------------===//

static Scalars bindBuiltin(Emitter &emitter, const Argument &parameter,
                           StringRef name) {
  Value *thread = emitter.getId(ThreadId::Thread, 0);
  auto getAxes = [&](ThreadId id) -> Scalars {
    return {emitter.getId(id, 0), emitter.getId(id, 1), emitter.getId(id, 2)};
  };
  Scalars values;
  if (name == "air.threadgroup_position_in_grid")
    values = getAxes(ThreadId::Block);
  else if (name == "air.threadgroups_per_grid")
    values = getAxes(ThreadId::GridSize);
  else if (name == "air.thread_position_in_threadgroup")
    values = getAxes(ThreadId::Thread);
  else if (name == "air.thread_index_in_threadgroup")
    values = {thread};
  else if (name == "air.thread_index_in_simdgroup")
    values = {emitter.CreateAnd(thread, air::kSIMDGroupSize - 1)};
  else if (name == "air.simdgroup_index_in_threadgroup")
    values = {emitter.CreateLShr(thread, Log2_32(air::kSIMDGroupSize))};
  else
    return emitter.reject("unknown builtin " + name);

  if (!parameter.getType()->isIntOrIntVectorTy(32) ||
      emitter.getFields(parameter.getType()).size() != values.size())
    return emitter.reject("unexpected type of the builtin " + name);
  return values;
}

static void copyBytes(char *target, const char *source, uint64_t bytes) {
  std::memcpy(target, source, bytes);
}

/// Does as Metal's `setBytes`. A struct takes one argument for each member.
static Scalars bindBytes(Emitter &emitter, const Argument &parameter,
                         const MDNode &node, TakeArgument takeArgument) {
  std::optional<uint64_t> bytes = getNumber(lookup(node, "air.buffer_size"));
  uint64_t alignment =
      getNumber(lookup(node, "air.arg_type_align_size")).value_or(0);
  if (!bytes || !isPowerOf2_64(alignment))
    return emitter.reject("a constant buffer needs a size and an alignment");
  Object *object = emitter.addConstants(parameter, *bytes, Align(alignment));
  if (!object)
    return {};

  auto copy = [&](std::optional<uint64_t> start, std::optional<uint64_t> size) {
    if (!start || !size || *start > *bytes || *size > *bytes - *start)
      emitter.reject("a member lies outside its constant buffer");
    else
      emitter.callHost(
          copyBytes, {emitter.getHostAddress(object->contents.data() + *start),
                      takeArgument(), emitter.getInt64(*size)});
  };
  // Each member has an offset, a size, a length, a type and a name.
  constexpr unsigned kMemberOperands = 5;
  if (auto *members =
          dyn_cast_or_null<MDNode>(lookup(node, "air.struct_type_info")))
    for (unsigned i = 0; i + 1 < members->getNumOperands();
         i += kMemberOperands)
      copy(getNumber(members->getOperand(i)),
           getNumber(members->getOperand(i + 1)));
  else
    copy(0, bytes);
  return {emitter.getInt64(object->address)};
}

static Scalars bindParameter(Emitter &emitter, const Argument &parameter,
                             TakeArgument takeArgument) {
  unsigned position = parameter.getArgNo();
  const auto &node = *cast<MDNode>(
      getParameterNodes(emitter.getKernel())->getOperand(position));
  StringRef kind = cast<MDString>(node.getOperand(1))->getString();
  if (kind != "air.buffer")
    return bindBuiltin(emitter, parameter, kind);

  if (position >= kBufferSlots ||
      getNumber(lookup(node, "air.location_index")) != position)
    return emitter.reject("parameter " + Twine(position) +
                          " must be in the slot of that number, below " +
                          Twine(kBufferSlots));
  auto *type = dyn_cast<PointerType>(parameter.getType());
  if (!type ||
      getNumber(lookup(node, "air.address_space")) != type->getAddressSpace())
    return emitter.reject("parameter " + Twine(position) +
                          " is not in the address space that air.kernel says");
  if (getSpace(type->getAddressSpace()) == Space::Constant)
    return bindBytes(emitter, parameter, node, takeArgument);
  return {};
}

//===----------------------------------------------------------------------===//
// The model
//===----------------------------------------------------------------------===//

static Lowering refuse(StringRef what) {
  return [what](Emitter &emitter, const Operation &) {
    return emitter.reject("AIR has no " + what);
  };
}

TargetModel simt::getAIRModel(const TargetInfo &target) {
  TargetModel model = {
      .lowerInlineAssembly = refuse("inline assembly"),
      .lowerRemainder = refuse("frem"),
      .lowerFence = refuse("fence instruction"),
      .getSpace = getSpace,
      .checkKernel = checkKernel,
      .maxStaticSharedBytes = static_cast<uint64_t>(target.maxSharedBytes),
      // The compiler's limit leaves out the padding of arrays.
      .maxPrivateBytes = static_cast<uint64_t>(2 * target.maxPrivateBytes),
      .flushesGlobalAtomics = true,
      .flushesSubnormals = true,
      .volatileIsAtomic = true,
      .bindParameter = bindParameter};
  // The translation itself makes calls of llvm.fma.
  addCommonIntrinsics(model.intrinsics);
  air::addMathIntrinsics(model.intrinsics);
  air::addMatrixIntrinsics(model.intrinsics);
  air::addThreadIntrinsics(model.intrinsics);
  return model;
}
