//===- CompilationTest.cpp - The public C++ API ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "tile/Compilation.h"
#include "tile/InitAll.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Parser/Parser.h"
#include "gtest/gtest.h"

#include <future>

using namespace mlir;
using namespace mlir::tile;

namespace {

constexpr StringLiteral kRowSums = R"(
func.func @sums(%x: memref<4x64xf32>, %y: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  tile.launch (%i) in (%c4) {
    %row = tile.load %x[%i, %c0] : memref<4x64xf32> -> tensor<64xf32>
    %sum = tile.reduce add %row axis 0 : tensor<64xf32> -> f32
    tile.store %sum, %y[%i] : f32, memref<4xf32>
  }
  return
})";

struct RowSums {
  RowSums() {
    DialectRegistry registry;
    registerTileDialects(registry);
    context.appendDialectRegistry(registry);
    module = parseSourceString<ModuleOp>(kRowSums, &context);
  }

  MLIRContext context;
  OwningOpRef<ModuleOp> module;
};

std::string emitRowSums(const CompilationOptions &options, StringRef kind) {
  RowSums source;
  FailureOr<Compilation> compilation = compile(*source.module, options);
  source.module = nullptr;
  return failed(compilation) ? "" : compilation->emit(kind).value_or("");
}

TEST(Compilation, ThreadsGetWhatOneGetsAlone) {
  std::vector<std::string> targets = {"sm_90", "gfx942", "vulkan", "apple",
                                      "ipu2",  "sm_90",  "gfx942"};
  std::vector<std::future<std::string>> outputs;
  outputs.reserve(targets.size());
  for (const std::string &target : targets)
    outputs.push_back(std::async(std::launch::async, emitRowSums,
                                 CompilationOptions{.target = target}, ""));
  for (auto [target, output] : llvm::zip(targets, outputs)) {
    std::string code = output.get();
    EXPECT_NE(code.find("sums"), std::string::npos) << target;
    EXPECT_EQ(code, emitRowSums({.target = target}, "")) << target;
  }
}

TEST(Compilation, EmitsKindsThatItWasNotCompiledFor) {
  std::string air = emitRowSums({.target = "apple"}, "");
  std::string msl = emitRowSums({.target = "apple", .kind = "msl"}, "");
  EXPECT_NE(air, msl);
  EXPECT_EQ(emitRowSums({.target = "apple"}, "msl"), msl);
  EXPECT_EQ(emitRowSums({.target = "apple", .kind = "msl"}, "air"), air);
}

TEST(Compilation, RefusesAModuleThatDoesNotVerify) {
  RowSums source;
  source.module->walk([](func::ReturnOp op) { op.erase(); });
  int errors = 0;
  ScopedDiagnosticHandler count(&source.context,
                                [&](Diagnostic &) { ++errors; });
  EXPECT_TRUE(failed(compile(*source.module, {.target = "sm_90"})));
  EXPECT_EQ(errors, 1);
}

} // namespace
