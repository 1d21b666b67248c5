// The values of a typed column as JSON.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "widen/columns/array.hpp"
#include "widen/values/print.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class JsonPrinter {
 public:
  JsonPrinter(Scalar type, const std::vector<Field>& fields, const Array& array) : type_(type), array_(&array) {
    for (std::size_t i = 0; i < fields.size(); ++i) {
      parts_.emplace_back(fields[i].type.scalar, fields[i].type.fields, array.children[i]).key_ =
          (i == 0 ? "" : ",") + json_string(fields[i].name) + ":";
    }
  }

  JsonPrinter(const Type& type, const Array& array) : JsonPrinter(type.scalar, type.fields, array) {}

  /// As Spark's `to_json` does: it leaves out null fields, and gives a time its milliseconds, or more if it has more.
  void print_as_spark() {
    is_like_spark_ = true;
    for (JsonPrinter& part : parts_) part.print_as_spark();
  }

  std::string json(std::size_t row) const {
    std::string out;
    append(out, row);
    return out;
  }

  /// As a STRING column holds the value: a scalar has no quotes.
  std::string text(std::size_t row) const {
    if (type_ == string) return std::string(array_->text(row));
    const std::string out = json(row);
    return out[0] == '"' ? out.substr(1, out.size() - 2) : out;
  }

  void append(std::string& out, std::size_t row) const {
    if (!array_->validity[row]) {
      out += "null";
    } else if (type_.id == TypeId::structure && is_like_spark_) {
      append_without_nulls(out, row);
    } else if (type_.id == TypeId::structure) {
      out += '{';
      for (const JsonPrinter& part : parts_) part.append(out += part.key_, row);
      out += '}';
    } else if (type_.id >= TypeId::array) {
      append_list(out, row);
    } else if (type_ == string) {
      append_json_string(out, array_->text(row));
    } else if (is_temporal(type_) || type_ == binary) {
      append_spelled(out += '"', row);
      out += type_ == timestamp ? "Z\"" : "\"";
    } else {
      append_token(out, row);
    }
  }

 private:
  void append_without_nulls(std::string& out, std::size_t row) const {
    const std::size_t start = (out += '{').size();
    for (const JsonPrinter& part : parts_) {
      if (part.array_->validity[row])
        part.append(out.append(part.key_, out.size() == start && part.key_[0] == ',' ? 1 : 0), row);
    }
    out += '}';
  }

  void append_list(std::string& out, std::size_t row) const {
    const bool is_map = type_.id == TypeId::map;
    out += is_map ? '{' : '[';
    for (std::size_t item = array_->offset(row); item < array_->offset(row + 1); ++item) {
      if (item != array_->offset(row)) out += ',';
      if (is_map) {
        const std::size_t start = out.size();
        parts_[0].append(out, item);
        if (out[start] != '"') out.insert(start, 1, '"') += '"';
        out += ':';
      }
      parts_.back().append(out, item);
    }
    out += is_map ? '}' : ']';
  }

  void append_spelled(std::string& out, std::size_t row) const {
    if (type_ == binary) return append_base64(out, array_->text(row));
    if (type_ == date) return append_date(out, array_->at<std::int32_t>(row));
    append_timestamp(out, array_->at<std::int64_t>(row));
    if (!is_like_spark_) return;
    const std::int64_t fraction = array_->at<std::int64_t>(row) % micros_per_second;
    if (fraction % 1000 == 0) fraction == 0 ? static_cast<void>(out += ".000") : out.resize(out.size() - 3);
  }

  void append_token(std::string& out, std::size_t row) const {
    if (is_exact_number(type_)) return append_decimal(out, array_->units(row), type_.scale);
    if (type_ == float32) return append_floating(out, array_->at<float>(row));
    if (type_ == float64) return append_floating(out, array_->at<double>(row));
    out += array_->truths[row] ? "true" : "false";
  }

  Scalar type_;
  bool is_like_spark_ = false;
  const Array* array_;
  std::string key_;
  std::vector<JsonPrinter> parts_;
};

}}}  // namespace widen
