//===- Diagnostics.cpp - The compiler's messages, for Python --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Diagnostics.h"

#include <optional>

using namespace mlir::tile::python;

/// The first place in a file that `location` names.
static std::optional<MlirLocation> findPlace(MlirLocation location) {
  if (mlirLocationIsAFileLineColRange(location))
    return location;
  if (mlirLocationIsAName(location))
    return findPlace(mlirLocationNameGetChildLoc(location));
  if (mlirLocationIsACallSite(location))
    return findPlace(mlirLocationCallSiteGetCallee(location));
  if (!mlirLocationIsAFused(location))
    return std::nullopt;
  std::vector<MlirLocation> parts(mlirLocationFusedGetNumLocations(location));
  mlirLocationFusedGetLocations(location, parts.data());
  for (MlirLocation part : parts)
    if (std::optional<MlirLocation> place = findPlace(part))
      return place;
  return std::nullopt;
}

void Diagnostics::add(MlirDiagnosticSeverity severity, std::string text,
                      MlirLocation location) {
  Message &message = messages.emplace_back(severity, std::move(text));
  if (std::optional<MlirLocation> place = findPlace(location)) {
    append(mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(*place)),
           &message.file);
    message.line = mlirLocationFileLineColRangeGetStartLine(*place);
    message.column = mlirLocationFileLineColRangeGetStartColumn(*place);
  }
  if (severity == MlirDiagnosticError)
    for (; mlirLocationIsACallSite(location);
         location = mlirLocationCallSiteGetCaller(location))
      add(MlirDiagnosticNote, "called from",
          mlirLocationCallSiteGetCaller(location));
}

void Diagnostics::add(MlirDiagnostic diagnostic) {
  std::string text;
  mlirDiagnosticPrint(diagnostic, append, &text);
  // The C API cannot turn these dumps off.
  if (text.starts_with("see current operation"))
    return;
  add(mlirDiagnosticGetSeverity(diagnostic), std::move(text),
      mlirDiagnosticGetLocation(diagnostic));
  for (intptr_t note = 0; note < mlirDiagnosticGetNumNotes(diagnostic); ++note)
    add(mlirDiagnosticGetNote(diagnostic, note));
}

void Diagnostics::attach(MlirContext context) {
  auto handle = [](MlirDiagnostic diagnostic, void *self) {
    static_cast<Diagnostics *>(self)->add(diagnostic);
    return mlirLogicalResultSuccess();
  };
  mlirContextAttachDiagnosticHandler(context, handle, this, nullptr);
}

nb::list Diagnostics::take() {
  // In the order of `MlirDiagnosticSeverity`.
  static constexpr const char *kSeverities[] = {"error", "warning", "note",
                                                "remark"};
  nb::list list;
  for (const auto &[severity, text, file, line, column] : messages)
    list.append(nb::make_tuple(kSeverities[severity], toStr(toStringRef(text)),
                               toStr(toStringRef(file)), line, column));
  messages.clear();
  return list;
}
