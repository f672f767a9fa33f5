//===- Statistics.cpp - What the emulator counts --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Statistics.h"

llvm::json::Value mlir::tile::simt::toJSON(const Statistics &statistics) {
  return llvm::json::Object{{"launches", statistics.launches},
                            {"global_accesses", statistics.globalAccesses},
                            {"global_bytes", statistics.globalBytes},
                            {"sectors", statistics.sectors},
                            {"ideal_sectors", statistics.idealSectors},
                            {"bank_conflicts", statistics.bankConflicts},
                            {"barriers", statistics.barriers}};
}
