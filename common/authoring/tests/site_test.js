// Reads the site as a learner would, from its first page.
const none = (what, faults) => expect(what, [...new Set(faults)].slice(0, 8).join("; "), "");
const root = new URL(".", location).href;
const short = (url) => url.replace(root, "");
const contents = all("#mdbook-sidebar a[href]").map((link) => link.href).filter((url) => !url.includes("#"));

const read = (url) => new Promise((resolve) => {
  const request = new XMLHttpRequest();
  request.open("GET", url);
  request.onloadend = () => resolve(request.response || null);
  request.send();
});

async function followEveryLink() {
  const files = new Map(), pages = new Map(), broken = [], foreign = [];
  for (const url of contents) pages.set(url, new DOMParser().parseFromString(await read(url), "text/html"));
  for (const [from, page] of pages) {
    for (const element of page.querySelectorAll("[href], [src]")) {
      const to = new URL(element.getAttribute("href") ?? element.getAttribute("src"), from);
      const [file, anchor] = to.href.split("#");
      const fault = `${short(from)} -> ${short(to.href)}`;
      if (!file.startsWith(root)) {
        if (!element.matches("a[href^='https://']")) foreign.push(fault);
        continue;
      }
      if (!files.has(file)) files.set(file, pages.has(file) || await read(file) !== null);
      if (!files.get(file) || (anchor && !pages.get(file)?.getElementById(decodeURIComponent(anchor)))) broken.push(fault);
    }
  }
  const linked = all("main a").map((link) => link.href).filter((url) => /\/(chapters|docs)\//.test(url));
  expect("the first page links to the lessons and the manual", linked.length > 25);
  none("each of them is in the contents", linked.filter((url) => !pages.has(url.split("#")[0])));
  none("no link, anchor or image is broken", broken);
  none("nothing is loaded from elsewhere", foreign);
}

async function search(words) {
  one("#mdbook-searchresults").replaceChildren();
  one("#mdbook-searchbar").value = words;
  for (let tries = 0; tries < 100 && !one("#mdbook-searchresults a"); ++tries) {
    one("#mdbook-searchbar").dispatchEvent(new KeyboardEvent("keyup"));
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return all("#mdbook-searchresults a").map((link) => short(link.href).split("?")[0]);
}

async function useTheSearch() {
  one("#mdbook-search-toggle").click();
  for (const [words, page] of [
    ["bank conflict", "chapters/06-shared-memory/README.html"],
    ["cudaMallocPitch", "chapters/08-pitch-allocation/README.html"],
    ["__shfl_down_sync", "chapters/07-reductions/README.html"],
    ["an illegal memory access was encountered", "docs/mistakes.html"],
  ]) {
    const found = await search(words);
    expect(`a search for "${words}" finds its page`, found.slice(0, 5).includes(page) || found);
    none("and no solution or other file", found.filter((url) => url.startsWith("files/")));
    expect("the results fit the window", fits() && one("#mdbook-content").scrollWidth <= one("#mdbook-content").clientWidth);
  }
}

const groundOf = (element) => {
  const colour = getComputedStyle(element).backgroundColor;
  return colour.startsWith("rgba") ? groundOf(element.parentElement) : colour;
};

// How wide each character is in a block, in letters. Nothing is aligned after a ⋮.
function widthsIn(block) {
  const pen = document.createElement("canvas").getContext("2d");
  pen.font = getComputedStyle(block).font;
  return [...new Set(block.textContent.match(/[^\0-\x7f⋮]/gu))]
    .map((sign) => [sign, pen.measureText(sign).width / pen.measureText("m").width]);
}

// Without a ground of its own, a figure's dark ink would lie on the dark theme's.
function isSeeThrough(image) {
  const pen = new OffscreenCanvas(20, 20).getContext("2d");
  pen.drawImage(image, 0, 0, 20, 20);
  return pen.getImageData(1, 1, 18, 18).data.some((value, index) => index % 4 === 3 && value < 250);
}

const flaws = {
  "no page is wider than the window": (page) => [page.documentElement, page.querySelector("#mdbook-content")]
    .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.scrollWidth),
  "the colours follow the system": (page) =>
    [groundOf(page.body)].filter((ground) => (luminance(ground) > 0.5 ? "light" : "dark") !== scheme),
  "all text has contrast": (page) => [...page.querySelectorAll("main *")]
    .filter((element) => [...element.childNodes].some((node) => node.data?.trim()))
    .filter((element) => contrast(getComputedStyle(element).color, groundOf(element)) < 4.5)
    .map((element) => `${element.localName}.${element.className}`),
  "figures are drawn, and large enough to read": (page) => [...page.querySelectorAll("main img[src$='.svg']")]
    .filter((image) => image.naturalWidth === 0 || image.width < 0.8 * image.naturalWidth).map((image) => image.src),
  "figures have a ground": (page) =>
    [...page.querySelectorAll("main img")].filter(isSeeThrough).map((image) => image.src),
  "drawings in text stay aligned": (page) => [...page.querySelectorAll("pre code.language-text")]
    .flatMap(widthsIn).filter(([, letters]) => Math.abs(letters - 1) > 0.02),
  "CUDA's words are highlighted": (page) => [...page.querySelectorAll("code.language-cpp")]
    .filter((code) => /^__global__/m.test(code.textContent) && !code.innerHTML.includes('keyword">__global__<'))
    .map((code) => code.textContent.split("\n")[0]),
};

async function lookAtThePages() {
  const frame = document.body.appendChild(document.createElement("iframe"));
  frame.style = `position: fixed; inset: 0; border: 0; width: ${width}px; height: 800px`;
  const found = Object.fromEntries(Object.keys(flaws).map((what) => [what, []]));
  for (const url of contents.filter((url) => !url.includes("/files/") || /files\/README|\/transpose/.test(url))) {
    await new Promise((resolve) => Object.assign(frame, { onload: resolve, src: url }));
    for (const [what, find] of Object.entries(flaws))
      found[what].push(...find(frame.contentDocument).map((flaw) => `${short(url)}: ${flaw}`));
  }
  for (const [what, faults] of Object.entries(found)) none(what, faults);
}

if (scheme === "light") await followEveryLink();
await useTheSearch();
await lookAtThePages();
