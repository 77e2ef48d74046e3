// The assistant's panel, for one word or for the findings: by copying and pasting, or by an endpoint.
import { make } from "../../report/templates/concordance.js";
import { button, download, field, fill, hint, row } from "./parts.js";

/** @param {import("./app.js").App} app */
export function assistantPanel(app, { word = "", onRead }) {
  const kept = app.about.assistant; // which all panels of these texts share
  const form = { word, senses: "", answer: "" };
  const box = (tag, values, name, label, more) => {
    const control = make(tag, {
      value: values[name],
      ariaLabel: label,
      oninput: () => Object.assign(values, { [name]: control.value }),
      ...more,
    });
    return Object.assign(field(label, control), {
      refresh: () => Object.assign(control, { value: values[name] }),
    });
  };
  const shared = {
    instruction: box("input", kept, "instruction", "An instruction", {
      size: 44,
      placeholder: "keep the Paris square apart",
    }),
    language: box("input", kept, "language", "Language of the definitions", { size: 12 }),
    chat: box("input", kept, "chat", "Which model answered", { size: 26, placeholder: "for the methods paragraph" }),
    url: box("input", kept, "url", "Address of the server", { size: 30, placeholder: "http://localhost:11434/v1" }),
    model: box("input", kept, "model", "Name of the model", { size: 22 }),
  };
  const senses = box("textarea", form, "senses", "Your own senses, one on each line", { rows: 3, cols: 44 });
  const answer = box("textarea", form, "answer", "The answer", {
    rows: 5,
    cols: 70,
    placeholder: "Paste the whole answer here",
  });
  const [copied, taken, asked] = [1, 2, 3].map(() => make("div", { role: "status" }));

  const run = (place, action, show, more = {}) => {
    const request = (onProgress) =>
      app.link.ask(`assistant_${action}`, { form: { ...kept, ...form, ...more } }, { onProgress });
    return fill(place, request, show);
  };
  const getTask = async (copies) => {
    const given = await run(copied, "task", () => "");
    if (!given) return;
    // A browser may refuse the clipboard, and the task then comes as a file.
    const isCopied =
      copies &&
      (await navigator.clipboard?.writeText(given.task).then(
        () => true,
        () => false,
      ));
    if (!isCopied) download(`task-${given.words[0]}.txt`, given.task);
    copied.replaceChildren(
      hint(
        `The task for ${given.words.join(", ")} is ${isCopied ? "copied" : "downloaded"}. Give it to a chat assistant.`,
      ),
    );
  };
  const take = async () => {
    if (!(await run(taken, "answer", ({ said }) => make("p", {}, said)))) return;
    form.answer = "";
    answer.refresh();
    onRead();
  };
  const send = (agreed) => run(asked, "read", ({ said }) => make("p", {}, said), { agreed }).then(onRead);
  const offer = ({ notice }) => [
    make("p", { className: "note" }, notice),
    row(
      button("Send them", () => send(notice), { className: "primary" }),
      button("Cancel", () => asked.replaceChildren()),
    ),
  ];

  const element = make(
    "div",
    { className: "assistant" },
    hint(
      `A language model reads ${word ? "a sample of this word" : "the next few findings"} without dates or authors, and defines the senses. Your labels, rules and checks overrule it, and Undo takes a reading back.`,
    ),
    make("details", {}, make("summary", {}, "Tell it more"), row(word && senses, shared.instruction, shared.language)),
    make("h3", {}, "With any chat assistant"),
    hint("The task quotes your texts, so give it only to a service that may see them."),
    row(
      button("Copy the task", () => getTask(true), { className: "primary" }),
      button("Download the task", () => getTask(false)),
      copied,
    ),
    row(answer, shared.chat, button("Take the answer", take)),
    taken,
    make("h3", {}, "With a server, such as Ollama or llama.cpp"),
    row(
      shared.url,
      shared.model,
      button("Test it", () => run(asked, "test", ({ said }) => make("p", {}, said))),
      button("Have it read", () => run(asked, "notice", offer)),
    ),
    asked,
  );
  const refresh = () => {
    for (const part of Object.values(shared)) part.refresh();
  };
  return { element, refresh };
}
