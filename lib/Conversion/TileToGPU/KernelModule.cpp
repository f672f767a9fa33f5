//===- KernelModule.cpp - What the kernels of a program share -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/KernelModule.h"

#include "Conversion/GPUForm.h"
#include "tile/Dialect/Tile/IR/Tile.h"

using namespace mlir;
using namespace mlir::tile;

Type tile::getStorageType(Type element) {
  if (element.isInteger(1) || element.isIndex())
    return IntegerType::get(element.getContext(), getElementBytes(element) * 8);
  return element;
}

static gpu::GPUModuleOp createDeviceModule(ModuleOp host) {
  OpBuilder builder = OpBuilder::atBlockEnd(host.getBody());
  host->setAttr(gpu::GPUDialect::getContainerModuleAttrName(),
                builder.getUnitAttr());
  return gpu::GPUModuleOp::create(builder, host.getLoc(), kKernelModuleName);
}

KernelModule::KernelModule(ModuleOp module, StringRef chip)
    : host(module), device(createDeviceModule(module)), symbols(device) {
  device->setAttr(kChipAttrName, StringAttr::get(host.getContext(), chip));
}

gpu::GPUModuleOp KernelModule::findIn(ModuleOp module) {
  return module.lookupSymbol<gpu::GPUModuleOp>(kKernelModuleName);
}

uint32_t KernelModule::getAssertionCode(StringRef message) {
  auto [entry, isNew] = messageNumbers.try_emplace(message, messages.size());
  if (isNew) {
    messages.push_back(StringAttr::get(host.getContext(), message));
    device->setAttr(kAssertionsAttrName,
                    ArrayAttr::get(host.getContext(), messages));
  }
  return encodeAssertion(entry->second);
}

memref::GlobalOp KernelModule::getStatusRecord() {
  if (!statusRecord) {
    OpBuilder builder(device);
    auto type = MemRefType::get({1}, builder.getI32Type());
    statusRecord = memref::GlobalOp::create(
        builder, host.getLoc(), kStatusRecordName,
        builder.getStringAttr("private"), type, /*initial_value=*/Attribute(),
        /*constant=*/false, /*alignment=*/IntegerAttr());
  }
  return statusRecord;
}

memref::GlobalOp KernelModule::getTable(Location loc,
                                        DenseElementsAttr values) {
  Type element = getStorageType(values.getElementType());
  if (element != values.getElementType())
    values = values.mapValues(element, [&](const APInt &value) {
      return value.zext(element.getIntOrFloatBitWidth());
    });
  values =
      values.reshape(RankedTensorType::get({values.getNumElements()}, element));
  memref::GlobalOp &table = tables[values];
  if (!table) {
    OpBuilder builder(host.getContext());
    table = memref::GlobalOp::create(
        builder, loc, "tile__table", builder.getStringAttr("private"),
        MemRefType::get({values.getNumElements()}, element), values,
        /*constant=*/true, /*alignment=*/IntegerAttr());
    insert(table);
  }
  return table;
}
