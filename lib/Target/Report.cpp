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
  bool isDetailed =
      binary && llvm::any_of(binary->resources, [](const auto &kernel) {
        return kernel.second.occupancy.has_value();
      });
  auto printCells = [&](StringRef name, const auto &...cells) {
    os << llvm::left_justify(name, nameWidth)
       << llvm::formatv("{0,9}{1,11}{2,14}{3,13}{4,13}", cells...);
  };
  auto endRow = [&](const auto &...details) {
    if (isDetailed)
      os << llvm::formatv("{0,7}{1,11}{2,17}", details...);
    os << '\n';
  };

  printCells("kernel", "threads", isDetailed ? "VGPRs" : "registers",
             "shared bytes", "spill bytes", "stack bytes");
  endRow("SGPRs", "occupancy", "loads in flight");
  for (const runtime::KernelInfo &kernel : program.kernels) {
    uint32_t shared = kernel.staticSharedBytes + kernel.dynamicSharedBytes;
    if (!binary) {
      printCells(kernel.name, kernel.threads, "?", shared, "?", "?");
      os << '\n';
      continue;
    }
    KernelResources used = binary->resources.lookup(kernel.name);
    printCells(kernel.name, kernel.threads, used.registers, shared,
               used.spillBytes, used.stackBytes);
    endRow(used.scalarRegisters.value_or(0), used.occupancy.value_or(0),
           used.loadsInFlight.value_or(0));
  }
  if (!binary)
    os << "Registers and spills are unknown: " << whyNoBinary(program) << ".\n";
}
