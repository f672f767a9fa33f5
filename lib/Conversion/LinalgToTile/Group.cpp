//===- Group.cpp - Nests that share a launch ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/LinalgToTile/Group.h"

using namespace mlir;
using namespace mlir::tile;

static constexpr size_t kMaxMembers = 64;

/// The most parallel work that is worth giving to a launch of one program.
static constexpr int64_t kMaxLoneWork = int64_t{1} << 14;

static constexpr unsigned kUnmatched = ~0U;

Place Member::getPlace(const Operand &operand) const {
  Place place = operand.place;
  for (AffineExpr &index : place.indices)
    if (auto loop = dyn_cast<AffineDimExpr>(index))
      index = getAffineDimExpr(dims[loop.getPosition()], index.getContext());
  return place;
}

SmallVector<unsigned> Member::getParallelDims() const {
  SmallVector<unsigned> parallel;
  for (auto [loop, dim] : llvm::enumerate(dims))
    if (!llvm::is_contained(nest->reductionLoops, loop))
      parallel.push_back(dim);
  return parallel;
}

bool Member::writes(Value memref) const {
  return llvm::any_of(nest->outputs, [&](const Output &output) {
    return output.place.memref == memref;
  });
}

bool Member::touches(Value memref) const {
  return llvm::is_contained(nest->gathered, memref) ||
         llvm::any_of(nest->getOperands(), [&](const Operand *operand) {
           return operand->place.memref == memref;
         });
}

Group::Group(const Nest &nest) : sizes(nest.sizes) {
  members.push_back(
      {&nest, llvm::to_vector(llvm::seq<unsigned>(nest.sizes.size()))});
}

SmallVector<unsigned> Group::getGridDims() const {
  SmallVector<unsigned> grid = members.back().getParallelDims();
  for (const Member &member : members)
    llvm::erase_if(grid, [parallel = member.getParallelDims()](unsigned dim) {
      return !llvm::is_contained(parallel, dim);
    });
  return grid;
}

//===----------------------------------------------------------------------===//
// Fusion
//===----------------------------------------------------------------------===//

/// Matches loops to dimensions so that `own`, a place in loops, is `other`.
/// Leaves `dims` as it was if that cannot be done.
static LogicalResult matchLoops(const Place &own, const Place &other,
                                SmallVector<unsigned> &dims) {
  SmallVector<unsigned> tried = dims;
  for (auto [index, wanted] : llvm::zip_equal(own.indices, other.indices)) {
    auto loop = dyn_cast<AffineDimExpr>(index);
    auto dim = dyn_cast<AffineDimExpr>(wanted);
    if (!loop || !dim) {
      if (index != wanted)
        return failure();
      continue;
    }
    unsigned &match = tried[loop.getPosition()];
    if (match == kUnmatched && !llvm::is_contained(tried, dim.getPosition()))
      match = dim.getPosition();
    if (match != dim.getPosition())
      return failure();
  }
  dims = std::move(tried);
  return success();
}

/// Whether `reader` reaches an output of `writer` other than as that operand.
static bool reachesIndirectly(const Nest &reader, const Nest &writer) {
  return llvm::any_of(writer.outputs, [&](const Output &output) {
    Value written = output.place.memref;
    auto isSameBuffer = [&](Value memref) {
      return getViewedBuffer(memref) == getViewedBuffer(written);
    };
    return llvm::any_of(reader.gathered, isSameBuffer) ||
           llvm::any_of(reader.getOperands(), [&](const Operand *operand) {
             return operand->place.memref != written &&
                    isSameBuffer(operand->place.memref);
           });
  });
}

static bool canShareLaunch(const Nest &first, const Nest &second) {
  return first.method != Method::InMemory &&
         second.method != Method::InMemory &&
         !reachesIndirectly(first, second) && !reachesIndirectly(second, first);
}

LogicalResult Group::prepend(const Nest &nest) {
  Member added{&nest, SmallVector<unsigned>(nest.sizes.size(), kUnmatched)};
  SmallVector<std::pair<Place, Place>> sharedReads;
  bool isLinked = false;
  for (const Member &member : members) {
    if (!canShareLaunch(nest, *member.nest))
      return failure();
    for (const Operand *own : nest.getOperands()) {
      Value memref = own->place.memref;
      bool isDependence = added.writes(memref) || member.writes(memref);
      for (const Operand *other : member.nest->getOperands()) {
        if (other->place.memref != memref)
          continue;
        Place place = member.getPlace(*other);
        isLinked |= isDependence;
        if (!isDependence)
          sharedReads.emplace_back(own->place, place);
        else if (failed(matchLoops(own->place, place, added.dims)))
          return failure();
      }
    }
  }
  if (!isLinked)
    return failure();
  // Where these match too, one load serves both.
  for (auto &[own, other] : sharedReads)
    (void)matchLoops(own, other, added.dims);

  // The ops' assertions make the sizes of matched loops equal.
  for (auto [dim, size] : llvm::zip_equal(added.dims, nest.sizes)) {
    if (dim == kUnmatched) {
      dim = sizes.size();
      sizes.push_back(size);
    } else if (getConstantIntValue(size)) {
      sizes[dim] = size;
    }
  }
  members.insert(members.begin(), std::move(added));
  return success();
}

/// Fusion may cost no reduction any of its programs, and no loops theirs unless
/// a reduction has to pass over them anyway.
bool Group::isProfitable() const {
  size_t gridRank = getGridDims().size();
  unsigned reductions = 0, withLoops = 0;
  bool hasOwnLoops = false;
  for (const Member &member : members) {
    Method method = member.nest->method;
    withLoops += member.dims.size() > gridRank;
    if (method != Method::Map) {
      ++reductions;
      hasOwnLoops |= method != Method::Combine;
      if (member.getParallelDims().size() != gridRank)
        return false;
    } else if (gridRank == 0) {
      uint64_t work = 1;
      for (unsigned dim : member.dims)
        work = llvm::SaturatingMultiply<uint64_t>(
            work, getConstantIntValue(sizes[dim]).value_or(INT64_MAX));
      if (work > kMaxLoneWork)
        return false;
    }
  }
  // Other methods dictate the tile sizes of their loops.
  return hasOwnLoops ? withLoops == 1 : reductions > 0 || withLoops == 0;
}

Group Group::formAtEnd(ArrayRef<const Nest *> nests) {
  Group best(*nests.back()), grown = best;
  for (const Nest *nest :
       llvm::reverse(nests.take_back(kMaxMembers).drop_back())) {
    if (failed(grown.prepend(*nest)))
      break;
    if (grown.isProfitable())
      best = grown;
  }
  return best;
}

//===----------------------------------------------------------------------===//
// Schedule
//===----------------------------------------------------------------------===//

static bool touchesOutputOf(const Member &member, const Member &writer,
                            bool onlyReduced = false) {
  return llvm::any_of(writer.nest->outputs, [&](const Output &output) {
    return (output.isReduced || !onlyReduced) &&
           member.touches(output.place.memref);
  });
}

SmallVector<Stage> Group::getStages() const {
  SmallVector<unsigned> grid = getGridDims();
  SmallVector<Stage> stages;
  for (const Member &member : members) {
    SmallVector<unsigned> dims = member.dims;
    llvm::erase_if(dims,
                   [&](unsigned dim) { return llvm::is_contained(grid, dim); });
    auto dependsOn = [&](const Member *earlier) {
      return touchesOutputOf(member, *earlier) ||
             touchesOutputOf(*earlier, member);
    };
    auto needsTotalOf = [&](const Member *earlier) {
      return touchesOutputOf(member, *earlier, /*onlyReduced=*/true);
    };

    // A member without loops goes as early as it can, so that it never parts
    // two that could share theirs.
    auto *after = llvm::find_if(llvm::reverse(stages), [&](const Stage &stage) {
                    return llvm::any_of(stage.members, dependsOn);
                  }).base();
    auto *home =
        std::find_if(after == stages.begin() ? after : after - 1, stages.end(),
                     [&](const Stage &stage) {
                       return std::ranges::is_permutation(stage.dims, dims) &&
                              llvm::none_of(stage.members, needsTotalOf);
                     });
    if (home == stages.end())
      home = stages.insert(dims.empty() ? after : stages.end(), {dims, {}});
    home->members.push_back(&member);
  }
  return stages;
}

bool Group::worksInPlace(Value written, Value read) const {
  if (getElementTypeOrSelf(written) != getElementTypeOrSelf(read))
    return false;
  std::optional<Place> model;
  for (const Member &member : members) {
    if (member.writes(read) || llvm::is_contained(member.nest->gathered, read))
      return false;
    for (const Operand *operand : member.nest->getOperands()) {
      Place place = member.getPlace(*operand);
      if (place.memref != read && place.memref != written)
        continue;
      if (model && model->indices != place.indices)
        return false;
      model = place;
    }
  }

  auto readsComeFirst = [&](auto &&order) {
    bool isWritten = false;
    for (const Member *member : order) {
      if (isWritten && member->touches(read))
        return false;
      isWritten |= member->writes(written);
    }
    return true;
  };
  SmallVector<const Member *> scheduled;
  for (const Stage &stage : getStages())
    llvm::append_range(scheduled, stage.members);
  return readsComeFirst(llvm::make_pointer_range(members)) &&
         readsComeFirst(scheduled);
}
