//===- RuntimeCalls.h - Calls to the runtime ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_HOSTTOLLVM_RUNTIMECALLS_H
#define TILE_LIB_CONVERSION_HOSTTOLLVM_RUNTIMECALLS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::tile {

/// Builds calls to the functions of Runtime/Call.h from within an entry.
class RuntimeCalls {
public:
  explicit RuntimeCalls(ModuleOp module) : module(module) {}

  /// Passes the entry's `Call`, then `arguments`. Without a `resultType`, the
  /// function returns nothing.
  Value call(OpBuilder &builder, Location loc, StringRef function,
             ValueRange arguments, Type resultType = {});

  /// As `call`, but a result of zero or null returns from the entry.
  Value callOrReturn(RewriterBase &rewriter, Location loc, StringRef function,
                     ValueRange arguments, Type resultType);

  /// Unless `condition` holds, calls `function` with `message` and `details`,
  /// and returns from the entry.
  void require(RewriterBase &rewriter, Location loc, Value condition,
               StringRef function, const Twine &message,
               ValueRange details = {});

private:
  ModuleOp module;
  llvm::StringMap<LLVM::LLVMFuncOp> functions;
  unsigned numMessages = 0;
};

Value createI64(OpBuilder &builder, Location loc, int64_t value);

/// Allocates in the entry block, or a loop would exhaust the stack.
Value allocateOnStack(OpBuilder &builder, Location loc, int64_t bytes,
                      unsigned alignment);

/// The bytes from one element of a buffer to the next.
int64_t getHostElementBytes(MemRefType type);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_HOSTTOLLVM_RUNTIMECALLS_H
