//===- KernelsToAIR.cpp - Kernels for Apple's GPUs ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/ExpandMath/ExpandMath.h"
#include "Conversion/GPUForm.h"
#include "Conversion/KernelsToLLVM/KernelsToLLVM.h"
#include "Target/AIR/Lowering.h"
#include "Target/AIR/Module/AIR.h"
#include "Target/AIR/Passes.h"
#include "Target/KernelPipeline.h"
#include "Target/SPIRV/Passes.h"
#include "Target/TargetInfo.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::tile {
#define GEN_PASS_DEF_ASSIGNMETALSLOTSPASS
#define GEN_PASS_DEF_CONVERTKERNELSTOAIRPASS
#include "Target/AIR/Passes.h.inc"
} // namespace mlir::tile

using namespace mlir;
using namespace mlir::tile;

static bool isF64(Type type) { return getElementTypeOrSelf(type).isF64(); }

static LogicalResult checkOp(Operation *op) {
  // The users of these have the better locations.
  if (op->getNumOperands() == 0 || isa<memref::ViewOp>(op))
    return success();
  if (llvm::any_of(op->getOperandTypes(), isF64) ||
      llvm::any_of(op->getResultTypes(), isF64))
    return emitError(op->getLoc(), "Apple's GPUs have no f64");
  if (isa<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(op))
    if (Type type = op->getResult(0).getType();
        type.isIndex() || type.isInteger(64))
      return emitError(op->getLoc(), "Apple's GPUs have no atomics on ")
             << type << "; the widest have 32 bits";
  return success();
}

static LogicalResult checkKernel(gpu::GPUFuncOp kernel) {
  if (kernel.walk([](Operation *op) { return WalkResult(checkOp(op)); })
          .wasInterrupted())
    return failure();
  if (llvm::any_of(kernel.getArgumentTypes(), isF64))
    return emitError(kernel.getLoc(), "Apple's GPUs have no f64");
  size_t buffers =
      llvm::count_if(kernel.getArgumentTypes(), llvm::IsaPred<MemRefType>);
  bool hasScalars = buffers < kernel.getNumArguments();
  if (buffers + hasScalars <= air::kBufferSlots)
    return success();
  return emitError(kernel.getLoc(), "this launch uses ")
         << buffers << " buffers" << (hasScalars ? " and some scalars" : "")
         << ", but Metal has " << air::kBufferSlots << " slots";
}

/// Metal has no variables in device memory.
static void moveTablesToConstantMemory(gpu::GPUModuleOp module) {
  for (auto global : module.getOps<LLVM::GlobalOp>())
    if (global.getAddrSpace() == air::kDeviceSpace)
      global.setAddrSpace(air::kConstantSpace);
  auto pointer =
      LLVM::LLVMPointerType::get(module.getContext(), air::kConstantSpace);
  module.walk([&](Operation *op) {
    if (auto address = dyn_cast<LLVM::AddressOfOp>(op);
        address && address.getType().getAddressSpace() == air::kDeviceSpace)
      address.getResult().setType(pointer);
    else if (auto step = dyn_cast<LLVM::GEPOp>(op))
      step.getResult().setType(step.getBase().getType());
  });
}

static void passBuffersFirst(gpu::LaunchFuncOp launch) {
  SmallVector<Value> buffers, scalars;
  for (Value operand : launch.getKernelOperands())
    (isa<MemRefType>(operand.getType()) ? buffers : scalars).push_back(operand);
  buffers.append(scalars);
  launch.getKernelOperandsMutable().assign(buffers);
}

static void takeBuffersFirst(gpu::GPUFuncOp kernel) {
  unsigned count = kernel.getNumArguments();
  for (unsigned i = 0, seen = 0; seen < count; ++seen) {
    BlockArgument scalar = kernel.getArgument(i);
    if (isa<MemRefType>(scalar.getType())) {
      ++i;
      continue;
    }
    std::ignore =
        kernel.insertArgument(count, scalar.getType(), {}, scalar.getLoc());
    scalar.replaceAllUsesWith(kernel.getArgument(count));
    std::ignore = kernel.eraseArgument(i);
  }
}

/// SPIRV-Cross makes a barrier of the threadgroup out of a fence, and has no
/// way to the word around a narrow element.
static WalkResult checkTranslatable(Operation *op) {
  if (isa<LLVM::FenceOp>(op))
    return emitError(op->getLoc(), "acquire and release need --emit=air");
  if (isa<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(op))
    if (Type type = op->getResult(0).getType();
        type.getIntOrFloatBitWidth() < 32)
      return emitError(op->getLoc(), "atomics on ")
             << type << " need --emit=air";
  return success();
}

namespace {

struct AssignMetalSlotsPass
    : tile::impl::AssignMetalSlotsPassBase<AssignMetalSlotsPass> {
  void runOnOperation() override {
    if (auto module =
            getOperation().lookupSymbol<gpu::GPUModuleOp>(kKernelModuleName)) {
      for (auto kernel : module.getOps<gpu::GPUFuncOp>()) {
        if (failed(checkKernel(kernel)) ||
            kernel.walk(checkTranslatable).wasInterrupted())
          return signalPassFailure();
        takeBuffersFirst(kernel);
        kernel->setAttr(
            kBindingsAttrName,
            DenseI32ArrayAttr::get(
                &getContext(), llvm::to_vector_of<int32_t>(
                                   getAIRSlots(kernel.getArgumentTypes()))));
      }
    }
    llvm::for_each(getKernelLaunches(getOperation()), passBuffersFirst);
  }
};

class AIRHooks : public KernelLoweringHooks {
public:
  explicit AIRHooks(const TargetInfo &target) : target(target) {}

  /// Call this for each kernel before the conversion.
  void prepare(gpu::GPUFuncOp kernel) {
    sourceTypes[kernel.getName()] = kernel.getFunctionType();
    addBuiltinParameters(kernel);
    expandWhatMetalLacks(kernel);
    callMatrixProducts(kernel);
  }

  StringRef getDialectName() const override {
    return LLVM::LLVMDialect::getDialectNamespace();
  }

  MemoryModel getMemoryModel() const override {
    return {.globalSpace = air::kDeviceSpace,
            .sharedSpace = air::kThreadgroupSpace,
            .privateSpace = air::kPrivateSpace,
            .maxStaticSharedBytes = target.maxSharedBytes,
            .maxParameterBytes = 4096,
            .deviceScope = kDeviceScopeName};
  }

  LogicalResult finishKernel(LLVM::LLVMFuncOp kernel, int32_t) const override {
    bindParametersToSlots(kernel, sourceTypes.at(kernel.getName()).getInputs());
    return success();
  }

  void populatePatterns(LLVMTypeConverter &converter,
                        RewritePatternSet &patterns) const override {
    populateAIRPatterns(converter, patterns);
  }

private:
  const TargetInfo &target;
  llvm::StringMap<FunctionType> sourceTypes;
};

struct ConvertKernelsToAIRPass
    : tile::impl::ConvertKernelsToAIRPassBase<ConvertKernelsToAIRPass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(convert(getOperation())))
      signalPassFailure();
  }

  LogicalResult convert(ModuleOp root) {
    const TargetInfo *target =
        lookupTarget(chip, root.getLoc(), Architecture::AIR);
    if (!target)
      return failure();
    if (auto module = root.lookupSymbol<gpu::GPUModuleOp>(kKernelModuleName)) {
      AIRHooks hooks(*target);
      for (auto kernel : module.getOps<gpu::GPUFuncOp>()) {
        if (failed(checkKernel(kernel)))
          return failure();
        hooks.prepare(kernel);
      }
      if (failed(convertKernelsToLLVM(module, hooks)))
        return failure();
      moveTablesToConstantMemory(module);
    }
    llvm::for_each(getKernelLaunches(root), passBuffersFirst);
    return success();
  }
};

struct AIRPipelineOptions : CommonPipelineOptions {
  AIRPipelineOptions() {
    chip.setInitialValue(ConvertKernelsToAIRPassOptions().chip);
  }
};

} // namespace

void tile::buildTileToAIRPipeline(OpPassManager &pm,
                                  const CommonPipelineOptions &options) {
  buildTileToGPUPipeline(pm, options);
  nestKernelModule(pm).addPass(createExpandMathPass({.nativeTanh = false}));
  pm.addPass(createConvertKernelsToAIRPass({.chip = options.chip}));
}

void tile::registerTileToAIRPipeline() {
  registerAIRPasses();
  PassPipelineRegistration<AIRPipelineOptions>(
      "tile-to-air", "Lower tile IR to kernels for Apple's GPUs",
      buildTileToAIRPipeline);
}
