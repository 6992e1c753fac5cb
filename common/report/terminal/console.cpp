#include "report/terminal/console.hpp"

#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>

namespace warpbook::report {
namespace {

void write_to(Stream stream, std::string_view text) {
    std::FILE* file = stream == Stream::out ? stdout : stderr;
    std::fwrite(text.data(), 1, text.size(), file);
    std::fflush(file);
}

}  // namespace

bool can_redraw() {
    const char* name = std::getenv("TERM");
    return ::isatty(STDERR_FILENO) != 0 && (name == nullptr || std::string_view(name) != "dumb");
}

Document document_for(Stream stream) {
    return Document(Terminal::of(static_cast<int>(stream)).width);
}

void print(const Document& document, Stream stream) {
    write_to(stream, text_of(document, Terminal::of(static_cast<int>(stream)).colour));
}

void say(const std::string& text, Stream stream) {
    Document document = document_for(stream);
    document.paragraph(text, Style::plain, 0);
    print(document, stream);
}

StatusLine::StatusLine(std::string text) : text_(std::move(text)), thread_([this] { animate(); }) {}

StatusLine::~StatusLine() {
    {
        const std::lock_guard lock(mutex_);
        done_ = true;
        erase();
    }
    wake_.notify_one();
    thread_.join();
}

void StatusLine::set(std::string text) {
    const std::lock_guard lock(mutex_);
    text_ = std::move(text);
}

void StatusLine::print(const Document& document) {
    const std::lock_guard lock(mutex_);
    erase();
    report::print(document);
}

void StatusLine::erase() {
    if (on_screen_) write_to(Stream::error, "\r\x1b[K");
    on_screen_ = false;
}

void StatusLine::animate() {
    using namespace std::chrono;
    constexpr std::array<const char*, 8> frames{"⠋ ", "⠙ ", "⠹ ", "⠼ ", "⠴ ", "⠦ ", "⠧ ", "⠇ "};
    const bool redraws = can_redraw();
    const milliseconds interval = redraws ? 120ms : 10s;
    const auto start = steady_clock::now();

    std::unique_lock lock(mutex_);
    for (std::size_t frame = 0; !wake_.wait_for(lock, interval, [this] { return done_; }); ++frame) {
        const auto elapsed = duration_cast<seconds>(steady_clock::now() - start).count();
        Document document = document_for(Stream::error);
        document.line({{redraws ? frames.at(frame % frames.size()) : "", Style::cyan},
                       {text_ + (elapsed >= 3 ? " (" + std::to_string(elapsed) + " s)" : ""), Style::faint}},
                      0);
        const std::string line = text_of(document, Terminal::of(STDERR_FILENO).colour);
        write_to(Stream::error, redraws ? "\r" + line.substr(0, line.size() - 1) + "\x1b[K" : line);
        on_screen_ = redraws;
    }
}

}  // namespace warpbook::report
