//===- Calls.cpp - Calling an entry on Python objects ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Calls.h"

using namespace mlir::tile;
using namespace mlir::tile::python;
using Arguments = std::span<const Imported *const>;

Entry::Entry(nb::capsule capsule, intptr_t number)
    : capsule(std::move(capsule)), runnable(getRunnable(this->capsule)),
      number(number) {}

void python::importArgument(nb::handle object,
                            std::vector<Imported> &arguments) {
  auto refuse = [&](const std::string &cause) {
    // PyTorch appends a C++ stack trace.
    return "argument " + std::to_string(arguments.size()) +
           " cannot be shared through DLPack: " +
           cause.substr(0, cause.find('\n'));
  };
  try {
    arguments.emplace_back(object);
  } catch (nb::python_error &error) {
    if (!error.matches(PyExc_Exception))
      throw;
    nb::raise_from(error, PyExc_TypeError, "%s",
                   refuse(nb::str(error.value()).c_str()).c_str());
  } catch (nb::builtin_exception &error) {
    throw nb::type_error(refuse(error.what()).c_str());
  }
}

static std::vector<MlirTileValue> getValues(const Entry &entry,
                                            Arguments arguments) {
  std::vector<MlirTileValue> values;
  values.reserve(arguments.size());
  for (const Imported *argument : arguments) {
    if (argument->value) {
      values.push_back(*argument->value);
      continue;
    }
    nb::str name =
        toStr(mlirTileRunnableGetEntryName(entry.runnable, entry.number));
    if (argument->producer->kind == Producer::Kind::Int)
      PyErr_Format(PyExc_ValueError,
                   "argument %zu of '%U': the integer needs more than 64 bits",
                   values.size(), name.ptr());
    else
      PyErr_Format(PyExc_TypeError,
                   "argument %zu of '%U': expected a number or an array with "
                   "__dlpack__, but got %U",
                   values.size(), name.ptr(),
                   nb::inst_name(argument->object).ptr());
    nb::raise_python_error();
  }
  return values;
}

/// Takes the caller's stream, or else the current one of the first library that
/// has one. Any other library must be told of that stream, and would not wait
/// for it before it reads or frees its array, so then the call waits.
static void chooseStream(Arguments arguments, nb::handle given,
                         MlirTileCall &call) {
  bool isGiven = !given.is_none();
  std::optional<void *> stream;
  if (isGiven)
    stream = reinterpret_cast<void *>(
        nb::cast<uintptr_t>(nb::module_::import_("mlir_tile._producers")
                                .attr("stream_handle")(given)));

  std::vector<const Imported *> strangers;
  const Producer *agreed = nullptr;
  for (const Imported *argument : arguments) {
    if (!argument->isOnDevice() || argument->producer == agreed)
      continue;
    std::optional<void *> own = argument->getCurrentStream();
    if (!stream)
      stream = own;
    if (own && (isGiven || own == stream))
      agreed = argument->producer;
    else
      strangers.push_back(argument);
  }
  call.stream = stream.value_or(nullptr);
  call.waits = !strangers.empty();
  for (const Imported *argument : strangers)
    argument->orderBefore(call.stream);
}

static void makeCall(const Entry &entry, Arguments arguments, nb::handle stream,
                     auto make) {
  std::vector<MlirTileValue> values = getValues(entry, arguments);
  MlirTileCall call{.entry = entry.number,
                    .numArguments = std::ssize(values),
                    .arguments = values.data()};
  chooseStream(arguments, stream, call);
  check(withoutGIL([&] { return make(call); }));
}

void Entry::call(Arguments arguments, nb::handle stream) const {
  makeCall(*this, arguments, stream, [&](const MlirTileCall &call) {
    return mlirTileRunnableCall(runnable, &call);
  });
}

double Entry::time(Arguments arguments, nb::handle stream,
                   intptr_t repeats) const {
  double seconds = 0;
  makeCall(*this, arguments, stream, [&](const MlirTileCall &call) {
    return mlirTileRunnableTime(runnable, &call, repeats, &seconds);
  });
  return seconds;
}
