//===- EmitMemory.cpp - Host code for memory ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/UnorderedStores.h"
#include "Emulator/SIMT/Translation/Emitter.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

#include <numeric>

using namespace llvm;
using namespace mlir::tile::simt;

//===----------------------------------------------------------------------===//
// Objects
//===----------------------------------------------------------------------===//

Object *Emitter::addObject(const std::string &description, Space space,
                           uint64_t bytes, Align alignment) {
  Object *object =
      program.objects.add(description, space, bytes, alignment.value());
  if (!object)
    reject("no room for " + description + " of " + Twine(bytes) + " bytes");
  return object;
}

Object *Emitter::addConstants(const Argument &parameter, uint64_t bytes,
                              Align alignment) {
  return objects[&parameter] =
             addObject("the bytes of kernel parameter " +
                           std::to_string(parameter.getArgNo()),
                       Space::Constant, bytes, alignment);
}

Object *Emitter::createObject(const Value &declaration) {
  const DataLayout &layout = getKernelLayout();
  if (const auto *alloca = dyn_cast<AllocaInst>(&declaration)) {
    std::optional<TypeSize> bytes = alloca->getAllocationSize(layout);
    if (!bytes || bytes->isScalable()) {
      reject("unsupported alloca of dynamic size");
      return nullptr;
    }
    return addObject(alloca->hasName()
                         ? "private array %" + alloca->getName().str()
                         : "a private array",
                     Space::Private, *bytes, alloca->getAlign());
  }

  const auto &global = cast<GlobalVariable>(declaration);
  std::string name = "@" + global.getName().str();
  Space space = model.getSpace(global.getAddressSpace());
  if (global.isDeclaration()) {
    if (space != Space::Shared) {
      reject("unknown external variable " + name);
      return nullptr;
    }
    // All external shared variables name the same memory.
    if (!dynamicShared)
      dynamicShared =
          addObject("dynamic shared memory", space, program.dynamicSharedBytes,
                    layout.getPreferredAlign(&global));
    return dynamicShared;
  }
  uint64_t bytes = layout.getTypeAllocSize(global.getValueType());
  Align alignment = layout.getPreferredAlign(&global);
  if (space != Space::Shared)
    return addObject("table " + name,
                     space == Space::Constant ? space : Space::Global, bytes,
                     alignment);
  program.staticSharedBytes += bytes;
  return addObject("shared array " + name, space, bytes, alignment);
}

Object *Emitter::getObject(const Value &declaration) {
  auto [entry, isNew] = objects.try_emplace(&declaration);
  if (isNew)
    entry->second = createObject(declaration);
  return entry->second;
}

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

Pointer Emitter::getPointer(const Operation &operation, unsigned operand,
                            Align alignment) {
  const Value *pointer = operation.source.getOperand(operand);
  return {.source = pointer,
          .address = operation.getScalar(operand),
          .space = model.getSpace(pointer->getType()->getPointerAddressSpace()),
          .alignment = alignment.value(),
          .atomic = operation.source.isAtomic() ||
                    mlir::tile::isUnordered(operation.source) ||
                    (model.volatileIsAtomic && operation.source.isVolatile()),
          .invariant =
              operation.source.hasMetadata(LLVMContext::MD_invariant_load)};
}

void Emitter::noteProvenance(AccessSite &site, const Value *pointer) {
  if (!pointer || !pointer->getType()->isPointerTy())
    return;
  SmallVector<const Value *> origins;
  getUnderlyingObjects(pointer, origins, /*LI=*/nullptr, /*MaxLookup=*/0);
  if (origins.size() == 1)
    site.object = objects.lookup(origins.front());

  auto isFromParameters = [&](bool (Argument::*predicate)() const) {
    return !origins.empty() && all_of(origins, [&](const Value *origin) {
      return isa<Argument>(origin) && (cast<Argument>(origin)->*predicate)();
    });
  };
  site.throughReadOnlyParameter = isFromParameters(&Argument::onlyReadsMemory);
  site.invariant |= site.throughReadOnlyParameter &&
                    isFromParameters(&Argument::hasNoAliasAttr);
}

AccessSite &Emitter::addAccessSite(const Pointer &pointer, StringRef what,
                                   uint64_t granule, bool reads, bool writes) {
  if (program.accesses.size() == AccessRecord::kMaxSites)
    reject("it has too many memory accesses");
  AccessSite &site = addSite(program.accesses, what);
  site.space = pointer.space;
  site.reads = reads;
  site.writes = writes;
  site.atomic = pointer.atomic;
  site.invariant = pointer.invariant;
  site.enclosing = pointer.enclosing;
  site.alignment = pointer.alignment;
  noteProvenance(site, pointer.source);
  program.hasInvariantLoads |= site.invariant;

  granule = std::gcd(site.alignment, granule);
  Space space = site.object ? site.object->space : site.space;
  if (space == Space::Generic || space == Space::Global)
    program.globalGranule = std::min(program.globalGranule, granule);
  if (space == Space::Generic || space == Space::Shared)
    program.sharedGranule = std::min(program.sharedGranule, granule);
  return site;
}

Value *Emitter::access(const Pointer &pointer, Value *bytes, bool reads,
                       bool writes) {
  std::string what = !writes ? "load" : reads ? "update" : "store";
  auto *knownBytes = dyn_cast<ConstantInt>(bytes);
  AccessSite &site =
      addAccessSite(pointer, pointer.atomic ? "atomic " + what : what,
                    knownBytes ? knownBytes->getZExtValue() : 1, reads, writes);
  Value *siteAddress = getHostAddress(&site);
  if (pointer.guard) {
    if (!knownBytes || knownBytes->getZExtValue() > Launch::kMaxGuardedBytes)
      reject("a guarded access is too wide");
    siteAddress = choose(pointer.guard, siteAddress, getInt64(0));
  }
  return CreateIntToPtr(
      callHost(Launch::access,
               {thread, siteAddress, iteration, pointer.address, bytes}),
      getPtrTy());
}

Value *Emitter::accessValue(const Pointer &pointer, Type *type, bool reads,
                            bool writes) {
  const DataLayout &layout = getKernelLayout();
  if (type->isVectorTy() &&
      !layout.typeSizeEqualsStoreSize(type->getScalarType()))
    reject("unsupported access to " + printToString(*type));
  return access(pointer, getInt64(layout.getTypeStoreSize(type)), reads,
                writes);
}

Scalars Emitter::readFields(Value *data, Type *type) {
  Scalars values;
  for (const Field &field : getFields(type))
    values.push_back(CreateAlignedLoad(
        field.type, CreatePtrAdd(data, getInt64(field.offset)), Align()));
  return values;
}

void Emitter::writeFields(Value *data, Type *type, ArrayRef<Value *> values) {
  for (auto [field, value] : zip(getFields(type), values))
    CreateAlignedStore(value, CreatePtrAdd(data, getInt64(field.offset)),
                       Align());
}

Scalars Emitter::load(const Pointer &pointer, Type *type) {
  return readFields(
      accessValue(pointer, type, /*reads=*/true, /*writes=*/false), type);
}

void Emitter::store(const Pointer &pointer, Type *type,
                    ArrayRef<Value *> values) {
  writeFields(accessValue(pointer, type, /*reads=*/false, /*writes=*/true),
              type, values);
}

// No other thread runs between the load and the store.
Scalars Emitter::update(Pointer pointer, Type *type,
                        function_ref<Scalars(const Scalars &)> combine) {
  pointer.atomic = true;
  Value *data = accessValue(pointer, type, /*reads=*/true, /*writes=*/true);
  Scalars old = readFields(data, type);
  writeFields(data, type, combine(old));
  return old;
}

static std::optional<FloatOpcode> getFloatOpcode(AtomicRMWInst::BinOp kind) {
  switch (kind) {
  case AtomicRMWInst::FAdd:
    return FloatOpcode::Add;
  case AtomicRMWInst::FSub:
    return FloatOpcode::Sub;
  case AtomicRMWInst::FMin:
    return FloatOpcode::MinNumber;
  case AtomicRMWInst::FMax:
    return FloatOpcode::MaxNumber;
  case AtomicRMWInst::FMinimum:
    return FloatOpcode::Minimum;
  case AtomicRMWInst::FMaximum:
    return FloatOpcode::Maximum;
  default:
    return std::nullopt;
  }
}

Scalars Emitter::update(const Pointer &pointer, Type *type,
                        AtomicRMWInst::BinOp kind, const Scalars &operand) {
  auto combine = [&](Value *old, Value *value) {
    std::optional<FloatOpcode> opcode = getFloatOpcode(kind);
    if (!opcode)
      return buildAtomicRMWValue(kind, *this, old, value);
    FloatOp op = getFloatOp(*opcode, type);
    op.flushes |= model.flushesGlobalAtomics && kind == AtomicRMWInst::FAdd &&
                  op.format == FloatFormat::F32 &&
                  pointer.space != Space::Shared;
    return computeFloat(op, {old, value});
  };
  return update(pointer, type, [&](const Scalars &old) {
    Scalars results;
    for (auto [element, value] : zip(old, operand))
      results.push_back(combine(element, value));
    return results;
  });
}
