//===- Matrices.cpp - Products of SIMD-group matrices ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/AIR/Module/AIR.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace mlir::tile;

FixedVectorType *air::getMatrixType(Type *element) {
  return llvm::FixedVectorType::get(element, 64);
}

std::string air::getMatrixProductName(Type *factor) {
  std::string suffix = ".v64" + getSuffix(factor);
  return "simdgroup_matrix_8x8_multiply_accumulate.v64f32" + suffix + suffix +
         ".v64f32";
}

/// A thread's elements are the first two of a matrix's vector. Sums that pass
/// straight from one product to the next stay a matrix.
static Value *buildMatrix(IRBuilder<> &builder, Value *first, Value *second) {
  using namespace PatternMatch;
  FixedVectorType *type = air::getMatrixType(first->getType());
  Value *whole = nullptr;
  if (match(first, m_ExtractElt(m_Value(whole), m_Zero())) &&
      match(second, m_ExtractElt(m_Specific(whole), m_One())) &&
      whole->getType() == type)
    return whole;
  whole = builder.CreateInsertElement(Constant::getNullValue(type), first,
                                      uint64_t{0});
  return builder.CreateInsertElement(whole, second, 1);
}

void air::lowerMatrixProducts(Function &kernel) {
  for (Instruction &instruction : make_early_inc_range(instructions(kernel))) {
    auto *product = dyn_cast<CallInst>(&instruction);
    if (!product || !product->getCalledOperand()->getName().starts_with(
                        ("air." + kScalarProductStem).str()))
      continue;
    IRBuilder<> builder(product);
    SmallVector<Value *> matrices;
    for (unsigned first = 0; first < product->arg_size(); first += 2)
      matrices.push_back(buildMatrix(builder, product->getArgOperand(first),
                                     product->getArgOperand(first + 1)));
    Value *sums = call(
        builder, getMatrixProductName(product->getArgOperand(0)->getType()),
        matrices.back()->getType(), matrices);
    // Its only users extract an element, which has the same place in both.
    while (!product->use_empty())
      product->use_begin()->set(sums);
    product->eraseFromParent();
  }
}
