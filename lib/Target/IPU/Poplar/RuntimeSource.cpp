//===- RuntimeSource.cpp - The headers that the output holds --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/IPU/Poplar/RuntimeSource.h"

#include "llvm/ADT/StringExtras.h"

/// Each follows those that it includes.
static const char kHeaders[] = {
// clang-format off
#embed "Vertex.h" suffix(, '\n',)
#embed "Footprint.h" suffix(, '\n',)
#embed "MappedKernel.h" suffix(, '\n',)
#embed "Box.h" suffix(, '\n',)
#embed "Placement.h" suffix(, '\n',)
#embed "Planner.h" suffix(, '\n',)
#embed "HostValues.h" suffix(, '\n',)
#embed "GraphBuilder.h"
    // clang-format on
};

void mlir::tile::ipu::printRuntimeSource(llvm::raw_ostream &os) {
  for (llvm::StringRef line : llvm::split({kHeaders, sizeof(kHeaders)}, '\n'))
    if (!line.starts_with("#include \""))
      os << line << '\n';
}
