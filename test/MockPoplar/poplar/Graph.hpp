// What host code uses of Poplar's header of this name. Tensors have one axis
// and elements of one byte. Data members are the mock's own, and misuse aborts.

#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace poplar {

namespace mock {
struct Element {
  unsigned char value = 0xFF;
  int tile = -1;
};
struct Vertex;
struct Codelets;
} // namespace mock

struct Type {};
inline constexpr Type BOOL, UNSIGNED_CHAR;

enum class CodeletFileType { CppSource, AsmSource };

struct Tensor {
  std::size_t numElements() const { return elements.size(); }
  Tensor slice(std::size_t begin, std::size_t end) const;
  Tensor broadcast(unsigned count, unsigned dimension) const;

  std::vector<mock::Element *> elements;
};

Tensor concat(const std::vector<Tensor> &tensors);

struct ComputeSet {
  std::deque<std::shared_ptr<mock::Vertex>> *vertices;
};

struct FieldRef {
  mock::Vertex *vertex;
  std::string name;
};

struct VertexRef {
  FieldRef operator[](const std::string &name) const { return {vertex, name}; }

  mock::Vertex *vertex;
};

struct Target {
  unsigned getNumTiles() const { return tiles; }

  unsigned tiles;
};

class Graph {
public:
  explicit Graph(const Target &target) : target(target) {}
  const Target &getTarget() const { return target; }

  bool addCodelets(const std::string &path, CodeletFileType type);

  Tensor addVariable(const Type &type, const std::vector<std::size_t> &shape);
  Tensor addConstant(const Type &type, const std::vector<std::size_t> &shape,
                     int value);
  ComputeSet addComputeSet(const std::string &debugName);
  VertexRef addVertex(ComputeSet set, const std::string &className);

  void setTileMapping(const Tensor &tensor, unsigned tile);
  void setTileMapping(VertexRef vertex, unsigned tile);
  void connect(FieldRef field, const Tensor &tensor);
  void setInitialValue(FieldRef field, unsigned value);

private:
  Target target;
  std::string classes;
  std::shared_ptr<mock::Codelets> codelets;
  std::deque<std::vector<mock::Element>> variables;
  std::deque<std::deque<std::shared_ptr<mock::Vertex>>> computeSets;
};

} // namespace poplar
