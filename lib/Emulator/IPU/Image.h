//===- Image.h - Assembled codelets ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_IPU_IMAGE_H
#define TILE_LIB_EMULATOR_IPU_IMAGE_H

#include "Target/IPU/ISA/Instructions.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <array>
#include <vector>

namespace mlir::tile::ipu::sim {

constexpr uint32_t kMemoryBase = 0x4C000;
/// Code lies below this address, and what `ld128` reads above it.
constexpr uint32_t kInterleavedBase = 0x80000;

/// Registers are numbered `$m0` to `$m15`, then `$a0` to `$a15`.
constexpr unsigned kFirstA = 16;
constexpr unsigned kWorkerBase = 12, kVertexBase = 13, kMZero = 15;
/// `$m15` and `$a14:15`, as bits.
constexpr uint32_t kZeroRegisters = 1u << kMZero | 3u << 30;

struct Operand {
  enum class Kind : uint8_t {
    Immediate,
    Registers,
    /// `:B`, `:BL` and `:BU`.
    Broadcast,
    BroadcastLower,
    BroadcastUpper,
  };
  Kind kind = Kind::Immediate;
  uint8_t words = 1;
  /// The immediate, or the number of the first register.
  uint32_t value = 0;
};

struct DecodedInstruction {
  /// Null in an empty slot.
  const InstructionForm *form = nullptr;
  std::array<Operand, 4> operands;
  /// One bit for each register.
  uint32_t reads = 0, writes = 0;
};

/// What a worker issues in one turn: an instruction or a bundle.
struct IssueGroup {
  DecodedInstruction main, aux;
  /// Zero where no group starts.
  uint8_t bytes = 0;
  uint8_t turns = 1;
  unsigned line = 0;
};

/// What a tile holds from `kMemoryBase` on.
struct Image {
  /// Names the text in errors.
  std::string name;
  /// One for each word of code.
  std::vector<IssueGroup> code;
  /// Zeros for the code, which is not encoded, and then the constants.
  std::vector<uint8_t> bytes;
  llvm::StringMap<int64_t> symbols;
  /// The largest frame in `.stack_sizes`.
  uint32_t stackBytes = 0;

  /// Null unless a group starts at `address`.
  const IssueGroup *findGroup(uint32_t address) const {
    uint32_t word = (address - kMemoryBase) / 4;
    bool isValid = address % 4 == 0 && word < code.size() && code[word].bytes;
    return isValid ? &code[word] : nullptr;
  }

  llvm::Error createError(unsigned line, const llvm::Twine &message) const {
    return llvm::createStringError(name + ":" + llvm::Twine(line) + ": " +
                                   message);
  }
};

/// Refuses what the machine's assembler would: unknown instructions, and
/// illegal operands, immediates, bundles and `rpt` bodies.
llvm::Expected<Image> assemble(llvm::StringRef text, llvm::StringRef name);

/// The same, but makes an image for each section `.text.SYMBOL`, by its symbol,
/// as a linker would that keeps only that one. All share the other sections.
llvm::Expected<llvm::StringMap<Image>> assembleApart(llvm::StringRef text,
                                                     llvm::StringRef name);

} // namespace mlir::tile::ipu::sim

#endif // TILE_LIB_EMULATOR_IPU_IMAGE_H
