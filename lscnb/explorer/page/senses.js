// The list of a word's senses under their chart, with its rules and its history.

const isRealSense = ({ id }) => /^\d+$/.test(id);

function senseRow(page, sense) {
  const { id, name, colour, usages } = sense;
  const box = make("input", { defaultValue: name, ariaLabel: `Name of ${name}`, title: "Type a new name, and press Enter", readOnly: !isRealSense(sense) });
  box.onchange = () => {
    box.defaultValue = box.value;
    page.edit("rename", { sense: id, name: box.value });
  };
  const dot = make("i");
  dot.style.background = colour;
  const item = make("li", {}, dot, box, button(usages.toLocaleString("en"), () => page.showUsages({ sense: id }), { className: "link", ariaLabel: `Read ${name}` }));
  if (id === "unsorted") item.append(button("Label them", () => page.goTo({ tab: "Read", order: "least certain", filters: { sense: id } })));
  if (!isRealSense(sense)) return item;

  const others = page.choices().filter((other) => other.id !== id).map((other) => other.name);
  const confirm = button("Merge", () => page.edit("rename", { sense: id, name: target.value }), { ariaLabel: `Merge ${name}`, hidden: true });
  const target = menu(`Merge ${name} into`, [["", "Merge into"], ...others], "", (value) => (confirm.hidden = !value));
  item.append(
    target,
    confirm,
    button("Split", () => page.edit("split", { sense: id }), { ariaLabel: `Split ${name}` }),
    button("Follow", () => page.follow(id), { ariaLabel: `Follow ${name}`, title: "Find other words with this meaning" }),
  );
  return item;
}

function ruleList(page, rules) {
  const item = ({ id, rule, usages, columns }) => {
    const moves = columns.map((column) => [button(`Use the column ${column}`, () => page.edit("move_rule", { id, column }), { className: "link" }), " or "]);
    const remove = button("Remove", () => page.edit("remove_rule", { id }), { className: "link" });
    return make("li", {}, `Rule: ${rule} (${counted(usages, "usage")}). `, ...moves.flat(), remove);
  };
  return make("ul", { className: "plain rules" }, rules.map(item));
}

function sensesView(app, page, answer) {
  const history = (label, what, redo) =>
    button(what ? `${label} ${what}` : label, () => page.undo(redo), { disabled: !what, className: "history", title: what });
  const sortAll = button("Sort them all", () => page.loadSenses(true), { className: "link" });
  const isPoor = answer.labelAccuracy.includes("poor");
  return [
    chart(answer.chart),
    make("ul", { className: "plain sense-list" }, answer.senses.map((sense) => senseRow(page, sense))),
    !answer.isAllSorted && hint(`From a sample of ${counted(answer.sorted, "usage")}. `, sortAll),
    ruleList(page, answer.rules),
    answer.labelAccuracy && make("p", { className: isPoor ? "note" : "hint" }, answer.labelAccuracy),
    row(history("Undo", answer.undo, false), history("Redo", answer.redo, true)),
  ];
}
