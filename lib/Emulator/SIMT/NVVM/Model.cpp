//===- Model.cpp - The emulator for NVIDIA GPUs ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/NVVM/Units.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace mlir::tile;
using namespace mlir::tile::simt;

static Space getSpace(unsigned addressSpace) {
  switch (addressSpace) {
  case NVPTXAS::ADDRESS_SPACE_GLOBAL:
    return Space::Global;
  case NVPTXAS::ADDRESS_SPACE_SHARED:
  case NVPTXAS::ADDRESS_SPACE_SHARED_CLUSTER:
    return Space::Shared;
  case NVPTXAS::ADDRESS_SPACE_CONST:
    return Space::Constant;
  case NVPTXAS::ADDRESS_SPACE_LOCAL:
    return Space::Private;
  default:
    return Space::Generic;
  }
}

/// The extents that an attribute such as `"nvvm.reqntid"="128,1,1"` lists.
static SmallVector<uint64_t> getExtents(const Function &function,
                                        StringRef attribute) {
  SmallVector<uint64_t> extents;
  if (function.hasFnAttribute(attribute))
    for (StringRef text :
         split(function.getFnAttribute(attribute).getValueAsString(), ','))
      text.trim().getAsInteger(10, extents.emplace_back());
  return extents;
}

static std::optional<std::string> checkKernel(const Function &function,
                                              uint32_t threads) {
  if (function.getCallingConv() != CallingConv::PTX_Kernel)
    return "it is a device function";
  SmallVector<uint64_t> required = getExtents(function, "nvvm.reqntid");
  if (!required.empty() &&
      (required[0] != threads || product_of(required) != threads))
    return formatv("a block has {0} threads, but reqntid is {1:$[ x ]}",
                   threads, make_range(required.begin(), required.end()));
  SmallVector<uint64_t> allowed = getExtents(function, "nvvm.maxntid");
  if (!allowed.empty() && threads > product_of(allowed))
    return formatv("a block has {0} threads, but maxntid is {1}", threads,
                   product_of(allowed));
  return std::nullopt;
}

/// `a - trunc(a / b) * b`, which is far from exact when the quotient is large.
static Scalars lowerRemainder(Emitter &emitter, const Operation &operation) {
  Type *type = operation.source.getType()->getScalarType();
  auto get = [&](FloatOpcode opcode) {
    return emitter.getFloatOp(opcode, type);
  };
  FloatOp truncate = get(FloatOpcode::RoundToIntegral);
  truncate.rounding = Rounding::TowardZero;
  return operation.mapElements([&](ArrayRef<Value *> operands) {
    Value *a = operands[0], *b = operands[1];
    Value *quotient = emitter.computeFloat(
        truncate, emitter.computeFloat(get(FloatOpcode::Div), operands));
    Value *remainder = emitter.computeFloat(
        get(FloatOpcode::Fma),
        {emitter.computeFloat(get(FloatOpcode::Neg), quotient), b, a});
    Value *isInfinite = emitter.CreateIsNotNull(emitter.CreateAnd(
        emitter.computeFloat(get(FloatOpcode::Classify), b), fcInf));
    return emitter.choose(isInfinite, a, remainder);
  });
}

static constexpr uint32_t kHopper = 90;

/// 90 for "sm_90".
static uint32_t getCapability(StringRef chip) {
  uint32_t capability = 0;
  chip.drop_until(isDigit).consumeInteger(10, capability);
  return capability;
}

void nvvm::requireHopper(Emitter &emitter, StringRef what, bool exactly) {
  StringRef chip = emitter.getModel().chip;
  if (getCapability(chip) < kHopper ||
      (exactly && getCapability(chip) != kHopper))
    emitter.reject(chip + " has no " + what);
}

/// Answers libdevice's questions about the target, as the back end does.
static Scalars lowerReflect(Emitter &emitter, const Operation &operation,
                            StringRef chip) {
  StringRef question;
  if (operation.operands.size() != 1 ||
      !operation.getOperandType(0)->isPointerTy() ||
      !getConstantStringInfo(operation.source.getOperand(0), question))
    return emitter.reject("__nvvm_reflect needs one constant string");
  uint32_t answer = 0;
  if (question == "__CUDA_ARCH") {
    answer = getCapability(chip) * 10;
  } else if (question == "__CUDA_FTZ") {
    if (auto *flag = mdconst::dyn_extract_or_null<ConstantInt>(
            emitter.getKernel().getParent()->getModuleFlag("nvvm-reflect-ftz")))
      answer = flag->getZExtValue();
  }
  return {emitter.getInt32(answer)};
}

TargetModel simt::getNVVMModel(const TargetInfo &target) {
  TargetModel model = {.lowerInlineAssembly = nvvm::lowerInlinePTX,
                       .lowerRemainder = lowerRemainder,
                       .getSpace = getSpace,
                       .checkKernel = checkKernel,
                       .maxStaticSharedBytes = uint64_t{48} * 1024,
                       .maxPrivateBytes = uint64_t{512} * 1024,
                       .flushesGlobalAtomics = true,
                       .findHazards = nvvm::findRegisterHazards,
                       .constantParameterAttribute = "nvvm.grid_constant",
                       .hasTensorMaps = getCapability(target.chip) >= kHopper,
                       .chip = target.chip};
  addCommonIntrinsics(model.intrinsics);
  nvvm::addMathIntrinsics(model.intrinsics);
  nvvm::addThreadIntrinsics(model.intrinsics);
  nvvm::addUnitIntrinsics(model.intrinsics);
  for (StringRef name : {"__nvvm_reflect", "llvm.nvvm.reflect"})
    model.intrinsics.add(
        name, [chip = target.chip](Emitter &emitter, const Operation &call) {
          return lowerReflect(emitter, call, chip);
        });
  return model;
}
