//===- ThreadIntrinsics.cpp - How AIR's threads meet ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/AIR/AIR.h"

#include <bit>

using namespace llvm;
using namespace mlir::tile::simt;
using air::kSIMDGroupSize;

/// Stricter than Metal, where only the active lanes take part.
static constexpr uint32_t kAllLanes = UINT32_MAX;

/// The flags of barriers and fences.
static constexpr uint64_t kDeviceMemory = 1, kThreadgroupMemory = 2;

static Scalars lowerBarrier(Emitter &emitter, const Operation &call) {
  auto *flags = dyn_cast<ConstantInt>(call.getScalar(0));
  if (!flags)
    return emitter.reject("the flags of a barrier must be constant");
  if (flags->getZExtValue() & kDeviceMemory)
    emitter.release(Space::Global);
  if (flags->getZExtValue() & kThreadgroupMemory)
    emitter.release(Space::Shared);
  emitter.barrier(BarrierKind(), /*number=*/emitter.getInt32(0),
                  emitter.getInt32(emitter.getProgram().threads),
                  /*vote=*/emitter.getFalse());
  return {};
}

//===----------------------------------------------------------------------===//
// Lanes
//===----------------------------------------------------------------------===//

static void addCollective(IntrinsicTable &table, const Twine &name,
                          StringRef what, Combiner combiner) {
  table.add("air.simd_" + name, [=](Emitter &emitter, const Operation &call) {
    Scalars operands;
    for (const Scalars &operand : call.operands)
      operands.append(operand);
    return emitter.collective({{.what = what.str()}, combiner},
                              emitter.getInt32(kAllLanes), operands,
                              call.source.getType());
  });
}

/// A lane outside the group gives an undefined value.
template <auto getSource>
static void combineShuffle(Exchange &exchange, unsigned lane) {
  uint64_t *values = exchange.values[lane];
  uint64_t source = getSource(lane, values[1]);
  values[2] =
      source < kSIMDGroupSize ? exchange.read(lane, source, 0) : UINT32_MAX;
}

template <auto combine>
static void combineReduction(Exchange &exchange, unsigned lane) {
  // Lanes are combined in order, so the first one works for all.
  uint64_t *first = exchange.values[std::countr_zero(exchange.lanes)];
  if (exchange.values[lane] == first) {
    SmallVector<uint32_t, kSIMDGroupSize> terms;
    for (LaneMask rest = exchange.lanes; rest; rest &= rest - 1)
      terms.push_back(exchange.values[std::countr_zero(rest)][0]);
    for (size_t step = 1; step < terms.size(); step *= 2)
      for (size_t i = 0; i + step < terms.size(); i += 2 * step)
        terms[i] = combine(terms[i], terms[i + step]);
    first[1] = terms.front();
  }
  exchange.values[lane][1] = first[1];
}

template <FloatOpcode opcode>
static uint32_t combineFloats(uint32_t a, uint32_t b) {
  return evaluate({.opcode = opcode, .flushes = true}, a, b, 0);
}

template <typename T, bool isMax>
static T pick(T a, T b) {
  return (a < b) == isMax ? b : a;
}

static void addLaneIntrinsics(IntrinsicTable &table) {
  auto addShuffle = [&](StringRef name, Combiner combiner) {
    for (StringRef type : {".f32", ".s.i32", ".u.i32"})
      addCollective(table, name + type, "shuffle", combiner);
  };
  addShuffle("shuffle",
             combineShuffle<[](uint64_t, uint64_t source) { return source; }>);
  addShuffle("shuffle_xor", combineShuffle<std::bit_xor<uint64_t>{}>);
  addShuffle("shuffle_up", combineShuffle<std::minus<uint64_t>{}>);
  addShuffle("shuffle_down", combineShuffle<std::plus<uint64_t>{}>);

  static constexpr std::pair<const char *, Combiner> reductions[] = {
      {"sum.f32", combineReduction<combineFloats<FloatOpcode::Add>>},
      {"sum.u.i32", combineReduction<std::plus<uint32_t>{}>},
      {"and.u.i32", combineReduction<std::bit_and<uint32_t>{}>},
      {"or.u.i32", combineReduction<std::bit_or<uint32_t>{}>},
      {"xor.u.i32", combineReduction<std::bit_xor<uint32_t>{}>},
      {"min.s.i32", combineReduction<pick<int32_t, false>>},
      {"max.s.i32", combineReduction<pick<int32_t, true>>},
      {"min.u.i32", combineReduction<pick<uint32_t, false>>},
      {"max.u.i32", combineReduction<pick<uint32_t, true>>}};
  for (auto [name, combiner] : reductions)
    addCollective(table, name, "SIMD-group reduction", combiner);
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

static Pointer getPointer(Emitter &emitter, const Operation &call,
                          unsigned operand, Type *type) {
  return emitter.getPointer(call, operand,
                            emitter.getKernelLayout().getABITypeAlign(type));
}

/// A load and a compare-and-swap are also how a narrower element is updated.
static Pointer getEnclosingWord(Emitter &emitter, const Operation &call) {
  Pointer word = getPointer(emitter, call, 0, emitter.getInt32Ty());
  word.atomic = word.enclosing = true;
  return word;
}

/// Takes the expected value by reference, and leaves the old one there too.
static Scalars lowerCompareExchange(Emitter &emitter, const Operation &call) {
  Type *type = emitter.getInt32Ty();
  Pointer box = getPointer(emitter, call, 1, type);
  Value *expected = emitter.load(box, type)[0];
  Scalars found = emitter.update(
      getEnclosingWord(emitter, call), type,
      [&](const Scalars &old) -> Scalars {
        return {emitter.choose(emitter.CreateICmpEQ(old[0], expected),
                               call.getScalar(2), old[0])};
      });
  emitter.store(box, type, found);
  return found;
}

/// The operands are the flags, the order and the scope.
static Scalars lowerFence(Emitter &emitter, const Operation &call) {
  constexpr uint32_t kSequentiallyConsistent = 5, kDeviceScope = 2;
  if (call.getScalar(0) != emitter.getInt32(kDeviceMemory) ||
      call.getScalar(1) != emitter.getInt32(kSequentiallyConsistent) ||
      call.getScalar(2) != emitter.getInt32(kDeviceScope))
    return emitter.reject("the only fence that is modelled is the strongest "
                          "one on device memory");
  emitter.fenceDevice(AtomicOrdering::SequentiallyConsistent);
  return {};
}

static void addAtomics(IntrinsicTable &table) {
  using enum AtomicRMWInst::BinOp;
  static constexpr std::pair<const char *, AtomicRMWInst::BinOp> updates[] = {
      {"add.f32", FAdd},  {"add.u.i32", Add}, {"and.u.i32", And},
      {"or.u.i32", Or},   {"xor.u.i32", Xor}, {"xchg.i32", Xchg},
      {"min.s.i32", Min}, {"max.s.i32", Max}, {"min.u.i32", UMin},
      {"max.u.i32", UMax}};
  for (auto [name, kind] : updates)
    table.add(Twine("air.atomic.global.") + name,
              [kind](Emitter &emitter, const Operation &call) {
                Type *type = call.source.getType();
                return emitter.update(getPointer(emitter, call, 0, type), type,
                                      kind, call.operands[1]);
              });
  table.add("air.atomic.global.load.i32", [](Emitter &emitter,
                                             const Operation &call) {
    return emitter.load(getEnclosingWord(emitter, call), emitter.getInt32Ty());
  });
  table.add("air.atomic.global.cmpxchg.weak.i32", lowerCompareExchange);
  table.add("air.atomic.fence", lowerFence);
}

static void addCoherentAccesses(IntrinsicTable &table, StringRef type) {
  std::string types = (type + ".p1" + type).str();
  table.add("air.load.device_coherent." + types,
            [](Emitter &emitter, const Operation &call) {
              Type *type = call.source.getType();
              return emitter.load(getPointer(emitter, call, 0, type), type);
            });
  for (bool isVolatile : {false, true})
    table.add(Twine("air.store.device_coherent.") +
                  (isVolatile ? "volatile." : "") + types,
              [=](Emitter &emitter, const Operation &call) {
                Type *type = call.getOperandType(0);
                Pointer pointer = getPointer(emitter, call, 1, type);
                pointer.atomic = isVolatile;
                emitter.store(pointer, type, call.operands[0]);
                return Scalars();
              });
}

void air::addThreadIntrinsics(IntrinsicTable &table) {
  table.add("air.wg.barrier", lowerBarrier);
  addLaneIntrinsics(table);
  addAtomics(table);
  for (StringRef type : {"i8", "i16", "i32", "i64"})
    addCoherentAccesses(table, type);
}
