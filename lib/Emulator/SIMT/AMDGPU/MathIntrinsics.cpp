//===- MathIntrinsics.cpp - AMD's arithmetic ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/AMDGPU/AMDGPU.h"
#include "Emulator/SIMT/Translation/Instructions.h"

#include <bit>
#include <cmath>

using namespace llvm;
using namespace mlir::tile;
using namespace mlir::tile::simt;

using Elements = ArrayRef<Value *>;

/// In f32, the native approximations flush subnormals in every denormal mode.
static FloatOp getNativeOp(Emitter &emitter, FloatOpcode opcode, Type *type) {
  FloatOp op = emitter.getFloatOp(opcode, type);
  op.flushes = op.format == FloatFormat::F32;
  return op;
}

static bool isApproximateF32(const Operation &operation) {
  return operation.source.hasApproxFunc() &&
         operation.source.getType()->getScalarType()->isFloatTy();
}

Scalars amdgpu::lowerDivision(Emitter &emitter, const Operation &operation) {
  Type *type = operation.source.getType();
  if (!isApproximateF32(operation))
    return lowerFloat(emitter, operation,
                      emitter.getFloatOp(FloatOpcode::Div, type));
  return operation.mapElements([&](Elements elements) {
    Value *reciprocal = emitter.computeFloat(
        getNativeOp(emitter, FloatOpcode::Reciprocal, type), elements[1]);
    return emitter.computeFloat(emitter.getFloatOp(FloatOpcode::Mul, type),
                                {elements[0], reciprocal});
  });
}

static Scalars lowerSquareRoot(Emitter &emitter, const Operation &call) {
  FloatOp op = emitter.getFloatOp(FloatOpcode::Sqrt, call.source.getType());
  op.flushes |= isApproximateF32(call);
  return lowerFloat(emitter, call, op);
}

static Scalars lowerScale(Emitter &emitter, const Operation &call) {
  if (call.getOperandType(1)->getScalarSizeInBits() > 32)
    return emitter.reject("unsupported exponent of over 32 bits");
  FloatOp op = emitter.getFloatOp(FloatOpcode::Scale, call.source.getType());
  return call.mapElements([&](Elements elements) {
    return emitter.computeFloat(
        op,
        {elements[0], emitter.CreateSExt(elements[1], emitter.getInt32Ty())});
  });
}

/// Applies `opcode` to the only operand, for a result of `type`.
static Scalars computePart(Emitter &emitter, const Operation &call,
                           FloatOpcode opcode, Type *type) {
  FloatOp op = emitter.getFloatOp(opcode, call.getOperandType(0));
  op.immediate = type->getScalarSizeInBits();
  return lowerFloat(emitter, call, op);
}

static Scalars lowerFractionAndExponent(Emitter &emitter,
                                        const Operation &call) {
  Type *pair = call.source.getType();
  Scalars results = computePart(emitter, call, FloatOpcode::Fraction,
                                pair->getStructElementType(0));
  results.append(computePart(emitter, call, FloatOpcode::Exponent,
                             pair->getStructElementType(1)));
  return results;
}

/// `x - floor(x)`, kept below one.
static Scalars lowerFractionalPart(Emitter &emitter, const Operation &call) {
  Type *type = call.source.getType()->getScalarType();
  FloatOp floor = emitter.getFloatOp(FloatOpcode::RoundToIntegral, type);
  floor.rounding = Rounding::Down;
  APFloat limit = APFloat::getOne(type->getFltSemantics());
  limit.next(/*nextDown=*/true);
  return call.mapElements([&](Elements x) {
    Value *part =
        emitter.computeFloat(emitter.getFloatOp(FloatOpcode::Sub, type),
                             {x[0], emitter.computeFloat(floor, x)});
    return emitter.computeFloat(emitter.getFloatOp(FloatOpcode::Minimum, type),
                                {part, emitter.getInt(limit.bitcastToAPInt())});
  });
}

/// The median of three, or their minimum if one is a NaN.
static Scalars lowerMedian(Emitter &emitter, const Operation &call) {
  auto apply = [&](FloatOpcode opcode, Value *a, Value *b) {
    FloatOp op = emitter.getFloatOp(opcode, call.source.getType());
    op.immediate = CmpInst::FCMP_UNO;
    return emitter.computeFloat(op, {a, b});
  };
  using enum FloatOpcode;
  Value *a = call.getScalar(0), *b = call.getScalar(1), *c = call.getScalar(2);
  Value *low = apply(MinNumber, a, b), *high = apply(MaxNumber, a, b);
  Value *hasNaN = emitter.CreateOr(apply(Compare, a, b), apply(Compare, c, c));
  Value *median = apply(MaxNumber, low, apply(MinNumber, high, c));
  return {emitter.choose(hasNaN, apply(MinNumber, low, c), median)};
}

/// `trig.preop`: the `segment`th run of 53 bits of 2/pi, of those that matter
/// when the f64 `bits` is reduced to a quadrant.
static uint64_t getTwoOverPi(uint64_t bits, uint64_t segment) {
  static const APInt fraction(
      1216,
      "a2f9836e4e441529fc2757d1f534ddc0db6295993c439041fe5163abdebbc561"
      "b7246e3a424dd2e006492eea09d1921cfe1deb1cb129a73ee88235f52ebb4484"
      "e99c7026b45f7e413991d639835339f49c845f8bbdf9283b1ff897ffde05980f"
      "ef2f118b5a0a6d1f6d367ecf27cb09b74f463f669e5fea2d7527bac7ebe5f17b"
      "3d0739f78a5292ea6bfb5fb11f8d5d0856033046fc7b0000",
      /*radix=*/16);
  constexpr int digits = 53;
  int exponent = bits >> 52 & 2047;
  int skipped = segment % 32 * digits + std::max(exponent - 1077, 0);
  APInt run = fraction.shl(std::min<unsigned>(skipped, fraction.getBitWidth()))
                  .getHiBits(digits);
  // The segments of the largest operands are scaled, or they would underflow.
  int scale = (exponent >= 1968 ? 128 : 0) - digits - skipped;
  return std::bit_cast<uint64_t>(std::ldexp(run.roundToDouble(), scale));
}

/// `perm`: each byte of `selectors` picks one of the eight bytes of `high` and
/// `low`, the sign of one of their halves, zero or all ones.
static uint64_t permuteBytes(uint64_t high, uint64_t low, uint64_t selectors) {
  uint64_t bytes = high << 32 | low, result = 0;
  for (unsigned shift = 0; shift < 32; shift += 8) {
    unsigned selector = selectors >> shift & 0xFF;
    uint8_t byte = selector == 12 ? 0 : 0xFF;
    if (selector < 8)
      byte = bytes >> selector * 8;
    else if (selector < 12)
      byte *= bytes >> ((selector - 8) * 16 + 15) & 1;
    result |= uint64_t{byte} << shift;
  }
  return result;
}

void amdgpu::addMathIntrinsics(IntrinsicTable &table) {
  using enum FloatOpcode;
  static constexpr std::pair<const char *, FloatOpcode> native[] = {
      {"rcp", Reciprocal},
      {"rsq", Rsqrt},
      {"sqrt", Sqrt},
      {"exp2", Exp2},
      {"log", Log2}};
  for (auto [name, opcode] : native)
    table.add(Twine("llvm.amdgcn.") + name, [opcode](Emitter &emitter,
                                                     const Operation &call) {
      return lowerFloat(emitter, call,
                        getNativeOp(emitter, opcode, call.source.getType()));
    });

  // Unlike NVIDIA's back end, AMD's can expand the first three.
  static constexpr std::pair<const char *, FloatOpcode> unary[] = {
      {"exp", Exp},
      {"log", Log},
      {"log10", Log10},
      {"amdgcn.sin", SinOfTurns},
      {"amdgcn.cos", CosOfTurns},
      {"amdgcn.frexp.mant", Fraction},
      {"amdgcn.frexp.exp", Exponent}};
  for (auto [name, opcode] : unary)
    table.add(Twine("llvm.") + name, [opcode](Emitter &emitter,
                                              const Operation &call) {
      return computePart(emitter, call, opcode, call.source.getType());
    });

  table.add("llvm.sqrt", lowerSquareRoot);
  table.add("llvm.ldexp", lowerScale);
  table.add("llvm.frexp", lowerFractionAndExponent);
  table.add("llvm.amdgcn.fract", lowerFractionalPart);
  table.add("llvm.amdgcn.fmed3", lowerMedian);
  table.add("llvm.amdgcn.class", lowerClassTest);
  table.add("llvm.amdgcn.perm",
            [](Emitter &emitter, const Operation &call) -> Scalars {
              Value *word = emitter.callHost(
                  permuteBytes,
                  {call.getScalar(0), call.getScalar(1), call.getScalar(2)});
              return {emitter.CreateTrunc(word, emitter.getInt32Ty())};
            });
  table.add("llvm.amdgcn.trig.preop",
            [](Emitter &emitter, const Operation &call) -> Scalars {
              return {emitter.callHost(getTwoOverPi,
                                       {call.getScalar(0), call.getScalar(1)})};
            });
}
