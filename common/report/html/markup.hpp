// What the parts of a run's page share.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "report/record/result.hpp"

namespace warpbook::report::web {

// Markup, or a number as an attribute wants it. Users' text needs `code` or `escaped` first.
struct Piece {
    Piece(const char* markup) : text(markup) {}
    Piece(std::string markup) : text(std::move(markup)) {}
    Piece(std::int64_t number) : text(std::to_string(number)) {}
    Piece(double number);

    std::string text;
};

std::string markup(std::initializer_list<Piece> pieces);

// Users' text, cut if it is long, with what is invisible spelled out.
std::string as_text(std::string_view text);
std::string code(std::string_view text);

// "Reads of in (line 7, line 9)", with links into the listing.
std::string use_of(Verb verb, const std::string& buffer, const std::vector<Position>& lines,
                   const Result& result);

// Whether the verdict points at this line, as the cause or as playing a part.
bool is_blamed(const Position& where, const Result& result);

// One entry of a legend.
std::string swatch(const std::string& look, const std::string& meaning);

// One kind of drawing. Without a body, `absence` says why, if that is worth saying.
struct Section {
    std::string name{};  // For anchors and tests: "threads".
    std::string title{};
    std::string input{};  // The case that it shows.
    std::string how_to_read{};
    std::string body{};
    std::string absence{};
    bool comes_first = false;  // It shows the mistake, or what the answer is about.
};

Section wrong_cells_section(const Result& result);
Section stepper_section(const Result& result);
Section threads_section(const Result& result);
Section sectors_section(const Result& result);
Section banks_section(const Result& result);
Section streams_section(const Result& result);
Section roofline_section(const Result& result);

// The root cause's picture of this type, or null.
template <class Type>
const Type* picture_of_mistake(const Result& result) {
    if (result.findings.empty()) return nullptr;
    for (const Picture& picture : result.findings.front().pictures) {
        if (const auto* found = std::get_if<Type>(&picture)) return found;
    }
    return nullptr;
}

// The id of a line in the listing.
std::string line_anchor(const Result& result, std::int64_t line);
inline constexpr std::int64_t most_listed_lines = 2000;

}  // namespace warpbook::report::web
