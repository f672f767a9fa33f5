//===- Liveness.cpp - Where registers hold values -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/IPU/Transforms/Liveness.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::ipu;

static constexpr double kAssumedTrips = 8;

void LiveRange::add(Segment segment) {
  auto *first = llvm::partition_point(
      segments, [&](Segment other) { return other.end < segment.begin; });
  auto *last = first;
  for (; last != segments.end() && last->begin <= segment.end; ++last)
    segment = {std::min(segment.begin, last->begin),
               std::max(segment.end, last->end)};
  segments.insert(segments.erase(first, last), segment);
}

void LiveRange::add(const LiveRange &other) {
  for (Segment segment : other.segments)
    add(segment);
}

bool LiveRange::overlaps(Segment segment) const {
  const auto *next = llvm::partition_point(
      segments, [&](Segment other) { return other.end <= segment.begin; });
  return next != segments.end() && next->begin < segment.end;
}

bool LiveRange::overlaps(const LiveRange &other) const {
  return llvm::any_of(other.segments,
                      [&](Segment segment) { return overlaps(segment); });
}

uint32_t LiveRange::getLength() const {
  uint32_t length = 0;
  for (Segment segment : segments)
    length += segment.end - segment.begin;
  return length;
}

void ipu::forEachInstruction(
    Region &code, function_ref<void(Operation *, Instruction &)> visit) {
  for (Block &block : code)
    for (Operation &op : llvm::make_early_inc_range(block))
      if (Instruction *instruction = getInstruction(&op))
        visit(&op, *instruction);
}

void ipu::eraseIdleCopies(Region &code) {
  forEachInstruction(code, [](Operation *op, Instruction &instruction) {
    if (instruction.isCopy() &&
        instruction.getRegister(0) == instruction.getRegister(1))
      op->erase();
  });
}

void Liveness::numberOps(Region &code) {
  for (Block &block : code) {
    uint32_t begin = 2 * points.size();
    for (Operation &op : block)
      points.try_emplace(&op, 2 * points.size());
    blocks[&block] = {begin, 2 * points.size()};
    // Code is laid out so that a loop spans the blocks that a branch goes back
    // over.
    for (Block *target : block.getSuccessors())
      if (blocks.contains(target))
        for (Block &inside : llvm::make_range(target->getIterator(),
                                              std::next(block.getIterator())))
          blocks[&inside].frequency *= kAssumedTrips;
  }
}

/// Walks back from each read to the writes that reach it.
LiveRange Liveness::findRange(const WordAccesses &accesses) const {
  LiveRange range;
  for (uint32_t write : accesses.writes)
    range.add({write, write + 1});
  SmallVector<Point, 2> pending = accesses.reads;
  DenseSet<Block *> liveOut;
  while (!pending.empty()) {
    Point last = pending.pop_back_val();
    uint32_t begin = blocks.at(last.block).begin;
    const uint32_t *next = llvm::upper_bound(accesses.writes, last.number);
    if (next != accesses.writes.begin() && next[-1] >= begin) {
      range.add({next[-1], last.number + 1});
      continue;
    }
    range.add({begin, last.number + 1});
    for (Block *before : last.block->getPredecessors())
      if (liveOut.insert(before).second)
        pending.push_back({before, blocks.at(before).end - 1});
  }
  return range;
}

Liveness::Liveness(Region &code) {
  numberOps(code);
  DenseMap<std::pair<RegisterId, unsigned>, WordAccesses> accesses;
  forEachInstruction(code, [&](Operation *op, Instruction &instruction) {
    uint32_t point = points.at(op);
    instruction.forEachRegister([&](Register reg, const OperandForm &use) {
      if (reg.isZero())
        return;
      RegisterLife &life = registers[getId(reg)];
      life.file = reg.file;
      life.words.resize(std::max<size_t>(
          life.words.size(), llvm::PowerOf2Ceil(reg.first + reg.words)));
      life.frequency += getFrequency(op->getBlock());
      if (use.isWritten)
        life.writers.push_back(op);
      for (unsigned word :
           llvm::seq<unsigned>(reg.first, reg.first + reg.words)) {
        WordAccesses &ofWord = accesses[{getId(reg), word}];
        if (use.isRead)
          ofWord.reads.push_back({op->getBlock(), point});
        if (use.isWritten)
          ofWord.writes.push_back(point + 1);
      }
    });
  });
  for (const auto &[word, ofWord] : accesses)
    registers[word.first].words[word.second] = findRange(ofWord);
}

bool Liveness::isLiveAt(Register word, Operation *op) const {
  const auto *found = registers.find(getId(word));
  uint32_t point = points.at(op);
  return found != registers.end() && word.first < found->second.words.size() &&
         found->second.words[word.first].overlaps({point, point + 1});
}
