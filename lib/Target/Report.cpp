//===- Report.cpp - What kernels use of a core ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/Report.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

void tile::printKernelReport(const CompiledProgram &program,
                             const DeviceBinary *binary, raw_ostream &os) {
  size_t nameWidth = StringRef("kernel").size();
  for (const runtime::KernelInfo &kernel : program.kernels)
    nameWidth = std::max(nameWidth, kernel.name.size());
  auto printRow = [&](StringRef name, const auto &...cells) {
    os << llvm::left_justify(name, nameWidth)
       << llvm::formatv("{0,9}{1,11}{2,14}{3,13}{4,13}\n", cells...);
  };

  printRow("kernel", "threads", "registers", "shared bytes", "spill bytes",
           "stack bytes");
  for (auto [kernel, staticShared] :
       llvm::zip_equal(program.kernels, program.staticSharedBytes)) {
    uint32_t shared = staticShared + kernel.dynamicSharedBytes;
    if (!binary) {
      printRow(kernel.name, kernel.threads, "?", shared, "?", "?");
      continue;
    }
    KernelResources used = binary->resources.lookup(kernel.name);
    printRow(kernel.name, kernel.threads, used.registers, shared,
             used.spillBytes, used.stackBytes);
  }
  if (!binary)
    os << "Registers and spills are unknown: ptxas was not found.\n";
}
