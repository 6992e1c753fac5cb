// The command's two outputs, and the line that shows that it is still at work.
#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "report/terminal/terminal.hpp"

namespace warpbook::report {

enum class Stream { out = 1, error = 2 };

// Whether standard error is a terminal that can take back what it has shown.
bool can_redraw();

Document document_for(Stream stream);
void print(const Document& document, Stream stream = Stream::out);

// One wrapped paragraph, from the left edge.
void say(const std::string& text, Stream stream = Stream::out);

// While it lives and once it has lasted a moment, says on standard error what is going on: as a spinner on a
// terminal, and elsewhere as a line now and then. Safe from several threads.
class StatusLine {
public:
    explicit StatusLine(std::string text);
    StatusLine(const StatusLine&) = delete;
    StatusLine& operator=(const StatusLine&) = delete;
    ~StatusLine();

    void set(std::string text);

    // Prints to standard output without running into the spinner.
    void print(const Document& document);

private:
    void animate();
    void erase();

    std::mutex mutex_;
    std::condition_variable wake_;
    std::string text_;
    bool on_screen_ = false;
    bool done_ = false;
    std::thread thread_;
};

}  // namespace warpbook::report
