//===- MatrixOps.cpp - The ops that spell a product -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/MatrixOps.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::tile;

static SmallVector<Value> getElements(OpBuilder &builder, Location loc,
                                      Value vector) {
  SmallVector<Value> elements;
  for (int64_t position :
       llvm::seq(cast<VectorType>(vector.getType()).getNumElements()))
    elements.push_back(
        builder.createOrFold<vector::ExtractOp>(loc, vector, position));
  return elements;
}

SmallVector<Value> tile::getWords(OpBuilder &builder, Location loc,
                                  Value vector) {
  auto type = cast<VectorType>(vector.getType());
  auto words = VectorType::get(type.getNumElements() *
                                   type.getElementTypeBitWidth() / 32,
                               builder.getI32Type());
  return getElements(
      builder, loc,
      builder.createOrFold<vector::BitCastOp>(loc, words, vector));
}

SmallVector<Value> tile::getMembers(OpBuilder &builder, Location loc,
                                    Value record) {
  SmallVector<Value> members;
  for (int64_t position : llvm::seq<int64_t>(
           cast<LLVM::LLVMStructType>(record.getType()).getBody().size()))
    members.push_back(
        LLVM::ExtractValueOp::create(builder, loc, record, position));
  return members;
}

static NVVM::MMATypes getPTXType(MatrixElement element, bool isUnsigned) {
  switch (element) {
  case MatrixElement::F16:
    return NVVM::MMATypes::f16;
  case MatrixElement::BF16:
    return NVVM::MMATypes::bf16;
  case MatrixElement::I8:
    return isUnsigned ? NVVM::MMATypes::u8 : NVVM::MMATypes::s8;
  default:
    return NVVM::MMATypes::tf32;
  }
}

StringRef tile::getPTXTypeName(MatrixElement element, bool isUnsigned) {
  return NVVM::stringifyMMATypes(getPTXType(element, isUnsigned));
}

SmallVector<Value> tile::emitBlockLoad(OpBuilder &builder, Location loc,
                                       Value view, Value position,
                                       int64_t blocks, bool transposes) {
  Type element = getElementTypeOrSelf(view);
  Value loaded = nvgpu::LdMatrixOp::create(
      builder, loc,
      VectorType::get({blocks, 32 / element.getIntOrFloatBitWidth()}, element),
      view, position, transposes, blocks);
  return llvm::map_to_vector(llvm::seq(blocks), [&](int64_t block) -> Value {
    return vector::ExtractOp::create(builder, loc, loaded, block);
  });
}

static Value emitMMASync(OpBuilder &builder, Location loc,
                         const MatrixInstruction &instruction, Fragment lhs,
                         Fragment rhs, Value acc) {
  auto getOperands = [&](Fragment factor) {
    SmallVector<Value> words = getWords(builder, loc, factor.registers);
    if (instruction.element == MatrixElement::F16)
      for (Value &word : words)
        word = LLVM::BitcastOp::create(
            builder, loc, VectorType::get(2, builder.getF16Type()), word);
    return words;
  };
  SmallVector<Value> left = getOperands(lhs), right = getOperands(rhs),
                     sums = getElements(builder, loc, acc);
  std::optional<NVVM::MMAIntOverflow> overflow;
  if (instruction.element == MatrixElement::I8)
    overflow = NVVM::MMAIntOverflow::wrapped;
  Value result = NVVM::MmaOp::create(
      builder, loc,
      LLVM::LLVMStructType::getLiteral(
          builder.getContext(), llvm::to_vector(ValueRange(sums).getTypes())),
      left, right, sums, {instruction.m, instruction.n, instruction.k},
      /*b1Op=*/std::nullopt, overflow,
      std::array{getPTXType(instruction.element, lhs.isUnsigned),
                 getPTXType(instruction.element, rhs.isUnsigned)},
      std::array{NVVM::MMALayout::row, NVVM::MMALayout::col});
  return vector::FromElementsOp::create(builder, loc, acc.getType(),
                                        getMembers(builder, loc, result));
}

Value tile::emitMatrixProduct(OpBuilder &builder, Location loc,
                              const MatrixInstruction &instruction,
                              Fragment lhs, Fragment rhs, Value acc) {
  switch (instruction.family) {
  case MatrixFamily::MMASync:
    return emitMMASync(builder, loc, instruction, lhs, rhs, acc);
  default:
    llvm_unreachable("this family does not take both factors in registers");
  }
}
