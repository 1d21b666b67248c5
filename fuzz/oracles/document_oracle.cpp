// Reads JSON and XML documents whose lists may be rows or parts of one record. No value may be lost either way.
#include "oracles/oracles.hpp"
#include "widen/widen.hpp"

namespace widen::oracles {
namespace {

/// Each scalar is a word that stands only once.
class RandomDocument {
 public:
  /// Holds a word, and the scalar members of the objects that it stands in.
  struct Word {
    std::string text;
    std::vector<std::string> around;
  };

  bool is_xml;
  std::string text;
  std::vector<Word> words;

  explicit RandomDocument(Choices& choices) : is_xml(choices.one_in(2)), choices_(choices) {
    text = object("root", 0, {});
  }

 private:
  std::string member(const std::string& name, const std::string& value) const {
    return is_xml ? "<" + name + ">" + value + "</" + name + ">" : json_string(name) + ":" + value;
  }

  // NOLINTNEXTLINE(misc-no-recursion): the depth is at most three.
  std::string object(const std::string& name, std::size_t depth, std::vector<std::string> around) {
    std::string attributes;
    std::vector<std::string> members;
    const std::size_t first_word = words.size();
    for (const char* scalar : {"status", "id", "buyer", "next"}) {
      if (!choices_.one_in(3) && !(depth != 0 && *scalar == 'i')) continue;
      const std::string word = "w" + std::to_string(words.size()) + "x";
      words.push_back({word, {}});
      around.push_back(word);
      if (is_xml && choices_.one_in(3)) {
        attributes.append(" ").append(scalar).append("='").append(word).append("'");
      } else {
        members.push_back(member(scalar, is_xml ? word : json_string(word)));
      }
    }
    for (Word& word : std::span(words).subspan(first_word)) word.around = around;
    for (const char* part : {"item", "note"}) {
      if (depth == 3 || !choices_.one_in(*part == 'i' ? depth * depth + 1 : 6)) continue;
      const std::string part_name = part + std::to_string(depth);
      const std::size_t count = choices_.one_in(3) ? 0 : 1 + choices_.below(depth == 0 && choices_.one_in(4) ? 40 : 4);
      std::vector<std::string> items;
      do items.push_back(object(part_name, depth + 1, around));
      while (items.size() < count);
      const std::string list = count == 0 ? items[0] : "[" + join_text(items, ",") + "]";
      const auto place = static_cast<std::ptrdiff_t>(choices_.below(members.size() + 1));
      members.insert(members.begin() + place, is_xml ? join_text(items, "") : member(part_name, list));
    }
    return is_xml ? "<" + name + attributes + ">" + join_text(members, "") + "</" + name + ">"
                  : "{" + join_text(members, ",") + "}";
  }

  Choices& choices_;
};

template <Format F>
std::string read_document(const RandomDocument& document) {
  const Result<Sniffed> found = sniff<F>(document.text);
  if (!found) return found.error().error_class == errors::xml_row_tag_missing ? "" : found.error().to_string();
  const Result<Inference> inferred = infer(found->profile, found->options);
  const Result<RecordBatch> batch =
      inferred ? convert<F>(document.text, inferred->schema, found->options) : inferred.error();
  if (!batch) return batch.error().to_string();
  const std::vector<std::string> rows = split_text(to_json_lines(*batch), '\n');
  for (const RandomDocument::Word& word : document.words) {
    const auto has_it = [&](const std::string& text) { return text.find(word.text) != std::string::npos; };
    const auto row = std::ranges::find_if(rows, has_it);
    if (row == rows.end() && std::ranges::none_of(batch->summary.passed_texts, has_it, &Summary::PassedText::text))
      return word.text + " is lost";
    for (const std::string& outer : word.around) {
      if (row != rows.end() && row->find(outer) == std::string::npos) return word.text + " has lost " + outer;
    }
  }
  return {};
}

}  // namespace

std::string check_document(Choices& choices) {
  const RandomDocument document(choices);
  const std::string fault = document.is_xml ? read_document<Xml>(document) : read_document<Json>(document);
  return fault.empty() ? "" : fault + "\n" + document.text;
}

}  // namespace widen::oracles
