//===- AssignLayouts.cpp - The choice of layouts --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/LayoutCost.h"
#include "Analysis/LayoutLinks.h"
#include "Dialect/Tile/IR/TileLayout.h"
#include "Dialect/Tile/Transforms/MatrixDots.h"
#include "Dialect/Tile/Transforms/Packing.h"
#include "Dialect/Tile/Transforms/SetLayouts.h"
#include "Dialect/Tile/Transforms/Transforms.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;

namespace {

struct Access {
  Operation *op;
  MemoryPattern pattern;
  /// The layout that a block access takes if its tile is converted.
  std::optional<Layout> staging;
};

/// Tiles of one shape that must share a layout.
struct TileGroup {
  SetVector<Value> tiles;
  /// The ops that make or use one of the tiles.
  SetVector<Operation *> ops;
  SmallVector<Access, 0> accesses;
  /// The layout in which a matrix unit leaves these tiles, if it does.
  std::optional<Layout> sumLayout;

  ArrayRef<int64_t> getShape() const {
    return tile::getShape(tiles.front().getType());
  }
};

class LayoutAssigner {
public:
  LayoutAssigner(LaunchOp launch, BoundsAnalysis &analysis,
                 const TargetInfo &target, LayoutPolicy policy,
                 int64_t numSubgroups)
      : launch(launch), analysis(analysis), target(target), policy(policy),
        numSubgroups(numSubgroups) {}

  void assign(TileGroup &group);

private:
  void describeUses(TileGroup &group);
  SmallVector<Layout, 0> getCandidates(const TileGroup &group);
  int64_t getStagedCost(const Access &access, const Layout &layout);
  int64_t getLinkCost(Operation *link, const TileGroup &group,
                      const Layout &layout);
  int64_t getCost(const TileGroup &group, const Layout &layout);

  LaunchOp launch;
  BoundsAnalysis &analysis;
  const TargetInfo &target;
  LayoutPolicy policy;
  int64_t numSubgroups;
};

} // namespace

static SmallVector<Value> getTiles(LaunchOp launch) {
  SmallVector<Value> tiles;
  launch.getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    llvm::append_range(tiles, op->getResults());
    for (Region &region : op->getRegions())
      if (!region.empty())
        llvm::append_range(tiles, region.getArguments());
  });
  llvm::erase_if(tiles,
                 [](Value value) { return !isTileType(value.getType()); });
  return tiles;
}

/// Larger tiles come first: they matter most, and the layouts of the tiles that
/// are linked to them follow from theirs.
static SmallVector<TileGroup, 0> findGroups(LaunchOp launch) {
  SmallVector<Value> tiles = getTiles(launch);
  DenseMap<Value, unsigned> numbers;
  for (auto [number, tile] : llvm::enumerate(tiles))
    numbers[tile] = number;
  llvm::IntEqClasses classes(tiles.size());
  launch.walk([&](Operation *op) {
    findTies(op, [&](Value lhs, Value rhs) {
      if (numbers.contains(lhs) && numbers.contains(rhs))
        classes.join(numbers[lhs], numbers[rhs]);
    });
  });
  classes.compress();

  SmallVector<TileGroup, 0> groups(classes.getNumClasses());
  for (auto [number, tile] : llvm::enumerate(tiles))
    groups[classes[number]].tiles.insert(tile);
  auto getSize = [&](const TileGroup &group) {
    return std::tuple(llvm::product_of(group.getShape()),
                      group.getShape().size(), numbers[group.tiles.front()]);
  };
  llvm::sort(groups, [&](const TileGroup &lhs, const TileGroup &rhs) {
    return getSize(lhs) > getSize(rhs);
  });
  return groups;
}

/// Guesses eight trips for each of the innermost three loops round `op`.
static int64_t getFrequency(Operation *op) {
  int64_t frequency = 1;
  for (; !isa<LaunchOp>(op) && frequency < 512; op = op->getParentOp())
    if (isa<LoopLikeOpInterface>(op->getParentOp()))
      frequency *= 8;
  return frequency;
}

void LayoutAssigner::describeUses(TileGroup &group) {
  for (Value tile : group.tiles) {
    if (Operation *source = tile.getDefiningOp())
      group.ops.insert(source);
    group.ops.insert_range(tile.getUsers());
  }
  for (Operation *op : group.ops) {
    auto dot = dyn_cast<DotOp>(op);
    if (!dot || !group.tiles.contains(dot) || group.sumLayout)
      continue;
    if (std::optional<MatrixPlan> plan =
            planDot(dot, numSubgroups * target.subgroupSize, target))
      group.sumLayout = plan->getSumLayout();
  }
  if (policy != LayoutPolicy::Coalesced)
    return;
  for (Operation *op : group.ops) {
    if (auto indexed = dyn_cast<IndexedAccessOpInterface>(op))
      group.accesses.push_back(
          {op, MemoryPattern::get(analysis.at(op), indexed, target)});
    auto block = dyn_cast<BlockAccessOpInterface>(op);
    if (!block)
      continue;
    MemoryPattern pattern = MemoryPattern::get(analysis.at(op), block, target);
    group.accesses.push_back(
        {op, pattern, pattern.getStagingLayout(numSubgroups, target)});
  }
}

/// The axis along which `op` combines the tiles of `group` in order, if it
/// does.
static std::optional<int64_t> getOrderedAxis(Operation *op,
                                             const TileGroup &group) {
  if (!isa<ReduceByOp, ScanByOp>(op) ||
      !group.tiles.contains(op->getOperand(0)))
    return std::nullopt;
  auto scan = dyn_cast<ScanByOp>(op);
  return scan ? scan.getAxis() : cast<ReduceByOp>(op).getAxis();
}

/// Of equal costs the first wins.
SmallVector<Layout, 0> LayoutAssigner::getCandidates(const TileGroup &group) {
  for (Value tile : group.tiles)
    if (std::optional<Layout> given = getLayout(tile.getType()))
      return {*given};
  if (group.sumLayout)
    return {*group.sumLayout};

  SmallVector<Layout, 0> candidates;
  auto add = [&](const std::optional<Layout> &layout) {
    if (layout && !llvm::is_contained(candidates, *layout))
      candidates.push_back(*layout);
  };
  // A transposed tile is likely to pass through shared memory.
  if (llvm::any_of(group.ops, llvm::IsaPred<TransposeOp>))
    for (const Access &access : group.accesses)
      add(access.staging);
  for (Operation *link : llvm::make_filter_range(group.ops, isLink)) {
    if (std::optional<Layout> source = getLayout(link->getOperand(0).getType()))
      add(inferResultLayout(link, *source));
    if (std::optional<Layout> result = getLayout(link->getResult(0).getType()))
      add(inferSourceLayout(link, *result));
  }
  for (const Access &access : group.accesses)
    llvm::for_each(
        access.pattern.getCoalescedLayouts(target.subgroupSize, numSubgroups),
        add);

  ArrayRef<int64_t> shape = group.getShape();
  auto order = llvm::to_vector(llvm::reverse(llvm::seq(std::ssize(shape))));
  add(Layout::getBlocked(shape, order, /*run=*/1, target.subgroupSize,
                         numSubgroups));
  for (Operation *op : group.ops) {
    if (isa<DotOp>(op) && group.tiles.contains(op->getResult(0)))
      for (int64_t run = 2; run <= std::min<int64_t>(4, shape.back()); run *= 2)
        add(Layout::getBlocked(shape, order, run, target.subgroupSize,
                               numSubgroups));
    if (std::optional<int64_t> axis = getOrderedAxis(op, group))
      for (const Layout &layout : SmallVector<Layout, 0>(candidates))
        add(layout.packRegisters(*axis));
  }
  return candidates;
}

static int64_t getConversionCost(Type tile, const Layout &from,
                                 const Layout &to) {
  return getMoveCost({{getShape(tile), from}, {getShape(tile), to}},
                     getElementBytes(tile));
}

/// The cost of making `access` in its own layout and converting the tile.
int64_t LayoutAssigner::getStagedCost(const Access &access,
                                      const Layout &layout) {
  const MemoryPattern &pattern = access.pattern;
  if (!access.staging || *access.staging == layout ||
      llvm::product_of(pattern.shape) * pattern.elementBytes >
          target.maxSharedBytes / 2)
    return INT64_MAX;
  return pattern.getCost(*access.staging, target) +
         getTripCost(*access.staging, layout);
}

int64_t LayoutAssigner::getLinkCost(Operation *link, const TileGroup &group,
                                    const Layout &layout) {
  Value source = link->getOperand(0), result = link->getResult(0);
  auto lookUp = [&](Value tile) {
    return group.tiles.contains(tile) ? layout : getLayout(tile.getType());
  };
  std::optional<Layout> from = lookUp(source), to = lookUp(result);
  if (isa<RemapOp>(link)) {
    // A side that is still open will follow this one.
    if (!from)
      from = inferSourceLayout(link, layout);
    if (!to)
      to = inferResultLayout(link, layout);
    return getMoveCost(getMove(link, *from, *to),
                       getElementBytes(source.getType()));
  }
  if (!from || !to)
    return 0;
  if (std::optional<Layout> given = inferResultLayout(link, *from))
    return getConversionCost(result.getType(), *given, *to);
  if (std::optional<Layout> wanted = inferSourceLayout(link, *to))
    return getConversionCost(source.getType(), *from, *wanted);
  return getTripCost(*from, *to);
}

/// Whether the registers of the result take no instructions of their own.
static bool isFree(Operation *op) {
  return isa<arith::ConstantOp>(op) ||
         (isa<BroadcastOp>(op) && !isTileType(op->getOperand(0).getType()));
}

int64_t LayoutAssigner::getCost(const TileGroup &group, const Layout &layout) {
  int64_t cost = 0;
  for (Value tile : group.tiles)
    if (Operation *op = tile.getDefiningOp(); op && !isFree(op))
      cost += layout.getNumRegisters() * getFrequency(op);
  for (const Access &access : group.accesses)
    cost += std::min(access.pattern.getCost(layout, target),
                     getStagedCost(access, layout)) *
            getFrequency(access.op);
  for (Operation *op : group.ops) {
    int64_t crossing = isLink(op) ? getLinkCost(op, group, layout) : 0;
    if (auto reduce = dyn_cast<ReduceOp>(op);
        reduce && group.tiles.contains(reduce.getSource()))
      crossing += getReductionCost(layout, reduce.getAxis());
    if (std::optional<int64_t> axis = getOrderedAxis(op, group))
      crossing += getScanCost(layout, *axis) * op->getNumOperands();
    if (auto dot = dyn_cast<DotOp>(op); dot && group.tiles.contains(dot))
      crossing += getDotStepCost(layout, dot.getType().getRank()) *
                  dot.getLhs().getType().getShape().back();
    cost += crossing * getFrequency(op);
  }
  return cost;
}

void LayoutAssigner::assign(TileGroup &group) {
  describeUses(group);
  SmallVector<Layout, 0> candidates = getCandidates(group);
  SmallVector<int64_t> costs = llvm::map_to_vector(
      candidates, [&](const Layout &layout) { return getCost(group, layout); });
  const Layout &layout = candidates[llvm::min_element(costs) - costs.begin()];
  for (Value tile : group.tiles)
    setLayout(tile, layout);

  for (Access &access : group.accesses) {
    int64_t stagedCost = getStagedCost(access, layout);
    bool isStaged = stagedCost < access.pattern.getCost(layout, target);
    // Short runs of sums would write parts of sectors.
    if (group.sumLayout && access.staging) {
      int64_t direct = access.pattern.getWidth(layout);
      // To avoid single elements is worth all of shared memory.
      bool fits = stagedCost != INT64_MAX ||
                  (direct == 1 && llvm::product_of(access.pattern.shape) *
                                          access.pattern.elementBytes <=
                                      target.maxSharedBytes);
      isStaged |=
          fits &&
          direct * access.pattern.elementBytes < target.maxAccessBytes / 2 &&
          direct < access.pattern.getWidth(*access.staging);
    }
    if (isStaged && isa<LoadOp>(access.op))
      convertResult(access.op->getResult(0), *access.staging);
    else if (isStaged)
      convertOperand(access.op->getOpOperand(0), *access.staging);
    uint64_t width =
        access.pattern.getWidth(isStaged ? *access.staging : layout);
    TypeSwitch<Operation *>(access.op)
        .Case<BlockAccessOpInterface, GatherOp, ScatterOp>([&](auto op) {
          if (op.getWidth() != width)
            op.setWidth(width);
        });
  }
}

/// Layouts that the source gave must fit the threads of the launch.
static LogicalResult checkGivenLayout(Value tile, const Layout &layout,
                                      int64_t numLanes, int64_t numSubgroups) {
  if (layout.getNumLanes() != numLanes ||
      layout.getNumSubgroups() != numSubgroups)
    return emitError(tile.getLoc())
           << "the launch has " << numSubgroups << " subgroups of " << numLanes
           << " lanes, but this layout is for " << layout.getNumSubgroups()
           << " of " << layout.getNumLanes();
  if (llvm::any_of(layout.registers, std::mem_fn(&LayoutDigit::replicates)))
    return emitError(tile.getLoc())
           << "a layout that replicates within a thread is not supported";
  return success();
}

LogicalResult tile::assignLayouts(LaunchOp launch, BoundsAnalysis &analysis,
                                  const TargetInfo &target,
                                  LayoutPolicy policy) {
  FailureOr<int64_t> threads = getThreads(launch, target);
  if (failed(threads))
    return failure();
  if (!launch.getThreads() && *threads == target.subgroupSize)
    launch->setAttr(kPackableAttrName, UnitAttr::get(launch.getContext()));
  launch.setThreads(*threads);
  int64_t numSubgroups = *threads / target.subgroupSize;

  bool isComplete = true;
  WalkResult walk = launch.walk([&](Operation *op) -> WalkResult {
    for (Value value : llvm::concat<Value>(op->getOperands(), op->getResults()))
      if (std::optional<Layout> given = getLayout(value.getType())) {
        if (failed(checkGivenLayout(value, *given, target.subgroupSize,
                                    numSubgroups)))
          return failure();
      } else if (isTileType(value.getType())) {
        isComplete = false;
      }
    return success();
  });
  if (walk.wasInterrupted())
    return failure();

  if (!isComplete || policy == LayoutPolicy::Coalesced) {
    rematerializeCheapTiles(launch);
    LayoutAssigner assigner(launch, analysis, target, policy, numSubgroups);
    for (TileGroup &group : findGroups(launch))
      assigner.assign(group);
  }
  launch.walk([](Operation *op) {
    if (isLink(op))
      reconcileSides(op);
  });
  return success();
}
