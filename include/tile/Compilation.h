//===- Compilation.h - Compiling a module for a target --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_COMPILATION_H
#define TILE_COMPILATION_H

// What tile-compile does, as a library; see docs/integration.md. Errors and
// remarks go to the diagnostic handlers of the context. A context, and whatever
// was made in it, serves one thread at a time.

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/BuiltinTypes.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace mlir {
class OpPassManager;
class PassManager;
} // namespace mlir

namespace mlir::tile {

/// The release, such as "0.1.0".
StringRef getVersion();

/// The values of `--target`.
SmallVector<StringRef> getTargetNames();

/// The values of `--emit` for `target`; none if it is unknown.
SmallVector<StringRef> getOutputKindNames(StringRef target);

/// Each means what the flag of tile-compile means.
struct CompilationOptions {
  std::string target;
  /// The kind that will be wanted; by default the target's assembly. Any other
  /// can still be emitted, at worst by compiling again.
  std::string kind;
  /// All public functions if empty.
  std::string entry;
  std::string pipelineOptions;
  std::optional<unsigned> subgroupSize;
  bool remarks = false;
  std::string tuningFile;
  /// Each is searched for if empty.
  std::string ptxas, libdevice, ocml;
  /// Called by `compile` before the passes run, to add instrumentation.
  std::function<void(PassManager &)> configurePassManager;
};

/// Appends the target's passes to a pass manager on modules. Of the options, it
/// reads `target`, `kind`, `pipelineOptions`, `subgroupSize` and `remarks`.
LogicalResult buildPipeline(OpPassManager &pm,
                            const CompilationOptions &options,
                            MLIRContext *context);

/// A public function, with the type by which it is called.
struct EntryInfo {
  std::string name;
  FunctionType type;
};

struct SharedLibrary {
  std::string image;
  std::string header;
};

struct CompiledProgram;

/// A module that has been compiled for one target.
class Compilation {
public:
  Compilation(Compilation &&) noexcept;
  Compilation &operator=(Compilation &&) noexcept;
  ~Compilation();

  ArrayRef<EntryInfo> getEntries() const;

  /// `kind` is any of the target's but "library", or empty for that of the
  /// options.
  FailureOr<std::string> emit(StringRef kind = {});

  /// The library's own functions are named after `fileName`, such as
  /// "libgelu.so". No file is left behind.
  FailureOr<SharedLibrary> emitLibrary(StringRef fileName);

  /// The table of `--report`.
  FailureOr<std::string> emitReport();

  /// For the project's own engines; the type is not public.
  const CompiledProgram &getProgram() const;

private:
  friend FailureOr<Compilation> compile(ModuleOp, const CompilationOptions &);
  struct State;
  explicit Compilation(std::unique_ptr<State> state);

  std::unique_ptr<State> state;
};

/// Compiles a copy of `module`. The result must be destroyed before the
/// context. This loads dialects, so it cannot be called from a pass.
FailureOr<Compilation> compile(ModuleOp module,
                               const CompilationOptions &options);

} // namespace mlir::tile

#endif // TILE_COMPILATION_H
