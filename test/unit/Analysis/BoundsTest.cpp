//===- BoundsTest.cpp - Relations between values --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Accesses.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Parser/Parser.h"
#include "gtest/gtest.h"

using namespace mlir;
using namespace mlir::tile;

/// Whether 8 elements at `%at` are proven to lie in a memref of size `%n`. The
/// text `LOAD` in `body` stands for that access.
static bool isProven(std::string body) {
  body.replace(body.find("LOAD"), 4,
               "tile.load %m[%at] : memref<?xf32> -> tensor<8xf32>");
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<TileDialect, cf::ControlFlowDialect, func::FuncDialect,
                      memref::MemRefDialect, scf::SCFDialect>();
  OwningOpRef<ModuleOp> module = parseSourceString<ModuleOp>(
      R"(func.func @f(%m: memref<?xf32>, %any: index) {
           %c0 = arith.constant 0 : index
           %c8 = arith.constant 8 : index
           %n = memref.dim %m, %c0 : memref<?xf32>
      )" + body +
          "\nreturn }",
      &context);
  EXPECT_TRUE(module);
  bool proven = false;
  BoundsAnalysis analysis;
  module->walk([&](LoadOp load) {
    Bounds &bounds = analysis.at(load);
    proven = startsInBounds(bounds, load, 0) && endsInBounds(bounds, load, 0);
  });
  return proven;
}

TEST(Bounds, WholeTilesFitButTheLastOfARoundedUpGridMayNot) {
  std::string rest = R"( %n, %c8 : index
      tile.launch (%i) in (%tiles) {
        %at = arith.muli %i, %c8 : index
        LOAD
      })";
  EXPECT_TRUE(isProven("%tiles = arith.divui" + rest));
  EXPECT_FALSE(isProven("%tiles = arith.ceildivui" + rest));
}

TEST(Bounds, AnAssertionOfDivisibilityClosesTheGap) {
  std::string test = R"(
      %rest = arith.remui %n, %c8 : index
      %even = arith.cmpi eq, %rest, %c0 : index
      cf.assert %even, "ragged"
  )";
  std::string loop = "scf.for %at = %c0 to %n step %c8 { LOAD }";
  EXPECT_TRUE(isProven(test + loop));
  EXPECT_FALSE(isProven(loop + test));
  EXPECT_FALSE(isProven("tile.launch (%i) in (%n) {" + test + loop + "}"));
}

TEST(Bounds, AComparisonOfASumThatMayWrapProvesNothing) {
  auto underTest = [](const std::string &start) {
    return start + R"(
        %end = arith.addi %at, %c8 : index
        %fits = arith.cmpi sle, %end, %n : index
        scf.if %fits { LOAD })";
  };
  EXPECT_FALSE(isProven(underTest("%at = arith.maxsi %any, %c0 : index")));
  EXPECT_TRUE(isProven(underTest("%at = arith.minui %any, %n : index")));
}

TEST(Bounds, EachBranchKnowsOnlyItsOwnSide) {
  std::string test = R"(
      %last = arith.subi %n, %c8 : index
      %at = arith.maxsi %any, %c0 : index
      %over = arith.cmpi sgt, %at, %last : index
  )";
  EXPECT_TRUE(isProven(test + "scf.if %over { } else { LOAD }"));
  EXPECT_FALSE(isProven(test + "scf.if %over { LOAD }"));
  EXPECT_FALSE(isProven(test + "scf.if %over { }\n LOAD"));
}

TEST(Bounds, AMinimumIsAtLeastWhatBothOperandsAre) {
  auto withOther = [](const std::string &other) {
    return R"(
        scf.for %k = %c8 to %n step %c8 {
          %rest = arith.subi %n, %k : index
          %at = arith.minsi %rest, )" +
           other + R"( : index
          LOAD
        })";
  };
  EXPECT_TRUE(isProven(withOther("%c8")));
  EXPECT_FALSE(isProven(withOther("%any")));
}
