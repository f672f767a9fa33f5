//===- ConvertNests.cpp - Replaces groups of nests by launches ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/LinalgToTile/Launch.h"
#include "Conversion/LinalgToTile/Stages.h"
#include "Dialect/Tile/Transforms/IndexBuilder.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

#include <deque>

using namespace mlir;
using namespace mlir::tile;

namespace {

class NestConverter {
public:
  NestConverter(func::FuncOp function, const DenseSet<Value> &unaliased,
                const TargetInfo &target, ArrayRef<int64_t> tileSizes);

  /// Tensors are values, so their buffers may be shared only where the function
  /// gives the same results for that.
  void assertResultsAreApart(const TensorArguments &arguments);
  void replaceGroups();

private:
  bool worksInPlace(Value written, Value read) const;
  bool mayOverlap(Value lhs, Value rhs) const;
  Value buildOverlapTest(const IndexBuilder &build, const Group &group) const;
  LaunchOp launch(OpBuilder &builder, const Group &group) const;
  void replace(const Group &group) const;

  func::FuncOp function;
  const DenseSet<Value> &unaliased;
  const TargetInfo &target;
  ArrayRef<int64_t> tileSizes;
  std::deque<Nest> nests;
  /// In the order of the source.
  SmallVector<Group, 0> groups;
};

} // namespace

/// Whether the launch of `first` may wait for `second`.
static bool areNeighbours(Operation *first, Operation *second) {
  if (first->getBlock() != second->getBlock())
    return false;
  return std::all_of(
      std::next(first->getIterator()), second->getIterator(),
      [](Operation &op) {
        return isa<cf::AssertOp, memref::AllocOp, memref::DeallocOp>(op) ||
               (op.getNumRegions() == 0 && isMemoryEffectFree(&op));
      });
}

NestConverter::NestConverter(func::FuncOp function,
                             const DenseSet<Value> &unaliased,
                             const TargetInfo &target,
                             ArrayRef<int64_t> tileSizes)
    : function(function), unaliased(unaliased), target(target),
      tileSizes(tileSizes) {
  SmallVector<SmallVector<const Nest *>> runs;
  for (Operation *op : findHostOps(function, isConvertible)) {
    if (llvm::any_of(op->getOperandTypes(), llvm::IsaPred<TensorType>))
      continue;
    if (runs.empty() || !areNeighbours(runs.back().back()->op, op))
      runs.emplace_back();
    runs.back().push_back(&nests.emplace_back(analyzeNest(op)));
  }
  for (ArrayRef<const Nest *> run : llvm::reverse(runs))
    for (; !run.empty(); run = run.drop_back(groups.back().getMembers().size()))
      groups.push_back(Group::formAtEnd(run));
  std::ranges::reverse(groups);
}

static Value buildDisjoint(const IndexBuilder &build, Value lhs, Value rhs,
                           bool orSame) {
  return DisjointOp::create(build.builder, build.loc, build.builder.getI1Type(),
                            lhs, rhs, orSame);
}

bool NestConverter::worksInPlace(Value written, Value read) const {
  auto isPlainUse = [&](Operation *user) {
    return isa<DisjointOp, memref::DimOp>(user) ||
           (user->getParentOp() == function &&
            llvm::is_contained(llvm::map_range(nests, std::mem_fn(&Nest::op)),
                               user));
  };
  if (getElementTypeOrSelf(written) != getElementTypeOrSelf(read) ||
      cast<MemRefType>(written.getType()).getRank() !=
          cast<MemRefType>(read.getType()).getRank() ||
      !llvm::all_of(written.getUsers(), isPlainUse) ||
      !llvm::all_of(read.getUsers(), isPlainUse))
    return false;
  bool isWritten = false;
  for (const Group &group : groups) {
    bool reads = false, writes = false;
    for (const Member &member : group.getMembers()) {
      reads |= member.touches(read);
      writes |= member.writes(written);
    }
    if (reads && (isWritten || (writes && !group.worksInPlace(written, read))))
      return false;
    isWritten |= writes;
  }
  return true;
}

void NestConverter::assertResultsAreApart(const TensorArguments &arguments) {
  auto builder = OpBuilder::atBlockBegin(&function.front());
  for (BlockArgument result : arguments.results) {
    IndexBuilder build(builder, result.getLoc());
    for (BlockArgument other :
         function.getArguments().take_front(result.getArgNumber())) {
      if (!isBufferType(other.getType()) || !isBufferType(result.getType()))
        continue;
      bool orSame = llvm::is_contained(arguments.inputs, other) &&
                    worksInPlace(result, other);
      Value isApart = buildDisjoint(build, result, other, orSame);
      for (Value memref : {result, other})
        for (OpFoldResult size :
             memref::getMixedSizes(builder, build.loc, memref))
          if (auto dynamic = dyn_cast<Value>(size))
            isApart = build.either(isApart, build.eq(dynamic, 0));
          else if (isZeroInteger(size))
            isApart = build.getTrue();
      cf::AssertOp::create(
          builder, build.loc, isApart,
          ("argument " + Twine(result.getArgNumber()) +
           " receives a result, and must not overlap argument " +
           Twine(other.getArgNumber()))
              .str());
    }
  }
}

bool NestConverter::mayOverlap(Value lhs, Value rhs) const {
  lhs = getViewedBuffer(lhs);
  rhs = getViewedBuffer(rhs);
  auto isFresh = [](Value buffer) {
    return buffer.getDefiningOp<memref::AllocOp>() != nullptr;
  };
  auto isKnown = [&](Value buffer) {
    return isFresh(buffer) ||
           llvm::is_contained(function->getRegion(0).getArguments(), buffer);
  };
  if (lhs == rhs)
    return true;
  if (unaliased.contains(lhs) && unaliased.contains(rhs))
    return false;
  return !(isKnown(lhs) && isKnown(rhs) && (isFresh(lhs) || isFresh(rhs)));
}

/// Whether an op would have no defined result if the two overlapped, so that
/// fusion need not care.
static bool forbidsOverlap(const Group &group, Value written, Value other) {
  bool isInPlace = group.worksInPlace(written, other);
  // Through a constant index, an op may well stay clear of what is shared.
  auto isWhole = [](const Place &place) {
    return place.getDims().size() == place.indices.size();
  };
  return llvm::any_of(group.getMembers(), [&](const Member &member) {
    return llvm::any_of(member.nest->outputs, [&](const Output &output) {
      return output.place.memref == written && isWhole(output.place) &&
             llvm::any_of(member.nest->getOperands(), [&](const Operand *use) {
               return use->place.memref == other && isWhole(use->place) &&
                      (isInPlace || use->place.indices != output.place.indices);
             });
    });
  });
}

/// Whether the members may run as one. Null if they always may.
Value NestConverter::buildOverlapTest(const IndexBuilder &build,
                                      const Group &group) const {
  if (group.getMembers().size() == 1)
    return nullptr;
  SetVector<Value> memrefs;
  for (const Member &member : group.getMembers())
    for (const Output &output : member.nest->outputs)
      memrefs.insert(output.place.memref);
  size_t numWritten = memrefs.size();
  for (const Member &member : group.getMembers()) {
    memrefs.insert_range(member.nest->gathered);
    for (const Operand &input : member.nest->inputs)
      memrefs.insert(input.place.memref);
  }

  Value test;
  for (size_t number : llvm::seq(numWritten)) {
    Value written = memrefs[number];
    for (Value other : memrefs.getArrayRef().drop_front(number + 1)) {
      if (!mayOverlap(written, other) || forbidsOverlap(group, written, other))
        continue;
      Value isApart = buildDisjoint(build, written, other,
                                    group.worksInPlace(written, other));
      test = test ? build.both(test, isApart) : isApart;
    }
  }
  return test;
}

/// Erases the stores to temporaries that only `group` uses, and whose values
/// `launch` kept in registers.
static void eraseUnreadStores(LaunchOp launch, const Group &group) {
  auto isMember = [&](Operation *op) {
    return llvm::any_of(group.getMembers(), [&](const Member &member) {
      return member.nest->op == op;
    });
  };
  launch.walk([&](StoreOp store) {
    Value buffer = store.getMemref();
    if (buffer.getDefiningOp<memref::AllocOp>() &&
        llvm::all_of(buffer.getUsers(), [&](Operation *user) {
          return isa<StoreOp, memref::DeallocOp>(user) || isMember(user);
        }))
      store.erase();
  });
}

LaunchOp NestConverter::launch(OpBuilder &builder, const Group &group) const {
  return buildLaunch(builder, group, chooseTiling(group, target, tileSizes));
}

/// Erases a temporary that nothing uses, or moves it into `block` if nothing
/// outside does.
static void confineTemporary(memref::AllocOp buffer, Block *block) {
  SmallVector<Operation *> deallocations;
  bool isUsed = false;
  for (Operation *user : buffer->getUsers()) {
    if (isa<memref::DeallocOp>(user))
      deallocations.push_back(user);
    else if (block && block->findAncestorOpInBlock(*user))
      isUsed = true;
    else
      return;
  }
  if (isUsed && buffer->getBlock() != block->getParentOp()->getBlock())
    return;
  for (Operation *deallocation : deallocations)
    deallocation->erase();
  if (!isUsed)
    return buffer.erase();
  buffer->moveBefore(block, block->begin());
  auto builder = OpBuilder::atBlockTerminator(block);
  memref::DeallocOp::create(builder, buffer.getLoc(), buffer);
}

void NestConverter::replace(const Group &group) const {
  Operation *first = group.getMembers().front().nest->op;
  Operation *last = group.getMembers().back().nest->op;
  for (Operation &op : llvm::make_early_inc_range(
           llvm::make_range(first->getIterator(), last->getIterator())))
    if (isa<memref::DeallocOp>(op))
      op.moveAfter(last);

  OpBuilder builder(last);
  Block *unfused = nullptr;
  if (Value areApart = buildOverlapTest({builder, last->getLoc()}, group)) {
    auto branch = scf::IfOp::create(builder, last->getLoc(), areApart,
                                    /*withElseRegion=*/true);
    unfused = branch.elseBlock();
    builder.setInsertionPoint(branch.thenYield());
  }
  eraseUnreadStores(launch(builder, group), group);
  if (unfused) {
    builder.setInsertionPoint(unfused->getTerminator());
    for (const Member &member : group.getMembers())
      launch(builder, Group(*member.nest)).setGeneral(true);
  }

  SetVector<memref::AllocOp> temporaries;
  for (const Member &member : group.getMembers()) {
    for (Value operand : member.nest->op->getOperands())
      if (auto buffer = operand.getDefiningOp<memref::AllocOp>())
        temporaries.insert(buffer);
    member.nest->op->erase();
  }
  for (memref::AllocOp buffer : temporaries)
    confineTemporary(buffer, unfused);
}

void NestConverter::replaceGroups() {
  for (const Group &group : groups)
    replace(group);
}

void tile::convertNests(func::FuncOp function, const TensorArguments &arguments,
                        const DenseSet<Value> &unaliased,
                        const TargetInfo &target, ArrayRef<int64_t> tileSizes) {
  NestConverter converter(function, unaliased, target, tileSizes);
  converter.assertResultsAreApart(arguments);
  converter.replaceGroups();
  // The second round folds assertions on sizes that the first one merged.
  Simplifier simplify(function.getContext());
  simplify(function);
  simplify(function);
}
