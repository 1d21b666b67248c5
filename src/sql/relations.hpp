// Opens what a query reads: tables, read_files and cloud_files_state.
#pragma once

#include <string>
#include <vector>

#include "sql/context.hpp"
#include "sql/statement.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<ReadRequest> read_files_request(const SqlContext& context, const Settings& settings, bool streams);

Result<QueryInput> open_table(const SqlContext& context, const Relation& relation, Transaction* change);

Result<std::vector<QueryInput>> open_relations(const SqlContext& context, const std::vector<Relation>& relations,
                                               Transaction* change = nullptr);

Result<Rows> run_query(const SqlContext& context, const Query& query, const std::vector<Relation>& relations,
                       Transaction* change = nullptr);

}}}  // namespace widen
