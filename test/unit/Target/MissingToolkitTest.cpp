//===- MissingToolkitTest.cpp - Compiling without a toolkit ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/Compiler.h"
#include "Target/Report.h"
#include "tile/InitAll.h"

#include "mlir/Parser/Parser.h"
#include "llvm/Support/FormatVariadic.h"
#include "gtest/gtest.h"

#include <cstdlib>

using namespace mlir;
using namespace mlir::tile;

namespace {

class MissingToolkit : public testing::Test {
protected:
  void SetUp() override {
    setenv("PATH", "", /*overwrite=*/1);
    DialectRegistry registry;
    registerTileDialects(registry);
    context.appendDialectRegistry(registry);
    context.getDiagEngine().registerHandler([this](Diagnostic &diagnostic) {
      llvm::raw_string_ostream(errors)
          << diagnostic.getLocation() << ": " << diagnostic;
    });
  }

  FailureOr<CompiledProgram> compile(StringRef op, const char *chip = "sm_90") {
    constexpr const char *kProgram = R"(func.func @f(%m: memref<1xf32>) {{
      %c1 = arith.constant 1 : index
      tile.launch (%i) in (%c1) {{
        %x = tile.load %m[%i] : memref<1xf32> -> f32
        %y = {0} %x : f32
        tile.store %y, %m[%i] : f32, memref<1xf32>
      }
      return
    })";
    auto source = parseSourceString<ModuleOp>(llvm::formatv(kProgram, op).str(),
                                              &context, "f.mlir");
    return compileProgram(
        *source, {.chip = chip, .toolkit = {.cudaRoots = {}, .rocmRoots = {}}});
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  std::string errors;
};

TEST_F(MissingToolkit, OnlyMachineCodeNeedsPtxas) {
  FailureOr<CompiledProgram> program = compile("math.erf");
  ASSERT_TRUE(succeeded(program)) << errors;
  FailureOr<std::string> ptx = emitAssembly(*program);
  ASSERT_TRUE(succeeded(ptx)) << errors;
  EXPECT_FALSE(StringRef(*ptx).contains(".extern"));

  EXPECT_FALSE(canEmitBinary(*program));
  EXPECT_TRUE(failed(emitBinary(*program, *ptx)));
  EXPECT_TRUE(StringRef(errors).contains("machine code needs ptxas")) << errors;

  std::string report;
  llvm::raw_string_ostream os(report);
  printKernelReport(*program, nullptr, os);
  EXPECT_TRUE(StringRef(report).ends_with(
      "?\nRegisters and spills are unknown: ptxas was not found.\n"))
      << report;
}

TEST_F(MissingToolkit, LibdeviceIsMissedAtTheOp) {
  EXPECT_TRUE(failed(compile("math.sin")));
  EXPECT_TRUE(StringRef(errors).starts_with(
      "loc(\"f.mlir\":5:14): 'math.sin' needs libdevice"))
      << errors;
}

TEST_F(MissingToolkit, AMDMachineCodeNeedsNone) {
  for (const char *op : {"math.erf", "math.floor", "math.tanh"}) {
    FailureOr<CompiledProgram> program = compile(op, "gfx942");
    ASSERT_TRUE(succeeded(program)) << errors;
    FailureOr<std::string> assembly = emitAssembly(*program);
    ASSERT_TRUE(succeeded(assembly)) << errors;
    EXPECT_TRUE(succeeded(emitBinary(*program, *assembly))) << errors;
  }
}

TEST_F(MissingToolkit, OcmlIsMissedAtTheOp) {
  EXPECT_TRUE(failed(compile("math.sin", "gfx942")));
  EXPECT_TRUE(StringRef(errors).starts_with(
      "loc(\"f.mlir\":5:14): 'math.sin' needs ocml"))
      << errors;
}

} // namespace
