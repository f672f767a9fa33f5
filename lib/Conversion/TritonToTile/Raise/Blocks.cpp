//===- Blocks.cpp - Indexed accesses as blocks ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// An index is `start + Σ stride × axis`, and a mask limits each axis. The terms
// of `start` that vary between programs or trips become indices of the view,
// and the mask's limits its sizes. What is left, the view itself, is then the
// same for the whole launch.

#include "Conversion/TritonToTile/Raise/Blocks.h"

using namespace mlir;
using namespace mlir::tile;
using Kind = Symbols::Kind;

namespace {
/// A dimension of the view, while it is being found.
struct Draft {
  int64_t extent;
  Polynomial stride, index = 0;
  /// The mask ends after the least of these many elements of the block.
  SmallVector<Polynomial, 1> counts = {};
  /// Whether the mask leaves out what lies at a negative index.
  bool checksStart = false;
  /// Whether what `counts` and `checksStart` say is known to leave out nothing.
  bool isImplied = false;
};

class BlockFinder {
public:
  BlockFinder(Forms &forms, IndexedAccessOpInterface access)
      : forms(forms), symbols(forms.symbols), access(access) {}

  std::optional<ViewBlock> find(const std::optional<Polynomial> &bufferSize);

private:
  LogicalResult splitIndex();
  LogicalResult applyMask();
  void applyBranches();
  bool claim(Draft &draft, const Polynomial &index);
  bool claimStart(Draft &draft, const Polynomial &slack);
  bool claimEnd(Draft &draft);
  bool claimGuard(const Polynomial &slack, bool isImplied);
  void claimRest();
  std::optional<Polynomial> finish(Draft &draft);
  void assumeDistinctElements(ArrayRef<Polynomial> reaches);

  Forms &forms;
  Symbols &symbols;
  IndexedAccessOpInterface access;
  /// What no dimension accounts for yet.
  Polynomial start;
  SmallVector<Draft, 2> axes, leading;
  /// Polynomials of the host. If one is negative, nothing is accessed.
  SmallVector<Polynomial, 1> switches;
  ViewBlock block;
};
} // namespace

LogicalResult BlockFinder::splitIndex() {
  std::optional<Polynomial> index = forms.getExact(access.getIndices()[0]);
  if (!index || index->hasWrapped())
    return failure();
  for (int64_t extent : getShape(access.getValue().getType()))
    axes.push_back({extent, 0});
  for (auto &[monomial, factor] : index->collect(Symbols::isAxis)) {
    if (monomial.empty())
      start = factor;
    else if (monomial.size() == 1 && !symbols.varies(factor))
      axes[monomial.front()].stride = factor;
    else
      return failure();
  }
  return success();
}

/// Takes `index` for the dimension, if `start` has what that contributes.
bool BlockFinder::claim(Draft &draft, const Polynomial &index) {
  if (!start.covers(symbols.getVaryingTerms(index * draft.stride)))
    return false;
  draft.index = draft.index + index;
  start = start - index * draft.stride;
  return true;
}

/// For a mask that holds where `slack` plus the coordinate is not negative.
bool BlockFinder::claimStart(Draft &draft, const Polynomial &slack) {
  return !std::exchange(draft.checksStart, true) && claim(draft, slack);
}

/// The index is what the end of the mask moves against, if `start` has that.
bool BlockFinder::claimEnd(Draft &draft) {
  Polynomial moving = symbols.getVaryingTerms(draft.counts.front()) * -1;
  return claim(draft, moving) ||
         (moving.positiveTerms() != 0 && claim(draft, moving.positiveTerms()));
}

LogicalResult BlockFinder::applyMask() {
  SmallVector<Conjunct> conjuncts = forms.getUsedElements(access);
  if (access.getMask() &&
      failed(forms.getConjuncts(access.getMask(), /*holds=*/true, conjuncts)))
    return failure();
  SmallVector<Conjunct> uniform;
  for (const Conjunct &conjunct : conjuncts) {
    Polynomial slack = conjunct.slack.value_or(0);
    Polynomial moving = slack.termsWith(Symbols::isAxis);
    if (slack.hasWrapped())
      return failure();
    if (moving == 0) {
      uniform.push_back(conjunct);
      continue;
    }
    Variable axis = moving.getTerms().begin()->first.front();
    if (moving == Polynomial::of(axis) * -1)
      axes[axis].counts.push_back(slack - moving + 1);
    else if (moving != Polynomial::of(axis) ||
             !claimStart(axes[axis], slack - moving))
      return failure();
  }
  for (Draft &axis : axes)
    if (!axis.checksStart && !axis.counts.empty())
      claimEnd(axis);
  for (const Conjunct &guard : uniform)
    if (!guard.slack || !claimGuard(*guard.slack, /*isImplied=*/false))
      block.guards.push_back(guard);
  return success();
}

/// A condition such as `row < rows` makes a dimension of `row`, if `start` has
/// a multiple of it. Returns whether the block then needs no guard for it.
bool BlockFinder::claimGuard(const Polynomial &slack, bool isImplied) {
  if (!symbols.varies(slack)) {
    switches.push_back(slack);
    return isImplied;
  }
  auto varies = [&](Variable variable) { return symbols.varies(variable); };
  std::map<Monomial, Polynomial> factors = start.collect(varies);
  Polynomial moving = symbols.getVaryingTerms(slack);
  for (const auto &[monomial, coefficient] : moving.getTerms()) {
    Draft draft = {1, factors[monomial].divideBy(std::abs(coefficient))};
    draft.isImplied = isImplied;
    if (coefficient < 0)
      draft.counts.push_back(slack + 1);
    if (draft.stride != 0 && draft.stride.isPositiveSum() &&
        (coefficient < 0 ? claimEnd(draft) : claimStart(draft, slack))) {
      leading.push_back(draft);
      return true;
    }
  }
  return false;
}

/// Programs that return early, say, would otherwise seem to leave the buffer.
void BlockFinder::applyBranches() {
  for (Block *inner = access->getBlock(); !isa<LaunchOp>(inner->getParentOp());
       inner = inner->getParentOp()->getBlock()) {
    auto branch = dyn_cast<scf::IfOp>(inner->getParentOp());
    if (!branch)
      continue;
    forms.tryAssuming([&] {
      SmallVector<Conjunct> conjuncts;
      // Those that were found before a failure hold all the same.
      (void)forms.getConjuncts(branch.getCondition(),
                               inner == branch.thenBlock(), conjuncts);
      bool isUsed = false;
      for (const Conjunct &conjunct : conjuncts)
        if (conjunct.slack && !conjunct.slack->hasWrapped())
          isUsed |= claimGuard(*conjunct.slack, /*isImplied=*/true);
      return isUsed;
    });
  }
}

/// A term that steps along an unmasked axis by at most a tile joins its index.
/// Others that step forward get a dimension each.
void BlockFinder::claimRest() {
  auto varies = [&](Variable variable) { return symbols.varies(variable); };
  for (const auto &[monomial, factor] : start.collect(varies)) {
    if (monomial.empty() || !factor.isPositiveSum())
      continue;
    Draft *along = nullptr;
    int64_t step = 1;
    for (Draft &axis : axes) {
      int64_t multiple = factor.getMultipleOf(axis.stride).value_or(0);
      if (axis.counts.empty() && !axis.checksStart && multiple > 0 &&
          multiple <= axis.extent && (!along || multiple < step))
        std::tie(along, step) = std::pair(&axis, multiple);
    }
    if (!along)
      along = &leading.emplace_back(Draft{1, factor});
    claim(*along, {monomial, step});
  }
}

/// Adds the dimension to the view. Returns a number above all of its indices
/// that are accessed.
std::optional<Polynomial> BlockFinder::finish(Draft &draft) {
  auto getLeast = [&](const Polynomial &x, const Polynomial &y) {
    return symbols.get(Kind::Minimum, x, y);
  };
  Interval indices = forms.getInterval(draft.index);
  if (!draft.checksStart) {
    if (!indices.low)
      return std::nullopt;
    // The view starts where the accesses do.
    start = start + *indices.low * draft.stride;
    draft.index = draft.index - *indices.low;
    if (indices.high)
      indices.high = *indices.high - *indices.low;
  }
  std::optional<Polynomial> reach, size;
  if (indices.high)
    reach = *indices.high + draft.extent;
  for (const Polynomial &count : draft.counts)
    size = size ? getLeast(*size, count + draft.index) : count + draft.index;

  if (size && !symbols.varies(*size) && (draft.extent > 1 || !reach)) {
    reach = size;
  } else if (size) {
    if (std::optional<Polynomial> most = forms.getInterval(*size).high)
      reach = reach ? getLeast(*reach, *most) : *most;
    if (symbols.varies(*size))
      size = symbols.get(Kind::Maximum, *size, 0);
  }
  if (!reach)
    return std::nullopt;
  forms.assume(*reach);
  forms.assume(draft.stride);
  block.dimensions.push_back(
      {draft.index, size && symbols.varies(*size) ? *size : *reach,
       draft.stride, draft.isImplied || (!size && !draft.checksStart)});
  return reach;
}

/// Unlike a scatter, a block store may not write one place twice. Of any two
/// axes, one must step over all that the other spans.
void BlockFinder::assumeDistinctElements(ArrayRef<Polynomial> reaches) {
  SmallVector<std::pair<Polynomial, Polynomial>> earlier;
  for (auto [axis, reach] : llvm::zip_equal(axes, reaches)) {
    if (axis.extent == 1)
      continue;
    Polynomial span =
        axis.stride * symbols.get(Kind::Minimum, reach, axis.extent);
    forms.assume(axis.stride - 1);
    for (const auto &[otherStride, otherSpan] : earlier)
      forms.assume(symbols.get(Kind::Maximum, axis.stride - otherSpan,
                               otherStride - span));
    earlier.emplace_back(axis.stride, span);
  }
}

std::optional<ViewBlock>
BlockFinder::find(const std::optional<Polynomial> &bufferSize) {
  if (failed(splitIndex()) || failed(applyMask()))
    return std::nullopt;
  applyBranches();
  claimRest();

  SmallVector<Polynomial> reaches;
  Polynomial last;
  for (Draft &draft : llvm::concat<Draft>(leading, axes)) {
    std::optional<Polynomial> reach = finish(draft);
    if (!reach)
      return std::nullopt;
    reaches.push_back(*reach);
    last = last + (*reach - 1) * draft.stride;
  }
  if (isa<ScatterOp>(access))
    assumeDistinctElements(ArrayRef(reaches).take_back(axes.size()));

  block.offset = start;
  if (!bufferSize)
    return block;
  Interval offsets = forms.getInterval(start);
  if (!offsets.low || !offsets.high)
    return std::nullopt;
  forms.assume(*offsets.low);
  Polynomial room = *bufferSize - 1 - (*offsets.high + last);
  for (const Polynomial &slack : switches)
    room = symbols.get(Kind::Maximum, room, slack * -1 - 1);
  forms.assume(room);
  return block;
}

std::optional<ViewBlock>
tile::findBlock(Forms &forms, IndexedAccessOpInterface access,
                const std::optional<Polynomial> &bufferSize) {
  std::optional<ViewBlock> block;
  bool isFound = forms.tryAssuming([&] {
    block = BlockFinder(forms, access).find(bufferSize);
    return block.has_value();
  });
  return isFound ? block : std::nullopt;
}
