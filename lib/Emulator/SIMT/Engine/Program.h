//===- Program.h - A kernel, ready to run on the host ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_ENGINE_PROGRAM_H
#define TILE_LIB_EMULATOR_SIMT_ENGINE_PROGRAM_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <vector>

namespace mlir::tile::simt {

struct Command;
struct Thread;

enum class Space : uint8_t { Generic, Global, Shared, Private, Constant };

/// One bit for each lane of a subgroup.
using LaneMask = uint64_t;
constexpr unsigned kMaxLanes = 64;

/// Identifies the iteration of every loop round an instruction. Lanes that
/// reach a site in the same iteration execute it together.
using Iteration = uint64_t;
/// Spreads the iterations of an outer loop apart, to make room for an inner
/// one.
constexpr Iteration kIterationStride = 0x9E3779B97F4A7C15;

/// The operands and results of the lanes that meet in a collective operation.
struct Exchange {
  LaneMask lanes = 0;
  /// Chosen when the operation was translated.
  uint64_t parameter = 0;
  /// For each lane that takes part, its operands and then its results.
  llvm::ArrayRef<uint64_t *> values;
  /// Set if lane `strayReader` asks for a lane that takes no part.
  int strayReader = -1;
  unsigned strayLane = 0;

  /// The `index`th operand of `lane`, on behalf of `reader`.
  uint64_t read(unsigned reader, unsigned lane, unsigned index);
};

/// Fills in the results of `lane`.
using Combiner = void (*)(Exchange &exchange, unsigned lane);

/// What a `Command` does.
using Action = std::function<void(const Command &)>;

/// An instruction that calls the engine.
struct Site {
  uint32_t index = 0;
  /// What it is, as a noun: "load", "shuffle".
  std::string what;
  /// `file:line:column`, or empty.
  std::string location;
};

/// What carries out an access.
enum class Unit : uint8_t {
  Lane,
  /// Works on whole rows, past the banks. It sees what threads have written
  /// only after a proxy fence.
  AsyncProxy,
  /// Keeps a barrier in memory, which makes no traffic.
  Synchronizer,
};

struct AccessSite : Site {
  Space space = Space::Generic;
  Unit unit = Unit::Lane;
  bool reads = false;
  bool writes = false;
  bool atomic = false;
  /// The IR promises that the launch never writes what this reads.
  bool invariant = false;
  /// It may be for only some of its bytes, so one of them within bounds is
  /// enough: that is how a target updates what is narrower than its atomics.
  bool enclosing = false;
  bool throughReadOnlyParameter = false;
  uint64_t alignment = 1;
  /// The only object that it may touch, if the IR shows that.
  const struct Object *object = nullptr;
};

struct BarrierKind {
  /// Whether all threads must meet at this very instruction.
  bool aligned = true;
  /// If not, the thread only arrives.
  bool waits = true;
};

struct BarrierSite : Site, BarrierKind {
  /// Whether it orders a space only if all accesses to it have been released.
  bool needsRelease = false;
};

/// With neither a combiner nor an action, the lanes only wait for each other,
/// which orders their accesses.
struct CollectiveSite : Site {
  Combiner combiner = nullptr;
  uint64_t parameter = 0;
  /// Runs once for all lanes, which must make a whole subgroup.
  Action action = nullptr;
};

struct CommandSite : Site {
  Action action;
};

/// Memory that the kernel itself declares: shared, private or a table.
struct Object {
  std::string description;
  Space space = Space::Private;
  uint64_t address = 0;
  uint64_t bytes = 0;
  /// Where it starts in the storage of its block or thread.
  uint64_t offset = 0;
  /// The value of a table.
  std::vector<char> contents;

  bool isTable() const {
    return space != Space::Shared && space != Space::Private;
  }
};

/// Gives objects addresses that fit 32 bits and lie far apart, so that a stray
/// address still tells which object was meant.
class ObjectTable {
public:
  /// The address is a multiple of `alignment` and of nothing larger, so that no
  /// access is aligned by luck. Returns null if addresses have run out.
  Object *add(std::string description, Space space, uint64_t bytes,
              uint64_t alignment);

  /// The object in or near which `address` lies, or null.
  const Object *find(uint64_t address) const {
    uint64_t slot = address / kSlotBytes;
    return slot < slots.size() ? slots[slot] : nullptr;
  }

  /// Shared objects differ in their addresses modulo this, as long as they fit.
  static constexpr uint64_t kSharedWindowBytes = 1 << 18;
  /// The last shared object that starts at or before `offset` in that window.
  const Object *findShared(uint64_t offset) const;

  uint64_t getSharedBytes() const { return sharedBytes; }
  uint64_t getPrivateBytes() const { return privateBytes; }

private:
  static constexpr uint64_t kSlotBytes = 1 << 20;
  static constexpr uint64_t kMarginBytes = kSlotBytes / 4;

  std::deque<Object> objects;
  std::vector<const Object *> slots = {nullptr};
  uint64_t sharedBytes = 0, sharedWindowEnd = 0;
  uint64_t privateBytes = 0;
};

/// The machine code holds the addresses of sites, so a program never moves.
struct Program {
  std::string name;
  uint32_t threads = 0;
  /// The threads of one program of the language. Programs may race.
  uint32_t programThreads = 0;
  uint64_t staticSharedBytes = 0;
  uint64_t dynamicSharedBytes = 0;
  /// Runs one thread.
  void (*entry)(Thread *thread, void **arguments) = nullptr;
  uint64_t stackBytes = 0;
  /// The positions of the parameters that hold a 64-bit address.
  llvm::SmallVector<unsigned> addressParameters;
  ObjectTable objects;
  /// The objects that hold the bytes of an argument, and its position.
  llvm::SmallVector<std::pair<Object *, unsigned>> argumentObjects;

  std::deque<AccessSite> accesses;
  std::deque<BarrierSite> barriers;
  std::deque<CollectiveSite> collectives;
  std::deque<CommandSite> commands;
  std::deque<Site> failures;

  /// The largest power of two that divides the size and alignment of every
  /// access. Memory is tracked in such granules with no loss of precision.
  uint64_t globalGranule = 16;
  uint64_t sharedGranule = 16;
  bool hasInvariantLoads = false;
  bool hasDeviceFences = false;
  /// Whether it has commands, or barriers for part of a block.
  bool hasPartialOrder = false;
};

} // namespace mlir::tile::simt

#endif // TILE_LIB_EMULATOR_SIMT_ENGINE_PROGRAM_H
