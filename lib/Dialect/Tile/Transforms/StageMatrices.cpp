//===- StageMatrices.cpp - Dots on the matrix unit ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/LayoutCost.h"
#include "Dialect/Tile/IR/TileLayout.h"
#include "Dialect/Tile/IR/TilePanels.h"
#include "Dialect/Tile/Transforms/MatrixDots.h"
#include "Dialect/Tile/Transforms/Staging.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include <numeric>

using namespace mlir;
using namespace mlir::tile;

/// A product is straight code; a deeper one becomes a loop over parts.
static constexpr int64_t kMaxInstructions = 512;
/// A factor that a loop does not change may take one part in so many of a
/// thread's registers.
static constexpr int64_t kKeptFactorShare = 8;

namespace {

/// How one factor of a dot reaches the instruction.
struct Feed {
  Factor factor;
  FactorSource source;
  /// That of the factor, in shared memory; nothing if it stays in registers.
  std::optional<int64_t> contiguousAxis;
};

struct Product {
  DotOp dot;
  MatrixPlan plan;
  std::array<Feed, 2> feeds;
  Value result;

  /// The length of the sum, in whole steps of the instruction.
  int64_t getDepth() {
    return llvm::alignTo(dot.getLhs().getType().getDimSize(1),
                         plan.instruction.k);
  }
};

class MatrixStager {
public:
  MatrixStager(LaunchOp launch, const TargetInfo &target)
      : launch(launch), target(target),
        threads(static_cast<int64_t>(*launch.getThreads())) {}

  bool run(Filling filling);

private:
  Feed chooseFeed(DotOp dot, const MatrixPlan &plan, Factor factor);
  Panels getPanels(const Product &product, const Feed &feed, int64_t depth);
  int64_t getBytes(const Product &product, int64_t depth);
  int64_t chooseDepth(Product &product);
  void coalesceLoad(LoadOp load, const Panels &panels);
  Value fill(OpBuilder &builder, const Feed &feed, const Panels &panels,
             Value first);
  Value fillOnce(DotOp dot, const Feed &feed, const Panels &panels);
  void stage(Product &product, bool keepsBuffers);

  LaunchOp launch;
  const TargetInfo &target;
  int64_t threads;
  BoundsAnalysis analysis;
  /// The tiles that buffers hold for as long as any dot needs them.
  SmallVector<std::tuple<Value, Panels, Value>, 0> kept;
  SmallVector<ConvertLayoutOp> conversions;
};

} // namespace

bool tile::onlyFeedsDots(Operation *op) {
  return llvm::all_of(op->getUses(), [](OpOperand &use) {
    Operation *user = use.getOwner();
    if (isa<ConvertLayoutOp, TransposeOp>(user))
      return onlyFeedsDots(user);
    return isa<DotOp>(user) && use.getOperandNumber() < 2;
  });
}

/// Erases `op`, and the changes of shape and layout that only it needed.
static void eraseWithFeeds(Operation *op) {
  SetVector<Operation *> sources;
  for (Value operand : op->getOperands())
    if (isa_and_present<ConvertLayoutOp, TransposeOp>(operand.getDefiningOp()))
      sources.insert(operand.getDefiningOp());
  op->erase();
  // Where one source feeds the other, it goes with that one.
  sources.remove_if([](Operation *source) { return !source->use_empty(); });
  llvm::for_each(sources, eraseWithFeeds);
}

Feed MatrixStager::chooseFeed(DotOp dot, const MatrixPlan &plan,
                              Factor factor) {
  Feed feed = {factor, findFactorSource(dot, factor)};
  Type type = feed.source.tile.getType();
  ArrayRef<int64_t> shape = getShape(type);
  auto load = feed.source.tile.getDefiningOp<LoadOp>();
  // Hidden slots along the sum would have to be zero.
  if (factor == Factor::Lhs && !feed.source.isTransposed &&
      shape[1] % plan.instruction.k == 0) {
    Layout layout = plan.getFactorLayout(factor, shape[1]);
    if (!load && staysInSubgroups({{shape, *getLayout(type)}, {shape, layout}},
                                  getElementBytes(type)))
      return feed;
    // Where threads would read the same fragments in every trip, they keep
    // them, which also frees shared memory for a second program.
    auto loop = dot->getParentOfType<LoopLikeOpInterface>();
    if (plan.instruction.access == FactorAccess::Loads && loop &&
        loop.isDefinedOutsideOfLoop(feed.source.tile) &&
        layout.getNumRegisters() * getElementBytes(type) <=
            4 * target.maxRegistersPerThread / kKeptFactorShare)
      return feed;
  }

  int64_t axis =
      load ? MemoryPattern::get(analysis.at(load),
                                cast<BlockAccessOpInterface>(*load), target)
                 .getOrder()
                 .front()
           : getLayout(type)->getRunDim();
  if (axis == Layout::kDropped)
    axis = 1;
  feed.contiguousAxis = plan.getRequiredAxis(factor).value_or(
      feed.source.isTransposed ? 1 - axis : axis);
  return feed;
}

/// The panels are described from the side of the feed's source.
Panels MatrixStager::getPanels(const Product &product, const Feed &feed,
                               int64_t depth) {
  Panels panels = Panels::get(product.plan, feed.factor, depth,
                              *feed.contiguousAxis, target);
  panels.isTransposed ^= feed.source.isTransposed;
  return panels;
}

int64_t MatrixStager::getBytes(const Product &product, int64_t depth) {
  const MatrixInstruction &instruction = product.plan.instruction;
  int64_t bytes = 0;
  for (const Feed &feed : product.feeds)
    if (feed.contiguousAxis)
      bytes += llvm::alignTo(getPanels(product, feed, depth).getSlotElements() *
                                 instruction.getElementBytes(),
                             instruction.access == FactorAccess::Direct
                                 ? kPanelAlignment
                                 : target.maxAccessBytes);
  return bytes;
}

/// How much of the sum one `tile.mma` takes.
int64_t MatrixStager::chooseDepth(Product &product) {
  const MatrixPlan &plan = product.plan;
  int64_t step = plan.instruction.k;
  auto fits = [&](int64_t depth) {
    return depth / step * plan.repeats[0] * plan.repeats[1] <=
               kMaxInstructions &&
           getBytes(product, depth) <= target.maxSharedBytes;
  };
  if (fits(product.getDepth()))
    return product.getDepth();
  // Registers cannot be cut into parts.
  Feed &lhs = product.feeds.front();
  if (!lhs.contiguousAxis)
    lhs.contiguousAxis = plan.getRequiredAxis(Factor::Lhs).value_or(1);
  int64_t depth = llvm::bit_floor<uint64_t>(product.getDepth());
  while (depth > step && !fits(depth))
    depth /= 2;
  return depth;
}

/// Gives `load` a layout that suits both global memory and `panels`.
void MatrixStager::coalesceLoad(LoadOp load, const Panels &panels) {
  MemoryPattern pattern = MemoryPattern::get(
      analysis.at(load), cast<BlockAccessOpInterface>(*load), target);
  int64_t axis = pattern.getOrder().front();
  // Narrow accesses need all the coalescing that they can get.
  if (axis != panels.getContiguousAxis() && load.getWidth() == 1)
    return;
  Layout layout = panels.getFillLayout(
      pattern.shape, axis, static_cast<int64_t>(load.getWidth()),
      target.subgroupSize, threads / target.subgroupSize);
  load.getResult().setType(withLayout(load.getType(), layout));
}

/// Stores the part of the feed's source that starts at step `first` of the sum.
Value MatrixStager::fill(OpBuilder &builder, const Feed &feed,
                         const Panels &panels, Value first) {
  Value tile = feed.source.tile;
  Location loc = tile.getLoc();
  // A thread that holds a block of the tile can transpose it.
  Layout layout = *getLayout(tile.getType());
  if (layout.registers.size() > 1 && layout.registers[1].stride == 1 &&
      layout.registers[1].dim == panels.getContiguousAxis()) {
    Layout turned = layout;
    std::swap(turned.registers[0], turned.registers[1]);
    turned = turned.canonicalize();
    ArrayRef<int64_t> shape = getShape(tile.getType());
    if (Route::find({{shape, layout}, {shape, turned}}))
      tile = convertLayout(builder, loc, tile, turned);
  }

  SmallVector<Value> start(2, IndexBuilder(builder, loc).get(0));
  if (first)
    start[getSummedAxis(feed.factor) ^ feed.source.isTransposed] = first;
  Value buffer = SharedAllocOp::create(
      builder, loc,
      MemRefType::get({1, panels.count, panels.rows, panels.width},
                      getElementTypeOrSelf(tile)),
      /*offset=*/0,
      panels.swizzleMask == 0 ? nullptr
                              : builder.getDenseI64ArrayAttr(
                                    {panels.swizzleMask, panels.swizzleShift}));
  PanelStoreOp::create(builder, loc, tile, start, buffer, panels.isTransposed);
  return buffer;
}

/// Fills a buffer outside the loops that do not change the source, unless an
/// earlier dot has done so.
Value MatrixStager::fillOnce(DotOp dot, const Feed &feed,
                             const Panels &panels) {
  Value tile = feed.source.tile;
  for (auto [heldTile, heldPanels, buffer] : kept)
    if (heldTile == tile && heldPanels == panels)
      return buffer;
  // Buffers that are filled before the same product share its barriers.
  Operation *point = tile.getParentBlock()->findAncestorOpInBlock(*dot);
  for (Operation *op = tile.getDefiningOp<LoadOp>(); op && op != point;
       op = op->getNextNode())
    if (isa<MmaOp>(op)) {
      point = op;
      break;
    }
  OpBuilder builder(point);
  Value buffer = fill(builder, feed, panels, /*first=*/nullptr);
  kept.emplace_back(tile, panels, buffer);
  return buffer;
}

void MatrixStager::stage(Product &product, bool keepsBuffers) {
  DotOp dot = product.dot;
  const MatrixPlan &plan = product.plan;
  OpBuilder builder(dot);
  Location loc = dot.getLoc();
  IndexBuilder build(builder, loc);
  auto withLayoutOf = [&](Value tile, const Layout &layout,
                          Operation *before = nullptr) {
    if (getLayout(tile.getType()) == layout)
      return tile;
    OpBuilder inserter = before ? OpBuilder(before) : builder;
    tile = convertLayout(inserter, loc, tile, layout);
    conversions.push_back(tile.getDefiningOp<ConvertLayoutOp>());
    return tile;
  };

  int64_t depth = chooseDepth(product);
  auto multiply = [&](Value sums, Value first) -> Value {
    std::array<Value, 2> factors;
    std::array<bool, 2> isTransposed = {};
    for (auto [feed, factor, transposed] :
         llvm::zip_equal(product.feeds, factors, isTransposed)) {
      if (!feed.contiguousAxis) {
        Value tile = feed.source.tile;
        Block *home = tile.getParentBlock();
        factor = withLayoutOf(tile, plan.getFactorLayout(feed.factor, depth),
                              home->findAncestorOpInBlock(*dot));
        continue;
      }
      Panels panels = getPanels(product, feed, depth);
      factor = keepsBuffers && !first ? fillOnce(dot, feed, panels)
                                      : fill(builder, feed, panels, first);
      transposed = feed.contiguousAxis == 0;
    }
    Value slot = build.get(0);
    return MmaOp::create(builder, loc, sums.getType(), factors[0],
                         product.feeds[0].contiguousAxis ? slot : Value(),
                         factors[1], slot, sums, plan.instruction.name,
                         plan.subgroups, isTransposed[0], isTransposed[1],
                         dot.getLhsUnsigned(), dot.getRhsUnsigned());
  };

  Type element = dot.getType().getElementType();
  Value sums = convertElements(
      builder, loc, withLayoutOf(dot.getAcc(), plan.getSumLayout()),
      element.isFloat() ? builder.getF32Type() : element);
  if (depth == product.getDepth())
    sums = multiply(sums, /*first=*/nullptr);
  else
    sums = buildTileLoop(
        build, 0, build.get(llvm::divideCeilSigned(product.getDepth(), depth)),
        sums, [&](Value part, Value carried) {
          return multiply(carried, build.mul(part, depth));
        });
  product.result = withLayoutOf(convertElements(builder, loc, sums, element),
                                *getLayout(dot.getType()));
}

bool MatrixStager::run(Filling filling) {
  SmallVector<Product, 0> products;
  launch.walk([&](DotOp dot) {
    std::optional<MatrixPlan> plan = planDot(dot, threads, target);
    if (plan)
      products.push_back({dot,
                          *plan,
                          {chooseFeed(dot, *plan, Factor::Lhs),
                           chooseFeed(dot, *plan, Factor::Rhs)}});
  });
  if (products.empty())
    return false;

  int64_t bytes = measureSharedMemory(launch, target, [&](SharedAllocOp other) {
    return !followsAll(other, products.back().dot);
  });
  bool keepsLayouts = true;
  for (Product &product : products) {
    int64_t depth = chooseDepth(product);
    bytes += getBytes(product, depth);
    keepsLayouts &=
        getLayout(product.dot.getType()) == product.plan.getSumLayout();
    for (const Feed &feed : product.feeds)
      if (auto load = feed.source.tile.getDefiningOp<LoadOp>();
          load && feed.contiguousAxis && onlyFeedsDots(load))
        coalesceLoad(load, getPanels(product, feed, depth));
  }
  // One dot may be the source of another, so all stay until all are staged.
  for (Product &product : products)
    stage(product, filling == Filling::Early && keepsLayouts &&
                       bytes <= target.maxSharedBytes);
  for (Product &product : products)
    product.dot.replaceAllUsesWith(product.result);
  for (Product &product : products)
    eraseWithFeeds(product.dot);
  for (ConvertLayoutOp conversion : conversions)
    stageMove(conversion, target);
  return true;
}

bool tile::stageMatrixDots(LaunchOp launch, const TargetInfo &target,
                           Filling filling) {
  return MatrixStager(launch, target).run(filling);
}
