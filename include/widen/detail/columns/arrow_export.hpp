// Hands columns over through Arrow's C interfaces, without a copy.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/base/text.hpp"
#include "widen/detail/columns/array.hpp"
#include "widen/detail/columns/arrow_abi.h"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Each child owns its buffers, so a consumer may move one out and release the rest.
template <class Struct>
struct Exported {
  std::vector<Struct> children;
  std::vector<Struct*> pointers;
  std::string format;
  std::string name;
  Array array;
  std::array<const void*, 3> buffers{};

  explicit Exported(std::size_t count) : children(count) {
    for (Struct& child : children) pointers.push_back(&child);
  }
  Exported(const Exported&) = delete;
  Exported& operator=(const Exported&) = delete;
  ~Exported() {
    for (Struct& child : children) {
      if (child.release != nullptr) child.release(&child);
    }
  }

  static void hand_over(std::unique_ptr<Exported> held, Struct& out) {
    out.n_children = static_cast<std::int64_t>(held->children.size());
    out.children = held->pointers.data();
    out.private_data = held.release();
    out.release = [](Struct* self) {
      delete static_cast<Exported*>(self->private_data);
      self->release = nullptr;
    };
  }
};

inline std::string arrow_format(Scalar type) {
  constexpr std::array<const char*, 17> formats{
      "n", "b", "c", "s", "i", "l", "f", "g", "d:", "tdD", "tsu:UTC", "tsu:", "u", "z", "+l", "+m", "+s"};
  const std::string format = formats[static_cast<std::size_t>(type.id)];
  return type.id == TypeId::decimal ? format + std::to_string(type.precision) + "," + std::to_string(type.scale)
                                    : format;
}

/// A C string ends at a NUL. So a name that has one is spelled as in messages, `a\u0000b`, and kept apart from the
/// others.
inline std::vector<std::string> c_names(const std::vector<Field>& fields) {
  std::vector<std::string> names;
  names.reserve(fields.size());
  UniqueNames taken;
  bool has_reserved = false;
  for (const Field& field : fields) {
    const bool has_nul = field.name.find('\0') != std::string::npos;
    if (has_nul && !std::exchange(has_reserved, true)) {
      for (const Field& other : fields) taken.reserve(other.name);
    }
    names.push_back(has_nul ? taken.take(printable(field.name)) : field.name);
  }
  return names;
}

inline void export_type(const std::string& name, Scalar type, const std::vector<Field>& fields, bool nullable,
                        ArrowSchema& out) {
  const bool is_map = type.id == TypeId::map;
  auto held = std::make_unique<Exported<ArrowSchema>>(is_map ? 1 : fields.size());
  held->format = arrow_format(type);
  held->name = name;
  if (is_map) {
    export_type("entries", Scalar{TypeId::structure}, fields, false, held->children[0]);
    held->children[0].children[0]->flags = 0;
  }
  const std::vector<std::string> names = c_names(fields);
  // Any value may be absent or rescued, so NOT NULL is not passed on.
  for (std::size_t i = 0; i < fields.size() && !is_map; ++i) {
    export_type(names[i], fields[i].type.scalar, fields[i].type.fields, true, held->children[i]);
  }
  out = {};
  out.format = held->format.c_str();
  out.name = held->name.c_str();
  out.flags = nullable ? ARROW_FLAG_NULLABLE : 0;
  Exported<ArrowSchema>::hand_over(std::move(held), out);
}

}}}  // namespace widen
