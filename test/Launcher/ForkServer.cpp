//===- ForkServer.cpp - Runs a tool many times, loading it once -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Loading LLVM takes longer than most test programs take to compile and run.
// With this library in LD_PRELOAD, a tool starts as usual, but then forks for
// each request on its standard input and calls `main` in the child.
// test/Inputs/forkserver.py is the client.

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <iostream>
#include <string>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

using Main = int(int, char **, char **);
using Strings = std::vector<std::string>;

static Main *toolMain;

/// Reads a count and that many strings, each ended by a null character.
static bool readStrings(Strings &strings) {
  std::string count;
  if (!std::getline(std::cin, count, '\0'))
    return false;
  strings.resize(std::stoul(count));
  for (std::string &text : strings)
    std::getline(std::cin, text, '\0');
  return std::cin.good();
}

[[noreturn]] static void runTool(const std::string &directory,
                                 Strings &settings, Strings &command) {
  if (chdir(directory.c_str()) || !std::freopen("/dev/null", "r", stdin) ||
      !std::freopen("stdout", "w", stdout) ||
      !std::freopen("stderr", "w", stderr) ||
      std::setvbuf(stderr, nullptr, _IONBF, 0))
    std::abort();
  for (std::string &setting : settings)
    putenv(setting.data());
  std::vector<char *> arguments;
  for (std::string &argument : command)
    arguments.push_back(argument.data());
  arguments.push_back(nullptr);
  std::exit(toolMain(command.size(), arguments.data(), environ));
}

static int serve(int, char **, char **) {
  unsetenv("LD_PRELOAD");
  Strings directory, libraries, settings, command;
  while (readStrings(directory) && readStrings(libraries) &&
         readStrings(settings) && readStrings(command)) {
    for (const std::string &library : libraries)
      if (!dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
        std::cerr << dlerror() << '\n';
        return 1;
      }
    pid_t child = fork();
    if (!child)
      runTool(directory.front(), settings, command);
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child)
      return 1;
    std::cout << status << '\n' << std::flush;
  }
  return 0;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" int __libc_start_main(Main *main, int argc, char **argv, void *init,
                                 void *fini, void *loaderFini, void *stackEnd) {
  toolMain = main;
  auto *start = reinterpret_cast<decltype(&__libc_start_main)>(
      dlsym(RTLD_NEXT, "__libc_start_main"));
  return start(serve, argc, argv, init, fini, loaderFini, stackEnd);
}
