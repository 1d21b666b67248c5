// Each layer's own options. These functions only read, so threads may share the options that they are given.
#pragma once

#include "widen/adapters/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

using Compression = AdapterOptions::Compression;
using OnBadFile = AdapterOptions::OnBadFile;
using WidenBy = AdapterOptions::WidenBy;
using FileOptions = AdapterOptions::Files;
using LoaderOptions = AdapterOptions::Loader;
using TableOptions = AdapterOptions::Table;
using StoreOptions = AdapterOptions::Store;

const FileOptions& file_options(const Options& options);
const LoaderOptions& loader_options(const Options& options);
const TableOptions& table_options(const Options& options);
const StoreOptions& store_options(const Options& options);

/// A preset lets data change its schema, and so lets the table follow.
bool lets_tables_evolve(const Options& options);

bool merges_schema(const Options& options);

}}}  // namespace widen
