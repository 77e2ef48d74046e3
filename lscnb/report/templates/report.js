import { make, spansOf, usageLine } from "./concordance.js";

const order = new Intl.Collator(undefined, { numeric: true });
const NUMBER = /^\+?(?<value>-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)(?<mark>[†%])?(?: \[(?<low>\S+), (?<high>\S+)\])?$/;
const NO_VALUE = { "": {}, "–": {}, "not run": { mark: "not run" }, undefined: { mark: "undefined" } };

// A numeric cell's value, and any mark or interval, as texts. Other cells have no parts.
function partsOf(text) {
  if (Object.hasOwn(NO_VALUE, text)) return NO_VALUE[text];
  const parts = text.match(NUMBER)?.groups;
  return parts && { ...parts, value: parts.value.replaceAll(",", "") };
}

const number = (text) => parseFloat(partsOf(text)?.value);

// A published value and its difference stay under the row of ours that they belong to.
function rowGroups(body) {
  const groups = [];
  const key = (row) =>
    [...row.cells]
      .slice(0, [...row.cells].findIndex(isSource))
      .map((c) => c.textContent)
      .join();
  const isSource = (cell) => ["ours", "published", "difference"].includes(cell.textContent);
  for (const row of body.rows) {
    const last = groups.at(-1);
    row.className && last && key(row) === key(last[0]) ? last.push(row) : groups.push([row]);
  }
  return groups;
}

function sortOnClick(header) {
  header.tabIndex = 0;
  header.onkeydown = (event) => event.key === "Enter" && header.click();
  header.onclick = () => {
    const sign = header.ariaSort === "ascending" ? -1 : 1;
    for (const other of header.parentNode.children) other.ariaSort = null;
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    const body = header.closest("table").tBodies[0];
    const text = ([row]) => row.cells[header.cellIndex].textContent;
    const compare = (one, other) => {
      const [a, b] = [number(text(one)), number(text(other))];
      if (Number.isNaN(a) !== Number.isNaN(b)) return Number.isNaN(a) ? 1 : -1;
      return sign * (Number.isNaN(a) ? order.compare(text(one), text(other)) : a - b);
    };
    body.append(...rowGroups(body).sort(compare).flat());
  };
}

// A column of numbers keeps only numbers, and gets further columns for its marks and intervals.
function splitColumn([name, ...texts]) {
  const cells = texts.map(partsOf);
  if (!cells.every(Boolean)) return [[name, ...texts]];
  const parts = ["value", ...["low", "high", "mark"].filter((part) => cells.some((cell) => cell[part]))];
  return parts.map((part) => [part === "value" ? name : `${name} ${part}`, ...cells.map((cell) => cell[part] ?? "")]);
}

function asCsv(rows) {
  // An apostrophe keeps a spreadsheet from running a cell as a formula.
  const quoted = (text) => `"${/^\s*[=+\-@]/.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
  const cell = (text) => (/^(-?\d+(\.\d+)?)?$/.test(text) ? text : quoted(text));
  const columns = [...rows[0].cells].flatMap((_, place) =>
    splitColumn(rows.map((row) => row.cells[place]?.textContent ?? "")),
  );
  return `\ufeff${rows.map((_, line) => `${columns.map((column) => cell(column[line])).join(",")}\r\n`).join("")}`;
}

function offerDownload(figure, rows) {
  const caption = figure.querySelector("figcaption").textContent;
  const download = `${
    caption
      .match(/[\p{L}\p{N}]+/gu)
      ?.slice(0, 8)
      .join("-") ?? "table"
  }.csv`;
  const link = make("a", { className: "download", href: "#", download }, "Download this table (CSV)");
  link.onclick = () => {
    link.href = URL.createObjectURL(new Blob([asCsv(rows())], { type: "text/csv" }));
  };
  figure.querySelector(".scroll").after(link);
}

const MENUS = ["word", "sense", "period", "author"];
const PAGE = 50;

function usagesIn(table) {
  const names = [...table.tHead.rows[0].cells].map((cell) => cell.textContent.toLowerCase().replace("lemma", "word"));
  return [...table.tBodies[0].rows].map((row) => {
    const about = Object.fromEntries([...row.cells].map((cell, column) => [names[column], cell.textContent]));
    const mark = row.querySelector("mark");
    const date = about.date ?? about.year ?? about.period;
    const work = about.title ?? (about.author ? "" : about.document); // an id adds nothing to an author and a date
    return {
      about,
      row,
      left: mark.previousSibling?.textContent ?? "",
      word: mark.textContent,
      right: mark.nextSibling?.textContent ?? "",
      source: [about.author, work, date].filter(Boolean).join(", "),
      year: parseInt(about.year ?? date?.match(/-?\d{3,4}/), 10),
    };
  });
}

// Puts a concordance in a table's place. Returns a function that sets its filters.
function concordanceFrom(table) {
  const figure = table.closest("figure");
  const usages = usagesIn(table).sort((one, other) => one.year - other.year || 0);
  const search = make("input", { type: "search", placeholder: "has this text", ariaLabel: "text" });
  const menus = MENUS.filter((name) => name in (usages[0]?.about ?? {})).map((name) =>
    make("select", { ariaLabel: name }),
  );
  const years = ["from year", "to year"].map((name) =>
    make("input", { type: "number", placeholder: name, ariaLabel: name }),
  );
  const status = make("span", { className: "meta", role: "status" });
  const list = make("ol", { className: "usages" });
  const more = make("button", { className: "more" }, "Show more");
  let fitting = usages;

  const showMore = () => {
    const page = fitting.slice(list.children.length, list.children.length + PAGE);
    list.append(...page.map((usage) => usageLine(usage, search.value, make("span", {}, usage.about.sense))));
    more.hidden = list.children.length === fitting.length;
    const chosen = [search, ...menus, ...years]
      .filter((control) => control.value)
      .map((control) => `${control.ariaLabel}: ${control.value}`);
    const shown = more.hidden ? "" : ` The first ${list.children.length} are shown.`;
    status.textContent = `${fitting.length} of ${usages.length} usages${chosen.length ? `, filtered by ${chosen.join("; ")}` : ""}.${shown}`;
  };
  const apply = (wanted = (menu) => menu.value) => {
    fitting = usages;
    for (const menu of menus) {
      // Each menu lists what the ones before it leave.
      const [name, value] = [menu.ariaLabel, wanted(menu)];
      const options = [...new Set([...fitting.map((usage) => usage.about[name]), value])]
        .filter(Boolean)
        .sort(order.compare);
      menu.replaceChildren(new Option(`any ${name}`, ""), ...options.map((option) => new Option(option, option)));
      menu.value = value;
      fitting = fitting.filter((usage) => !value || usage.about[name] === value);
    }
    const [first, last] = years.map((box) => box.valueAsNumber);
    const isFound = ({ left, word, right }) => !search.value || spansOf(search.value, left + word + right).length;
    fitting = fitting.filter((usage) => !(usage.year < first || usage.year > last) && isFound(usage));
    list.replaceChildren();
    showMore();
  };

  const bar = make(
    "div",
    { className: "filters" },
    search,
    menus,
    usages.some((usage) => usage.year) ? years : [],
    status,
  );
  // Another word has other senses.
  bar.oninput = ({ target }) =>
    apply((menu) =>
      target === menus[0] && menus[0].ariaLabel === "word" && menu.ariaLabel === "sense" ? "" : menu.value,
    );
  more.onclick = showMore;
  offerDownload(figure, () => [table.rows[0], ...fitting.map((usage) => usage.row)]);
  table.parentNode.before(bar);
  table.replaceWith(list, more);
  apply();
  return (filters) => {
    for (const box of [search, ...years]) box.value = "";
    apply((menu) => filters[menu.ariaLabel] ?? "");
    figure.scrollIntoView();
  };
}

function addWordFinder(finder) {
  const read = (kind) => JSON.parse(finder.querySelector(`script.${kind}`)?.textContent ?? "[]");
  const box = make("input", {
    type: "search",
    id: "look-up",
    placeholder: "Look up any word",
    ariaLabel: "Look up any word",
  });
  const answer = make("div", { className: "answer", role: "status" });
  const get = (table, key) => (Object.hasOwn(table, key) ? table[key] : undefined);
  let words, quotations;

  const entryOf = (lemma) => {
    const entry = get(words.entries, lemma);
    const title = make("h4", {}, lemma);
    if (entry?.card) {
      const copy = document.importNode(document.getElementById(entry.card), true);
      copy.id = "";
      copy.classList.remove("folded");
      return copy;
    }
    if (entry) {
      const lines = quotations
        .filter(([of]) => of === lemma)
        .map(([, left, word, right, source]) => usageLine({ left, word, right, source }, ""));
      const row = (tag, first, cells) =>
        make(
          "tr",
          {},
          make("th", {}, first),
          cells.map((cell) => make(tag, {}, cell)),
        );
      const rates = make(
        "div",
        { className: "rates" },
        make("table", {}, row("th", "", words.periods), row("td", words.unit, entry.frequency)),
      );
      return make("div", {}, title, make("p", {}, entry.text), rates, make("ol", { className: "usages" }, lines));
    }
    const [reason, counts] = Object.entries(words.reasons).find(([, listed]) => Object.hasOwn(listed, lemma)) ?? [];
    return (
      reason && make("div", {}, title, make("p", {}, `${reason} Occurrences: ${counts[lemma].toLocaleString("en")}.`))
    );
  };
  box.oninput = () => {
    words ??= read("words");
    quotations ??= read("sentence");
    const typed = box.value.trim();
    const lower = typed.toLowerCase();
    const [times, ...lemmas] = get(words.forms, lower) ?? [];
    const written =
      times &&
      make(
        "p",
        {},
        `The form “${lower}” occurs ${times.toLocaleString("en")} times, and is counted under ${lemmas.join(" and ")}.`,
      );
    const entries = [written, ...[...new Set([...lemmas, typed, lower])].map(entryOf)].filter(Boolean);
    const parts = [...new Set(lower.match(/[\p{L}\p{M}]{2,}/gu))].flatMap(
      (part) => get(words.forms, part)?.slice(1) ?? [],
    );
    const absent = [make("p", {}, `“${typed}” ${words.absent}.`), ...parts.map(entryOf).filter(Boolean)];
    answer.replaceChildren(...(entries.length || !typed ? entries : absent));
  };
  document.querySelector("header").append(make("div", { className: "finder" }, box, answer));
  for (const link of document.querySelectorAll('a.word[href="#look-up"]')) {
    link.addEventListener("click", () => {
      box.value = link.textContent;
      box.dispatchEvent(new Event("input"));
    });
  }
}

for (const chart of document.querySelectorAll(".card svg.chart")) {
  const download = `${chart.closest(".card").querySelector("h4").textContent}.svg`;
  chart.parentNode.append(
    make("a", { className: "download save-chart", href: "#", download }, "Download this figure (SVG)"),
  );
}
addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLAnchorElement && target.matches(".save-chart"))) return;
  const svg = new XMLSerializer().serializeToString(target.parentNode.querySelector("svg"));
  target.href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
});

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const folded = [...document.querySelectorAll("details:not([open]):has(.ranked)")];
  for (const list of folded) list.setAttribute("open", "");
  const fold = () => {
    for (const list of folded) list.removeAttribute("open");
  };
  addEventListener("afterprint", fold, { once: true });
});

const concordance = document.querySelector("#the-concordance ~ figure.sentences table");
if (concordance) {
  const show = concordanceFrom(concordance);
  const follow = () =>
    location.hash.startsWith("#usages?") && show(Object.fromEntries(new URLSearchParams(location.hash.slice(8))));
  addEventListener("hashchange", follow);
  addEventListener(
    "click",
    ({ target }) =>
      target instanceof Element && target.closest("a")?.getAttribute("href") === location.hash && follow(),
  );
  follow();
}
document.querySelectorAll("thead th").forEach(sortOnClick);
for (const table of document.querySelectorAll("figure table"))
  offerDownload(table.closest("figure"), () => [...table.querySelectorAll("tr")]);
document.querySelectorAll("section .finder").forEach(addWordFinder);
