//===- Visibility.h - What blocks see of each other -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_ENGINE_VISIBILITY_H
#define TILE_LIB_EMULATOR_SIMT_ENGINE_VISIBILITY_H

#include "Emulator/SIMT/Engine/Program.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"

#include <array>

namespace mlir::tile::simt {

/// Makes a missing fence show, although blocks run one after another. A plain
/// read of what another block has written gives the value from before, unless
/// that block went on to a release fence and then an atomic, and this thread
/// comes after an atomic and then an acquire fence. A race between blocks is
/// legal, so this is no finding.
///
/// It errs towards showing the write: any two atomics count as a pair.
class Visibility {
public:
  Visibility(unsigned threads, uint64_t granule)
      : granule(granule), acquired(threads) {}

  void startBlock();
  void joinThreads();
  void release() { fencedTime = now; }
  void acquire(unsigned thread);

  /// `data` holds the bytes at `address`. Returns it, or for a read a copy with
  /// older values, which lasts until the next call.
  char *access(const AccessSite &site, unsigned thread, uint64_t address,
               llvm::MutableArrayRef<char> data);

private:
  /// The latest plain write to one granule.
  struct Write {
    std::array<char, 16> before;
    size_t block;
    uint64_t time;
  };

  size_t getBlock() const { return releasedTimes.size() - 1; }
  bool isVisible(const Write &write, unsigned thread) const;

  uint64_t granule;
  llvm::DenseMap<uint64_t, Write> writes;
  /// For each block so far, the time up to which it has released its writes.
  std::vector<uint64_t> releasedTimes;
  uint64_t now = 0, fencedTime = 0;
  bool hasReadAtomically = false;
  llvm::BitVector acquired;
  std::vector<char> copy;
};

} // namespace mlir::tile::simt

#endif // TILE_LIB_EMULATOR_SIMT_ENGINE_VISIBILITY_H
