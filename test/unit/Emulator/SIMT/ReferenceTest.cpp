//===- ReferenceTest.cpp - Other compilers' output ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

#include "llvm/ADT/APFloat.h"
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

namespace {
/// Runs meTile's RMSNorm, as Apple's compiler left it.
class AppleReferenceTest : public EmulatorTest {
protected:
  AppleReferenceTest() : EmulatorTest("apple") {}

  template <typename Bits>
  void check(const llvm::fltSemantics &format, size_t width, const char *arm) {
    constexpr uint32_t kRows = 32;
    const char *folder = std::getenv("TILE_REFERENCE_DIR");
    ASSERT_NE(folder, nullptr);
    std::string path =
        llvm::formatv("{0}/apple/rmsnorm_float{1}_32x{2}_{3}_register4.ll",
                      folder, 8 * sizeof(Bits), width, arm);
    SCOPED_TRACE(path);
    auto file = llvm::MemoryBuffer::getFile(path);
    ASSERT_TRUE(file);

    // These numbers are exact in f16.
    auto getInput = [](size_t i) { return (i * 37 % 1013 - 506.0) / 128; };
    auto getWeight = [](size_t i) { return (i % 29 + 1.0) / 16; };
    auto fill = [&](size_t count, auto get) {
      std::vector<Bits> values;
      for (size_t i = 0; i < count; ++i) {
        llvm::APFloat number(get(i));
        bool isInexact = false;
        number.convert(format, llvm::RoundingMode::TowardZero, &isInexact);
        values.push_back(number.bitcastToAPInt().getZExtValue());
      }
      return upload(values);
    };
    uint64_t x = fill(kRows * width, getInput), w = fill(width, getWeight);
    uint64_t y = upload(std::vector<Bits>(kRows * width));
    float epsilon = 0.5;
    ASSERT_EQ(launch((*file)->getBuffer(), "mtile_rmsnorm_register",
                     {256, {kRows, 1, 1}}, {&x, &w, &y, &epsilon}),
              "");

    std::vector<Bits> results = download<Bits>(y, kRows * width);
    double tolerance = sizeof(Bits) == 2 ? 0x1.01p-11 : 0x1p-21;
    for (size_t start = 0; start < results.size(); start += width) {
      double squares = 0;
      for (size_t i = 0; i < width; ++i)
        squares += getInput(start + i) * getInput(start + i);
      for (size_t i = 0; i < width; ++i) {
        double expected = getInput(start + i) * getWeight(i) /
                          std::sqrt(squares / width + epsilon);
        llvm::APFloat actual(format,
                             llvm::APInt(8 * sizeof(Bits), results[start + i]));
        ASSERT_NEAR(actual.convertToDouble(), expected,
                    tolerance * std::fabs(expected));
      }
    }
  }
};
} // namespace

TEST_F(AppleReferenceTest, RunsAllEightModules) {
  for (size_t width : {1009, 1024}) {
    for (const char *arm : {"frozen", "range_aware"}) {
      check<uint16_t>(llvm::APFloat::IEEEhalf(), width, arm);
      check<uint32_t>(llvm::APFloat::IEEEsingle(), width, arm);
    }
  }
  EXPECT_EQ(device->getStatistics().launches, 8u);
}
