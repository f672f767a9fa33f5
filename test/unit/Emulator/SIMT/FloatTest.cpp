//===- FloatTest.cpp - Float arithmetic against APFloat -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Engine/Float.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"
#include "gtest/gtest.h"

#include <random>

using namespace mlir::tile::simt;
using llvm::APFloat;
using llvm::APInt;
using llvm::RoundingMode;

static constexpr FloatFormat kFormats[] = {FloatFormat::F16, FloatFormat::BF16,
                                           FloatFormat::F32, FloatFormat::F64};
static constexpr std::pair<Rounding, RoundingMode> kRoundings[] = {
    {Rounding::NearestEven, RoundingMode::NearestTiesToEven},
    {Rounding::TowardZero, RoundingMode::TowardZero},
    {Rounding::Down, RoundingMode::TowardNegative},
    {Rounding::Up, RoundingMode::TowardPositive}};

static const llvm::fltSemantics &getSemantics(FloatFormat format) {
  const llvm::fltSemantics *all[] = {&APFloat::IEEEhalf(), &APFloat::BFloat(),
                                     &APFloat::IEEEsingle(),
                                     &APFloat::IEEEdouble()};
  return *all[static_cast<int>(format)];
}

static uint64_t getBits(const APFloat &value) {
  APInt bits = value.bitcastToAPInt();
  return value.isNaN() ? llvm::maxIntN(bits.getBitWidth())
                       : bits.getZExtValue();
}

/// Long runs of zeros and ones make ties, carries and special values common.
static uint64_t drawBits(std::mt19937_64 &random, unsigned width) {
  uint64_t bits = 0;
  for (unsigned edges = random() % 8; edges > 0; --edges)
    bits ^= UINT64_MAX << random() % width;
  return bits & llvm::maxUIntN(width);
}

static void checkSample(std::mt19937_64 &random, FloatFormat format,
                        Rounding rounding, RoundingMode mode) {
  using enum FloatOpcode;
  unsigned width = getBitWidth(format);
  uint64_t x = drawBits(random, width), y = drawBits(random, width),
           z = drawBits(random, width);
  auto make = [&](uint64_t bits) {
    return APFloat(getSemantics(format), APInt(width, bits));
  };
  FloatOp op = {.format = format, .rounding = rounding};
  auto check = [&](FloatOpcode opcode, auto compute) {
    op.opcode = opcode;
    APFloat expected = make(x);
    compute(expected);
    FloatOp flushing = op;
    flushing.flushes = true;
    EXPECT_EQ(getEvaluator(flushing)(flushing, x, y, z),
              evaluate(flushing, x, y, z));
    EXPECT_EQ(getEvaluator(op)(op, x, y, z), getBits(expected))
        << "opcode " << int(opcode) << ", format " << int(format)
        << ", rounding " << int(rounding) << std::hex << " on " << x << ", "
        << y << ", " << z;
  };

  APFloat b = make(y), c = make(z);
  check(Add, [&](APFloat &a) { a.add(b, mode); });
  check(Sub, [&](APFloat &a) { a.subtract(b, mode); });
  check(Mul, [&](APFloat &a) { a.multiply(b, mode); });
  check(Div, [&](APFloat &a) { a.divide(b, mode); });
  check(Fma, [&](APFloat &a) { a.fusedMultiplyAdd(b, c, mode); });
  check(MinNumber, [&](APFloat &a) { a = minimumnum(a, b); });
  check(MaxNumber, [&](APFloat &a) { a = maximumnum(a, b); });
  check(Minimum, [&](APFloat &a) { a = minimum(a, b); });
  check(Maximum, [&](APFloat &a) { a = maximum(a, b); });
  check(RoundToIntegral, [&](APFloat &a) { a.roundToIntegral(mode); });
  bool ignored;
  for (FloatFormat to : kFormats) {
    op.resultFormat = to;
    check(Convert,
          [&](APFloat &a) { a.convert(getSemantics(to), mode, &ignored); });
  }
  EXPECT_EQ(evaluate({Classify, format}, x, 0, 0), make(x).classify());

  for (bool isSigned : {true, false}) {
    op.opcode = isSigned ? ToSigned : ToUnsigned;
    for (unsigned bits : {8, 32, 64}) {
      op.immediate = bits;
      llvm::APSInt expected(bits, !isSigned);
      b.convertToInteger(expected, mode, &ignored);
      EXPECT_EQ(evaluate(op, y, 0, 0) & llvm::maxUIntN(bits),
                expected.getZExtValue());
    }
    x = drawBits(random, 64);
    op.opcode = isSigned ? FromSigned : FromUnsigned;
    c.convertFromAPInt(APInt(64, x), isSigned, mode);
    EXPECT_EQ(evaluate(op, x, 0, 0), getBits(c)) << std::hex << x;
  }
}

TEST(SIMTFloat, MatchesAPFloatInEveryFormatAndRounding) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): failures must repeat.
  std::mt19937_64 random(1);
  for (FloatFormat format : kFormats)
    for (auto [rounding, mode] : kRoundings)
      for (int sample = 0; sample < 3000 && !HasFailure(); ++sample)
        checkSample(random, format, rounding, mode);
}

TEST(SIMTFloat, NarrowFmaRoundsOnce) {
  // 1.0625 * 1.0625 is a tie in bf16, which the tiny addend breaks.
  FloatOp op = {FloatOpcode::Fma, FloatFormat::BF16};
  EXPECT_EQ(evaluate(op, 0x3F88, 0x3F88, 0x0000), 0x3F90U);
  EXPECT_EQ(evaluate(op, 0x3F88, 0x3F88, 0x0080), 0x3F91U);
}
