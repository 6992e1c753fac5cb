#include "simulator/libraries/library_call.hpp"

#include <fmt/format.h>

#include <deque>

#include "simulator/machine/addresses.hpp"
#include "simulator/runtime/capture.hpp"

namespace warpbook::simulator::libraries {
namespace {

using report::Kind;
using Use = runtime::HostWatch::Use;

struct Refusal {
    int status;
};

struct Object {
    const ObjectKind* kind;
    std::any value;  // Empty once it is destroyed.
    machine::HostStack created_at;
    machine::HostStack destroyed_at{};
};

// Far from the numbers that stand for streams and events, and from any address.
constexpr std::uint64_t first_object = 0x7B1A'0000'0000'0000;

// Never destroyed, since static destructors still call the libraries.
std::deque<Object>& objects() {
    static auto* const all = new std::deque<Object>;
    return *all;
}

Object* object_for(const void* handle) {
    const std::uint64_t number = runtime::address_of(handle) - first_object;
    return number < objects().size() ? &objects()[number] : nullptr;
}

}  // namespace

int LibraryCall::enter(const Library& library, const char* name,
                       const std::function<void(LibraryCall&)>& body, runtime::Needs needs) {
    int status = 0;
    const auto run = [&](runtime::Call& cuda) {
        try {
            LibraryCall call(cuda, library);
            body(call);
        } catch (const Refusal& refusal) {
            status = refusal.status;
        }
    };
    return runtime::enter(name, run, needs) == cudaSuccess ? status : library.execution_failed;
}

void LibraryCall::refuse(int status, report::Finding finding) const {
    const char* const name = library.status_name(status);
    finding.message += status == 0 ? fmt::format("\nThe library does not notice, and returns {}.", name)
                                   : fmt::format("\nThe call does nothing, and returns {}.", name);
    cuda.report(std::move(finding));
    throw Refusal{status};
}

void LibraryCall::require(bool condition, std::string_view complaint, int status) const {
    if (!condition)
        refuse(status,
               {Kind::api_misuse, fmt::format("Bad call of {}", cuda.name), {}, std::string(complaint)});
}

void LibraryCall::require(bool condition, std::string_view complaint) const {
    require(condition, complaint, library.invalid_value);
}

void LibraryCall::require_at_least(const char* name, std::int64_t value, std::int64_t least,
                                   std::string_view why) const {
    require(value >= least, fmt::format("{} is {} and must be at least {}{}{}.", name, value, least,
                                        why.empty() ? "" : ": ", why));
}

void LibraryCall::require_sizes(std::initializer_list<std::pair<const char*, std::int64_t>> sizes) const {
    for (const auto& [name, size] : sizes) require_at_least(name, size, 0);
}

const void* LibraryCall::numbered(int handle) {
    return reinterpret_cast<const void*>(first_object + handle - 1);
}

int LibraryCall::number_of(const void* handle) {
    return static_cast<int>(runtime::address_of(handle) - first_object + 1);
}

void* LibraryCall::add_object(const ObjectKind& kind, std::any object, const void* variable) const {
    void* const handle = reinterpret_cast<void*>(first_object + objects().size());
    objects().push_back({&kind, std::move(object), cuda.stack});
    cuda.runtime.handles.created(handle, {kind.noun, kind.destroyer, true}, cuda.stack, variable);
    return handle;
}

std::any& LibraryCall::find_object(const ObjectKind& kind, const char* name, const void* handle) const {
    Object* object = object_for(handle);
    const int status = std::string_view(name) == "handle" || std::string_view(name) == "plan"
                           ? library.bad_handle
                           : library.invalid_value;
    require(object != nullptr && object->kind == &kind,
            fmt::format("The {} that {} was given does not come from {}. Was it ever created?", name,
                        cuda.name, kind.creator),
            status);
    if (object->value.has_value()) return object->value;
    detectors::Sources& sources = cuda.runtime.sources;
    refuse(status, {Kind::use_after_free,
                    fmt::format("Use of a destroyed {}", kind.noun),
                    {},
                    fmt::format("The {} that {} was given had already been destroyed.", name, cuda.name),
                    {{sources.position(object->created_at), "created here"},
                     {sources.position(object->destroyed_at), "destroyed here"}}});
}

void LibraryCall::destroy(const ObjectKind& kind, const void* handle) const {
    const std::string_view noun = kind.noun;
    find_object(kind,
                noun.ends_with("handle") ? "handle"
                : noun.ends_with("plan") ? "plan"
                                         : "descriptor",
                handle)
        .reset();
    object_for(handle)->destroyed_at = cuda.stack;
    cuda.runtime.handles.destroyed(handle);
}

void LibraryCall::require_on_host(const char* name, const void* pointer, std::size_t bytes, Use use) const {
    require(pointer != nullptr, fmt::format("{} was given a null pointer for its {}.", cuda.name, name));
    const auto finding = cuda.runtime.host_watch.accessed(runtime::address_of(pointer), bytes, use);
    if (!finding) return;
    if (finding->kind() == Kind::device_pointer || finding->kind() == Kind::use_after_free)
        cuda.runtime.reporter.report_and_exit(*finding);
    cuda.runtime.reporter.report(*finding);
}

void LibraryCall::require_host_scalar(const char* name, Pointer pointer, Use use) const {
    if (machine::addresses::is_device(pointer.address())) {
        cuda.runtime.reporter.report_and_exit(
            {Kind::device_pointer, "The pointer mode does not fit", cuda.position(),
             fmt::format(
                 "{0} is on the device and the pointer mode is host, so {1} {2} it from the CPU, which "
                 "crashes.\nFirst call {3} with {4}DEVICE, or keep {0} in a variable on the host.",
                 name, cuda.name, use == Use::write ? "writes" : "reads", library.mode_setter,
                 library.mode_prefix)});
    }
    require_on_host(name, pointer.start, bytes_of(pointer.number), use);
}

Array LibraryCall::device_scalar(const char* name, Pointer pointer) const {
    require(pointer.start != nullptr,
            fmt::format("{} was given a null pointer for its {}.", cuda.name, name));
    Array array = packed(name, pointer, 1);
    array.if_on_host = fmt::format(
        "{0} is on the host and the pointer mode is device, so {1} looks for it from the GPU, which cannot "
        "reach "
        "it.\nThe mode stays with the handle, and holds for every scalar of every call. Keep {0} in device "
        "memory, "
        "or first call {2} with {3}HOST.",
        name, cuda.name, library.mode_setter, library.mode_prefix);
    return array;
}

Scalar LibraryCall::scalar(const Context& context, const char* name, Pointer pointer) const {
    if (context.scalars_on_device) return {.on_device = device_scalar(name, pointer)};
    require_host_scalar(name, pointer, Use::read);
    return {load(pointer)};
}

void LibraryCall::submit_for_result(const Context& context, const char* name, Pointer result,
                                    const std::function<double(Access&)>& routine) const {
    if (context.scalars_on_device) {
        return submit(context, [routine, place = device_scalar(name, result)](Access& access) {
            access.write(place, Values{routine(access)});
        });
    }
    double value = 0;
    submit_and_wait(context, [&](Access& access) { value = routine(access); });
    store_on_host(name, result, value);
}

void LibraryCall::store_on_host(const char* name, Pointer pointer, double value) const {
    require_host_scalar(name, pointer, Use::write);
    store(pointer, value);
}

void LibraryCall::submit(const Context& context, Routine routine) const {
    require(
        context.device == cuda.device,
        fmt::format("{0} was called on device {1}, the current one, with a handle that was created on device "
                    "{2}. A handle stays with its device: create one for each, after cudaSetDevice.",
                    cuda.name, cuda.device, context.device),
        library.execution_failed);
    const auto run = [routine = std::move(routine)](runtime::Call& running) {
        return Access::perform(running, routine);
    };
    cuda.runtime.submit(cuda, cuda.stream(context.stream),
                        {.what = cuda.name, .run = run, .stream_setter = library.stream_setter});
}

void LibraryCall::submit_and_wait(const Context& context, Routine routine) const {
    const runtime::Stream& stream = cuda.stream(context.stream);
    runtime::forbid_if_captured(cuda, stream);
    submit(context, std::move(routine));
    cuda.runtime.wait(cuda, stream);
}

void LibraryCall::wait_for_device() const {
    cuda.runtime.wait(cuda, cuda.runtime.streams.everything_on(cuda.device));
}

}  // namespace warpbook::simulator::libraries
