const order = new Intl.Collator(undefined, { numeric: true });
const make = (tag, values) => Object.assign(document.createElement(tag), values);
const number = (text) => (/^[+-]?[\d,.]+[†%]?$/.test(text) ? parseFloat(text.replaceAll(",", "")) : NaN);

function sortOnClick(header) {
  header.tabIndex = 0;
  header.onkeydown = (event) => event.key === "Enter" && header.click();
  header.onclick = () => {
    const sign = header.ariaSort === "ascending" ? -1 : 1;
    for (const other of header.parentNode.children) other.ariaSort = null;
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    const body = header.closest("table").tBodies[0];
    const text = (row) => row.cells[header.cellIndex].textContent;
    const compare = (one, other) => {
      const [a, b] = [number(text(one)), number(text(other))];
      if (isNaN(a) !== isNaN(b)) return isNaN(a) ? 1 : -1;
      return sign * (isNaN(a) ? order.compare(text(one), text(other)) : a - b);
    };
    body.append(...[...body.rows].sort(compare));
  };
}

function asCsv(table) {
  // An apostrophe keeps a spreadsheet from running a cell as a formula.
  const guarded = (text) => (/^\s*[=+\-@]/.test(text) && isNaN(number(text)) ? `'${text}` : text);
  const cell = ({ textContent }) => `"${guarded(textContent).replaceAll('"', '""')}"`;
  const rows = [...table.rows].filter((row) => !row.hidden);
  return "\ufeff" + rows.map((row) => [...row.cells].map(cell).join(",") + "\r\n").join("");
}

function offerDownload(table) {
  const caption = table.closest("figure").querySelector("figcaption").textContent;
  const download = `${caption.match(/[\p{L}\p{N}]+/gu)?.slice(0, 8).join("-") ?? "table"}.csv`;
  const link = make("a", { className: "download", href: "#", download });
  link.textContent = "Download this table (CSV)";
  link.onclick = () => {
    link.href = URL.createObjectURL(new Blob([asCsv(table)], { type: "text/csv" }));
  };
  table.parentNode.after(link);
}

const FILTERS = ["word", "sense", "period", "author"];
const FEWEST_TO_FILTER = 20;
const MOST_PRINTED = 200;
const plain = (text) => text.toLowerCase().replace(/[‘’]/g, "'").replace(/[“”„«»]/g, '"');
// Each word must be somewhere in a row, and a phrase in quotation marks must be there whole.
const terms = (query) => [...plain(query).matchAll(/"([^"]+)"?|[^\s"]+/g)].map((m) => m[1] ?? m[0]);

// Returns a function that sets the filters, from a link's parameters.
function addFilters(table) {
  const rows = [...table.tBodies[0].rows];
  // A sense is named by other words, which its sentences need not have.
  const isSearched = ({ cellIndex }) => table.tHead.rows[0].cells[cellIndex].textContent !== "sense";
  const searched = (row) => [...row.cells].filter(isSearched).map((cell) => cell.textContent);
  const texts = new Map(rows.map((row) => [row, plain(searched(row).join("\n"))]));
  const search = make("input", { type: "search", placeholder: "search", ariaLabel: "search" });
  const status = make("span", { className: "meta", role: "status" });
  const menus = new Map();
  for (const header of table.tHead.rows[0].cells) {
    const name = header.textContent.toLowerCase().replace("lemma", "word");
    if (FILTERS.includes(name)) menus.set(make("select", { ariaLabel: name }), header.cellIndex);
  }
  const fill = (menu, among, wanted) => {
    const values = [...new Set(among.map((row) => row.cells[menus.get(menu)].textContent))];
    const options = [...new Set([...values, wanted])].filter(Boolean).sort(order.compare);
    menu.replaceChildren(new Option(`any ${menu.ariaLabel}`, ""), ...options.map((v) => new Option(v, v)));
    menu.value = wanted;
  };
  const apply = (wanted = (menu) => menu.value) => {
    let fitting = rows; // each menu lists what the ones before it leave
    for (const [menu, column] of menus) {
      fill(menu, fitting, wanted(menu));
      fitting = fitting.filter((row) => !menu.value || row.cells[column].textContent === menu.value);
    }
    const sought = terms(search.value);
    const shown = new Set(fitting.filter((row) => sought.every((term) => texts.get(row).includes(term))));
    for (const row of rows) row.hidden = !shown.has(row);
    const chosen = [...menus.keys(), search].filter((own) => own.value).map((own) => `${own.ariaLabel}: ${own.value}`);
    status.textContent = `${shown.size} of ${rows.length} usages${chosen.length ? `, filtered by ${chosen.join("; ")}` : ""}. `;
    table.closest("figure").classList.toggle("unfiltered", !chosen.length && rows.length > MOST_PRINTED);
  };
  const bar = make("div", { className: "filters" });
  bar.append(search, ...menus.keys(), status);
  // Another word has other senses.
  bar.oninput = ({ target }) =>
    apply((menu) => (target.ariaLabel === "word" && menu.ariaLabel === "sense" ? "" : menu.value));
  table.parentNode.before(bar);
  apply();
  return (parameters) => {
    search.value = "";
    apply((menu) => parameters.get(menu.ariaLabel) ?? "");
    table.closest("figure").scrollIntoView();
  };
}

document.querySelectorAll("thead th").forEach(sortOnClick);
document.querySelectorAll("figure table").forEach(offerDownload);
const concordance = document.querySelector("#the-concordance ~ figure.sentences table");
for (const table of document.querySelectorAll("figure.sentences table")) {
  if (table !== concordance && table.rows.length <= FEWEST_TO_FILTER) continue;
  const show = addFilters(table);
  const follow = () => location.hash.startsWith("#usages?") && show(new URLSearchParams(location.hash.slice(8)));
  if (table === concordance) {
    addEventListener("hashchange", follow);
    addEventListener("click", ({ target }) => target.closest("a")?.hash === location.hash && follow());
    follow();
  }
}
