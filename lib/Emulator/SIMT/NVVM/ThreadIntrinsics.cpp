//===- ThreadIntrinsics.cpp - Ids, barriers and warps ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/NVVM/NVVM.h"

#include <bit>

using namespace llvm;
using namespace mlir::tile::simt;
using nvvm::kWarpSize;

//===----------------------------------------------------------------------===//
// Special registers
//===----------------------------------------------------------------------===//

Value *nvvm::readSpecialRegister(Emitter &emitter, StringRef name) {
  auto [stem, suffix] = name.split('.');
  if (suffix == "x" || suffix == "y" || suffix == "z") {
    unsigned axis = suffix[0] - 'x';
    if (stem == "tid")
      return emitter.getId(ThreadId::Thread, axis);
    if (stem == "ntid")
      return emitter.getInt32(axis == 0 ? emitter.getProgram().threads : 1);
    if (stem == "ctaid")
      return emitter.getId(ThreadId::Block, axis);
    if (stem == "nctaid")
      return emitter.getId(ThreadId::GridSize, axis);
  }
  if (name == "warpsize")
    return emitter.getInt32(kWarpSize);
  if (name == "dynamic_smem_size")
    return emitter.getInt32(emitter.getProgram().dynamicSharedBytes);
  if (name == "laneid")
    return emitter.CreateAnd(emitter.getId(ThreadId::Thread, 0), kWarpSize - 1);
  if (name == "warpid")
    return emitter.CreateLShr(emitter.getId(ThreadId::Thread, 0),
                              Log2_32(kWarpSize));
  return nullptr;
}

static void addSpecialRegisters(IntrinsicTable &table) {
  SmallVector<std::string> names = {"warpsize", "dynamic_smem_size", "laneid",
                                    "warpid"};
  for (StringRef stem : {"tid", "ntid", "ctaid", "nctaid"})
    for (StringRef axis : {".x", ".y", ".z"})
      names.push_back((stem + axis).str());
  for (const std::string &name : names)
    table.add("llvm.nvvm.read.ptx.sreg." + name,
              [name](Emitter &emitter, const Operation &) -> Scalars {
                return {nvvm::readSpecialRegister(emitter, name)};
              });
}

//===----------------------------------------------------------------------===//
// Barriers
//===----------------------------------------------------------------------===//

Value *nvvm::meetAtBarrier(Emitter &emitter, BarrierKind kind, Value *number,
                           Value *count, Value *vote) {
  if (!count)
    return emitter.barrier(
        kind, number, emitter.getInt32(emitter.getProgram().threads), vote);
  // With a count, warps may come from different instructions, but each whole.
  if (kind.aligned || !kind.waits)
    emitter.collective({{.what = "barrier"}}, emitter.getInt32(UINT32_MAX), {},
                       emitter.getVoidTy());
  kind.aligned = false;
  return emitter.barrier(kind, number, count, vote);
}

static Lowering getBarrier(Modifiers &modifiers) {
  enum Reduction { Count, All, Any };
  std::optional<unsigned> reduction;
  BarrierKind kind = {modifiers.take("aligned"), !modifiers.take("arrive")};
  if (modifiers.take("red"))
    reduction = modifiers.takeAny({"popc", "and", "or"});
  else if (kind.waits && !modifiers.take("sync"))
    return nullptr;
  bool spansBlock = modifiers.takeAny({"all", "count"}) == 0;

  return [=](Emitter &emitter, const Operation &call) -> Scalars {
    Value *count = spansBlock ? emitter.getInt32(emitter.getProgram().threads)
                              : call.getScalar(1);
    Value *votes = nvvm::meetAtBarrier(
        emitter, kind, call.getScalar(0), spansBlock ? nullptr : count,
        reduction ? call.operands.back()[0] : emitter.getFalse());
    if (!reduction)
      return {};
    if (reduction == Count)
      return {votes};
    return {reduction == All ? emitter.CreateICmpEQ(votes, count)
                             : emitter.CreateIsNotNull(votes)};
  };
}

//===----------------------------------------------------------------------===//
// Warp collectives
//===----------------------------------------------------------------------===//

Scalars nvvm::runInWarp(Emitter &emitter, StringRef what, Action action,
                        ArrayRef<Value *> operands, unsigned results) {
  CollectiveSite site = {{.what = what.str()}};
  site.action = std::move(action);
  return emitter.collective(site, emitter.getInt32(UINT32_MAX), operands,
                            ArrayType::get(emitter.getInt32Ty(), results));
}

static void combineElection(Exchange &exchange, unsigned lane) {
  unsigned leader = std::countr_zero(exchange.lanes);
  exchange.values[lane][0] = leader;
  exchange.values[lane][1] = lane == leader;
}

Scalars nvvm::electLane(Emitter &emitter, Value *lanes) {
  requireHopper(emitter, "elect.sync");
  return emitter.collective(
      {{.what = "election"}, combineElection}, lanes, {},
      StructType::get(emitter.getInt32Ty(), emitter.getInt1Ty()));
}

/// The operands are the value, the lane or distance, and the clamp.
static void combineShuffle(Exchange &exchange, unsigned lane) {
  enum Mode { Up, Down, Butterfly, Index };
  uint64_t *values = exchange.values[lane];
  int self = lane, operand = values[1] % kWarpSize;
  int segment = (values[2] >> 8) % kWarpSize;
  int first = self & segment;
  int limit = first | (values[2] % kWarpSize & ~segment);
  int source = 0;
  switch (static_cast<Mode>(exchange.parameter)) {
  case Up:
    source = self - operand;
    break;
  case Down:
    source = self + operand;
    break;
  case Butterfly:
    source = self ^ operand;
    break;
  case Index:
    source = first | (operand & ~segment);
    break;
  }
  bool inRange = exchange.parameter == Up ? source >= limit : source <= limit;
  values[3] = exchange.read(lane, inRange ? source : self, 0);
  values[4] = inRange;
}

static Lowering getShuffle(Modifiers &modifiers) {
  modifiers.takeAny({"i32", "f32", "i32p", "f32p"});
  CollectiveSite site = {{.what = "shuffle"}, combineShuffle};
  site.parameter = modifiers.takeAny({"up", "down", "bfly", "idx"}).value_or(0);
  return [site](Emitter &emitter, const Operation &call) {
    return emitter.collective(
        site, call.getScalar(0),
        {call.getScalar(1), call.getScalar(2), call.getScalar(3)},
        call.source.getType());
  };
}

namespace {
enum class Redux { Add, And, Or, Xor, Min, Max, UMin, UMax, FMin, FMax };
/// Flags above the kind, in the parameter of a `redux`.
constexpr uint64_t kReduxAbs = 1 << 8, kReduxNaN = 1 << 9;
} // namespace

static uint32_t reducePair(uint64_t parameter, uint32_t a, uint32_t b) {
  bool nanWins = parameter & kReduxNaN;
  auto pick = [&](FloatOpcode opcode) { return evaluate({opcode}, a, b, 0); };
  switch (static_cast<Redux>(parameter % kReduxAbs)) {
  case Redux::Add:
    return a + b;
  case Redux::And:
    return a & b;
  case Redux::Or:
    return a | b;
  case Redux::Xor:
    return a ^ b;
  case Redux::Min:
    return std::min<int32_t>(a, b);
  case Redux::Max:
    return std::max<int32_t>(a, b);
  case Redux::UMin:
    return std::min(a, b);
  case Redux::UMax:
    return std::max(a, b);
  case Redux::FMin:
    return pick(nanWins ? FloatOpcode::Minimum : FloatOpcode::MinNumber);
  case Redux::FMax:
    return pick(nanWins ? FloatOpcode::Maximum : FloatOpcode::MaxNumber);
  }
  llvm_unreachable("unknown reduction");
}

static void combineRedux(Exchange &exchange, unsigned lane) {
  // Lanes are combined in order, so the first one works for all.
  uint64_t *first = exchange.values[std::countr_zero(exchange.lanes)];
  if (exchange.values[lane] == first) {
    uint32_t mask = exchange.parameter & kReduxAbs ? INT32_MAX : UINT32_MAX;
    first[1] = first[0] & mask;
    for (LaneMask rest = exchange.lanes; rest &= rest - 1;)
      first[1] = reducePair(exchange.parameter, first[1],
                            exchange.values[std::countr_zero(rest)][0] & mask);
  }
  exchange.values[lane][1] = first[1];
}

static Lowering getRedux(Modifiers &modifiers) {
  CollectiveSite site = {{.what = "warp reduction"}, combineRedux};
  site.parameter = modifiers
                       .takeAny({"add", "and", "or", "xor", "min", "max",
                                 "umin", "umax", "fmin", "fmax"})
                       .value_or(0);
  site.parameter |= modifiers.take("abs") ? kReduxAbs : 0;
  site.parameter |= modifiers.take("NaN") ? kReduxNaN : 0;
  return [site](Emitter &emitter, const Operation &call) {
    return emitter.collective(site, call.getScalar(1), call.getScalar(0),
                              call.source.getType());
  };
}

static void combineVote(Exchange &exchange, unsigned lane) {
  LaneMask ballot = 0;
  for (LaneMask rest = exchange.lanes; rest; rest &= rest - 1) {
    unsigned voter = std::countr_zero(rest);
    ballot |= exchange.values[voter][0] << voter;
  }
  bool all = ballot == exchange.lanes, any = ballot != 0;
  std::array<uint64_t, 4> answers = {all, any, all || !any, ballot};
  exchange.values[lane][1] = answers[exchange.parameter];
}

static Lowering getVote(Modifiers &modifiers) {
  if (!modifiers.take("sync"))
    return nullptr;
  CollectiveSite site = {{.what = "vote"}, combineVote};
  site.parameter =
      modifiers.takeAny({"all", "any", "uni", "ballot"}).value_or(0);
  return [site](Emitter &emitter, const Operation &call) {
    return emitter.collective(site, call.getScalar(0), call.getScalar(1),
                              call.source.getType());
  };
}

void nvvm::addThreadIntrinsics(IntrinsicTable &table) {
  addSpecialRegisters(table);
  table.addFamily("llvm.nvvm.barrier.cta", getBarrier);
  table.addFamily("llvm.nvvm.shfl.sync", getShuffle);
  table.addFamily("llvm.nvvm.redux.sync", getRedux);
  table.addFamily("llvm.nvvm.vote", getVote);
  table.add(
      "llvm.nvvm.bar.warp.sync", [](Emitter &emitter, const Operation &call) {
        return emitter.collective({{.what = "warp barrier"}}, call.getScalar(0),
                                  {}, call.source.getType());
      });
  table.add("llvm.nvvm.elect.sync",
            [](Emitter &emitter, const Operation &call) {
              return electLane(emitter, call.getScalar(0));
            });
  // Accesses take effect at once.
  for (StringRef scope : {"cta", "gl", "sys"})
    table.add("llvm.nvvm.membar." + scope,
              [](Emitter &, const Operation &) { return Scalars(); });
}
