// A concordance's lines, for the report and the explorer. All text goes in as text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, values = {}, ...children) {
  const element = Object.assign(document.createElement(tag), values);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

// Where a text has this one, in any case.
export function spansOf(sought, text) {
  const literal = new RegExp(sought.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "giu");
  return sought ? [...text.matchAll(literal)].map((match) => [match.index, match.index + match[0].length]) : [];
}

// A usage is {left, word, right, source}. Any text that was sought is marked too.
export function markedSentence({ left, word, right }, sought = "") {
  const text = left + word + right;
  const spans = spansOf(sought, text);
  const cuts = [...new Set([0, left.length, left.length + word.length, text.length, ...spans.flat()])];
  return cuts
    .sort((a, b) => a - b)
    .slice(1)
    .map((end, number) => {
      const start = cuts[number];
      const isFound = spans.some(([first, last]) => first <= start && end <= last);
      const isWord = start >= left.length && end <= left.length + word.length;
      const className = [isWord && "target", isFound && "found"].filter(Boolean).join(" ");
      return className ? make("mark", { className }, text.slice(start, end)) : text.slice(start, end);
    });
}

const quotationOf = ({ left, word, right, source }) => `“${left}${word}${right}” (${source})`;

export function copyButton(usage) {
  const button = make("button", { className: "copy", title: "Copy the quotation with its reference" }, "Copy");
  button.onclick = async (event) => {
    event.stopPropagation();
    await navigator.clipboard.writeText(quotationOf(usage));
    button.textContent = "Copied";
  };
  return button;
}

export function usageLine(usage, sought, ...details) {
  return make(
    "li",
    { className: "usage" },
    make("p", { dir: "auto" }, markedSentence(usage, sought)),
    make("div", { className: "source" }, make("cite", {}, usage.source), details, copyButton(usage)),
  );
}
