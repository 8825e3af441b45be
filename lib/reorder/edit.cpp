#include "reorder/edit.h"

#include <algorithm>

namespace structlayout {
namespace {

class Shuffler {
 public:
  Shuffler(std::string_view file, const RecordSource& source) : file_(file), statements_(source.statements) {
    for (const Statement& statement : statements_)
      owners_.insert(owners_.end(), statement.declarators.size(), &statement);
  }

  std::optional<Edit> shuffle(const std::vector<std::size_t>& order) {
    std::vector<Piece> pieces;
    std::vector<bool> is_split(statements_.size());
    for (std::size_t at = 0; at < order.size();) {
      const Statement& statement = *owners_[order[at]];
      const std::size_t count = statement.declarators.size();
      std::size_t run = 0;
      while (run < count && at + run < order.size() && order[at + run] == statement.first_field + run) ++run;
      if (run != count && !statement.splits) return std::nullopt;
      if (run != count) is_split[&statement - statements_.data()] = true;
      pieces.push_back(run == count ? piece(statement.text, std::string(slice(statement.text.code)))
                                    : part_of(statement, order[at] - statement.first_field));
      at += run == count ? count : 1;
    }
    return assembled(pieces, is_split);
  }

 private:
  struct Piece {
    std::string text;
    bool ends_line;  // It ends in a // comment.
  };

  std::string_view slice(Span span) const { return file_.substr(span.begin, span.end - span.begin); }

  Piece piece(const Passage& around, const std::string& code) const {
    const std::string_view after = slice({around.code.end, around.whole.end});
    const bool open = after.substr(after.rfind('\n') + 1).find("//") != std::string_view::npos;
    return {std::string(slice({around.whole.begin, around.code.begin})) + code + std::string(after), open};
  }

  // One declarator as a statement of its own. The comments above the statement go with the first.
  Piece part_of(const Statement& statement, std::size_t index) const {
    Passage own = statement.declarators[index];
    std::string code(slice({statement.text.code.begin, statement.declarators.front().code.begin}));
    const bool bound_left = code.back() != ' ' && code.back() != '\t';  // As in `char* a, b;`.
    if (bound_left && index != 0) code += ' ';
    code += std::string(slice(own.code)) + ";";
    if (index == 0) {
      own.whole.begin = statement.text.whole.begin;
      own.code.begin = statement.text.code.begin;
    }
    ++own.code.end;  // Past its comma.
    return piece(own, code);
  }

  // A line break as the file has them here, and the indentation of this line.
  std::string new_line_at(std::size_t at) const {
    const std::size_t start = file_.rfind('\n', at) + 1;
    const std::size_t end = file_.find('\n', at);
    const bool crlf = end != std::string_view::npos && end > 0 && file_[end - 1] == '\r';
    return (crlf ? "\r\n" : "\n") + std::string(slice({start, file_.find_first_not_of(" \t", start)}));
  }

  Edit assembled(const std::vector<Piece>& pieces, const std::vector<bool>& is_split) const {
    Edit edit{{statements_.front().text.whole.begin, statements_.back().text.whole.end}};
    auto next = pieces.begin();
    for (std::size_t i = 0; i < statements_.size(); ++i) {
      const Span place = statements_[i].text.whole;
      const std::string line = new_line_at(place.begin);
      const bool own_line = file_.substr(0, place.begin).ends_with(line);
      for (std::size_t left = is_split[i] ? statements_[i].declarators.size() : 1; left > 0; --left, ++next) {
        edit.text += next->text;
        if (left > 1) edit.text += own_line || next->ends_line ? line : " ";
      }
      const std::size_t following = file_.find_first_not_of(" \t\r", place.end);
      if ((next - 1)->ends_line && file_[following] != '\n') edit.text += line;
      if (i + 1 < statements_.size()) edit.text += slice({place.end, statements_[i + 1].text.whole.begin});
    }
    return edit;
  }

  std::string_view file_;
  const std::vector<Statement>& statements_;
  std::vector<const Statement*> owners_;  // By field.
};

}  // namespace

std::optional<Edit> reordering_edit(std::string_view file, const RecordSource& source,
                                    const std::vector<std::size_t>& order) {
  return Shuffler(file, source).shuffle(order);
}

std::string edited(std::string_view file, std::vector<Edit> edits) {
  std::ranges::sort(edits, {}, [](const Edit& edit) { return edit.span.begin; });
  std::string out;
  std::size_t done = 0;
  for (const Edit& edit : edits) {
    out.append(file.substr(done, edit.span.begin - done)).append(edit.text);
    done = edit.span.end;
  }
  return out.append(file.substr(done));
}

}  // namespace structlayout
