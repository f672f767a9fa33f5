//===- CheckedMemory.h - Memory, as a launch sees it ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_ENGINE_CHECKEDMEMORY_H
#define TILE_LIB_EMULATOR_SIMT_ENGINE_CHECKEDMEMORY_H

#include "Emulator/SIMT/Engine/DeviceMemory.h"
#include "Emulator/SIMT/Engine/Races.h"
#include "Emulator/SIMT/Engine/Traffic.h"
#include "Emulator/SIMT/Engine/Visibility.h"
#include "llvm/ADT/BitVector.h"

namespace mlir::tile::simt {

struct Access {
  const AccessSite &site;
  unsigned thread;
  Iteration iteration;
  uint64_t address;
  uint64_t bytes;
  /// If not zero, the access lasts until this has ended.
  AsyncOperation operation = 0;
};

/// Turns device addresses into host pointers, checking and counting each use.
class CheckedMemory {
public:
  CheckedMemory(const Program &program, void **arguments,
                const TargetInfo &target, DeviceMemory &deviceMemory,
                Statistics &statistics);

  void startBlock();
  void startThread(unsigned thread);
  /// The running subgroup has stopped, or all of its lanes have met.
  void flushTraffic() { traffic.flush(); }
  void release(unsigned thread, Space space) {
    getHistory(space).unreleased.reset(thread);
  }
  Order &getOrder() { return order; }
  Visibility &getVisibility() { return visibility; }
  /// With `needsRelease`, leaves out a space that has unreleased accesses.
  void joinBlock(bool needsRelease);

  /// Returns null if the access is wrong; `getFinding` then says how.
  char *resolve(const Access &access);
  const std::string &getFinding() const { return finding; }

private:
  /// The object or buffer that an access is meant for.
  struct Region {
    Space space;
    uint64_t address, bytes;
    char *data;
    const Object *object;
    const Buffer *buffer;
  };

  /// What the block has done to shared or to global memory.
  struct History {
    ShadowMemory shadow;
    /// The threads that have made an access since their last release.
    llvm::BitVector unreleased;
    /// Whether the last barrier left this space out.
    bool missedBarrier = false;
  };

  History &getHistory(Space space) {
    return space == Space::Shared ? shared : global;
  }
  std::optional<Region> findRegion(const Access &access);
  bool checkPlacement(const Access &access, const Region &region);
  bool checkHistory(const Access &access, const Region &region);
  bool rejectRace(const Access &access, const Region &region,
                  AccessRecord past);
  std::string describeRecord(AccessRecord past) const;
  std::string describe(const Region &region) const;
  /// Always returns false.
  bool reject(const Access &access, const Region &region,
              const llvm::Twine &kind, const llvm::Twine &detail = "");

  const Program &program;
  void **arguments;
  unsigned laneMask;
  DeviceMemory &deviceMemory;
  std::vector<char> sharedStorage, privateStorage;
  Order order;
  History shared, global;
  InvariantMemory invariants;
  Visibility visibility;
  TrafficCounter traffic;
  std::string finding;
};

/// Returns " at LOCATION", or nothing if the site has none.
std::string describeLocation(const Site &site);

} // namespace mlir::tile::simt

#endif // TILE_LIB_EMULATOR_SIMT_ENGINE_CHECKEDMEMORY_H
