//===- LaneIntrinsics.cpp - Operations across a wave ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/AMDGPU/AMDGPU.h"
#include "llvm/Support/FormatVariadic.h"

#include <bit>

using namespace llvm;
using namespace mlir::tile::simt;
using amdgpu::Chip;
using amdgpu::getImmediate;

static constexpr unsigned kRowLanes = 16;
static constexpr unsigned kBankLanes = 4;
static constexpr uint64_t kUndefined = UINT64_MAX;

/// Has the whole wave meet once for each element of the call's result. The
/// combiner gets those operands of the call that `operands` lists.
static Scalars exchangeElements(Emitter &emitter, const Operation &call,
                                const CollectiveSite &site,
                                ArrayRef<unsigned> operands) {
  Operation chosen{call.source};
  for (unsigned operand : operands)
    chosen.operands.push_back(call.operands[operand]);
  Type *type = call.source.getType();
  if (type->isAggregateType() || type->getScalarSizeInBits() > 64)
    return emitter.reject("unsupported " + site.what + " of " +
                          printToString(*type));
  return chosen.mapElements([&](ArrayRef<Value *> elements) {
    return emitter.collective(site, emitter.getInt64(UINT64_MAX), elements,
                              type->getScalarType())[0];
  });
}

/// The first operand of `lane`, or `fallback` if the wave has no such lane.
static uint64_t readOr(const Exchange &exchange, unsigned lane,
                       uint64_t fallback) {
  return lane < kMaxLanes && (exchange.lanes >> lane & 1)
             ? exchange.values[lane][0]
             : fallback;
}

/// An operand that lives in a scalar register: the first lane's counts.
static uint64_t readUniform(const Exchange &exchange, unsigned operand) {
  return exchange.values[std::countr_zero(exchange.lanes)][operand];
}

/// Each pair of bits of `selectors` names the source of one lane of a quad.
static unsigned permuteQuad(unsigned selectors, unsigned lane) {
  return (lane & ~3U) | (selectors >> lane % 4 * 2 & 3);
}

//===----------------------------------------------------------------------===//
// Data-parallel primitives
//===----------------------------------------------------------------------===//

namespace {
/// The controls below `RowLeft` permute quads.
enum DPPControl : uint16_t {
  // These take a count in the low four bits, as do the last two.
  RowLeft = 0x100,
  RowRight = 0x110,
  RowRotateRight = 0x120,

  WaveLeft = 0x130,
  WaveRotateLeft = 0x134,
  WaveRight = 0x138,
  WaveRotateRight = 0x13C,
  RowMirror = 0x140,
  HalfRowMirror = 0x141,
  Broadcast15 = 0x142,
  Broadcast31 = 0x143,

  RowShare = 0x150,
  RowXor = 0x160,
};

/// Fits the parameter of a collective.
struct alignas(8) DPP {
  uint16_t control;
  uint8_t rowMask, bankMask;
  /// Whether a lane without a source gets zero, rather than its old value.
  uint32_t boundControl;
};
} // namespace

static bool hasControl(const Chip &chip, uint64_t control) {
  if (control < RowLeft || control == RowMirror || control == HalfRowMirror)
    return true;
  if (control < WaveLeft)
    return control % kRowLanes != 0;
  if (control < RowMirror)
    return !chip.isRDNA && control % 4 == 0;
  if (control <= Broadcast31)
    return !chip.isRDNA;
  uint64_t kind = control & ~uint64_t{kRowLanes - 1};
  if (kind == RowShare)
    return chip.name != "gfx906";
  return kind == RowXor && chip.isRDNA;
}

/// Returns `kMaxLanes` or more for a lane that has no source.
static unsigned getSource(unsigned control, unsigned lane) {
  if (control < RowLeft)
    return permuteQuad(control, lane);
  unsigned count = control % kRowLanes, column = lane % kRowLanes;
  unsigned row = lane - column;
  bool hasCount = control < WaveLeft || control >= RowShare;
  switch (static_cast<DPPControl>(hasCount ? control - count : control)) {
  case RowLeft:
    return column + count < kRowLanes ? lane + count : kMaxLanes;
  case RowRight:
    return column >= count ? lane - count : kMaxLanes;
  case RowRotateRight:
    return row + (column - count) % kRowLanes;
  case WaveLeft:
    return lane + 1;
  case WaveRotateLeft:
    return (lane + 1) % kMaxLanes;
  case WaveRight:
    return lane - 1;
  case WaveRotateRight:
    return (lane - 1) % kMaxLanes;
  case RowMirror:
    return lane ^ 15;
  case HalfRowMirror:
    return lane ^ 7;
  case Broadcast15:
    return row - 1;
  case Broadcast31:
    return 31;
  case RowShare:
    return row + count;
  case RowXor:
    return lane ^ count;
  }
  llvm_unreachable("unknown control");
}

/// The operands are the value and the old value.
static void combineDPP(Exchange &exchange, unsigned lane) {
  auto dpp = std::bit_cast<DPP>(exchange.parameter);
  uint64_t *values = exchange.values[lane];
  bool isEnabled = (dpp.rowMask >> lane / kRowLanes & 1) &&
                   (dpp.bankMask >> lane % kRowLanes / kBankLanes & 1);
  // The manuals do not say what the lanes before a broadcast's source get.
  bool isUndefined = (dpp.control == Broadcast15 && lane <= 15) ||
                     (dpp.control == Broadcast31 && lane <= 31);
  if (!isEnabled)
    values[2] = values[1];
  else if (isUndefined)
    values[2] = kUndefined;
  else
    values[2] = readOr(exchange, getSource(dpp.control, lane),
                       dpp.boundControl ? 0 : values[1]);
}

static Scalars lowerDPP(Emitter &emitter, const Operation &call,
                        const Chip &chip) {
  uint64_t control = getImmediate(call, 2);
  if (!hasControl(chip, control))
    return emitter.reject(
        formatv("{0} has no DPP control {1:x}", chip.name, control));
  DPP dpp = {static_cast<uint16_t>(control),
             static_cast<uint8_t>(getImmediate(call, 3)),
             static_cast<uint8_t>(getImmediate(call, 4)),
             static_cast<uint32_t>(getImmediate(call, 5))};
  return exchangeElements(
      emitter, call,
      {{.what = "DPP move"}, combineDPP, std::bit_cast<uint64_t>(dpp)}, {1, 0});
}

//===----------------------------------------------------------------------===//
// Permutations
//===----------------------------------------------------------------------===//

/// The operands are the value, the old value, two words with a source for each
/// column, and the flags that fetch inactive lanes and control bounds. The
/// parameter is the distance to the source's row.
static void combinePermlane(Exchange &exchange, unsigned lane) {
  uint64_t *values = exchange.values[lane];
  uint64_t selectors =
      readUniform(exchange, 3) << 32 | readUniform(exchange, 2);
  unsigned column = lane % kRowLanes;
  unsigned row = (lane - column) ^ exchange.parameter;
  uint64_t fallback = values[5] ? 0 : values[1];
  values[6] = readOr(exchange, row + (selectors >> column * 4) % kRowLanes,
                     values[4] ? kUndefined : fallback);
}

static constexpr uint64_t kSwizzlesQuads = 0x8000;

/// The parameter permutes quads, or has masks to and, or and xor a lane with.
static void combineSwizzle(Exchange &exchange, unsigned lane) {
  unsigned pattern = exchange.parameter;
  unsigned source = (lane & (32 | pattern % 32)) | (pattern >> 5) % 32;
  source ^= (pattern >> 10) % 32;
  if (pattern & kSwizzlesQuads)
    source = permuteQuad(pattern, lane);
  exchange.values[lane][1] = readOr(exchange, source, 0);
}

static Scalars lowerSwizzle(Emitter &emitter, const Operation &call) {
  uint64_t pattern = getImmediate(call, 1);
  if (pattern > (kSwizzlesQuads | 0xFF))
    return emitter.reject(formatv("unsupported swizzle {0:x}", pattern));
  return exchangeElements(emitter, call,
                          {{.what = "swizzle"}, combineSwizzle, pattern}, {0});
}

// The parameter of the combiners below is the size of a wave.

/// The operands are the value, and four times the source.
static void combineBackwardPermute(Exchange &exchange, unsigned lane) {
  uint64_t *values = exchange.values[lane];
  values[2] = readOr(exchange, values[1] / 4 % exchange.parameter, 0);
}

/// The operands are the value and the source.
static void combineReadLane(Exchange &exchange, unsigned lane) {
  exchange.values[lane][2] =
      exchange.read(lane, readUniform(exchange, 1) % exchange.parameter, 0);
}

static void combineReadFirstLane(Exchange &exchange, unsigned lane) {
  exchange.values[lane][1] = readUniform(exchange, 0);
}

static void combineBallot(Exchange &exchange, unsigned lane) {
  LaneMask ballot = 0;
  for (unsigned voter = 0; voter < exchange.parameter; ++voter)
    ballot |= readOr(exchange, voter, 0) << voter;
  exchange.values[lane][1] = ballot;
}

/// Adds to `sum` the bits of `mask` that stand for lanes before the thread's.
/// The mask's lowest bit is lane `firstLane`.
static uint64_t countLanesBefore(uint64_t mask, uint64_t sum, uint64_t lane,
                                 uint64_t firstLane) {
  return sum +
         std::popcount(mask << firstLane & maskTrailingOnes<uint64_t>(lane));
}

void amdgpu::addLaneIntrinsics(IntrinsicTable &table, const Chip &chip) {
  auto add = [&](StringRef name, const char *what, Combiner combiner,
                 uint64_t parameter, const SmallVector<unsigned> &operands) {
    table.add("llvm.amdgcn." + name, [=](Emitter &emitter,
                                         const Operation &call) {
      return exchangeElements(emitter, call,
                              {{.what = what}, combiner, parameter}, operands);
    });
  };
  add("ds.bpermute", "permute", combineBackwardPermute, chip.waveSize, {1, 0});
  add("readlane", "lane read", combineReadLane, chip.waveSize, {0, 1});
  add("readfirstlane", "lane read", combineReadFirstLane, chip.waveSize, {0});
  add("ballot", "ballot", combineBallot, chip.waveSize, {0});
  if (chip.isRDNA) {
    add("permlane16", "permute", combinePermlane, 0, {1, 0, 2, 3, 4, 5});
    add("permlanex16", "permute", combinePermlane, kRowLanes,
        {1, 0, 2, 3, 4, 5});
  }
  table.add("llvm.amdgcn.ds.swizzle", lowerSwizzle);
  table.add("llvm.amdgcn.update.dpp",
            [chip](Emitter &emitter, const Operation &call) {
              return lowerDPP(emitter, call, chip);
            });
  table.add("llvm.amdgcn.wave.barrier",
            [](Emitter &emitter, const Operation &call) {
              return emitter.collective({{.what = "wave barrier"}},
                                        emitter.getInt64(UINT64_MAX), {},
                                        call.source.getType());
            });

  for (unsigned firstLane : {0, 32})
    table.add(Twine("llvm.amdgcn.mbcnt.") + (firstLane ? "hi" : "lo"),
              [=](Emitter &emitter, const Operation &call) -> Scalars {
                Value *lane = emitter.CreateAnd(
                    emitter.getId(ThreadId::Thread, 0), chip.waveSize - 1);
                Value *count = emitter.callHost(
                    countLanesBefore, {call.getScalar(0), call.getScalar(1),
                                       lane, emitter.getInt32(firstLane)});
                return {emitter.CreateTrunc(count, emitter.getInt32Ty())};
              });
}
