//===- Registration.cpp - Dialects, passes and targets for C --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Source.h"
#include "tile-c/Tile.h"
#include "tile/Compilation.h"
#include "tile/Dialect/Tile/IR/Tile.h"
#include "tile/InitAll.h"

#include "mlir/CAPI/Registration.h"

using namespace mlir;

MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(Tile, tile, tile::TileDialect)

void mlirTileRegisterDialects(MlirDialectRegistry registry) {
  tile::registerTileDialects(*unwrap(registry));
}

void mlirTileRegisterPasses() { tile::registerTilePassesAndPipelines(); }

MlirStringRef mlirTileGetVersion() { return wrap(tile::getVersion()); }

MlirModule mlirTileModuleCreateParse(MlirContext context, MlirStringRef source,
                                     MlirStringRef name) {
  llvm::SourceMgr sources;
  auto file =
      llvm::MemoryBuffer::getMemBufferCopy(unwrap(source), unwrap(name));
  return wrap(
      tile::parseSource(std::move(file), sources, *unwrap(context)).release());
}

intptr_t mlirTileGetNumTargets() { return tile::getTargetNames().size(); }

MlirStringRef mlirTileGetTarget(intptr_t pos) {
  return wrap(tile::getTargetNames()[pos]);
}

intptr_t mlirTileTargetGetNumKinds(MlirStringRef target) {
  return tile::getOutputKindNames(unwrap(target)).size();
}

MlirStringRef mlirTileTargetGetKind(MlirStringRef target, intptr_t pos) {
  return wrap(tile::getOutputKindNames(unwrap(target))[pos]);
}
