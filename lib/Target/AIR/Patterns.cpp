//===- Patterns.cpp - Ops that are functions in AIR -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/ExpandMath/PortableFunctions.h"
#include "Conversion/KernelsToLLVM/Approximations.h"
#include "Conversion/KernelsToLLVM/KernelsToLLVM.h"
#include "Conversion/SubgroupProducts.h"
#include "Target/AIR/Lowering.h"
#include "Target/AIR/Module/AIR.h"

#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/FunctionCallUtils.h"

using namespace mlir;
using namespace mlir::tile;

static constexpr unsigned kSIMDGroupSize = 32;

/// Calls `air.NAME` in place of `op`. Returns null if `type` is void.
static Value callAIR(OpBuilder &builder, Operation *op, const Twine &name,
                     Type type, ValueRange operands) {
  // No kernel can have the name, so the lookup cannot fail.
  LLVM::LLVMFuncOp callee = *LLVM::lookupOrCreateFn(
      builder, op->getParentOfType<gpu::GPUModuleOp>(), ("air." + name).str(),
      llvm::to_vector(operands.getTypes()), type);
  return LLVM::CallOp::create(builder, op->getLoc(), callee, operands)
      .getResult();
}

static Value createInteger(OpBuilder &builder, Location loc, unsigned width,
                           int64_t value) {
  return LLVM::ConstantOp::create(builder, loc, builder.getIntegerType(width),
                                  value);
}

//===----------------------------------------------------------------------===//
// Threads
//===----------------------------------------------------------------------===//

static StringRef getShuffleName(gpu::ShuffleMode mode) {
  switch (mode) {
  case gpu::ShuffleMode::XOR:
    return "simd_shuffle_xor";
  case gpu::ShuffleMode::UP:
    return "simd_shuffle_up";
  case gpu::ShuffleMode::DOWN:
    return "simd_shuffle_down";
  case gpu::ShuffleMode::IDX:
    return "simd_shuffle";
  }
  llvm_unreachable("unknown shuffle");
}

/// Empty if there is none. Metal does not say what `simd_max` makes of a NaN.
static StringRef getReductionName(gpu::AllReduceOperation operation,
                                  Type type) {
  using enum gpu::AllReduceOperation;
  static constexpr std::pair<gpu::AllReduceOperation, StringLiteral> names[] = {
      {ADD, "simd_sum.u.i32"},   {AND, "simd_and.u.i32"},
      {OR, "simd_or.u.i32"},     {XOR, "simd_xor.u.i32"},
      {MINSI, "simd_min.s.i32"}, {MAXSI, "simd_max.s.i32"},
      {MINUI, "simd_min.u.i32"}, {MAXUI, "simd_max.u.i32"}};
  if (type.isF32() && operation == ADD)
    return "simd_sum.f32";
  for (auto [known, name] : names)
    if (type.isInteger(32) && known == operation)
      return name;
  return "";
}

namespace {

using ReturnLowering =
    OneToOneConvertToLLVMPattern<gpu::ReturnOp, LLVM::ReturnOp>;

struct BarrierLowering : ConvertOpToLLVMPattern<gpu::BarrierOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(gpu::BarrierOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    constexpr int64_t kDeviceAndThreadgroupMemory = 3, kThreadgroupScope = 1;
    callAIR(
        rewriter, op, "wg.barrier", getVoidType(),
        {createInteger(rewriter, op.getLoc(), 32, kDeviceAndThreadgroupMemory),
         createInteger(rewriter, op.getLoc(), 32, kThreadgroupScope)});
    rewriter.eraseOp(op);
    return success();
  }
};

struct ShuffleLowering : ConvertOpToLLVMPattern<gpu::ShuffleOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(gpu::ShuffleOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Type type = op.getValue().getType();
    if ((!type.isF32() && !type.isInteger(32)) || !op.getValid().use_empty())
      return failure();
    Value lane = rewriter.createOrFold<arith::TruncIOp>(
        op.getLoc(), rewriter.getI16Type(), adaptor.getOffset());
    Value result = callAIR(rewriter, op,
                           getShuffleName(op.getMode()) +
                               (type.isF32() ? ".f32" : ".u.i32"),
                           type, {adaptor.getValue(), lane});
    rewriter.replaceOp(op, {result, Value()});
    return success();
  }
};

struct ReductionLowering : ConvertOpToLLVMPattern<gpu::SubgroupReduceOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(gpu::SubgroupReduceOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    StringRef name = getReductionName(op.getOp(), op.getType());
    if (name.empty() ||
        op.getClusterSize().value_or(kSIMDGroupSize) != kSIMDGroupSize)
      return failure();
    rewriter.replaceOp(
        op, callAIR(rewriter, op, name, op.getType(), adaptor.getValue()));
    return success();
  }
};

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

struct MathFunction {
  enum Use {
    /// Expansions need `exp2` and `log2` to be right at infinities, which only
    /// these precise forms promise.
    Always,
    /// `afn` picks the form with `fast_`.
    FastIfApproximate,
    /// Metal allows it more than 4 ulp.
    OnlyIfApproximate,
  };

  StringLiteral op, name;
  Use use = Always;
};

constexpr MathFunction kMathFunctions[] = {
    {"arith.remf", "fmod"},
    {"math.acos", "acos"},
    {"math.acosh", "acosh"},
    {"math.asin", "asin"},
    {"math.asinh", "asinh"},
    {"math.atan", "atan", MathFunction::OnlyIfApproximate},
    {"math.atan2", "atan2", MathFunction::OnlyIfApproximate},
    {"math.atanh", "atanh", MathFunction::OnlyIfApproximate},
    {"math.cos", "cos", MathFunction::FastIfApproximate},
    {"math.cosh", "cosh"},
    {"math.exp2", "exp2"},
    {"math.log2", "log2"},
    {"math.rsqrt", "rsqrt", MathFunction::FastIfApproximate},
    {"math.sin", "sin", MathFunction::FastIfApproximate},
    {"math.sinh", "sinh"},
    {"math.sqrt", "sqrt", MathFunction::FastIfApproximate},
    {"math.tan", "tan", MathFunction::OnlyIfApproximate}};

/// Calls the function of f32 on each element.
class MathLowering : public ConvertToLLVMPattern {
public:
  MathLowering(const LLVMTypeConverter &converter, MathFunction function)
      : ConvertToLLVMPattern(function.op, &converter.getContext(), converter,
                             /*benefit=*/2),
        function(function) {}

  LogicalResult
  matchAndRewrite(Operation *op, ArrayRef<Value> operands,
                  ConversionPatternRewriter &rewriter) const override {
    Location loc = op->getLoc();
    Type f32 = rewriter.getF32Type();
    Type element = getElementTypeOrSelf(operands.front());
    bool isFast =
        function.use == MathFunction::FastIfApproximate && isApproximate(op);
    StringRef prefix = isFast ? "fast_" : "";
    auto call = [&](ValueRange elements) -> Value {
      SmallVector<Value> wide(elements);
      if (element != f32)
        for (Value &value : wide)
          value = LLVM::FPExtOp::create(rewriter, loc, f32, value);
      Value result =
          callAIR(rewriter, op, prefix + function.name + ".f32", f32, wide);
      return element == f32
                 ? result
                 : LLVM::FPTruncOp::create(rewriter, loc, element, result);
    };
    rewriter.replaceOp(op, zipElements(rewriter, loc, operands, call));
    return success();
  }

private:
  MathFunction function;
};

/// Upstream multiplies at twice the width, for which AIR may have no type.
template <typename OpT>
struct WideProductLowering : ConvertOpToLLVMPattern<OpT> {
  using ConvertOpToLLVMPattern<OpT>::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(OpT op, typename OpT::Adaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Location loc = op.getLoc();
    StringRef sign = std::is_same_v<OpT, arith::MulSIExtendedOp> ? "s" : "u";
    auto getHigh = [&](ValueRange factors) {
      Type type = factors.front().getType();
      unsigned width = type.getIntOrFloatBitWidth();
      if (width == 1)
        return createInteger(rewriter, loc, width, 0);
      return callAIR(rewriter, op, "mul_hi." + sign + ".i" + Twine(width), type,
                     factors);
    };
    Value low =
        LLVM::MulOp::create(rewriter, loc, adaptor.getLhs(), adaptor.getRhs());
    rewriter.replaceOp(
        op, {low, zipElements(rewriter, loc, adaptor.getOperands(), getHigh)});
    return success();
  }
};

} // namespace

static bool hasFunction(Operation *op) {
  return llvm::any_of(kMathFunctions, [&](const MathFunction &function) {
    return function.op == op->getName().getStringRef() &&
           (function.use != MathFunction::OnlyIfApproximate ||
            isApproximate(op));
  });
}

void tile::expandWhatMetalLacks(gpu::GPUFuncOp kernel) {
  // The walk does not visit the ops that it inserts.
  kernel.walk([](Operation *op) {
    if (!needsMathLibrary(op->getName()) || hasFunction(op))
      return;
    IRRewriter rewriter(op);
    auto expand = [&](ValueRange elements) -> Value {
      Operation *scalar = rewriter.clone(*op);
      scalar->setOperands(elements);
      scalar->getResult(0).setType(elements.front().getType());
      ElementwiseBuilder builder(scalar);
      Value expansion = expandExponential(builder, scalar);
      if (!expansion)
        expansion = expandPeriodic(builder, scalar);
      // The conversion reports an op that stays.
      if (!expansion)
        return scalar->getResult(0);
      scalar->erase();
      return expansion;
    };
    rewriter.replaceOp(
        op, zipElements(rewriter, op->getLoc(), op->getOperands(), expand));
  });
}

void tile::callMatrixProducts(gpu::GPUFuncOp kernel) {
  lowerSubgroupProducts(
      kernel,
      [](OpBuilder &builder, Operation *op,
         ValueRange operands) -> ElementPair {
        StringRef suffix = operands.front().getType().isF16() ? ".f16" : ".f32";
        Value sums =
            callAIR(builder, op, air::kScalarProductStem + suffix,
                    VectorType::get(2, builder.getF32Type()), operands);
        auto extract = [&](int64_t position) -> Value {
          return LLVM::ExtractElementOp::create(
              builder, op->getLoc(), sums,
              createInteger(builder, op->getLoc(), 32, position));
        };
        return {extract(0), extract(1)};
      });
}

void tile::populateAIRPatterns(const LLVMTypeConverter &converter,
                               RewritePatternSet &patterns) {
  populateGpuLowerSubgroupReduceToShufflePatterns(patterns, kSIMDGroupSize);
  populateGpuLowerClusteredSubgroupReduceToShufflePatterns(patterns,
                                                           kSIMDGroupSize);
  patterns.add<BarrierLowering, ReductionLowering, ReturnLowering,
               ShuffleLowering, WideProductLowering<arith::MulSIExtendedOp>,
               WideProductLowering<arith::MulUIExtendedOp>>(converter,
                                                            /*benefit=*/2);
  for (MathFunction function : kMathFunctions)
    patterns.add<MathLowering>(converter, function);
}
