// Running a plan: where its elements lie, and what to say if they are not there.
#include <fmt/format.h>

#include "base/words.hpp"
#include "simulator/libraries/cufft/cufft.hpp"
#include "simulator/libraries/loops/fourier.hpp"

namespace warpbook::simulator::libraries::cufft {
namespace {

bool is_real(Number number) {
    return parts_of(number) == 1;
}

// The input or the output of one call.
class Operand {
public:
    Operand(const Transform& transform, Direction direction, const void* start, bool in_place)
        : transform_(transform),
          reads_(direction == Direction::load),
          pointer_(start, reads_ ? transform.type->input : transform.type->output),
          halved_(!is_real(pointer_.number) && transform.type->input != transform.type->output),
          padded_(is_real(pointer_.number) && in_place),
          counts_(transform.lengths),
          embedding_(reads_ ? transform.input : transform.output) {
        const std::int64_t kept = counts_.back() / 2 + 1;
        if (halved_) counts_.back() = kept;
        if (!embedding_.lengths.empty()) return;
        embedding_ = {counts_, 1, 1};
        if (padded_) embedding_.lengths.back() = 2 * kept;
        for (const std::int64_t length : embedding_.lengths) embedding_.distance *= length;
    }

    // An array has three axes, so a batch in three dimensions takes one for each transform.
    std::vector<Array> arrays() const {
        Array array{reads_ ? "input" : "output", pointer_, shape()};
        array.if_too_long = explain_layout();
        if (padded_) array.if_unwritten = {"uninitialized/padding", explain_layout()};
        const std::array axes{&array.inner, &array.outer, &array.batch};
        std::int64_t stride = embedding_.stride;
        for (std::size_t axis = 0; axis < counts_.size(); ++axis) {
            *axes[axis] = {counts_.rbegin()[axis], stride};
            stride *= embedding_.lengths.rbegin()[axis];
        }
        if (counts_.size() < axes.size()) array.batch = {transform_.batch, embedding_.distance};
        std::vector<Array> all(counts_.size() < axes.size() ? 1 : transform_.batch, array);
        for (std::size_t i = 0; i < all.size(); ++i) all[i].pointer = pointer_ + i * embedding_.distance;
        return all;
    }

private:
    // "2 transforms, each of 4 rows of 3 complex numbers"
    std::string shape() const {
        std::string text =
            counted(counts_.back(), is_real(pointer_.number) ? "real number" : "complex number");
        if (counts_.size() > 1) text = counted(counts_.rbegin()[1], "row") + " of " + text;
        if (counts_.size() > 2) text = counted(counts_.front(), "plane") + " of " + text;
        return transform_.batch == 1 ? text
                                     : fmt::format("{} transforms, each of {}", transform_.batch, text);
    }

    std::string explain_layout() const {
        const std::int64_t length = transform_.lengths.back();
        std::string text = fmt::format("Each of these takes {} bytes.", bytes_of(pointer_.number));
        if (halved_) {
            text +=
                fmt::format(" The spectrum of a row of {0} real numbers has {0} / 2 + 1 = {1} complex ones.",
                            length, counts_.back());
        } else if (padded_) {
            text = fmt::format(
                "In place, each row of {0} real numbers must be padded to 2 × ({0} / 2 + 1) = {1}, to make "
                "room for its spectrum. A separate buffer for the output needs no padding.",
                length, 2 * (length / 2 + 1));
        }
        if (counts_.size() > 1 && (halved_ || padded_))
            text +=
                " A plan's last size is the length of a row: for a picture, give the height and then the "
                "width.";
        return text;
    }

    const Transform& transform_;
    bool reads_;
    Pointer pointer_;
    bool halved_;
    bool padded_;
    Indices counts_;
    Embedding embedding_;
};

// All is read before anything is written, since the two may be the same memory.
void run_transform(Access& access, const Transform& transform, const void* from, const void* to, int sign) {
    const std::vector<Array> inputs = Operand(transform, Direction::load, from, from == to).arrays();
    const std::vector<Array> outputs = Operand(transform, Direction::store, to, from == to).arrays();
    for (const Array& input : inputs) access.require_present(input, Direction::load);
    for (const Array& output : outputs) access.require_present(output, Direction::store);
    const bool to_real = is_real(transform.type->output);
    std::vector<Values> results;
    for (const Array& input : inputs) {
        // A loop that only times the transform does not mind what it is given.
        if (to_real) access.accept_clobbered(input);
        Values values = access.read(input);
        results.push_back(to_real ? signal_of(std::move(values), transform.lengths)
                          : is_real(transform.type->input)
                              ? spectrum_of(values, transform.lengths)
                              : complex_transform(std::move(values), transform.lengths, sign));
    }
    // NVIDIA warns of this in one dimension too, but there a GPU was seen to leave the input alone.
    for (const Array& input : inputs) {
        if (to_real && from != to && transform.lengths.size() > 1) access.clobber(input);
    }
    for (std::size_t i = 0; i < outputs.size(); ++i) access.write(outputs[i], results[i]);
}

// cuFFT takes only the direction from the call. If that suits the plan, it finds nothing wrong.
void check_type(const LibraryCall& call, const Plan& plan, const TransformType& planned,
                const TransformType& called, int sign) {
    if (&planned == &called) return;
    report::Finding finding = wording::finding_for_call(
        "api-misuse/library-plan-type", "The plan is for another kind of transform",
        fmt::format("{} needs a plan of the type {}, and this one was made for {}. A plan serves one type: "
                    "the way from real numbers to a spectrum and the way back each need their own.",
                    called.executor, called.name, planned.name),
        {{call.cuda.sources().position(plan.planned_at), "planned here"}});
    if (is_real(sign == CUFFT_FORWARD ? planned.output : planned.input))
        call.refuse(CUFFT_INVALID_VALUE, std::move(finding));
    finding.message += "\nThe call returns CUFFT_SUCCESS all the same.";
    call.cuda.report(std::move(finding));
}

cufftResult execute(cufftType code, cufftHandle handle, const void* from, const void* to, int sign) {
    const TransformType& type = *type_for(code);
    return enter(type.executor, handle, [&](LibraryCall& call, const Plan& plan) {
        const Transform& transform = transform_of(call, plan);
        check_type(call, plan, *transform.type, type, sign);
        call.require(sign == CUFFT_FORWARD || sign == CUFFT_INVERSE,
                     fmt::format("direction is {} and must be CUFFT_FORWARD or CUFFT_INVERSE.", sign));
        const std::int64_t alignment = std::max(bytes_of(type.input), bytes_of(type.output));
        call.require((runtime::address_of(from) | runtime::address_of(to)) % alignment == 0,
                     "api-misuse/library-alignment",
                     fmt::format("The input and the output must both start at a multiple of {} bytes, the "
                                 "size of a complex number, even if they are real.",
                                 alignment));
        call.require(plan.allocates || plan.work_area, "api-misuse/library-work-buffer",
                     "The plan was told not to allocate its work area. Give it one with cufftSetWorkArea.",
                     CUFFT_NO_WORKSPACE);
        call.submit(plan, [transform, from, to, sign, area = plan.work_area](Access& access) {
            if (area) access.use_as_scratch(area, transform.work_bytes());
            run_transform(access, transform, from, to, sign);
        });
    });
}

}  // namespace

WARPBOOK_ENTRY cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* input, cufftComplex* output,
                                        int direction) {
    return execute(CUFFT_C2C, plan, input, output, direction);
}

WARPBOOK_ENTRY cufftResult cufftExecR2C(cufftHandle plan, cufftReal* input, cufftComplex* output) {
    return execute(CUFFT_R2C, plan, input, output, CUFFT_FORWARD);
}

WARPBOOK_ENTRY cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* input, cufftReal* output) {
    return execute(CUFFT_C2R, plan, input, output, CUFFT_INVERSE);
}

WARPBOOK_ENTRY cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* input,
                                        cufftDoubleComplex* output, int direction) {
    return execute(CUFFT_Z2Z, plan, input, output, direction);
}

WARPBOOK_ENTRY cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* input,
                                        cufftDoubleComplex* output) {
    return execute(CUFFT_D2Z, plan, input, output, CUFFT_FORWARD);
}

WARPBOOK_ENTRY cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* input,
                                        cufftDoubleReal* output) {
    return execute(CUFFT_Z2D, plan, input, output, CUFFT_INVERSE);
}

}  // namespace warpbook::simulator::libraries::cufft
