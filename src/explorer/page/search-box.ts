import { byId, element } from "./dom.js";

/** The term that is being typed: what follows the last operator that has a space before it. */
const LAST_TERM = /^((?:.*\s[-+−＋－]\s*)?)(.*)$/s;

/** A combobox with completion. Keys are left to an input method while it is composing. */
export function startSearchBox(complete: (start: string) => Promise<string[]>, search: (query: string) => void) {
  const [input, list] = [byId<HTMLInputElement>("query"), byId("completions")];
  let offered: string[] = [];
  let active = -1;
  let asked = 0;

  const render = (words: string[], chosen = -1) => {
    [offered, active] = [words, chosen];
    const option = (word: string, index: number) =>
      element(
        "div",
        {
          id: `completion-${index}`,
          role: "option",
          ariaSelected: String(index === chosen),
          onmousedown: () => submit(word),
        },
        word,
      );
    list.replaceChildren(...words.map(option));
    list.hidden = words.length === 0;
    input.ariaExpanded = String(!list.hidden);
    input.setAttribute("aria-activedescendant", chosen < 0 ? "" : `completion-${chosen}`);
  };
  const close = () => {
    asked++;
    render([]);
  };
  const parts = () => (LAST_TERM.exec(input.value) as RegExpExecArray).slice(1);
  const submit = (completion?: string) => {
    if (completion !== undefined) input.value = parts()[0] + completion;
    close();
    search(completion === input.value ? completion : input.value.trim());
  };

  input.addEventListener("input", async () => {
    const turn = ++asked;
    const term = parts()[1].trim();
    const words = term ? await complete(term).catch(() => []) : [];
    if (turn === asked) render(words);
  });
  input.addEventListener("keydown", (event) => {
    // Safari ends the composition before it reports the key that did so, and marks it only by this code.
    if (event.isComposing || event.keyCode === 229) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) render(offered, ((active + 1 + step + offered.length + 1) % (offered.length + 1)) - 1);
    else if (event.key === "Enter") submit(offered[active]);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });
  input.addEventListener("blur", close);
  byId("search").addEventListener("submit", (event) => event.preventDefault());
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === input) return;
    event.preventDefault();
    input.select();
    input.focus();
  });
  input.focus();
}
