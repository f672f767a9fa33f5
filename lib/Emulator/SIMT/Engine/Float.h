//===- Float.h - The same float results on every host ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_ENGINE_FLOAT_H
#define TILE_LIB_EMULATOR_SIMT_ENGINE_FLOAT_H

#include <cstdint>

namespace mlir::tile::simt {

enum class FloatFormat : uint8_t { F16, BF16, F32, F64 };

enum class Rounding : uint8_t { NearestEven, TowardZero, Down, Up };

enum class FloatOpcode : uint8_t {
  Add,
  Sub,
  Mul,
  Div,
  /// `a * (1 / b)` as a unit without subnormals has it: a huge `b` gives zero.
  DivByReciprocal,
  /// Exact, with the sign of the dividend.
  Remainder,
  Fma,
  Abs,
  Neg,
  Reciprocal,
  Sqrt,
  Rsqrt,
  Exp,
  Exp2,
  Log,
  Log2,
  Log10,
  Sin,
  Cos,
  /// The angle is in turns, not in radians.
  SinOfTurns,
  CosOfTurns,
  Tanh,
  /// `ldexp`: the second operand is a 32-bit integer.
  Scale,
  /// The parts of `frexp`. The exponent has `immediate` bits, and is zero for
  /// an infinity or a NaN.
  Fraction,
  Exponent,
  /// A NaN gives way to a number. -0 is less than +0.
  MinNumber,
  MaxNumber,
  /// A NaN wins.
  Minimum,
  Maximum,
  /// To a whole number, in the direction of the operation.
  RoundToIntegral,
  RoundHalfAway,
  /// From `format` to `resultFormat`.
  Convert,
  /// The operand is a 64-bit integer.
  FromSigned,
  FromUnsigned,
  /// These saturate to `immediate` bits; NaN gives zero.
  ToSigned,
  ToUnsigned,
  /// `immediate` is an `llvm::FCmpInst::Predicate`.
  Compare,
  /// Gives an `llvm::FPClassTest`.
  Classify,
};

/// Fits one register, and is passed in one.
struct alignas(8) FloatOp {
  FloatOpcode opcode = FloatOpcode::Convert;
  FloatFormat format = FloatFormat::F32;
  /// Only for `Convert`.
  FloatFormat resultFormat = FloatFormat::F32;
  Rounding rounding = Rounding::NearestEven;
  /// Subnormal operands and results become zero; in a conversion, only in f32.
  bool flushes = false;
  /// Clamps the result to [0, 1], and NaN to 0.
  bool saturates = false;
  uint16_t immediate = 0;
};

unsigned getBitWidth(FloatFormat format);

/// Operands and results are bit patterns. Results are correctly rounded, and
/// every NaN that is computed has all bits set but the sign.
uint64_t evaluate(FloatOp op, uint64_t a, uint64_t b, uint64_t c);

/// Returns `evaluate`, or a faster function that does the same for `op`.
decltype(&evaluate) getEvaluator(FloatOp op);

} // namespace mlir::tile::simt

#endif // TILE_LIB_EMULATOR_SIMT_ENGINE_FLOAT_H
