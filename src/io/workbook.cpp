#include "io/workbook.hpp"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "io/option_layers.hpp"
#include "io/progress.hpp"
#include "io/workbook_part.hpp"
#include "widen/detail/base/percent.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// A handler for a part in which only the start tags matter.
struct TagHandler {
  std::function<void(const XmlTag&)> open;
  static void close(XmlName /*name*/) {}
  static void text(std::string_view /*part*/) {}
};

struct SharedTexts {
  Workbook& book;
  RichText rich{};
  std::string gathered{};

  void open(const XmlTag& tag) { rich.open(tag.name); }
  void text(std::string_view part) {
    if (rich.is_in_text()) gathered.append(part);
  }
  void close(XmlName name) {
    rich.close(name);
    if (name != "si") return;
    append_sheet_text(book.texts, gathered);
    book.text_starts.push_back(book.texts.size());
    gathered.clear();
  }
};

/// A sheet may have cells that only carry a format.
struct ValueFinder {
  bool is_in_value = false;
  bool is_in_cell = false;
  bool has_value = false;

  void open(const XmlTag& tag) {
    is_in_cell = is_in_cell || tag.name == "c";
    is_in_value = is_in_cell && (tag.name == "v" || tag.name == "t" || tag.name == "f");
  }
  void text(std::string_view /*part*/) { has_value = has_value || is_in_value; }
  void close(XmlName name) {
    is_in_cell = is_in_cell && name != "c";
    is_in_value = false;
  }
};

struct Sheet {
  std::string name;
  std::string path;
};

struct LinkedPart {
  std::string kind;
  std::string path;
};

class WorkbookOpener {
 public:
  WorkbookOpener(const InputFile& file, UnpackLimit& limit) : file_(file), limit_(limit) {}

  Result<Workbook> open(const std::string& wanted) {
    WIDEN_TRY(read_relations(""));
    const std::string main = path_of_kind("officeDocument");
    if (!main.ends_with(".xml")) return damaged_workbook("it has no sheets as XML");
    WIDEN_TRY(read_relations(main));
    WIDEN_TRY(read_tags(main, [this](const XmlTag& tag) { take_tag_of_workbook(tag); }));
    if (sheets_.empty()) return damaged_workbook("it has no sheet");
    WIDEN_ASSIGN(std::string sheet, wanted.empty() ? only_filled_sheet() : sheet_named(wanted));
    book_.sheet = std::move(sheet);
    if (const std::string path = path_of_kind("styles"); !path.empty()) WIDEN_TRY(read_styles(path));
    SharedTexts texts{book_};
    if (const std::string path = path_of_kind("sharedStrings"); !path.empty()) WIDEN_TRY(read(path, texts));
    return std::move(book_);
  }

 private:
  template <class Handler>
  Status read(const std::string& path, Handler& handler) {
    WIDEN_ASSIGN(ByteStream bytes, open_part(file_, path, limit_));
    for (PartReader reader(std::move(bytes), path, handler); !reader.has_ended();) {
      WIDEN_TRY(check_stop(file_.libraries.stop));
      WIDEN_TRY(reader.step());
    }
    return {};
  }

  Status read_tags(const std::string& path, std::function<void(const XmlTag&)> open) {
    TagHandler handler{std::move(open)};
    return read(path, handler);
  }

  /// Each part names the others that it needs in a part of its own, and so does the archive as a whole.
  Status read_relations(const std::filesystem::path& part) {
    const std::filesystem::path folder = part.parent_path();
    relations_.clear();
    return read_tags(folder / "_rels" / (part.filename().native() + ".rels"), [&](const XmlTag& tag) {
      if (tag.name != "Relationship") return;
      LinkedPart& relation = relations_[std::string(tag["Id"])];
      const std::string_view kind = tag["Type"];
      relation.kind = kind.substr(kind.rfind('/') + 1);
      relation.path = fold_case(path_of_member((folder / percent_decoded(tag["Target"])).lexically_normal().native()));
    });
  }

  std::string path_of_kind(std::string_view kind) const {
    const auto found =
        std::find_if(relations_.begin(), relations_.end(), [&](const auto& one) { return one.second.kind == kind; });
    return found == relations_.end() ? "" : found->second.path;
  }

  void take_tag_of_workbook(const XmlTag& tag) {
    if (tag.name == "workbookPr" && (tag["date1904"] == "1" || tag["date1904"] == "true"))
      book_.counts_from_1904 = true;
    if (tag.name != "sheet") return;
    std::string path = relations_[std::string(tag["id"])].path;
    std::string scratch;
    sheets_.push_back({std::string(unescape_sheet_text(tag["name"], scratch)), std::move(path)});
  }

  static std::string names_of(const std::vector<Sheet>& sheets) {
    constexpr std::size_t most_shown = 30;
    std::vector<std::string> names;
    for (const Sheet& sheet : std::span(sheets).first(std::min(sheets.size(), most_shown)))
      names.push_back(cited(sheet.name));
    return join_text(names, ", ") + (sheets.size() > most_shown ? " and more" : "");
  }

  Result<std::string> sheet_named(const std::string& wanted) const {
    for (const Sheet& sheet : sheets_) {
      if (fold_case(sheet.name) == fold_case(wanted)) return sheet.path;
    }
    const std::uint64_t number = index_in(wanted).value_or(0);
    if (number != 0 && number <= sheets_.size()) return sheets_[number - 1].path;
    return input_error(errors::sheet_not_found,
                       "The workbook has no sheet " + cited(wanted) + ", only " + names_of(sheets_),
                       "Give sheet= one of these names, or its number from 1");
  }

  Result<std::string> only_filled_sheet() {
    if (sheets_.size() == 1) return sheets_[0].path;
    WIDEN_ASSIGN(const std::set<std::string> empty, empty_sheets());
    std::erase_if(sheets_, [&](const Sheet& sheet) { return sheet.path.empty() || empty.contains(sheet.path); });
    if (sheets_.size() < 2) return sheets_.empty() ? "" : sheets_[0].path;
    return input_error(errors::ambiguous_sheet, "Several sheets have cells: " + names_of(sheets_),
                       "Choose one with sheet=NAME, or with its number from 1");
  }

  /// One walk through the archive serves all sheets, and reads each only up to its first value.
  Result<std::set<std::string>> empty_sheets() {
    std::set<std::string> paths;
    for (const Sheet& sheet : sheets_) paths.insert(sheet.path);
    std::set<std::string> empty;
    WIDEN_ASSIGN(const std::shared_ptr<Archive> archive, open_archive(file_));
    while (true) {
      WIDEN_ASSIGN(const std::optional<ArchiveMember> member, archive->next());
      if (!member) return empty;
      const std::string path = fold_case(path_of_member(member->name));
      if (paths.erase(path) == 0) continue;
      WIDEN_ASSIGN(ByteStream bytes, limited_part(archive, *member, limit_));
      ValueFinder finder;
      for (PartReader reader(std::move(bytes), path, finder); !reader.has_ended() && !finder.has_value;)
        WIDEN_TRY(reader.step());
      if (!finder.has_value) empty.insert(path);
    }
  }

  Status read_styles(const std::string& path) {
    std::map<std::uint64_t, NumberStyle> own;
    std::string section;
    return read_tags(path, [&](const XmlTag& tag) {
      if (tag.name == "numFmts" || tag.name == "cellStyleXfs" || tag.name == "cellXfs" || tag.name == "dxfs")
        section = tag.name.text;
      const std::uint64_t id = index_in(tag["numFmtId"]).value_or(0);
      if (tag.name == "numFmt" && section == "numFmts") own[id] = style_of_format(tag["formatCode"]);
      if (tag.name == "xf" && section == "cellXfs")
        book_.styles.push_back(own.contains(id) ? own[id] : style_of_builtin_format(id));
    });
  }

  const InputFile& file_;
  UnpackLimit& limit_;
  std::map<std::string, LinkedPart> relations_;  ///< They are kept by their ids.
  std::vector<Sheet> sheets_;
  Workbook book_;
};

}  // namespace

void append_sheet_text(std::string& out, std::string_view stored) {
  if (stored.empty()) return;
  std::string scratch;
  append_quoted(out, unescape_sheet_text(stored, scratch), '"');
}

Result<Workbook> open_workbook(const InputFile& file, const Options& options, UnpackLimit& limit) {
  return WorkbookOpener(file, limit).open(file_options(options).sheet);
}

}}}  // namespace widen
