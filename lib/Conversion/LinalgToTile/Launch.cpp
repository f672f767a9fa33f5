//===- Launch.cpp - Builds the launch of a group --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/LinalgToTile/Launch.h"

#include "Conversion/LinalgToTile/Accumulator.h"
#include "Dialect/Tile/Transforms/IndexBuilder.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tile;

static constexpr size_t kMaxGridRank = 3;

namespace {

/// Holds tiles in registers for as long as their place stays the same: to the
/// end of the iteration, or else of the program. Only then are they stored.
class ProgramMemory : public TileMemory {
public:
  explicit ProgramMemory(TileBuilder &build) : build(build) {}

  Tile read(const Place &place) override {
    Entry &entry = getEntry(place);
    if (!entry.tile.value)
      entry.tile = build.load(place);
    return entry.tile;
  }
  void write(const Place &place, const Tile &tile) override {
    getEntry(place) = {place, tile, build.loc};
  }
  bool isInvariant(const Place &place) const override {
    return !isVolatile && llvm::none_of(place.getDims(), [&](unsigned dim) {
      return llvm::is_contained(loops, dim);
    });
  }

  /// With `keepNothing`, each iteration reads and writes all its places.
  void beginLoops(ArrayRef<unsigned> dims, bool keepNothing) {
    loops.assign(dims);
    isVolatile = keepNothing;
  }
  void endIteration() {
    flush(ofIteration);
    beginLoops({}, false);
  }
  void endProgram() { flush(ofProgram); }

private:
  struct Entry {
    Place place;
    Tile tile;
    /// Absent if memory has the same.
    std::optional<Location> writtenAt;
  };

  Entry &getEntry(const Place &place) {
    SmallVector<Entry, 0> &entries =
        isInvariant(place) ? ofProgram : ofIteration;
    auto *found = llvm::find_if(
        entries, [&](const Entry &entry) { return entry.place == place; });
    return found != entries.end() ? *found
                                  : entries.emplace_back(Entry{.place = place});
  }

  void flush(SmallVector<Entry, 0> &entries) {
    for (const Entry &entry : std::exchange(entries, {})) {
      if (!entry.writtenAt)
        continue;
      build.loc = *entry.writtenAt;
      build.store(entry.tile, entry.place);
    }
  }

  TileBuilder &build;
  SmallVector<Entry, 0> ofProgram, ofIteration;
  SmallVector<unsigned> loops;
  bool isVolatile = false;
};

class StageBuilder {
public:
  StageBuilder(const Stage &stage, TileBuilder &build, ProgramMemory &memory)
      : stage(stage), build(build), memory(memory) {
    for (const Member *member : stage.members)
      accumulators.push_back(Accumulator::create(*member, build, memory));
  }

  void buildStage();

private:
  void forEachMember(void (Accumulator::*action)());
  SmallVector<Value> getState() const;
  void setState(ValueRange values);
  void buildLoops(ArrayRef<unsigned> dims);

  const Stage &stage;
  TileBuilder &build;
  ProgramMemory &memory;
  SmallVector<std::unique_ptr<Accumulator>> accumulators;
};

} // namespace

void StageBuilder::forEachMember(void (Accumulator::*action)()) {
  for (auto [member, accumulator] :
       llvm::zip_equal(stage.members, accumulators)) {
    build.loc = member->nest->op->getLoc();
    ((*accumulator).*action)();
  }
}

SmallVector<Value> StageBuilder::getState() const {
  SmallVector<Value> values;
  for (const std::unique_ptr<Accumulator> &accumulator : accumulators)
    for (const Tile &tile : accumulator->state)
      values.push_back(tile.value);
  return values;
}

void StageBuilder::setState(ValueRange values) {
  auto next = values.begin();
  for (std::unique_ptr<Accumulator> &accumulator : accumulators)
    for (Tile &tile : accumulator->state)
      tile.value = *next++;
}

void StageBuilder::buildLoops(ArrayRef<unsigned> dims) {
  if (dims.empty()) {
    forEachMember(&Accumulator::step);
    return memory.endIteration();
  }
  unsigned dim = dims.front();
  IndexBuilder index(build.builder, build.loc);
  Value from = index.get(0), to = build.getSize(dim),
        step = index.get(build.getTileSize(dim));
  auto loop = scf::ForOp::create(
      build.builder, build.loc, from, to, step, getState(),
      [&](OpBuilder &builder, Location loc, Value offset, ValueRange state) {
        build.setOffset(dim, offset);
        setState(state);
        buildLoops(dims.drop_front());
        scf::YieldOp::create(builder, loc, getState());
      });
  setState(loop.getResults());
}

void StageBuilder::buildStage() {
  const Member &first = *stage.members.front();
  SmallVector<unsigned> loops = llvm::filter_to_vector(
      stage.dims, [&](unsigned dim) { return !build.isOneTile(dim); });
  if (first.nest->method == Method::Contract)
    llvm::sort(loops, [&](unsigned lhs, unsigned rhs) {
      return std::pair(build.getTileSize(lhs), lhs) <
             std::pair(build.getTileSize(rhs), rhs);
    });
  memory.beginLoops(loops, first.nest->method == Method::InMemory);

  // What is first read in a loop would not be there after it.
  if (!loops.empty()) {
    for (const Member *member : stage.members) {
      build.loc = member->nest->op->getLoc();
      for (const Operand &input : member->nest->inputs)
        if (Place place = member->getPlace(input); memory.isInvariant(place))
          memory.read(place);
    }
  }
  forEachMember(&Accumulator::start);
  buildLoops(loops);
  forEachMember(&Accumulator::finish);
}

LaunchOp tile::buildLaunch(OpBuilder &builder, const Group &group,
                           const Tiling &tiling) {
  Location loc = group.getMembers().back().nest->op->getLoc();
  TileBuilder build(builder, loc, group.getSizes(), tiling);
  IndexBuilder index(builder, loc);

  // Neighbouring programs get neighbouring memory. The last id counts through
  // all the dimensions that are left.
  SmallVector<unsigned> parallel = group.getGridDims(), dims;
  SmallVector<Value> counts, grid;
  for (unsigned dim : llvm::reverse(tiling.order)) {
    if (!llvm::is_contained(parallel, dim) || build.isOneTile(dim))
      continue;
    dims.push_back(dim);
    counts.push_back(index.apply<arith::CeilDivUIOp>(build.getSize(dim),
                                                     build.getTileSize(dim)));
    if (grid.size() < kMaxGridRank)
      grid.push_back(counts.back());
    else
      grid.back() = index.mul(grid.back(), counts.back());
  }
  if (grid.empty())
    grid.push_back(index.get(1));
  auto launch = LaunchOp::create(
      builder, loc, grid,
      tiling.threads ? builder.getI64IntegerAttr(*tiling.threads) : nullptr,
      /*kernel=*/StringAttr());

  OpBuilder::InsertionGuard guard(builder);
  Block *body = builder.createBlock(&launch.getRegion(), {}, TypeRange(grid),
                                    SmallVector<Location>(grid.size(), loc));
  Value zero = index.get(0), rest = body->getArguments().back();
  for (unsigned dim : tiling.order)
    build.setOffset(dim, zero);
  for (auto [number, dim, count] : llvm::enumerate(dims, counts)) {
    Value id = number + 1 < grid.size() ? body->getArgument(number) : rest;
    if (number + 1 >= grid.size() && number + 1 < dims.size()) {
      id = index.remU(rest, count);
      rest = index.divU(rest, count);
    }
    build.setOffset(dim, index.mul(id, build.getTileSize(dim)));
  }

  ProgramMemory memory(build);
  for (const Stage &stage : group.getStages())
    StageBuilder(stage, build, memory).buildStage();
  memory.endProgram();
  return launch;
}
