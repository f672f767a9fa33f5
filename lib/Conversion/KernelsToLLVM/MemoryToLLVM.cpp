//===- MemoryToLLVM.cpp - Flat memrefs as bare pointers -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/KernelsToLLVM/MemoryToLLVM.h"

#include "Conversion/GPUForm.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::tile;

/// The start of a tile, a thread's offset in it, and a register's from that.
static constexpr size_t kMaxAddressTerms = 3;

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

Value tile::buildElementAddress(OpBuilder &builder, Location loc, Type element,
                                Value base, ValueRange indices) {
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
    base =
        LLVM::GEPOp::create(builder, loc, base.getType(), element, base, term);
  return base;
}

/// An unordered store is a plain one, as no GPU tears an aligned element. An
/// alias scope, which changes no code, tells the emulator that the race is
/// meant.
static void markUnordered(LLVM::StoreOp store) {
  MLIRContext *context = store.getContext();
  auto domain =
      LLVM::AliasScopeDomainAttr::get(context, StringAttr::get(context, "tile"),
                                      /*description=*/nullptr);
  store.setAliasScopesAttr(ArrayAttr::get(
      context, LLVM::AliasScopeAttr::get(
                   context, StringAttr::get(context, kUnorderedAttrName),
                   domain, /*description=*/nullptr)));
}

namespace {

/// Lowers a load or a store, of `memref` or `vector`.
template <typename OpT>
struct AccessLowering : MemoryPattern<OpT> {
  using MemoryPattern<OpT>::MemoryPattern;

  LogicalResult
  matchAndRewrite(OpT op, typename OpT::Adaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    bool isStore = op->getNumResults() == 0;
    MemRefType type = op.getMemRefType();
    ValueRange operands = adaptor.getOperands();
    Value address =
        this->getAddress(rewriter, op.getLoc(), type, operands[isStore ? 1 : 0],
                         adaptor.getIndices());
    unsigned alignment = op.getAlignment().value_or(getElementBytes(type));
    if (!isStore) {
      rewriter.replaceOpWithNewOp<LLVM::LoadOp>(
          op, this->convert(op->getResultTypes().front()), address, alignment);
      return success();
    }
    auto store = LLVM::StoreOp::create(rewriter, op.getLoc(), operands.front(),
                                       address, alignment);
    if (op->hasAttr(kUnorderedAttrName))
      markUnordered(store);
    rewriter.eraseOp(op);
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
  patterns
      .add<AccessLowering<memref::LoadOp>, AccessLowering<memref::StoreOp>,
           AccessLowering<vector::LoadOp>, AccessLowering<vector::StoreOp>,
           AllocaLowering, TableAddressLowering, TableLowering, ViewLowering>(
          converter, model);
}
