//===- TargetModel.h - What differs between GPUs --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_TRANSLATION_TARGETMODEL_H
#define TILE_LIB_EMULATOR_SIMT_TRANSLATION_TARGETMODEL_H

#include "Emulator/SIMT/Engine/Program.h"
#include "Target/TargetInfo.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/InstrTypes.h"

#include <functional>

namespace mlir::tile::simt {

// In this namespace, MLIR's classes of these names would hide LLVM's.
using llvm::DataLayout;
using llvm::FixedVectorType;
using llvm::FunctionType;
using llvm::Type;
using llvm::Value;

class Emitter;

/// A value on the host: one integer for each of its numbers and pointers, in
/// memory order.
using Scalars = llvm::SmallVector<Value *, 4>;

/// An instruction of the kernel with the host values of its operands; for a
/// call, of its arguments.
struct Operation {
  const llvm::Instruction &source;
  llvm::SmallVector<Scalars, 4> operands;

  Value *getScalar(unsigned index) const { return operands[index][0]; }
  Type *getOperandType(unsigned index) const {
    return source.getOperand(index)->getType();
  }

  /// Calls `function` on the first elements of the operands, on the second
  /// ones, and so on. A scalar operand goes with every element.
  Scalars mapElements(
      llvm::function_ref<Value *(llvm::ArrayRef<Value *>)> function) const;
};

/// Emits the host code of an operation, and returns its result.
using Lowering = std::function<Scalars(Emitter &, const Operation &)>;

/// The dot-separated words after a name, as in `rn.ftz.f32`. Whoever knows the
/// name takes the words that it understands; any that remain are an error.
class Modifiers {
public:
  explicit Modifiers(llvm::StringRef text) {
    text.split(words, '.', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  }

  bool take(llvm::StringRef word) { return takeAny({word}).has_value(); }

  /// Takes the first word that is among `choices`, and returns its position.
  std::optional<unsigned> takeAny(llvm::ArrayRef<llvm::StringRef> choices);

  /// Takes the first word that `matches`.
  bool takeIf(llvm::function_ref<bool(llvm::StringRef)> matches);

  bool empty() const { return words.empty(); }

private:
  llvm::SmallVector<llvm::StringRef> words;
};

/// The functions that a kernel may call without defining them. Names leave out
/// the types of an overloaded intrinsic.
class IntrinsicTable {
public:
  /// Returns null if the modifiers make no member of the family.
  using Family = std::function<Lowering(Modifiers &)>;

  void add(const llvm::Twine &name, Lowering lowering) {
    functions[name.str()] = std::move(lowering);
  }
  /// Covers the intrinsics that are named `stem`, or `stem` with modifiers.
  void addFamily(const llvm::Twine &stem, Family family) {
    families[stem.str()] = std::move(family);
  }

  /// Returns null for an unknown function.
  Lowering find(const llvm::Function &callee) const;

private:
  llvm::StringMap<Lowering> functions;
  llvm::StringMap<Family> families;
};

/// Adds the intrinsics that mean the same on every target.
void addCommonIntrinsics(IntrinsicTable &table);

/// Returns the host's pointer to the value of a launch's next argument.
using TakeArgument = llvm::function_ref<Value *()>;

/// The finding that a thread makes if it reaches an instruction.
using Findings = llvm::DenseMap<const llvm::Instruction *, std::string>;

/// All that the emulator knows of one kind of GPU, beyond its `TargetInfo`.
struct TargetModel {
  IntrinsicTable intrinsics;
  Lowering lowerInlineAssembly;
  /// `frem`, which no GPU has, is as inexact as the back end makes it.
  Lowering lowerRemainder;
  /// Null if `fdiv` is correctly rounded, whatever its flags.
  Lowering lowerDivision;
  /// Null if a barrier orders memory by itself. Otherwise it orders only what
  /// `Emitter::release` has been called for.
  Lowering lowerFence;
  Space (*getSpace)(unsigned addressSpace);
  /// Says why `function` cannot be launched with so many threads, if it cannot.
  std::optional<std::string> (*checkKernel)(const llvm::Function &function,
                                            uint32_t threads);
  uint64_t maxStaticSharedBytes;
  uint64_t maxPrivateBytes;
  /// Whether an atomic f32 add to global memory flushes subnormals.
  bool flushesGlobalAtomics;
  /// Whether f32 arithmetic flushes subnormals, whatever the kernel asks for.
  bool flushesSubnormals = false;
  /// Whether volatile accesses, like atomic ones, never race with each other.
  bool volatileIsAtomic = false;
  /// If set, gives the value of a parameter, from any number of the launch's
  /// arguments. Returns nothing for one that simply is the next argument.
  Scalars (*bindParameter)(Emitter &, const llvm::Argument &,
                           TakeArgument) = nullptr;
  /// If set, finds the faults that show in the code itself.
  Findings (*findHazards)(const llvm::Function &kernel) = nullptr;
  /// The attribute, if any, that lets a kernel take the address of a `byval`
  /// parameter in constant memory.
  llvm::StringRef constantParameterAttribute = "";
  bool hasTensorMaps = false;
  /// Set where instructions depend on it.
  llvm::StringRef chip = "";
};

TargetModel getNVVMModel(const TargetInfo &target);
TargetModel getAMDGPUModel(const TargetInfo &target);
TargetModel getAIRModel(const TargetInfo &target);

} // namespace mlir::tile::simt

#endif // TILE_LIB_EMULATOR_SIMT_TRANSLATION_TARGETMODEL_H
