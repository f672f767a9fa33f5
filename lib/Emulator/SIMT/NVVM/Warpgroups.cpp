//===- Warpgroups.cpp - wgmma and setmaxnreg ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/NVVM/UnitState.h"
#include "llvm/Support/FormatVariadic.h"

#include <cstring>

using namespace llvm;
using namespace mlir::tile::simt;
using namespace mlir::tile::simt::nvvm;

//===----------------------------------------------------------------------===//
// Factors in shared memory
//===----------------------------------------------------------------------===//

namespace {
/// Says where the chunks of a factor lie. A line is a row of A or a column of
/// B.
struct MatrixDescriptor {
  explicit MatrixDescriptor(uint64_t bits)
      : bits(bits), start(getField(0)), leadingBytes(getField(16)),
        strideBytes(getField(32)),
        swizzleBytes(bits >> 62 ? 256 >> (bits >> 62) : 0) {}

  uint64_t getField(unsigned position) const {
    return (bits >> position & kFieldMask) * kChunkBytes;
  }
  const char *findFault() const;

  /// With K fastest, the `chunk`th chunk of `line`.
  uint64_t locateAlongDepth(unsigned line, unsigned chunk) const {
    uint64_t core = start + line / 8 * strideBytes;
    if (!swizzleBytes)
      return core + line % 8 * kChunkBytes + chunk * leadingBytes;
    return swizzle(core + line % 8 * swizzleBytes + chunk * kChunkBytes,
                   swizzleBytes);
  }

  /// With M or N fastest, the `chunk`th chunk of lines at depth `k`.
  uint64_t locateAcrossLines(unsigned k, unsigned chunk) const {
    if (!swizzleBytes)
      return start + k % 8 * kChunkBytes + k / 8 * leadingBytes +
             chunk * strideBytes;
    uint64_t offset = chunk * kChunkBytes;
    return swizzle(start + k % 8 * swizzleBytes + k / 8 * strideBytes +
                       offset % swizzleBytes +
                       offset / swizzleBytes * leadingBytes,
                   swizzleBytes);
  }

  static constexpr uint64_t kFieldMask = 0x3FFF;
  uint64_t bits, start, leadingBytes, strideBytes, swizzleBytes;
};

/// One warp's reads of a factor.
struct FactorReader {
  const AccessSite &site;
  MatrixElement element;
  unsigned lines, depth;
  bool transposed;

  /// Returns the factor with K fastest, or nothing after failing.
  std::vector<uint32_t> read(const Command &command, AsyncOperation operation,
                             uint64_t bits, unsigned firstLine) const;
};
} // namespace

const char *MatrixDescriptor::findFault() const {
  if (bits >> 49 & 7)
    return "has a base offset, which is not modelled";
  if (bits &
      ~(kFieldMask | kFieldMask << 16 | kFieldMask << 32 | uint64_t{3} << 62))
    return "sets reserved bits";
  if (swizzle(start, swizzleBytes) != start)
    return "does not start in the first row of a swizzle pattern";
  return nullptr;
}

std::vector<uint32_t> FactorReader::read(const Command &command,
                                         AsyncOperation operation,
                                         uint64_t bits,
                                         unsigned firstLine) const {
  MatrixDescriptor descriptor(bits);
  const Object *object =
      command.launch.getProgram().objects.findShared(descriptor.start);
  if (const char *fault =
          object ? descriptor.findFault() : "points to no shared memory") {
    command.fail(formatv("invalid matrix descriptor: {0:x} {1}", bits, fault));
    return {};
  }
  uint64_t window = alignDown(object->address, ObjectTable::kSharedWindowBytes);

  unsigned elementBytes = getBitWidth(element) / 8;
  unsigned packed = kChunkBytes / elementBytes;
  std::vector<uint32_t> matrix(size_t{lines} * depth);
  for (unsigned line = 0; line < lines; line += transposed ? packed : 1) {
    for (unsigned k = 0; k < depth; k += transposed ? 1 : packed) {
      uint64_t offset =
          transposed
              ? descriptor.locateAcrossLines(k, (firstLine + line) / packed)
              : descriptor.locateAlongDepth(firstLine + line, k / packed);
      const char *chunk =
          command.access(site, window + offset, kChunkBytes, operation);
      if (!chunk)
        return {};
      uint32_t *target = &matrix[line * depth + k];
      for (unsigned byte = 0; byte < kChunkBytes; byte += elementBytes) {
        std::memcpy(target, chunk + byte, elementBytes);
        target += transposed ? depth : 1;
      }
    }
  }
  return matrix;
}

//===----------------------------------------------------------------------===//
// Products
//===----------------------------------------------------------------------===//

static bool isValid(const WarpgroupProduct &operands) {
  const MatrixProduct &product = operands.product;
  unsigned bits = getBitWidth(product.a);
  unsigned step = product.isInteger() && product.columns > 32 ? 16 : 8;
  return product.rows == 64 &&
         uint64_t{product.depth} * bits == 2 * kChunkBytes * 8 &&
         product.columns > 0 && product.columns <= 256 &&
         product.columns % step == 0 &&
         operands.accumulators.size() == product.columns / 2 &&
         (operands.a.size() == 1 || operands.a.size() == 4);
}

Scalars nvvm::multiplyInWarpgroup(Emitter &emitter,
                                  const WarpgroupProduct &operands) {
  if (!isValid(operands))
    return emitter.reject("there is no such shape of wgmma");
  StringRef what = "wgmma";
  requireHopper(emitter, what, /*exactly=*/true);
  AccessSite &site = emitter.addAccessSite(
      {.space = Space::Shared, .alignment = kChunkBytes}, what, kChunkBytes,
      /*reads=*/true, /*writes=*/false);
  site.unit = Unit::AsyncProxy;

  // Each warp works on a quarter of the rows, in its own time.
  MatrixProduct product = operands.product;
  product.rows /= kWarpgroupSize / kWarpSize;
  FactorReader left = {site, product.a, product.rows, product.depth,
                       operands.transposesA};
  FactorReader right = {site, product.b, product.columns, product.depth,
                        operands.transposesB};
  enum Slot : unsigned { Accumulates, B, A };
  bool isInRegisters = operands.a.size() > 1, negates = operands.negates;
  unsigned firstSum = A + operands.a.size();
  unsigned sums = operands.accumulators.size();

  auto multiply = [=](const Command &command) {
    const uint64_t *values = command.values;
    for (uint64_t *lane : command.lanes) {
      if (!std::equal(values, values + A + !isInRegisters, lane))
        return command.fail("divergent wgmma: its lanes have different "
                            "descriptors or predicates");
      if (!values[Accumulates])
        std::fill_n(lane + firstSum, sums, 0);
    }
    auto &state = command.getState<UnitState>();
    if (!state.stepWarpgroup(command,
                             {isInRegisters ? 0 : values[A], values[B]}))
      return;
    unsigned thread = command.thread.index;
    AsyncOperation operation =
        state.warps[thread / kWarpSize].products.start(command);
    std::vector<uint32_t> a =
        isInRegisters
            ? gatherLeftFactor(product, command.lanes, A)
            : left.read(command, operation, values[A],
                        thread % kWarpgroupSize / kWarpSize * product.rows);
    std::vector<uint32_t> b = right.read(command, operation, values[B], 0);
    if (a.empty() || b.empty())
      return;
    if (negates)
      for (uint32_t &element : a)
        element ^= uint32_t{1} << (getBitWidth(product.a) - 1);
    accumulateInLanes(product, a, b, command.lanes, firstSum);
  };
  Scalars values = {operands.accumulates, operands.b};
  values.append(operands.a);
  values.append(operands.accumulators);
  return runInWarp(emitter, what, multiply, values, sums);
}

void nvvm::fenceWarpgroup(Emitter &emitter) {
  runInWarp(emitter, "wgmma.fence", [](const Command &command) {
    command.getState<UnitState>().stepWarpgroup(command);
  });
}

//===----------------------------------------------------------------------===//
// Register counts
//===----------------------------------------------------------------------===//

static constexpr uint64_t kRegisterGranule = 8;

/// The most registers that the kernel's attributes let a thread start with.
static uint64_t getInitialRegisters(const Emitter &emitter) {
  constexpr uint64_t registersPerCore = 65536, registersPerThread = 255;
  const Function &kernel = emitter.getKernel();
  uint64_t threads = emitter.getProgram().threads *
                     kernel.getFnAttributeAsParsedInteger("nvvm.minctasm", 1);
  return alignDown(std::min(registersPerCore / std::max<uint64_t>(threads, 1),
                            kernel.getFnAttributeAsParsedInteger(
                                "nvvm.maxnreg", registersPerThread)),
                   kRegisterGranule);
}

static void grantRegisters(UnitState &state) {
  for (auto [index, thread] : enumerate(state.threads)) {
    if (thread.wantedRegisters &&
        thread.wantedRegisters <= state.freeRegisters) {
      state.freeRegisters -= std::exchange(thread.wantedRegisters, 0);
      state.launch.wake(state.launch.getThread(index));
    }
  }
}

void nvvm::setRegisterCount(Emitter &emitter, uint64_t count, bool increases) {
  if (count < 24 || count > 256 || count % kRegisterGranule != 0) {
    emitter.reject("setmaxnreg takes a multiple of 8 from 24 to 256, not " +
                   Twine(count));
    return;
  }
  StringRef what = "setmaxnreg";
  requireHopper(emitter, what);
  runInWarp(emitter, what, [count](const Command &command) {
    command.getState<UnitState>().stepWarpgroup(command, {count},
                                                /*mayBeCopied=*/true);
  });
  auto set = [=,
              initial = getInitialRegisters(emitter)](const Command &command) {
    auto &state = command.getState<UnitState>();
    UnitState::ThreadState &thread = state.threads[command.thread.index];
    uint64_t old = thread.registers ? thread.registers : initial;
    if (increases ? count < old : count > old)
      return command.fail(formatv("invalid setmaxnreg: it cannot {0} {1} "
                                  "registers to {2}",
                                  increases ? "raise" : "lower", old, count));
    thread.registers = count;
    if (count <= old + state.freeRegisters) {
      state.freeRegisters += old - count;
      if (!increases)
        grantRegisters(state);
      return;
    }
    thread.wantedRegisters = count - old;
    command.launch.park(command.thread);
  };
  emitter.command(what, set, {});
}
