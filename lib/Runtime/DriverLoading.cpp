//===- DriverLoading.cpp - Finds a driver and its functions ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/DriverLoading.h"

#include <dlfcn.h>

using namespace mlir::tile::runtime;

DriverFile::DriverFile(std::string_view driverName,
                       std::string_view oldestVersion,
                       std::initializer_list<const char *> files)
    : driverName(driverName), oldestVersion(oldestVersion) {
  for (const char *file : files) {
    handle = dlopen(file, RTLD_NOW | RTLD_LOCAL | RTLD_NOLOAD);
    if (handle)
      return;
  }
  std::string problems;
  for (const char *file : files) {
    handle = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (handle)
      return;
    problems += (problems.empty() ? "" : "; ") + std::string(dlerror());
  }
  status = {StatusCode::Unavailable,
            "no " + std::string(driverName) + " driver: " + problems};
}

void *DriverFile::find(const char *symbol) {
  if (status.failed())
    return nullptr;
  void *address = dlsym(handle, symbol);
  if (!address)
    status = {StatusCode::Unavailable,
              "the " + std::string(driverName) + " driver is older than " +
                  std::string(oldestVersion) + ": it lacks " + symbol};
  return address;
}

Status mlir::tile::runtime::getForkFailure() {
  return {StatusCode::Unavailable,
          "the driver cannot be used in a fork of the process that started it"};
}
