//===- KernelsToNVVM.cpp - NVIDIA's part of kernel lowering ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/KernelsToLLVM/Approximations.h"
#include "Conversion/KernelsToLLVM/KernelsToLLVM.h"
#include "Conversion/OccupancyRange.h"
#include "Target/NVVM/MatrixPatterns.h"
#include "Target/NVVM/Passes.h"
#include "Target/TargetInfo.h"

#include "mlir/Conversion/GPUToNVVM/GPUToNVVMPass.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::tile {
#define GEN_PASS_DEF_CONVERTKERNELSTONVVMPASS
#include "Target/NVVM/Passes.h.inc"
} // namespace mlir::tile

using namespace mlir;
using namespace mlir::tile;

static constexpr unsigned kWarpSize = 32;

static std::optional<NVVM::ReduxKind>
getReduxKind(gpu::AllReduceOperation operation) {
  switch (operation) {
  case gpu::AllReduceOperation::ADD:
    return NVVM::ReduxKind::ADD;
  case gpu::AllReduceOperation::AND:
    return NVVM::ReduxKind::AND;
  case gpu::AllReduceOperation::OR:
    return NVVM::ReduxKind::OR;
  case gpu::AllReduceOperation::XOR:
    return NVVM::ReduxKind::XOR;
  case gpu::AllReduceOperation::MINSI:
    return NVVM::ReduxKind::MIN;
  case gpu::AllReduceOperation::MAXSI:
    return NVVM::ReduxKind::MAX;
  case gpu::AllReduceOperation::MINUI:
    return NVVM::ReduxKind::UMIN;
  case gpu::AllReduceOperation::MAXUI:
    return NVVM::ReduxKind::UMAX;
  default:
    return std::nullopt;
  }
}

/// Whether ptxas rejects the kernel's name or crashes on it, as it does on that
/// of another kernel's parameter.
static bool hasReservedName(LLVM::LLVMFuncOp kernel) {
  static constexpr StringLiteral reserved[] = {"_", "A7", "WARP_SZ",
                                               "function_name", "inlined_at"};
  auto [owner, number] = kernel.getName().rsplit("_param_");
  return llvm::is_contained(reserved, kernel.getName()) ||
         (!number.empty() && llvm::all_of(number, llvm::isDigit) &&
          SymbolTable::lookupSymbolIn(kernel->getParentOp(), owner));
}

namespace {

/// LLVM has no NVVM intrinsic for `tanh.approx`, but selects it for its own.
struct ApproximateTanhLowering : ConvertOpToLLVMPattern<math::TanhOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(math::TanhOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    if (!isApproximate(op))
      return failure();
    auto call = [&](Value x) {
      return LLVM::TanhOp::create(rewriter, op.getLoc(), x,
                                  LLVM::FastmathFlags::afn);
    };
    rewriter.replaceOp(
        op, mapElements(rewriter, op.getLoc(), adaptor.getOperand(), call));
    return success();
  }
};

/// Widens each pair of bf16 with a shift and a mask. Left to ptxas, the upper
/// one is first moved down, at an instruction more.
struct BF16PairExtension : ConvertOpToLLVMPattern<arith::ExtFOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(arith::ExtFOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    auto narrow = dyn_cast<VectorType>(op.getIn().getType());
    if (!narrow || !narrow.getElementType().isBF16() ||
        narrow.getNumElements() % 2 != 0 ||
        !getElementTypeOrSelf(op.getType()).isF32())
      return failure();
    Location loc = op.getLoc();
    int32_t count = narrow.getNumElements() / 2;
    auto words = VectorType::get(count, rewriter.getI32Type());
    auto splat = [&](uint32_t value) {
      return LLVM::ConstantOp::create(rewriter, loc, words,
                                      DenseElementsAttr::get(words, value));
    };
    Value pairs =
        LLVM::BitcastOp::create(rewriter, loc, words, adaptor.getIn());
    Value lower = LLVM::ShlOp::create(rewriter, loc, pairs, splat(16));
    Value upper = LLVM::AndOp::create(rewriter, loc, pairs, splat(0xffff0000));
    SmallVector<int32_t> interleaved;
    for (int32_t i = 0; i < count; ++i)
      interleaved.append({i, count + i});
    rewriter.replaceOpWithNewOp<LLVM::BitcastOp>(
        op, op.getType(),
        LLVM::ShuffleVectorOp::create(rewriter, loc, lower, upper,
                                      interleaved));
    return success();
  }
};

/// One `redux.sync` replaces five rounds of shuffles. Smaller clusters would
/// run it once each, and keep their shuffles.
struct ReduxLowering : ConvertOpToLLVMPattern<gpu::SubgroupReduceOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(gpu::SubgroupReduceOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    std::optional<NVVM::ReduxKind> kind = getReduxKind(op.getOp());
    Type type = op.getType();
    if (!kind || !type.isInteger(32) ||
        op.getClusterSize().value_or(kWarpSize) != kWarpSize)
      return failure();
    Value allLanes = LLVM::ConstantOp::create(rewriter, op.getLoc(), type, -1);
    rewriter.replaceOpWithNewOp<NVVM::ReduxOp>(op, type, adaptor.getValue(),
                                               *kind, allLanes);
    return success();
  }
};

class NVVMHooks : public KernelLoweringHooks {
public:
  explicit NVVMHooks(const TargetInfo &target) : target(target) {}

  StringRef getDialectName() const override {
    return NVVM::NVVMDialect::getDialectNamespace();
  }

  MemoryModel getMemoryModel() const override {
    return {.globalSpace = 1,
            .sharedSpace = 3,
            .privateSpace = 0,
            .maxStaticSharedBytes = int64_t{48} * 1024,
            .maxParameterBytes = 4096,
            .deviceScope = "device"};
  }

  LogicalResult finishKernel(LLVM::LLVMFuncOp kernel,
                             int32_t threads) const override {
    if (!isIdentifier(kernel.getName()))
      return kernel.emitError("'")
             << kernel.getName()
             << "' cannot name a PTX kernel; use letters, digits and '_'";
    if (hasReservedName(kernel))
      return kernel.emitError("'")
             << kernel.getName()
             << "' cannot name a PTX kernel; NVIDIA's assembler reserves it";

    Builder builder(kernel);
    kernel->setAttr(NVVM::NVVMDialect::getKernelFuncAttrName(),
                    builder.getUnitAttr());
    kernel->setAttr(NVVM::NVVMDialect::getReqntidAttrName(),
                    builder.getDenseI32ArrayAttr({threads}));
    // A tensor map must stay where the launch has put it.
    for (unsigned i = 0; i < kernel.getNumArguments(); ++i)
      if (kernel.getArgAttr(i, LLVM::LLVMDialect::getByValAttrName()))
        kernel.setArgAttr(i, NVVM::NVVMDialect::getGridConstantAttrName(),
                          builder.getUnitAttr());
    if (std::optional<OccupancyRange> range = getOccupancyRange(kernel))
      kernel->setAttr(
          NVVM::NVVMDialect::getMaxnregAttrName(),
          builder.getI32IntegerAttr(target.getRegistersAt(range->least)));
    return success();
  }

  void populatePatterns(LLVMTypeConverter &converter,
                        RewritePatternSet &patterns) const override {
    // These would also call libdevice for ops that are instructions.
    populateGpuToNVVMConversionPatterns(converter, patterns, /*benefit=*/0);
    populateMatrixToNVVMPatterns(converter, patterns, getMemoryModel());
    // Their additions carry no `contract`, so all lanes get the same bits.
    populateGpuLowerSubgroupReduceToShufflePatterns(patterns, kWarpSize);
    populateGpuLowerClusteredSubgroupReduceToShufflePatterns(patterns,
                                                             kWarpSize);
    patterns.add<ApproximateTanhLowering, BF16PairExtension, ReduxLowering>(
        converter, /*benefit=*/2);

    auto add = [&]<typename OpT>(OpT, StringRef intrinsic) {
      patterns.add<ApproximationLowering<OpT>>(converter, intrinsic);
    };
    add(arith::DivFOp(), "llvm.nvvm.rcp.approx.ftz.f");
    add(math::CosOp(), "llvm.nvvm.cos.approx.ftz.f");
    add(math::Exp2Op(), "llvm.nvvm.ex2.approx.ftz.f32");
    add(math::Log2Op(), "llvm.nvvm.lg2.approx.ftz.f");
    add(math::RsqrtOp(), "llvm.nvvm.rsqrt.approx.ftz.f");
    add(math::SinOp(), "llvm.nvvm.sin.approx.ftz.f");
    add(math::SqrtOp(), "llvm.nvvm.sqrt.approx.ftz.f");
  }

private:
  const TargetInfo &target;
};

struct ConvertKernelsToNVVMPass
    : tile::impl::ConvertKernelsToNVVMPassBase<ConvertKernelsToNVVMPass> {
  using Base::Base;

  void runOnOperation() override {
    const TargetInfo *target =
        lookupTarget(chip, getOperation().getLoc(), Architecture::NVPTX);
    if (!target ||
        failed(convertKernelsToLLVM(getOperation(), NVVMHooks(*target))))
      signalPassFailure();
  }
};

} // namespace
