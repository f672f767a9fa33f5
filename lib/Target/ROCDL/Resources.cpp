//===- Resources.cpp - What AMDGCN kernels use ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/ROCDL/Resources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/TargetParser.h"

#include <deque>

using namespace llvm;
using namespace mlir::tile;

namespace {

/// Follows the counter `vmcnt` down a kernel's text, taking no branch.
class LoadCounter {
public:
  /// From gfx10 on, stores have a counter of their own.
  explicit LoadCounter(StringRef chip)
      : countsStores(AMDGPU::getIsaVersion(chip).Major < 10) {}

  void read(StringRef instruction) {
    if (instruction.starts_with("global_load_")) {
      pending.push_back(true);
      most = std::max<uint32_t>(most, count(pending, true));
    } else if (countsStores && instruction.starts_with("global_store_")) {
      pending.push_back(false);
    } else if (instruction.starts_with("s_waitcnt ")) {
      size_t left = 0;
      if (!instruction.split("vmcnt(").second.consumeInteger(10, left))
        while (pending.size() > left)
          pending.pop_front();
    }
  }

  /// Returns the most loads that were under way at once, and starts again.
  uint32_t finish() {
    pending.clear();
    return std::exchange(most, 0);
  }

private:
  bool countsStores;
  /// For each access under way, oldest first, whether it is a load.
  std::deque<bool> pending;
  uint32_t most = 0;
};

} // namespace

// After a kernel's code come its descriptor and comments with its figures. Only
// the metadata at the end of the file counts spills.
StringMap<KernelResources> mlir::tile::readAMDGCNResources(StringRef assembly,
                                                           StringRef chip) {
  StringMap<KernelResources> resources;
  LoadCounter loads(chip);
  StringRef kernel;
  for (StringRef line : split(assembly, '\n')) {
    line = line.trim();
    auto [key, text] = line.split(':');
    text = text.trim();
    uint32_t value = 0;
    to_integer(text, value);

    if (line.consume_front(".amdhsa_kernel ")) {
      kernel = line;
      resources[kernel].loadsInFlight = loads.finish();
    } else if (key == ".symbol") {
      kernel = text.rsplit(".kd").first;
    } else if (key == "; Occupancy") {
      resources[kernel].occupancy = value;
    } else if (key == ".vgpr_count") {
      resources[kernel].registers = value;
    } else if (key == ".sgpr_count") {
      resources[kernel].scalarRegisters = value;
    } else if (key == ".vgpr_spill_count") {
      resources[kernel].spillBytes = value * sizeof(uint32_t);
    } else if (key == "; ScratchSize") {
      resources[kernel].stackBytes = value;
    } else {
      loads.read(line);
    }
  }
  return resources;
}
