//===- RuntimeCalls.cpp - Calls to the runtime ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/HostToLLVM/RuntimeCalls.h"

using namespace mlir;
using namespace mlir::tile;

Value tile::createI64(OpBuilder &builder, Location loc, int64_t value) {
  return LLVM::ConstantOp::create(builder, loc, builder.getI64Type(), value);
}

Value tile::allocateOnStack(OpBuilder &builder, Location loc, int64_t bytes,
                            unsigned alignment) {
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(
      &builder.getInsertionBlock()->getParent()->front());
  return LLVM::AllocaOp::create(
      builder, loc, builder.getType<LLVM::LLVMPointerType>(),
      builder.getI64Type(),
      createI64(builder, loc, llvm::divideCeil(bytes, sizeof(int64_t))),
      alignment);
}

int64_t tile::getHostElementBytes(MemRefType type) {
  if (type.getElementType().isIndex())
    return sizeof(int64_t);
  return llvm::PowerOf2Ceil(llvm::divideCeil(type.getElementTypeBitWidth(), 8));
}

/// Splits the current block, and goes on in its second half. Returns the block
/// that is reached instead if `condition` is false, which only returns.
static Block *returnUnless(RewriterBase &rewriter, Location loc,
                           Value condition) {
  Block *head = rewriter.getInsertionBlock();
  Block *tail = rewriter.splitBlock(head, rewriter.getInsertionPoint());
  Block *exit =
      rewriter.createBlock(head->getParent(), head->getParent()->end());
  LLVM::ReturnOp::create(rewriter, loc, ValueRange());
  rewriter.setInsertionPointToEnd(head);
  LLVM::CondBrOp::create(rewriter, loc, condition, tail, exit);
  rewriter.setInsertionPointToStart(tail);
  return exit;
}

Value RuntimeCalls::call(OpBuilder &builder, Location loc, StringRef function,
                         ValueRange arguments, Type resultType) {
  SmallVector<Value> operands{
      builder.getInsertionBlock()->getParent()->getArgument(0)};
  llvm::append_range(operands, arguments);
  LLVM::LLVMFuncOp &callee = functions[function];
  if (!callee) {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(module.getBody());
    callee = LLVM::LLVMFuncOp::create(
        builder, module.getLoc(), function,
        LLVM::LLVMFunctionType::get(
            resultType ? resultType : builder.getType<LLVM::LLVMVoidType>(),
            llvm::to_vector(ValueRange(operands).getTypes())));
  }
  auto call = LLVM::CallOp::create(builder, loc, callee, operands);
  return resultType ? call.getResult() : Value();
}

Value RuntimeCalls::callOrReturn(RewriterBase &rewriter, Location loc,
                                 StringRef function, ValueRange arguments,
                                 Type resultType) {
  Value result = call(rewriter, loc, function, arguments, resultType);
  Value zero = LLVM::ZeroOp::create(rewriter, loc, resultType);
  returnUnless(rewriter, loc,
               LLVM::ICmpOp::create(rewriter, loc, LLVM::ICmpPredicate::ne,
                                    result, zero));
  return result;
}

void RuntimeCalls::require(RewriterBase &rewriter, Location loc,
                           Value condition, StringRef function,
                           const Twine &message, ValueRange details) {
  Block *exit = returnUnless(rewriter, loc, condition);
  OpBuilder::InsertionGuard guard(rewriter);

  StringAttr text = rewriter.getStringAttr(message);
  rewriter.setInsertionPointToStart(module.getBody());
  auto global = LLVM::GlobalOp::create(
      rewriter, loc,
      LLVM::LLVMArrayType::get(rewriter.getI8Type(), text.size()),
      /*isConstant=*/true, LLVM::Linkage::Private,
      "tile__message_" + std::to_string(numMessages++), text);

  rewriter.setInsertionPointToStart(exit);
  SmallVector<Value> arguments{LLVM::AddressOfOp::create(rewriter, loc, global),
                               createI64(rewriter, loc, text.size())};
  llvm::append_range(arguments, details);
  call(rewriter, loc, function, arguments);
}
