//===- RulesTest.cpp - What the simulator refuses -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

using namespace mlir::tile::ipu;
using namespace mlir::tile::ipu::sim;

/// The first error of six workers that run `text` and exit; empty if none.
static std::string findError(const std::string &text) {
  llvm::Expected<Image> image = assemble(text + "\nexitz $mzero", "test.s");
  return toString(image ? TestTile(*image).run(kWorkers).takeError()
                        : image.takeError());
}

#define EXPECT_ERROR(text, message)                                            \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, message, findError(text))

TEST(IPURules, Syntax) {
  EXPECT_EQ(findError("\xEF\xBB\xBFnop # a {\r\nl: fnop // b\r\n"), "");
  EXPECT_ERROR("nop\ndiv $m0, $m0, $m0", "test.s:2: unknown instruction 'div'");
  EXPECT_ERROR("bri nowhere", "undefined symbol 'nowhere'");
  EXPECT_ERROR("l: l:", "'l' is defined twice");
  EXPECT_ERROR(".macro m", "unknown or malformed directive '.macro'");
  EXPECT_ERROR(".byte 256, 0, 0, 0", "256 is out of range");
  EXPECT_ERROR(".byte 1; nop", "must lie at a word");
  EXPECT_ERROR(".zero 212992", "the code takes 213008 bytes");
  EXPECT_ERROR(".zero 400000\n.section other\n.space 400000",
               "test.s:3: 800000 bytes are reserved");
  EXPECT_ERROR("setzi $m0, 1 2", "unexpected '2'");
}

TEST(IPURules, Operands) {
  EXPECT_ERROR("ld64 $a1:2, $m13, 0", "'$a1:2' is no register");
  EXPECT_ERROR("zero $m16", "'$m16' is no register");
  EXPECT_ERROR("xor $a0, $a15, $a15", "no form of 'xor'");
  EXPECT_ERROR("xor $m0, $m15, 1", "no form of 'xor'");
  EXPECT_ERROR("mov $a0, $m15", "no form");
  EXPECT_ERROR("st32 $m15, $m13, $m15, $m15", "no form");
  EXPECT_ERROR("ld32step $a0, $m13, $m0, 1", "no form");
  EXPECT_ERROR("f32v2add $a0:1, $azeros, $a15:B", "no form");
  EXPECT_ERROR("f32v2max $a0:1, $a15:B, $azeros", "no form");
  EXPECT_ERROR("f16v4add $a0:1, $a15:B, $azeros", "no form");
  EXPECT_ERROR("zero $mworker_base", "$m12 is read-only");
  EXPECT_ERROR("ld32step $m0, $m13, $m0+=, 1", "writes $m0 twice");
}

TEST(IPURules, Immediates) {
  struct Range {
    std::string before;
    int64_t min, max;
  };
  for (const auto &[before, min, max] :
       {Range{"add $m0, $m15, ", -32768, 65535},
        {"mul $m0, $m15, ", -32768, 32767},
        {"cmpslt $m0, $m15, ", -32768, 32767},
        {"cmpult $m0, $m15, ", 0, 65535},
        {"and $m0, $m15, ", 0, 4095},
        {"or $a0, $a15, ", 0, 4095},
        {"setzi $a0, ", 0, 1048575},
        {"ld32 $a0, $m13, ", 0, 4095},
        {"ld32step $a0, $m13, $m15+=, ", -128, 127}}) {
    for (int64_t value : {min, max})
      EXPECT_EQ(findError(before + std::to_string(value)), "");
    for (int64_t value : {min - 1, max + 1})
      EXPECT_ERROR(before + std::to_string(value), "is not between");
  }
  EXPECT_EQ(findError("or $m0, $m15, 0xFFF00000"), "");
  EXPECT_ERROR("and $m0, $m15, 0xFFF00000", "is not between");
  EXPECT_ERROR("rpt 4096, 0", "is not between");
  EXPECT_ERROR("rpt 1, 256", "is not between");
}

TEST(IPURules, Bundles) {
  EXPECT_ERROR("{ nop }", "exactly two");
  EXPECT_ERROR("{ nop; fnop; fnop }", "exactly two");
  EXPECT_ERROR("{ nop; ldconst $a0, 0x12345678 }", "exactly two");
  EXPECT_ERROR("{ nop; nop }", "'nop' cannot take the aux slot");
  EXPECT_ERROR("{ fnop; nop }", "'fnop' cannot take the main slot");
  EXPECT_ERROR("{ exitz $m15; fnop }", "an exit cannot be bundled");
  EXPECT_ERROR("{ ld64 $a0:1, $m13, 0; setzi $a1, 0 }", "write $a1");
  EXPECT_ERROR("{ ld32 $a15, $m13, 0; setzi $a15, 0 }", "write $a15");
}

TEST(IPURules, Repeats) {
  std::string shifted = "nop; { rpt 2, 0; fnop }; { nop; fnop }";
  EXPECT_ERROR(shifted, "must begin at a multiple of 8");
  EXPECT_EQ(findError(".allow_optimizations;" + shifted), "");
  EXPECT_ERROR("nop; rpt 2, 1; { nop; fnop }; nop; nop", "whole bundles");
  for (std::string control : {"bri 0", "rpt 1, 0", "get $m0, 1", "put 1, $m0"})
    EXPECT_ERROR("nop; rpt 2, 0; {" + control + "; fnop }", "cannot hold");
  EXPECT_ERROR("setzi $m0, 65536; rpt $m0, 0; { nop; fnop }",
               "repeats 65536 times");
}

TEST(IPURules, UndefinedState) {
  EXPECT_ERROR("\nmov $m0, $m1", "test.s:2: worker 0 reads $m1, which is");
  EXPECT_ERROR("zero $a0; st64 $a0:1, $m12, 0", "reads $a1");
  EXPECT_ERROR("movnz $m0, $m15, $m15", "reads $m0");
  EXPECT_ERROR("zero $m14; mov $m0, $m14", "reads $m14");
  EXPECT_ERROR("{ ld32 $a0, $m13, 0; mov $a1, $a0 }", "reads $a0");
  EXPECT_ERROR("f32mac $a15, $a15", "never cleared");
  EXPECT_ERROR("f32v2gina $a0:1, $azeros, 0", "never cleared");
  EXPECT_ERROR("f32int $a0, $a15, 5", "no rounding mode");
  EXPECT_ERROR("setzi $a0, 1; uput 2, $a0", "not modelled");
  EXPECT_ERROR("br $m13", "where no instruction starts");
}

TEST(IPURules, Accesses) {
  EXPECT_ERROR("add $m0, $m13, 4; ld64 $a0:1, $m0, 0", "misaligned");
  EXPECT_ERROR("add $m0, $m13, 1; ldz16 $m0, $m0, 0", "misaligned");
  EXPECT_ERROR("ld32 $m0, $m15, 0", "outside the tile's memory");
  EXPECT_ERROR("setzi $m0, 0xE8000; ldz8 $m0, $m0, 0", "outside the tile's");
  EXPECT_ERROR("add $m0, $m13, -4; ld32 $m0, $m0, 0", "outside the vertex's");
  EXPECT_ERROR("l: setzi $m0, l; st32 $m0, $m0, 0", "may write");
  EXPECT_ERROR("ld128 $a0:3, $m12, 0", "outside interleaved memory");
}

TEST(IPURules, WorkersShareNoWrittenWord) {
  std::string number = "get $m0, 1; and $m0, $m0, 7;";
  EXPECT_EQ(findError(number + "stm32 $m0, $m13, $m0; ld32 $m1, $m13, 6"), "");
  EXPECT_ERROR("st32 $m15, $m13, 0",
               "worker 1 stores 4 bytes at 0x80000, which "
               "touches a word that another worker writes");
  EXPECT_ERROR(number + "ldz8 $m1, $m13, 3; stm32 $m0, $m13, $m0",
               "another worker writes");
  EXPECT_ERROR(number + "ld32 $m1, $m13, 5; stm32 $m0, $m13, $m0",
               "worker 5 stores 4 bytes at 0x80014, which changes a word");
}
