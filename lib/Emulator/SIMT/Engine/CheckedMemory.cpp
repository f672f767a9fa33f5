//===- CheckedMemory.cpp - Memory, as a launch sees it --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Engine/CheckedMemory.h"

#include "llvm/Support/FormatVariadic.h"

#include <cstring>

using namespace mlir::tile;
using namespace mlir::tile::simt;
using llvm::formatv;
using llvm::Twine;

std::string simt::describeLocation(const Site &site) {
  return site.location.empty() ? "" : " at " + site.location;
}

static const char *getName(Space space) {
  switch (space) {
  case Space::Generic:
    return "generic";
  case Space::Global:
    return "global";
  case Space::Shared:
    return "shared";
  case Space::Private:
    return "private";
  case Space::Constant:
    return "constant";
  }
  llvm_unreachable("unknown space");
}

static std::string describeBytes(uint64_t bytes) {
  return formatv("{0} byte{1}", bytes, bytes == 1 ? "" : "s");
}

CheckedMemory::CheckedMemory(const Program &program, void **arguments,
                             const TargetInfo &target,
                             DeviceMemory &deviceMemory, Statistics &statistics)
    : program(program), arguments(arguments), laneMask(target.subgroupSize - 1),
      deviceMemory(deviceMemory),
      sharedStorage(program.objects.getSharedBytes()),
      privateStorage(program.objects.getPrivateBytes() * program.threads),
      order(program.threads, target.subgroupSize, program.programThreads),
      shared{{order, program.hasPartialOrder},
             llvm::BitVector(program.threads)},
      global{{order, /*keepsAllReaders=*/false},
             llvm::BitVector(program.threads)},
      visibility(program.threads, program.globalGranule),
      traffic(target, statistics) {}

void CheckedMemory::startBlock() {
  if (program.hasDeviceFences)
    visibility.startBlock();
  order.startBlock();
  for (History *history : {&shared, &global}) {
    history->shadow.clear();
    history->unreleased.reset();
    history->missedBarrier = false;
  }
}

void CheckedMemory::startThread(unsigned thread) {
  uint64_t bytes = program.objects.getPrivateBytes();
  std::fill_n(privateStorage.begin() + thread * bytes, bytes, kUnwrittenByte);
}

void CheckedMemory::joinBlock(bool needsRelease) {
  visibility.joinThreads();
  for (History *history : {&shared, &global}) {
    history->missedBarrier = needsRelease && history->unreleased.any();
    if (!history->missedBarrier)
      order.joinBlock(history == &shared);
  }
  // The shared shadow stays, as it also tells what has been written. Neither
  // copies in flight nor the need for a proxy fence end at a barrier.
  if (!global.missedBarrier && program.commands.empty())
    global.shadow.clear();
}

std::optional<CheckedMemory::Region>
CheckedMemory::findRegion(const Access &access) {
  const Object *object = access.site.object;
  if (!object)
    object = program.objects.find(access.address);
  if (object) {
    // Nothing is written to a table: `checkPlacement` sees to that.
    char *data = const_cast<char *>(object->contents.data());
    if (object->space == Space::Shared)
      data = sharedStorage.data() + object->offset;
    else if (object->space == Space::Private)
      data = privateStorage.data() + object->offset +
             access.thread * program.objects.getPrivateBytes();
    return Region{object->space, object->address, object->bytes,
                  data,          object,          nullptr};
  }
  const Buffer *buffer = deviceMemory.find(access.address);
  if (!buffer)
    return std::nullopt;
  uint64_t skipped = buffer->excludedBytes;
  return Region{Space::Global,
                buffer->address + skipped,
                buffer->bytes - skipped,
                buffer->freed ? nullptr : buffer->getData() + skipped,
                nullptr,
                buffer};
}

std::string CheckedMemory::describe(const Region &region) const {
  std::string size = " (" + describeBytes(region.bytes) + ")";
  if (region.object)
    return region.object->description + size;
  for (unsigned position : program.addressParameters) {
    uint64_t address;
    std::memcpy(&address, arguments[position], sizeof(address));
    if (deviceMemory.find(address) == region.buffer)
      return formatv("the buffer of kernel parameter {0}{1}", position, size);
  }
  return formatv("the buffer at {0:x}{1}", region.address, size);
}

bool CheckedMemory::reject(const Access &access, const Region &region,
                           const Twine &kind, const Twine &detail) {
  finding = formatv("{0}: {1} of {2} at offset {3} of {4}{5}", kind,
                    access.site.what, describeBytes(access.bytes),
                    static_cast<int64_t>(access.address - region.address),
                    describe(region), detail);
  return false;
}

bool CheckedMemory::checkPlacement(const Access &access, const Region &region) {
  const AccessSite &site = access.site;
  if (region.buffer && region.buffer->freed)
    return reject(access, region, "use after free");
  uint64_t offset = access.address - region.address;
  bool isInside =
      offset <= region.bytes && access.bytes <= region.bytes - offset;
  bool overlaps =
      region.bytes > 0 && (offset < region.bytes || -offset < access.bytes);
  if (!(site.enclosing ? overlaps : isInside))
    return reject(access, region, "out-of-bounds access");
  if (access.address & (site.alignment - 1))
    return reject(access, region, "misaligned access",
                  " states an alignment of " + Twine(site.alignment));
  if (site.space != Space::Generic && site.space != region.space)
    return reject(access, region, "wrong address space",
                  Twine(" uses a ") + getName(site.space) + " pointer");
  if (site.writes && site.throughReadOnlyParameter)
    return reject(access, region, "write through a readonly parameter");
  if (site.writes && region.object && region.object->isTable())
    return reject(access, region, "write to a table");
  return true;
}

std::string CheckedMemory::describeRecord(AccessRecord past) const {
  const AccessSite &site = program.accesses[past.site];
  return formatv("the {0} of thread {1}{2}", site.what, unsigned{past.thread},
                 describeLocation(site));
}

bool CheckedMemory::rejectRace(const Access &access, const Region &region,
                               AccessRecord past) {
  if (past.asynchronous && !order.hasEnded(past.time))
    return reject(access, region, "memory in flight",
                  " does not wait for " + describeRecord(past));
  return reject(access, region, "data race",
                " follows " + describeRecord(past) +
                    " with no barrier between" +
                    (getHistory(region.space).missedBarrier
                         ? " that has a release fence for this memory"
                         : ""));
}

bool CheckedMemory::checkHistory(const Access &access, const Region &region) {
  const AccessSite &site = access.site;
  bool isShared = region.space == Space::Shared;
  History &history = getHistory(region.space);
  history.unreleased.set(access.thread);
  unsigned shift =
      llvm::Log2_64(isShared ? program.sharedGranule : program.globalGranule);
  bool concernsInvariants =
      !isShared && program.hasInvariantLoads && (site.writes || site.invariant);
  AccessRecord record = {.time = access.operation ? access.operation
                                                  : order.getTime(),
                         .atomic = site.atomic,
                         .asynchronous = access.operation != 0,
                         .shared = isShared,
                         .thread = access.thread,
                         .site = site.index};

  // Only a copy that is cut short ends within a granule.
  uint64_t end = ((access.address + access.bytes - 1) >> shift) + 1;
  for (uint64_t granule = access.address >> shift; granule < end; ++granule) {
    if (concernsInvariants && !invariants.add(granule, site.writes))
      return reject(access, region, "invariant memory changes",
                    ", which the launch both writes and reads through a "
                    "noalias readonly parameter or an invariant load");
    // Any write that this could race with fails the check above.
    if (concernsInvariants && !site.writes)
      continue;
    ShadowMemory::Cell &cell = history.shadow[granule];
    if (isShared && site.reads && !cell.isWritten())
      return reject(access, region, "uninitialised shared memory",
                    ", which no thread has written yet: a store or a barrier "
                    "is missing");
    AccessRecord write = cell.writes[0];
    if (std::optional<AccessRecord> past =
            history.shadow.add(cell, record, site.writes))
      return rejectRace(access, region, *past);
    if (site.unit == Unit::AsyncProxy && write.time && !write.asynchronous &&
        !order.isFenced(write, access.thread))
      return reject(access, region, "missing proxy fence",
                    " follows " + describeRecord(write));
  }
  return true;
}

char *CheckedMemory::resolve(const Access &access) {
  std::optional<Region> region = findRegion(access);
  if (!region) {
    finding =
        formatv("out-of-bounds access: {0} of {1} at address {2:x}, "
                "which is near no buffer",
                access.site.what, describeBytes(access.bytes), access.address);
    return nullptr;
  }
  if (!checkPlacement(access, *region))
    return nullptr;
  bool isShared = region->space == Space::Shared;
  if ((isShared || region->buffer) && !checkHistory(access, *region))
    return nullptr;
  if (access.site.unit == Unit::AsyncProxy && !isShared)
    traffic.addRow(access.address, access.bytes);
  else if (access.site.unit == Unit::Lane &&
           (isShared || region->space == Space::Global))
    traffic.add(access.site, access.iteration, isShared,
                access.thread & laneMask, access.address, access.bytes);
  char *data =
      region->data + static_cast<int64_t>(access.address - region->address);
  // Without a fence, a kernel cannot mean to read what other blocks write.
  if (!region->buffer || !program.hasDeviceFences ||
      access.bytes % program.globalGranule != 0)
    return data;
  return visibility.access(access.site, access.thread, access.address,
                           {data, access.bytes});
}
