// The files that COPY INTO and read_files name, and the options that they may give.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "io/selection.hpp"
#include "sql/context.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// An option of a statement that reads files once.
Status set_file_option(Options& options, const std::pair<std::string, std::string>& setting,
                       std::initializer_list<std::string_view> refused);

/// This is made once for a statement, so that each of its passes and attempts sees the same files.
struct SourceFiles {
  const SqlContext* context;
  ReadRequest request;
  InputFiles inputs;
  std::uint64_t corrupt = 0;

  static Result<SourceFiles> select(const SqlContext& context, FileQuery query, ReadRequest request);

  /// Leaves out second paths to a file, files that are empty or still being written and, if asked to, corrupt ones.
  Status keep_readable();

  /// Adds `_metadata` for a statement that names it. It gives false if the rows have a column of that name anyway.
  Result<bool> offer_metadata();

  /// `judge` is shown the summary after each batch. If given, `recipe` gets how the files are read.
  Result<Rows> open(const Schema& table, std::function<Status(const Summary&)> judge, Recipe* recipe = nullptr) const;
};

}}}  // namespace widen
