//===- IntegerFactsTest.cpp - Transfer rules, exhaustively ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/IntegerFacts.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"
#include "gtest/gtest.h"

#include <set>
#include <vector>

using namespace mlir::tile;
using llvm::APInt;

namespace {

/// Facts, with the values that they were made to describe.
struct Described {
  IntegerFacts facts;
  std::vector<int64_t> values;
};

} // namespace

static APInt toAPInt(unsigned bits, int64_t value) {
  return {bits, static_cast<uint64_t>(value), /*isSigned=*/true,
          /*implicitTrunc=*/true};
}

static bool admits(const IntegerFacts &facts, int64_t value) {
  APInt wrapped = toAPInt(facts.getBits(), value);
  return facts.getRange().contains(wrapped) &&
         facts.getCongruence().contains(wrapped.getSExtValue());
}

/// Every set that a range, wrapped or not, and a congruence can describe.
static std::vector<Described> describeAll(unsigned bits) {
  int64_t count = int64_t{1} << bits;
  std::vector<Described> all;
  std::set<std::vector<int64_t>> seen;
  for (int64_t size : llvm::seq<int64_t>(1, count + 1)) {
    for (int64_t first : llvm::seq(count)) {
      auto range = llvm::ConstantRange::getNonEmpty(
          toAPInt(bits, first), toAPInt(bits, first + size));
      for (int64_t modulus : llvm::seq<int64_t>(1, count)) {
        Congruence congruence =
            Congruence::get(modulus, llvm::SignExtend64(first, bits));
        std::vector<int64_t> values;
        for (int64_t value : llvm::seq(-count / 2, count / 2))
          if (range.contains(toAPInt(bits, value)) &&
              congruence.contains(value))
            values.push_back(value);
        if (seen.insert(values).second)
          all.push_back({IntegerFacts(range, congruence), values});
      }
    }
  }
  return all;
}

/// The result in unbounded integers, or nothing where it is unspecified.
static std::optional<int64_t> evaluate(IntegerOp op, unsigned bits, int64_t x,
                                       int64_t y) {
  int64_t ux = x & llvm::maxUIntN(bits), uy = y & llvm::maxUIntN(bits);
  bool dividesSigned = y != 0 && (x != llvm::minIntN(bits) || y != -1);
  auto when = [](bool isDefined, auto compute) {
    return isDefined ? std::optional<int64_t>(compute()) : std::nullopt;
  };
  switch (op) {
  case IntegerOp::Add:
    return x + y;
  case IntegerOp::Sub:
    return x - y;
  case IntegerOp::Mul:
    return x * y;
  case IntegerOp::DivS:
    return when(dividesSigned, [&] { return x / y; });
  case IntegerOp::DivU:
    return when(y != 0, [&] { return ux / uy; });
  case IntegerOp::CeilDivS:
    return when(dividesSigned, [&] { return llvm::divideCeilSigned(x, y); });
  case IntegerOp::CeilDivU:
    return when(y != 0, [&] { return (ux + uy - 1) / uy; });
  case IntegerOp::FloorDivS:
    return when(dividesSigned, [&] { return llvm::divideFloorSigned(x, y); });
  case IntegerOp::RemS:
    return when(dividesSigned, [&] { return x % y; });
  case IntegerOp::RemU:
    return when(y != 0, [&] { return ux % uy; });
  case IntegerOp::And:
    return x & y;
  case IntegerOp::Or:
    return x | y;
  case IntegerOp::Xor:
    return x ^ y;
  case IntegerOp::ShL:
    return when(uy < bits, [&] { return x * (int64_t{1} << uy); });
  case IntegerOp::ShRS:
    return when(uy < bits, [&] { return x >> uy; });
  case IntegerOp::ShRU:
    return when(uy < bits, [&] { return ux >> uy; });
  case IntegerOp::MinS:
    return std::min(x, y);
  case IntegerOp::MinU:
    return std::min(ux, uy);
  case IntegerOp::MaxS:
    return std::max(x, y);
  case IntegerOp::MaxU:
    return std::max(ux, uy);
  }
  llvm_unreachable("unknown integer op");
}

static void checkOp(IntegerOp op, const Described &lhs, const Described &rhs) {
  unsigned bits = lhs.facts.getBits();
  IntegerFacts result = IntegerFacts::apply(op, lhs.facts, rhs.facts);
  bool isExact = (op <= IntegerOp::Mul || op == IntegerOp::ShL) &&
                 IntegerFacts::neverWraps(op, lhs.facts, rhs.facts);
  for (int64_t x : lhs.values) {
    for (int64_t y : rhs.values) {
      std::optional<int64_t> exact = evaluate(op, bits, x, y);
      bool holds = exact ? admits(result, *exact) &&
                               (!isExact || llvm::isIntN(bits, *exact))
                         : result.getRange().isFullSet() &&
                               result.getCongruence() == Congruence();
      ASSERT_TRUE(holds) << "op " << static_cast<int>(op) << " on i" << bits
                         << ": " << x << ", " << y;
    }
  }
}

TEST(IntegerFacts, EveryRuleAdmitsEveryResult) {
  for (unsigned bits : {1, 2, 3, 4}) {
    std::vector<Described> all = describeAll(bits);
    for (int op = 0; op <= static_cast<int>(IntegerOp::MaxU); ++op)
      for (const Described &lhs : all)
        for (const Described &rhs : all)
          ASSERT_NO_FATAL_FAILURE(
              checkOp(static_cast<IntegerOp>(op), lhs, rhs));
  }
}

TEST(IntegerFacts, CastsAdmitEveryResult) {
  for (const auto &[facts, values] : describeAll(4)) {
    for (int64_t value : values) {
      for (unsigned bits : {1, 2, 3, 4, 5, 64}) {
        ASSERT_TRUE(admits(facts.cast(bits, /*isSigned=*/true), value));
        ASSERT_TRUE(admits(facts.cast(bits, /*isSigned=*/false), value & 15));
      }
    }
  }
}

TEST(IntegerFacts, JoinAdmitsEitherAndMeetAdmitsBoth) {
  std::vector<Described> all = describeAll(4);
  for (const Described &lhs : all) {
    for (const Described &rhs : all) {
      IntegerFacts joined = lhs.facts.join(rhs.facts),
                   met = lhs.facts.meet(rhs.facts);
      for (int64_t value : lhs.values) {
        ASSERT_TRUE(admits(joined, value));
        ASSERT_TRUE(!admits(rhs.facts, value) || admits(met, value));
      }
    }
  }
}

TEST(IntegerFacts, KeepsAnOddModulusOnlyWithoutWrapping) {
  IntegerFacts width = IntegerFacts::getBetween(64, 3027, 3027);
  auto getRowStarts = [&](int64_t lastRow) {
    return IntegerFacts::apply(IntegerOp::Mul,
                               IntegerFacts::getBetween(64, 0, lastRow), width)
        .getCongruence();
  };
  EXPECT_EQ(getRowStarts(1000), Congruence::getMultipleOf(3027));
  EXPECT_EQ(getRowStarts(INT64_MAX), Congruence());
}

TEST(IntegerFacts, SurvivesTheEndsOf64Bits) {
  const int64_t ends[] = {INT64_MIN, INT64_MIN + 1, -1, 0, 3, INT64_MAX};
  for (int64_t x : ends) {
    for (int64_t y : ends) {
      APInt lhs = toAPInt(64, x), rhs = toAPInt(64, y);
      auto apply = [&](IntegerOp op) {
        return IntegerFacts::apply(op, IntegerFacts::getConstant(lhs),
                                   IntegerFacts::getConstant(rhs));
      };
      EXPECT_TRUE(admits(apply(IntegerOp::Add), (lhs + rhs).getSExtValue()));
      EXPECT_TRUE(admits(apply(IntegerOp::Sub), (lhs - rhs).getSExtValue()));
      EXPECT_TRUE(admits(apply(IntegerOp::Mul), (lhs * rhs).getSExtValue()));
      EXPECT_TRUE(admits(apply(IntegerOp::Xor), x ^ y));
    }
  }
}
