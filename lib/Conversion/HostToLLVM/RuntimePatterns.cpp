//===- RuntimePatterns.cpp - Ops that need the runtime --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/GPUForm.h"
#include "Conversion/HostToLLVM/EntryABI.h"
#include "Conversion/HostToLLVM/Lowering.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"

using namespace mlir;
using namespace mlir::tile;

namespace {

/// Takes precedence over upstream's pattern for the same op.
template <typename Op>
struct RuntimePattern : ConvertOpToLLVMPattern<Op> {
  RuntimePattern(const LLVMTypeConverter &converter, RuntimeCalls &runtime)
      : ConvertOpToLLVMPattern<Op>(converter, /*benefit=*/2), runtime(runtime) {
  }

  RuntimeCalls &runtime;
};

struct LowerAssert : RuntimePattern<cf::AssertOp> {
  using RuntimePattern::RuntimePattern;

  LogicalResult
  matchAndRewrite(cf::AssertOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    runtime.require(rewriter, op.getLoc(), adaptor.getArg(),
                    "tile__fail_assertion", op.getMsg());
    rewriter.eraseOp(op);
    return success();
  }
};

struct LowerRuntimeBuffer : RuntimePattern<memref::GetGlobalOp> {
  using RuntimePattern::RuntimePattern;

  LogicalResult
  matchAndRewrite(memref::GetGlobalOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    bool isLog = op.getName() == kPrintLogName;
    if (!isLog && op.getName() != kStatusRecordName)
      return rewriter.notifyMatchFailure(op, "not a buffer of the runtime");
    Value buffer =
        runtime.call(rewriter, op.getLoc(),
                     isLog ? "tile__get_print_log" : "tile__get_status_record",
                     {}, getPtrType());
    rewriter.replaceOp(op, Value(MemRefDescriptor::fromStaticShape(
                               rewriter, op.getLoc(), *getTypeConverter(),
                               op.getType(), buffer)));
    return success();
  }
};

struct LowerParam : RuntimePattern<ParamOp> {
  using RuntimePattern::RuntimePattern;

  LogicalResult
  matchAndRewrite(ParamOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Location loc = op.getLoc();
    Type type = typeConverter->convertType(op.getType());
    bool isFloat = isa<FloatType>(type);
    Type wordType =
        isFloat ? Type(rewriter.getF64Type()) : rewriter.getI64Type();
    // Another thread may be setting it.
    auto word = LLVM::LoadOp::create(
        rewriter, loc, wordType,
        LLVM::AddressOfOp::create(rewriter, loc, getPtrType(),
                                  getParamWordName(op.getName())),
        /*alignment=*/sizeof(uint64_t));
    word.setOrdering(LLVM::AtomicOrdering::monotonic);
    if (type == wordType)
      rewriter.replaceOp(op, word);
    else if (isFloat)
      rewriter.replaceOpWithNewOp<LLVM::FPTruncOp>(op, type, word);
    else
      rewriter.replaceOpWithNewOp<LLVM::TruncOp>(op, type, word);
    return success();
  }
};

struct LowerAlloc : RuntimePattern<gpu::AllocOp> {
  using RuntimePattern::RuntimePattern;

  static Value multiplySaturating(OpBuilder &builder, Location loc, Value lhs,
                                  Value rhs) {
    auto pairType = LLVM::LLVMStructType::getLiteral(
        builder.getContext(), {lhs.getType(), builder.getI1Type()});
    Value pair =
        LLVM::UMulWithOverflowOp::create(builder, loc, pairType, lhs, rhs);
    Value product = LLVM::ExtractValueOp::create(builder, loc, pair, 0);
    Value overflowed = LLVM::ExtractValueOp::create(builder, loc, pair, 1);
    return LLVM::SelectOp::create(builder, loc, overflowed,
                                  createI64(builder, loc, -1), product);
  }

  LogicalResult
  matchAndRewrite(gpu::AllocOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    MemRefType type = op.getType();
    if (op.getAsyncToken() || !isConvertibleAndHasIdentityMaps(type))
      return rewriter.notifyMatchFailure(op, "has a token or a layout");
    Location loc = op.getLoc();
    SmallVector<Value> sizes, strides;
    Value wrappedCount;
    getMemRefDescriptorSizes(loc, type, adaptor.getDynamicSizes(), rewriter,
                             sizes, strides, wrappedCount,
                             /*sizeInBytes=*/false);
    Value bytes = createI64(rewriter, loc, getHostElementBytes(type));
    for (Value size : sizes)
      bytes = multiplySaturating(rewriter, loc, bytes, size);
    Value memory = runtime.callOrReturn(rewriter, loc, "tile__allocate", bytes,
                                        getPtrType());
    rewriter.replaceOp(op,
                       Value(createMemRefDescriptor(loc, type, memory, memory,
                                                    sizes, strides, rewriter)));
    return success();
  }
};

struct LowerDealloc : RuntimePattern<gpu::DeallocOp> {
  using RuntimePattern::RuntimePattern;

  LogicalResult
  matchAndRewrite(gpu::DeallocOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    if (op.getAsyncToken() || !isa<MemRefType>(op.getMemref().getType()))
      return rewriter.notifyMatchFailure(op, "has a token or no rank");
    Value memory = MemRefDescriptor(adaptor.getMemref())
                       .allocatedPtr(rewriter, op.getLoc());
    runtime.callOrReturn(rewriter, op.getLoc(), "tile__deallocate", memory,
                         rewriter.getI64Type());
    rewriter.eraseOp(op);
    return success();
  }
};

struct LowerLaunch : RuntimePattern<gpu::LaunchFuncOp> {
  LowerLaunch(const LLVMTypeConverter &converter, RuntimeCalls &runtime,
              const llvm::StringMap<unsigned> &kernelNumbers)
      : RuntimePattern(converter, runtime), kernelNumbers(kernelNumbers) {}

  /// Returns what the kernel's parameter holds.
  Value lowerArgument(OpBuilder &builder, Location loc, Type type,
                      Value value) const {
    if (auto memref = dyn_cast<MemRefType>(type))
      return MemRefDescriptor(value).bufferPtr(builder, loc,
                                               *getTypeConverter(), memref);
    // A parameter takes whole bytes, and a store would leave the rest unknown.
    if (value.getType().isInteger() && !value.getType().isInteger(64))
      return LLVM::ZExtOp::create(builder, loc, builder.getI64Type(), value);
    return value;
  }

  LogicalResult
  matchAndRewrite(gpu::LaunchFuncOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    auto kernel = kernelNumbers.find(op.getKernelName());
    if (op.getAsyncToken() || kernel == kernelNumbers.end())
      return rewriter.notifyMatchFailure(op, "has a token or a foreign kernel");
    Location loc = op.getLoc();
    Type i64 = rewriter.getI64Type();

    // First a pointer to each value, then the values.
    int32_t count = op.getNumKernelOperands();
    Value words = allocateOnStack(rewriter, loc, sizeof(int64_t) * 2 * count,
                                  sizeof(int64_t));
    LLVM::LifetimeStartOp::create(rewriter, loc, words);
    auto storeWord = [&](int32_t index, Value value) {
      Value address = LLVM::GEPOp::create(rewriter, loc, getPtrType(), i64,
                                          words, LLVM::GEPArg(index));
      LLVM::StoreOp::create(rewriter, loc, value, address);
      return address;
    };
    for (int32_t index : llvm::seq(count)) {
      Type type = op.getKernelOperand(index).getType();
      Value value = lowerArgument(rewriter, loc, type,
                                  adaptor.getKernelOperands()[index]);
      // A tensor map already lies in memory.
      storeWord(index, isa<nvgpu::TensorMapDescriptorType>(type)
                           ? value
                           : storeWord(count + index, value));
    }
    runtime.callOrReturn(rewriter, loc, "tile__launch",
                         {createI64(rewriter, loc, kernel->second),
                          adaptor.getGridSizeX(), adaptor.getGridSizeY(),
                          adaptor.getGridSizeZ(), words},
                         i64);
    LLVM::LifetimeEndOp::create(rewriter, loc, words);
    rewriter.eraseOp(op);
    return success();
  }

  const llvm::StringMap<unsigned> &kernelNumbers;
};

/// Upstream indexes a copy of the sizes, which takes stack on every trip of a
/// loop and trusts the index.
struct LowerDim : RuntimePattern<memref::DimOp> {
  using RuntimePattern::RuntimePattern;

  LogicalResult
  matchAndRewrite(memref::DimOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    auto type = dyn_cast<MemRefType>(op.getSource().getType());
    std::optional<int64_t> known = op.getConstantIndex();
    if (!type || (known && *known >= 0 && *known < type.getRank()))
      return rewriter.notifyMatchFailure(op, "left to upstream");
    Location loc = op.getLoc();
    MemRefDescriptor source(adaptor.getSource());
    Value size = createI64(rewriter, loc, 0);
    for (unsigned dimension : llvm::seq(type.getRank())) {
      Value isWanted = LLVM::ICmpOp::create(
          rewriter, loc, LLVM::ICmpPredicate::eq, adaptor.getIndex(),
          createI64(rewriter, loc, dimension));
      size = LLVM::SelectOp::create(
          rewriter, loc, isWanted, source.size(rewriter, loc, dimension), size);
    }
    rewriter.replaceOp(op, size);
    return success();
  }
};

} // namespace

void tile::defineParamWords(ModuleOp module) {
  OpBuilder builder = OpBuilder::atBlockBegin(module.getBody());
  for (NamedAttribute param :
       NamedAttrList(module->getAttrOfType<DictionaryAttr>(kParamsAttrName))) {
    TypedAttr word = builder.getI64IntegerAttr(0);
    if (auto real = dyn_cast<FloatAttr>(param.getValue()))
      word = builder.getF64FloatAttr(real.getValueAsDouble());
    else if (auto integer = dyn_cast<IntegerAttr>(param.getValue()))
      word =
          IntegerAttr::get(word.getType(), integer.getValue().sextOrTrunc(64));
    LLVM::GlobalOp::create(builder, module.getLoc(), word.getType(),
                           /*isConstant=*/false, LLVM::Linkage::External,
                           getParamWordName(param.getName()), word,
                           /*alignment=*/sizeof(uint64_t));
  }
}

void tile::populateRuntimePatterns(
    const LLVMTypeConverter &converter, RuntimeCalls &runtime,
    const llvm::StringMap<unsigned> &kernelNumbers,
    RewritePatternSet &patterns) {
  patterns.add<LowerAlloc, LowerAssert, LowerDealloc, LowerDim, LowerParam,
               LowerRuntimeBuffer>(converter, runtime);
  patterns.add<LowerLaunch>(converter, runtime, kernelNumbers);
}
