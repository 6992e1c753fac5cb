# shellcheck shell=bash
# What chapter 20 needs of Python: PyTorch for its operators, and the libraries that read GPT-2.

# provide_python NAME TEST PACKAGE...: does nothing if TEST passes for the Python of .env-NAME or for the user's own.
provide_python() {
    if is_sound ".env-$1" && "$2" ".env-$1/bin/python3" || "$2" python3; then return; fi
    require_conda && make_environment ".env-$1" "${@:3}"
}

has_pytorch() { "$1" -B common/pytorch/locate.py &>/dev/null; }
has_cuda_pytorch() { [[ -n $("$1" -B common/pytorch/locate.py 2>/dev/null | sed -n 3p) ]]; }

provide_pytorch() {
    if [[ $(nvidia-smi -L 2>/dev/null) == GPU* ]]; then
        provide_python pytorch has_cuda_pytorch 'pytorch-gpu>=2.7' numpy "cuda-version<$(($(newest_cuda_for_card) + 1))"
    else
        provide_python pytorch has_pytorch 'pytorch-cpu>=2.7' 'libtorch=*=cpu_generic*' numpy
    fi
}

reads_models() { "$1" -B -c 'import huggingface_hub, numpy, safetensors, tokenizers' &>/dev/null; }

generate_text() {
    local script=chapters/20-pytorch-and-gpt2/generate.py python=python3
    [[ -f $script ]] || fail "This copy of the book does not have $script."
    exclusively provide_python gpt2 reads_models huggingface_hub numpy safetensors tokenizers
    ! is_sound .env-gpt2 || python=.env-gpt2/bin/python3
    exec "$python" -B "$script" ${WARPBOOK_PROMPT+"--prompt=$WARPBOOK_PROMPT"} ${TOKENS:+"--tokens=$TOKENS"} \
        ${WEIGHTS:+"--weights=$WEIGHTS"} ${ANSWER:+"--answer=$ANSWER"}
}
