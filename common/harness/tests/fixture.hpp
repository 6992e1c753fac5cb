// A session whose messages are kept, and whose end is an exception.
#pragma once

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "fake_gpu.hpp"
#include "harness/harness.hpp"
#include "harness/session/session.hpp"

using namespace warpbook;
using namespace warpbook::harness;

class Fixture : public MessageSink {
public:
    explicit Fixture(Settings settings = {.run = Run::measure}) : session(std::move(settings), *this) {
        gpu = {};
    }

    void send(const report::Message& message) override { messages.push_back(message); }
    void end(int exit_code) override { throw Ended{exit_code}; }

    template <typename Message>
    std::vector<Message> sent() const {
        std::vector<Message> found;
        for (const report::Message& message : messages) {
            if (const auto* one = std::get_if<Message>(&message)) found.push_back(*one);
        }
        return found;
    }

    // "passed", "not judged: REASON" or "KIND: TITLE: MESSAGE". The finding itself is kept in `finding`.
    std::string verdict(Work work) {
        try {
            work();
            session.fail_if_deferred();
            return "passed";
        } catch (const Ended& ended) {
            if (ended.exit_code == 2) return "not judged: " + sent<report::NotJudged>().back().reason;
            finding = sent<report::Finding>().back();
            return text(report::name_of(finding.kind()), ": ", finding.title, ": ", finding.message);
        }
    }

    std::vector<report::Message> messages;
    report::Finding finding;
    Session session;

private:
    struct Ended {
        int exit_code;
    };
};

// doctest compares a Contains only with its own strings.
#define CHECK_SAYS(verdict, words) \
    CHECK(doctest::String(std::string(verdict).c_str()) == doctest::Contains(words))
