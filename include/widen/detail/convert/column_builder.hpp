// Builds an array of any type from selected cells. For a nested type it selects the cells of each part, and builds
// those.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "widen/detail/base/sorting.hpp"
#include "widen/detail/convert/misfit_log.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class ColumnBuilder {
 public:
  ColumnBuilder(BatchValues& values, MisfitLog& log)
      : values_(values), log_(log), scalars_(values), rescues_(!rescue_column(values.options).empty()) {}

  void fill(FieldTarget& target, const CellSelection& selection, Array& out) {
    if (out.id == TypeId::structure) return fill_struct(target, selection, out);
    if (target.field->type.is_nested()) return fill_list(target, selection, out);
    fill_scalars(target, selection, 0, selection.size, out);
  }

 private:
  static constexpr std::uint32_t no_slot = UINT32_MAX;

  /// The cells that a child column has for one field.
  struct Supply {
    std::size_t field;
    const Column* column;
    const std::uint32_t* slots;  ///< The slots are listed by parent cell; null if they are the same.

    std::uint32_t slot_of(std::uint32_t parent) const { return slots == nullptr ? parent : slots[parent]; }
  };

  /// Tells where the objects of a struct's selection come from: usually one column, but under a map one for each key.
  struct Objects {
    std::vector<std::pair<const Column*, std::vector<std::uint32_t>>> sources;
    std::unordered_map<const Column*, std::size_t> positions;
    std::size_t last = 0;
    std::vector<Run> texts;  ///< Texts are listed by slot, if any XML element is plain text.

    void add(const Run& run, std::size_t slot) {
      if (sources.empty() || sources[last].first != run.column) {
        last = positions.try_emplace(run.column, sources.size()).first->second;
        if (last == sources.size())
          sources.emplace_back(run.column, std::vector<std::uint32_t>(run.column->size(), no_slot));
      }
      sources[last].second[run.index] = narrow(slot);
    }
  };

  void fill_scalars(FieldTarget& target, const CellSelection& selection, std::size_t first, std::size_t end,
                    Array& out) {
    for (const std::uint32_t slot : scalars_.fill(*target.field, target.lanes, selection, first, end, out))
      log_.add_mismatch(target, selection[slot], slot);
  }

  void fill_struct(FieldTarget& target, const CellSelection& selection, Array& out) {
    const std::size_t text_field =
        values_.is_xml() ? target.index.find(values_.options.value_tag, Role::text).field : FieldIndex::none;
    Objects objects;
    if (selection.whole != nullptr) objects.sources.emplace_back(selection.whole, std::vector<std::uint32_t>());
    const bool are_rows = target.parent == nullptr && !values_.is_xml();
    for (std::size_t first = 0; first < selection.size; first += strip_size) {
      const std::size_t size = std::min(strip_size, selection.size - first);
      std::uint64_t valid = are_rows ? low_bits(size) : 0;
      if (!are_rows && are_plain_objects(selection, first, size)) valid = low_bits(size);
      for (std::size_t i = 0; i < size && valid != low_bits(size); ++i) {
        valid |= std::uint64_t{take_object(target, selection, first + i, text_field != FieldIndex::none, objects)} << i;
      }
      out.validity.append(valid, size);
    }

    const std::vector<Supply> supplies = find_supplies(target, objects);
    std::vector<Run> runs;
    std::vector<const Supply*> tiled;
    for (std::size_t field = 0, next = 0; field < target.parts.size(); ++field) {
      const std::size_t first = next;
      while (next < supplies.size() && supplies[next].field == field) ++next;
      const std::span<const Supply> own(supplies.data() + first, next - first);
      FieldTarget& part = target.parts[field];
      const bool has_texts = field == text_field && !objects.texts.empty();
      if (part.is_left_out) continue;
      const std::uint64_t markers_before = values_.null_markers;
      if (part.is_filled_elsewhere) {
        for (const Supply& supply : own) rescue_strays(target, supply, RescueReason::duplicate, part.folder_value);
      } else if (part.is_unwanted || (own.empty() && !has_texts)) {
        out.children[field].append_nulls(selection.size);
      } else if (own.size() == 1 && !has_texts && lines_up(own[0], selection.size)) {
        if (part.field->type.is_nested()) {
          fill(part, CellSelection(*own[0].column), out.children[field]);
        } else {
          tiled.push_back(own.data());
        }
      } else {
        runs = has_texts ? objects.texts : std::vector<Run>(selection.size);
        for (const Supply& supply : own) scatter(target, supply, runs);
        fill(part, CellSelection(runs), out.children[field]);
      }
      part.null_markers = values_.null_markers - markers_before;
    }
    for (std::size_t first = 0; first < selection.size; first += tile_size) {
      for (const Supply* supply : tiled) {
        FieldTarget& part = target.parts[supply->field];
        const std::uint64_t markers_before = values_.null_markers;
        fill_scalars(part, CellSelection(*supply->column), first, std::min(first + tile_size, selection.size),
                     out.children[supply->field]);
        part.null_markers += values_.null_markers - markers_before;
      }
    }
  }

  static bool are_plain_objects(const CellSelection& selection, std::size_t first, std::size_t size) {
    const Cell* const cells = selection.whole == nullptr ? nullptr : BatchInternals::listed_cells(*selection.whole);
    return cells != nullptr && std::all_of(cells + first, cells + first + size,
                                           [](const Cell& cell) { return cell.kind == CellKind::object; });
  }

  WIDEN_INLINE bool take_object(FieldTarget& target, const CellSelection& selection, std::size_t slot, bool takes_text,
                                Objects& objects) {
    const Run run = selection[slot];
    const Cell cell = run.as_cell();
    if (cell.is_object()) {
      if (selection.whole == nullptr) objects.add(run, slot);
      if (cell.kind == CellKind::xml_mixed) keep_order(target, run, slot);
      return true;
    }
    if (is_absent(cell)) return false;
    if (!takes_text || cell.is_nested()) {
      log_.add_mismatch(target, run, slot);
      return false;
    }
    objects.texts.resize(selection.size);
    objects.texts[slot] = run;
    return true;
  }

  bool is_absent(const Cell& cell) {
    return cell.begin == cell.end || (!cell.is_nested() && is_null_unless_text(values_.token(cell)));
  }

  /// Columns lose the order of text and elements, so the outermost element that mixes them is rescued as well.
  void keep_order(const FieldTarget& target, const Run& run, std::size_t slot) {
    Cell cell = run.first();
    for (const Column* above = run.column->parent(); above != nullptr; above = above->parent()) {
      cell = (*above)[cell.parent];
      if (cell.kind == CellKind::xml_mixed) return;
    }
    log_.add_stray(target, run, slot, RescueReason::mixed_content);
  }

  /// Pairs each child column of the objects with the field that it fills, in the order of the fields. The values of a
  /// column that has no field are rescued here.
  std::vector<Supply> find_supplies(FieldTarget& target, const Objects& objects) {
    std::vector<Supply> supplies;
    supplies.reserve(target.parts.size());
    for (const auto& [source, slots] : objects.sources) {
      std::size_t position = 0;
      for (const Column* column : source->children()) {
        if (column->role() == Role::element || column->size() == 0) continue;
        const bool is_surplus = column->role() == Role::surplus;
        const FieldIndex::Match match = is_surplus ? FieldIndex::Match{} : target.find(*column, position++);
        const Supply supply{match.field, column, slots.empty() ? nullptr : slots.data()};
        if (match.field != FieldIndex::none) {
          supplies.push_back(supply);
        } else {
          rescue_strays(target, supply,
                        is_surplus         ? RescueReason::surplus_cell
                        : match.other_case ? RescueReason::other_case
                                           : RescueReason::unknown_column);
        }
      }
    }
    const auto by_field = [](const Supply& a, const Supply& b) { return a.field < b.field; };
    if (!std::is_sorted(supplies.begin(), supplies.end(), by_field)) sort_stably(supplies, by_field);
    return supplies;
  }

  /// Calls `visit(slot, run)` for each value of a column. The repeats of an XML element in one parent are one value.
  template <class Visit>
  WIDEN_INLINE void for_each_value(const Supply& supply, Visit visit) {
    const auto place = [&](std::uint32_t parent, const Run& run) {
      if (const std::uint32_t slot = supply.slot_of(parent); slot != no_slot) visit(slot, run);
    };
    if (values_.is_xml()) return for_each_run(*supply.column, place);
    const Column& column = *supply.column;
    for (std::uint32_t i = 0, size = narrow(column.size()); i < size; ++i) place(column[i].parent, Run{&column, i, 1});
  }

  void rescue_strays(const FieldTarget& target, const Supply& supply, RescueReason reason,
                     const std::string* except = nullptr) {
    // Whole columns of nulls, or of `[]`, are common, and are told without a look at each value's text.
    const bool are_null = !has_cell(*supply.column, [](const Cell& cell) { return cell.begin != cell.end; });
    log_.has_strays = log_.has_strays || !are_null || values_.is_xml();
    const bool is_unknown = reason == RescueReason::unknown_column;
    if (are_null || (is_unknown && hollow_field_waits(values_.options, false) && !has_scalars(*supply.column))) return;
    for_each_value(supply, [&](std::uint32_t slot, const Run& run) {
      const Cell cell = run.as_cell();
      if (except != nullptr && !cell.is_nested() && values_.token(cell).text == *except) return;
      const bool may_wait = hollow_field_waits(values_.options, target.parent == nullptr && !cell.is_nested());
      if (may_wait && is_unknown && is_hollow(run)) return;
      log_.add_stray(target, run, slot, reason);
    });
  }

  template <class Test>
  static bool has_cell(const Column& column, Test test) {
    bool found = false;
    for (std::size_t i = 0; i < column.size(); ++i) found |= test(column[i]);
    return found;
  }

  /// Tells whether the column, or one below it, has a scalar that is not empty.
  static bool has_scalars(const Column& column) {
    const std::span<Column* const> below = column.children();
    return has_cell(column, [](const Cell& cell) { return cell.begin != cell.end && !cell.is_nested(); }) ||
           std::any_of(below.begin(), below.end(), [](const Column* child) { return has_scalars(*child); });
  }

  /// Tells whether a value is null, or holds nothing but nulls and empty arrays and objects.
  bool is_hollow(const Run& run) {
    for (std::uint32_t i = 0; i < run.count; ++i) {
      const Cell cell = run.item(i).first();
      const std::span<const Run> inside = cell.is_nested() ? values_.contents.of(run.item(i)) : std::span<const Run>();
      if (!cell.is_nested() && !is_absent(cell)) return false;
      if (!std::all_of(inside.begin(), inside.end(), [this](const Run& part) { return is_hollow(part); })) return false;
    }
    return true;
  }

  /// Tells whether cell i of the column belongs to slot i, so that it needs no selection of its own.
  static bool lines_up(const Supply& supply, std::size_t slots) {
    return supply.slots == nullptr && supply.column->size() == slots && !supply.column->repeats();
  }

  /// Puts each value into the slot of its object. Of two for one slot the later stays, and the earlier is rescued.
  void scatter(const FieldTarget& target, const Supply& supply, std::vector<Run>& runs) {
    for_each_value(supply, [&](std::uint32_t slot, Run run) {
      Run& taken = runs[slot];
      if (taken.column == nullptr || taken.first().begin < run.first().begin) std::swap(taken, run);
      if (run.column != nullptr) log_.add_stray(target, run, slot, RescueReason::duplicate);
    });
  }

  /// An array or map with a misfit anywhere is rescued whole, so it is written again without those slots.
  void fill_list(FieldTarget& target, const CellSelection& selection, Array& out) {
    const std::size_t start = out.size();
    const std::size_t first_own = log_.misfits.size();
    const std::size_t first_inner = write_list(target, selection, out);
    if (log_.misfits.size() == first_own) return;

    const std::int32_t* const ends = out.offsets.data() + start + 1;
    std::vector<Misfit> found(log_.misfits.begin() + static_cast<std::ptrdiff_t>(first_own), log_.misfits.end());
    for (std::size_t i = first_inner - first_own; i < found.size(); ++i) {
      const auto item = static_cast<std::int32_t>(out.offset(start) + found[i].slot);
      found[i].slot = narrow(static_cast<std::size_t>(std::upper_bound(ends, ends + selection.size, item) - ends));
    }
    sort_stably(found, [](const Misfit& a, const Misfit& b) {
      return std::pair(a.slot, a.reason) < std::pair(b.slot, b.reason);
    });
    log_.misfits.resize(first_own);
    std::vector<Run> kept(selection.size);
    for (std::size_t slot = 0; slot < selection.size; ++slot) kept[slot] = selection[slot];
    bool is_spoiled = false;
    std::uint32_t last_whole = no_slot;
    for (const Misfit& misfit : found) {
      if (misfit.slot == last_whole) continue;
      // Without a rescue column, giving up a whole array for an unknown field would only lose more.
      if (!rescues_ && misfit.reason != RescueReason::type_mismatch) {
        log_.misfits.push_back(misfit);
        continue;
      }
      log_.misfits.push_back({selection[last_whole = misfit.slot], misfit.slot, misfit.reason});
      if (misfit.reason == RescueReason::mixed_content) continue;
      kept[misfit.slot] = {};
      is_spoiled = true;
    }
    if (!is_spoiled) return;
    out.truncate(start);
    const bool was_paused = std::exchange(log_.is_paused, true);
    const std::uint64_t counted = values_.null_markers;
    write_list(target, CellSelection(kept), out);
    values_.null_markers = counted;
    log_.is_paused = was_paused;
  }

  /// Writes the lists and their items. The misfits that it logs up to the returned position are of whole lists; those
  /// from there on are of items, and their slots count items.
  std::size_t write_list(FieldTarget& target, const CellSelection& selection, Array& out) {
    const std::size_t first_misfit = log_.misfits.size();
    if (out.id == TypeId::array && values_.batch().window.kernels->fast_lanes &&
        write_plain_lists(target, selection, out))
      return first_misfit;
    std::vector<Run> items;
    items.reserve(2 * selection.size);
    const std::size_t before = out.children.back().size();
    std::int32_t* const ends = out.offsets.extend(selection.size);
    for (std::size_t slot = 0; slot < selection.size; ++slot) {
      const Run run = selection[slot];
      const bool valid =
          run.column != nullptr && (out.id == TypeId::map ? take_entries(target, run, slot, items, out.children[0])
                                                          : take_items(target, run, slot, items));
      ends[slot] = static_cast<std::int32_t>(before + items.size());
      out.validity.append(valid ? 1 : 0, 1);
    }
    const std::size_t first_inner = log_.misfits.size();
    const Column* const column = items.empty() ? nullptr : items[0].column;
    const bool is_whole =
        column != nullptr && column->size() == items.size() &&
        std::all_of(items.begin(), items.end(), [&](const Run& item) { return item.column == column; });
    fill(target.parts.back(), is_whole ? CellSelection(*column) : CellSelection(items), out.children.back());
    return first_inner;
  }

  /// The lane for lists that take all the items of one column in their order, which then need no selection. False, with
  /// nothing written, for others.
  bool write_plain_lists(FieldTarget& target, const CellSelection& selection, Array& out) {
    const Column* const lists = source_of_all(selection);
    if (lists == nullptr) return false;
    const Column* const items = values_.is_xml() ? lists : items_of_arrays(*lists);
    if (items == nullptr) return false;
    // A repeated XML element is an item itself. For JSON, entry i + 1 is the count of the items up to array i.
    const bool are_items = items == lists;
    if (!are_items) {
      item_ends_.assign(lists->size() + 1, 0);
      for (std::uint32_t i = 0; i < items->size(); ++i) item_ends_[(*items)[i].parent + 1] = i + 1;
      std::partial_sum(item_ends_.begin(), item_ends_.end(), item_ends_.begin(),
                       [](std::uint32_t a, std::uint32_t b) { return std::max(a, b); });
    }
    const std::size_t before = out.children.back().size();
    std::int32_t* const ends = out.offsets.extend(selection.size);
    std::size_t cells = 0;
    for (std::size_t first = 0; first < selection.size; first += strip_size) {
      const std::size_t size = std::min(strip_size, selection.size - first);
      std::uint64_t valid = 0;
      for (std::size_t i = 0; i < size; ++i) {
        const Run run = selection[first + i];
        cells += run.count;
        ends[first + i] = static_cast<std::int32_t>(before + (are_items ? cells : item_ends_[cells]));
        valid |= std::uint64_t{run.column != nullptr && (are_items || run.first().is_nested())} << i;
      }
      out.validity.append(valid, size);
    }
    fill(target.parts.back(), CellSelection(*items), out.children.back());
    return true;
  }

  /// Gives null unless each cell is an array or a null, and some array has an item.
  static const Column* items_of_arrays(const Column& lists) {
    const Cell* const cells = BatchInternals::listed_cells(lists);
    if (cells == nullptr || lists.children().size() != 1) return nullptr;
    std::uint32_t kinds = 0;
    for (std::size_t i = 0; i < lists.size(); ++i) kinds |= bits_of(cells[i].kind);
    return (kinds & ~bits_of(CellKind::array, CellKind::null)) == 0 ? lists.children()[0] : nullptr;
  }

  WIDEN_INLINE bool take_items(FieldTarget& target, Run run, std::size_t slot, std::vector<Run>& items) {
    if (!values_.is_xml()) {
      const Cell cell = run.first();
      if (cell.kind != CellKind::array) return take_single_item(target, run, slot, items);
      const std::span<const Run> inside = values_.contents.of(run);
      run = inside.empty() ? Run{} : inside[0];
    }
    for (std::uint32_t i = 0; i < run.count; ++i) items.push_back(run.item(i));
    return true;
  }

  WIDEN_NOINLINE bool take_single_item(FieldTarget& target, const Run& run, std::size_t slot, std::vector<Run>& items) {
    const Cell cell = run.first();
    if (is_absent(cell)) return false;
    // Text in brackets is likely an array itself, and would be misread as one item.
    const bool takes_it = takes_single_value(*target.field) && (cell.is_nested() || !is_bracketed(values_.text(cell)));
    if (takes_it) items.push_back(run);
    if (!takes_it) log_.add_mismatch(target, run, slot);
    return takes_it;
  }

  bool take_entries(FieldTarget& target, const Run& run, std::size_t slot, std::vector<Run>& items, Array& keys) {
    const Cell cell = run.as_cell();
    if (!cell.is_object()) {
      if (!is_absent(cell)) log_.add_mismatch(target, run, slot);
      return false;
    }
    if (cell.kind == CellKind::xml_mixed) keep_order(target, run, slot);
    const Field& key = *target.parts[0].field;
    const std::span<const Run> entries = values_.contents.of(run);
    for (Run entry : entries) {
      for (; entry.count > 1 && !values_.is_xml(); --entry.count, ++entry.index) {
        log_.add_stray(target, entry.item(0), slot, RescueReason::duplicate);
      }
      if (!append_constant(entry.column->name(), key, values_.classifier, keys)) log_.add_mismatch(target, run, slot);
      items.push_back(entry);
    }
    // In XML an attribute and an element can have one name.
    const bool keys_may_clash = key.type != string || (values_.is_xml() && !entries.empty());
    if (keys_may_clash && has_equal_keys(keys, keys.size() - entries.size(), keys.size()))
      log_.add_mismatch(target, run, slot);
    return true;
  }

  BatchValues& values_;
  MisfitLog& log_;
  ScalarBuilder scalars_;
  std::vector<std::uint32_t> item_ends_;
  bool rescues_;
};

}}}  // namespace widen
