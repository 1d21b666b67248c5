#include "plugins/modules.hpp"
#include "io/libraries.hpp"

#include <dlfcn.h>

#include <cstdio>
#include <filesystem>
#include <mutex>
#include <string>
#include <vector>

namespace widen::tools {
namespace {

/// These shut down the open modules that need it.
std::vector<decltype(&widen_finish_library)> finishers;
std::mutex finishers_mutex;

Status add_module(const char* name, Libraries& libraries) {
  std::error_code ignored;
  const std::filesystem::path folder = program_file().parent_path();
  const bool is_beside = std::filesystem::exists(folder / name, ignored);
  void* const opened = ::dlopen((folder / (is_beside ? "." : "../lib/widen") / name).c_str(), RTLD_LAZY);
  void* const add = opened == nullptr ? nullptr : ::dlsym(opened, "widen_add_library");
  if (add == nullptr) return Error{ErrorKind::bad_usage, errors::missing_feature, ::dlerror()};
  reinterpret_cast<decltype(&widen_add_library)>(add)(&libraries);
  const std::scoped_lock lock(finishers_mutex);
  if (void* const finish = ::dlsym(opened, "widen_finish_library"))
    finishers.push_back(reinterpret_cast<decltype(&widen_finish_library)>(finish));
  return {};
}

}  // namespace

const Libraries& libraries_in_modules() {
  static const Libraries all = [] {
    Libraries later;
    for (const auto& [library, name] : {std::pair(Library::arrow, "widen-arrow.so"),
                                        {Library::cloud, "widen-cloud.so"},
                                        {Library::avro, "widen-avro.so"},
                                        {Library::duckdb, "widen-duckdb.so"},
                                        {Library::archive, "widen-archive.so"}})
      add_on_demand(later, library, [file = name](Libraries& libraries) { return add_module(file, libraries); });
    return later;
  }();
  return all;
}

void finish_modules() {
  const std::scoped_lock lock(finishers_mutex);
  for (const auto finish : finishers) {
    Status outcome;
    finish(&outcome);
    if (!outcome) std::fprintf(stderr, "widen: %s\n", outcome.error().to_string().c_str());
  }
}

bool has_opened_arrow() {
  const std::scoped_lock lock(finishers_mutex);
  return !finishers.empty();
}

}  // namespace widen::tools
