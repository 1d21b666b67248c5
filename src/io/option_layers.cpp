#include "io/option_layers.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

const FileOptions& file_options(const Options& options) { return adapter_options(options).files; }

const LoaderOptions& loader_options(const Options& options) { return adapter_options(options).loader; }

const TableOptions& table_options(const Options& options) { return adapter_options(options).table; }

const StoreOptions& store_options(const Options& options) { return adapter_options(options).store; }

bool lets_tables_evolve(const Options& options) { return options.preset != Preset::databricks; }

bool merges_schema(const Options& options) {
  return table_options(options).merge_schema.value_or(lets_tables_evolve(options));
}

}}}  // namespace widen
