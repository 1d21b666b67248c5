// Rows as a table for people.
#pragma once

#include <cstddef>

#include "widen/rows.hpp"

namespace widen::tools {

using namespace detail;

struct TableStyle {
  /// This is the width of a line. Cells are cut to fit it, and then columns are left out.
  std::size_t width = SIZE_MAX;
  bool has_colour = false;
};

Status write_table(const Rows& rows, TableStyle style, const ByteSink& sink);

}  // namespace widen::tools
