//===- Values.cpp - arith and math to SPIR-V ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/SPIRV/Lowering.h"

#include "mlir/Conversion/ArithToSPIRV/ArithToSPIRV.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Dialect/SPIRV/Transforms/SPIRVConversion.h"

using namespace mlir;
using namespace mlir::tile;
using arith::FastMathFlags;

static bool allows(Operation *op, FastMathFlags flag) {
  auto fastMath = dyn_cast<arith::ArithFastMathInterface>(op);
  return fastMath && fastMath.getFastMathFlagsAttr() &&
         bitEnumContainsAll(fastMath.getFastMathFlagsAttr().getValue(), flag);
}

/// SPIR-V cannot allow fusion without allowing reassociation too, so the fused
/// ops are chosen here.
static void fuseMultiplyAdd(Operation *sum) {
  if (!isa<arith::AddFOp, arith::SubFOp>(sum) ||
      !allows(sum, FastMathFlags::contract))
    return;
  for (unsigned side : {0, 1}) {
    auto product = sum->getOperand(side).getDefiningOp<arith::MulFOp>();
    if (!product || !product->hasOneUse() ||
        product->getBlock() != sum->getBlock() ||
        !allows(product, FastMathFlags::contract))
      continue;
    ImplicitLocOpBuilder b(sum->getLoc(), sum);
    Value factor = product.getLhs(), addend = sum->getOperand(1 - side);
    if (isa<arith::SubFOp>(sum)) {
      Value &subtracted = side == 0 ? addend : factor;
      subtracted = arith::NegFOp::create(b, subtracted);
    }
    replaceOp(sum, math::FmaOp::create(b, factor, product.getRhs(), addend));
    return product.erase();
  }
}

namespace {

/// Upstream has no pattern for the op, drops its flags, or may choose OpenCL's
/// instruction.
template <typename SourceOp, typename TargetOp>
struct Instruction : OpConversionPattern<SourceOp> {
  Instruction(const TypeConverter &converter, MLIRContext *context)
      : OpConversionPattern<SourceOp>(converter, context, /*benefit=*/2) {}

  LogicalResult
  matchAndRewrite(SourceOp op, typename SourceOp::Adaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    ValueRange operands = adaptor.getOperands();
    auto instruction = TargetOp::create(rewriter, op.getLoc(),
                                        operands.front().getType(), operands);
    if (isa<arith::AddFOp, arith::DivFOp, arith::MulFOp, arith::SubFOp,
            math::FmaOp>(op.getOperation()) &&
        !allows(op, FastMathFlags::reassoc | FastMathFlags::contract))
      instruction->setAttr("no_contraction", rewriter.getUnitAttr());
    rewriter.replaceOp(op, instruction);
    return success();
  }
};

struct LeadingZeros : OpConversionPattern<math::CountLeadingZerosOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(math::CountLeadingZerosOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    // The highest bit of zero is -1.
    rewriter.replaceOpWithNewOp<spirv::ISubOp>(
        op,
        spirv::ConstantOp::create(rewriter, op.getLoc(), op.getType(),
                                  rewriter.getI32IntegerAttr(31)),
        spirv::GLFindUMsbOp::create(rewriter, op.getLoc(),
                                    adaptor.getOperand()));
    return success();
  }
};

} // namespace

static void populateInstructions(const TypeConverter &converter,
                                 RewritePatternSet &patterns) {
  patterns.add<Instruction<arith::AddFOp, spirv::FAddOp>,
               Instruction<arith::DivFOp, spirv::FDivOp>,
               Instruction<arith::MaxSIOp, spirv::GLSMaxOp>,
               Instruction<arith::MaxUIOp, spirv::GLUMaxOp>,
               Instruction<arith::MinSIOp, spirv::GLSMinOp>,
               Instruction<arith::MinUIOp, spirv::GLUMinOp>,
               Instruction<arith::MulFOp, spirv::FMulOp>,
               Instruction<arith::SubFOp, spirv::FSubOp>,
               Instruction<math::AbsFOp, spirv::GLFAbsOp>,
               Instruction<math::AbsIOp, spirv::GLSAbsOp>,
               Instruction<math::CeilOp, spirv::GLCeilOp>,
               Instruction<math::CosOp, spirv::GLCosOp>,
               Instruction<math::CtPopOp, spirv::BitCountOp>,
               Instruction<math::Exp2Op, spirv::GLExp2Op>,
               Instruction<math::FloorOp, spirv::GLFloorOp>,
               Instruction<math::FmaOp, spirv::GLFmaOp>,
               Instruction<math::Log2Op, spirv::GLLog2Op>,
               Instruction<math::RsqrtOp, spirv::GLInverseSqrtOp>,
               Instruction<math::SinOp, spirv::GLSinOp>,
               Instruction<math::SqrtOp, spirv::GLSqrtOp>, LeadingZeros>(
      converter, patterns.getContext());
}

/// A target on which upstream's patterns keep every type.
static spirv::TargetEnvAttr getPermissiveTarget(MLIRContext *context) {
  using enum spirv::Capability;
  return spirv::TargetEnvAttr::get(
      spirv::VerCapExtAttr::get(spirv::Version::V_1_5,
                                {Shader, Int8, Int16, Int64, Float16, Float64},
                                ArrayRef<spirv::Extension>(), context),
      spirv::getDefaultResourceLimits(context));
}

LogicalResult tile::lowerValues(Operation *function) {
  function->walk(fuseMultiplyAdd);

  MLIRContext *context = function->getContext();
  SPIRVConversionOptions options;
  options.use64bitIndex = true;
  SPIRVTypeConverter converter(getPermissiveTarget(context), options);
  RewritePatternSet patterns(context);
  arith::populateArithToSPIRVPatterns(converter, patterns);
  populateInstructions(converter, patterns);

  ConversionTarget target(*context);
  target.addLegalDialect<spirv::SPIRVDialect>();
  ConversionConfig config;
  config.allowPatternRollback = false;
  config.foldingMode = DialectConversionFoldingMode::Never;
  return applyFullConversion(function, target, std::move(patterns), config);
}
