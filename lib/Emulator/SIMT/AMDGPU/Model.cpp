//===- Model.cpp - The emulator for AMD GPUs ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/AMDGPU/AMDGPU.h"
#include "Emulator/SIMT/Translation/Instructions.h"
#include "llvm/IR/MemoryModelRelaxationAnnotations.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;
using namespace mlir::tile;
using namespace mlir::tile::simt;

/// The private memory of all lanes of a wave together.
static constexpr uint64_t kMaxScratchBytes = uint64_t{8191} * 1024;

static Space getSpace(unsigned addressSpace) {
  switch (addressSpace) {
  case AMDGPUAS::GLOBAL_ADDRESS:
    return Space::Global;
  case AMDGPUAS::LOCAL_ADDRESS:
    return Space::Shared;
  case AMDGPUAS::CONSTANT_ADDRESS:
    return Space::Constant;
  case AMDGPUAS::PRIVATE_ADDRESS:
    return Space::Private;
  default:
    return Space::Generic;
  }
}

static std::optional<std::string> checkKernel(const Function &function,
                                              uint32_t threads) {
  if (function.getCallingConv() != CallingConv::AMDGPU_KERNEL)
    return "it is not an amdgpu_kernel";
  if (const MDNode *required = function.getMetadata("reqd_work_group_size"))
    for (auto [axis, operand] : enumerate(required->operands()))
      if (auto *extent = mdconst::dyn_extract_or_null<ConstantInt>(operand);
          extent && !extent->equalsInt(axis == 0 ? threads : 1))
        return formatv("a block has {0} threads, but reqd_work_group_size has "
                       "{1} along axis {2}",
                       threads, extent->getLimitedValue(), axis);

  Attribute sizes = function.getFnAttribute("amdgpu-flat-work-group-size");
  auto [first, second] = sizes.getValueAsString().split(',');
  uint64_t least = 0, most = UINT64_MAX;
  first.trim().getAsInteger(10, least);
  second.trim().getAsInteger(10, most);
  if (threads < least || threads > most)
    return formatv("a block has {0} threads, but amdgpu-flat-work-group-size "
                   "is {1} to {2}",
                   threads, least, most);
  return std::nullopt;
}

static Scalars lowerFence(Emitter &emitter, const Operation &operation) {
  const auto &fence = cast<FenceInst>(operation.source);
  StringRef scope =
      fence.getContext().getSyncScopeName(fence.getSyncScopeID()).value_or("");
  // Such a scope orders the address space of an atomic; a fence has none.
  bool coversShared = !scope.ends_with("one-as");
  if (!isReleaseOrStronger(fence.getOrdering()) ||
      scope.starts_with("singlethread") || scope.starts_with("wavefront"))
    return {};
  constexpr StringLiteral prefix = "amdgpu-synchronize-as";
  MMRAMetadata tags(fence);
  bool isTagged = tags.hasTagWithPrefix(prefix);
  if (coversShared && (!isTagged || tags.hasTag(prefix, "local")))
    emitter.release(Space::Shared);
  if (!isTagged || tags.hasTag(prefix, "global"))
    emitter.release(Space::Global);
  return {};
}

static void addThreadIntrinsics(IntrinsicTable &table,
                                const amdgpu::Chip &chip) {
  for (auto [stem, id] : {std::pair{"workitem", ThreadId::Thread},
                          std::pair{"workgroup", ThreadId::Block}})
    for (unsigned axis = 0; axis < 3; ++axis)
      table.add(Twine("llvm.amdgcn.") + stem + ".id." + Twine("xyz"[axis]),
                [=](Emitter &emitter, const Operation &) -> Scalars {
                  return {emitter.getId(id, axis)};
                });
  table.add("llvm.amdgcn.wavefrontsize",
            [=](Emitter &emitter, const Operation &) -> Scalars {
              return {emitter.getInt32(chip.waveSize)};
            });

  table.add("llvm.amdgcn.s.barrier", [](Emitter &emitter, const Operation &) {
    emitter.barrier(BarrierKind(), /*number=*/emitter.getInt32(0),
                    emitter.getInt32(emitter.getProgram().threads),
                    /*vote=*/emitter.getFalse());
    return Scalars();
  });
  // To wait for all operations on shared memory is as good as a fence for it.
  uint64_t sharedCounter = chip.isRDNA ? 0x3F0 : 0xF00;
  table.add("llvm.amdgcn.s.waitcnt",
            [=](Emitter &emitter, const Operation &call) {
              if ((amdgpu::getImmediate(call, 0) & sharedCounter) == 0)
                emitter.release(Space::Shared);
              return Scalars();
            });
  for (StringRef hint : {"sched.barrier", "sched.group.barrier", "s.setprio"})
    table.add("llvm.amdgcn." + hint,
              [](Emitter &, const Operation &) { return Scalars(); });
}

TargetModel simt::getAMDGPUModel(const TargetInfo &target) {
  TargetModel model = {
      .lowerInlineAssembly =
          [](Emitter &emitter, const Operation &) {
            return emitter.reject("unsupported inline assembly");
          },
      .lowerRemainder =
          [](Emitter &emitter, const Operation &operation) {
            return lowerFloat(emitter, operation,
                              emitter.getFloatOp(FloatOpcode::Remainder,
                                                 operation.source.getType()));
          },
      .lowerDivision = amdgpu::lowerDivision,
      .lowerFence = lowerFence,
      .getSpace = getSpace,
      .checkKernel = checkKernel,
      .maxStaticSharedBytes = static_cast<uint64_t>(target.maxSharedBytes),
      .maxPrivateBytes = kMaxScratchBytes / target.subgroupSize,
      .flushesGlobalAtomics = target.chip == "gfx90a"};
  amdgpu::Chip chip = {.name = target.chip,
                       .waveSize = static_cast<unsigned>(target.subgroupSize),
                       .isRDNA =
                           AMDGPU::getIsaVersion(target.chip).Major >= 10};
  addCommonIntrinsics(model.intrinsics);
  addThreadIntrinsics(model.intrinsics, chip);
  amdgpu::addBufferIntrinsics(model.intrinsics, chip);
  amdgpu::addLaneIntrinsics(model.intrinsics, chip);
  amdgpu::addMathIntrinsics(model.intrinsics);
  amdgpu::addMatrixIntrinsics(model.intrinsics, chip);
  return model;
}
