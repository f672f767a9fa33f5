//===- RegisterHazards.cpp - Registers that wgmma holds -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Like ptxas, this follows every path of the code, whether or not a launch can
// take it. Instructions that only move a value keep it in its register.

#include "Emulator/SIMT/NVVM/PTXParser.h"
#include "Emulator/SIMT/NVVM/PTXRegisters.h"
#include "Emulator/SIMT/NVVM/Units.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace mlir::tile::simt;
using namespace mlir::tile::simt::nvvm;

namespace {
using Values = SmallVector<const Value *>;

/// One `wgmma` instruction of any kind.
struct Step {
  enum Kind { Fence, Product, Commit, Wait } kind;
  /// The groups that a wait leaves pending; the registers of a product's sums.
  uint64_t count = 0;
  Values accumulators = {}, factors = {};
};

/// A call that holds no other instruction. The rest of its operands pass
/// through.
struct Call {
  SmallVector<Step, 1> steps;
  StringMap<const Value *> inputs;
};

/// A register that a product in flight writes, or reads.
struct Flight {
  /// The fewest commits since the product.
  uint64_t commits;
  uint64_t accumulators;
};
using Flights = DenseMap<const Value *, Flight>;

struct State {
  Flights written, read;
  /// The operands of products that have been computed since the last fence.
  DenseSet<const Value *> unfenced;
  bool awaitsFirstFence = false;

  /// Returns whether this has changed.
  bool join(const State &other);
};

class HazardFinder {
public:
  explicit HazardFinder(const Function &kernel);
  Findings run();

private:
  /// The values that `instruction` moves; nothing if it computes its result.
  std::optional<Values> getMoved(const Instruction &instruction) const;
  void define(const Instruction &instruction, ArrayRef<const Value *> moved,
              const State &before, State &state);
  void execute(const Instruction &instruction, State &state);
  void execute(const Instruction &call, const Step &step, State &state);
  void report(const Instruction &instruction, StringRef finding);

  const Function &kernel;
  DenseMap<const Value *, Call> calls;
  /// The values that may become operands of products.
  DenseSet<const Value *> operands;
  Findings findings;
};
} // namespace

static constexpr StringRef kAccumulatorInFlight =
    "register in flight: it uses an accumulator with no wait for its wgmma";
/// No wait leaves more groups pending.
static constexpr uint64_t kMaxCommits = 64;

bool State::join(const State &other) {
  bool changed = other.awaitsFirstFence && !awaitsFirstFence;
  awaitsFirstFence |= other.awaitsFirstFence;
  for (const Value *value : other.unfenced)
    changed |= unfenced.insert(value).second;
  for (Flights State::*flights : {&State::written, &State::read}) {
    for (auto [value, flight] : other.*flights) {
      auto [entry, isNew] = (this->*flights).try_emplace(value, flight);
      if (isNew || flight.commits < entry->second.commits) {
        entry->second = flight;
        changed = true;
      }
    }
  }
  return changed;
}

//===----------------------------------------------------------------------===//
// Reading the code
//===----------------------------------------------------------------------===//

static std::optional<Step> parseStep(const PTXStatement &statement,
                                     const StringMap<const Value *> &inputs) {
  std::optional<unsigned> kind =
      Modifiers(statement.modifiers)
          .takeAny({"fence", "mma_async", "commit_group", "wait_group"});
  if (statement.name != "wgmma" || !kind)
    return std::nullopt;
  Step step = {static_cast<Step::Kind>(*kind)};
  ArrayRef<PTXOperand> operands = statement.operands;
  if (step.kind == Step::Wait && !operands.empty()) {
    StringRef term = operands[0].terms[0];
    if (const auto *count = dyn_cast_or_null<ConstantInt>(inputs.lookup(term)))
      step.count = count->getZExtValue();
    else
      term.getAsInteger(0, step.count);
  }
  if (step.kind != Step::Product || operands.size() < 2)
    return step;
  auto collect = [&](const PTXOperand &operand, Values &values) {
    for (StringRef term : operand.terms)
      if (const auto *value =
              dyn_cast_or_null<Instruction>(inputs.lookup(term)))
        values.push_back(value);
  };
  step.count = operands[0].terms.size();
  collect(operands[0], step.accumulators);
  if (operands[1].terms.size() > 1)
    collect(operands[1], step.factors);
  return step;
}

static std::optional<Call> parseCall(const CallInst &source) {
  switch (source.getIntrinsicID()) {
  case Intrinsic::nvvm_wgmma_fence_sync_aligned:
    return Call{{{Step::Fence}}};
  case Intrinsic::nvvm_wgmma_commit_group_sync_aligned:
    return Call{{{Step::Commit}}};
  case Intrinsic::nvvm_wgmma_wait_group_sync_aligned:
    return Call{{{Step::Wait,
                  cast<ConstantInt>(source.getOperand(0))->getZExtValue()}}};
  default:
    break;
  }
  const auto *assembly = dyn_cast<InlineAsm>(source.getCalledOperand());
  if (!assembly)
    return std::nullopt;
  SmallVector<PTXStatement, 4> statements = parsePTX(assembly->getAsmString());
  if (!statements.empty() && !assembly->getAsmString().contains("wgmma"))
    return std::nullopt;
  Call call;
  for (const auto &[name, argument] : getInputs(source))
    call.inputs[name] = source.getOperand(argument);
  for (const PTXStatement &statement : statements)
    if (std::optional<Step> step = parseStep(statement, call.inputs))
      call.steps.push_back(std::move(*step));
  return call;
}

static bool multiplies(const Call &call) {
  return any_of(call.steps,
                [](const Step &step) { return step.kind == Step::Product; });
}

std::optional<Values>
HazardFinder::getMoved(const Instruction &instruction) const {
  if (const auto *member = dyn_cast<ExtractValueInst>(&instruction))
    if (auto call = calls.find(member->getAggregateOperand());
        call != calls.end() && !multiplies(call->second))
      return Values{call->second.inputs.lookup(
          "$" + std::to_string(member->getIndices()[0]))};
  if (calls.contains(&instruction) ||
      isa<PHINode, BitCastInst, FreezeInst, ExtractValueInst, InsertValueInst,
          ExtractElementInst, InsertElementInst, ShuffleVectorInst>(
          instruction))
    return Values(instruction.operand_values());
  return std::nullopt;
}

HazardFinder::HazardFinder(const Function &kernel) : kernel(kernel) {
  Values worklist;
  for (const Instruction &instruction : instructions(kernel)) {
    const auto *source = dyn_cast<CallInst>(&instruction);
    if (std::optional<Call> call = source ? parseCall(*source) : std::nullopt) {
      for (const Step &step : call->steps) {
        worklist.append(step.accumulators);
        worklist.append(step.factors);
      }
      calls[source] = std::move(*call);
    }
  }
  while (!worklist.empty()) {
    const auto *value = dyn_cast_or_null<Instruction>(worklist.pop_back_val());
    if (!value || !operands.insert(value).second)
      continue;
    if (auto call = calls.find(value);
        call == calls.end() || !multiplies(call->second))
      worklist.append(getMoved(*value).value_or(Values()));
  }
}

//===----------------------------------------------------------------------===//
// Following the code
//===----------------------------------------------------------------------===//

void HazardFinder::report(const Instruction &instruction, StringRef finding) {
  findings.try_emplace(isa<PHINode>(instruction)
                           ? &*instruction.getParent()->getFirstNonPHIIt()
                           : &instruction,
                       finding);
}

void HazardFinder::define(const Instruction &instruction,
                          ArrayRef<const Value *> moved, const State &before,
                          State &state) {
  if (before.read.contains(&instruction))
    report(instruction, "register in flight: it overwrites a factor with no "
                        "wait for its wgmma");
  std::optional<Flight> youngest;
  bool isUnfenced = false;
  for (const Value *value : moved) {
    isUnfenced |= before.unfenced.contains(value);
    if (auto entry = before.written.find(value);
        entry != before.written.end() &&
        (!youngest || entry->second.commits < youngest->commits))
      youngest = entry->second;
  }
  if (youngest)
    state.written[&instruction] = *youngest;
  else
    state.written.erase(&instruction);
  if (isUnfenced)
    state.unfenced.insert(&instruction);
  else
    state.unfenced.erase(&instruction);
}

void HazardFinder::execute(const Instruction &call, const Step &step,
                           State &state) {
  if (step.kind == Step::Fence) {
    state.unfenced.clear();
    state.awaitsFirstFence = false;
    return;
  }
  if (step.kind != Step::Product) {
    for (Flights *flights : {&state.written, &state.read}) {
      for (auto &[value, flight] : make_early_inc_range(*flights)) {
        if (step.kind == Step::Commit)
          flight.commits = std::min(flight.commits + 1, kMaxCommits);
        else if (flight.commits > step.count)
          flights->erase(value);
      }
    }
    return;
  }

  if (state.awaitsFirstFence)
    report(call, "missing wgmma.fence: none comes before this wgmma");
  for (const Value *value :
       concat<const Value *const>(step.accumulators, step.factors))
    if (state.unfenced.contains(value))
      report(call, "missing wgmma.fence: a register of this wgmma is written "
                   "after the last one");
  // Products of one shape may follow each other on their accumulators.
  for (const Value *value : step.accumulators)
    if (auto entry = state.written.find(value);
        entry != state.written.end() &&
        entry->second.accumulators != step.count)
      report(call, kAccumulatorInFlight);
  for (const Value *value : step.factors) {
    if (state.written.contains(value))
      report(call, kAccumulatorInFlight);
    state.read[value] = {};
  }
  state.written[&call] = {0, step.count};
}

void HazardFinder::execute(const Instruction &instruction, State &state) {
  if (auto call = calls.find(&instruction); call != calls.end()) {
    for (const Step &step : call->second.steps)
      execute(instruction, step, state);
    if (multiplies(call->second))
      return;
  }
  std::optional<Values> moved = getMoved(instruction);
  if (!moved && any_of(instruction.operand_values(), [&](const Value *value) {
        return state.written.contains(value);
      }))
    report(instruction, kAccumulatorInFlight);
  define(instruction, moved.value_or(Values()), state, state);
  if (!moved && operands.contains(&instruction))
    state.unfenced.insert(&instruction);
}

Findings HazardFinder::run() {
  if (none_of(make_second_range(calls), multiplies))
    return Findings();
  DenseMap<const BasicBlock *, State> entries;
  DenseSet<const BasicBlock *> stale = {&kernel.getEntryBlock()};
  entries[&kernel.getEntryBlock()].awaitsFirstFence = true;
  ReversePostOrderTraversal<const Function *> order(&kernel);
  while (!stale.empty()) {
    for (const BasicBlock *block : order) {
      if (!stale.erase(block))
        continue;
      State state = entries[block];
      for (const Instruction &instruction :
           make_range(block->getFirstNonPHIIt(), block->end()))
        execute(instruction, state);
      for (const BasicBlock *next : successors(block)) {
        State edge = state;
        for (const PHINode &phi : next->phis())
          define(phi, phi.getIncomingValueForBlock(block), state, edge);
        auto [entry, isNew] = entries.try_emplace(next);
        if (entry->second.join(edge) || isNew)
          stale.insert(next);
      }
    }
  }
  return std::move(findings);
}

Findings nvvm::findRegisterHazards(const Function &kernel) {
  return HazardFinder(kernel).run();
}
