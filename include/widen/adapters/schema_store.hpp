// The schema location, which has a file for each version of a schema. Each is written whole, and never changed.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "widen/adapters/libraries.hpp"
#include "widen/sniff.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

class Storage;

}  // namespace detail

/// Reads and writes the versions in a schemaLocation. Several processes may share one.
class SchemaStore {
 public:
  /// Holds one version of the schema of a feed or a table.
  struct Version {
    std::uint64_t number = 0;
    Schema schema;                     ///< It lacks the rescue column.
    std::vector<std::string> changes;  ///< These lead from the version before, as `Change::to_string` gives them.
    Recipe recipe{};                   ///< It is empty unless the feed was sniffed.
    /// This stands for the files and the table's schema that it was made for, if it was made for a table.
    std::string batch{};
  };

  /// A location in an object store needs the options and the libraries. If it cannot be reached, each call fails.
  explicit SchemaStore(const std::string& location, const Options& options = {}, const Libraries& libraries = {});

  /// Gives the highest version, or none if nothing was saved yet.
  Result<std::optional<Version>> latest() const;

  Result<Version> load(std::uint64_t number) const;

  /// Saves a new version. It gives false if another process saved that number first.
  Result<bool> save(const Version& version) const;

  /// Tells whether this is the first time that the feed gets the advice. An empty file under `_advice/` remembers it.
  bool is_news(const Advice& advice) const;

 private:
  std::string path_of(std::uint64_t number) const { return location_ + "/_schemas/" + std::to_string(number); }

  static std::string print(const Version& version);

  static Result<Version> parse(std::string_view text);

  std::string location_;
  Result<std::shared_ptr<detail::Storage>> storage_;
};

namespace detail {

using SchemaVersion = SchemaStore::Version;

}  // namespace detail

}}  // namespace widen
