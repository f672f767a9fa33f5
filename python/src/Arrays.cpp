//===- Arrays.cpp - Python objects as arrays and numbers ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arrays.h"

#include <unordered_map>

using namespace mlir::tile::python;
using Kind = Producer::Kind;

static const dlpack::ExchangeAPI *findExchange(nb::handle type) {
  constexpr char kName[] = "dlpack_exchange_api";
  nb::object capsule =
      nb::getattr(type, "__dlpack_c_exchange_api__", nb::none());
  if (!PyCapsule_IsValid(capsule.ptr(), kName))
    return nullptr;
  const auto *api = static_cast<const dlpack::ExchangeAPI *>(
      PyCapsule_GetPointer(capsule.ptr(), kName));
  while (api && api->version.major != dlpack::kMajorVersion)
    api = api->older;
  return api && api->describe ? api : nullptr;
}

static Producer classify(nb::handle type) {
  nb::object found =
      nb::module_::import_("mlir_tile._producers").attr("classify")(type);
  if (found.is_none())
    return {};
  for (auto [number, kind] : {std::pair{&PyBool_Type, Kind::Bool},
                              {&PyLong_Type, Kind::Int},
                              {&PyFloat_Type, Kind::Float}})
    if (found.ptr() == reinterpret_cast<PyObject *>(number))
      return {kind};
  bool exchanges = nb::cast<bool>(found.attr("may_exchange"));
  return {Kind::Array, found, exchanges ? findExchange(type) : nullptr,
          nb::cast<bool>(found.attr("immutable")), found.attr("is_negated")};
}

const Producer &Producer::get(nb::handle object) {
  // Neither this nor its types are freed, so no type's address is used again.
  static auto &known = *new std::unordered_map<PyObject *, Producer>;
  nb::handle type = object.type();
  if (auto found = known.find(type.ptr()); found != known.end())
    return found->second;
  Producer producer = classify(type);
  return known.emplace(type.inc_ref().ptr(), std::move(producer)).first->second;
}

static MlirTileMemory getMemory(nb::dlpack::device device) {
  switch (device.device_type) {
  case nb::device::cpu::value:
  case nb::device::cuda_host::value:
  case nb::device::rocm_host::value:
    return {MlirTileHostMemory, 0};
  case nb::device::cuda::value:
  case nb::device::cuda_managed::value:
    return {MlirTileCudaMemory, device.device_id};
  case nb::device::rocm::value:
    return {MlirTileRocmMemory, device.device_id};
  default:
    throw nb::buffer_error(
        "it is on neither the cpu nor a CUDA or ROCm device");
  }
}

/// The capsule stays unused, so that it releases the array when it goes.
static dlpack::Tensor openCapsule(nb::handle capsule, bool &isReadOnly) {
  using dlpack::VersionedTensor;
  constexpr char kOld[] = "dltensor", kVersioned[] = "dltensor_versioned";
  if (PyCapsule_IsValid(capsule.ptr(), kOld))
    return *static_cast<dlpack::Tensor *>(
        PyCapsule_GetPointer(capsule.ptr(), kOld));
  const auto *versioned = static_cast<VersionedTensor *>(
      PyCapsule_GetPointer(capsule.ptr(), kVersioned));
  if (!versioned)
    nb::raise_python_error();
  if (versioned->version.major != dlpack::kMajorVersion)
    throw nb::buffer_error("its version of DLPack is too new");
  // What is written to a copy would be lost.
  isReadOnly |= (versioned->flags &
                 (VersionedTensor::kReadOnly | VersionedTensor::kCopied)) != 0;
  return versioned->tensor;
}

void Imported::importArray() {
  static const nb::handle share = nb::str("share").release();
  if (!producer->isNegated.is_none() &&
      nb::cast<bool>(producer->isNegated(object)))
    throw nb::buffer_error("it is lazily negated; call resolve_neg()");
  dlpack::Tensor tensor;
  bool isReadOnly = producer->isImmutable;
  if (!producer->exchange) {
    capsule = producer->methods.attr(share)(object);
    tensor = openCapsule(capsule, isReadOnly);
  } else if (producer->exchange->describe(object.ptr(), &tensor)) {
    nb::raise_python_error();
  }
  if (tensor.dtype.lanes != 1 || !tensor.dtype.bits || tensor.dtype.bits % 8)
    throw nb::buffer_error("its elements are packed");

  size_t rank = tensor.ndim;
  extents.resize(2 * rank);
  int64_t packed = 1;
  for (size_t dim = rank; dim--; packed *= tensor.shape[dim]) {
    extents[dim] = tensor.shape[dim];
    extents[rank + dim] = tensor.strides ? tensor.strides[dim] : packed;
  }
  MlirTileElement element{tensor.dtype.code, tensor.dtype.bits};
  if (element.kind == MlirTileUnsigned && element.bits == 16 &&
      nb::cast<bool>(producer->methods.attr("holds_bfloat16")(object)))
    element.kind = MlirTileBFloat;
  value = {
      .kind = MlirTileArrayValue,
      .asArray = {.data = static_cast<char *>(tensor.data) + tensor.byte_offset,
                  .memory = getMemory(tensor.device),
                  .element = element,
                  .isReadOnly = isReadOnly,
                  .rank = tensor.ndim,
                  .sizes = extents.data(),
                  .strides = extents.data() + rank}};
}

void Imported::importInteger() {
  nb::int_ integer(object);
  int overflow = 0;
  int64_t small = PyLong_AsLongLongAndOverflow(integer.ptr(), &overflow);
  if (!overflow)
    value = {.kind = MlirTileSignedValue, .asSigned = small};
  else if (uint64_t large = 0; nb::try_cast(integer, large))
    value = {.kind = MlirTileUnsignedValue, .asUnsigned = large};
}

Imported::Imported(nb::handle object)
    : object(object), producer(&Producer::get(object)) {
  switch (producer->kind) {
  case Kind::Array:
    importArray();
    break;
  case Kind::Bool:
  case Kind::Int:
    importInteger();
    break;
  case Kind::Float:
    value = {.kind = MlirTileFloatValue,
             .asFloat = static_cast<double>(nb::float_(object))};
    break;
  case Kind::Other:
    break;
  }
}

std::optional<void *> Imported::getCurrentStream() const {
  if (producer->exchange) {
    void *stream = nullptr;
    MlirTileMemory memory = value->asArray.memory;
    if (producer->exchange->getCurrentStream(memory.kind, memory.ordinal,
                                             &stream))
      nb::raise_python_error();
    return stream;
  }
  static const nb::handle currentStream = nb::str("current_stream").release();
  nb::object stream = producer->methods.attr(currentStream)(object);
  if (stream.is_none())
    return std::nullopt;
  return reinterpret_cast<void *>(nb::cast<uintptr_t>(stream));
}

void Imported::orderBefore(void *stream) const {
  // DLPack calls CUDA's default stream 1, and ROCm's 0.
  bool isCuda = value->asArray.memory.kind == MlirTileCudaMemory;
  producer->methods.attr("order")(
      object, stream ? reinterpret_cast<uintptr_t>(stream) : isCuda);
}
