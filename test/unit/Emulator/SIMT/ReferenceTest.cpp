//===- ReferenceTest.cpp - Another compiler's output ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

#include "llvm/Support/MemoryBuffer.h"

#include <bit>
#include <cmath>

using namespace mlir::tile::simt;

static double widen(uint16_t bits) {
  return std::bit_cast<float>(uint32_t{bits} << 16);
}

TEST_F(EmulatorTest, RunsInductorGeluOnEveryFiniteBF16) {
  const char *folder = std::getenv("TILE_REFERENCE_DIR");
  ASSERT_NE(folder, nullptr);
  auto file =
      llvm::MemoryBuffer::getFile(llvm::Twine(folder) + "/nvidia/gelu.ll");
  ASSERT_TRUE(file);

  std::vector<uint16_t> input(65536);
  std::iota(input.begin(), input.end(), 0);
  uint64_t data = upload(input);
  uint32_t count = input.size();
  ASSERT_EQ(launch((*file)->getBuffer(), "triton__0d1de",
                   {128, {count / 1024, 1, 1}}, {&data, &count}),
            "");

  for (auto [in, out] : llvm::zip(input, download<uint16_t>(data, count))) {
    double x = widen(in);
    if (!std::isfinite(x))
      continue;
    double expected = 0.5 * x * std::erfc(-x / std::sqrt(2.0));
    // Half a bf16 ulp, an f32 ulp of 1 + erf, and flushed subnormals.
    double tolerance = std::fabs(expected) * 0x1p-8 +
                       std::min(std::fabs(x), 8.0) * 0x1p-23 + 0x1p-126;
    ASSERT_NEAR(widen(out), expected, tolerance) << "for " << x;
  }

  Statistics statistics = device->getStatistics();
  EXPECT_EQ(statistics.globalAccesses, 2 * count / 8);
  EXPECT_EQ(statistics.sectors, 2 * count * 2 / 32);
  EXPECT_FINDING(
      launch((*file)->getBuffer(), "triton__0d1de", {256}, {&data, &count}),
      "a block has 256 threads, but maxntid is 128");
}
