//===- ExpandMathTest.cpp - Accuracy of the math expansions ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// The emulator rounds native instructions correctly. These tests interpret the
// expansions with each one off, either way, by the most that its manual allows.

#include "Conversion/ExpandMath/ExpandMath.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include "gtest/gtest.h"

#include <cfloat>
#include <cmath>
#include <map>

using namespace mlir;

namespace {

/// An f32, an i32 or an i1.
struct Word {
  uint32_t bits = 0;

  Word() = default;
  Word(uint32_t bits) : bits(bits) {}
  Word(bool value) : bits(value) {}
  Word(float value) : bits(llvm::bit_cast<uint32_t>(value)) {}
  float real() const { return llvm::bit_cast<float>(bits); }
};
using Batch = std::vector<Word>;

double getUlp(double value) {
  constexpr uint64_t kExponent = uint64_t{0x7ff} << 52;
  auto power =
      llvm::bit_cast<double>(llvm::bit_cast<uint64_t>(value) & kExponent);
  return std::max<double>(power, FLT_MIN) * FLT_EPSILON;
}

float flush(float x) { return std::abs(x) < FLT_MIN ? std::copysign(0, x) : x; }

/// The float furthest from `exact` within `error`, which has a sign.
float perturb(double exact, double error) {
  if (!std::isnormal(static_cast<float>(exact)))
    return flush(exact);
  float result = exact + error;
  if (std::abs(result - exact) > std::abs(error))
    result = std::nextafter(result, error > 0 ? -INFINITY : INFINITY);
  return flush(result);
}

/// The bounds are those of the PTX instructions, in docs/targets.md.
Batch runNative(Operation *op, Batch values, double sign) {
  auto apply = [&](auto function, auto bound) {
    for (Word &x : values) {
      double exact = function(static_cast<double>(flush(x.real())));
      x = perturb(exact, sign * bound(exact));
    }
  };
  auto relative = [](double log2Error) {
    return [factor = std::exp2(log2Error)](double y) {
      return factor * std::abs(y);
    };
  };
  if (isa<math::Exp2Op>(op))
    apply([](double x) { return std::exp2(x); },
          [](double y) { return 2.5 * getUlp(y); });
  else if (isa<math::Log2Op>(op))
    apply([](double x) { return std::log2(x); },
          [](double y) { return 0x1p-22 * std::max(1.0, std::abs(y)); });
  else if (isa<math::RsqrtOp>(op))
    apply([](double x) { return 1 / std::sqrt(x); }, relative(-22.9));
  else if (isa<math::SqrtOp>(op))
    apply([](double x) { return std::sqrt(x); }, relative(-23));
  else if (isa<arith::DivFOp>(op) &&
           matchPattern(op->getOperand(0), m_OneFloat()))
    apply([](double x) { return 1 / x; }, getUlp);
  else
    ADD_FAILURE() << op->getName().getStringRef().str() << " is not native";
  return values;
}

Batch runExact(Operation *op, ArrayRef<const Batch *> operands, size_t size) {
  auto map = [&](auto function) {
    const Word *x = operands.front()->data(), *z = operands.back()->data();
    const Word *y = operands[operands.size() / 2]->data();
    Batch result(size);
    for (size_t i = 0; i < size; ++i)
      result[i] = function(x[i], y[i], z[i]);
    return result;
  };
#define RULE(OpT, EXPRESSION)                                                  \
  if (isa<OpT>(op))                                                            \
  return map([](Word x, Word y, Word z) -> Word { return EXPRESSION; })
  RULE(arith::AddFOp, x.real() + y.real());
  RULE(arith::AndIOp, x.bits & y.bits);
  RULE(arith::BitcastOp, x);
  RULE(arith::MaxNumFOp, std::fmax(x.real(), y.real()));
  RULE(arith::MinNumFOp, std::fmin(x.real(), y.real()));
  RULE(arith::MulFOp, x.real() * y.real());
  RULE(arith::SelectOp, x.bits ? y : z);
  RULE(arith::ShLIOp, x.bits << y.bits);
  RULE(arith::SIToFPOp, static_cast<float>(static_cast<int32_t>(x.bits)));
  RULE(arith::SubFOp, x.real() - y.real());
  RULE(arith::SubIOp, x.bits - y.bits);
  RULE(math::AbsFOp, std::abs(x.real()));
  RULE(math::CopySignOp, std::copysign(x.real(), y.real()));
  RULE(math::FmaOp, std::fma(x.real(), y.real(), z.real()));
  if (auto compare = dyn_cast<arith::CmpFOp>(op))
    if (compare.getPredicate() == arith::CmpFPredicate::OLT)
      RULE(arith::CmpFOp, x.real() < y.real());
#undef RULE

  APInt integer;
  APFloat real(0.0f);
  if (matchPattern(op, m_ConstantInt(&integer)))
    return Batch(size, static_cast<uint32_t>(integer.getZExtValue()));
  if (matchPattern(op, m_ConstantFloat(&real)))
    return Batch(size, real.convertToFloat());
  ADD_FAILURE() << "no rule for " << op->getName().getStringRef().str();
  return Batch(size);
}

/// Bit n of `signs` is the direction in which the nth native instruction errs.
Batch interpret(Block &body, const Batch &input, unsigned signs) {
  std::map<void *, Batch> values;
  auto at = [&](Value value) -> Batch & {
    return values[value.getAsOpaquePointer()];
  };
  at(body.getArgument(0)) = input;
  for (Operation &op : body.without_terminator()) {
    auto operands = llvm::map_to_vector(
        op.getOperands(), [&](Value x) -> const Batch * { return &at(x); });
    if (tile::isApproximate(&op)) {
      at(op.getResult(0)) =
          runNative(&op, *operands.back(), signs & 1 ? 1 : -1);
      signs >>= 1;
    } else {
      at(op.getResult(0)) = runExact(&op, operands, input.size());
    }
  }
  return at(body.getTerminator()->getOperand(0));
}

/// NaN, infinities and zeros must be met exactly, and so must every sign.
double getUlpError(float actual, double exact) {
  if (std::isnan(exact) || std::isnan(actual))
    return std::isnan(exact) == std::isnan(actual) ? 0 : INFINITY;
  if (std::signbit(exact) != std::signbit(actual))
    return INFINITY;
  if (exact == 0 || std::isinf(actual))
    return actual == static_cast<float>(exact) ? 0 : INFINITY;
  return std::isinf(exact) ? INFINITY
                           : std::abs(actual - exact) / getUlp(exact);
}

struct Function {
  const char *name;
  const char *op;
  double (*exact)(double);
};

class Accuracy : public testing::TestWithParam<Function> {
protected:
  void SetUp() override {
    context.loadDialect<arith::ArithDialect, func::FuncDialect,
                        math::MathDialect>();
    std::string source = llvm::formatv(R"(
      func.func @f(%x: f32) -> f32 {{
        %one = arith.constant 1.0 : f32
        %y = {0} : f32
        return %y : f32
      })",
                                       GetParam().op);
    module = parseSourceString<ModuleOp>(source, &context);
    ASSERT_TRUE(module);
    tile::expandMath(*module);
  }

  void TearDown() override {
    EXPECT_LE(worstError, 4) << "at " << std::hexfloat << worstInput;
    std::cout << GetParam().name << ": " << worstError << " ulp\n";
  }

  void check(const Batch &input) {
    Block &body = cast<func::FuncOp>(module->front()).front();
    std::vector<double> exact;
    for (Word x : input)
      exact.push_back(GetParam().exact(x.real()));
    auto natives = llvm::count_if(
        body, [](Operation &op) { return tile::isApproximate(&op); });
    for (unsigned signs = 0; signs < 1u << natives; ++signs) {
      Batch output = interpret(body, input, signs);
      for (size_t i = 0; i < input.size(); ++i) {
        double error = getUlpError(output[i].real(), exact[i]);
        if (error > worstError) {
          worstError = error;
          worstInput = input[i].real();
        }
      }
    }
  }

  /// Checks every `step`th bit pattern from `first` to `last`.
  void sweep(Word first, Word last, uint32_t step) {
    Batch input;
    for (uint64_t bits = first.bits; bits <= last.bits; bits += step) {
      input.emplace_back(static_cast<uint32_t>(bits));
      if (input.size() == 1024)
        check(std::exchange(input, {}));
    }
    check(input);
  }

private:
  MLIRContext context{MLIRContext::Threading::DISABLED};
  OwningOpRef<ModuleOp> module;
  double worstError = 0;
  float worstInput = 0;
};

TEST_P(Accuracy, Sampled) {
  sweep(0u, ~0u, 200003);
  sweep(0.25f, 4.0f, 2003);
  // Special values, and both sides of each place where an expansion switches.
  for (float edge : {0.0f, FLT_MIN, 0.625f, 2.0f / 3, 0.75f, 1.0f, 4.0f / 3,
                     64.0f, 87.33655f, 88.72284f, 103.97208f, 126.0f, 128.0f,
                     150.0f, 0x1p126f, INFINITY})
    for (Word centre : {edge, -edge})
      sweep(std::max(centre.bits, 8u) - 8, centre.bits + 8, 1);
}

// Takes minutes; --gtest_also_run_disabled_tests runs it.
TEST_P(Accuracy, DISABLED_Dense) {
  sweep(0u, ~0u, 251);
  sweep(0.125f, 4.0f, 1);
}

const Function kFunctions[] = {
    {"erf", "math.erf %x", std::erf},
    {"exp", "math.exp %x", std::exp},
    {"exp2", "math.exp2 %x", std::exp2},
    {"log", "math.log %x", std::log},
    {"log2", "math.log2 %x", std::log2},
    {"log10", "math.log10 %x", std::log10},
    {"reciprocal", "arith.divf %one, %x fastmath<arcp>",
     [](double x) { return 1 / x; }},
    {"rsqrt", "math.rsqrt %x", [](double x) { return 1 / std::sqrt(x); }},
    {"sqrt", "math.sqrt %x", std::sqrt},
    {"tanh", "math.tanh %x", std::tanh},
};

INSTANTIATE_TEST_SUITE_P(ExpandMath, Accuracy, testing::ValuesIn(kFunctions),
                         [](const auto &info) { return info.param.name; });

} // namespace
