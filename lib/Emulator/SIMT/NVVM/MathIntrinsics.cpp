//===- MathIntrinsics.cpp - NVVM's arithmetic -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/NVVM/NVVM.h"
#include "Emulator/SIMT/Translation/Instructions.h"

using namespace llvm;
using namespace mlir::tile::simt;

FloatOp nvvm::takeFloatModifiers(FloatOpcode opcode, Modifiers &modifiers) {
  using enum FloatOpcode;
  FloatOp op = {.opcode = opcode};
  op.rounding = static_cast<Rounding>(
      modifiers.takeAny({"rn", "rz", "rm", "rp"}).value_or(0));
  op.flushes = modifiers.take("ftz");
  op.saturates = modifiers.take("sat");
  if (modifiers.takeAny({"approx", "full"}) == 0 && opcode == Div)
    op.opcode = DivByReciprocal;
  if ((opcode == MinNumber || opcode == MaxNumber) &&
      modifiers.takeAny({"nan", "NaN"}))
    op.opcode = opcode == MinNumber ? Minimum : Maximum;
  return op;
}

namespace {
enum TF32Rounding : uint64_t { HalfAway, HalfEven, TowardZero };
} // namespace

static uint64_t narrowToTF32(uint64_t bits, uint64_t rounding,
                             uint64_t staysFinite) {
  constexpr uint64_t unit = 1 << 13, infinity = 0x7F800000;
  uint64_t magnitude = bits & INT32_MAX, sign = bits - magnitude;
  if (magnitude > infinity)
    return INT32_MAX & -unit;
  if (rounding != TowardZero)
    magnitude += unit / 2 - (rounding == HalfEven && !(magnitude & unit));
  return sign | std::min(magnitude & -unit, infinity - staysFinite * unit);
}

static std::optional<std::array<uint64_t, 2>>
takeTF32Modifiers(Modifiers &modifiers) {
  if (std::optional<unsigned> rounding = modifiers.takeAny({"rna", "rn", "rz"}))
    return {{*rounding, modifiers.take("satfinite")}};
  return std::nullopt;
}

static Value *emitTF32(Emitter &emitter, Value *value,
                       std::array<uint64_t, 2> mode) {
  return emitter.CreateTrunc(
      emitter.callHost(narrowToTF32, {value, emitter.getInt64(mode[0]),
                                      emitter.getInt64(mode[1])}),
      emitter.getInt32Ty());
}

Value *nvvm::roundToTF32(Emitter &emitter, Value *value, Modifiers &modifiers) {
  auto mode = takeTF32Modifiers(modifiers);
  return mode ? emitTF32(emitter, value, *mode) : nullptr;
}

static uint64_t permute(uint64_t a, uint64_t b, uint64_t selector) {
  uint64_t bytes = b << 32 | a, result = 0;
  for (unsigned position = 0; position < 4; ++position, selector >>= 4) {
    uint64_t byte = bytes >> (selector & 7) * 8 & 0xFF;
    // The nibble's top bit asks for the sign of the byte instead.
    if (selector & 8)
      byte = byte & 0x80 ? 0xFF : 0;
    result |= byte << position * 8;
  }
  return result;
}

Value *nvvm::permuteBytes(Emitter &emitter, Value *a, Value *b,
                          Value *selector) {
  return emitter.CreateTrunc(emitter.callHost(permute, {a, b, selector}),
                             emitter.getInt32Ty());
}

Value *nvvm::multiplyWide(Emitter &emitter, Value *a, Value *b, bool isSigned) {
  Type *wide = a->getType()->getExtendedType();
  return emitter.CreateMul(emitter.CreateIntCast(a, wide, isSigned),
                           emitter.CreateIntCast(b, wide, isSigned));
}

Value *nvvm::getHighHalf(Emitter &emitter, Value *value) {
  unsigned half = value->getType()->getIntegerBitWidth() / 2;
  return emitter.CreateTrunc(emitter.CreateLShr(value, half),
                             emitter.getIntNTy(half));
}

/// Applies `op` in the formats that the types of the call give.
static Scalars lowerInCallFormats(Emitter &emitter, const Operation &call,
                                  FloatOp op) {
  Type *from = call.getOperandType(0), *to = call.source.getType();
  op.format = emitter.getFormat(from->isFPOrFPVectorTy() ? from : to);
  // The only integer that a conversion between floats gives is an f16's bits.
  op.resultFormat =
      to->isFPOrFPVectorTy() ? emitter.getFormat(to) : FloatFormat::F16;
  op.immediate = to->getScalarSizeInBits();
  return lowerFloat(emitter, call, op);
}

static void addFloatFamily(IntrinsicTable &table, const Twine &name,
                           FloatOpcode opcode,
                           void (*adjust)(FloatOp &) = nullptr) {
  table.addFamily("llvm.nvvm." + name, [=](Modifiers &modifiers) -> Lowering {
    modifiers.takeAny({"f", "d", "f16", "f16x2", "bf16", "bf16x2"});
    FloatOp op = nvvm::takeFloatModifiers(opcode, modifiers);
    if (adjust)
      adjust(op);
    return [op](Emitter &emitter, const Operation &call) {
      return lowerInCallFormats(emitter, call, op);
    };
  });
}

static void addFloatFamilies(IntrinsicTable &table) {
  using enum FloatOpcode;
  static constexpr std::pair<const char *, FloatOpcode> families[] = {
      {"add", Add},        {"mul", Mul},
      {"div", Div},        {"fma", Fma},
      {"fabs", Abs},       {"neg", Neg},
      {"rcp", Reciprocal}, {"sqrt", Sqrt},
      {"rsqrt", Rsqrt},    {"ex2", Exp2},
      {"lg2", Log2},       {"sin", Sin},
      {"cos", Cos},        {"fmin", MinNumber},
      {"fmax", MaxNumber}, {"d2f", Convert},
      {"f2h", Convert},    {"f2f16", Convert},
      {"f2bf16", Convert}, {"round", RoundToIntegral}};
  for (auto [name, opcode] : families)
    addFloatFamily(table, name, opcode);
  addFloatFamily(table, "floor", RoundToIntegral,
                 [](FloatOp &op) { op.rounding = Rounding::Down; });
  addFloatFamily(table, "ceil", RoundToIntegral,
                 [](FloatOp &op) { op.rounding = Rounding::Up; });
  addFloatFamily(table, "trunc", RoundToIntegral,
                 [](FloatOp &op) { op.rounding = Rounding::TowardZero; });
  addFloatFamily(table, "saturate", Convert,
                 [](FloatOp &op) { op.saturates = true; });

  for (StringRef number : {"f", "d"}) {
    for (StringRef integer : {"i", "ui", "ll", "ull"}) {
      bool isSigned = !integer.starts_with("u");
      addFloatFamily(table, number + "2" + integer,
                     isSigned ? ToSigned : ToUnsigned);
      addFloatFamily(table, integer + "2" + number,
                     isSigned ? FromSigned : FromUnsigned);
    }
  }

  table.addFamily("llvm.nvvm.f2tf32", [](Modifiers &modifiers) -> Lowering {
    auto mode = takeTF32Modifiers(modifiers);
    return [mode](Emitter &emitter, const Operation &call) -> Scalars {
      return {emitTF32(emitter, call.getScalar(0), *mode)};
    };
  });

  // These convert two floats, of which the first goes to the upper half.
  for (StringRef name : {"ff2f16x2", "ff2bf16x2"})
    table.addFamily("llvm.nvvm." + name, [](Modifiers &modifiers) -> Lowering {
      FloatOp op = nvvm::takeFloatModifiers(Convert, modifiers);
      return [op](Emitter &emitter, const Operation &call) {
        return lowerInCallFormats(
            emitter, {call.source, {{call.getScalar(1), call.getScalar(0)}}},
            op);
      };
    });
}

static void addIntegerOperations(IntrinsicTable &table) {
  auto add = [&](const Twine &name, auto compute) {
    table.add("llvm.nvvm." + name,
              [=](Emitter &emitter, const Operation &call) {
                return call.mapElements([&](ArrayRef<Value *> in) -> Value * {
                  return compute(emitter, in);
                });
              });
  };
  using Operands = ArrayRef<Value *>;

  add("d2i.lo", [](Emitter &emitter, Operands in) {
    return emitter.CreateTrunc(in[0], emitter.getInt32Ty());
  });
  add("d2i.hi", [](Emitter &emitter, Operands in) {
    return nvvm::getHighHalf(emitter, in[0]);
  });
  add("lohi.i2d", [](Emitter &emitter, Operands in) {
    return emitter.repack(in, Field{emitter.getInt64Ty(), 0})[0];
  });
  add("prmt", [](Emitter &emitter, Operands in) {
    return nvvm::permuteBytes(emitter, in[0], in[1], in[2]);
  });
  for (StringRef type : {"s", "us", "i", "ui", "ll", "ull"}) {
    bool isSigned = !type.starts_with("u");
    add("mulhi." + type, [=](Emitter &emitter, Operands in) {
      return nvvm::getHighHalf(
          emitter, nvvm::multiplyWide(emitter, in[0], in[1], isSigned));
    });
    add("sad." + type, [=](Emitter &emitter, Operands in) {
      Value *isLess = emitter.CreateICmp(
          isSigned ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT, in[0], in[1]);
      return emitter.CreateAdd(
          in[2], emitter.choose(isLess, emitter.CreateSub(in[1], in[0]),
                                emitter.CreateSub(in[0], in[1])));
    });
  }
}

void nvvm::addMathIntrinsics(IntrinsicTable &table) {
  addFloatFamilies(table);
  addIntegerOperations(table);
}
