//===- Bytecode.cpp - The version of our bytecode -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/IR/Bytecode.h"

using namespace mlir;
using namespace mlir::tile;

void VersionedBytecode::writeVersion(DialectBytecodeWriter &writer) const {
  writer.writeVarInt(kBytecodeVersion);
}

std::unique_ptr<DialectVersion>
VersionedBytecode::readVersion(DialectBytecodeReader &reader) const {
  uint64_t number = 0;
  if (failed(reader.readVarInt(number)))
    return nullptr;
  if (number <= kBytecodeVersion)
    return std::make_unique<BytecodeVersion>(number);
  reader.emitError() << "this file has version " << number << " of the '"
                     << getDialect()->getNamespace()
                     << "' dialect, and this release reads only up to "
                     << kBytecodeVersion;
  return nullptr;
}

/// Migrations go here, oldest first; version 1 needs none. MLIR calls this once
/// for each dialect that has a version in the file, before it verifies the ops.
LogicalResult
VersionedBytecode::upgradeFromVersion(Operation *,
                                      const DialectVersion &) const {
  return success();
}
