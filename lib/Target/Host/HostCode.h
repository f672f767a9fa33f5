//===- HostCode.h - Host code, linked into this process -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_HOST_HOSTCODE_H
#define TILE_LIB_TARGET_HOST_HOSTCODE_H

#include "Runtime/Call.h"
#include "Runtime/Interface.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace mlir::tile {

struct HostCode {
  /// `object` is from `emitHostObject`, for a program of that interface.
  static llvm::Expected<HostCode>
  link(std::unique_ptr<llvm::MemoryBuffer> object,
       const runtime::Interface &interface);

  /// These are in the order of the interface.
  std::vector<runtime::HostFunction> entries;
  std::vector<uint64_t *> paramWords;
  /// Owns both.
  std::shared_ptr<llvm::orc::LLJIT> jit;
};

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_HOST_HOSTCODE_H
