//===- LayoutTest.cpp - The layout algebra against enumeration ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Layout.h"
#include "Analysis/Route.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/MLIRContext.h"
#include "llvm/ADT/Sequence.h"
#include "gtest/gtest.h"

#include <map>
#include <set>

using namespace mlir;
using namespace mlir::tile;

using Point = SmallVector<int64_t>;

namespace {

struct Case {
  Point shape;
  Layout layout;

  int64_t getRank() const { return shape.size(); }
};

} // namespace

static constexpr int64_t kLanes = 8;

static std::vector<Case> getCases() {
  std::vector<Case> cases;
  for (const Point &shape : std::vector<Point>{
           {1}, {7}, {100}, {1, 8}, {5, 3}, {16, 12}, {3, 1, 10}, {4, 5, 6}}) {
    auto order = llvm::to_vector(llvm::seq<int64_t>(shape.size()));
    do {
      for (int64_t run : {1, 2, 4})
        for (int64_t subgroups : {1, 3, 4, 6})
          for (int64_t leadingLanes : {int64_t{2}, kLanes})
            cases.push_back(
                {shape, Layout::getBlocked(shape, order, run, kLanes, subgroups,
                                           leadingLanes)});
    } while (std::next_permutation(order.begin(), order.end()));
  }
  // The accumulator of mma.sync, whose digits interleave in both dimensions.
  cases.push_back({{32, 8},
                   {.registers = {{2, 1, 1}, {2, 0, 8}},
                    .lanes = {{4, 1, 2}, {8, 0, 1}},
                    .subgroups = {{2, 0, 16}}}});
  return cases;
}

/// The coordinates in each register of one thread.
static std::vector<Point> getHeld(const Layout &layout, int64_t rank,
                                  int64_t thread) {
  std::vector<Point> held;
  for (int64_t reg : llvm::seq(layout.getNumRegisters()))
    held.push_back(layout.getCoordinates(rank, reg,
                                         thread % layout.getNumLanes(),
                                         thread / layout.getNumLanes()));
  return held;
}

static int64_t countThreads(const Layout &layout) {
  return layout.getNumLanes() * layout.getNumSubgroups();
}

static std::set<Point> dropAxis(const std::vector<Point> &points,
                                int64_t axis) {
  std::set<Point> rest;
  for (Point point : points) {
    point.erase(point.begin() + axis);
    rest.insert(point);
  }
  return rest;
}

static std::string getError(const Layout &layout, ArrayRef<int64_t> shape) {
  return llvm::toString(layout.verify(shape));
}

TEST(Layout, HoldsEveryElementEquallyOften) {
  for (const Case &test : getCases()) {
    const Layout &layout = test.layout;
    ASSERT_EQ(getError(layout, test.shape), "");
    std::map<Point, int64_t> holders;
    Point reach(test.getRank(), 0);
    for (int64_t thread : llvm::seq(countThreads(layout))) {
      for (const Point &point : getHeld(layout, test.getRank(), thread)) {
        if (llvm::equal(point, test.shape, std::less<>()))
          ++holders[point];
        for (auto [most, coordinate] : llvm::zip_equal(reach, point))
          most = std::max(most, coordinate);
      }
    }
    ASSERT_EQ(std::ssize(holders), llvm::product_of(test.shape));
    ASSERT_TRUE(llvm::all_equal(llvm::make_second_range(holders)));
    ASSERT_EQ(layout.isReplicated(), holders.begin()->second > 1);
    for (int64_t dim : llvm::seq(test.getRank()))
      ASSERT_EQ(layout.getCoverage(dim), reach[dim] + 1);
  }
}

TEST(Layout, RunsAreAlignedNeighbours) {
  for (const Case &test : getCases()) {
    int64_t run = test.layout.getRunLength(), dim = test.layout.getRunDim();
    for (int64_t thread : llvm::seq(run > 1 ? countThreads(test.layout) : 0)) {
      std::vector<Point> held = getHeld(test.layout, test.getRank(), thread);
      for (int64_t reg : llvm::seq(std::ssize(held))) {
        Point expected = held[reg - reg % run];
        ASSERT_EQ(expected[dim] % run, 0);
        expected[dim] += reg % run;
        ASSERT_EQ(held[reg], expected);
      }
    }
  }
}

TEST(Layout, CanonicalFormPlacesAlike) {
  Layout split = {.registers = {{2, 0, 1}, {1, 1, 7}, {2, 0, 2}},
                  .lanes = {{2, 1, 0}, {2, 0, 0}, {2, 0, 4}},
                  .subgroups = {{3, 1, 1}}};
  Layout merged = {.registers = {{4, 0, 1}},
                   .lanes = {{4, 0, 0}, {2, 0, 4}},
                   .subgroups = {{3, 1, 1}}};
  EXPECT_EQ(split.canonicalize(), merged);
  for (int64_t thread : llvm::seq(countThreads(split)))
    EXPECT_EQ(getHeld(split, 2, thread), getHeld(merged, 2, thread));
}

TEST(Layout, ReducingKeepsEachThreadOnItsOtherCoordinates) {
  for (const Case &test : getCases()) {
    int64_t rank = test.getRank();
    for (int64_t axis : llvm::seq(rank)) {
      Layout dropped = test.layout.dropDim(rank, axis),
             partial = test.layout.reduceWithinSubgroups(axis);
      for (int64_t thread : llvm::seq(countThreads(test.layout))) {
        std::set<Point> rest =
            dropAxis(getHeld(test.layout, rank, thread), axis);
        std::vector<Point> held = getHeld(dropped, rank - 1, thread);
        ASSERT_EQ(held.size(), rest.size());
        ASSERT_EQ(std::set<Point>(held.begin(), held.end()), rest);
        ASSERT_EQ(dropAxis(getHeld(partial, rank, thread), axis), rest);
      }
    }
  }
}

TEST(Layout, GatheringGivesEachSubgroupTheWholeAxis) {
  for (const Case &test : getCases()) {
    for (int64_t axis : llvm::seq(test.getRank())) {
      Point shape = test.shape;
      shape[axis] = test.layout.reduceWithinSubgroups(axis).getCoverage(axis);
      for (int64_t maxLanes : {int64_t{1}, kLanes}) {
        Layout gathered = test.layout.gatherAxis(axis, shape[axis], maxLanes);
        ASSERT_EQ(getError(gathered, shape), "");
        ASSERT_EQ(getReach(gathered.subgroups, axis), 0);
        ASSERT_EQ(gathered.dropDim(test.getRank(), axis),
                  test.layout.dropDim(test.getRank(), axis));
      }
    }
  }
}

TEST(Layout, PadsAPrimeWidthOnlyToTheNextThreadCount) {
  EXPECT_EQ(Layout::getBlocked({4099}, {0}, 1, 32, 8).getCoverage(0), 4352);
}

TEST(Layout, RefusesGapsOverlapsAndShortfalls) {
  EXPECT_NE(getError({.registers = {{2, 0, 1}}, .lanes = {{4, 0, 4}}}, {8}),
            "");
  EXPECT_NE(getError({.registers = {{2, 0, 1}}, .lanes = {{4, 0, 1}}}, {4}),
            "");
  EXPECT_NE(getError({.lanes = {{4, 0, 1}}}, {5}), "");
  EXPECT_NE(getError({.lanes = {{4, 1, 1}}}, {1}), "");
  EXPECT_NE(getError({.lanes = {{INT64_MAX, 0, 1}, {4, 0, 0}}}, {4}), "");
}

static bool isInside(const Point &point, ArrayRef<int64_t> shape) {
  return llvm::equal(point, shape, std::less<>());
}

static std::vector<Point> getShapesOfSize(int64_t size) {
  std::vector<Point> shapes = {{size}};
  for (int64_t first = 1; first <= size; ++first)
    for (int64_t last : {1, 2, 3, 4})
      if (size % (first * last) == 0)
        shapes.push_back({first, size / first / last, last});
  return shapes;
}

TEST(Layout, ReshapesWithoutMovingAnElement) {
  int64_t found = 0;
  for (const Case &test : getCases()) {
    for (const Point &shape : getShapesOfSize(llvm::product_of(test.shape))) {
      std::optional<Layout> reshaped = test.layout.reshape(test.shape, shape);
      if (!reshaped)
        continue;
      ++found;
      ASSERT_EQ(getError(*reshaped, shape), "");
      Point oldStrides = computeStrides(test.shape),
            newStrides = computeStrides(shape);
      for (int64_t thread : llvm::seq(countThreads(test.layout))) {
        for (auto [before, after] :
             llvm::zip_equal(getHeld(test.layout, test.getRank(), thread),
                             getHeld(*reshaped, std::ssize(shape), thread))) {
          ASSERT_EQ(isInside(before, test.shape), isInside(after, shape));
          if (isInside(after, shape))
            ASSERT_EQ(linearize(before, oldStrides),
                      linearize(after, newStrides));
        }
      }
    }
  }
  EXPECT_GT(found, 1000);
}

TEST(Layout, CoarsensToWhatEachThreadTouched) {
  for (const Case &test : getCases()) {
    for (int64_t axis : llvm::seq(test.getRank())) {
      int64_t length = test.layout.getSegment(axis).getLength();
      ASSERT_TRUE(test.layout.coarsen(axis, length));
      for (int64_t factor : {int64_t{2}, int64_t{3}, length}) {
        std::optional<Layout> coarse = test.layout.coarsen(axis, factor);
        if (!coarse)
          continue;
        for (int64_t thread : llvm::seq(countThreads(test.layout))) {
          std::set<Point> touched;
          for (Point point : getHeld(test.layout, test.getRank(), thread)) {
            point[axis] /= factor;
            touched.insert(point);
          }
          std::vector<Point> held = getHeld(*coarse, test.getRank(), thread);
          ASSERT_EQ(std::set<Point>(held.begin(), held.end()), touched);
        }
      }
    }
  }
}

TEST(Layout, StaysValidWhenAdapted) {
  for (const Case &test : getCases()) {
    Layout hidden = test.layout.hideReplicas();
    ASSERT_EQ(getError(hidden, test.shape), "");
    ASSERT_FALSE(hidden.isReplicated());
    for (int64_t axis : llvm::seq(test.getRank())) {
      ASSERT_EQ(getError(test.layout.packRegisters(axis), test.shape), "");
      for (int64_t extent : {1, 2, 5, 200}) {
        Point shape = test.shape;
        shape[axis] = extent;
        Layout fitted = test.layout.fitTo(shape);
        ASSERT_EQ(getError(fitted, shape), "");
        ASSERT_EQ(countThreads(fitted), countThreads(test.layout));
      }
    }
  }
}

TEST(Route, UsesTheCheapestMeans) {
  Point shape = {32};
  Layout pairs = {{{2, 0, 1}}, {{8, 0, 2}}, {{2, 0, 16}}};
  Layout singles = {{{2, 0, 8}}, {{8, 0, 1}}, {{2, 0, 16}}};
  Layout interleaved = {{{2, 0, 16}}, {{8, 0, 1}}, {{2, 0, 8}}};
  Layout everywhere = {{{32, 0, 1}}, {{8, 0, 0}}, {{2, 0, 0}}};
  auto countShuffles = [&](const Layout &from, const Layout &to) {
    std::optional<Route> route = Route::find({{shape, from}, {shape, to}});
    return route ? route->countShuffles() : -1;
  };
  EXPECT_EQ(countShuffles(pairs, pairs), 0);
  EXPECT_EQ(countShuffles(everywhere, pairs), 0);
  EXPECT_EQ(countShuffles(pairs, singles), 4);
  EXPECT_EQ(countShuffles(pairs, interleaved), -1);
  EXPECT_EQ(countShuffles(pairs, everywhere), -1);
}

TEST(Route, PicksARowBeforeItShuffles) {
  MLIRContext context;
  Point block = {8, 4}, row = {4};
  Layout layout = {{{4, 0, 2}}, {{4, 1, 1}, {2, 0, 1}}, {}};
  auto map = AffineMap::get(
      1, 1, {getAffineSymbolExpr(0, &context), getAffineDimExpr(0, &context)},
      &context);
  Route route =
      Route::find({{block, layout}, {row, layout.dropDim(2, 0)}, map}).value();
  EXPECT_EQ(route.countShuffles(), 1);
  EXPECT_EQ(route.countSelects(), 3);
}

TEST(Route, FindsRunsThatStayAligned) {
  MLIRContext context;
  AffineExpr i, j, offset = getAffineSymbolExpr(0, &context);
  bindDims(&context, i, j);
  auto find = [&](ArrayRef<AffineExpr> results) {
    return findRunDim(AffineMap::get(2, 1, results, &context), 1, 4);
  };
  EXPECT_EQ(find({j + 8, i + offset}), 0);
  EXPECT_EQ(find({(i * 12 + j).floorDiv(8), (i * 12 + j) % 8}), 1);
  EXPECT_EQ(find({(i * 10 + j).floorDiv(8), (i * 10 + j) % 8}), -1);
  EXPECT_EQ(find({i, j + 2}), -1);
  EXPECT_EQ(find({i, j + offset}), -1);
  EXPECT_EQ(find({i, j * 2}), -1);
  EXPECT_EQ(find({j, j}), -1);
}
