//===- Host.cpp - Host code in upstream dialects --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/Host.h"

#include "Conversion/GPUForm.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tile;

std::string tile::getLocatedMessage(cf::AssertOp assertion) {
  return getLocatedMessage(assertion.getLoc(), assertion.getMsg());
}

std::string tile::getLocatedMessage(Location where, StringRef message) {
  auto loc = where->findInstanceOf<FileLineColLoc>();
  if (!loc)
    return message.str();
  return llvm::formatv("{0}:{1}:{2}: {3}", loc.getFilename().getValue(),
                       loc.getLine(), loc.getColumn(), message);
}

static MemRefType getDynamicType(MemRefType like, ArrayRef<int64_t> strides) {
  return MemRefType::get(
      SmallVector<int64_t>(strides.size(), ShapedType::kDynamic),
      like.getElementType(),
      StridedLayoutAttr::get(like.getContext(), ShapedType::kDynamic, strides),
      like.getMemorySpace());
}

MemRefType tile::getFlatType(MemRefType type) {
  return getDynamicType(type, {1});
}

/// A view of the memory of `source`, from `offset` past its first element.
static Value buildView(const IndexBuilder &build, Value source, MemRefType type,
                       Value offset, ArrayRef<OpFoldResult> sizes,
                       ArrayRef<OpFoldResult> strides) {
  auto parts = memref::ExtractStridedMetadataOp::create(build.builder,
                                                        build.loc, source);
  return memref::ReinterpretCastOp::create(
      build.builder, build.loc, type, parts.getBaseBuffer(),
      build.add(parts.getOffset(), offset), sizes, strides);
}

Value tile::buildFlatView(const IndexBuilder &build, Value memref) {
  return buildView(build, memref,
                   getFlatType(cast<MemRefType>(memref.getType())),
                   build.get(0), {build.get(kMaxMemRefSize)},
                   {build.builder.getIndexAttr(1)});
}

Type tile::getDescriptorType(ArrayRef<int64_t> box, Type element) {
  MLIRContext *context = element.getContext();
  int64_t rowBytes = box.back() * getElementBytes(element);
  return nvgpu::TensorMapDescriptorType::get(
      context,
      MemRefType::get(
          box, element, MemRefLayoutAttrInterface(),
          gpu::AddressSpaceAttr::get(context, gpu::AddressSpace::Workgroup)),
      *nvgpu::symbolizeTensorMapSwizzleKind(
          llvm::formatv("swizzle_{0}b", rowBytes).str()),
      nvgpu::TensorMapL2PromoKind::L2PROMO_128B,
      nvgpu::TensorMapOOBKind::OOB_ZERO,
      nvgpu::TensorMapInterleaveKind::INTERLEAVE_NONE);
}

Value tile::buildDescriptor(const IndexBuilder &build, Value memref,
                            ArrayRef<unsigned> order, Type type) {
  SmallVector<OpFoldResult> sizes, strides;
  for (unsigned dim : order) {
    sizes.push_back(build.getSize(memref, dim));
    strides.push_back(build.getStride(memref, dim));
  }
  SmallVector<int64_t> staticStrides(order.size(), ShapedType::kDynamic);
  strides.back() = build.builder.getIndexAttr(staticStrides.back() = 1);
  auto like = cast<MemRefType>(memref.getType());
  Value view = buildView(build, memref, getDynamicType(like, staticStrides),
                         build.get(0), sizes, strides);
  view = memref::CastOp::create(
      build.builder, build.loc,
      UnrankedMemRefType::get(like.getElementType(), like.getMemorySpace()),
      view);
  SmallVector<Value> box = llvm::map_to_vector(
      cast<nvgpu::TensorMapDescriptorType>(type).getTensor().getShape(),
      [&](int64_t extent) { return build.get(extent); });
  return nvgpu::TmaCreateDescriptorOp::create(build.builder, build.loc, type,
                                              view, box);
}

static Value lower(const IndexBuilder &build, ViewOp op) {
  SmallVector<int64_t> dynamic(op.getType().getRank(), ShapedType::kDynamic);
  Value view =
      buildView(build, op.getSource(), getDynamicType(op.getType(), dynamic),
                op.getOffset(), llvm::to_vector_of<OpFoldResult>(op.getSizes()),
                llvm::to_vector_of<OpFoldResult>(op.getStrides()));
  return memref::CastOp::create(build.builder, build.loc, op.getType(), view);
}

static Value buildAddress(const IndexBuilder &build, Value memref) {
  Value base = memref::ExtractAlignedPointerAsIndexOp::create(
      build.builder, build.loc, memref);
  Value offset =
      memref::ExtractStridedMetadataOp::create(build.builder, build.loc, memref)
          .getOffset();
  return build.add(base, build.mul(offset, getElementBytes(memref.getType())));
}

static Value lower(const IndexBuilder &build, AlignedOp op) {
  return build.eq(build.remU(buildAddress(build, op.getMemref()),
                             static_cast<int64_t>(op.getBytes())),
                  0);
}

/// The first address that `memref` touches, and the one past its last. They
/// mean nothing for an empty memref, which no answer can harm.
static std::pair<Value, Value> buildSpan(const IndexBuilder &build,
                                         TypedValue<MemRefType> memref) {
  Value below = build.get(0), above = build.get(1);
  for (unsigned dim : llvm::seq<unsigned>(memref.getType().getRank())) {
    Value reach = build.mul(build.sub(build.getSize(memref, dim), 1),
                            build.getStride(memref, dim));
    below = build.add(below, build.min(reach, 0));
    above = build.add(above, build.max(reach, 0));
  }
  Value address = buildAddress(build, memref);
  int64_t bytes = getElementBytes(memref.getType());
  Value begin = build.add(address, build.mul(below, bytes));
  return {begin, build.add(address, build.mul(above, bytes))};
}

static Value lower(const IndexBuilder &build, DisjointOp op) {
  TypedValue<MemRefType> lhs = op.getLhs(), rhs = op.getRhs();
  auto [lhsBegin, lhsEnd] = buildSpan(build, lhs);
  auto [rhsBegin, rhsEnd] = buildSpan(build, rhs);
  Value isBefore = build.isUpTo(lhsEnd, rhsBegin);
  Value isApart = build.either(isBefore, build.isUpTo(rhsEnd, lhsBegin));
  if (!op.getOrSame())
    return isApart;
  Value isSame = build.eq(lhsBegin, rhsBegin);
  for (unsigned dim : llvm::seq<unsigned>(lhs.getType().getRank())) {
    for (auto read : {&IndexBuilder::getSize, &IndexBuilder::getStride}) {
      Value left = (build.*read)(lhs, dim);
      isSame = build.both(isSame, build.eq(left, (build.*read)(rhs, dim)));
    }
  }
  return build.either(isApart, isSame);
}

static Value lower(const IndexBuilder &build, memref::AllocOp op) {
  return gpu::AllocOp::create(build.builder, build.loc, op.getType(),
                              /*asyncToken=*/Type(),
                              /*asyncDependencies=*/ValueRange(),
                              op.getDynamicSizes(),
                              /*symbolOperands=*/ValueRange())
      .getMemref();
}

void tile::lowerHostOps(func::FuncOp entry) {
  IRRewriter rewriter(entry.getContext());
  entry.walk([&](Operation *op) {
    rewriter.setInsertionPoint(op);
    TypeSwitch<Operation *>(op)
        .Case<AlignedOp, DisjointOp, ViewOp, memref::AllocOp>([&](auto typed) {
          rewriter.replaceOp(op, lower({rewriter, op->getLoc()}, typed));
        })
        .Case([&](memref::DeallocOp dealloc) {
          rewriter.replaceOpWithNewOp<gpu::DeallocOp>(
              op, /*asyncToken=*/Type(), /*asyncDependencies=*/ValueRange(),
              dealloc.getMemref());
        })
        .Case([](cf::AssertOp assertion) {
          assertion.setMsg(getLocatedMessage(assertion));
        });
  });
}
