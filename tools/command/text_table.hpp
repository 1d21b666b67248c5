// Rows as a table for people.
#pragma once

#include <cstddef>

#include "widen/columns/json_lines.hpp"

namespace widen::tools {

struct TableStyle {
  std::size_t width = SIZE_MAX;  ///< Of a line. Cells are cut to fit it, and then columns are left out.
  bool has_colour = false;
};

Status write_table(const Rows& rows, TableStyle style, const ByteSink& sink);

}  // namespace widen::tools
