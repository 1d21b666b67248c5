// A table with a key keeps one row for each of its values: the latest that a load has brought.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "delta/transaction.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct TableKey {
  std::vector<std::string> columns;  ///< There are none if the table has no key.
  std::string order_by;

  friend bool operator==(const TableKey&, const TableKey&) = default;
};

/// Gives the key that the options name, or else the one that the table remembers.
Result<TableKey> key_for(const Metadata& metadata, const Options& options);

/// Lets the table remember a key. A new one is refused if it lacks a column, or if two rows have the same values of it.
Status adopt_key(Transaction& change, const TableKey& key);

/// Writes the rows that are the latest of their keys, and takes out of the table those that they replace. It gives how
/// many rows, old or new, have given way. The table must have admitted the rows.
Result<std::uint64_t> write_by_key(Transaction& change, const Rows& rows, const TableKey& key, const Options& options);

}}}  // namespace widen
