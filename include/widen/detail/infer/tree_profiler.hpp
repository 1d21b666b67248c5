// Walks a batch's tree of columns, and keeps a ColumnProfiler for each path.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/infer/column_profiler.hpp"
#include "widen/detail/infer/field_index.hpp"
#include "widen/detail/infer/totals.hpp"
#include "widen/detail/types/fields.hpp"
#include "widen/profile.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Profiles one input, whose batches come in order, and perhaps then the next.
class TreeProfiler {
 public:
  TreeProfiler(Options options, Source source, const ProfileScope& scope)
      : options_(std::move(options)),
        context_{options_, std::move(source), Classifier(options_)},
        need_(scope.depth == ProfileDepth::everything                 ? Need::everything
              : scope.depth == ProfileDepth::advice || options_.sniff ? Need::advice
                                                                      : Need::type),
        root_(data_of(profile_).root, Need::everything, context_) {
    data_of(profile_).most_members = options_.max_columns;
    context_.studies_texts = need_ != Need::type;
    if (scope.known != nullptr) {
      root_.fields = &scope.known->fields;
      root_.index.emplace(scope.known->fields, std::nullopt, options_);
    }
  }
  TreeProfiler(const TreeProfiler&) = delete;
  TreeProfiler& operator=(const TreeProfiler&) = delete;

  Status consume(const Batch& batch) {
    WIDEN_TRY(status_);
    const Node& root = data_of(profile_).root;
    add_rows(batch.rows());
    data_of(profile_).malformed += batch.malformed.size();
    observe_children(batch, batch.root(), root_);
    observe_layout(batch);
    if (root.collapsed || paths_ > most_paths(context_.options)) {
      return batch.window.at(0, too_many_fields(context_.options));
    }
    return {};
  }

  /// Lets a converter hand over the strips that it takes. `consume` must follow, and takes the rest.
  void share_lanes(const Batch& batch) { share_lanes(batch, batch.root(), root_); }

  /// Gives the evidence so far, without that of the source's key=value folders.
  const Profile& so_far() const { return profile_; }

  /// Counts rows, each of which has the source's key=value folders.
  void add_rows(std::size_t rows) {
    Node& root = data_of(profile_).root;
    root.objects = root.cells += rows;
    source_rows_ += rows;
  }

  /// Goes on with an input of a later `order`. Its lanes pass what the earlier ones have shown, which for small files
  /// is most of the work.
  void go_on_with(Source source) {
    observe_partitions();
    context_.source = std::move(source);
    has_seen_header_ = false;
  }

  /// Ends the work.
  Profile take() {
    observe_partitions();
    recall_texts(root_);
    return std::move(profile_);
  }

 private:
  struct Branch {
    Branch(Node& evidence, Need need, ProfilerContext& context, std::optional<std::string> dotted_name = {})
        : node(evidence),
          name(std::move(dotted_name)),
          profiler(evidence, need, context, name ? options_of_column(context.options, *name) : nullptr) {}

    Node& node;
    std::optional<std::string> name;  ///< The name is dotted, as options have it. The row has none.
    ColumnProfiler profiler;
    const std::vector<Field>* fields = nullptr;  ///< These are the fields of its type in the known schema.
    std::optional<FieldIndex> index;             ///< If that is a struct.
    Syntax syntax = Syntax::csv;
    bool is_in_schema = false;
    bool is_opaque = false;  ///< The known schema takes it as a whole.
    std::map<NodeKey, std::unique_ptr<Branch>> children;
    std::vector<std::pair<const NodeKey*, Branch*>> last_order;
  };

  void observe_layout(const Batch& batch) {
    ProfileData& data = data_of(profile_);
    LayoutClues clues = BatchInternals::clues(batch);
    if (context_.source.has_a_record_per_line) clues.row_paths = clues.possible_row_paths = {};
    data.layout.merge(clues);
    for (const auto& [what, count] : batch.passed_over) add_passed_over(data.passed_over, what, count);
    if (context_.studies_texts && batch.syntax() == Syntax::csv && batch.rows() != 0)
      data.last_row = last_row_of(batch, context_.source.order);
    observe_file(batch);
    if (batch.header_line == 0 || data.root.collapsed || std::exchange(has_seen_header_, true)) return;
    TextMap<Node*> by_key;
    for (const Column* column : batch.root().children()) {
      const auto node = data.root.children.find({Role::member, column->name()});
      if (node == data.root.children.end()) continue;
      node->second.is_named_by_header = true;
      if (!cleans_names(options_)) continue;
      const auto [first, is_new] = by_key.emplace(name_key(column->name()), &node->second);
      if (!is_new) first->second->has_twin = node->second.has_twin = true;
    }
  }

  void observe_file(const Batch& batch) {
    FileFacts facts{context_.source.name,
                    batch.rows(),
                    0,
                    0,
                    {},
                    BatchInternals::clues(batch).signs,
                    BatchInternals::file_clues(batch)};
    if (batch.rows() != 0) facts.last_offset = batch.window.start.offset + batch.root()[batch.rows() - 1].begin;
    for (const MalformedRecord& record : batch.malformed) facts.spoiled += record.is_spoiled ? 1 : 0;
    if (!batch.malformed.empty()) {
      facts.first_malformed = context_.place(batch, {batch.malformed[0].begin}, {});
      facts.first_malformed.value = batch.malformed[0].reason;
    }
    if (std::exchange(has_known_column_, false)) facts.signs |= bits_of(Sign::known_column);
    if (facts != FileFacts{facts.name, 0, 0, 0, {}, 0, {}}) data_of(profile_).files[context_.source.order].merge(facts);
  }

  /// Adds the evidence of the earlier texts in `awaitsProof`, as if they stood behind all others. They are in no count.
  void recall_texts(Branch& branch) {
    Node& node = branch.node;
    const Recipe* const own = branch.name ? options_of_column(options_, *branch.name) : nullptr;
    const bool holds_items = (node.kinds() & nested_kinds) != 0;
    for (const std::string& text : values_of(options_.sniff && !holds_items ? own : nullptr, "awaitsProof")) {
      const std::array counts{node.nulls, node.texts};
      branch.profiler.recall(text, branch.syntax, {context_.source.order, context_.source.name, UINT64_MAX, 0, text});
      node.nulls = counts[0];
      node.texts = counts[1];
    }
    for (const auto& entry : branch.children) recall_texts(*entry.second);
  }

  /// Call it at the end of an input.
  void observe_partitions() {
    const std::uint64_t rows = std::exchange(source_rows_, 0);
    if (rows == 0) return;
    std::uint64_t position = 0;
    for (const auto& [name, value] : context_.source.partitions) {
      Node node;
      node.first = {context_.source.order, context_.source.name, position++, 0, {}};
      if (value) {
        const Token token = context_.classifier.token(*value, CellKind::csv_quoted, Syntax::csv);
        const auto place = [&] { return Place{node.first.order, node.first.file, 0, 0, std::string(token.text)}; };
        TextStudy::Found unused;
        ColumnProfiler(node, Need::type, context_).learn(token, place, unused);
      }
      node.cells = rows;
      node.nulls = node.facts.empty() ? rows : 0;
      node.blanks = node.texts = 0;
      data_of(profile_).root.children[{Role::partition, name}].merge(node, options_.max_columns);
    }
  }

  static bool is_named_by_header(const Batch& batch, const Column& column) {
    return batch.header_line != 0 && column.parent()->parent() == nullptr;
  }

  static bool is_profiled(const Batch& batch, const Column& column) {
    return column.role() != Role::surplus && (column.size() != 0 || is_named_by_header(batch, column));
  }

  /// Only a path that an earlier batch had takes part, since the first cells of a path give it its place.
  static void share_lanes(const Batch& batch, const Column& parent, Branch& branch) {
    if (branch.node.collapsed) return;
    std::size_t position = 0;
    for (const Column* column : parent.children()) {
      if (!is_profiled(batch, *column)) continue;
      Branch* child = last_branch_at(position++, *column, branch);
      if (child == nullptr) {
        const auto found = branch.children.find({column->role(), column->name()});
        if (found == branch.children.end()) continue;
        child = found->second.get();
      }
      if (!BatchInternals::is_marked_as_text(*column)) BatchInternals::observation(*column) = {&child->profiler};
      if (!child->is_opaque) share_lanes(batch, *column, *child);
    }
  }

  void observe_children(const Batch& batch, const Column& parent, Branch& branch) {
    std::vector<std::pair<const Column*, Branch*>> unfinished;
    std::size_t position = 0;
    for (const Column* column : parent.children()) {
      if (!is_profiled(batch, *column)) continue;
      Branch& child = branch_for(*column, position, branch, batch.syntax());
      if (child.node.first.line == 0) {
        const Source& source = context_.source;
        child.node.first = is_named_by_header(batch, *column)
                               ? Place{source.order, source.name, position, batch.header_line, {}}
                               : context_.place(batch, (*column)[0], {});
      }
      child.node.last_order = context_.source.order;
      has_known_column_ = has_known_column_ || child.is_in_schema;
      if (BatchInternals::is_marked_as_text(*column) && column->size() != 0 && !child.is_opaque)
        child.profiler.take_as_text(batch, (*column)[0]);
      ++position;
      const std::size_t seen = std::exchange(BatchInternals::observation(*column), {}).cells;
      const std::size_t end = seen != 0 ? column->size() : std::min(column->size(), tile_size);
      child.profiler.observe(batch, *column, seen, end);
      if (column->size() > end) unfinished.emplace_back(column, &child);
      if (batch.syntax() == Syntax::xml && !child.node.repeated) child.node.repeated = column->repeats();
      if (!child.is_opaque) observe_children(batch, *column, child);
    }
    for (std::size_t first = tile_size; !unfinished.empty(); first += tile_size) {
      const std::size_t end = first + tile_size;
      for (const auto& [column, child] : unfinished)
        child->profiler.observe(batch, *column, first, std::min(column->size(), end));
      std::erase_if(unfinished, [end](const auto& entry) { return entry.first->size() <= end; });
    }
    if (branch.node.children.size() > context_.options.max_columns) {
      paths_ -= count_paths(branch);
      branch.children.clear();
      branch.last_order.clear();
      branch.node.collapse(context_.options.max_columns);
    }
  }

  static std::size_t count_paths(const Branch& branch) {
    std::size_t count = branch.children.size();
    for (const auto& entry : branch.children) count += count_paths(*entry.second);
    return count;
  }

  /// Gives the branch that the last batch had at this position, if it is the column's.
  static Branch* last_branch_at(std::size_t position, const Column& column, const Branch& parent) {
    if (position >= parent.last_order.size()) return nullptr;
    const auto& [key, branch] = parent.last_order[position];
    return key->first == column.role() && key->second == column.name() ? branch : nullptr;
  }

  Branch& branch_for(const Column& column, std::size_t position, Branch& parent, Syntax syntax) {
    if (Branch* const same = last_branch_at(position, column, parent)) return *same;
    if (position == parent.last_order.size()) parent.last_order.emplace_back();
    auto& [last_key, last] = parent.last_order[position];
    auto& [key, branch] = *parent.children.try_emplace(parent.node.key_for({column.role(), column.name()})).first;
    if (!branch) {
      const Field* known = known_field(column, parent);
      const std::string name = known != nullptr ? known->name : column_name(column.name(), parent.name, options_);
      const bool is_respelled = parent.index && name != column.name();
      // An XML element is an item of its array, not the array.
      while (known != nullptr && syntax == Syntax::xml && known->type.id() == TypeId::array)
        known = known->type.fields.data();
      branch = make_branch(parent.node.children[key], known, syntax, dotted(parent.name, name, options_), is_respelled);
    }
    last_key = &key;
    return *(last = branch.get());
  }

  static const Field* known_field(const Column& column, const Branch& parent) {
    if (parent.fields == nullptr) return nullptr;
    const std::size_t at =
        parent.index ? parent.index->find(column.name(), column.role()).field : parent.fields->size() - 1;
    return at == FieldIndex::none ? nullptr : &(*parent.fields)[at];
  }

  /// A name that is another spelling of its field's becomes a new column if the field's own comes too. So it needs no
  /// less evidence than a new one.
  std::unique_ptr<Branch> make_branch(Node& node, const Field* known, Syntax syntax, const std::string& name,
                                      bool is_respelled) {
    const Options& options = context_.options;
    const bool is_in_schema = known != nullptr;
    if (known != nullptr && known->metadata.contains(undecided_key)) known = nullptr;
    const bool is_untyped = !options.infer_column_types || (options.primitives_as_string && syntax == Syntax::json);
    Need need = is_untyped && need_ != Need::everything ? Need::first_value : need_;
    if (known != nullptr) {
      const bool may_widen = widens_types(options) && !known->declared && known->type != string;
      const bool may_be_respelled = options.sniff && known->type != string;
      need = may_widen || may_be_respelled || known->type.is_nested() ? Need::widening
             : is_respelled                                           ? need
                                                                      : Need::first_value;
    }
    auto branch = std::make_unique<Branch>(node, need, context_, name);
    branch->syntax = syntax;
    branch->is_in_schema = is_in_schema;
    ++paths_;
    if (known == nullptr) return branch;
    branch->is_opaque = !known->type.is_nested();
    branch->fields = &known->type.fields;
    if (known->type.id() == TypeId::structure) branch->index.emplace(known->type.fields, name, options);
    if (known->type.id() == TypeId::map) node.collapse(options.max_columns);
    return branch;
  }

  Options options_;  ///< A copy, since the caller's may be a temporary.
  ProfilerContext context_;
  Need need_;  ///< This holds for the paths that the known schema lacks.
  Profile profile_;
  Branch root_;
  std::size_t paths_ = 0;
  std::uint64_t source_rows_ = 0;
  bool has_seen_header_ = false;
  bool has_known_column_ = false;  ///< The batch at hand has one.
  Status status_ = check_spellings(options_);
};

}}}  // namespace widen
