//===- LiteralTest.cpp - Scalars on the command line ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Literal.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

using namespace mlir;

namespace {
class Literal : public testing::Test {
protected:
  /// The bits in hexadecimal, or the error.
  static std::string parse(StringRef text, Type type) {
    llvm::Expected<uint64_t> bits = tile::parseLiteral(text, type);
    return bits ? llvm::utohexstr(*bits) : llvm::toString(bits.takeError());
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  Builder builder{&context};
};
} // namespace

TEST_F(Literal, IntegersSpanTheSignedAndTheUnsignedRange) {
  Type i8 = builder.getI8Type(), index = builder.getIndexType();
  EXPECT_EQ(parse("-128", i8), "80");
  EXPECT_EQ(parse("0xFF", i8), "FF");
  EXPECT_EQ(parse("-129", i8), "-129 is outside the range -128 to 255");
  EXPECT_EQ(parse("256", i8), "256 is outside the range -128 to 255");
  EXPECT_EQ(parse("18446744073709551615", index), "FFFFFFFFFFFFFFFF");
  for (StringRef text : {"18446744073709551616", "-9223372036854775809"})
    EXPECT_TRUE(StringRef(parse(text, index)).contains("outside the range"));
  for (std::string text : {"", "-", "--1", "+-1", "1.0", "1e3", "0x", " 1"})
    EXPECT_EQ(parse(text, i8), "expected an integer, got '" + text + "'");
}

TEST_F(Literal, Booleans) {
  EXPECT_EQ(parse("True", builder.getI1Type()), "1");
  EXPECT_EQ(parse("false", builder.getI1Type()), "0");
  EXPECT_EQ(parse("2", builder.getI1Type()),
            "expected true, false, 1 or 0, got '2'");
}

TEST_F(Literal, FloatsRoundOnceAndNeverToInfinity) {
  Type f16 = builder.getF16Type();
  EXPECT_EQ(parse("1.00048828125000000001", f16), "3C01");
  EXPECT_EQ(parse("-0", f16), "8000");
  EXPECT_EQ(parse("1e-999", f16), "0");
  EXPECT_EQ(parse("0x1.8p1", f16), "4200");
  EXPECT_EQ(parse("-Infinity", f16), "FC00");
  EXPECT_EQ(parse("NaN", f16), "7E00");
  EXPECT_EQ(parse("65519", f16), "7BFF");
  EXPECT_EQ(parse("65520", f16),
            "65520 is outside the range of f16; the largest number is 65504");
  for (std::string text : {"", ".", "1e", "e5", "1,5", "1f", "0x10"})
    EXPECT_EQ(parse(text, f16),
              "expected a number, inf or nan, got '" + text + "'");
}
