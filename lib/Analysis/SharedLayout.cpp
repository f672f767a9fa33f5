//===- SharedLayout.cpp - Conflict-free placement in shared memory --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/SharedLayout.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <numeric>

using namespace mlir;
using namespace mlir::tile;

/// Later instructions repeat the pattern of the first few.
static constexpr int64_t kSampledInstructions = 4;

int64_t SharedLayout::getPosition(ArrayRef<int64_t> coordinates) const {
  int64_t position = std::inner_product(coordinates.begin(), coordinates.end(),
                                        strides.begin(), int64_t{0});
  return position ^ ((position >> swizzleShift) & swizzleMask);
}

int64_t SharedLayout::getAccessWidth(ArrayRef<int64_t> shape,
                                     const Layout &layout,
                                     int64_t limit) const {
  int64_t runDim = layout.getRunDim();
  if (runDim == Layout::kDropped || strides[runDim] != 1)
    return 1;
  // The width is the lowest bit that any of these has set. With the extent
  // among them, an access is never partly hidden.
  uint64_t bits = limit | layout.getRunLength() | shape[runDim] | swizzleMask;
  for (auto [dim, stride] : llvm::enumerate(strides))
    if (static_cast<int64_t>(dim) != runDim && shape[dim] > 1)
      bits |= stride;
  return bits & -bits;
}

bool SharedLayout::keepsBitsApart(const Layout &layout) const {
  uint64_t taken = 0;
  for (const LayoutDigit &digit : layout.getDigits()) {
    if (digit.replicates())
      continue;
    uint64_t step = digit.stride * strides[digit.dim];
    uint64_t bits = (llvm::PowerOf2Ceil(digit.size) - 1) * step;
    if (!llvm::isPowerOf2_64(step) || (taken & bits) != 0)
      return false;
    taken |= bits;
  }
  return true;
}

int64_t tile::countSharedTurns(const SharedLayout &shared,
                               ArrayRef<int64_t> shape, int64_t elementBytes,
                               const Layout &layout, const TargetInfo &target) {
  int64_t width = shared.getAccessWidth(shape, layout,
                                        target.maxAccessBytes / elementBytes);
  int64_t wordsPerLane = llvm::divideCeil(width * elementBytes, kBankBytes);
  // Wide accesses are served for a part of the subgroup at a time.
  int64_t lanesPerTurn =
      std::min(layout.getNumLanes(), target.sharedBanks / wordsPerLane);
  int64_t instructions = layout.getNumRegisters() / width;
  int64_t sampled = std::min(instructions, kSampledInstructions);

  int64_t turns = 0;
  for (int64_t instruction : llvm::seq(sampled)) {
    for (int64_t firstLane = 0; firstLane < layout.getNumLanes();
         firstLane += lanesPerTurn) {
      SmallVector<int64_t, 64> words;
      for (int64_t lane : llvm::seq(firstLane, firstLane + lanesPerTurn)) {
        SmallVector<int64_t> at =
            layout.getCoordinates(shape.size(), instruction * width, lane, 0);
        if (!llvm::equal(at, shape, std::less<>()))
          continue;
        // A lane's other words follow in the next banks, and collide alike.
        words.push_back(shared.getPosition(at) * elementBytes / kBankBytes);
      }
      llvm::sort(words);
      words.erase(llvm::unique(words), words.end());
      SmallVector<int64_t, 64> wordsInBank(target.sharedBanks, 0);
      for (int64_t word : words)
        ++wordsInBank[word % target.sharedBanks];
      turns += *llvm::max_element(wordsInBank);
    }
  }
  return turns * instructions / sampled;
}

/// Row-major, but with `fastest` innermost and its rows `pitch` apart.
static SharedLayout getPlain(ArrayRef<int64_t> shape, int64_t fastest,
                             int64_t pitch) {
  SharedLayout shared{SmallVector<int64_t>(shape.size(), 1)};
  for (int64_t dim : llvm::reverse(llvm::seq<int64_t>(shape.size())))
    if (dim != fastest)
      shared.strides[dim] = std::exchange(pitch, pitch * shape[dim]);
  return shared;
}

/// Candidates with `fastest` innermost, the smallest and simplest first.
static SmallVector<SharedLayout> getCandidates(ArrayRef<int64_t> shape,
                                               int64_t fastest,
                                               int64_t elementBytes,
                                               const TargetInfo &target) {
  SharedLayout dense = getPlain(shape, fastest, shape[fastest]);
  SmallVector<SharedLayout> candidates = {dense};
  int64_t elements = llvm::product_of(shape);
  int64_t bankRow = target.sharedBanks * kBankBytes / elementBytes;
  int64_t maxWidth = target.maxAccessBytes / elementBytes;
  // A swizzle keeps groups whole, and picks their banks by higher bits.
  for (int64_t group = maxWidth; group >= 1; group /= 2)
    for (int64_t from = bankRow; from < elements && from / group < (1 << 16);
         from *= 2)
      candidates.push_back(
          {dense.strides, bankRow - group, llvm::Log2_64(from / group)});
  if (elements > shape[fastest])
    for (int64_t padding = 1; padding <= maxWidth; padding *= 2)
      // Padding must not be what makes two buffers too large.
      if (elements / shape[fastest] * (shape[fastest] + padding) *
              elementBytes <=
          target.maxSharedBytes / 2)
        candidates.push_back(
            getPlain(shape, fastest, shape[fastest] + padding));
  return candidates;
}

SharedLayout tile::chooseSharedLayout(ArrayRef<int64_t> shape,
                                      int64_t elementBytes, const Layout &from,
                                      const Layout &to,
                                      const TargetInfo &target) {
  SharedLayout best;
  int64_t bestCost = INT64_MAX;
  for (int64_t fastest : llvm::reverse(llvm::seq<int64_t>(shape.size()))) {
    for (SharedLayout &candidate :
         getCandidates(shape, fastest, elementBytes, target)) {
      // Wide and narrow accesses take equal turns, but not equal instructions.
      int64_t cost = 0;
      for (const Layout *layout : {&from, &to})
        cost += 8 * countSharedTurns(candidate, shape, elementBytes, *layout,
                                     target) +
                layout->getNumRegisters() * 7 /
                    candidate.getAccessWidth(
                        shape, *layout, target.maxAccessBytes / elementBytes);
      if (cost < bestCost) {
        bestCost = cost;
        best = std::move(candidate);
      }
    }
  }
  return best;
}
