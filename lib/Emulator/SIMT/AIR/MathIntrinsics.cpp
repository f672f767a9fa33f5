//===- MathIntrinsics.cpp - AIR's arithmetic ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/AIR/AIR.h"
#include "Emulator/SIMT/Translation/Instructions.h"

#include <bit>
#include <cmath>

using namespace llvm;
using namespace mlir::tile::simt;

static void addFloatOperations(IntrinsicTable &table) {
  using enum FloatOpcode;
  auto add = [&](StringRef name, FloatOpcode opcode,
                 Rounding rounding = Rounding::NearestEven) {
    Lowering lowering = [=](Emitter &emitter, const Operation &call) {
      FloatOp op = emitter.getFloatOp(opcode, call.source.getType());
      op.rounding = rounding;
      return lowerFloat(emitter, call, op);
    };
    table.add("air." + name + ".f16", lowering);
    table.add("air." + name + ".f32", lowering);
    if (opcode != Fma)
      table.add("air.fast_" + name + ".f32", lowering);
  };
  static constexpr std::pair<const char *, FloatOpcode> operations[] = {
      {"cos", Cos},        {"exp", Exp},
      {"exp2", Exp2},      {"fabs", Abs},
      {"fma", Fma},        {"fmax", MaxNumber},
      {"fmin", MinNumber}, {"fmod", Remainder},
      {"log", Log},        {"log2", Log2},
      {"rsqrt", Rsqrt},    {"rint", RoundToIntegral},
      {"sin", Sin},        {"round", RoundHalfAway},
      {"sqrt", Sqrt},      {"tanh", Tanh}};
  for (auto [name, opcode] : operations)
    add(name, opcode);
  add("floor", RoundToIntegral, Rounding::Down);
  add("ceil", RoundToIntegral, Rounding::Up);
  add("trunc", RoundToIntegral, Rounding::TowardZero);
}

template <typename... Doubles>
static uint64_t
callOnBits(double (*function)(Doubles...),
           std::conditional_t<true, uint64_t, Doubles>... bits) {
  return std::bit_cast<uint64_t>(function(std::bit_cast<Doubles>(bits)...));
}

/// Computes a function of f32 with the C library's function of f64.
template <typename... Doubles>
static void addLibraryFunction(IntrinsicTable &table, StringRef name,
                               double (*function)(Doubles...)) {
  table.add(
      "air." + name + ".f32",
      [=](Emitter &emitter, const Operation &call) -> Scalars {
        FloatOp convert = {.resultFormat = FloatFormat::F64, .flushes = true};
        Scalars arguments = {
            emitter.getInt64(reinterpret_cast<uintptr_t>(function))};
        for (unsigned i = 0; i < sizeof...(Doubles); ++i)
          arguments.push_back(emitter.computeFloat(convert, call.getScalar(i)));
        std::swap(convert.format, convert.resultFormat);
        return {emitter.computeFloat(
            convert, emitter.callHost(callOnBits<Doubles...>, arguments))};
      });
}

static void addLibraryFunctions(IntrinsicTable &table) {
  static constexpr std::pair<const char *, double (*)(double)> unary[] = {
      {"acos", acos},   {"acosh", acosh}, {"asin", asin},
      {"asinh", asinh}, {"atan", atan},   {"atanh", atanh},
      {"cosh", cosh},   {"sinh", sinh},   {"tan", tan}};
  for (auto [name, function] : unary)
    addLibraryFunction(table, name, function);
  addLibraryFunction<double, double>(table, "atan2", ::atan2);
  addLibraryFunction<double, double>(table, "pow", ::pow);
}

static void addConversions(IntrinsicTable &table, bool isSigned,
                           unsigned width) {
  using enum FloatOpcode;
  std::string integer = (isSigned ? "s.i" : "u.i") + std::to_string(width);
  auto add = [&](const Twine &types, FloatOp op) {
    table.add("air.convert." + types,
              [op](Emitter &emitter, const Operation &call) {
                return lowerFloat(emitter, call, op);
              });
  };
  add("f.f32." + integer, {.opcode = isSigned ? FromSigned : FromUnsigned});
  add(integer + ".f.f32", {.opcode = isSigned ? ToSigned : ToUnsigned,
                           .rounding = Rounding::TowardZero,
                           .immediate = static_cast<uint16_t>(width)});
}

static void addIntegerOperations(IntrinsicTable &table, unsigned width) {
  std::string type = ".i" + std::to_string(width);
  for (auto [name, id] :
       {std::pair{"clz", Intrinsic::ctlz}, {"ctz", Intrinsic::cttz}})
    table.add(Twine("air.") + name + type,
              [id](Emitter &emitter, const Operation &call) -> Scalars {
                return {emitter.CreateBinaryIntrinsic(id, call.getScalar(0),
                                                      emitter.getFalse())};
              });
  table.add("air.popcount" + type,
            [](Emitter &emitter, const Operation &call) -> Scalars {
              return {emitter.CreateUnaryIntrinsic(Intrinsic::ctpop,
                                                   call.getScalar(0))};
            });
  for (bool isSigned : {false, true})
    table.add(
        Twine(isSigned ? "air.mul_hi.s" : "air.mul_hi.u") + type,
        [=](Emitter &emitter, const Operation &call) -> Scalars {
          auto widen = [&](unsigned index) {
            return emitter.CreateIntCast(
                call.getScalar(index), emitter.getIntNTy(2 * width), isSigned);
          };
          Value *first = widen(0);
          return {emitter.CreateTrunc(
              emitter.CreateLShr(emitter.CreateMul(first, widen(1)), width),
              emitter.getIntNTy(width))};
        });
}

void air::addMathIntrinsics(IntrinsicTable &table) {
  addFloatOperations(table);
  addLibraryFunctions(table);
  for (unsigned width : {8, 16, 32, 64}) {
    addIntegerOperations(table, width);
    addConversions(table, /*isSigned=*/false, width);
    addConversions(table, /*isSigned=*/true, width);
  }
}
