// Text laid out for a terminal. All text passes through here, which keeps control characters off the screen.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpbook::report {

struct Terminal {
    int width = 80;
    bool colour = false;

    // What the file descriptor leads to, after NO_COLOR, TERM and COLUMNS have had their say.
    static Terminal of(int descriptor);
};

enum class Ink { plain, bold, faint, red, green, yellow, cyan };

struct Span {
    std::string text{};
    Ink ink = Ink::plain;
};

using Line = std::vector<Span>;

// The text with tabs as spaces, and with whatever is invisible or would steer a terminal spelled out.
std::string printable(std::string_view text);

class Page {
public:
    static constexpr int margin = 2;
    static constexpr int inset = 4;  // For code, pictures and tables.

    explicit Page(Terminal terminal) : terminal_(terminal) {}

    // The columns left after an indent.
    int room(int indent = margin) const { return terminal_.width - indent; }

    // One line, cut with an ellipsis where it does not fit.
    void line(const Line& spans, int indent = margin);
    // One line that is never cut, so that a path stays whole for an editor to open.
    void whole_line(const Line& spans, int indent = margin);
    // A line at the left edge, with a note at the right one.
    void heading(Line spans, const std::string& note);
    // Wrapped text. A newline starts a new line; one that begins with four spaces keeps its spacing.
    void paragraph(std::string_view text, Ink ink = Ink::plain, int indent = margin);
    // Aligned columns under faint headings. `alignment` has 'l' or 'r' for each; the default is 'r'.
    void table(const std::vector<Line>& rows, std::string_view alignment, int indent = margin);
    // An empty line, unless there is one already.
    void gap();

    const std::string& text() const { return text_; }

private:
    Terminal terminal_;
    std::string text_{};
};

}  // namespace warpbook::report
