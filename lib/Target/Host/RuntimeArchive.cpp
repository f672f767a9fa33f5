//===- RuntimeArchive.cpp - What linking a library takes ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/Host/RuntimeArchive.h"

alignas(8) static const unsigned char kArchive[] = {
#embed "libTileLibraryRuntime.a"
};

std::string_view mlir::tile::getRuntimeArchive() {
  return {reinterpret_cast<const char *>(kArchive), sizeof(kArchive)};
}

std::string_view mlir::tile::getLinkDriver() { return TILE_LINK_DRIVER; }
