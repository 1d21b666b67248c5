// The options of files, of the loader, of tables and of object stores.

#include <any>

#include "widen/adapters/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

AdapterOptions& adapter_options(Options& options) {
  if (!options.adapters.has_value()) options.adapters.emplace<AdapterOptions>();
  return *std::any_cast<AdapterOptions>(&options.adapters);
}

const AdapterOptions& adapter_options(const Options& options) {
  static const AdapterOptions usual;
  return options.adapters.has_value() ? *std::any_cast<AdapterOptions>(&options.adapters) : usual;
}

}}  // namespace widen
