//===- SourceTest.cpp - Loading programs ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Source.h"

#include "Support/SourceChecks.h"
#include "TemporaryDirectory.h"

#include "mlir/Bytecode/BytecodeWriter.h"

using namespace mlir;
using namespace mlir::tile;

namespace {
class Source : public testing::Test {
protected:
  Source() { context.loadDialect<func::FuncDialect>(); }

  OwningOpRef<ModuleOp> load(StringRef contents) {
    return loader.load(directory.write("größe.mlir", contents));
  }

  bool said(StringRef text) { return StringRef(diagnostics).contains(text); }

  TemporaryDirectory directory;
  MLIRContext context{MLIRContext::Threading::DISABLED};
  std::string diagnostics;
  llvm::raw_string_ostream os{diagnostics};
  SourceLoader loader{context, os};
};
} // namespace

TEST_F(Source, SkipsAByteOrderMarkAndCarriageReturns) {
  auto module = load("\xEF\xBB\xBF"
                     "func.func @f() { // é\r\n  return\r\n}\r\n");
  ASSERT_TRUE(module) << diagnostics;
  auto place = cast<FileLineColLoc>(lookupEntry(*module, "f").getLoc());
  EXPECT_EQ(place.getColumn(), 1U);
}

TEST_F(Source, NamesUTF16) {
  EXPECT_FALSE(load(StringRef("\xFF\xFEm\0", 4)));
  EXPECT_TRUE(said("it is UTF-16; save it as UTF-8")) << diagnostics;
}

TEST_F(Source, RefusesAnArrayOfIndex) {
  EXPECT_FALSE(load("module attributes {t.a = array< index: 1>} {}"));
  EXPECT_TRUE(said(":1:26: error: an array cannot hold 'index'"))
      << diagnostics;
  EXPECT_FALSE(findArrayOfIndex("#t.array<index> \"array<index\" array<i64>"));
}

TEST(SourceChecks, NamesAStrayCharacter) {
  auto name = [](StringRef text) {
    const char *stray = findStrayCharacter(text);
    return stray ? nameFirstCharacter(stray) : "";
  };
  EXPECT_EQ(name("cf.assert %c, “no”"), "U+201C");
  EXPECT_EQ(name("a\xEF\xBB\xBF"), "U+FEFF");
  EXPECT_EQ(name("(a) -> b<c>\x1A"), "U+001A");
  EXPECT_EQ(name("!t = tensor<4×f32>"), "U+00D7");
  EXPECT_EQ(name("tensor<4x!other.t<<a>é>>"), "");
  EXPECT_EQ(name("a\xA0"), "byte 0xA0");
  EXPECT_EQ(name("\t\"é\\\"é\" #other<() -> é> // é\r\n"), "");
  EXPECT_EQ(name("\"unfinished\n\"é\""), "");
}

TEST_F(Source, NoticesBytecodeThatIsCutAnywhere) {
  // A resource makes a section that is aligned.
  auto module =
      load("module attributes {t.a = dense_resource<r> : tensor<1xi32>} {}"
           "{-# dialect_resources: {builtin: {r: \"0x0800000001000000\"}} #-}");
  ASSERT_TRUE(module) << diagnostics;
  std::string bytecode;
  llvm::raw_string_ostream stream(bytecode);
  ASSERT_TRUE(succeeded(writeBytecodeToFile(*module, stream)));
  EXPECT_FALSE(isCutShort(bytecode));
  // The loader would leave out an error that it has just printed.
  ScopedDiagnosticHandler handler(&context,
                                  [&](Diagnostic &error) { os << error; });
  for (size_t size = 4; size < bytecode.size(); ++size) {
    diagnostics.clear();
    llvm::SourceMgr sources;
    EXPECT_FALSE(parseSource(
        llvm::MemoryBuffer::getMemBufferCopy(bytecode.substr(0, size)), sources,
        context));
    // The others are upstream's messages for a cut between sections.
    EXPECT_TRUE(said("cut short") || said("missing data") || said("resource"))
        << size << ": " << diagnostics;
  }
}

TEST_F(Source, ReadsBytecode) {
  OwningOpRef<ModuleOp> original =
      ModuleOp::create(UnknownLoc::get(&context), "saved");
  std::string bytecode;
  llvm::raw_string_ostream stream(bytecode);
  ASSERT_TRUE(succeeded(writeBytecodeToFile(*original, stream)));
  auto module = load(bytecode);
  ASSERT_TRUE(module) << diagnostics;
  EXPECT_EQ(module->getName(), "saved");
}

TEST_F(Source, LocatesAnErrorWithoutDumpingTheOp) {
  EXPECT_FALSE(load("func.func @f() -> i32 {\n  return\n}"));
  EXPECT_TRUE(said("größe.mlir:2:3: error: ")) << diagnostics;
  EXPECT_FALSE(said("note"));
}

TEST_F(Source, RefusesDeepNesting) {
  EXPECT_FALSE(load("#a = " + std::string(100000, '[')));
  EXPECT_TRUE(said(":1:262: error: brackets nest more than 256 deep"));
}

TEST_F(Source, CountsNoBracketsInStringsOrComments) {
  std::string brackets(300, '(');
  EXPECT_TRUE(load("#a = \"\\\"" + brackets + "\" // " + brackets));
}

TEST_F(Source, ChoosesAmongPublicFunctionsWithBodies) {
  auto module = load("func.func private @declared()\n"
                     "func.func private @hidden() { return }\n"
                     "func.func @a() { return } func.func @b() { return }");
  ASSERT_TRUE(module);
  EXPECT_EQ(getDefaultEntry(*module, "dir/b.mlir").getName(), "b");
  EXPECT_FALSE(lookupEntry(*module, "hidden"));
  EXPECT_EQ(diagnostics,
            "error: unknown entry 'hidden'; expected one of a, b\n");
  lookupEntry(*module, "b").erase();
  EXPECT_EQ(getDefaultEntry(*module, "c.mlir").getName(), "a");
}
