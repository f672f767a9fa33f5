//===- MemoryToLLVM.cpp - Flat memrefs as bare pointers -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/KernelsToLLVM/MemoryToLLVM.h"

#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::tile;

/// The start of a tile, a thread's offset in it, and a register's from that.
static constexpr size_t kMaxAddressTerms = 3;

static unsigned getElementBytes(MemRefType type) {
  Type element = type.getElementType();
  unsigned bits = element.isIndex() ? IndexType::kInternalStorageBitWidth
                                    : element.getIntOrFloatBitWidth();
  return llvm::PowerOf2Ceil(llvm::divideCeil(bits, 8));
}

static std::optional<Type> convertMemRefType(MemRefType type,
                                             const MemoryModel &model) {
  if (type.getRank() > 1 || !type.isLastDimUnitStride())
    return Type();
  auto space =
      dyn_cast_if_present<gpu::AddressSpaceAttr>(type.getMemorySpace());
  unsigned number = model.globalSpace;
  if (space && space.getValue() == gpu::AddressSpace::Workgroup)
    number = model.sharedSpace;
  else if (space && space.getValue() == gpu::AddressSpace::Private)
    number = model.privateSpace;
  return LLVM::LLVMPointerType::get(type.getContext(), number);
}

namespace {

template <typename OpT>
class MemoryPattern : public ConvertOpToLLVMPattern<OpT> {
public:
  MemoryPattern(const LLVMTypeConverter &converter, const MemoryModel &model)
      : ConvertOpToLLVMPattern<OpT>(converter, /*benefit=*/2), model(model) {}

protected:
  Type convert(Type type) const {
    return this->getTypeConverter()->convertType(type);
  }

  Value getAddress(OpBuilder &builder, Location loc, MemRefType type,
                   Value base, ValueRange indices) const {
    if (indices.empty())
      return base;
    // Each term of a sum gets a step of its own, which the hardware can scale
    // and widen as it adds. The steps between may leave the buffer.
    SmallVector<Value, 4> terms = {indices.front()};
    while (terms.size() < kMaxAddressTerms) {
      auto sum = terms.back().getDefiningOp<LLVM::AddOp>();
      if (!sum)
        break;
      terms.back() = sum.getRhs();
      terms.push_back(sum.getLhs());
    }
    for (Value term : llvm::reverse(terms))
      base = LLVM::GEPOp::create(builder, loc, base.getType(),
                                 convert(type.getElementType()), base, term);
    return base;
  }

  MemoryModel model;
};

template <typename OpT>
struct LoadLowering : MemoryPattern<OpT> {
  using MemoryPattern<OpT>::MemoryPattern;

  LogicalResult
  matchAndRewrite(OpT op, typename OpT::Adaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    MemRefType type = op.getMemRefType();
    Value address =
        this->getAddress(rewriter, op.getLoc(), type, adaptor.getOperands()[0],
                         adaptor.getIndices());
    rewriter.replaceOpWithNewOp<LLVM::LoadOp>(
        op, this->convert(op.getType()), address,
        op.getAlignment().value_or(getElementBytes(type)));
    return success();
  }
};

template <typename OpT>
struct StoreLowering : MemoryPattern<OpT> {
  using MemoryPattern<OpT>::MemoryPattern;

  LogicalResult
  matchAndRewrite(OpT op, typename OpT::Adaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    MemRefType type = op.getMemRefType();
    Value address =
        this->getAddress(rewriter, op.getLoc(), type, adaptor.getOperands()[1],
                         adaptor.getIndices());
    rewriter.replaceOpWithNewOp<LLVM::StoreOp>(
        op, adaptor.getOperands()[0], address,
        op.getAlignment().value_or(getElementBytes(type)));
    return success();
  }
};

/// The status record's update, which orders nothing else.
struct AtomicMaxLowering : MemoryPattern<memref::AtomicRMWOp> {
  using MemoryPattern::MemoryPattern;

  LogicalResult
  matchAndRewrite(memref::AtomicRMWOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    if (op.getKind() != arith::AtomicRMWKind::maxu)
      return failure();
    Value address = getAddress(rewriter, op.getLoc(), op.getMemRefType(),
                               adaptor.getMemref(), adaptor.getIndices());
    rewriter.replaceOpWithNewOp<LLVM::AtomicRMWOp>(
        op, LLVM::AtomicBinOp::umax, address, adaptor.getValue(),
        LLVM::AtomicOrdering::monotonic, model.deviceScope);
    return success();
  }
};

struct AllocaLowering : MemoryPattern<memref::AllocaOp> {
  using MemoryPattern::MemoryPattern;

  LogicalResult
  matchAndRewrite(memref::AllocaOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    MemRefType type = op.getType();
    if (!type.hasStaticShape() || !type.getMemorySpace())
      return failure();
    Type array = LLVM::LLVMArrayType::get(convert(type.getElementType()),
                                          type.getNumElements());
    Value one = LLVM::ConstantOp::create(rewriter, op.getLoc(),
                                         rewriter.getI32Type(), 1);
    rewriter.replaceOpWithNewOp<LLVM::AllocaOp>(
        op, convert(type), array, one,
        op.getAlignment().value_or(kBufferAlignment));
    return success();
  }
};

struct ViewLowering : MemoryPattern<memref::ViewOp> {
  using MemoryPattern::MemoryPattern;

  LogicalResult
  matchAndRewrite(memref::ViewOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOp(
        op, getAddress(rewriter, op.getLoc(), op.getSource().getType(),
                       adaptor.getSource(), adaptor.getByteShift()));
    return success();
  }
};

struct TableLowering : MemoryPattern<memref::GlobalOp> {
  using MemoryPattern::MemoryPattern;

  LogicalResult
  matchAndRewrite(memref::GlobalOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    MemRefType type = op.getType();
    auto values =
        dyn_cast_if_present<DenseElementsAttr>(op.getConstantInitValue());
    if (!values || type.getRank() != 1)
      return failure();
    Type element = convert(type.getElementType());
    if (element != type.getElementType())
      values = values.mapValues(element, [](const APInt &x) { return x; });
    rewriter.replaceOpWithNewOp<LLVM::GlobalOp>(
        op, LLVM::LLVMArrayType::get(element, type.getNumElements()),
        /*isConstant=*/true, LLVM::Linkage::Private, op.getSymName(), values,
        op.getAlignment().value_or(kBufferAlignment), model.globalSpace);
    return success();
  }
};

struct TableAddressLowering : MemoryPattern<memref::GetGlobalOp> {
  using MemoryPattern::MemoryPattern;

  LogicalResult
  matchAndRewrite(memref::GetGlobalOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<LLVM::AddressOfOp>(op, convert(op.getType()),
                                                   op.getName());
    return success();
  }
};

} // namespace

void tile::populateMemoryToLLVMPatterns(LLVMTypeConverter &converter,
                                        RewritePatternSet &patterns,
                                        const MemoryModel &model) {
  converter.addConversion(
      [model](MemRefType type) { return convertMemRefType(type, model); });
  patterns.add<AllocaLowering, AtomicMaxLowering, LoadLowering<memref::LoadOp>,
               LoadLowering<vector::LoadOp>, StoreLowering<memref::StoreOp>,
               StoreLowering<vector::StoreOp>, TableAddressLowering,
               TableLowering, ViewLowering>(converter, model);
}
