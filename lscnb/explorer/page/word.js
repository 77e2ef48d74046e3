// One word's page: its frequency, verdict, senses and collocates, over the tabs in which it is read.
import { make } from "../../report/templates/concordance.js";
import { assistantPanel } from "./assistant.js";
import { checkingPanel } from "./checking.js";
import { documentsPanel, groupsPanel } from "./counts.js";
import { moveLine } from "./findings.js";
import { unplacedList } from "./notices.js";
import { otherWordsPanel } from "./other_words.js";
import { button, chart, counted, figure, fill, hint, link, row, tabs } from "./parts.js";
import { readingPanel } from "./reading.js";
import { savingPanel } from "./saving.js";
import { sensesPanel } from "./senses.js";

/** @typedef {import("./state.js").WordState} WordState */

/** @param {WordState} word */
function formList(word, { forms, moreForms, related }) {
  const form = ([written, usages, isCounted]) => {
    const tick = make("input", { type: "checkbox", checked: isCounted, ariaLabel: `Count ${written}` });
    tick.onchange = async () => {
      if (!(await word.edit("count_form", { form: written, is_counted: tick.checked }))) tick.checked = isCounted;
    };
    const label = `${written} ${figure(usages)}`;
    return make(
      "span",
      {},
      tick,
      " ",
      isCounted ? link(label, () => word.read({ form: written })) : make("s", {}, label),
    );
  };
  const others = related.map(([written, query]) =>
    link(written, () => word.app.lookUp(query), { title: "Add it to the search" }),
  );
  return [
    forms.map(form),
    moreForms > 0 && `and ${counted(moreForms, "rarer form")}`,
    others.length > 0 && ["Not counted:", ...others],
  ];
}

/** @param {WordState} word */
function collocateList(word, { periods }) {
  const item = ([period, collocates]) => {
    const links = collocates.map(([collocate, together]) =>
      link(`${collocate} ${figure(together)}`, () => word.read({ collocate, period })),
    );
    return make("div", {}, make("dt", {}, period), make("dd", {}, links.length ? links : "too few usages"));
  };
  return make("dl", {}, periods.map(item));
}

/** @param {WordState} word */
function pinButton(word) {
  const { app, query } = word;
  const show = () => {
    const isPinned = app.about.pinned.includes(query);
    Object.assign(pin, { ariaPressed: isPinned, textContent: isPinned ? "Pinned" : "Pin" });
  };
  const toggle = async () => {
    const answer = await word.edit("pin", { is_pinned: pin.ariaPressed !== "true" });
    if (answer) app.about.pinned = answer.pinned;
    show();
  };
  const pin = button("Pin", toggle, { title: "Keep it for the report" });
  show();
  return pin;
}

const verdictLines = ({ summary, moves, details, verdict }) => [
  make("p", {}, verdict === "changed" && make("b", {}, "changed: "), summary),
  ...moves.map(moveLine),
  details && hint(details),
];

/** @param {WordState} word */
function frequencyPanel(word) {
  const [plot, sources, collocates] = ["plot", "dominated", "collocates"].map((className) =>
    make("div", { className }),
  );
  const beside = make("input", {
    ariaLabel: "Add words to the chart",
    placeholder: "Add words to the chart, with commas",
    size: 34,
  });
  let alone = "";
  const draw = () => {
    const others = beside.value
      .split(",")
      .map((other) => other.trim())
      .filter(Boolean);
    word.app.link.forget("compare");
    const request = () => (others.length ? word.ask("compare", { others }, { shows: "counts" }) : { chart: alone });
    fill(plot, request, (answer) => chart(answer.chart), { keep: true });
  };
  beside.onchange = draw;
  const show = (answer) => {
    alone = answer.chart;
    draw();
    sources.replaceChildren(...answer.dominated.map(([text, filters]) => hint(link(text, () => word.read(filters)))));
    fill(
      collocates,
      () => word.ask("collocates", {}, { shows: "counts" }),
      (found) => collocateList(word, found),
    );
  };
  const element = make(
    "div",
    {},
    make("div", { className: "frequency" }, plot, sources, beside),
    make("h3", {}, "Found near"),
    collocates,
  );
  return { element, show };
}

/** @param {WordState} word @param {string} finding */
export function wordPage(word, finding) {
  const { app, query } = word;
  const [element, verdict, forms, unplaced] = ["word", "word-verdict", "row forms", ""].map((className) =>
    make("div", { className }),
  );
  const size = hint();
  const otherWords = otherWordsPanel(word);
  const panels = {
    Read: readingPanel(word),
    Documents: documentsPanel(word),
    Groups: groupsPanel(word),
    Assistant: assistantPanel(app, { word: query, onRead: () => word.catchUp() }),
    "Other words": otherWords,
    Check: checkingPanel(word),
    Save: savingPanel(word),
  };
  const ways = tabs("Ways to study it", Object.keys(panels), (tab) => word.goTo({ tab }));
  const scrollToTabs = () => ways.bar.scrollIntoView({ block: "start", behavior: "smooth" });
  const frequency = frequencyPanel(word);
  const senses = sensesPanel(word, (sense) => {
    word.goTo({ tab: "Other words" });
    otherWords.follow(sense);
    scrollToTabs();
  });

  const drawTab = () => {
    const tab = Object.hasOwn(panels, word.view.tab) ? word.view.tab : "Read";
    ways.show(tab, panels[tab].element);
    if (word.judged) panels[tab].refresh();
  };
  const drawSenses = async () => {
    verdict.ariaBusy = "true"; // which dims it, until it agrees with the senses again
    const isSorted = await senses.refresh();
    drawTab();
    verdict.ariaBusy = String(isSorted);
    if (!isSorted) return verdict.replaceChildren();
    fill(verdict, () => word.ask("verdict"), verdictLines, { keep: true });
    fill(
      unplaced,
      () => word.ask("unplaced"),
      (found) => unplacedList(word, found),
      { keep: true },
    );
    app.notices.refresh();
  };
  const showCounts = (answer) => {
    size.replaceChildren(
      link(counted(answer.total, "occurrence"), () => word.read({})),
      " ",
      link(answer.sources, () => {
        word.goTo({ tab: "Documents" });
        scrollToTabs();
      }),
    );
    frequency.show(answer);
    drawTab();
    drawSenses();
    return formList(word, answer);
  };
  const drawCounts = () => fill(forms, () => word.ask("word", {}, { shows: "counts" }), showCounts, { keep: true });

  const show = (answer) => {
    const part = (title, child) => make("section", { className: "panel" }, make("h3", {}, title), child);
    if (!answer.forms.length) {
      const nearest = answer.nearest.map((other) => button(other, () => app.lookUp(other)));
      const title = make("h2", {}, `“${query}” is not in these texts`);
      return make(
        "section",
        { className: "panel" },
        title,
        nearest.length > 0 && row("The nearest forms are", nearest),
      );
    }
    word.addEventListener("view", drawTab);
    word.addEventListener("scroll", scrollToTabs);
    word.addEventListener("senses", drawSenses);
    word.addEventListener("counts", drawCounts);
    forms.replaceChildren(...showCounts(answer).flat().filter(Boolean));
    if (answer.judgedBefore.counts !== word.judged.counts) drawCounts();
    return [
      make("div", { className: "row title" }, make("h2", { dir: "auto" }, query), size, pinButton(word), forms),
      verdict,
      unplaced,
      make(
        "div",
        { className: "columns" },
        part("How often", frequency.element),
        part("In which senses", senses.element),
      ),
      make(
        "section",
        { className: "panel" },
        ways.bar,
        finding && make("p", { className: "note finding" }, `The finding: ${finding}`),
        ways.panel,
      ),
    ];
  };
  fill(element, () => word.ask("word", {}, { shows: null }), show).then(() => finding && scrollToTabs());
  return element;
}
