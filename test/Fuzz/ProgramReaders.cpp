//===- ProgramReaders.cpp - Harnesses for programs and their tuning -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Readers.h"

#include "Conversion/TritonToTile/Passes.h"
#include "Dialect/Tile/Transforms/Params.h"
#include "Dialect/Triton/Reader.h"
#include "Support/Source.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/MemoryBuffer.h"

#include <fstream>
#include <sys/mman.h>

using namespace mlir;
using namespace mlir::tile;

/// A new context for each input would take most of the time.
static MLIRContext &getSharedContext() {
  static MLIRContext context = [] {
    DialectRegistry registry;
    registry
        .insert<TileDialect, arith::ArithDialect, cf::ControlFlowDialect,
                func::FuncDialect, gpu::GPUDialect, LLVM::LLVMDialect,
                math::MathDialect, memref::MemRefDialect, scf::SCFDialect>();
    func::registerInlinerExtension(registry);
    registerTritonReader(registry);
    return MLIRContext(registry, MLIRContext::Threading::DISABLED);
  }();
  context.printOpOnDiagnostic(false);
  return context;
}

static OwningOpRef<ModuleOp> parseProgram(StringRef text) {
  llvm::SourceMgr sources;
  return parseSource(llvm::MemoryBuffer::getMemBufferCopy(text, "input"),
                     sources, getSharedContext());
}

/// Returns the first error of `read`, which must fail if and only if it has
/// one.
static std::string findError(function_ref<bool()> read) {
  std::string error;
  ScopedDiagnosticHandler handler(
      &getSharedContext(), [&](Diagnostic &diagnostic) {
        if (error.empty() &&
            diagnostic.getSeverity() == DiagnosticSeverity::Error)
          error = diagnostic.str();
      });
  bool isAccepted = read();
  fuzz::require(isAccepted == error.empty(),
                "refusals, and only they, have an error: " + error);
  return error;
}

bool fuzz::readTileIR(StringRef input) {
  OwningOpRef<ModuleOp> module;
  if (!findError([&] { return !!(module = parseProgram(input)); }).empty())
    return false;
  std::string text;
  llvm::raw_string_ostream(text) << *module;
  std::string error = findError([&] { return !!parseProgram(text); });
  require(error.empty(), "a printed program reads back: " + error);
  return true;
}

bool fuzz::readTritonIR(StringRef input) {
  OwningOpRef<ModuleOp> module;
  std::string error = findError([&] {
    module = parseProgram(input);
    PassManager passes(&getSharedContext());
    passes.addPass(createConvertTritonToTile());
    return module && succeeded(passes.run(*module));
  });
  StringRef blamed = StringRef(error).split("' op ").first;
  // Within a function, upstream's ops may go without their dialect's name.
  if (blamed.size() < error.size() && blamed.consume_front("'"))
    require(input.contains(blamed.split('.').second),
            "an error blames an op of the input: " + error);
  return !!module;
}

bool fuzz::readTuningFile(StringRef input) {
  static const int file = memfd_create("tuning", 0);
  std::string path = "/proc/self/fd/" + std::to_string(file);
  std::ofstream(path) << std::string_view(input);
  static const OwningOpRef<ModuleOp> program = parseProgram(R"(
    module attributes {tile.params = {
        flag = true, byte = 1 : i8, size = 1 : index, half = 1.0 : f16}} {
      func.func @entry() {
        %scale = tile.param "scale" default 1.0 : f32
        return
      }
    })");
  OwningOpRef<ModuleOp> tuned = program.get().clone();
  return findError([&] {
           return succeeded(applyTuningFile(*tuned, path)) &&
                  succeeded(verify(*tuned));
         })
      .empty();
}
