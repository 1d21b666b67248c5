// Reading Spark DDL: schemas, single types, and hints, whose names are paths.
#pragma once

#include <string_view>
#include <vector>

#include "widen/base/result.hpp"
#include "widen/types/print.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

struct Hint {
  Path path;
  Type type;
};

WIDEN_API Result<std::vector<Hint>> parse_hints(std::string_view text);

}  // namespace detail

/// `id INT NOT NULL, tags ARRAY<STRING> COMMENT 'free text'`
WIDEN_API Result<Schema> parse_ddl(std::string_view text);

/// `MAP<STRING, DECIMAL(9,2)>`
WIDEN_API Result<Type> parse_type(std::string_view text);

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/types/ddl_impl.hpp"
#endif
