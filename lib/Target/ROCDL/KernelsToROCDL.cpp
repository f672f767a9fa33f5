//===- KernelsToROCDL.cpp - AMD's part of kernel lowering -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/KernelsToLLVM/Approximations.h"
#include "Conversion/KernelsToLLVM/KernelsToLLVM.h"
#include "Conversion/OccupancyRange.h"
#include "Target/ROCDL/CrossLane.h"
#include "Target/ROCDL/Passes.h"
#include "Target/TargetInfo.h"

#include "mlir/Conversion/AMDGPUToROCDL/AMDGPUToROCDL.h"
#include "mlir/Conversion/GPUToROCDL/GPUToROCDLPass.h"
#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"

#include <numbers>

namespace mlir::tile {
#define GEN_PASS_DEF_CONVERTKERNELSTOROCDLPASS
#include "Target/ROCDL/Passes.h.inc"
} // namespace mlir::tile

using namespace mlir;
using namespace mlir::tile;
using ROCDL::ROCDLDialect;

/// Memrefs are the device's own memory. Unless told so, LLVM makes loops of
/// most atomics, as their instructions do not work across PCIe.
static void allowNativeAtomics(LLVM::LLVMFuncOp kernel, ROCDLDialect &dialect) {
  UnitAttr unit = UnitAttr::get(kernel.getContext());
  kernel.walk([&](LLVM::AtomicRMWOp op) {
    dialect.getNoFineGrainedMemoryAttrHelper().setAttr(op, unit);
    dialect.getNoRemoteMemoryAttrHelper().setAttr(op, unit);
    if (op.getBinOp() == LLVM::AtomicBinOp::fadd && op.getType().isF32())
      dialect.getIgnoreDenormalModeAttrHelper().setAttr(op, unit);
  });
}

static bool isMatrixProduct(OperationName name) {
  return name.getStringRef() == amdgpu::MFMAOp::getOperationName() ||
         name.getStringRef() == amdgpu::WMMAOp::getOperationName();
}

/// On a `gpu.barrier`: it need not order global memory.
static constexpr StringLiteral kSharedOnlyAttrName = "tile.shared_only";

/// Marks the barriers before which each use of a buffer that may change has
/// been ordered already. To order global memory, RDNA waits for all loads, also
/// those that run ahead; so a loop of its products gets one barrier before it.
static void markSharedOnlyBarriers(gpu::GPUFuncOp kernel) {
  Block &body = kernel.front();
  DenseSet<Operation *> users;
  for (BlockArgument buffer :
       body.getArguments().take_front(kernel.getNumArguments()))
    if (isa<MemRefType>(buffer.getType()) &&
        !kernel.getArgAttr(buffer.getArgNumber(),
                           LLVM::LLVMDialect::getReadonlyAttrName()))
      for (Operation *user : buffer.getUsers())
        users.insert(body.findAncestorOpInBlock(*user));
  bool isOrdered = true;
  for (Operation &op : body) {
    if (users.contains(&op)) {
      isOrdered = false;
      continue;
    }
    if (!isOrdered && isa<LoopLikeOpInterface>(op) &&
        op.walk([](amdgpu::WMMAOp) {
            return WalkResult::interrupt();
          }).wasInterrupted()) {
      OpBuilder builder(&op);
      gpu::BarrierOp::create(builder, op.getLoc());
      isOrdered = true;
    }
    if (!isOrdered) {
      isOrdered = isa<gpu::BarrierOp>(op);
      continue;
    }
    op.walk([](gpu::BarrierOp barrier) {
      barrier->setAttr(kSharedOnlyAttrName,
                       UnitAttr::get(barrier.getContext()));
    });
  }
}

namespace {

/// `s_barrier` between fences that cover global as well as shared memory.
struct BarrierLowering : ConvertOpToLLVMPattern<gpu::BarrierOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(gpu::BarrierOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    if (!op->hasAttr(kSharedOnlyAttrName)) {
      rewriter.replaceOpWithNewOp<ROCDL::BarrierOp>(op);
      return success();
    }
    auto fence = [&](LLVM::AtomicOrdering ordering) {
      LLVM::FenceOp::create(rewriter, op.getLoc(), ordering, "workgroup")
          ->setAttr(LLVM::LLVMDialect::getMmraAttrName(),
                    rewriter.getAttr<LLVM::MMRATagAttr>("amdgpu-synchronize-as",
                                                        "local"));
    };
    fence(LLVM::AtomicOrdering::release);
    ROCDL::SBarrierOp::create(rewriter, op.getLoc());
    fence(LLVM::AtomicOrdering::acquire);
    rewriter.eraseOp(op);
    return success();
  }
};

class ROCDLHooks : public KernelLoweringHooks {
public:
  explicit ROCDLHooks(const TargetInfo &target) : target(target) {}

  StringRef getDialectName() const override {
    return ROCDLDialect::getDialectNamespace();
  }

  MemoryModel getMemoryModel() const override {
    return {.globalSpace = ROCDLDialect::kGlobalMemoryAddressSpace,
            .sharedSpace = ROCDLDialect::kSharedMemoryAddressSpace,
            .privateSpace = ROCDLDialect::kPrivateMemoryAddressSpace,
            .maxStaticSharedBytes = target.maxSharedBytes,
            .maxParameterBytes = 4096,
            .deviceScope = "agent"};
  }

  LogicalResult finishKernel(LLVM::LLVMFuncOp kernel,
                             int32_t threads) const override {
    if (!isIdentifier(kernel.getName()))
      return kernel.emitError("'")
             << kernel.getName()
             << "' cannot name an AMDGCN kernel; use letters, digits and '_'";
    if (kernel.getName() == "_DYNAMIC" ||
        kernel.getName() == "_GLOBAL_OFFSET_TABLE_")
      return kernel.emitError("'")
             << kernel.getName()
             << "' cannot name an AMDGCN kernel; the linker reserves it";

    Builder builder(kernel);
    auto *dialect = kernel.getContext()->getLoadedDialect<ROCDLDialect>();
    dialect->getKernelAttrHelper().setAttr(kernel, builder.getUnitAttr());
    dialect->getReqdWorkGroupSizeAttrHelper().setAttr(
        kernel, builder.getDenseI32ArrayAttr({threads, 1, 1}));
    dialect->getFlatWorkGroupSizeAttrHelper().setAttr(
        kernel, builder.getStringAttr(Twine(threads) + "," + Twine(threads)));
    allowNativeAtomics(kernel, *dialect);
    // `rocdl.waves_per_eu` has no upper bound, which is what relaxes LLVM's
    // scheduler.
    if (std::optional<OccupancyRange> range = getOccupancyRange(kernel))
      kernel.setPassthroughAttr(builder.getArrayAttr({builder.getStrArrayAttr(
          {"amdgpu-waves-per-eu",
           (Twine(range->least) + "," + Twine(range->most)).str()})}));
    return success();
  }

  void populatePatterns(LLVMTypeConverter &converter,
                        RewritePatternSet &patterns) const override {
    amdgpu::Chipset chipset = *amdgpu::Chipset::parse(target.chip);
    RewritePatternSet upstream(patterns.getContext());
    populateGpuToROCDLConversionPatterns(converter, upstream,
                                         gpu::amd::Runtime::HIP, chipset);
    populateAMDGPUToROCDLConversionPatterns(converter, upstream, chipset);
    // It would also call ocml for ops that are instructions.
    for (std::unique_ptr<RewritePattern> &pattern :
         upstream.getNativePatterns())
      if (std::optional<OperationName> root = pattern->getRootKind();
          root && (isa_and_present<gpu::GPUDialect>(root->getDialect()) ||
                   isMatrixProduct(*root) || needsMathLibrary(*root)))
        patterns.add(std::move(pattern));

    populateCrossLanePatterns(converter, patterns, chipset,
                              target.subgroupSize);
    patterns.add<BarrierLowering>(converter, /*benefit=*/2);

    auto add = [&]<typename OpT>(OpT, StringRef intrinsic, float scale = 1) {
      patterns.add<ApproximationLowering<OpT>>(converter, intrinsic, scale);
    };
    constexpr float kTurnsPerRadian = std::numbers::inv_pi / 2;
    add(arith::DivFOp(), "llvm.amdgcn.rcp.f32");
    add(math::CosOp(), "llvm.amdgcn.cos.f32", kTurnsPerRadian);
    add(math::Exp2Op(), "llvm.amdgcn.exp2.f32");
    add(math::Log2Op(), "llvm.amdgcn.log.f32");
    add(math::RsqrtOp(), "llvm.amdgcn.rsq.f32");
    add(math::SinOp(), "llvm.amdgcn.sin.f32", kTurnsPerRadian);
    add(math::SqrtOp(), "llvm.amdgcn.sqrt.f32");
  }

private:
  const TargetInfo &target;
};

struct ConvertKernelsToROCDLPass
    : tile::impl::ConvertKernelsToROCDLPassBase<ConvertKernelsToROCDLPass> {
  using Base::Base;

  void runOnOperation() override {
    const TargetInfo *target =
        lookupTarget(chip, getOperation().getLoc(), Architecture::AMDGCN);
    if (!target)
      return signalPassFailure();
    getOperation().walk(markSharedOnlyBarriers);
    if (failed(convertKernelsToLLVM(getOperation(), ROCDLHooks(*target))))
      signalPassFailure();
  }
};

} // namespace
