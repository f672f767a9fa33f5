//===- Prepare.cpp - What a back end does first ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Translation/Prepare.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace mlir::tile;

static Error inlineCalls(Function &function,
                         SmallPtrSetImpl<Function *> &callers) {
  if (!callers.insert(&function).second)
    return createStringError("@" + function.getName() + " is recursive");
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction))
      if (Function *callee = call->getCalledFunction();
          callee && !callee->isDeclaration())
        calls.push_back(call);

  for (CallInst *call : calls) {
    Function &callee = *call->getCalledFunction();
    if (Error error = inlineCalls(callee, callers))
      return error;
    InlineFunctionInfo info;
    InlineResult result = InlineFunction(*call, info);
    if (!result.isSuccess())
      return createStringError("cannot inline @" + callee.getName() + ": " +
                               result.getFailureReason());
  }
  callers.erase(&function);
  return Error::success();
}

Error simt::inlineCalls(Function &kernel) {
  SmallPtrSet<Function *, 8> callers;
  return ::inlineCalls(kernel, callers);
}

namespace {
/// An operand of an add that is a product, perhaps negated.
struct Product {
  Instruction *multiply;
  bool negated;
};
} // namespace

static std::optional<Product> matchProduct(Instruction &sum, unsigned operand) {
  bool negated = operand == 1 && sum.getOpcode() == Instruction::FSub;
  auto *term = dyn_cast<Instruction>(sum.getOperand(operand));
  if (term && term->getOpcode() == Instruction::FNeg) {
    negated = !negated;
    term = dyn_cast<Instruction>(term->getOperand(0));
  }
  if (!term || term->getOpcode() != Instruction::FMul ||
      !term->hasAllowContract() || term->getParent() != sum.getParent())
    return std::nullopt;
  return Product{term, negated};
}

static void fuse(Instruction &sum) {
  std::optional<Product> first = matchProduct(sum, 0);
  std::optional<Product> second = matchProduct(sum, 1);
  if (!first && !second)
    return;
  // Of two products, the one with fewer uses is likelier to disappear.
  bool fusesSecond = !first || (second && second->multiply->getNumUses() <
                                              first->multiply->getNumUses());
  auto [multiply, negated] = fusesSecond ? *second : *first;

  IRBuilder<> builder(&sum);
  Value *factor = multiply->getOperand(0);
  if (negated)
    factor = builder.CreateFNeg(factor);
  Value *addend = sum.getOperand(fusesSecond ? 0 : 1);
  if (!fusesSecond && sum.getOpcode() == Instruction::FSub)
    addend = builder.CreateFNeg(addend);
  sum.replaceAllUsesWith(
      builder.CreateIntrinsic(Intrinsic::fma, {sum.getType()},
                              {factor, multiply->getOperand(1), addend}));
  sum.eraseFromParent();
  if (multiply->use_empty())
    multiply->eraseFromParent();
}

void simt::fuseMultiplyAdds(Function &kernel) {
  for (Instruction &sum : make_early_inc_range(instructions(kernel)))
    if ((sum.getOpcode() == Instruction::FAdd ||
         sum.getOpcode() == Instruction::FSub) &&
        sum.hasAllowContract())
      fuse(sum);
}
