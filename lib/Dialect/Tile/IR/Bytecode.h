//===- Bytecode.h - The version of our bytecode ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_TILE_IR_BYTECODE_H
#define TILE_LIB_DIALECT_TILE_IR_BYTECODE_H

#include "mlir/Bytecode/BytecodeImplementation.h"

namespace mlir::tile {

/// One number serves all our dialects. A file without one is of version 1.
/// docs/compatibility.md says when and how to raise it.
constexpr uint64_t kBytecodeVersion = 1;

/// What `DialectBytecodeReader::getDialectVersion` gives for our dialects.
struct BytecodeVersion : DialectVersion {
  explicit BytecodeVersion(uint64_t number) : number(number) {}

  uint64_t number;
};

/// Writes the version into bytecode, and refuses files of later ones.
struct VersionedBytecode : BytecodeDialectInterface {
  explicit VersionedBytecode(Dialect *dialect)
      : BytecodeDialectInterface(dialect) {}

  void writeVersion(DialectBytecodeWriter &writer) const final;
  std::unique_ptr<DialectVersion>
  readVersion(DialectBytecodeReader &reader) const final;
  LogicalResult upgradeFromVersion(Operation *root,
                                   const DialectVersion &version) const final;
};

} // namespace mlir::tile

#endif // TILE_LIB_DIALECT_TILE_IR_BYTECODE_H
