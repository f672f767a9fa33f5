//===- AllocateRegisters.cpp - Register allocation ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/IPU/Transforms/Spill.h"
#include "Dialect/IPU/Transforms/Transforms.h"

#include <limits>
#include <map>
#include <queue>

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::ipu;

static constexpr double kUnspillable = std::numeric_limits<double>::infinity();

namespace {

/// One attempt to place every virtual register. Wide ones choose first, since
/// narrow ones would split the file; then one that is used more densely takes
/// the place of others.
class Assignment {
public:
  Assignment(Region &code, const Liveness &liveness, const Spiller &spiller,
             bool hasFrame);

  /// The registers that found no place.
  ArrayRef<RegisterId> getUnplaced() const { return unplaced; }
  Register getPhysical(Register reg) const {
    return {reg.file, 0,
            static_cast<uint8_t>(places.at(getId(reg)) + reg.first), reg.words};
  }

private:
  /// The end and the owner of each segment, by its beginning.
  using Occupancy = std::map<uint32_t, std::pair<uint32_t, RegisterId>>;

  const RegisterLife &getLife(RegisterId id) const {
    return liveness.registers.find(id)->second;
  }
  Occupancy &getOccupancy(RegisterFile file, unsigned word) {
    return occupancies[word + (file == RegisterFile::A ? kMainRegisters : 0)];
  }
  void enqueue(RegisterId id);
  SmallVector<unsigned> getCandidates(RegisterId id) const;
  SetVector<RegisterId> getConflicts(RegisterId id, unsigned place);
  void place(RegisterId id);
  void setOccupied(RegisterId id, bool isOccupied);

  const Liveness &liveness;
  bool hasFrame;
  DenseMap<RegisterId, double> weights;
  /// For each register, its own side and the other side of each copy.
  DenseMap<RegisterId, SmallVector<std::pair<Register, Register>, 1>> copies;
  std::priority_queue<std::tuple<bool, size_t, double, RegisterId>> queue;
  std::array<Occupancy, kMainRegisters + kAuxRegisters> occupancies;
  DenseMap<RegisterId, unsigned> places;
  SmallVector<RegisterId> unplaced;
};

} // namespace

/// What a spill would cost, for each point that it would free.
static double getWeight(const RegisterLife &life) {
  constexpr double kShortLife = 8;
  double length = kShortLife;
  for (const LiveRange &word : life.words)
    length += word.getLength();
  return life.frequency / length / (getRematerialization(life) ? 4 : 1);
}

Assignment::Assignment(Region &code, const Liveness &liveness,
                       const Spiller &spiller, bool hasFrame)
    : liveness(liveness), hasFrame(hasFrame) {
  forEachInstruction(code, [&](Operation *, Instruction &instruction) {
    if (!instruction.isCopy())
      return;
    Register to = instruction.getRegister(0), from = instruction.getRegister(1);
    copies[getId(to)].emplace_back(to, from);
    copies[getId(from)].emplace_back(from, to);
  });
  for (const auto &[id, life] : liveness.registers) {
    if (id == getId(Register::getZero(life.file)))
      continue;
    weights[id] = spiller.isTemporary(id) ? kUnspillable : getWeight(life);
    enqueue(id);
  }
  while (!queue.empty()) {
    RegisterId id = std::get<RegisterId>(queue.top());
    queue.pop();
    place(id);
  }
}

void Assignment::enqueue(RegisterId id) {
  queue.emplace(weights[id] == kUnspillable, getLife(id).words.size(),
                weights[id], id);
}

/// Best first: where a copy would vanish, then groups from the bottom of the
/// file and single `$a` registers from its top.
SmallVector<unsigned> Assignment::getCandidates(RegisterId id) const {
  const RegisterLife &life = getLife(id);
  bool isAux = life.file == RegisterFile::A;
  unsigned end = isAux ? kAuxRegisters : kMainRegisters - hasFrame;
  SmallVector<unsigned> candidates;
  for (unsigned first = 0; first < end; first += life.words.size())
    candidates.push_back(first);
  if (isAux && life.words.size() == 1)
    std::reverse(candidates.begin(), candidates.end());

  for (auto [mine, other] : copies.lookup(id))
    if (places.contains(getId(other)))
      if (unsigned *hint = llvm::find(
              candidates, unsigned{getPhysical(other).first} - mine.first);
          hint != candidates.end())
        std::rotate(candidates.begin(), hint, hint + 1);
  return candidates;
}

SetVector<RegisterId> Assignment::getConflicts(RegisterId id, unsigned place) {
  SetVector<RegisterId> conflicts;
  const RegisterLife &life = getLife(id);
  for (auto [word, range] : llvm::enumerate(life.words)) {
    const Occupancy &taken = getOccupancy(life.file, place + word);
    for (LiveRange::Segment segment : range.getSegments())
      for (auto other =
               std::make_reverse_iterator(taken.lower_bound(segment.end));
           other != taken.rend() && other->second.first > segment.begin;
           ++other)
        conflicts.insert(other->second.second);
  }
  return conflicts;
}

void Assignment::setOccupied(RegisterId id, bool isOccupied) {
  const RegisterLife &life = getLife(id);
  for (auto [word, range] : llvm::enumerate(life.words)) {
    Occupancy &taken = getOccupancy(life.file, places.at(id) + word);
    for (LiveRange::Segment segment : range.getSegments()) {
      if (isOccupied)
        taken[segment.begin] = {segment.end, id};
      else
        taken.erase(segment.begin);
    }
  }
}

void Assignment::place(RegisterId id) {
  std::optional<unsigned> best;
  double leastCost = weights[id];
  for (unsigned candidate : getCandidates(id)) {
    double cost = 0;
    for (RegisterId other : getConflicts(id, candidate))
      cost = std::max(cost, weights[other]);
    if (cost < leastCost) {
      best = candidate;
      leastCost = cost;
    }
    if (cost == 0)
      break;
  }
  if (!best) {
    assert(weights[id] != kUnspillable && "one instruction always fits");
    return unplaced.push_back(id);
  }
  for (RegisterId other : getConflicts(id, *best)) {
    setOccupied(other, false);
    places.erase(other);
    enqueue(other);
  }
  places[id] = *best;
  setOccupied(id, true);
}

LogicalResult ipu::allocateRegisters(gpu::GPUFuncOp kernel) {
  Region &code = kernel.getBody();
  bool hasBarriers = !code.getOps<gpu::BarrierOp>().empty();
  Spiller spiller(code);
  while (true) {
    Liveness liveness(code);
    Assignment assignment(code, liveness, spiller,
                          hasBarriers || spiller.getFrameBytes() > 0);
    if (!assignment.getUnplaced().empty()) {
      if (failed(spiller.spill(assignment.getUnplaced(), liveness)))
        return failure();
      continue;
    }
    forEachInstruction(code, [&](Operation *, Instruction &instruction) {
      instruction.forEachRegister([&](Register &reg, const OperandForm &) {
        if (reg.isVirtual())
          reg = assignment.getPhysical(reg);
      });
    });
    eraseIdleCopies(code);
    setByteCount(kernel, kSpillAttrName, spiller.getFrameBytes());
    return success();
  }
}
