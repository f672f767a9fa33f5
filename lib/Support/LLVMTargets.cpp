//===- LLVMTargets.cpp - Makes targets known to LLVM ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/LLVMTargets.h"

#include "llvm/Support/TargetSelect.h"

#include <mutex>

void mlir::tile::listLLVMTargets() {
  static std::once_flag listed;
  std::call_once(listed, [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeNVPTXTargetInfo();
    LLVM_NATIVE_TARGETINFO();
  });
}

void mlir::tile::initializeHostTarget() {
  listLLVMTargets();
  static std::once_flag initialized;
  std::call_once(initialized, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
  });
}
