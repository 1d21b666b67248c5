// Why each column got its type, and which option would type a column that stayed STRING.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "widen/infer/resolve.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

struct Explanation {
  Path path;
  Type type;
  std::uint64_t nulls = 0;  ///< Absent values count.
  std::string reason;       ///< `STRING because of "N/A" at a.csv:40112; all other values are INT`
  std::string advice;       ///< What `advise` says of the column, as text; often empty.
};

/// One entry for each field of the schema that `infer` gives, at all levels, parents first.
WIDEN_API Result<std::vector<Explanation>> explain(const Profile& profile,
                                                   const Options& options = Options::automatic());

/// The table that `widen infer` prints: a line for each field, with its nulls, its advice and, if asked, its reason.
WIDEN_API std::string explanation_table(const std::vector<Explanation>& rows, bool with_reasons);

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/sniff/explain_impl.hpp"
#endif
