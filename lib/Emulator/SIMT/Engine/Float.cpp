//===- Float.cpp - The same float results on every host -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Engine/Float.h"

#include "llvm/ADT/FloatingPointMode.h"
#include "llvm/IR/InstrTypes.h"

#include <bit>
#include <cfenv>
#include <cmath>
#include <numbers>

// Everything is computed in double and then narrowed. With over twice the bits
// of f32, rounding twice is harmless for +, -, *, / and sqrt, and for any
// operation that rounds in one direction.
#pragma STDC FENV_ACCESS ON
#pragma STDC FP_CONTRACT OFF

using namespace mlir::tile;
using namespace mlir::tile::simt;

namespace {
struct Encoding {
  int exponentBits, fractionBits;

  uint64_t getSign() const {
    return uint64_t{1} << (exponentBits + fractionBits);
  }
  uint64_t getSmallestNormal() const { return uint64_t{1} << fractionBits; }
  uint64_t getInfinity() const { return getSign() - getSmallestNormal(); }
  int getMinExponent() const { return 2 - (1 << (exponentBits - 1)); }

  uint64_t flush(uint64_t bits) const {
    return bits & getInfinity() ? bits : bits & getSign();
  }
};
} // namespace

static Encoding getEncoding(FloatFormat format) {
  static constexpr Encoding encodings[] = {{5, 10}, {8, 7}, {8, 23}, {11, 52}};
  return encodings[static_cast<int>(format)];
}

unsigned simt::getBitWidth(FloatFormat format) {
  return std::bit_width(getEncoding(format).getSign());
}

static double getPowerOfTwo(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

static double decodeHalf(uint64_t bits) {
  int exponent = bits >> 10 & 31, fraction = bits & 1023;
  double magnitude = fraction ? NAN : INFINITY;
  if (exponent < 31)
    magnitude = exponent ? (fraction + 1024) * getPowerOfTwo(exponent - 25)
                         : fraction * getPowerOfTwo(-24);
  return bits >> 15 ? -magnitude : magnitude;
}

static double decode(uint64_t bits, FloatFormat format, bool flushes) {
  if (flushes)
    bits = getEncoding(format).flush(bits);
  switch (format) {
  case FloatFormat::F16:
    return decodeHalf(bits);
  case FloatFormat::BF16:
    return std::bit_cast<float>(static_cast<uint32_t>(bits << 16));
  case FloatFormat::F32:
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  case FloatFormat::F64:
    return std::bit_cast<double>(bits);
  }
  llvm_unreachable("unknown format");
}

/// Rounds a number to a 16-bit format; the host rounds as `rounding` says.
static uint64_t encodeShort(double value, Encoding encoding,
                            Rounding rounding) {
  bool negative = std::signbit(value);
  uint64_t sign = negative ? encoding.getSign() : 0;
  if (std::isinf(value))
    return sign | encoding.getInfinity();

  int exponent = (std::bit_cast<uint64_t>(value) >> 52 & 2047) - 1023;
  exponent = std::max(exponent, encoding.getMinExponent());
  double units =
      std::nearbyint(value * getPowerOfTwo(encoding.fractionBits - exponent));
  // The leading bit and any carry add themselves to the exponent field.
  uint64_t bits = static_cast<uint64_t>(exponent - encoding.getMinExponent())
                  << encoding.fractionBits;
  bits += static_cast<int64_t>(std::fabs(units));
  bool mayOverflow = rounding == Rounding::NearestEven ||
                     rounding == (negative ? Rounding::Down : Rounding::Up);
  return sign | std::min(bits, encoding.getInfinity() - !mayOverflow);
}

static uint64_t encode(double value, FloatFormat format, FloatOp op) {
  Encoding encoding = getEncoding(format);
  if (op.saturates)
    value = value > 0 ? std::min(value, 1.0) : 0;
  if (std::isnan(value))
    return encoding.getSign() - 1;
  uint64_t bits;
  if (format == FloatFormat::F32)
    bits = std::bit_cast<uint32_t>(static_cast<float>(value));
  else if (format == FloatFormat::F64)
    bits = std::bit_cast<uint64_t>(value);
  else
    bits = encodeShort(value, encoding, op.rounding);
  return op.flushes ? encoding.flush(bits) : bits;
}

/// `a * b + c` for operands of at most 24 bits. An inexact result gets an odd
/// last bit, so that narrowing it cannot mistake it for a tie.
static double fmaToOdd(double a, double b, double c) {
  double product = a * b, sum = product + c;
  double share = sum - product;
  double error = (product - (sum - share)) + (c - share);
  auto bits = std::bit_cast<uint64_t>(sum);
  if (!std::isfinite(sum) || error == 0 || (bits & 1))
    return sum;
  return std::bit_cast<double>((error > 0) == (sum > 0) ? bits + 1 : bits - 1);
}

static double convertInteger(uint64_t bits, bool isSigned, FloatFormat format) {
  // Where double would round too, the low bits collapse into one sticky bit.
  bool negative = isSigned && static_cast<int64_t>(bits) < 0;
  if (format != FloatFormat::F64 && (negative ? -bits : bits) >> 53 &&
      (bits & 2047))
    bits = (bits & ~uint64_t{2047}) | 2048;
  return negative ? static_cast<double>(static_cast<int64_t>(bits))
         : bits   ? static_cast<double>(bits)
                  : 0.0;
}

static uint64_t convertToInteger(double value, bool isSigned, unsigned width) {
  if (std::isnan(value))
    return 0;
  value = std::nearbyint(value);
  double limit = getPowerOfTwo(width - isSigned);
  if (value >= limit)
    return isSigned ? llvm::maxIntN(width) : llvm::maxUIntN(width);
  if (isSigned)
    return static_cast<int64_t>(std::max(value, -limit));
  return value > 0 ? static_cast<uint64_t>(value) : 0;
}

static double pick(double a, double b, bool larger, bool nanWins) {
  if (std::isnan(a) || std::isnan(b))
    return std::isnan(a) == nanWins ? a : b;
  bool less = a == b ? std::signbit(a) : a < b;
  return less == larger ? b : a;
}

/// The one predicate that holds of `oeq`, `ogt`, `olt` and `uno`. Every other
/// predicate is a union of their bits.
static unsigned relate(double a, double b) {
  if (std::isunordered(a, b))
    return llvm::CmpInst::FCMP_UNO;
  if (a == b)
    return llvm::CmpInst::FCMP_OEQ;
  return a < b ? llvm::CmpInst::FCMP_OLT : llvm::CmpInst::FCMP_OGT;
}

static llvm::FPClassTest classify(uint64_t bits, Encoding encoding) {
  uint64_t magnitude = bits & (encoding.getSign() - 1);
  if (magnitude > encoding.getInfinity())
    return magnitude & encoding.getSmallestNormal() / 2 ? llvm::fcQNan
                                                        : llvm::fcSNan;
  llvm::FPClassTest kind = llvm::fcNormal;
  if (magnitude == encoding.getInfinity())
    kind = llvm::fcInf;
  else if (magnitude < encoding.getSmallestNormal())
    kind = magnitude ? llvm::fcSubnormal : llvm::fcZero;
  return kind & (bits == magnitude ? llvm::fcPositive : llvm::fcNegative);
}

static double toRadians(double turns) {
  return std::remainder(turns, 1.0) * 2 * std::numbers::pi;
}

static uint64_t convert(FloatOp op, uint64_t bits) {
  auto flushes = [&](FloatFormat format) {
    return op.flushes &&
           (format == FloatFormat::F32 || op.format == op.resultFormat);
  };
  double value = decode(bits, op.format, flushes(op.format));
  op.flushes = flushes(op.resultFormat);
  return encode(value, op.resultFormat, op);
}

static uint64_t evaluateInHostMode(FloatOp op, uint64_t first, uint64_t second,
                                   uint64_t third) {
  using enum FloatOpcode;
  double a = decode(first, op.format, op.flushes);
  double b = decode(second, op.format, op.flushes);
  auto result = [&](double value) { return encode(value, op.format, op); };
  switch (op.opcode) {
  case Add:
    return result(a + b);
  case Sub:
    return result(a - b);
  case Mul:
    return result(a * b);
  case Div:
    return result(a / b);
  case DivByReciprocal:
    return result(std::fabs(b) > 0x1p126 ? a * std::copysign(0.0, b) : a / b);
  case Remainder:
    return result(std::fmod(a, b));
  case Fma: {
    double c = decode(third, op.format, op.flushes);
    bool roundsTwice =
        op.format != FloatFormat::F64 && op.rounding == Rounding::NearestEven;
    return result(roundsTwice ? fmaToOdd(a, b, c) : std::fma(a, b, c));
  }
  case Abs:
    return result(std::fabs(a));
  case Neg:
    return result(-a);
  case Reciprocal:
    return result(1 / a);
  case Sqrt:
    return result(std::sqrt(a));
  case Rsqrt:
    return result(1 / std::sqrt(a));
  case Exp:
    return result(std::exp(a));
  case Exp2:
    return result(std::exp2(a));
  case Log:
    return result(std::log(a));
  case Log2:
    return result(std::log2(a));
  case Log10:
    return result(std::log10(a));
  case Sin:
    return result(std::sin(a));
  case Cos:
    return result(std::cos(a));
  case SinOfTurns:
    return result(std::sin(toRadians(a)));
  case CosOfTurns:
    return result(std::cos(toRadians(a)));
  case Tanh:
    return result(std::tanh(a));
  case Scale:
    return result(std::ldexp(a, static_cast<int32_t>(second)));
  case Fraction:
  case Exponent: {
    int exponent = 0;
    double fraction = std::isfinite(a) ? std::frexp(a, &exponent) : a;
    return op.opcode == Fraction ? result(fraction) : exponent;
  }
  case MinNumber:
  case MaxNumber:
    return result(pick(a, b, op.opcode == MaxNumber, /*nanWins=*/false));
  case Minimum:
  case Maximum:
    return result(pick(a, b, op.opcode == Maximum, /*nanWins=*/true));
  case RoundToIntegral:
    return result(std::nearbyint(a));
  case RoundHalfAway:
    return result(std::round(a));
  case Convert:
    return convert(op, first);
  case FromSigned:
  case FromUnsigned:
    return result(convertInteger(first, op.opcode == FromSigned, op.format));
  case ToSigned:
  case ToUnsigned:
    return convertToInteger(a, op.opcode == ToSigned, op.immediate);
  case Compare:
    return (relate(a, b) & op.immediate) != 0;
  case Classify:
    return classify(first, getEncoding(op.format));
  }
  llvm_unreachable("unknown opcode");
}

uint64_t simt::evaluate(FloatOp op, uint64_t a, uint64_t b, uint64_t c) {
  if (op.rounding == Rounding::NearestEven)
    return evaluateInHostMode(op, a, b, c);
  static constexpr int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD,
                                  FE_UPWARD};
  std::fesetround(modes[static_cast<int>(op.rounding)]);
  uint64_t result = evaluateInHostMode(op, a, b, c);
  std::fesetround(FE_TONEAREST);
  return result;
}

template <auto Compute>
static uint64_t evaluateF32(FloatOp op, uint64_t a, uint64_t b, uint64_t c) {
  auto flush = [&](uint32_t bits) -> uint32_t {
    return op.flushes ? getEncoding(FloatFormat::F32).flush(bits) : bits;
  };
  auto load = [&](uint32_t bits) { return std::bit_cast<float>(flush(bits)); };
  float result = Compute(load(a), load(b), load(c));
  return std::isnan(result) ? INT32_MAX
                            : flush(std::bit_cast<uint32_t>(result));
}

decltype(&evaluate) simt::getEvaluator(FloatOp op) {
  if (op.format != FloatFormat::F32 || op.rounding != Rounding::NearestEven ||
      op.saturates)
    return evaluate;
  switch (op.opcode) {
  case FloatOpcode::Add:
    return evaluateF32<[](float a, float b, float) { return a + b; }>;
  case FloatOpcode::Sub:
    return evaluateF32<[](float a, float b, float) { return a - b; }>;
  case FloatOpcode::Mul:
    return evaluateF32<[](float a, float b, float) { return a * b; }>;
  case FloatOpcode::Fma:
    return evaluateF32<[](float a, float b, float c) {
      return std::fma(a, b, c);
    }>;
  default:
    return evaluate;
  }
}
