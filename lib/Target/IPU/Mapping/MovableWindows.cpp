//===- MovableWindows.cpp - Blocks that the host may pack -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/IPU/Mapping/MovableWindows.h"

#include "Analysis/Quantity.h"
#include "Dialect/Tile/Transforms/IndexBuilder.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::ipu;

/// Hiding its strides slows an access, so it pays only beyond this reach.
static constexpr int64_t kSmallBytes = int64_t{64} * 1024;

namespace {
/// What decides the box of an access.
struct Place {
  Value memref;
  SmallVector<Value> indices;
  /// How many different indices each dimension may have at once.
  SmallVector<int64_t> extents;
  bool isBlock = false;

  bool operator==(const Place &) const = default;
};
} // namespace

static Place getPlace(Operation *op) {
  if (auto block = dyn_cast<BlockAccessOpInterface>(op))
    return {block.getMemref(), block.getIndices(), block.getExtents(), true};
  auto indexed = dyn_cast<IndexedAccessOpInterface>(op);
  if (!indexed)
    return {};
  return {indexed.getMemref(), indexed.getIndices(),
          llvm::map_to_vector(indexed.getIndices(), [](Value index) {
            return llvm::product_of(getShape(index.getType()));
          })};
}

static std::optional<int64_t> getConstant(Quantity quantity) {
  if (quantity.getKind() != Quantity::Kind::Value)
    return quantity.getStatic();
  return getConstantIntValue(quantity.getValue());
}

static bool needsWindow(const Place &place, LaunchOp launch) {
  if (place.extents.size() < 2)
    return false;
  double bytes = 0;
  for (auto [dim, extent] :
       llvm::enumerate(ArrayRef(place.extents).drop_back())) {
    Quantity stride = Quantity::getStride(place.memref, dim);
    if (!isDefinedOutside(stride.getValue(), launch))
      return false;
    bytes += static_cast<double>(extent - 1) *
             getConstant(stride).value_or(kSmallBytes) *
             getElementBytes(place.memref.getType());
  }
  return bytes >= kSmallBytes;
}

MovableWindows::MovableWindows(LaunchOp launch, ArrayRef<Operation *> accesses,
                               Footprint &footprint)
    : launch(launch) {
  OpBuilder host(launch);
  IndexBuilder build(host, launch.getLoc());
  SmallVector<Place, 0> places;
  for (auto [op, access] : llvm::zip_equal(accesses, footprint.accesses)) {
    Place place = getPlace(op);
    if (!needsWindow(place, launch))
      continue;
    access.window = llvm::find(places, place) - places.begin();
    if (access.window == std::ssize(places)) {
      groups.push_back({place.memref, {}, hidden.size()});
      MovableWindow &window = footprint.windows.emplace_back();
      window.buffer = hidden.size();
      hidden.push_back(getRoot(place.memref));
      for (size_t dim : llvm::seq(place.extents.size() - 1)) {
        window.strides.push_back(hidden.size());
        hidden.push_back(build.getStride(place.memref, dim));
      }
      places.push_back(std::move(place));
    }
    groups[access.window].accesses.push_back(op);
  }
}

void MovableWindows::useStandIns(ValueRange standIns) {
  for (const Group &group : groups) {
    Value memref = group.memref;
    OpBuilder builder(launch);
    if (!isDefinedOutside(memref, launch))
      builder.setInsertionPointAfterValue(memref);
    IndexBuilder build(builder, memref.getLoc());
    auto type = cast<MemRefType>(memref.getType());
    unsigned rank = type.getRank();

    Value offset = build.get(0), valid;
    for (auto view = memref.getDefiningOp<ViewOp>(); view;
         view = view.getSource().getDefiningOp<ViewOp>()) {
      offset = build.add(offset, view.getOffset());
      if (view.getValid())
        valid = valid ? build.both(valid, view.getValid()) : view.getValid();
    }
    SmallVector<Value> sizes =
        llvm::map_to_vector(llvm::seq(rank), [&](unsigned dim) {
          return build.getSize(memref, dim);
        });
    SmallVector<Value> strides =
        standIns.slice(group.firstHidden + 1, rank - 1);
    strides.push_back(build.getStride(memref, rank - 1));
    auto layout = StridedLayoutAttr::get(
        type.getContext(), ShapedType::kDynamic,
        SmallVector<int64_t>(rank, ShapedType::kDynamic));
    Value window = ViewOp::create(
        builder, build.loc,
        MemRefType(MemRefType::Builder(type).setLayout(layout)),
        standIns[group.firstHidden], offset, sizes, strides, valid);
    for (Operation *access : group.accesses)
      access->replaceUsesOfWith(memref, window);
  }
}
