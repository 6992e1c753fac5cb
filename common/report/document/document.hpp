// What a reader is told, as lines of styled text. It is made from the record, and terminal/ and html/ each
// show it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpbook::report {

enum class Style { plain, bold, faint, red, green, yellow, cyan };

struct Span {
    std::string text{};
    Style style = Style::plain;
};

using Line = std::vector<Span>;

// The text with tabs as spaces, and with whatever is invisible or would steer a terminal spelled out.
std::string printable(std::string_view text);

// The columns that it takes, once it is printable.
int width_of(const Line& spans);

class Document {
public:
    static constexpr int margin = 2;
    static constexpr int inset = 4;  // For code, pictures and tables, which keep their columns.

    // What becomes of a row that is too long.
    enum class Overflow { kept, cut, wrapped };

    struct Row {
        Line spans{};  // Printable already. A wrapped row has just one.
        int indent = 0;
        Overflow overflow = Overflow::kept;
    };

    // Drawings and tables make themselves fit this many columns.
    explicit Document(int width = 80) : width_(width) {}
    static Document unbounded() { return Document(1 << 20); }

    // The columns left after an indent.
    int room(int indent = margin) const { return width_ - indent; }

    // One line, cut with an ellipsis where it does not fit.
    void line(const Line& spans, int indent = margin) { add({spans, indent, Overflow::cut}); }
    // One line that is never cut, so that a path stays whole for an editor to open.
    void whole_line(const Line& spans, int indent = margin) { add({spans, indent}); }
    // A line at the left edge, with a note at the right one.
    void heading(Line spans, const std::string& note);
    // Wrapped text. A newline starts a new line; one that begins with four spaces keeps its spacing.
    void paragraph(std::string_view text, Style style = Style::plain, int indent = margin);
    // Aligned columns under faint headings. `alignment` has 'l' or 'r' for each; the default is 'r'.
    void table(const std::vector<Line>& rows, std::string_view alignment, int indent = margin);
    // An empty line, unless there is one already.
    void gap();

    const std::vector<Row>& rows() const { return rows_; }

private:
    void add(Row row);

    int width_;
    std::vector<Row> rows_{};
};

}  // namespace warpbook::report
