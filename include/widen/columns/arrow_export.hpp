// Hands columns over through Arrow's C interfaces, without a copy.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/columns/record_batch.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

/// Each child owns its buffers, so a consumer may move one out and release the rest.
template <class Struct>
struct Exported {
  std::vector<Struct> children;
  std::vector<Struct*> pointers;
  std::string format;
  std::string name;
  Array array;
  std::array<const void*, 3> buffers{};

  static Exported* make(std::size_t count) {
    auto* held = new Exported;
    held->children.resize(count);
    for (Struct& child : held->children) held->pointers.push_back(&child);
    return held;
  }

  void hand_to(Struct& out) {
    out.n_children = static_cast<std::int64_t>(children.size());
    out.children = pointers.data();
    out.private_data = this;
    out.release = [](Struct* self) {
      const std::unique_ptr<Exported> held(static_cast<Exported*>(self->private_data));
      for (Struct& child : held->children) {
        if (child.release != nullptr) child.release(&child);
      }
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
  auto* const held = Exported<ArrowSchema>::make(is_map ? 1 : fields.size());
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
  held->hand_to(out);
}

WIDEN_API void export_array(Array array, ArrowArray& out) {
  if (array.id == TypeId::map) {
    Array entries;
    entries.id = TypeId::structure;
    entries.validity.append_ones(array.children[0].size());
    entries.children = std::exchange(array.children, {});
    array.children.push_back(std::move(entries));
  }
  auto* const held = Exported<ArrowArray>::make(array.children.size());
  for (std::size_t i = 0; i < array.children.size(); ++i) export_array(std::move(array.children[i]), held->children[i]);
  const Array& kept = held->array = std::move(array);
  out = {};
  out.length = static_cast<std::int64_t>(kept.size());
  out.null_count = static_cast<std::int64_t>(kept.validity.count_zeros());
  out.buffers = held->buffers.data();
  const auto add = [&](const void* buffer) { out.buffers[out.n_buffers++] = buffer; };
  if (kept.id != TypeId::void_type) add(out.null_count == 0 ? nullptr : kept.validity.data());
  if (has_offsets(kept.id)) add(kept.offsets.data());
  if (kept.id != TypeId::void_type && !is_nested(kept.id)) {
    const void* const values = kept.id == TypeId::boolean ? kept.truths.data() : kept.values.data();
    add(values != nullptr ? values : held);  // Some consumers refuse a null buffer even if it is empty.
  }
  held->hand_to(out);
}

WIDEN_API Status check_types(const RecordBatch& batch, const Schema& schema) {
  if (are_alike(batch.schema->fields, schema.fields)) return {};
  return input_error(errors::datatype_mismatch,
                     "A batch has the columns " + cited(to_ddl(*batch.schema)) + ", and not those of its stream",
                     "Pass it through widen::cast first");
}

}  // namespace detail

WIDEN_API Rows rows_of(RecordBatch batch) {
  Schema schema = batch.schema ? *batch.schema : Schema();
  const auto left = std::make_shared<std::optional<RecordBatch>>(std::move(batch));
  return {std::move(schema),
          [left]() -> Result<std::optional<RecordBatch>> { return std::exchange(*left, std::nullopt); }};
}

WIDEN_API void export_schema(const Schema& schema, ArrowSchema* out) {
  detail::export_type("", Scalar{TypeId::structure}, schema.fields, false, *out);
}

WIDEN_API void export_columns(RecordBatch& batch, ArrowArray* out) {
  detail::export_array(std::exchange(batch.arrays, {}), *out);
}

WIDEN_API void export_stream(Schema schema, BatchSource next, ArrowArrayStream* out) {
  struct Stream {
    Schema schema;
    BatchSource next;
    std::string error;

    static Stream& of(ArrowArrayStream* self) { return *static_cast<Stream*>(self->private_data); }
  };
  out->private_data = new Stream{std::move(schema), std::move(next), {}};
  out->get_schema = [](ArrowArrayStream* self, ArrowSchema* exported) {
    export_schema(Stream::of(self).schema, exported);
    return 0;
  };
  out->get_next = [](ArrowArrayStream* self, ArrowArray* exported) {
    Result<std::optional<RecordBatch>> batch = Stream::of(self).next();
    if (batch && *batch) {
      if (const Status alike = detail::check_types(**batch, Stream::of(self).schema); !alike) batch = alike.error();
    }
    *exported = {};
    if (!batch) Stream::of(self).error = batch.error().to_string();
    if (batch && *batch) export_columns(**batch, exported);
    return batch ? 0 : EINVAL;
  };
  out->get_last_error = [](ArrowArrayStream* self) {
    return Stream::of(self).error.empty() ? nullptr : Stream::of(self).error.c_str();
  };
  out->release = [](ArrowArrayStream* self) {
    delete &Stream::of(self);
    self->release = nullptr;
  };
}

}}  // namespace widen
