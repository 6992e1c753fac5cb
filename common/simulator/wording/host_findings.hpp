// The findings about what the host did. A detector hands over the facts, and gets the cause and the words.
#pragma once

#include <deque>

#include "simulator/wording/operations.hpp"
#include "simulator/wording/source_lines/sources.hpp"

namespace warpbook::simulator::wording {

// host/stream_order.cpp: which wait is missing, and why the waits that are there do not help.

// An access by an operation, and a later one that conflicts with it.
struct Conflict {
    const Operation& earlier;
    Direction first;
    Direction second;
    const machine::Region& region;
    std::uint64_t offset;
    std::uint64_t access_bytes;
};

using SyncCalls = std::deque<SyncCall>;  // The latest first.

report::Finding explain_unordered(Sources& sources, const SyncCalls& sync_calls, const Conflict& conflict,
                                  const Operation& later);
report::Finding explain_host_access(Sources& sources, const SyncCalls& sync_calls, const Conflict& conflict);
report::Finding explain_host_free(Sources& sources, const SyncCalls& sync_calls, const Conflict& conflict);

// "copy", "streams[2]", "stream 3", "default stream"
std::string stream_label(Sources& sources, const StreamName& stream);
// "stream `copy`", "stream 3", "the default stream"
std::string stream_name(Sources& sources, const StreamName& stream);

// host/bad_pointers.cpp

// How code on the host uses memory. A signal does not say.
enum class HostUse : std::uint8_t { read, write, compare, copy_from, unknown };

struct HostAccess {
    std::uint64_t address;
    std::uint64_t bytes;
    HostUse use;
};

// `region` is the one that the address lies in or near, if there is one.
report::Finding explain_device_pointer(Sources& sources, const HostAccess& access,
                                       const machine::Region* region);
report::Finding explain_freed_or_outside(Sources& sources, const HostAccess& access,
                                         const machine::Region& region);

// `region` is managed or pinned.
report::Finding explain_unwritten_read(Sources& sources, const HostAccess& access,
                                       const machine::Region& region);

// host/leaks.cpp

// The allocations that one line has left behind.
struct MemoryLeak {
    report::Position where;
    const machine::Region* first;
    std::int64_t times;
    std::int64_t bytes;
};

struct HandleKind {
    const char* noun;           // "stream"
    const char* destroyer;      // "cudaStreamDestroy"
    bool holds_memory = false;  // As a library's handles and descriptors do.
};

report::Finding explain_memory_leak(Sources& sources, const MemoryLeak& worst, bool is_pooled,
                                    std::span<const MemoryLeak> all);
report::Finding explain_handle_leak(const HandleKind& kind, std::size_t handles,
                                    const report::Position& where);

}  // namespace warpbook::simulator::wording
