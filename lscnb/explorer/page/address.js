// The page's address holds its texts, its screen, its word, and what is on view of that word.

/** @typedef {{source: string, language: string, periods: string, metadata: string, columns: Record<string, string>}} Choice */
/** @typedef {{tab: string, order: string, page: number, column: string, filters: Record<string, string>}} View */

/** @returns {View} */
export const firstView = () => ({ tab: "Read", order: "date", page: 0, column: "", filters: {} });

const prefixed = (prefix, values = {}) => Object.entries(values).map(([name, value]) => [prefix + name, value]);

/** @param {Choice | null} choice */
export function textsAddress(choice) {
  const { source, language, periods, metadata, columns } = choice ?? {};
  const parts = [...Object.entries({ source, language, periods, metadata }), ...prefixed("c.", columns)];
  return String(new URLSearchParams(parts.filter(([, value]) => value)));
}

/** @param {Choice | null} choice @param {string} screen @param {string} [word] @param {View} [view] */
export function addressOf(choice, screen, word, view) {
  const { filters, ...rest } = view ?? {};
  const parts = [...Object.entries({ screen, word, ...rest }), ...prefixed("f.", filters)];
  return `#${textsAddress(choice)}&${new URLSearchParams(parts.filter(([, value]) => value))}`;
}

export function readAddress() {
  const parts = [...new URLSearchParams(location.hash.slice(1))];
  const under = (prefix) =>
    Object.fromEntries(
      parts.filter(([name]) => name.startsWith(prefix)).map(([name, value]) => [name.slice(prefix.length), value]),
    );
  const { source, language = "", periods = "", metadata = "", screen, word, ...rest } = Object.fromEntries(parts);
  const { tab, order, page, column } = { ...firstView(), ...rest };
  return {
    choice: source ? { source, language, periods, metadata, columns: under("c.") } : null,
    screen,
    word,
    view: { tab, order, column, page: Number(page) || 0, filters: under("f.") },
  };
}
