//===- LibraryExports.cpp - A library's functions and data ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/Host/LibraryExports.h"

#include "Launch/Serialization.h"
#include "Runtime/Library.h"

#include "llvm/IR/IRBuilder.h"

using namespace mlir;
using namespace mlir::tile;

namespace {

class ExportBuilder {
public:
  explicit ExportBuilder(llvm::Module &module)
      : module(module), builder(module.getContext()) {}

  void defineContents(const CompiledProgram &program,
                      ArrayRef<LibraryImage> images);
  void defineOwnFunctions(const LibraryNames &names);
  void defineEntry(const EntryInfo &entry);
  /// Comes last, since it refers to what the others declare.
  void defineInterface(const runtime::Interface &interface);

private:
  /// These return the parts of a `runtime::LibraryContents`.
  llvm::Constant *getArray(llvm::Constant *data, uint64_t size);
  llvm::Constant *getBytes(StringRef bytes);
  llvm::Constant *getParam(NamedAttribute param);
  template <typename Range, typename GetElement>
  llvm::Constant *getArrayOf(const Range &range, GetElement getElement);

  llvm::Type *getType(CType type);
  llvm::Function *beginFunction(StringRef name, llvm::Type *result,
                                ArrayRef<llvm::Type *> parameters);
  void returnCall(StringRef callee, ArrayRef<llvm::Value *> arguments);

  llvm::Module &module;
  llvm::IRBuilder<> builder;
};

} // namespace

llvm::Constant *ExportBuilder::getArray(llvm::Constant *data, uint64_t size) {
  auto *global =
      new llvm::GlobalVariable(module, data->getType(), /*isConstant=*/true,
                               llvm::GlobalValue::PrivateLinkage, data);
  return llvm::ConstantStruct::getAnon({global, builder.getInt64(size)});
}

llvm::Constant *ExportBuilder::getBytes(StringRef bytes) {
  return getArray(
      llvm::ConstantDataArray::getString(module.getContext(), bytes),
      bytes.size());
}

template <typename Range, typename GetElement>
llvm::Constant *ExportBuilder::getArrayOf(const Range &range,
                                          GetElement getElement) {
  SmallVector<llvm::Constant *> elements;
  for (const auto &element : range)
    elements.push_back(getElement(element));
  return getArray(llvm::ConstantStruct::getAnon(module.getContext(), elements),
                  elements.size());
}

llvm::Constant *ExportBuilder::getParam(NamedAttribute param) {
  // As on the command line, an integer may be in the signed or unsigned range.
  int64_t min = INT64_MIN, max = INT64_MAX;
  double largest = 0;
  if (auto real = dyn_cast<FloatAttr>(param.getValue())) {
    largest =
        APFloat::getLargest(real.getValue().getSemantics()).convertToDouble();
  } else if (auto integer = dyn_cast<IntegerAttr>(param.getValue())) {
    if (unsigned bits = integer.getValue().getBitWidth(); bits < 64) {
      min = bits == 1 ? 0 : llvm::minIntN(bits);
      max = llvm::maxIntN(bits + 1);
    }
  }
  return llvm::ConstantStruct::getAnon(
      {getBytes(param.getName()),
       module.getOrInsertGlobal(getParamWordName(param.getName()),
                                builder.getInt64Ty()),
       builder.getInt64(min), builder.getInt64(max),
       llvm::ConstantFP::get(builder.getDoubleTy(), largest)});
}

void ExportBuilder::defineContents(const CompiledProgram &program,
                                   ArrayRef<LibraryImage> images) {
  auto bytes = [&](StringRef text) { return getBytes(text); };
  auto kernel = [&](const runtime::KernelInfo &info) {
    return llvm::ConstantStruct::getAnon(
        {getBytes(info.name), builder.getInt64(info.threads),
         builder.getInt64(info.dynamicSharedBytes),
         builder.getInt64(info.staticSharedBytes),
         builder.getInt64(info.numParameters),
         builder.getInt64(info.subgroupSize)});
  };
  auto image = [&](const LibraryImage &form) {
    return llvm::ConstantStruct::getAnon(
        {getBytes(form.code), getArrayOf(form.program->kernels, kernel)});
  };
  llvm::Constant *contents = llvm::ConstantStruct::getAnon(
      {getBytes(program.target->chip), getArrayOf(images, image),
       getArrayOf(program.deviceAssertions, bytes),
       getArrayOf(program.printFormats, bytes),
       getArrayOf(getParams(program),
                  [&](NamedAttribute param) { return getParam(param); })});
  new llvm::GlobalVariable(module, contents->getType(), /*isConstant=*/true,
                           llvm::GlobalValue::ExternalLinkage, contents,
                           "tile__contents");
}

llvm::Type *ExportBuilder::getType(CType type) {
  if (type.kind == CType::Kind::Pointer)
    return builder.getPtrTy();
  if (type.kind == CType::Kind::Integer)
    return builder.getIntNTy(type.bits);
  return type.bits == 32 ? builder.getFloatTy() : builder.getDoubleTy();
}

llvm::Function *
ExportBuilder::beginFunction(StringRef name, llvm::Type *result,
                             ArrayRef<llvm::Type *> parameters) {
  auto *function = llvm::Function::Create(
      llvm::FunctionType::get(result, parameters, /*isVarArg=*/false),
      llvm::GlobalValue::ExternalLinkage, name, module);
  builder.SetInsertPoint(
      llvm::BasicBlock::Create(module.getContext(), "", function));
  return function;
}

void ExportBuilder::returnCall(StringRef callee,
                               ArrayRef<llvm::Value *> arguments) {
  auto *type = llvm::FunctionType::get(
      builder.getCurrentFunctionReturnType(),
      llvm::map_to_vector(arguments, std::mem_fn(&llvm::Value::getType)),
      /*isVarArg=*/false);
  builder.CreateRet(
      builder.CreateCall(module.getOrInsertFunction(callee, type), arguments));
}

void ExportBuilder::defineOwnFunctions(const LibraryNames &names) {
  auto forward = [&](StringRef name, StringRef callee, llvm::Type *result,
                     ArrayRef<llvm::Type *> parameters) {
    if (name.empty())
      return;
    llvm::Function *function = beginFunction(name, result, parameters);
    returnCall(callee, SmallVector<llvm::Value *>(
                           llvm::make_pointer_range(function->args())));
  };
  llvm::Type *i32 = builder.getInt32Ty(), *pointer = builder.getPtrTy();
  forward(names.init, "tile__init", i32, {});
  forward(names.attach, "tile__attach", i32,
          {pointer, pointer, i32, pointer, pointer});
  forward(names.detach, "tile__detach", i32, pointer);
  forward(names.status, "tile__check_status", i32, pointer);
  forward(names.message, "tile__get_message", pointer, {});
  forward(names.setParam, "tile__set_param", i32,
          {pointer, builder.getInt64Ty()});
  forward(names.setFloatParam, "tile__set_float_param", i32,
          {pointer, builder.getDoubleTy()});
}

void ExportBuilder::defineEntry(const EntryInfo &entry) {
  llvm::Type *pointer = builder.getPtrTy(), *word = builder.getInt64Ty();
  SmallVector<llvm::Type *> types{pointer};
  for (EntryParameter parameter : getEntryParameters(entry.type))
    types.push_back(getType(CType::get(entry.type, parameter)));
  llvm::Function *function =
      beginFunction(entry.name, builder.getInt32Ty(), types);

  llvm::Value *words =
      builder.CreateAlloca(llvm::ArrayType::get(word, types.size() - 1));
  for (auto [index, value] : llvm::enumerate(drop_begin(function->args()))) {
    llvm::Type *bits =
        value.getType()->isPointerTy()
            ? word
            : builder.getIntNTy(value.getType()->getScalarSizeInBits());
    builder.CreateStore(
        builder.CreateZExt(builder.CreateBitOrPointerCast(&value, bits), word),
        builder.CreateConstGEP1_64(word, words, index));
  }
  llvm::FunctionCallee host = module.getOrInsertFunction(
      getHostFunctionName(entry.name), builder.getVoidTy(), pointer, pointer);
  returnCall("tile__call", {host.getCallee(), words, function->getArg(0)});
}

void ExportBuilder::defineInterface(const runtime::Interface &interface) {
  auto find = [&](StringRef name) -> llvm::Constant * {
    if (llvm::Constant *symbol = module.getNamedValue(name))
      return symbol;
    return llvm::ConstantPointerNull::get(builder.getPtrTy());
  };
  auto entry = [&](const runtime::EntrySignature &signature) {
    return find(getHostFunctionName(signature.name));
  };
  auto param = [&](const runtime::ArgumentInfo &info) {
    return find(getParamWordName(info.name));
  };
  llvm::Constant *fields = llvm::ConstantStruct::getAnon(
      {builder.getInt64(runtime::kLibraryInterfaceVersion),
       getBytes(launch::serialize(interface)),
       getArrayOf(interface.entries, entry),
       getArrayOf(interface.params, param), find("tile__call"),
       find("tile__check_status"), find("tile__get_message"),
       find("tile__attach"), find("tile__detach")});
  new llvm::GlobalVariable(module, fields->getType(), /*isConstant=*/true,
                           llvm::GlobalValue::ExternalLinkage, fields,
                           runtime::kLibraryInterfaceSymbol);
}

std::unique_ptr<llvm::Module> tile::buildLibraryExports(
    const CompiledProgram &program, const LibraryNames &names,
    ArrayRef<LibraryImage> images, llvm::LLVMContext &context) {
  auto module = std::make_unique<llvm::Module>("tile__exports", context);
  ExportBuilder builder(*module);
  builder.defineContents(program, images);
  builder.defineOwnFunctions(names);
  for (const EntryInfo &entry : program.entries)
    builder.defineEntry(entry);
  builder.defineInterface(program.interface);
  return module;
}
