//===- Poplar.cpp - A little of Poplar, on the simulator ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/IPU/Worker.h"
#include "Runtime/IPU/Vertex.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MemoryBuffer.h"

#include <poplar/Program.hpp>

using namespace mlir::tile;
using namespace poplar;
using ipu::sim::TileMemory;

static const llvm::ExitOnError orExit("mock Poplar: ");

static void require(bool condition, const llvm::Twine &problem) {
  if (!condition)
    orExit(llvm::createStringError(problem));
}

struct mock::Codelets {
  explicit Codelets(ipu::sim::Image assembled)
      : image(std::move(assembled)), memory(image) {}

  ipu::sim::Image image;
  TileMemory memory;
};

struct mock::Vertex {
  /// Runs once, and returns its status.
  bool run() const;

  Codelets *codelets = nullptr;
  uint32_t entry = 0;
  unsigned workers = 1;
  int tile = -1;
  /// In the order of their declarations.
  std::vector<std::string> fields;
  std::map<std::string, unsigned> values;
  /// A vertex has one.
  Tensor tensor;
  std::string tensorField;
};

bool mock::Vertex::run() const {
  TileMemory &memory = codelets->memory;
  uint32_t state =
      ipu::sim::kMemoryBase + TileMemory::getReservedBytes(codelets->image);
  uint32_t data = llvm::alignTo(state + 4 * fields.size(), 16);
  for (auto [index, name] : llvm::enumerate(fields)) {
    require(name == tensorField || values.contains(name), name + " is not set");
    llvm::support::endian::write32le(memory.getData(state + 4 * index),
                                     name == tensorField ? data
                                                         : values.at(name));
  }
  for (auto [index, element] : llvm::enumerate(tensor.elements)) {
    require(element->tile == tile, "a vertex's tensor is on another tile");
    *memory.getData(data + index) = element->value;
  }
  memory.permit(state, data - state, TileMemory::Permission::Read);
  memory.permit(data, tensor.numElements(), TileMemory::Permission::Write);
  bool status =
      orExit(runPhase(codelets->image, memory, workers, entry, state)).status;
  for (auto [index, element] : llvm::enumerate(tensor.elements))
    element->value = *memory.getData(data + index);
  return status;
}

Tensor Tensor::slice(size_t begin, size_t end) const {
  require(begin <= end && end <= numElements(), "a slice leaves its tensor");
  return {llvm::ArrayRef(elements).slice(begin, end - begin)};
}

Tensor Tensor::broadcast(unsigned count, unsigned) const {
  return concat(std::vector(count, *this));
}

Tensor poplar::concat(const std::vector<Tensor> &tensors) {
  Tensor all;
  for (const Tensor &tensor : tensors)
    llvm::append_range(all.elements, tensor.elements);
  return all;
}

bool Graph::addCodelets(const std::string &path, CodeletFileType type) {
  auto file = orExit(errorOrToExpected(llvm::MemoryBuffer::getFile(path)));
  if (type == CodeletFileType::CppSource)
    classes = file->getBuffer().split("#else").first;
  else
    codelets = std::make_shared<mock::Codelets>(
        orExit(ipu::sim::assemble(file->getBuffer(), path)));
  return true;
}

Tensor Graph::addVariable(const Type &, const std::vector<size_t> &shape) {
  Tensor tensor;
  for (mock::Element &element : variables.emplace_back(llvm::product_of(shape)))
    tensor.elements.push_back(&element);
  return tensor;
}

Tensor Graph::addConstant(const Type &type, const std::vector<size_t> &shape,
                          int value) {
  Tensor tensor = addVariable(type, shape);
  for (mock::Element *element : tensor.elements)
    element->value = value;
  return tensor;
}

ComputeSet Graph::addComputeSet(const std::string &) {
  return {&computeSets.emplace_back()};
}

VertexRef Graph::addVertex(ComputeSet set, const std::string &className) {
  auto vertex = std::make_shared<mock::Vertex>();
  vertex->codelets = codelets.get();
  vertex->entry = codelets->image.symbols.lookup("__runCodelet_" + className);
  auto [base, members] = llvm::StringRef(classes)
                             .split("class " + className + " : ")
                             .second.split("public:\n");
  require(vertex->entry && !members.empty(), "no vertex class " + className);
  if (base.contains("MultiVertex"))
    vertex->workers = ipu::kWorkers;
  for (llvm::StringRef line : llvm::split(members, '\n')) {
    if (line.empty())
      break;
    vertex->fields.emplace_back(line.split(';').first.rsplit(' ').second);
  }
  set.vertices->push_back(vertex);
  return {vertex.get()};
}

void Graph::setTileMapping(const Tensor &tensor, unsigned tile) {
  require(tile < target.tiles, "no such tile");
  for (mock::Element *element : tensor.elements)
    element->tile = tile;
}

void Graph::setTileMapping(VertexRef vertex, unsigned tile) {
  require(tile < target.tiles, "no such tile");
  vertex.vertex->tile = tile;
}

void Graph::connect(FieldRef field, const Tensor &tensor) {
  field.vertex->tensor = tensor;
  field.vertex->tensorField = std::move(field.name);
}

void Graph::setInitialValue(FieldRef field, unsigned value) {
  field.vertex->values[std::move(field.name)] = value;
}

program::Copy::Copy(Tensor source, Tensor target) {
  require(source.numElements() == target.numElements(),
          "a copy's sizes differ");
  llvm::DenseSet<mock::Element *> written;
  for (auto [from, to] : llvm::zip(source.elements, target.elements)) {
    require(from->tile >= 0 && to->tile >= 0, "a tensor is on no tile");
    require(written.insert(to).second, "a copy writes an element twice");
  }
  steps.emplace_back([source = std::move(source), target = std::move(target)] {
    for (auto [from, to] : llvm::zip(source.elements, target.elements))
      to->value = from->value;
  });
}

program::WriteUndef::WriteUndef(Tensor tensor) {
  steps.emplace_back([tensor = std::move(tensor)] {
    for (mock::Element *element : tensor.elements)
      element->value = mock::Element().value;
  });
}

program::Execute::Execute(ComputeSet vertices) {
  steps.emplace_back([=] {
    for (const auto &vertex : *vertices.vertices)
      require(vertex->run(), "a vertex returned false");
  });
}

program::Execute::Execute(ComputeSet vertices, Tensor status) {
  steps.emplace_back([vertices, status = std::move(status)] {
    bool all = true;
    for (const auto &vertex : *vertices.vertices)
      all &= vertex->run();
    status.elements.at(0)->value = all;
  });
}

program::RepeatWhileFalse::RepeatWhileFalse(const Program &condition,
                                            Tensor predicate,
                                            const Program &body) {
  steps.emplace_back([condition, predicate = std::move(predicate), body] {
    for (condition.run(); !predicate.elements.at(0)->value; condition.run())
      body.run();
  });
}
