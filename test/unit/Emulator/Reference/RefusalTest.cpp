//===- RefusalTest.cpp - What the interpreter will not run ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/Reference/Reference.h"
#include "tile/InitAll.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "gtest/gtest.h"

using namespace mlir;
using namespace mlir::tile;

/// The error of running `body`, which starts on line 2, with `%m` bound to four
/// bytes. No pass checks it first.
static std::string getError(const std::string &body) {
  DialectRegistry registry;
  registerTileDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  auto module = parseSourceString<ModuleOp>(
      "func.func private @declared() func.func @f(%m: memref<4xi8>) {\n" +
          body + "\nreturn }",
      &context, "f.mlir");
  if (!module)
    return "invalid test";
  char memory[4] = {};
  reference::Datum argument = reference::MemRef{memory, {4}, {1}};
  return llvm::toString(
      reference::interpret(module->lookupSymbol<func::FuncOp>("f"), argument)
          .takeError());
}

TEST(Reference, RefusesWhatIsNotInTheLanguage) {
  EXPECT_EQ(getError("memref.copy %m, %m : memref<4xi8> to memref<4xi8>"),
            "f.mlir:2:1: 'memref.copy' is not in the language");
  EXPECT_EQ(getError("cf.br ^next ^next:"),
            "f.mlir:2:1: 'cf.br' is not in the language");
  EXPECT_EQ(getError("%c = arith.constant 1 : i128"),
            "f.mlir:2:6: the type i128 is not in the language");
  EXPECT_EQ(getError("%c = arith.constant 1.0 : f32\n"
                     "%d = arith.truncf %c upward : f32 to f16"),
            "f.mlir:3:6: the language only rounds to nearest even");
}

TEST(Reference, RefusesAHugeTile) {
  EXPECT_EQ(getError("%t = tile.iota : tensor<67108865xi8>"),
            "f.mlir:2:6: tensor<67108865xi8> is past the reference "
            "interpreter's limit of 67108864 elements");
}

TEST(Reference, RefusesCallsThatCannotBeInlined) {
  EXPECT_EQ(getError("call @declared() : () -> ()"),
            "f.mlir:1:1: 'declared' has no body");
  EXPECT_EQ(getError("call @f(%m) : (memref<4xi8>) -> ()"),
            "f.mlir:1:31: 'f' is recursive");
}

TEST(Reference, RefusesFreedAndForeignMemory) {
  std::string freed = "%a = memref.alloc() : memref<i8> "
                      "memref.dealloc %a : memref<i8>\n";
  EXPECT_EQ(getError(freed), "");
  EXPECT_EQ(getError(freed + "memref.dealloc %a : memref<i8>"),
            "f.mlir:3:1: the memref has been deallocated");
  EXPECT_EQ(getError(freed + "%v = tile.load %a[] : memref<i8> -> i8"),
            "f.mlir:3:6: the memref has been deallocated");
  EXPECT_EQ(getError("memref.dealloc %m : memref<4xi8>"),
            "f.mlir:2:1: the memref does not come from a memref.alloc");
}
