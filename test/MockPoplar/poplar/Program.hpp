// What host code uses of Poplar's header of this name.

#pragma once

#include <poplar/Graph.hpp>

#include <functional>

namespace poplar::program {

class Program {
public:
  /// Only the mock has this.
  void run() const {
    for (const std::function<void()> &step : steps)
      step();
  }

protected:
  std::vector<std::function<void()>> steps;
};

struct Sequence : Program {
  void add(const Program &program) {
    steps.emplace_back([program] { program.run(); });
  }
};

struct Copy : Program {
  Copy(Tensor source, Tensor target);
};

struct WriteUndef : Program {
  WriteUndef(Tensor tensor);
};

struct Execute : Program {
  explicit Execute(ComputeSet vertices);
  /// `status` becomes whether all vertices returned true.
  Execute(ComputeSet vertices, Tensor status);
};

struct RepeatWhileFalse : Program {
  /// `condition` runs before each test of `predicate`.
  RepeatWhileFalse(const Program &condition, Tensor predicate,
                   const Program &body);
};

} // namespace poplar::program
