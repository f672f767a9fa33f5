//===- PlannerTest.cpp - Footprints, windows and rounds -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/IPU/Planner.h"

#include "gtest/gtest.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/Sequence.h"

using namespace mlir::tile::ipu;
using Kind = Step::Kind;

static constexpr unsigned kBits = 3;

static std::vector<Interval> getAllIntervals() {
  std::vector<Interval> all;
  for (int64_t min = -4; min < 4; ++min)
    for (int64_t max = min; max < 4; ++max)
      all.push_back({min, max});
  return all;
}

/// Nothing where the result is unspecified, and so has been guarded against.
static std::optional<int64_t> compute(Kind kind, int64_t x, int64_t y) {
  using llvm::APInt;
  APInt a(kBits, x, /*isSigned=*/true), b(kBits, y, /*isSigned=*/true);
  if (Kind::Div <= kind && kind <= Kind::Rem &&
      (y == 0 || (x == -4 && y == -1)))
    return std::nullopt;
  auto divide = [&](APInt::Rounding rounding) {
    return llvm::APIntOps::RoundingSDiv(a, b, rounding).getSExtValue();
  };
  switch (kind) {
    // clang-format off
  case Kind::Add:        return (a + b).getSExtValue();
  case Kind::Sub:        return (a - b).getSExtValue();
  case Kind::Mul:        return (a * b).getSExtValue();
  case Kind::Div:        return divide(APInt::Rounding::TOWARD_ZERO);
  case Kind::FloorDiv:   return divide(APInt::Rounding::DOWN);
  case Kind::CeilDiv:    return divide(APInt::Rounding::UP);
  case Kind::Rem:        return a.srem(b).getSExtValue();
  case Kind::Min:        return std::min(x, y);
  case Kind::Max:        return std::max(x, y);
  case Kind::And:        return x & y;
  case Kind::Or:         return x | y;
  case Kind::Xor:        return x ^ y;
  case Kind::Less:       return -(x < y);
  case Kind::Equal:      return -(x == y);
  case Kind::PowerOfTwo: return APInt(kBits, 1).shl(a).getSExtValue();
  default:               return std::nullopt;
    // clang-format on
  }
}

static bool contains(Interval interval, int64_t value) {
  return interval.min <= value && value <= interval.max;
}

static auto getValues(Interval interval) {
  return llvm::seq_inclusive(interval.min, interval.max);
}

TEST(IPUFootprint, StepsCoverEveryValue) {
  for (Interval a : getAllIntervals())
    for (Interval b : getAllIntervals())
      for (int number = int(Kind::Add); number <= int(Kind::PowerOfTwo);
           ++number) {
        auto kind = static_cast<Kind>(number);
        Interval result = apply(kind, kBits, a, b, {}, kBits);
        for (int64_t x : getValues(a))
          for (int64_t y : getValues(b))
            ASSERT_TRUE(
                contains(result, compute(kind, x, y).value_or(result.min)))
                << "kind " << number << " of " << x << " and " << y;
      }
}

TEST(IPUFootprint, ConversionsCoverEveryValue) {
  for (Interval a : getAllIntervals())
    for (unsigned bits : {1, 2, 3, 64})
      for (int64_t x : getValues(a)) {
        EXPECT_TRUE(contains(apply(Kind::Convert, bits, a, {}, {}, kBits),
                             llvm::SignExtend64(x, bits)));
        EXPECT_TRUE(
            contains(apply(Kind::ConvertUnsigned, bits, a, {}, {}, kBits),
                     llvm::SignExtend64(x & 7, bits)));
      }
}

TEST(IPUFootprint, CountersCoverEveryTrip) {
  for (Interval lower : getAllIntervals())
    for (Interval upper : getAllIntervals())
      for (Interval step : {Interval{1, 1}, {3, 3}, {2, 3}}) {
        Interval counter = apply(Kind::Counter, 3, lower, upper, step, kBits);
        for (int64_t first : getValues(lower))
          for (int64_t by : getValues(step))
            for (int64_t value = first; value < upper.max; value += by)
              ASSERT_TRUE(contains(counter, value));
      }
  EXPECT_EQ(apply(Kind::Counter, 64, {1, 1}, {20, 20}, {8, 8}, 64).max, 17);
}

namespace {
/// A launch on buffers of words, all in one allocation.
struct IPUPlanner : testing::Test {
  static constexpr uint64_t kBase = uint64_t{1} << 40, kBytes = 1 << 22;

  int64_t add(Step step) {
    kernel.footprint.steps.push_back(step);
    return kernel.footprint.steps.size() - 1;
  }
  int64_t constant(int64_t value) {
    return add({Kind::Range, 64, value, value});
  }
  /// A block of `extent` at `step` times the program's id along `axis`.
  Access::Dimension along(int64_t axis, int64_t step, int64_t extent,
                          int64_t size, int64_t stride) {
    int64_t id = add({Kind::ProgramId, 64, axis});
    return {add({Kind::Mul, 64, id, constant(step)}), extent, constant(size),
            constant(stride)};
  }
  void access(uint64_t offset, bool isWrite,
              std::vector<Access::Dimension> dimensions) {
    auto buffer = static_cast<uint32_t>(parameters.size());
    parameters.push_back(kBase + offset);
    kernel.vertex.fields.push_back({VertexField::Kind::Buffer, buffer});
    kernel.footprint.accesses.push_back(
        {buffer, 4, isWrite, constant(-1), constant(0), std::move(dimensions)});
  }

  /// Returns the size of each round.
  std::vector<size_t> plan(std::array<uint32_t, 3> grid, uint32_t tiles) {
    Planner planner(kernel, parameters, grid, tiles, kTileBytes,
                    [](uint64_t) { return Span{kBase, kBase + kBytes}; });
    std::vector<size_t> sizes;
    for (std::vector<Placement> round;
         !(round = planner.planRound()).empty();) {
      sizes.push_back(round.size());
      last = round.back();
    }
    error = planner.getError();
    return sizes;
  }

  using Runs = std::vector<std::pair<uint64_t, uint32_t>>;
  static Runs getRuns(const std::vector<Transfer> &transfers) {
    Runs runs;
    for (Transfer transfer : transfers)
      runs.emplace_back(transfer.address - kBase, transfer.bytes);
    return runs;
  }

  MappedKernel kernel{.location = "here"};
  std::vector<uint64_t> parameters;
  Placement last;
  std::string error;
};
using Sizes = std::vector<size_t>;
} // namespace

TEST_F(IPUPlanner, InterleavedBlocksShareARound) {
  access(4, true, {along(1, 2, 2, 4, 7), along(0, 4, 4, 7, 1)});
  EXPECT_EQ(plan({2, 2, 1}, kTiles), Sizes{4});
  EXPECT_EQ(getRuns(last.outputs), (Runs{{4 + 18 * 4, 12}, {4 + 25 * 4, 12}}));
  EXPECT_EQ(last.state[0] + 18 * 4, last.outputs[0].offset);
  EXPECT_EQ(last.state[0] % kArenaAlignment, 4u);
  EXPECT_EQ(plan({2, 2, 1}, 3), (Sizes{3, 1}));
}

TEST_F(IPUPlanner, OnlyWritesKeepProgramsApart) {
  access(0, false, {along(0, 0, 100, 100, 1)});
  EXPECT_EQ(plan({3, 1, 1}, kTiles), Sizes{3});
  EXPECT_TRUE(last.outputs.empty());
  access(4096, true, {along(0, 4, 5, 100, 1)});
  EXPECT_EQ(plan({3, 1, 1}, kTiles), (Sizes{1, 1, 1}));
}

TEST_F(IPUPlanner, AliasesShareAWindow) {
  access(400, false, {along(0, 0, 10, 10, -1)});
  access(380, true, {along(0, 0, 10, 10, 1)});
  access(1 << 21, false, {along(0, 0, 1, 1, 1)});
  plan({1, 1, 1}, 1);
  EXPECT_EQ(getRuns(last.inputs), (Runs{{364, 56}, {1 << 21, 4}}));
  EXPECT_EQ(last.state[0] - last.state[1], 20u);
  EXPECT_LT(last.arenaBytes, 1024u);
}

TEST_F(IPUPlanner, PacksAMovableWindowThatNothingElseWrites) {
  constexpr int64_t stride = 100001;
  access(0, false, {along(0, 4, 4, 10, stride), along(0, 8, 8, 100, 1)});
  parameters.push_back(stride);
  kernel.vertex.fields.push_back({VertexField::Kind::Low, 1});
  kernel.footprint.windows.push_back({0, {1}});
  kernel.footprint.accesses.back().window = 0;
  // This lies between its rows.
  access(4 * (4 * stride + 16), true, {along(0, 0, 4, 4, 1)});
  EXPECT_EQ(plan({2, 1, 1}, 1), (Sizes{1, 1}));
  EXPECT_EQ(last.state[1], 9u);
  ASSERT_EQ(last.inputs.size(), 5u);
  Transfer lastRow = last.inputs[3];
  EXPECT_EQ(lastRow.address, kBase + 4 * (7 * stride + 8));
  EXPECT_EQ(lastRow.offset, last.state[0] + 4 * (7 * 9 + 8));
  EXPECT_EQ(last.state[0] % kArenaAlignment, 0u);

  parameters.back() -= 4;
  plan({2, 1, 1}, 1);
  EXPECT_TRUE(error.starts_with("here: program (1, 0, 0) needs 120")) << error;
}

TEST_F(IPUPlanner, WindowsStayInTheirAllocation) {
  access(kBytes - 8, true, {along(0, 0, 100, 100, 1)});
  plan({1, 1, 1}, 1);
  EXPECT_EQ(getRuns(last.outputs), (Runs{{kBytes - 8, 8}}));
}

TEST_F(IPUPlanner, RefusesWhatDoesNotFit) {
  EXPECT_EQ(plan({1 << 12, 1 << 12, 2}, kTiles), Sizes{});
  EXPECT_TRUE(error.starts_with("here: the grid has more than")) << error;
  access(0, false, {along(0, 0, 2, 2, 200000)});
  EXPECT_EQ(plan({1, 1, 1}, kTiles), Sizes{});
  EXPECT_TRUE(error.starts_with("here: program (0, 0, 0) needs 800")) << error;
}
