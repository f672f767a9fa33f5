//===- Image.h - Loaded IR and its machine code ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_IMAGE_H
#define TILE_LIB_EMULATOR_SIMT_IMAGE_H

#include "Emulator/SIMT/Translation/TargetModel.h"
#include "Runtime/Device.h"
#include "llvm/ExecutionEngine/Orc/ThreadSafeModule.h"

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace mlir::tile::simt {

class Image {
public:
  /// Reads and verifies LLVM IR, as text or bitcode.
  static llvm::Expected<std::unique_ptr<Image>> parse(llvm::StringRef contents);

  Image(llvm::orc::ThreadSafeContext context,
        std::unique_ptr<llvm::Module> module);
  ~Image();

  /// Returns null unless the image defines a function of that name.
  llvm::Function *findKernel(llvm::StringRef name);

  /// Compiles one kernel for the host. The program must not outlive the image.
  llvm::Expected<std::unique_ptr<Program>>
  compile(const runtime::KernelInfo &kernel, const TargetModel &model);

private:
  llvm::orc::ThreadSafeContext context;
  std::unique_ptr<llvm::Module> module;
  /// Null until a kernel is compiled.
  std::unique_ptr<llvm::orc::LLJIT> jit;
  unsigned compiledKernels = 0;
};

} // namespace mlir::tile::simt

#endif // TILE_LIB_EMULATOR_SIMT_IMAGE_H
