//===- ReferenceTest.cpp - Graphcore's compiler's output ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cmath>

using namespace mlir::tile::ipu;
using namespace mlir::tile::ipu::sim;
using llvm::APFloat;

static uint16_t toHalf(float value) {
  APFloat number(value);
  bool losesInfo = false;
  number.convert(APFloat::IEEEhalf(), APFloat::rmNearestTiesToEven, &losesInfo);
  return number.bitcastToAPInt().getZExtValue();
}

static float fromHalf(uint16_t bits) {
  return APFloat(APFloat::IEEEhalf(), llvm::APInt(16, bits)).convertToFloat();
}

namespace {
struct LayerNormApply : testing::Test {
  void SetUp() override {
    const char *folder = std::getenv("TILE_REFERENCE_DIR");
    if (!folder || !llvm::sys::fs::is_directory(folder))
      GTEST_SKIP() << "TILE_REFERENCE_DIR names no folder";
    auto file = llvm::MemoryBuffer::getFile(llvm::Twine(folder) +
                                            "/ipu/layernorm_apply.s");
    ASSERT_TRUE(file);
    image = orExit(assemble((*file)->getBuffer(), "layernorm_apply.s"));
  }

  void run(uint32_t rows, uint32_t width, uint32_t parts, uint32_t shift) {
    auto place = [](uint32_t slot) { return TestTile::kState + slot * 0x8000; };
    TestTile tile(image);
    tile.write<uint32_t>(TestTile::kState,
                         {place(1) + shift, place(2), place(3), place(4),
                          place(5), rows, width, parts});
    tile.write(place(1) + shift, x);
    tile.write(place(2), scale);
    tile.write(place(3), bias);
    tile.write(place(4), moments);
    workers = orExit(tile.run(kWorkers));
    y = tile.read<uint16_t>(place(5), x.size());
  }

  /// Checks the values too, and returns each worker's issue groups.
  std::vector<uint64_t> count(uint32_t rows, uint32_t width, uint32_t parts,
                              uint32_t shift = 0) {
    auto fill = [](size_t size, float step) {
      std::vector<uint16_t> halves(size);
      for (auto [i, half] : llvm::enumerate(halves))
        half = toHalf(2 * std::sin(step * (i + 1)));
      return halves;
    };
    x = fill(size_t{rows} * width, 1);
    scale = fill(width, 2);
    bias = fill(width, 3);
    // Every shard of row r has mean r / 4 and variance 2.
    moments.clear();
    for (uint32_t shard : llvm::seq(rows * parts)) {
      uint32_t row = shard / parts;
      moments.insert(moments.end(), {row / 4.0f, 2.0f * width});
    }
    run(rows, width, parts, shift);
    for (size_t i : llvm::seq(x.size())) {
      size_t row = i / width, column = i % width;
      double z = (fromHalf(x[i]) - row / 4.0) / std::sqrt(2.0);
      double expected = z * fromHalf(scale[column]) + fromHalf(bias[column]);
      EXPECT_NEAR(fromHalf(y[i]), expected, 4e-3 * (1 + std::fabs(expected)));
    }
    std::vector<uint64_t> groups;
    groups.reserve(workers.size());
    for (const WorkerResult &worker : workers)
      groups.push_back(worker.issueGroups);
    return groups;
  }

  Image image;
  std::vector<uint16_t> x, scale, bias, y;
  std::vector<float> moments;
  std::vector<WorkerResult> workers;
};
} // namespace

TEST_F(LayerNormApply, HasTheKnownSize) {
  EXPECT_EQ(image.bytes.size(), 1120u);
  EXPECT_EQ(image.stackBytes, 128u);
  EXPECT_EQ(llvm::count_if(image.code,
                           [](const IssueGroup &group) { return group.bytes; }),
            235);
}

TEST_F(LayerNormApply, GivesTheKnownBitsOnBothPaths) {
  x = {toHalf(1), toHalf(2), toHalf(3), toHalf(4)};
  scale.assign(4, toHalf(1.5));
  bias.assign(4, toHalf(0.25));
  moments = {2.5, 5, 6.5, 5};
  run(1, 4, 2, /*shift=*/0);
  EXPECT_EQ(y, (std::vector<uint16_t>{0xC015, 0xBD8C, 0xB9DC, 0xACF4}));
  run(1, 4, 2, /*shift=*/4);
  EXPECT_EQ(y, (std::vector<uint16_t>{0xC015, 0xBD8C, 0xB9DB, 0xACF3}));
}

TEST_F(LayerNormApply, TakesTheKnownTime) {
  using Counts = std::vector<uint64_t>;
  EXPECT_EQ(count(1, 1152, 1), Counts(6, 750));
  EXPECT_EQ(workers[0].turns * kClocksPerTurn, 4554u);
  EXPECT_TRUE(workers[0].status);
  EXPECT_EQ(count(1, 1152, 1, /*shift=*/4), Counts(6, 1130));
  EXPECT_EQ(workers[0].turns * kClocksPerTurn, 6834u);
  EXPECT_EQ(count(4, 96, 3), Counts(6, 651));
  EXPECT_EQ(workers[0].turns * kClocksPerTurn, 4086u);
  EXPECT_EQ(count(2, 50, 2), (Counts{347, 327, 327, 327, 327, 327}));
  EXPECT_EQ(workers[0].turns * kClocksPerTurn, 2178u);
  EXPECT_EQ(count(1, 8, 1), (Counts{186, 186, 144, 144, 144, 144}));
  EXPECT_EQ(workers[0].turns * kClocksPerTurn, 1170u);
}
