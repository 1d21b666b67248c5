#include "modules.hpp"

#include <dlfcn.h>

#include <atomic>
#include <filesystem>
#include <string>

namespace widen::tools {
namespace {

std::atomic<bool> is_arrow_open = false;

Status add_module(const char* name, Libraries& libraries) {
  std::error_code ignored;
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
  const bool is_beside = std::filesystem::exists(folder / name, ignored);
  void* const opened = ::dlopen((folder / (is_beside ? "." : "../lib/widen") / name).c_str(), RTLD_LAZY);
  void* const add = opened == nullptr ? nullptr : ::dlsym(opened, "widen_add_library");
  if (add == nullptr) return Error{ErrorKind::bad_usage, errors::missing_feature, ::dlerror()};
  reinterpret_cast<decltype(&widen_add_library)>(add)(&libraries);
  return {};
}

Status add_module_with_arrow(const char* name, Libraries& libraries) {
  Status added = add_module(name, libraries);
  if (added) is_arrow_open = true;
  return added;
}

}  // namespace

const Libraries& libraries_in_modules() {
  static const Libraries all = [] {
    Libraries later;
    later.add_on_demand(Library::arrow,
                        [](Libraries& libraries) { return add_module_with_arrow("widen-arrow.so", libraries); });
    later.add_on_demand(Library::cloud,
                        [](Libraries& libraries) { return add_module_with_arrow("widen-cloud.so", libraries); });
    later.add_on_demand(Library::avro, [](Libraries& libraries) { return add_module("widen-avro.so", libraries); });
    later.add_on_demand(Library::duckdb, [](Libraries& libraries) { return add_module("widen-duckdb.so", libraries); });
    later.add_on_demand(Library::archive,
                        [](Libraries& libraries) { return add_module("widen-archive.so", libraries); });
    return later;
  }();
  return all;
}

bool has_opened_arrow() { return is_arrow_open; }

}  // namespace widen::tools
