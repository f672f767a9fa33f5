//===- KernelsToLLVM.cpp - Lowering shared by LLVM targets ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/KernelsToLLVM/KernelsToLLVM.h"

#include "Conversion/Freeze.h"
#include "Conversion/GPUForm.h"
#include "Conversion/KernelsToLLVM/MemoryToLLVM.h"
#include "Conversion/OccupancyRange.h"
#include "Runtime/TensorMap.h"

#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::tile;

bool tile::isIdentifier(StringRef name) {
  return !name.empty() && !llvm::isDigit(name.front()) &&
         llvm::all_of(name,
                      [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

// LLVM's `frem` rounds the quotient.
bool tile::needsMathLibrary(OperationName name) {
  if (name.getDialectNamespace() != math::MathDialect::getDialectNamespace())
    return name.getTypeID() == TypeID::get<arith::RemFOp>();
  return !llvm::is_contained(
      {TypeID::get<math::AbsFOp>(), TypeID::get<math::AbsIOp>(),
       TypeID::get<math::CeilOp>(), TypeID::get<math::CopySignOp>(),
       TypeID::get<math::CountLeadingZerosOp>(),
       TypeID::get<math::CountTrailingZerosOp>(), TypeID::get<math::CtPopOp>(),
       TypeID::get<math::FloorOp>(), TypeID::get<math::FmaOp>(),
       TypeID::get<math::RoundEvenOp>(), TypeID::get<math::RoundOp>(),
       TypeID::get<math::RsqrtOp>(), TypeID::get<math::SqrtOp>(),
       TypeID::get<math::TruncOp>()},
      name.getTypeID());
}

static void nameLibraryOps(gpu::GPUModuleOp module) {
  module.walk([](Operation *op) {
    if (needsMathLibrary(op->getName()))
      op->setLoc(NameLoc::get(op->getName().getIdentifier(), op->getLoc()));
  });
}

static void scopeFences(gpu::GPUModuleOp module, StringRef deviceScope) {
  module.walk([&](LLVM::FenceOp fence) {
    if (fence.getSyncscope() == kDeviceScopeName)
      fence.setSyncscope(deviceScope);
  });
}

/// Lowers the last op of a block first. Each lowering splits its block, which
/// from the front would move the same ops again and again.
static void lowerStructuredControlFlow(gpu::GPUModuleOp module) {
  SmallVector<Operation *> structured;
  module->walk<WalkOrder::PreOrder, ReverseIterator>([&](Operation *op) {
    if (isa<scf::SCFDialect>(op->getDialect()) && op->getNumRegions() > 0)
      structured.push_back(op);
  });
  if (structured.empty())
    return;

  RewritePatternSet patterns(module.getContext());
  populateSCFToControlFlowConversionPatterns(patterns);
  FrozenRewritePatternSet frozen(std::move(patterns));
  PatternApplicator applicator(frozen);
  applicator.applyDefaultCostModel();
  PatternRewriter rewriter(module.getContext());
  // The conversion reports an op that stays.
  for (Operation *op : structured)
    (void)applicator.matchAndRewrite(op, rewriter);
}

/// Gives what `arith` leaves as poison an unspecified value instead.
static void removePoison(gpu::GPUModuleOp module) {
  using LLVM::FastmathFlags;
  module.walk([](Operation *op) {
    if (isa<LLVM::FPToSIOp, LLVM::FPToUIOp>(op)) {
      freezeResult(op);
    } else if (auto floatOp = dyn_cast<LLVM::FastmathFlagsInterface>(op)) {
      // Freezing instead would stand between a multiply and its add.
      FastmathFlags flags = floatOp.getFastmathAttr().getValue();
      FastmathFlags poisonous = FastmathFlags::nnan | FastmathFlags::ninf;
      if (bitEnumContainsAny(flags, poisonous))
        op->setAttr(floatOp.getFastmathAttrName(),
                    LLVM::FastmathFlagsAttr::get(
                        op->getContext(), bitEnumClear(flags, poisonous)));
    }
  });
}

namespace {

class KernelLowering : public ConvertOpToLLVMPattern<gpu::GPUFuncOp> {
public:
  KernelLowering(const LLVMTypeConverter &converter, const MemoryModel &model)
      : ConvertOpToLLVMPattern(converter, /*benefit=*/2), model(model) {}

  LogicalResult
  matchAndRewrite(gpu::GPUFuncOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    SmallVector<Type> parameters;
    if (failed(typeConverter->convertTypes(op.getArgumentTypes(), parameters)))
      return failure();
    auto kernel = LLVM::LLVMFuncOp::create(
        rewriter, op.getLoc(), op.getName(),
        LLVM::LLVMFunctionType::get(getVoidType(), parameters));
    kernel->setAttr(gpu::GPUDialect::getKernelFuncAttrName(),
                    rewriter.getUnitAttr());
    kernel->setAttr(kThreadsAttrName, rewriter.getI32IntegerAttr(
                                          op.getKnownBlockSize()->front()));
    if (Attribute threads = op->getAttr(kProgramThreadsAttrName))
      kernel->setAttr(kProgramThreadsAttrName, threads);
    // Upstream's patterns take the range of the thread id from this.
    kernel->setAttr(gpu::GPUDialect::KnownBlockSizeAttrHelper::getNameStr(),
                    op.getKnownBlockSizeAttr());
    if (std::optional<OccupancyRange> range = getOccupancyRange(op))
      setOccupancyRange(kernel, *range);
    copyReadOnlyFacts(op, kernel, rewriter.getUnitAttr());
    passTensorMapsByValue(op, kernel, rewriter);

    LLVM::GlobalOp shared = declareSharedMemory(op, kernel, rewriter);
    Block *entry = kernel.addEntryBlock(rewriter);
    SmallVector<Value> arguments(entry->getArguments());
    rewriter.setInsertionPointToStart(entry);
    if (shared)
      arguments.push_back(
          LLVM::AddressOfOp::create(rewriter, op.getLoc(), shared));

    Block *oldEntry = &op.front();
    for (auto [argument, old] : llvm::zip(arguments, oldEntry->getArguments()))
      if (argument.getType() != old.getType())
        argument = UnrealizedConversionCastOp::create(rewriter, op.getLoc(),
                                                      old.getType(), argument)
                       .getResult(0);
    rewriter.inlineRegionBefore(op.getBody(), kernel.getBody(), kernel.end());
    rewriter.mergeBlocks(oldEntry, entry, arguments);
    rewriter.eraseOp(op);
    return success();
  }

private:
  /// A written buffer loses `noalias`, which would let LLVM move its accesses
  /// across barriers.
  static void copyReadOnlyFacts(gpu::GPUFuncOp op, LLVM::LLVMFuncOp kernel,
                                UnitAttr unit) {
    StringRef readOnly = LLVM::LLVMDialect::getReadonlyAttrName();
    StringRef noAlias = LLVM::LLVMDialect::getNoAliasAttrName();
    for (unsigned i = 0; i < op.getNumArguments(); ++i) {
      if (!op.getArgAttr(i, readOnly))
        continue;
      kernel.setArgAttr(i, readOnly, unit);
      if (op.getArgAttr(i, noAlias))
        kernel.setArgAttr(i, noAlias, unit);
    }
  }

  static void passTensorMapsByValue(gpu::GPUFuncOp op, LLVM::LLVMFuncOp kernel,
                                    Builder &builder) {
    for (auto [i, type] : llvm::enumerate(op.getArgumentTypes())) {
      if (!isa<nvgpu::TensorMapDescriptorType>(type))
        continue;
      kernel.setArgAttr(i, LLVM::LLVMDialect::getByValAttrName(),
                        TypeAttr::get(LLVM::LLVMArrayType::get(
                            builder.getI8Type(), sizeof(runtime::TensorMap))));
      kernel.setArgAttr(i, LLVM::LLVMDialect::getAlignAttrName(),
                        builder.getI64IntegerAttr(alignof(runtime::TensorMap)));
    }
  }

  /// Returns null if the kernel uses none.
  LLVM::GlobalOp declareSharedMemory(gpu::GPUFuncOp op, LLVM::LLVMFuncOp kernel,
                                     OpBuilder &builder) const {
    if (op.getNumWorkgroupAttributions() == 0)
      return nullptr;
    int64_t bytes = cast<MemRefType>(op.getWorkgroupAttributions()[0].getType())
                        .getNumElements();
    auto alignment =
        dyn_cast_if_present<IntegerAttr>(op.getWorkgroupAttributionAttr(
            0, LLVM::LLVMDialect::getAlignAttrName()));
    bool isDynamic = bytes > model.maxStaticSharedBytes;
    kernel->setAttr(isDynamic ? kDynamicSharedAttrName : kStaticSharedAttrName,
                    builder.getI32IntegerAttr(bytes));
    return LLVM::GlobalOp::create(
        builder, op.getLoc(),
        LLVM::LLVMArrayType::get(builder.getI8Type(), isDynamic ? 0 : bytes),
        /*isConstant=*/false,
        isDynamic ? LLVM::Linkage::External : LLVM::Linkage::Internal,
        (op.getName() + "__shared").str(), Attribute(),
        alignment ? alignment.getInt() : kBufferAlignment, model.sharedSpace);
  }

  MemoryModel model;
};

} // namespace

static LogicalResult checkForm(gpu::GPUFuncOp kernel,
                               const TypeConverter &converter) {
  for (Type type : kernel.getArgumentTypes())
    if (!converter.convertType(type))
      return kernel.emitError("expected scalars and flat buffers, but got ")
             << type;
  ArrayRef<BlockArgument> shared = kernel.getWorkgroupAttributions();
  auto holdsBytes = [](Value buffer) {
    auto type = cast<MemRefType>(buffer.getType());
    return type.hasStaticShape() && type.getElementType().isInteger(8);
  };
  if (kernel.isKernel() && kernel.getKnownBlockSize() && shared.size() <= 1 &&
      llvm::all_of(shared, holdsBytes) &&
      kernel.getNumPrivateAttributions() == 0)
    return success();
  return kernel.emitError("expected a kernel with a known block size, and no "
                          "attribution but one workgroup buffer of bytes");
}

static LogicalResult checkParameters(LLVM::LLVMFuncOp kernel, uint64_t limit) {
  uint64_t bytes = 0;
  DataLayout layout;
  for (auto [i, type] : llvm::enumerate(kernel.getArgumentTypes())) {
    uint64_t size = layout.getTypeSize(type), alignment = size;
    if (kernel.getArgAttr(i, LLVM::LLVMDialect::getByValAttrName())) {
      size = sizeof(runtime::TensorMap);
      alignment = alignof(runtime::TensorMap);
    }
    bytes = llvm::alignTo(bytes, alignment) + size;
  }
  if (bytes <= limit)
    return success();
  return kernel.emitError("the values that this launch uses take ")
         << bytes << " bytes; the limit is " << limit;
}

static void populateValuePatterns(const LLVMTypeConverter &converter,
                                  RewritePatternSet &patterns) {
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  arith::populateArithToLLVMConversionPatterns(converter, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
  populateMathToLLVMConversionPatterns(converter, patterns);
  ub::populateUBToLLVMConversionPatterns(converter, patterns);
  populateVectorToLLVMConversionPatterns(converter, patterns);
  llvm::erase_if(patterns.getNativePatterns(), [](const auto &pattern) {
    std::optional<OperationName> root = pattern->getRootKind();
    return root && needsMathLibrary(*root);
  });
}

LogicalResult tile::convertKernelsToLLVM(gpu::GPUModuleOp module,
                                         const KernelLoweringHooks &hooks) {
  MLIRContext *context = module.getContext();
  MemoryModel model = hooks.getMemoryModel();
  LLVMTypeConverter converter(context);
  converter.addConversion([](nvgpu::TensorMapDescriptorType type) {
    return LLVM::LLVMPointerType::get(type.getContext());
  });
  RewritePatternSet patterns(context);
  populateValuePatterns(converter, patterns);
  populateMemoryToLLVMPatterns(converter, patterns, model);
  populateAtomicsToLLVMPatterns(converter, patterns, model);
  patterns.add<KernelLowering>(converter, model);
  hooks.populatePatterns(converter, patterns);

  for (auto kernel : module.getOps<gpu::GPUFuncOp>())
    if (failed(checkForm(kernel, converter)))
      return failure();
  nameLibraryOps(module);
  scopeFences(module, model.deviceScope);
  lowerStructuredControlFlow(module);

  ConversionTarget target(*context);
  target.addLegalOp<gpu::GPUModuleOp, UnrealizedConversionCastOp>();
  target.addLegalDialect<LLVM::LLVMDialect>();
  target.addLegalDialect(hooks.getDialectName());
  if (failed(applyFullConversion(module, target, std::move(patterns),
                                 {.allowPatternRollback = false})))
    return failure();

  SmallVector<UnrealizedConversionCastOp> casts;
  module.walk([&](UnrealizedConversionCastOp cast) { casts.push_back(cast); });
  reconcileUnrealizedCasts(casts);
  removePoison(module);

  for (auto kernel : module.getOps<LLVM::LLVMFuncOp>())
    if (auto threads = kernel->getAttrOfType<IntegerAttr>(kThreadsAttrName))
      if (failed(checkParameters(kernel, model.maxParameterBytes)) ||
          failed(hooks.finishKernel(kernel, threads.getInt())))
        return failure();
  return success();
}
