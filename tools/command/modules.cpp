#include "modules.hpp"

#include <dlfcn.h>

#include <atomic>
#include <filesystem>
#include <string>

namespace widen::tools {
namespace {

/// Set once a module with Arrow is open.
std::atomic<void (*)()> finish_arrow = nullptr;

Status add_module(const char* name, Libraries& libraries) {
  std::error_code ignored;
  const std::filesystem::path folder = program_file().parent_path();
  const bool is_beside = std::filesystem::exists(folder / name, ignored);
  void* const opened = ::dlopen((folder / (is_beside ? "." : "../lib/widen") / name).c_str(), RTLD_LAZY);
  void* const add = opened == nullptr ? nullptr : ::dlsym(opened, "widen_add_library");
  if (add == nullptr) return Error{ErrorKind::bad_usage, errors::missing_feature, ::dlerror()};
  reinterpret_cast<decltype(&widen_add_library)>(add)(&libraries);
  if (void* const finish = ::dlsym(opened, "widen_finish_library"))
    finish_arrow = reinterpret_cast<decltype(&widen_finish_library)>(finish);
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
      later.add_on_demand(library, [file = name](Libraries& libraries) { return add_module(file, libraries); });
    return later;
  }();
  return all;
}

void finish_modules() {
  if (has_opened_arrow()) finish_arrow.load()();
}

bool has_opened_arrow() { return finish_arrow != nullptr; }

}  // namespace widen::tools
