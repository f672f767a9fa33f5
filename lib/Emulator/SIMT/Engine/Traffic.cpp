//===- Traffic.cpp - Counts sectors and bank conflicts --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Engine/Traffic.h"

#include <bit>

using namespace mlir::tile::simt;

TrafficCounter::Group &TrafficCounter::findGroup(Key key, bool isShared,
                                                 unsigned lane) {
  uint32_t index = expectedGroup;
  auto isOpen = [&] {
    // A lane returns with the same key only in a cycle with several entries.
    return index < groups.size() && groups[index].key == key &&
           !(groups[index].lanes >> lane & 1);
  };
  if (!isOpen()) {
    uint32_t &known = groupIndices.try_emplace(key, kNone).first->second;
    index = known;
    if (!isOpen()) {
      index = known = groups.size();
      groups.push_back({key, isShared});
    }
  }
  expectedGroup = index + 1;
  return groups[index];
}

void TrafficCounter::add(const AccessSite &site, Iteration iteration,
                         bool isShared, unsigned lane, uint64_t address,
                         uint64_t bytes) {
  uint64_t widest = std::min<uint64_t>(site.alignment, target.maxAccessBytes);
  for (uint64_t offset = 0; offset < bytes;) {
    uint64_t piece = std::min(widest, std::bit_floor(bytes - offset));
    Key key = {site.index * 2 + isShared,
               iteration * kIterationStride + offset};
    Group &group = findGroup(key, isShared, lane);
    accesses.push_back({address + offset, group.last,
                        static_cast<uint16_t>(lane),
                        static_cast<uint16_t>(piece)});
    group.last = accesses.size() - 1;
    group.lanes |= LaneMask{1} << lane;
    offset += piece;
  }
}

void TrafficCounter::addRow(uint64_t address, uint64_t bytes) {
  ++statistics.globalAccesses;
  statistics.globalBytes += bytes;
  statistics.sectors += llvm::divideCeil(address % target.sectorBytes + bytes,
                                         target.sectorBytes);
  statistics.idealSectors += llvm::divideCeil(bytes, target.sectorBytes);
}

void TrafficCounter::flush() {
  if (groups.empty())
    return;
  llvm::SmallVector<LaneAccess, kMaxLanes> members;
  for (const Group &group : groups) {
    members.clear();
    for (uint32_t i = group.last; i != kNone; i = accesses[i].previous)
      members.push_back(accesses[i]);
    std::reverse(members.begin(), members.end());
    if (group.isShared)
      countBankConflicts(members);
    else
      countSectors(members);
  }
  accesses.clear();
  groups.clear();
  groupIndices.clear();
  expectedGroup = 0;
}

void TrafficCounter::countSectors(llvm::MutableArrayRef<LaneAccess> group) {
  auto byAddress = [](const LaneAccess &a, const LaneAccess &b) {
    return a.address < b.address;
  };
  if (!llvm::is_sorted(group, byAddress))
    llvm::sort(group, byAddress);

  // A piece is naturally aligned, so it lies within one sector.
  uint64_t distinctBytes = 0, covered = 0, sectorEnd = 0;
  for (const LaneAccess &access : group) {
    ++statistics.globalAccesses;
    statistics.globalBytes += access.bytes;
    uint64_t end = std::max(covered, access.address + access.bytes);
    distinctBytes += end - std::max(covered, access.address);
    covered = end;
    if (access.address >= sectorEnd) {
      ++statistics.sectors;
      sectorEnd = (access.address | (target.sectorBytes - 1)) + 1;
    }
  }
  statistics.idealSectors +=
      llvm::divideCeil(distinctBytes, target.sectorBytes);
}

void TrafficCounter::countBankConflicts(llvm::ArrayRef<LaneAccess> group) {
  uint64_t width = kBankBytes;
  for (const LaneAccess &access : group)
    width = std::max<uint64_t>(width, access.bytes);

  // Lanes go in phases of as many as fill the banks once. Pieces are naturally
  // aligned, so two of them conflict in all of their banks or in none.
  uint64_t phaseLanes = target.sharedBanks * kBankBytes / width;
  unsigned phaseBits = llvm::Log2_64(phaseLanes);
  unsigned widthBits = llvm::Log2_64(width);
  llvm::SmallVector<std::pair<unsigned, uint64_t>, kMaxLanes> requests;
  for (const LaneAccess &access : group) {
    uint64_t unit = access.address >> widthBits;
    unsigned phase = access.lane >> phaseBits;
    requests.emplace_back(phase << phaseBits | (unit & (phaseLanes - 1)), unit);
  }
  // Lanes that ask for the same word share one broadcast.
  llvm::sort(requests);
  requests.erase(llvm::unique(requests), requests.end());

  std::array<unsigned, kMaxLanes> requestsOfBank{}, passesOfPhase{};
  for (unsigned bank : llvm::make_first_range(requests)) {
    unsigned &passes = passesOfPhase[bank >> phaseBits];
    passes = std::max(passes, ++requestsOfBank[bank]);
  }
  for (unsigned passes : passesOfPhase)
    statistics.bankConflicts += std::max(passes, 1U) - 1;
}
