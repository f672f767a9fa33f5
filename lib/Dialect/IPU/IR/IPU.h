//===- IPU.h - The IPU machine dialect ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_DIALECT_IPU_IR_IPU_H
#define TILE_LIB_DIALECT_IPU_IR_IPU_H

#include "Dialect/IPU/IR/Instruction.h"
#include "Runtime/IPU/Vertex.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir::tile::ipu {

Attribute convertToAttribute(MLIRContext *context, const Issue &issue);
LogicalResult
convertFromAttribute(Issue &issue, Attribute attribute,
                     function_ref<InFlightDiagnostic()> emitError);

} // namespace mlir::tile::ipu

#include "Dialect/IPU/IPUDialect.h.inc"

#define GET_OP_CLASSES
#include "Dialect/IPU/IPUOps.h.inc"

namespace mlir::tile::ipu {

/// Integers on a kernel: its scratch, and what each worker spills.
constexpr StringLiteral kScratchAttrName = "ipu.scratch_bytes";
constexpr StringLiteral kSpillAttrName = "ipu.spill_bytes";
/// On a kernel in the machine form, `[kind, index]` for each word of the vertex
/// state. The first is the arena.
constexpr StringLiteral kFieldsAttrName = "ipu.fields";

/// On a kernel, the number of the parameter that is the status record.
constexpr StringLiteral kStatusAttrName = "ipu.status_parameter";

/// Unit attributes of a loop, and then of the branch that closes it: `rpt` can
/// count its trips; no trip loads a word that an earlier one stores.
constexpr StringLiteral kShortAttrName = "ipu.short";
constexpr StringLiteral kIndependentAttrName = "ipu.independent";

constexpr int64_t kMaxRepeatTrips = 65535;
constexpr int64_t kMaxRepeatBundles = 256;

StringRef stringifyFieldKind(VertexField::Kind kind);
std::optional<VertexField::Kind> symbolizeFieldKind(StringRef name);

/// Zero if `op` lacks the attribute.
int64_t getByteCount(Operation *op, StringRef name);
void setByteCount(Operation *op, StringRef name, int64_t bytes);

/// The bits of a constant word.
std::optional<uint32_t> getConstantWord(Value word);

/// A virtual register for a value of the word form.
Register getRegisterFor(Type type, uint32_t number);

/// The instruction, or the first half of the bundle, that `op` holds, if any.
Instruction *getInstruction(Operation *op);

/// Builds machine code at its insertion point.
class MachineBuilder : public ImplicitLocOpBuilder {
public:
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  void emit(const Instruction &instruction);
  void emit(StringRef mnemonic, ArrayRef<Operand> operands) {
    emit(Instruction(mnemonic, operands));
  }
  void emitConstant(Register word, uint32_t bits);
  void emitWorkerNumber(Register word);
  /// Loads or stores registers at a byte offset from `kFrameBase`.
  void emitFrameAccess(bool isStore, Register reg, int64_t offset);

  BranchOp branch(StringRef mnemonic, ArrayRef<Operand> operands,
                  BlockRange successors);
  void jump(Block *target) { branch("bri", Operand::getSuccessor(), target); }
};

} // namespace mlir::tile::ipu

#endif // TILE_LIB_DIALECT_IPU_IR_IPU_H
