//===- Metadata.cpp - What Metal reads of a module ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/AIR/Module/AIR.h"

#include "llvm/Support/VersionTuple.h"

using namespace llvm;
using namespace mlir::tile;

namespace {
/// Collects the operands of a node: strings, i32s and other metadata.
class NodeBuilder {
public:
  explicit NodeBuilder(LLVMContext &context) : context(context) {}

  NodeBuilder &add(const auto &...values) {
    (operands.push_back(wrap(values)), ...);
    return *this;
  }
  MDNode *get() const { return MDNode::get(context, operands); }

private:
  Metadata *wrap(StringRef text) { return MDString::get(context, text); }
  Metadata *wrap(Metadata *metadata) { return metadata; }
  Metadata *wrap(std::integral auto number) {
    return ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt32Ty(context), number));
  }

  LLVMContext &context;
  SmallVector<Metadata *> operands;
};
} // namespace

/// Metal's name for each type that memory can hold.
static std::array<std::pair<StringRef, Type *>, 7>
getTypeNames(LLVMContext &context) {
  return {{{"char", Type::getInt8Ty(context)},
           {"short", Type::getInt16Ty(context)},
           {"int", Type::getInt32Ty(context)},
           {"long", Type::getInt64Ty(context)},
           {"half", Type::getHalfTy(context)},
           {"bfloat", Type::getBFloatTy(context)},
           {"float", Type::getFloatTy(context)}}};
}

static StringRef getTypeName(Type *type) {
  for (auto [name, known] : getTypeNames(type->getContext()))
    if (known == type)
      return name;
  return "Scalars";
}

static Type *getNamedType(const MDOperand &operand, LLVMContext &context) {
  for (auto [name, type] : getTypeNames(context))
    if (operand.equalsStr(name))
      return type;
  return nullptr;
}

void air::describeModule(Module &module) {
  LLVMContext &context = module.getContext();
  module.setTargetTriple(Triple("air64_v28-apple-macosx26.0.0"));
  module.setDataLayout(
      "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-"
      "f64:64:64-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-"
      "v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-"
      "n8:16:32");

  module.getOrInsertModuleFlagsMetadata()->clearOperands();
  module.setSDKVersion(VersionTuple(26, 0));
  module.addModuleFlag(Module::Error, "wchar_size", 4);
  module.setFramePointer(FramePointerKind::All);
  for (auto [name, limit] : {std::pair{"air.max_device_buffers", kBufferSlots},
                             {"air.max_constant_buffers", kBufferSlots},
                             {"air.max_threadgroup_buffers", kBufferSlots},
                             {"air.max_textures", 128},
                             {"air.max_read_write_textures", 8},
                             {"air.max_samplers", 16}})
    module.addModuleFlag(Module::Max, name, limit);

  auto add = [&](StringRef name, const auto &...values) {
    module.getOrInsertNamedMetadata(name)->addOperand(
        NodeBuilder(context).add(values...).get());
  };
  module.getOrInsertNamedMetadata("air.kernel");
  for (StringRef option :
       {"air.compile.denorms_disable", "air.compile.fast_math_disable",
        "air.compile.framebuffer_fetch_enable"})
    add("air.compile_options", option);
  add("llvm.ident", "mlir-tile");
  add("air.version", 2, 8, 0);
  add("air.language_version", "Metal", 4, 0, 0);
  add("air.source_file_name", module.getSourceFileName());
}

/// Each member has an offset, a size, a length, a type and a name.
static constexpr unsigned kMemberOperands = 5, kMemberTypeOperand = 3;

static MDNode *describeMembers(StructType *record, const DataLayout &layout) {
  NodeBuilder node(record->getContext());
  for (auto [index, type] : enumerate(record->elements()))
    node.add(
        layout.getStructLayout(record)->getElementOffset(index).getFixedValue(),
        layout.getTypeAllocSize(type).getFixedValue(), 0, getTypeName(type),
        "m" + std::to_string(index));
  return node.get();
}

static bool isOnlyLoaded(const Value *address) {
  return all_of(address->users(), [](const User *user) {
    return isa<LoadInst>(user) ||
           (isa<GetElementPtrInst>(user) && isOnlyLoaded(user));
  });
}

static MDNode *describeBuffer(const Argument &parameter, Type *pointee) {
  const DataLayout &layout = parameter.getParent()->getDataLayout();
  unsigned slot = parameter.getArgNo();
  unsigned space = parameter.getType()->getPointerAddressSpace();
  uint64_t bytes = layout.getTypeAllocSize(pointee);

  NodeBuilder node(parameter.getContext());
  node.add(slot, "air.buffer");
  if (space == air::kConstantSpace)
    node.add("air.buffer_size", bytes);
  node.add("air.location_index", slot, 1,
           parameter.onlyReadsMemory() ? "air.read" : "air.read_write",
           "air.address_space", space);
  if (auto *record = dyn_cast<StructType>(pointee))
    node.add("air.struct_type_info", describeMembers(record, layout));
  return node
      .add("air.arg_type_size", bytes, "air.arg_type_align_size",
           layout.getABITypeAlign(pointee).value(), "air.arg_type_name",
           getTypeName(pointee), "air.arg_name", "slot" + std::to_string(slot))
      .get();
}

void air::describeKernel(Function &kernel, ArrayRef<Type *> pointees) {
  LLVMContext &context = kernel.getContext();
  NodeBuilder parameters(context);
  for (auto [parameter, pointee] : zip(kernel.args(), pointees)) {
    if (isOnlyLoaded(&parameter))
      parameter.addAttr(llvm::Attribute::ReadOnly);
    parameters.add(describeBuffer(parameter, pointee));
  }
  auto addBuiltin = [&](size_t position, StringRef builtin, StringRef type,
                        StringRef name) {
    parameters.add(NodeBuilder(context)
                       .add(position, builtin, "air.arg_type_name", type,
                            "air.arg_name", name)
                       .get());
  };
  addBuiltin(pointees.size(), "air.threadgroup_position_in_grid", "uint3",
             "program_id");
  addBuiltin(pointees.size() + 1, "air.thread_index_in_threadgroup", "uint",
             "thread_id");
  kernel.getParent()
      ->getOrInsertNamedMetadata("air.kernel")
      ->addOperand(NodeBuilder(context)
                       .add(ConstantAsMetadata::get(&kernel),
                            MDNode::get(context, {}), parameters.get())
                       .get());
}

static Type *getDescribedType(const MDNode &node) {
  LLVMContext &context = node.getContext();
  for (auto [key, value] : zip(node.operands(), drop_begin(node.operands()))) {
    if (key.equalsStr("air.arg_type_name"))
      return getNamedType(value, context);
    if (!key.equalsStr("air.struct_type_info"))
      continue;
    ArrayRef<MDOperand> info = cast<MDNode>(value)->operands();
    SmallVector<Type *> members;
    for (size_t i = kMemberTypeOperand; i < info.size(); i += kMemberOperands)
      members.push_back(getNamedType(info[i], context));
    return is_contained(members, nullptr) ? nullptr
                                          : StructType::get(context, members);
  }
  return nullptr;
}

Type *air::getPointee(const Argument &parameter) {
  const Function *function = parameter.getParent();
  if (NamedMDNode *all = function->getParent()->getNamedMetadata("air.kernel"))
    for (const MDNode *kernel : all->operands())
      if (mdconst::extract<Function>(kernel->getOperand(0)) == function)
        return getDescribedType(
            *cast<MDNode>(cast<MDNode>(kernel->getOperand(2))
                              ->getOperand(parameter.getArgNo())));
  return nullptr;
}
