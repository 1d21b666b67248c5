// Avro files, through Apache Avro's C library. Link widen::avro.

#include <avro.h>

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "plugins/avro/codec.hpp"
#include "plugins/avro/header.hpp"
#include "plugins/avro/library_schema.hpp"
#include "plugins/avro/types.hpp"
#include "widen/adapters/avro.hpp"
#include "widen/detail/columns/legacy_calendar.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail { namespace {

/// The library's own macro for this fails -Wsign-conversion.
avro_type_t avro_kind(const avro_value_t& value) { return value.iface->get_type(value.iface, value.self); }

class AvroFile {
 public:
  Result<Schema> open(const std::string& path) {
    WIDEN_TRY(Descriptor::open(path));
    WIDEN_TRY(container_ = AvroContainer::open(std::make_unique<std::ifstream>(path, std::ios::binary)));
    simdjson::dom::parser parser;
    simdjson::dom::element json;
    if (parser.parse(container_->entries["avro.schema"]).get(json) != simdjson::SUCCESS)
      return corrupt_file("its schema is not JSON");
    WIDEN_ASSIGN(AvroType avro_type, AvroTypeReader().read(json, ""));
    avro_type_ = std::move(avro_type);
    WIDEN_TRY(codec_ = AvroCodec::named(container_->entries["avro.codec"]));
    calendar_ = LegacyCalendar::of(container_->entries);
    std::size_t maps = 0;
    WIDEN_TRY(row_.make(without_maps(json, maps)));
    is_record_ = avro_kind(row_.value) == AVRO_RECORD;
    carried_ = std::make_shared<const Schema>(as_schema(avro_type_.carried));
    return as_schema(avro_type_.type);
  }

  Result<std::optional<RecordBatch>> next() {
    constexpr std::size_t batch_bytes = std::size_t{2} << 20U;
    Array rows(TypeId::structure, carried_->fields);
    while (rows.bytes() < batch_bytes) {
      WIDEN_ASSIGN(const bool has_row, find_row());
      if (!has_row) break;
      if (avro_value_read(reader_.get(), &row_.value) != 0) return avro_failure();
      --block_.rows;
      WIDEN_TRY(append(avro_type_, row_.value, is_record_ ? rows : rows.children[0]));
      if (!is_record_) rows.validity.append(1, 1);
    }
    WIDEN_TRY(calendar_.rebase(rows));
    return rows.size() == 0 ? std::nullopt : std::optional(RecordBatch{carried_, {}, {}, std::move(rows)});
  }

 private:
  /// Goes on to the next block that has rows, once this one has none left. It gives false at the end of the file.
  Result<bool> find_row() {
    while (block_.rows == 0) {
      if (char byte = 0; avro_read(reader_.get(), &byte, 1) == 0)
        return corrupt_file("a block has more bytes than its rows take");
      WIDEN_ASSIGN(std::optional<AvroBlock> next, container_->next_block());
      if (!next) return false;
      WIDEN_ASSIGN(std::string bytes, codec_->unpack(std::move(next->bytes)));
      block_ = {next->rows, std::move(bytes)};
      avro_reader_memory_set_source(reader_.get(), block_.bytes.data(), std::ssize(block_.bytes));
    }
    return true;
  }

  Schema as_schema(const Type& type) const { return is_record_ ? Schema{type.fields} : Schema{{{"value", type}}}; }

  template <class T>
  static T get(int (*getter)(const avro_value_iface_t*, const void*, T*), const avro_value_t& value) {
    T out{};
    getter(value.iface, value.self, &out);
    return out;
  }

  static Status append_text(std::string_view text, Array& out) {
    if (valid_utf8_prefix(text) != text.size()) return corrupt_file("the string " + cited(text) + " is not UTF-8");
    out.append_text(text);
    return {};
  }

  static Status append_integer(const AvroType& avro_type, std::int64_t value, Array& out) {
    const Int128 nanos = Int128{value} * avro_type.unit_nanos;
    if (avro_type.unit_nanos == 0) {
      out.append_units(value);
    } else if (avro_type.type == string ? nanos < 0 || nanos > Int128{1000} * micros_per_day
                                        : nanos / 1000 != static_cast<std::int64_t>(nanos / 1000)) {
      return corrupt_file("the time " + std::to_string(value) + " is out of range");
    } else if (avro_type.carried == string) {
      out.append_text(nanosecond_text(static_cast<std::int64_t>(nanos), avro_type.type != string) +
                      (avro_type.type == timestamp ? "Z" : ""));
    } else {
      out.append_units(nanos / 1000);
    }
    return {};
  }

  static Status append_bytes(const AvroType& avro_type, const avro_value_t& value, Array& out) {
    const void* data = nullptr;
    std::size_t size = 0;
    (avro_kind(value) == AVRO_FIXED ? value.iface->get_fixed : value.iface->get_bytes)(value.iface, value.self, &data,
                                                                                       &size);
    const std::string_view bytes(static_cast<const char*>(data), size);
    if (avro_type.type == binary) {
      out.append_text(bytes);
      return {};
    }
    const auto limit = static_cast<Int128>(power_of_ten(avro_type.type.scalar.precision));
    Int128 units = bytes.empty() || is_ascii(bytes[0]) ? 0 : -1;
    for (const char byte : bytes) {
      if (__builtin_mul_overflow(units, 256, &units) || (units += static_cast<unsigned char>(byte)) >= limit ||
          units <= -limit)
        return corrupt_file("a value has more digits than its " + to_ddl(avro_type.type));
    }
    out.append_units(units);
    return {};
  }

  static Status append_parts(const AvroType& avro_type, const avro_value_t& value, Array& out) {
    const bool is_record = out.id == TypeId::structure;
    for (std::size_t i = 0, size = get(value.iface->get_size, value); i < size; ++i) {
      avro_value_t part;
      if (avro_value_get_by_index(&value, i, &part, nullptr) != 0) return avro_failure();
      if (out.id == TypeId::map) {
        const avro_value_t entry = part;  // See `without_maps`.
        avro_value_t key;
        if (avro_value_get_by_index(&entry, 0, &key, nullptr) != 0 ||
            avro_value_get_by_index(&entry, 1, &part, nullptr) != 0)
          return avro_failure();
        WIDEN_TRY(append(avro_type, key, out.children[0]));
      }
      WIDEN_TRY(is_record ? append(avro_type.parts[i], part, out.children[i])
                          : append(avro_type.parts[0], part, out.children.back()));
    }
    is_record ? out.validity.append(1, 1) : out.end_list();
    return {};
  }

  static Status append_union(const AvroType& avro_type, const avro_value_t& value, Array& out) {
    const auto index = static_cast<std::size_t>(get(value.iface->get_discriminant, value));
    const avro_value_t branch = get(value.iface->get_current_branch, value);
    if (index >= avro_type.parts.size()) return corrupt_file("a union has no such branch");
    if (avro_type.members.empty() || avro_type.parts[index].type == void_type)
      return append(avro_type.parts[index], branch, out);
    WIDEN_TRY(append(avro_type.parts[index], branch, out.children[avro_type.members[index]]));
    out.validity.append(1, 1);
    for (Array& member : out.children) member.append_nulls(out.size() - member.size());
    return {};
  }

  static Status append(const AvroType& avro_type, const avro_value_t& value, Array& out) {
    const char* text = nullptr;
    std::size_t size = 0;
    switch (avro_kind(value)) {
      case AVRO_INT32:
        return append_integer(avro_type, get(value.iface->get_int, value), out);
      case AVRO_INT64:
        return append_integer(avro_type, get(value.iface->get_long, value), out);
      case AVRO_STRING:
        avro_value_get_string(&value, &text, &size);
        return append_text({text, size - 1}, out);  // The size counts a NUL.
      case AVRO_ENUM:
        size = static_cast<std::size_t>(get(value.iface->get_enum, value));
        if (size >= static_cast<std::size_t>(avro_schema_enum_number_of_symbols(avro_value_get_schema(&value))))
          return corrupt_file("an enum has no such symbol");
        return append_text(avro_schema_enum_get(avro_value_get_schema(&value), static_cast<int>(size)), out);
      case AVRO_BYTES:
      case AVRO_FIXED:
        return append_bytes(avro_type, value, out);
      case AVRO_RECORD:
      case AVRO_ARRAY:
        return append_parts(avro_type, value, out);
      case AVRO_UNION:
        return append_union(avro_type, value, out);
      case AVRO_FLOAT:
        out.id == TypeId::float32 ? out.append_value(get(value.iface->get_float, value))
                                  : out.append_value(double{get(value.iface->get_float, value)});
        return {};
      case AVRO_DOUBLE:
        out.append_value(get(value.iface->get_double, value));
        return {};
      case AVRO_BOOLEAN:
        out.append_truth(get(value.iface->get_boolean, value) != 0);
        return {};
      default:
        out.append_nulls(1);
        return {};
    }
  }

  AvroType avro_type_;
  std::shared_ptr<const Schema> carried_;
  Result<AvroContainer> container_ = Error();
  Result<AvroCodec> codec_ = Error();
  LegacyCalendar calendar_;
  AvroBlock block_;  ///< Unpacked, with the count of the rows that are left.
  std::unique_ptr<avro_reader_t_, decltype(&avro_reader_free)> reader_{avro_reader_memory("", 0), avro_reader_free};
  AvroValue row_;
  bool is_record_ = false;
};

}  // namespace

}  // namespace detail

void add_avro(Libraries& libraries) {
  detail::calls_of(libraries).open_avro = [](const std::string& path) -> Result<Rows> {
    const auto file = std::make_shared<detail::AvroFile>();
    WIDEN_ASSIGN(Schema schema, file->open(path));
    return Rows{std::move(schema), [file] { return file->next(); }};
  };
}

}}  // namespace widen
