//===- ResolveViews.cpp - Views as checks and numbers ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/GPUForm.h"
#include "Dialect/Tile/Transforms/IndexBuilder.h"
#include "Dialect/Tile/Transforms/Transforms.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::tile;

namespace {

/// Replaces one op by assertions and a `tile.view` of its source's root.
class ViewResolver {
public:
  ViewResolver(OpBuilder &builder, Operation *op, Value source);

  void resolve(memref::SubViewOp subview);
  void resolve(memref::TransposeOp transpose);
  void resolve(memref::CastOp cast);
  void resolve(memref::ExpandShapeOp expand);
  void resolve(memref::CollapseShapeOp collapse);

private:
  Value get(OpFoldResult number) {
    return getValueOrCreateConstantIndexOp(build.builder, build.loc, number);
  }
  void require(Value condition, StringRef message);
  Value isEmpty();
  void replace();

  IndexBuilder build;
  Operation *op;
  Value root, offset, valid;
  SmallVector<Value> sizes, strides;
};

} // namespace

/// The product of `sizes`, and whether each of them and each partial product
/// lies between zero and the largest size of a memref.
static std::pair<Value, Value> multiplySizes(const IndexBuilder &build,
                                             ArrayRef<Value> sizes) {
  Value product = build.get(1), fits = build.getTrue();
  for (Value size : sizes) {
    Value room = build.divU(kMaxMemRefSize, build.max(product, 1));
    fits = build.both(fits, build.isUpTo(size, room));
    product = build.mul(product, size);
  }
  return {product, fits};
}

ViewResolver::ViewResolver(OpBuilder &builder, Operation *op, Value source)
    : build(builder, op->getLoc()), op(op), root(source), offset(build.get(0)) {
  if (auto view = source.getDefiningOp<ViewOp>()) {
    root = view.getSource();
    offset = view.getOffset();
    valid = view.getValid();
  }
  for (unsigned dim :
       llvm::seq<unsigned>(cast<MemRefType>(source.getType()).getRank())) {
    sizes.push_back(build.getSize(source, dim));
    strides.push_back(build.getStride(source, dim));
  }
}

void ViewResolver::require(Value condition, StringRef message) {
  cf::AssertOp::create(build.builder, build.loc, condition, message);
  if (op->getParentOfType<LaunchOp>())
    valid = valid ? build.both(valid, condition) : condition;
}

Value ViewResolver::isEmpty() {
  Value empty = build.negate(build.getTrue());
  for (Value size : sizes)
    empty = build.either(empty, build.eq(size, 0));
  return empty;
}

void ViewResolver::replace() {
  op->getResult(0).replaceAllUsesWith(
      ViewOp::create(build.builder, build.loc, op->getResult(0).getType(), root,
                     offset, sizes, strides, valid));
  op->erase();
}

/// Whether `count` elements from `first` on, `step` apart, lie within `size`.
/// Nothing here can overflow.
static Value staysWithin(const IndexBuilder &build, Value first, Value count,
                         Value step, Value size) {
  if (matchPattern(step, m_One()))
    return build.both(build.isUpTo(first, size),
                      build.isUpTo(count, build.sub(size, first)));
  Value isBackward = build.lt(step, 0);
  Value room =
      build.select(isBackward, first, build.sub(build.sub(size, 1), first));
  Value distance = build.select(isBackward, build.sub(0, step), step);
  Value steps = build.divU(room, build.apply<arith::MaxUIOp>(distance, 1));
  Value endsWithin =
      build.both(build.isBelow(first, size),
                 build.either(build.eq(step, 0),
                              build.isUpTo(build.sub(count, 1), steps)));
  Value isSane = build.both(build.isUpTo(first, size),
                            build.isUpTo(count, kMaxMemRefSize));
  return build.both(isSane, build.either(build.eq(count, 0), endsWithin));
}

void ViewResolver::resolve(memref::SubViewOp subview) {
  llvm::SmallBitVector dropped = subview.getDroppedDims();
  SmallVector<Value> newSizes, newStrides;
  Value within = build.getTrue();
  for (auto [dim, mixedFirst, mixedCount, mixedStep] :
       llvm::enumerate(subview.getMixedOffsets(), subview.getMixedSizes(),
                       subview.getMixedStrides())) {
    Value first = get(mixedFirst), count = get(mixedCount),
          step = get(mixedStep);
    within =
        build.both(within, staysWithin(build, first, count, step, sizes[dim]));
    offset = build.add(offset, build.mul(first, strides[dim]));
    if (dropped[dim])
      continue;
    newSizes.push_back(count);
    newStrides.push_back(build.mul(strides[dim], step));
  }
  require(within, "memref.subview leaves its source");
  sizes = newSizes;
  strides = newStrides;
  replace();
}

void ViewResolver::resolve(memref::TransposeOp transpose) {
  sizes = applyPermutationMap<Value>(transpose.getPermutation(), sizes);
  strides = applyPermutationMap<Value>(transpose.getPermutation(), strides);
  replace();
}

void ViewResolver::resolve(memref::CastOp cast) {
  auto from = llvm::cast<MemRefType>(cast.getSource().getType());
  auto to = llvm::cast<MemRefType>(cast.getType());
  auto [toStrides, toOffset] = to.getStridesAndOffset();
  Value holds = build.getTrue();
  auto expect = [&](Value &actual, Value wanted) {
    holds = build.both(holds, build.eq(actual, wanted));
    actual = wanted;
  };

  Value packed = build.get(1);
  for (int64_t dim : llvm::reverse(llvm::seq(to.getRank()))) {
    if (!to.isDynamicDim(dim))
      expect(sizes[dim], build.get(to.getDimSize(dim)));
    // The identity layout fixes even the strides that it cannot spell.
    if (ShapedType::isStatic(toStrides[dim]))
      expect(strides[dim], build.get(toStrides[dim]));
    else if (to.getLayout().isIdentity() && !from.getLayout().isIdentity())
      expect(strides[dim], packed);
    packed = build.mul(packed, sizes[dim]);
  }
  if (ShapedType::isStatic(toOffset) &&
      ShapedType::isDynamic(from.getStridesAndOffset().second)) {
    OpBuilder atRoot(op->getContext());
    atRoot.setInsertionPointAfterValue(root);
    Value start =
        memref::ExtractStridedMetadataOp::create(atRoot, build.loc, root)
            .getOffset();
    holds = build.both(holds, build.eq(build.add(start, offset), toOffset));
  }
  require(holds, "memref.cast to a type that its source does not have");
  replace();
}

void ViewResolver::resolve(memref::ExpandShapeOp expand) {
  SmallVector<Value> newSizes =
      llvm::map_to_vector(expand.getMixedOutputShape(),
                          [&](OpFoldResult size) { return get(size); });
  SmallVector<Value> newStrides(newSizes.size(), build.get(1));
  Value holds = build.getTrue();
  for (auto [dim, group] : llvm::enumerate(expand.getReassociationIndices())) {
    auto [product, fits] = multiplySizes(
        build, ArrayRef(newSizes).slice(group.front(), group.size()));
    holds = build.both(holds, build.both(fits, build.eq(product, sizes[dim])));
    Value stride = strides[dim];
    for (int64_t part : llvm::reverse(group))
      newStrides[part] =
          std::exchange(stride, build.mul(stride, newSizes[part]));
  }
  require(holds, "memref.expand_shape to sizes whose product is not the "
                 "source's size");
  sizes = newSizes;
  strides = newStrides;
  replace();
}

void ViewResolver::resolve(memref::CollapseShapeOp collapse) {
  bool isPacked = collapse.getSrcType().getLayout().isIdentity();
  SmallVector<Value> newSizes, newStrides;
  Value isContiguous = build.getTrue(), fits = build.getTrue();
  for (ArrayRef<int64_t> group : collapse.getReassociationIndices()) {
    Value size = sizes[group.back()], stride = strides[group.back()];
    for (int64_t dim : llvm::reverse(group.drop_back())) {
      // The stride of a dimension of size 1 means nothing.
      if (!isPacked) {
        stride = build.select(build.eq(size, 1), strides[dim], stride);
        isContiguous = build.both(
            isContiguous,
            build.either(build.eq(sizes[dim], 1),
                         build.eq(strides[dim], build.mul(stride, size))));
      }
      size = build.mul(size, sizes[dim]);
    }
    fits = build.both(fits, build.isUpTo(size, kMaxMemRefSize));
    newSizes.push_back(size);
    newStrides.push_back(stride);
  }
  require(build.both(fits, build.either(isContiguous, isEmpty())),
          "memref.collapse_shape of dimensions that are not contiguous");
  sizes = newSizes;
  strides = newStrides;
  replace();
}

/// A dimension that the memref lacks gives an unspecified size.
static void resolveDim(OpBuilder &builder, memref::DimOp op) {
  IndexBuilder build(builder, op.getLoc());
  Value size = build.get(0);
  for (int64_t dim :
       llvm::seq(cast<MemRefType>(op.getSource().getType()).getRank()))
    size = build.select(build.eq(op.getIndex(), dim),
                        build.getSize(op.getSource(), dim), size);
  op.replaceAllUsesWith(size);
  op.erase();
}

static void checkAllocation(OpBuilder &builder, memref::AllocOp op) {
  IndexBuilder build(builder, op.getLoc());
  SmallVector<Value> sizes;
  for (unsigned dim : llvm::seq<unsigned>(op.getType().getRank()))
    sizes.push_back(build.getSize(op, dim));
  cf::AssertOp::create(builder, op.getLoc(), multiplySizes(build, sizes).second,
                       "memref.alloc of a negative size or of too many "
                       "elements");
}

void tile::resolveViews(func::FuncOp entry) {
  SmallVector<Operation *> ops;
  entry.walk([&](Operation *op) {
    if (isa<memref::MemRefDialect>(op->getDialect()))
      ops.push_back(op);
  });
  for (Operation *op : ops) {
    OpBuilder builder(op);
    TypeSwitch<Operation *>(op)
        .Case<memref::CastOp, memref::CollapseShapeOp, memref::ExpandShapeOp,
              memref::SubViewOp, memref::TransposeOp>([&](auto view) {
          ViewResolver(builder, op, op->getOperand(0)).resolve(view);
        })
        .Case([&](memref::DimOp dim) { resolveDim(builder, dim); })
        .Case([&](memref::AllocOp alloc) { checkAllocation(builder, alloc); })
        .Case([&](memref::DeallocOp dealloc) {
          dealloc.getMemrefMutable().assign(getRoot(dealloc.getMemref()));
        });
  }
}
