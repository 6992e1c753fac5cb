// Adds CUDA's own words to the highlighting of C++, and line numbers to whole files, since verdicts name lines.
{
  const cudaWord = new RegExp([
    "(?<keyword>\\b__(?:global|device|host|shared|constant|managed|restrict|forceinline|launch_bounds|align)__\\b|<<<|>>>)",
    "(?<type>\\b(?:dim3|__half2?|half2?|(?:u?char|u?int|float|double)[234]|cu(?:da|blas|sparse)\\w+_t)\\b)",
    "(?<built_in>\\b(?:threadIdx|blockIdx|blockDim|gridDim|warpSize|__[a-z]\\w+|atomic[A-Z]\\w+|cu(?:da|blas|sparse|fft)[A-Z]\\w+)\\b)",
  ].join("|"), "g");

  const textsIn = (node) => node.nodeType === Node.TEXT_NODE ? [node]
    : node.matches(".hljs-comment, .hljs-string, .hljs-meta-string") ? [] : [...node.childNodes].flatMap(textsIn);

  for (const text of [...document.querySelectorAll("code.language-cpp")].flatMap(textsIn)) {
    for (const match of [...text.data.matchAll(cudaWord)].reverse()) {
      const word = new Range(), span = document.createElement("span");
      word.setStart(text, match.index);
      word.setEnd(text, match.index + match[0].length);
      span.className = `hljs-${Object.keys(match.groups).find((kind) => match.groups[kind])}`;
      word.surroundContents(span);
    }
  }

  for (const code of document.querySelectorAll("code.numbered")) {
    const lines = code.textContent.trimEnd().split("\n");
    code.parentElement.dataset.numbers = lines.map((_, index) => index + 1).join("\n");
  }
}
