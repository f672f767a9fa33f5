//===- TensorMaps.cpp - Descriptors of tensors, on the host ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/HostToLLVM/Lowering.h"
#include "Runtime/TensorMap.h"

#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"

using namespace mlir;
using namespace mlir::tile;
using runtime::TensorMap;
using runtime::TensorMapInfo;

LogicalResult tile::uncastDescribedTensors(ModuleOp module) {
  WalkResult result = module.walk([](nvgpu::TmaCreateDescriptorOp op) {
    auto cast = op.getTensor().getDefiningOp<memref::CastOp>();
    MemRefType type =
        cast ? dyn_cast<MemRefType>(cast.getSource().getType()) : nullptr;
    if (!type || !type.isStrided() || type.getRank() == 0 ||
        op.getBoxDimensions().size() != static_cast<size_t>(type.getRank()) ||
        op.getType().getOob() != nvgpu::TensorMapOOBKind::OOB_ZERO) {
      op.emitError("expected the cast of a strided memref, a box of its rank, "
                   "and zero out of bounds");
      return WalkResult::interrupt();
    }
    op.getTensorMutable().assign(cast.getSource());
    if (cast->use_empty())
      cast.erase();
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

namespace {

struct LowerDescriptor : ConvertOpToLLVMPattern<nvgpu::TmaCreateDescriptorOp> {
  LowerDescriptor(const LLVMTypeConverter &converter, RuntimeCalls &runtime)
      : ConvertOpToLLVMPattern(converter), runtime(runtime) {}

  LogicalResult
  matchAndRewrite(nvgpu::TmaCreateDescriptorOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Location loc = op.getLoc();
    auto type = cast<MemRefType>(op->getOperand(0).getType());
    MemRefDescriptor tensor(adaptor.getOperands().front());
    auto constant = [&](int64_t x) { return createI64(rewriter, loc, x); };
    // Each kind after the first, which is none, doubles the one before.
    auto countBytes = [&](auto kind, int64_t least) {
      auto number = static_cast<int64_t>(kind);
      return constant(number ? least << (number - 1) : 0);
    };

    Value info = allocateOnStack(rewriter, loc, sizeof(TensorMapInfo),
                                 alignof(TensorMapInfo));
    auto store = [&](size_t offset, Value word) {
      LLVM::StoreOp::create(rewriter, loc, word,
                            LLVM::GEPOp::create(rewriter, loc, getPtrType(),
                                                rewriter.getI8Type(), info,
                                                LLVM::GEPArg(offset)));
    };
    Value elementBytes = constant(getHostElementBytes(type));
    store(offsetof(TensorMapInfo, address),
          tensor.bufferPtr(rewriter, loc, *getTypeConverter(), type));
    store(offsetof(TensorMapInfo, elementBytes), elementBytes);
    store(offsetof(TensorMapInfo, rank), constant(type.getRank()));
    store(offsetof(TensorMapInfo, swizzleBytes),
          countBytes(op.getType().getSwizzle(), 32));
    store(offsetof(TensorMapInfo, promotionBytes),
          countBytes(op.getType().getL2promo(), 64));
    for (auto [dimension, box] : llvm::enumerate(adaptor.getBoxDimensions())) {
      size_t place = (type.getRank() - 1 - dimension) * sizeof(uint64_t);
      store(offsetof(TensorMapInfo, sizes) + place,
            tensor.size(rewriter, loc, dimension));
      store(offsetof(TensorMapInfo, byteStrides) + place,
            LLVM::MulOp::create(rewriter, loc, elementBytes,
                                tensor.stride(rewriter, loc, dimension)));
      store(offsetof(TensorMapInfo, box) + place, box);
    }

    // CUDA's own type has come to be aligned to its size.
    Value map =
        allocateOnStack(rewriter, loc, sizeof(TensorMap), sizeof(TensorMap));
    runtime.callOrReturn(rewriter, loc, "tile__encode_tensor_map", {info, map},
                         rewriter.getI64Type());
    rewriter.replaceOp(op, map);
    return success();
  }

  RuntimeCalls &runtime;
};

} // namespace

void tile::populateTensorMapPatterns(LLVMTypeConverter &converter,
                                     RuntimeCalls &runtime,
                                     RewritePatternSet &patterns) {
  converter.addConversion([](nvgpu::TensorMapDescriptorType type) {
    return LLVM::LLVMPointerType::get(type.getContext());
  });
  patterns.add<LowerDescriptor>(converter, runtime);
}
