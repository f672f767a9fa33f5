//===- AssignLayouts.cpp - The choice of layouts --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/LayoutCost.h"
#include "Dialect/Tile/IR/TileLayout.h"
#include "Dialect/Tile/Transforms/Transforms.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace mlir;
using namespace mlir::tile;

namespace {

struct Access {
  BlockAccessOpInterface op;
  MemoryPattern pattern;
  /// The layout that the access takes if its tile is converted.
  Layout staging;
};

/// Tiles of one shape that must share a layout.
struct TileGroup {
  SmallVector<Value> tiles;
  SmallVector<Access, 0> accesses;
  /// The broadcasts and reductions that make or use one of the tiles.
  SetVector<Operation *> reshapes;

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

/// Calls `tie` for each pair of values that `op` needs in one layout.
static void findTies(Operation *op, function_ref<void(Value, Value)> tie) {
  auto tieAll = [&](ValueRange lhs, ValueRange rhs) {
    for (auto [left, right] : llvm::zip_equal(lhs, rhs))
      tie(left, right);
  };
  if (auto branch = dyn_cast<scf::IfOp>(op); branch && op->getNumResults()) {
    tieAll(branch.getResults(), branch.thenYield().getOperands());
    tieAll(branch.getResults(), branch.elseYield().getOperands());
  } else if (auto loop = dyn_cast<scf::ForOp>(op)) {
    tieAll(loop.getResults(), loop.getInitArgs());
    tieAll(loop.getResults(), loop.getRegionIterArgs());
    tieAll(loop.getResults(), loop.getYieldedValues());
  } else if (auto loop = dyn_cast<scf::WhileOp>(op)) {
    tieAll(loop.getBeforeArguments(), loop.getInits());
    tieAll(loop.getBeforeArguments(), loop.getYieldOp().getOperands());
    tieAll(loop.getResults(), loop.getConditionOp().getArgs());
    tieAll(loop.getResults(), loop.getAfterArguments());
  } else if (op->hasTrait<OpTrait::Elementwise>()) {
    for (Value other : llvm::concat<Value>(op->getOperands(), op->getResults()))
      tie(op->getResult(0), other);
  }
}

/// Larger tiles come first: they matter most, and the layout of a broadcast's
/// source or a reduction's result follows from theirs.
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
    groups[classes[number]].tiles.push_back(tile);
  auto getSize = [&](const TileGroup &group) {
    return std::tuple(llvm::product_of(group.getShape()),
                      group.getShape().size(), numbers[group.tiles.front()]);
  };
  llvm::sort(groups, [&](const TileGroup &lhs, const TileGroup &rhs) {
    return getSize(lhs) > getSize(rhs);
  });
  return groups;
}

/// A broadcast or reduction between two tiles has a larger and a smaller one.
static Value getLargerSide(Operation *reshape) {
  return isa<BroadcastOp>(reshape) ? Value(reshape->getResult(0))
                                   : reshape->getOperand(0);
}
static Value getSmallerSide(Operation *reshape) {
  return isa<BroadcastOp>(reshape) ? reshape->getOperand(0)
                                   : Value(reshape->getResult(0));
}

/// The layout of the smaller side for which no element changes threads.
static Layout getSmallerLayout(Operation *reshape, const Layout &larger) {
  if (auto broadcast = dyn_cast<BroadcastOp>(reshape))
    return getSourceLayout(broadcast, larger);
  auto reduce = cast<ReduceOp>(reshape);
  return larger.dropDim(reduce.getSource().getType().getRank(),
                        reduce.getAxis());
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
  SetVector<Operation *> ops;
  for (Value tile : group.tiles) {
    if (Operation *source = tile.getDefiningOp())
      ops.insert(source);
    ops.insert_range(tile.getUsers());
  }
  for (Operation *op : ops) {
    if (isa<BroadcastOp, ReduceOp>(op))
      group.reshapes.insert(op);
    auto access = dyn_cast<BlockAccessOpInterface>(op);
    if (!access || policy != LayoutPolicy::Coalesced)
      continue;
    MemoryPattern pattern = MemoryPattern::get(analysis.at(op), access, target);
    group.accesses.push_back(
        {access, pattern, pattern.getStagingLayout(numSubgroups, target)});
  }
}

SmallVector<Layout, 0> LayoutAssigner::getCandidates(const TileGroup &group) {
  for (Value tile : group.tiles)
    if (std::optional<Layout> given = getLayout(tile.getType()))
      return {*given};

  SmallVector<Layout, 0> candidates;
  auto add = [&](const Layout &layout) {
    if (!llvm::is_contained(candidates, layout))
      candidates.push_back(layout);
  };
  for (Operation *reshape : group.reshapes)
    if (std::optional<Layout> larger =
            getLayout(getLargerSide(reshape).getType()))
      add(getSmallerLayout(reshape, *larger));
  for (const Access &access : group.accesses)
    llvm::for_each(
        access.pattern.getCoalescedLayouts(target.subgroupSize, numSubgroups),
        add);
  ArrayRef<int64_t> shape = group.getShape();
  add(Layout::getBlocked(
      shape, llvm::to_vector(llvm::reverse(llvm::seq<int64_t>(shape.size()))),
      /*run=*/1, target.subgroupSize, numSubgroups));
  return candidates;
}

/// The cost of making `access` in its own layout and converting the tile.
int64_t LayoutAssigner::getStagedCost(const Access &access,
                                      const Layout &layout) {
  const MemoryPattern &pattern = access.pattern;
  if (llvm::product_of(pattern.shape) * pattern.elementBytes >
      target.maxSharedBytes / 2)
    return INT64_MAX;
  return pattern.getCost(access.staging, target) +
         getConversionCost(access.staging, layout);
}

int64_t LayoutAssigner::getCost(const TileGroup &group, const Layout &layout) {
  int64_t cost = 0;
  for (Value tile : group.tiles)
    if (Operation *op = tile.getDefiningOp(); op && !isa<arith::ConstantOp>(op))
      cost += layout.getNumRegisters() * getFrequency(op);
  for (const Access &access : group.accesses)
    cost += std::min(access.pattern.getCost(layout, target),
                     getStagedCost(access, layout)) *
            getFrequency(access.op);
  for (Operation *reshape : group.reshapes) {
    // The side that has a layout already is the one in another group.
    Type larger = getLargerSide(reshape).getType();
    std::optional<Layout> other = getLayout(larger);
    int64_t crossing = 0;
    if (other)
      crossing = getConversionCost(getSmallerLayout(reshape, *other), layout);
    else if (auto reduce = dyn_cast<ReduceOp>(reshape))
      crossing = getReductionCost(layout, reduce.getAxis());
    cost += crossing * getFrequency(reshape);
  }
  return cost;
}

static void setLayout(Value tile, const Layout &layout) {
  RankedTensorType type = withLayout(tile.getType(), layout);
  if (auto constant = tile.getDefiningOp<arith::ConstantOp>())
    constant.setValueAttr(
        cast<DenseElementsAttr>(constant.getValue()).reshape(type));
  tile.setType(type);
}

/// Makes `op` take its tile operand under `layout`.
static void convertOperand(Operation *op, const Layout &layout) {
  Value tile = op->getOperand(0);
  OpBuilder builder(op);
  op->setOperand(0, ConvertLayoutOp::create(builder, op->getLoc(),
                                            withLayout(tile.getType(), layout),
                                            tile));
}

/// Makes `op` give its result under `layout`, and converts it for the users.
static void convertResult(Operation *op, const Layout &layout) {
  Value tile = op->getResult(0);
  OpBuilder builder(op->getContext());
  builder.setInsertionPointAfter(op);
  auto converted =
      ConvertLayoutOp::create(builder, op->getLoc(), tile.getType(), tile);
  tile.replaceAllUsesExcept(converted, converted);
  setLayout(tile, layout);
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
    bool isStaged =
        getStagedCost(access, layout) < access.pattern.getCost(layout, target);
    if (isStaged)
      (isa<LoadOp>(access.op) ? convertResult : convertOperand)(access.op,
                                                                access.staging);
    if (int64_t width =
            access.pattern.getWidth(isStaged ? access.staging : layout);
        width != static_cast<int64_t>(access.op.getWidth()))
      access.op.setWidth(width);
  }
}

static void reconcileSides(Operation *reshape) {
  std::optional<Layout> smaller = getLayout(getSmallerSide(reshape).getType());
  if (!smaller)
    return;
  Layout wanted =
      getSmallerLayout(reshape, *getLayout(getLargerSide(reshape).getType()));
  if (wanted != *smaller)
    (isa<ReduceOp>(reshape) ? convertResult : convertOperand)(reshape, wanted);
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
    if (isa<BroadcastOp, ReduceOp>(op))
      reconcileSides(op);
  });
  return success();
}
