//===- Tiling.cpp - Chooses the tiles of a launch -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/LinalgToTile/Tiling.h"

#include "tile/Dialect/Tile/IR/Tile.h"

using namespace mlir;
using namespace mlir::tile;

static constexpr int64_t kSubgroups = 4;
static constexpr int64_t kElementsPerThread = 8;
/// A row of up to this many ordinary tiles stays in registers as one tile.
static constexpr int64_t kMaxRowTiles = 8;
static constexpr unsigned kMaxAxes = 3;
/// Matrix instructions work on multiples of this.
static constexpr int64_t kMatrixGranule = 16;

namespace {

class TileSizer {
public:
  TileSizer(const Group &group, const TargetInfo &target)
      : group(group), target(target), grid(group.getGridDims()),
        lanes(std::max<int64_t>(target.subgroupSize, 32)) {
    tiling.tileSizes.resize(group.getSizes().size());
  }

  Tiling choose(ArrayRef<int64_t> overrides);

private:
  std::optional<int64_t> getSize(unsigned dim) const {
    return getConstantIntValue(group.getSizes()[dim]);
  }
  /// Gives `dim` a size, if it has none yet.
  void offer(unsigned dim, int64_t size);
  void sizeOrderedLoops(const Member &member);
  void sizeContraction(const Member &member);
  int64_t chooseRowTile(unsigned dim, ArrayRef<unsigned> dims, int64_t budget);
  void sizeLoops(const Member &member);

  const Group &group;
  const TargetInfo &target;
  SmallVector<unsigned> grid;
  /// A subgroup's threads, but no fewer than fill some sectors together.
  int64_t lanes;
  Tiling tiling;
};

} // namespace

static int64_t getWidestElement(ArrayRef<const Operand *> operands) {
  int64_t bytes = 1;
  for (const Operand *operand : operands)
    bytes = std::max(bytes, getElementBytes(operand->argument.getType()));
  return bytes;
}

/// The dimensions of each operand of the highest rank, outputs first. The last
/// of each is the one along which its elements are neighbours.
static SmallVector<SmallVector<unsigned>> getMainDims(const Member &member) {
  SmallVector<SmallVector<unsigned>> main;
  SmallVector<const Operand *> operands = member.nest->getOperands();
  for (const Operand *operand : llvm::reverse(operands)) {
    SmallVector<unsigned> dims = member.getPlace(*operand).getDims();
    if (auto type = cast<MemRefType>(operand->place.memref.getType());
        dims.size() > 1 && std::ssize(dims) == type.getRank()) {
      SmallVector<int64_t> strides = type.getStridesAndOffset().first;
      if (auto *unit = llvm::find(strides, 1);
          unit != strides.end() && strides.back() != 1)
        std::swap(dims[unit - strides.begin()], dims.back());
    }
    if (!main.empty() && dims.size() > main.front().size())
      main.clear();
    if (main.empty() || dims.size() == main.front().size())
      main.push_back(dims);
  }
  return main;
}

/// The dimensions of `member`, with those that memory keeps together last.
static SmallVector<unsigned> getOrder(const Member &member) {
  SmallVector<unsigned> main =
      member.nest->method == Method::Contract
          ? member.getPlace(member.nest->outputs.front()).getDims()
          : getMainDims(member).front();
  SmallVector<unsigned> order = member.dims;
  llvm::erase_if(order,
                 [&](unsigned dim) { return llvm::is_contained(main, dim); });
  order.append(main);
  return order;
}

void TileSizer::offer(unsigned dim, int64_t size) {
  if (tiling.tileSizes[dim] == 0)
    tiling.tileSizes[dim] =
        std::max<int64_t>(std::min(size, getSize(dim).value_or(size)), 1);
}

/// Only the innermost loop of a selection may take several iterations at once.
void TileSizer::sizeOrderedLoops(const Member &member) {
  ArrayRef<unsigned> loops = member.nest->reductionLoops;
  for (unsigned loop : loops.drop_back(member.nest->method == Method::Select))
    tiling.tileSizes[member.dims[loop]] = 1;
}

void TileSizer::sizeContraction(const Member &member) {
  const Nest &nest = *member.nest;
  const Contraction &loops = nest.contraction;
  int64_t bytes = getWidestElement(
      {&nest.inputs[loops.lhs.input], &nest.inputs[loops.rhs.input]});
  // A large tile takes 64 registers of sums in each of 256 threads, and two
  // steps of its operands in shared memory.
  bool isLarge = bytes <= 2 && target.maxRegistersPerThread > 128 &&
                 target.maxSharedBytes >= int64_t{64} * 1024;
  int64_t side = isLarge ? 128 : target.hasFixedThreads ? 32 : 64;
  auto fit = [&](unsigned loop, int64_t size) {
    int64_t &tile = tiling.tileSizes[member.dims[loop]];
    int64_t whole = std::min(getSize(member.dims[loop]).value_or(size), size);
    if (tile == 0)
      tile = std::max<int64_t>(llvm::PowerOf2Ceil(whole), kMatrixGranule);
    return tile;
  };
  int64_t sums = fit(loops.m, side) * fit(loops.n, side);
  fit(loops.k, 64 / bytes);
  tiling.threads = sums > int64_t{64} * 128 ? 256 : 128;
  if (sums > int64_t{128} * 256 || sums < int64_t{32} * 32)
    tiling.threads = std::nullopt;
  for (auto [loop, dim] : llvm::enumerate(member.dims))
    if (!llvm::is_contained({loops.m, loops.n, loops.k}, loop))
      tiling.tileSizes[dim] = 1;
}

/// The size for `dim`, along which elements are neighbours.
int64_t TileSizer::chooseRowTile(unsigned dim, ArrayRef<unsigned> dims,
                                 int64_t budget) {
  auto isLoop = [&](unsigned other) {
    return !llvm::is_contained(grid, other) && tiling.tileSizes[other] == 0;
  };
  std::optional<int64_t> size = getSize(dim);
  if (isLoop(dim) && size && *size <= kMaxRowTiles * budget)
    return *size;
  // Each program walks down its columns alone, so narrow ones make more.
  if (!isLoop(dim) && llvm::any_of(dims, isLoop))
    return 2 * lanes;
  // Rows of an unknown length may be short, so each gets just one subgroup.
  return size || dims.size() == 1 ? budget : budget / kSubgroups;
}

void TileSizer::sizeLoops(const Member &member) {
  auto isUnit = [&](unsigned dim) {
    return getSize(dim) == 1 || tiling.tileSizes[dim] == 1;
  };
  SmallVector<unsigned> dims = getOrder(member);
  llvm::erase_if(dims, isUnit);
  SetVector<unsigned> rows;
  for (SmallVector<unsigned> &main : getMainDims(member)) {
    llvm::erase_if(main, isUnit);
    if (!main.empty())
      rows.insert(main.back());
  }

  int64_t budget = kSubgroups * lanes * kElementsPerThread;
  Method method = member.nest->method;
  if (method == Method::InOrder || method == Method::InMemory) {
    // Each element is a long chain, and deserves a thread.
    budget = kSubgroups * lanes;
  } else if (rows.size() > 1) {
    // A transposition needs whole sectors in both directions.
    bool isNarrow = getWidestElement(member.nest->getOperands()) <= 4;
    int64_t side = isNarrow && !target.hasFixedThreads ? 64 : 32;
    offer(rows[0], side);
    offer(rows[1], side);
  } else if (!dims.empty()) {
    offer(dims.back(), chooseRowTile(dims.back(), dims, budget));
  }

  unsigned axes = 0;
  auto spend = [&](unsigned dim) {
    axes += tiling.tileSizes[dim] > 1;
    budget /= std::max<int64_t>(tiling.tileSizes[dim], 1);
  };
  llvm::for_each(dims, spend);
  for (unsigned dim : llvm::reverse(dims)) {
    if (tiling.tileSizes[dim] != 0)
      continue;
    offer(dim, axes < kMaxAxes ? llvm::bit_floor<uint64_t>(budget) : 1);
    spend(dim);
  }
  for (unsigned dim : member.dims)
    offer(dim, 1);
}

Tiling TileSizer::choose(ArrayRef<int64_t> overrides) {
  // The deepest nest, and of those the last, has the first choice.
  SmallVector<const Member *> members(
      llvm::make_pointer_range(group.getMembers()));
  llvm::sort(members, [](const Member *lhs, const Member *rhs) {
    return std::pair(lhs->dims.size(), lhs) > std::pair(rhs->dims.size(), rhs);
  });
  for (auto [dim, size] : llvm::zip(members.front()->dims, overrides))
    tiling.tileSizes[dim] = size;

  SetVector<unsigned> order;
  for (const Member *member : members) {
    Method method = member->nest->method;
    if (method == Method::Contract)
      sizeContraction(*member);
    else if (method != Method::Map && method != Method::Combine)
      sizeOrderedLoops(*member);
    sizeLoops(*member);
    order.insert_range(getOrder(*member));
  }
  tiling.order.assign(order.begin(), order.end());
  return tiling;
}

Tiling tile::chooseTiling(const Group &group, const TargetInfo &target,
                          ArrayRef<int64_t> overrides) {
  return TileSizer(group, target).choose(overrides);
}
