//===- HostCode.cpp - Host code, linked into this process -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/Host/HostCode.h"

#include "Conversion/HostToLLVM/EntryABI.h"
#include "Runtime/BFloat16.h"
#include "Support/LLVMTargets.h"

#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::runtime;
namespace orc = llvm::orc;

/// What host code needs besides libm and libgcc, which the process has loaded.
static orc::SymbolMap getRuntimeSymbols(orc::LLJIT &jit) {
  orc::SymbolMap symbols;
  auto add = [&](StringRef name, auto *function) {
    symbols[jit.mangleAndIntern(name)] = orc::ExecutorSymbolDef::fromPtr(
        function, llvm::JITSymbolFlags::Exported);
  };
  add("tile__launch", &tile__launch);
  add("tile__allocate", &tile__allocate);
  add("tile__deallocate", &tile__deallocate);
  add("tile__encode_tensor_map", &tile__encode_tensor_map);
  add("tile__get_status_record", &tile__get_status_record);
  add("tile__get_print_log", &tile__get_print_log);
  add("tile__fail_assertion", &tile__fail_assertion);
  add("tile__refuse_argument", &tile__refuse_argument);
  add("__truncdfbf2", &roundToBFloat16);
  add("__truncsfbf2", +[](float value) { return roundToBFloat16(value); });
  return symbols;
}

llvm::Expected<HostCode>
HostCode::link(std::unique_ptr<llvm::MemoryBuffer> object,
               const Interface &interface) {
  initializeHostTarget();
  HostCode code;
  if (llvm::Error error = orc::LLJITBuilder()
                              .setPlatformSetUp(orc::setUpInactivePlatform)
                              .create()
                              .moveInto(code.jit))
    return error;
  if (llvm::Error error = code.jit->getMainJITDylib().define(
          orc::absoluteSymbols(getRuntimeSymbols(*code.jit))))
    return error;
  if (llvm::Error error = code.jit->addObjectFile(std::move(object)))
    return error;
  for (const EntrySignature &entry : interface.entries) {
    auto address = code.jit->lookup(getHostFunctionName(entry.name));
    if (!address)
      return address.takeError();
    code.entries.push_back(address->toPtr<HostFunction>());
  }
  for (const ArgumentInfo &param : interface.params) {
    auto address = code.jit->lookup(getParamWordName(param.name));
    if (!address)
      return address.takeError();
    code.paramWords.push_back(address->toPtr<uint64_t *>());
  }
  return code;
}
