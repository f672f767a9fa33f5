//===- MatrixDots.cpp - Dots that suit a matrix unit ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/MatrixDots.h"

#include "Analysis/LayoutLinks.h"
#include "Dialect/Tile/IR/TileLayout.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::tile;

/// Padded to an instruction's shape, a dot may grow by this factor and still
/// beat multiply-adds. Subgroups that work together have a fallback nearby.
static constexpr int64_t kMaxWaste = 16;
static constexpr int64_t kMaxSharedWaste = 2;
/// What a thread needs beside its sums while an asynchronous product runs. Such
/// sums cannot be spilled.
static constexpr int64_t kSpareRegisters = 32;
/// Sums are straight code, so there is a limit to them even where they spill.
static constexpr int64_t kMaxSumRegisters = 256;
/// How far to follow a tile through the ops that keep its layout.
static constexpr size_t kMaxTiedTiles = 256;

static std::optional<MatrixElement> getElement(DotOp dot) {
  Type factor = dot.getLhs().getType().getElementType(),
       sum = dot.getType().getElementType();
  if (factor != dot.getRhs().getType().getElementType() || sum.isF64())
    return std::nullopt;
  if (factor.isF16())
    return MatrixElement::F16;
  if (factor.isBF16())
    return MatrixElement::BF16;
  if (factor.isF32())
    return MatrixElement::F32;
  if (factor.isInteger(8) && sum.isInteger(32))
    return MatrixElement::I8;
  return std::nullopt;
}

/// How many times its own work `dot` takes with `instruction`; nothing if that
/// does not take its types, or would waste too much.
static std::optional<double> getWaste(DotOp dot,
                                      const MatrixInstruction &instruction) {
  std::optional<MatrixElement> element = getElement(dot);
  bool shortens = element == MatrixElement::F32 &&
                  dot->hasAttr(kTF32AttrName) &&
                  instruction.element == MatrixElement::TF32;
  if (dot.getType().getRank() != 2 ||
      (element != instruction.element && !shortens) ||
      ((dot.getLhsUnsigned() || dot.getRhsUnsigned()) &&
       !instruction.takesUnsigned))
    return std::nullopt;
  auto pad = [](int64_t extent, int64_t unit) {
    return static_cast<double>(llvm::alignTo(extent, unit)) / extent;
  };
  double rows =
      pad(dot.getType().getDimSize(0), instruction.m * instruction.subgroups);
  double waste = rows * pad(dot.getType().getDimSize(1), instruction.n) *
                 pad(dot.getLhs().getType().getDimSize(1), instruction.k);
  if (waste > kMaxWaste ||
      (instruction.subgroups > 1 && rows >= kMaxSharedWaste))
    return std::nullopt;
  return waste;
}

/// The tiles near `tile` that share its layout.
static SetVector<Value> findTiedTiles(Value tile) {
  SetVector<Value> tiles;
  tiles.insert(tile);
  auto visit = [&](Operation *op) {
    if (op->hasTrait<OpTrait::IsTerminator>())
      op = op->getParentOp();
    auto tie = [&](Value lhs, Value rhs) {
      if (isTileType(lhs.getType()) && isTileType(rhs.getType()) &&
          (tiles.contains(lhs) || tiles.contains(rhs)) &&
          !matchPattern(lhs, m_Constant()) && !matchPattern(rhs, m_Constant()))
        tiles.insert_range(std::array{lhs, rhs});
    };
    findTies(op, tie);
  };
  for (size_t next = 0; next < std::min(tiles.size(), kMaxTiedTiles); ++next) {
    Value value = tiles[next];
    Operation *source = value.getDefiningOp();
    visit(source ? source : value.getParentBlock()->getParentOp());
    llvm::for_each(value.getUsers(), visit);
  }
  return tiles;
}

static bool comesFromDot(Value tile) {
  return llvm::any_of(findTiedTiles(tile), [](Value tied) {
    return isa_and_present<DotOp>(tied.getDefiningOp());
  });
}

/// Whether the rows of the sums are reduced, or pass between dots.
static bool wantsWholeRows(DotOp dot) {
  auto takesRows = [](OpOperand &use) {
    if (auto reduce = dyn_cast<ReduceOp>(use.getOwner()))
      return reduce.getAxis() == 1;
    return isa<DotOp>(use.getOwner()) && use.getOperandNumber() == 0;
  };
  return comesFromDot(dot.getLhs()) ||
         llvm::any_of(findTiedTiles(dot), [&](Value tile) {
           return llvm::any_of(tile.getUses(), takesRows);
         });
}

/// The instructions that suit `dot`, the best first.
static SmallVector<const MatrixInstruction *>
getInstructions(DotOp dot, const TargetInfo &target) {
  SmallVector<const MatrixInstruction *> found;
  for (const MatrixInstruction &instruction : getMatrixInstructions(target))
    if (getWaste(dot, instruction))
      found.push_back(&instruction);
  // An earlier instruction is worth up to twice the waste, unless its longer
  // runs would make the sums of another dot change lanes.
  bool isChained = found.size() > 1 && comesFromDot(dot.getLhs());
  auto getRank = [&](const MatrixInstruction *instruction) {
    return std::tuple(std::ilogb(*getWaste(dot, *instruction)),
                      isChained && instruction->lhs.getRunLength() >
                                       instruction->acc.getRunLength(),
                      instruction);
  };
  llvm::sort(found, [&](const auto *lhs, const auto *rhs) {
    return getRank(lhs) < getRank(rhs);
  });
  return found;
}

bool tile::suitsMatrixUnit(DotOp dot, const TargetInfo &target) {
  return !getInstructions(dot, target).empty();
}

SmallVector<DotOp> tile::getMatrixDots(LaunchOp launch,
                                       const TargetInfo &target) {
  SmallVector<DotOp> dots;
  launch.walk([&](DotOp dot) {
    if (suitsMatrixUnit(dot, target))
      dots.push_back(dot);
  });
  return dots;
}

int64_t tile::chooseMatrixThreads(ArrayRef<DotOp> dots,
                                  const TargetInfo &target) {
  // The sums of one block are taken to live at the same time.
  DenseMap<Block *, int64_t> sumsIn;
  int64_t sums = 0, together = 1, rowGroups = 1, rowHolders = INT64_MAX;
  int64_t mostSums = (target.maxRegistersPerThread + 1) / 2;
  for (DotOp dot : dots) {
    int64_t own = dot.getType().getNumElements();
    if (!continuesSums(dot))
      sumsIn[dot->getBlock()] += own;
    sums = std::max({sums, own, sumsIn[dot->getBlock()]});
    const MatrixInstruction *best = getInstructions(dot, target).front();
    together = std::max(together, best->subgroups);
    // Factors that lanes replicate need a part of the sums' registers.
    if (best->rhs.isReplicated())
      mostSums = target.maxRegistersPerThread * 3 / 8;
    if (wantsWholeRows(dot))
      rowHolders = std::min(rowHolders, dot.getType().getDimSize(0) / best->m);
    if (best->subgroups > 1)
      rowGroups = std::max(rowGroups, dot.getType().getDimSize(0) /
                                          (best->m * best->subgroups));
  }

  // A core has four schedulers, and two subgroups on each hide most latency.
  // More only shrink the registers that each may have, or split rows that
  // should stay whole.
  int64_t perLane = llvm::divideCeilSigned(sums, target.subgroupSize);
  int64_t subgroups = together * std::min<int64_t>(rowGroups, 2);
  while (perLane / subgroups >
             (subgroups < 4 ? 32
              : subgroups < std::min<int64_t>(8, rowHolders) && together == 1
                  ? 64
                  : mostSums) &&
         subgroups * 2 * target.subgroupSize <= target.maxThreads)
    subgroups *= 2;
  return subgroups * target.subgroupSize;
}

/// The plan whose sums have the layout that those of `dot` have, if any.
static std::optional<MatrixPlan>
followLayout(DotOp dot, const MatrixInstruction &instruction) {
  std::optional<Layout> layout = getLayout(dot.getType());
  if (!layout)
    return std::nullopt;
  std::array<int64_t, 2> subgroups = {1, 1};
  for (const LayoutDigit &digit : layout->subgroups)
    if (!digit.replicates())
      subgroups[digit.dim] *= digit.size;
  std::optional<MatrixPlan> plan =
      MatrixPlan::get(instruction, dot.getType().getShape(), subgroups,
                      layout->getNumSubgroups());
  return plan && plan->getSumLayout() == layout ? plan : std::nullopt;
}

std::optional<MatrixPlan> tile::planDot(DotOp dot, int64_t threads,
                                        const TargetInfo &target) {
  for (const MatrixInstruction *instruction : getInstructions(dot, target)) {
    int64_t registers =
        instruction->access == FactorAccess::Direct
            ? target.getRegisterBudget(threads) - kSpareRegisters
            : kMaxSumRegisters;
    std::optional<MatrixPlan> plan = followLayout(dot, *instruction);
    if (!plan || plan->getSumLayout().getNumRegisters() > registers)
      plan = MatrixPlan::choose(*instruction, dot.getType().getShape(),
                                threads / target.subgroupSize, registers,
                                wantsWholeRows(dot));
    // One step of both factors must leave room for other buffers.
    if (plan && (plan->getCoverage(0) + plan->getCoverage(1)) * instruction->k *
                        instruction->getElementBytes() <=
                    target.maxSharedBytes / 2)
      return plan;
  }
  return std::nullopt;
}

FactorSource tile::findFactorSource(DotOp dot, Factor factor) {
  FactorSource source = {factor == Factor::Lhs ? dot.getLhs() : dot.getRhs()};
  while (isa_and_present<ConvertLayoutOp, TransposeOp>(
      source.tile.getDefiningOp())) {
    Operation *op = source.tile.getDefiningOp();
    if (auto transpose = dyn_cast<TransposeOp>(op))
      source.isTransposed ^= transpose.getPermutation().front() == 1;
    source.tile = op->getOperand(0);
  }
  return source;
}
