//===- MathFunctions.cpp - Triton's math in upstream ops ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TritonToTile/MathFunctions.h"

#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"

#include <numbers>

using namespace mlir;
using namespace mlir::tile;
using arith::CmpFPredicate;
using arith::CmpIPredicate;

static unsigned getWidth(Type type) {
  return getElementTypeOrSelf(type).getIntOrFloatBitWidth();
}

/// The float whose bits are `steps` more: further from zero if that is
/// positive.
static Value step(TileBuilder &b, Value x, int64_t steps) {
  return b.fromBits(b.with<arith::AddIOp>(b.toBits(x), steps),
                    getElementTypeOrSelf(x));
}

Value tile::buildFloatConversion(TileBuilder &b, Value x, Type type,
                                 bool towardZero) {
  if (x.getType() == type)
    return x;
  if (getWidth(x.getType()) < getWidth(type))
    return b.make<arith::ExtFOp>(type, x);
  if (getWidth(x.getType()) == getWidth(type))
    x = b.make<arith::ExtFOp>(withElementType(type, b.getF32Type()), x);
  Value nearest = b.make<arith::TruncFOp>(type, x);
  if (!towardZero)
    return nearest;
  Value widened = b.make<arith::ExtFOp>(x.getType(), nearest);
  Value hasGrown = b.compare(CmpFPredicate::OGT, b.make<math::AbsFOp>(widened),
                             b.make<math::AbsFOp>(x));
  return b.select(hasGrown, step(b, nearest, -1), nearest);
}

/// A Newton step brings the root of f32 within one ulp. The signs of two exact
/// residuals then tell whether a neighbour is nearer.
Value tile::buildPreciseSqrt(TileBuilder &b, Value x) {
  Type type = x.getType();
  if (!getElementTypeOrSelf(type).isF32())
    return b.make<math::SqrtOp>(x);
  auto real = [&](double value) { return b.real(type, value); };
  // The residuals of a tiny operand would underflow.
  Value isTiny = b.compare(CmpFPredicate::OLT, x, real(0x1p-64));
  Value square =
      b.make<arith::MulFOp>(x, b.select(isTiny, real(0x1p80), real(1)));
  auto residual = [&](Value lhs, Value rhs) {
    return b.make<math::FmaOp>(b.make<arith::NegFOp>(lhs), rhs, square);
  };
  Value rough = b.make<math::SqrtOp>(square);
  Value slope =
      b.make<arith::DivFOp>(real(0.5), rough, arith::FastMathFlags::arcp);
  Value close = b.make<math::FmaOp>(residual(rough, rough), slope, rough);

  Value below = step(b, close, -1), above = step(b, close, 1);
  Value root =
      b.select(b.compare(CmpFPredicate::OLE, residual(below, close), real(0)),
               below, close);
  root =
      b.select(b.compare(CmpFPredicate::OGT, residual(above, close), real(0)),
               above, root);
  root = b.make<arith::MulFOp>(root, b.select(isTiny, real(0x1p-40), real(1)));
  // Zeros and infinity make `close` NaN.
  return b.select(b.compare(CmpFPredicate::UNO, close, close), rough, root);
}

namespace {
struct Function {
  /// For each operand, `f` for floats or `i` for integers.
  StringRef operands;
  Value (*build)(TileBuilder &, ValueRange);
};
} // namespace

template <typename OpT>
static Value exact(TileBuilder &b, ValueRange x) {
  return b.make<OpT>(x[0].getType(), x, ArrayRef<NamedAttribute>());
}

template <typename OpT>
static Value fast(TileBuilder &b, ValueRange x) {
  Value result = exact<OpT>(b, x);
  result.getDefiningOp<OpT>().setFastmath(arith::FastMathFlags::afn);
  return result;
}

template <typename OpT>
static Value test(TileBuilder &b, ValueRange x) {
  return b.make<OpT>(x[0]);
}

static Value exp10(TileBuilder &b, ValueRange x) {
  return b.make<math::PowFOp>(b.real(x[0].getType(), 10), x[0]);
}

static Value reciprocal(TileBuilder &b, ValueRange x) {
  return b.make<arith::DivFOp>(b.real(x[0].getType(), 1), x[0]);
}

static Value preciseSqrt(TileBuilder &b, ValueRange x) {
  return buildPreciseSqrt(b, x[0]);
}

static Value signBit(TileBuilder &b, ValueRange x) {
  return b.compare(CmpIPredicate::slt, b.toBits(x[0]), 0);
}

static Value saturate(TileBuilder &b, ValueRange x) {
  Type type = x[0].getType();
  return b.make<arith::MinNumFOp>(b.make<arith::MaxNumFOp>(x[0], b.zero(type)),
                                  b.real(type, 1));
}

static Value positiveDifference(TileBuilder &b, ValueRange x) {
  return b.select(b.compare(CmpFPredicate::OLE, x[0], x[1]),
                  b.zero(x[0].getType()), b.make<arith::SubFOp>(x[0], x[1]));
}

static Value normalCDF(TileBuilder &b, ValueRange x) {
  Type type = x[0].getType();
  Value tail = b.make<math::ErfcOp>(
      b.make<arith::MulFOp>(x[0], b.real(type, -1 / std::numbers::sqrt2)));
  return b.make<arith::MulFOp>(tail, b.real(type, 0.5));
}

/// Scales by the larger side, so that no square overflows.
static Value hypotenuse(TileBuilder &b, ValueRange x) {
  Type type = x[0].getType();
  Value lhs = b.make<math::AbsFOp>(x[0]), rhs = b.make<math::AbsFOp>(x[1]);
  Value large = b.make<arith::MaxNumFOp>(lhs, rhs);
  Value ratio =
      b.make<arith::DivFOp>(b.make<arith::MinimumFOp>(lhs, rhs), large);
  Value factor =
      b.make<math::SqrtOp>(b.make<math::FmaOp>(ratio, ratio, b.real(type, 1)));
  Value sum = b.make<arith::AddFOp>(lhs, rhs);
  Value length = b.select(b.compare(CmpFPredicate::OEQ, sum, b.zero(type)), sum,
                          b.make<arith::MulFOp>(large, factor));
  return b.select(b.make<math::IsInfOp>(large), large, length);
}

static Value nextAfter(TileBuilder &b, ValueRange x) {
  Value from = x[0], to = x[1], zero = b.zero(from.getType());
  Value isOutward =
      b.compare(CmpIPredicate::eq, b.compare(CmpFPredicate::OLT, from, to),
                b.compare(CmpFPredicate::OGT, from, zero));
  Value next = b.select(isOutward, step(b, from, 1), step(b, from, -1));
  next = b.select(b.compare(CmpFPredicate::OEQ, from, zero),
                  step(b, b.make<math::CopySignOp>(zero, to), 1), next);
  next = b.select(b.compare(CmpFPredicate::UEQ, from, to), to, next);
  return b.select(b.make<math::IsNaNOp>(from), from, next);
}

/// Multiplies by three normal powers of two. The one that may round comes last.
static Value scaleByPowerOfTwo(TileBuilder &b, ValueRange x) {
  auto element = cast<FloatType>(getElementTypeOrSelf(x[0]));
  int64_t bias =
      llvm::APFloat::semanticsMaxExponent(element.getFloatSemantics());
  Value rest = x[1], result = x[0];
  SmallVector<Value> exponents;
  for (int part = 0; part < 3; ++part) {
    exponents.push_back(
        b.with<arith::MinSIOp>(b.with<arith::MaxSIOp>(rest, 1 - bias), bias));
    rest = b.make<arith::SubIOp>(rest, exponents.back());
  }
  for (Value exponent : llvm::reverse(exponents)) {
    Value biased = b.resize(b.with<arith::AddIOp>(exponent, bias),
                            b.getIntegerType(element.getWidth()), false);
    Value bits =
        b.with<arith::ShLIOp>(biased, element.getFPMantissaWidth() - 1);
    result = b.make<arith::MulFOp>(result, b.fromBits(bits, element));
  }
  return result;
}

static Value findFirstSet(TileBuilder &b, ValueRange x) {
  Value place =
      b.with<arith::AddIOp>(b.make<math::CountTrailingZerosOp>(x[0]), 1);
  return b.select(b.compare(CmpIPredicate::eq, x[0], 0), x[0], place);
}

template <typename OpT>
static Value highProduct(TileBuilder &b, ValueRange x) {
  return OpT::create(b, x[0], x[1]).getHigh();
}

static Value toBits(TileBuilder &b, ValueRange x) { return b.toBits(x[0]); }

static Value fromBits(TileBuilder &b, ValueRange x) {
  return b.fromBits(x[0], getWidth(x[0].getType()) == 64 ? b.getF64Type()
                                                         : b.getF32Type());
}

/// By their names in C, or else in libdevice without the suffix of the type.
static const llvm::StringMap<Function> &getFunctions() {
  static const llvm::StringMap<Function> functions = {
      {"abs", {"i", exact<math::AbsIOp>}},
      {"acos", {"f", exact<math::AcosOp>}},
      {"acosh", {"f", exact<math::AcoshOp>}},
      {"asin", {"f", exact<math::AsinOp>}},
      {"asinh", {"f", exact<math::AsinhOp>}},
      {"atan", {"f", exact<math::AtanOp>}},
      {"atan2", {"ff", exact<math::Atan2Op>}},
      {"atanh", {"f", exact<math::AtanhOp>}},
      {"cbrt", {"f", exact<math::CbrtOp>}},
      {"ceil", {"f", exact<math::CeilOp>}},
      {"clz", {"i", exact<math::CountLeadingZerosOp>}},
      {"copysign", {"ff", exact<math::CopySignOp>}},
      {"cos", {"f", exact<math::CosOp>}},
      {"cosh", {"f", exact<math::CoshOp>}},
      {"dadd_rn", {"ff", exact<arith::AddFOp>}},
      {"ddiv_rn", {"ff", exact<arith::DivFOp>}},
      {"dmul_rn", {"ff", exact<arith::MulFOp>}},
      {"double_as_longlong", {"f", toBits}},
      {"drcp_rn", {"f", reciprocal}},
      {"dsqrt_rn", {"f", preciseSqrt}},
      {"dsub_rn", {"ff", exact<arith::SubFOp>}},
      {"erf", {"f", exact<math::ErfOp>}},
      {"erfc", {"f", exact<math::ErfcOp>}},
      {"exp", {"f", exact<math::ExpOp>}},
      {"exp10", {"f", exp10}},
      {"exp2", {"f", exact<math::Exp2Op>}},
      {"expm1", {"f", exact<math::ExpM1Op>}},
      {"fabs", {"f", exact<math::AbsFOp>}},
      {"fadd_rn", {"ff", exact<arith::AddFOp>}},
      {"fast_cos", {"f", fast<math::CosOp>}},
      {"fast_exp", {"f", fast<math::ExpOp>}},
      {"fast_exp10", {"f", exp10}},
      {"fast_fdivide", {"ff", fast<arith::DivFOp>}},
      {"fast_log", {"f", fast<math::LogOp>}},
      {"fast_log10", {"f", fast<math::Log10Op>}},
      {"fast_log2", {"f", fast<math::Log2Op>}},
      {"fast_pow", {"ff", exact<math::PowFOp>}},
      {"fast_sin", {"f", fast<math::SinOp>}},
      {"fast_tan", {"f", exact<math::TanOp>}},
      {"fast_tanh", {"f", exact<math::TanhOp>}},
      {"fdim", {"ff", positiveDifference}},
      {"fdiv_rn", {"ff", exact<arith::DivFOp>}},
      {"ffs", {"i", findFirstSet}},
      {"finite", {"f", test<math::IsFiniteOp>}},
      {"float_as_int", {"f", toBits}},
      {"float_as_uint", {"f", toBits}},
      {"floor", {"f", exact<math::FloorOp>}},
      {"fma", {"fff", exact<math::FmaOp>}},
      {"fma_rn", {"fff", exact<math::FmaOp>}},
      {"fmaf_rn", {"fff", exact<math::FmaOp>}},
      {"fmax", {"ff", exact<arith::MaxNumFOp>}},
      {"fmin", {"ff", exact<arith::MinNumFOp>}},
      {"fmod", {"ff", exact<arith::RemFOp>}},
      {"fmul_rn", {"ff", exact<arith::MulFOp>}},
      {"frcp_rn", {"f", reciprocal}},
      {"fsqrt_rn", {"f", preciseSqrt}},
      {"fsub_rn", {"ff", exact<arith::SubFOp>}},
      {"hypot", {"ff", hypotenuse}},
      {"iabs", {"i", exact<math::AbsIOp>}},
      {"int_as_float", {"i", fromBits}},
      {"isfinite", {"f", test<math::IsFiniteOp>}},
      {"isinf", {"f", test<math::IsInfOp>}},
      {"isnan", {"f", test<math::IsNaNOp>}},
      {"ldexp", {"fi", scaleByPowerOfTwo}},
      {"llabs", {"i", exact<math::AbsIOp>}},
      {"llrint", {"f", exact<math::RoundEvenOp>}},
      {"llround", {"f", exact<math::RoundOp>}},
      {"log", {"f", exact<math::LogOp>}},
      {"log10", {"f", exact<math::Log10Op>}},
      {"log1p", {"f", exact<math::Log1pOp>}},
      {"log2", {"f", exact<math::Log2Op>}},
      {"longlong_as_double", {"i", fromBits}},
      {"mul64hi", {"ii", highProduct<arith::MulSIExtendedOp>}},
      {"mulhi", {"ii", highProduct<arith::MulSIExtendedOp>}},
      {"nearbyint", {"f", exact<math::RoundEvenOp>}},
      {"nextafter", {"ff", nextAfter}},
      {"normcdf", {"f", normalCDF}},
      {"popc", {"i", exact<math::CtPopOp>}},
      {"popcount", {"i", exact<math::CtPopOp>}},
      {"pow", {"ff", exact<math::PowFOp>}},
      {"powi", {"fi", exact<math::FPowIOp>}},
      {"pown", {"fi", exact<math::FPowIOp>}},
      {"rint", {"f", exact<math::RoundEvenOp>}},
      {"round", {"f", exact<math::RoundOp>}},
      {"rsqrt", {"f", exact<math::RsqrtOp>}},
      {"saturate", {"f", saturate}},
      {"scalbn", {"fi", scaleByPowerOfTwo}},
      {"signbit", {"f", signBit}},
      {"sin", {"f", exact<math::SinOp>}},
      {"sinh", {"f", exact<math::SinhOp>}},
      {"sqrt", {"f", exact<math::SqrtOp>}},
      {"tan", {"f", exact<math::TanOp>}},
      {"tanh", {"f", exact<math::TanhOp>}},
      {"trunc", {"f", exact<math::TruncOp>}},
      {"uint_as_float", {"i", fromBits}},
      {"umul64hi", {"ii", highProduct<arith::MulUIExtendedOp>}},
      {"umulhi", {"ii", highProduct<arith::MulUIExtendedOp>}},
  };
  return functions;
}

/// Returns the function, and the width that the suffix of `name` gives its
/// first operand, or zero.
static std::pair<const Function *, unsigned> lookupFunction(StringRef name) {
  static constexpr std::pair<StringRef, unsigned> suffixes[] = {
      {"", 0},      {"f", 32},    {"d", 64},    {"ll", 64},  {"_f16", 16},
      {"_f32", 32}, {"_f64", 64}, {"_u32", 32}, {"_u64", 64}};
  for (auto [suffix, width] : suffixes) {
    StringRef stem = name;
    if (!stem.consume_back(suffix))
      continue;
    if (auto found = getFunctions().find(stem); found != getFunctions().end())
      return {&found->second, width};
  }
  return {};
}

static bool holdsFloats(Type type) {
  return isa<FloatType>(getElementTypeOrSelf(type));
}

/// Integers have 32 or 64 bits, and operands of one kind have one type.
static bool takesOperands(const Function &function, TypeRange types) {
  return llvm::equal(function.operands, types, [&](char kind, Type type) {
    return (kind == 'f' ? holdsFloats(type)
                        : !holdsFloats(type) && getWidth(type) >= 32) &&
           type == types[function.operands.find(kind)];
  });
}

/// A function that is named like `float2uint_rd`.
static Value buildConversion(TileBuilder &b, StringRef name, Value x,
                             Type type) {
  auto [types, mode] = name.split('_');
  auto [from, to] = types.split('2');
  auto names = [&](StringRef word, Type named) {
    return getElementTypeOrSelf(named) ==
           llvm::StringSwitch<Type>(word)
               .Case("float", b.getF32Type())
               .Case("double", b.getF64Type())
               .Cases({"int", "uint"}, b.getI32Type())
               .Cases({"ll", "ull"}, b.getI64Type())
               .Default(nullptr);
  };
  if (!names(from, x.getType()) || !names(to, type))
    return nullptr;
  if (holdsFloats(type) && holdsFloats(x.getType()))
    return mode == "rn" || mode == "rz"
               ? buildFloatConversion(b, x, type, mode == "rz")
               : nullptr;
  if (holdsFloats(type) && mode == "rn")
    return from.starts_with("u") ? b.make<arith::UIToFPOp>(type, x)
                                 : b.make<arith::SIToFPOp>(type, x);
  auto round = llvm::StringSwitch<decltype(Function::build)>(mode)
                   .Case("rn", exact<math::RoundEvenOp>)
                   .Case("rz", exact<math::TruncOp>)
                   .Case("ru", exact<math::CeilOp>)
                   .Case("rd", exact<math::FloorOp>)
                   .Default(nullptr);
  if (!round || !holdsFloats(x.getType()))
    return nullptr;
  return to.starts_with("u") ? b.make<arith::FPToUIOp>(type, round(b, x))
                             : b.make<arith::FPToSIOp>(type, round(b, x));
}

Value tile::buildLibraryCall(TileBuilder &b, StringRef symbol,
                             ValueRange inputs, Type type) {
  if (!symbol.consume_front("__nv_") && !symbol.consume_front("__ocml_") &&
      !symbol.consume_front("__ockl_") &&
      !symbol.consume_front("__triton_hip_"))
    return nullptr;
  auto [function, width] = lookupFunction(symbol);
  if (!function)
    return inputs.size() == 1 ? buildConversion(b, symbol, inputs[0], type)
                              : nullptr;
  if (!takesOperands(*function, inputs.getTypes()) ||
      (width != 0 && width != getWidth(inputs[0].getType())))
    return nullptr;

  Value result = function->build(b, inputs);
  if (holdsFloats(type))
    return result.getType() == type ? result : nullptr;
  if (!holdsFloats(result.getType()))
    return b.resize(result, getElementTypeOrSelf(type), /*isSigned=*/false);
  // Only `llrint` and `llround` give their float as an integer.
  return symbol.starts_with("ll") ? b.make<arith::FPToSIOp>(type, result)
                                  : nullptr;
}
