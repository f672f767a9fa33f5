//===- MemoryToLLVM.h - Flat memrefs as bare pointers ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_KERNELSTOLLVM_MEMORYTOLLVM_H
#define TILE_LIB_CONVERSION_KERNELSTOLLVM_MEMORYTOLLVM_H

#include "Conversion/KernelsToLLVM/KernelsToLLVM.h"

#include "mlir/Conversion/LLVMCommon/Pattern.h"

namespace mlir::tile {

/// The alignment of what kernels declare: enough for the widest access.
constexpr uint64_t kBufferAlignment = 16;

/// Makes `converter` turn each memref into a pointer, and adds the patterns
/// that access them. Upstream's need static shapes to do without descriptors,
/// and assume that no index is negative.
void populateMemoryToLLVMPatterns(LLVMTypeConverter &converter,
                                  RewritePatternSet &patterns,
                                  const MemoryModel &model);

/// Adds the patterns for atomic updates and compare-and-swap.
void populateAtomicsToLLVMPatterns(const LLVMTypeConverter &converter,
                                   RewritePatternSet &patterns,
                                   const MemoryModel &model);

/// The address of an element of the flat buffer that `base` points to.
Value buildElementAddress(OpBuilder &builder, Location loc, Type element,
                          Value base, ValueRange indices);

/// Takes precedence over upstream's pattern for the same op.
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
    return buildElementAddress(builder, loc, convert(type.getElementType()),
                               base, indices);
  }

  MemoryModel model;
};

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_KERNELSTOLLVM_MEMORYTOLLVM_H
