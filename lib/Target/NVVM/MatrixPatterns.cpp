//===- MatrixPatterns.cpp - Lowering of what feeds matrix units -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/NVVM/MatrixPatterns.h"

#include "Conversion/KernelsToLLVM/MemoryToLLVM.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"

using namespace mlir;
using namespace mlir::tile;

namespace {

struct BlockLoadLowering : MemoryPattern<nvgpu::LdMatrixOp> {
  using MemoryPattern::MemoryPattern;

  LogicalResult
  matchAndRewrite(nvgpu::LdMatrixOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Location loc = op.getLoc();
    int64_t blocks = op.getNumTiles();
    auto rows = dyn_cast<LLVM::LLVMArrayType>(convert(op.getType()));
    if (!rows || blocks == 1)
      return failure();
    Value words = NVVM::LdMatrixOp::create(
        rewriter, loc,
        LLVM::LLVMStructType::getLiteral(
            getContext(), SmallVector<Type>(blocks, rewriter.getI32Type())),
        getAddress(rewriter, loc, op.getSrcMemref().getType(),
                   adaptor.getSrcMemref(), adaptor.getIndices()),
        blocks, op.getTranspose() ? NVVM::MMALayout::col : NVVM::MMALayout::row,
        NVVM::LdStMatrixShapeAttr::get(getContext(), 8, 8),
        NVVM::LdStMatrixEltType::B16);
    Value result = LLVM::PoisonOp::create(rewriter, loc, rows);
    for (int64_t block : llvm::seq(blocks))
      result = LLVM::InsertValueOp::create(
          rewriter, loc, result,
          LLVM::BitcastOp::create(
              rewriter, loc, rows.getElementType(),
              LLVM::ExtractValueOp::create(rewriter, loc, words, block)),
          block);
    rewriter.replaceOp(op, result);
    return success();
  }
};

struct CopyLowering : MemoryPattern<nvgpu::DeviceAsyncCopyOp> {
  using MemoryPattern::MemoryPattern;

  LogicalResult
  matchAndRewrite(nvgpu::DeviceAsyncCopyOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    if (!op.use_empty())
      return failure();
    Location loc = op.getLoc();
    Type word = rewriter.getI32Type();
    int64_t bytes = getElementBytes(op.getSrc().getType());
    Value present = adaptor.getSrcElements();
    if (present) {
      present = LLVM::TruncOp::create(rewriter, loc, word, present);
      present = LLVM::MulOp::create(
          rewriter, loc, present,
          LLVM::ConstantOp::create(rewriter, loc, word, bytes));
    }
    Value to = getAddress(rewriter, loc, op.getDst().getType(),
                          adaptor.getDst(), adaptor.getDstIndices());
    Value from = getAddress(rewriter, loc, op.getSrc().getType(),
                            adaptor.getSrc(), adaptor.getSrcIndices());
    NVVM::CpAsyncOp::create(rewriter, loc, to, from,
                            op.getDstElements().getZExtValue() * bytes,
                            op.getBypassL1() ? NVVM::LoadCacheModifierKind::CG
                                             : NVVM::LoadCacheModifierKind::CA,
                            present);
    rewriter.eraseOp(op);
    return success();
  }
};

struct AddressLowering : MemoryPattern<memref::ExtractAlignedPointerAsIndexOp> {
  using MemoryPattern::MemoryPattern;

  LogicalResult
  matchAndRewrite(memref::ExtractAlignedPointerAsIndexOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<LLVM::PtrToIntOp>(op, getIndexType(),
                                                  adaptor.getSource());
    return success();
  }
};

} // namespace

void tile::populateMatrixToNVVMPatterns(const LLVMTypeConverter &converter,
                                        RewritePatternSet &patterns,
                                        const MemoryModel &model) {
  patterns.add<AddressLowering, BlockLoadLowering, CopyLowering>(converter,
                                                                 model);
}
