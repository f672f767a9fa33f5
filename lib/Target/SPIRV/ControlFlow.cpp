//===- ControlFlow.cpp - scf to structured SPIR-V -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Upstream's serialiser misplaces the phis of nested constructs, so there are
// none: drivers turn the variables back into values.

#include "Target/SPIRV/Lowering.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;

namespace {

/// Holds values of the given types, in one variable for each scalar.
class Variables {
public:
  Variables(ScalarBuilder &b, TypeRange types) : b(b), types(types) {
    constexpr auto storage = spirv::StorageClass::Function;
    for (Type type : types) {
      auto pointer = spirv::PointerType::get(
          getNativeType(getElementTypeOrSelf(type)), storage);
      for (int64_t i = 0; i < getNumElements(type); ++i)
        pointers.push_back(spirv::VariableOp::create(b, pointer, storage,
                                                     /*initializer=*/nullptr));
    }
  }

  void store(ValueRange values) const {
    const Value *pointer = pointers.begin();
    for (Value value : values)
      for (Value x : b.split(value))
        spirv::StoreOp::create(b, *pointer++,
                               b.reinterpret(x, getNativeType(x.getType())));
  }

  SmallVector<Value> load() const {
    const Value *pointer = pointers.begin();
    return llvm::map_to_vector(types, [&](Type type) {
      SmallVector<Value> elements(getNumElements(type));
      for (Value &element : elements)
        element = b.reinterpret(spirv::LoadOp::create(b, *pointer++),
                                getElementTypeOrSelf(type));
      return b.join(elements, type);
    });
  }

private:
  ScalarBuilder &b;
  SmallVector<Type> types;
  SmallVector<Value> pointers;
};

} // namespace

/// Moves the ops of `region` to the builder's block, and returns the operands
/// of its terminator.
static SmallVector<Value> moveBody(ScalarBuilder &b, Region &region,
                                   ValueRange arguments) {
  if (region.empty())
    return {};
  Block &body = region.front();
  for (auto [old, value] : llvm::zip_equal(body.getArguments(), arguments))
    old.replaceAllUsesWith(value);
  Operation *terminator = body.getTerminator();
  b.getBlock()->getOperations().splice(b.getInsertionPoint(),
                                       body.getOperations(), body.begin(),
                                       terminator->getIterator());
  return terminator->getOperands();
}

/// Builds a loop that runs `test`, and then `body` unless it gave false.
static void buildLoop(ScalarBuilder &b, function_ref<Value()> test,
                      function_ref<void()> body) {
  auto loop = spirv::LoopOp::create(b, spirv::LoopControl::None);
  loop.addEntryAndMergeBlock(b);
  Block *merge = loop.getMergeBlock();
  // SPIR-V wants a header and a continue block without constructs in them.
  Block *header = b.createBlock(merge), *testBlock = b.createBlock(merge),
        *bodyBlock = b.createBlock(merge), *next = b.createBlock(merge);
  auto branch = [&](Block *from, Block *to) {
    b.setInsertionPointToEnd(from);
    spirv::BranchOp::create(b, to);
  };
  branch(loop.getEntryBlock(), header);
  branch(header, testBlock);
  b.setInsertionPointToEnd(testBlock);
  spirv::BranchConditionalOp::create(b, test(), bodyBlock, ValueRange(), merge,
                                     ValueRange());
  b.setInsertionPointToEnd(bodyBlock);
  body();
  branch(bodyBlock, next);
  branch(next, header);
  b.setInsertionPointAfter(loop);
}

static SmallVector<Value> lowerIf(ScalarBuilder &b, scf::IfOp op) {
  Variables results(b, op.getResultTypes());
  auto selection = spirv::SelectionOp::create(b, spirv::SelectionControl::None);
  selection.addMergeBlock(b);
  Block *merge = selection.getMergeBlock(), *header = b.createBlock(merge);
  auto buildArm = [&](Region &region) {
    if (region.empty())
      return merge;
    Block *arm = b.createBlock(merge);
    results.store(moveBody(b, region, {}));
    spirv::BranchOp::create(b, merge);
    return arm;
  };
  Block *thenBlock = buildArm(op.getThenRegion());
  Block *elseBlock = buildArm(op.getElseRegion());
  b.setInsertionPointToEnd(header);
  spirv::BranchConditionalOp::create(b, op.getCondition(), thenBlock,
                                     ValueRange(), elseBlock, ValueRange());
  b.setInsertionPointAfter(selection);
  return results.load();
}

static SmallVector<Value> lowerFor(ScalarBuilder &b, scf::ForOp op) {
  Variables counter(b, op.getInductionVar().getType());
  Variables carried(b, op.getResultTypes());
  counter.store(op.getLowerBound());
  carried.store(op.getInitArgs());
  Value count;
  buildLoop(
      b,
      [&] {
        count = counter.load().front();
        return b.make<arith::CmpIOp>(op.getUnsignedCmp()
                                         ? arith::CmpIPredicate::ult
                                         : arith::CmpIPredicate::slt,
                                     count, op.getUpperBound());
      },
      [&] {
        SmallVector<Value> arguments = {count};
        arguments.append(carried.load());
        carried.store(moveBody(b, op.getRegion(), arguments));
        counter.store(b.make<arith::AddIOp>(count, op.getStep()));
      });
  return carried.load();
}

static SmallVector<Value> lowerWhile(ScalarBuilder &b, scf::WhileOp op) {
  Variables before(b, op.getInits().getTypes()), after(b, op.getResultTypes());
  before.store(op.getInits());
  buildLoop(
      b,
      [&] {
        SmallVector<Value> tested = moveBody(b, op.getBefore(), before.load());
        after.store(ArrayRef(tested).drop_front());
        return tested.front();
      },
      [&] { before.store(moveBody(b, op.getAfter(), after.load())); });
  return after.load();
}

void tile::lowerControlFlow(Operation *function) {
  function->walk([](Operation *op) {
    if (!isa<scf::ForOp, scf::IfOp, scf::WhileOp>(op))
      return;
    ScalarBuilder b(op);
    SmallVector<Value> results =
        TypeSwitch<Operation *, SmallVector<Value>>(op)
            .Case([&](scf::ForOp op) { return lowerFor(b, op); })
            .Case([&](scf::IfOp op) { return lowerIf(b, op); })
            .Case([&](scf::WhileOp op) { return lowerWhile(b, op); });
    op->replaceAllUsesWith(results);
    op->erase();
  });
}
