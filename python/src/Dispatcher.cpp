//===- Dispatcher.cpp - Finds the entry that suits a call -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Calls.h"

#include <array>
#include <utility>

using namespace mlir::tile;
using namespace mlir::tile::python;

/// Each new shape makes a key, so a long-lived table starts again at this size.
static constexpr size_t kMaxKeys = 4096;

namespace {
/// Its state is in attributes, where the garbage collector sees it.
struct Dispatcher {};

/// All that may affect the choice of an entry.
class Key {
public:
  Key() { bytes.reserve(256); }

  void addName(nb::handle name) { objects.append(name); }
  void addArgument(const Imported &argument, bool isConstant);
  nb::tuple finish() {
    objects.append(nb::bytes(bytes.data(), bytes.size()));
    return nb::tuple(objects);
  }

private:
  template <typename T>
  void add(const T &value, size_t count = 1) {
    bytes.append(reinterpret_cast<const char *>(&value), count * sizeof(T));
  }

  std::string bytes;
  nb::list objects;
};
} // namespace

template <typename... Types>
static auto testRanges(int64_t number) {
  return std::array{std::in_range<Types>(number)...};
}

static auto findTypesThatHold(int64_t number) {
  return testRanges<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t,
                    uint64_t>(number);
}

void Key::addArgument(const Imported &argument, bool isConstant) {
  add(argument.producer->kind);
  if (argument.isArray()) {
    const MlirTileArray &array = argument.value->asArray;
    add(array.memory);
    add(array.element);
    add(array.isReadOnly);
    add(array.rank);
    if (array.rank) {
      add(*array.sizes, array.rank);
      add(*array.strides, array.rank);
    }
    return;
  }
  // A producer stands for its type.
  add(reinterpret_cast<uintptr_t>(argument.producer));
  add(argument.value.has_value());
  if (!argument.value) {
    objects.append(argument.object);
    // Equal objects may differ, as (1,) and (1.0,) do.
    if (Py_TYPE(argument.object.ptr())->tp_hash != PyBaseObject_Type.tp_hash)
      objects.append(nb::repr(argument.object));
    return;
  }
  const MlirTileValue &number = *argument.value;
  add(number.kind);
  // Bits tell 0.0 from -0.0, and find a NaN again.
  if (isConstant)
    add(number.asUnsigned);
  else if (number.kind == MlirTileSignedValue)
    add(findTypesThatHold(number.asSigned));
}

static bool contains(nb::handle set, nb::handle element) {
  return PySet_Contains(set.ptr(), element.ptr()) == 1;
}

/// Returns the entry, its picks and the extras.
static nb::tuple findPlan(nb::handle self, const nb::tuple &key,
                          const nb::args &args, const nb::kwargs &kwargs) {
  static const nb::handle plansName = nb::str("_plans").release();
  auto plans = nb::cast<nb::dict>(self.attr(plansName));
  if (PyObject *plan = PyDict_GetItemWithError(plans.ptr(), key.ptr()))
    return nb::borrow<nb::tuple>(plan);
  // An argument that cannot be hashed gets no place in the table.
  bool isHashable = !PyErr_Occurred();
  PyErr_Clear();
  nb::object parts = self.attr("_specialize")(*args, **kwargs);
  auto toTuple = [](nb::handle sequence) { return nb::tuple(sequence); };
  nb::tuple plan =
      nb::make_tuple(parts[0], toTuple(parts[1]), toTuple(parts[2]));
  if (plans.size() >= kMaxKeys)
    plans.clear();
  if (isHashable)
    plans[key] = plan;
  return plan;
}

static void dispatch(nb::handle self, const nb::args &args, nb::handle stream,
                     const nb::kwargs &kwargs) {
  static const nb::handle constantsName = nb::str("_constants").release();
  nb::object constants = self.attr(constantsName);
  std::vector<Imported> imported;
  imported.reserve(args.size() + kwargs.size());
  Key key;
  auto add = [&](nb::handle object, nb::handle label) {
    importArgument(object, imported);
    key.addArgument(imported.back(), contains(constants, label));
  };
  for (nb::handle object : args)
    add(object, nb::int_(imported.size()));
  for (auto [name, object] : kwargs) {
    key.addName(name);
    add(object, name);
  }

  nb::tuple plan = findPlan(self, key.finish(), args, kwargs);
  for (nb::handle extra : nb::borrow<nb::tuple>(plan[2]))
    importArgument(extra, imported);
  auto picks = nb::borrow<nb::tuple>(plan[1]);
  std::vector<const Imported *> arguments;
  arguments.reserve(picks.size());
  for (nb::handle pick : picks)
    arguments.push_back(&imported.at(nb::cast<size_t>(pick)));
  nb::cast<const Entry &>(plan[0]).call(arguments, stream);
}

void python::bindDispatcher(nb::module_ &module) {
  nb::class_<Dispatcher>(module, "Dispatcher")
      .def(nb::init<>())
      .def("__call__", dispatch, nb::arg("args"),
           nb::arg("stream").none() = nb::none(), nb::arg("kwargs"));
}
