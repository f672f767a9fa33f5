//===- MatrixOps.cpp - The ops that spell a product -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/MatrixOps.h"

#include "Dialect/Tile/Transforms/IndexBuilder.h"

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::tile;

SmallVector<Value> tile::getElements(OpBuilder &builder, Location loc,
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
    return LLVM::BitcastOp::create(
        builder, loc, builder.getI32Type(),
        vector::ExtractOp::create(builder, loc, loaded, block));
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

/// The factors change places, since the layouts describe the transpose.
static Value emitMFMA(OpBuilder &builder, Location loc,
                      const MatrixInstruction &instruction, Fragment lhs,
                      Fragment rhs, Value acc) {
  int64_t run = instruction.lhs.getNumRegisters() / instruction.steps;
  for (int64_t step : llvm::seq(instruction.steps)) {
    auto getPart = [&](Value whole) -> Value {
      if (run == 1)
        return builder.createOrFold<vector::ExtractOp>(loc, whole, step);
      return builder.createOrFold<vector::ShuffleOp>(
          loc, whole, whole,
          llvm::to_vector(llvm::seq(step * run, (step + 1) * run)));
    };
    Value first = getPart(rhs.registers), second = getPart(lhs.registers);
    acc = amdgpu::MFMAOp::create(
        builder, loc, instruction.n, instruction.m,
        instruction.k / instruction.steps, /*blocks=*/1, first, second, acc,
        /*cbsz=*/0, /*abid=*/0, amdgpu::MFMAPermB::none,
        /*reducePrecision=*/instruction.element == MatrixElement::TF32);
  }
  return acc;
}

/// The first 16 lanes hold the even elements of their rows, and the other 16
/// the odd ones. Returns the whole rows.
static Value joinHalves(OpBuilder &builder, Location loc, Value own) {
  constexpr int32_t kHalf = 16;
  IndexBuilder build(builder, loc);
  Value thread = gpu::ThreadIdOp::create(builder, loc, gpu::Dimension::x);
  Value isFirst = build.eq(build.apply<arith::AndIOp>(thread, kHalf), 0);
  SmallVector<Value> evens, odds;
  for (Value word : getWords(builder, loc, own)) {
    Value other = gpu::ShuffleOp::create(builder, loc, word, kHalf, 2 * kHalf,
                                         gpu::ShuffleMode::XOR)
                      .getShuffleResult();
    evens.push_back(build.select(isFirst, word, other));
    odds.push_back(build.select(isFirst, other, word));
  }
  auto unpack = [&](ArrayRef<Value> words) -> Value {
    auto type = VectorType::get(std::ssize(words), builder.getI32Type());
    return vector::BitCastOp::create(
        builder, loc, own.getType(),
        vector::FromElementsOp::create(builder, loc, type, words));
  };
  SmallVector<int64_t> interleaved;
  for (int64_t position : llvm::seq(kHalf))
    interleaved.push_back(position / 2 + position % 2 * (kHalf / 2));
  Value first = unpack(evens);
  return vector::ShuffleOp::create(builder, loc, first, unpack(odds),
                                   interleaved);
}

/// Transposed, as MFMA is.
static Value emitWMMA(OpBuilder &builder, Location loc,
                      const MatrixInstruction &instruction, Fragment lhs,
                      Fragment rhs, Value acc) {
  if (!instruction.lhs.isReplicated())
    lhs.registers = joinHalves(builder, loc, lhs.registers);
  return amdgpu::WMMAOp::create(
      builder, loc, instruction.n, instruction.m, instruction.k, rhs.registers,
      lhs.registers, acc, /*subwordOffset=*/0, rhs.isUnsigned, lhs.isUnsigned);
}

static Value emitSimdgroup(OpBuilder &builder, Location loc,
                           const MatrixInstruction &instruction, Fragment lhs,
                           Fragment rhs, Value acc) {
  auto getIndex = [&](int64_t position) -> Value {
    return arith::ConstantIndexOp::create(builder, loc, position);
  };
  auto buildMatrix = [&](Value registers, StringRef role) {
    // Some of Apple's compilers cannot build a matrix of bf16 from registers.
    auto type = cast<VectorType>(registers.getType());
    if (type.getElementType().isBF16())
      registers = arith::ExtFOp::create(
          builder, loc, type.clone(builder.getF32Type()), registers);
    SmallVector<Value> elements = getElements(builder, loc, registers);
    Value matrix = gpu::SubgroupMmaConstantMatrixOp::create(
        builder, loc,
        gpu::MMAMatrixType::get({instruction.m, instruction.n},
                                elements[0].getType(), role),
        elements[0]);
    return gpu::SubgroupMmaInsertThreadLocalOp::create(
        builder, loc, matrix.getType(), elements[1], matrix, getIndex(1));
  };
  Value left = buildMatrix(lhs.registers, "AOp"),
        right = buildMatrix(rhs.registers, "BOp");
  Value product = gpu::SubgroupMmaComputeOp::create(
      builder, loc, left, right, buildMatrix(acc, "COp"),
      /*a_transpose=*/nullptr, /*b_transpose=*/nullptr);
  SmallVector<Value> sums;
  for (int64_t position : {0, 1})
    sums.push_back(gpu::SubgroupMmaExtractThreadLocalOp::create(
        builder, loc, product, getIndex(position)));
  return vector::FromElementsOp::create(builder, loc, acc.getType(), sums);
}

Value tile::emitMatrixProduct(OpBuilder &builder, Location loc,
                              const MatrixInstruction &instruction,
                              Fragment lhs, Fragment rhs, Value acc) {
  switch (instruction.family) {
  case MatrixFamily::MMASync:
    return emitMMASync(builder, loc, instruction, lhs, rhs, acc);
  case MatrixFamily::MFMA:
    return emitMFMA(builder, loc, instruction, lhs, rhs, acc);
  case MatrixFamily::WMMA:
    return emitWMMA(builder, loc, instruction, lhs, rhs, acc);
  case MatrixFamily::Simdgroup:
    return emitSimdgroup(builder, loc, instruction, lhs, rhs, acc);
  default:
    llvm_unreachable("this family does not take both factors in registers");
  }
}
