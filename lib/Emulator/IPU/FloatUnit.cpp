//===- FloatUnit.cpp - Floating point and the accumulators ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/IPU/FloatUnit.h"

#include "Emulator/SIMT/Engine/Float.h"

#include "llvm/IR/InstrTypes.h"

#include <bit>
#include <cmath>

using namespace mlir::tile;
using namespace mlir::tile::ipu;
using namespace mlir::tile::ipu::sim;
using simt::FloatFormat;
using simt::FloatOpcode;

static constexpr const char *kUndefinedAccumulator =
    "reads an accumulator that was never cleared";

static uint32_t getLane(const Words &words, unsigned bytes, unsigned lane) {
  return bytes == 4 ? words[lane] : words[lane / 2] >> lane % 2 * 16 & 0xFFFF;
}

/// The lane must be zero.
static void setLane(Words &words, unsigned bytes, unsigned lane,
                    uint32_t bits) {
  if (bytes == 4)
    words[lane] = bits;
  else
    words[lane / 2] |= (bits & 0xFFFF) << lane % 2 * 16;
}

static FloatFormat getFormat(unsigned bytes) {
  return bytes == 4 ? FloatFormat::F32 : FloatFormat::F16;
}

static uint32_t getMagnitude(uint32_t bits, unsigned bytes) {
  return bits & (bytes == 4 ? 0x7FFFFFFF : 0x7FFF);
}

static bool isInfinite(uint32_t bits, unsigned bytes) {
  return getMagnitude(bits, bytes) == (bytes == 4 ? 0x7F800000 : 0x7C00);
}

/// The largest finite f16 comes just before infinity.
static uint32_t clip(uint32_t half) { return half - isInfinite(half, 2); }

static uint64_t convert(uint64_t bits, FloatFormat from, FloatFormat to) {
  return simt::evaluate({.format = from, .resultFormat = to, .flushes = true},
                        bits, 0, 0);
}

static uint32_t toF32(uint32_t bits, unsigned bytes) {
  return bytes == 4 ? bits : convert(bits, FloatFormat::F16, FloatFormat::F32);
}

static uint32_t fromF32(uint32_t bits, unsigned bytes) {
  if (bytes == 4)
    return bits;
  uint32_t half = convert(bits, FloatFormat::F32, FloatFormat::F16);
  return isInfinite(bits, 4) ? half : clip(half);
}

static uint32_t compute(FloatOpcode opcode, unsigned bytes, uint64_t a,
                        uint32_t b = 0, uint16_t immediate = 0) {
  simt::FloatOp op{.opcode = opcode,
                   .format = getFormat(bytes),
                   .flushes = bytes == 4,
                   .immediate = immediate};
  uint32_t result = simt::getEvaluator(op)(op, a, b, 0);
  return bytes == 4 || isInfinite(a, 2) || isInfinite(b, 2) ? result
                                                            : clip(result);
}

static uint32_t computeSigmoid(unsigned bytes, uint32_t bits) {
  auto x =
      std::bit_cast<double>(convert(bits, getFormat(bytes), FloatFormat::F64));
  return convert(std::bit_cast<uint64_t>(1 / (1 + std::exp(-x))),
                 FloatFormat::F64, getFormat(bytes));
}

static uint32_t roundToInteger(uint32_t bits, uint32_t mode) {
  using enum simt::Rounding;
  static constexpr simt::Rounding roundings[] = {NearestEven, Up, Down,
                                                 TowardZero};
  if (mode >= std::size(roundings))
    return compute(FloatOpcode::RoundHalfAway, 4, bits);
  return simt::evaluate({.opcode = FloatOpcode::RoundToIntegral,
                         .rounding = roundings[mode],
                         .flushes = true},
                        bits, 0, 0);
}

/// For an operation whose lanes are independent, and stay the same size.
static uint32_t computeLane(Opcode opcode, unsigned bytes, uint32_t a,
                            uint32_t b) {
  using enum Opcode;
  using llvm::CmpInst;
  auto apply = [&](FloatOpcode opcode) { return compute(opcode, bytes, a, b); };
  auto onMagnitudes = [&](FloatOpcode opcode) {
    return compute(opcode, bytes, getMagnitude(a, bytes),
                   getMagnitude(b, bytes));
  };
  auto compare = [&](CmpInst::Predicate predicate) {
    return -compute(FloatOpcode::Compare, bytes, a, b, predicate);
  };
  switch (opcode) {
    // clang-format off
  case FAdd:           return apply(FloatOpcode::Add);
  case FSub:           return apply(FloatOpcode::Sub);
  case FMul:           return apply(FloatOpcode::Mul);
  case FDiv:           return apply(FloatOpcode::Div);
  case FMin:           return apply(FloatOpcode::MinNumber);
  case FMax:           return apply(FloatOpcode::MaxNumber);
  case FAbsAdd:        return onMagnitudes(FloatOpcode::Add);
  case FAbsMax:        return onMagnitudes(FloatOpcode::MaxNumber);
  case FEqual:         return compare(CmpInst::FCMP_OEQ);
  case FNotEqual:      return compare(CmpInst::FCMP_UNE);
  case FLess:          return compare(CmpInst::FCMP_OLT);
  case FLessEqual:     return compare(CmpInst::FCMP_OLE);
  case FGreater:       return compare(CmpInst::FCMP_OGT);
  case FGreaterEqual:  return compare(CmpInst::FCMP_OGE);
  case Sqrt:           return apply(FloatOpcode::Sqrt);
  case Reciprocal:     return apply(FloatOpcode::Reciprocal);
  case Rsqrt:          return apply(FloatOpcode::Rsqrt);
  case Exp:            return apply(FloatOpcode::Exp);
  case Exp2:           return apply(FloatOpcode::Exp2);
  case Log:            return apply(FloatOpcode::Log);
  case Log2:           return apply(FloatOpcode::Log2);
  case Tanh:           return apply(FloatOpcode::Tanh);
  case Sigmoid:        return computeSigmoid(bytes, a);
  case RoundToInteger: return roundToInteger(a, b);
  case FromUnsigned:   return apply(FloatOpcode::FromUnsigned);
  // clang-format on
  case FromSigned:
    return compute(FloatOpcode::FromSigned, 4, llvm::SignExtend64<32>(a));
  case ToSigned:
    return compute(FloatOpcode::ToSigned, 4, a, 0, 32);
  case ToUnsigned:
    return compute(FloatOpcode::ToUnsigned, 4, a, 0, 32);
  default:
    llvm_unreachable("not an operation on independent lanes");
  }
}

bool FloatUnit::accumulate(const InstructionForm &form, const Words &a,
                           const Words &b) {
  auto get = [&](const Words &words, unsigned lane) {
    return toF32(getLane(words, form.bytes, lane), form.bytes);
  };
  auto multiply = [&](const Words &other, unsigned lane) {
    return compute(FloatOpcode::Mul, 4, get(a, lane), get(other, lane));
  };
  auto getTerm = [&](unsigned lane) {
    switch (form.opcode) {
    case Opcode::AddProducts:
      return multiply(b, lane);
    case Opcode::AddDotProducts:
      return compute(FloatOpcode::Add, 4, multiply(b, 2 * lane),
                     multiply(b, 2 * lane + 1));
    case Opcode::AddSquares:
      return multiply(a, lane);
    case Opcode::AddMagnitudes:
      return getMagnitude(get(a, lane), 4);
    default:
      return get(a, lane);
    }
  };
  unsigned count = form.lanes >> (form.opcode == Opcode::AddDotProducts);
  for (unsigned lane = 0; lane < count; ++lane) {
    std::optional<uint32_t> &sum = accumulators[lane];
    if (!sum)
      return false;
    sum = compute(FloatOpcode::Add, 4, *sum, getTerm(lane));
  }
  return true;
}

std::optional<Words> FloatUnit::shiftAccumulators(const InstructionForm &form,
                                                  const Words &input,
                                                  bool isResultUsed) {
  Words result{};
  for (unsigned lane : {0, 1}) {
    std::optional<uint32_t> &leaving = accumulators[lane];
    if (!leaving && isResultUsed) {
      problem = kUndefinedAccumulator;
      return std::nullopt;
    }
    setLane(result, form.bytes, lane, fromF32(leaving.value_or(0), form.bytes));
    leaving = toF32(getLane(input, form.bytes, lane), form.bytes);
  }
  std::rotate(accumulators.begin(), accumulators.begin() + 2,
              accumulators.end());
  return result;
}

std::optional<Words> FloatUnit::execute(const InstructionForm &form,
                                        const Words &a, const Words &b,
                                        bool isResultUsed) {
  using enum Opcode;
  Words result{};
  unsigned bytes = form.bytes;
  auto lane = [&](unsigned index) {
    return getLane(a, bytes, index % form.lanes);
  };
  switch (form.opcode) {
  case Widen:
    for (unsigned i = 0; i < form.lanes; ++i)
      result[i] = toF32(lane(i), 2);
    return result;
  case Narrow:
    for (unsigned i = 0; i < std::max<unsigned>(form.lanes, 2); ++i)
      setLane(result, 2, i, fromF32(lane(i), 2));
    return result;
  case SumOfPairs:
    for (unsigned i = 0; i < form.lanes / 2; ++i)
      result[i] = compute(FloatOpcode::Add, 4, toF32(lane(2 * i), 2),
                          toF32(lane(2 * i + 1), 2));
    return result;
  case MaxOfPairs:
    for (unsigned i : {0, 1})
      setLane(result, 2, i, computeLane(FMax, 2, lane(2 * i), lane(2 * i + 1)));
    return result;
  case FClamp:
    for (unsigned i = 0; i < form.lanes; ++i) {
      uint32_t raised = computeLane(FMax, bytes, lane(i), getLane(b, bytes, 0));
      setLane(result, bytes, i,
              computeLane(FMin, bytes, raised, getLane(b, bytes, 1)));
    }
    return result;
  case AddProducts:
  case AddDotProducts:
  case AddLanes:
  case AddMagnitudes:
  case AddSquares:
    if (accumulate(form, a, b))
      return result;
    problem = kUndefinedAccumulator;
    return std::nullopt;
  case ShiftAccumulators:
    return shiftAccumulators(form, a, isResultUsed);
  case RoundToInteger:
    if (b[0] > 4) {
      problem = "names no rounding mode";
      return std::nullopt;
    }
    [[fallthrough]];
  default:
    for (unsigned i = 0; i < form.lanes; ++i)
      setLane(result, bytes, i,
              computeLane(form.opcode, bytes, lane(i), getLane(b, bytes, i)));
    return result;
  }
}
