//===- Emitter.h - Builds the host code of a kernel -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_TRANSLATION_EMITTER_H
#define TILE_LIB_EMULATOR_SIMT_TRANSLATION_EMITTER_H

#include "Emulator/SIMT/Engine/Float.h"
#include "Emulator/SIMT/Engine/Launch.h"
#include "Emulator/SIMT/Translation/TargetModel.h"
#include "llvm/IR/IRBuilder.h"

namespace mlir::tile::simt {

/// One scalar of a type, and where it lies in memory.
struct Field {
  llvm::IntegerType *type;
  uint64_t offset;
};

/// How an instruction reaches memory.
struct Pointer {
  /// The kernel's value, which tells what the pointer derives from.
  const Value *source;
  Value *address;
  Space space;
  uint64_t alignment;
  bool atomic = false;
  bool invariant = false;
  /// If set, nothing happens unless this i1 is true.
  Value *guard = nullptr;
  /// See `AccessSite::enclosing`.
  bool enclosing = false;
};

/// The host code is made of scalar integers and calls to the engine. It is
/// thus quick to compile, has no undefined behaviour, and leaves the host no
/// say in float results. An operation never adds control flow.
class Emitter : public llvm::IRBuilder<> {
public:
  Emitter(const llvm::Function &kernel, llvm::Function &host,
          const TargetModel &model, Program &program);

  const DataLayout &getKernelLayout() const { return kernel.getDataLayout(); }
  const llvm::Function &getKernel() const { return kernel; }
  const TargetModel &getModel() const { return model; }
  const Program &getProgram() const { return program; }

  /// Says which instruction of the kernel the code that follows stands for.
  void setSource(const llvm::Instruction &instruction,
                 Value *currentIteration) {
    source = &instruction;
    iteration = currentIteration;
  }

  /// Fails the translation. Code may still be emitted, but never runs.
  Scalars reject(const llvm::Twine &message);
  const std::string &getError() const { return error; }

  //===--- Values ---------------------------------------------------------===//

  /// Rejects a type that GPUs have no registers for.
  llvm::SmallVector<Field> getFields(Type *type);
  /// Reinterprets the bits of `values`, lowest first, as `fields`.
  Scalars repack(llvm::ArrayRef<Value *> values, llvm::ArrayRef<Field> fields);
  /// Like `CreateSelect`, but emits nothing for a constant condition.
  Value *choose(Value *condition, Value *ifTrue, Value *ifFalse);
  /// An integer operation that is defined for all operands: division by zero
  /// gives all ones, and a shift by too much shifts everything out.
  Value *computeInteger(llvm::Instruction::BinaryOps opcode, Value *a,
                        Value *b);
  Value *computeFloat(FloatOp op, llvm::ArrayRef<Value *> operands);
  /// `opcode` on elements of `type`, in the denormal mode of the kernel.
  FloatOp getFloatOp(FloatOpcode opcode, Type *type);
  FloatFormat getFormat(Type *type);

  //===--- Memory ---------------------------------------------------------===//

  /// Gives an `alloca` or a global variable its place on first use.
  Object *getObject(const Value &declaration);
  /// Makes the constant memory that `parameter` points to; null on failure.
  Object *addConstants(const llvm::Argument &parameter, uint64_t bytes,
                       llvm::Align alignment);
  Pointer getPointer(const Operation &operation, unsigned operand,
                     llvm::Align alignment);
  /// Describes accesses through `pointer` for a command to make. Their sizes
  /// are multiples of `granule`, unless they start at one.
  AccessSite &addAccessSite(const Pointer &pointer, llvm::StringRef what,
                            uint64_t granule, bool reads, bool writes);
  /// Checks an access, and returns the host's pointer to its bytes.
  Value *access(const Pointer &pointer, Value *bytes, bool reads, bool writes);
  /// Reads a value from the host's memory.
  Scalars readFields(Value *data, Type *type);
  Scalars load(const Pointer &pointer, Type *type);
  void store(const Pointer &pointer, Type *type,
             llvm::ArrayRef<Value *> values);
  /// Atomically stores `combine(old)`, and returns `old`.
  Scalars update(Pointer pointer, Type *type,
                 llvm::function_ref<Scalars(const Scalars &)> combine);
  /// An `atomicrmw` on `type`.
  Scalars update(const Pointer &pointer, Type *type,
                 llvm::AtomicRMWInst::BinOp kind, const Scalars &operand);

  //===--- Threads --------------------------------------------------------===//

  /// Returns an i32.
  Value *getId(ThreadId id, unsigned axis);
  /// Returns the sum of the votes as an i32.
  Value *barrier(BarrierKind kind, Value *number, Value *count, Value *vote);
  /// Lets a barrier order the thread's accesses so far to `space`, which is
  /// shared or global.
  void release(Space space);
  /// A fence on global memory that reaches other blocks.
  void fenceDevice(llvm::AtomicOrdering ordering);
  /// `lanes` meet, and `combiner` gives each of them a value of `resultType`.
  Scalars collective(const CollectiveSite &description, Value *lanes,
                     llvm::ArrayRef<Value *> operands, Type *resultType);
  /// Runs `action` in this thread, unless there is a `guard` and it is false.
  /// Returns the one result that it may give, as an i64.
  Value *command(llvm::StringRef what, Action action,
                 llvm::ArrayRef<Value *> operands, Value *guard = nullptr);
  /// Ends the launch with `finding`, unless there is a false `condition`.
  void fail(const llvm::Twine &finding, Value *condition = nullptr);
  /// Ends the launch with the finding that the thread reached `what`.
  void failIf(Value *condition, llvm::StringRef what) {
    fail("reached " + what, condition);
  }

  /// Calls a function of this process. Integer arguments are zero-extended, and
  /// the result is an i64.
  template <typename Result, typename... Parameters>
  Value *callHost(Result (*function)(Parameters...),
                  llvm::ArrayRef<Value *> arguments) {
    static_assert(
        ((std::is_reference_v<Parameters> || sizeof(Parameters) == 8) && ...));
    assert(arguments.size() == sizeof...(Parameters));
    return callAddress(reinterpret_cast<uintptr_t>(function), arguments);
  }
  Value *getHostAddress(const void *object) {
    return getInt64(reinterpret_cast<uintptr_t>(object));
  }

private:
  Value *callAddress(uintptr_t function, llvm::ArrayRef<Value *> arguments);
  template <typename SiteType>
  SiteType &addSite(std::deque<SiteType> &sites, llvm::StringRef what) {
    SiteType &site = sites.emplace_back();
    site.index = sites.size() - 1;
    site.what = what;
    site.location = getLocation();
    return site;
  }
  /// Returns an array of i64 that starts with `operands`.
  Value *passValues(llvm::ArrayRef<Value *> operands, size_t results);
  Value *loadValue(Value *values, size_t index);
  std::string getLocation() const;
  void addFields(Type *type, uint64_t offset,
                 llvm::SmallVectorImpl<Field> &fields);
  Object *addObject(const std::string &description, Space space, uint64_t bytes,
                    llvm::Align alignment);
  Object *createObject(const Value &declaration);
  void noteProvenance(AccessSite &site, const Value *pointer);
  Value *accessValue(const Pointer &pointer, Type *type, bool reads,
                     bool writes);
  void writeFields(Value *data, Type *type, llvm::ArrayRef<Value *> values);

  const llvm::Function &kernel;
  llvm::Function &host;
  const TargetModel &model;
  Program &program;
  Value *thread;
  const llvm::Instruction *source = nullptr;
  Value *iteration = nullptr;
  llvm::DenseMap<const Value *, Object *> objects;
  Object *dynamicShared = nullptr;
  std::string error;
};

/// Prints a type or a value for a message.
template <typename T>
std::string printToString(const T &entity) {
  std::string text;
  llvm::raw_string_ostream(text) << entity;
  return llvm::StringRef(text).trim().str();
}

} // namespace mlir::tile::simt

#endif // TILE_LIB_EMULATOR_SIMT_TRANSLATION_EMITTER_H
