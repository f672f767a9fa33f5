//===- Diagnostics.h - The compiler's messages, for Python ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_PYTHON_SRC_DIAGNOSTICS_H
#define TILE_PYTHON_SRC_DIAGNOSTICS_H

#include "Bindings.h"

#include "mlir-c/Diagnostics.h"

#include <vector>

namespace mlir::tile::python {

/// Collects a context's diagnostics without touching Python.
class Diagnostics {
public:
  /// This must outlive the context.
  void attach(MlirContext context);

  /// The fields of a `Diagnostic` for each so far, which it then forgets.
  nb::list take();

private:
  struct Message {
    MlirDiagnosticSeverity severity;
    std::string text, file;
    int line = 0, column = 0;
  };

  void add(MlirDiagnostic diagnostic);
  void add(MlirDiagnosticSeverity severity, std::string text,
           MlirLocation location);

  std::vector<Message> messages;
};

} // namespace mlir::tile::python

#endif // TILE_PYTHON_SRC_DIAGNOSTICS_H
