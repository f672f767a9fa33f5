//===- Roles.cpp - Registers of producers and consumers -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/Roles.h"

#include "Dialect/Tile/IR/TileLayout.h"
#include "Dialect/Tile/Transforms/MatrixDots.h"
#include "Dialect/Tile/Transforms/Staging.h"

using namespace mlir;
using namespace mlir::tile;

static constexpr int64_t kSubgroupsPerGroup = 4;
static constexpr int64_t kMinProducerRegisters = 24;
static constexpr int64_t kMaxConsumerRegisters = 232;
/// What a consumer needs beside its sums.
static constexpr int64_t kWorkingRegisters = 32;
static constexpr int64_t kMaxSumsPerInstruction = 128;

static int64_t countRegisters(MmaOp product) {
  return getLayout(product.getType()).value_or(Layout()).getNumRegisters();
}

int64_t tile::countSumRegisters(Operation *root) {
  DenseMap<Block *, int64_t> registersIn;
  int64_t most = 0;
  root->walk([&](MmaOp product) {
    if (!continuesSums(product))
      most = std::max(most, registersIn[product->getBlock()] +=
                            countRegisters(product));
  });
  return most;
}

std::optional<Roles> Roles::plan(LaunchOp launch, int64_t sharedBytes,
                                 const TargetInfo &target) {
  auto threads = static_cast<int64_t>(*launch.getThreads());
  int64_t extra = kSubgroupsPerGroup * target.subgroupSize,
          all = threads + extra;
  if (all > target.maxThreads || threads % extra != 0)
    return std::nullopt;
  int64_t sums = countSumRegisters(launch), widest = 0;
  launch.walk([&](MmaOp product) {
    widest =
        std::clamp(countRegisters(product), widest, kMaxSumsPerInstruction);
  });
  auto round = [&](int64_t count) {
    return count - count % target.registerGranule;
  };

  // A second program computes while the first starts, ends or waits.
  for (int64_t programs : {2, 1}) {
    if (sharedBytes > getSharedShare(target, programs))
      continue;
    int64_t start = target.getRegisterBudget(all * programs);
    if (start >= kMaxConsumerRegisters)
      return Roles{extra, programs, start, start, start};
    int64_t consumer =
        std::min(round((start * all - kMinProducerRegisters * extra) / threads),
                 kMaxConsumerRegisters);
    // One instruction must also fit the registers that threads start with.
    if (sums + kWorkingRegisters <= consumer &&
        widest + kWorkingRegisters <= start)
      return Roles{extra, programs, start,
                   round((start * all - consumer * threads) / extra), consumer};
  }
  return std::nullopt;
}
