// Files that bring their own schema, as rows under the reader's.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "widen/adapters/read/request.hpp"
#include "widen/adapters/read/whole_files.hpp"
#include "widen/convert/typed_converter.hpp"
#include "widen/rules/evolve_typed.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class TypedFile {
 public:
  static Result<TypedFile> open(const FileSet& set, const InputFile& file) {
    Result<Rows> rows = open_rows(set, file);
    WIDEN_TRY(in_file(file.source.name, rows ? Status() : rows.error()));
    return TypedFile(*std::move(rows), file.source, set.request.options);
  }

  Schema schema() const { return with_folders(rows_.schema); }

  Result<std::optional<RecordBatch>> next() {
    Result<std::optional<RecordBatch>> batch = rows_.next();
    WIDEN_TRY(in_file(name_, batch ? Status() : batch.error()));
    if (!*batch) return batch;
    RecordBatch& rows = **batch;
    rows.schema = std::make_shared<const Schema>(with_folders(*rows.schema));
    for (std::size_t i = 0; i < folders_.size(); ++i)
      rows.columns.children.emplace_back(folders_[i].type).append_copies(folder_values_[i], rows.rows());
    return batch;
  }

 private:
  static Result<Rows> open_rows(const FileSet& set, const InputFile& file) {
    const FileFormat format = set.inputs.format;
    if (format == FileFormat::text) return open_lines(file, set.request.options);
    if (format == FileFormat::binary_file) return open_binary_file(file, set.request.options);
    if (file.compression != Compression::none)
      return input_error(errors::unsupported_codec,
                         "This format compresses its own blocks, and is not read from .gz or .zst", "Unpack the file");
    const std::string path = file.opened ? "/dev/fd/" + std::to_string(file.opened->number()) : file.local_path();
    Result<Rows> rows = format == FileFormat::avro ? set.request.libraries.open_avro(path)
                                                   : set.request.libraries.open_columnar(path, format);
    return rows && file.listed ? checked_for_changes(*std::move(rows), path, *file.listed) : rows;
  }

  /// The library has opened the file by its path, and keeps the descriptor to itself.
  static Result<Rows> checked_for_changes(Rows rows, const std::string& path, const ListedFile& listed) {
    Result<Descriptor> opened = Descriptor::open(path);
    WIDEN_TRY(opened);
    WIDEN_TRY(listed.check(*opened));
    rows.next = [next = std::move(rows.next), listed,
                 file = std::make_shared<Descriptor>(*std::move(opened))]() -> Result<std::optional<RecordBatch>> {
      Result<std::optional<RecordBatch>> batch = next();
      WIDEN_TRY(listed.check(*file));
      return batch;
    };
    return rows;
  }

  TypedFile(Rows rows, const Source& source, const Options& options) : rows_(std::move(rows)), name_(source.name) {
    UniqueNames own;
    reserve_own_names(own, options);
    UniqueNames all = own;
    for (const Field& field : rows_.schema.fields) all.reserve(field.name);
    for (const Field& field : rows_.schema.fields)
      names_.push_back(own.is_taken(field.name) ? all.take(field.name) : field.name);
    Classifier classifier(options);
    for (const auto& [name, value] : source.partitions) {
      folders_.push_back({own.is_taken(name) ? all.take(name) : name, value ? type_of(*value, classifier) : void_type});
      Array& one = folder_values_.emplace_back(folders_.back().type);
      if (value) append_constant(*value, folders_.back(), classifier, one);
      if (!value) one.append_nulls(1);
    }
  }

  /// The first type that holds the value of a key=value folder.
  static Scalar type_of(const std::string& text, Classifier& classifier) {
    const Shape shape = classifier.classify({trim(text)});
    for (const Scalar type : {boolean, int32, int64, float64, date, timestamp_ntz, timestamp}) {
      if (shape.kind != Kind::blank && fits(shape, type)) return type;
    }
    return string;
  }

  Schema with_folders(Schema schema) const {
    for (std::size_t i = 0; i < names_.size(); ++i) schema.fields[i].name = names_[i];
    schema.fields.insert(schema.fields.end(), folders_.begin(), folders_.end());
    return schema;
  }

  Rows rows_;
  std::string name_;
  std::vector<std::string> names_;
  std::vector<Field> folders_;
  std::vector<Array> folder_values_;
};

/// An empty schema takes the first inference.
inline Result<Evolution> evolve_typed(const FileSet& set, const Schema& schema, std::span<const InputFile> files) {
  const Options& options = set.request.options;
  Result<Evolution> hinted = schema.fields.empty() ? Evolution() : evolve(schema, Profile(), options);
  WIDEN_TRY(hinted);
  TypedEvolver evolver(hinted->schema, options, options.widen_dates || set.inputs.format == FileFormat::parquet);
  for (const InputFile& file : files) {
    const Result<TypedFile> opened = TypedFile::open(set, file);
    WIDEN_TRY(opened);
    evolver.add(opened->schema(), file.source.name);
  }
  Result<Evolution> step = evolver.finish();
  if (!step || schema.fields.empty()) return step;
  step->changes.insert(step->changes.begin(), hinted->changes.begin(), hinted->changes.end());
  step->warnings = std::move(hinted->warnings);
  return step;
}

/// Converts the files of a set one after the other. The set and the schema must outlive it.
class TypedScan {
 public:
  TypedScan(const FileSet& set, const Schema& schema)
      : set_(set), schema_(schema), settings_(set.start_pass(set.inputs.files, true)) {}

  Result<std::optional<RecordBatch>> next() {
    for (; position_ < set_.inputs.files.size(); ++position_) {
      WIDEN_TRY(settings_.check_stop());
      const InputFile& input = set_.inputs.files[position_];
      if (!file_) {
        Result<TypedFile> opened = TypedFile::open(set_, input);
        WIDEN_TRY(opened);
        file_ = *std::move(opened);
        converter_.emplace(schema_, set_.request.options, input.source);
      }
      Result<std::optional<RecordBatch>> batch = file_->next();
      WIDEN_TRY(batch);
      if (*batch) return std::optional(converter_->convert(std::move(**batch), set_.request.lists_rescued_values));
      if (settings_.bytes_read != nullptr) *settings_.bytes_read += input.source.size;
      file_.reset();
    }
    return std::optional<RecordBatch>();
  }

  /// Of the batch that `next` has just given.
  const InputFile& current_file() const { return set_.inputs.files[position_]; }

 private:
  const FileSet& set_;
  const Schema& schema_;
  ScanSettings settings_;
  std::size_t position_ = 0;
  std::optional<TypedFile> file_;
  std::optional<TypedConverter> converter_;
};

}}}  // namespace widen
