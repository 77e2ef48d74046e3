// A concordance's lines and its search, for the report and the explorer. All text goes in as text.
function make(tag, values = {}, ...children) {
  const element = Object.assign(document.createElement(tag), values);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

// One pattern for each word, or each phrase in quotation marks. A star stands for any letters.
function searchPatterns(query) {
  const terms = [...query.replace(/[“”„«»]/g, '"').matchAll(/"([^"]+)"?|[^\s"]+/g)];
  return terms.map(([word, phrase]) => {
    const term = (phrase ?? word).trim();
    const literal = term.replace(/[\\^$.+?()[\]{}|/]/g, "\\$&").replace(/['‘’]/g, "['‘’]");
    const source = literal.replace(/\s+/g, "\\s+").replace(/\*+/g, "[\\p{L}\\p{N}]*");
    const edge = "[\\p{L}\\p{M}\\p{N}]";
    return new RegExp(UNSPACED.test(term) ? source : `(?<!${edge})${source}(?!${edge})`, "giu");
  });
}

// A usage is {left, word, right, source}. Whatever the patterns match is marked too.
function markedSentence({ left, word, right }, patterns = []) {
  const text = left + word + right;
  const spans = patterns.flatMap((pattern) => [...text.matchAll(pattern)].map((m) => [m.index, m.index + m[0].length]));
  const cuts = [...new Set([0, left.length, left.length + word.length, text.length, ...spans.flat()])];
  return cuts.sort((a, b) => a - b).slice(1).map((end, number) => {
    const start = cuts[number];
    const isFound = spans.some(([first, last]) => first <= start && end <= last);
    const isWord = start >= left.length && end <= left.length + word.length;
    const className = [isWord && "target", isFound && "found"].filter(Boolean).join(" ");
    return className ? make("mark", { className }, text.slice(start, end)) : text.slice(start, end);
  });
}

const quotationOf = ({ left, word, right, source }) => `“${left}${word}${right}” (${source})`;

function copyButton(usage) {
  const button = make("button", { className: "copy", title: "Copy the quotation with its reference" }, "Copy");
  button.onclick = async (event) => {
    event.stopPropagation();
    await navigator.clipboard.writeText(quotationOf(usage));
    button.textContent = "Copied";
  };
  return button;
}

function usageLine(usage, patterns, ...details) {
  return make(
    "li",
    { className: "usage" },
    make("p", { dir: "auto" }, markedSentence(usage, patterns)),
    make("div", { className: "source" }, make("cite", {}, usage.source), details, copyButton(usage)),
  );
}
