// Where an XML file stands between two rows.
#pragma once

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/batch.hpp"
#include "widen/detail/parse/outer_values.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct XmlAttribute {
  std::string_view name;
  Cell value;
};

/// The names that mean xsi:nil, since a document may bind that namespace to any prefix.
class NilNames {
 public:
  std::size_t size() const { return names_.size(); }
  void truncate(std::size_t size) { names_.resize(size); }

  void learn(const std::vector<XmlAttribute>& attributes, const Batch& batch) {
    constexpr std::string_view binding = "xmlns:";
    constexpr std::size_t most = 64;  // Keeps `contains` quick whatever the input binds.
    for (const XmlAttribute& attribute : attributes) {
      if (!attribute.name.starts_with(binding) ||
          batch.raw(attribute.value) != "http://www.w3.org/2001/XMLSchema-instance")
        continue;
      std::string name = std::string(attribute.name.substr(binding.size())) + ":nil";
      if (!contains(name) && names_.size() < most) names_.push_back(std::move(name));
    }
  }

  /// Tells whether an attribute of this name could be one of them, or add one.
  static bool concerns(std::string_view name) { return name.ends_with(":nil") || name.starts_with("xmlns:"); }

  bool contains(std::string_view name) const {
    return name.ends_with(":nil") &&
           (name == "xsi:nil" || std::find(names_.begin(), names_.end(), name) != names_.end());
  }

  friend bool operator==(const NilNames&, const NilNames&) = default;

 private:
  std::vector<std::string> names_;
};

struct XmlState {
  struct Open {
    std::string name;
    std::size_t nil_names_before = 0;
    bool has_children = false;
    bool has_attributes = false;
    std::string text{};
    OuterValues outer{};
    std::vector<std::string>
        origins{};                    ///< Each value that `outer` took came from the child of this name, or from none.
    std::set<std::string> refused{};  ///< Such children hold rows or repeat, so their values are not the element's.

    friend bool operator==(const Open&, const Open&) = default;
  };

  std::vector<Open> open;  ///< The elements around the rows.
  NilNames nil_names;
  bool started = false;
  bool has_doctype = false;
  bool has_root = false;
  bool has_row = false;
  bool has_other_records = false;  ///< An element that is no row has attributes or children.

  friend bool operator==(const XmlState&, const XmlState&) = default;
};

}}}  // namespace widen
