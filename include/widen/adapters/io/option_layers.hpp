// Each layer's own options. These functions only read, so threads may share the options that they are given.
#pragma once

#include "widen/adapters/options.hpp"
#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

using Compression = AdapterOptions::Compression;
using OnBadFile = AdapterOptions::OnBadFile;
using WidenBy = AdapterOptions::WidenBy;
using FileOptions = AdapterOptions::Files;
using LoaderOptions = AdapterOptions::Loader;
using TableOptions = AdapterOptions::Table;
using StoreOptions = AdapterOptions::Store;

inline const FileOptions& file_options(const Options& options) { return adapter_options(options).files; }
inline const LoaderOptions& loader_options(const Options& options) { return adapter_options(options).loader; }
inline const TableOptions& table_options(const Options& options) { return adapter_options(options).table; }
inline const StoreOptions& store_options(const Options& options) { return adapter_options(options).store; }

/// A preset lets data change its schema, and so lets the table follow.
inline bool lets_tables_evolve(const Options& options) { return options.preset != Preset::none; }

inline bool merges_schema(const Options& options) {
  return table_options(options).merge_schema.value_or(lets_tables_evolve(options));
}

}}}  // namespace widen
