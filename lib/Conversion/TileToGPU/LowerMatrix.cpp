//===- LowerMatrix.cpp - Products on the matrix unit ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/AsyncOps.h"
#include "Conversion/TileToGPU/MatrixOps.h"
#include "Conversion/TileToGPU/SharedAccess.h"
#include "Dialect/Tile/IR/TileLayout.h"
#include "Dialect/Tile/IR/TilePanels.h"

#include <numeric>

// Products are straight code, which names each register by a constant.

using namespace mlir;
using namespace mlir::tile;

SmallVector<Value> Distributor::readRegisters(Value array, Value tile) {
  Layout layout = *getLayout(tile.getType());
  int64_t size = getChunkSize(layout);
  SmallVector<Value> registers;
  for (int64_t first = 0; first < layout.getNumRegisters(); first += size)
    registers.append(getElements(readArray(array, index().get(first),
                                           getElementTypeOrSelf(tile), size)));
  return registers;
}

void Distributor::writeRegisters(Value array, Value tile,
                                 ArrayRef<Value> registers) {
  int64_t size = getChunkSize(*getLayout(tile.getType()));
  for (int64_t first = 0; first < std::ssize(registers); first += size) {
    Value chunk = concatenate(registers.slice(first, size));
    writeArray(array, index().get(first), chunk);
  }
}

/// One factor of a `tile.mma`, in registers or in a panel buffer.
class Distributor::MatrixFactor {
public:
  MatrixFactor(Distributor &distributor, MmaOp op, const MatrixPlan &plan,
               Factor factor);

  /// The fragment of each repeat, for one step of the sum.
  SmallVector<Value> getFragments(int64_t step);

  /// The same, for an instruction that reads shared memory itself.
  SmallVector<DirectFactor> getDirectFactors(int64_t step);

  int64_t numSteps;

private:
  PanelAccess::Coordinates getCoordinates(int64_t reg, int64_t step);
  PanelAccess::Coordinates getThreadCoordinates(const Layout &layout);
  SmallVector<Value> load(int64_t step);
  SmallVector<Value> loadBlocks(int64_t step);

  Distributor &distributor;
  const MatrixPlan &plan;
  int64_t summedAxis, repeats;
  bool isUnsigned;
  Type element;
  /// That of one step.
  Layout layout;
  std::optional<PanelAccess> access;
  SmallVector<Value> registers;
  /// Where the subgroup's part of the buffer starts.
  Value descriptor;
};

Distributor::MatrixFactor::MatrixFactor(Distributor &distributor, MmaOp op,
                                        const MatrixPlan &plan, Factor factor)
    : distributor(distributor), plan(plan), summedAxis(getSummedAxis(factor)),
      repeats(plan.repeats[1 - summedAxis]),
      element(getElementTypeOrSelf(op.getRhs())),
      layout(plan.getFactorLayout(factor, plan.instruction.k)) {
  bool isLhs = factor == Factor::Lhs;
  isUnsigned = isLhs ? op.getLhsUnsigned() : op.getRhsUnsigned();
  Value source = isLhs ? op.getLhs() : op.getRhs();
  if (isTileType(source.getType())) {
    registers = distributor.readRegisters(distributor.getArray(source), source);
    numSteps = std::ssize(registers) / layout.getNumRegisters();
    return;
  }
  access.emplace(distributor, source, isLhs ? op.getLhsSlot() : op.getRhsSlot(),
                 isLhs ? op.getLhsTransposed() : op.getRhsTransposed());
  numSteps = access->panels.getTileShape()[summedAxis] / plan.instruction.k;
  if (plan.instruction.access != FactorAccess::Direct)
    return;

  IndexBuilder build = distributor.index();
  Value subgroup = distributor.kernel.getSubgroupId();
  int64_t together = plan.instruction.subgroups;
  PanelAccess::Coordinates start = {build.get(0), build.get(0)};
  start[1 - summedAxis] =
      isLhs ? build.mul(build.remU(build.divU(subgroup, together),
                                   plan.subgroups[0] / together),
                        together * plan.instruction.m)
            : build.mul(build.remU(build.divU(subgroup, plan.subgroups[0]),
                                   plan.subgroups[1]),
                        plan.instruction.n);
  descriptor = distributor.async().describeAddress(access->getAddress(start));
}

Distributor::PanelAccess::Coordinates
Distributor::MatrixFactor::getCoordinates(int64_t reg, int64_t step) {
  SmallVector<int64_t> at = layout.getCoordinates(2, reg, 0, 0);
  at[summedAxis] += step * plan.instruction.k;
  return {distributor.index().get(at[0]), distributor.index().get(at[1])};
}

Distributor::PanelAccess::Coordinates
Distributor::MatrixFactor::getThreadCoordinates(const Layout &threads) {
  Value zero = distributor.index().get(0);
  return {distributor.getSlotCoordinate(threads, 0, zero),
          distributor.getSlotCoordinate(threads, 1, zero)};
}

SmallVector<Value> Distributor::MatrixFactor::load(int64_t step) {
  int64_t width = 1;
  if (layout.getRunDim() == access->panels.getContiguousAxis())
    width =
        std::gcd(std::gcd(layout.getRunLength(), access->panels.getRunLimit()),
                 distributor.target.maxAccessBytes / getElementBytes(element));
  PanelAccess::Coordinates ofThread = getThreadCoordinates(layout);
  SmallVector<Value> runs;
  for (int64_t reg = 0; reg < layout.getNumRegisters(); reg += width)
    runs.push_back(distributor.readArray(
        access->getView(),
        access->getPosition(ofThread, getCoordinates(reg, step), layout),
        element, width));
  return runs;
}

/// Each word of the fragments comes from a block of its own, and each lane
/// points to one row of one block.
SmallVector<Value> Distributor::MatrixFactor::loadBlocks(int64_t step) {
  int64_t word = kBankBytes / getElementBytes(element);
  int64_t blocks = layout.getNumRegisters() % (4 * word) == 0 ? 4 : 2;
  int64_t contiguousAxis = access->panels.getContiguousAxis();
  Layout rows = {{}, {{8, 1 - contiguousAxis, 1}}, layout.subgroups};
  for (int64_t block = 1; block < 4; block *= 2) {
    SmallVector<int64_t> at =
        layout.getCoordinates(2, block < blocks ? block * word : 0, 0, 0);
    rows.lanes.push_back({2, at[0] == 0 ? 1 : 0, at[0] + at[1]});
  }

  PanelAccess::Coordinates ofThread = getThreadCoordinates(rows);
  SmallVector<Value> words;
  for (int64_t reg = 0; reg < layout.getNumRegisters(); reg += blocks * word)
    words.append(emitBlockLoad(
        distributor.builder, distributor.loc, access->getView(),
        access->getPosition(ofThread, getCoordinates(reg, step), layout),
        blocks,
        /*transposes=*/contiguousAxis != summedAxis));
  return words;
}

SmallVector<Value> Distributor::MatrixFactor::getFragments(int64_t step) {
  SmallVector<Value> parts;
  if (!access) {
    int64_t size = layout.getNumRegisters() / repeats;
    for (int64_t repeat : llvm::seq(repeats))
      llvm::append_range(parts, ArrayRef(registers).slice(
                                    (repeat * numSteps + step) * size, size));
  } else {
    parts = plan.instruction.access == FactorAccess::BlockLoads
                ? loadBlocks(step)
                : load(step);
  }
  SmallVector<Value> fragments;
  int64_t size = std::ssize(parts) / repeats;
  for (int64_t repeat : llvm::seq(repeats))
    fragments.push_back(
        distributor.toVector(ArrayRef(parts).slice(repeat * size, size)));
  return fragments;
}

SmallVector<DirectFactor>
Distributor::MatrixFactor::getDirectFactors(int64_t step) {
  SmallVector<DirectFactor> factors;
  if (!access) {
    for (Value fragment : getFragments(step))
      factors.push_back(
          {getWords(distributor.builder, distributor.loc, fragment),
           isUnsigned});
    return factors;
  }
  const Panels &panels = access->panels;
  int64_t bytes = getElementBytes(element), axis = panels.getContiguousAxis();
  for (int64_t repeat : llvm::seq(repeats)) {
    std::array<int64_t, 2> at;
    at[summedAxis] = step * plan.instruction.k;
    at[1 - summedAxis] = repeat * plan.getCoverage(1 - summedAxis) / repeats;
    int64_t position =
        (at[axis] / panels.width * panels.rows + at[1 - axis]) * panels.width +
        at[axis] % panels.width;
    bool isTransposed = axis != summedAxis;
    factors.push_back({{distributor.async().describeMatrix(
                           descriptor, position * bytes, panels.width * bytes,
                           panels.rows, isTransposed)},
                       isUnsigned,
                       isTransposed});
  }
  return factors;
}

Value Distributor::toVector(ArrayRef<Value> parts) {
  Value joined = concatenate(parts);
  if (isa<VectorType>(joined.getType()))
    return joined;
  return vector::BroadcastOp::create(
      builder, loc, VectorType::get(1, joined.getType()), joined);
}

void Distributor::multiplyInRegisters(MmaOp op, const MatrixPlan &plan) {
  MatrixFactor lhs(*this, op, plan, Factor::Lhs),
      rhs(*this, op, plan, Factor::Rhs);
  SmallVector<Value> registers =
      readRegisters(getArray(op.getAcc()), op.getAcc());
  int64_t size = plan.instruction.acc.getNumRegisters();
  SmallVector<Value> sums;
  for (int64_t first = 0; first < std::ssize(registers); first += size)
    sums.push_back(toVector(ArrayRef(registers).slice(first, size)));

  for (int64_t step : llvm::seq(rhs.numSteps)) {
    SmallVector<Value> rows = lhs.getFragments(step),
                       columns = rhs.getFragments(step);
    Value *sum = sums.begin();
    for (Value row : rows)
      for (Value column : columns) {
        *sum = emitMatrixProduct(builder, loc, plan.instruction,
                                 {row, op.getLhsUnsigned()},
                                 {column, op.getRhsUnsigned()}, *sum);
        ++sum;
      }
  }
  registers.clear();
  for (Value sum : sums)
    registers.append(getElements(sum));
  writeRegisters(arrays[op] = allocateArray(op), op, registers);
}

void Distributor::multiplyDirectly(MmaOp op, const MatrixPlan &plan) {
  MatrixFactor lhs(*this, op, plan, Factor::Lhs),
      rhs(*this, op, plan, Factor::Rhs);
  SmallVector<std::array<SmallVector<DirectFactor>, 2>, 0> steps;
  for (int64_t step : llvm::seq(rhs.numSteps))
    steps.push_back({lhs.getDirectFactors(step), rhs.getDirectFactors(step)});

  // Sums that are still running must not pass through memory. So they get an
  // array that only constants index, which any back end keeps in registers.
  Value acc = op.getAcc(), array = allocateArray(op);
  SmallVector<Value> sums;
  bool startsAtZero =
      matchPattern(acc, m_PosZeroFloat()) || matchPattern(acc, m_Zero());
  if (op.getOverlaps()) {
    {
      OpBuilder::InsertionGuard guard(builder);
      builder.setInsertionPoint(builder.getInsertionBlock()->getParentOp());
      writeRegisters(array, acc, readRegisters(arrays.at(acc), acc));
    }
    sums = readRegisters(array, acc);
  } else if (!startsAtZero) {
    sums = readRegisters(getArray(acc), acc);
  }

  // No register that the instructions use may change while they run.
  SmallVector<Value *> pinned(llvm::make_pointer_range(sums));
  auto pinFactors = [&] {
    for (auto &[rows, columns] : steps)
      for (DirectFactor &row : rows)
        if (row.isInRegisters())
          llvm::append_range(pinned, llvm::make_pointer_range(row.operands));
  };
  pinFactors();
  async().beginProducts(pinned);
  sums.resize(plan.getSumLayout().getNumRegisters());
  int64_t size = plan.instruction.acc.getNumRegisters();
  for (auto &[rows, columns] : steps) {
    MutableArrayRef<Value> rest = sums;
    for (const DirectFactor &row : rows)
      for (const DirectFactor &column : columns) {
        async().multiply(plan.instruction, row, column, rest.take_front(size));
        rest = rest.drop_front(size);
      }
  }
  async().commitProducts();
  pinned = llvm::to_vector(llvm::make_pointer_range(sums));
  pinFactors();
  async().waitForProducts(op.getOverlaps() ? 1 : 0, pinned);

  writeRegisters(array, op, sums);
  if (!op.getOverlaps()) {
    arrays[op] = array;
    return;
  }
  // The loop then finds nothing to copy.
  Value carried = arrays.at(acc);
  arrays[op] = carried;
  runningSums[carried] = array;
}

LogicalResult Distributor::lower(MmaOp op) {
  const MatrixInstruction *instruction = getInstruction(op, target);
  if (!instruction)
    return op.emitOpError("names an instruction that ")
           << target.chip << " does not have";
  std::optional<MatrixPlan> plan =
      MatrixPlan::get(*instruction, op.getType().getShape(), op.getSubgroups(),
                      kernel.getProgramThreads() / target.subgroupSize);
  if (!plan || getLayout(op.getType()) != plan->getSumLayout())
    return op.emitOpError("has subgroups or a layout that do not suit its "
                          "instruction");
  leaveLoop();
  if (instruction->access == FactorAccess::Direct)
    multiplyDirectly(op, *plan);
  else
    multiplyInRegisters(op, *plan);
  return success();
}

void Distributor::lower(MmaWaitOp op) {
  leaveLoop();
  Value array = getArray(op.getSums());
  SmallVector<Value> sums =
      readRegisters(runningSums.lookup_or(array, array), op);
  async().waitForProducts(0, llvm::to_vector(llvm::make_pointer_range(sums)));
  writeRegisters(arrays[op] = allocateArray(op), op, sums);
}
